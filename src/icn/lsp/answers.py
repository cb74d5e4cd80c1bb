"""Diagnostics, hovers and code actions for one buffer. A memory's text is only ever text in them."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator

from lsprotocol import types

from icn.lsp.buffer import Buffer, Shown
from icn.lsp.marks import Mark
from icn.recall.wording import clip, counted, fenced, labels, one_line, printable
from icn.store.memories import Memory

VERIFY, RESOLVE = "icn.verify", "icn.resolve"
_BODY_CHARACTERS = 2000
_DIFF_CHARACTERS = 6000
_TITLE_CHARACTERS = 60  # in a menu


def diagnostics(buffer: Buffer, width: Callable[[str], int]) -> list[types.Diagnostic]:
    """`width` counts a text in the units of the editor's columns."""
    found = []
    placed = {it.mark.memory.id for it in buffer.shown if it.mark.how != "scope"}
    errors = {(it.mark.memory.id, it.headline) for it in buffer.shown if it.mark.how == "violation"}
    for it in buffer.shown:
        memory = it.mark.memory
        if it.mark.how != "violation" and (memory.id, it.headline) in errors:
            continue
        if it.mark.how == "violation" or (memory.is_rule and (it.mark.how == "anchor" or memory.id not in placed)):
            line = buffer.lines[it.headline - 1]
            start, end = (types.Position(it.headline - 1, at) for at in (len(line) - len(line.lstrip()), width(line)))
            message = printable(f"{one_line(memory.title)} ({_standing(it)})")
            found.append(
                types.Diagnostic(types.Range(start, end), message, _severity(it.mark), memory.id, source="icn")
            )
    return found


def hover(buffer: Buffer, line: int, *, as_markdown: bool) -> types.Hover | None:
    """Some editors render Markdown whatever the kind says, so those that know it get a block that no text can close."""
    here = buffer.at(line, line)
    diffs = dict.fromkeys(clip(it.mark.diffs, _DIFF_CHARACTERS) for it in here if it.mark.diffs)
    text = printable("\n\n".join([*map(_entry, here), *(f"Changed since it was last confirmed: {it}" for it in diffs)]))
    if not text:
        return None
    if not as_markdown:
        return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, text))
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, fenced(text, "diff" if diffs else "text")))


def code_actions(buffer: Buffer, uri: str, first: int, last: int) -> Iterator[types.CodeAction]:
    for it in buffer.at(first, last):
        memory = it.mark.memory
        if it.mark.lines is None and first > 1:
            continue  # or every menu in the file would have it
        offers = {RESOLVE: "Resolve, it no longer applies"}
        if memory.anchor_status != "ORPHANED" and (_may_tolerate(memory) or _is_doubted(it.mark)):
            offers = {VERIFY: _verifying(it.mark), **offers}
        for command, words in offers.items():
            title = printable(f"{words}: {one_line(memory.title, _TITLE_CHARACTERS)}")
            yield types.CodeAction(
                title, types.CodeActionKind.QuickFix, command=types.Command(title, command, arguments=[uri, memory.id])
            )


def _verifying(mark: Mark) -> str:
    """It says all that a verification vouches for, which may be more than is on the screen."""
    memory = mark.memory
    if _may_tolerate(memory):
        if memory.check and memory.check.require:  # some of the violations may be of that, and those stay
            return "Verify, and tolerate any forbidden match"
        return f"Verify, and tolerate {counted(len(memory.violations), 'violation')}"
    places = len(memory.anchors)
    return "Verify, it still holds" + (f" in all {places} places" if places > 1 else "")


def _may_tolerate(memory: Memory) -> bool:
    return bool(memory.violations and memory.check and memory.check.forbid)


def _is_doubted(mark: Mark) -> bool:
    return mark.memory.is_in_doubt or bool(mark.memory.changed_packages)


def _severity(mark: Mark) -> types.DiagnosticSeverity:
    if mark.how == "violation":
        return types.DiagnosticSeverity.Error
    if _is_doubted(mark) or (mark.how == "anchor" and mark.memory.violations):
        return types.DiagnosticSeverity.Warning
    return types.DiagnosticSeverity.Hint if mark.how == "scope" else types.DiagnosticSeverity.Information


def _standing(shown: Shown) -> str:
    mark = shown.mark
    was_on = f", was on {one_line(mark.symbol, 80)}" if mark.symbol and mark.lines is None else ""
    return labels(mark.memory, mark.reason) + was_on + ("; edited since, and judged on saving" * shown.is_edited)


def _entry(shown: Shown) -> str:
    memory = shown.mark.memory
    body = clip(memory.body.strip(), _BODY_CHARACTERS)
    text = body if one_line(body, len(body)).startswith(memory.title.rstrip("…")) else f"{memory.title}\n{body}"
    return f"[{memory.id}] {_standing(shown)}\n{textwrap.indent(text.strip(), '  ')}"
