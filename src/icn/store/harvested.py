"""The memories that were harvested from rule files, and those files. Hooks import this, so it stays light.

Such a memory's body ends by citing its files. One that somebody has corrected is theirs, and no longer the file's.
"""

from __future__ import annotations

from icn.store.memories import Claim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from icn.store.connection import Store
    from icn.store.memories import Memory

RULE_KIND = "convention"
CITATION = "\n\nSource: "
BETWEEN_FILES = " + "


def live_rules(store: Store) -> list[Claim]:
    query = """SELECT id, kind, title, body FROM memories
               WHERE kind = :kind AND +status = 'ACTIVE' AND authority = 'harvested' ORDER BY seq"""
    return [*map(Claim._make, store.run(query, kind=RULE_KIND))]


def files_cited(rule: Claim | Memory) -> list[str]:
    return rule.body.rpartition(CITATION)[2].split(BETWEEN_FILES)


def rule_files_of(memory: Memory) -> list[str]:
    return files_cited(memory) if memory.authority == "harvested" and memory.kind == RULE_KIND else []


def own_words(memory: Memory) -> str:
    """Its body, less what the title and the labels of a harvested one say already."""
    if rule_files_of(memory):
        rule = memory.body.partition("\n")[0]
        return "" if memory.title.startswith(rule) else rule
    return memory.body.partition(CITATION)[0] if memory.authority == "harvested" else memory.body


def not_loaded(memories: Iterable[Memory], loads: Callable[[str], bool]) -> list[Memory]:
    """Without those from a file that the reader's client `loads` by itself."""
    return [memory for memory in memories if not any(map(loads, rule_files_of(memory)))]
