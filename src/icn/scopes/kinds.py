"""The five kinds of scope, one object each, and the questions that are asked of a memory's `applies_to`.

A scope says where a memory is shown, and never makes it stale. Each entry has a key, and so has each `Occasion`, so
that the store finds the few memories that may apply by an index.
"""

from __future__ import annotations

from icn.scopes import patterns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence


class Occasion:
    """What an agent has in hand: a file, with a way to read its text, or the words of one command."""

    def __init__(self, path: str = "", read: Callable[[str], str] | None = None, words: Sequence[str] = ()) -> None:
        self.path = path
        self.words = words
        self._read = read
        self._text: str | None = None
        self._imports: set[str] | None = None

    @property
    def text(self) -> str:
        if self._text is None:
            self._text = self._read(self.path) if self.path and self._read else ""
        return self._text

    @property
    def imports(self) -> set[str]:
        if self._imports is None:
            from icn.scopes.packages import imported

            self._imports = imported(self.text) if self.text else set()
        return self._imports


class ScopeKind:
    """Its methods take entries whole, with their prefix."""

    name = ""  # what its keys start with

    def key(self, entry: str) -> str:
        return ""

    def keys_at(self, occasion: Occasion, stored: Callable[[], list[str]]) -> Iterable[str]:
        """`stored` lists the keys of this kind that any memory has."""
        return ()

    def applies(self, entries: Sequence[str], occasion: Occasion) -> bool:
        """`entries` are a memory's of this kind, in their order."""
        return False


class Pattern(ScopeKind):
    name = "path"

    def key(self, entry: str) -> str:
        return "*" if entry.startswith("!") else patterns.key(entry)

    def keys_at(self, occasion: Occasion, stored: Callable[[], list[str]]) -> Iterable[str]:
        return patterns.keys_of_path(occasion.path) if occasion.path else ()

    def applies(self, entries: Sequence[str], occasion: Occasion) -> bool:
        return bool(occasion.path) and patterns.selects(entries, occasion.path)


class Command(ScopeKind):
    name = "command"

    def key(self, entry: str) -> str:
        return "".join(_program_first(subject(entry).split())[:1])

    def keys_at(self, occasion: Occasion, stored: Callable[[], list[str]]) -> Iterable[str]:
        return _program_first(occasion.words)[:1]

    def applies(self, entries: Sequence[str], occasion: Occasion) -> bool:
        given = _program_first(" ".join(occasion.words).split())
        starts = (_program_first(subject(entry).replace('"', "").replace("'", "").split()) for entry in entries)
        return any(start and given[: len(start)] == start for start in starts)


class Package(ScopeKind):
    name = "package"

    def key(self, entry: str) -> str:
        from icn.scopes.packages import import_name

        return import_name(subject(entry))

    def keys_at(self, occasion: Occasion, stored: Callable[[], list[str]]) -> Iterable[str]:
        from icn.scopes.packages import may_import

        return occasion.imports if may_import(occasion.text, stored()) else ()

    def applies(self, entries: Sequence[str], occasion: Occasion) -> bool:
        return any(self.key(entry) in occasion.imports for entry in entries)


class Briefed(ScopeKind):
    """It comes with the briefing, and so at no file or command."""

    def __init__(self, name: str) -> None:
        self.name = name


PATTERN, COMMAND, PACKAGE, REPO, USER = Pattern(), Command(), Package(), Briefed("repo"), Briefed("user")
KINDS = (PATTERN, COMMAND, PACKAGE, REPO, USER)
_BY_START = {"command:": COMMAND, "package:": PACKAGE, "repo": REPO, "user": USER}


def kind_of(entry: str) -> ScopeKind:
    return _BY_START.get("".join(entry.partition(":")[:2]), PATTERN)


def subject(entry: str) -> str:
    """What follows `command:` or `package:`."""
    return entry.partition(":")[2]


def of_kind(kind: ScopeKind, applies_to: Iterable[str]) -> list[str]:
    return [entry for entry in applies_to if kind_of(entry) is kind]


def applies(applies_to: Sequence[str], occasion: Occasion) -> bool:
    """An exclusion also takes files out of a package's scope."""
    own = of_kind(PATTERN, applies_to)
    if len(own) < len(applies_to) and occasion.path and own and all(entry.startswith("!") for entry in own):
        return patterns.selects(own, occasion.path) and PACKAGE.applies(of_kind(PACKAGE, applies_to), occasion)
    return any(kind.applies(entries, occasion) for kind in KINDS if (entries := of_kind(kind, applies_to)))


def covers(applies_to: Sequence[str], path: str, read: Callable[[str], str] | None = None) -> bool:
    """Whether the file lies in these scopes: any does in `repo` or `user`, and none in a command.

    `read` gives a file's text, and is called only for a package.
    """
    if REPO.name in applies_to or USER.name in applies_to:
        return patterns.selects(["*", *of_kind(PATTERN, applies_to)], path)
    return applies(applies_to, Occasion(path, read))


def _program_first(words: Sequence[str]) -> list[str]:
    """`.venv/bin/pytest` is `pytest`."""
    return [words[0].rpartition("/")[2], *words[1:]] if words else []
