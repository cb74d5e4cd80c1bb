"""Find JavaScript and TypeScript modules: relative paths, tsconfig's `paths` and `baseUrl`, and workspace packages."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from icn.code.resolution.imports import LOST, Module
from icn.code.resolution.project import Project

_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts")
_COMPONENTS = (".vue", ".svelte", ".astro")
_COMPILED_SUFFIX = re.compile(r"(?:\.d\.[cm]?ts|\.[cm]?jsx?)$")
_BUILD_FOLDER = re.compile(r"^(?:\./)?(?:dist|build|lib|out)/(?:(?:esm?|cjs|types|src)/)?")
_COMMENT_OR_LAST_COMMA = (
    re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.S),
    re.compile(r'("(?:\\.|[^"\\])*")|,(?=\s*[}\]])'),
)
_MOST_EXTENDS = 8


class _Aliases(NamedTuple):
    base_url: str | None = None
    paths: dict[str, Any] | None = None
    paths_folder: str = ""


def locate(project: Project, importer: str, spec: str) -> Module | None:
    folder = posixpath.dirname(importer)
    spec = spec.partition("?")[0]
    if spec in (".", "..") or spec.startswith(("./", "../")):
        return _file(project, _join(folder, spec)) or LOST
    for path in _candidates(project, folder, spec):
        if module := _file(project, path):
            return module
    return LOST if spec.startswith(("@/", "~", "#", "$", "/")) else None


def _candidates(project: Project, folder: str, spec: str) -> Iterator[str]:
    for config in _configs(project, folder):
        aliases = project.remember(_aliases, project, config, 0)
        base = aliases.paths_folder if aliases.base_url is None else aliases.base_url
        yield from (_join(base, target) for target in _mapped(aliases.paths, spec))
        if aliases.base_url is not None:
            yield _join(aliases.base_url, spec)
    if spec.startswith("#") and (manifest := _nearest(project, folder, ("package.json",))):
        yield from _sources(posixpath.dirname(manifest), _mapped(_settings(project, manifest).get("imports"), spec))
    if spec.partition("/")[0] == "$lib" and (manifest := _nearest(project, folder, ("package.json",))):
        yield _join(posixpath.dirname(manifest), f"src/{spec[1:]}")  # SvelteKit keeps this alias in a generated file
    parts = spec.split("/")
    length = 2 if spec.startswith("@") else 1
    for package in project.remember(_workspaces, project).get("/".join(parts[:length]), ()):
        yield from _package_files(project, package, "/".join(parts[length:]))


def _file(project: Project, path: str, *, as_package: bool = True) -> Module | None:
    stem = _COMPILED_SUFFIX.sub("", path)  # TypeScript imports "./store.js" to mean store.ts
    exact = [path] if path.endswith(_SUFFIXES + _COMPONENTS) and not path.endswith(".d.ts") else []
    for candidate in (
        *exact,
        *(stem + suffix for suffix in _SUFFIXES),
        *(_join(path, "index" + suffix) for suffix in _SUFFIXES),
        path + ".vue",
    ):
        if project.exists(candidate):
            return Module(candidate)
    if as_package and project.exists(_join(path, "package.json")):
        return next(
            filter(None, (_file(project, entry, as_package=False) for entry in _package_files(project, path, ""))), None
        )
    return None


def _configs(project: Project, folder: str) -> list[str]:
    """The nearest tsconfig, and those that it refers to."""
    config = _nearest(project, folder, ("tsconfig.json", "jsconfig.json"))
    if config is None:
        return []
    references = _strings(_settings(project, config).get("references"))
    return [config, *(_join(posixpath.dirname(config), path) for path in references if path.endswith(".json"))]


def _aliases(project: Project, config: str, depth: int) -> _Aliases:
    settings, folder, aliases = _settings(project, config), posixpath.dirname(config), _Aliases()
    for parent in _strings(settings.get("extends")) if depth < _MOST_EXTENDS else ():
        inherited = project.remember(
            _aliases, project, _join(folder, parent.removesuffix(".json") + ".json"), depth + 1
        )
        aliases = inherited if inherited != _Aliases() else aliases
    options = settings.get("compilerOptions")
    if isinstance(options, dict) and isinstance(options.get("baseUrl"), str):
        aliases = aliases._replace(base_url=_join(folder, options["baseUrl"]))
    if isinstance(options, dict) and isinstance(options.get("paths"), dict):
        aliases = aliases._replace(paths=options["paths"], paths_folder=folder)
    return aliases


def _workspaces(project: Project) -> dict[str, list[str]]:
    packages: dict[str, list[str]] = {}
    for manifest in project.named("package.json"):
        if isinstance(name := _settings(project, manifest).get("name"), str):
            packages.setdefault(name, []).append(posixpath.dirname(manifest))
    return packages


def _package_files(project: Project, package: str, subpath: str) -> Iterator[str]:
    manifest = _settings(project, _join(package, "package.json"))
    exports = manifest.get("exports")
    if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
        exports = {".": exports}
    targets = _mapped(exports, f"./{subpath}".rstrip("/"))
    if not subpath:
        targets += _strings([manifest.get(key) for key in ("source", "module", "main", "types")])
    return _sources(package, [*targets, subpath or "index", f"src/{subpath or 'index'}"])


def _sources(package: str, targets: list[str]) -> Iterator[str]:
    """A manifest names built files, which are seldom in the repository; their sources are."""
    for target in targets:
        yield _join(package, _BUILD_FOLDER.sub("src/", target))
        yield _join(package, target)


def _mapped(patterns: Any, spec: str) -> list[str]:
    """The targets of the patterns that match, each with at most one `*`; the most specific first."""
    targets = []
    for pattern in sorted(patterns if isinstance(patterns, dict) else (), key=lambda key: ("*" in key, -key.find("*"))):
        prefix, star, suffix = pattern.partition("*")
        if spec.startswith(prefix) and spec.endswith(suffix) if star else spec == pattern:
            middle = spec[len(prefix) : len(spec) - len(suffix)]
            targets += [target.replace("*", middle) for target in _strings(patterns[pattern])]
    return targets


def _strings(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in _strings(item)]
    return [value] if isinstance(value, str) else []


def _nearest(project: Project, folder: str, names: tuple[str, ...]) -> str | None:
    while True:
        for name in names:
            if project.exists(path := _join(folder, name)):
                return path
        if not folder:
            return None
        folder = posixpath.dirname(folder)


def _settings(project: Project, path: str) -> dict[str, Any]:
    return project.remember(_read_settings, project, path)


def _read_settings(project: Project, path: str) -> dict[str, Any]:
    text = project.read(path)
    for pattern in _COMMENT_OR_LAST_COMMA:
        text = pattern.sub(lambda match: match[1] or "", text)
    try:
        settings = json.loads(text)
    except ValueError:
        return {}
    return settings if isinstance(settings, dict) else {}


def _join(folder: str, path: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined
