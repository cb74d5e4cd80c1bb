"""An index's content, by names rather than row ids, so that two indexes can be compared."""

import sqlite3
from contextlib import closing
from tempfile import TemporaryDirectory

from icn.code.index import graph
from icn.code.index.code_index import CodeIndex


def names_in(index, path):
    return [symbol.name for symbol in graph.symbols_in(index, path)]


def imports_of(index, path):
    """Each file that it imports, with the line that does."""
    query = """SELECT f.path, e.line FROM edges e JOIN symbols s ON s.id = e.target JOIN files f ON f.id = s.file_id
        WHERE e.source = ? AND e.kind = 'IMPORTS' ORDER BY f.path"""
    with tables_of(index) as db:
        return db.execute(query, (graph.module_of(index, path).id,)).fetchall()


def tables_of(index):
    """For what no query of the index tells."""
    return closing(sqlite3.connect(index.database))


def content(index):
    with tables_of(index) as db:
        return _content(index, db)


def _content(index, db):
    symbols = {symbol.id: symbol for symbol in graph.all_symbols(index)}
    places = {id_: f"{symbol.reference}:{symbol.line}" for id_, symbol in symbols.items()} | {None: ""}
    paths = dict(db.execute("SELECT id, path FROM files").fetchall())
    db.execute("CREATE VIRTUAL TABLE IF NOT EXISTS temp.words USING fts5vocab(main, symbol_words, row)")
    return {
        "state": index.state(),
        "files": sorted(paths.values()),
        "symbols": sorted(symbols.values(), key=lambda symbol: (symbol.path, symbol.line, symbol.name)),
        "parents": sorted(
            (places[own], places[parent]) for own, parent in db.execute("SELECT id, parent FROM symbols")
        ),
        "edges": sorted(
            (places[source], kind, places[target], certain, line, places[via])
            for source, kind, target, certain, line, via in db.execute("SELECT * FROM edges")
        ),
        "open calls": sorted((places[source], *rest) for source, *rest in db.execute("SELECT * FROM open_calls")),
        "words": [tuple(row) for row in db.execute("SELECT * FROM temp.words")],
    }


def fresh_content(root):
    with TemporaryDirectory() as cache, closing(CodeIndex(root, cache)) as index:
        index.refresh()
        return content(index)
