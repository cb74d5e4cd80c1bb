import pickle

import pytest

from icn.records import NamedTuple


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
