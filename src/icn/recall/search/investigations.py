"""Remember what a search found, so that `expand` works after a restart and from another command.

It is cache: only the latest are kept, and losing one costs a second search. It holds places and ids, never the
question or a memory's text, so erasing a memory leaves no trace here.
"""

from __future__ import annotations

import hashlib
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from icn.errors import IcnError
from icn.recall.search.intent import Intent
from icn.repo import folders
from icn.repo.checkout import Checkout

MOST_KEPT = 100  # for each checkout
_FOLDER = "investigations"
_PLACES = ("shown", "further")
_ID = re.compile(r"i[0-9a-f]{8}")


class FoundCode(NamedTuple):
    root: str
    path: str
    symbol: str
    line: int
    end_line: int


class Investigation(NamedTuple):
    intent: Intent
    roots: list[str]
    shown: list[FoundCode]
    further: list[FoundCode]
    memories: dict[str, list[str]]  # by root, the ids of the matches under no capsule

    @property
    def id(self) -> str:
        return _id_of(self.to_json())

    def to_json(self) -> bytes:
        places = {name: [it._asdict() for it in getattr(self, name)] for name in _PLACES}
        return json.dumps(self._asdict() | places).encode()

    @classmethod
    def from_json(cls, saved: bytes) -> Investigation:
        fields = json.loads(saved)
        return cls(**fields | {name: [FoundCode(**it) for it in fields[name]] for name in _PLACES})


def _id_of(saved: bytes) -> str:
    return f"i{hashlib.sha256(saved).hexdigest()[:8]}"


def save(checkout: Checkout, investigation: Investigation) -> None:
    folder = checkout.cache / _FOLDER
    with suppress(OSError):  # a full disk must not cost the answer itself
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / investigation.id).write_bytes(investigation.to_json())
        saved = list(folder.iterdir())
        if len(saved) > MOST_KEPT:
            for old in sorted(saved, key=lambda file: file.stat().st_mtime_ns)[: -MOST_KEPT * 3 // 4]:
                old.unlink()


def load(investigation_id: str) -> Investigation:
    """From whichever checkout's cache has it, since a search of several roots belongs to none of them."""
    wanted = investigation_id.strip().lower()
    if not wanted:
        raise IcnError('Give investigation_id, from the first lines of an earlier investigate(query="…").')
    if _ID.fullmatch(wanted):
        for file in Path(folders.cache_folder("")).glob(f"*/*/{_FOLDER}/{wanted}"):
            with suppress(OSError):
                if _id_of(saved := file.read_bytes()) == wanted:  # or it is damaged
                    return Investigation.from_json(saved)
    raise IcnError(
        f"No investigation has the id {investigation_id[:40]!r}: it is mistyped, or old enough to have been dropped. "
        'Search again with investigate(query="…"), and use the id that it gives.'
    )
