"""A seeded sample of `benchmarks/mutations.py`: no edit of a token goes unseen, unless it is trivia or a rename."""

import random
from pathlib import Path

import pytest

from icn.code import worker
from icn.languages import SUFFIXES, language_name, language_named
from support.mutations import (
    edits_of,
    is_rename,
    outcome_by_compiler,
    outcome_by_list,
    python_tree,
    specimens,
    trusted_edits,
)

TESTS = Path(__file__).parent.parent
FOLDERS = (TESTS / "anchors/fixtures", TESTS / "code/fixtures", TESTS.parent / "src/icn")
EDITS = 120
# A page or a notebook only wraps code in one of the others.
LANGUAGES = [name for name in SUFFIXES if not language_named(name).unwrap]


def sources(language):
    """Whatever this repository has in the language: the samples, the call graph's fixtures, and ICN itself."""
    for path in sorted(path for folder in FOLDERS for path in folder.rglob("*.*")):
        if language_name(name := path.name.removesuffix(".txt")) == language and path.is_file():
            code = path.read_text("utf-8")
            yield name, (code.rpartition("\n---\n")[0] + "\n" if name != path.name else code).encode()


def false_trust(region, edits):
    for edit, now in trusted_edits(region, edits):
        if not is_rename(edit, region, now):
            tree = python_tree(edit.file.data) if edit.file.path.endswith(".py") else None
            outcome = outcome_by_compiler(tree, python_tree(edit.data)) if tree else outcome_by_list(edit, now)
            if outcome == "false trust":
                yield str(edit)


@pytest.fixture(autouse=True)
def unrehearsed(monkeypatch):
    monkeypatch.setattr(worker, "is_inside", True)


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_edit_of_a_token_goes_unseen(language):
    rng, files, tried = random.Random(1), list(sources(language)), 0
    for name, data in rng.sample(files, len(files)):
        for region in specimens(name, data, rng):
            edits = list(edits_of(region))
            edits = rng.sample(edits, min(len(edits), EDITS // 3))
            assert not list(false_trust(region, edits))
            if (tried := tried + len(edits)) >= EDITS:
                return
    assert tried >= 10


def test_the_proof_notices_a_fingerprint_that_is_blind(monkeypatch):
    (region,) = specimens("a.py", b"def f(a):\n    return g(a, 30)\n", random.Random(1))
    monkeypatch.setattr("icn.anchors.tokens.spell_number", lambda _: "0")
    assert any("301" in line for line in false_trust(region, edits_of(region)))
