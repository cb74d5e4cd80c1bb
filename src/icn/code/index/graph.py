"""Questions about the code graph.

Some uncertain calls are worked out here rather than stored, since an edit anywhere could change them: a call that did
not resolve, matched by its name; a call of a method that a subclass overrides; and one through a decorator's wrapper.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial

from icn.code.index.code_index import CodeIndex
from icn.code.index.rows import AMONG, COLUMNS, SLOT_BITS, SYMBOLS, SYMBOLS_OF_FILE, file_of, id_range, to_symbol
from icn.code.model import Edge, Neighbour, Symbol
from icn.code.paths import shared_start
from icn.languages import language_named
from icn.languages.record import FIELD
from icn.languages.standard_methods import cannot_mean, may_be_standard

_MOST_NAMESAKES = 4  # a name that more symbols share says nothing about which one is called
_MOST_OVERRIDES = 12  # listed among the callees of one call
_WIDEST_SEARCH = 60  # callers followed at each depth on the way to tests

NamedEdge = tuple[str, str, str, str, str]  # kind, source path and symbol, target path and symbol

_ORDER = "ORDER BY f.path, s.line, s.end_line DESC, length(s.name)"
_ABOVE = """WITH RECURSIVE above(id) AS (
    SELECT ? UNION SELECT target FROM edges JOIN above ON source = id WHERE kind = ?) SELECT id FROM above"""
_BELOW = """WITH RECURSIVE below(id) AS (
    SELECT ? UNION SELECT source FROM edges JOIN below ON target = id WHERE kind = ? LIMIT 200) SELECT id FROM below"""


def symbols_in(index: CodeIndex, path: str) -> list[Symbol]:
    """In source order, without the file's top level."""
    return _select(index, "f.path = ? AND s.name != ''", path, source=SYMBOLS_OF_FILE)


def module_of(index: CodeIndex, path: str) -> Symbol | None:
    """The symbol, with an empty name, that stands for a source file's top level."""
    return next(iter(_select(index, f"s.id = (SELECT id << {SLOT_BITS} FROM files WHERE path = ?)", path)), None)


def find(index: CodeIndex, name: str, *, fields: bool = False) -> list[Symbol]:
    """The symbols with this dotted name, or whose dotted name ends with it. Any word is some field's name."""
    found = _select(index, "s.short_name IN (?, ?) AND s.name != ''", name, name.rpartition(".")[2])
    return [symbol for symbol in found if is_named(symbol, name) and (fields or symbol.kind != FIELD)]


def is_named(symbol: Symbol, name: str) -> bool:
    return symbol.name == name or symbol.name.endswith(f".{name}")


def symbol_at(index: CodeIndex, path: str, line: int, name: str = "") -> Symbol | None:
    """The innermost one around the line; with `name`, of those that have this dotted name."""
    around = "f.path = ? AND s.name != '' AND ? BETWEEN s.line AND s.end_line AND ? IN (s.name, '')"
    found = _select(index, around, path, line, name, source=SYMBOLS_OF_FILE)
    return innermost(found, line) or (found[0] if name and found else None)


def innermost(symbols: Iterable[Symbol], line: int) -> Symbol | None:
    """A field's lines belong to the symbol around it."""
    around = [symbol for symbol in symbols if symbol.line <= line <= symbol.end_line and symbol.kind != FIELD]
    return min(around, key=lambda symbol: (symbol.end_line - symbol.line, -symbol.name.count(".")), default=None)


def parent(index: CodeIndex, symbol: Symbol) -> Symbol | None:
    """The symbol that defines this one; for one at the top level, its module."""
    return next(iter(_select(index, "s.id = (SELECT parent FROM symbols WHERE id = ?)", _id(index, symbol))), None)


def children(index: CodeIndex, symbol: Symbol) -> list[Symbol]:
    """In source order, but fields last."""
    own = _id(index, symbol)
    found = _select(index, "s.id BETWEEN ? AND ? AND s.parent = ?", *id_range(file_of(own)), own)
    return sorted(found, key=lambda child: child.kind == FIELD)


def callers(index: CodeIndex, symbol: Symbol) -> list[Neighbour]:
    """Certain ones first. A lower bound: see `unresolved_calls`. A caller may be a file's top level."""
    wrappers = _linked(index, _id(index, symbol), "WRAPPED_BY", inward=False)
    found = _callers(index, symbol) + [Neighbour(item.symbol, False, item.symbol.line) for item in wrappers]
    return _merged(found + index.observed.callers(symbol))


