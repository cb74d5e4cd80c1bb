"""Is anything lost when servers that share a repository are killed with SIGKILL, at random and at the worst moments?"""

import argparse
import math
import random
import sys
import traceback

from harness import Repo, Server, report, scratch

from support.aimed_kills import STEPS
from support.forked import ForkedServer
from support.storm import storm


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--servers", type=int, default=16)
    parser.add_argument("--kills", type=int, default=2000, help="at random")
    parser.add_argument("--seconds", type=float, default=math.inf, help="stop the random kills after so long")
    parser.add_argument("--aimed", type=int, default=30, help=f"further kills during each of: {', '.join(STEPS)}")
    parser.add_argument("--files", type=int, default=600)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--forked", action="store_true", help="spare each new server its imports, most of the run's time"
    )
    options = parser.parse_args()

    cut_short, losses = dict.fromkeys(STEPS, 0), []
    for name, step in STEPS.items():
        for number in range(options.aimed):
            with scratch() as folder:
                try:
                    cut_short[name] += step(folder, random.Random(f"{options.seed} {number}"))
                except Exception:
                    losses.append(f"{name} {number}: {traceback.format_exc()}")
    with scratch() as folder:
        project = Repo.create(folder / "project")
        limits = {name: getattr(options, name) for name in ("servers", "kills", "seconds", "files", "seed")}
        outcome = storm(project, start=ForkedServer if options.forked else Server, **limits)
    faults = {
        "lost memories": outcome.lost,
        "failed calls": outcome.errors,
        "integrity faults": [verdict for verdict in outcome.integrity if verdict != "ok"],
        "processes left": outcome.survivors,
        "faults after aimed kills": losses,
    }
    report(
        {"kills": outcome.kills, "calls": outcome.calls, "acknowledged memories": len(set(outcome.acknowledged))}
        | {f"kills inside a {name}": f"{count} of {options.aimed}" for name, count in cut_short.items()}
        | {name: len(found) for name, found in faults.items()}
        | {"largest WAL MB": round(outcome.largest_wal / 2**20, 1)}
    )
    sys.exit("\n".join(sorted({fault for found in faults.values() for fault in found})) or 0)


if __name__ == "__main__":
    main()
