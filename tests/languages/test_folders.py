"""A language is one folder: nothing else has to change for it, and nothing else knows it by name."""

import ast
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import icn
from icn.languages import SUFFIXES, dialect_base, language_named, module_steps

PACKAGE = Path(icn.__file__).parent
SHOP = """
    #: shop/store.luau
    function save(order)
      return print(order, "saved")
    end
    #: legacy.luau
    function save(order, twice)
      return nil
    end
    #: main.luau
    require("shop.store")
    function checkout(order)
      return save(order)
    end
"""


def python(code, *arguments, **environment):
    command = [sys.executable, "-c", code, *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_folder_that_is_dropped_in_is_parsed_resolved_and_anchored(repo, tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "site" / "icn")
    shutil.copytree(Path(__file__).parent / "fixtures" / "luau", copy / "languages" / "luau")

    def call(tool, **arguments):
        code = "import json, sys; from icn.tools import catalogue; print(catalogue.call(*json.loads(sys.argv[1])))"
        request = json.dumps([tool, {"root": str(repo.root), "format": "json", **arguments}])
        return json.loads(python(code, request, PYTHONPATH=str(copy.parent)))

    def anchor():
        memory = call("memory", action="get", memory_id=memory_id)["memory"]
        return memory["anchor_status"], memory["anchors"][0]["symbol"]

    repo.write(SHOP).commit()
    callees = call("investigate", action="symbol", symbol="checkout")["callees"]
    assert [(it["path"], it["symbol"], it["certain"]) for it in callees] == [("shop/store.luau", "save", True)]

    memory_id = call("record", summary="Saving only prints", symbols=["shop/store.luau::save"])["primary_memory"]
    repo.write({"shop/store.luau": "function keep(item) -- for now\n  return (print(item, 'saved'));\nend\n"})
    assert anchor() == ("ACTIVE", "keep")
    repo.replace("shop/store.luau", "'saved'", "'lost'")
    assert anchor() == ("NEEDS_REVIEW", "keep")


def test_asking_whether_a_path_is_code_loads_no_record():
    code = "import sys, icn.languages as it; print(it.language_name('a/B.KT'), *sys.modules)"
    answer, *loaded = python(code).split()
    assert answer == "kotlin"
    assert {name for name in loaded if name.startswith("icn.")} == {"icn.languages"}


def test_a_fingerprint_loads_one_language_and_no_resolution():
    code = "import sys, icn.anchors.regions as it; it.SourceFile('a.go', b'').whole.snapshot(); print(*sys.modules)"
    loaded = [name.split(".") for name in python(code).split() if name.startswith("icn.")]
    assert {parts[2] for parts in loaded if parts[2:]} & set(SUFFIXES) == {"go"}
    assert not [parts for parts in loaded if {"imports", "extraction", "resolution"} & set(parts)]


@pytest.mark.parametrize("name", SUFFIXES)
def test_a_folder_agrees_with_the_others(name):
    language = language_named(name)
    assert language.name == name
    assert (PACKAGE / "languages" / language.family / "imports.py").is_file()
    assert language_named(dialect_base(name)).family == language.family
    assert not [other for other in SUFFIXES if other != name and set(SUFFIXES[other]) & set(SUFFIXES[name])]


def test_no_other_source_names_a_language():
    telling = set(SUFFIXES) - {"c", "go", "bash"}  # a letter, a verb and a program too
    found = []
    for path in set(PACKAGE.rglob("*.py")) - set(PACKAGE.glob("languages/*/*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Constant) and node.value in telling:
                found.append(f"{path.name}:{node.lineno}")
            elif isinstance(node, ast.ImportFrom):
                imported = {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
                found += [path.name for name in SUFFIXES if f"icn.languages.{name}" in imported]
    assert found == []


def test_only_a_language_that_says_so_has_a_file_that_stands_for_its_folder():
    assert module_steps("shop/cart/__init__.py") == module_steps("shop/cart.py") == ["shop", "cart"]
    assert module_steps("shop/__init__.rb") == ["shop", "__init__"]
