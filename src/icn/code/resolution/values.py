"""What a chain can turn out to be."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from icn.code.chains import MAX_ALTERNATIVES

_MOST_VALUES = 4 * MAX_ALTERNATIVES  # room for a function with many overloads


class Value(NamedTuple):
    # symbol, instance, super; module, namespace; sequence, mapping, and the `item` and `view` methods of those;
    # outside (not the repository's); unknown.
    tag: str
    path: str = ""
    key: str = ""  # of a definition, or the name of a namespace
    exact: bool = False  # an instance of this very class, not of a subclass
    item: Value | None = None


Values = tuple[Value, ...]
Place = tuple[str, str]  # path and key

UNKNOWN = Value("unknown")
OUTSIDE = Value("outside")


def distinct(values: Iterable[Value]) -> Values:
    found = tuple(dict.fromkeys(values))
    return found if len(found) <= _MOST_VALUES else (UNKNOWN,)
