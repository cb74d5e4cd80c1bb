"""Which edits count as an earlier attempt coming back."""

import pytest

from icn import limits
from icn.knowledge.attempts import diff_of, find_repeats
from icn.worktree import line_diffs

CLIENT = """\
import time

TIMEOUT = 30


def charge(order, gateway):
    payload = build_payload(order)
    response = gateway.send(payload, timeout=TIMEOUT)
    if response.status < 400:
        return response.body
    raise ChargeError(response)


def refund(order, gateway):
    amount = order.total - order.fees
    log.info("refunding")
    receipt = gateway.refund(order.id, amount)
    if receipt.status < 400:
        return receipt
    return None
"""
SEND = "    response = gateway.send(payload, timeout=TIMEOUT)\n"
RETRY = """\
    for attempt in range(3):
        try:
            response = gateway.send(payload, timeout=TIMEOUT)
            break
        except TimeoutError:
            time.sleep(0.5 * attempt)
"""
RETRY_RESPELT = """\
    for n in range(MAX_TRIES):  # the gateway is flaky
        try:
            response = gateway.send(
                payload,
                timeout=TIMEOUT,
            )
            break
        except TimeoutError:
            time.sleep(2 * n)
"""
LOCKED = "    with gateway.lock():\n    " + SEND
PAYLOAD = "    payload = build_payload(order)\n"


def edit(old, new, text=CLIENT):
    assert old in text
    return text.replace(old, new)


def is_repeat(tried, now, *, start=CLIENT, base=CLIENT, path="client.py", now_at=None):
    attempt = ("m1", "It failed", diff_of({path: (start, tried)}))
    return bool(find_repeats([attempt], {now_at or path: (base, now)}))


SAME = {
    "to the letter": ((SEND, RETRY), (SEND, RETRY)),
    "other locals, constants, comments and layout": ((SEND, RETRY), (SEND, RETRY_RESPELT)),
    "among other work": ((SEND, RETRY), (SEND, "    audit.note(order)\n" + RETRY + "    metrics.count(1)\n")),
    "another new value": (("= 30", "= 60"), ("= 30", "= 90")),
    "an operator": (("response.status < 400", "response.status <= 400"),) * 2,
    "swapped operands": (("order.total - order.fees", "order.fees - order.total"),) * 2,
    "swapped locals": (("(payload, timeout", "(order, timeout"),) * 2,
    "another callee": (("gateway.send", "gateway.post"),) * 2,
    "a deleted line": (('    log.info("refunding")\n', ""),) * 2,
    "a lock under another name": ((SEND, "    with LOCK:\n    " + SEND), (SEND, "    with mutex:\n    " + SEND)),
    "a helper under another name": (
        (
            PAYLOAD,
            "    def slowly(it):\n        time.sleep(1)\n        return it\n" + PAYLOAD + "    slowly(payload)\n",
        ),
        (PAYLOAD, "    def paced(x):\n        time.sleep(2)\n        return x\n" + PAYLOAD + "    paced(payload)\n"),
    ),
    "a cache under another name": (
        (PAYLOAD, "    if order.id in _CACHE:\n        return _CACHE[order.id]\n" + PAYLOAD),
        (PAYLOAD, "    if order.id in seen:\n        return seen[order.id]\n" + PAYLOAD),
    ),
}
OTHER = {
    "the same line changed another way": ((SEND, RETRY), (SEND, LOCKED)),
    "a line nearby": ((SEND, RETRY), (PAYLOAD, PAYLOAD + "    time.sleep(1)\n")),
    "another constant": (("= 30", "= 60"), ("response.status < 400", "response.status < 500")),
    "the same operator in another function": (
        ("response.status < 400", "response.status <= 400"),
        ("receipt.status < 400", "receipt.status <= 400"),
    ),
    "a third callee": (("gateway.send", "gateway.post"), ("gateway.send", "gateway.put")),
    "the same shape around another callee": (
        ("order.total - order.fees", "sum(float(line.price) for line in order.lines)"),
        ("order.total - order.fees", "sum(Decimal(line.price) for line in order.lines)"),
    ),
    "another import": (("import time\n", "import os\nimport time\n"), ("import time\n", "import re\nimport time\n")),
    "only comments": ((SEND, "    # one\n" + SEND),) * 2,
    "a replacement for a deleted line": (('    log.info("refunding")\n', ""), ("log.info", "audit.note")),
}


