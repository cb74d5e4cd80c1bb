"""`icn investigate` on Django as a whole process, against another installation: `python benchmarks/command.py ICN`.

The two run in turn, each with a data folder of its own. Target: half the time of the first release.
"""

import os
import statistics
import subprocess
import sys
import time

from harness import report, scratch_release
from speed import TASKS

from icn.clients.installer.programs import installed_program

RUNS = 15


def milliseconds(repo, program, data, task):
    environment, start = os.environ | {"INFINITE_CODE_HOME": str(repo.root.parent / data)}, time.perf_counter()
    subprocess.run([program, "investigate", task], cwd=repo.root, env=environment, capture_output=True, check=True)
    return 1000 * (time.perf_counter() - start)


def main(other):
    programs = {"this": installed_program("icn"), "other": other}
    with scratch_release() as repo:
        rounds = [
            [milliseconds(repo, program, name, task) for name, program in programs.items()]
            for task, _ in zip(TASKS, range(RUNS + 2), strict=False)
        ]
    ours, theirs = map(statistics.median, zip(*rounds[2:], strict=True))  # the first ones build the index
    report({"this, ms": round(ours), "the other, ms": round(theirs), "ratio (target 0.5)": round(ours / theirs, 2)})


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]))
