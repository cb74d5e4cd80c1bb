"""Decide which known repository a checkout that was not seen before belongs to.

It prevents both a second clone starting with no memory, and a fork or a template's offspring being told
another project's rules.
"""

from __future__ import annotations

import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from icn.git import GitError
from icn.repo import catalog as cat
from icn.repo import gitdir
from icn.repo.evidence import Evidence, gather


@dataclass(frozen=True, slots=True)
class Match:
    repo_id: str = ""  # empty: a repository of its own
    note: str = ""  # why it is separate from a relative


def match(catalog: sqlite3.Connection, evidence: Evidence) -> Match:
    def related(repo_id: str) -> bool:
        projects = cat.aliases(catalog, repo_id, "project")
        same_project = not projects or not evidence.project_id or evidence.project_id in projects
        return same_project and shares_history(catalog, repo_id, evidence)

    by_source = [row["repo_id"] for source in evidence.sources if (row := cat.checkout_at(catalog, source))]
    by_project = _with_alias(catalog, "project", {evidence.project_id})
    by_remote = _with_alias(catalog, "remote", {evidence.origin} if evidence.origin else set(evidence.remotes))
    by_root = _with_alias(catalog, "root", set(evidence.roots))
    candidates = [*by_source, *by_project, *by_remote]
    if evidence.origin:
        candidates += [repo_id for repo_id in by_root if _has_remote_now(catalog, repo_id, evidence.origin)]
    else:
        candidates += by_root

    if repo_id := next(filter(related, candidates), ""):
        return Match(repo_id)
    if by_root:
        return separate_from(catalog, by_root[0], "has the same root commit but another origin or project id")
    if by_project:
        return separate_from(catalog, by_project[0], "has the same project id but an unrelated root commit")
    if by_remote:
        return separate_from(catalog, by_remote[0], "has the same remote but an unrelated root commit")
    return Match()


def shares_history(catalog: sqlite3.Connection, repo_id: str, evidence: Evidence) -> bool:
    """True also when either side's root commit is unknown."""
    roots = cat.aliases(catalog, repo_id, "root")
    return not roots or not evidence.roots or bool(roots & evidence.roots)


def separate_from(catalog: sqlite3.Connection, relative: str, because: str) -> Match:
    name = cat.repository(catalog, relative)["name"]
    return Match(
        note=f"This is a separate repository from {name} ({relative}), which {because}. To import its knowledge: "
        f"`icn-explore export --repo-id {relative} -o known.md`, then `icn-explore import known.md` here."
    )


def _with_alias(catalog: sqlite3.Connection, kind: str, values: set[str]) -> list[str]:
    rows = catalog.execute(
        "SELECT repo_id, value FROM aliases JOIN repositories USING (repo_id) WHERE kind = ? ORDER BY created_at",
        (kind,),
    )
    return [repo_id for repo_id, value in rows if value in values]


def _has_remote_now(catalog: sqlite3.Connection, repo_id: str, remote: str) -> bool:
    """A known checkout may have been given this remote since ICN last looked at it."""
    for row in cat.checkouts(catalog, repo_id):
        with suppress(GitError):  # a checkout that git cannot read must not keep another from opening
            if gitdir.birthmark(row["path"]) == row["birthmark"] and remote in gather(Path(row["path"]), "").remotes:
                return True
    return False
