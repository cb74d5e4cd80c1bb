"""Facts about a checkout that can be read from its `.git` without starting git.

Every call and every hook needs them, and a process costs more than all the rest of a hook.
"""

import os

_BRANCH_PREFIX = "ref: refs/heads/"
_REFTABLE_PLACEHOLDER = ".invalid"


def git_folder(root: str) -> str | None:
    """The git folder of the checkout whose top is `root`. A worktree or submodule has a file that points to it."""
    folder = os.path.join(root, ".git")
    if os.path.isfile(folder):
        folder = os.path.join(root, _first_line(folder).removeprefix("gitdir: "))
    return os.path.normpath(folder) if os.path.isfile(os.path.join(folder, "HEAD")) else None


def above(path: str) -> list[str]:
    """The path and the folders that hold it, innermost first."""
    chain = [os.path.realpath(path)]
    while (parent := os.path.dirname(chain[-1])) != chain[-1]:
        chain.append(parent)
    return chain


def project_root(chain: list[str]) -> str:
    """The innermost folder that is plainly a project. An agent started in Downloads must not make it one."""
    home = os.path.realpath(os.path.expanduser("~"))
    projects = (path for path in chain[:-1] if git_folder(path) or os.path.isdir(f"{path}/.icn"))
    return next((path for path in projects if path != home), "")


def is_bare(folder: str) -> bool:
    """Whether the folder is itself a git folder."""
    return all(os.path.exists(os.path.join(folder, name)) for name in ("HEAD", "objects", "refs"))


def common_folder(folder: str) -> str:
    """The git folder that all worktrees of a clone share."""
    return os.path.normpath(os.path.join(folder, _first_line(os.path.join(folder, "commondir"))))


def is_partial(root: str) -> bool:
    """Whether it was cloned with a filter, and so may lack old objects."""
    folder = git_folder(root)
    packs = os.path.join(common_folder(folder), "objects", "pack") if folder else ""
    return os.path.isdir(packs) and any(name.endswith(".promisor") for name in os.listdir(packs))


def current_branch(root: str) -> str:
    """Empty when HEAD is detached or there is no git."""
    folder = git_folder(root)
    head = _first_line(os.path.join(folder, "HEAD")) if folder else ""
    branch = head.removeprefix(_BRANCH_PREFIX) if head.startswith(_BRANCH_PREFIX) else ""
    if branch == _REFTABLE_PLACEHOLDER:
        from pathlib import Path

        from icn import git

        return git.text(Path(root), "branch", "--show-current")
    return branch


def head_stamp(root: str) -> list[int]:
    """Changes with a checkout, a commit or a merge."""
    folder = git_folder(root)
    return [modified(f"{folder}/{name}") for name in ("HEAD", "logs/HEAD", "reftable/tables.list")] if folder else []


def branch_tips(root: str) -> dict[str, str] | None:
    """The commit of each local branch. None where only git can tell, as with a reftable or a symbolic branch."""
    folder = git_folder(root)
    heads = os.path.join(common_folder(folder), "refs", "heads") if folder else ""
    if not os.path.isdir(heads):
        return None
    loose = (os.path.join(at, name) for at, _, names in os.walk(heads) for name in names if not name.endswith(".lock"))
    tips = {path[len(heads) + 1 :].replace(os.sep, "/"): _first_line(path) for path in loose}
    try:  # only now, since git packs a branch before it removes its file
        with open(os.path.join(heads, "..", "..", "packed-refs"), "rb") as file:
            packed = [line.rstrip().split(b" refs/heads/", 1) for line in file if b" refs/heads/" in line]
        tips = {os.fsdecode(name): os.fsdecode(commit) for commit, name in packed} | tips
    except FileNotFoundError:
        pass
    except OSError:
        return None
    is_plain = all(name.isascii() and commit.isalnum() for name, commit in tips.items())  # macOS respells other names
    return dict(sorted(tips.items())) if is_plain else None


def birthmark(root: str) -> str:
    """Stays the same while a clone is used or moved, and differs for a new clone at the same path."""
    folder = git_folder(root)
    if folder is None:
        return ""
    # An inode number alone is reused at once, so add the time of a file that git writes once.
    written_once = max(modified(os.path.join(folder, name)) for name in ("description", "commondir"))
    return f"{os.stat(folder).st_ino}:{written_once}"


def born_at(birthmark: str) -> int:
    """0 for a clone made without git's templates, whose birthmark a later clone may get too."""
    return int(birthmark.partition(":")[2])


def modified(path: str) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0


def _first_line(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline(4096)).strip()
    except OSError:
        return ""
