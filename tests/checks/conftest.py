import json

import pytest
from click.testing import CliRunner

from icn.cli.main import icn

FILES = """
    #: billing/charge.py
    def charge(order):
        lock(order)
        return send(order.cents)


    def legacy(order):
        return float(order.cents)
    #: report.py
    def average(orders):
        return float(sum(orders))
    #: README.md
    A shop.
"""


@pytest.fixture
def shop(repo):
    repo.write(FILES).commit()
    return repo


@pytest.fixture
def gate():
    """Runs `icn check`. Returns its exit status and its report, parsed if it is JSON."""

    def run(repo, *options, form="json"):
        arguments = ["check", "--root", str(repo.root), "--format", form, *map(str, options)]
        done = CliRunner().invoke(icn, arguments, catch_exceptions=False)
        return done.exit_code, json.loads(done.stdout) if done.exit_code < 2 and form in (
            "json",
            "sarif",
        ) else done.output

    return run
