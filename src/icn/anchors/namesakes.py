"""Pick a symbol out of those that share its dotted name: overloads, redefinitions, a getter and its setter.

An overload that was there beside it is never taken for it, whether it was changed or deleted.
"""

from __future__ import annotations

from icn.anchors.changes import Worktree
from icn.anchors.matching import match, recompute
from icn.anchors.model import Form
from icn.anchors.pieces import Piece, SourceFile
from icn.anchors.similarity import BAR, body_likeness, overload_likeness


def pick(form: Form, file: SourceFile, tree: Worktree) -> Piece | None:
    pieces = file.by_name.get(form.symbol, [])
    if len(pieces) <= 1 and len(form.namesakes) <= 1:
        return pieces[0] if pieces else None
    own = form.namesakes[form.ordinal] if 0 <= form.ordinal < len(form.namesakes) else None
    same_signature = [piece for piece in pieces if piece.signature == own]
    if own and len(same_signature) == form.namesakes.count(own) > 1:
        return same_signature[form.namesakes[: form.ordinal].count(own)]
    eligible = [piece for piece in pieces if piece.signature == own or piece.signature not in form.namesakes]
    likely = [piece for piece in eligible if match(form, piece)] or same_signature or eligible
    if len(likely) <= 1 or not form.source:
        return min(likely, key=lambda piece: abs(piece.lines[0] - form.line), default=None)
    if not same_signature and (change := tree.changes(form).files.get(file.path)):
        # Several signatures changed at once, so each overload's best fit depends on the others'.
        heirs = [piece for piece in likely if (was := change.earlier.get(piece)) and was.signature == own]
        likely = heirs or likely
    vouched = recompute(form, file.path)
    return max(likely, key=lambda piece: overload_likeness(vouched, piece.fingerprint))


def is_doubtful(form: Form, piece: Piece) -> bool:
    """Whether the piece may well be another overload, whose signature changed as this one left."""
    return len(form.namesakes) > 1 and piece.signature not in form.namesakes and not is_alike(form, piece)


def is_alike(form: Form, piece: Piece) -> bool:
    return not form.source or body_likeness(recompute(form, piece.place.path), piece.fingerprint) >= BAR
