"""`icn pull` takes in another repository's `.icn/`, or says why not and changes nothing."""

import pytest
from click.testing import CliRunner

from icn.cli.pull import command
from icn.errors import IcnError
from support.agent import Agent
from support.exchange import by_title, make_shop, share

RULE = "Never retry a charge"


@pytest.fixture
def library(tmp_path):
    library = make_shop(tmp_path / "library")
    library.remember(RULE, "charge", kind="invariant")
    share(library, "--all")
    library.commit()
    return library


@pytest.fixture
def app(tmp_path):
    return make_shop(tmp_path / "app", {"pay.py": "import shoplib\n", "other.py": "import os\n"})


def pull(repo, *arguments):
    return CliRunner().invoke(command, ["--root", str(repo.root), *map(str, arguments)], catch_exceptions=False).output


@pytest.mark.parametrize("address", [str, lambda root: root.as_uri()], ids=["path", "url"])
def test_it_names_its_commit_and_can_be_repeated(library, app, address):
    source = address(library.root)
    assert "Would import 1 new" in pull(app, source, "--preview") and by_title(app) == {}
    assert library.git("rev-parse", "HEAD") in pull(app, source)
    assert by_title(app)[RULE]["authority"] == "imported"
    assert "Imported 0 new" in pull(app, source)
    assert app.git("status", "--porcelain") == ""


def test_a_package_brings_it_to_the_files_that_import_it_and_later_its_end(library, app):
    assert "UNANCHORED" not in pull(app, library.root, "--package", "shoplib")
    memory = by_title(app)[RULE]
    assert (memory["applies_to"], memory["anchors"]) == (["package:shoplib"], [])
    assert RULE in Agent(app).read("pay.py") and Agent(app, "other").read("other.py") == ""
    assert "0 updated" in pull(app, library.root, "--package", "shoplib")

    library.call("memory", action="resolve", memory_id=memory["id"], reason="Charges are idempotent now")
    share(library)
    library.commit()
    pull(app, library.root, "--package", "shoplib")
    assert app.memory(memory["id"])["status"] == "RESOLVED"


def test_a_package_replaces_the_anchors_of_an_earlier_pull(library, app):
    assert "pull it with --package" in pull(app, library.root)
    pull(app, library.root, "--package", "shoplib")
    assert (by_title(app)[RULE]["applies_to"], by_title(app)[RULE]["anchors"]) == (["package:shoplib"], [])


def test_a_source_that_cannot_serve_is_named(app, tmp_path):
    plain, missing = make_shop(tmp_path / "plain").root, tmp_path / "missing"
    causes = {
        plain: "has no shared knowledge in .icn/",
        plain.as_uri(): "has no shared knowledge in .icn/",
        missing: "is neither a folder nor a git URL",
        missing.as_uri(): "Cannot read file:.*does not appear to be a git repository",
    }
    for source, cause in causes.items():
        with pytest.raises(IcnError, match=cause):
            pull(app, source)
    assert by_title(app) == {}


def test_a_bad_file_is_named_and_the_others_come_in(library, app):
    library.write({".icn/events/cut.json": '{"format": "icn-event", "ver'}).commit()
    with pytest.raises(IcnError, match=r"cut\.json"):
        pull(app, library.root)
    assert RULE in by_title(app)
