"""A pattern finds what its author meant in each of ast-grep's grammars, or is known not to work there."""

import pytest

from icn import limits
from icn.code.patterns import searching
from icn.code.patterns.grammars import CONTEXTS, grammar_of
from icn.code.patterns.matching import find
from icn.code.patterns.searching import Searcher

# Each text has its one match on line 2.
CASES = [
    ("a.go", "json.Marshal($$$)", "package p // json.Marshal(a)\nfunc f() { b, _ := json.Marshal(v) }"),
    ("a.go", "json.Marshal($V)", "package p\nfunc f() { return json.Marshal(v) }"),
    ("a.go", '"encoding/json"', 'package p\nimport "encoding/json"'),
    ("a.go", "panic($$$)", 'package p\nfunc f() { panic("no") }'),
    ("a.go", "sync.Mutex", "package p\ntype T struct { mu sync.Mutex }"),
    ("a.go", "defer $M.Unlock()", "package p\nfunc f() { defer c.mu.Unlock() }"),
    ("a.go", "InsecureSkipVerify: true", "package p\nvar c = tls.Config{InsecureSkipVerify: true}"),
    ("a.go", "func init() { $$$ }", "package p\nfunc init() { a(); b() }"),
    ("a.py", "float($$$)", "'float(a)'  # float(b)\nx = float(c)"),
    ("a.py", "shell=True", "run(a, shell=False)\nrun(a, shell=True)"),
    ("a.py", "import json", "import os\nimport json"),
    ("a.py", "from typing import $$$", "import typing\nfrom typing import Any, Self"),
    ("a.py", "except: $$$", "try: a()\nexcept: pass"),
    ("a.py", "@login_required", "\n@login_required\ndef f(): pass"),
    ("a.py", 'größe("é", $A)', '"é"\ngröße("é", 1)'),
    ("a.py", "open($A, 'w')", 'open(a, "r")\nopen(a, "w")'),
    ("a.py", "run($$$, shell=True, $$$)", "run(a)\nrun(a, shell=True)"),
    ("a.py", "run($$$, shell=True)", "run(a)\nrun(shell=True)"),
    ("a.py", "with self._lock:", "with a: pass\nwith self._lock:\n  a\n  b"),
    ("a.py", "import json", "import jsonschema as json, a.json\nimport os, json as j"),
    ("a.py", "import json", "from a import json\nfrom json.decoder import a"),
    ("a.py", "from os import path", "from a import path; from os import sep as path\nfrom os import (sep, path as p)"),
    ("a.py", "from glob import glob", "from glob import escape\nfrom glob import glob"),
    ("a.go", 'import "log"', 'package p; var a = "log"; import ("a/log"\n"log"\n)'),
    ("a.go", 'import "log"', 'package p\nimport "log"'),
    ("a.go", 'f("a")', "package p; var a = f('a')\nvar b = f(\"a\")"),
    ("a.java", 'f("a")', "class A { int a = f('a');\nint b = f(\"a\"); }"),
    ("a.java", "java.util.Date", "import java.util.List;\nimport java.util.Date;"),
    ("a.ts", "import $$$ from 'node:fs'", 'import a from "fs"\nimport { b } from "node:fs"'),
    ("a.ts", "any", 'let a = "any" // any\nlet b: any'),
    ("a.rs", "unsafe", '// unsafe\nfn f() { unsafe { a("unsafe") } }'),
    ("a.rs", ".unwrap()", "fn f() { unwrap();\nb().unwrap(); }"),
    ("a.py", "from __future__ import annotations", "\nfrom __future__ import annotations"),
    ("a.ts", "axios.get($$$)", "axios.put<A>(a)\naxios.get<A>(a)"),
    ("a.java", "new HashMap($$$)", "\nclass A { Object a = new HashMap<>(); }"),
    ("a.java", "@Autowired", "\nclass A { @Autowired(required = false) B b; }"),
    ("a.rs", "mem::transmute($$$)", "\nfn f() { mem::transmute::<A, B>(a); }"),
    ("a.cs", "$A.GetService($$$)", "\nclass A { void F() { a.GetService<B>(); } }"),
    ("a.cpp", "std::make_shared($$$)", "\nvoid f() { g(std::make_shared<A>(a)); }"),
    ("a.kt", "mutableListOf($$$)", "\nfun f() { mutableListOf<A>() }"),
    ("a.rb", "system($$$)", "\nsystem 'ls', a"),
    ("a.c", "free($P)", "/* free(a) */\nvoid f() { free(p); }"),
    ("a.c", "strcpy($$$)", "\nvoid f() { if (strcpy(a, b)) g(); }"),
    ("a.c", "for ($$$; $$$; $$$) g();", "\nvoid f() { for (a; b; c) g(); }"),
    ("a.c", "goto $L", "\nvoid f() { goto out; }"),
    ("a.c", "#include <stdio.h>", "#include <a.h>\n#include <stdio.h>\n"),
    ("a.cpp", "std::move($A)", "\nvoid f() { g(std::move(a)); }"),
    ("a.cs", "Console.WriteLine($$$)", '\nclass A { void F() { Console.WriteLine("a"); } }'),
    ("a.cs", "DateTime.Now", "\nclass A { void F() { var a = DateTime.Now; } }"),
    ("a.java", "System.out.println($$$)", '\nclass A { void f() { System.out.println("a"); } }'),
    ("a.java", "new Date()", "\nclass A { Object d = new Date(); }"),
    ("a.java", "import java.util.Date", "import java.util.List;\nimport java.util.Date;"),
    ("a.js", "console.log($$$)", "// console.log(1)\nconsole.log(1, 2)"),
    ("a.js", "debugger", "\nfunction f() { debugger; }"),
    ("a.ts", "$A as any", "\nconst a = b as any;"),
    ("a.tsx", "dangerouslySetInnerHTML={$A}", "\nconst a = <p dangerouslySetInnerHTML={b} />;"),
    ("a.rs", "$A.unwrap()", "\nfn f() { let a = b().unwrap(); }"),
    ("a.rs", "println!($$$)", '\nfn f() { println!("{}", a); }'),
    ("a.rs", "unsafe { $$$ }", "\nfn f() { unsafe { a(); b() } }"),
    ("a.rb", "eval($$$)", "# eval(a)\neval(b)"),
    ("a.php", "eval($$$)", "<?php\n$a = eval($b);"),
    ("a.php", "var_dump($A)", "<?php\nvar_dump($b);"),
    ("a.kt", "println($$$)", "\nfun f() { println(1) }"),
    ("a.swift", "print($$$)", "\nfunc f() { print(1) }"),
    ("a.sh", "rm -rf $A", "# rm -rf a\nrm -rf build"),
    ("a.lua", "loadstring($$$)", "\nlocal a = loadstring(b)"),
    ("a.scala", "println($$$)", "\nobject A { def f() = println(1) }"),
    ("a.ex", "IO.inspect($$$)", "\nIO.inspect(a)"),
    ("a.dart", "print($$$)", "\nvoid f() { print(1); }"),
    ("a.hs", "unsafePerformIO $A", "\nf = unsafePerformIO g"),
    ("a.sol", "tx.origin", "\ncontract A { function f() { require(tx.origin == a); } }"),
    ("a.nix", "doCheck = false", "{\n doCheck = false; }"),
    ("a.tf", 'acl = "public-read"', 'resource "a" "b" {\n  acl = "public-read"\n}'),
    ("a.css", "color: red", "/* color: red */\na { color: red; }"),
    ("a.html", "<script>$$$</script>", "<p>a</p>\n<script>a()</script>"),
    ("a.json", '"lodash": "$V"', '{"a": "lodash",\n"lodash": "4"}'),
    ("a.yml", "privileged: true", "# privileged: true\nprivileged: true"),
    ("Dockerfile", ":latest", "# base\nFROM python:latest"),
]


