"""`workspace` list, health and reconcile: all the repositories that this machine knows. None deletes anything."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from icn import db
from icn.errors import IcnError
from icn.recall.wording import counted, one_line
from icn.repo import catalog as cat
from icn.repo import folders
from icn.store.schema import open_store
from icn.tools.failures import explain
from icn.tools.reply import Reply
from icn.tools.requests import WorkspaceRequest
from icn.tools.session import Call, damaged_store

_MOST_CHECKOUTS = 10
_MOST_REPOSITORIES = 500


def list_repositories(call: Call, _: WorkspaceRequest) -> Reply:
    return _reply(call, _repositories())


def health(call: Call, _: WorkspaceRequest) -> Reply:
    repositories = [repository | _examine(repository["repo_id"]) for repository in _repositories()]
    return _reply(call, sorted(repositories, key=lambda repository: repository["store"] == "ok"))


def reconcile(call: Call, _: WorkspaceRequest) -> Reply:
    with cat.open_catalog() as catalog:
        call.notes += [f"Found the store {repo_id}, which the catalog lacked." for repo_id in cat.adopt_stores(catalog)]
    repositories = _repositories()
    states = [checkout["state"] for repository in repositories for checkout in repository["checkouts"]]
    call.notes.append(
        f"{states.count('PRESENT')} of {counted(len(states), 'checkout')} can be reached. Nothing was deleted; "
        'workspace(action="forget_checkout", root=…) drops one that is gone for good.'
    )
    return _reply(call, repositories)


def _repositories() -> list[dict[str, Any]]:
    with cat.open_catalog() as catalog:
        return [
            {
                "repo_id": row["repo_id"],
                "name": row["name"],
                "archived": bool(row["archived"]),
                "checkouts": [
                    {"path": checkout["path"], "state": cat.state_of(checkout)}
                    for checkout in cat.checkouts(catalog, row["repo_id"])
                ],
            }
            for row in catalog.execute("SELECT * FROM repositories ORDER BY name, created_at").fetchall()
        ]


def _examine(repo_id: str) -> dict[str, Any]:
    sizes = {"store_bytes": _size(folders.store_folder(repo_id)), "cache_bytes": _size(folders.cache_folder(repo_id))}
    try:
        with closing(open_store(repo_id)) as store:
            db.check(store, thoroughly=True)
            return sizes | {"store": "ok", "memories": store.execute("SELECT count(*) FROM memories").fetchone()[0]}
    except sqlite3.DatabaseError as error:
        return sizes | {"store": str(damaged_store(repo_id, error) if db.is_damaged(error) else explain(error))}
    except IcnError as error:
        return sizes | {"store": str(error)}


def _size(folder: str) -> int:
    return sum(path.stat().st_size for path in Path(folder).rglob("*") if path.suffix in (".db", ".bak"))


def _reply(call: Call, repositories: list[dict[str, Any]]) -> Reply:
    page = call.page()
    page.line(f"{counted(len(repositories), 'repository', 'repositories')} in {folders.data_home()}")
    page.section("", [*map(_entry, repositories)], noun="repositories", more='format="json"')
    return Reply({"repositories": repositories[:_MOST_REPOSITORIES], "total": len(repositories)}, page.render())


def _entry(repository: dict[str, Any]) -> str:
    head = f"{one_line(repository['name'])} (repo_id {repository['repo_id']})"
    head += ", archived" if repository["archived"] else ""
    if "memories" in repository:
        megabytes = [f"{repository[key] / 2**20:.1f} MB" for key in ("store_bytes", "cache_bytes")]
        head += (
            f": store ok, {counted(repository['memories'], 'memory', 'memories')}, {megabytes[0]}; cache {megabytes[1]}"
        )
    elif "store" in repository:
        head += f": {repository['store']}"
    checkouts = repository["checkouts"]
    lines = [f"  {checkout['state']} {checkout['path']}" for checkout in checkouts[:_MOST_CHECKOUTS]]
    lines += [f"  and {len(checkouts) - _MOST_CHECKOUTS} more"] if len(checkouts) > _MOST_CHECKOUTS else []
    return "\n".join([head, *lines])