def passers(index: CodeIndex, symbol: Symbol) -> list[Neighbour]:
    """Those that use this function as a value, and so may have it called."""
    return _linked(index, _id(index, symbol), "REFERENCES", inward=True)


def passed_on_by(index: CodeIndex, symbol: Symbol) -> list[Neighbour]:
    """The functions that it uses as values. It is among their `callers`, though they are not among its `callees`."""
    return _linked(index, _id(index, symbol), "REFERENCES", inward=False)


def callees(index: CodeIndex, symbol: Symbol) -> list[Neighbour]:
    """Certain ones first. Making an instance calls both the class and its constructor."""
    own = _id(index, symbol)
    found = _linked(index, own, "CALLS", inward=False)
    wrapped = _linked(index, own, "WRAPPED_BY", inward=True)
    found += _through_wrappers(index, own, inward=False)
    found += [Neighbour(item.symbol, False, symbol.line) for item in wrapped]
    virtual = "SELECT target, via, line FROM edges WHERE source = ? AND kind = 'CALLS' AND via"
    for target, via, line in index._db.execute(virtual, (own,)).fetchall():
        found += [Neighbour(method, False, line) for method in _overrides_below(index, target, via)]
    unresolved = "SELECT name, on_receiver, line FROM open_calls WHERE source = ?"
    family = _family(index, own)
    for name, on_receiver, line in index._db.execute(unresolved, (own,)).fetchall():
        guesses = _namesakes(index, name, family, on_receiver, symbol.is_test)
        found += [Neighbour(guess, False, line) for guess in _plausible(index, own, symbol.path, on_receiver, guesses)]
    return _merged(found + index.observed.callees(symbol))


def production_calls(index: CodeIndex, symbols: Iterable[Symbol], *, inward: bool) -> Iterator[Neighbour]:
    """Their certain callers, or callees, outside tests. Unsorted, so that taking a few of thousands costs little."""
    here, there = ("target", "source") if inward else ("source", "target")
    query = f"""SELECT {COLUMNS}, e.line FROM json_each(?) own CROSS JOIN edges e CROSS JOIN {SYMBOLS}
        WHERE e.{here} = own.value AND e.kind = 'CALLS' AND e.certain AND s.id = e.{there} AND NOT s.is_test"""
    rows = index._db.execute(query, (json.dumps([symbol.id for symbol in symbols]),))
    return (Neighbour(to_symbol(row), True, row[9]) for row in rows)


def overrides_of_callees(index: CodeIndex, symbol: Symbol) -> list[Symbol]:
    """However many: `callees` lists them only when they are few."""
    query = f"""WITH RECURSIVE below(id) AS (
            SELECT o.source FROM edges e CROSS JOIN edges o WHERE e.source = ? AND e.kind = 'CALLS' AND e.via
            AND o.target = e.target AND o.kind = 'OVERRIDES'
            UNION SELECT source FROM edges JOIN below ON target = id WHERE kind = 'OVERRIDES')
        SELECT {COLUMNS} FROM below CROSS JOIN {SYMBOLS} WHERE s.id = below.id ORDER BY s.id"""
    return [*map(to_symbol, index._db.execute(query, (symbol.id,)))]


def ways_in(index: CodeIndex, symbol: Symbol, limit: int) -> list[Symbol]:
    """All that cannot be ruled out: what calls it or its name, what inherits from it, and what it overrides."""
    query = f"""SELECT {COLUMNS} FROM (
        SELECT source AS way FROM edges WHERE target = :id AND kind IN ('CALLS', 'INHERITS', 'REFERENCES')
        UNION ALL SELECT target FROM edges WHERE source = :id AND kind = 'OVERRIDES'
        UNION ALL SELECT source FROM open_calls WHERE name = :name LIMIT :limit)
        CROSS JOIN {SYMBOLS} WHERE s.id = way"""
    return [*map(to_symbol, index._db.execute(query, {"id": symbol.id, "name": symbol.short_name, "limit": limit}))]


def certain_edges(index: CodeIndex, path: str, names: Iterable[str] | None = None) -> set[NamedEdge]:
    """The calls and bases with an end in this file; with `names`, on those of its symbols."""
    query = f"""SELECT e.kind, af.path, a.name, bf.path, b.name FROM {SYMBOLS_OF_FILE}
        CROSS JOIN edges e ON e.{{}} = s.id
        CROSS JOIN symbols a ON a.id = e.source CROSS JOIN files af ON af.id = a.file_id
        CROSS JOIN symbols b ON b.id = e.target CROSS JOIN files bf ON bf.id = b.file_id
        WHERE f.path = ? AND (? OR s.name {AMONG}) AND +e.kind IN ('CALLS', 'INHERITS') AND e.certain"""
    values = path, names is None, json.dumps(list(names or ()))
    return {tuple(row) for end in ("source", "target") for row in index._db.execute(query.format(end), values)}


