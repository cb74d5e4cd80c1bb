"""Plan and carry out `icn setup` for one client.

All of a client's files are edited in memory first, so one that cannot be parsed or written leaves the others as
they were too.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from icn.clients import edits, entries, instructions
from icn.clients.documents import lookup, parse, parse_json, refusing
from icn.clients.files import SettingsFile
from icn.clients.layouts import CLIENT_OPTIONS, DATA_VARIABLES, SERVER_OPTIONS, Layout
from icn.clients.receipt import Additions, FileReceipt, Receipt
from icn.errors import IcnError
from icn.repo.folders import data_home


class Plan:
    """`project` is the checkout whose files get committed, when the layout is a project's."""

    def __init__(self, layout: Layout, project: Path | None) -> None:
        self._layout = layout
        self._project = project
        self._receipt = Receipt.load()
        self._files: list[SettingsFile] = []

    @property
    def changes(self) -> list[SettingsFile]:
        return [file for file in self._files if file.changed]

    @property
    def has_receipt(self) -> bool:
        receipt = self._receipt.files.get(os.path.realpath(self._layout.instructions))
        return receipt is not None and self._layout.client in receipt.clients

    def install(self) -> None:
        layout = self._layout
        with self._adding(layout.servers) as (file, added):
            servers = parse(file, layout)
            edits.add_options(servers, (), CLIENT_OPTIONS.get(layout.client, {}), added)
            options = SERVER_OPTIONS.get(layout.client, {})
            edits.add_server(servers, layout.servers_key, self._launch(), options, added)
            file.text = servers.text
        if layout.hooks:
            pinned = lookup(servers.data, layout.servers_key, entries.SERVER_NAME, "env", entries.HOME_VARIABLE)
            pinned = pinned if isinstance(pinned, str) and not self._project else None
            command = entries.hook_command("icn" if self._project else entries.installed_program("icn"), pinned)
            with self._adding(layout.hooks) as (file, added):
                hooks = parse_json(file)
                edits.add_hooks(hooks, entries.hook_events(layout.client), command, added)
                file.text = hooks.text
        with self._adding(layout.instructions) as (file, _):
            file.text = instructions.with_block(file.text or "")

    def remove(self) -> None:
        layout = self._layout
        self._recover_receipt()
        for file, added in self._released(layout.servers):
            with refusing(file):
                servers = parse(file, layout)
                edits.remove_server(servers, layout.servers_key, added)
                # An option that the user has changed since is theirs.
                ours = CLIENT_OPTIONS.get(layout.client, {}).items()
                edits.remove_options(
                    servers, (), [name for name, value in ours if servers.data.get(name) == value], added
                )
                _settle(file, servers.text, added)
        for file, added in self._released(layout.hooks):
            with refusing(file):
                hooks = parse_json(file)
                edits.remove_hooks(hooks, entries.hook_events(layout.client), added)
                _settle(file, hooks.text, added)
        for file, added in self._released(layout.instructions):
            with refusing(file):
                _settle(file, instructions.without_block(file.text or ""), added)

    def apply(self, *, removing: bool) -> None:
        """The receipt covers more than is on disk until the last moment, so an interrupted run can be undone."""
        for file in self.changes:
            file.check_writable()
            self._receipt.note_missing_folders(file.path)
        if self.changes and not removing:
            self._receipt.save()
        for file in self.changes:
            file.save()
        if removing:
            self._receipt.save()
            self._receipt.remove_empty_folders()

    def _recover_receipt(self) -> None:
        """The block with no receipt means that setup ran in another clone or home: all under ICN's name is its work."""
        layout = self._layout
        if os.path.realpath(layout.instructions) in self._receipt.files:
            return
        if instructions.BEGIN in (SettingsFile(layout.instructions).text or ""):
            added = edits.everything(layout.servers_key, entries.hook_events(layout.client))
            added |= dict.fromkeys(CLIENT_OPTIONS.get(layout.client, {}))
            for path in filter(None, (layout.servers, layout.hooks, layout.instructions)):
                receipt = FileReceipt(clients=[layout.client], added=added)
                self._receipt.files.setdefault(os.path.realpath(path), receipt)

    def _launch(self) -> dict[str, Any]:
        if self._is_committed(self._layout.servers):
            return {"command": entries.SERVER_PROGRAM}
        launch: dict[str, Any] = {"command": entries.installed_program(entries.SERVER_PROGRAM)}
        if any(os.environ.get(name) for name in DATA_VARIABLES):  # a client started from a menu has no shell variables
            launch["env"] = {entries.HOME_VARIABLE: data_home()}
        return launch

    def _is_committed(self, path: Path) -> bool:
        return self._project is not None and path.is_relative_to(self._project)

    def _open(self, path: Path) -> SettingsFile:
        if self._is_committed(path) and not self._is_committed(Path(os.path.realpath(path))):
            raise IcnError(f"{path} is a link that leads out of the repository, so it was left alone.")
        self._files.append(SettingsFile(path, 0o644 if self._is_committed(path) else 0o600))
        return self._files[-1]

    @contextmanager
    def _adding(self, path: Path) -> Iterator[tuple[SettingsFile, Additions]]:
        file = self._open(path)
        receipt = self._receipt.files.setdefault(os.path.realpath(path), FileReceipt())
        receipt.clients = sorted({*receipt.clients, self._layout.client})
        if _is_empty(file.text):
            receipt.added[""] = file.text
        with refusing(file):
            yield file, receipt.added

    def _released(self, path: Path | None) -> Iterator[tuple[SettingsFile, Additions]]:
        """The file, if setup wrote to it for this client and for no other that still needs it."""
        receipt = self._receipt.files.get(os.path.realpath(path)) if path else None
        if not path or not receipt or self._layout.client not in receipt.clients:
            return
        receipt.clients.remove(self._layout.client)
        if not receipt.clients:
            del self._receipt.files[os.path.realpath(path)]
            if path.exists():
                yield self._open(path), receipt.added


def _is_empty(text: str | None) -> bool:
    return "".join((text or "").split()) in ("", "{}")


def _settle(file: SettingsFile, text: str, added: Additions) -> None:
    file.text = added[""] if "" in added and _is_empty(text) else text
