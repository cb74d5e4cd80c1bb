"""Only the owner of a database writes SQL for it, so that no second answer to one question can grow elsewhere."""

import ast
import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2] / "src/icn"
OWNERS = ("db.py", "store/", "code/index/", "repo/catalog", "languages/sql/")  # the last parses users' SQL
STATEMENT = re.compile(
    r"\b(?:SELECT\s.*\bFROM|(?:INSERT|REPLACE)\b.*\bINTO|UPDATE\s.*\bSET|DELETE FROM"
    r"|CREATE\b.*\b(?:TABLE|INDEX)|PRAGMA)\s",
    re.DOTALL,
)
CALLS = ("execute", "executemany", "executescript")


def sql_lines(text):
    def is_sql(node):
        if isinstance(node, ast.Attribute):
            return node.attr in CALLS or ast.unparse(node) == "sqlite3.connect"
        return isinstance(node, ast.Constant | ast.JoinedStr) and STATEMENT.search(
            ast.unparse(node).replace("\\n", " ")
        )

    return sorted({node.lineno for node in ast.walk(ast.parse(text)) if is_sql(node)})


@pytest.mark.parametrize(
    "code",
    ["db.execute(query)", "sqlite3.connect(path)", 'q = f"SELECT {columns} FROM files"', 'q = """DELETE FROM\nuses"""'],
)
def test_sql_is_recognised(code):
    assert sql_lines(f"label = 'Select a file from the list'\n{code}") == [2]


def test_no_sql_outside_its_owners():
    modules = {path.relative_to(SOURCE).as_posix(): path for path in SOURCE.rglob("*.py")}
    found = {name: sql_lines(path.read_text("utf-8")) for name, path in modules.items() if not name.startswith(OWNERS)}
    assert {name: lines for name, lines in found.items() if lines} == {}