@pytest.mark.parametrize("base", [CLIENT, ""], ids=["committed", "never committed"])
@pytest.mark.parametrize("case", SAME)
def test_it_is_a_repeat(case, base):
    tried, again = SAME[case]
    assert is_repeat(edit(*tried), edit(*again), base=base)


@pytest.mark.parametrize("base", [CLIENT, ""], ids=["committed", "never committed"])
@pytest.mark.parametrize("case", OTHER)
def test_it_is_not(case, base):
    tried, other = OTHER[case]
    assert not is_repeat(edit(*tried), edit(*other), base=base)


@pytest.mark.parametrize("case", SAME)
def test_the_rolled_back_file_is_no_repeat_though_git_has_never_seen_it(case):
    assert not is_repeat(edit(*SAME[case][0]), CLIENT, base="")


def test_an_attempt_that_was_committed_after_all_does_not_flag_later_edits():
    tried = edit(SEND, RETRY)
    assert not is_repeat(tried, edit("        except", "            log.info(1)\n        except", tried), base=tried)


def test_it_is_known_in_a_renamed_file():
    tried = edit("gateway.send", "gateway.post")
    assert is_repeat(tried, tried, now_at="billing/client.py")
    assert not is_repeat(
        tried, "def ping(gateway):\n    reply = gateway.post(a, timeout=1)\n", now_at="ping.py", base=""
    )


def test_a_settings_file_is_compared_by_its_keys():
    start = '{\n  "workers": 4,\n  "retries": 4\n}\n'
    tried, options = edit('"workers": 4', '"workers": 64', start), {"start": start, "base": start, "path": "app.json"}
    assert is_repeat(tried, edit('"workers": 4', '"workers": 32', start), **options)
    assert not is_repeat(tried, edit('"retries": 4', '"retries": 64', start), **options)


def test_the_tests_of_an_attempt_are_not_the_attempt():
    test = "def test_retry():\n    gateway = Flaky(failures=2)\n    assert charge(Order(), gateway).ok\n" * 5
    attempt = ("m1", "", diff_of({"client.py": (CLIENT, edit(SEND, RETRY)), "tests/test_client.py": ("", test)}))
    assert not find_repeats([attempt], {"tests/test_client.py": ("", test)})
    (repeat,) = find_repeats([attempt], {"client.py": (CLIENT, edit(SEND, RETRY))})
    assert (repeat.path, repeat.line) == ("client.py", 8)


def test_a_stored_diff_is_redacted_and_bounded():
    key = "-----BEGIN PRIVATE KEY-----\n" + "".join(f"{n:040}\n" for n in range(20)) + "-----END PRIVATE KEY-----\n"
    huge = "".join(f"call_{n}()\n" for n in range(50_000))
    diff = diff_of({"a.py": (key, "x = 1\n"), "b.py": (huge, huge.replace("0()", "0(1)"))})
    assert "[REDACTED:private_key]" in diff and f"{7:040}" not in diff
    assert len(diff) <= limits.TEXT_FIELD_BYTES


@pytest.mark.parametrize(
    "diff", ["", "prose", "--- a/client.py\n+++ b/client.py\n@@ -1,1 +1,1 @@\n", "--- a\n+++ b\n@@ x"]
)
def test_a_malformed_diff_from_a_shared_file_is_no_repeat(diff):
    assert not find_repeats([("m1", "", diff)], {"client.py": (CLIENT, edit(SEND, RETRY))})


def test_git_can_apply_a_stored_diff(repo):
    versions = {
        "client.py": (CLIENT, edit("None\n", "0\n", edit("import time", "import os"))),
        "new.py": ("", "a = 1\n"),
    }
    repo.write({"client.py": CLIENT, "attempt.diff": diff_of(versions)}).git("apply", "attempt.diff")
    assert {path: repo.read(path) for path in versions} == {path: after for path, (_, after) in versions.items()}
    assert set(line_diffs.parse(repo.read("attempt.diff"))) == set(versions)


@pytest.mark.parametrize(
    ("start", "is_code"), [("total = (\n    price\n%s)\n", True), ("/**\n * Sums.\n%s */\nint total;\n", False)]
)
def test_a_line_that_starts_with_a_star_is_a_comment_only_inside_one(start, is_code):
    before, tried = start % "", start % " * discount(order)\n"
    assert is_repeat(tried, tried, start=before, base=before, path="a.c") == is_code