def bases(index: CodeIndex, symbol: Symbol) -> list[Neighbour]:
    return _linked(index, _id(index, symbol), "INHERITS", inward=False)


def subclasses(index: CodeIndex, symbol: Symbol) -> list[Neighbour]:
    return _linked(index, _id(index, symbol), "INHERITS", inward=True)


def overridden(index: CodeIndex, symbol: Symbol) -> list[Neighbour]:
    """The methods of base classes that this one replaces."""
    return _linked(index, _id(index, symbol), "OVERRIDES", inward=False)


def overrides(index: CodeIndex, symbol: Symbol) -> list[Neighbour]:
    """The methods of subclasses that replace this one."""
    return _linked(index, _id(index, symbol), "OVERRIDES", inward=True)


def importers(index: CodeIndex, path: str) -> list[Neighbour]:
    module = module_of(index, path)
    return _linked(index, module.id, "IMPORTS", inward=True) if module else []


def unresolved_calls(index: CodeIndex, name: str) -> int:
    """How many call sites use this short name and did not resolve, with those that `callers` matches by name."""
    (total,) = index._db.execute("SELECT total(sites) FROM open_calls WHERE name = ?", (name,)).fetchone()
    return int(total)


def tests_reaching(index: CodeIndex, symbol: Symbol, depth: int = 3, limit: int = 20) -> list[Neighbour]:
    """Test cases that reach it within `depth` calls: nearest first, and certain if every call on some way is.

    Those that a probe saw reach it come first, however far. Observed calls are not chained, since each test of a
    dispatcher would then seem to reach all its handlers.
    """
    found = _tests_above(index, symbol, depth, limit)
    observed = {test.symbol: test for test in index.observed.tests(symbol, limit)}
    nearest = [observed[test.symbol] for test in found if test.symbol in observed]
    return [*dict.fromkeys([*nearest, *observed.values()]), *(it for it in found if it.symbol not in observed)][:limit]


def has_tests(index: CodeIndex) -> bool:
    return index._db.execute("SELECT 1 FROM symbols WHERE is_test").fetchone() is not None


def all_symbols(index: CodeIndex) -> list[Symbol]:
    """With each source file's top level."""
    return _select(index, "1")


def all_edges(index: CodeIndex) -> Iterator[Edge]:
    """With the uncertain calls of `callees`, but not those from a wrapper to all that it wraps, nor observed ones."""
    db = index._db
    for source, target in db.execute("SELECT parent, id FROM symbols WHERE parent"):
        yield Edge("DEFINES", source, target, True)
    calls = set()
    for kind, source, target, certain in db.execute(
        "SELECT kind, source, target, certain FROM edges WHERE kind IN ('IMPORTS', 'INHERITS', 'CALLS', 'REFERENCES')"
    ):
        calls.add((kind, source, target))
        yield Edge(kind, source, target, bool(certain))
    for source, target in dict.fromkeys(_possible_calls(index)):
        if ("CALLS", source, target) not in calls:
            yield Edge("CALLS", source, target, False)


def _possible_calls(index: CodeIndex) -> Iterator[tuple[int, int]]:
    """Of overriding methods, of wrappers, and by name."""
    db, below = index._db, cache(partial(_overrides_below, index))
    query = "SELECT source, target, via FROM edges WHERE kind = 'CALLS' AND via"
    for source, target, via in db.execute(query).fetchall():
        yield from ((source, method.id) for method in below(target, via))
    query = """SELECT e.source, w.target FROM edges w CROSS JOIN edges e
        WHERE w.kind = 'WRAPPED_BY' AND e.target = w.source AND e.kind = 'CALLS'"""
    yield from map(tuple, db.execute(query).fetchall())
    namesakes = cache(partial(_namesakes, index))
    query = f"""SELECT source, path, o.name, on_receiver, is_test, family FROM open_calls o JOIN {SYMBOLS}
        WHERE s.id = source"""
    for source, path, name, on_receiver, is_test, family in db.execute(query).fetchall():
        guesses = namesakes(name, family, on_receiver, is_test)
        yield from ((source, guess.id) for guess in _plausible(index, source, path, on_receiver, guesses))


def _select(index: CodeIndex, condition: str, *values: object, source: str = SYMBOLS) -> list[Symbol]:
    return [*map(to_symbol, index._db.execute(f"SELECT {COLUMNS} FROM {source} WHERE {condition} {_ORDER}", values))]


