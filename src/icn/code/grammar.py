"""Load a language's grammar and compile its query, once per process.

A query file has two parts. Compiling costs more than parsing a file, so those who only want definitions do not
pay for the part after `;;; graph`.
"""

from __future__ import annotations

import os
from functools import cache

import tree_sitter

from icn import languages
from icn.languages.record import Language

_GRAPH_MARKER = ";;; graph"


@cache
def load_grammar(name: str) -> tree_sitter.Language:
    from tree_sitter_language_pack import get_language

    return get_language(name)  # type: ignore[arg-type]


@cache
def load_query(language: Language, *, graph: bool) -> tree_sitter.Query:
    parts = []
    for name in language.queries:
        with open(os.path.join(languages.FOLDER, name), encoding="utf-8") as file:
            text = file.read()
        parts.append(text if graph else text.partition(_GRAPH_MARKER)[0])
    return tree_sitter.Query(load_grammar(language.grammar), "\n".join(parts))


def check_grammars() -> dict[str, str]:
    """For each language, what stops its grammar or its query from loading; "" if nothing does."""
    problems = {}
    for name in languages.SUFFIXES:
        try:
            load_query(languages.language_named(name), graph=True)
            problems[name] = ""
        except (ImportError, LookupError, OSError, ValueError) as error:
            problems[name] = str(error) or type(error).__name__
    return problems
