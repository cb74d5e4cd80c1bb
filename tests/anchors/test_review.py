"""The review queue, and the report of `investigate` verify."""

from icn.store import log
from icn.store.events import Event, NewMemory

CODE = "def wait(job):\n    return job.result(timeout=30)\n\ndef send(mail):\n    return smtp.deliver(mail, tls=True)\n"


def test_queue_is_worst_first_and_grouped_by_symbol_with_diffs(repo):
    repo.write({"a.py": CODE}).commit()
    mild = repo.remember("Thirty seconds was chosen for the proxy", "wait", kind="decision")
    rules = [repo.remember(text, "send", kind="security") for text in ("Mail goes over TLS", "No fallback is allowed")]
    note = repo.remember("Looked at this", "wait")
    repo.replace("a.py", "30", "60").replace("a.py", "True", "False")

    queue = repo.call("memory", action="review")["queue"]
    assert [(group["symbol"], [m["id"] for m in group["memories"]]) for group in queue] == [
        ("send", rules),
        ("wait", [mild]),
    ]
    text = repo.text("memory", action="review")
    assert text.count("+    return smtp.deliver(mail, tls=False)") == 1
    assert "-    return job.result(timeout=30)" in text
    assert "@@ -4,2 +4,2 @@" in text
    assert note not in text

    repo.call("memory", action="verify", memory_id=",".join([mild, *rules]), reason="Checked")
    assert repo.call("memory", action="review")["queue"] == []


def test_duplicates_and_old_notes_are_offered_for_tidying(repo):
    repo.write({"a.py": CODE}).commit()
    pair = [repo.remember(text, "send") for text in ("Mail always goes over TLS", "Mail must go over TLS, it goes")]
    repo.remember("Mail never goes over TLS", "send")
    old = NewMemory(memory_id="m0ld", kind="investigation", title="Looked into it", body="", severity="low")
    with repo.session() as call:
        log.append(
            call.open().store, Event(type="record", authority="agent", at="2020-01-01T00:00:00Z", memories=[old])
        )
    reply = repo.call("memory", action="review")
    assert [[memory["id"] for memory in found] for found in reply["duplicates"]] == [pair]
    assert [memory["id"] for memory in reply["old_notes"]] == ["m0ld"]


def test_both_replies_are_bounded_and_say_what_was_left_out(repo):
    body = "".join(f"    step(job, {line}, timeout=30)\n" for line in range(100))
    repo.write({"a.py": "".join(f"def job{number}(job):\n{body}" for number in range(12))}).commit()
    rules = [f"job{number % 12} keeps {'x' * number} in order" for number in range(120)]
    repo.call("record", summary="Rules", symbols=[f"job{number}" for number in range(12)], invariants=rules)
    repo.replace("a.py", "=30", "=60")
    review, report = repo.text("memory", action="review"), repo.text("investigate", action="verify", budget=500)
    assert len(review) <= 36_000
    assert "more lines of diff" in review
    assert "offset" in review
    assert len(report) <= 2000
    assert 'memory(action="list"' in report


def test_status_of_a_memory_is_the_worst_of_its_anchors(repo):
    repo.write({"a.py": CODE}).commit()
    both, neither = repo.remember("They share one queue", "wait", "send"), repo.remember("We deploy on Mondays")
    assert [repo.memory(one)["anchor_status"] for one in (both, neither)] == ["ACTIVE", "UNANCHORED"]
    repo.replace("a.py", "30", "60")
    assert repo.memory(both)["anchor_status"] == "NEEDS_REVIEW"
    repo.write({"a.py": repo.read("a.py").partition("def send")[0]})
    assert repo.memory(both)["anchor_status"] == "ORPHANED"


def test_verify_reports_and_raises_nothing(repo):
    repo.write({"a.py": CODE}).commit()
    stale, renamed = (repo.remember(f"About {name}", name) for name in ("wait", "send"))
    repo.replace("a.py", "30", "60").replace("a.py", "def send", "def post")
    reply = repo.call("investigate", action="verify")
    assert reply["anchors"] == {"ACTIVE": 1, "NEEDS_REVIEW": 1, "DRIFTED": 0, "ORPHANED": 0}
    assert [[memory["id"] for memory in reply[key]] for key in ("memories", "followed")] == [[stale], [renamed]]
    assert "renamed from a.py::send" in repo.text("investigate", action="verify")
    assert repo.memory(stale)["anchor_status"] == "NEEDS_REVIEW"
