"""Read how ICN is registered in Claude Code or Codex, by setup, by hand or as a plugin."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from icn.clients import entries
from icn.clients.documents import lookup, parse, refusing
from icn.clients.files import SettingsFile
from icn.clients.layouts import SERVER_OPTIONS, Layout, project_layout, user_layout


@dataclass(frozen=True)
class Server:
    source: Path
    entry: dict[str, Any]


@dataclass(frozen=True)
class Hook:
    source: Path
    event: str
    command: str


@dataclass(frozen=True)
class Registration:
    server: Server | None
    hooks: list[Hook]
    settings: dict[Path, Any]  # each file that was read, the one that overrides the others first

    def setting(self, *key: str) -> Any:
        return next((value for data in self.settings.values() if (value := lookup(data, *key)) is not None), None)


def read_registration(client: str, root: Path) -> Registration:
    user, project = user_layout(client), project_layout(client, root)
    local = [root / ".claude/settings.local.json"] if client == "claude" else []
    paths = filter(None, (*local, project.hooks, project.servers, user.hooks, user.servers))
    settings = {path: _read(path, user) for path in paths}

    tables = [(user.servers, lookup(settings[user.servers], "projects", root.as_posix(), user.servers_key))]
    tables += [(path, lookup(settings[path], user.servers_key)) for path in (project.servers, user.servers)]
    servers = [
        Server(path, entry)
        for path, table in tables
        for name, entry in _items(table)
        if isinstance(entry, dict) and _is_icn(name, entry)
    ]
    hooks = [
        Hook(path, event, command)
        for path, data in settings.items()
        for event, groups in _items(lookup(data, "hooks"))
        for command in entries.icn_handlers(groups).values()
    ]
    for path in [path for path, data in settings.items() if _enables_plugin(data)]:
        servers.append(Server(path, {"command": entries.SERVER_PROGRAM, **SERVER_OPTIONS[client]}))
        hooks += [Hook(path, event, "icn hook") for event in entries.HOOK_EVENTS]
    return Registration(next(iter(servers), None), hooks, settings)


def _read(path: Path, layout: Layout) -> Any:
    file = SettingsFile(path)
    with refusing(file):
        return parse(file, layout).data


def _is_icn(name: str, entry: dict[str, Any]) -> bool:
    return name == entries.SERVER_NAME or entries.SERVER_PROGRAM in f"{entry.get('command')} {entry.get('args')}"


def _enables_plugin(data: Any) -> bool:
    states = [*_items(lookup(data, "enabledPlugins")), *_items(lookup(data, "plugins"))]
    return any(name.startswith("icn@") and True in (state, lookup(state, "enabled")) for name, state in states)


def _items(table: Any) -> list[tuple[str, Any]]:
    return list(table.items()) if isinstance(table, dict) else []