def _id(index: CodeIndex, symbol: Symbol) -> int:
    """Also for a symbol that was parsed on the spot; 0 if the index lacks it."""
    if symbol.id:
        return symbol.id
    known = symbols_in(index, symbol.path) if symbol.name else filter(None, [module_of(index, symbol.path)])
    same = [other for other in known if other.name == symbol.name]
    return min(same, key=lambda other: abs(other.line - symbol.line)).id if same else 0


def _linked(index: CodeIndex, own: int, kind: str, *, inward: bool) -> list[Neighbour]:
    here, there = ("target", "source") if inward else ("source", "target")
    query = f"""SELECT {COLUMNS}, e.certain, e.line FROM edges e CROSS JOIN {SYMBOLS}
        WHERE s.id = e.{there} AND e.{here} = ? AND e.kind = ? {_ORDER}"""
    return [Neighbour(to_symbol(row), bool(row[9]), row[10]) for row in index._db.execute(query, (own, kind))]


def _callers(index: CodeIndex, symbol: Symbol) -> list[Neighbour]:
    """Without its wrappers, whose own callers mostly call something else."""
    own = _id(index, symbol)
    return [
        *_linked(index, own, "CALLS", inward=True),
        *(Neighbour(it.symbol, False, it.site_line) for it in passers(index, symbol)),
        *_callers_of_overridden(index, own),
        *_callers_by_name(index, symbol, own),
        *_through_wrappers(index, own, inward=True),
    ]


def _through_wrappers(index: CodeIndex, own: int, *, inward: bool) -> list[Neighbour]:
    """A call of a decorated function runs its wrappers."""
    here, there = ("w.target", "e.source") if inward else ("e.source", "w.target")
    query = f"""SELECT {COLUMNS}, e.line FROM edges e JOIN edges w ON w.source = e.target CROSS JOIN {SYMBOLS}
        WHERE e.kind = 'CALLS' AND w.kind = 'WRAPPED_BY' AND {here} = ? AND s.id = {there} ORDER BY e.line"""
    return [Neighbour(to_symbol(row), False, row[9]) for row in index._db.execute(query, (own,))]


def _merged(neighbours: list[Neighbour]) -> list[Neighbour]:
    best: dict[int, Neighbour] = {}
    for item in sorted(
        neighbours, key=lambda item: (not item.certain, item.symbol.is_test, item.symbol.path, item.symbol.line)
    ):
        kept = best.setdefault(item.symbol.id, item)
        if item.observed and not kept.observed:
            best[item.symbol.id] = replace(kept, observed=True)
    return list(best.values())


def _closure(index: CodeIndex, query: str, start: int, kind: str) -> set[int]:
    return {row[0] for row in index._db.execute(query, (start, kind))}


def _receivers(index: CodeIndex, method: int) -> set[int]:
    """The declared classes through which a call could reach this overriding method."""
    owners = index._db.execute("SELECT DISTINCT via FROM edges WHERE source = ? AND kind = 'OVERRIDES'", (method,))
    return {above for (owner,) in owners.fetchall() for above in _closure(index, _ABOVE, owner, "INHERITS")}


def _callers_of_overridden(index: CodeIndex, own: int) -> Iterator[Neighbour]:
    receivers = _receivers(index, own)
    query = f"""SELECT {COLUMNS}, e.via, e.line FROM edges e CROSS JOIN {SYMBOLS}
        WHERE s.id = e.source AND e.target = ? AND e.kind = 'CALLS' AND e.via"""
    for method in _closure(index, _ABOVE, own, "OVERRIDES") - {own} if receivers else ():
        for row in index._db.execute(query, (method,)):
            if row["via"] == method or row["via"] in receivers:
                yield Neighbour(to_symbol(row), False, row[10])


def _overrides_below(index: CodeIndex, method: int, via: int) -> list[Symbol]:
    below = _closure(index, _BELOW, method, "OVERRIDES") - {method}
    methods = [symbol for other in below for symbol in _select(index, "s.id = ? AND NOT s.is_test", other)]
    if len(methods) > 2 * _MOST_OVERRIDES:
        return []
    methods = [symbol for symbol in methods if via == method or via in _receivers(index, symbol.id)]
    return methods if len(methods) <= _MOST_OVERRIDES else []


def _family(index: CodeIndex, own: int) -> str:
    row = index._db.execute("SELECT family FROM files WHERE id = ?", (file_of(own),)).fetchone()
    return row[0] if row else ""


