"""Read JUnit XML reports, and tell what became of a test of this repository in them.

Each runner names a test in its own way, and few give its file. A case is taken for the test that it fits best, so
that a namesake in another file can neither fail a rule nor vouch for one.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Literal
from xml.etree import ElementTree

from icn.code.index import graph
from icn.code.index.code_index import CodeIndex
from icn.code.model import Symbol
from icn.errors import IcnError
from icn.languages import language_name, module_steps
from icn.redact import redact
from icn.worktree.source import read_text

Outcome = Literal["passed", "failed", "not run"]

# What a runner adds to a function's name: parameters, or a subtest.
_VARIANT = re.compile(r"[\[({/].*", re.S)
_PLACEHOLDER = re.compile(r"%[sdifjop#]|\$\{?[\w.]+\}?")  # in the title of a test that runs for each row of a table


@dataclass(frozen=True)
class Case:
    name: str
    group: str  # `classname`: a module, a class, a package, a file, or the title again
    file: str
    outcome: Outcome

    @cached_property
    def function(self) -> str:
        return re.split(r"::|\.", _VARIANT.sub("", self.name))[-1]

    @cached_property
    def words(self) -> set[str]:
        return _words(f"{self.group} {self.file} {self.name if ' ' in self.name else _VARIANT.sub('', self.name)}")


def read_report(path: str) -> list[Case]:
    try:
        root = ElementTree.parse(path).getroot()
    except (OSError, ElementTree.ParseError, LookupError, ValueError) as error:
        raise IcnError(f"The test report {path} cannot be read as JUnit XML: {error}.") from error
    if root.tag.rpartition("}")[2] not in ("testsuites", "testsuite"):
        raise IcnError(f"{path} is not a JUnit report: it starts with <{root.tag}>, not <testsuites> or <testsuite>.")
    return [
        Case(_title(it.get("name", "")), _title(it.get("classname", "")), it.get("file", ""), _outcome(it))
        for it in root.iterfind(".//{*}testcase")
    ]


def _title(text: str) -> str:
    """Redacted, as the title of a test's symbol is."""
    return redact(text.strip())


def _outcome(case: ElementTree.Element) -> Outcome:
    """One that passed on a second try has a `flakyFailure`, which is no failure."""
    tags = {child.tag.rpartition("}")[2] for child in case}
    return "failed" if tags & {"failure", "error"} else "not run" if "skipped" in tags else "passed"


class Results:
    def __init__(self, index: CodeIndex, cases: Sequence[Case]) -> None:
        self._index = index
        self._cases = cases
        self._symbols_in = cache(partial(graph.symbols_in, index))
        self._lines_of = cache(lambda path: read_text(index.root, path).split("\n"))

    def tests_in(self, path: str, first: int, last: int) -> list[Symbol]:
        """The innermost tests on these lines: a class, a suite or a file stands for all of its own."""
        tests = [it for it in self._symbols_in(path) if it.kind == "test" and it.line <= last and it.end_line >= first]
        return [test for test in tests if not any(_holds(test, other) for other in tests)]

    def outcome(self, test: Symbol) -> Outcome:
        named = [case for case in self._cases if _is_named(case, test) and _may_be_in(case, test)]
        namesakes = graph.find(self._index, test.name.rpartition(".")[2]) if named else []
        rivals = {it for it in (*namesakes, *self._symbols_in(test.path)) if it.kind == "test" and it != test}
        outcomes, tied = [], 0
        for case in named:
            fits = [self._fit(case, it) for it in rivals if _is_named(case, it) and _may_be_in(case, it)]
            if (own := self._fit(case, test)) >= max(fits, default=own):
                outcomes.append(case.outcome)
                tied = max(tied, fits.count(own))
        if "failed" in outcomes:
            return "failed"
        # Where the report cannot tell namesakes apart, all of them must have passed.
        return "passed" if outcomes.count("passed") > tied and not (tied and "not run" in outcomes) else "not run"

    def _fit(self, case: Case, test: Symbol) -> tuple[int, ...]:
        own = _words(" ".join([test.name, *_suite_titles(self._lines_of(test.path)[: test.line])]))
        folders = _words(test.path.rpartition("/")[0])
        place = _words(" ".join(module_steps(test.path)))
        return len(own & case.words), len(place & case.words), -len(own - case.words), -len(folders - case.words)


def _suite_titles(lines: Sequence[str]) -> Iterator[str]:
    """What is quoted on the lines that enclose the last one. A `describe` is no symbol."""
    depth = len(lines[-1]) - len(lines[-1].lstrip())
    for line in reversed(lines):
        if line.strip() and (indent := len(line) - len(line.lstrip())) < depth:
            depth = indent
            yield from (title for _, title in re.findall(r"""(["'`])(.*?)\1""", line))


def _holds(outer: Symbol, inner: Symbol) -> bool:
    return outer.line <= inner.line and inner.end_line <= outer.end_line and outer.line != inner.line


def _is_named(case: Case, test: Symbol) -> bool:
    return case.function == test.name.rpartition(".")[2] or bool(_title_pattern(test.name).search(case.name))


@cache
def _title_pattern(title: str) -> re.Pattern[str]:
    """A title ends the case's name, after those of its suites."""
    return re.compile(r"(?:^|\s)" + ".*".join(map(re.escape, _PLACEHOLDER.split(title, maxsplit=2))) + "$")


def _may_be_in(case: Case, test: Symbol) -> bool:
    """False if the case names another file, module or class."""
    if case.group == case.name and not case.file:
        return True
    for text in (case.file, case.group):
        if language_name(path := text.replace("\\", "/")) and (case.file or "/" in path or " " not in path):
            return _end_alike(path.split("/"), test.path.split("/"))
    is_module = re.fullmatch(r"[\w$-]+(?:\.[\w$-]+)+|(?i:test\w+|\w+tests?)", case.group) and "::" not in case.name
    holders = [module_steps(test.path)[-1], *test.name.split(".")[:-1]]
    return not is_module or " " in case.function or any(_words(it) <= case.words for it in holders)


def _end_alike(one: Iterable[str], other: Iterable[str]) -> bool:
    """A runner's paths start at its own folder, or at the root of the disk."""
    steps = ([step for step in path if step not in ("", ".", "..")] for path in (one, other))
    return all(a == b for a, b in zip(*map(reversed, steps), strict=False))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))
