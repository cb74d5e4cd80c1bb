"""Notice that another ICN has last read this store, so that what that one could only keep is projected now.

A reader is known by the source that defines its events, so whoever adds a field or a kind of anchor has no number to
raise. The source is read and not imported, since every call comes here and most have no event to read.
"""

from __future__ import annotations

import pkgutil

from icn.anchors.kinds import all_kinds
from icn.store import meta, shared
from icn.store.connection import Store
from icn.worktree.stamps import digest_of

_READER = "reader"  # in `meta`: the one that last caught up
_DEFINITIONS = ("store/events.py", "anchors/model.py")


def catch_up(store: Store) -> str:
    """After an upgrade, project the log again and have `.icn/` read again. Returns the reader."""
    sources = (pkgutil.get_data("icn", path) or b"" for path in _DEFINITIONS)
    reader = digest_of(b"".join(sources) + " ".join(sorted(all_kinds())).encode())

    def read_again() -> None:
        from icn.store import log

        log.project_again(store)
        shared.set_unsure_files(store, shared.file_names(store))
        meta.put(store, _READER, reader)

    last = meta.get(store, _READER)
    return reader if last == reader or store.write_if_free(read_again, wait_s=1) else last or ""
