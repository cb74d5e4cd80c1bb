"""A rule file that names what the repository once had and has no more, and so sends every agent after it.

A name that the repository never had is an example, or another project's, and is left alone. It needs no memory.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from icn import git
from icn.recall.problems.subgraph import Problem, Subgraph
from icn.workspace import Workspace

if TYPE_CHECKING:
    from icn.recall.instructions.mentions import Mention
    from icn.recall.instructions.present import Present

KIND = "stale_instruction"

_SECONDS_IN_A_CHANGE = 30.0
_MOST_FILES = 200


def detect(subgraph: Subgraph) -> Iterator[Problem]:
    """Only of a change. Those that it may have caused come first."""
    if edit := subgraph.edit:
        found = stale_instructions(subgraph.ws, _SECONDS_IN_A_CHANGE)
        yield from sorted(found, key=lambda it: not any(path in it.detail for path in edit.paths))


def stale_instructions(ws: Workspace, seconds: float) -> list[Problem]:
    """What is not settled in that time is left for a later call, which goes on from there."""
    # Late: every search loads the detectors, and none looks for these.
    from icn.knowledge.rule_files.files import read_rule_file, rule_paths
    from icn.recall.instructions.mentions import mentions_in
    from icn.recall.instructions.past import Past
    from icn.recall.instructions.present import Present

    checkout = ws.checkout
    if not (checkout.reachable and checkout.is_git):
        return []
    listed = git.working_paths(checkout.root)
    links_first = sorted(
        rule_paths(checkout, listed)[:_MOST_FILES], key=lambda it: not os.path.islink(checkout.root / it)
    )
    by_file = {os.path.realpath(checkout.root / path): path for path in links_first}
    mentions: list[Mention] = []
    for path in sorted(by_file.values()):
        with suppress(ValueError):
            mentions += mentions_in(read_rule_file(checkout, path))
    if not (mentions and checkout.head):
        return []
    with Past(checkout, seconds) as past:
        present = Present(checkout, listed, past)
        gone = past.places_of(present.lacking(mentions))
    ignored = present.ignored([place for mention, place in gone.items() if mention.kind == "path"])
    return [_problem(it, gone[it], present) for it in mentions if it in gone and gone[it] not in ignored]


def _problem(mention: Mention, place: str, present: Present) -> Problem:
    if mention.kind != "path":
        fate = f"{place} had and the repository no longer has"
    elif namesake := present.only_namesake(place):
        fate = f"is gone (it may now be {namesake})"
    else:
        fate = "is gone" if place.strip("./") == mention.name.strip("./") else f"is gone (it was {place})"
    detail = f"{mention.path}:{mention.line} names the {mention.kind} `{mention.name}`, which {fate}. Update that line."
    return Problem(KIND, None, detail, mention.path, mention.line)
