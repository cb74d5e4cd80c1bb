import json

import pytest
from click.testing import CliRunner

from icn.cli.harvest import command
from icn.recall import wording
from support.agent import Agent
from support.repos import Repo

BILLING = """\
def charge(order, gateway):
    payload = build_payload(order)
    return gateway.send(payload)


def refund(order, gateway):
    amount = order.total
    return gateway.refund(order.id, amount)
"""
RETRYING = BILLING.replace(
    "    return gateway.send(payload)\n",
    """\
    for attempt in range(3):
        try:
            return gateway.send(payload)
        except TimeoutError:
            time.sleep(attempt)
""",
)
FIX = "Fix refunds that were too large\n\nThe gateway keeps its fee, so refunding the total made the balance negative."


@pytest.fixture
def project(repo):
    repo.write({"billing.py": BILLING}).commit("Start")
    return repo


def harvest(repo, *options):
    result = CliRunner().invoke(command, ["--root", str(repo.root), "--json", *options], catch_exceptions=False)
    return json.loads(result.output)


def harvested(repo):
    return harvest(repo)["memories"]


def places(memory):
    return [(anchor["path"], anchor["symbol"]) for anchor in memory["anchors"]]


def try_and_revert(repo, why="Retries charged customers twice."):
    tried = repo.write({"billing.py": RETRYING}).commit("Retry charges")
    repo.write({"billing.py": BILLING})
    return repo.commit(f'Revert "Retry charges"\n\nThis reverts commit {tried}.\n\n{why}')


def fix(repo, message=FIX):
    return repo.replace("billing.py", "order.total", "order.total - order.fee").commit(message)


def repeated(repo):
    problems = repo.call("investigate", action="change")["problems"]
    return [problem["memory_id"] for problem in problems if problem["kind"] == "repeats_failed_attempt"]


def test_a_revert_is_a_failed_attempt_that_is_known_when_it_comes_back(project):
    revert = try_and_revert(project)
    (memory,) = harvested(project)
    assert memory["title"] == "Tried and reverted: Retry charges. Retries charged customers twice."
    assert (memory["kind"], memory["authority"], memory["anchor_status"]) == ("failed_attempt", "harvested", "ACTIVE")
    assert places(memory) == [("billing.py", "charge")]
    assert revert[:10] in memory["origin"] and revert[:10] in project.memory(memory["id"])["body"]

    assert repeated(project) == []
    project.write({"billing.py": RETRYING.replace("attempt", "n").replace("3", "5")})
    assert repeated(project) == [memory["id"]]


def test_a_change_that_went_in_again_did_not_fail(project):
    try_and_revert(project)
    project.write({"billing.py": RETRYING}).commit("Retry charges, now with idempotency keys")
    assert harvested(project) == []


def test_the_revert_of_a_revert_is_no_attempt(project):
    try_and_revert(project)
    project.git("revert", "--no-edit", "HEAD")
    assert harvested(project) == []


def test_a_change_that_landed_again_and_was_reworked_did_not_fail(project):
    try_and_revert(project)
    project.write({"billing.py": RETRYING}).commit("Retry charges (#12)")
    project.write({"billing.py": BILLING + "\n\nretry_all(charge)\n"}).commit("Retry in one place")
    assert harvested(project) == []


@pytest.mark.parametrize(
    "message", ["Revert bogus change", 'Revert "wip: try retries here"', 'Revert "chore: tidy up"']
)
def test_a_revert_that_tells_neither_what_nor_why_is_left(project, message):
    project.write({"billing.py": RETRYING}).commit()
    project.write({"billing.py": BILLING}).commit(message)
    assert harvested(project) == []


def test_the_revert_of_a_comment_is_left(project):
    project.write({"billing.py": "# Amounts are in cents throughout.\n" + BILLING}).commit("Explain the amounts")
    project.git("revert", "--no-edit", "HEAD")
    assert harvested(project) == []


