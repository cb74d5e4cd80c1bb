"""Each folder of `fixtures` is a project whose comments say what the graph must hold for their line.

    calls: Store.save, ?Cache.save     exactly these; `?` is uncertain; `path::name` where a name is not enough
    calls: unresolved                  the site is counted as unresolved; may come with its matches by name
    calls: nothing                     no edge and not unresolved: the callee is not the project's
    overload: int width                certainly the one overload with these parameters
    inherits: Base                     exactly these, for the class that is defined here
    imports: a/b.py                    exactly these files
    defines: method Store.save         this kind and dotted name; `deprecated method …` if it must be so,
                                       `testing method …` if it must count as test code

Several notes on one line are joined by `;`. A symbol has one edge to each callee, at its first call of it.
"""

import re
import shutil
from pathlib import Path

import pytest

from icn.code.index import graph
from icn.code.index.code_index import CodeIndex
from support.graphs import imports_of, tables_of

FIXTURES = Path(__file__).parent / "fixtures"
NOTE = re.compile(r"(?:#|//|--|;) (calls|overload|inherits|imports|defines): ([^;\n]+?)\s*(?=;|$)")


def spelt(neighbours, expected):
    def spell(neighbour):
        mark = "" if neighbour.certain else "?"
        whole = mark + neighbour.symbol.reference
        return whole if whole in expected else mark + neighbour.symbol.name

    return {spell(neighbour) for neighbour in neighbours}


def observed(index, path, line, verb, expected):
    around = [symbol for symbol in graph.symbols_in(index, path) if symbol.line <= line <= symbol.end_line]
    if verb == "defines":
        defined = {f"{symbol.kind} {symbol.name}" for symbol in around}
        defined |= {f"deprecated {symbol.kind} {symbol.name}" for symbol in around if symbol.deprecated}
        defined |= {f"testing {symbol.kind} {symbol.name}" for symbol in around if symbol.is_test}
        return expected if expected <= defined else defined
    if verb == "imports":
        return {imported for imported, at in imports_of(index, path) if at == line}
    if verb == "inherits":
        return spelt([base for symbol in around for base in graph.bases(index, symbol)], expected)
    if verb == "overload":
        called = [item for symbol in around for item in graph.callees(index, symbol) if item.site_line == line]
        listed = [("" if item.certain else "?") + item.symbol.signature.partition("(")[2] for item in called]
        return {parameter for text in listed for parameter in text.rpartition(")")[0].split(", ")}
    found = set()
    for caller in [*around, graph.module_of(index, path)]:
        found |= spelt([item for item in graph.callees(index, caller) if item.site_line == line], expected)
        with tables_of(index) as db:
            if db.execute("SELECT 1 FROM open_calls WHERE source = ? AND line = ?", (caller.id, line)).fetchone():
                found.add("unresolved")
    return found


@pytest.mark.parametrize("project", sorted(path.name for path in FIXTURES.iterdir() if path.is_dir()))
def test_the_graph_agrees_with_every_note(project, tmp_path):
    index = CodeIndex(shutil.copytree(FIXTURES / project, tmp_path / "project"), tmp_path / "cache")
    assert index.refresh().skipped == {}
    assert index.state().without_edges == ()
    notes, wrong = 0, []
    for path in index.files():
        for line, text in enumerate((index.root / path).read_text("utf-8").splitlines(), 1):
            for verb, listed in NOTE.findall(text):
                notes += 1
                expected = set(listed.split(", ")) - {"nothing"}
                if (found := observed(index, path, line, verb, expected)) != expected:
                    wrong.append(f"{path}:{line} {verb}: expected {sorted(expected)}, found {sorted(found)}")
    index.close()
    assert notes
    assert not wrong, "\n".join(wrong)
