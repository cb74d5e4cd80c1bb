"""A small project with knowledge in it, and the sharing commands run in this process."""

import os
from contextlib import contextmanager

from click.testing import CliRunner

from icn.cli.explore import explore
from icn.cli.share import command as share_command
from support.repos import Repo

SHOP = """
    #: shop/billing.py
    def send(order, retries):
        return [order] * retries

    def charge(order):
        body_marker = send(order, retries=0)
        return body_marker

    def refund(order):
        return send(-order, retries=3)
    #: shop/cart.py
    from shop.billing import charge

    class Cart:
        def checkout(self, order):
            return charge(order)
    #: tests/test_billing.py
    from shop.billing import charge

    def test_charge_once():
        assert charge(1) == []
"""


def make_shop(root, files=SHOP):
    repo = Repo.create(root).write(files)
    repo.commit(f"Start {root.name}")  # the name gives each its own root commit, and so its own store
    return repo


@contextmanager
def machine(data_folder):
    before = os.environ["INFINITE_CODE_HOME"]
    os.environ["INFINITE_CODE_HOME"] = str(data_folder)
    try:
        yield
    finally:
        os.environ["INFINITE_CODE_HOME"] = before


def _run(command, repo, arguments):
    result = CliRunner().invoke(command, [*map(str, arguments), "--root", str(repo.root)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def share(repo, *arguments):
    return _run(share_command, repo, arguments)


def icn_explore(repo, *arguments):
    return _run(explore, repo, arguments)


def by_title(repo):
    listed = repo.call("memory", action="list", limit=200)["memories"]
    return {memory["title"]: memory for memory in listed}


def rows(repo, query):
    with repo.session() as call:
        return sorted(call.open(wait=False).store.rows(query))


def knowledge(repo):
    """All that two stores must agree on. Authority and origin are each machine's own view."""
    queries = {
        "memories": "SELECT id, parent_id, kind, title, body, severity, status, created_at FROM memories",
        "versions": "SELECT memory_id, at, title, body, severity FROM versions",
        "history": "SELECT memory_id, event_id, type, at, reason FROM history",
        "links": "SELECT * FROM links",
        "contracts": "SELECT * FROM contracts",
        "anchors": "SELECT id, memory_id, retired FROM anchors",
        "vouchings": "SELECT anchor_id, at, json_extract(data, '$.content') FROM vouchings JOIN forms ON id = form_id",
    }
    with repo.session() as call:
        store = call.open(wait=False).store
        return {name: sorted(store.rows(query)) for name, query in queries.items()}
