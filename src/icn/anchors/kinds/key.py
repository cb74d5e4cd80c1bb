"""An anchor on a key in TOML, JSON, YAML or INI. It is compared by value."""

from __future__ import annotations

from icn.anchors.kinds._part import PartKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.anchors.parts.outline import Outline


class KeyKind(PartKind):
    @property
    def outline(self) -> type[Outline]:
        from icn.anchors.parts.keys import Keys

        return Keys


KIND = KeyKind("key")
