"""Plan and carry out `icn setup` for one client.

All of a client's files are edited in memory first, so one that cannot be parsed or written leaves the others as
they were too.
"""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs
from pydantic import BaseModel, ValidationError

from icn.clients.adapter import DATA_VARIABLES, HOME_VARIABLE, SERVER_NAME, SERVER_PROGRAM, Client, Layout, text_at
from icn.clients.installer import edits, instructions
from icn.clients.installer.edits import Additions
from icn.clients.installer.files import SettingsFile
from icn.clients.installer.programs import installed_program, windows_line
from icn.errors import IcnError
from icn.repo.folders import data_home
from icn.repo.paths import refuse_link_out


class FileReceipt(BaseModel):
    clients: list[str] = []
    added: Additions = {}
    inherited: bool = False  # setup had run in another clone, so all under ICN's name is its work


class Receipt(BaseModel):
    """What setup added on this machine. Without it, `--remove` would have to guess whether an `icn` entry, an empty
    table or a whole file was there before. It is kept outside the data folder, which may differ from one run to the
    next, and holds no setting's value."""

    files: dict[str, FileReceipt] = {}
    folders: list[Path] = []

    @classmethod
    def load(cls) -> "Receipt":
        try:
            return cls.model_validate_json(SettingsFile(_receipt_path()).text or "{}")
        except ValidationError as error:
            raise IcnError(f"{_receipt_path()}, setup's own record, is damaged. Delete it and try again.") from error

    def note_missing_folders(self, path: Path) -> None:
        self.folders += [folder for folder in path.parents if not folder.exists() and folder not in self.folders]

    def save(self) -> None:
        file = SettingsFile(_receipt_path())
        self.note_missing_folders(file.path)
        file.text = self.model_dump_json(indent=2) if self.files else None
        if file.changed:
            file.save()

    def remove_empty_folders(self) -> None:
        for folder in sorted(self.folders, reverse=True):
            with suppress(OSError):
                folder.rmdir()


def _receipt_path() -> Path:
    return platformdirs.user_state_path("infinite-code-setup", appauthor=False) / "receipt.json"


