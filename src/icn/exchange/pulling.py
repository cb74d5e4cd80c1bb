"""Read the `.icn/` of another repository, from a git URL or a path, without checking it out or running anything.

For a package, its anchors, scopes and checks are left behind. They are about the library's own files: here an anchor
would be an orphan from the start, and a check would fail code that it was never meant for.
"""

from __future__ import annotations

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from icn import git
from icn.errors import IcnError
from icn.exchange import event_files, formats, team
from icn.exchange.formats import Refusal
from icn.exchange.sources import Source
from icn.knowledge.scoping import read_scopes, scopings
from icn.store import memories
from icn.store.events import Event, Unanchoring
from icn.workspace import Workspace
from icn.worktree.source import decode

_ADDRESS = re.compile(r"[\w+.-]+://|[^/\\]{2,}:")
_MOST_PLACES = 3


@dataclass(frozen=True, slots=True)
class Pulled:
    name: str  # without a password
    commit: str  # empty for files that no commit holds
    sources: list[Source]


def fetch_knowledge(given: str) -> Pulled:
    """Touches no store."""
    folder, name = Path(given).expanduser(), re.sub(r"(?<=://)[^/]*@", "", given)
    if given.strip() and folder.is_dir():
        folder = folder.resolve().parent if folder.resolve().name == ".icn" else folder.resolve()
        commit, files = _committed(folder)
        if not files:
            commit, files = "", _uncommitted(folder)
        label = folder.name
    elif _ADDRESS.match(given):
        with tempfile.TemporaryDirectory(prefix="icn-pull-", ignore_cleanup_errors=True) as scratch:
            try:
                git.clone_tip(given, Path(scratch))
            except git.GitError as error:
                cause = str(error).replace(given, name).partition(f"{scratch}: ")[2] or "it took too long"
                raise IcnError(f"Cannot read {name}, so nothing changed. Git says: {cause}") from error
            commit, files = _committed(Path(scratch))
        label = re.split(r"://", name)[-1] if not name.startswith("file:") else Path(name).name
    else:
        raise IcnError(f"{given!r} is neither a folder nor a git URL. Nothing changed.")
    if not files:
        raise IcnError(f"{name} has no shared knowledge in .icn/, which `icn share` writes. Nothing changed.")
    origin = f"{label}@{commit[:10]}" if commit else label
    return Pulled(name, commit, [_source(path, content, origin) for path, content in sorted(files.items())])


def for_package(ws: Workspace, sources: list[Source], package: str) -> list[Source]:
    """A memory that this repository has of its own, or from its team, keeps its place."""
    scopes = read_scopes(ws, [f"package:{package}"])
    for refused in scopes.refused:
        raise IcnError(f"--package {package!r} {refused.reason}. Nothing changed.")
    ids = {memory.memory_id for source in sources for event in source.events for memory in event.memories}
    here = {memory.id: memory for memory in memories.load(ws.store, ids)}
    own = {it.id for it in here.values() if it.authority != "imported" or it.origin.startswith(event_files.TEAM_ORIGIN)}
    placeless = [
        Source(it.name, [part for event in it.events if (part := _without_places(event)).memory_ids], [], it.refusal)
        for it in sources
    ]
    unscoped = sorted(id_ for id_ in ids - own if id_ not in here or list(here[id_].applies_to) != scopes.entries)
    anchors = [(id_, anchor.anchor_id) for id_ in unscoped if id_ in here for anchor in here[id_].anchors]
    scoping = Event(
        type="reanchor",
        authority="imported",
        origin="icn pull --package",
        scopings=scopings(ws, unscoped, scopes.entries),
        unanchorings=[Unanchoring(memory_id=id_, anchor_id=anchor_id) for id_, anchor_id in anchors],
    )
    return [*placeless, Source(package, [scoping])] if unscoped else placeless


def _without_places(event: Event) -> Event:
    """The text says instead which of the library's code it was on."""
    told = []
    for memory in event.memories:
        places = [str(event.forms[it.form_id].place) for it in event.vouchings if it.memory_id == memory.memory_id]
        about = f"\n\nIn the package: {', '.join(places[:_MOST_PLACES])}" * bool(places)
        told.append(memory.model_copy(update={"body": memory.body + about, "unresolved": (), "diff": ""}))
    dropped: dict[str, list[object]] = {
        name: [] for name in ("vouchings", "unanchorings", "dependencies", "scopings", "checks", "contracts")
    }
    return event.model_copy(update={**dropped, "memories": told, "forms": {}})


def _committed(folder: Path) -> tuple[str, dict[str, bytes | Refusal]]:
    commit = git.commit_id(folder, "HEAD")
    if not commit:
        return "", {}
    blobs: dict[str, str] = {}
    files: dict[str, bytes | Refusal] = {}
    for entry in git.fields(folder, "ls-tree", "-z", "--long", commit, "--", f"{team.FOLDER}/"):
        facts, _, path = entry.partition("\t")
        _, kind, blob, size = facts.split()
        if kind == "blob" and path.lower().endswith(".json"):
            try:
                formats.check_size(int(size) if size.isdigit() else 0)
                blobs[path] = blob
            except Refusal as refusal:
                files[path] = refusal
    contents = git.read_objects(folder, list(blobs.values()))
    return commit, files | {
        path: contents.get(blob, Refusal("was never fetched there")) for path, blob in blobs.items()
    }


def _uncommitted(folder: Path) -> dict[str, bytes | Refusal]:
    files: dict[str, bytes | Refusal] = {}
    for path in folder.glob(f"{team.FOLDER}/*.json"):
        try:
            with formats.refusing():
                files[f"{team.FOLDER}/{path.name}"] = formats.read_bytes(path, folder)
        except Refusal as refusal:
            files[f"{team.FOLDER}/{path.name}"] = refusal
    return files


def _source(path: str, content: bytes | Refusal, origin: str) -> Source:
    if isinstance(content, Refusal):
        return Source(path, refusal=content)
    try:
        with formats.refusing():
            event = event_files.decode(formats.parse_json(decode(content)))
    except Refusal as refusal:
        return Source(path, refusal=refusal)
    return Source(path, [formats.as_outsider(event, origin)])
