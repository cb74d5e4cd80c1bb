"""Write knowledge for those who have no ICN: as AMP for other tools, and as a block of rules in a file for agents.

Both go into files that may hold others' text, which stays as it is. Exporting again replaces only what ICN wrote.
"""

from __future__ import annotations

import codecs
import hashlib
import json
import re
from collections.abc import Collection
from datetime import datetime
from pathlib import Path

from icn.errors import IcnError
from icn.exchange import formats
from icn.exchange.formats import Json
from icn.knowledge.rule_files.files import EXPORT_BEGIN, EXPORT_END
from icn.recall.wording import one_line, visible
from icn.scopes import kinds
from icn.store import history, memories
from icn.store.kinds import RULE_KINDS
from icn.store.memories import Memory
from icn.workspace import Workspace

_AMP_TYPES = dict.fromkeys(RULE_KINDS, "gotcha") | {
    "failed_attempt": "attempt",
    "decision": "decision",
    "convention": "pattern",
}
_ULID_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_STANDING_KINDS = (*RULE_KINDS, "convention", "instructions", "rules")
_LONGEST_RULE = 600
_MOST_PLACES = 3


def as_amp(ws: Workspace, folder: Path, only: Collection[str] | None) -> dict[Path, bytes]:
    """The files to write, with their content."""
    chosen = _chosen(ws, only)
    details = [{"id": _amp_id(it), "body": body} for it in chosen if (body := it.body.removeprefix(it.title).strip())]
    ids = {_amp_id(memory) for memory in chosen}
    files = {}
    for name, rows in (("sessions.jsonl", [_amp_entry(ws, it) for it in chosen]), ("details.jsonl", details)):
        kept = [line for line in _present(folder / name).splitlines() if _id_in(line) not in ids]
        written = formats.without_machine_paths(rows, ws.checkout.root)
        lines = [*kept, *(json.dumps(row, ensure_ascii=False).encode() for row in written)]
        files[folder / name] = b"".join(line + b"\n" for line in lines)
    return files


def as_agents(ws: Workspace, file: Path, only: Collection[str] | None) -> dict[Path, bytes]:
    """The file with its block of rules. Without `only`: those that are live, of this branch, and not harvested."""
    rules = [it for it in _chosen(ws, only) if it.is_live and (only or _is_standing(it))]
    lines = [_rule_line(memory) for memory in sorted(rules, key=lambda memory: -memory.weight)]
    head = ["## Standing rules", "", "Written by `icn-explore export --as agents`, which replaces this block.", ""]
    block = formats.without_machine_paths("\n".join([EXPORT_BEGIN, *head, *lines, EXPORT_END]), ws.checkout.root)
    present = _present(file)
    if present.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise IcnError(f"{file} is UTF-16, which agents do not read. Save it as UTF-8. Nothing was written.")
    newline = b"\r\n" if b"\r\n" in present else b"\n"
    written = block.encode().replace(b"\n", newline)
    markers = [*re.finditer(f"{EXPORT_BEGIN}|{EXPORT_END}".encode(), present)]
    if not markers:
        gap = newline * (2 - present.endswith(b"\n")) if present else b""
        return {file: present + gap + written + newline}
    if [marker[0].decode() for marker in markers] != [EXPORT_BEGIN, EXPORT_END]:
        raise IcnError(
            f"{file} must hold one {EXPORT_BEGIN} and then one {EXPORT_END}, or neither. Nothing was written."
        )
    return {file: present[: markers[0].start()] + written + present[markers[1].end() :]}


WRITERS = {"amp": as_amp, "agents": as_agents}


def _chosen(ws: Workspace, only: Collection[str] | None) -> list[Memory]:
    return memories.load(ws.store, (id_ for id_ in memories.all_ids(ws.store) if not only or id_ in only))


def _present(path: Path) -> bytes:
    try:
        return path.read_bytes() if path.exists() else b""
    except OSError as error:
        raise IcnError(f"Cannot read {path}: {error.strerror or error}. Choose another place with -o.") from error


def _id_in(line: bytes) -> str:
    found = re.search(rb'"id": ?"(amp_\w+)"', line)
    return found[1].decode() if found else ""


def _milliseconds(at: str) -> int:
    return max(0, round(datetime.fromisoformat(at).timestamp() * 1000))


def _amp_id(memory: Memory) -> str:
    """A ULID that is the same in every export."""
    number = _milliseconds(memory.created_at) << 80 | int.from_bytes(hashlib.sha256(memory.id.encode()).digest()[:10])
    return "amp_" + "".join(_ULID_LETTERS[number >> shift & 31] for shift in range(125, -1, -5))


def _amp_entry(ws: Workspace, memory: Memory) -> Json:
    entry: Json = {
        "id": _amp_id(memory),
        "type": _AMP_TYPES.get(memory.kind, "note"),
        "msg": memory.title,
        "ts": _milliseconds(memory.created_at),
    }
    if anchor := next((it for it in memory.anchors if it.status != "ORPHANED"), None):
        entry |= {"file": anchor.path, "line": max(anchor.line, 1)} if anchor.symbol else {"file": anchor.path}
        entry |= {"function": anchor.symbol} if anchor.symbol else {}
    tags = ["bookmark"] * (memory.kind == "checkpoint") + ["unverified"] * memory.is_in_doubt + [*memory.applies_to]
    meta: Json = {"subtype": memory.kind}
    if not memory.is_live:
        last = history.of_memory(ws.store, memory.id)[-1]
        meta["resolved"] = {"ts": _milliseconds(last.at), "note": last.reason or memory.status.lower()}
    return entry | ({"tags": tags} if tags else {}) | {"meta": meta}


def _is_standing(memory: Memory) -> bool:
    is_rule = memory.kind in _STANDING_KINDS or (memory.applies_to and memory.kind != "checkpoint")
    is_here = memory.anchor_status != "ORPHANED" and not memory.other_branch
    return bool(is_rule and is_here and memory.authority != "harvested")


def _rule_line(memory: Memory) -> str:
    title, body = memory.title, " ".join(memory.body.split())
    text = one_line(body if body.startswith(title.rstrip("…")) else f"{title} - {body}", _LONGEST_RULE)
    anchors = [f"{it.path}::{it.symbol}" if it.symbol else it.path for it in memory.anchors[:_MOST_PLACES]]
    places = ", ".join(f"`{place}`" for place in (*anchors, *memory.applies_to) if place != kinds.REPO.name)
    doubt = " (In doubt: code that it depends on has changed since.)" * bool(memory.changed_dependencies)
    doubt = " (Unverified: its code has changed since.)" if memory.is_stale else doubt
    return visible(f"- {places}{': ' * bool(places)}{text}{doubt}").replace("<!--", "&lt;!--")
