"""Follow a run of lines by its text.

Code is compared by its tokens, so reformatting keeps it; comments and other text are compared line by line. The
lines around each copy of the text tell the copies apart, so a copy that remains never stands in for a changed one.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from icn.anchors import verdicts
from icn.anchors.changes import Worktree
from icn.anchors.fingerprints import digest, words_of
from icn.anchors.layout import layout_of
from icn.anchors.model import Form
from icn.anchors.pieces import Piece, SourceFile
from icn.anchors.similarity import shared
from icn.anchors.verdicts import Verdict

_ALIKE = 0.6  # share of words, for lines to count as the span rewritten
_CONTEXT_BONUS = 0.25  # for the line before, and for the line after
_TRIVIAL_WORDS = 3
_MOST_COPIES = 200


class Span(Piece):
    scope = "span"

    def __init__(self, file: SourceFile, first: int, last: int) -> None:
        super().__init__(file)
        self.lines = first, last
        self._layout = layout_of(file)

    @cached_property
    def text(self) -> str:
        return "\n".join(self._layout.lines[self.lines[0] - 1 : self.lines[1]])

    @cached_property
    def signature(self) -> str:  # type: ignore[override]
        """Digests of the line before, the line after and the name of the symbol around it."""
        (first, last), layout = self.lines, self._layout
        inside = [piece.place.symbol for piece in self.file.symbols if piece.lines[0] <= first <= piece.lines[1]]
        parts = (layout.filled_line(first - 1, -1), layout.filled_line(last + 1, 1), inside[-1] if inside else "")
        return " ".join(map(_mark, parts))

    @property
    def is_near_error(self) -> bool:
        return self.file.has_errors

    def form(self) -> Form:
        size, content = self._layout.run(*self.lines)
        form = Form(
            "span", self.place.path, "", "", *self.lines, self.text, content, version=self.file.version, size=size
        )
        copies = _copies(form, self.file)
        own = [index for index, copy in enumerate(copies) if copy.lines[1] >= self.lines[0]]
        namesakes = tuple(copy.signature for copy in copies)
        return replace(form, namesakes=namesakes, ordinal=own[0] if own else 0, errors=self._errors)


def judge(forms: Sequence[Form], seen: Form | None, tree: Worktree) -> Verdict:
    last = seen or forms[0]
    for path in dict.fromkeys(form.path for form in (*forms, last)):
        if (file := tree.file(path)) and (verdict := _intact(forms, file)):
            return verdict
    file = tree.file(last.path)
    if file and file.has_errors and forms[0].errors == "none":
        return verdicts.unparsable(file.path)
    home = file or tree.successor(last)
    if home and home is not file and (verdict := _intact(forms, home)):
        return verdict
    rewritten = home and (_own_copy(last, home) or _rewritten(last, home))
    if rewritten and _agreement(rewritten.signature, last.signature) > 1:
        return verdicts.changed(forms[0], rewritten)
    if moved := _moved(forms, tree):
        return moved
    return verdicts.changed(forms[0], rewritten) if rewritten else verdicts.orphaned(last, [])


def _intact(forms: Sequence[Form], file: SourceFile) -> Verdict | None:
    found = [(form, span) for form in forms if (span := _own_copy(form, file))]
    if not found:
        return None
    # An earlier form may be a part of a later one, and then proves nothing of the rest.
    form, span = found[0]
    is_part = any(form.source.strip() in later.source != form.source for later in forms[: forms.index(form)])
    if is_part and span.signature != form.signature:
        return None
    matched = tuple(other for other, copy in found if copy.lines == span.lines)
    if file.path == form.path:
        return Verdict("ACTIVE", verdicts.UNCHANGED, "unchanged", span, matched)
    return Verdict("ACTIVE", verdicts.MOVED, f"moved from {form.path}", span, matched)


def _moved(forms: Sequence[Form], tree: Worktree) -> Verdict | None:
    form = forms[0]
    words = [word.encode() for word in set(re.findall(r"[A-Za-z]{3,}", form.source))]
    if len(words) <= _TRIVIAL_WORDS:
        return None
    found = [
        verdict
        for change in tree.changes(form).files.values()
        if change.after and change.path != form.path and change.path not in form.twins
        if 2 * sum(word in change.after.data for word in words) > len(words)
        if not (change.before and _copies(form, change.before))
        if (verdict := _intact([replace(form, namesakes=())], change.after))
    ]
    return replace(found[0], matched=(form,)) if len(found) == 1 else None


def holds(form: Form, file: SourceFile) -> bool:
    first_word = re.search(r"\w+", form.source)
    return bool(first_word and first_word[0].encode() in file.data and _copies(form, file))


def _own_copy(form: Form, file: SourceFile) -> Span | None:
    copies = _copies(form, file)
    own = form.signature
    if not own or not copies:
        return copies[0] if len(copies) == 1 else None
    others = form.namesakes[: form.ordinal] + form.namesakes[form.ordinal + 1 :]
    least = 1 if len(words_of(form.source)) <= _TRIVIAL_WORDS else 0
    # Once a copy has gone, one that fits another's surroundings as well as its own may be that other.
    lead = 1 if len(copies) < len(form.namesakes) else 0
    fits = {
        copy: (fit, -abs(index - form.ordinal))
        for index, copy in enumerate(copies)
        if (fit := _agreement(copy.signature, own)) >= least
        and all(fit >= _agreement(copy.signature, other) + lead for other in others)
    }
    return max(fits, key=lambda copy: fits[copy], default=None)


def _copies(form: Form, file: SourceFile) -> list[Span]:
    layout = layout_of(file)
    by_tokens = form.size and (form.version == file.version or not form.source)
    found = layout.runs_like(form.size, form.content) if by_tokens else layout.lines_like(form)
    return [Span(file, first, last) for (first, last), _ in zip(found, range(_MOST_COPIES), strict=False)]


def _rewritten(form: Form, file: SourceFile) -> Span | None:
    """What lies between the same two lines, or else the lines that are most like it."""
    layout = layout_of(file)
    rows, wanted = layout.filled, words_of(form.source)
    length = sum(bool(line.strip()) for line in form.source.split("\n")) or form.end_line - form.line + 1
    before, after, *_ = (*form.signature.split(), "", "")
    marks = [_mark(""), *(_mark(layout.lines[row - 1]) for row in rows), _mark("")]
    words = [words_of(layout.lines[row - 1]) for row in rows]
    twins = {copy.lines[0] for copy in _copies(form, file)}
    best, found = _ALIKE if form.source else _CONTEXT_BONUS, None  # an import has only its two neighbours to go by
    for start in range(len(rows)):
        ends = {min(start + length, len(rows))}
        if marks[start] == before:
            ends.update(
                end for end in range(start + 1, min(start + 3 * length + 5, len(rows)) + 1) if marks[end + 1] == after
            )
        for end in sorted(ends):
            score = shared(wanted, frozenset().union(*words[start:end]))
            score += _CONTEXT_BONUS * ((marks[start] == before) + (marks[end + 1] == after))
            if score > best and not any(
                rows[start] <= twin <= rows[end - 1] for twin in twins if len(form.namesakes) > 1
            ):
                best, found = score, (rows[start], rows[end - 1])
    return Span(file, *found) if found else None


def _agreement(first: str, second: str) -> int:
    return sum(a == b for a, b in zip(first.split(), second.split(), strict=False))


def _mark(line: str) -> str:
    return digest(["".join(line.split())])[:6]
