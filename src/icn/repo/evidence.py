"""Gather what identifies a checkout's repository: its root commits, its remotes and where it was cloned from.

Credentials are stripped here, before anything can store them.
"""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from icn import git
from icn.repo import gitdir

_URL = re.compile(r"[a-z][a-z0-9+.-]*://(?:.*@)?(?P<host>\[[^\]]*\]|[^/:]+)(?::\d*)?(?P<path>[^?#]*)", re.IGNORECASE)
_SCP = re.compile(r"(?:.*@)?(?P<host>[^/\\:@]{2,}):(?P<path>.*)")  # one letter before the colon is a Windows drive


@dataclass(frozen=True, slots=True)
class Evidence:
    project_id: str = ""
    roots: frozenset[str] = frozenset()  # none in a shallow clone, whose oldest commit is an accident
    remotes: frozenset[str] = frozenset()  # on the network, normalised
    origin: str = ""  # if it is on the network
    sources: tuple[str, ...] = ()  # local checkouts that this one is a clone or a worktree of


def gather(root: Path, project_id: str) -> Evidence:
    folder = gitdir.git_folder(str(root))
    if folder is None:
        return Evidence(project_id)
    common = gitdir.common_folder(folder)
    urls = _remote_urls(root)
    remotes = {name: remote for name, url in urls.items() if (remote := normalise_remote(url))}
    sources = [common] if common != folder else []
    if "origin" in urls and "origin" not in remotes:
        sources.append(os.path.join(root, unquote(urls["origin"].removeprefix("file://"))))
    return Evidence(
        project_id,
        frozenset() if os.path.exists(os.path.join(common, "shallow")) else _root_commits(root),
        frozenset(remotes.values()),
        remotes.get("origin", ""),
        tuple(os.path.realpath(source).removesuffix(os.sep + ".git") for source in sources),
    )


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


def _remote_urls(root: Path) -> dict[str, str]:
    # `git remote -v`, not the configuration itself, so that `insteadOf` shorthands are spelt out.
    listed = re.findall(r"^(.+)\t(.+) \(fetch\)", git.text(root, "remote", "-v"), re.MULTILINE)
    return dict(listed)


def _root_commits(root: Path) -> frozenset[str]:
    # First parents only: a history that was merged in does not make its project this one.
    starts = ("--ignore-missing", "HEAD", "--branches", "--remotes=origin")
    return frozenset(git.text(root, "rev-list", "--first-parent", "--max-parents=0", *starts, "--").split())
