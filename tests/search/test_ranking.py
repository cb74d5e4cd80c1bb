import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from icn.code.index import graph
from icn.recall.search import formula, retrievers, weights
from icn.recall.search.intent import infer_intent
from icn.recall.search.query import read_query
from icn.recall.search.retrieval import Candidates
from support.searching import found, recalled


@pytest.mark.parametrize(
    ("query", "intent"),
    [
        ("Cart.total", "locate"),
        ("where is the CSRF token validated", "locate"),
        ("why does checkout never retry", "understand"),
        ("how are errors reported to the user", "understand"),
        ("add a discount to the cart", "modify"),
        ("how do I rename a field", "modify"),
        ("if the timeout doubles, what breaks?", "modify"),
        ("KeyError when the cart is empty", "debug"),
        ("why does checkout crash", "debug"),
        ("audit the refund path", "audit"),
    ],
)
def test_intent_is_inferred(query, intent):
    assert infer_intent(query) == intent


def test_a_score_is_the_formula_applied_to_the_signals_shown(shop):
    shop.remember("Never retry", "charge", kind="invariant")
    scores = {}
    for intent in ("locate", "audit"):
        reply = shop.call("investigate", query="amount timeout", intent=intent)
        best = reply["capsules"][0]
        assert reply["intent"] == intent
        assert best["score"] == pytest.approx(formula.score(best["signals"], formula.weights_for(intent)), abs=0.03)
        scores[intent] = best["score"]
    assert scores["audit"] > scores["locate"]


def test_the_verb_of_the_question_finds_nothing(shop):
    shop.write({"shop/log.py": "CHANGE = 2\n"})
    assert "CHANGE" not in found(shop, "change how a refund works, what breaks?")


def test_source_comes_before_its_tests_unless_tests_are_asked_for(shop):
    assert found(shop, "empty cart total")[0] == "Cart.total"
    assert found(shop, "tests for an empty cart")[0] == "test_empty_cart_is_free"


def test_a_test_among_the_source_is_held_back_like_any_other(repo):
    repo.write(
        """
        #: src/lib.rs
        pub fn split(text: &str) -> usize { text.lines().count() }
        #[cfg(test)]
        mod checks {
            #[test]
            fn split_blank_lines() { assert_eq!(super::split("blank lines"), 1); }
        }
        """
    )
    assert found(repo, "split blank lines wrongly")[0] == "split"
    assert found(repo, "tests that split blank lines")[0].endswith("split_blank_lines")


@pytest.mark.parametrize(
    ("question", "is_report", "wants_aside"),
    [
        ("read a file line by line", False, False),
        ("Cart.total", False, False),
        ("where is Cart.total checked", False, False),
        ("check if a cart is not empty", False, False),
        ("decide whether the address is missing", False, False),
        ("it checks if the cart is empty, but does not stop", True, False),
        ("the total is not rounded", True, False),
        ("fix(cart): round totals to cents", True, False),
        ("round Cart.total to whole cents", True, False),
        ("Totals have three decimals\nSee the invoice.", True, False),
        ("the test runner crashes on an empty suite", True, False),
        ("test_empty_cart fails on Sundays", True, True),
        ("where are the tests for error pages", False, True),
    ],
)
def test_a_report_is_told_from_a_description(question, is_report, wants_aside):
    query = read_query(question)
    assert (query.is_report, query.wants_aside) == (is_report, wants_aside)


def test_a_description_finds_the_function_with_its_words_and_a_report_the_busy_one_beside_it(repo):
    steps = "".join(f"    step{n}(row)\n" for n in range(18))
    repo.write({"a.py": f"def count_ledger_rows(): pass\ndef export(row):\n    # ledger rows\n{steps}"})
    assert found(repo, "all the rows of a ledger")[0] == "count_ledger_rows"
    assert found(repo, "rows of a ledger are missing")[0] == "export"


def test_a_report_finds_the_code_that_uses_its_name_before_code_that_only_has_its_parts(repo):
    repo.write(
        """
        #: a.js
        function report(stub) { print(stub.used_at); }
        #: b.js
        function mark(stub, clock, zone, owner) { stub.usedAt = clock.now(zone, owner); }
        """
    )
    assert found(repo, "there is a race on usedAt")[0] == "mark"


