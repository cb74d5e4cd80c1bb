import pytest


@pytest.mark.parametrize(
    ("recorded", "printed", "matches"),
    [
        ("Two writers gave database is locked", "E   sqlite3.OperationalError: database is locked", True),
        ("KeyError: 'tenant_id' when the cache is cold", "  File x.py\nKeyError: 'tenant_id'", True),
        ("Got `connect ECONNREFUSED 127.0.0.1:5432` on CI", "Error: connect ECONNREFUSED 127.0.0.1:6543\n at x", True),
        (
            "cannot open /tmp/a/state.db for writing",
            "\x1b[31merror\x1b[0m: cannot open /var/b/state.db for writing",
            True,
        ),
        ('It died with "pool is exhausted"', "RuntimeError: the pool is exhausted after 30 s (size 5)", True),
        ("KeyError: 'tenant_id' when the cache is cold", "KeyError: 'user'", False),
        ("'NoneType' object has no attribute 'id'", "AttributeError: 'NoneType' object has no attribute 'x'", False),
        ("The build said: No such file or directory", "cat: x.txt: No such file or directory", False),
        ("Traceback (most recent call last): boom", "Traceback (most recent call last):\nValueError: other", False),
        ("A locked database made the error worse", "OperationalError: database is locked", False),
    ],
)
def test_an_error_recalls_only_what_quotes_it(shop, agent, recorded, printed, matches):
    bug = shop.remember(recorded, "charge", kind="bug_fix")
    told = agent.send("PostToolUseFailure", tool_name="Bash", tool_input={"command": "make"}, error=printed)
    assert (bug in told) == matches


def test_codex_output_counts_unless_the_command_only_searched(shop, agent):
    bug = shop.remember(
        "Parallel tests", kind="failed_attempt", reasoning="They gave OperationalError: database is locked"
    )
    output = "OperationalError: database is locked"

    assert agent.shell("grep -r locked logs", output=output) == ""
    assert bug in agent.shell("pytest", output=output)
