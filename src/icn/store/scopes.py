"""Read the scopes of memories as this checkout has them, and find the memories that apply to a file or a command.

`log.py` writes what was recorded. What became of an entry here (a renamed folder, a package's version) is kept for
each checkout, outside the log, since branches differ.
"""

from __future__ import annotations

import json
from functools import partial

from icn.db import among
from icn.records import NamedTuple
from icn.repo import gitdir
from icn.store import meta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from icn.scopes.kinds import Occasion
    from icn.store.connection import Store


class Scoped(NamedTuple):
    memory_id: str
    recorded: list[str]
    versions: dict[str, str]  # of its packages when it was recorded, by entry
    commit: str
    now: dict[str, str]  # by entry, where that differs here: a pattern after a rename, or a package's version

    @property
    def applies_to(self) -> tuple[str, ...]:
        return tuple(entry if entry in self.versions else self.now.get(entry, entry) for entry in self.recorded)

    @property
    def changed_packages(self) -> tuple[tuple[str, str, str], ...]:
        """Name, version then, version now."""
        changed = (entry for entry in self.versions if entry in self.now)
        return tuple((entry.partition(":")[2], self.versions[entry], self.now[entry]) for entry in changed)


class Followed(NamedTuple):
    """What a checkout's scopes were last brought up to date with."""

    seen: str  # the scopes and the list of files
    manifests: dict[str, int]  # when each was modified

    def has_same_manifests(self, root: str) -> bool:
        return all(gitdir.modified(f"{root}/{path}") == modified for path, modified in self.manifests.items())


def of_memories(store: Store, memory_ids: Iterable[str] | None = None) -> dict[str, Scoped]:
    """Of these, or of all live memories that have scopes."""
    where = "m.status = 'ACTIVE'" if memory_ids is None else f"s.memory_id {among(':ids')}"
    rows = store.run(
        f"""SELECT s.memory_id, s.entries, s.versions, s.head, coalesce(here.now, '{{}}')
            FROM scopings s CROSS JOIN memories m ON m.id = s.memory_id
            LEFT JOIN scopes_here here ON here.checkout_id = :checkout AND here.memory_id = s.memory_id
            WHERE {where} AND s.entries != '[]'""",
        ids=memory_ids,
    )
    return {
        id_: Scoped._make((id_, json.loads(entries), json.loads(versions), commit, json.loads(now)))
        for id_, entries, versions, commit, now in rows
    }


def has_kind(store: Store, kind: str) -> bool:
    return store.value("SELECT 1 FROM scope_keys WHERE kind = :kind LIMIT 1", kind=kind) is not None


def any_exist(store: Store) -> bool:
    return store.value("SELECT 1 FROM scope_keys LIMIT 1") is not None


def applying(store: Store, occasions: Sequence[Occasion]) -> list[str]:
    """Ids of the live memories that have a scope on any of these files or commands."""
    from icn.scopes.kinds import KINDS, applies

    found: dict[str, None] = {}
    kinds = [kind for kind in KINDS if has_kind(store, kind.name)]
    for occasion in occasions:
        asked = ((kind.name, list(kind.keys_at(occasion, partial(_keys, store, kind.name)))) for kind in kinds)
        keyed = (_with_keys(store, name, keys) for name, keys in asked if keys)
        if ids := {id_ for each in keyed for id_ in each}.difference(found):
            found.update({id_: None for id_, it in of_memories(store, ids).items() if applies(it.applies_to, occasion)})
    return list(found)


def on_files(store: Store, root: str, paths: Iterable[str]) -> list[str]:
    from icn.scopes.kinds import Occasion

    def read(path: str) -> str:
        from icn.worktree.source import read_text

        return read_text(root, path)

    return applying(store, [Occasion(path, read) for path in paths])


def with_scope(store: Store, name: str) -> list[str]:
    """Ids of the live memories with the scope `repo`, or `user`."""
    return [id_ for id_, it in of_memories(store, _with_keys(store, name, [""])).items() if name in it.recorded]


def version(store: Store) -> str:
    """Changes whenever a memory gets scopes, or other ones."""
    from zlib import crc32

    query = "SELECT group_concat(m.id || s.latest) FROM scopings s CROSS JOIN memories m ON m.id = s.memory_id"
    return str(crc32((store.value(query) or "").encode()))


def last_followed(store: Store) -> Followed:
    return Followed._make(json.loads(meta.get(store, f"scopes {store.checkout_id}") or '["", {}]'))


def save_followed(store: Store, changed: dict[str, dict[str, str]], followed: Followed) -> None:
    """`changed` has the new `Scoped.now` of some memories."""
    from icn.scopes.kinds import PATTERN, kind_of

    for memory_id, now in changed.items():
        store.insert("scopes_here", [(store.checkout_id, memory_id, json.dumps(now))], replacing=True)
        add_keys(store, memory_id, [renamed for entry, renamed in now.items() if kind_of(entry) is PATTERN])
    meta.put(store, f"scopes {store.checkout_id}", json.dumps(followed))


def add_keys(store: Store, memory_id: str, entries: Sequence[str]) -> None:
    """A key is never taken away, as it only proposes a memory."""
    from icn.scopes.kinds import PATTERN, kind_of, of_kind

    if any(not entry.startswith("!") for entry in of_kind(PATTERN, entries)):
        entries = [entry for entry in entries if not entry.startswith("!")]  # their key would propose it at every file
    store.insert("scope_keys", [(kind_of(entry).name, kind_of(entry).key(entry), memory_id) for entry in entries])


def _keys(store: Store, kind: str) -> list[str]:
    return store.column("SELECT DISTINCT key FROM scope_keys WHERE kind = :kind", kind=kind)


def _with_keys(store: Store, kind: str, keys: list[str]) -> list[str]:
    return store.column(
        f"""SELECT memory_id FROM scope_keys k CROSS JOIN memories m ON m.id = k.memory_id
            WHERE k.kind = :kind AND key {among(":keys")} AND m.status = 'ACTIVE'""",
        kind=kind,
        keys=keys,
    )
