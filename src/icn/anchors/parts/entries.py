"""The entries of the maps that are written out in code, each named after the symbol and the entries around it.

A language's `entries.scm` finds them. Nothing else runs that query, so they cost the index nothing.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from tree_sitter import Node, Query, QueryCursor

from icn.anchors import fingerprints
from icn.anchors.fingerprints import Fingerprint
from icn.anchors.parts.outline import Outline, Part, Steps, fingerprint_of
from icn.anchors.regions import SourceFile
from icn.code.parsing import MAX_NAME_CHARACTERS, MAX_NESTING, MAX_TREE_DEPTH, ParsedFile, load_grammar
from icn.languages import FOLDER, language_name
from icn.languages.record import Captures, Language
from icn.redact import redact


class _Written(NamedTuple):
    name: str
    key: Node
    value: Node
    map_id: int
    inside: list[_Written]


class Entry(Part):
    scope = kind = "entry"

    def __init__(self, file: SourceFile, parsed: ParsedFile, steps: Steps, key: Node, value: Node) -> None:
        super().__init__(file, steps, (key.start_point[0] + 1, value.end_point[0] + 1))
        self.data = parsed.source[key.start_byte : value.end_byte]
        self._parsed = parsed
        self._key = key
        self._value = value

    @cached_property
    def fingerprint(self) -> Fingerprint:
        if self._is_redacted:
            return fingerprint_of("".join(self.text[len(self._parsed.text(self._key)) :].split()))
        return fingerprints.of_nodes(self._parsed, [self._value], range(0))

    @property
    def is_broken(self) -> bool:
        holder = self._value.parent
        return self.file.has_errors and (holder is None or (holder.parent or holder).has_error)


class Entries(Outline):
    @staticmethod
    def reads(path: str) -> bool:
        return language_name(path) is not None or "." not in path.rpartition("/")[2]

    def read(self) -> list[Part]:
        parsed = self.file.parsed
        if parsed is None:
            return []
        cursor = QueryCursor(_query(parsed.language))
        cursor.set_max_start_depth(MAX_TREE_DEPTH)
        found = {it["key"][0].start_byte: it for _, it in cursor.matches(parsed.tree.root_node) if _is_entry(it)}
        holders = [it for it in parsed.definitions if it.name_node.start_byte not in found]
        symbols = {it.name_node.start_byte: it for it in holders}
        top: list[_Written] = []
        around = [(len(parsed.source) + 1, top)]  # the end and the entries of each symbol and entry around this point
        owners: dict[Steps, list[_Written]] = {(): top}
        for start in sorted(found.keys() | symbols.keys()):
            while around[-1][0] <= start:
                around.pop()
            if symbol := symbols.get(start):
                around.append((symbol.node.end_byte, owners.setdefault(tuple(symbol.symbol.name.split(".")), [])))
            elif len(around) < MAX_NESTING:
                key, value, holder = (found[start][label][0] for label in ("key", "value", "map"))
                name = redact(parsed.text(key).strip("[]=.:@ ").strip("\"'`"))[:MAX_NAME_CHARACTERS]
                around[-1][1].append(entry := _Written(name, key, value, holder.id, []))
                around.append((value.end_byte, entry.inside))
        return [entry for steps, written in owners.items() for entry in self._entries(parsed, steps, written)]

    def _entries(self, parsed: ParsedFile, outer: Steps, written: list[_Written]) -> Iterator[Part]:
        """In one map the last of a name wins. Where several maps share a name, as in a list, each gets a number."""
        kept = {(it.map_id, it.name): it for it in written}.values()
        numbers = {map_id: at for at, map_id in enumerate(dict.fromkeys(it.map_id for it in kept))}
        are_numbered = len({it.name for it in kept}) < len(kept)
        for it in kept:
            steps = (*outer, numbers[it.map_id], it.name) if are_numbered else (*outer, it.name)
            yield Entry(self.file, parsed, steps, it.key, it.value)
            yield from self._entries(parsed, steps, it.inside)


def _is_entry(captures: Captures) -> bool:
    if "alternating" not in captures:
        return True
    return captures["key"][0] in [it for it in captures["map"][0].named_children if not it.is_extra][::2]


@cache
def _query(language: Language) -> Query:
    texts = []
    for folder in dict.fromkeys(map(os.path.dirname, language.queries)):
        if os.path.exists(path := os.path.join(FOLDER, folder, "entries.scm")):
            with open(path, encoding="utf-8") as file:
                texts.append(file.read())
    return Query(load_grammar(language.grammar), "\n".join(texts))
