"""Keep a checkout's scopes current: follow a renamed folder or file, and notice a package's new version.

Otherwise a rule would fall silent at the first rename. What is found holds for this checkout alone, and is worked out
from what was recorded each time, so going back to an older branch undoes it.
"""

from __future__ import annotations

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, partial

from icn import git
from icn.repo import gitdir
from icn.scopes import kinds, patterns, versions
from icn.store import scopes
from icn.store.connection import Store
from icn.store.scopes import Scoped
from icn.worktree.renames import Renames
from icn.worktree.source import read_text

_UNLISTED = "unlisted"


class Files:
    """A checkout's files, for asking about many scopes."""

    def __init__(self, root: str, paths: Iterable[str]) -> None:
        self.root = root
        self.paths = sorted(paths)
        self.manifests = versions.manifests(self.paths)
        self._read = cache(partial(read_text, root))
        self._by_key: dict[str, list[str]] = defaultdict(list)
        self._imports: set[str] | None = None

    def has_match(self, pattern: str) -> bool:
        if not self._by_key:
            for path in self.paths:
                for key in patterns.keys_of_path(path):
                    self._by_key[key].append(path)
        wanted = pattern.removeprefix("!")
        text, keyed = patterns.plain_text(wanted), self._by_key.get(patterns.key(wanted), ())
        return any(patterns.matches(wanted, path) for path in keyed if text in path)

    def version_of(self, entry: str) -> str:
        return versions.version_of(kinds.subject(entry), self.manifests, self._read)

    @property
    def imports(self) -> set[str]:
        from icn.languages import language_name

        if self._imports is None:
            sources = (
                kinds.Occasion(path, partial(read_text, self.root)) for path in self.paths if language_name(path)
            )
            self._imports = {name for source in sources for name in source.imports}
        return self._imports

    def is_dead(self, entry: str) -> bool:
        """An exclusion that matches nothing does no harm, and no file can say whether a command is still run."""
        kind = kinds.kind_of(entry)
        if kind is kinds.PACKAGE:
            return not self.version_of(entry) and kind.key(entry) not in self.imports
        return kind is kinds.PATTERN and not entry.startswith("!") and not self.has_match(entry)


def follow_scopes(store: Store, root: str, paths: Sequence[str]) -> None:
    """Costs little unless a scope, the list of files or a manifest has changed."""
    listed = zlib.crc32("\0".join(paths).encode(errors="replace"))
    seen, last = f"{scopes.version(store)} {listed}", scopes.last_followed(store)
    if last.seen == seen and last.has_same_manifests(root):
        return
    files, renames = Files(root, paths), Renames(root)
    stamps = {path: gitdir.modified(f"{root}/{path}") for path in files.manifests}
    local = (it for it in scopes.of_memories(store).values() if kinds.USER.name not in it.recorded)
    changed = {it.memory_id: now for it in local if (now := _now(it, files, renames)) != it.now}
    store.write_if_free(lambda: scopes.save_followed(store, changed, scopes.Followed(seen, stamps)), wait_s=0.2)


def _now(scoped: Scoped, files: Files, renames: Renames) -> dict[str, str]:
    now = {entry: files.version_of(entry) or _UNLISTED for entry in scoped.versions}
    now = {entry: version for entry, version in now.items() if version != scoped.versions[entry]}
    for entry in kinds.of_kind(kinds.PATTERN, scoped.recorded):
        if files.has_match(entry):
            continue
        renamed = scoped.now.get(entry, "")
        if not (renamed and files.has_match(renamed)):
            with suppress(git.GitError):  # no answer is worth losing for this
                renamed = _renamed(entry, renames.since(scoped.commit))
        if renamed and files.has_match(renamed):
            now[entry] = renamed
    return now


def _renamed(entry: str, gone: dict[str, str]) -> str:
    """The pattern with its plain names replaced, if most of its files went to one place."""
    pattern = entry.removeprefix("!")
    parts = pattern.removeprefix("**/").strip("/").split("/")
    plain = next((number for number, part in enumerate(parts) if patterns.is_wild(part)), len(parts))
    head = "/".join(parts[:plain])
    places: Counter[str] = Counter()
    for old, new in gone.items():
        if head and patterns.matches(pattern, old):
            below = f"/{old}/".partition(f"/{head}/")[2].count("/")
            places["/".join(new.split("/")[: -below or None])] += 1
    place, count = next(iter(places.most_common(1)), ("", 0))
    if not place or 2 * count <= places.total():
        return ""
    start = "!" * entry.startswith("!") + "/" * (pattern.startswith("/") and "/" not in place)
    return start + "/".join([patterns.escaped(place), *parts[plain:]]) + "/" * pattern.endswith("/")