@pytest.mark.parametrize("why", ["Pushed to the wrong branch.", "No longer needed, as the gateway is mended."])
def test_a_slip_or_a_stopgap_is_no_attempt(project, why):
    try_and_revert(project, why)
    assert harvested(project) == []


def test_a_fix_is_anchored_to_what_it_mended_and_redacted(project):
    fix(project, FIX + "\n\nSeen with AKIA" + "A" * 16 + ".\n\nSigned-off-by: Test <test@example.com>")
    (memory,) = harvested(project)
    assert (memory["kind"], memory["anchor_status"]) == ("bug_history", "ACTIVE")
    assert places(memory) == [("billing.py", "refund")]
    body = project.memory(memory["id"])["body"]
    assert "keeps its fee" in body and "AKIA" not in body and "Signed-off-by" not in body


@pytest.mark.parametrize(
    "message", ["Fix refunds", "Fix refunds\n\nCloses #12", FIX.replace("refunds that", "typo that")]
)
def test_a_fix_that_explains_nothing_is_left(project, message):
    fix(project, message)
    assert harvested(project) == []


def test_a_lesson_whose_code_has_changed_since_needs_review(project):
    fix(project)
    project.replace("billing.py", "order.id", "order.reference").commit("Use references")
    assert [memory["anchor_status"] for memory in harvested(project)] == ["NEEDS_REVIEW"]


def test_a_fix_that_is_gone_is_left(project):
    fix(project)
    project.replace("billing.py", "order.total - order.fee", "gateway.refundable(order)").commit("Ask the gateway")
    assert harvested(project) == []


def test_a_lesson_follows_its_file_to_another_folder(project):
    fix(project)
    project.write({"src/billing.py": project.read("billing.py"), "billing.py": None}).commit("Move")
    (memory,) = harvested(project)
    assert (places(memory), memory["anchor_status"]) == ([("src/billing.py", "refund")], "ACTIVE")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_comments_that_caution_become_warnings(tmp_path, newline):
    files = {
        "store.py": """\
# Must be called before fork(): the pool's
# sockets cannot be shared.
def close():
    # don't bother when it is empty
    text = "# WARNING: this is no comment but a string"
    pool.drain()  # Do not remove this: the driver leaks without it.
""",
        "app.js": "function boot() {\n  /* IMPORTANT: cookies are parsed\n   * ahead of sessions. */\n  use(a);\n}\n",
        "tests/test_store.py": "# WARNING: this test needs a running database\ndef test_it(): pass\n",
        "vendor/lib.py": "# WARNING: this is somebody else's code\ndef it(): pass\n",
    }
    folder = Repo(tmp_path / "plain").write({path: text.replace("\n", newline) for path, text in files.items()})
    reply = harvest(folder)
    assert {memory["title"]: places(memory) for memory in reply["memories"]} == {
        "Must be called before fork(): the pool's sockets cannot be shared.": [("store.py", "close")],
        "Do not remove this: the driver leaks without it.": [("store.py", "close")],
        "IMPORTANT: cookies are parsed ahead of sessions.": [("app.js", "boot")],
    }
    assert "no commits" in reply["notes"][-1]


def test_decision_records_in_force_are_anchored_to_the_code_that_they_name(project):
    lines = ["\ufeff# 2. Charge once", "## Status", "{}", "## Decision", "`billing.py::charge` never retries."]
    record = "\r\n\r\n".join(lines)
    project.write(
        {
            "docs/adr/0002-charge-once.md": record.format("Accepted"),
            "docs/adr/0001-old.md": record.format("Superseded by 2"),
            "docs/adr/template.md": record.format("Accepted"),
        }
    )
    (memory,) = harvested(project)
    assert (memory["kind"], memory["title"]) == ("decision", "Charge once: `billing.py::charge` never retries.")
    assert places(memory) == [("billing.py", "charge"), ("docs/adr/0002-charge-once.md", None)]


