"""A reply names the files that were not read as code, if they may hold its answer."""

import pytest

from icn.errors import IcnError
from icn.limits import SOURCE_FILE_BYTES
from support.repos import Repo

UNREAD = {
    "stubs.py": "# @generated\nsettle_ledger()\n",
    "app.min.js": "settle_ledger();",
    "Main.hs": "main = settle_ledger\n",
    "broken.py": "def (((:\n    settle_ledger 1 2\n",
}


def unread(repo, **arguments):
    return {it["path"]: it["reason"] for it in repo.call("investigate", **arguments)["unread"]}


@pytest.fixture
def project(repo):
    return repo.write({"a.py": "def settle_ledger(): pass\ndef open_books(): pass\n", **UNREAD})


def test_symbol_names_those_that_have_the_name(project):
    assert unread(project, action="symbol", symbol="a.py::settle_ledger") == {
        "stubs.py": "generated",
        "app.min.js": "minified",
        "Main.hs": "no grammar",
        "broken.py": "half-parsed",
    }
    assert unread(project, action="symbol", symbol="open_books") == {}
    project.write(dict.fromkeys(UNREAD))
    assert unread(project, action="symbol", symbol="settle_ledger") == {}


def test_search_names_those_that_have_its_words(project):
    assert {"stubs.py", "app.min.js"} <= unread(project, query="settle the ledger").keys()
    assert unread(project, query="open the books") == {}


def test_what_was_never_opened_is_always_named(project):
    project.write({"huge.py": "#" * (SOURCE_FILE_BYTES + 1), "film.mp4": "#" * (SOURCE_FILE_BYTES + 1)})
    Repo.create(project.root / "plugin").write({"b.py": "open_books()\n"}).commit()
    expected = {"huge.py": "oversized", "plugin/": "nested clone"}
    assert unread(project, action="symbol", symbol="open_books") == unread(project, query="open books") == expected


def test_no_caller_is_never_said_without_them(repo):
    repo.write({"a.py": "def settle_ledger(): pass\n", "Main.hs": UNREAD["Main.hs"]})
    texts = [repo.text("investigate", action="symbol", symbol="settle_ledger", budget=n) for n in range(50, 130, 8)]
    assert "No caller" in texts[-1]
    assert all("Main.hs (no grammar)" in text for text in texts if "No caller" in text)


def test_a_name_that_is_no_symbol_may_be_in_one(repo):
    repo.write({"stubs.py": "# @generated\ndef post_entry(): pass\n"})
    with pytest.raises(IcnError, match=r"stubs\.py \(generated\)"):
        repo.call("investigate", action="symbol", symbol="post_entry")
