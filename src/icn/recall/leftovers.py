"""Where code still writes a name that a change renamed or removed.

The graph cannot say: a call of a name that is gone has no edge, so a half-done rename would look complete.
"""

from __future__ import annotations

from icn.code.index import graph
from icn.code.usages import Usage, is_distinctive, usages_of_text
from icn.languages import language_for
from icn.recall.differences import Differences
from icn.workspace import Workspace

_MOST_NAMES = 20
_MOST_FILES = 20  # read for each name


def leftovers(ws: Workspace, differences: Differences) -> list[tuple[str, Usage]]:
    """Only of names that nothing defines now, and that a local variable is unlikely to have."""
    gone = (it.formerly or it.region for it in differences.listed if it.formerly or it.what == "removed")
    families = {
        region.place.short_name: _family(region.place.path)
        for region in gone
        if region.place.symbol and region.kind != "test" and is_distinctive(region.place.short_name)
    }
    undefined = [name for name in families if not graph.find(ws.index, name)] if ws.index.ready else []
    return [
        (name, usage)
        for name in undefined[:_MOST_NAMES]
        for usage in usages_of_text(ws.index, name, _MOST_FILES).found
        if _family(usage.symbol.path) == families[name]
    ]


def _family(path: str) -> str:
    language = language_for(path)
    return language.family if language else ""
