import json
import re
import subprocess
import sys

import pytest

from icn.errors import IcnError
from icn.exchange import exporting, sharing, team
from icn.scopes import patterns
from icn.tools.session import Caller
from support.agent import Agent

RULE = "Escape every value"


def rule(site, *scopes, **more):
    return site.remember(RULE, kind="convention", applies_to=list(scopes), **more)


def write(agent, name, content):
    arguments = {"file_path": str(agent.repo.root / name), "content": content}
    told = agent.before("Write", **arguments)
    agent.repo.write({name: content})
    return told + agent.send("PostToolUse", tool_name="Write", tool_input=arguments)


def test_a_pattern_comes_at_a_read_an_edit_a_new_file_and_in_answers_and_is_never_stale(site, agent):
    memory_id = rule(site, "**/*.py", "!internal/json/")
    assert agent.read("internal/json/codec.py") == agent.read("CHANGES.rst") == ""
    assert RULE in agent.read("render/page.py") and agent.read("render/chart.py") == ""
    assert RULE in Agent(site, "editor").edit("render/chart.py", "sorted", "list")
    assert write(Agent(site, "writer"), "render/new.py", "x = 1\n").count(RULE) == 1
    site.replace("render/chart.py", "sorted", "list")
    for arguments in (
        {"query": "draw_chart"},
        {"action": "change"},
        *({"action": action, "symbol": "draw_chart"} for action in ("symbol", "why")),
    ):
        text = site.text("investigate", **arguments)
        assert "applies to **/*.py + !internal/json/" in text and "UNANCHORED" not in text
    assert RULE not in site.text("investigate", action="symbol", symbol="encode")
    memory = site.memory(memory_id)
    assert (memory["applies_to"], memory["anchor_status"]) == (["**/*.py", "!internal/json/"], "UNANCHORED")


def test_a_command_rule_comes_with_its_command_and_the_guard_refuses_it_once(site, agent):
    rule(site, "command:go mod tidy", severity="critical")
    assert agent.shell("go mod download") == ""
    assert agent.shell("cd render && go mod tidy").startswith("ICN memory")
    site.write({".icn.toml": "guard = true\n"})
    guarded = Agent(site, "guarded")
    refusal = guarded.before("Bash", command="go mod tidy")
    assert refusal.startswith("DENIED") and RULE in refusal
    assert guarded.before("Bash", command="go mod tidy") == ""


def test_the_guard_refuses_a_new_file_under_a_critical_rule_once(site, agent):
    site.write({".icn.toml": "guard = true\n"}).remember(RULE, kind="security", applies_to=["render/"])
    arguments = {"file_path": str(site.root / "render/new.py"), "content": ""}
    assert agent.before("Write", **arguments).startswith("DENIED") and agent.before("Write", **arguments) == ""


def test_a_package_rule_comes_with_its_importers_and_says_when_the_version_differs(site, agent):
    memory_id = rule(site, "package:requests")
    assert agent.read("render/chart.py") == ""
    told = agent.read("render/page.py")
    assert RULE in told and "2.31.0" not in told
    site.write({"requirements.txt": "requests==3.0.0\n"})
    assert "recorded with requests 2.31.0, now 3.0.0" in Agent(site, "later").read("render/page.py")
    assert site.memory(memory_id)["changed_packages"] == [{"package": "requests", "recorded": "2.31.0", "now": "3.0.0"}]
    site.call("memory", action="verify", memory_id=memory_id)
    assert "changed_packages" not in site.memory(memory_id)


def test_folders_and_patterns_in_files_become_scopes_beside_anchors(site):
    reply = site.call("record", summary=RULE, files=["render", "*.{rst,txt}", "internal/json/codec.py"])
    memory = reply["memories"][0]
    assert memory["applies_to"] == ["render/", "*.rst", "*.txt"] and reply["unresolved"] == []
    assert [anchor["path"] for anchor in memory["anchors"]] == ["internal/json/codec.py"]


@pytest.mark.parametrize(
    ("given", "near", "is_kept"),
    [
        ("rendr/", "render/", True),
        ("internal/jsn/*.py", "internal/json/*.py", True),
        ("package:reqests", "package:requests", True),
        ("global", "repo", True),
        ("cmd:make test", "command:make test", False),
        ("package:requests>=2", "package:requests", False),
        ("command:", "", False),
        ("render/[a", "", False),
        ("../other/", "", False),
        ("render/page.py::draw_page", "", False),
    ],
)
def test_a_bad_scope_is_named_with_near_misses_and_the_memory_is_kept(site, given, near, is_kept):
    reply = site.call("record", summary=RULE, applies_to=[given])
    (problem,) = reply["unresolved"]
    assert problem["reference"] == given and (not near or near in problem["candidates"])
    assert site.memory(reply["primary_memory"])["applies_to"] == [given] * is_kept


