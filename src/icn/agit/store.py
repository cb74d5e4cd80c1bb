"""Keep snapshots as the commits of the git repository in `.agit/`.

Nothing readable is ever deleted from it. Commits are written with `git fast-import`, which takes any file name, where
git's index would drop some in silence and leave a checkpoint short of a file that it was thought to hold.
"""

from __future__ import annotations

import json
import os
import re
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from icn import git, limits
from icn.agit.folder import NAME
from icn.agit.snapshot import Entry, Snapshot, blob_id

ID_LENGTH = 12
BATCH_BYTES = 32 * limits.MB
PACK_AT_LOOSE_OBJECTS = 300
PACK_AT_PACKS = 10
_PATHS_PER_COMMAND = 100  # a command line on Windows ends at 32,000 characters

# What a git tree cannot say: exact permissions, what was left out, the user's HEAD. No user file can have this path.
_MANIFEST = f"{NAME}/manifest.json"
# Git would take `refs/x` for a branch named x, so these are names that nobody gives a branch.
_NEWEST = "refs/agit-internal/newest"
_UNDO = "refs/agit-internal/undo/"
_BRANCHES = "refs/heads/"

Reader = Callable[[str], tuple[Entry, bytes] | str | None]


@dataclass(frozen=True, slots=True)
class Checkpoint:
    id: str
    parent: str | None
    at: int  # Unix seconds
    message: str

    @property
    def short_id(self) -> str:
        return self.id[:ID_LENGTH]


class CheckpointStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._env = {"GIT_DIR": str(folder), "GIT_CONFIG_GLOBAL": "/dev/null"}  # git's name for it on Windows too

    def save(self, snapshot: Snapshot, read: Reader, message: str, parent: Checkpoint | None) -> Checkpoint:
        """Store a snapshot, on no branch yet. A file that changed since it was taken is corrected in it."""
        for batch in _batches(self._absent(snapshot), snapshot):
            self._import(_blobs(batch, snapshot, read))
        at = int(time.time())
        commit = self._import(_commit(snapshot, message, parent, at)).decode().strip()
        return Checkpoint(commit, parent.id if parent else None, at, message)

    def snapshot(self, checkpoint: Checkpoint | None) -> Snapshot:
        if checkpoint is None:
            return Snapshot()
        manifest = json.loads(self._run("cat-file", "blob", f"{checkpoint.id}:{_MANIFEST}"))
        files = {}
        for line in self._run("ls-tree", "-r", "-l", "-z", checkpoint.id).split(b"\0")[:-1]:
            facts, _, name = line.partition(b"\t")
            mode, _, blob, size = facts.split()
            path = os.fsdecode(name)
            files[path] = Entry(blob.decode(), manifest["modes"].get(path, int(mode, 8)), int(size))
        del files[_MANIFEST]
        return Snapshot(files, manifest["left_out"], manifest["git_head"])

    def contents(self, snapshot: Snapshot, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        for batch in _batches(paths, snapshot):
            output = self._run("cat-file", "--batch", stdin=_lines(snapshot.files[path].blob for path in batch))
            end = -1
            for path in batch:
                start = output.index(b"\n", end + 1) + 1
                end = start + snapshot.files[path].size
                if blob_id(output[start:end]) != snapshot.files[path].blob:
                    raise git.GitError(f"{self.folder} is damaged: it has lost {path}. Use another checkpoint.")
                yield path, output[start:end]

    def unreadable(self, snapshot: Snapshot, paths: Sequence[str]) -> list[str]:
        """Those whose stored content does not come back whole. That git lists an object proves only its first bytes."""
        try:
            for _ in self.contents(snapshot, paths):
                pass
        except git.GitError:
            half = len(paths) // 2
            return (
                [*self.unreadable(snapshot, paths[:half]), *self.unreadable(snapshot, paths[half:])]
                if half
                else [*paths]
            )
        return []

    def drop_damaged(self, blob: str) -> None:
        """So that the next `save` stores it again. One that is in a pack stays."""
        loose = self.folder / "objects" / blob[:2] / blob[2:]
        if loose.exists():
            loose.chmod(0o600)  # Windows deletes no read-only file
            loose.unlink()

    def diff(self, old: Checkpoint | None, new: Checkpoint, paths: Sequence[str]) -> str:
        if not paths:
            return ""
        before = old.id if old else self._text("mktree")
        batches = (paths[start : start + _PATHS_PER_COMMAND] for start in range(0, len(paths), _PATHS_PER_COMMAND))
        diffs = (self._text("diff-tree", "-p", "--no-renames", before, new.id, "--", *batch) for batch in batches)
        return "\n".join(filter(None, diffs))

    def find(self, revision: str) -> Checkpoint | None:
        if "\0" in revision:
            return None
        wanted = f"{revision}^{{commit}}"
        commit = self._text("rev-parse", "--quiet", "--verify", "--end-of-options", wanted, ok=(0, 1, 128))
        return self._log("-1", commit)[0] if re.fullmatch("[0-9a-f]{40}", commit) else None

    def history(self, tip: Checkpoint, limit: int, paths: Sequence[str] = ()) -> list[Checkpoint]:
        return self._log(f"-{limit}", tip.id, "--", *paths)

    def branch(self) -> str:
        return self._text("symbolic-ref", "HEAD").removeprefix(_BRANCHES)

    def branches(self) -> dict[str, Checkpoint]:
        tips = dict(self._refs(_BRANCHES))
        checkpoints = {tip.id: tip for tip in self._log("--no-walk", "--branches")} if tips else {}
        return {name: checkpoints[commit] for name, commit in tips.items()}

    def is_branch_name(self, name: str) -> bool:
        if name.startswith("-") or name in ("HEAD", "@") or "\0" in name:
            return False
        return self._text("check-ref-format", "--normalize", _BRANCHES + name, ok=(0, 1)) == _BRANCHES + name

    def set_branch(self, name: str, tip: Checkpoint) -> None:
        self._run("update-ref", _BRANCHES + name, tip.id)

    def select_branch(self, name: str) -> None:
        self._run("symbolic-ref", "HEAD", _BRANCHES + name)

    def keep_undo(self, checkpoint: Checkpoint) -> None:
        self._run("update-ref", f"{_UNDO}{time.time_ns():020}", checkpoint.id)

    def undos(self, limit: int) -> list[Checkpoint]:
        """Newest first."""
        commits = [commit for _, commit in reversed(self._refs(_UNDO))][:limit]
        return self._log("--no-walk=unsorted", "--stdin", stdin=_lines(commits)) if commits else []

    def disk_bytes(self) -> int:
        counts = self._counts()
        return (counts["size"] + counts["size-pack"] + counts["size-garbage"]) * limits.KB

    def pack_if_due(self) -> None:
        counts = self._counts()
        if counts["count"] >= PACK_AT_LOOSE_OBJECTS or counts["packs"] >= PACK_AT_PACKS:
            self._run("repack", "-a", "-d", "--keep-unreachable", "--quiet")
            self._run("pack-refs", "--all")

    def _absent(self, snapshot: Snapshot) -> list[str]:
        asked = _lines(entry.blob for entry in snapshot.files.values())
        answers = self._run("cat-file", "--batch-check", "--buffer", stdin=asked).splitlines()
        return [path for path, answer in zip(snapshot.files, answers, strict=True) if answer.endswith(b"missing")]

    def _import(self, commands: Iterable[bytes]) -> bytes:
        # With --done, the stream of a process that was killed is refused and not taken for complete.
        return self._run("fast-import", "--quiet", "--done", "--force", stdin=b"".join([*commands, b"done\n"]))

    def _log(self, *args: str, stdin: bytes = b"") -> list[Checkpoint]:
        records = self._text("log", "-z", "--format=%H:%P:%ct:%B", *args, stdin=stdin).split("\0")[:-1]
        rows = (record.split(":", 3) for record in records)
        return [Checkpoint(commit, parent or None, int(at), message.rstrip()) for commit, parent, at, message in rows]

    def _refs(self, prefix: str) -> list[tuple[str, str]]:
        lines = self._text("for-each-ref", "--format=%(objectname)%(refname)", prefix).split("\n")
        return [(line[40:].removeprefix(prefix), line[:40]) for line in lines if line]

    def _counts(self) -> dict[str, int]:
        return {name: int(n) for name, n in re.findall(r"(?m)^([\w-]+): (\d+)$", self._text("count-objects", "-v"))}

    def _run(self, *args: str, stdin: bytes = b"") -> bytes:
        return git.run(self.folder, *args, stdin=stdin, env=self._env)

    def _text(self, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> str:
        return git.text(self.folder, *args, stdin=stdin, env=self._env, ok=ok)


def _batches(paths: Iterable[str], snapshot: Snapshot) -> Iterator[list[str]]:
    """So that a large tree never has to fit in memory."""
    batch: list[str] = []
    size = 0
    for path in paths:
        batch.append(path)
        size += snapshot.files[path].size
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _blobs(paths: list[str], snapshot: Snapshot, read: Reader) -> Iterator[bytes]:
    for path in paths:
        found = read(path)
        if isinstance(found, tuple):
            snapshot.files[path] = found[0]
            yield b"blob\n" + _data(found[1])
        else:
            del snapshot.files[path]
            if found:
                snapshot.left_out[path] = found


def _commit(snapshot: Snapshot, message: str, parent: Checkpoint | None, at: int) -> Iterator[bytes]:
    yield f"reset {_NEWEST}\ncommit {_NEWEST}\nmark :1\ncommitter ICN <> {at} +0000\n".encode()
    yield _data(message.replace("\0", " ").encode(errors="replace"))
    if parent:
        yield f"from {parent.id}\ndeleteall\n".encode()
    for path, entry in snapshot.files.items():
        quoted = re.sub(rb'["\\\n]', lambda found: b"\\%03o" % found[0][0], os.fsencode(path))
        yield b'M %o %s "%s"\n' % (_git_mode(entry), entry.blob.encode(), quoted)
    modes = {path: entry.mode for path, entry in snapshot.files.items() if entry.mode != _git_mode(entry)}
    yield f"M 100644 inline {_MANIFEST}\n".encode()
    manifest = {"modes": modes, "left_out": snapshot.left_out, "git_head": snapshot.git_head}
    yield _data(json.dumps(manifest, indent=0).encode())
    yield b"\nget-mark :1\n"


def _git_mode(entry: Entry) -> int:
    return entry.mode if entry.is_link else stat.S_IFREG | (0o755 if entry.mode & stat.S_IXUSR else 0o644)


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)


def _lines(ids: Iterable[str]) -> bytes:
    return "".join(f"{name}\n" for name in ids).encode()
