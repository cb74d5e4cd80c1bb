"""Decide which known repository a checkout that was not seen before belongs to.

It prevents both a second clone starting with no memory, and a fork or a template's offspring being told
another project's rules.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from icn.git import GitError
from icn.records import dataclass
from icn.repo import gitdir
from icn.repo.catalog import Catalog
from icn.repo.evidence import Evidence, gather


@dataclass(frozen=True, slots=True)
class Match:
    repo_id: str = ""  # empty: a repository of its own
    note: str = ""  # why it is separate from a relative
    is_guess: bool = False  # nothing but a root commit speaks for it


def match(catalog: Catalog, evidence: Evidence) -> Match:
    def related(repo_id: str) -> bool:
        projects = catalog.aliases(repo_id, "project")
        same_project = not projects or not evidence.project_id or evidence.project_id in projects
        return same_project and shares_history(catalog, repo_id, evidence)

    by_source = [row.repo_id for source in evidence.sources if (row := catalog.checkout_at(source))]
    by_project = catalog.repositories_with_alias("project", {evidence.project_id})
    by_remote = catalog.repositories_with_alias("remote", {evidence.origin} if evidence.origin else evidence.remotes)
    by_root = catalog.repositories_with_alias("root", evidence.roots)
    candidates = [*by_source, *by_project, *by_remote]
    named = set(candidates)
    if evidence.origin:
        candidates += [repo_id for repo_id in by_root if _has_remote_now(catalog, repo_id, evidence.origin)]
    else:
        candidates += by_root

    if repo_id := next(filter(related, candidates), ""):
        is_guess = not (repo_id in named or evidence.origin or _has_clone_of(catalog, repo_id, evidence))
        return Match(repo_id, is_guess=is_guess)
    if by_root:
        return separate_from(catalog, by_root[0], "has the same root commit but another origin or project id")
    if by_project:
        return separate_from(catalog, by_project[0], "has the same project id but an unrelated root commit")
    if by_remote:
        return separate_from(catalog, by_remote[0], "has the same remote but an unrelated root commit")
    return Match()


def shares_history(catalog: Catalog, repo_id: str, evidence: Evidence) -> bool:
    """True also when either side's root commit is unknown."""
    roots = catalog.aliases(repo_id, "root")
    return not roots or not evidence.roots or bool(roots & evidence.roots)


def separate_from(catalog: Catalog, relative: str, because: str) -> Match:
    name = catalog.repository(relative).name
    return Match(
        note=f"This is a separate repository from {name} ({relative}), which {because}. To import its knowledge: "
        f"`icn-explore export --repo-id {relative} -o known.md`, then `icn-explore import known.md` here."
    )


def _has_clone_of(catalog: Catalog, repo_id: str, evidence: Evidence) -> bool:
    """Whether a known checkout was made from this one, or from where this one was."""
    return any({evidence.top, *evidence.sources} & set(it.sources) for it in _evidence_now(catalog, repo_id))


def _has_remote_now(catalog: Catalog, repo_id: str, remote: str) -> bool:
    """A known checkout may have been given this remote since ICN last looked at it."""
    return any(remote in it.remotes for it in _evidence_now(catalog, repo_id))


def _evidence_now(catalog: Catalog, repo_id: str) -> Iterator[Evidence]:
    for row in catalog.checkouts(repo_id):
        with suppress(GitError):  # a checkout that git cannot read must not keep another from opening
            if gitdir.birthmark(row.path) == row.birthmark:
                yield gather(Path(row.path), "")
