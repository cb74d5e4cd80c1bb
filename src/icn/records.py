"""`NamedTuple` for the modules that hooks import: `typing` and `dataclasses` cost a hook several milliseconds each."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple as NamedTuple
else:
    from collections import namedtuple
    from operator import itemgetter

    class NamedTuple(tuple):
        """`namedtuple` compiles a constructor for each class. This puts that off, as a hook builds few of them."""

        __slots__ = ()
        _make = classmethod(tuple.__new__)

        def __init_subclass__(cls):
            cls._fields = tuple(cls.__annotations__)
            cls._defaults = [vars(cls)[field] for field in cls._fields if field in vars(cls)]
            for number, field in enumerate(cls._fields):
                setattr(cls, field, property(itemgetter(number)))

        def __new__(cls, /, *values, **named):
            cls.__new__ = staticmethod(namedtuple(cls.__name__, cls._fields, defaults=cls._defaults).__new__)
            return cls(*values, **named)

        def __getnewargs__(self):
            return tuple(self)

        def _asdict(self):
            return dict(zip(self._fields, self, strict=True))

        def _replace(self, /, **changes):
            return type(self)(**self._asdict() | changes)
