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


def on_commands(store: Store, event: HookEvent) -> list[str]:
    return scopes.applying(store, [Occasion(words=words) for words in event.commands])


def tell(message: Message, checkout: OpenCheckout, store: Store, event: HookEvent, *, is_here: bool) -> None:
    """`store` is the checkout's, or the personal one. A command is that of the checkout that the agent is in."""
    is_own = store is checkout.store
    if is_own and event.moment == "after_tool" and any(map(_moves_files, event.commands)):
        _follow(checkout)
    paths = filter(None, map(checkout.relative, [*event.writes, *(path for path, _ in event.reads)][:_MOST_FILES]))
    for heading, found in (
        ("Recorded for this command:", on_commands(store, event) if is_here else []),
        ("Recorded for files like this one:", scopes.on_files(store, checkout.root, paths)),
    ):
        ids = message.untold(found)
        if ids and is_own:
            if _may_have_other_versions(checkout, ids):
                _follow(checkout)
            message.add(heading, store, checkout.memories_for(event.client, ids))
        elif ids:
            from icn.store.memories import load_live

            message.add(heading, store, load_live(store, ids))


def _may_have_other_versions(checkout: OpenCheckout, ids: list[str]) -> bool:
    if not any(scoped.versions for scoped in scopes.of_memories(checkout.store, ids).values()):
        return False
    last = scopes.last_followed(checkout.store)
    return not (last.manifests and last.has_same_manifests(checkout.root))


def _moves_files(words: list[str]) -> bool:
    return words[0] == "mv" or (words[0] == "git" and bool(_MOVING_GIT.intersection(words[1:4])))


def _follow(checkout: OpenCheckout) -> None:
    from icn.trust.scopes import follow_scopes
    from icn.worktree.listing import project_files

    follow_scopes(checkout.store, checkout.root, project_files(checkout.root))
