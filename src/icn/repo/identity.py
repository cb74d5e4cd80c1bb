"""From a path or a repository's id to its checkout, entering it in the catalog when it is new or has changed.

A known checkout keeps its repository whatever happens to its path, remotes or history, and another clone that
takes over its path does not inherit it.
"""

from __future__ import annotations

import hashlib
import os
import re
import time
from contextlib import suppress
from pathlib import Path

from icn import db
from icn.errors import IcnError
from icn.repo import folders, gitdir
from icn.repo.catalog import Catalog, KnownCheckout
from icn.repo.checkout import Checkout
from icn.repo.evidence import Evidence, gather, stamp
from icn.repo.matching import Match, match, separate_from, shares_history
from icn.repo.settings import FILE_NAME, Settings, read_settings


def resolve_checkout(path: str | Path) -> Checkout:
    """The checkout that holds this folder or file. One that is gone is returned as it was last known."""
    if "\0" in str(path):
        raise IcnError("The root holds a NUL character. Pass root=<a folder inside the repository>.")
    try:
        start = Path(os.path.realpath(os.path.expanduser(path)))
    except FileNotFoundError as error:
        raise IcnError("The working directory is gone. Pass root=<the repository's absolute path>.") from error
    if re.search("[\ud800-\udfff]", str(start)):
        raise IcnError(f"The path {str(start)!r} is not UTF-8, so it cannot be stored. Rename that folder.")
    with Catalog() as catalog:
        known = next(filter(None, (catalog.checkout_at(folder) for folder in (start, *start.parents))), None)
        if known and known.state != "PRESENT":
            return _checkout(catalog, known, Settings())
        if not os.path.exists(start):
            raise IcnError(f"No such folder: {start}. Pass root=<a folder inside the repository>.")
        root = _as_known(catalog, find_root(start if start.is_dir() else start.parent, known.path if known else ""))
        settings = read_settings(root)
        return _checkout(catalog, _current_row(catalog, root, settings.project_id), settings)


def checkout_of(repo_id: str) -> Checkout:
    """A checkout of this repository: one that is present if there is any, else the last known."""
    with Catalog() as catalog:
        name = catalog.repository(repo_id).name
        rows = sorted(catalog.checkouts(repo_id), key=lambda row: row.state != "PRESENT")
        if rows and rows[0].state != "PRESENT":
            return _checkout(catalog, rows[0], Settings())
    if rows and (checkout := resolve_checkout(rows[0].path)).repo_id == repo_id:
        return checkout
    note = "This repository has no checkout here, so nothing could be checked against its code."
    nowhere = Path(folders.store_folder(repo_id), "no-checkout")
    return Checkout(nowhere, "none", repo_id, name, state="MISSING", notes=[note])


def find_root(folder: Path, known: str = "") -> Path:
    """The top of the project that holds a folder. Without git: the `known` one, one with ICN's files, or itself."""
    # A home folder under git, as dotfiles often are, does not make every project below it a part of it.
    above = [candidate for candidate in (folder, *folder.parents) if not _is_too_wide(candidate)]
    if folder not in above:
        raise IcnError(f"{folder} is the home folder or a drive's root, not a project. Pass root=<a project's folder>.")
    for candidate in above:
        if gitdir.git_folder(str(candidate)):
            return candidate
    if bare := next((path for path in above if gitdir.is_bare(str(path))), None):
        raise IcnError(f"{bare} is a bare repository, with no code to read. Pass root=<a clone or worktree of it>.")
    roots = (path for path in above if str(path) == known or (path / FILE_NAME).is_file() or (path / ".icn").is_dir())
    return next(roots, folder)


def _as_known(catalog: Catalog, root: Path) -> Path:
    """The root as the catalog spells it. On macOS, a path in other letter case is the same folder."""
    paths = (it.path for it in catalog.checkouts_in_any_case(str(root)))
    return next((Path(path) for path in paths if os.path.exists(path) and root.samefile(path)), root)


def _is_too_wide(folder: Path) -> bool:
    return folder == folder.parent or str(folder) == os.path.realpath(Path.home())


def _current_row(catalog: Catalog, root: Path, project_id: str) -> KnownCheckout:
    row = catalog.checkout_at(root)
    marks = (gitdir.birthmark(str(root)), stamp(root, project_id))
    unchanged = row is not None and (row.birthmark, row.stamp) == marks
    if row and unchanged and catalog.aliases(row.repo_id, "root"):
        return row
    evidence = gather(root, project_id)
    if row and unchanged and not evidence.roots:
        return row

    def enter() -> None:
        with catalog.transaction():
            catalog.adopt_stores()
            _register(catalog, root, evidence, *marks)

    catalog.derive(enter)
    return _current_row(catalog, root, project_id)


def _register(catalog: Catalog, root: Path, evidence: Evidence, birthmark: str, stamped: str) -> None:
    occupant = catalog.checkout_at(root)
    same = _same_checkout(catalog, occupant, evidence, birthmark)
    if same and _has_declared_itself_apart(catalog, same, evidence.project_id):
        catalog.forget_checkout(same.repo_id, same.id)
        found, same = separate_from(catalog, same.repo_id, "has the same root commit but another project id"), None
    else:
        found = Match(same.repo_id) if same else match(catalog, evidence)
    if occupant and (not same or same.id != occupant.id):
        catalog.forget_checkout(occupant.repo_id, occupant.id)
        if found == Match():
            found = separate_from(catalog, occupant.repo_id, "was at this path before")
    if found == Match():
        found = _relative_inside(catalog, root)
    if Path(folders.data_home()).resolve().is_relative_to(root) and not isinstance(catalog.connection, db.Copy):
        _hide_from_git(Path(folders.data_home()))

    repo_id = found.repo_id or _new_repo_id(evidence)
    name = evidence.project_id or evidence.origin.rpartition("/")[2] or root.name
    mount = next(folder for folder in (root, *root.parents) if os.path.ismount(folder))
    named_by = {"project": {evidence.project_id} - {""}, "root": evidence.roots, "remote": evidence.remotes}
    checkout_id = same.id if same else os.urandom(6).hex()
    checkout = KnownCheckout(checkout_id, repo_id, str(root), str(mount), birthmark, stamped, time.time())
    catalog.register(checkout, name, found.note, named_by | {"guessed": {checkout_id} if found.is_guess else set()})


def _sharing_by_guess(catalog: Catalog, row: KnownCheckout) -> list[KnownCheckout]:
    """The other checkouts that are present, if only a root commit ties this one to them, as a template's would."""
    if row.id not in catalog.aliases(row.repo_id, "guessed"):
        return []
    others = (it for it in catalog.checkouts(row.repo_id) if it.id != row.id and it.state == "PRESENT")
    own = gitdir.common_folder(gitdir.git_folder(row.path) or row.path)
    return [it for it in others if gitdir.common_folder(gitdir.git_folder(it.path) or it.path) != own]


def _has_declared_itself_apart(catalog: Catalog, row: KnownCheckout, project_id: str) -> bool:
    if not project_id or project_id in catalog.aliases(row.repo_id, "project"):
        return False
    others = _sharing_by_guess(catalog, row)
    return bool(others) and all(read_settings(Path(it.path)).project_id != project_id for it in others)


def _loss_of_store(catalog: Catalog, repo_id: str) -> list[str]:
    """An empty store must not pass for a repository of which nothing was ever known."""
    path = folders.store_path(repo_id)
    mark = Path(db.vanished_mark(path))
    # Entering a repository in the catalog's file makes its folder.
    if not mark.parent.exists() and not isinstance(catalog.connection, db.Copy):
        with suppress(OSError):
            mark.parent.mkdir(mode=0o700, parents=True)
            mark.touch()
    if not db.has_vanished(path):
        return []
    return [
        f"The knowledge store {path} vanished, and a new one was started. Put a backup in its place if there is one. "
        f"Deleting {mark.name} beside it ends this note."
    ]


def _relative_inside(catalog: Catalog, root: Path) -> Match:
    """Git may arrive in a folder above one that was opened without it. Paths differ there, so it is only named."""
    inner = next((it for it in catalog.checkouts_with_birthmark("") if root in Path(it.path).parents), None)
    return separate_from(catalog, inner.repo_id, f"is its folder {inner.path}") if inner else Match()


def _hide_from_git(data_home: Path) -> None:
    with suppress(FileExistsError), open(data_home / ".gitignore", "xb") as file:
        file.write(b"/.gitignore\n/catalog.db*\n/data/repos/\n/data/checkpoints/\n/cache/\n/trash/\n")


def _same_checkout(
    catalog: Catalog, occupant: KnownCheckout | None, evidence: Evidence, birthmark: str
) -> KnownCheckout | None:
    """The row of this very checkout, whether it stayed at its path or was moved here."""
    if birthmark:
        for row in catalog.checkouts_with_birthmark(birthmark):
            is_here_now = row == occupant or gitdir.birthmark(row.path) != birthmark
            if is_here_now and (gitdir.born_at(birthmark) or shares_history(catalog, row.repo_id, evidence)):
                return row
    if occupant is None:
        return None
    git_came_or_went = not birthmark or not occupant.birthmark
    if git_came_or_went or gitdir.born_at(birthmark) == gitdir.born_at(occupant.birthmark) != 0:
        return occupant  # another inode alone is a restored backup, or a drive that was mounted anew
    is_cloned_again = catalog.aliases(occupant.repo_id, "root") & evidence.roots
    is_fork = evidence.origin and evidence.origin not in catalog.aliases(occupant.repo_id, "remote")
    return occupant if is_cloned_again and not is_fork else None


def _new_repo_id(evidence: Evidence) -> str:
    """Derived where it can be, so that a `repo.db` restored without its card is found again."""
    if not evidence.roots:
        return os.urandom(6).hex()
    return hashlib.sha256(f"{min(evidence.roots)} {evidence.origin} {evidence.project_id}".encode()).hexdigest()[:12]


def _checkout(catalog: Catalog, row: KnownCheckout, settings: Settings) -> Checkout:
    repository, state, root = catalog.repository(row.repo_id), row.state, row.path
    notes = [f"{FILE_NAME}: the setting {key!r} is unknown and was ignored." for key in settings.unknown]
    notes += _loss_of_store(catalog, row.repo_id)
    if state == "PRESENT" and not settings.project_id and (others := _sharing_by_guess(catalog, row)):
        notes.append(
            f"This checkout shares memories with {others[0].path} only because both have the same root commit, as "
            f"projects from one template do. Set project_id in {FILE_NAME}: a new one here to part them, "
            "or the same in both."
        )
    if state != "PRESENT":
        notes.append(f"This checkout is {state}. What follows was last known, and is not checked against the code.")
    return Checkout(
        root=Path(root),
        id=row.id,
        repo_id=row.repo_id,
        name=repository.name,
        branch=gitdir.current_branch(root),
        is_git=gitdir.git_folder(root) is not None,
        state=state,
        archived=bool(repository.archived),
        relative=repository.note,
        settings=settings,
        notes=notes,
    )
