"""What a reviewer is shown: the hunk and the line that matter, verifications with no reason, and rotten comments."""

import pytest
from click.testing import CliRunner

from icn.cli.main import icn
from icn.recall.problems import DETECTORS
from icn.tools.check.findings import DESCRIPTIONS

STEPS = "".join(f"    step{number}(order)\n" for number in range(150))
LONG = f"def charge(order):\n{STEPS}    send(order, retries=0)\n    done()\n"


@pytest.fixture
def long_rule(repo):
    repo.write({"a.py": LONG}).commit()
    return repo.remember("Never retry a charge", "charge", kind="invariant")


@pytest.mark.parametrize("rewritten", ["0(order)", "(order)"], ids=["many hunks", "one long hunk"])
def test_diff_and_sarif_lead_to_the_line_with_the_claims_words(repo, long_rule, gate, rewritten):
    repo.write({"a.py": LONG.replace(f"{rewritten}\n", "_new(order)\n").replace("retries=0", "retries=3")})
    diff = repo.call("memory", action="review")["queue"][0]["memories"][0]["diff"]
    assert "retries=" in "".join(diff.split("\n")[:12])

    (run,) = gate(repo, form="sarif")[1]["runs"]
    assert run["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"] == 152
    assert all(rule["fullDescription"]["text"] and rule["help"]["text"] for rule in run["tool"]["driver"]["rules"])


def test_sarif_finding_of_a_deletion_is_where_the_line_was(repo, long_rule, gate):
    repo.replace("a.py", "    step70(order)\n", "")
    result = gate(repo, form="sarif")[1]["runs"][0]["results"][0]
    assert result["locations"][0]["physicalLocation"]["region"]["startLine"] == 72


def test_every_problem_has_a_description():
    assert DETECTORS.keys() <= DESCRIPTIONS.keys()


def test_changed_dependency_fails_only_on_request(repo, gate):
    repo.write(
        {"a.py": "def trusted(ip):\n    return ip in NETS\n\n\ndef client(ip):\n    return trusted(ip)\n"}
    ).commit()
    rule = repo.remember("client believes only trusted proxies", "client", kind="invariant")
    repo.replace("a.py", "ip in NETS", "True")
    assert gate(repo, "--fail-on", "high")[0] == 0
    status, sarif = gate(repo, "--fail-on", "high", "--dependencies", form="sarif")
    result = sarif["runs"][0]["results"][0]
    assert (status, result["level"], result["properties"]["memory_id"]) == (1, "error", rule)
    assert result["locations"][0]["physicalLocation"]["region"]["startLine"] == 2


def test_verification_with_no_reason_is_marked(repo, long_rule, gate):
    explained = repo.remember("It ends with done", "charge", kind="warning")
    repo.replace("a.py", "retries=0", "retries=3")
    repo.call("memory", action="verify", memory_id=long_rule)
    repo.call("memory", action="verify", memory_id=explained, reason="It still does")
    CliRunner().invoke(icn, ["share", "--all", "--root", str(repo.root)], catch_exceptions=False)
    assert gate(repo)[1]["unexplained"] == [long_rule]
    assert gate(repo, form="markdown")[1].count("no reason given") == 1