@pytest.mark.parametrize(("path", "pattern", "text"), CASES)
def test_pattern_finds_its_match_and_no_other(path, pattern, text):
    assert [line for line, *_ in find(pattern, grammar_of(path), text + "\n")] == [2]


BODIES = {
    "python": "{}", "typescript": "{}", "ruby": "{}", "php": "<?php {};", "go": "package p; func g() {{ {} }}",
    "java": "class A {{ void g() {{ {}; }} }}", "rust": "fn g() {{ {}; }}", "c": "void g() {{ {}; }}",
    "kotlin": "fun g() {{ {} }}", "swift": "func g() {{ {} }}",
}  # fmt: skip
CALLS = ["zz", "1, zz", "1, 2, 3, zz", "zz, 1, zz", "1, zz, 2", "zz, 2, zz, 1, 3"]


@pytest.mark.parametrize("grammar", BODIES)
@pytest.mark.parametrize(
    ("pattern", "matching"),
    [
        ("f($$$A, zz)", CALLS[:4]),
        ("f($X, $$$A, zz)", CALLS[1:4]),
        ("f($$$, $LAST)", CALLS),
        ("f($$$, zz, 1, $$$)", [CALLS[3], CALLS[5]]),
    ],
)
def test_a_run_of_arguments_before_another_has_any_length(grammar, pattern, matching):
    assert [it for it in CALLS if find(pattern, grammar, BODIES[grammar].format(f"f({it})") + "\n")] == matching


@pytest.mark.parametrize(
    ("grammar", "pattern"), [("python", '{$$$, "a": 1}'), ("javascript", "function $F() { $$$; done(); }")]
)
def test_a_run_that_ast_grep_misreads_is_known(grammar, pattern):
    assert find(pattern, grammar, "") is None


def test_every_grammar_has_a_case():
    assert {grammar_of(path) for path, *_ in CASES} >= CONTEXTS.keys()


@pytest.mark.parametrize("grammar", ["python", "go", "java", "c", "typescript", "rust"])
@pytest.mark.parametrize("pattern", ["(((", "float(", "float($$$))", "$$$", "$A", "never use floats here"])
def test_pattern_that_cannot_work_is_known(grammar, pattern):
    assert find(pattern, grammar, "") is None


def test_search_that_overruns_is_ended_and_costs_no_other_pattern(monkeypatch):
    monkeypatch.setattr(limits, "PARSE_CPU_S", 0.3)
    searcher, nested = Searcher(600), "x = " + "f(" * 20_000 + ")" * 20_000
    assert searcher.search("f($$$)", "python", nested) == searching.TOO_SLOW
    assert [line for line, *_ in searcher.search("g()", "python", "f()\ng()")] == [2]


def test_search_with_no_time_left_finds_nothing_out():
    assert Searcher(0).search("a", "python", "a") == searching.PUT_OFF
