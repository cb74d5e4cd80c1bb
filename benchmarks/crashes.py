"""Is anything lost when eight servers share a repository and are killed with SIGKILL 200 times?"""

import sys

from harness import Repo, report, scratch

from support.storm import storm

with scratch() as folder:
    outcome = storm(Repo.create(folder / "project"), servers=8, kills=200, files=600, seed=1)
faults = {
    "lost memories": outcome.lost,
    "failed calls": outcome.errors,
    "integrity faults": [verdict for verdict in outcome.integrity if verdict != "ok"],
    "processes left": outcome.survivors,
}
report(
    {"kills": outcome.kills, "calls": outcome.calls, "acknowledged memories": len(set(outcome.acknowledged))}
    | {name: len(found) for name, found in faults.items()}
    | {"largest WAL MB": round(outcome.largest_wal / 2**20, 1)}
)
sys.exit("\n".join(sorted({fault for found in faults.values() for fault in found})) or 0)
