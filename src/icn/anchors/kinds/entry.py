"""An anchor on an entry of a map that is written out in the code."""

from __future__ import annotations

from icn.anchors.kinds._part import PartKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.anchors.parts.outline import Outline


class EntryKind(PartKind):
    @property
    def outline(self) -> type[Outline]:
        from icn.anchors.parts.entries import Entries

        return Entries


KIND = EntryKind("entry")
