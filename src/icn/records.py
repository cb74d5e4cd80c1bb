"""`NamedTuple` and `dataclass` for the modules that hooks and searches import, where the usual ones are slow to start.

Type checkers see the usual ones.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dataclasses import dataclass as dataclass
    from typing import NamedTuple as NamedTuple
else:
    from collections import namedtuple
    from operator import attrgetter, itemgetter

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

    def dataclass(cls=None, /, *, frozen=False, eq=True, **options):
        """A real dataclass for which one method is compiled, not six. Only the type checker holds it to `frozen`."""
        import dataclasses

        if cls is None:
            return lambda cls: dataclass(cls, frozen=frozen, eq=eq, **options)
        cls.__doc__ = cls.__doc__ or cls.__name__  # or one is made from its signature
        cls = dataclasses.dataclass(cls, eq=False, repr=False, **options)
        methods = {"__repr__": _describe}
        if eq:
            key = attrgetter(*(field.name for field in dataclasses.fields(cls) if field.compare))
            methods["__eq__"] = lambda a, b: key(a) == key(b) if type(a) is type(b) else NotImplemented
            methods["__hash__"] = (lambda self: hash(key(self))) if frozen else None
        for name in methods.keys() - vars(cls).keys():
            setattr(cls, name, methods[name])
        return cls

    def _describe(record):
        shown = (name for name, field in record.__dataclass_fields__.items() if field.repr)
        values = (f"{name}={getattr(record, name)!r}" for name in shown)
        return f"{type(record).__qualname__}({', '.join(values)})"
