"""Harvest real repositories, and try the `repeats_failed_attempt` detector on their histories.

    python benchmarks/harvest.py CLONE... [--sample 50] [--seed 0] [--time-only]

Each clone is cloned again into a scratch folder, so it is only read. `--sample` prints that many harvested
memories, drawn at random from all the clones together, for someone to judge.
"""

import argparse
import json
import keyword
import os
import random
import re
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from harness import Repo, report, scratch

from icn.exchange.harvest import commits
from icn.exchange.harvest.current_files import is_own_code
from icn.exchange.harvest.reverts import is_revert
from icn.knowledge.attempts import find_repeats
from icn.languages import language_name

ORDINARY = 200
MOST_FILES = 100  # of one ordinary commit that are compared
DECLARED = re.compile(r"\b(?:var|let|const|val|for) ([a-z]\w*)|^\s*(?:\w+ )?([a-z]\w*) :?= ", re.MULTILINE)


def measure(clone, folder, time_only):
    repo = Repo(clone).clone(folder / clone.name)
    start, cpu_start = time.perf_counter(), children_cpu()
    done = subprocess.run([sys.executable, "-m", "icn", "harvest", "--json"], cwd=repo.root, capture_output=True)
    seconds, cpu = time.perf_counter() - start, children_cpu() - cpu_start
    assert done.returncode == 0, done.stderr.decode()
    memories = json.loads(done.stdout)["memories"]
    figures = {
        "commits": int(repo.git("rev-list", "--count", "HEAD")),
        "seconds, with the first index": round(seconds, 1),
        "CPU seconds": round(cpu, 1),
        "memories": dict(Counter(memory["kind"] for memory in memories)),
        "anchors": dict(Counter(memory["anchor_status"] for memory in memories)),
    }
    if not time_only:
        with repo.session() as call:
            query = "SELECT id, title, diff, origin FROM attempts JOIN memories ON id = memory_id"
            attempts = call.open().store.rows(query)
        history = commits.read_history(repo.root, "HEAD")
        figures |= reverted_again(repo, history, attempts) | false_alarms(repo, history, attempts)
    return {f"{clone.name}: {name}": figure for name, figure in figures.items()}, memories


def children_cpu():
    times = os.times()
    return times.children_user + times.children_system


def reverted_again(repo, history, attempts):
    """Each reverted change, made again: on today's code where git can do that, and respelt on the code of its day."""
    harvested = {origin.split()[1]: (memory_id, title, diff) for memory_id, title, diff, origin in attempts}
    reverts = [commit for commit in history if is_revert(commit)]
    paths = commits.changed_paths(repo.root, reverts)
    applied = raised = recognised = left = 0
    for revert in reverts:
        attempt = harvested.get(revert.id[:10])
        if attempt:
            texts = commits.versions(repo.root, revert, paths[revert.id])
            again = {path: (restored, respelt(restored, tried)) for path, (tried, restored) in texts.items()}
            recognised += tally(find_repeats([attempt], again), "not recognised", revert)
        elif not any(is_own_code(path) and language_name(path) for path in paths[revert.id]):
            continue
        undo = subprocess.run(["git", "revert", "--no-commit", revert.id], cwd=repo.root, capture_output=True)
        if undo.returncode == 0 and repo.git("status", "--porcelain"):
            if attempt:
                problems = repo.call("investigate", action="change")["problems"]
                applied += 1
                found = {it["memory_id"] for it in problems if it["kind"] == "repeats_failed_attempt"}
                raised += tally(attempt[0] in found, "not raised", revert)
            else:
                left += 1
                print(f"  not harvested: {revert.id[:10]} {revert.subject!r}", file=sys.stderr)
        repo.git("reset", "--hard", "--quiet")
    return {
        "raised when applied to today's code": f"{raised} of {applied}",
        "reverts of code that still apply, not harvested": left,
        "recognised with other locals and numbers": f"{recognised} of {len(attempts)}",
    }


def tally(outcome, failure, commit):
    if not outcome:
        print(f"  {failure}: {commit.id[:10]} {commit.subject!r}", file=sys.stderr)
    return bool(outcome)


def respelt(before, after):
    """The change with new names for the locals that it declares, and new numbers."""
    old_lines, old_words = set(before.split("\n")), set(re.findall(r"\w+", before))
    names = {name for pair in DECLARED.findall(after) for name in pair if name} - old_words - set(keyword.kwlist)

    def respell(found):
        word = found[0]
        return f"{word}7" if word.isdigit() else f"other_{word}" if word in names else word

    lines = after.split("\n")
    return "\n".join(line if line in old_lines else re.sub(r"(?<![.\w])\w+\b(?!\()", respell, line) for line in lines)


def false_alarms(repo, history, attempts):
    """Ordinary commits are all but the reverts and those that a revert names. The hard ones edit an attempt's file."""
    named = " ".join(f"{commit.subject} {commit.body}" for commit in history if is_revert(commit))
    ordinary = [it for it in history if not is_revert(it) and it.id[:7] not in named and it.subject not in named]
    paths = commits.changed_paths(repo.root, ordinary)
    tried = set(re.findall(r"^--- a/(.*)", "".join(attempt[2] for attempt in attempts), re.MULTILINE))
    hard = [commit for commit in ordinary if tried.intersection(paths[commit.id])]
    figures = {}
    for name, pool in (("ordinary commits", ordinary), ("commits to the attempts' own files", hard)):
        chosen = random.Random(0).sample(pool, min(ORDINARY, len(pool)))
        alarms = 0
        for commit in chosen:
            texts = commits.versions(repo.root, commit, paths[commit.id][:MOST_FILES])
            if found := find_repeats([attempt[:3] for attempt in attempts], texts):
                alarms += 1
                print(f"  fired on {commit.id[:10]} {commit.subject!r}: {found[0].detail}", file=sys.stderr)
        figures[f"fired on {name}"] = f"{alarms} of {len(chosen)}"
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--time-only", action="store_true")
    options = parser.parse_args()
    figures, memories = {}, []
    for clone in options.clones:
        with scratch() as folder:
            measured, found = measure(clone.resolve(), folder, options.time_only)
        figures |= measured
        memories += found
    sample = random.Random(options.seed).sample(memories, min(options.sample, len(memories)))
    for number, memory in enumerate(sample, 1):
        places = ", ".join(f"{anchor['path']}::{anchor['symbol'] or ''}" for anchor in memory["anchors"])
        print(
            f"{number}. {memory['kind']}, {memory['anchor_status']}: {memory['title']}\n   {places}; {memory['origin']}"
        )
    report(figures)


if __name__ == "__main__":
    main()
