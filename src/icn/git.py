"""The one way to run git.

It prevents a repository or the environment from steering git: nothing that a repository configures (hooks,
filters, a file system monitor, a diff driver) is run, nothing is fetched but by `clone_tip`, no inherited variable
points git at another repository, and reading never writes to the user's `.git`.
"""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from icn.errors import IcnError

TIMEOUT_S = 120.0
OLDEST = (2, 31)  # it takes settings from the environment, which is how a repository's own are overridden

if os.name == "nt":  # which would otherwise prefer a git.exe in the working directory, the repository
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"

_SETTINGS = (
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    "core.quotePath=false",
    "color.ui=false",
    "diff.autoRefreshIndex=false",
    "gc.auto=0",
    "i18n.logOutputEncoding=UTF-8",
    "log.showSignature=false",
    "maintenance.auto=false",
    "protocol.allow=never",
)
# These say where the user's own configuration and git's own programs are; the other GIT_* name a repository.
_INHERITED = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH")
# How the user reaches their own remotes.
_TO_CONNECT = ("GIT_SSH", "GIT_SSL_", "GIT_ASKPASS", "GIT_PROXY_", "GIT_HTTP_", "GIT_ALLOW_PROTOCOL")
_PROTOCOLS = "file:git:http:https:ssh"  # not `ext`, nor any other helper: with those, a URL names a program
_READS_WORKING_FILES = ("status", "diff", "blame")
_SHOWS_DIFFS = ("diff", "diff-tree", "log", "show", "blame")
_LFS_POINTER = rb"version https://git-lfs\.github\.com/spec/v1\r?\noid sha256:([0-9a-f]{64})\r?\nsize (\d+)\s*"


class GitError(IcnError):
    """Git is missing, timed out or failed."""


class NotFetched(GitError):
    """A partial clone lacks an object, and ICN fetches nothing."""

    output = b""  # what git had printed until then


@cache
def version() -> str:
    """As git words it. Raises for one so old that it would ignore the settings above, in silence."""
    said = _execute(["git", "version"], b"", _environment({}), TIMEOUT_S).stdout.decode(errors="replace").strip()
    if (numbers := tuple(map(int, re.findall(r"\d+", said)[:2]))) and numbers < OLDEST:
        raise IcnError(
            "This is {}, and ICN needs {}.{} or later to keep a repository from running its own programs. Upgrade "
            "git.".format(said, *OLDEST)
        )
    return said


def run(
    folder: Path,
    *args: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    ok: tuple[int, ...] = (0,),
    timeout: float = TIMEOUT_S,
) -> bytes:
    """The output of `git args` in `folder`. Paths are literal; put `--` before them."""
    command, *rest = args
    settings = dict(setting.split("=", 1) for setting in _SETTINGS)
    if command in _READS_WORKING_FILES:
        settings |= _filters_off(folder, env)
    if command in _SHOWS_DIFFS:
        rest = ["--no-ext-diff", "--no-textconv", *rest]
    version()
    try:
        done = _execute(
            ["git", "-C", str(folder), command, *rest], stdin, _environment(settings) | dict(env or {}), timeout
        )
    except subprocess.TimeoutExpired as error:
        raise GitError(f"git {command} took more than {timeout:.0f} s in {folder}. Try again.") from error
    if done.returncode in ok:
        return done.stdout
    if b"promisor remote" in done.stderr or b"lazy fetching disabled" in done.stderr:
        lack = NotFetched(
            f"{folder} is a partial clone that lacks what git {command} needs, and ICN fetches nothing. Run "
            "`git fetch --refetch --no-filter`, or clone without --filter."
        )
        lack.output = done.stdout
        raise lack
    said = done.stderr.decode(errors="replace").strip()
    if done.returncode < 0:
        from signal import strsignal

        said = f"{said} It was ended by the system ({strsignal(-done.returncode)}).".lstrip()
    raise GitError(f"git {command} failed in {folder}: {said}")


def _execute(
    command: list[str], stdin: bytes, env: dict[str, str], timeout: float
) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(command, input=stdin, capture_output=True, env=env, timeout=timeout, check=False)
    except FileNotFoundError as error:
        raise GitError("git was not found on PATH. Install git and try again.") from error


def text(folder: Path, *args: str, **options: Any) -> str:
    return run(folder, *args, **options).decode(errors="replace").removesuffix("\n")


def fields(folder: Path, *args: str, **options: Any) -> list[str]:
    """The NUL-separated output of a command that was given `-z`, decoded as file names."""
    return [os.fsdecode(field) for field in run(folder, *args, **options).split(b"\0") if field]


def clone_tip(url: str, empty_folder: Path) -> None:
    """A bare clone of the default branch's last commit. Only for a URL that the user gave on the command line."""
    own = {name: value for name, value in os.environ.items() if name.startswith(_TO_CONNECT)}
    env = {"GIT_ALLOW_PROTOCOL": _PROTOCOLS} | own
    command = ("clone", "--quiet", "--bare", "--single-branch", "--no-tags", "--template=")
    try:
        run(empty_folder, *command, "--depth=1", "--", url, ".", env=env)
    except GitError as error:
        if "does not support shallow" not in str(error):  # as a plain web server does not
            raise
        run(empty_folder, *command, "--", url, ".", env=env)


def is_shallow(root: Path) -> bool:
    return text(root, "rev-parse", "--is-shallow-repository") == "true"


def commit_id(root: Path, revision: str) -> str | None:
    """The commit that a user's revision names, if any. Only ids that come from here are safe as arguments."""
    if "\0" in revision:
        return None
    wanted = f"{revision}^{{commit}}"
    return text(root, "rev-parse", "--quiet", "--verify", "--end-of-options", wanted, ok=(0, 1, 128)) or None


