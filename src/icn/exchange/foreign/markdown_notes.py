"""Read a folder with one note in each Markdown file: Claude Code's memory of a project, or Serena's memories.

Both are somebody's own jottings, so they are read only when named, never because a folder above them was.
"""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from icn.exchange import formats
from icn.exchange.foreign.notes import Note
from icn.exchange.formats import Refusal
from icn.knowledge.rule_files.front_matter import split_front_matter
from icn.scopes.kinds import REPO
from icn.workspace import Workspace
from icn.worktree.source import decode

_INDEX = "memory.md"
_INDEX_LINE = re.compile(r"^\s*[-*] +\[[^\]]*\]\([^)]*\.md\).*", re.IGNORECASE | re.MULTILINE)
_HEADING = re.compile(r"^#+ .*", re.MULTILINE)
_LINK = re.compile(r"\[\[([^\]\n]+)\]\]")
_KINDS_BY_NAME = {"overview|structure|architecture": "project_overview", "style|convention|guideline|rules": "rules"}


def store_of(path: Path) -> Path | None:
    """The folder of notes that this path is, or is in."""
    if path.is_file() and path.suffix.lower() != ".md":
        return None
    folder = path if path.is_dir() else path.parent
    if folder.name.lower() == ".serena":
        return folder / "memories" if path.is_dir() else None
    for it in (folder, *folder.parents):
        if (it.parent.name.lower(), it.name.lower()) == (".serena", "memories"):
            return it
    is_claudes = folder.name.lower() == "memory" and folder.parent.parent.name == "projects"
    return folder if is_claudes or (path.is_dir() and _is_indexed(path)) else None


def _is_indexed(folder: Path) -> bool:
    """A project may have a MEMORY.md too, and an export may be called memory.md."""
    names = {it.name for it in folder.iterdir()}
    has_index = "MEMORY.md" in names or (folder.name.lower() == "memory" and _INDEX in map(str.lower, names))
    return has_index and not names & {".git", ".icn"}


def read_notes(ws: Workspace, path: Path, skipped: list[str]) -> list[Note]:
    store = store_of(path) or path
    # Two people's folders may both have a testing.md, and the second is no correction of the first.
    project = store.parent.parent if store.parent.name.lower() == ".serena" else store.parent
    prefix = f"{store.name} {'' if store.is_relative_to(ws.checkout.root) else project.name}"
    files = [path] if path.is_file() else sorted(it for it in path.rglob("*") if it.suffix.lower() == ".md")
    named: list[tuple[Note, str]] = []
    for file in (it for it in files if it.is_relative_to(store)):
        name = file.relative_to(store).as_posix()
        try:
            with formats.refusing():
                if note := _note(prefix, name, decode(formats.read_bytes(file, store)), file.stat().st_mtime):
                    named.append(note)
        except Refusal as refusal:
            skipped.append(f"{name}: it {refusal}")
    keys = {name: note.key for note, name in named}
    return [replace(note, related=tuple(keys[it] for it in note.related if it in keys)) for note, _ in named]


def _note(prefix: str, name: str, text: str, modified: float) -> tuple[Note, str] | None:
    """With the name by which others link to it. None for an empty file, or an index that says no more."""
    try:
        settings, body = split_front_matter(text)
    except ValueError as error:
        raise Refusal(f"cannot be read: {error}") from error
    body = (_INDEX_LINE.sub("", body) if name.lower() == _INDEX else body).strip()
    description, stem = settings.text("description"), name.rpartition(".")[0]
    if not (description or _HEADING.sub("", body).strip()):
        return None
    is_feedback = settings.text("type").lower() == "feedback"
    by_name = (kind for words, kind in _KINDS_BY_NAME.items() if not settings.lines and re.search(words, stem.lower()))
    note = Note(
        f"{prefix} {stem}",
        "convention" if is_feedback else next(by_name, "note"),
        description or body.partition("\n")[0].lstrip("#-* "),
        body or description,
        datetime.fromtimestamp(modified, UTC),
        related=tuple(dict.fromkeys(_LINK.findall(body))),
        applies_to=(REPO.name,) * is_feedback,
    )
    return note, settings.text("name") or stem
