"""Print what ICN reads in the rule files of real repositories, for someone to judge.

    python benchmarks/rule_files.py CLONE... [--sample 10] [--seed 0]

For each clone: that many harvested rules, drawn at random, and every `stale_instruction` with the line that it is
about. The clones are only read.
"""

import argparse
import random
from pathlib import Path

from harness import report, scratch

from icn import git
from icn.exchange.harvest.rules import find_rules
from icn.exchange.opening import open_workspace
from icn.recall.problems.stale_instruction import stale_instructions
from icn.worktree.source import read_text

SECONDS = 300


def measure(clone, sample, seed):
    with scratch(), open_workspace(str(clone)) as ws:
        rules = list(find_rules(ws, sorted(git.working_paths(clone)), []))
        stale = stale_instructions(ws, SECONDS)
    for rule in random.Random(seed).sample(rules, min(sample, len(rules))):
        print(f"{clone.name}/{rule.origin} ({', '.join(rule.applies_to) or 'no scope'})\n    {rule.title}")
    for problem in stale:
        line = read_text(clone, problem.path).split("\n")[problem.line - 1]
        print(f"{clone.name}/{problem.detail}\n    {line.strip()}")
    return {f"{clone.name}: rules": len(rules), f"{clone.name}: stale instructions": len(stale)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    figures = {}
    for clone in options.clones:
        figures |= measure(clone.resolve(), options.sample, options.seed)
    report(figures)


if __name__ == "__main__":
    main()
