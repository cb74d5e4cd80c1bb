"""Search many files for many patterns, within a time limit that no pattern and no file can break.

A pattern may come from a teammate's file. It runs in another process, and what was not searched is reported as such,
never as free of matches.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from itertools import groupby

from icn.records import NamedTuple

SECONDS_A_SEARCH = 4.0  # for one pattern in one file; the largest file that is read takes about one
INVALID, TOO_SLOW, PUT_OFF = "invalid", "too slow", "put off"

# Isolated, so that no module is taken from the folder that it runs in; it finds its own where this process does.
_START = "import sys; sys.path[:] = sys.argv[1:]; from icn.code.patterns.matching import main; main()"

Match = tuple[int, int, str]  # the first line, the last line, and the mark that it is known by


class Search(NamedTuple):
    grammar: str
    text: str
    pattern: str


def search(searches: Sequence[Search], seconds: float) -> list[list[Match] | str]:
    """For each, its matches or why they are not known. Those in one text should stand together."""
    deadline = time.monotonic() + seconds
    results: list[list[Match] | str] = [PUT_OFF] * len(searches)
    waiting = list(range(len(searches)))
    while waiting and (left := deadline - time.monotonic()) > 0:
        answers, is_cut_short = _run([searches[number] for number in waiting], left)
        for number, answer in zip(waiting, answers, strict=False):
            results[number] = INVALID if answer is None else answer
        waiting = waiting[len(answers) :]
        if waiting and not is_cut_short:  # the process ended over this pattern, which gets no second try
            culprit = searches[waiting[0]].pattern
            for number in waiting:
                results[number] = TOO_SLOW if searches[number].pattern == culprit else PUT_OFF
            waiting = [number for number in waiting if results[number] == PUT_OFF]
    return results


def _run(searches: Sequence[Search], seconds: float) -> tuple[list[list[Match] | None], bool]:
    files = [(*file, [it.pattern for it in group]) for file, group in groupby(searches, key=lambda it: it[:2])]
    command = [sys.executable, "-I", "-S", "-c", _START, *filter(os.path.isabs, sys.path)]
    request = json.dumps([SECONDS_A_SEARCH, files]).encode()
    try:
        output, is_cut_short = (
            subprocess.run(command, input=request, capture_output=True, timeout=seconds).stdout,
            False,
        )
    except subprocess.TimeoutExpired as expired:
        output, is_cut_short = expired.stdout or b"", True
    return [*map(json.loads, output.split(b"\n")[:-1])], is_cut_short
