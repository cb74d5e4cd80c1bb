"""Which files can define a symbol, a script or a make target, and which names one version of such a file defines."""

from __future__ import annotations

import json
import re

from icn.code.paths import is_document_path
from icn.languages import language_name
from icn.languages.record import FIELD
from icn.worktree.source import decode

# As git's pathspecs.
FILES = {
    "symbol": (".", ":!*.md", ":!*.json", ":!*.lock", ":!*.yaml", ":!*.svg", ":!*.min.js", ":!.icn"),
    "script": ("*package.json",),
    "make target": ("*[Mm]akefile", "*.mk"),
}
_TARGETS = re.compile(r"^([^\s#:=][^#:=\n]*)::?(?!=)", re.MULTILINE)


def can_define(kind: str, path: str) -> bool:
    if kind == "symbol":
        return bool(language_name(path)) and not is_document_path(path)
    return path.endswith("package.json" if kind == "script" else ("Makefile", "makefile", ".mk"))


def defined_in(kind: str, path: str, data: bytes) -> set[str]:
    if kind == "make target":
        return {target for line in _TARGETS.findall(decode(data)) for target in line.split()}
    if kind == "script":
        return package_keys(data, "scripts")
    from icn.code.parsing import parse

    parsed = parse(path, data)
    symbols = (definition.symbol for definition in parsed.definitions) if parsed else ()
    return {it.short_name for it in symbols if not (it.kind == FIELD and it.short_name.isalpha())}


def package_keys(data: bytes, *sections: str) -> set[str]:
    """Of a package.json that cannot be read, all its quoted words, so that nothing seems to have gone from it."""
    try:
        return {key for section in sections for key in json.loads(decode(data)).get(section, ())}
    except (ValueError, AttributeError, TypeError):
        return set(re.findall(r'"([^"]+)"\s*:', decode(data)))