def read_files(root: Path, commit: str, paths: list[str]) -> dict[str, bytes]:
    """The contents of those paths that are files at the commit."""
    found = read_objects(root, [f"{commit}:{path}" for path in paths])
    return {name[len(commit) + 1 :]: data for name, data in found.items()}


def read_objects(root: Path, names: list[str]) -> dict[str, bytes]:
    """The contents of those `revision:path` names that are files, less those that a partial clone lacks."""
    waiting = [name for name in names if "\n" not in name]
    contents = {}
    while waiting:
        try:
            output = run(root, "cat-file", "--batch", stdin=b"".join(os.fsencode(f"{name}\n") for name in waiting))
        except NotFetched as lack:  # git stops at such an object, so ask again for those after it
            output = lack.output
        position = answered = 0
        while position < len(output):
            start = output.index(b"\n", position) + 1
            header, position = output[position:start].split(), start
            if header[-1].isdigit():
                position += int(header[-1]) + 1
                if header[-2] == b"blob":
                    contents[waiting[answered]] = output[start : position - 1]
            answered += 1
        waiting = waiting[answered + 1 :]
    return contents


def unfetched(root: Path, commit: str, unread: set[str]) -> set[str]:
    """Of the paths for which `read_files` gave nothing, those that are files at the commit all the same."""
    entries = (entry.partition("\t") for entry in fields(root, "ls-tree", "-r", "-z", commit))
    return {path for facts, _, path in entries if path in unread and " blob " in facts}


def is_lfs_pointer_to(committed: bytes, file: Path) -> bool:
    """Filters are off, so git itself takes a large file that was only touched for one that differs from its pointer."""
    from hashlib import file_digest

    pointer = re.fullmatch(_LFS_POINTER, committed)
    if not pointer or not file.is_file() or file.stat().st_size != int(pointer[2]):
        return False
    with open(file, "rb") as content:
        return file_digest(content, "sha256").hexdigest() == pointer[1].decode()


def working_paths(root: Path) -> set[str]:
    """The files that git tracks or would track."""
    return set(fields(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))


def uncommitted_paths(root: Path) -> list[str]:
    """Files that differ from HEAD or are new, staged or not. A rename counts as both of its names."""
    options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all")
    entries = fields(root, "status", *options)
    staged = read_files(root, ":0", _in_lfs(root, [entry[3:] for entry in entries if entry.startswith(" M")]))
    touched = {path for path, pointer in staged.items() if is_lfs_pointer_to(pointer, root / path)}
    return sorted({entry[3:] for entry in entries} - touched)


def _in_lfs(root: Path, paths: list[str]) -> list[str]:
    asked = b"".join(os.fsencode(f"{path}\0") for path in paths)
    said = run(root, "check-attr", "-z", "--stdin", "filter", stdin=asked).split(b"\0") if paths else []
    return [path for path, value in zip(paths, said[2::3], strict=True) if value == b"lfs"]


def line_origins(root: Path, path: str, first: int, last: int) -> dict[str, int]:
    """How many of these working-tree lines `git blame -C -M` traces to each path. Empty if git cannot tell."""
    import git as gitpython  # late: it takes 0.2 s to import

    class SafeGit(gitpython.Git):
        """GitPython reads the output, but its own runner cannot drop inherited variables."""

        def execute(self, command: Any, *_: Any, **__: Any) -> Any:
            # It takes every id for 40 digits long, where SHA-256 has 64. Only the paths are used.
            return re.sub(rb"(?m)^([0-9a-f]{40})[0-9a-f]{24} ", rb"\1 ", run(root, *command[1:]))

    class SafeRepo(gitpython.Repo):
        GitCommandWrapperType = SafeGit

    origins: dict[str, int] = {}
    try:
        with SafeRepo(root, expand_vars=False) as repo:
            for entry in repo.blame_incremental(None, path, C=True, M=True, L=f"{first},{last}"):
                origins[str(entry.orig_path)] = origins.get(str(entry.orig_path), 0) + len(entry.linenos)
    except (GitError, gitpython.GitError):
        return {}
    return origins


def _filters_off(folder: Path, env: Mapping[str, str] | None) -> dict[str, str]:
    keys = fields(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\.", env=env, ok=(0, 1))
    return {key: "false" if key.endswith(".required") else "" for key in keys}


def _trusted_folders() -> Iterator[str]:
    """Of the settings in the environment only `safe.directory` is kept: containers need it, and it runs nothing."""
    count = os.environ.get("GIT_CONFIG_COUNT", "")
    for number in range(min(int(count), len(os.environ)) if count.isdecimal() else 0):
        if os.environ.get(f"GIT_CONFIG_KEY_{number}", "").lower() == "safe.directory":
            yield os.environ.get(f"GIT_CONFIG_VALUE_{number}", "")
    # What `git -c` hands to its hooks and aliases.
    yield from re.findall(r"(?i)(?:^| )'safe\.directory(?:'='|=)([^']*)'", os.environ.get("GIT_CONFIG_PARAMETERS", ""))


def _environment(settings: dict[str, str]) -> dict[str, str]:
    pairs = [*(("safe.directory", folder) for folder in _trusted_folders()), *settings.items()]
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_") or name in _INHERITED}
    env |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}
    env |= {"GIT_LITERAL_PATHSPECS": "1", "GIT_CONFIG_COUNT": str(len(pairs))}
    # Not `-c`: it cannot carry a filter whose name contains "=".
    for number, (key, value) in enumerate(pairs):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return env
