"""`workspace` list, health and reconcile for all repositories; archive, detach, forget_checkout and purge for one.

Only purge touches knowledge, and for an agent it only moves it to a trash folder: no call over MCP can lose a memory.
"""

from __future__ import annotations

import os
import secrets
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from icn.errors import IcnError
from icn.knowledge.lifecycle import erase_memory
from icn.limits import MB
from icn.recall.wording import counted, one_line
from icn.repo import folders
from icn.repo.catalog import Catalog
from icn.store import erasing, memories, verdicts
from icn.store.connection import Store
from icn.tools.reply import Reply
from icn.tools.requests import WorkspaceRequest
from icn.tools.session import Call, explain
from icn.tools.workspace import shapes

_MOST_CHECKOUTS = 10
_MOST_REPOSITORIES = 500


def list_repositories(call: Call, _: WorkspaceRequest) -> Reply[shapes.Repositories]:
    return _reply(call, _repositories())


def health(call: Call, _: WorkspaceRequest) -> Reply[shapes.Repositories]:
    repositories = [*map(_examined, _repositories())]
    return _reply(call, sorted(repositories, key=lambda repository: repository["store"] == "ok"))


def reconcile(call: Call, _: WorkspaceRequest) -> Reply[shapes.Repositories]:
    with Catalog() as catalog:
        call.notes += [f"Found the store {repo_id}, which the catalog lacked." for repo_id in catalog.adopt_stores()]
    repositories = _repositories()
    states = [checkout["state"] for repository in repositories for checkout in repository["checkouts"]]
    call.notes.append(
        f"{states.count('PRESENT')} of {counted(len(states), 'checkout')} can be reached. Nothing was deleted; "
        'workspace(action="forget_checkout", root=…) drops one that is gone for good.'
    )
    return _reply(call, repositories)


def _repositories() -> list[shapes.Repository]:
    with Catalog() as catalog:
        return [
            {
                "repo_id": row.repo_id,
                "name": row.name,
                "archived": bool(row.archived),
                "checkouts": [
                    {"path": checkout.path, "state": checkout.state} for checkout in catalog.checkouts(row.repo_id)
                ],
            }
            for row in catalog.repositories()
        ]


def _examined(repository: shapes.Repository) -> shapes.Repository:
    repo_id = repository["repo_id"]
    repository["store_bytes"] = _size(folders.store_folder(repo_id))
    repository["cache_bytes"] = _size(folders.cache_folder(repo_id))
    try:
        with closing(Store(repo_id)) as store:
            store.check(thoroughly=True)
            return {**repository, "store": "ok", "memories": memories.count(store)}
    except (sqlite3.DatabaseError, IcnError) as error:
        return {**repository, "store": str(explain(error))}


def _size(folder: str) -> int:
    return sum(path.stat().st_size for path in Path(folder).rglob("*") if path.suffix in (".db", ".bak"))


def _reply(call: Call, repositories: list[shapes.Repository]) -> Reply[shapes.Repositories]:
    page = call.page()
    page.line(f"{counted(len(repositories), 'repository', 'repositories')} in {folders.data_home()}")
    page.section("", [*map(_entry, repositories)], noun="repositories", more='format="json"')
    return Reply({"repositories": repositories[:_MOST_REPOSITORIES], "total": len(repositories)}, page.render())


def _entry(repository: shapes.Repository) -> str:
    head = f"{one_line(repository['name'])} (repo_id {repository['repo_id']})"
    head += ", archived" if repository["archived"] else ""
    if "memories" in repository:
        megabytes = [f"{size / MB:.1f} MB" for size in (repository["store_bytes"], repository["cache_bytes"])]
        head += (
            f": store ok, {counted(repository['memories'], 'memory', 'memories')}, {megabytes[0]}; cache {megabytes[1]}"
        )
    elif "store" in repository:
        head += f": {repository['store']}"
    checkouts = repository["checkouts"]
    lines = [f"  {checkout['state']} {checkout['path']}" for checkout in checkouts[:_MOST_CHECKOUTS]]
    lines += [f"  and {len(checkouts) - _MOST_CHECKOUTS} more"] if len(checkouts) > _MOST_CHECKOUTS else []
    return "\n".join([head, *lines])


def archive(call: Call, _: WorkspaceRequest) -> Reply[shapes.Done]:
    with Catalog() as catalog:
        catalog.set_archived(call.checkout.repo_id, True)
    return _done(call, 'Archived: it is no longer indexed, and stays searchable. workspace(action="reindex") resumes.')


