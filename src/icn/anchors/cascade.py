"""Judge an anchor against the code as it is now, cheapest step first.

It compares with the code that someone vouched for, never with what it saw last: otherwise the second pass would
find a perfect match, and a change that nobody had read would pass for checked. What it saw last only tells it
where to look. Git, the database and the only-lower rule are the caller's business.
"""

from __future__ import annotations

from collections.abc import Sequence

from icn.anchors import spans, verdicts
from icn.anchors.changes import Worktree
from icn.anchors.model import Form
from icn.anchors.namesakes import is_alike, is_doubtful, pick
from icn.anchors.pieces import Piece
from icn.anchors.relocation import Search, match_elsewhere
from icn.anchors.verdicts import Verdict


def judge(forms: Sequence[Form], seen: Form | None, tree: Worktree) -> Verdict:
    """`forms` are the vouched ones, newest first. `seen` is the code when last seen, if it was none of them."""
    last = seen or forms[0]
    file = tree.file(last.path)
    if (last.scope == "symbol" and file.parsed is None) if file else tree.exists(last.path):
        return verdicts.unreadable(last.path)
    if last.scope == "span":
        return spans.judge(forms, seen, tree)
    in_place: list[tuple[Form, Piece]] = []
    for form in (*forms, *([seen] if seen else [])):
        file = tree.file(form.path)
        if piece := file and pick(form, file, tree):
            if verdict := _intact(forms, piece, tree):
                return verdict
            in_place.insert(0 if form is seen else len(in_place), (form, piece))
            if form is forms[0] and len(forms) > 1 and (seen or form).place == form.place and is_alike(form, piece):
                break  # it was edited where it is, so old code at an earlier place is only a twin
    if not in_place:
        return _gone(forms, last, tree)
    form, piece = in_place[0]
    if _newly_broken(forms[0], piece):
        return verdicts.unparsable(piece.place.path, piece)
    if is_doubtful(form, piece, tree) and (elsewhere := _gone(forms, form, tree)).piece not in (None, piece):
        return elsewhere
    return verdicts.changed(forms[0] if form is seen else form, piece)


def _intact(forms: Sequence[Form], piece: Piece, tree: Worktree) -> Verdict | None:
    matches = [(form, found) for form in forms if (found := match_elsewhere(form, piece, tree))]
    if not matches:
        return None
    form, found = max(matches, key=lambda match: (match[1] == "same", match[0].place == piece.place))
    if form.errors != "in it" and piece.is_broken:
        return verdicts.unparsable(piece.place.path, piece)
    if found == "same" and form.place == piece.place:
        confidence, reason = verdicts.UNCHANGED, "unchanged"
    elif found == "same":
        confidence, reason = verdicts.MOVED, f"moved from {form.place}"
        if form.path != piece.place.path and tree.history_traces(piece, form.path, needed=False):
            reason += ", as git blame confirms"
    elif form.place == piece.place:
        confidence, reason = verdicts.RENAMED, "only parameters or locals were renamed"
    else:
        confidence, reason = verdicts.RENAMED, f"renamed from {form.place}"
    return Verdict("ACTIVE", confidence, reason, piece, tuple(form for form, _ in matches))


def _gone(forms: Sequence[Form], last: Form, tree: Worktree) -> Verdict:
    search = Search(last, forms, tree)
    piece = search.home()
    verdict = _intact(forms, piece, tree) if piece and not search.is_usurper(piece) else None
    file = tree.file(last.path)
    if file and file.has_errors:
        named = last.place.short_name.encode(errors="replace") in file.data
        # An error can hide a symbol, or lift it out of its class.
        misread = piece is not None and piece.file is file and piece.place.short_name == last.place.short_name
        if (misread or not verdict) and (forms[0].errors == "none" or (named and piece is None)):
            return verdicts.unparsable(file.path)
    if piece is None:
        return verdicts.orphaned(last, search.nearest())
    if verdict:
        return verdict
    if _newly_broken(forms[0], piece):
        return verdicts.unparsable(piece.place.path, piece)
    return verdicts.drifted(last, piece, search.likeness(piece))


def _newly_broken(form: Form, piece: Piece) -> bool:
    return form.errors != "in it" and piece.file.has_errors and piece.is_near_error
