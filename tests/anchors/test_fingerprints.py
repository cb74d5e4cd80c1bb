"""In each language, which edits are formatting, which are renames, and which are changes."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from icn.anchors.matching import match, recompute
from icn.anchors.regions import SourceFile
from icn.languages import SUFFIXES, language_name

SAMPLES = sorted((Path(__file__).parent / "fixtures").iterdir())


def read_sample(sample):
    """The code, whose first symbol is judged, and after the last `---` edits: `verdict: old =>> new | old =>> new`."""
    code, _, edits = sample.read_text("utf-8").rpartition("\n---\n")
    return sample.name.removesuffix(".txt"), code + "\n", edits.splitlines()


def subject(path, code):
    """The first symbol that is no class."""
    file = SourceFile(path, code.encode())
    assert not file.has_errors, code
    return next(piece for piece in file.symbols if piece.kind != "class")


def edited(code, edit):
    for step in edit.split(" | "):
        old, _, new = (part.strip().replace("⏎", "\n") for part in step.partition("=>>"))
        pattern = rf"(?<![\w]){re.escape(old)}(?!\w)" if old.isidentifier() else re.escape(old)
        code, count = re.subn(pattern, lambda _, new=new: new, code)
        assert count, f"{old!r} is not in the sample"
    return code


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)
def test_each_edit_gets_its_verdict(sample):
    path, code, edits = read_sample(sample)
    form = subject(path, code).snapshot()
    wrong = []
    for line in edits:
        expected, _, edit = line.partition(": ")
        piece = subject(path, edited(code, edit))
        for vouched in (form, replace(form, version="an older one", content="x", logic="x"), replace(form, source="")):
            if (found := match(vouched, piece) or "changed") != expected:
                wrong.append(f"{line} -> {found}")
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)
def test_no_word_number_or_operator_can_change_unseen(sample):
    path, code, _ = read_sample(sample)
    code = re.sub(r'""".*"""|/\*.*?\*/|(?<!\S)(?://|# ).*', "", code)
    piece = subject(path, code)
    form, start, tried = piece.snapshot(), code.index(piece.text), 0
    for found in re.finditer(r"\w+|[-+*]", piece.text):
        other = {"-": "+", "+": "-", "*": "+"}.get(found[0], found[0] + "1")
        file = SourceFile(path, (code[: start + found.start()] + other + code[start + found.end() :]).encode())
        if not file.has_errors:
            tried += 1
            allowed = {None, "renamed"} if found[0].isidentifier() else {None}
            assert {match(form, piece) for piece in file.symbols} <= allowed, f"{found[0]} at {found.start()}"
    assert tried >= 10


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)
def test_stored_source_alone_gives_the_same_fingerprints(sample):
    path, code, _ = read_sample(sample)
    file = SourceFile(path, code.encode())
    for piece in (file.whole, *file.symbols):
        form = piece.snapshot()
        again = recompute(form, path)
        assert (again.content, again.logic, again.skeleton) == (form.content, form.logic, form.skeleton), form.symbol


@pytest.mark.parametrize(
    ("expected", "path", "code", "old", "new"),
    [
        (None, "a.py", "def f(x): return f'{x:%s}'", "d", " d"),
        (None, "a.py", "def f(x): return f'{x%s}'", "=", " = "),
        (None, "a.py", "def f(%s): return f'{%s + 1=}'", "x", "y"),
        (None, "a.py", "def f(): return b'%s'", "A", r"\u0041"),
        (None, "a.py", "def f(%s): return eval('x')", "x", "y"),
        ("same", "a.py", "def f(x):\n for %s in x: g(a)", "a", "(\na\n)"),
        (None, "a.py", "def f(x):\n for %s in x: g(a)", "(a)", "(a,)"),
        ("renamed", "a.py", "def f(%s): return model.eval(%s)", "x", "y"),
        (None, "a.tsx", "function F() { return <p>Hi%s{name}</p> }", " ", ""),
        ("same", "a.tsx", "function F() { return <p>Hi%s<b/></p> }", " ", '{" "}\n  {/* why */}\n  '),
        ("same", "a.js", "function f() { return { %s: 1 } }", "a", "'a'"),
        (None, "a.js", "function f() { return { %s: 1 } }", "a", "[a]"),
        (None, "a.js", "function f(a) { return %s.c }", "(a?.b)", "a?.b"),
        (None, "a.js", "function f(a) { return %s() }", "((a?.b))", "a?.b"),
        (None, "a.ts", "function f(a) { return %s[0] }", "(a?.().d())", "a?.().d()"),
        (None, "a.ts", "function f(a) { return %s!.c }", "(a?.b)", "a?.b"),
        ("same", "a.js", "function f(a) { return %s + 1 }", "(a?.b)", "a?.b"),
        ("same", "a.js", "function f(a) { return %s.c }", "(g(a?.b))", "g(a?.b)"),
        (None, "A.cs", "class A { void F(int %s) { G(nameof(%s)); } }", "x", "y"),
        ("renamed", "A.cs", "class A { void F(int %s, int z) { G(nameof(z), %s); } }", "x", "y"),
        (None, "a.rs", "fn f(%s: u8) { g(stringify!(%s)); }", "x", "y"),
        ("same", "a.ts", "type A = %s'a' | 'b'", "", "\n  | "),
        ("same", "a.ts", "interface A { a: 1%s b: 2 }", ";", ","),
        ("same", "A.java", 'class A { String f() { return """\n%sa\n%s"""; } }', "  ", "    "),
        (None, "A.java", 'class A { String f() { return """\n%sa\n  """; } }', "  ", "    "),
    ],
)
def test_the_fine_line_between_text_and_formatting(expected, path, code, old, new):
    before, after = (subject(path, code.replace("%s", text)) for text in (old, new))
    assert match(before.snapshot(), after) == expected


@pytest.mark.parametrize(
    ("expected", "path", "code"),
    [
        ("renamed", "a.py", "def f(a):\n @wraps(a)\n def %s(x): return a(x)\n return %s"),
        ("renamed", "a.py", "def f(a):\n %s = 0\n def add():\n  nonlocal %s\n  %s = %s + a\n return add"),
        ("renamed", "a.js", "function f(a) { return %s(a); function %s(n) { return n && %s(n - 1) } }"),
        ("renamed", "a.rs", "fn f(a: u8) -> u8 { fn %s(x: u8) -> u8 { x + 1 } %s(a) }"),
        ("renamed", "A.cs", "class A { int F(int a) { int %s(int x) => x + 1; return %s(a); } }"),
        (None, "a.py", "def f(app):\n @app.route('/')\n def %s(): return 1\n return app"),
        (None, "a.py", "def f(a):\n def x(): pass\n def y(): pass\n return x, y, %s(a)"),
        (None, "a.py", "def f(a):\n class K:\n  def %s(self):\n   %s = a\n   return %s\n return K"),
        (None, "a.py", "def f(a):\n nonlocal %s\n %s = a"),
        (None, "a.py", "def f(a):\n x = y = 0\n def add():\n  nonlocal %s\n  %s = a\n return add, x"),
    ],
)
def test_a_nested_function_is_a_local_unless_it_is_found_by_its_name(expected, path, code):
    before, after = (subject(path, code.replace("%s", name)) for name in "xy")
    assert match(before.snapshot(), after) == expected


def test_every_language_has_facts_and_a_sample():
    assert set(SUFFIXES) == {language_name(sample.stem) for sample in SAMPLES}


def test_skeleton_leaves_out_names_literals_and_operators():
    first = subject("a.py", "def f(cache, k):\n    return cache.get(k) + 30\n").fingerprint
    second = subject("a.py", "def g(store, j):\n    return store.delete(j) - 60\n").fingerprint
    nested = subject("a.py", "def f(cache, k):\n    return cache.get(k + 30)\n").fingerprint
    assert first.skeleton == second.skeleton != nested.skeleton
    assert first.logic != second.logic


def test_secrets_are_redacted_before_fingerprints_are_taken():
    code = "class A:\n    def f(self, a):\n        return login(a, token='%s', key='ghp_%s')\n"
    form = subject("a.py", code % ("Ab3dEf6hIj9kLm2nOp", "a1" * 18)).snapshot()
    assert "a1a1" not in repr(form)
    assert "Ab3d" not in repr(form)
    rotated = code % ("Zy3dEf6hIj9kLm2nOp", "b2" * 18)
    assert match(form, subject("a.py", rotated)) == "same"
    assert match(form, subject("a.py", rotated.replace("f(self, a)", "g(self, b)").replace("(a,", "(b,"))) == "renamed"
    assert match(form, subject("a.py", rotated.replace("login", "logout"))) is None


@pytest.mark.parametrize("value", ["PASSWORD_V%d", "Base64UrlSafeCodec%d", "base+offset%d"])
def test_a_name_that_looks_like_a_secret_is_still_code(check_cascade, value):
    code = f"#: a.py\ndef f(a):  # <- memory\n    return login(a, password={value})\n"
    check_cascade(code % 1, code % 2, "NEEDS_REVIEW")


def test_deep_nesting_does_not_overflow():
    code = "function f(a) { return " + "[" * 20_000 + "%s" + "]" * 20_000 + " }"
    form = subject("a.js", code % "a, 1").snapshot()
    assert match(form, subject("a.js", code % " a , 1 ")) == "same"
    assert match(form, subject("a.js", code % "a, 2")) is None


@pytest.mark.parametrize("body", ["    total = 1\n{}    return total\n", '    return """\n{}    #"""\n'])
def test_a_long_run_of_comment_lines_is_a_comment_unless_it_is_in_a_string(body):
    first, second = (
        subject("a.py", "def f():\n" + body.format(f"    # {word}\n" * 500)).fingerprint.content for word in "ab"
    )
    assert (first == second) == ("total" in body)
