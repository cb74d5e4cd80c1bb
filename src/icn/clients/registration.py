"""How ICN is registered in a client, by setup, by hand or as a plugin, and what doctor says of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Finding:
    """One line of `icn doctor`. ICN is ready when every finding is `ok`."""

    ok: bool
    label: str
    detail: str
    fix: str = ""
    warning: bool = False


def warning(label: str, detail: str, fix: str) -> Finding:
    """It is ok, but its fix is still worth showing."""
    return Finding(True, label, detail, fix, warning=True)


@dataclass(frozen=True)
class Server:
    source: Path
    name: str
    entry: dict[str, Any]


@dataclass(frozen=True)
class Hook:
    source: Path
    event: str
    command: str


@dataclass
class Registration:
    root: Path
    settings: dict[Path, Any]  # each file that was read, the one that overrides the others first
    servers: list[Server] = field(default_factory=list)  # others' too, in the same order
    hooks: list[Hook] = field(default_factory=list)

    def setting(self, *key: str) -> Any:
        values = list(self.settings.values())
        for part in key:
            values = [value[part] for value in values if isinstance(value, dict) and value.get(part) is not None]
        return next(iter(values), None)

    def add_servers(self, source: Path, table: object, *, first: bool = False) -> None:
        entries = table.items() if isinstance(table, dict) else ()
        servers = [Server(source, name, entry) for name, entry in entries if isinstance(entry, dict)]
        self.servers = servers + self.servers if first else self.servers + servers

    def add_hooks(self, source: Path, events: Iterable[str], command: str) -> None:
        self.hooks += [Hook(source, event, command) for event in events]
