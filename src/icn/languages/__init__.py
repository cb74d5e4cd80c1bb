"""The languages that ICN parses. Each is a folder here, and no other code knows its name or its suffixes.

Only each folder's `files.txt` is read at the start, so a hook learns whether a path is code without paying for a
record. The record (`LANGUAGE` in the folder's `__init__.py`) is loaded by name, at first use.

A checkout's `[languages]` setting holds inside `with ChosenSuffixes.of(root)`, for that thread alone, since one server
has several repositories open at once.
"""

from __future__ import annotations

import os
import re
from contextvars import ContextVar
from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from icn.languages.record import Language

FOLDER = os.path.dirname(__file__)
_MOST_SETTINGS_BYTES = 200_000


def _read_files_txt() -> dict[str, dict[str, list[str]]]:
    """By language, the words of each `key: words` line."""
    languages = {}
    for name in sorted(os.listdir(FOLDER)):
        if os.path.exists(path := f"{FOLDER}/{name}/files.txt"):
            with open(path, "rb", buffering=0) as file:
                lines = (line.partition(":") for line in file.read().decode().splitlines())
            languages[name] = {key: words.split() for key, _, words in lines}
    return languages


_FILES = _read_files_txt()
SUFFIXES = {name: files["suffixes"] for name, files in _FILES.items()}
_NAME_BY_SUFFIX = {suffix: name for name, suffixes in SUFFIXES.items() for suffix in suffixes}
# Only one language's files may have no suffix, since the stored source of a symbol has no first line to tell by.
(SCRIPT_LANGUAGE,) = (name for name, files in _FILES.items() if "interpreters" in files)
_SHEBANG = rb"(?:\xef\xbb\xbf)?#! ?\S*/(?:env +(?:-\S+ +)*)?(?:%s)\s" % (
    "|".join(_FILES[SCRIPT_LANGUAGE]["interpreters"]).encode()
)
_SIGNS = {suffix: files["signs"] for files in _FILES.values() for suffix in files.get("shared", ())}
_chosen: ContextVar[dict[str, str]] = ContextVar("chosen suffixes", default={})  # noqa: B039  # never changed in place


class ChosenSuffixes:
    """The language that a checkout's settings give to each of some suffixes."""

    def __init__(self, names: dict[str, str]) -> None:
        self.names = names

    @classmethod
    def of(cls, root: str) -> ChosenSuffixes:
        """A hook has no time to import a TOML parser for settings that do not have the word."""
        path = f"{root}/.icn.toml"
        if os.path.isfile(path):
            with open(path, "rb") as file:
                if b"languages" in file.read(_MOST_SETTINGS_BYTES).lower():
                    from pathlib import Path

                    from icn.repo.settings import read_settings

                    return cls.checked(read_settings(Path(root)).languages, path)
        return cls({})

    @classmethod
    def checked(cls, setting: tuple[tuple[str, str], ...], path: str) -> ChosenSuffixes:
        """A language may also be called by one of its own suffixes."""
        names = {suffix: name if name in _FILES else _NAME_BY_SUFFIX.get(name, "") for suffix, name in setting}
        for suffix, name in setting:
            if not names[suffix]:
                from icn.errors import IcnError

                raise IcnError(f'{path}: [languages] gives ".{suffix}" to {name!r}. Use one of: {", ".join(_FILES)}.')
        return cls(names)

    @classmethod
    def current(cls) -> ChosenSuffixes:
        return cls(_chosen.get())

    def run(self, function: Callable[..., Any], *args: Any) -> Any:
        """For another thread or process."""
        with self:
            return function(*args)

    def __enter__(self) -> None:
        self._outer = _chosen.set(self.names)

    def __exit__(self, *_: object) -> None:
        _chosen.reset(self._outer)


def language_name(path: str, data: bytes = b"") -> str | None:
    """By its suffix. Its bytes tell a script by its first line, and which files of a shared suffix are no such code."""
    name = path.rpartition("/")[2].lower()
    if chosen := _chosen.get():
        fitting = [suffix for suffix in chosen if name.endswith(f".{suffix}")]
        if fitting:
            return chosen[max(fitting, key=len)]
    _, dot, suffix = name.rpartition(".")
    if dot:
        if data and suffix in _SIGNS and not any(sign.encode() in data for sign in _SIGNS[suffix]):
            return None
        return _NAME_BY_SUFFIX.get(suffix)
    return SCRIPT_LANGUAGE if data and re.match(_SHEBANG, data) else None


def may_have_bare_values(path: str, data: bytes = b"") -> bool:
    """Whether a word with no quotes may be a value there, and not a name: in scripts, and in what has no grammar."""
    return language_name(path, data) in (None, SCRIPT_LANGUAGE)


def embeds_code(path: str) -> bool:
    """Whether its code is only a part of it, as in a component or a notebook."""
    name = language_name(path)
    return name is not None and "embeds" in _FILES[name]


def holds_dumps(name: str) -> bool:
    """Whether a large file of this language is data, and not code."""
    return "large_files" in _FILES[name]


def path_for_excerpt(path: str) -> str:
    """A path under which a piece of this file's code parses, without what shows the file to be code."""
    name = language_name(path) or SCRIPT_LANGUAGE
    return f"{path}.{SUFFIXES[_FILES[name].get('embeds', [name])[0]][0]}"


def dialect_base(name: str) -> str:
    """The same for languages whose files can hold each other's code as it stands."""
    return _FILES[name].get("dialect_of", [name])[0]


def module_steps(path: str) -> list[str]:
    """The folders and the stem of a file, without a stem that only stands for its folder."""
    steps = os.path.splitext(path)[0].split("/")
    name = language_name(path)
    return steps[:-1] if name and steps[1:] and steps[-1] in _FILES[name].get("folder_module", ()) else steps


def language_named(name: str) -> Language:
    language: Language = import_module(f"{__name__}.{name}").LANGUAGE
    return language


def language_for(path: str, data: bytes = b"") -> Language | None:
    name = language_name(path, data)
    return language_named(name) if name else None


def family_of(path: str) -> str:
    language = language_for(path)
    return language.family if language else ""
