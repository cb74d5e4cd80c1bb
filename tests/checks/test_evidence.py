"""`icn check --junit`, and the evidence that lets a rule pass.

Each runner wrote its report in `fixtures/` from the tests beside it; paths, host names and stack traces were taken out.
Only those of Go and Surefire are written after their runners' formats.
"""

from pathlib import Path

import pytest

from icn.code.index import graph
from icn.recall.junit import Results, read_report

FIXTURES = Path(__file__).parent / "fixtures"
PYTEST = FIXTURES / "pytest/pytest.xml"
CHARGE = "billing/charge.py"
SCRIPTS = {
    "billing.test.js::is made once": "passed",
    "billing.test.js::rounds to v1.2 cents": "failed",
    "billing.test.js::waits for the gateway": "not run",
    "orders.test.js::is made once": "failed",
}
OUTCOMES = {
    "pytest/pytest.xml": {
        "test_billing.py::test_passes": "passed",
        "test_billing.py::test_fails": "failed",
        "test_billing.py::test_is_skipped": "not run",
        "test_billing.py::test_one_row_fails": "failed",
        "test_billing.py::TestRefund.test_fails": "passed",
        "test_orders.py::test_passes": "failed",
    },
    "vitest/vitest.xml": SCRIPTS,
    "vitest/jest.xml": SCRIPTS,
    "nextest/nextest.xml": {"lib.rs::tests.is_made_once": "passed", "orders.rs::is_made_once": "failed"},
    "surefire/*.xml": {
        "BillingTest.java::BillingTest.isMadeOnce": "passed",
        "OrdersTest.java::OrdersTest.isMadeOnce": "failed",
    },
    "go/go.xml": {"shop_test.go::TestOnce": "passed", "render_test.go::TestOnce": "failed"},
}


def sources(runner):
    folder = FIXTURES / runner
    files = (file for file in folder.rglob("*.*") if file.suffix not in (".xml", ".pyc"))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


@pytest.mark.parametrize("reports", OUTCOMES)
def test_each_test_gets_its_own_outcome_and_not_a_namesakes(repo, reports):
    repo.write(files := sources(reports.partition("/")[0]))
    cases = [case for report in FIXTURES.glob(reports) for case in read_report(report)]
    with repo.session() as call:
        index = call.open().index
        results = Results(index, cases)
        tests = [test for path in files for test in results.tests_in(path, 1, graph.module_of(index, path).end_line)]
        assert {f"{Path(test.path).name}::{test.name}": results.outcome(test) for test in tests} == OUTCOMES[reports]


@pytest.fixture
def guarded(shop):
    shop.write(sources("pytest")).commit()

    def remember(*names, severity="high"):
        tests = [f"tests/test_billing.py::{name}" for name in names]
        return shop.remember(
            f"Lock first, {names} {severity}", "charge", kind="invariant", severity=severity, tests=tests
        )

    return remember


def test_failed_guard_violates_its_rule_though_nothing_changed(shop, guarded, gate):
    broken, _ = guarded("test_passes", "test_one_row_fails"), guarded("test_passes")
    status, report = gate(shop, "--fail-on", "high", "--junit", PYTEST)
    assert (status, report["failing"]) == (1, [broken])
    assert [(it["kind"], it["memory_id"]) for it in report["problems"]] == [("violated_rule", broken)]
    assert "test_one_row_fails" in gate(shop, "--junit", PYTEST, form="text")[1]


def test_passed_guards_excuse_a_rule_unless_it_is_critical_or_they_were_edited(shop, guarded, gate):
    rule, critical = guarded("test_passes"), guarded("test_passes", severity="critical")
    skipped = guarded("test_passes", "test_is_skipped")
    shop.replace(CHARGE, "send(", "post(")
    assert rule in gate(shop, "--fail-on", "high")[1]["failing"]

    _, report = gate(shop, "--fail-on", "high", "--junit", PYTEST)
    assert set(report["failing"]) == {critical, skipped}
    assert "test_passes" in report["evidence"][rule]
    assert shop.call("memory", action="review")["queue"][0]["memories"][-1]["id"] == rule
    assert shop.memory(rule)["anchor_status"] == "NEEDS_REVIEW"

    shop.replace("tests/test_billing.py", "test_passes():\n    assert round(2.5) == 2", "test_passes():\n    pass")
    assert rule in gate(shop, "--fail-on", "high", "--junit", PYTEST)[1]["failing"]


def test_required_pattern_excuses_a_rule_and_review_lists_it_last(shop, gate):
    rule = shop.remember("Lock first", "charge", kind="invariant", require="lock($$$)")
    other = shop.remember("Old orders are in floats", "legacy", kind="warning", severity="low")
    shop.replace(CHARGE, "order.cents", "order.total")

    status, text = gate(shop, "--fail-on", "high", form="text")
    assert status == 0
    assert f"[{rule}] its required pattern `lock($$$)` still matches" in text
    assert [memory["id"] for memory in shop.call("memory", action="review")["memories"]] == [other, rule]
    shop.replace(CHARGE, "lock(order)", "pass")
    assert gate(shop, "--fail-on", "high")[0] == 1


@pytest.mark.parametrize("content", [None, "", "<testsuites>", "<coverage/>"])
def test_report_that_cannot_be_read_checks_nothing(shop, gate, tmp_path, content):
    if content is not None:
        (tmp_path / "report.xml").write_text(content)
    status, text = gate(shop, "--junit", tmp_path / "report.xml")
    assert status == 2
    assert "report.xml" in text
