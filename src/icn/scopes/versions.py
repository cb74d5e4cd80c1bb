"""Find the version of a package in a project's lock files and manifests, so that a memory can say that it has aged.

They are searched as text: a lock file of megabytes is not worth parsing for one line.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase

_MOST_MANIFESTS = 40
_LOCKED = r'^name = "NAME"\s+version = "(.+?)"'
_TABLE_ENTRY = r'^"?NAME"?\s*=\s*(?:\{[^}\n]*?version\s*=\s*)?"(.+?)"'
_RANGE = r"NAME\s*(?:\[[^\]\n]*\])?\s*\(?(?:===?\s*|(?=[<>~!]))([^\"';#)\\\n]+)"
_JSON_ENTRY = r'[dD]ependencies"\s*:\s*\{[^}]*?"NAME"\s*:\s*"(.+?)"|"require[\w-]*"\s*:\s*\{[^}]*?"NAME"\s*:\s*"(.+?)"'
# Lock files first, as they say what is really installed. The group that matches is the version.
_FORMATS = {
    "uv.lock": _LOCKED,
    "poetry.lock": _LOCKED,
    "pdm.lock": _LOCKED,
    "pylock.toml": _LOCKED,
    "Cargo.lock": _LOCKED,
    "Pipfile.lock": r'"NAME": \{[^}]*?"version": "=*(.+?)"',
    "package-lock.json": r'"(?:node_modules/)?NAME"\s*:\s*\{[^}]*?"version"\s*:\s*"(.+?)"',
    "yarn.lock": r'^"?NAME@.*\n\s+version:? "?([^"\s]+)',
    "pnpm-lock.yaml": r"^  '?/?NAME@(\d[^:'(\s]*)",
    "composer.lock": r'"name": "NAME",\s*"version": "(.+?)"',
    "Gemfile.lock": r"^    NAME \((.+?)\)",
    "go.mod": r"^(?:require)?[ \t]*(?:\S+/)?NAME(?:/v\d+)? (v\S+)",
    "*requirements*.txt": rf"^{_RANGE}",
    "pyproject.toml": rf"[\"']{_RANGE}|{_TABLE_ENTRY}",
    "setup.py": rf"[\"']{_RANGE}",
    "setup.cfg": rf"^\s+{_RANGE}",
    "Cargo.toml": _TABLE_ENTRY,
    "package.json": _JSON_ENTRY,
    "composer.json": _JSON_ENTRY,
    "pom.xml": r"(?:<groupId>NAME</groupId>\s*<artifactId>[^<]*|<artifactId>NAME)</artifactId>\s*<version>(.+?)<",
    "build.gradle*": r"[\"'](?:NAME:[\w.-]+|[\w.-]+:NAME):([^\"'\s]+)",
    "*.csproj": r'Include="NAME"\s+Version="(.+?)"',
}
_ENDINGS = (*(name.rpartition("*")[2] or "build.gradle" for name in _FORMATS), "build.gradle.kts")


def manifests(paths: Iterable[str]) -> list[str]:
    """In the order in which they are believed: those nearest the root first."""
    formats = list(_FORMATS)
    found = ((path, _format_of(path)) for path in paths if path.endswith(_ENDINGS))
    ranked = sorted((path.count("/"), formats.index(name), path) for path, name in found if name)
    return [path for _, _, path in ranked[:_MOST_MANIFESTS]]


def version_of(package: str, manifest_paths: Sequence[str], read: Callable[[str], str]) -> str:
    """Empty if none of them gives one."""
    name = "[-_.]".join(map(re.escape, re.split(r"[-_.]", package)))
    for path in manifest_paths:
        if found := re.search(_FORMATS[_format_of(path)].replace("NAME", name), read(path), re.I | re.M):
            return "".join(next(filter(None, found.groups())).split())
    return ""


def _format_of(path: str) -> str:
    folder, _, name = path.rpartition("/")
    name = f"requirements-{name}" if folder.rpartition("/")[2] == "requirements" else name
    return next((pattern for pattern in _FORMATS if fnmatchcase(name, pattern)), "")
