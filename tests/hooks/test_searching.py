import shlex
import subprocess

import pytest

RULE = "Never retry a charge"


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("grep -n -A1 'def charge' billing.py", "1:def charge(order):\n2-    return send(order, retries=0)"),
        ("grep retries billing.py", "    return send(order, retries=0)"),
        ("grep -r retries . | head", "./billing.py:    return send(order, retries=0)"),
        ("rg -n -B1 zero", "billing.py-2-    return send(order, retries=0)"),
        ("rg --heading -n retries", "billing.py\n2:    return send(order, retries=0)"),
        ("cat billing.py | grep retries", "    return send(order, retries=0)"),
        ("git grep -n retries HEAD", None),
        ("git --no-pager show HEAD:billing.py", None),
        ("git show", None),
    ],
)
def test_code_that_a_search_printed_counts_as_read(shop, rule, agent, command, output):
    output = output or subprocess.check_output(shlex.split(command), cwd=shop.root, text=True)
    assert RULE in agent.shell(command, output=output)


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("grep -n negated billing.py", "6:    return send(order.negated())"),
        ("grep -rl retries .", "./billing.py"),
        ("grep -c retries billing.py notes.py", "billing.py:1\nnotes.py:0"),
        ("git show HEAD:billing.py | tail -2", "def refund(order):\n    return send(order.negated())"),
    ],
)
def test_other_lines_and_mere_names_do_not(rule, agent, command, output):
    assert agent.shell(command, output=output) == ""


def test_a_clients_search_tool_counts_too(rule, agent):
    response = {"mode": "content", "content": "billing.py:2:    return send(order, retries=0)"}
    assert RULE in agent.send("PostToolUse", tool_name="Grep", tool_input={"pattern": "x"}, tool_response=response)
