"""An anchor on a whole file. It is followed as a symbol is, with the file's name for its own."""

from __future__ import annotations

from icn.anchors.kinds.symbol import SymbolKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.anchors.kinds import Located


class FileKind(SymbolKind):
    is_symbol = False
    is_whole_file = True

    def label(self, at: Located) -> str:
        return at.path

    def covers(self, at: Located, first: int, last: int) -> bool:
        return True


KIND = FileKind("file")
