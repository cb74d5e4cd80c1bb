"""Rules come from a team's rule files, scoped as those say, and last as long as their text."""

import json

import pytest
from click.testing import CliRunner

from icn.cli.harvest import command
from icn.errors import IcnError
from icn.knowledge.rule_files.front_matter import split_front_matter
from icn.limits import SOURCE_FILE_BYTES
from support.agent import Agent
from support.server import Server

RULE = "Never call `fetch` directly in a component."
OTHER = "Amounts must be whole cents."
CURSOR = ".cursor/rules/web.mdc"


@pytest.fixture
def project(repo):
    repo.write({"web/page.ts": "export const page = 1;\n", "api/pay.py": "def pay():\n    return 1\n"}).commit()
    return repo


def harvest(repo, *options):
    result = CliRunner().invoke(command, ["--root", str(repo.root), "--json", *options], catch_exceptions=False)
    return json.loads(result.output)


def rules(repo, *options):
    return {it["title"]: it.get("applies_to", []) for it in harvest(repo, *options)["memories"]}


def cursor_rule(repo, text=RULE, globs="web/**"):
    return repo.write({CURSOR: f"---\nglobs: {globs}\nalwaysApply: false\n---\n- {text}\n"})


@pytest.mark.parametrize(
    ("path", "settings", "scopes"),
    [
        ("AGENTS.md", "", ["repo"]),
        ("agents.md", "", ["repo"]),
        ("web/CLAUDE.md", "", ["/web/"]),
        (".claude/rules/web.md", "", ["repo"]),
        (".claude/rules/web.md", 'paths:\n  - "web/**/*.{ts,tsx}"', ["web/**/*.ts", "web/**/*.tsx"]),
        (CURSOR, "globs: **/*.ts, *.py\nalwaysApply: false", ["**/*.ts", "*.py"]),
        (CURSOR, "globs: *.ts\nalwaysApply: true", ["repo"]),
        (CURSOR, "description: When asked about the web\nglobs:\nalwaysApply: false", []),
        (f"web/{CURSOR}", "globs: *.ts", ["web/**/*.ts"]),
        (".github/instructions/web.instructions.md", "applyTo: 'web/**,api/*.py'", ["web/**", "api/*.py"]),
        (".github/instructions/all.instructions.md", 'applyTo: "**"', ["repo"]),
    ],
)
def test_a_rule_is_scoped_as_its_file_says(project, path, settings, scopes):
    project.write({path: f"---\n{settings}\n---\n" * bool(settings) + f"# Web\n\n- {RULE}\n"})
    assert rules(project) == {RULE: scopes}


@pytest.mark.parametrize(
    "settings",
    [
        "globs: a/*.ts,b/*.ts",
        'globs: ["a/*.ts", "b/*.ts"]',
        "Globs : 'a/*.ts, b/*.ts'  # the web",
        "globs:\n-\xa0a/*.ts\n-\xa0b/*.ts",
        "globs:\n- a/*.ts\n# not c\n- b/*.ts\nother: 1",
        "description: >\n  globs: none\nglobs: [\n  a/*.ts,\n  b/*.ts,\n]",
    ],
)
def test_each_spelling_of_a_list_reads_the_same(settings):
    assert split_front_matter(f"\n---\n{settings}\n--- \nText")[0].items("globs") == ["a/*.ts", "b/*.ts"]


def test_a_bom_and_crlf_change_nothing(project):
    clean = harvest(cursor_rule(project), "--preview")["memories"]
    project.write({CURSOR: "\ufeff" + project.read(CURSOR).replace("\n", "\r\n")})
    assert harvest(project, "--preview")["memories"] == clean != []


def test_front_matter_with_no_end_is_named_and_gives_no_rule(project):
    result = harvest(project.write({CURSOR: f"---\nglobs: web/**\n\n- {RULE}\n"}))
    assert result["memories"] == []
    assert f"{CURSOR} was passed over: its front matter has no closing --- line." in result["notes"]


def test_an_item_keeps_the_words_that_forbid_it(project):
    project.write({"AGENTS.md": "## Never\n\n- Commit files that `make gen` writes to the main branch\n"})
    assert list(rules(project)) == ["Never: Commit files that `make gen` writes to the main branch"]


