"""What setup added on this machine, so that `--remove` can tell it from what the user had.

Without it, removal would have to guess whether an `icn` entry, an empty table or a whole file was there before.
It is kept outside the data folder, which may differ from one run to the next, and holds no setting's value.
"""

from contextlib import suppress
from pathlib import Path

import platformdirs
from pydantic import BaseModel, ValidationError

from icn.clients.files import SettingsFile
from icn.errors import IcnError

# Key path, joined by "/" ("" is the file) -> the empty container that stood there, or None if nothing did.
Additions = dict[str, str | None]


class FileReceipt(BaseModel):
    clients: list[str] = []
    added: Additions = {}


class Receipt(BaseModel):
    files: dict[str, FileReceipt] = {}
    folders: list[Path] = []

    @classmethod
    def load(cls) -> "Receipt":
        try:
            return cls.model_validate_json(SettingsFile(_path()).text or "{}")
        except ValidationError as error:
            raise IcnError(f"{_path()}, setup's own record, is damaged. Delete it and try again.") from error

    def note_missing_folders(self, path: Path) -> None:
        self.folders += [folder for folder in path.parents if not folder.exists() and folder not in self.folders]

    def save(self) -> None:
        file = SettingsFile(_path())
        self.note_missing_folders(file.path)
        file.text = self.model_dump_json(indent=2) if self.files else None
        if file.changed:
            file.save()

    def remove_empty_folders(self) -> None:
        for folder in sorted(self.folders, reverse=True):
            with suppress(OSError):
                folder.rmdir()


def _path() -> Path:
    return platformdirs.user_state_path("infinite-code-setup", appauthor=False) / "receipt.json"