def test_a_comment_is_no_use_of_a_name_and_no_work(repo):
    remarks = "    # flush(sendQueue)\n" * 20
    repo.write({"a.py": f"def wrapper():\n{remarks}    pass\ndef worker():\n    flush(sendQueue)\n    n = 1\n"})
    reply = repo.call("investigate", query="flush loses the sendQueue")
    signals = {it["symbol"]: it["signals"].keys() & {"uses", "work"} for it in reply["capsules"]}
    assert signals == {"worker": {"uses", "work"}, "wrapper": set()}


def test_a_report_prefers_the_part_of_the_tree_that_it_names(repo):
    repo.write({"dom/src/lib/a.py": "def patch(node):\n    pass\n", "core/src/lib/a.py": "def patch(dom):\n    pass\n"})
    reply = repo.call("investigate", query="fix(dom): patch crashes")
    assert [(it["path"], "place" in it["signals"]) for it in reply["capsules"]] == [
        ("dom/src/lib/a.py", True),
        ("core/src/lib/a.py", False),
    ]


@pytest.mark.parametrize("reference", ["Invoice.total", "shop/invoice.py::Invoice.total", "shop/invoice.py:3"])
def test_a_reference_finds_its_symbol_first(shop, reference):
    assert found(shop, reference)[0] == "Invoice.total"


@pytest.mark.parametrize(
    "trace",
    [
        'Traceback (most recent call last):\n  File "/srv/app/shop/invoice.py", line 91, in total\nTypeError',
        "TypeError\n    at total (C:\\build\\shop\\invoice.py:3:9)",
    ],
)
def test_a_trace_from_another_machine_finds_its_frame(shop, trace):
    assert found(shop, f"It is broken\n{trace}")[0] == "Invoice.total"


def test_a_quoted_message_finds_the_code_that_says_it(repo):
    repo.write(
        """
        #: a.py
        def first(order):
            raise Error("this shipped order has no address left to be changed")


        def second(order):
            raise Error("address has to be changed: no order left this shipped")
        """
    )
    assert found(repo, "address has to be changed: no order left this shipped")[0] == "second"


@pytest.mark.parametrize("query", ["Dockerfile", "deploy/nginx.conf", "nginx", "where is the nginx config"])
def test_a_file_that_is_not_source_is_found_by_path(shop, query):
    shop.write({"Dockerfile": "FROM python\n", "deploy/nginx.conf": "server {}\n"})
    assert found(shop, query)[0] == ("Dockerfile" if query == "Dockerfile" else "deploy/nginx.conf")


def test_a_document_is_found_at_its_passage(shop):
    shop.write({"docs/guide.md": "Filler.\n" * 120 + "Vouchers lapse in spring.\n"})
    (capsule,) = shop.call("investigate", query="vouchers lapse")["capsules"]
    assert (capsule["path"], capsule["line"], capsule["end_line"]) == ("docs/guide.md", 101, 121)


def test_of_two_twins_the_one_committed_lately_comes_first(repo):
    twin = "def settle(ledger):\n    return ledger.close()\n"
    repo.write({"a.py": twin, "b.py": twin, "c.py": twin}).commit()
    repo.write({"b.py": f"{twin}\n"}).commit()
    assert repo.call("investigate", query="close the ledger")["capsules"][0]["path"] == "b.py"


def test_a_search_sees_uncommitted_edits(shop):
    shop.replace("shop/gateway.py", "def refund", "def reimburse")
    assert found(shop, "reimburse") == ["reimburse"]
    assert "refund" not in found(shop, "refund")


def test_code_inside_a_capsule_gets_no_capsule_of_its_own(repo):
    repo.write(
        """
        #: cors.py
        def cors(origin):
            def allow(origin):
                return origin

            return allow(origin.preflight)
        """
    )
    assert found(repo, "cors origin preflight") == ["cors"]
    assert found(repo, "allow")[0] == "cors.allow"


def test_a_capsule_has_its_signature_callers_and_tests(shop):
    capsule = shop.call("investigate", query="Cart.total")["capsules"][0]
    assert "total(self, items)" in capsule["signature"]
    assert [caller["symbol"] for caller in capsule["callers"]] == ["Cart.checkout"]
    assert [test["symbol"] for test in capsule["tests"]] == ["test_empty_cart_is_free"]
    text = shop.text("investigate", query="Cart.total")
    assert text.startswith(f"root: {shop.root}\n")
    assert "shop/cart.py:5-6 Cart.total(self, items)\n  callers: shop/cart.py:9 Cart.checkout, 1 in tests\n" in text


