"""What 10,000 memories cost on Django: a warm query with and without them, an edit, a rename and a deletion.

The two stores are queried in turn, each by its own server, so that a busy machine slows both alike.
With the argument `queries` it measures only those, and saves most of its time: it notes no lookalikes of the code,
which only a move needs.
"""

import os
import random
import statistics
import sys
import time
from unittest import mock

from harness import Server, report, scratch_release

from icn.anchors.kinds.symbol import SymbolKind
from icn.anchors.regions import SourceFile
from icn.code.model import Target
from icn.store import log
from icn.store.events import Event, NewMemory, new_id
from icn.trust import judging
from icn.trust.refresh import refresh
from icn.trust.vouching import capture

MEMORIES = 10_000
EDITED = "django/db/models/query.py"
QUERIES = ["queryset filter", "csrf token rotation", "migration autodetector renames", "cache key", "template loader"]
CLAIMS = ["must stay idempotent", "must not touch the database", "is called with the lock held", "never returns None"]


def remember_many(repo, count=MEMORIES, paths="*.py", severities=("high",)):
    """One invariant on each of `count` functions and methods, drawn from those paths."""
    files = (SourceFile(path, (repo.root / path).read_bytes()) for path in repo.git("ls-files", paths).splitlines())
    symbols = [found.symbol for file in files if file.parsed for found in file.parsed.definitions]
    rng = random.Random(0)
    chosen = rng.sample([symbol for symbol in symbols if symbol.kind in ("function", "method")], count)
    chosen.sort(key=lambda symbol: symbol.path)
    for start in range(0, count, 200):
        with repo.session() as call:
            ws, event = call.open(), Event(type="record", authority="agent")
            for symbol in chosen[start : start + 200]:
                claim, memory_id = f"{symbol.name} {rng.choice(CLAIMS)}", new_id("m")
                severity = rng.choice(severities)
                event.memories.append(
                    NewMemory(memory_id=memory_id, kind="invariant", title=claim, body=claim, severity=severity)
                )
                event.vouch(memory_id, capture(ws, Target("symbol", symbol.path, symbol.line, symbol.end_line, symbol)))
            log.append(ws.store, event)
    return chosen


def timed(work, *args, **arguments):
    start = time.perf_counter()
    work(*args, **arguments)
    return 1000 * (time.perf_counter() - start)


def warm_queries(repo):
    empty = os.environ | {"INFINITE_CODE_HOME": str(repo.root.parent / "no-memories")}
    with Server(repo.root, env=empty) as without, Server(repo.root) as full:
        times = {without: [], full: []}
        for server in times:
            server.open()
        for query in QUERIES * 7:
            for server, taken in times.items():
                taken.append(timed(server.text, "investigate", query=query))
    without, full = (round(statistics.median(taken[len(QUERIES) :]), 1) for taken in times.values())
    return {
        "warm query, no memories, ms": without,
        "warm query, 10,000 memories, ms": full,
        "ratio (target: at most 1.5)": round(full / without, 2),
    }


def next_call(repo):
    """The milliseconds that the next call spends on trust, and the paths of the anchors that it judges."""
    with repo.session() as call, mock.patch.object(judging, "judge", wraps=judging.judge) as judge:
        with mock.patch("icn.exchange.opening.refresh"):
            ws = call.open()
        return round(timed(refresh, ws), 1), [judged.args[0][0].path for judged in judge.call_args_list]


def only_queries():
    with scratch_release() as repo, mock.patch.object(SymbolKind, "twins", lambda *_: ()):
        remember_many(repo)
        report(warm_queries(repo))


def main():
    with scratch_release() as repo:
        chosen = remember_many(repo)
        queries = warm_queries(repo)
        idle_ms, _ = next_call(repo)
        repo.replace(EDITED, "MAX_GET_RESULTS = 21", "MAX_GET_RESULTS = 22")
        edit_ms, paths = next_call(repo)
        repo.git("mv", "django/db", "django/database")
        rename_ms, moved = next_call(repo)
        unverified = repo.call("investigate", action="verify")["total"]
        repo.git("rm", "-rq", "django/forms")
        delete_ms, orphaned = next_call(repo)
        report(
            queries
            | {
                "trust when nothing changed, ms": idle_ms,
                "trust after one edit, ms": edit_ms,
                "anchors in the edited file": sum(symbol.path == EDITED for symbol in chosen),
                "anchors judged in it": paths.count(EDITED),
                "anchors judged elsewhere (target: 0)": len(paths) - paths.count(EDITED),
                "trust after renaming django/db, ms": rename_ms,
                "anchors judged then": len(moved),
                "memories not ACTIVE then": unverified,
                "trust after deleting django/forms too, ms": delete_ms,
                "anchors judged after the deletion": len(orphaned),
            }
        )


if __name__ == "__main__":
    only_queries() if sys.argv[1:] == ["queries"] else main()
