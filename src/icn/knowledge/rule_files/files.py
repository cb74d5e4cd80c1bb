"""Know a rule file by its path, and read to which files it applies, as the client that it was written for does."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from icn.knowledge.rule_files.front_matter import FrontMatter, split_front_matter
from icn.repo.checkout import Checkout
from icn.scopes import kinds, patterns
from icn.worktree.source import read_text

EXPORT_BEGIN, EXPORT_END = "<!-- icn:rules:begin -->", "<!-- icn:rules:end -->"

_PATH = re.compile(
    r"""(?P<folder>(?:[^/]+/)*?)
    (?: (?P<claude>\.claude/rules/.+\.md) | (?P<cursor>\.cursor/rules/.+\.mdc?)
      | (?P<copilot>\.github/instructions/.+\.md)
      | (?P<plain>(?:agents(?:\.override)?|(?:\.claude/)?claude|gemini|\.github/copilot-instructions)\.md|\.cursorrules)
      | (?P<contributing>(?:\.github/|docs/)?contributing(?:\.(?:md|markdown|rst|txt))?) )""",
    re.IGNORECASE | re.VERBOSE,
)
# What lies there instructs the agents of some other project.
_ANOTHER_PROJECT = re.compile(
    r"(?:^|/)(?:_?vendor(?:ed)?|third[_-]?party|node_modules|_*fixtures?_*|testdata|assets|templates?|\.\w+)/", re.I
)
_WRITTEN_BY_ICN = re.compile(r"<!-- icn:((?:rules:)?)begin -->.*?<!-- icn:\1end -->", re.DOTALL)
_EVERY_FILE = ("**", "**/*", "/**", "/**/*", "*", "**/**")


@dataclass(frozen=True, slots=True)
class RuleFile:
    path: str
    folder: str  # that its paths start from: "" or "a/b/"
    text: str  # with empty lines for its front matter and for what ICN wrote
    scopes: tuple[str, ...]  # none, if it is only read on request
    is_for_contributors: bool  # and so mostly about other things than code


def rule_paths(checkout: Checkout, paths: Iterable[str]) -> list[str]:
    """Those nearest the root first."""
    likely = (path for path in paths if re.search(r"(?i)\.mdc?$|rules$|contributing", path))
    found = (path for path in likely if _parts(path) and not patterns.selects(checkout.settings.exclude, path))
    return sorted(found, key=lambda path: (path.count("/"), path))


def read_rule_file(checkout: Checkout, path: str) -> RuleFile:
    """A missing one has no text. Raises ValueError if its front matter has no end."""
    parts = _parts(path)
    if not parts:
        return RuleFile(path, "", "", (), False)
    settings, text = split_front_matter(read_text(checkout.root, path))
    text = _WRITTEN_BY_ICN.sub(lambda block: "\n" * block[0].count("\n"), text)
    return RuleFile(path, parts["folder"], text, _scopes(parts, settings), bool(parts["contributing"]))


def _parts(path: str) -> re.Match[str] | None:
    parts = _PATH.fullmatch(path) if path.isprintable() else None
    if not parts or path.lower().endswith("/readme.md"):
        return None
    if _ANOTHER_PROJECT.search(parts["folder"]) or (parts["contributing"] and parts["folder"]):
        return None
    return parts


def _scopes(parts: re.Match[str], settings: FrontMatter) -> tuple[str, ...]:
    folder = patterns.escaped(parts["folder"])
    whole = ("/" * (folder.count("/") == 1) + folder,) if folder else (kinds.REPO.name,)
    if parts["cursor"]:
        if settings.is_on("alwaysapply") or not settings.lines:
            return whole
        globs = settings.items("globs")
    elif parts["copilot"]:
        globs = settings.items("applyto")
    else:
        globs = (settings.items("paths") or settings.items("globs")) if parts["claude"] else []
        if not globs:
            return whole
    scopes = [_pattern(glob, folder, at_any_depth=bool(parts["cursor"])) for glob in globs]
    return whole if any(scope in _EVERY_FILE for scope in scopes) and "!" not in "".join(scopes) else tuple(scopes)


def _pattern(glob: str, folder: str, *, at_any_depth: bool) -> str:
    """Only to Cursor does `*.py` mean what it does in `.gitignore`. To the others it is at the top."""
    sign, glob = "!" * glob.startswith("!"), re.sub(r"^\./", "/", glob.removeprefix("!"))
    is_bare = "/" not in glob.rstrip("/") and glob != "**"
    if folder:
        return f"{sign}{folder}{'**/' * (is_bare and at_any_depth)}{glob.lstrip('/')}"
    is_from_the_top = (is_bare and not at_any_depth) or kinds.kind_of(glob.lower()) is not kinds.PATTERN
    return sign + "/" * is_from_the_top + glob
