"""The languages that ICN parses. Each is a record in `NAME.py` and a query in `NAME.scm`, loaded at first use."""

from __future__ import annotations

import re
from importlib import import_module

TYPE_CHECKING = False  # a hook asks whether a file is code before it pays for any record
if TYPE_CHECKING:
    from icn.languages.record import Language

SUFFIXES = {
    "python": ("py", "pyi", "pyw"),
    "javascript": ("js", "jsx", "mjs", "cjs"),
    "typescript": ("ts", "mts", "cts"),
    "tsx": ("tsx",),
    "java": ("java",),
    "kotlin": ("kt", "kts"),
    "go": ("go",),
    "rust": ("rs",),
    "csharp": ("cs",),
    "c": ("c",),
    "cpp": ("cpp", "cc", "cxx", "c++", "h", "hh", "hpp", "hxx", "h++", "inl", "ipp", "tpp"),
    "ruby": ("rb", "rake", "gemspec", "ru"),
    "php": ("php", "phtml"),
    "swift": ("swift",),
    "bash": ("sh", "bash", "bats"),
}
_NAME_BY_SUFFIX = {suffix: name for name, suffixes in SUFFIXES.items() for suffix in suffixes}
SCRIPT_LANGUAGE = "bash"  # the only one whose files may have no suffix
_SHELL_SHEBANG = rb"(?:\xef\xbb\xbf)?#! ?\S*/(?:env +(?:-\S+ +)*)?(?:ba|da)?sh\s"


def language_name(path: str, data: bytes = b"") -> str | None:
    """By its suffix. With its bytes, also a shell script that has only its first line to say so."""
    _, dot, suffix = path.rpartition("/")[2].rpartition(".")
    if dot:
        return _NAME_BY_SUFFIX.get(suffix.lower())
    return SCRIPT_LANGUAGE if data and re.match(_SHELL_SHEBANG, data) else None


def language_named(name: str) -> Language:
    language: Language = import_module(f"{__name__}.{name}").LANGUAGE
    return language


def language_for(path: str, data: bytes = b"") -> Language | None:
    name = language_name(path, data)
    return language_named(name) if name else None
