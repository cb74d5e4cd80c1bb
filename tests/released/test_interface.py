"""A program written against a release keeps working: the tool schemas and the flags only ever grow.

Each release has a list of the names that it added, and a released list is never edited.
"""

from pathlib import Path

from support.interface import promises

LISTS = (Path(__file__).parent / "fixtures").glob("interface*.txt")
PROMISED = {line for path in LISTS for line in path.read_text().splitlines()}


def test_nothing_that_was_promised_is_gone():
    assert PROMISED - set(promises()) == set()


def test_each_new_name_is_listed_for_the_next_release():
    assert set(promises()) - PROMISED == set(), "Adding is no break: list these in a new fixtures/interface-N.txt"
