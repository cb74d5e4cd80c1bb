"""The languages that ICN parses. Each is a record in `NAME.py` and a query in `NAME.scm`, loaded at first use."""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False  # a hook asks whether a file is code before it pays for any record
if TYPE_CHECKING:
    from icn.code.languages.record import Language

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


def language_name(path: str) -> str | None:
    _, dot, suffix = path.rpartition(".")
    return _NAME_BY_SUFFIX.get(suffix.lower()) if dot else None


def language_named(name: str) -> Language:
    language: Language = import_module(f"{__name__}.{name}").LANGUAGE
    return language


def language_for(path: str) -> Language | None:
    name = language_name(path)
    return language_named(name) if name else None
