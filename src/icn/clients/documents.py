"""Parse a client's settings as that client does, and name the file when that fails."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from icn.clients.files import SettingsFile
from icn.clients.json_text import JsonDocument
from icn.clients.layouts import Layout
from icn.clients.toml_text import TomlDocument
from icn.errors import IcnError

Document = JsonDocument | TomlDocument


def parse(file: SettingsFile, layout: Layout) -> Document:
    if file.path.suffix == ".toml":
        return TomlDocument(file.text or "")
    return parse_json(file, lenient=layout.allows_comments)


def parse_json(file: SettingsFile, *, lenient: bool = False) -> JsonDocument:
    document = JsonDocument(file.text or "", lenient=lenient)
    if not isinstance(document.data, dict):
        raise ValueError("it does not hold a JSON object")
    return document


@contextmanager
def refusing(file: SettingsFile) -> Iterator[None]:
    try:
        yield
    except (ValueError, RecursionError) as error:
        raise IcnError(f"cannot parse {file.path}: {error}. It was left alone. Mend it and try again.") from error


def lookup(data: Any, *key: str) -> Any:
    """The value at that key, or None."""
    for part in key:
        data = data.get(part) if isinstance(data, dict) else None
    return data
