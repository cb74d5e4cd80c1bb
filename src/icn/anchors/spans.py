"""Follow a run of lines by its text.

Code is compared by its tokens, so reformatting keeps it; comments and other text are compared line by line. The
lines around each copy of the text tell the copies apart, so a copy that remains never stands in for a changed one.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import accumulate, islice
from typing import TypeVar

from icn.anchors import plain_text, verdicts
from icn.anchors.changes import Worktree
from icn.anchors.context import Context
from icn.anchors.fingerprints import digest, words_of
from icn.anchors.matching import fits_context
from icn.anchors.model import CodeSnapshot
from icn.anchors.redaction import hidden_values
from icn.anchors.regions import Region, SourceFile
from icn.anchors.similarity import shared
from icn.anchors.tokens import TEXT, is_structure
from icn.anchors.verdicts import Verdict
from icn.languages.record import FUNCTION_KINDS
from icn.worktree.source import decode

Key = TypeVar("Key")

_ALIKE = 0.6  # share of words, for lines to count as the span rewritten
_CONTEXT_BONUS = 0.25  # for the line before, and for the line after
_TRIVIAL_WORDS = 3
_MOST_COPIES = 200


class Span(Region):
    scope = "span"

    def __init__(self, file: SourceFile, first: int, last: int) -> None:
        super().__init__(file.whole.file)
        self.lines = first, last
        self._layout = _layout_of(file)

    @cached_property
    def text(self) -> str:
        return "\n".join(self._layout.lines[self.lines[0] - 1 : self.lines[1]])

    @cached_property
    def signature(self) -> str:  # type: ignore[override]
        """Digests of the line before, the line after and the name of the symbol around it."""
        (first, last), layout = self.lines, self._layout
        inside = [region.place.symbol for region in self.file.symbols if region.lines[0] <= first <= region.lines[1]]
        parts = (layout.filled_line(first - 1, -1), layout.filled_line(last + 1, 1), inside[-1] if inside else "")
        return " ".join(map(_line_digest, parts))

    @cached_property
    def all_hidden(self) -> list[str]:
        lines = decode(self.file.data).split("\n")[self.lines[0] - 1 : self.lines[1]] if self._is_redacted else []
        return hidden_values("\n".join(lines), self.text) + self._hidden_around

    @cached_property
    def _around(self) -> Context | None:
        parsed = self.file.parsed
        if parsed is None:
            return None
        context, start = Context(self.file.context, self.file.redact), self._layout.first_byte(*self.lines)
        if node := parsed.tree.root_node.descendant_for_byte_range(start, start + 1):
            context.add_holders(node, start)
        return context

    def _context_words(self) -> list[str]:
        words = super()._context_words()
        if self.file.parsed is None:
            return words + plain_text.holders(self.file.path, self._layout.lines, self.lines[0])
        return words + self._layout.details(*self.lines)

    @property
    def is_near_error(self) -> bool:
        return self.file.has_errors

    @property
    def is_lost_among_copies(self) -> bool:
        """It comes after the last copy that is looked at, so another would be taken for it."""
        copies = _copies(self._text_alone, self.file)
        return len(copies) == _MOST_COPIES and copies[-1].lines[1] < self.lines[0]

    def is_in(self, file: SourceFile) -> bool:
        return self.text in file.whole.text

    def snapshot(self) -> CodeSnapshot:
        copies = _copies(self._text_alone, self.file)
        own = [index for index, copy in enumerate(copies) if copy.lines[1] >= self.lines[0]]
        namesakes = tuple(copy.signature for copy in copies)
        return replace(self._text_alone, namesakes=namesakes, ordinal=own[0] if own else 0)

    @cached_property
    def _text_alone(self) -> CodeSnapshot:
        """Its snapshot, without what tells it from its copies."""
        size, content = self._layout.run(*self.lines)
        snapshot = CodeSnapshot(
            self.scope, self.place.path, "", "", *self.lines, self.text, content, version=self.file.version, size=size
        )
        return replace(snapshot, errors=self._errors, context=self.context)


def locate(snapshots: Sequence[CodeSnapshot], seen: CodeSnapshot | None, tree: Worktree) -> Verdict:
    verdict = _find(snapshots, seen, tree)
    copy = verdict.region
    if verdict.status != "ACTIVE" or copy is None:
        return verdict
    span = _with_margins(verdict.matched[0], copy)
    if matched := tuple(it for it in verdict.matched if fits_context(it, span) and not _has_left(it, copy, tree)):
        return replace(verdict, region=span, matched=matched)
    if span.file.broke_since(snapshots[0]):
        return verdicts.unparsable(span.place.path)
    return verdicts.changed(snapshots[0], span)


def _with_margins(snapshot: CodeSnapshot, copy: Region) -> Region:
    """A copy has only the lines on which its tokens start. A comment above or the rest of a string may hold more."""
    wanted, lines, (first, last) = snapshot.source.split("\n"), _layout_of(copy.file).lines, copy.lines
    starts = (at for at in range(max(last - len(wanted), 0), first) if lines[at : at + len(wanted)] == wanted)
    return next((Span(copy.file, at + 1, at + len(wanted)) for at in starts), copy)


def _has_left(snapshot: CodeSnapshot, span: Region, tree: Worktree) -> bool:
    """Whether the symbol that held it lives on without it, or it has gone from the top of a file into a function."""
    holder, file = snapshot.signature.split()[-1:], tree.file(snapshot.path)
    around = [it for it in span.file.symbols if it.lines[0] <= span.lines[0] <= it.lines[1]]
    if holder == [_line_digest("")]:
        is_known = snapshot.version == span.file.version  # else its file may have had no symbols then
        return is_known and any(it.kind in FUNCTION_KINDS and it.lines[0] < span.lines[0] for it in around)
    if any([_line_digest(it.place.symbol)] == holder for it in around):
        return False
    return file is not None and any([_line_digest(it.place.symbol)] == holder for it in file.symbols)


def _find(snapshots: Sequence[CodeSnapshot], seen: CodeSnapshot | None, tree: Worktree) -> Verdict:
    last = seen or snapshots[0]
    for path in dict.fromkeys(snapshot.path for snapshot in (*snapshots, last)):
        if (file := tree.file(path)) and (verdict := _intact(snapshots, file)):
            return verdict
    file = tree.file(last.path)
    if file and file.broke_since(snapshots[0]):
        return verdicts.unparsable(file.path)
    home = file or tree.successor(last)
    if home and home is not file and (verdict := _intact(snapshots, home)):
        return verdict
    rewritten = home and (_own_copy(last, home) or _rewritten(last, home))
    if rewritten and _agreement(rewritten.signature, last.signature) > 1:
        return verdicts.changed(snapshots[0], rewritten)
    if moved := _moved(snapshots, tree):
        return moved
    if rewritten:
        return verdicts.changed(snapshots[0], rewritten)
    return verdicts.orphaned(f"the text of lines {last.line}-{last.end_line} in {last.path}", [])


def _intact(snapshots: Sequence[CodeSnapshot], file: SourceFile) -> Verdict | None:
    found = [(snapshot, span) for snapshot in snapshots if (span := _own_copy(snapshot, file))]
    if not found:
        return None
    # An earlier snapshot may be a part of a later one, and then proves nothing of the rest.
    snapshot, span = found[0]
    is_part = any(
        snapshot.source.strip() in later.source != snapshot.source for later in snapshots[: snapshots.index(snapshot)]
    )
    if is_part and span.signature != snapshot.signature:
        return None
    matched = tuple(other for other, copy in found if copy.lines == span.lines)
    if file.path == snapshot.path:
        return verdicts.unchanged(span, matched)
    return verdicts.moved(snapshot.place, span, matched)


def _moved(snapshots: Sequence[CodeSnapshot], tree: Worktree) -> Verdict | None:
    snapshot = snapshots[0]
    words = set(re.findall(r"[A-Za-z]{3,}", snapshot.source))
    if len(words) <= _TRIVIAL_WORDS:
        return None
    found = [
        verdict
        for change in tree.changes(snapshot).files.values()
        if change.after and change.path != snapshot.path and change.path not in snapshot.twins
        if 2 * sum(map(change.after.has_text, words)) > len(words)
        if not (change.before and _copies(snapshot, change.before))
        if (verdict := _intact([replace(snapshot, namesakes=())], change.after))
    ]
    return replace(found[0], matched=(snapshot,)) if len(found) == 1 else None


def holds(snapshot: CodeSnapshot, file: SourceFile) -> bool:
    first_word = re.search(r"\w+", snapshot.source)
    return bool(first_word and file.has_text(first_word[0]) and _copies(snapshot, file))


def _own_copy(snapshot: CodeSnapshot, file: SourceFile) -> Span | None:
    """The copy of its text whose surroundings are most like its own, and no more like another copy's."""
    copies = _copies(snapshot, file)
    own = snapshot.signature
    if not own or not copies:
        return copies[0] if len(copies) == 1 else None
    others = snapshot.namesakes[: snapshot.ordinal] + snapshot.namesakes[snapshot.ordinal + 1 :]
    least = 1 if len(words_of(snapshot.source)) <= _TRIVIAL_WORDS else 0
    # Once a copy has gone, one that fits another's surroundings as well as its own may be that other.
    lead = 1 if len(copies) < len(snapshot.namesakes) else 0
    fits = {
        copy: (fit, -abs(index - snapshot.ordinal))
        for index, copy in enumerate(copies)
        if (fit := _agreement(copy.signature, own)) >= least
        and all(fit >= _agreement(copy.signature, other) + lead for other in others)
    }
    return max(fits, key=lambda copy: fits[copy], default=None)