def detach(call: Call, _: WorkspaceRequest) -> Reply[shapes.Done]:
    shutil.rmtree(folders.cache_folder(call.checkout.repo_id), ignore_errors=True)
    return _done(call, "Dropped the code indexes of its checkouts. Its knowledge is kept; the next call indexes again.")


def forget_checkout(call: Call, request: WorkspaceRequest) -> Reply[shapes.Done]:
    checkout = call.checkout
    if request.repo_id and checkout.reachable:
        raise IcnError(
            f"{checkout.root} is still there. To forget a checkout, pass its path as root; it need not exist."
        )
    with closing(Store(checkout.repo_id, checkout.id)) as store:
        verdicts.forget_checkout(store)
    with Catalog() as catalog:
        catalog.forget_checkout(checkout.repo_id, checkout.id)
    shutil.rmtree(checkout.cache, ignore_errors=True)
    return _done(call, f'Forgot this checkout. The knowledge is kept: reach it with repo_id="{checkout.repo_id}".')


def purge(call: Call, request: WorkspaceRequest) -> Reply[shapes.Done]:
    is_server = call.caller.is_server
    if request.confirm and not is_server and not request.memory_id and _is_only_in_trash(request.repo_id):
        _empty_trash(request.repo_id)
        return _done(call, "Erased for good what the trash folder held of it.")
    checkout = call.checkout
    if request.memory_id and is_server:
        raise IcnError('Only the command line erases a memory. Here, memory(action="resolve") retires one.')
    if not request.confirm:
        what = f"memory {request.memory_id}" if request.memory_id else f"all the knowledge of {checkout.name}"
        how = "to a trash folder. Call it again with confirm=True" if is_server else "for good. Add --confirm"
        raise IcnError(f"purge would remove {what} {how} if that is meant. Nothing changed.")
    if request.memory_id:
        return _erase_one(call, request.memory_id)

    trash = Path(folders.trash_folder(), f"{checkout.repo_id}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}")
    trash.parent.mkdir(mode=0o700, exist_ok=True)
    with Catalog() as catalog, catalog.transaction():
        catalog.remove_repository(checkout.repo_id)
        os.rename(folders.store_folder(checkout.repo_id), trash)
    shutil.rmtree(folders.cache_folder(checkout.repo_id), ignore_errors=True)
    if is_server:
        way_back = f"To undo, put that folder in the place of {folders.store_folder(checkout.repo_id)}."
        return _done(call, f"Moved its knowledge to {trash}. {way_back}", trash=str(trash))
    _empty_trash(checkout.repo_id)
    return _done(call, "Erased its knowledge for good, with its backups. Files in the checkout's .icn/ were left.")


def _erase_one(call: Call, memory_id: str) -> Reply[shapes.Done]:
    ws = call.open(wait=False)
    holder = call.holder_of(ws, memory_id)
    memory = memories.get(holder.store, memory_id)
    if holder is not ws:
        erasing.erase(holder.store, memory.id)
        erasing.scrub(holder.store, memory.id)
        return _done(
            call, f"Erased {memory.id} for good. A folder that it was synced to still has it.", erased=memory.id
        )
    erase_memory(ws, memory.id)
    text = f"Erased {memory.id} for good, from backups too. No import brings it back."
    if (ws.checkout.root / ".icn").exists():
        text += " If it was shared, its text is still in .icn/ and in git's history."
    if _in_trash(ws.checkout.repo_id):
        text += f" Earlier purges of this repository are still in {folders.trash_folder()}."
    return _done(call, text, erased=memory.id)


def _in_trash(repo_id: str) -> list[Path]:
    return [folder for folder in Path(folders.trash_folder()).glob("*") if folder.name.startswith(f"{repo_id}-")]


def _is_only_in_trash(repo_id: str) -> bool:
    return bool(_in_trash(repo_id)) and not os.path.exists(folders.store_folder(repo_id))


def _empty_trash(repo_id: str) -> None:
    for folder in _in_trash(repo_id):
        shutil.rmtree(folder)


def _done(call: Call, text: str, *, trash: str = "", erased: str = "") -> Reply[shapes.Done]:
    page = call.page()
    page.line(text)
    data: shapes.Done = {"repo_id": call.repo_id or call.checkout.repo_id, "done": text}
    if trash:
        data["trash"] = trash
    if erased:
        data["erased"] = erased
    return Reply(data, page.render())
