"""Settling doubts in a real browser, by keyboard."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.exchange import by_title, knowledge, make_shop
from support.explorer import await_toast, export, find, saved, serving
from support.trees import needs_posix


def act(page, key, text=""):
    """Presses an action's key, types into its first field, confirms, and waits for the answer."""
    page.keyboard.press(key)
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)
    page.keyboard.press("Control+Enter")
    page.wait_for_selector("#desk:not([open]), #desk-error:not(:empty)", state="attached")


def last_step(repo, memory_id):
    step = repo.memory(memory_id)["history"][-1]
    return step["type"], step["authority"]


@pytest.fixture
def queue(visit, server):
    page = visit(server.url)
    page.keyboard.press("q")
    return page


def test_thirty_doubts_are_cleared_by_keyboard_and_stay_settled_after_a_restart(visit, tmp_path):
    def code(factor):
        return {"rates.py": "".join(f"def rate{i}(x):\n    return x * {factor} + {i}\n\n" for i in range(30))}

    repo = make_shop(tmp_path / "rates", code(2))
    ids = [repo.remember(f"Rate {i} is even", f"rate{i}", kind="invariant") for i in range(30)]
    repo.write(code(4))
    with serving(repo) as server:
        page = visit(server.url)
        page.evaluate("window.neverLeft = true")
        page.keyboard.press("q")
        assert (page.inner_text("#listed"), page.locator(".doubt .diff .added").count()) == ("30 doubts", 30)
        for left, (key, text) in enumerate([("v", "Still even"), ("d", ""), ("s", "Is a multiple of four")] * 2):
            assert page.inner_text("#doubts") == str(30 - left)
            act(page, key, text)
        for key in "xjxjx":
            page.keyboard.press(key)
        assert page.inner_text("#listed") == "24 doubts, 3 marked"
        act(page, "d")
        page.keyboard.press("a")
        act(page, "v")
        assert (page.inner_text("#queue"), page.inner_text("#toast")) == (
            "Nothing is in doubt.",
            "Verified 21 memories.",
        )
        assert page.evaluate("window.neverLeft")
    with serving(repo) as restarted:
        assert visit(restarted.url).inner_text("#doubts") == "0"
    steps = [last_step(repo, id_) for id_ in ids]
    assert [steps.count((action, "human")) for action in ("verify", "resolve", "supersede")] == [23, 5, 2]
    assert repo.call("memory", action="review")["total"] == 0


def test_correct_reanchor_and_share(queue, shop, tmp_path):
    rule = by_title(shop)["Refunds may repeat"]["id"]
    act(queue, "c", "Refunds repeat nine times")
    assert (last_step(shop, rule), queue.inner_text(".doubt h2")) == (("correct", "human"), "Refunds repeat nine times")
    assert "Refunds repeat nine times" in export(queue, "This page", tmp_path).read_text("utf-8")
    act(queue, "h")
    assert "git add .icn" in queue.inner_text("#toast")
    assert any("nine times" in file.read_text("utf-8") for file in shop.root.glob(".icn/events/*"))
    act(queue, "m", "nowhere")
    assert "nowhere" in queue.inner_text("#desk-error")
    queue.keyboard.press("Escape")
    act(queue, "m", "send")
    assert [anchor["symbol"] for anchor in shop.memory(rule)["anchors"]] == ["send"]
    queue.keyboard.press("m")
    for keys in ("Tab", "s", "h", "o", "p", "/", "Control+Enter"):
        queue.keyboard.press(keys)
    queue.wait_for_selector("#queue :text('Nothing is in doubt')")
    assert shop.memory(rule)["applies_to"] == ["shop/"]


def test_nobody_vouches_for_an_edit_that_the_page_did_not_show(queue, shop):
    shop.replace("shop/billing.py", "retries=9", "retries=77")
    act(queue, "v", "A long reason")
    assert "Look again" in queue.inner_text("#desk-error")
    assert queue.input_value("#desk [name=reason]") == "A long reason"
    with queue.expect_event("load"):
        queue.keyboard.press("Escape")
    await_toast(queue, "Look again")
    assert "retries=77" in queue.inner_text(".doubt.current .added")
    assert by_title(shop)["Refunds may repeat"]["anchor_status"] == "NEEDS_REVIEW"
    act(queue, "v")
    assert by_title(shop)["Refunds may repeat"]["anchor_status"] == "ACTIVE"


def test_a_long_diff_is_whole_and_is_read_by_keyboard(visit, server, shop):
    steps = "".join(f"    order += {i}\n" for i in range(80))
    shop.replace("shop/billing.py", "def refund(order):\n", f"def refund(order):\n{steps}")
    page = visit(server.url)
    page.keyboard.press("q")
    is_in_sight = """it => {
        const { x, y } = it.getBoundingClientRect();
        return it.contains(document.elementFromPoint(x + 5, y + 5));
    }"""
    added, claim = page.locator(".doubt .diff .added"), page.locator(".doubt h2")
    assert [it.evaluate(is_in_sight) for it in (claim, added.first, added.last)] == [True, True, False]
    page.keyboard.press("End")
    page.wait_for_function(is_in_sight, arg=added.last.element_handle())
    assert claim.evaluate(is_in_sight)


