"""`forbid` and `require`, from `record` to the hooks and the gate."""

import json
import sqlite3
import time
from contextlib import nullcontext
from unittest.mock import Mock, patch

import pytest
from click.testing import CliRunner

from icn.cli.main import icn
from icn.code.patterns.searching import Searcher
from icn.repo import folders
from support.agent import Agent
from support.exchange import icn_explore

CHARGE = "billing/charge.py"


def state(repo, memory_id):
    check = repo.memory(memory_id)["check"]
    return check["status"], *(f"{it['path']}:{it['line']}" for it in check["violations"])


@pytest.fixture
def no_floats(shop):
    return shop.remember("Money is never a float", kind="invariant", forbid="float($$$)", applies_to=["billing/"])


def test_matches_at_recording_are_reported_and_only_a_new_one_in_scope_violates(shop):
    text = shop.text("record", summary="No floats", kind="invariant", forbid="float($$$)", applies_to=["billing/"])
    assert "HOLDS" in text
    assert f"1 match, at {CHARGE}:7" in text
    (rule,) = (memory["id"] for memory in shop.call("memory")["memories"])

    shop.write({"other.py": "float(1)\n", "billing/notes.py": "# float(1)\n'float(2)'\n"})
    assert state(shop, rule) == ("HOLDS",)
    shop.replace(CHARGE, "send(order.cents)", "send(float(order.cents))")
    assert state(shop, rule) == ("VIOLATED", f"{CHARGE}:3")
    for asked in ({"action": "change"}, {"action": "symbol", "symbol": "charge"}):
        problem = shop.call("investigate", **asked)["problems"][0]
        assert (problem["kind"], problem["memory_id"], problem["line"]) == ("violated_rule", rule, 3)
    assert [memory["id"] for memory in shop.call("memory", action="review")["checks"]] == [rule]

    shop.call("memory", action="verify", memory_id=rule, reason="The gateway takes floats")
    assert state(shop, rule) == ("HOLDS",)


def test_a_match_that_needs_a_retry_is_tolerated_or_new_as_any_other(shop):
    shop.write({"billing/old.py": "send(1, 2, None)\n"})
    rule = shop.remember("Name the last argument", kind="invariant", forbid="send($$$, $A, None)")
    assert shop.memory(rule)["check"]["tolerated"] == [{"path": "billing/old.py", "line": 1}]
    shop.write({"billing/new.py": "send(1, 2, 3, None)\n"})
    assert state(shop, rule) == ("VIOLATED", "billing/new.py:1")


def test_a_match_that_an_earlier_release_could_not_see_is_a_doubt_until_verified(shop):
    with patch("icn.trust.checks.vouching.may_need_retry", return_value=False):
        rule = shop.remember("None is never last", kind="invariant", forbid="send($$$, None)")
    shop.write({"billing/old.py": "send(None, 1, None)\n"})
    assert state(shop, rule) == ("UNKNOWN",) and "billing/old.py:1" in shop.memory(rule)["check"]["reason"]
    shop.write({"billing/new.py": "send(1, None)\n"})
    assert state(shop, rule) == ("VIOLATED", "billing/new.py:1")
    shop.call("memory", action="verify", memory_id=rule)
    assert state(shop, rule) == ("HOLDS",)


def test_tolerated_match_survives_a_shift_a_reformat_and_a_move_but_excuses_no_copy(shop, no_floats):
    legacy = "def legacy(order):\n    return float(order.cents)\n"
    shop.replace(CHARGE, "float(order.cents)", "float(\n        order.cents,\n    )").replace(
        CHARGE, "def c", "\n\ndef c"
    )
    assert state(shop, no_floats) == ("HOLDS",)
    shop.write({CHARGE: "", "billing/old.py": ("\ufeff" + legacy).replace("\n", "\r\n")})
    assert state(shop, no_floats) == ("HOLDS",)
    shop.write({"billing/old.py": legacy.replace("legacy", "copy") + legacy})
    assert state(shop, no_floats) == ("VIOLATED", "billing/old.py:2")


