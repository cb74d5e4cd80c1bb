"""Read a qualified name that may start at the global namespace, past any nearer name: `::Store`, `\\Shop\\Store`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from icn.code.chains import IMPORT, Chains

if TYPE_CHECKING:
    from tree_sitter import Node

    from icn.code.extraction.expressions import ExpressionReader


def rooted_path(reader: ExpressionReader, node: Node) -> Chains:
    return rooted(reader.text(node))


def rooted(name: str) -> Chains:
    """The family's `locate` gives the global namespace for an empty module."""
    steps = re.split(r"\s*(?:::|\\)\s*", name)
    return ((*steps,) if steps[0] else (IMPORT, *steps),)
