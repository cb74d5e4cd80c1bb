"""The code's half of the exported graph: folders, files and symbols as one tree, and the edges across it.

It holds names and places, never source. Files that are not code are left out unless a memory is on them.
"""

from __future__ import annotations

import posixpath
from collections import defaultdict

from icn.anchors.kinds import kind_of
from icn.anchors.model import Place
from icn.code.index import graph
from icn.code.model import Symbol
from icn.exchange.graph_format import CodeNode, CodeType, Edge
from icn.knowledge import tombstones
from icn.languages.record import FIELD
from icn.redact import redact
from icn.store import code_history
from icn.store.placements import Placement
from icn.workspace import Workspace


class CodeGraph:
    def __init__(self, ws: Workspace, *, include_deleted: bool) -> None:
        self.nodes: list[CodeNode] = []
        self.edges: list[Edge] = []
        self.callers: defaultdict[str, list[str]] = defaultdict(list)  # the certain ones
        self._present = set(ws.index.files())
        self._by_path = {"": self._add("repository", ws.checkout.name or ws.checkout.root.name, "")}
        self._by_name: defaultdict[tuple[str, str], list[CodeNode]] = defaultdict(list)

        ids = {symbol.id: self._symbol(symbol) for symbol in graph.all_symbols(ws.index) if symbol.kind != FIELD}
        for found in graph.all_edges(ws.index):
            source, target = ids.get(found.source), ids.get(found.target)
            if source and target:  # another process may have updated the index in between
                self.edges.append(Edge(kind=found.kind, source=source, target=target))
                if not found.certain:
                    self.edges[-1]["certain"] = False
                elif found.kind == "CALLS":
                    self.callers[target].append(source)
        if include_deleted:
            self._add_the_past(ws)

    def node_of(self, anchor: Placement) -> str | None:
        """An anchor's symbol; failing that its file, if that is still there."""
        is_lost = anchor.status == "ORPHANED"
        namesakes = [node for node in self._by_name[anchor.path, anchor.symbol] if ("deleted" in node) == is_lost]
        if namesakes:
            return min(namesakes, key=lambda node: abs(node["line"] - anchor.line))["id"]
        if anchor.symbol and not is_lost and anchor.path in self._present:
            # Of fields, keys, entries and sections, only those that carry a memory are drawn.
            kind = FIELD if kind_of(anchor.scope).is_symbol else anchor.scope
            part = self._symbol(Symbol(anchor.path, anchor.symbol, kind, anchor.line, anchor.end_line))
            self.edges.append(Edge(kind="DEFINES", source=self._place("file", anchor.path), target=part))
            return part
        return self._place("file", anchor.path) if anchor.path in self._present else None

    def _symbol(self, symbol: Symbol) -> str:
        file = self._place("file", symbol.path)
        if not symbol.name:
            return file
        name = redact(symbol.name) if " " in symbol.name else symbol.name  # a test's title is free text
        node_id = self._add("test" if symbol.is_test else "symbol", name, symbol.path)
        self.nodes[-1].update({"kind": symbol.kind, "line": symbol.line, "end_line": symbol.end_line})
        self._by_name[symbol.path, symbol.name].append(self.nodes[-1])
        return node_id

    def _add_the_past(self, ws: Workspace) -> None:
        """Deleted symbols, and the edges that ended with them."""
        stones = [
            stone
            for stone in code_history.tombstones(ws.store)
            if stone.kind != FIELD and not self._by_name[stone.path, stone.symbol]
        ]
        commits = tombstones.removing_commits(ws, stones)
        for stone in sorted(stones, key=lambda stone: (stone.path, stone.symbol)):
            symbol = Symbol(stone.path, stone.symbol, stone.kind, stone.line, stone.end_line)
            node_id = self._symbol(symbol)
            if stone.symbol:
                self.nodes[-1].update({"deleted": True, "removed_in": commits.get(stone, "")})
            owner = self._named(Place(stone.path, stone.place.owner)) or self._by_path[stone.path]
            self.edges.append(Edge(kind="DEFINES", source=owner, target=node_id, historical=True))
        for past in code_history.dated_edges(ws.store):
            source, target = self._named(past.source), self._named(past.target)
            if past.status == "HISTORICAL" and source and target:
                self.edges.append(Edge(kind=past.kind, source=source, target=target, historical=True))

    def _named(self, place: Place) -> str | None:
        if not place.symbol:
            return self._by_path.get(place.path)
        return next((node["id"] for node in self._by_name[place.path, place.symbol]), None)

    def _place(self, type_: CodeType, path: str) -> str:
        if path not in self._by_path:
            folder, name = posixpath.split(path)
            parent = self._place("folder", folder)
            self._by_path[path] = self._add(type_, name, path)
            if type_ == "file" and path not in self._present:
                self.nodes[-1]["deleted"] = True
            self.edges.append(Edge(kind="CONTAINS", source=parent, target=self._by_path[path]))
        return self._by_path[path]

    def _add(self, type_: CodeType, name: str, path: str) -> str:
        node_id = f"N{len(self.nodes)}"  # a memory's id has no capital, so no file from outside can take this one
        self.nodes.append({"id": node_id, "type": type_, "name": name, "path": path})
        return node_id