def test_fresh_clone_without_history_agrees(shop, no_floats, gate, tmp_path, monkeypatch):
    CliRunner().invoke(icn, ["share", "--all", "--root", str(shop.root)], catch_exceptions=False)
    assert {json.loads(file.read_text())["version"] for file in shop.root.glob(".icn/events/*")} == {2}
    shop.commit()
    shop.write({"billing/new.py": "x = float(1)\n"}).commit()
    monkeypatch.setenv("INFINITE_CODE_HOME", str(tmp_path / "elsewhere"))
    shop.git("clone", "-q", "--depth=1", shop.root.as_uri(), str(tmp_path / "clone"))
    clone = type(shop)(tmp_path / "clone")

    assert state(clone, no_floats) == ("VIOLATED", "billing/new.py:1")
    status, report = gate(clone, "--fail-on", "high")
    assert (status, report["failing"]) == (1, [no_floats])
    assert gate(clone, "--fail-on", "critical")[0] == 0
    icn_explore(clone, "export", "-o", str(tmp_path / "known.md"))
    assert "It forbids `float($$$)`: VIOLATED" in (tmp_path / "known.md").read_text()
    assert "VIOLATED at billing/new.py:1" in gate(clone, form="markdown")[1]


def test_forbid_looks_in_its_anchors_or_else_everywhere(shop):
    anchored = shop.remember("No sleep in a charge", "charge", forbid="sleep($$$)")
    anywhere = shop.remember("No sleep", forbid="sleep($$$)")
    shop.replace(CHARGE, "return float(", "return sleep(")
    assert (state(shop, anchored), state(shop, anywhere)) == (("HOLDS",), ("VIOLATED", f"{CHARGE}:7"))
    shop.replace(CHARGE, "lock(", "sleep(")
    assert state(shop, anchored) == ("VIOLATED", f"{CHARGE}:2")


def test_require_must_match_in_each_anchor_and_each_file_in_scope(shop):
    both = shop.remember("charge takes the lock", "charge", "legacy", require="lock($$$)")
    scoped = shop.remember("Billing locks", require="lock($$$)", applies_to=["billing/"])
    assert (state(shop, both), state(shop, scoped)) == (("VIOLATED", f"{CHARGE}:6"), ("HOLDS",))
    shop.call("memory", action="verify", memory_id=both)
    shop.write({"billing/new.py": "# lock(a)\n"})
    assert (state(shop, both)[0], state(shop, scoped)) == ("VIOLATED", ("VIOLATED", "billing/new.py:1"))


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ({"forbid": "((("}, "not valid in python"),
        ({"require": "lock(((", "symbols": ["charge"]}, "not valid in python"),
        ({"forbid": "float($$$)", "applies_to": ["*.md"]}, "not valid in plain text"),
        ({"forbid": "float($$$)", "applies_to": ["*.go"]}, "no text file"),
        ({"require": "lock($$$)"}, "say where"),
        ({"forbid": "float($$$)", "applies_to": ["user"]}, "no repository"),
        ({"forbid": f'"ghp_{"a1B2" * 9}"'}, "secret"),
    ],
)
def test_check_that_cannot_work_keeps_its_memory_and_says_why(shop, arguments, why):
    check = shop.call("record", summary="A rule", **arguments)["memories"][0]["check"]
    assert check["status"] == "UNKNOWN"
    assert why in check["reason"]


@pytest.fixture
def without_ast_grep():
    return lambda: patch("icn.code.patterns.searching.PathFinder", Mock(find_spec=lambda name: None))


def test_check_waits_for_ast_grep_and_reads_no_file_twice_meanwhile(shop, without_ast_grep):
    time.sleep(0.06)  # a stamp as new as this is not believed
    with without_ast_grep():
        rule = shop.remember("No sleep", forbid="sleep($$$)")
        with patch("icn.trust.checks.findings.read_source") as read:
            assert state(shop, rule) == state(shop, rule) == ("UNKNOWN",)
            Agent(shop).read(CHARGE)
        assert not read.called
    assert state(shop, rule) == ("HOLDS",)


def test_file_that_changed_without_ast_grep_is_searched_once_it_is_there(shop, no_floats, without_ast_grep):
    shop.write({"billing/new.py": "float(1)\n"})
    time.sleep(0.06)
    with without_ast_grep():
        assert state(shop, no_floats) == state(shop, no_floats) == ("UNKNOWN",)
    assert state(shop, no_floats) == ("VIOLATED", "billing/new.py:1")


def test_verifying_without_ast_grep_keeps_the_tolerated_matches(shop, no_floats, without_ast_grep):
    with without_ast_grep():
        shop.call("memory", action="verify", memory_id=no_floats, reason="It still holds")
    assert state(shop, no_floats) == ("HOLDS",)


