"""What the model reads of a memory and of code, and the key of each text. Time goes by tokens, so they are few."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from hashlib import blake2b
from itertools import groupby
from typing import NamedTuple

from icn.code.comment_lines import first_line_with_comment
from icn.code.index import searching
from icn.code.index.code_index import CodeIndex
from icn.code.paths import is_aside, is_test_path
from icn.languages import language_for
from icn.meaning.model import TITLE_TOKENS
from icn.store.memories import Memory
from icn.store.vectors import Listing, Subject
from icn.worktree.source import read_text

_MEMORY_TOKENS = 160
_CODE_TOKENS = 96
_ASIDE_TOKENS = 40  # tests and documents are most of many repositories, and seldom the answer
_TEST_TOKENS = 24  # about its name
_CHARACTERS_PER_TOKEN = 5  # an edit beyond them makes no new vector
_MOST_LINES = 40


class Text(NamedTuple):
    subject: Subject
    key: str
    content: str
    tokens: int


def of_memory(memory: Memory, key: str) -> list[Text]:
    whole = memory.body if memory.body.startswith(memory.title.rstrip("…")) else f"{memory.title}\n{memory.body}"
    return [Text("memory", key, whole, _MEMORY_TOKENS), Text("title", key, memory.title, TITLE_TOKENS)]


def of_code(index: CodeIndex, paths: Collection[str] | None) -> tuple[Listing, dict[str, Text]]:
    """Of these files, or of all: the key of each row, and the text of each key."""
    listing: Listing = {path: [] for path in paths or ()}
    by_key = {}
    for path, id_, text in _starts(index, paths):
        listing.setdefault(path, []).append((id_, text.key))
        by_key[text.key] = text
    return listing, by_key


def _starts(index: CodeIndex, paths: Collection[str] | None) -> Iterator[tuple[str, int, Text]]:
    """The path, id and start of each symbol and passage that search can find, from the comment above it on.

    It is the source as written: the model understands that better than the index's words.
    """
    for path, symbols in groupby(searching.searched(index, paths), lambda symbol: symbol.path):
        lines, language = read_text(index.root, path).split("\n"), language_for(path, b"")
        tokens = _TEST_TOKENS if is_test_path(path) else _ASIDE_TOKENS if is_aside(path) else _CODE_TOKENS
        for symbol in (symbol for symbol in symbols if symbol.line <= len(lines)):
            first = symbol.line
            if symbol.name and language:
                first = first_line_with_comment(lines, first, language.line_comments)
            source = "\n".join(map(str.strip, lines[first - 1 : min(symbol.end_line, first + _MOST_LINES)])).strip()
            # The source lacks a method's class, and a long comment leaves no room for the name.
            named = f"{symbol.name}\n{source}" if "." in symbol.name or first < symbol.line else source
            if content := named[: tokens * _CHARACTERS_PER_TOKEN]:
                key = blake2b(ascii((tokens, content)).encode(), digest_size=8).hexdigest()
                yield path, symbol.id, Text("code", key, content, tokens)