def test_preview_stores_nothing_and_nothing_is_taken_in_twice(project):
    try_and_revert(project)
    fix(project)
    previewed = [memory["id"] for memory in harvest(project, "--preview")["memories"]]
    assert project.call("memory")["total"] == 0
    assert [memory["id"] for memory in harvested(project)] == previewed

    project.call("memory", action="resolve", memory_id=previewed[0], reason="No longer so")
    project.git("commit", "--amend", "--no-edit", "--allow-empty", "--trailer", "Reviewed-by: Test")
    again = harvest(project)
    assert (again["memories"], again["known"]) == ([], 2)
    assert project.git("status", "--porcelain") == ""


def test_another_machine_finds_the_same_ids(project, tmp_path, monkeypatch):
    try_and_revert(project)
    here = [memory["id"] for memory in harvested(project)]
    monkeypatch.setenv("INFINITE_CODE_HOME", str(tmp_path / "another-machine"))
    assert [memory["id"] for memory in harvested(project.clone(tmp_path / "clone"))] == here != []


def test_an_empty_repository_says_so_and_a_briefing_without_knowledge_offers_a_harvest(repo):
    assert "no commits" in CliRunner().invoke(command, ["--root", str(repo.root)]).output
    assert "icn harvest" in repo.text("workspace")


def test_a_partial_clone_says_what_it_lacks(project, tmp_path):
    fix(project)
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "-q", "--filter=blob:none", project.root.as_uri(), str(tmp_path / "partial"))
    assert "partial clone" in harvest(Repo(tmp_path / "partial"))["notes"][-1]


def test_a_shallow_clone_says_what_it_lacks(project, tmp_path):
    fix(project)
    project.git("clone", "-q", "--depth", "1", project.root.as_uri(), str(tmp_path / "shallow"))
    output = CliRunner().invoke(command, ["--root", str(tmp_path / "shallow")]).output
    assert "git fetch --unshallow" in output and "Took in 0 memories" in output


@pytest.mark.parametrize(
    "message",
    [
        "Fix refunds\n\nFees caused an overdraft here.",
        "Correct the refund\n\nThe fee was paid twice because the total already included it.",
        "Fix formatting of refunds\n\nThe amount showed as $-5 because the sign came after the symbol.",
        "Fix wrong refund because the total includes the fee",
    ],
)
def test_a_fix_in_plain_words_is_taken(project, message):
    fix(project, message)
    assert [places(memory) for memory in harvested(project)] == [[("billing.py", "refund")]]


def test_a_fix_that_took_a_line_out_is_taken_while_its_function_stays_so(project):
    project.replace("billing.py", "    amount = order.total\n", "").commit(FIX)
    assert len(harvest(project, "--preview")["memories"]) == 1
    project.replace("billing.py", "order.id", "order.key").commit()
    assert not harvested(project)


def test_a_marked_paragraph_of_a_docstring_is_a_warning(project):
    docstring = '    """Pay it back.\n\n    WARNING: the gateway\n    keeps its fee.\n\n    Never fails.\n    """\n'
    message = '    log("""\nWARNING: this order has no total at all\n""")\n'
    project.replace("billing.py", "    amount =", f"{docstring}{message}    amount =")
    (memory,) = harvested(project)
    assert (memory["title"], places(memory)) == ("WARNING: the gateway keeps its fee.", [("billing.py", "refund")])


def test_a_short_numbered_record_is_a_decision(project):
    project.write(
        {"fees.py": "def net_fee(order):\n    return 1\n", "docs/adr/index.md": "# Records\n\nStatus: kept\n"}
    )
    project.write({"docs/adr/002-fee-index.md": "# Keep fees\n\n`refund` leaves out what net_fee gives.\n"})
    (memory,) = harvested(project)
    assert {("billing.py", "refund"), ("fees.py", "net_fee")} < set(places(memory))