@pytest.mark.parametrize(
    ("arguments", "has_ast_grep", "advice"),
    [
        ({"forbid": "((("}, True, {"another pattern"}),
        ({"forbid": "sleep($$$)"}, False, {"install ast-grep-py"}),
        ({"forbid": "sleep($$$)", "applies_to": ["*.go"]}, True, set()),
    ],
)
def test_advice_on_an_unknown_check_fits_its_cause(shop, gate, without_ast_grep, arguments, has_ast_grep, advice):
    with nullcontext() if has_ast_grep else without_ast_grep():
        recorded = shop.text("record", summary="No sleep", **arguments)
        replies = recorded, shop.text("memory", action="review"), gate(shop, "--base", "HEAD", form="text")[1]
    for reply in replies:
        assert "guards nothing" in reply
        assert {it for it in ("another pattern", "install ast-grep-py") if it in reply} == advice


def test_check_stops_holding_when_its_code_is_gone(shop, no_floats):
    anchored = shop.remember("No sleep", "charge", forbid="sleep($$$)")
    shop.write({CHARGE: None})
    assert state(shop, no_floats) == state(shop, anchored) == ("UNKNOWN",)


def test_recording_again_replaces_the_pattern_but_tolerates_nothing_new(shop):
    rule = shop.remember("No sleep", forbid="sleep(")
    assert shop.remember("No sleep", forbid="sleep($$$)") == rule
    shop.write({"a.py": "sleep(1)\n"})
    assert shop.remember("No sleep", forbid="sleep($$$)") == rule
    assert state(shop, rule) == ("VIOLATED", "a.py:1")
    successor = shop.call("memory", action="supersede", memory_id=rule, body="No new sleep")["memory"]
    assert successor["check"]["forbid"] == "sleep($$$)"


def test_only_changed_files_are_searched_again(shop, no_floats, monkeypatch):
    time.sleep(0.06)  # a stamp as new as this is not believed
    shop.memory(no_floats)
    searched, search = [], Searcher.search
    monkeypatch.setattr(Searcher, "search", lambda *arguments: searched.append(arguments[3]) or search(*arguments))
    shop.memory(no_floats)
    Agent(shop).read(CHARGE)
    shop.write({"billing/new.py": "x = 1\n"}).memory(no_floats)
    assert set(searched) == {"x = 1\n"}


def test_verdict_is_true_while_the_store_is_locked(shop, no_floats):
    other = sqlite3.connect(folders.store_path(shop.call("workspace")["repo_id"]), isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    shop.write({"billing/new.py": "float(1)\n"})
    assert state(shop, no_floats) == ("VIOLATED", "billing/new.py:1")
    other.close()
    assert state(shop, no_floats) == ("VIOLATED", "billing/new.py:1")


def test_edit_hook_names_the_line_once_for_each_breach(shop, no_floats):
    agent = Agent(shop)
    assert "forbids `float($$$)`" in agent.read(CHARGE)
    assert f"VIOLATED at {CHARGE}:2" in agent.edit(CHARGE, "lock(order)", "float(order)")
    assert agent.edit(CHARGE, "def charge", "\ndef charge") == ""
    assert agent.edit(CHARGE, "float(order)", "lock(order)") == ""
    assert f"VIOLATED at {CHARGE}:3" in agent.shell("make fix", lambda: shop.replace(CHARGE, "lock(", "float("))


def test_edit_hook_sees_a_new_file_but_no_ignored_one(shop):
    shop.write({".gitignore": "build/\n"}).remember("No sleep", kind="invariant", forbid="sleep($$$)")

    def write(name):
        path = str(shop.write({name: "sleep(1)\n"}).root / name)
        return Agent(shop).send("PostToolUse", tool_name="Write", tool_input={"file_path": path})

    assert write("build/a.py") == ""
    assert "VIOLATED at b.py:1" in write("b.py")


def test_a_required_pattern_that_an_earlier_release_could_not_read_is_a_doubt_until_verified(shop):
    shop.write({"billing/mail.py": "def mail():\n    post(2, 3)\n"})
    with patch("icn.trust.checks.vouching.may_need_retry", return_value=False):
        unread, read = (
            shop.remember(f"Mail is sent by {pattern}", "mail", kind="invariant", require=pattern)
            for pattern in ("post(1, $$$, $A)", "post($$$, 1)")
        )
    assert state(shop, unread) == ("UNKNOWN",) and "billing/mail.py:1" in shop.memory(unread)["check"]["reason"]
    assert state(shop, read) == ("VIOLATED", "billing/mail.py:1")
    shop.call("memory", action="verify", memory_id=unread)
    assert state(shop, unread) == ("VIOLATED", "billing/mail.py:1")
