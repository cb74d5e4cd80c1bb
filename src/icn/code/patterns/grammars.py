"""The grammars of ast-grep: which files each reads, and where in a file a fragment of it can stand.

ast-grep parses a pattern as a whole file. There Go's `json.Marshal(x)` is a conversion, C's `free(p)` a type and
Python's `shell=True` an assignment, so each would match nothing, in silence. A pattern is therefore read in every
context in which it is valid. These grammars are ast-grep's own, and more than those of `languages/`.
"""

from __future__ import annotations

import re

from icn.languages import language_name

HOLE = "‸"
PLAIN_TEXT = ""

_C = ("void f() { ‸; }", "void f() { ‸ }", "int v = ‸;", "‸ v;", "‸;", "‸\n", "int v = o.‸;")
_JAVA = (
    "class C { T v = ‸; }", "class C { void f() { ‸; } }", "class C { void f() { ‸ } }", "class C { ‸ }",
    "class C { ‸ v; }", "‸;", "‸ class C {}", "class C { void f() { try {} ‸ } }",
)  # fmt: skip
_SCRIPT = ("v = ‸", "v = {‸}", "class C { ‸ }", "o.‸", "try {} ‸", "‸ class C {}")
_TYPED, _MARKUP = ("let v: ‸", "interface I { ‸ }"), ("<a ‸ />",)
CONTEXTS: dict[str, tuple[str, ...]] = {
    "bash": (),
    "c": _C,
    "cpp": (*_C, "class C { ‸ };", "void f() { try {} ‸ }"),
    "csharp": _JAVA,
    "css": ("a { ‸ }", "a { ‸; }", "a { b: ‸; }", "a { b: c ‸; }", "‸ {}"),
    "dart": ("var v = ‸;", "void f() { ‸; }", "void f() { ‸ }", "class C { ‸ }", "‸;"),
    "elixir": (),
    "go": (
        "func f() { v = ‸\n}", "func f() { ‸\n}", "var v ‸\n", "var v = o.‸\n", "var v = T{‸}\n", "import ‸\n",
        "type T struct { ‸ }\n", "‸\n",
    ),
    "haskell": ("v = ‸",),
    "hcl": ("v = ‸",),
    "html": ("<a ‸></a>",),
    "java": _JAVA,
    "javascript": (*_SCRIPT, *_MARKUP),
    "json": ("{‸}", "[‸]"),
    "kotlin": ("fun f() { ‸ }", "val v = ‸", "val v: ‸ = 0", "‸ class C"),
    "lua": ("v = ‸", "v = {‸}"),
    "nix": ("{ ‸ }", "{ ‸; }"),
    "php": ("<?php ‸;", "<?php ‸", "<?php class C { ‸ }"),
    "python": ("f(‸)", "{‸}", "‸\ndef f(): pass", "try: pass\n‸"),
    "ruby": ("f(‸)",),
    "rust": ("fn f() { ‸; }", "fn f() { ‸ }", "type T = ‸;", "‸;", "fn f() { o.‸; }", "fn f() { T { ‸ } }"),
    "scala": ("val v = ‸", "class C { ‸ }"),
    "solidity": ("contract C { function f() { ‸; } }", "contract C { function f() { ‸ } }", "contract C { ‸ }"),
    "swift": ("let v = ‸", "let v: ‸", "class C { ‸ }"),
    "tsx": (*_SCRIPT, *_TYPED, *_MARKUP),
    "typescript": (*_SCRIPT, *_TYPED),
    "yaml": (),
}  # fmt: skip
# Of the files that `languages/` may not know.
_SUFFIXES = {
    "css": "css", "dart": "dart", "elixir": "ex exs", "haskell": "hs", "hcl": "hcl tf tfvars", "html": "html htm",
    "json": "json", "lua": "lua", "nix": "nix", "scala": "scala sc sbt", "solidity": "sol", "yaml": "yaml yml",
}  # fmt: skip
_BY_SUFFIX = {suffix: grammar for grammar, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
# Here a pattern that is not valid is looked for as plain text.
DATA_GRAMMARS = frozenset([PLAIN_TEXT, "css", "html", "json", "yaml"])
# Nearly any words are valid in these, so that says nothing for a pattern that is meant for other code.
_LENIENT = DATA_GRAMMARS | {"bash"}

MANY = r"\$\$\$(?:[A-Z_][A-Z0-9_]*)?"
ONE = r"\$\$?[A-Z_][A-Z0-9_]*"


def grammar_of(path: str, data: bytes = b"") -> str:
    name = language_name(path, data)
    return name if name in CONTEXTS else _BY_SUFFIX.get(path.rpartition(".")[2].lower(), PLAIN_TEXT)


def telling(grammars: set[str]) -> set[str]:
    """Those among which a pattern must find one that it is valid in."""
    return grammars - _LENIENT or grammars - DATA_GRAMMARS or grammars


def literal_words(pattern: str) -> list[str]:
    """In lower case. A file that lacks one of them has no match, and need not be parsed."""
    return re.findall(r"\w+", re.sub(f"{MANY}|{ONE}", " ", pattern).lower())