def _copies(snapshot: CodeSnapshot, file: SourceFile) -> list[Span]:
    layout = _layout_of(file if snapshot.context else file.as_first_redacted)
    by_tokens = snapshot.size and (snapshot.version == file.version or not snapshot.source)
    found = layout.runs_like(snapshot.size, snapshot.content) if by_tokens else layout.lines_like(snapshot)
    return [Span(file, first, last) for first, last in islice(found, _MOST_COPIES)]


def _rewritten(snapshot: CodeSnapshot, file: SourceFile) -> Span | None:
    """What lies between the same two lines, or else the lines that are most like it."""
    layout = _layout_of(file)
    rows, wanted = layout.filled, words_of(snapshot.source)
    length = sum(bool(line.strip()) for line in snapshot.source.split("\n")) or snapshot.end_line - snapshot.line + 1
    before, after, *_ = (*snapshot.signature.split(), "", "")
    digests = [_line_digest(""), *(_line_digest(layout.lines[row - 1]) for row in rows), _line_digest("")]
    words = [words_of(layout.lines[row - 1]) for row in rows]
    twins = {copy.lines[0] for copy in _copies(snapshot, file)}
    best, found = _ALIKE if snapshot.source else _CONTEXT_BONUS, None  # an import has only its two neighbours to go by
    for start in range(len(rows)):
        ends = {min(start + length, len(rows))}
        if digests[start] == before:
            ends.update(
                end for end in range(start + 1, min(start + 3 * length + 5, len(rows)) + 1) if digests[end + 1] == after
            )
        for end in sorted(ends):
            score = shared(wanted, frozenset().union(*words[start:end]))
            score += _CONTEXT_BONUS * ((digests[start] == before) + (digests[end + 1] == after))
            if score > best and not any(
                rows[start] <= twin <= rows[end - 1] for twin in twins if len(snapshot.namesakes) > 1
            ):
                best, found = score, (rows[start], rows[end - 1])
    return Span(file, *found) if found else None


