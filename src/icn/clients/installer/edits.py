"""Add ICN's entries to one parsed settings file, and take them out again.

What the user already had under ICN's name stays theirs: it only gains the options that it lacks, and only those are
taken back. Every addition is noted in `added`, the file's part of the receipt.
"""

import json
import re
from collections.abc import Mapping
from functools import reduce
from operator import getitem
from typing import Any

from icn.clients.adapter import SERVER_NAME, Client, lookup
from icn.clients.installer.files import Document
from icn.clients.installer.json_text import JsonDocument, Key
from icn.clients.installer.toml_text import TomlDocument

# Key path, joined by "/" ("" is the file) -> the empty container that stood there, or None if nothing did.
Additions = dict[str, str | None]

_HOOK_COMMAND = re.compile(r"""(?:^|[\s/\\"'])icn(?:\.exe)?["']?\s+hook(?:[\s;]|$)""", re.IGNORECASE)


def add_server(document: Document, client: Client, launch: dict[str, Any], added: Additions) -> None:
    _add_options(document, (), client.options, added)
    table, options = client.servers_key, dict(client.server_options)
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
    _add_options(document, key, options, added)


def remove_server(document: Document, client: Client, added: Additions) -> None:
    key = (client.servers_key, SERVER_NAME)
    entry = lookup(document.data, *key)
    if isinstance(entry, dict) and _name(key) in added:
        document.delete(key)
    elif isinstance(entry, dict):
        _remove_options(document, key, list(entry), added)
    _tidy(document, key[:1], added)
    _remove_unchanged(document, client.options, added)


def add_hooks(document: JsonDocument, client: Client, command: str, added: Additions) -> None:
    _add_options(document, (), client.hook_options, added)
    _ensure(document, ("hooks",), {}, added)
    for event in client.hook_events:
        key = ("hooks", event)
        _ensure(document, key, [], added)
        entries, ours = lookup(document.data, *key), client.hook_entry(event, command)
        present, (line,) = icn_handlers(client, entries), icn_handlers(client, [ours]).values()
        if not present:
            # At the end: Codex remembers its approval of the user's hooks by their position.
            document.set((*key, len(entries)), ours)
            added[_name((*key, SERVER_NAME))] = None
            continue
        place = max(present)
        # With no receipt, as in a teammate's clone, an earlier release's line is known by its timeout.
        is_released = present[place] == command and "timeout" in _handler(entries, place)
        if _name((*key, SERVER_NAME)) in added or is_released:
            if line not in present.values():
                document.set((*key, *place, "command"), line)
            matcher = lookup(entries[place[0]], "matcher")
            is_outdated = matcher in client.former_matchers and matcher != ours.get("matcher", matcher)
            if is_outdated and _is_alone(client, entries, place):
                document.set((*key, place[0], "matcher"), ours["matcher"])


def remove_hooks(document: JsonDocument, client: Client, added: Additions) -> None:
    for event in client.hook_events:
        key = ("hooks", event)
        entries = lookup(document.data, *key)
        if (present := icn_handlers(client, entries)) and _name((*key, SERVER_NAME)) in added:
            last = max(present)
            document.delete((*key, last[0]) if _is_alone(client, entries, last) else (*key, *last))
        _tidy(document, key, added)
    _tidy(document, ("hooks",), added)
    _remove_unchanged(document, client.hook_options, added)


def icn_handlers(client: Client, entries: object) -> dict[Key, str]:
    """The commands that run `icn hook` in one event's list, by their place in it."""
    handlers: dict[Key, object] = {}
    for number, entry in enumerate(entries if isinstance(entries, list) else []):
        if client.flat_hooks:
            handlers[number,] = entry
        elif isinstance(group := lookup(entry, "hooks"), list):
            handlers |= {(number, "hooks", position): handler for position, handler in enumerate(group)}
    return {key: line for key, handler in handlers.items() if is_icn_hook(line := lookup(handler, "command"))}


def is_icn_hook(command: object) -> bool:
    return isinstance(command, str) and bool(_HOOK_COMMAND.search(command))


def scripted_hook(client: Client, script: str) -> str:
    """The command in a script that setup wrote, here or in another clone. Empty for any other."""
    line = next(it for it in client.hook_script("icn hook").splitlines() if '"icn hook"' in it)
    before, _, after = map(re.escape, line.partition('"icn hook"'))
    found = re.search(rf'(?m)^{before}("(?:[^"\\]|\\.)*"){after}$', script)
    return str(json.loads(found[1])) if found and is_icn_hook(found[1]) else ""


def everything(client: Client) -> Additions:
    """What setup adds to a client that had no settings at all."""
    parents = [(client.servers_key,), *(("hooks", event) for event in client.hook_events)]
    names = [*map(_name, parents), *(_name((*key, SERVER_NAME)) for key in parents)]
    return dict.fromkeys(["", "hooks", *names, *client.options, *client.hook_options])


def _handler(entries: Any, place: Key) -> Any:
    return reduce(getitem, place, entries)


def _is_alone(client: Client, entries: Any, place: Key) -> bool:
    """Whether no handler of the user's shares its group."""
    return client.flat_hooks or len(entries[place[0]]["hooks"]) == 1


def _add_options(document: Document, key: tuple[str, ...], options: Mapping[str, object], added: Additions) -> None:
    """Only those that the user has not set."""
    for name in [name for name in options if name not in lookup(document.data, *key)]:
        document.set((*key, name), options[name])
        added[_name((*key, name))] = None


def _remove_options(document: Document, key: tuple[str, ...], names: list[str], added: Additions) -> None:
    for name in names:
        if _name((*key, name)) in added and name in lookup(document.data, *key):
            document.delete((*key, name))


def _remove_unchanged(document: Document, options: Mapping[str, object], added: Additions) -> None:
    """An option that the user has changed since is theirs."""
    _remove_options(document, (), [name for name, value in options.items() if document.data.get(name) == value], added)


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
