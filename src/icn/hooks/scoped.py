"""Tell the memories whose scopes hold a file or a command that the agent has in hand.

Where no memory has a scope, this costs one query and is never imported.
"""

from __future__ import annotations

from icn.scopes.kinds import Occasion
from icn.store import scopes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.clients.adapter import HookEvent
    from icn.hooks.checkouts import OpenCheckout
    from icn.hooks.message import Message
    from icn.store.connection import Store

_MOST_FILES = 50
_MOVING_GIT = {"mv", "pull", "merge", "rebase", "switch", "checkout", "reset", "revert", "cherry-pick", "stash"}


def at_files(checkout: OpenCheckout, paths: list[str]) -> list[Occasion]:
    def read(path: str) -> str:
        from icn.worktree.source import read_text

        return read_text(checkout.root, path)

    return [Occasion(path, read) for path in filter(None, map(checkout.relative, paths[:_MOST_FILES]))]


def at_commands(event: HookEvent) -> list[Occasion]:
    return [Occasion(words=words) for words in event.commands]


def tell(message: Message, checkout: OpenCheckout, store: Store, event: HookEvent, *, is_here: bool) -> None:
    """`store` is the checkout's, or the personal one. A command is that of the checkout that the agent is in."""
    from icn.store.memories import load_live

    is_own = store is checkout.store
    if is_own and event.moment == "after_tool" and any(map(_moves_files, event.commands)):
        _follow(checkout)
    files = at_files(checkout, [*event.writes, *(path for path, _ in event.reads)])
    for heading, occasions in (
        ("Recorded for this command:", at_commands(event) if is_here else []),
        ("Recorded for files like this one:", files),
    ):
        if not (ids := scopes.applying(store, occasions)):
            continue
        if (
            is_own
            and scopes.has_kind(store, "package")
            and not scopes.last_followed(store).has_same_manifests(checkout.root)
        ):
            _follow(checkout)
        message.add(heading, store, checkout.memories(ids) if is_own else load_live(store, ids))


def _moves_files(words: list[str]) -> bool:
    return words[0] == "mv" or (words[0] == "git" and bool(_MOVING_GIT.intersection(words[1:4])))


def _follow(checkout: OpenCheckout) -> None:
    from pathlib import Path

    from icn.repo.settings import read_settings
    from icn.trust.scopes import follow_scopes
    from icn.worktree.listing import list_files

    root = Path(checkout.root)
    follow_scopes(checkout.store, checkout.root, sorted(list_files(root, read_settings(root).exclude).files))
