"""Add ICN's entries to one parsed settings file, and take them out again.

What the user already had under ICN's name stays theirs: it only gains the options that it lacks, and only those are
taken back. Every addition is noted in `added`, the file's part of the receipt.
"""

from typing import Any

from icn.clients.documents import Document, lookup
from icn.clients.entries import SERVER_NAME, hook_group, icn_handlers
from icn.clients.json_text import JsonDocument
from icn.clients.receipt import Additions
from icn.clients.toml_text import TomlDocument


def add_server(
    document: Document, table: str, launch: dict[str, Any], options: dict[str, Any], added: Additions
) -> None:
    key = (table, SERVER_NAME)
    _ensure(document, (table,), {}, added)
    if SERVER_NAME not in (lookup(document.data, table) or {}):
        document.set(key, launch | options)
        added[_name(key)] = None
        return
    _require(document, key, {})
    entry = lookup(document.data, *key)
    ours = _name(key) in added
    for name, value in (launch if ours else {}).items():
        merged = (entry.get(name) or {}) | value if isinstance(value, dict) else value
        if entry.get(name) != merged:
            document.set((*key, name), merged)
    add_options(document, key, options, added)


def remove_server(document: Document, table: str, added: Additions) -> None:
    key = (table, SERVER_NAME)
    entry = lookup(document.data, *key)
    if isinstance(entry, dict) and _name(key) in added:
        document.delete(key)
    elif isinstance(entry, dict):
        remove_options(document, key, list(entry), added)
    _tidy(document, (table,), added)


def add_options(document: Document, key: tuple[str, ...], options: dict[str, Any], added: Additions) -> None:
    """Only those that the user has not set."""
    for name in [name for name in options if name not in lookup(document.data, *key)]:
        document.set((*key, name), options[name])
        added[_name((*key, name))] = None


def remove_options(document: Document, key: tuple[str, ...], names: list[str], added: Additions) -> None:
    for name in names:
        if _name((*key, name)) in added and name in lookup(document.data, *key):
            document.delete((*key, name))


def add_hooks(document: JsonDocument, events: list[str], command: str, added: Additions) -> None:
    _ensure(document, ("hooks",), {}, added)
    for event in events:
        key = ("hooks", event)
        _ensure(document, key, [], added)
        groups = lookup(document.data, *key)
        present = icn_handlers(groups)
        if not present:
            # At the end: Codex remembers its approval of the user's hooks by their position.
            document.set((*key, len(groups)), hook_group(event, command))
            added[_name((*key, SERVER_NAME))] = None
        elif _name((*key, SERVER_NAME)) in added and command not in present.values():
            group, handler = max(present)
            document.set((*key, group, "hooks", handler, "command"), command)


def remove_hooks(document: JsonDocument, events: list[str], added: Additions) -> None:
    for event in events:
        key = ("hooks", event)
        groups = lookup(document.data, *key)
        if (present := icn_handlers(groups)) and _name((*key, SERVER_NAME)) in added:
            group, handler = max(present)
            alone = len(groups[group]["hooks"]) == 1
            document.delete((*key, group) if alone else (*key, group, "hooks", handler))
        _tidy(document, key, added)
    _tidy(document, ("hooks",), added)


def everything(table: str, events: list[str]) -> Additions:
    """What setup adds to a client that had no settings at all."""
    parents = [(table,), *(("hooks", event) for event in events)]
    return dict.fromkeys(["", "hooks", *map(_name, parents), *(_name((*key, SERVER_NAME)) for key in parents)])


def _ensure(document: Document, key: tuple[str, ...], empty: object, added: Additions) -> None:
    """Make the container if it is missing. If it is there but empty, note how it was spelt."""
    missing = key[-1] not in lookup(document.data, *key[:-1])
    if not missing:
        _require(document, key, empty)
    if isinstance(document, TomlDocument):
        return  # its tables are implied
    if missing:
        document.set(key, empty)
        added[_name(key)] = None
    elif lookup(document.data, *key) == empty:
        added[_name(key)] = document.source(key)


def _require(document: Document, key: tuple[str, ...], like: object) -> None:
    if not isinstance(lookup(document.data, *key), type(like)):
        raise ValueError(f"{'.'.join(key)} is not {'a list' if isinstance(like, list) else 'a table of names'}")


def _tidy(document: Document, key: tuple[str, ...], added: Additions) -> None:
    if isinstance(document, JsonDocument) and _name(key) in added and lookup(document.data, *key) in ({}, []):
        if (before := added[_name(key)]) is None:
            document.delete(key)
        else:
            document.restore(key, before)


def _name(key: tuple[str, ...]) -> str:
    return "/".join(key)
