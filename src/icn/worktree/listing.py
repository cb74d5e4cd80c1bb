"""List the files that git tracks or would track, and all that must stay unchanged for the list to hold.

Asking git costs as much as a whole query. So a listing also names every folder where a new file would count, even
an empty one, and every file of ignore rules; while those are unchanged, git is not asked again.
"""

from __future__ import annotations

import os
import re
import sys
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from icn import git
from icn.records import dataclass
from icn.repo.settings import read_settings
from icn.worktree.source import read_text

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_UNDECODED = re.compile("[\ud800-\udfff]")  # a name that is not text can be neither stored nor shown
# There git may spell a name otherwise than the disk does: in other letter case, or with its accents composed.
_FOLDS_NAMES = sys.platform in ("darwin", "win32")
_NEVER = (".git", ".agit", ".icn")
_IGNORED_WITHOUT_GIT = ("node_modules/", "__pycache__/", ".*/", "!.github/", ".env", ".env.*", ".DS_Store")


@dataclass
class Listing:
    files: list[str] = field(default_factory=list)
    folders: dict[str, frozenset[str]] = field(default_factory=dict)  # "" or "a/b/" -> the names in it
    rule_files: list[str] = field(default_factory=list)  # absolute; some may not exist
    nested_clones: list[str] = field(default_factory=list)  # as "a/b/"; their files are not listed
    is_from_git: bool = False


def list_files(root: Path, exclude: tuple[str, ...]) -> Listing:
    listing = Listing(is_from_git=True)
    with suppress(git.GitError):
        if os.path.lexists(root / ".git"):
            _add_repository(listing, root, "", _spec(exclude) if exclude else None)
            return listing
    listing = Listing()
    _add_plain_folder(listing, root, _spec(exclude))
    return listing


def project_files(root: str) -> list[str]:
    """For a hook, which has no index to ask."""
    return sorted(list_files(Path(root), read_settings(Path(root)).exclude).files)


def names_in(folder: str) -> tuple[frozenset[str], list[str]]:
    """All names in a folder, with a slash after those of real folders; and those of real folders alone."""
    try:
        with os.scandir(folder) as entries:
            names = [entry.name + "/" if entry.is_dir(follow_symlinks=False) else entry.name for entry in entries]
    except OSError:
        names = []
    names = [name for name in names if name.isascii() or not _UNDECODED.search(name)]
    return frozenset(names), [name for name in names if name.endswith("/") and name[:-1] not in _NEVER]


def _add_repository(listing: Listing, root: Path, prefix: str, excluded: GitIgnoreSpec | None) -> None:
    top = root / prefix
    paths = git.working_paths(top)
    listing.rule_files += _git_rule_files(top)
    holding_files = _folders_above(paths)
    spellings = set(map(_folded, paths)) if _FOLDS_NAMES else set()
    pending = [""]
    while pending:
        doubtful = []
        for folder in pending:  # grows as it goes
            names, subfolders = _enter(listing, root, prefix + folder)
            for child in (folder + name for name in subfolders):
                if excluded and excluded.match_file(prefix + child):
                    continue
                if child[:-1] in paths and os.path.lexists(top / child / ".git"):
                    _add_repository(listing, root, prefix + child, excluded)
                elif child in paths or child[:-1] in paths:  # someone else's repository, or a submodule not there yet
                    if _enter(listing, root, prefix + child)[0]:  # an empty folder hides nothing
                        listing.nested_clones.append(prefix + child)
                elif child in holding_files:
                    pending.append(child)
                else:
                    doubtful.append(child)
            files = (folder + name for name in names if name[-1] != "/")
            found = (path for path in files if path in paths or (spellings and _folded(path) in spellings))
            listing.files += [prefix + path for path in found if not (excluded and excluded.match_file(prefix + path))]
        pending = _not_ignored(top, doubtful)


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).lower()


def _enter(listing: Listing, root: Path, folder: str) -> tuple[frozenset[str], list[str]]:
    names, subfolders = names_in(f"{root}/{folder}")
    listing.folders[folder] = names
    if ".gitignore" in names:
        listing.rule_files.append(f"{root}/{folder}.gitignore")
    return names, subfolders


def _folders_above(paths: set[str]) -> set[str]:
    folders: set[str] = set()
    for path in paths:
        while (path := path.rpartition("/")[0]) and path + "/" not in folders:
            folders.add(path + "/")
    return folders


def _not_ignored(top: Path, folders: list[str]) -> list[str]:
    if not folders:
        return []
    asked = b"".join(os.fsencode(f"./{folder[:-1]}\0") for folder in folders)
    options = {"stdin": asked, "ok": (0, 1), "env": {"GIT_LITERAL_PATHSPECS": "0"}}
    ignored = set(git.fields(top, "check-ignore", "-z", "--no-index", "--stdin", **options))
    return [folder for folder in folders if f"./{folder[:-1]}" not in ignored]


def _git_rule_files(top: Path) -> list[str]:
    wanted = [part for name in ("index", "info/exclude", "config") for part in ("--git-path", name)]
    paths = git.text(top, "rev-parse", *wanted).split("\n")
    *settings, default = users_git_files()
    paths.append(git.text(top, "config", "--path", "core.excludesFile", ok=(0, 1)) or default)
    return [os.path.join(top, path) for path in (*paths, *settings)]


def users_git_files() -> list[str]:
    """Those with the user's settings, which may name a file of ignore rules; and last the one that git assumes."""
    folder = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git")
    return [os.path.expanduser("~/.gitconfig"), os.path.join(folder, "config"), os.path.join(folder, "ignore")]


def _add_plain_folder(listing: Listing, root: Path, excluded: GitIgnoreSpec) -> None:
    pending = [("", [("", _spec(_IGNORED_WITHOUT_GIT))])]
    for folder, rules in pending:  # grows as it goes
        names, subfolders = _enter(listing, root, folder)
        if folder and "pyvenv.cfg" in names:
            continue
        if ".gitignore" in names:
            rules = [(folder, _spec(read_text(root, folder + ".gitignore").split("\n"))), *rules]
        for name in [*subfolders, *(name for name in names if name[-1] != "/" and name not in _NEVER)]:
            path = folder + name
            verdicts = (spec.check_file(path.removeprefix(base)).include for base, spec in rules)
            if excluded.match_file(path) or next((verdict for verdict in verdicts if verdict is not None), False):
                continue
            if name.endswith("/"):
                pending.append((path, rules))
            else:
                listing.files.append(path)


def _spec(patterns: Iterable[str]) -> GitIgnoreSpec:
    """As git does, pass over a pattern that makes no sense."""
    from pathspec import GitIgnoreSpec  # late: most calls have no pattern to match

    valid: list[Any] = []
    for pattern in patterns:
        with suppress(ValueError, re.error):
            valid += GitIgnoreSpec.from_lines([pattern]).patterns
    return GitIgnoreSpec(valid)