ROT = [
    ("a.py", 'def f(a, retries):\n    """Tries up to retries times."""\n    go(a)\n', ", retries", "", 2),
    ("a.py", "def f(a):\n    # waits 30 seconds\n    go(a, 30)\n", "a, 30", "a, 60", 2),
    (
        "a.go",
        "package p\n\n// F calls checkAuth first.\nfunc F() {\n\tcheckAuth()\n\tgo1()\n}\n",
        "\tcheckAuth()\n",
        "",
        3,
    ),
    ("a.js", "/**\n * @param ms how long\n */\nfunction f(a, ms) {\n  go(a);\n}\n", ", ms", "", 2),
    ("a.py", 'class A:\n    """:param size: x"""\n    def f(s, size): pass\n', "s, size", "s", 2),
    ("a.py", 'class A:\n    """Has a name."""\n    def f(s, name): pass\n', "s, name", "s", None),
    ("a.py", 'class A:\n    def f(s, size): pass\n    def g(s):\n        "The `size`."\n', "s, size", "s", None),
    ("a.py", 'def f(a, errors):\n    """:param a: may have errors"""\n', ", errors", "", None),
    ("a.py", 'def f(a):\n    """Reads `x-tag`."""\n    return a["x-tag"]\n', '["x-tag"]', '["X-Tag"]', None),
    ("a.py", 'def f(a: int | Reply):\n    """Reply to it."""\n    go(a)\n', " | Reply", "", None),
    ("a.py", 'def f(a):\n    """Opens and sends it."""\n    open(a)\n    send(a)\n', "send(a)", "post(a)", None),
    ("a.py", 'def f(a):\n    """The sorted rows."""\n    return sorted(a)\n', "sorted(a)", "a.ordered()", None),
    ("a.py", "def f(a):\n    # waits 30 seconds\n    go(a, 30)\n", "30)\n", "WAIT)\n\n\nWAIT = 30\n", None),
    ("a.py", "def f(a):\n    # waits 30 seconds\n    go(a, 30)\n", "30", "60", None),
    ("a.py", "def f(a):\n    go(type(a))\n    a.b = 1  # type: ignore\n", "type(a)", "a", None),
    ("a.py", 'def f(a):\n    """Other keys are kept."""\n    warn("keys are")\n', 'warn("keys are")', "go()", None),
    ("a.py", 'def f(a):\n    """Says "not found"."""\n    say("not found")\n', 'say("not found")', "go()", 2),
    ("a.py", 'def f(a: Reply):\n    """As in f(Reply(1))."""\n    go(a)\n', "a: Reply", "a: Base", None),
    ("a.py", 'def f(a: Reply):\n    """Gives a `Reply`."""\n    return Reply(a)\n', "Reply(a)", "a", None),
    (
        "a.py",
        'def f() -> Reply:\n    "A `Reply`."\n    Reply()\n',
        'Reply:\n    "A `Reply`."\n    Reply',
        'B:\n    "A `Reply`."\n    B',
        2,
    ),
    ("a.py", 'class A:\n    """Raises `KeyError`."""\n    def f(s): raise KeyError()\n', "KeyError()", "Sub()", None),
    ("a.py", 'def f():\n    """Raises `KeyError`."""\n    raise KeyError()\n', "KeyError()", "OSError()", 2),
    ("a.py", "#: .. versionchanged:: 1.0\n#:     Is `OldMap`.\nSTORE = OldMap\n", "= OldMap", "= None", None),
]


@pytest.mark.parametrize(("path", "text", "old", "new", "line"), ROT)
def test_comment_that_names_what_is_gone(repo, path, text, old, new, line):
    repo.write({path: text}).commit()
    problems = repo.replace(path, old, new).call("investigate", action="change")["problems"]
    assert [(it["kind"], it["line"]) for it in problems] == [("comment_rot", line)] * bool(line)


def test_a_paragraph_that_was_edited_is_not_rotten_but_the_next_is(repo):
    text = '''def f(how="slow_hash"):
    """Hashes.

    - `slow_hash` is the default. It is
      written as `slow_hash`.
    - With `slow_hash`, the default, wait.
    """
'''
    repo.write({"a.py": text}).commit()
    repo.write({"a.py": text.replace('"slow_hash"', '"fast_hash"').replace("is the default", "is weak")})
    assert [it["line"] for it in repo.call("investigate", action="change")["problems"]] == [6]


@pytest.mark.parametrize("form", ["text", "markdown", "sarif"])
def test_the_check_names_commands_and_tells_a_doubt_once(repo, gate, form):
    repo.write({"a.py": "def charge():\n    send(0)\n"}).commit()
    repo.remember("Never retry a charge", "charge", kind="invariant")
    repo.remember("Charge synchronously", "charge", kind="decision")
    report = str(gate(repo.replace("a.py", "send(0)", "send(3)"), "--fail-on", "high", form=form)[1])
    assert all(f"icn memory {action}" in report for action in ("guard", "get", "verify"))
    assert "action=" not in report
    assert ("drifted" in report) == (form == "sarif")