def _agreement(first: str, second: str) -> int:
    return sum(a == b for a, b in zip(first.split(), second.split(), strict=False))


def _line_digest(line: str) -> str:
    return digest(["".join(line.split())])[:6]


class _Layout:
    """A file's redacted lines, and the line of each token. Only whole lines match: `f()` is not in `f().g()`."""

    def __init__(self, file: SourceFile) -> None:
        self._file = file.whole.file
        self.lines = file.whole.text.split("\n")
        self.filled = [number for number, line in enumerate(self.lines, 1) if line.strip()]
        self._runs: dict[int, dict[str, list[tuple[int, int]]]] = {}  # by their number of tokens, and their digest

    def filled_line(self, number: int, step: int) -> str:
        while 1 <= number <= len(self.lines) and not self.lines[number - 1].strip():
            number += step
        return self.lines[number - 1] if 1 <= number <= len(self.lines) else ""

    def first_byte(self, first: int, last: int) -> int:
        """Of the first text on these lines, in the parsed source."""
        lines, bytes_before = self._source_lines
        text = b"\n".join(lines[first - 1 : last])
        return bytes_before[min(first - 1, len(lines))] + first - 1 + len(text) - len(text.lstrip())

    def details(self, first: int, last: int) -> list[str]:
        """The file's details on these lines."""
        inside = [self._leaves[at][0] for at in self._leaves_on(first, last)]
        if not inside:
            return []
        tokens = self._file.whole.fingerprint.tokens
        low, high = bisect_left(tokens.operands, inside[0]), bisect_right(tokens.operands, inside[-1])
        return [f"{at - low} {detail}" for at, detail in tokens.details if low <= at < high]

    def run(self, first: int, last: int) -> tuple[int, str]:
        """How many tokens these lines hold, and their digest. The count is 0 where tokens cannot stand for them."""
        inside = self._leaves_on(first, last)
        if inside and not (inside[0] and self._runs_on(inside[0] - 1)):
            return len(inside), self._digest(inside[0], inside[-1])
        return 0, self._text_digest(first, last)

    def runs_like(self, size: int, content: str) -> Iterator[tuple[int, int]]:
        if size not in self._runs:
            leaves, runs = self._leaves, defaultdict(list)
            for start in self._line_openers:
                if start + size in self._line_openers:
                    end = start + size - 1
                    runs[self._digest(start, end)].append((leaves[start][1], leaves[end][1]))
            self._runs[size] = runs
        return iter(self._runs[size].get(content, ()))

    def lines_like(self, snapshot: CodeSnapshot) -> Iterator[tuple[int, int]]:
        if not snapshot.source:  # an export carries only the digest
            runs = ((first, first + snapshot.end_line - snapshot.line) for first in self.filled)
            yield from (run for run in runs if self._text_digest(*run) == snapshot.content)
            return
        # Indentation is structure in YAML or a Makefile, and mere formatting before a comment.
        trim = str.strip if self._file.parsed and not snapshot.size else str.rstrip
        wanted = [trim(line) for line in snapshot.source.split("\n") if line.strip()]
        for start in self._filled_by_text.get(wanted[0].strip(), ()) if wanted else ():
            if [trim(self.lines[number - 1]) for number in self.filled[start : start + len(wanted)]] == wanted:
                yield self.filled[start], self.filled[start + len(wanted) - 1]

    @cached_property
    def _leaves(self) -> list[tuple[int, int]]:
        """The index and the line of each token that is not structure."""
        if self._file.parsed is None:
            return []
        fingerprint = self._file.whole.fingerprint
        line_starts = [0, *(found.end() for found in re.finditer(b"\n", fingerprint.source))]
        tokens = enumerate(zip(fingerprint.tokens.spelt, fingerprint.tokens.starts, strict=True))
        return [
            (index, bisect_right(line_starts, start)) for index, (token, start) in tokens if not is_structure(token)
        ]

    @cached_property
    def _line_openers(self) -> dict[int, None]:
        """The position of each leaf that is the first on its line, in order, and that after the last leaf."""
        lines = [0, *(line for _, line in self._leaves)]
        return dict.fromkeys([*(at for at, line in enumerate(lines[1:]) if lines[at] < line), len(self._leaves)])

    @cached_property
    def _leaves_by_line(self) -> dict[int, list[int]]:
        return _positions(line for _, line in self._leaves)

    @cached_property
    def _filled_by_text(self) -> dict[str, list[int]]:
        return _positions(self.lines[number - 1].strip() for number in self.filled)

    @cached_property
    def _source_lines(self) -> tuple[list[bytes], list[int]]:
        """Those of the parsed source, and how many bytes the lines before each have, less their ends."""
        assert self._file.parsed
        lines = self._file.parsed.source.split(b"\n")
        return lines, [0, *accumulate(map(len, lines))]

    def _leaves_on(self, first: int, last: int) -> list[int]:
        return sorted(at for line in range(first, last + 1) for at in self._leaves_by_line.get(line, ()))

    def _runs_on(self, at: int) -> bool:
        """Whether this leaf is a string that goes on past its line."""
        token = self._file.whole.fingerprint.tokens.spelt[self._leaves[at][0]]
        return token.startswith(TEXT) and "\n" in token.rstrip("\n")

    def _text_digest(self, first: int, last: int) -> str:
        return digest(line.rstrip() for line in self.lines[first - 1 : last] if line.strip())

    def _digest(self, start: int, end: int) -> str:
        return digest(self._file.whole.fingerprint.tokens.spelt[self._leaves[start][0] : self._leaves[end][0] + 1])


def _positions(values: Iterable[Key]) -> dict[Key, list[int]]:
    positions = defaultdict(list)
    for at, value in enumerate(values):
        positions[value].append(at)
    return positions


@lru_cache(maxsize=8)
def _layout_of(file: SourceFile) -> _Layout:
    return _Layout(file)