def test_reanchor_replaces_anchors_and_scopes_and_supersede_keeps_them(site):
    old = site.remember(RULE, "draw_chart", applies_to=["CHANGES.rst"])
    site.replace("render/chart.py", "sorted", "list")
    with pytest.raises(IcnError, match="names no command"):
        site.call("memory", action="reanchor", memory_id=old, applies_to=["command:"])
    memory = site.call("memory", action="reanchor", memory_id=old, applies_to=["render/"])["memory"]
    assert (memory["applies_to"], memory["anchors"]) == (["render/"], [])
    assert Agent(site).read("CHANGES.rst") == ""
    assert site.call("memory", action="supersede", memory_id=old, body="Quote it")["memory"]["applies_to"] == [
        "render/"
    ]


@pytest.mark.parametrize("how", ["untracked", "staged", "committed"])
def test_a_scope_follows_a_rename_and_goes_back_with_it(site, agent, how):
    memory_id, start = rule(site, "render/**/*.py", "CHANGES.rst", "!internal/json/"), site.git("rev-parse", "HEAD")

    def move():
        for old, new in (("render", "view"), ("CHANGES.rst", "NEWS.rst"), ("internal", "lib")):
            (site.root / old).rename(site.root / new)
        if how != "untracked":
            site.commit() if how == "committed" else site.git("add", "-A")

    agent.shell("mv render view", move)
    assert RULE in Agent(site, "next").read("view/chart.py")
    assert site.memory(memory_id)["applies_to"] == ["view/**/*.py", "NEWS.rst", "!lib/json/"]
    site.git("reset", "--hard", start)
    assert site.memory(memory_id)["applies_to"] == ["render/**/*.py", "CHANGES.rst", "!internal/json/"]


def test_rules_for_other_folders_are_neither_copies_nor_contradictions(site):
    def overlaps(summary, scope):
        return [it["relation"] for it in site.call("record", summary=summary, applies_to=[scope])["overlaps"]]

    assert (
        overlaps(RULE, "render/") == overlaps(RULE, "*.rst") == overlaps("Never escape every value", "internal/") == []
    )
    assert site.call("memory", action="review")["duplicates"] == []
    assert overlaps("Do not escape every value", "render/") == ["contradiction"]


def test_a_read_tries_only_the_patterns_that_may_match_and_imports_nothing_heavy(site, agent, monkeypatch):
    site.remember("Elsewhere", applies_to=[f"part{number}/**/*.py" for number in range(200)])
    rule(site, "render/*.py", "package:requests")
    payload = agent.payload("PreToolUse", tool_name="Read", tool_input={"file_path": "render/page.py"})
    command = [sys.executable, "-X", "importtime", "-m", "icn", "hook"]
    done = subprocess.run(command, input=json.dumps(payload | {"session_id": "first"}), capture_output=True, text=True)
    assert RULE in done.stdout  # and it has found the manifests, once for all later reads
    done = subprocess.run(command, input=json.dumps(payload | {"session_id": "next"}), capture_output=True, text=True)
    assert RULE in done.stdout and not re.search(
        r"\| +(pathspec|pydantic|subprocess|dataclasses)$", done.stderr.partition("icn.launch")[2], re.M
    )
    tried, matches = [], patterns.matches
    monkeypatch.setattr(patterns, "matches", lambda pattern, path: tried.append(pattern) or matches(pattern, path))
    assert RULE in agent.read("render/chart.py") and tried == ["render/*.py"]


def test_review_lists_a_scope_that_matches_nothing_any_more(site):
    memory_id = rule(site, "render/", "internal/", "command:make")
    assert site.call("memory", action="review")["dead_scopes"] == []
    site.git("rm", "-rq", "render")
    (dead,) = site.call("memory", action="review")["dead_scopes"]
    assert (dead["memory"]["id"], dead["scopes"]) == (memory_id, ["render/"])
    assert f"- render/: [{memory_id}]" in site.text("memory", action="review")


def test_a_dead_scope_is_dropped_alone_and_nothing_is_vouched_for(site):
    memory_id = site.remember(
        RULE, "encode", kind="convention", applies_to=["CHANGES.rst", "render/", "package:requests"]
    )
    site.git("rm", "-q", "CHANGES.rst")
    site.git("mv", "render", "view")
    site.write({"requirements.txt": "requests==3.0.0\n"}).replace("internal/json/codec.py", "str(", "repr(")
    site.call("memory", action="unscope", memory_id=memory_id, applies_to=["CHANGES.rst"])
    memory = site.memory(memory_id)
    assert (memory["status"], memory["anchor_status"]) == ("ACTIVE", "NEEDS_REVIEW")
    assert memory["applies_to"] == ["view/", "package:requests"] and memory["changed_packages"]
    assert site.call("memory", action="review")["dead_scopes"] == []
    site.call("memory", action="unscope", memory_id=memory_id, applies_to=memory["applies_to"])
    assert site.memory(memory_id)["applies_to"] == [] and RULE not in Agent(site).read("view/page.py")


