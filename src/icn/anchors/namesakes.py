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
    own = form.signature
    same_signature = [piece for piece in pieces if piece.signature == own]
    is_redefined = len(same_signature) > max(form.namesakes.count(own), 1)
    if is_redefined and same_signature[-1].block == same_signature[-2].block:
        return same_signature[-1]  # a new definition in the same block shadows the old
    if own and len(same_signature) == form.namesakes.count(own) > 1:
        return same_signature[form.namesakes[: form.ordinal].count(own)]
    eligible = [piece for piece in pieces if piece.signature == own or piece.signature not in form.namesakes]
    likely = [piece for piece in eligible if match(form, piece)] or same_signature or eligible
    if len(likely) <= 1 or not form.source:
        return min(likely, key=lambda piece: abs(piece.lines[0] - form.line), default=None)
    if not same_signature:
        likely = [piece for piece in likely if not _was_sibling(form, piece, tree)] or likely
    vouched = recompute(form, file.path)
    return max(likely, key=lambda piece: overload_likeness(vouched, piece.fingerprint))


def is_doubtful(form: Form, piece: Piece, tree: Worktree) -> bool:
    """Whether the piece may well be another overload, whose signature changed as this one left."""
    if len(form.namesakes) < 2 or piece.signature in form.namesakes:
        return False
    return not is_alike(form, piece) or _was_sibling(form, piece, tree)


def is_alike(form: Form, piece: Piece) -> bool:
    return not form.source or body_likeness(recompute(form, piece.place.path), piece.fingerprint) >= BAR


def _was_sibling(form: Form, piece: Piece, tree: Worktree) -> bool:
    """When several signatures change at once, each overload's best fit depends on what the others were."""
    change = tree.changes(form).files.get(piece.place.path)
    was = change.earlier.get(piece) if change else None
    return was is not None and was.signature != form.signature and was.signature in form.namesakes
