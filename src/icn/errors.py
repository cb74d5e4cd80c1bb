"""The failures that a user can act on.

Doors print these as they are, so each message names the cause and what to do next. Anything else is a bug.
"""


class IcnError(Exception):
    """A request that cannot be carried out. Nothing was changed."""
