"""Copy a store's live cross-repository contracts into the catalog, where the other side can find them."""

from __future__ import annotations

from icn.repo import catalog as cat
from icn.workspace import Workspace


def publish_contracts(ws: Workspace, *, after_erasing: bool = False) -> None:
    rows = ws.db.execute(
        "SELECT memory_id, repo, entity, c.kind, status FROM contracts c CROSS JOIN memories ON id = memory_id"
    ).fetchall()
    if not rows and not after_erasing:
        return
    repo_id = ws.checkout.repo_id
    live = {(repo_id, *row[:4]) for row in rows if row["status"] == "ACTIVE"}
    with cat.open_catalog() as catalog:
        if live != set(map(tuple, catalog.execute("SELECT * FROM contracts WHERE repo_id = ?", (repo_id,)))):
            with cat.changing(catalog, repo_id):
                catalog.execute("DELETE FROM contracts WHERE repo_id = ?", (repo_id,))
                catalog.executemany("INSERT INTO contracts VALUES (?, ?, ?, ?, ?)", live)
