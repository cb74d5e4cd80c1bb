"""Where ICN keeps its data.

Durable stores and rebuildable indexes live in separate trees, so that clearing a cache cannot cost a memory.
Hooks import this module, so it speaks in plain strings and imports next to nothing.
"""

import os
import sys

PERSONAL = "personal"  # stands for a repository's id where the personal store is meant

# Spelt out, since importing platformdirs would double a hook's time.
_HOMES = {
    "linux": ("XDG_DATA_HOME", "~/.local/share", "infinite-code"),
    "darwin": ("", "~/Library/Application Support", "InfiniteCode"),
    "win32": ("LOCALAPPDATA", "~/AppData/Local", "InfiniteCode"),
}


def data_home(environ: "dict[str, str] | None" = None) -> str:
    """The data folder of this process, or of one that has the given variables."""
    variables = os.environ if environ is None else environ
    if chosen := variables.get("INFINITE_CODE_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    variable, usual, name = _HOMES.get(sys.platform, _HOMES["linux"])
    base = variables.get(variable, "")
    return os.path.normpath(os.path.join(base if os.path.isabs(base) else os.path.expanduser(usual), name))


def catalog_path() -> str:
    return os.path.join(data_home(), "catalog.db")


def stores_folder() -> str:
    return os.path.join(data_home(), "data", "repos")


def store_folder(repo_id: str) -> str:
    return os.path.join(os.path.dirname(stores_folder()) if repo_id == PERSONAL else stores_folder(), repo_id)


def store_path(repo_id: str) -> str:
    return os.path.join(store_folder(repo_id), "repo.db")


def cache_folder(repo_id: str, checkout_id: str = "") -> str:
    """One checkout's cache, or without `checkout_id` the folder that holds all of a repository's."""
    return os.path.normpath(os.path.join(data_home(), "cache", "repos", repo_id, checkout_id))


def refusals_folder() -> str:
    """An empty file for each content that could not be parsed within bounds."""
    return os.path.join(data_home(), "cache", "refused")


def models_folder() -> str:
    """Not under `cache`: only `icn model enable` could bring a model back."""
    return os.path.join(data_home(), "models")


def trash_folder() -> str:
    return os.path.join(data_home(), "trash")