def test_the_manual_gives_every_weight():
    manual = (Path(__file__).parents[2] / "docs/internals/ranking.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)` \| (-?[\d.]+) \|", manual, re.M)
    assert {signal: float(weight) for signal, weight in rows} == formula.usual_weights()
    for changed in (weights.FOR_REPORTS, *weights.BY_INTENT.values()):
        assert ", ".join(f"`{signal}` {weight:g}" for signal, weight in changed.items()) in manual


def test_the_tests_named_after_a_symbol_come_before_those_that_only_use_it(shop):
    tests = "".join(f"def test_{name}():\n    refund(1)\n" for name in ("admin", "export", "import", "refund_twice"))
    shop.write({"tests/test_all.py": f"from shop.gateway import refund\n{tests}"})
    assert shop.call("investigate", query="refund")["capsules"][0]["tests"][0]["symbol"] == "test_refund_twice"


def test_the_class_that_is_asked_about_is_shown_beside_its_methods(repo):
    methods = "".join(f"    def step{n}(self, password):\n        return hasher(password)\n" for n in range(15))
    repo.write({"a.py": f"class BasePasswordHasher:\n{methods}"})
    assert "BasePasswordHasher" in found(repo, "add a new password hasher")


def test_a_capsule_that_is_no_symbol_says_what_it_is(repo):
    repo.write({"boot.py": "import os\nos.putenv('ZEBRA_MODE', '1')\n"}).commit()
    assert "(top level)" in repo.text("investigate", query="ZEBRA_MODE")
    assert "boot.py:1-2 (whole file)" in repo.text("investigate", action="symbol", symbol="boot.py")


def test_a_new_retriever_brings_its_code_memories_and_signal(shop, monkeypatch):
    memory = shop.remember("Releases go out on Mondays")
    question = "zzqx wwvk"
    assert found(shop, question) == recalled(shop, question) == []

    def code(search):
        wanted = {symbol.id for symbol in graph.find(search.ws.index, "charge")}
        return Candidates(wanted, lambda symbols: [{"meaning": float(it.id in wanted)} for it in symbols])

    by_meaning = SimpleNamespace(memories=lambda search: {memory: 0.9}, code=code, WEIGHTS={"meaning": 1.0})
    monkeypatch.setattr(retrievers, "RETRIEVERS", (by_meaning, *retrievers.RETRIEVERS))
    best = shop.call("investigate", query=question)["capsules"][0]
    assert (best["symbol"], best["signals"]["meaning"]) == ("charge", 1)
    assert recalled(shop, question) == [memory]


def test_every_file_in_the_folder_is_a_retriever_and_owns_its_weights():
    files = {path.stem for path in Path(retrievers.__file__).parent.glob("[!_]*.py")}
    assert {it.__name__.rpartition(".")[2] for it in retrievers.RETRIEVERS} == files
    owned = [signal for it in retrievers.RETRIEVERS for signal in it.WEIGHTS] + [*weights.CODE, *weights.MEMORY]
    assert sorted(owned) == sorted(formula.usual_weights())


@pytest.mark.parametrize(
    ("query", "is_weak"),
    [("Cart.total", False), ("empty cart total", False), ("render the amount as a pie chart", True), ("zzqx", True)],
)
def test_a_weak_match_says_so_and_what_to_try(shop, query, is_weak):
    assert shop.call("investigate", query=query)["weak_match"] == is_weak
    assert (". Try " in shop.text("investigate", query=query)) == is_weak


def test_a_word_finds_its_abbreviation(repo):
    repo.write({"a.py": "def merge_list(a): pass\ndef merge_dict(a): pass\ndef merge_set(a): pass\n"})
    assert found(repo, "merge dictionaries")[0] == "merge_dict"


def test_a_memory_about_the_question_comes_before_a_long_one_that_has_its_words(repo):
    filler = " ".join(f"topic{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(400))
    close = repo.remember("Backups", reasoning="The nightly upload stalls. A stalled upload is retried.")
    long = repo.remember("Minutes", reasoning=f"Nightly {filler} upload {filler} stalls")
    assert recalled(repo, "nightly upload stalls") == [close, long]
