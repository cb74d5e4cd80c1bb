"""The grammars of ast-grep: which files each reads, and where in a file a fragment of it can stand.

ast-grep parses a pattern as a whole file. There Go's `json.Marshal(x)` is a conversion, C's `free(p)` a type and
Python's `shell=True` an assignment, so each would match nothing, in silence. A pattern is therefore read in every
context in which it is valid. A language names its grammar and those contexts in its `patterns.json`. It may add
`spellings` and `rules` for patterns that would miss a usual way to write the same thing, such as a grouped import.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from icn.languages import FOLDER, SCRIPT_LANGUAGE, SUFFIXES, language_name

HOLE = "‸"
PLAIN_TEXT = ""

# The grammars that no folder of `languages/` has: their contexts, and their files.
CONTEXTS: dict[str, Sequence[str]] = {
    "css": ("a { ‸ }", "a { ‸; }", "a { b: ‸; }", "a { b: c ‸; }", "‸ {}"),
    "haskell": ("v = ‸",),
    "html": ("<a ‸></a>",),
    "json": ("{‸}", "[‸]"),
    "nix": ("{ ‸ }", "{ ‸; }"),
    "solidity": ("contract C { function f() { ‸; } }", "contract C { function f() { ‸ } }", "contract C { ‸ }"),
    "yaml": (),
}
_BY_SUFFIX = {
    "css": "css", "hs": "haskell", "hcl": "hcl", "tfvars": "hcl", "html": "html", "htm": "html", "json": "json",
    "nix": "nix", "sol": "solidity", "yaml": "yaml", "yml": "yaml",
}  # fmt: skip
# By grammar, and by a regular expression for the pattern:
SPELLINGS: dict[str, dict[str, str]] = {}  # a replacement, which gives a pattern that counts too
RULES: dict[str, dict[str, object]] = {}  # an ast-grep rule in its place, in which `‸1` stands for the first group
_BY_LANGUAGE: dict[str | None, str] = {}
for _name in SUFFIXES:
    with suppress(FileNotFoundError), open(f"{FOLDER}/{_name}/patterns.json", "rb") as _file:
        _declared = json.load(_file)
        _grammar = _BY_LANGUAGE[_name] = next(iter(_declared))
        CONTEXTS[_grammar] = _declared[_grammar]
        SPELLINGS[_grammar], RULES[_grammar] = _declared.get("spellings", {}), _declared.get("rules", {})
# Here a pattern that is not valid is looked for as plain text.
DATA_GRAMMARS = frozenset([PLAIN_TEXT, "css", "html", "json", "yaml"])
# Nearly any words are valid in these, so that says nothing for a pattern that is meant for other code.
_LENIENT = DATA_GRAMMARS | {_BY_LANGUAGE[SCRIPT_LANGUAGE]}

MANY = r"\$\$\$(?:[A-Z_][A-Z0-9_]*)?"
ONE = r"\$\$?[A-Z_][A-Z0-9_]*"
GAP = rf"({MANY})\s*,"  # a run of items with another after it
BY_RETRY = " retry"  # ends the mark of a match that ast-grep alone does not find


def grammar_of(path: str, data: bytes = b"") -> str:
    return _BY_LANGUAGE.get(language_name(path, data)) or _BY_SUFFIX.get(path.rpartition(".")[2].lower(), PLAIN_TEXT)


def telling(grammars: set[str]) -> set[str]:
    """Those among which a pattern must find one that it is valid in."""
    return grammars - _LENIENT or grammars - DATA_GRAMMARS or grammars


def may_need_retry(pattern: str) -> bool:
    return re.search(GAP, pattern) is not None


def literal_words(pattern: str) -> list[str]:
    """In lower case. A file that lacks one of them has no match, and need not be parsed."""
    return re.findall(r"\w+", re.sub(f"{MANY}|{ONE}", " ", pattern).lower())
