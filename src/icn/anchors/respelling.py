"""Tell whether two texts differ only as a formatter rewrites code: sorted imports, or `new A` as `new A()`.

Such rewrites cannot be left out of the stored fingerprints, which must stay equal to the first release's, so they
are compared from source.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from icn.anchors.tokens import CLOSE, OPEN

if TYPE_CHECKING:
    from icn.anchors.fingerprints import Fingerprint


def has_same_letters(first: str, second: str) -> bool:
    """A respelling adds and drops only punctuation, so most edits need no closer look."""
    return sorted(filter(str.isalnum, first)) == sorted(filter(str.isalnum, second))


def canonical(fingerprint: Fingerprint) -> list[str]:
    """Each node becomes one text, `type(part part)`, once its language has respelt its parts."""
    respellings = fingerprint.language.syntax.respellings if fingerprint.language else {}
    stack: list[tuple[str, list[str]]] = [("", [])]
    for token in fingerprint.tokens.spelt:
        if token.startswith(OPEN):
            stack.append((token[1:], []))
        elif token == CLOSE:
            node_type, parts = stack.pop()
            respell = respellings.get(node_type)
            stack[-1][1].append(f"{node_type}({' '.join(respell(parts) if respell else parts)})")
        else:
            stack[-1][1].append(repr(token))
    return stack[0][1]
