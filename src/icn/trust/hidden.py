"""A digest of the secrets that redaction hides, by which an edit inside them is seen.

A plain digest of a weak password can be guessed. This one is keyed with random bytes that stay in the data folder
and are in no store, export or shared file, so it tells a reader nothing, not even that two secrets are equal.
"""

from __future__ import annotations

import os
from contextlib import suppress
from hashlib import blake2b

from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import Region
from icn.repo.folders import data_home

_KEY_BYTES = 32


def seal(region: Region) -> str:
    """`key's name:nonce:digest`; empty if nothing is hidden, or no key can be kept."""
    key = _key(create=True) if region.hidden else b""
    return _sealed(key, os.urandom(4).hex(), region.hidden) if key else ""


def is_unchanged(snapshot: CodeSnapshot, region: Region) -> bool | None:
    """None if it was not sealed with this machine's key."""
    name, _, rest = snapshot.hidden.partition(":")
    key = _key(create=False) if rest else b""
    if not key or name != _name(key):
        return None
    nonce = rest.partition(":")[0]
    return any(snapshot.hidden == _sealed(key, nonce, values) for values in (region.hidden, region.all_hidden))


def _sealed(key: bytes, nonce: str, values: list[str]) -> str:
    message = "\0".join([nonce, *values]).encode(errors="replace")
    return f"{_name(key)}:{nonce}:{blake2b(message, key=key, digest_size=8).hexdigest()}"


def _name(key: bytes) -> str:
    return blake2b(key=key, digest_size=4).hexdigest()


def _key(*, create: bool) -> bytes:
    path = os.path.join(data_home(), "digest.key")
    if create:
        with suppress(OSError), open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as new:
            new.write(os.urandom(_KEY_BYTES))
    with suppress(OSError), open(path, "rb") as file:
        return file.read(_KEY_BYTES)
    return b""
