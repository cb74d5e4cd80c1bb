"""Fields, class attributes and enum members carry anchors of their own, in every language that has them."""

import pytest

from icn.anchors.cascade import judge
from icn.anchors.changes import FileChange, TreeChanges
from icn.anchors.matching import recompute
from icn.anchors.regions import SourceFile

# In each, `11` is in the first field alone and `22` in the second.
SOURCES = {
    "a.py": (
        "class C:\n    a = 11\n    b: int = 22\n    def __init__(self):\n        self.c = 1\n        self.a = 3\n"
        "        self.c = 2\n    def f(self):\n        self.no = local = 1\nclass E(Enum):\n    red = 1\n",
        "C.a C.b C.c E.red",
    ),
    "a.go": (
        "package p\ntype C struct {\n\tA [11]int\n\tB [22]int\n\tX, Y int\n\tsync.Mutex\n}\n",
        "C.A C.B C.X C.Y C.Mutex",
    ),
    "A.java": (
        "class C {\n int a = 11;\n int b = 22;\n Object o = new Object() { int no; };\n}\n"
        "enum E { RED, BLUE(2) }\nrecord R(int x) {}\n",
        "C.a C.b C.o E.RED E.BLUE R.x",
    ),
    "a.js": ("class C {\n a = 11;\n static b = 22;\n #p;\n constructor() { this.c = 1; }\n}\n", "C.a C.b C.#p C.c"),
    "a.ts": (
        "class C {\n a = 11;\n b: number = 22;\n constructor(private c: number, no: number) {}\n}\n"
        "enum E { Red, Blue = 2 }\ninterface I { x: string }\ntype T = { y: string };\n",
        "C.a C.b C.c E.Red E.Blue I.x T.y",
    ),
    "a.tsx": ("class C {\n a = 11;\n b = 22;\n}\nenum E { Red = 1 }\n", "C.a C.b E.Red"),
    "a.c": (
        "struct C {\n int a[11];\n char *b[22];\n void (*run)(int);\n};\n"
        "typedef enum { RED, BLUE = 2 } E;\nenum { TOP = 1 };\n",
        "C.a C.b C.run E.RED E.BLUE TOP",
    ),
    "a.cpp": ("class C {\n int a = 11;\n int b{22};\n void no();\n};\nenum class E { Red };\n", "C.a C.b E.Red"),
    "A.cs": (
        "class C {\n int a = 11;\n int b = 22;\n}\nenum E { Red, Blue = 2 }\nrecord R(int X);\n",
        "C.a C.b E.Red E.Blue R.X",
    ),
    "a.kt": (
        "class C(\n val a: Int = 11,\n var b: Int = 22,\n no: Int\n)\nenum class E { RED, BLUE }\n",
        "C.a C.b E.RED E.BLUE",
    ),
    "a.php": (
        "<?php\nclass C {\n public $a = 11;\n private int $b = 22;\n function __construct(private int $c) {}\n}\n"
        "enum E: int { case Red = 1; }\n",
        "C.a C.b C.c E.Red",
    ),
    "a.rb": ("class C\n  @@a = 11\n  def initialize\n    @b = 22\n  end\nend\n", "C.@@a C.@b"),
    "a.rs": (
        "struct C {\n a: [u8; 11],\n #[serde(skip)]\n pub b: [u8; 22],\n}\nenum E { Red, Blue { no: u8 } }\n",
        "C.a C.b E.Red E.Blue",
    ),
    "a.dart": ("class C {\n int a = 11;\n int b = 22;\n}\nenum E { red, blue }\n", "C.a C.b E.red E.blue"),
    "a.scala": ("class C(\n val a: Int = 11,\n val b: Int = 22\n)\nenum E { case Red }\n", "C.a C.b E.Red"),
    "a.m": ("@interface C : NSObject\n@property T11 *a;\n@property T22 *b;\n@end\n", "C.a C.b"),
    "a.sql": ("CREATE TABLE c (\n a varchar(11),\n b varchar(22)\n);\n", "c.a c.b"),
    "a.tf": ('resource "t" "c" {\n a = 11\n b = 22\n}\n', "t.c.a t.c.b"),
    "a.ex": ("defmodule C do\n  defstruct [\n    a: 11,\n    b: 22\n  ]\nend\n", "C.a C.b"),
    "a.swift": ("struct C {\n var a = 11\n let b: Int = 22\n}\nenum E {\n case red, blue\n}\n", "C.a C.b E.red E.blue"),
}


def status_after(path, before, name, after, which=0):
    old = SourceFile(path, before.encode())
    tree = TreeChanges({path: FileChange(path, old, SourceFile(path, after.encode()))})
    return judge([old.by_name[name][which].snapshot()], None, tree).status


@pytest.mark.parametrize("path", SOURCES)
def test_a_field_is_flagged_by_its_own_change_alone(path):
    source, names = SOURCES[path]
    fields = [region for region in SourceFile(path, source.encode()).symbols if region.kind == "field"]
    assert [region.place.symbol for region in fields] == names.split()
    for region in fields:
        assert recompute(region.snapshot(), path).content == region.fingerprint.content, region.place
    first = names.split()[0]
    assert status_after(path, source, first, source.replace("22", "23")) == "ACTIVE"
    assert status_after(path, source, first, source.replace("11", "12")) == "NEEDS_REVIEW"
    without = "\n".join(line for line in source.split("\n") if "11" not in line and "self.a" not in line)
    assert status_after(path, source, first, without) == "ORPHANED"


def test_a_field_is_never_taken_for_the_method_of_its_name():
    before = "class C {\n int size;\n int size() { return size + 1; }\n}\n"
    assert status_after("A.java", before, "C.size", "class C {\n int size;\n}\n", which=1) == "ORPHANED"
    assert status_after("A.java", before, "C.size", before.replace(" int size;\n", "")) == "ORPHANED"


CART = "class Cart:\n    total = 0\n    note = ''\n\n\ndef total():\n    return 1\n"


@pytest.mark.parametrize(
    ("reference", "symbol"),
    [
        ("total", "total"),
        ("note", "Cart.note"),
        ("a.py:2", "Cart.total"),
        ("Order.id", "Order.@id"),
        ("User::$id", "User.id"),
    ],
)
def test_a_reference_means_a_field_only_where_nothing_else_has_the_name(repo, reference, symbol):
    ruby, php = "class Order\n  def initialize\n    @id = 1\n  end\nend\n", "<?php\nclass User { public $id; }\n"
    repo.write({"a.py": CART, "a.rb": ruby, "a.php": php}).commit()
    assert repo.memory(repo.remember("It must hold", reference))["anchors"][0]["symbol"] == symbol


def test_fields_crowd_neither_a_search_nor_a_change(repo):
    repo.write({"b.py": ""}).commit()
    repo.write({"a.py": CART})
    assert [it["symbol"] for it in repo.call("investigate", query="the note of a cart")["capsules"]] == ["Cart"]
    assert [it["symbol"] for it in repo.call("investigate", action="change")["symbols"]] == ["Cart", "total"]
