import base64
import json
import time
import zlib

import pytest

from icn.errors import IcnError
from icn.exchange import team
from icn.knowledge import lifecycle
from icn.lsp.marks import Reader
from icn.store import memories
from support.agent import Agent
from support.exchange import by_title, icn_explore, knowledge, machine, make_shop, rows, share
from support.repos import HUMAN, Repo
from support.trees import needs_posix


class Teammate(Repo):
    """A clone on a machine of its own."""

    def __init__(self, repo):
        super().__init__(repo.root)
        self.data = self.root.with_suffix(".data")
        self.git("config", "user.name", self.root.name)

    def text(self, tool, caller=None, **arguments):
        with machine(self.data):
            return super().text(tool, caller, **arguments)

    def do(self, helper, *arguments):
        with machine(self.data):
            return helper(self, *arguments)

    def publish(self, *arguments):
        self.do(share, *arguments)
        self.commit("Share")

    def pull(self, other, *options, branch="main"):
        self.git("pull", "-q", "--no-edit", *(options or ["--no-rebase"]), str(other.root), branch)

    def files(self):
        return sorted((self.root / ".icn/events").glob("*.json"))

    def shared_text(self):
        return "".join(path.read_text("utf-8") for path in self.files())


@pytest.fixture
def ours(tmp_path):
    return Teammate(make_shop(tmp_path / "ours"))


@pytest.fixture
def theirs(ours, tmp_path):
    return Teammate(ours.clone(tmp_path / "theirs"))


def test_three_clones_agree_after_merge_rebase_and_squash(ours, tmp_path):
    rule = ours.remember("Charges are never retried", "charge", kind="invariant")
    ours.publish("--all")
    second, third = (Teammate(ours.clone(tmp_path / name)) for name in ("second", "third"))
    for clone in (ours, second, third):
        clone.git("switch", "-qc", "work")
        clone.remember(f"Found by {clone.root.name}", "refund", kind="decision", caused_by=[rule])
    ours.call("memory", action="correct", memory_id=rule, body="Charges are sent once")
    second.call("memory", action="correct", memory_id=rule, body="A charge must not repeat")
    third.replace("shop/billing.py", "retries=0", "retries=1")
    third.call("memory", action="verify", memory_id=rule, reason="one attempt is still once")
    for clone in (ours, second, third):
        clone.publish("--all")

    ours.git("switch", "-q", "main")
    ours.git("merge", "-q", "--no-ff", "--no-edit", "work")
    second.pull(ours, "--rebase")
    ours.pull(second, "--ff-only", branch="work")
    ours.pull(third, "--no-rebase", "--squash", branch="work")
    ours.commit("Squashed")
    second.pull(ours)
    third.pull(ours)

    first, *others = (clone.do(knowledge) for clone in (ours, second, third))
    assert others == [first, first]
    assert len(first["memories"]) == 4
    assert {"Charges are sent once", "A charge must not repeat"} < {version[3] for version in first["versions"]}
    assert [clone.memory(rule)["anchor_status"] for clone in (ours, second, third)] == ["ACTIVE"] * 3


def test_the_same_share_on_two_branches_merges(ours):
    rule = ours.remember("Charges are never retried", "charge", warnings=["Refunds are retried"])
    ours.git("switch", "-qc", "part")
    ours.publish(rule)
    ours.git("switch", "-qc", "whole", "main")
    ours.publish("--all")
    ours.git("merge", "-q", "--no-edit", "part")
    assert len(ours.files()) == 2
    assert "Nothing new" in ours.do(share, "--all")


def test_nothing_is_written_until_it_is_shared(ours):
    ours.write({".icn.toml": "always = true\nshare_always = true\n[share]\nalways = true\n"}).commit()
    ours.remember("Private", "charge")
    assert "Private" in ours.do(share, "--all", "--dry-run")
    assert "Nothing new" in ours.do(share)
    assert ours.git("status", "--porcelain") == ""


def test_one_memory_goes_alone_and_the_rest_can_follow(ours, theirs):
    ours.remember("Private summary", "charge", "refund", invariants=["charge runs once"], warnings=["refund is risky"])
    ours.publish(by_title(ours)["charge runs once"]["id"])
    assert not any(word in ours.shared_text() for word in ("Private", "risky", '"symbol": "refund"'))
    theirs.pull(ours)
    assert list(by_title(theirs)) == ["charge runs once"]

    ours.publish("--all")
    theirs.pull(ours)
    assert theirs.do(knowledge) == ours.do(knowledge)


def test_plain_share_sends_only_changes_to_what_is_shared(ours, theirs):
    shared, private = ours.remember("Old rule", "charge"), ours.remember("Private", "refund")
    ours.publish(shared)
    ours.call("memory", action="verify", memory_id=f"{shared},{private}", reason="read again")
    ours.call("memory", action="supersede", memory_id=shared, body="New rule")
    ours.publish()
    theirs.pull(ours)
    assert private not in ours.shared_text()
    assert theirs.do(rows, "SELECT title, status FROM memories") == [("New rule", "ACTIVE"), ("Old rule", "SUPERSEDED")]