def test_a_tables_rules_keep_their_columns_and_a_catalogue_is_left(project):
    bans = "| Don't | Do | Why |\n|---|---|---|\n| Call `fetch` | Call `api.get` | - |\n"
    catalogue = "| Command | Does |\n|---|---|\n| `make test` | Run the tests, which must pass |\n"
    assert list(rules(project.write({"AGENTS.md": f"{bans}\n{catalogue}"}))) == [
        "Don't: Call `fetch`. Do: Call `api.get`."
    ]


def test_a_title_gains_only_a_heading_that_tells_something(project):
    sections = {
        "2. Changelog rules": "Keep it to one line.",
        "General rules": "Never push.",
        "Tests": "Never skip tests",
    }
    text = "# Shop\n" + "".join(f"\n## {heading}\n\n- {rule}\n" for heading, rule in sections.items())
    expected = ["Keep it to one line. (Changelog rules)", "Never push.", "Never skip tests"]
    assert list(rules(project.write({"AGENTS.md": text}))) == expected


def test_a_briefing_starts_with_the_first_rule_of_the_top_file(project):
    harvest(cursor_rule(project).write({"AGENTS.md": "- Never push to main.\n- Always sign a release."}))
    assert project.call("workspace")["briefing"]["everywhere"][0]["title"] == "Never push to main."


def test_a_short_file_gives_its_facts_and_not_what_it_says_of_itself(project):
    text = (
        "This file extends base.md with more.\n\nPackage manager: Bun\n- Never commit the lock file of another one.\n"
    )
    assert list(rules(project.write({"AGENTS.md": text}))) == [
        "Package manager: Bun",
        "Never commit the lock file of another one.",
    ]


def test_of_contributing_only_the_working_rules_are_taken(project):
    text = (
        "Thanks! You must sign the CLA.\n\nPlease fork the repository.\n\nEach change must add a line to `CHANGES`.\n"
    )
    assert list(rules(project.write({"CONTRIBUTING.md": text}))) == ["Each change must add a line to `CHANGES`."]


def test_another_projects_rules_are_left(project):
    assert rules(project.write({"vendor/lib/AGENTS.md": RULE, "tests/fixtures/app/CLAUDE.md": RULE})) == {}


def test_a_rule_in_two_files_is_one_and_lasts_while_either_has_it(project):
    (memory,) = harvest(project.write({"AGENTS.md": RULE, "CLAUDE.md": RULE}))["memories"]
    assert project.write({"AGENTS.md": None}).memory(memory["id"])["status"] == "ACTIVE"
    assert project.write({"CLAUDE.md": OTHER}).memory(memory["id"])["status"] == "RESOLVED"


def test_a_file_that_defeats_the_parser_is_named_and_retires_nothing(project):
    (memory,) = harvest(project.write({"AGENTS.md": RULE}))["memories"]
    project.write({"AGENTS.md": "*a _b " * 1000 + "c" + " d_ e*" * 1000})
    assert project.memory(memory["id"])["status"] == "ACTIVE"
    assert any("AGENTS.md was passed over: its parser" in note for note in harvest(project)["notes"])


def test_a_client_is_told_only_the_rules_that_it_does_not_load(project):
    harvest(cursor_rule(project).write({"web/CLAUDE.md": OTHER, "CLAUDE.md": "Never push to main."}))
    agent = Agent(project)
    assert "push to main" not in agent.send("SessionStart")
    told = agent.read("web/page.ts")
    assert RULE in told and OTHER not in told


def test_a_hook_says_a_rule_once(project):
    harvest(project.write({CURSOR: "---\nglobs: web/**\n---\n# Web\n\n## Pages\n\n- Never inline a style\n"}))
    assert Agent(project).read("web/page.ts").endswith(f'from {CURSOR}: "Never inline a style (Pages)"')


def test_the_server_briefs_a_client_only_on_the_rules_that_it_does_not_load(project):
    harvest(project.write({"CLAUDE.md": "Never push to main."}))
    for client, is_told in (("claude-code", False), ("another", True)):
        with Server(project.root, client) as server:
            assert ("push to main" in server.text("workspace")) == is_told


def test_a_rule_whose_text_left_is_retired_before_a_hook_tells_it(project):
    (memory,) = harvest(cursor_rule(project))["memories"]
    assert RULE in Agent(project, "first").read("web/page.ts")
    cursor_rule(project, OTHER)
    assert Agent(project, "second").read("web/page.ts") == ""
    assert project.memory(memory["id"])["status"] == "RESOLVED"
    assert rules(cursor_rule(project)) == {RULE: ["web/**"]}


