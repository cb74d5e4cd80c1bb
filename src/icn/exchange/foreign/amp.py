"""Read AMP 1.0 as infernoflow writes it, in `.ai-memory/`.

The personal `global.jsonl` and the retired `archive/` come in only when they are named. A line number is looked
up in the commit that it was written at, since today's line of that number may be in another function.
"""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from pydantic import AliasChoices, Field

from icn import git
from icn.anchors.model import CodeSnapshot
from icn.code.index import graph
from icn.code.parsing import parse
from icn.errors import IcnError
from icn.exchange.foreign.notes import UNDATED, Moment, Note, Row, place_of, read_rows, rows_in
from icn.exchange.formats import ForeignFile
from icn.repo.paths import inside
from icn.store.kinds import KINDS
from icn.workspace import Workspace
from icn.worktree.source import read_source

FOLDER = ".ai-memory"

_KINDS = {kind: kind for kind in KINDS} | {
    "gotcha": "warning",
    "attempt": "failed_attempt",
    "pattern": "convention",
    "preference": "convention",
    "detection": "note",
}


class _Resolution(Row):
    ts: Moment | None = None
    note: str = ""


class _Meta(Row):
    subtype: str = ""
    commit: str = ""
    author: str = ""
    agent: str = ""
    resolved: _Resolution | None = None


class _Entry(Row):
    msg: str = Field(validation_alias=AliasChoices("msg", "summary"), min_length=1)
    type: str = "note"
    ts: Moment = UNDATED
    id: str = ""
    file: str = ""
    line: int = 0
    function: str = ""
    tags: list[str] = Field(default_factory=list)
    related: list[str] = Field(default_factory=list)
    meta: _Meta = _Meta()


class _Detail(Row):
    id: str
    body: str = ""


def is_store(folder: Path) -> bool:
    is_archive = folder.name == "archive" and folder.parent.name == FOLDER
    return folder.name.lower() == FOLDER or is_archive or (folder / "sessions.jsonl").is_file()


def read_store(ws: Workspace, folder: Path, within: Path, skipped: list[str]) -> list[Note]:
    if folder.name == "archive":
        files = sorted(path for path in folder.rglob("*.jsonl") if path.name != "details.jsonl")
    else:
        files = [*sorted(folder.glob("branches/*.jsonl")), *folder.glob("sessions.jsonl")]
    entries = [entry for path in files for entry in read_rows(path, within, _Entry, skipped)]
    return _notes(ws, entries, _bodies(folder, within, skipped))


def read_file(ws: Workspace, path: Path, skipped: list[str]) -> list[Note]:
    store = next((folder for folder in path.parents if folder.name == FOLDER), path.parent)
    entries = _some(read_rows(path, store, _Entry, skipped), skipped)
    return _notes(ws, entries, _bodies(store, store, skipped))


def read_text(ws: Workspace, name: str, text: str, skipped: list[str]) -> list[Note]:
    """A file that comes without its folder, and so without `details.jsonl`."""
    return _notes(ws, _some(rows_in(name, text, _Entry, skipped), skipped), {})


def _some(rows: Iterable[_Entry], skipped: list[str]) -> list[_Entry]:
    if not (entries := list(rows)):
        raise ForeignFile("holds no AMP entry" + (f" ({skipped[0]})" if skipped else ""))
    return entries


def _bodies(store: Path, within: Path, skipped: list[str]) -> dict[str, str]:
    files = store.glob("details.jsonl")
    return {row.id: row.body for path in files for row in read_rows(path, within, _Detail, skipped)}


def _notes(ws: Workspace, entries: list[_Entry], bodies: dict[str, str]) -> list[Note]:
    firsts: dict[str, _Entry] = {}
    for entry in entries:
        firsts.setdefault(f"amp {entry.id or (entry.ts.timestamp(), entry.msg)}", entry)
    return [_note(ws, key, entry, bodies.get(entry.id, "")) for key, entry in firsts.items()]


def _note(ws: Workspace, key: str, entry: _Entry, detail: str) -> Note:
    meta = entry.meta
    kind = _KINDS.get(meta.subtype.lower()) or _KINDS.get(entry.type.lower(), "note")
    place = _place(ws, entry)
    tags = f"Tags: {', '.join(entry.tags)}" if entry.tags else ""
    return Note(
        key,
        "checkpoint" if kind == "note" and "bookmark" in map(str.lower, entry.tags) else kind,
        entry.msg,
        "\n\n".join(filter(None, [entry.msg, detail, tags])),
        entry.ts,
        author=meta.author or meta.agent,
        place=place,
        unresolved=_not_found(entry, place),
        related=tuple(f"amp {id_}" for id_ in entry.related),
        resolved=(meta.resolved.ts or entry.ts, meta.resolved.note) if meta.resolved else None,
    )


def _not_found(entry: _Entry, place: CodeSnapshot | None) -> str:
    if place:
        return "" if place.symbol else entry.function
    return entry.function or entry.file.replace("\\", "/").rpartition("/")[2]  # the rest may be a machine's path


def _place(ws: Workspace, entry: _Entry) -> CodeSnapshot | None:
    try:
        path = inside(ws.checkout.root, entry.file) if entry.file else ""
    except IcnError:
        return None
    for name in (entry.function.removesuffix("()"), _name_at_line(ws, path, entry)):
        found = graph.find(ws.index, name) if name else []
        in_file = [symbol for symbol in found if symbol.path == path]
        if len(in_file) > 1:
            in_file = [symbol for symbol in in_file if symbol.name == name] or in_file
        if len(in_file or found) == 1:
            return place_of((in_file or found)[0])
    is_file = path and not path.startswith(".git/") and read_source(ws.checkout.root, path) is not None
    return CodeSnapshot("file", path) if is_file else None


def _name_at_line(ws: Workspace, path: str, entry: _Entry) -> str:
    """Empty if the entry's commit is not here: then nobody can tell what was on that line."""
    if not (path and entry.line):
        return ""
    root = ws.checkout.root
    if not entry.meta.commit:
        content = read_source(root, path)
    else:
        commit = git.commit_id(root, entry.meta.commit) if ws.checkout.is_git else None
        content = git.read_files(root, commit, [path]).get(path) if commit else None
    parsed = parse(path, content) if content else None
    symbol = graph.innermost((definition.symbol for definition in parsed.definitions), entry.line) if parsed else None
    return symbol.name if symbol else ""
