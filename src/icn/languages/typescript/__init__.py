"""TypeScript: JavaScript with declared types."""

import re
from dataclasses import replace

from icn.languages import javascript
from icn.languages.record import names

_IMPORT_TYPE = re.compile(rb"""(<\s*)((?:typeof\s+)?import\(\s*["'][^"'\n]*["']\s*\))(?=\s*>\s*\(\s*\))""")


def _mask(source: bytes) -> bytes:
    """The grammar takes `f<typeof import("x")>()` for a comparison, and then loses the functions after it."""
    if b"import(" not in source:
        return source
    return _IMPORT_TYPE.sub(lambda found: found[1] + re.sub(rb".", b"_", found[2]), source)


LANGUAGE = replace(
    javascript.LANGUAGE,
    name="typescript",
    grammar="typescript",
    mask=_mask,
    stub_files=r"\.d\.[cm]?ts$",
    queries=("typescript/query.scm", "javascript/ecmascript.scm"),
    values={
        **javascript.LANGUAGE.values,
        "type_identifier": ("name",),
        "non_null_expression": ("inner", 0),
        "satisfies_expression": ("inner", 0),
        "instantiation_expression": ("inner", 0),
        "as_expression": ("instance", 1),
        "type_assertion": ("instance", (0, 0)),
    },
    builtins=javascript.LANGUAGE.builtins | names("bigint boolean number string symbol"),
    any_types=names("any object unknown"),
    types={
        "predefined_type": ("name",),
        "this_type": ("name",),
        "nested_type_identifier": ("path",),
        "type_annotation": ("inner", 0),
        "parenthesized_type": ("inner", 0),
        "readonly_type": ("inner", 0),
        "union_type": ("either",),
        "generic_type": ("generic", "name", ("type_arguments", 0)),
        "array_type": ("sequence", 0),
        "literal_type": ("inner", 0),
    },
    generics={
        **dict.fromkeys(
            ("Promise", "Awaited", "Readonly", "Partial", "Required", "NonNullable", "Pick", "Omit"), "first"
        ),
        **dict.fromkeys(("Array", "ReadonlyArray", "Set", "ReadonlySet", "Iterable", "AsyncIterable"), "sequence"),
        **dict.fromkeys(("Map", "ReadonlyMap", "WeakMap", "Record"), "mapping"),
    },
)
