"""What the served page shows and does. Each request opens the repository afresh, so a reload is never stale."""

from __future__ import annotations

from dataclasses import dataclass, field
from threading import Lock

from icn.exchange import graph, importing, sources
from icn.exchange.formats import Json
from icn.store import history, placements
from icn.tools.session import Call
from icn.trust.vouching import diff_since_vouched
from icn.web import page
from icn.workspace import Workspace


@dataclass
class Site:
    root: str
    include_deleted: bool = False
    _page: tuple[object, bytes] = (None, b"")  # and the state that it shows
    _lock: Lock = field(default_factory=Lock)

    def page(self) -> bytes:
        with self._lock, Call(self.root) as call:
            ws = call.open()
            state = (ws.index.generation, ws.checkout.branch, ws.checkout.head, history.size(ws.store))
            if self._page[0] != state:
                data = graph.build(ws, include_deleted=self.include_deleted)
                self._page = state, page.render(data, _diffs(ws))
            return self._page[1]

    def import_file(self, name: str, content: bytes, *, preview: bool) -> Json:
        with self._lock, Call(self.root) as call:
            ws = call.open()
            report = importing.bring_in(ws, [sources.read_upload(ws, name, content)], preview=preview)
        return {"text": "\n".join(report.refused or report.lines()), "changes": report.changes}


def _diffs(ws: Workspace) -> dict[str, str]:
    return {anchor_id: diff_since_vouched(ws, anchor_id) for anchor_id in placements.stale_anchor_ids(ws.store)}
