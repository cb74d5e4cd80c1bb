import dataclasses
import pickle

import pytest

from icn.records import NamedTuple, dataclass


class Span(NamedTuple):
    path: str
    line: int = 1


def test_it_behaves_as_a_named_tuple():
    span = Span._make(["a.py", 1])
    assert span == Span("a.py") == Span(line=1, path="a.py") == pickle.loads(pickle.dumps(span))
    assert span._replace(line=2)._asdict() == {"path": "a.py", "line": 2}
    assert (span.path, span.line) == ("a.py", 1)
    with pytest.raises(AttributeError):
        span.line = 2
    with pytest.raises(TypeError):
        Span()


@pytest.mark.parametrize("decorator", [dataclass, dataclasses.dataclass])
def test_it_behaves_as_a_dataclass(decorator):
    def make(**options):
        fields = {"__annotations__": {"path": str, "id": int}, "id": dataclasses.field(default=0, compare=False)}
        return decorator(**options)(type("Place", (), fields))

    frozen, plain, unique = make(frozen=True, slots=True), make(), make(eq=False)
    assert len({frozen("a", 1), frozen("a", 2), frozen("b")}) == len({unique("a"), unique("a")}) == 2
    assert frozen("a") != plain("a") == plain("a", 2)
    assert repr(dataclasses.replace(frozen("a"), id=3)) == "Place(path='a', id=3)"
    with pytest.raises(TypeError):
        hash(plain("a"))