def test_a_violation_that_the_page_did_not_show_is_not_tolerated(visit, server, shop):
    rule = shop.remember("No floats", kind="security", applies_to=["shop/"], forbid="float($$$)")
    shop.write({"shop/tax.py": "RATE = float('0.19')\n"})
    page = visit(f"{server.url}#{rule}")
    shop.write({"shop/tax.py": "TOTAL = float(input())\n"})
    act(page, "v")
    assert "Look again" in page.inner_text("#desk-error")
    assert shop.memory(rule)["check"]["status"] == "VIOLATED"


def test_a_scope_that_matches_nothing_and_a_changed_package_are_doubts(visit, repo, tmp_path):
    repo.write({"old/a.py": "import requests\n", "b.py": "import requests\n", "requirements.txt": "requests==2.0\n"})
    repo.commit()
    repo.remember("Pass a timeout", kind="invariant", applies_to=["package:requests"])
    repo.remember("Keep it small", applies_to=["old/"])
    repo.git("rm", "-rq", "old")
    with serving(repo.write({"requirements.txt": "requests==3.0\n"})) as server:
        page = visit(server.url)
        page.keyboard.press("q")
        package, scope = page.locator(".doubt").all_inner_texts()
        assert ("Recorded with 2.0, now 3.0" in package, "Matches nothing" in scope) == (True, True)
        markdown = export(page, "Markdown", tmp_path).read_text("utf-8")
        assert ("`2.0`, now `3.0`" in markdown, "Nothing matches: `old/`" in markdown) == (True, True)
        page.locator(".doubt h2").first.click()
        act(page, "v")
        act(page, "m", "b.py")
        act(page, "v")
        assert page.inner_text("#queue") == "Nothing is in doubt."


@pytest.mark.parametrize(
    ("kind", "title", "body"),
    [("design_doc", "The plan", "Bill once!"), ("decision", "The plan. Bill once!", "The plan.\nBill once!")],
)
def test_a_correction_starts_from_the_text_as_it_is(visit, server, shop, kind, title, body):
    corrected = shop.remember("The plan", kind=kind, reasoning="Bill once")
    page = visit(f"{server.url}#{corrected}")
    for keys in ("c", "ControlOrMeta+End", "!", "Control+Enter"):
        page.keyboard.press(keys)
    await_toast(page, "Corrected")
    assert (shop.memory(corrected)["title"], shop.memory(corrected)["body"]) == (title, body)


def test_a_stray_key_changes_nothing(queue, shop):
    before = knowledge(shop)
    for key in ("v", "Escape", "d", "Escape", "h", "Escape"):
        queue.keyboard.press(key)
    act(queue, "c", "Refunds may repeat")
    assert queue.inner_text("#desk-error") == "Change the text or the severity."
    queue.keyboard.press("Escape")
    act(queue, "s", "Refunds may repeat")
    assert "Write the new claim" in queue.inner_text("#desk-error")
    assert knowledge(shop) == before


def test_a_harvested_memory_waits_outside_the_queue(visit, repo):
    repo.write({"a.py": "def f(x):\n    # WARNING: never call this twice, or the lock deadlocks.\n    return x\n"})
    repo.commit()
    subprocess.run([sys.executable, "-m", "icn", "harvest"], cwd=repo.root, check=True, capture_output=True)
    page = visit(saved(repo.replace("a.py", "return x", "return -x")))
    assert page.evaluate("explorer.graph.memories.map(stateOf)") == ["Needs review"]
    assert page.inner_text("#doubts") == "0"


@needs_posix
def test_the_file_gives_a_command_that_does_the_same(page, shop):
    text = 'It\'s `true`: $(touch ran) "now"\n--and more'
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    find(page, "Refunds may")
    act(page, "s", text)
    command = page.evaluate("navigator.clipboard.readText()")
    path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    subprocess.run(["sh", "-c", command], cwd=shop.root, env=os.environ | path, check=True, capture_output=True)
    new = shop.memory(by_title(shop)[" ".join(text.split())]["id"])
    assert (new["body"], new["authority"], (shop.root / "ran").exists()) == (text, "human", False)


def test_another_page_cannot_write_even_with_all_that_the_explorer_knows(queue, browser, server, shop, tmp_path):
    rule = by_title(shop)["Refunds may repeat"]["id"]
    body = json.dumps(
        {"action": "resolve", "seen": {rule: queue.evaluate("id => explorer.served.memories[id].seen", rule)}}
    )
    send = "([url, body]) => fetch(url, { method: 'POST', mode: 'no-cors', body }).then(() => null)"
    (tmp_path / "other.html").write_text("<p>Another page")
    with serving(shop) as neighbour, browser.new_page() as other:
        for url in ((tmp_path / "other.html").as_uri(), f"{neighbour.url}elsewhere"):
            other.goto(url)
            other.evaluate(send, [f"{server.url}settle", body])
            assert shop.memory(rule)["status"] == "ACTIVE"
    queue.evaluate(send, ["/settle", body])
    assert shop.memory(rule)["status"] == "RESOLVED"
