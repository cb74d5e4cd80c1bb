from icn.code.paths import is_aside as is_aside