def test_always_shares_what_is_new_and_keeps_the_past_private(ours):
    old = ours.remember("From before", "charge")
    ours.do(share, "--always")
    new = ours.remember("From now on", "charge")
    assert "From now on" in ours.shared_text()
    ours.call("memory", action="correct", memory_id=new, body="Mended in public")
    ours.call("memory", action="correct", memory_id=old, body="Mended in private")
    ours.do(share, "--no-always")
    ours.remember("Afterwards", "charge")
    assert "Mended in public" in ours.shared_text()
    assert not any(text in ours.shared_text() for text in ("From before", "in private", "Afterwards"))


def test_all_leaves_a_teammates_unmerged_knowledge_on_their_branch(ours, theirs):
    ours.git("switch", "-qc", "proposal")
    ours.remember("Only proposed", "charge")
    ours.publish("--all")
    theirs.git("fetch", "-q")
    theirs.git("switch", "-q", "proposal")
    assert "Only proposed" in by_title(theirs)
    theirs.git("switch", "-q", "main")
    assert "Only proposed" in by_title(theirs)  # an absent file deletes nothing
    assert "Nothing new" in theirs.do(share, "--all")


def test_a_claim_to_be_human_is_shown_and_not_trusted(ours, theirs):
    rule = ours.call("record", HUMAN, summary="Typed by a person", symbols=["charge"])["primary_memory"]
    ours.publish("--all")
    theirs.pull(ours)
    assert theirs.memory(rule)["authority"] == "imported"
    assert "shared by ours; claims to be human-written" in theirs.text("memory", action="get", memory_id=rule)
    assert ours.memory(rule)["authority"] == "human"


def test_source_travels_so_a_teammate_follows_a_rename(ours, theirs):
    rule = ours.remember("Charges are never retried", "charge")
    ours.publish("--all")
    assert "body_marker" not in ours.shared_text()
    ours.replace("shop/billing.py", "def charge", "def bill").commit()
    theirs.pull(ours)
    [anchor] = theirs.memory(rule)["anchors"]
    assert (anchor["symbol"], anchor["status"]) == ("bill", "ACTIVE")


def test_source_still_arrives_for_a_memory_that_was_imported_without_it(ours, theirs, tmp_path):
    rule = ours.remember("Charges are never retried", "charge")
    ours.do(icn_explore, "export", "-o", tmp_path / "k.md")
    theirs.do(icn_explore, "import", tmp_path / "k.md")
    ours.replace("shop/billing.py", "def charge", "def bill").publish("--all")
    theirs.pull(ours)
    [anchor] = theirs.memory(rule)["anchors"]
    assert (anchor["symbol"], anchor["status"]) == ("bill", "ACTIVE")


def test_autocrlf_changes_nothing(ours, tmp_path):
    rule = ours.remember("Two\nlines", "charge", reasoning="One\r\nand two\n")
    ours.publish("--all")
    windows = Teammate(ours.clone(tmp_path / "windows", "-c", "core.autocrlf=true"))
    assert b"\r\n" in windows.files()[0].read_bytes()
    assert windows.do(knowledge) == ours.do(knowledge)
    assert windows.memory(rule)["anchor_status"] == "ACTIVE"
    assert "Nothing new" in windows.do(share, rule)
    assert windows.git("status", "--porcelain") == ""


def test_a_folder_that_did_not_change_is_not_listed_again(ours, theirs, monkeypatch):
    ours.remember("First", "charge")
    ours.publish("--all")
    theirs.pull(ours)
    listings, file_names = [], team.file_names
    monkeypatch.setattr(team, "file_names", lambda root: listings.append(root) or file_names(root))
    time.sleep(0.1)  # a stamp is believed once the file system's clock has moved on
    assert [list(by_title(theirs)) for _ in range(3)] == [["First"]] * 3
    assert len(listings) == 1

    ours.remember("Second", "refund")
    ours.publish("--all")
    theirs.pull(ours)
    assert "Second" in by_title(theirs)


def test_a_bad_file_that_is_mended_in_place_comes_in(ours, theirs):
    ours.remember("Mended", "charge")
    ours.do(share, "--all")
    theirs.write({".icn/events/a.json": "{"})
    time.sleep(0.1)
    assert by_title(theirs) == {}
    theirs.write({".icn/events/a.json": ours.shared_text()})
    assert list(by_title(theirs)) == ["Mended"]


