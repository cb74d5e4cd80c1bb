"""What the served page shows and does. Each request reads the knowledge afresh, so nothing erased is served again.

Only the code's half of the graph is kept between requests: it is the slow half, and a write does not change it.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from threading import Lock

from icn.errors import IcnError
from icn.exchange import graph, importing, markdown, sources
from icn.exchange.code_graph import CodeGraph
from icn.exchange.formats import Json
from icn.exchange.graph_format import Graph
from icn.limits import IMPORT_BYTES, MB
from icn.store import memories, shared
from icn.tools.session import Call
from icn.web import desk, page
from icn.workspace import Workspace


@dataclass
class Site:
    root: str
    include_deleted: bool = False
    _code: tuple[str, CodeGraph] | None = None  # after the state that it shows
    _lock: Lock = field(default_factory=Lock)

    def page(self) -> bytes:
        with self._lock, Call(self.root) as call:
            return page.render(*self._data(call.open()))

    def import_file(self, name: str, content: bytes, accept: Collection[str], *, preview: bool) -> Json:
        with self._lock:
            with Call(self.root) as call:
                ws = call.open()
                source = sources.read_upload(ws, name, content)
                report = importing.bring_in(ws, [source], preview=preview, accept=accept)
            return {
                "text": "\n".join(report.refused or report.lines()),
                "changes": report.changes,
                "choices": {id_: str(change) for id_, change in report.held_back.items()},
                "knowledge": None if preview else self._knowledge(),
            }

    def settle(self, content: bytes) -> Json:
        """A refusal comes with the knowledge too, since its cause may be that the page is behind."""
        request = desk.Settling.read(content)
        with self._lock:
            try:
                text, changes = desk.settle(self.root, request), len(request.seen)
            except IcnError as error:
                text, changes = str(error), 0
            return {"text": text, "changes": changes, "knowledge": self._knowledge()}

    def _knowledge(self) -> Json:
        """All that a page needs after a write, if it has the same code."""
        with Call(self.root) as call:
            data, served = self._data(call.open())
        nodes = [node for node in data["nodes"] if node["type"] == "memory"]
        edges = [edge for edge in data["edges"] if edge["source"] in served["memories"]]
        return {"graph": {**data, "nodes": nodes, "edges": edges}, "markdown": markdown.render(data), "served": served}

    def _data(self, ws: Workspace) -> tuple[Graph, Json]:
        state = f"{ws.index.generation} {ws.checkout.branch} {ws.checkout.head}"
        if not self._code or self._code[0] != state:
            self._code = state, CodeGraph(ws, include_deleted=self.include_deleted)
        code = self._code[1]
        data = graph.on_code(ws, code)
        ids = [node["id"] for node in data["nodes"] if node["type"] == "memory"]
        return data, {
            "code": f"{state} {len(code.nodes)}",  # a memory on a key or a field adds a node
            "memories": desk.dossiers(ws, memories.load(ws.store, ids)),
            "shared": sorted(shared.memory_ids(ws.store)),
            "import_mb": IMPORT_BYTES // MB,
            "import_bytes": IMPORT_BYTES,
        }
