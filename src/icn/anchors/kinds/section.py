"""An anchor on the section under a heading, in Markdown or reStructuredText."""

from __future__ import annotations

from icn.anchors.kinds._part import PartKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.anchors.parts.outline import Outline


class SectionKind(PartKind):
    @property
    def outline(self) -> type[Outline]:
        from icn.anchors.parts.sections import Sections

        return Sections


KIND = SectionKind("section")
