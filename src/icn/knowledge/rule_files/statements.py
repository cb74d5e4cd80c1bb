"""Cut a rule file into statements that can be read alone.

An item of a list keeps the line that leads to it: "Commit secrets", taken from under "Never:", would say the opposite.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from icn.code import bounded

_LONGEST_WITH_ITS_LIST = 400  # characters; a longer list is taken item by item
_LONGEST_LEAD = 100
_LONGEST_EXAMPLE = 160
_MOST_LINES_OF_AN_EXAMPLE = 4
_MOST_WORDS_OF_A_FRAGMENT = 5
_LISTS = ("bullet_list", "ordered_list")
_FORBIDS = re.compile(
    r"^\W*(?:don'?ts?|do not|never|forbidden|prohibited|avoid|bad)\b(?: \w+){0,2}\W*$|\bnot to do\b|to avoid\W*$"
    r"|\banti-?patterns?\b|\b(?:must|should) (?:not|never)\W*$|\b(?:never|do not|don't)\W*$|mistakes|pitfalls",
    re.IGNORECASE,
)
_ANNOUNCES = re.compile(
    r"^(?!.*\b(?:when|if|before|after|not|never|avoid)\b).*\b(?:the following|these|here are)\b", re.I
)
_LINK = re.compile(r"(?<![!\w\]])\[([^\]\n]+)\]\(([^)\s]*)\)")
_DECORATION = re.compile(
    r"(`+)(?!`).+?\1|(?<![\w/*])\*\*(?=[\w`#(])|(?<=[^\s/*])\*\*(?![\w/*]|\.\S)|^\[[ xX]\] |<!--.*?-->"
    r"|\\(?=[_*])|^\*\*(?![/*.])"
)


@dataclass(frozen=True, slots=True)
class Statement:
    text: str  # on one line
    own: str  # the same without the line that leads to it
    headings: tuple[str, ...]  # outermost first
    line: int
    form: str  # "paragraph", "item", "step" or "row"


def statements_in(markdown: str) -> list[Statement]:
    """Raises ValueError if the text defeats the parser, as a long run of brackets does."""
    try:
        return bounded.run(_parse, markdown, content=bounded.parse_input("rules", markdown.encode(errors="replace")))
    except bounded.Overrun as overrun:
        raise ValueError(str(overrun)) from overrun


def _parse(markdown: str) -> list[Statement]:
    sections: list[tuple[dict[str, str], list[SyntaxTreeNode]]] = [({}, [])]
    for node in SyntaxTreeNode(MarkdownIt().enable("table").parse(markdown)).children:
        if node.type == "heading":
            above = {tag: title for tag, title in sections[-1][0].items() if tag < node.tag}
            sections.append((above | {node.tag: _words(node)}, []))
        else:
            sections[-1][1].append(node)
    found: list[Statement] = []
    for by_level, nodes in sections:
        headings = tuple(by_level.values())
        lead = headings[-1].rstrip(":") + ":" if headings and _FORBIDS.search(headings[-1]) else ""
        found += _statements(nodes, headings, lead, "paragraph")
    return found


def gist(text: str) -> str:
    """Equal for statements that differ only in wrapping, emphasis or letter case."""
    return re.sub(r"[\s`*_\"']+", "", text.casefold()).rstrip(".")


def _statements(
    nodes: Sequence[SyntaxTreeNode], headings: tuple[str, ...], lead: str, form: str
) -> Iterator[Statement]:
    next_lead, is_told = lead, False
    for node, after in zip(nodes, [*nodes[1:], None], strict=False):
        if node.type == "paragraph":
            own, next_lead = _words(node), lead
            is_label = len(own.split()) <= _MOST_WORDS_OF_A_FRAGMENT and not own.endswith(".")
            is_label &= ": " not in own or bool(_FORBIDS.search(own))  # "Bundler: Vite" is whole
            is_lead = own.endswith(":") or is_label
            sequel = _sequel(after) if after and is_lead else ""
            is_told = bool(sequel) and len(own + sequel) <= _LONGEST_WITH_ITS_LIST
            if is_told:
                own = f"{own.rstrip(':')}: {sequel}"
            elif after and after.type in _LISTS and is_lead:
                is_wanted = (len(own) <= _LONGEST_LEAD and not _ANNOUNCES.search(own)) or _FORBIDS.search(own)
                next_lead = f"{lead} {own.rstrip(':')}:".lstrip() if is_wanted else lead
            yield Statement(f"{lead} {own}".lstrip(), own, headings, node.map[0] + 1 if node.map else 1, form)
            continue
        if node.type == "blockquote":
            yield from _statements(node.children, headings, lead, form)
        elif node.type == "table":
            yield from _rows(node, headings)
        elif node.type in _LISTS and not is_told:
            for item in node.children:
                is_step = node.type == "ordered_list" or form == "step"
                yield from _statements(item.children, headings, next_lead, "step" if is_step else "item")
        next_lead, is_told = lead, False


def _rows(table: SyntaxTreeNode, headings: tuple[str, ...]) -> Iterator[Statement]:
    """Each cell keeps the name of its column, which may be "Don't"."""
    head, *rows = (row for part in table.children for row in part.children)
    names = [_words(cell) for cell in head.children]
    for row in rows:
        cells = [(name, _words(cell).rstrip(".")) for name, cell in zip(names, row.children, strict=False)]
        told = [f"{name}: {cell}".removeprefix(": ") for name, cell in cells if re.search(r"\w", cell)]
        if told:
            text = ". ".join(told) + "."
            yield Statement(text, text, headings, row.map[0] + 1 if row.map else 1, "row")


def _sequel(node: SyntaxTreeNode) -> str:
    """What completes a line that ends in a colon: a short example, or a list of things that are no sentences."""
    if node.type in ("fence", "code_block"):
        lines = [*filter(None, (re.sub(r"(?:^|\s)# .*", "", line).strip() for line in node.content.split("\n")))]
        is_short = len(lines) <= _MOST_LINES_OF_AN_EXAMPLE and len("".join(lines)) <= _LONGEST_EXAMPLE
        return "; ".join(f"`{line}`" for line in lines) if is_short else ""
    if node.type not in _LISTS or any(len(item.children) != 1 for item in node.children):
        return ""
    items = [_words(item.children[0]).rstrip(".") for item in node.children]
    lengths = sorted(len(item.split()) for item in items)
    return (
        "; ".join(items) if node.type == "ordered_list" or lengths[len(items) // 2] <= _MOST_WORDS_OF_A_FRAGMENT else ""
    )


def _words(node: SyntaxTreeNode) -> str:
    text = " ".join(node.children[0].content.split()) if node.type in ("paragraph", "heading", "th", "td") else ""
    return _DECORATION.sub(lambda found: found[0] if found[1] else "", _LINK.sub(_spelt_out, text)).strip()


def _spelt_out(link: re.Match[str]) -> str:
    """A reader who is sent to a file of the project needs its path."""
    path = link[2].removeprefix("mdc:").partition("#")[0]
    return link[1] if ":" in path or path.rpartition("/")[2] in link[1] else f"{link[1]} ({path})"
