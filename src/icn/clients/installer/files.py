"""A user's settings file, edited as plain text and saved the way it was found.

It prevents a one-line addition from costing the user their BOM, line ends, file mode or dotfile link, and a crash
from leaving half a file.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from icn.clients.installer.json_text import JsonDocument
from icn.clients.installer.toml_text import TomlDocument
from icn.errors import IcnError
from icn.repo.paths import rewrite

BOM = "\ufeff"
Document = JsonDocument | TomlDocument


class SettingsFile:
    """`text` has no BOM, no final line ends and, unless the file mixes them, no CRLF. None means no file."""

    def __init__(self, path: Path, new_mode: int = 0o600) -> None:
        self.path = path
        self._new_mode = new_mode
        self._target = Path(os.path.realpath(path))
        self._saved = self._read()
        whole = (self._saved or b"").decode(errors="surrogateescape")
        if "\0" in whole:
            raise IcnError(f"{path} is not UTF-8 text, so it was left alone. Save it as UTF-8 and try again.")
        self._bom = BOM if whole.startswith(BOM) else ""
        self._newline = "\r\n" if whole.count("\r\n") == whole.count("\n") > 0 else "\n"
        whole = whole.removeprefix(BOM).replace(self._newline, "\n")
        body = whole.rstrip("\r\n")
        self._ending = "\n" if self._saved is None else whole[len(body) :]
        self.original = None if self._saved is None else body
        self.text = self.original

    @property
    def changed(self) -> bool:
        return self.text != self.original

    def parse(self, *, allows_comments: bool) -> Document:
        """As its client would. Call it while `refusing`."""
        if self.path.suffix == ".toml":
            return TomlDocument(self.text or "")
        return self.parse_json(allows_comments=allows_comments)

    def parse_json(self, *, allows_comments: bool) -> JsonDocument:
        document = JsonDocument(self.text or "", lenient=allows_comments)
        if not isinstance(document.data, dict):
            raise ValueError("it does not hold a JSON object")
        return document

    @contextmanager
    def refusing(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, RecursionError) as error:
            raise IcnError(f"cannot parse {self.path}: {error}. It was left alone. Mend it and try again.") from error

    def check_writable(self) -> None:
        nearest = next(path for path in (self._target, *self._target.parents) if path.exists())
        if not os.access(nearest, os.W_OK):
            raise IcnError(f"{nearest} is read-only. Make it writable, or register ICN by hand (AGENT_SETUP.md).")

    def save(self) -> None:
        if self._read() != self._saved:
            raise IcnError(f"{self.path} changed while setup ran. Run it again.")
        try:
            if self.text is None:
                self._target.unlink()
            else:
                whole = self._bom + (self.text + self._ending).replace("\n", self._newline)
                rewrite(self._target, whole.encode(errors="surrogateescape"), self._new_mode)
        except OSError as error:
            raise IcnError(f"{self.path} cannot be written: {error.strerror}.") from error

    def _read(self) -> bytes | None:
        try:
            return self._target.read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise IcnError(f"{self.path} cannot be read: {error.strerror}.") from error
