"""Keep the calls that `icn probe` saw true of the working tree: each counts while its caller has the code that ran.

Code is compared as for an anchor, so a comment, a formatter or an edit elsewhere in the file ends nothing.
"""

from __future__ import annotations

from icn.anchors.kinds.symbol import KIND as SYMBOL
from icn.anchors.regions import SourceFile
from icn.code.index.observed import Fingerprints
from icn.workspace import Workspace
from icn.worktree.source import read_source


def refresh_observations(ws: Workspace) -> None:
    ws.index.observed.refresh(lambda path: fingerprints_in(ws, path))


def fingerprints_in(ws: Workspace, path: str) -> Fingerprints:
    file = SourceFile(path, read_source(ws.checkout.root, path) or b"")

    def fingerprint(name: str, line: int) -> str:
        region = SYMBOL.region_at(file, name, line)
        return f"{region.fingerprint.content} {region.fingerprint.details}" if region else ""

    return fingerprint