def test_resolve_ends_the_memory_whatever_scopes_it_is_given(site):
    ids = [site.remember(summary, applies_to=["render/", "internal/"]) for summary in (RULE, "Sort the keys")]
    done = site.call("memory", action="resolve", memory_id=",".join(ids), applies_to=["render/"])
    assert [memory["status"] for memory in done["memories"]] == ["RESOLVED", "RESOLVED"]


def test_unscope_needs_the_scopes(site):
    with pytest.raises(IcnError, match="needs applies_to"):
        site.call("memory", action="unscope", memory_id=rule(site, "render/"))


def test_dropping_a_pattern_does_not_spread_the_memory_to_all_other_files(site):
    memory_id = rule(site, "render/", "!render/chart.py", "command:make")
    site.call("memory", action="unscope", memory_id=memory_id, applies_to=["render/"])
    assert site.memory(memory_id)["applies_to"] == ["command:make"]


@pytest.mark.parametrize(
    ("scopes", "dropped", "authority", "cause"),
    [
        (["render/"], "internal/", "agent", "Its scopes: render/"),
        (["render/", "!render/chart.py"], "render/", "agent", "no place left"),
        (["user", "*.py"], "user", "agent", "reanchor"),
        (["render/", "internal/"], "render/", "human", "written by a human"),
    ],
)
def test_a_scope_that_cannot_be_dropped_changes_nothing(site, scopes, dropped, authority, cause):
    memory_id = site.call("record", Caller(authority), summary=RULE, applies_to=scopes)["primary_memory"]
    with pytest.raises(IcnError, match=cause):
        site.call("memory", action="unscope", memory_id=memory_id, applies_to=[dropped])
    assert (site.memory(memory_id)["status"], site.memory(memory_id)["applies_to"]) == ("ACTIVE", scopes)


def test_scopes_travel_in_exports_and_to_a_clone_that_follows_a_later_rename(site, tmp_path, monkeypatch):
    memory_id = rule(site, "render/")
    with site.session() as call:
        ws = call.open()
        (name,) = team.write(ws, sharing.everything(ws))
        assert b"Applies to: `render/`" in exporting.export(ws, ".md")
        assert json.loads(exporting.export(ws, ".json"))["nodes"][-1]["applies_to"] == ["render/"]
    assert json.loads(site.read(f".icn/events/{name}"))["version"] == 2
    site.git("mv", "render", "view")
    site.commit()
    monkeypatch.setenv("INFINITE_CODE_HOME", str(tmp_path / "teammate"))
    clone = site.clone(tmp_path / "clone")
    assert RULE in Agent(clone).read("view/page.py") and clone.memory(memory_id)["applies_to"] == ["view/"]


def test_verifying_where_a_folder_was_renamed_leaves_the_scope_on_other_branches(site):
    rule = site.remember("Escape every value", "encode", applies_to=["render/"])
    site.git("switch", "-qc", "side")
    site.git("mv", "render", "views")
    site.commit()
    assert site.call("memory", action="verify", memory_id=rule)["memory"]["applies_to"] == ["views/"]
    successor = site.call("memory", action="supersede", memory_id=rule, body="Escape it once")["memory"]
    assert successor["applies_to"] == ["views/"]
    site.git("switch", "-q", "main")
    assert site.memory(successor["id"])["applies_to"] == ["render/"]


def test_a_check_looks_in_a_renamed_folder_at_the_first_call(site):
    rule = site.remember("No floats", "encode", applies_to=["render/"], forbid="float($$$)")
    site.git("mv", "render", "views")
    site.write({"views/price.py": "def show(price):\n    return float(price)\n"})
    assert site.memory(rule)["check"]["violations"] == [{"path": "views/price.py", "line": 2}]


def test_new_scopes_tolerate_their_old_matches_and_excuse_no_violation(site):
    rule = site.remember("No sorting", "encode", forbid="sorted($$$)")

    def status_in(*scopes):
        status = site.call("memory", action="reanchor", memory_id=rule, applies_to=scopes)["memory"]["check"]["status"]
        assert site.memory(rule)["check"]["status"] == status
        return status

    assert [status_in(scope) for scope in ("render/", "user", "render/")] == ["HOLDS", "UNKNOWN", "HOLDS"]
    site.replace("render/page.py", "requests.get", "sorted")
    assert status_in("repo") == "VIOLATED"
