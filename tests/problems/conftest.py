import pytest


@pytest.fixture
def found(repo):
    """`found(kind, symbol)`: the findings of that kind about a symbol; or, with no symbol, about the change."""

    def ask(kind, symbol=""):
        reply = repo.call("investigate", action="why" if symbol else "change", symbol=symbol)
        assert "detector_failed" not in [problem["kind"] for problem in reply["problems"]], reply["problems"]
        return [problem for problem in reply["problems"] if problem["kind"] == kind]

    return ask
