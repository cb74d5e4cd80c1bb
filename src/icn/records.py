"""`NamedTuple` for the modules that hooks import: `typing` and `dataclasses` cost a hook several milliseconds each.

The module that defines one must have `from __future__ import annotations`.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple as NamedTuple
else:
    from collections import namedtuple

    class _FromAnnotations(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = body["__annotations__"]
            defaults = [body.pop(field) for field in fields if field in body]
            return type(name, (namedtuple(name, fields, defaults=defaults),), body | {"__slots__": ()})

    class NamedTuple(metaclass=_FromAnnotations):
        pass
