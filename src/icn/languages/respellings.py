"""Functions for `Syntax.respellings`: each gives one spelling to the parts of a node that a formatter may rewrite.

A part is a token in quotes, or a node as `type(part part)`.
"""

from __future__ import annotations

import re
from itertools import groupby

_JUMP = re.compile(r"expression_statement\(((?:return|break|continue)_expression\(.*\)) ';'\)", re.DOTALL)
_CALLEE = re.compile(r"'(?!(?:as|break|else|for|if|in|let|match|mut|return|while|yield)')(?:\w+|!)'")
_FREE_FORM_TAG = re.compile(
    r"'(?:css|keyframes|createGlobalStyle|gql|graphql)'$|(?:\w+\()+'styled' |member_.*'each'\)$"
)
_MARGIN = re.compile(r"(?<!\\)\\n(?: |\\t)+")


def in_any_order(parts: list[str]) -> list[str]:
    return sorted(parts)


def rust_items(parts: list[str]) -> list[str]:
    """rustfmt sorts each run of `use`, and ends a block's last jump with a semicolon."""
    ordered: list[str] = []
    for is_use, run in groupby(parts, key=lambda part: part.startswith("use_declaration(")):
        has_attribute = bool(ordered) and ordered[-1].startswith("attribute_item(")
        first, *rest = run
        ordered += sorted([first, *rest]) if is_use and not has_attribute else [first, *rest]
    return [jump[1] if (jump := _JUMP.fullmatch(part)) else part for part in ordered]


def rust_macro_input(parts: list[str]) -> list[str]:
    """rustfmt closes a call's or a list's one item with a comma there too. Only a tuple needs it."""
    return [
        re.sub(r" ',' ('.'\))$", r" \1", part)
        if part.startswith("token_tree(") and (_CALLEE.fullmatch(before) or not part.endswith("')')"))
        else part
        for before, part in zip(["", *parts], parts, strict=False)
    ]


def without_empty_arguments(parts: list[str]) -> list[str]:
    return [part for part in parts if part != "arguments('(' ')')"]


def without_template_margins(parts: list[str]) -> list[str]:
    """Prettier indents the styles, queries and test tables in tagged templates, whose readers ignore that."""
    if not _FREE_FORM_TAG.match(parts[0]):
        return parts
    return [_MARGIN.sub(r"\\n", part) if part[0] in "'\"" else part for part in parts]


def sorted_flags(parts: list[str]) -> list[str]:
    """Of a regular expression, whose last part is its flags or its closing slash."""
    return [*parts[:-1], "".join(sorted(parts[-1]))]
