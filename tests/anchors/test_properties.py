"""What must hold for any code and any edits, tried on generated ones."""

import ast
import random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from icn.anchors.matching import match
from icn.anchors.regions import SourceFile

quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)

LOCALS = ["a", "b", "c"]
LITERALS = ["0", "30", "1.5", "'x'", "'x y'", "None", "True"]
OPERATORS = ["+", "-", "*", "//", "<", "==", "and"]
CALLEES = ["get", "delete", "send"]


def listed(*parts):
    """A list of tokens from strategies for such lists, and from plain tokens."""
    strategies = [st.just([part]) if isinstance(part, str) else part for part in parts]
    return st.tuples(*strategies).map(lambda lists: [token for tokens in lists for token in tokens])


def one_of(words):
    return st.sampled_from(words).map(lambda word: [word])


expressions = st.recursive(
    one_of(LOCALS) | one_of(LITERALS),
    lambda inner: (
        listed("(", inner, one_of(OPERATORS), inner, ")")
        | listed(one_of(CALLEES), "(", inner, ",", one_of(LOCALS), "=", inner, ")")
        | listed(one_of(LOCALS), ".", one_of(CALLEES), "(", inner, ")")
        | listed("[", inner, ",", inner, "]")
    ),
    max_leaves=6,
)
bodies = st.lists(listed(one_of(LOCALS), "=", expressions) | listed("return", expressions), min_size=1, max_size=4)


def render(body):
    return "def f(a, b, c):\n" + "".join(f"    {' '.join(statement)}\n" for statement in body)


def reformat(body, rng):
    def spell(token):
        return token.replace("'", rng.choice(["'", '"', '"""'])) + rng.choice([" ", "   ", " \\\n  "])

    indent, lines = rng.choice(["\t", "  ", "        "]), [rng.choice(["# note", "'''Docs.'''", ""])]
    for statement in body:
        start = 1 if statement[0] == "return" else 2
        value = "".join(", ]" if token == "]" and rng.random() < 0.5 else spell(token) for token in statement[start:])
        lines += [f"{' '.join(statement[:start])} (  # why\n{value}\n){rng.choice(['', ';'])}", rng.choice(["", "# x"])]
    code = "def f(\n a,\n b, c,\n):\n" + "".join(f"{indent}{line}\n" for line in lines)
    return code.replace("\n", rng.choice(["\n", "\r\n"]))


def verdict(before, after):
    old, new = (SourceFile("a.py", code.encode()).symbols[0] for code in (before, after))
    return match(old.snapshot(), new)


@quick
@given(bodies, st.randoms(use_true_random=False))
def test_no_formatting_edit_lowers_trust(body, rng):
    after = reformat(body, rng)
    ast.parse(after)
    assert verdict(render(body), after) == "same"


@quick
@given(bodies, st.sampled_from([LITERALS, OPERATORS, CALLEES, LOCALS]), st.data())
def test_any_change_of_a_literal_operator_callee_or_variable_lowers_trust(body, words, data):
    places = [(row, at) for row, tokens in enumerate(body) for at, token in enumerate(tokens) if token in words]
    assume(places)
    row, at = data.draw(st.sampled_from(places))
    after = [list(statement) for statement in body]
    after[row][at] = data.draw(st.sampled_from([word for word in words if word != body[row][at]]))
    assert verdict(render(body), render(after)) is None


@pytest.mark.parametrize("seed", range(3))
def test_no_sequence_of_edits_and_refreshes_raises_trust(scene, repo, seed):
    rng = random.Random(seed)
    template = "#: {path}\ndef {name}({local}):{mark}\n    return {local}.result(timeout={limit}{close}\n"
    vouched = {"path": "a.py", "name": "wait", "local": "job", "limit": 30, "close": ")"}
    others = {"path": "b.py", "name": "wait_for", "local": "task", "limit": 60, "close": ""}
    story, lowered = scene(template.format(mark="  # <- memory", **vouched)), False
    for _ in range(14):
        now = {key: others[key] if rng.random() < 0.25 else value for key, value in vouched.items()}
        deleted = rng.random() < 0.15
        story.become("#: a.py\n" if deleted else template.format(mark="", **now))
        if rng.random() < 0.3:
            repo.commit()
        status = story.status()
        if lowered or deleted or now["limit"] != 30 or not now["close"]:
            assert status != "ACTIVE"
        else:
            assert status == "ACTIVE"
        lowered = lowered or (now["limit"] != 30 and now["close"] and not deleted)
