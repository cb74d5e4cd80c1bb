"""Decide which of a call's symbols and files each of its claims is about.

Anchoring every claim to everything would raise an alarm on all of them whenever any of that code changed.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from icn.anchors.kinds import kind_of
from icn.code.index.code_index import CodeIndex
from icn.code.model import Target, Unresolved
from icn.trust.targets import find_target

_NAMES_A_TEST = re.compile(r"::|\w[/\\]\w|(?:^|[._])test_|[a-z_]Test|^[Tt]est[A-Z]|_test\b|\.(?:test|spec)\.")


@dataclass(frozen=True, slots=True)
class Subject:
    """One reference of a call, and the code that it stands for."""

    spellings: tuple[str, ...]
    targets: tuple[Target, ...] = ()
    unresolved: Unresolved | None = None


def resolve_subjects(index: CodeIndex, references: Sequence[str]) -> list[Subject]:
    found = {reference: find_target(index, reference) for reference in dict.fromkeys(references)}
    symbols = [target for target in found.values() if isinstance(target, Target) and target.symbol]
    subjects = []
    for reference, target in found.items():
        if isinstance(target, Unresolved):
            subjects.append(Subject(_name_spellings(reference.rpartition("::")[2]), unresolved=target))
        elif target.symbol:
            subjects.append(Subject(_name_spellings(target.symbol.name), (target,)))
        else:
            held = tuple(
                symbol for symbol in symbols if symbol.path == target.path and kind_of(target.scope).is_whole_file
            )
            subjects.append(Subject((target.path, target.path.rpartition("/")[2]), held or (target,)))
    return subjects


def subjects_of(claim: str, subjects: Sequence[Subject]) -> list[Subject]:
    """Those that the claim names, or all of them if it names none."""
    named: set[str] = set()
    # Longest first, and used up: "Cart.total" names neither Cart nor another class's total.
    for spelling in sorted({spelling for subject in subjects for spelling in subject.spellings}, key=len, reverse=True):
        claim, count = re.subn(rf"(?<![\w$]){re.escape(spelling)}(?![\w$])", " ", claim, flags=re.ASCII)
        if count:
            named.add(spelling)
    return [subject for subject in subjects if named.intersection(subject.spellings)] or list(subjects)


def tests_named(index: CodeIndex, entry: str) -> list[Subject]:
    """The tests that an entry of `tests` refers to. It may be a reference, a test's title, or a sentence."""
    whole = _test_subject(index, entry)
    if whole.targets or " " not in entry:
        return [whole]
    words = (word.strip("`'\"(),.;:") for word in entry.split())
    subjects = (_test_subject(index, word) for word in words if _NAMES_A_TEST.search(word))
    return [subject for subject in subjects if any(kind_of(target.scope).is_named for target in subject.targets)]


def _test_subject(index: CodeIndex, reference: str) -> Subject:
    path, separator, name = re.sub(r"\[.*\]$", "", reference).partition("::")  # as pytest prints it
    target = find_target(index, path + separator + name.replace("::", "."))
    return Subject((), unresolved=target) if isinstance(target, Unresolved) else Subject((), (target,))


def _name_spellings(dotted: str) -> tuple[str, ...]:
    parts = dotted.split(".")
    return tuple(filter(None, (".".join(parts[start:]) for start in range(len(parts)))))
