"""Read one file into the rows that the index stores for it. Its content is parsed in a worker.

No file can stop the index: one that cannot be used is recorded with the reason.
"""

from __future__ import annotations

import hashlib
import os
import re
import stat
import time
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, NamedTuple

from icn.code import bounded
from icn.code.facts import Interface
from icn.code.index import fulltext
from icn.code.index.rows import symbol_id
from icn.code.index.skipping import is_bulk_data, is_dump_name, reason_to_skip
from icn.code.model import Symbol
from icn.code.paths import is_document_path, is_test_path
from icn.languages import embeds_code, holds_dumps, language_name, language_named, may_have_bare_values
from icn.limits import SOURCE_FILE_BYTES
from icn.redact import redact_passwords
from icn.worktree.source import decode, is_binary
from icn.worktree.stamps import UNSETTLED, settled_stamp

_BULK_DATA = "data"
_BASE64 = r"[A-Za-z0-9+/]{200,}"


class FileTask(NamedTuple):
    file_id: int
    path: str
    digest: bytes = b""  # of what the index has now
    interface: bytes = b""


@dataclass(slots=True)
class FileRows:
    file_id: int
    path: str
    stamp: int = UNSETTLED
    digest: bytes = b""
    unchanged: bool = False  # only the stamp is new
    skipped: str = ""
    family: str = ""
    lines: int = 0
    symbols: list[tuple[Any, ...]] = field(default_factory=list)
    interface: bytes = b""
    sites: bytes = b""
    declarations: list[str] = field(default_factory=list)
    topics: set[int] = field(default_factory=set)  # the entries of its interface that changed
    words: fulltext.FileWords | None = None
    lack: str = ""  # why a file that was not skipped may have more than its symbols and calls show

    def gap(self) -> tuple[str, bool, bool] | None:
        """Its row of `gaps`, if it may hold code that the graph lacks."""
        if self.lack:
            return self.lack, self.lack != _BULK_DATA, True
        is_source = self.skipped not in ("", "binary", "link", "vanished") and language_name(self.path)
        return (self.skipped, False, bool(self.words)) if is_source else None


def read_files(root: str, tasks: list[FileTask]) -> list[FileRows]:
    return [_read_file(root, task) for task in tasks]


def load_parsers() -> None:
    import_module("icn.code.extraction.extract")


def skipped_file(root: str, task: FileTask, reason: str) -> FileRows:
    """The rows of a file that is not read again until it changes."""
    rows = FileRows(task.file_id, task.path, skipped=reason, digest=reason.encode())
    with suppress(OSError):
        rows.stamp = settled_stamp(os.lstat(os.path.join(root, task.path)), time.time_ns())
    return rows


def compare_file(root: str, task: FileTask) -> tuple[FileRows, bytes]:
    """Its stamp and whether it is `unchanged`, with its content. Nothing is parsed, so this needs no worker."""
    rows = FileRows(task.file_id, task.path)
    data = _load(os.path.join(root, task.path), rows)
    rows.digest = hashlib.sha1(data + rows.skipped.encode(), usedforsecurity=False).digest()
    rows.unchanged = rows.digest == task.digest
    return rows, data


def _read_file(root: str, task: FileTask) -> FileRows:
    rows, data = compare_file(root, task)
    if rows.unchanged or rows.skipped:
        return rows
    if is_binary(data):
        rows.skipped = "binary"
        return rows
    content = bounded.parse_input(language_name(task.path, data) or "", data)
    try:
        return bounded.run(_read_content, task, data, rows, content=content)
    except bounded.Overrun:
        rows.skipped = "unparsable"
        return rows


def _read_content(task: FileTask, data: bytes, rows: FileRows) -> FileRows:
    language = language_name(task.path, data)
    is_code = language is not None and not (holds_dumps(language) and is_bulk_data(task.path, data))
    rows.skipped = reason_to_skip(task.path, data) if is_code else ""
    text = re.sub(_BASE64, "", decode(data)) if embeds_code(task.path) else decode(data)
    if rows.skipped:
        rows.words = fulltext.vocabulary_of(text)
        return rows
    rows.lines = text.count("\n") + (not text.endswith("\n"))
    if is_code:
        symbols = _analyse(task, data, rows)
        text = redact_passwords(text) if may_have_bare_values(task.path, data) else text
        rows.words = fulltext.words_of_code(task.path, text, symbols, language_named(rows.family).line_comments)
    else:
        _read_text(task, data, text, rows)
    return rows


def _read_text(task: FileTask, data: bytes, text: str, rows: FileRows) -> None:
    """Any file is found by its path, and by its content unless that is data."""
    if is_dump_name(task.path):
        rows.words = fulltext.words_of_text(task.file_id, task.path, "")
    elif is_bulk_data(task.path, data):
        rows.lack = _BULK_DATA
        rows.words = fulltext.words_of_text(task.file_id, task.path, "", unsearched=redact_passwords(text))
    else:
        rows.lack = "" if is_document_path(task.path) else "no grammar"
        rows.words = fulltext.words_of_text(task.file_id, task.path, redact_passwords(text))


def _load(location: str, rows: FileRows) -> bytes:
    try:
        started = time.time_ns()
        status = os.lstat(location)
        rows.stamp = settled_stamp(status, started)
        if stat.S_ISLNK(status.st_mode):
            rows.skipped = "link"
            return os.fsencode(os.readlink(location))  # so that it changes when it is led elsewhere
        if not stat.S_ISREG(status.st_mode):
            rows.skipped = "unreadable"
        elif status.st_size > SOURCE_FILE_BYTES:
            rows.skipped = "oversized"
        else:
            with open(location, "rb", buffering=0) as file:
                return file.readall()
    except OSError as error:
        rows.skipped = "vanished" if isinstance(error, FileNotFoundError) else "unreadable"
        if os.access(location, os.R_OK):  # the cause may pass with no change to the file, as another's lock does
            rows.stamp = UNSETTLED
    return b""


def _analyse(task: FileTask, data: bytes, rows: FileRows) -> list[Symbol]:
    # Late: a call that finds nothing changed has no use for tree-sitter.
    from icn.code.extraction.extract import extract
    from icn.code.parsing import parse

    parsed = parse(task.path, data, graph=True)
    assert parsed
    previous = Interface.unpack(task.interface)
    facts = extract(parsed, previous)
    base = symbol_id(task.file_id, 0)
    symbols = [Symbol(task.path, "", "module", 1, rows.lines, is_test=is_test_path(task.path), id=base)]
    for definition, slot in zip(parsed.definitions, facts.slots, strict=True):
        object.__setattr__(definition.symbol, "id", base + slot)  # nobody else has it, and a copy costs much
        symbols.append(definition.symbol)
    parents = [None, *(base + slot for slot in facts.parents)]
    rows.symbols = [
        (s.id, task.file_id, parent, s.name, s.short_name, s.kind, s.line, s.end_line, s.signature,
         int(s.is_test), int(s.deprecated))  # sqlite3 binds a bool several times slower
        for s, parent in zip(symbols, parents, strict=True)
    ]  # fmt: skip
    rows.lack = "half-parsed" if parsed.has_errors else ""
    rows.family = parsed.language.family
    rows.interface, rows.sites = facts.interface.pack(), facts.sites.pack()
    rows.declarations = facts.declarations
    if task.interface:
        rows.topics = facts.interface.changed_topics(task.path, previous)
    return symbols