def test_an_erased_memory_stays_erased(ours):
    rule = ours.remember("Regrettable", "charge")
    ours.publish("--all")
    with machine(ours.data), ours.session() as call:
        lifecycle.erase_memory(call.open(), rule)
    ours.files()[0].rename(ours.root / ".icn/events/again.json")
    assert by_title(ours) == {}


def _with_form(document, **changes):
    next(iter(document["event"]["forms"].values())).update(changes)
    return json.dumps(document)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda document: json.dumps(document)[:200], "cut short"),
        (lambda document: "[" * 100_000, "damaged"),
        (lambda document: '{"name": "package"}', "not a file that ICN wrote"),
        (lambda document: json.dumps(document | {"version": 2}), "Upgrade ICN"),
        (lambda document: _with_form(document, path="../../etc/passwd"), "outside"),
        (lambda document: _with_form(document, path=".git/config"), "git's own"),
        (lambda document: _with_form(document, line=10**30), "impossible lines"),
        (lambda document: _with_form(document, source="AAAA"), "damaged source"),
        (lambda document: _with_form(document, source=base64.b64encode(zlib.compress(bytes(10**7))).decode()), "limit"),
    ],
)
def test_a_bad_file_is_named_and_the_others_come_in(ours, theirs, spoil, cause):
    ours.remember("Good", "charge")
    ours.publish("--all")
    theirs.pull(ours)
    theirs.write({".icn/events/0-bad.json": spoil(json.loads(ours.shared_text()))})
    reply = theirs.call("memory", action="list")
    assert [memory["title"] for memory in reply["memories"]] == ["Good"]
    assert any("0-bad.json" in note and cause in note for note in reply["notes"]), reply["notes"]


def test_a_secret_in_a_committed_file_is_redacted(ours, theirs):
    ours.remember("The key is PLACEHOLDER", "charge")
    ours.do(share, "--all")
    theirs.write({".icn/events/a.json": ours.shared_text().replace("PLACEHOLDER", "AKIA" + "A1" * 8)})
    assert list(by_title(theirs)) == ["The key is [REDACTED:aws_key]"]


@needs_posix
@pytest.mark.parametrize("link", [".icn", ".icn/events", ".icn/events/a.json"])
def test_links_are_not_followed_out_of_the_root(ours, theirs, link):
    ours.remember("Elsewhere", "charge")
    ours.do(share, "--all")
    ours.files()[0].rename(ours.root / ".icn/events/a.json")
    (theirs.root / link).parent.mkdir(parents=True, exist_ok=True)
    (theirs.root / link).symlink_to(ours.root / link)
    reply = theirs.call("memory", action="list")
    assert reply["memories"] == []
    assert "link" in reply["notes"][-1]
    if not link.endswith(".json"):
        theirs.remember("Must not be written through the link", "charge")
        with pytest.raises(IcnError, match="link"):
            theirs.do(share, "--all")
        assert len(ours.files()) == 1


def test_share_says_when_git_would_ignore_the_files(ours):
    ours.write({".gitignore": ".icn/\n"}).remember("A rule", "charge")
    assert "git ignores .icn/" in ours.do(share, "--all")


@pytest.fixture
def proposed(ours, theirs):
    """Three rules on main, which a branch retires. We have looked at that branch, and are on main again."""
    rules = [ours.remember(f"Never retry a {name}", name, kind="invariant") for name in ("charge", "refund")]
    rules.append(ours.remember("No floats", kind="invariant", forbid="float($$$)", applies_to=["shop/"]))
    ours.publish("--all")
    theirs.pull(ours)
    theirs.git("checkout", "-q", "-b", "retry")
    theirs.replace("shop/billing.py", "retries=0", "retries=3")
    theirs.call("memory", action="supersede", memory_id=rules[0], body="A charge is tried three times")
    passing = theirs.remember("The sandbox is down", "refund", kind="warning")
    for memory_id in (*rules[1:], passing):
        theirs.call("memory", action="resolve", memory_id=memory_id)
    theirs.publish("--all")
    ours.git("fetch", "-q", str(theirs.root), "retry:retry")
    ours.git("checkout", "-q", "retry")
    assert statuses(ours, rules) == RETIRED
    ours.git("checkout", "-q", "main")
    assert statuses(ours, [passing]) == ["RESOLVED"]
    return rules


RETIRED = ["SUPERSEDED", "RESOLVED", "RESOLVED"]


def statuses(repo, memory_ids):
    return [repo.memory(memory_id)["status"] for memory_id in memory_ids]


def test_a_look_at_a_branch_retires_nothing_on_main(ours, proposed):
    assert statuses(ours, proposed) == ["ACTIVE"] * 3
    assert ours.memory(proposed[0])["anchor_status"] == "ACTIVE"
    assert "from unmerged branch retry" in ours.text("memory", query="three times")
    ours.replace("shop/billing.py", "retries=0", "retries=float(0)")
    assert ours.memory(proposed[0])["anchor_status"] == "NEEDS_REVIEW"
    assert "VIOLATED" in ours.text("investigate", action="change")
    ours.git("checkout", "-q", "-f", "retry")
    assert statuses(ours, proposed) == RETIRED


