"""The code's half of the exported graph: folders, files and symbols as one tree, and the edges across it.

It holds names and places, never source. Files that are not code are left out unless a memory is on them.
"""

from __future__ import annotations

import posixpath
from collections import defaultdict

from icn.code import graph
from icn.code.model import Symbol
from icn.exchange.formats import Json
from icn.knowledge.memories import Placement
from icn.knowledge.workspace import Workspace
from icn.redact import redact


def edge(kind: str, source: str, target: str, **marks: bool) -> Json:
    return {"kind": kind, "source": source, "target": target, **marks}


class CodeGraph:
    def __init__(self, ws: Workspace, *, include_deleted: bool) -> None:
        self.nodes: list[Json] = []
        self.edges: list[Json] = []
        self.callers: defaultdict[str, list[str]] = defaultdict(list)  # the certain ones
        self._present = set(ws.index.files())
        self._include_deleted = include_deleted
        self._by_path = {"": self._add("repository", ws.checkout.name or ws.checkout.root.name, "")}
        self._by_name: defaultdict[tuple[str, str], list[Json]] = defaultdict(list)

        ids = {symbol.id: self._symbol(symbol) for symbol in graph.all_symbols(ws.index)}
        for found in graph.all_edges(ws.index):
            source, target = ids.get(found.source), ids.get(found.target)
            if source and target:  # another process may have updated the index in between
                self.edges.append(edge(found.kind, source, target, **({} if found.certain else {"certain": False})))
                if found.kind == "CALLS" and found.certain:
                    self.callers[target].append(source)

    def node_of(self, anchor: Placement) -> str | None:
        """An anchor's symbol; failing that its file, if that is still there."""
        if anchor.status == "ORPHANED" and anchor.symbol and self._include_deleted:
            return self._deleted(Symbol(anchor.path, anchor.symbol, "symbol", anchor.line, anchor.end_line))
        if anchor.status != "ORPHANED" and (namesakes := self._by_name.get((anchor.path, anchor.symbol))):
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

    def _deleted(self, symbol: Symbol) -> str:
        if known := self._by_name.get((symbol.path, symbol.name)):
            return str(known[0]["id"])
        node_id = self._symbol(symbol, deleted=True)
        self.edges.append(edge("DEFINES", self._by_path[symbol.path], node_id, historical=True))
        return node_id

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
