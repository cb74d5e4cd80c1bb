"""Fit the weights of the code signals: search once and keep every candidate's signals, then fit with no searching.

    python benchmarks/fit_weights.py dump QUESTIONS.jsonl… > signals.jsonl
    python benchmarks/fit_weights.py fit signals.jsonl [--without SIGNAL…]

A question is a line of JSON, as `fix_commits.py` writes them: `root` (a checkout), `question`, `answers` (pairs of a
path and a dotted name), `set` (each weighs the same in the fit) and `fitted` (false: it is only scored).

What it fits is added to every kind of question alike. To fit `FOR_REPORTS`, give it reports alone.
The figures rank candidates by score alone, so they differ a little from those of real replies. It needs numpy.
"""

import argparse
import json
from collections import defaultdict
from itertools import groupby
from pathlib import Path

import numpy as np
from fix_commits import is_answer
from harness import Repo, scratch

from icn.recall.search import code, weights
from icn.recall.search.answer import gather
from icn.recall.search.formula import usual_weights, weights_for
from icn.recall.search.query import read_query

CANDIDATES = 200
# These questions have no memories and are never just a name, and their answers are all functions. So they say nothing
# about the first three, and would teach the last two to bury every class, setting and document.
FIXED = ("subject", "knowledge", "governed", "aside", "routine")
SHARPNESS = 4  # turns a score into a log probability, and so keeps the scale against the fixed weights
PULL = 0.05  # towards the present weights
STEPS = 300


def read_lines(*paths):
    return [json.loads(line) for path in paths for line in path.read_text().splitlines()]


def dump(questions):
    for root, rows in groupby(sorted(questions, key=lambda row: row["root"]), lambda row: row["root"]):
        with scratch(), Repo(root).session() as call:
            ws = call.open()
            for row in rows:
                query = read_query(row["question"])
                *_, hits = gather(ws, query)
                code.rank(ws.index, query, hits)
                hits = sorted(hits, key=lambda hit: -hit.score)[:CANDIDATES]
                signals = [{name: round(value, 3) for name, value in hit.signals.items() if value} for hit in hits]
                right = [is_answer(row, hit.symbol.path, hit.symbol.name) for hit in hits]
                formula = weights_for(query.intent, is_report=query.is_report)
                print(json.dumps({**row, "formula": formula, "signals": signals, "right": right}))


class Table:
    """Questions by candidates by signals."""

    def __init__(self, rows, names):
        usual = usual_weights()
        self.signals = np.zeros((len(rows), CANDIDATES, len(names)))
        self.right = np.zeros((len(rows), CANDIDATES), bool)
        self.offset = np.full(
            (len(rows), CANDIDATES), -99.0
        )  # what the kind of question adds; far down where there is none
        for number, row in enumerate(rows):
            changes = {name: weight - usual[name] for name, weight in row["formula"].items()}
            for place, signals in enumerate(row["signals"]):
                self.signals[number, place] = [signals.get(name, 0) for name in names]
                self.offset[number, place] = sum(change * signals.get(name, 0) for name, change in changes.items())
            self.right[number, : len(row["right"])] = row["right"]

    def share_found(self, formula, among):
        best = np.argsort(-(self.signals @ formula + self.offset))[:, :among]
        return np.take_along_axis(self.right, best, 1).any(1).mean()

    def gradient(self, formula):
        """Of the mean log probability of drawing a right candidate."""
        odds = np.exp(SHARPNESS * (self.signals @ formula + self.offset)) * self.right.any(1, keepdims=True)
        drawn, wanted = (it / (it.sum(1, keepdims=True) + 1e-99) for it in (odds, odds * self.right))
        return SHARPNESS * np.tensordot(wanted - drawn, self.signals, 2) / len(odds)


def fitted_weights(tables, start, is_free):
    """Gradient ascent with momentum. No free weight goes below 0, so each signal keeps its meaning."""
    formula, velocity = start, 0
    for _ in range(STEPS):
        slope = np.mean([table.gradient(formula) for table in tables], 0) - PULL * (formula - start)
        velocity = 0.9 * velocity + 0.05 * slope
        formula = np.where(is_free, np.maximum(0, formula + velocity), start)
    return formula


def fit(rows, without):
    now = {name: weight for name, weight in usual_weights().items() if name not in weights.MEMORY}
    names, groups = list(now), defaultdict(list)
    for row in rows:
        groups[row["set"], row["fitted"]].append(row)
    tables = {key: Table(group, names) for key, group in sorted(groups.items())}
    present = np.array(list(now.values()), float)
    start = present * [name not in without for name in names]
    is_free = [name not in (*FIXED, *without) for name in names]
    best = fitted_weights([table for (_, is_fitted), table in tables.items() if is_fitted], start, is_free)
    print({name: round(float(weight), 2) for name, weight in zip(names, best, strict=True)})
    for (name, is_fitted), table in tables.items():
        figures = (f"@{k} {table.share_found(present, k):.0%} to {table.share_found(best, k):.0%}" for k in (1, 5, 10))
        print(f"{name:12} {'fitted' if is_fitted else 'scored'} {len(table.right):4}  {'   '.join(figures)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["dump", "fit"])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--without", nargs="+", default=[], help="signals to leave out, to see what they are worth")
    args = parser.parse_args()
    if args.step == "dump":
        dump(read_lines(*args.files))
    else:
        fit(read_lines(*args.files), args.without)


if __name__ == "__main__":
    main()