def _namesakes(index: CodeIndex, name: str, family: str, on_receiver: bool, from_test: bool) -> list[Symbol]:
    """What an unresolved call may mean, if few symbols could be meant. Only tests call into test files."""
    with_inner = bool(family) and language_named(family).inner_functions_escape
    query = f"""SELECT {COLUMNS} FROM {SYMBOLS} WHERE s.short_name = ? AND s.is_test <= ?
        AND s.kind IN ('function', 'class', 'struct', ?) AND f.family = ?
        AND (? OR s.kind != 'function'
             OR (SELECT kind FROM symbols WHERE id = s.parent) NOT IN ('function', 'method', 'test'))
        LIMIT {_MOST_NAMESAKES + 1}"""
    for with_tests in (True, False) if from_test else (False,):
        rows = index._db.execute(
            query, (name, with_tests, "method" if on_receiver else "", family, with_inner)
        ).fetchall()
        if len(rows) <= _MOST_NAMESAKES:
            return [to_symbol(row) for row in rows]
    return []


def _plausible(index: CodeIndex, caller: int, path: str, on_receiver: bool, guesses: list[Symbol]) -> Iterator[Symbol]:
    """Of copies in several folders, the nearest. And `items.map()` only where the project's `map` is at hand."""
    imported = "SELECT 1 FROM edges WHERE source = ? AND kind = 'IMPORTS' AND target = ?"
    for guess in guesses:
        if on_receiver and cannot_mean(path, guess.path, guess.name):
            continue
        copies = [other.path for other in guesses if other.name == guess.name]
        nearness = {copy: shared_start(path.split("/"), copy.split("/")) for copy in copies}
        if nearness[guess.path] < max(nearness.values()):
            continue
        if on_receiver and guess.path != path and may_be_standard(path, guess.name):
            modules = [id_range(file_of(symbol_id))[0] for symbol_id in (caller, guess.id)]
            if not index._db.execute(imported, modules).fetchone():
                continue
        yield guess


def _callers_by_name(index: CodeIndex, symbol: Symbol, own: int) -> Iterator[Neighbour]:
    query = f"""SELECT {COLUMNS}, o.line FROM open_calls o CROSS JOIN {SYMBOLS} WHERE s.id = o.source AND o.name = ?
        AND o.on_receiver = ? AND s.is_test = ? AND f.family = ?"""
    name, family = symbol.short_name, _family(index, own)
    forms = index._db.execute("SELECT DISTINCT on_receiver FROM open_calls WHERE name = ?", (name,)).fetchall()
    for (on_receiver,) in forms:
        for from_test in (False, True):
            guesses = _namesakes(index, name, family, on_receiver, from_test)
            if any(guess.id == own for guess in guesses):
                for row in index._db.execute(query, (name, on_receiver, from_test, family)).fetchall():
                    if any(guess.id == own for guess in _plausible(index, row[8], row[0], on_receiver, guesses)):
                        yield Neighbour(to_symbol(row), False, row[9])


def _tests_above(index: CodeIndex, symbol: Symbol, depth: int, enough: int) -> list[Neighbour]:
    """Breadth first. What was reached by an uncertain way is reached again by a certain one, and keeps its place."""
    tests: dict[int, Neighbour] = {}
    is_certain = {_id(index, symbol): True}  # of all that was reached
    frontier = [Neighbour(symbol, True, 0)]
    for _ in range(depth):
        reached: dict[int, Neighbour] = {}
        for step in frontier[:_WIDEST_SEARCH]:
            for caller in _merged(_callers(index, step.symbol)):
                outer, certain = _test_around(index, caller.symbol), step.certain and caller.certain
                if outer.id not in is_certain or (certain and not is_certain[outer.id]):
                    is_certain[outer.id] = certain
                    reached[outer.id] = Neighbour(outer, certain, caller.site_line)
            sure = (own for own, item in reached.items() if item.symbol.kind == "test" and item.certain)
            if len({*tests, *sure}) >= enough:
                break
        ranked = sorted(reached.values(), key=lambda item: not item.certain)
        tests |= {item.symbol.id: item for item in ranked if item.symbol.kind == "test"}
        if len(tests) >= enough:
            break
        frontier = [item for item in ranked if item.symbol.kind != "test"]
    return list(tests.values())


def _test_around(index: CodeIndex, symbol: Symbol) -> Symbol:
    """The test case that a helper is nested in, or else the symbol itself."""
    outer: Symbol | None = symbol
    while outer and outer.is_test and outer.kind not in ("test", "module"):
        outer = parent(index, outer)
    return outer if outer and outer.kind == "test" else symbol
