"""The definitions that a name means where it is not called: constants, fields, properties, types and functions."""

from __future__ import annotations

from icn.code import chains as c
from icn.code import facts as f
from icn.code.chains import Chain, Chains
from icn.code.resolution.evaluation import Evaluator
from icn.code.resolution.project import Value, Values, distinct
from icn.languages.record import FUNCTION_KINDS, VALUE_KINDS


def passed_functions(evaluator: Evaluator, path: str, chains: Chains) -> Values:
    values = evaluator.suited(evaluator.evaluate_all(path, chains), called=False)
    return tuple([value for value in values if evaluator.project.kind(value) in FUNCTION_KINDS])


def used_definitions(evaluator: Evaluator, path: str, chains: Chains) -> Values:
    """Evaluating gives what a field holds or a property returns, so those are looked up in their classes."""
    found: list[Value] = []
    for chain in chains:
        if chain[-1] == c.CALL:
            found += filter(None, (_accessed(evaluator, it, chain[-2]) for it in _owners(evaluator, path, chain[:-1])))
            continue
        members = (_member(evaluator, owner, chain[-1]) for owner in _owners(evaluator, path, chain))
        found += [*filter(None, members)] or evaluator.suited(evaluator.evaluate(path, chain), called=False)
    return distinct(value for value in found if evaluator.project.kind(value))


def _owners(evaluator: Evaluator, path: str, chain: Chain) -> list[Value]:
    if chain[0] == c.WITHIN and len(chain) == 3:
        return list(evaluator.owners(path, chain[1]))
    receivers = evaluator.evaluate(path, chain[:-1]) if len(chain) > 2 else ()
    held = (inner for it in receivers for inner in (evaluator.plain(it) if it.tag == "symbol" else (it,)))
    return [value for value in held if value.tag in ("symbol", "instance", "super")]


def _accessed(evaluator: Evaluator, owner: Value, method: str) -> Value | None:
    """The field behind an accessor that a compiler makes, unless a nearer class has the method written out."""
    for path, key in evaluator.classes.lineage(owner.address).classes:
        dotted = f"{f.dotted_name(key)}.{method}"
        if field := evaluator.project.fact(path, dotted, f.ACCESSES):
            return _member(evaluator, Value("symbol", path, key), field)
        if evaluator.project.symbol(path, dotted):
            break
    return None


def _member(evaluator: Evaluator, owner: Value, name: str) -> Value | None:
    """The nearest field or property of this name."""
    for path, key in evaluator.classes.lineage(owner.address).classes:
        keys = (f.key_of(f"{f.dotted_name(key)}.{name}", repeat) for repeat in range(2))
        symbols = {member: symbol for member in keys if (symbol := evaluator.project.symbol(path, member))}
        if symbols:
            read = (member for member, it in symbols.items() if it.is_property or it.kind in VALUE_KINDS)
            return next((Value("symbol", path, member) for member in read), None)
    return None
