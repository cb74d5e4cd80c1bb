"""How the index numbers its symbols, and how a row becomes a `Symbol`.

A symbol's id packs its file's id and its slot in that file, so that a file's rows are one range in every table.
Outside this package an id is opaque.
"""

from __future__ import annotations

import sqlite3

from icn.code.model import Symbol
from icn.db import among

SLOT_BITS = 20  # slot 0 is the file's top level

COLUMNS = "f.path, s.name, s.kind, s.line, s.end_line, s.signature, s.is_test, s.deprecated, s.id"
SYMBOLS = "symbols s JOIN files f ON f.id = s.file_id"
# The same, for a query that starts from a file.
SYMBOLS_OF_FILE = f"files f CROSS JOIN symbols s ON s.id >= f.id << {SLOT_BITS} AND s.id < (f.id + 1) << {SLOT_BITS}"
AMONG = among("?")


def symbol_id(file_id: int, slot: int) -> int:
    return file_id << SLOT_BITS | slot


def file_of(symbol: int) -> int:
    return symbol >> SLOT_BITS


def id_range(file_id: int) -> tuple[int, int]:
    return symbol_id(file_id, 0), symbol_id(file_id + 1, 0) - 1


def to_symbol(row: sqlite3.Row) -> Symbol:
    """From a row that starts with `COLUMNS`."""
    return Symbol(row[0], row[1], row[2], row[3], row[4], row[5], bool(row[6]), bool(row[7]), row[8])