def test_a_retirement_that_main_has_had_holds_everywhere(ours, proposed):
    ours.git("branch", "older")
    ours.git("merge", "-q", "--squash", "retry")
    ours.commit("Retry")
    assert statuses(ours, proposed) == RETIRED
    ours.git("checkout", "-q", "older")
    assert statuses(ours, proposed) == RETIRED


def test_our_own_retirement_does_not_wait_for_a_branch(ours, proposed):
    ours.call("memory", action="resolve", memory_id=proposed[1])
    for branch in ("retry", "main"):
        ours.git("checkout", "-q", branch)
        assert statuses(ours, proposed)[1] == "RESOLVED"


def test_a_worktree_on_a_branch_retires_nothing_in_another(ours, proposed, tmp_path):
    ours.git("worktree", "add", "-q", str(tmp_path / "review"), "retry")
    for _ in range(2):
        there = ours.call("memory", action="get", memory_id=proposed[1], root=str(tmp_path / "review"))
        assert "RESOLVED" in json.dumps(there)
        assert statuses(ours, proposed) == ["ACTIVE"] * 3


@pytest.fixture
def review(ours, proposed, tmp_path):
    """A worktree on the branch, which has made the last call."""
    ours.git("worktree", "add", "-q", str(tmp_path / "review"), "retry")
    review = Teammate(Repo(tmp_path / "review"))
    review.data = ours.data
    assert statuses(review, proposed) == RETIRED
    return review


def test_hooks_go_by_their_own_worktree_whichever_called_last(ours, review, proposed):
    for session in ("first", "second"):
        for repo, other in ((ours, review), (review, ours)):
            statuses(other, proposed)
            with machine(ours.data):
                told = Agent(repo, session + repo.root.name).read("shop/billing.py")
            assert (proposed[1] in told) == (repo is ours)


def test_a_call_in_one_worktree_changes_nothing_under_a_call_in_another(ours, review, proposed):
    with machine(ours.data), ours.session() as here, review.session() as there:
        there.leaves_no_trace = True  # as in `icn check`
        stores = here.open().store, there.open().store
        assert [memories.get(store, proposed[1]).status for store in stores] == ["ACTIVE", "RESOLVED"]


def test_an_editor_on_an_older_branch_learns_that_main_has_the_retirement(ours, review, proposed):
    ours.git("switch", "-qc", "older")
    reader, file = Reader(), ours.root / "shop/billing.py"

    def marked():
        with machine(ours.data):
            return {mark.memory.id for mark in reader.read([file])[0][file].marks}

    assert marked() == marked() >= set(proposed)
    review.git("switch", "-qC", "main")
    statuses(review, proposed)
    assert marked().isdisjoint(proposed)


def test_a_check_that_comes_back_sees_what_was_written_meanwhile(ours, proposed):
    ours.remember("No eval", kind="invariant", forbid="eval($$$)", applies_to=["shop/"])
    ours.git("checkout", "-q", "retry")
    ours.write({"shop/tax.py": "rate = float(1)\n"})
    time.sleep(0.1)  # until its stamp is believed
    assert statuses(ours, proposed) == RETIRED
    ours.git("checkout", "-q", "main")
    assert ours.memory(proposed[2])["check"]["status"] == "VIOLATED"


def test_what_main_had_all_along_is_not_from_the_branch_where_it_was_first_read(ours, theirs):
    rule = theirs.remember("Never retry a charge", "charge", kind="invariant")
    theirs.publish("--all")
    theirs.call("memory", action="supersede", memory_id=rule, body="A charge is tried three times")
    theirs.publish("--all")
    ours.pull(theirs)
    ours.git("switch", "-qc", "work")
    ours.write({"new.py": "x = 1\n"}).commit()
    assert statuses(ours, [rule]) == ["SUPERSEDED"]
    ours.git("switch", "-q", "main")
    assert "unmerged" not in ours.text("memory", query="three times")


def test_a_worktree_with_retirements_of_its_own_still_writes(ours, review, proposed):
    rule = review.remember("Refunds are logged", "refund", kind="invariant")
    review.call("memory", action="correct", memory_id=rule, body="Refunds are logged twice")
    review.call("memory", action="resolve", memory_id=rule)
    assert statuses(ours, [rule, *proposed]) == ["RESOLVED", *["ACTIVE"] * 3]
    next(ours.data.rglob("repo.db")).with_name("repo.db.1.bak").touch()
    with machine(ours.data), review.session() as call:
        lifecycle.erase_memory(call.open(), proposed[1])
    assert proposed[1] not in ours.text("memory")
