"""Read memway's `.coord/`, where notes are filed under a short hash of their symbol's name.

Its index from hash to name is often not committed, so the hashes of our own symbols are computed too. Six digits
collide, and a note whose hash fits two symbols is left unanchored rather than put on the wrong one.
"""

from __future__ import annotations

import hashlib
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field, TypeAdapter

from icn.anchors.model import CodeSnapshot
from icn.code.index import graph
from icn.code.model import Symbol
from icn.exchange import formats
from icn.exchange.foreign.notes import UNDATED, Moment, Note, Row, place_of, read_rows
from icn.exchange.formats import Refusal
from icn.workspace import Workspace

FOLDER = ".coord"

_KINDS = {"notes": "warning", "design": "rationale", "docs": "rationale", "history": "note"}


class _Entry(Row):
    ts: Moment = UNDATED
    author: str = ""
    text: str = ""
    reaffirms: object = None


class _Rename(Row):
    old: list[str] | str = Field(default_factory=list)
    new: list[str] | str = Field(default_factory=list)


class _Coordinate(Row):
    qualname: str = ""
    path: str = ""


def is_store(folder: Path) -> bool:
    return folder.name.lower() == FOLDER or any(folder.glob("meta/C-*/*.jsonl"))


def read_store(ws: Workspace, folder: Path, within: Path, skipped: list[str]) -> list[Note]:
    renames = _renames(folder, within, skipped)
    origins = {new: old for old, new in renames.items()}
    channels: dict[tuple[str, str], dict[tuple[object, str], _Entry]] = defaultdict(dict)
    for path in sorted(folder.glob("meta/*/*.jsonl")):
        if path.stem.lower() in _KINDS:
            # A rename copies the notes, so the same one can be in several folders.
            entries = channels[_follow(renames, path.parent.name), path.stem.lower()]
            rows = read_rows(path, within, _Entry, skipped)
            entries |= {(row.ts, row.text): row for row in rows if row.text and not row.reaffirms}

    index, places = _index(folder, within, skipped), _places(ws)
    notes = []
    for (coordinate, channel), entries in channels.items():
        listed, found = index.get(coordinate, _Coordinate()), places.get(coordinate, {})
        if listed.qualname:
            found = places.get(_coordinate(listed.qualname), {})
            found = {name: snapshot for name, snapshot in found.items() if name == listed.qualname}
        place = next(iter(found.values())) if len(found) == 1 else _by_name(ws, listed)
        unresolved, previous = "" if place else listed.qualname or coordinate, ""
        for entry in sorted(entries.values(), key=lambda entry: entry.ts):
            key = f"memway {_follow(origins, coordinate)} {channel} {entry.ts.timestamp()} {entry.text}"
            text = entry.text
            notes.append(
                Note(key, _KINDS[channel], text, text, entry.ts, entry.author, place, unresolved, (), previous)
            )
            previous = key
    return notes


def _renames(folder: Path, within: Path, skipped: list[str]) -> dict[str, str]:
    def listed(coordinates: list[str] | str) -> list[str]:
        return [coordinates] if isinstance(coordinates, str) else coordinates

    renames: dict[str, str] = {}
    for path in folder.glob("lineage/lineage.jsonl"):
        for row in read_rows(path, within, _Rename, skipped):
            if len(listed(row.new)) == 1:
                (new,) = listed(row.new)
                renames.pop(new, None)  # renamed back
                renames |= {old: new for old in listed(row.old) if old != new}
    return renames


def _follow(steps: dict[str, str], coordinate: str) -> str:
    seen = {coordinate}
    while (following := steps.get(coordinate, coordinate)) not in seen:
        seen.add(coordinate := following)
    return coordinate


def _index(folder: Path, within: Path, skipped: list[str]) -> dict[str, _Coordinate]:
    path = folder / "index" / "coordinates.json"
    try:
        with formats.refusing():
            return (
                TypeAdapter(dict[str, _Coordinate]).validate_python(formats.read_json(path, within))
                if path.exists()
                else {}
            )
    except Refusal as refusal:
        skipped.append(f"index/coordinates.json: it {refusal}")
        return {}


def _by_name(ws: Workspace, listed: _Coordinate) -> CodeSnapshot | None:
    """The symbol that ends its qualified name: in the listed file, or the only one of that name if it has moved."""
    stem = posixpath.splitext(posixpath.basename(listed.path))[0]
    _, found, name = f".{listed.qualname}".partition(f".{stem}.")
    symbols = [symbol for symbol in graph.find(ws.index, name) if symbol.name == name] if found else []
    symbols = [symbol for symbol in symbols if symbol.path == listed.path] or symbols
    return place_of(symbols[0]) if len(symbols) == 1 else None


def _coordinate(qualified_name: str) -> str:
    return f"C-{hashlib.sha256(qualified_name.encode(errors='replace')).hexdigest()[:6]}"


def _places(ws: Workspace) -> dict[str, dict[str, CodeSnapshot]]:
    """Our own code by coordinate, then by qualified name."""
    places: dict[str, dict[str, CodeSnapshot]] = defaultdict(dict)
    for path in ws.index.files():
        for name, snapshot in _qualified_names(path, graph.symbols_in(ws.index, path)):
            places[_coordinate(name)][name] = snapshot
    return places


def _qualified_names(path: str, symbols: list[Symbol]) -> Iterator[tuple[str, CodeSnapshot]]:
    module, extension = posixpath.splitext(path)
    module = module.replace("/", ".")
    if symbols:
        yield module, CodeSnapshot("file", path)
    seen: Counter[str] = Counter()
    for symbol in filter(lambda symbol: symbol.name, symbols):
        is_java_method = extension == ".java" and symbol.kind not in ("class", "constant") and "(" in symbol.signature
        name = f"{module}.{symbol.name}" + (f"/{_parameter_count(symbol)}" if is_java_method else "")
        seen[name] += 1
        yield name + (f"#{seen[name]}" if seen[name] > 1 else ""), place_of(symbol)


def _parameter_count(symbol: Symbol) -> int:
    """Commas inside type arguments and annotations separate no parameters."""
    parameters = symbol.signature.partition(f"{symbol.short_name}(")[2] or symbol.signature.partition("(")[2]
    depth, count = 0, int(not parameters.lstrip().startswith(")"))
    for character in parameters:
        depth += (character in "(<[{") - (character in ")>]}")
        if depth < 0:
            break
        count += character == "," and not depth
    return count
