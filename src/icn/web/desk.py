"""What a person needs to settle a doubt, and the settling itself, which the `memory` tool does with their authority.

A page may lie open for hours. So a request says what its page showed, and is refused if the memory or its diff has
changed since: otherwise a person would vouch for code that they never saw.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from functools import cache, partial
from typing import Literal, Self, TypedDict

from pydantic import BaseModel, ConfigDict, Field

from icn.errors import IcnError
from icn.exchange import formats, sharing, team
from icn.recall import evidence
from icn.recall.claim_lines import claim_first
from icn.recall.wording import counted, one_line
from icn.redact import redact
from icn.store import memories, placements
from icn.store.events import PAST_TENSE
from icn.store.memories import Memory
from icn.tools import catalogue
from icn.tools.session import Call, Caller
from icn.trust.vouching import diff_since_vouched
from icn.workspace import Workspace
from icn.worktree.line_diffs import split_lines
from icn.worktree.source import read_text

_PERSON = Caller("human")


class Dossier(TypedDict):
    seen: str  # a digest of what the page shows of the memory
    diffs: dict[str, str]  # by the id of an anchor, or the `path::symbol` of a dependency
    lines: dict[str, str]  # the code at which its check fails, by `path:line`
    candidates: list[str]  # references to what its lost code may have become
    evidence: str


class Settling(BaseModel):
    model_config = ConfigDict(extra="forbid")

    action: Literal["verify", "correct", "supersede", "resolve", "reanchor", "share"]
    seen: dict[str, str] = Field(min_length=1)  # by memory id, as in its dossier
    body: str = ""
    reason: str = ""
    severity: str = ""
    symbol: str = ""
    applies_to: list[str] = []

    @classmethod
    def read(cls, content: bytes) -> Self:
        try:
            with formats.refusing():
                return cls.model_validate_json(content)
        except formats.Refusal as refusal:
            raise IcnError(f"The request {refusal}. Nothing changed.") from refusal


def dossiers(ws: Workspace, known: Sequence[Memory]) -> dict[str, Dossier]:
    diff_of = cache(partial(diff_since_vouched, ws))  # many memories lean on one dependency
    lines_of = cache(lambda path: split_lines(read_text(ws.checkout.root, path)))
    excuses = evidence.evidence_for([it for it in known if it.is_in_doubt], evidence.last_passed(ws))
    found = {}
    for memory in known:
        stale = [it for it in memory.anchors if it.status != "ACTIVE" and memory.is_live]
        changed = {it.anchor_id: it for it in stale} | {
            f"{it.path}::{it.symbol}": it for it in memory.changed_dependencies
        }
        diffs = {key: diff_of(it.anchor_id) for key, it in changed.items()}
        candidates = (it for anchor in stale for it in placements.candidates(ws.store, anchor.anchor_id))
        lines = {
            f"{path}:{line}": one_line(redact("".join(lines_of(path)[line - 1 : line])))
            for path, line in memory.violations
        }
        found[memory.id] = Dossier(
            seen=_digest(memory, diffs, lines),
            lines=lines,
            diffs={key: claim_first(memory, diff, len(diff)) for key, diff in diffs.items() if diff},
            candidates=[f"{it.path}::{it.symbol}" if it.symbol else it.path for it in candidates],
            evidence=excuses.get(memory.id, ""),
        )
    return found


def settle(root: str, request: Settling) -> str:
    """Returns what to tell the person."""
    ids = list(request.seen)
    with Call(root, caller=_PERSON) as call:
        ws = call.open()
        now = dossiers(ws, memories.load(ws.store, ids))
        if behind := [id_ for id_, seen in request.seen.items() if id_ not in now or now[id_]["seen"] != seen]:
            changed = f"{', '.join(behind)} or its code has changed since the page showed it."
            raise IcnError(f"{changed} Nothing was done. Look again before you settle it.")
        if request.action == "share":
            written = team.write(ws, sharing.named(ws, ids))
            told = f"Wrote {counted(len(written), 'file')} to {team.FOLDER}." if written else "Nothing new to share."
            return " ".join([told, *sharing.next_step(ws, written)])
    arguments = request.model_dump(exclude={"seen"}, exclude_defaults=True)
    for done, memory_id in enumerate([",".join(ids)] if request.action in ("verify", "resolve") else ids):
        try:
            catalogue.call("memory", {**arguments, "root": root, "memory_id": memory_id}, _PERSON)
        except IcnError as error:
            raise IcnError(f"{done} of {len(ids)} were done. For the next: {error}" if done else str(error)) from error
    return f"{PAST_TENSE[request.action].capitalize()} {counted(len(ids), 'memory', 'memories')}."


def _digest(memory: Memory, diffs: dict[str, str], lines: dict[str, str]) -> str:
    """Without line numbers, which an edit elsewhere in the file moves."""
    edits = {key: [line for line in diff.splitlines() if line[:1] != "@"] for key, diff in diffs.items()}
    places = [(it.anchor_id, it.path, it.symbol) for it in memory.anchors]
    violations = [[path for path, _ in memory.violations], [*lines.values()]]
    shown = [memory.updated_at, memory.status, places, edits, violations, memory.changed_packages]
    return hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:16]
