"""Every form of reference, with the index ready and before there is one."""

import pytest

from icn.code.model import Unresolved
from icn.code.references import resolve_reference

PROJECT = """
    #: shop/billing.py
    LIMIT = 3

    class Invoice:
        def total(self):
            return 1

        @property
        def due(self): ...

        @due.setter
        def due(self, value): ...

    def charge(order):
        return order
    #: shop/legacy/billing.py
    def charge(order): ...
    #: web/cart.test.js
    it("adds up to 1.5 kg", () => {});
    #: README.md
    # Shop
    It sells.
    #: .gitignore
    secret.py
    #: secret.py
    def hidden(): ...
"""
TOTAL = "symbol shop/billing.py:4-5 Invoice.total"


@pytest.fixture(params=["ready", "indexing"])
def resolve(repo, index, request):
    repo.write(PROJECT)
    if request.param == "ready":
        index.refresh()

    def resolve(reference):
        found = resolve_reference(index, reference)
        if isinstance(found, Unresolved):
            return found
        return f"{found.scope} {found.path}:{found.line}-{found.end_line} {found.symbol.name if found.symbol else ''}"

    return resolve


def test_each_form_names_its_code(resolve, repo):
    expected = {
        "total": TOTAL,
        "Invoice.total": TOTAL,
        " `Invoice.total()` ": TOTAL,
        "shop.billing.Invoice.total": TOTAL,
        "shop/billing.py::Invoice.total": TOTAL,
        "shop/billing.py::Invoice::total": TOTAL,
        "shop\\billing.py::total": TOTAL,
        "./shop/billing.py:5": TOTAL,
        f"{repo.root / 'shop' / 'billing.py'}::total": TOTAL,
        "LIMIT": "symbol shop/billing.py:1-1 LIMIT",
        "Invoice.due": "symbol shop/billing.py:7-8 Invoice.due",
        "legacy/billing.py::charge": "symbol shop/legacy/billing.py:1-1 charge",
        "adds up to 1.5 kg": "symbol web/cart.test.js:1-1 adds up to 1.5 kg",
        "web/cart.test.js::adds up to 1.5 kg": "symbol web/cart.test.js:1-1 adds up to 1.5 kg",
        "shop/billing.py:4-8": "span shop/billing.py:4-8 ",
        "shop/billing.py:2": "span shop/billing.py:2-2 ",
        "README.md:2": "span README.md:2-2 ",
        "README.md": "file README.md:1-2 ",
        "readme.md": "file README.md:1-2 ",
    }
    assert {reference: resolve(reference) for reference in expected} == expected


def test_an_ambiguous_reference_gives_candidates_that_each_resolve(resolve):
    assert resolve("charge").candidates == ("shop/billing.py::charge", "shop/legacy/billing.py::charge")
    assert resolve("billing.py").candidates == ("shop/billing.py", "shop/legacy/billing.py")
    assert all(isinstance(resolve(candidate), str) for candidate in resolve("charge").candidates)


def test_a_misspelt_reference_gives_its_near_misses(resolve):
    assert resolve("shop/billing.py::Invoice.totl").candidates[0] == "shop/billing.py::Invoice.total"
    assert resolve("shop/biling.py").candidates[0] == "shop/billing.py"
    assert resolve("README.md::total").candidates == ("shop/billing.py::Invoice.total",)


def test_a_misspelt_name_is_compared_with_the_whole_index(repo, index):
    repo.write(PROJECT)
    index.refresh()
    assert resolve_reference(index, "Invoice.totl").candidates[0] == "shop/billing.py::Invoice.total"


def test_a_reference_to_nothing_says_why(resolve, tmp_path):
    reasons = {
        "": "is empty",
        "hidden": "names no symbol",
        "secret.py": "is ignored",
        "shop/legacy": "is a folder",
        "README.md:9": "which has 2",
        "README.md:2-1": "not a range",
        "../other.py": "outside the repository",
        str(tmp_path / "other.py"): "outside the repository",
        "a\0b/c.py": "not a path",
        "x" * 5000: "names no symbol",
        "x/" * 3000: "names no file",
    }
    assert {text[:40]: str(resolve(text))[-80:] for text, why in reasons.items() if why not in str(resolve(text))} == {}


@pytest.mark.parametrize(
    ("reference", "path"),
    [("shop::disk::Store::open", "a.cc"), ("cloud::Store::open", "b.cc"), ("\\Shop\\Disk\\Store::close", "c.php")],
)
def test_a_declared_namespace_tells_namesakes_apart(repo, index, reference, path):
    repo.write(
        {
            "a.cc": "namespace shop {\nnamespace disk {\nvoid Store::open() {}\n}\n}\n",
            "b.cc": "namespace shop {}\nnamespace cloud {\nvoid Store::open() {}\n}\n",
            "c.php": "<?php\nnamespace Shop\\Disk;\nclass Store { function close() {} }\n",
        }
    )
    index.refresh()
    assert resolve_reference(index, reference).path == path
    assert isinstance(resolve_reference(index, "other::Store::open"), Unresolved)


@pytest.mark.parametrize(
    ("files", "name", "paths"),
    [
        ({"x.py": "def run(): pass\n", "x.pyi": "def run() -> None: ...\n"}, "run", ["x.py"]),
        ({"x.js": "export class Box {}\n", "types/x.d.ts": "export declare class Box {}\n"}, "Box", ["x.js"]),
        ({"x.c": "int run(void) { return 1; }\n", "x.h": "int run(void);\n"}, "run", ["x.c"]),
        ({"Box.java": "class Box { Box() {} }\n"}, "Box", ["Box.java"]),
        ({"x.pyi": "def run() -> None: ...\n"}, "run", ["x.pyi"]),
        ({"x.pyi": "def run() -> None: ...\n", "y.go": "package y\nfunc run() {}\n"}, "run", []),
    ],
)
def test_a_definition_outranks_its_stub_and_a_type_its_constructor(repo, files, name, paths):
    repo.write(files).commit()
    anchors = repo.memory(repo.remember("It holds", name))["anchors"]
    assert [(it["path"], it["symbol"]) for it in anchors] == [(path, name) for path in paths]


def test_a_component_with_a_long_picture_is_code_before_the_index_is_built_too(repo, index):
    picture = '<img src="data:image/png;base64,' + "A" * 1000 + '">'
    repo.write({"Cart.vue": f"<template>{picture * 12}</template>\n<script>\nfunction total() {{}}\n</script>\n"})
    cold = resolve_reference(index, "total")
    index.refresh()
    assert cold == resolve_reference(index, "total")
    assert cold.path == "Cart.vue"
