"""A regular expression that is compiled when it is first used. Most commands and hooks use few of those they import."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import compile as regex
else:

    class regex:
        """Has the methods of `re.Pattern`, but cannot be passed to the functions of `re`."""

        def __init__(self, pattern, flags=0):
            self.pattern, self._flags = pattern, flags

        def __getattr__(self, name):
            vars(self)[name] = found = getattr(re.compile(self.pattern, self._flags), name)
            return found


__all__ = ["regex"]
