"""Notice that a rule file has changed under the memories that were harvested from it.

Every opening of a workspace comes here, so the files are parsed, and the parser imported, only when one has changed.
"""

from __future__ import annotations

import os
import zlib
from contextlib import suppress

from icn.store import meta
from icn.store.harvested import files_cited, live_rules
from icn.workspace import Workspace
from icn.worktree.source import read_source

_FOLLOWED = "rule_files"  # in `meta`, for each checkout: a digest of the rules and files that were last compared


def follow_rule_files(ws: Workspace) -> None:
    rules = live_rules(ws.store)
    if not rules:
        return
    paths = sorted({path for rule in rules for path in files_cited(rule)})
    contents = {path: read_source(ws.checkout.root, path) for path in paths}
    # One that is there and cannot be read says nothing about its rules.
    paths = [path for path in paths if contents[path] is not None or not os.path.exists(ws.checkout.root / path)]
    seen = (ws.checkout.branch, [rule.id for rule in rules], [contents[path] for path in paths])
    key, digest = f"{_FOLLOWED} {ws.checkout.id}", str(zlib.crc32(ascii(seen).encode()))
    if meta.get(ws.store, key) == digest:
        return
    from icn.exchange.harvest.rules import changes
    from icn.knowledge.rule_files.files import read_rule_file
    from icn.store import log

    files = {}
    for path in paths:
        with suppress(ValueError):  # it is being edited, and says nothing about its rules until it is mended
            files[path] = read_rule_file(ws.checkout, path)
    events = list(changes(ws, rules, files))

    def write() -> None:
        for event in events:
            log.append(ws.store, event)
        meta.put(ws.store, key, digest)

    ws.store.write_if_free(write)
