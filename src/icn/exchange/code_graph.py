"""The code's half of the exported graph: folders, files and symbols as one tree, and the edges across it.

It holds names and places, never source. Files that are not code are left out unless a memory is on them.
"""

from __future__ import annotations

import posixpath
from collections import defaultdict

from icn.anchors.model import Place
from icn.code.index import graph
from icn.code.model import Symbol
from icn.exchange.formats import Json
from icn.knowledge import tombstones
from icn.redact import redact
from icn.store.memories import Placement
from icn.workspace import Workspace


def edge(kind: str, source: str, target: str, **marks: bool) -> Json:
    return {"kind": kind, "source": source, "target": target, **marks}


class CodeGraph:
    def __init__(self, ws: Workspace, *, include_deleted: bool) -> None:
        self.nodes: list[Json] = []
        self.edges: list[Json] = []
        self.callers: defaultdict[str, list[str]] = defaultdict(list)  # the certain ones
        self._present = set(ws.index.files())
        self._by_path = {"": self._add("repository", ws.checkout.name or ws.checkout.root.name, "")}
        self._by_name: defaultdict[tuple[str, str], list[Json]] = defaultdict(list)

        ids = {symbol.id: self._symbol(symbol) for symbol in graph.all_symbols(ws.index)}
        for found in graph.all_edges(ws.index):
            source, target = ids.get(found.source), ids.get(found.target)
            if source and target:  # another process may have updated the index in between
                self.edges.append(edge(found.kind, source, target, **({} if found.certain else {"certain": False})))
                if found.kind == "CALLS" and found.certain:
                    self.callers[target].append(source)
        if include_deleted:
            self._add_the_past(ws)

    def node_of(self, anchor: Placement) -> str | None:
        """An anchor's symbol; failing that its file, if that is still there."""
        is_lost = anchor.status == "ORPHANED"
        namesakes = [node for node in self._by_name[anchor.path, anchor.symbol] if ("deleted" in node) == is_lost]
        if namesakes:
            return str(min(namesakes, key=lambda node: abs(node["line"] - anchor.line))["id"])
        return self._place("file", anchor.path) if anchor.path in self._present else None

    def _symbol(self, symbol: Symbol, **marks: object) -> str:
        file = self._place("file", symbol.path)
        if not symbol.name:
            return file
        name = redact(symbol.name) if " " in symbol.name else symbol.name  # a test's title is free text
        details = {"kind": symbol.kind, "line": symbol.line, "end_line": symbol.end_line, **marks}
        node_id = self._add("test" if symbol.is_test else "symbol", name, symbol.path, **details)
        self._by_name[symbol.path, symbol.name].append(self.nodes[-1])
        return node_id

    def _add_the_past(self, ws: Workspace) -> None:
        """Deleted symbols, and the edges that ended with them."""
        stones = [stone for stone in tombstones.every(ws) if not self._by_name[stone.path, stone.symbol]]
        commits = tombstones.removing_commits(ws, stones)
        for stone in sorted(stones, key=lambda stone: (stone.path, stone.symbol)):
            symbol = Symbol(stone.path, stone.symbol, stone.kind, stone.line, stone.end_line)
            node_id = self._symbol(symbol, deleted=True, removed_in=commits.get(stone, ""))
            owner = self._named(Place(stone.path, stone.place.owner)) or self._by_path[stone.path]
            self.edges.append(edge("DEFINES", owner, node_id, historical=True))
        for past in tombstones.dated_edges(ws):
            source, target = self._named(past.source), self._named(past.target)
            if past.status == "HISTORICAL" and source and target:
                self.edges.append(edge(past.kind, source, target, historical=True))

    def _named(self, place: Place) -> str | None:
        if not place.symbol:
            return self._by_path.get(place.path)
        return next((node["id"] for node in self._by_name[place.path, place.symbol]), None)

    def _place(self, type_: str, path: str) -> str:
        if path not in self._by_path:
            folder, name = posixpath.split(path)
            parent = self._place("folder", folder)
            marks = {"deleted": True} if type_ == "file" and path not in self._present else {}
            self._by_path[path] = self._add(type_, name, path, **marks)
            self.edges.append(edge("CONTAINS", parent, self._by_path[path]))
        return self._by_path[path]

    def _add(self, type_: str, name: str, path: str, **details: object) -> str:
        node_id = f"N{len(self.nodes)}"  # a memory's id has no capital, so no file from outside can take this one
        self.nodes.append({"id": node_id, "type": type_, "name": name, "path": path, **details})
        return node_id