class Plan:
    """`project` is the checkout whose files get committed, when the layout is a project's."""

    def __init__(self, client: Client, layout: Layout, project: Path | None) -> None:
        self._client = client
        self._layout = layout
        self._project = project
        self._receipt = Receipt.load()
        self._files: dict[Path, SettingsFile] = {}

    @property
    def changes(self) -> list[SettingsFile]:
        return [file for file in self._files.values() if file.changed]

    @property
    def has_receipt(self) -> bool:
        receipts = (self._receipt.files.get(os.path.realpath(path)) for path in self._instruction_files)
        return any(receipt and self._client.name in receipt.clients for receipt in receipts)

    def install(self) -> None:
        client, layout = self._client, self._layout
        shared = self._receipt.files.get(os.path.realpath(layout.instructions), FileReceipt())
        if self._project and (shared.inherited or self.blocks_without_receipt()):
            for path in filter(None, (layout.servers, layout.hooks, layout.instructions)):
                self._receipt.files.setdefault(os.path.realpath(path), FileReceipt(inherited=self._is_committed(path)))
        with self._adding(layout.servers) as (file, added):
            servers = file.parse(allows_comments=client.allows_comments)
            edits.add_server(servers, client, self._launch(), added)
            file.text = servers.text
        if layout.hooks:
            command = self._hook_command(servers.data[client.servers_key][SERVER_NAME])
            with self._adding(layout.hooks) as (file, added):
                file.text = self._with_hooks(file, command, added)
        overriding = [layout.overriding] if layout.overriding and instructions.has_own_text(layout.overriding) else []
        for path in (layout.instructions, *overriding):
            with self._adding(path) as (file, _):
                file.text = instructions.with_block(file.text or "")
        if layout.former and layout.former in self._instruction_files[1:]:
            self._release(layout.former)
        if layout.obsolete:
            self._open(layout.obsolete).text = None

    def remove(self, blocks_without_receipt: list[Path]) -> None:
        """A block with no receipt means that setup ran in another clone or home: all under ICN's name is its work."""
        settings = list(filter(None, (self._layout.servers, self._layout.hooks)))
        for path in [*settings, *blocks_without_receipt] if blocks_without_receipt else ():
            receipt = FileReceipt(clients=[self._client.name], added=edits.everything(self._client))
            self._receipt.files.setdefault(os.path.realpath(path), receipt)
        for path in [*settings, *self._instruction_files]:
            self._release(path)

    def blocks_without_receipt(self) -> list[Path]:
        """Ask before any client is removed, as several may share a block."""
        layout = self._layout
        usual = layout.instructions if instructions.has_block(layout.instructions) else layout.obsolete
        if not usual or self.has_receipt or os.path.realpath(usual) in self._receipt.files:
            return []
        return [path for path in (usual, layout.overriding) if path and instructions.has_block(path)]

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

    @property
    def _instruction_files(self) -> list[Path]:
        """Each that may hold the block, once: CLAUDE.md is often a link to AGENTS.md."""
        layout, by_target = self._layout, dict[str, Path]()
        for path in filter(None, (layout.instructions, layout.overriding, layout.former)):
            by_target.setdefault(os.path.realpath(path), path)
        return list(by_target.values())

    def _release(self, path: Path) -> None:
        """Take out what setup wrote there for this client, unless another still needs it."""
        receipt = self._receipt.files.get(os.path.realpath(path))
        if not receipt or self._client.name not in receipt.clients:
            return
        receipt.clients.remove(self._client.name)
        if receipt.clients:
            return
        del self._receipt.files[os.path.realpath(path)]
        if path.exists():
            file = self._open(path)
            added = (edits.everything(self._client) if receipt.inherited else {}) | receipt.added
            with file.refusing():
                self._take_out(file, added)
            if "" in added and _is_empty(file.text):
                file.text = added[""]

    def _with_hooks(self, file: SettingsFile, command: str, added: Additions) -> str:
        if script := self._client.hook_script(command):
            if file.text and not edits.scripted_hook(self._client, file.text):
                raise IcnError(f"{file.path} is not setup's own, so it was left alone. Rename it and try again.")
            return script
        hooks = file.parse_json(allows_comments=self._client.allows_comments)
        edits.add_hooks(hooks, self._client, command, added)
        return hooks.text

    def _take_out(self, file: SettingsFile, added: Additions) -> None:
        client, layout = self._client, self._layout
        if file.path == layout.hooks and client.hook_script("icn hook"):
            file.text = "" if edits.scripted_hook(client, file.text or "") else file.text
        elif file.path == layout.hooks:
            hooks = file.parse_json(allows_comments=client.allows_comments)
            edits.remove_hooks(hooks, client, added)
            file.text = hooks.text
        if file.path == layout.servers:
            servers = file.parse(allows_comments=client.allows_comments)
            edits.remove_server(servers, client, added)
            file.text = servers.text
        if file.path in self._instruction_files:
            file.text = instructions.without_block(file.text or "")

    def _launch(self) -> dict[str, Any]:
        if self._is_committed(self._layout.servers):
            return self._client.launch(SERVER_PROGRAM, {})
        moved = any(os.environ.get(name) for name in DATA_VARIABLES)  # a client started from a menu would not know
        return self._client.launch(installed_program(SERVER_PROGRAM), {HOME_VARIABLE: data_home()} if moved else {})

    def _hook_command(self, server: dict[str, Any]) -> str:
        """With the data folder that the server's entry pins, if any."""
        words = ["icn" if self._project else installed_program("icn"), "hook", *self._client.hook_flags]
        if not self._project and (pinned := text_at(self._client.launched(server)[1], HOME_VARIABLE)):
            words += ["--data", Path(pinned).as_posix()]
        return windows_line(words) if os.name == "nt" else shlex.join(words)

    def _is_committed(self, path: Path) -> bool:
        return self._project is not None and path.is_relative_to(self._project)

    def _open(self, path: Path) -> SettingsFile:
        if self._project:
            refuse_link_out(self._project, path)
        if path not in self._files:
            self._files[path] = SettingsFile(path, 0o644 if self._is_committed(path) else 0o600)
        return self._files[path]

    @contextmanager
    def _adding(self, path: Path) -> Iterator[tuple[SettingsFile, Additions]]:
        file = self._open(path)
        receipt = self._receipt.files.setdefault(os.path.realpath(path), FileReceipt())
        receipt.clients = sorted({*receipt.clients, self._client.name})
        if _is_empty(file.text):
            receipt.added[""] = file.text
        with file.refusing():
            yield file, receipt.added


def _is_empty(text: str | None) -> bool:
    return "".join((text or "").split()) in ("", "{}")
