"""Tell which memories were recorded on a branch whose work has not come to this checkout.

All branches share one store, so what was true of a discarded experiment would otherwise pass for true here. Commits
cannot settle it alone: the work may have been uncommitted, and may arrive squashed. So its new lines are looked for.
"""

from __future__ import annotations

import json
import zlib
from contextlib import suppress

from icn import git
from icn.store import branches, meta
from icn.store.branches import Work
from icn.workspace import Workspace
from icn.worktree.history import History
from icn.worktree.source import decode, read_source

TRUNKS = ("main", "master", "trunk")  # what is recorded there is the repository's, wherever it is read
_MOST_FILES = 30
_MOST_LINES = 40  # of each file
_MOST_COMPARED = 25  # pieces of work at one look; the older keep their verdict
_SHORTEST_LINE = 4
_LEAST_ARRIVED = 0.5  # of the new lines


def work_in_hand(ws: Workspace) -> Work | None:
    """For a memory that is being recorded."""
    root, branch = ws.checkout.root, ws.checkout.branch
    if not (branch and ws.checkout.reachable):
        return None
    with suppress(git.GitError):
        if branch not in TRUNKS and (head := ws.checkout.head):
            paths = [path for path in git.uncommitted_paths(root) if not path.startswith(".icn/")][:_MOST_FILES]
            now = {path: read_source(root, path) or b"" for path in paths}
            lines = _new_lines(git.read_files(root, head, paths), now)
            trunks = (f"refs/heads/{name}" for name in TRUNKS)
            is_unstarted = not lines and git.text(root, "for-each-ref", "--contains", head, *trunks)
            return Work(branch, "" if is_unstarted else head, branches.lines_as_json(lines))
    return Work(branch, "", "{}")


def judge_arrivals(ws: Workspace) -> None:
    """Costs one query unless memories were recorded on other branches, and little more until a branch moves."""
    store, here = ws.store, ws.checkout.branch
    works, before = branches.elsewhere(store, [here, *TRUNKS]), branches.unarrived(store)
    if not (works or before) or not ws.checkout.is_git:
        return
    history = History(str(ws.checkout.root))
    with suppress(git.GitError):  # no answer is worth losing for this
        tips, key = history.tips(), f"arrivals {store.checkout_id}"
        seen = str(zlib.crc32(repr((here or history.head, tips, works)).encode()))
        if meta.get(store, key) == seen or not history.head:
            return
        verdicts = _verdicts(ws, history, works, tips, before)

        def save() -> None:
            waiting = (work for work in works if not verdicts[work])
            branches.save_unarrived(store, {id_: work.branch for work in waiting for id_ in works[work]})
            meta.put(store, key, seen)
            for work in works if here in TRUNKS else ():
                # Its lines will be edited away in time, so from now on this commit stands for it.
                if verdicts[work] and work.head and (work.lines != "{}" or work.head in ahead):
                    branches.note(store, works[work], Work(work.branch, history.head, "{}"))

        ahead = _ahead(ws, [work.head for work in works])
        store.write_if_free(save, wait_s=0.2)


def _verdicts(
    ws: Workspace, history: History, works: dict[Work, list[str]], tips: dict[str, str], before: dict[str, str]
) -> dict[Work, bool]:
    """Whether each has arrived. One that cannot be told any more stays as it was."""
    heads = {work: work.head or tips.get(work.branch, "") for work in works}
    ahead, verdicts, compared = _ahead(ws, list(heads.values())), {}, 0
    for work, head in heads.items():
        verdicts[work] = works[work][0] not in before and head not in ahead
        if head and (not verdicts[work] or work.lines != "{}") and (compared := compared + 1) <= _MOST_COMPARED:
            tip = tips.get(work.branch, head)
            is_merged = tip != head and history.contains(tip)
            verdicts[work] = is_merged or _has_arrived(ws, history, head, json.loads(work.lines))
    return verdicts


def _ahead(ws: Workspace, commits: list[str]) -> set[str]:
    asked = "".join(f"{commit}\n" for commit in {*commits, "^HEAD"} if commit).encode()
    return set(git.text(ws.checkout.root, "rev-list", "--ignore-missing", "--stdin", stdin=asked).split())


def _has_arrived(ws: Workspace, history: History, head: str, uncommitted: dict[str, list[int]]) -> bool:
    fork, lines = history.fork_from(head), {}
    if fork and fork != head:
        changed = git.fields(ws.checkout.root, "diff", "--name-only", "-z", "--no-renames", fork, head, "--")
        paths = [path for path in changed if not path.startswith(".icn/")][:_MOST_FILES]
        lines = _new_lines(history.read(fork, paths), history.read(head, paths))
    for path, digests in uncommitted.items():
        lines[path] = {*lines.get(path, ()), *digests}
    if not lines:
        return fork == head
    here = history.read(history.head, list(lines))
    found = sum(len(digests & _digests(here.get(path, b""))) for path, digests in lines.items())
    return found >= _LEAST_ARRIVED * sum(map(len, lines.values()))


def _new_lines(old: dict[str, bytes], new: dict[str, bytes]) -> dict[str, set[int]]:
    added = {path: _digests(data) - _digests(old.get(path, b"")) for path, data in new.items()}
    return {path: set(sorted(digests)[:_MOST_LINES]) for path, digests in added.items() if digests}


def _digests(data: bytes) -> set[int]:
    lines = ("".join(line.split()) for line in decode(data).splitlines())
    return {zlib.crc32(line.encode(errors="replace")) for line in lines if len(line) >= _SHORTEST_LINE}