def test_a_rule_that_somebody_resolved_does_not_come_back(project):
    (memory,) = harvest(cursor_rule(project))["memories"]
    project.call("memory", action="resolve", memory_id=memory["id"], reason="Not ours")
    assert rules(project) == {}


def test_a_rule_outlives_rewrapping_and_follows_its_scope(project):
    (memory,) = harvest(cursor_rule(project))["memories"]
    now = cursor_rule(project, "**Never** call `fetch`\n  directly in a component", "api/**").memory(memory["id"])
    assert (now["status"], now["applies_to"]) == ("ACTIVE", ["api/**"])
    assert rules(project) == {}


def test_an_older_branch_does_not_retire_a_rule(project):
    project.git("branch", "older")
    cursor_rule(project).commit()
    (memory,) = harvest(project)["memories"]
    project.git("switch", "-q", "older")
    assert project.memory(memory["id"])["status"] == "ACTIVE"


def test_a_file_that_is_too_large_to_read_retires_no_rule(project):
    (memory,) = harvest(project.write({"AGENTS.md": f"- {RULE}\n"}))["memories"]
    project.write({"AGENTS.md": f"- {RULE}\n" + "\n" * SOURCE_FILE_BYTES + "More."})
    assert project.memory(memory["id"])["status"] == "ACTIVE"
    assert project.write({"AGENTS.md": None}).memory(memory["id"])["status"] == "RESOLVED"


def test_a_branch_that_took_a_rule_out_retires_it_whatever_the_files_encoding(project):
    (project.root / "AGENTS.md").write_text(f"- {RULE}\r\n", "utf-8-sig")
    project.commit()
    project.git("branch", "older")
    project.write({"later.py": "x = 1\n"}).commit()
    (memory,) = harvest(project)["memories"]
    project.git("switch", "-q", "older")
    assert project.write({"AGENTS.md": f"- {OTHER}\n"}).memory(memory["id"])["status"] == "RESOLVED"


def test_in_a_briefing_rules_for_the_whole_repository_outlast_what_was_harvested_on_code(project):
    things = ["queue", "socket", "ledger", "cursor", "buffer", "thread", "signal", "filter", "driver", "locale"]
    many = "".join(f"- Never open a {it} outside `{it}_pool`, since each {it} is shared.\n" for it in things)
    caution = "def pay():\n    # WARNING: the gateway charges twice if this is called again.\n    return 1\n"
    assert len(harvest(project.write({"GEMINI.md": many, "api/pay.py": caution}))["memories"]) == len(things) + 1
    briefing = Agent(project).send("SessionStart")
    assert briefing.count("Never open a") > 5 and "standing instruction" in briefing and "gateway" not in briefing


def test_ids_take_only_those_of_the_preview(project):
    first, second = harvest(project.write({"AGENTS.md": f"- {RULE}\n- {OTHER}\n"}), "--preview")["memories"]
    with pytest.raises(IcnError, match=r"'m0nothing' is no id in the preview\. Nothing was taken in"):
        harvest(project, first["id"], "m0nothing")
    assert list(rules(project, second["id"])) == [OTHER]
    assert list(rules(project)) == [RULE]


def test_a_long_file_gives_its_rules_and_not_its_tour(project):
    tour = "".join(f"- `pkg{number}/` - The code of part {number}\n" for number in range(9))
    text = (
        f"# Shop\n\nA shop that sells things.\n\n## Layout\n\n{tour}\n## Commands\n\n- Run all tests: `make test`\n"
        "- Validate env: `make env` - Check the variables\n\n"
        "## Conventions\n\n- One resource per route file\n- Use meaningful names\n- Test error cases and recovery\n"
        "- For money, follow [the guide](docs/money.md#cents)\n\n"
        "## Purpose\n\nIt should make the shop easier to change.\n\n"
        "## Switch statements\n\n- Always handle all cases\n\nNever use the following:\n\n- goto\n- fallthrough\n"
    )
    assert list(rules(project.write({"AGENTS.md": text}))) == [
        "One resource per route file",
        "For money, follow the guide (docs/money.md)",
        "Always handle all cases (Switch statements)",
        "Never use the following: goto; fallthrough (Switch statements)",
    ]
