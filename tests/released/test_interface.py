"""A program written against a release keeps working: the tool schemas and the flags only ever grow."""

from pathlib import Path

from support.interface import promises

SNAPSHOT = Path(__file__).parent / "fixtures" / "interface.txt"


def test_nothing_that_was_promised_is_gone():
    assert set(SNAPSHOT.read_text().splitlines()) - set(promises()) == set()


def test_each_new_name_is_added_to_the_snapshot():
    assert set(promises()) - set(SNAPSHOT.read_text().splitlines()) == set()
