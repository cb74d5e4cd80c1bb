"""Gather what identifies a checkout's repository: its root commits, its remotes and where it was cloned from.

Credentials are stripped here, before anything can store them.
"""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from icn import git
from icn.records import dataclass
from icn.regexes import regex
from icn.repo import gitdir

_URL = regex(r"[a-z][a-z0-9+.-]*://(?:.*@)?(?P<host>\[[^\]]*\]|[^/:]+)(?::\d*)?(?P<path>[^?#]*)", re.IGNORECASE)
_SCP = regex(r"(?:.*@)?(?P<host>[^/\\:@]{2,}):(?P<path>.*)")  # one letter before the colon is a Windows drive
_MOST_HOPS = 3  # clones of clones; two may name each other


@dataclass(frozen=True, slots=True)
class Evidence:
    project_id: str = ""
    roots: frozenset[str] = frozenset()  # never a shallow clone's oldest commit, which is an accident
    remotes: frozenset[str] = frozenset()  # on the network, normalised
    origin: str = ""  # if it is on the network
    sources: tuple[str, ...] = ()  # local checkouts that this one is a clone or a worktree of
    top: str = ""  # its own place, spelt as in `sources`


def gather(root: Path, project_id: str, hops: int = _MOST_HOPS) -> Evidence:
    """A clone of a local path takes what it lacks from there, so it does not matter which of them is opened first."""
    folder = gitdir.git_folder(str(root)) or (str(root) if gitdir.is_bare(str(root)) else None)
    if folder is None:
        return Evidence(project_id)
    common = gitdir.common_folder(folder)
    urls = _remote_urls(root)
    remotes = {name: remote for name, url in urls.items() if (remote := normalise_remote(url))}
    sources = [_top(common)] if common != folder else []
    inherited = Evidence()
    if "origin" in urls and "origin" not in remotes:
        sources.append(_top(os.path.join(root, _local_path(urls["origin"]))))
        with suppress(git.GitError):  # it may be another user's, which git refuses to read
            inherited = gather(Path(sources[-1]), "", hops - 1) if hops else inherited
    is_shallow = os.path.exists(os.path.join(common, "shallow"))
    roots = inherited.roots if is_shallow else _root_commits(root)
    origin = remotes.get("origin", inherited.origin)
    named = frozenset(remotes.values()) | ({origin} - {""})
    return Evidence(project_id, roots, named, origin, (*sources, *inherited.sources), _top(str(root)))


def stamp(root: Path, project_id: str) -> str:
    """Changes whenever the evidence may have, apart from a first commit."""
    folder = gitdir.git_folder(str(root))
    if folder is None:
        return project_id
    times = (gitdir.modified(os.path.join(gitdir.common_folder(folder), name)) for name in ("config", "shallow"))
    return ":".join([project_id, *map(str, times)])


def normalise_remote(url: str) -> str:
    """`host/owner/name` for every spelling of a network remote; empty for a local path."""
    url = url.strip()
    found = None if url.startswith(("file:", "/", ".")) else _URL.match(url) or _SCP.match(url)
    if not found:
        return ""
    return f"{found['host']}/{found['path'].strip('/')}".lower().removesuffix(".git")


def _local_path(url: str) -> str:
    return unquote(re.sub(r"^file://(?:/(?=[A-Za-z]:))?", "", url)) if url.startswith("file:") else url


def _top(folder: str) -> str:
    return os.path.realpath(folder).removesuffix(os.sep + ".git")


def _remote_urls(root: Path) -> dict[str, str]:
    # `git remote -v`, not the configuration itself, so that `insteadOf` shorthands are spelt out.
    listed = re.findall(r"^(.+)\t(.+) \(fetch\)", git.text(root, "remote", "-v"), re.MULTILINE)
    return dict(listed)


def _root_commits(root: Path) -> frozenset[str]:
    # First parents only: a history that was merged in does not make its project this one.
    starts = ("--ignore-missing", "HEAD", "--branches", "--remotes=origin")
    return frozenset(git.text(root, "rev-list", "--first-parent", "--max-parents=0", *starts, "--").split())
