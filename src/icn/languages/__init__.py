"""The languages that ICN parses. Each is a folder here, and no other code knows its name or its suffixes.

Only each folder's `files.txt` is read at the start, so a hook learns whether a path is code without paying for a
record. The record (`LANGUAGE` in the folder's `__init__.py`) is loaded by name, at first use.
"""

from __future__ import annotations

import os
import re
from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.languages.record import Language

FOLDER = os.path.dirname(__file__)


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


def language_name(path: str, data: bytes = b"") -> str | None:
    """By its suffix. With its bytes, also a script that has only its first line to say so."""
    _, dot, suffix = path.rpartition("/")[2].rpartition(".")
    if dot:
        return _NAME_BY_SUFFIX.get(suffix.lower())
    return SCRIPT_LANGUAGE if data and re.match(_SHEBANG, data) else None


def may_have_bare_values(path: str, data: bytes = b"") -> bool:
    """Whether a word with no quotes may be a value there, and not a name: in scripts, and in what has no grammar."""
    return language_name(path, data) in (None, SCRIPT_LANGUAGE)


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
