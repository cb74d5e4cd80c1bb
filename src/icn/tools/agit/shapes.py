"""The JSON that `agit` promises. A key may be added, and none removed or renamed."""

from typing import TypedDict

from icn.tools.shapes import Memory


class Checkpoint(TypedDict):
    commit: str
    at: str
    message: str


class FileChange(TypedDict):
    path: str
    kind: str


class FileChanges(TypedDict):
    changes: list[FileChange]
    changed: int


class FileReason(TypedDict):
    path: str
    reason: str


class Tree(FileChanges):
    branch: str
    left_out: list[FileReason]
    left_out_total: int


class TreeStatus(Tree):
    last: Checkpoint | None
    disk_bytes: int


class InterruptedStatus(TreeStatus):
    interrupted: str


class Saved(Tree):
    commit: str
    disk_bytes: int


class Rollback(Tree):
    undo: str
    target: str
    skipped: list[FileReason]
    skipped_total: int


class RememberedRollback(Rollback):
    memory: Memory


class Diff(FileChanges):
    diff: str
    truncated: bool


class DiffSince(Diff):
    target: str | None


class ShownDiff(Checkpoint, Diff):
    """A checkpoint and what it changed."""


class ShownFile(Checkpoint):
    content: str
    truncated: bool


class Log(TypedDict):
    branch: str
    commits: list[Checkpoint]
    undos: list[Checkpoint]


class Branch(Checkpoint):
    name: str


class Branches(TypedDict):
    branch: str
    branches: list[Branch]
