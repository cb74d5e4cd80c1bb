"""Single values under a key, mostly marks of how far some work has come. Hooks import this."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.store.connection import Store


def get(store: Store, key: str) -> str | None:
    value: str | None = store.value("SELECT value FROM meta WHERE key = :key", key=key)
    return value


def put(store: Store, key: str, value: str | None) -> None:
    if value is None:
        store.run("DELETE FROM meta WHERE key = :key", key=key)
    else:
        store.insert("meta", [(key, value)], replacing=True)
