"""Read the scopes that a caller gave: spell each one way, and say which make no sense or match nothing.

A bad scope never costs the memory. One that only matches nothing is kept, since its files may be yet to come.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from icn.code.model import Unresolved
from icn.code.near_misses import nearest
from icn.scopes import kinds, patterns
from icn.store.events import Scoping
from icn.store.memories import Memory
from icn.store.scopes import of_memories
from icn.trust.scopes import Files
from icn.workspace import Workspace

_LONGEST = 300
_MOST_COMMAS = 12  # for several pairs of braces to be multiplied out
_KINDS = "A scope is a pattern as in .gitignore, command:WORDS, package:NAME, repo or user"
_SYNONYMS = {
    "cmd": "command", "run": "command", "shell": "command", "pkg": "package", "dep": "package", "lib": "package",
    "import": "package", "repository": "repo", "project": "repo", "global": "repo", "all": "repo",
    "everywhere": "repo", "personal": "user", "me": "user",
}  # fmt: skip


@dataclass
class Scopes:
    entries: list[str] = field(default_factory=list)
    refused: list[Unresolved] = field(default_factory=list)
    unmatched: list[Unresolved] = field(default_factory=list)  # among the entries


def _files(ws: Workspace) -> Files:
    return Files(str(ws.checkout.root), ws.index.files() if ws.checkout.reachable else [])


def is_personal(applies_to: Iterable[str]) -> bool:
    return any(_bare(entry).lower() == kinds.USER.name for entry in applies_to)


def read_scopes(ws: Workspace, given: Sequence[str]) -> Scopes:
    scopes = Scopes()
    if not given:
        return scopes
    files = _files(ws)
    for text in dict.fromkeys(given):
        entry = _read(_bare(text), files)
        if isinstance(entry, Unresolved):
            scopes.refused.append(Unresolved(text, entry.reason, entry.candidates))
        else:
            scopes.entries += [each for each in _without_braces(entry) if each not in scopes.entries]
    if not is_personal(scopes.entries):  # that one is for other repositories too
        scopes.unmatched = [_unmatched(entry, files) for entry in scopes.entries if files.is_dead(entry)]
    return scopes


def scopes_among(ws: Workspace, references: Sequence[str]) -> dict[str, str]:
    """Of what was given as files, the folders and patterns, each with the scope that it stands for."""
    root, found = str(ws.checkout.root), {}
    for reference in references:
        path = _inside(root, _bare(reference).replace("\\", "/"))
        if "::" in path or "\0" in path or os.path.isfile(f"{root}/{re.sub(r'(:|#L)[0-9L:-]+$', '', path)}"):
            continue
        if os.path.isdir(f"{root}/{path}") and ".." not in path.split("/"):
            folder = path.strip("/")
            has_namesake = "/" not in folder and any(f"/{folder}/" in other for other in ws.index.files())
            found[reference] = f"{'/' * has_namesake}{patterns.escaped(folder)}/" if folder.strip(".") else "repo"
        elif re.search(r"[*?]|^!|/$|\{.*,.*\}", path) or ("[" in path and _files(ws).has_match(path)):
            found[reference] = reference
    return found


def scopings(ws: Workspace, memory_ids: Iterable[str], entries: Sequence[str]) -> list[Scoping]:
    """The facts that give these memories these scopes, with the versions that their packages have now."""
    if is_personal(entries):  # it carries nothing of the repository that it was recorded in
        return [Scoping(memory_id=id_, applies_to=tuple(entries)) for id_ in memory_ids]
    packages, versions = kinds.of_kind(kinds.PACKAGE, entries), {}
    if packages:
        files = _files(ws)
        versions = {entry: version for entry in packages if (version := files.version_of(entry))}
    commit = ws.checkout.head or "" if ws.checkout.reachable else ""
    return [Scoping(memory_id=id_, applies_to=tuple(entries), versions=versions, commit=commit) for id_ in memory_ids]


def renewed_scopes(ws: Workspace, memory_id: str, of: Memory) -> list[Scoping]:
    """The facts that give a memory the scopes of `of`, with the versions that their packages have now.

    Patterns stay as they were recorded: a folder that was renamed here may keep its name on every other branch.
    """
    if not (old := of_memories(ws.store, [of.id]).get(of.id)):
        return []
    return [it.model_copy(update={"commit": old.commit}) for it in scopings(ws, [memory_id], old.recorded)]


def dead_scopes(ws: Workspace) -> dict[str, list[str]]:
    """The entries that match nothing here, by the id of their live memory."""
    scoped = of_memories(ws.store) if ws.checkout.reachable else {}
    files = _files(ws)
    return {id_: dead for id_, it in scoped.items() if (dead := [*filter(files.is_dead, it.applies_to)])}


def _bare(text: str) -> str:
    return text.strip().strip("`").strip()


def _inside(root: str, path: str) -> str:
    """A full path in the checkout, or one that starts with `./`, as a pattern that starts at the root."""
    for start in (f"{root.replace(os.sep, '/')}/", "./"):
        if path.startswith(start):
            rest = path.removeprefix(start)
            return rest if "/" in rest.rstrip("/") else f"/{rest}"
    return path


def _read(text: str, files: Files) -> str | Unresolved:
    if not text or len(text) > _LONGEST or not " ".join(text.split()).isprintable():
        return Unresolved(text, f"is no scope: it is empty, unprintable or over {_LONGEST} characters. {_KINDS}")
    word, colon, rest = (part.strip() for part in text.partition(":"))
    kind = kinds.kind_of(word.lower() + colon)
    if kind is not kinds.PATTERN:
        if colon and not rest:
            return Unresolved(text, f"names no {kind.name}. {_KINDS}")
        if kind is kinds.PACKAGE and (name := re.match(r"@?[\w./\\-]+(?=\s*[=<>~@\[ ])", rest)):
            return Unresolved(text, "is more than a package's name", (f"package:{name[0]}",))
        return kind.name + colon + " ".join(rest.split())
    sign, path = "!" * text.startswith("!"), text.removeprefix("!")
    path = _inside(files.root, re.sub(r"\\(?![*?\[\]!# ])", "/", path) if not files.has_match(path) else path)
    if os.path.exists(f"{files.root}/{path}") and not files.has_match(path):
        path = patterns.escaped(path)  # such as `app/[id]/`
    if path in ("/", "."):
        return kinds.REPO.name
    if colon and not files.has_match(path):
        if rest.startswith(":") or rest[:1].isdigit():
            return Unresolved(text, "is no scope: it names code. Give it in symbols, to anchor the memory there")
        near = _near_kinds(word, ["command", "package"])
        return Unresolved(text, f"is no scope. {_KINDS}", tuple(f"{name}:{rest}" for name in near) or (rest,))
    if not path or ".." in path.split("/"):
        return Unresolved(text, "is no pattern inside the repository")
    if re.search(r"(?<!\\)\[[^\]]*$", path):
        return Unresolved(text, "is no valid pattern: its [ is never closed", _near_paths(path, files))
    return sign + path


def _without_braces(entry: str) -> list[str]:
    """git knows no `*.{ts,tsx}`, but people write it."""
    found = re.search(r"\{([^{}]*,[^{}]*)\}", entry) if kinds.kind_of(entry) is kinds.PATTERN else None
    if not found:
        return [entry]
    spelt = (entry[: found.start()] + it.strip() + entry[found.end() :] for it in found[1].split(","))
    return [each for one in spelt for each in (_without_braces(one) if entry.count(",") <= _MOST_COMMAS else [one])]


def _unmatched(entry: str, files: Files) -> Unresolved:
    if kinds.kind_of(entry) is kinds.PACKAGE:
        near = tuple(f"package:{name}" for name in _nearest(kinds.subject(entry), files.imports))
        return Unresolved(entry, "is kept as a scope, but no file imports that package", near)
    near = (*_near_kinds(entry, ["repo", "user"]), *_near_paths(entry, files))
    return Unresolved(entry, "is kept as a scope, but matches no file yet", near)


def _near_kinds(word: str, names: list[str]) -> list[str]:
    return [name for name in names if _SYNONYMS.get(word.lower()) == name] or _nearest(word, names)


def _near_paths(pattern: str, files: Files) -> tuple[str, ...]:
    """The pattern with its plain names, or its ending, respelt so that it matches."""
    plain = re.split(r"/?[^/]*[*?\[]", pattern.lstrip("/"))[0].rstrip("/") or patterns.key(pattern)
    width = plain.count("/") + 1
    runs = {key for path in files.paths for key in patterns.keys_of_path(path)}
    for names in (path.split("/") for path in files.paths if width > 1):
        runs.update("/".join(names[:end]) for end in range(2, len(names) + 1))
    respelt = (pattern.replace(plain.lstrip("*"), run.lstrip("*"), 1) for run in _nearest(plain, runs))
    return tuple(filter(files.has_match, respelt))


def _nearest(wanted: str, choices: Iterable[str]) -> list[str]:
    return nearest(wanted, {choice: choice for choice in sorted(choices)})
