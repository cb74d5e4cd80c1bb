"""The docs name all that the code offers and nothing else, and their links lead somewhere."""

import dataclasses
import re
from pathlib import Path

import pytest

from icn.repo.settings import Settings
from icn.store import kinds
from icn.tools.arguments import choices
from icn.tools.catalogue import TOOLS
from support.interface import commands, flags

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def section(heading):
    return (ROOT / "docs/reference.md").read_text("utf-8").partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


def rows(text, header):
    table = text.partition(f"\n| {header} |")[2].partition("\n\n")[0]
    return [line.split("|")[1:-1] for line in table.splitlines()[2:]]


def names(*cells):
    return {name for cell in cells for name in re.findall(r"`([^`]+)`", cell)}


def first_column(text, header):
    return names(*(row[0] for row in rows(text, header)))


@pytest.mark.parametrize("name", TOOLS)
def test_the_reference_has_each_action_argument_and_choice(name):
    text, fields = section(f"Tool `{name}`"), TOOLS[name].request.fields
    common = first_column(section("Replies and references"), "Argument")
    assert first_column(text, "Action") == set(TOOLS[name].actions) - {name}
    assert first_column(text, "Argument") | common == set(fields) - {"action"}
    values = {choice for key in fields.keys() - {"format", "severity"} for choice in choices(fields[key].annotation)}
    assert values <= names(text)


def test_the_reference_has_each_kind_with_its_severity():
    listed = {kind: row[1].strip() for row in rows(section("Tool `record`"), "Kind") for kind in names(row[0])}
    assert listed == {kind: kinds.default_severity(kind) for kind in (*kinds.KINDS, *kinds.KIND_ALIASES)}


def test_the_reference_has_each_command_and_flag():
    listed = {row[0].strip(" `"): names(row[1]) for row in rows(section("Commands"), "Command")}
    twins = [f"icn {name}" for name in TOOLS]
    assert all(f"\n{twin} " in section("Commands") for twin in twins)
    assert listed == {
        name: {flag for flag in flags(command) if flag.startswith("-")} - {"--version"}
        for name, command in commands().items()
        if name not in ("icn", *twins)
    }


def test_the_reference_has_each_setting():
    settings = {field.name for field in dataclasses.fields(Settings)} - {"unknown"}
    assert first_column(section("Settings"), "Setting") == settings


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"(?m)^#+ (.+)", target.read_text("utf-8"))
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], path