def test_a_hook_names_the_source_once(project):
    project.write({"store.py": "def save(row):\n    # WARNING: never call this inside a transaction\n    return row\n"})
    harvested(project)
    told = Agent(project).read("store.py")
    assert "harvested from a comment" in told and "inside a transaction" in told and "Source" not in told


def test_nobody_is_asked_to_settle_a_harvested_memory_until_it_was_verified(project):
    project.write({"store.py": "def save(row):\n    # WARNING: never call this inside a transaction\n    return row\n"})
    project.commit()
    (memory,) = harvested(project)
    for old, new, step in (("return row", "return [row]", wording.LEAD), ("[row]", "{row}", wording.SETTLE)):
        for told in (Agent(project).edit("store.py", old, new), project.text("investigate", action="change")):
            assert [it for it in (wording.LEAD, wording.SETTLE) if it in told] == [step]
        project.call("memory", action="verify", memory_id=memory["id"])


def test_a_search_says_once_that_a_harvested_memory_is_stale(project):
    fix(project)
    project.replace("billing.py", "order.id", "order.reference").commit("Use references")
    (memory,) = harvested(project)
    text = project.text("investigate", query="refund")
    assert "NEEDS_REVIEW" in text and "stale_knowledge" not in text
    problems = project.call("investigate", query="refund")["problems"]
    assert [(problem["kind"], problem["memory_id"]) for problem in problems] == [("stale_knowledge", memory["id"])]


def test_a_revert_under_its_own_subject_is_an_attempt_and_what_it_undid_is_no_fix(project):
    fixed = fix(project)
    project.write({"billing.py": BILLING}).commit(f"billing: pay refunds in full again\n\nThis reverts {fixed}.")
    (memory,) = harvested(project)
    assert memory["kind"] == "failed_attempt"
    assert "Fix refunds that were too large. Undone by: billing: pay refunds in full again" in memory["title"]


def test_a_squashed_pull_request_that_undid_one_of_its_own_commits_is_no_revert(project):
    undone = f'* Revert "ignore editor files"\n\nThis reverts commit {"e7" * 20}.'
    fix(project, f"Take the fee out of refunds (#12)\n\n* ignore editor files\n\n{undone}\n\n* take the fee out")
    assert harvested(project) == []


def test_lines_that_were_moved_again_did_not_fail(project):
    check = "    order.validate_currency()\n"
    late = BILLING.replace("    return gateway.send", check + "    return gateway.send")
    early = BILLING.replace("    payload = build", check + "    payload = build")
    project.write({"billing.py": late}).commit()
    project.write({"billing.py": early}).commit("Check the currency before building the payload")
    project.git("revert", "--no-edit", "HEAD")
    assert len(harvest(project, "--preview")["memories"]) == 1
    project.write({"billing.py": early}).commit("Validate first")
    assert harvested(project) == []


def test_a_pull_requests_template_and_a_bots_summary_are_not_kept(project):
    subject, cause = FIX.split("\n\n")
    fix(
        project,
        f"{subject}\n\n## Changes\n\nWhat changes are made in this PR? Is it a bug fix?\n\n{cause}\n\n"
        "## Checklist\n\n- [x] I have added tests.\n\n## Summary by Robot\n\n* Improved refunds because of fees",
    )
    (memory,) = harvested(project)
    assert project.memory(memory["id"])["body"].partition("\n\nSource:")[0].split() == FIX.split()


def test_a_harvested_memory_is_in_no_queue_until_someone_verifies_it(project):
    def queued():
        briefing = project.text("workspace")
        return "Also unverified: 1" in project.text("memory", action="review"), "Unverified: 1" in briefing

    fix(project)
    (memory,) = harvested(project)
    project.replace("billing.py", "order.id, amount", "order.id, -amount")
    assert project.memory(memory["id"])["anchor_status"] == "NEEDS_REVIEW"
    assert queued() == (False, False)
    project.call("memory", action="verify", memory_id=memory["id"], reason="Still so")
    project.replace("billing.py", "-amount", "2 * amount")
    assert queued() == (True, True)
