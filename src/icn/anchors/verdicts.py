"""What the cascade says of an anchor, in the words that replies show."""

from __future__ import annotations

from dataclasses import dataclass

from icn.anchors.model import AnchorStatus, Form
from icn.anchors.pieces import Piece
from icn.limits import MB, SOURCE_FILE_BYTES

UNCHANGED, MOVED, RENAMED = 1.0, 0.9, 0.8
CHANGED = 0.5  # the place is certain and the claim is open
_BELOW_CERTAIN = 0.99


@dataclass(frozen=True, slots=True)
class Verdict:
    status: AnchorStatus
    confidence: float
    reason: str
    piece: Piece | None = None  # where the code is now
    matched: tuple[Form, ...] = ()  # the vouched forms that it equals
    provisional: bool = False  # nothing can be said yet, so this verdict leaves no trace
    candidates: tuple[tuple[Piece, float], ...] = ()  # an orphan's nearest, with their likeness


def changed(form: Form, piece: Piece) -> Verdict:
    if not (form.source or form.content):
        return Verdict("NEEDS_REVIEW", CHANGED, "it was pinned or imported here, and nobody has verified it", piece)
    origin = "" if piece.place == form.place else f"; it was {form.place}"
    return Verdict("NEEDS_REVIEW", CHANGED, f"the code changed since it was vouched for{origin}", piece)


def drifted(form: Form, piece: Piece, likeness: float) -> Verdict:
    likeness = min(round(likeness, 2), _BELOW_CERTAIN)
    return Verdict("DRIFTED", likeness, f"{form.place} is gone; this is the most like it ({likeness:.0%})", piece)


def unparsable(path: str, piece: Piece | None = None) -> Verdict:
    return Verdict("NEEDS_REVIEW", CHANGED, f"{path} does not parse just now (syntax error)", piece, provisional=True)


def unreadable(path: str) -> Verdict:
    reason = f"{path} cannot be read as source just now (binary, locked or over {SOURCE_FILE_BYTES // MB} MB)"
    return Verdict("NEEDS_REVIEW", CHANGED, reason, provisional=True)


def orphaned(form: Form, candidates: list[tuple[Piece, float]]) -> Verdict:
    what = f"the text of lines {form.line}-{form.end_line} in {form.path}" if form.scope == "span" else str(form.place)
    nearest = ", ".join(f"{piece.place} ({likeness:.0%})" for piece, likeness in candidates[:3])
    reason = f"{what} is gone; nearest: {nearest}" if nearest else f"{what} is gone, and nothing new resembles it"
    return Verdict("ORPHANED", 0.0, reason, candidates=tuple(candidates))
