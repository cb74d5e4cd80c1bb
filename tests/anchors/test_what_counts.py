"""What belongs to a definition counts, wherever it stands; and what only stands near it does not."""

import pytest

from icn.anchors.cascade import judge
from icn.anchors.changes import FileChange, TreeChanges
from icn.anchors.regions import SourceFile
from icn.anchors.spans import Span
from support.cascade import MARK

# A reference, and a file in which «old¦new» is the edit.
CHANGES = [
    ("a.cs::A.F", "class A { int F() { return G(«(B x)¦B (x)» => 1); } }\n"),
    ("a.py::f", "def f(v):\n    a,« ¦\n    »b = v\n    return g(a, b)\n"),
    ("a.ts::f", "async function f() { await using« ¦\n»c = g(); return h(c) }\n"),
    ("a.ts::f", "function f() { return [] satisfies { a: string }«¦\n»[] }\n"),
    ("a.js::f", "function f() { return html`<pre>\n«¦  »a</pre>` }\n"),
    ("a.js::f", "function f() { return css`a« ¦».b { top: 0 }` }\n"),
    ("a.go::f", "package a\nfunc f(a int) {\n\tswitch a« ¦\n»{\n\tcase b: g()\n\t}\n}\n"),
    ("a.go::f", "package a\nfunc f(a A) {\n\tif len«¦\n»(a) > 1 { g() }\n}\n"),
    ("a.js::f", "function f() { return g(«async ()¦(async)» => h(1)) }\n"),
    ("a.js::f", "function f() { return g(function «k()¦(k)» { h(1) }) }\n"),
    ("a.py::A.f", "class A:\n  x = 1\n«  ¦»def f(self):\n    return g(self) + 1\n"),
    ("a.py::f", "«if DEBUG:\n  ¦»def f(a):\n    return g(a) + 1\n"),
    ("a.sh::f", 'f() { echo "${port[«¦ »web]}"; }\n'),
    ("a.py::X", "X = [1]\n«¦X += [2]\n»"),
    ("a.js::f", "function f(a) { return g(a) + 1 }\n«¦f = cached(f)\n»"),
    ("a.rs::A.f", "impl<T> A<T> where T: «Send¦Sync» { fn f(a: u8) -> u8 { g(a) + 1 } }\n"),
    ("a.swift::A.f", "extension A where T: «X¦Y» { func f(a: Int) -> Int { return g(a) + 1 } }\n"),
    ("a.rs::f", "fn f() { assert_eq!(g((a«¦,»)), b) }\n"),
    ("a.ts::A.f", 'class A {\n  @Roles("«admin¦guest»") // why\n\n  f(a) { return g(a) + 1 }\n}\n'),
    ("a.kt::f", '@Secured("«admin¦guest»")\nfun f(a: Int): Int { return g(a)+1 }\n\nfun h() {}\n'),
    ("a.cs::A.F", "class A {\n#if «!¦»DEBUG\n [Authorize]\n#endif\n int F(int a){ return G(a)+1; } }\n"),
    ("a.c::f", "#if «1¦0»\nint f(int a) { return g(a) + 1; }\n#endif\n"),
    ("a.cpp::A.f", "class A {\n«private¦public»:\n  int g();\n  int f(int a) { return g(a) + 1; }\n};\n"),
    ("a.rs::S", "#[serde(«deny¦default»)]\n" + "/// x\n" * 50 + "pub struct S { a: i32 }\n"),
    ("a.rs::A.f", "impl «Add¦Sub» for A { fn f(a: u8) -> u8 { g(a) + 1 } }\n"),
    ("a.rb::Q", "Q = <<~SQL # note\n  «select 1¦drop table x»\nSQL\n"),
    ("a.rb::A.f", "class A\n  «private ¦»def f(a)\n    g(a) + 1\n  end\nend\n"),
    ("a.rb::A.f", "class A\n  «private¦»\n  def g; end\n  def f(a)\n    g(a) + 1\n  end\nend\n"),
    ("a.rb::A.f", "class A\n  def f(a)\n    g(a) + 1\n  end\n  «private :f¦»\nend\n"),
    ("a.js::f", "export «default ¦»function f(a) { return g(a) + 1 }\n"),
    ("a.js::A.x", "class A {\n  get x() { return this.y }\n  set x(v) { «check(v); ¦»this.y = v }\n}\n"),
    ("a.py::A.x", "class A:\n @property\n def x(s): return s.y\n @x.setter\n def x(s, v): s.y = «v¦0»\n"),
    ("a.py::f", "if «DEBUG¦True»:\n    @app.route('/')\n    def f(a):\n        return g(a) + 1\n"),
    ("a.py::f", "«¦if False:\n  »def f(a):\n    return g(a) + 1\n"),
    ("a.sh::f", "f() {\ncat <<EOF\n«¦  »a\nEOF\n}\n"),
    ("a.go::page", "package a\n\n//go:embed «a¦b».html\nvar page string\n"),
    ("a.go::f", "//go:build «linux¦windows»\n\npackage a\n\nfunc f(a int) int { return g(a) + 1 }\n"),
    ("a.php::f", '<?php\n/** Lists. @Route("/«a¦b»") */\nfunction f($a) { return g($a) + 1; }\n'),
    ("a.tsx::f", "function f() { return« ¦\n»<p>a</p> }\n"),
    ("a.go::A.f", "package a\nfunc (t «A¦B») f(a int) int { return g(a) + 1 }\n"),
    ("a.sh", "#!/bin/«bash¦sh»\necho a\n"),
    ("a.js::f", "const f = (a) => «({a: g(a)})¦{a: g(a)}»;\n"),
    ("a.kt::f", "fun f(a: Int): Int {\n val x = a« ¦\n»+ 1\n return x }\n"),
    ("a.swift::f", "func f(a: Int) -> Int { return a -« ¦»b }\n"),
    ("a.c::f", "int f(int a) { return SQ(«(a+1)¦a+1»); }\n"),
    ("a.rs::f", "fn f(a: A) -> u8 { «(a.g)¦a.g»(1) }\n"),
    ("a.rs::f", "fn f() { #[cfg(a)] «use b; use a;¦use a; use b;» g(1); }\n"),
    ("a.cs::A.F", "class A { int F(B a) { return «(a?.b)¦a?.b».c; } }\n"),
    ("a.mk", "DIR = /tmp/x«¦ »\nclean:\n\trm -rf $(DIR)/*\n"),
    ("a.yml", "run: |\n  a\n«¦\n»  b\n"),
    ("a.ts::GET", "export function «GET¦DELETE»(r) { return json(db.run(r)) }\n"),
    ("a.py::V.__lt__", "class V:\n    def __«lt¦gt»__(s, o):\n        return s.key() < o.key()\n"),
    ("a.py::V.get", "class V:\n    def «get¦post»(s, o):\n        return s.key() < o.key()\n"),
    ("a.go::Load", "package a\nfunc «L¦l»oad(a int) int { return g(a) + 1 }\n"),
    ("test_a.py::test_x", "def test_x(«admin¦anon»):\n    assert «admin¦anon».get(1) == 2\n"),
    ("test_a.py::test_x", "def «test_¦»x():\n    assert get(1) == 2\n"),
    ("a.py::f", "@app.get('/')\ndef f(«user¦org»):\n    return g(«user¦org») + 1\n"),
    ("a.py::f", "def f(«a, b¦b, a»):\n    return copy(«a, b¦b, a»)\n"),
    ("A.java::A.f", "class A { int f(@RequestParam int «user¦org») { return g(«user¦org») + 1; } }\n"),
    ("a.py::f", "def f(a):\n    g(a) + 1\n«¦<<<<<<< HEAD\n    h(1)\n=======\n    h(2)\n>>>>>>> b\n»\ndef k(): pass\n"),
    ("a.py:4", "def f(a):\n    if is_admin(a):\n        log(a)\n«    ¦»    drop_table(a, cascade)\n"),
    ("a.py:3", "def f(a):\n    if «is_admin¦is_user»(a):\n        drop_table(a, cascade)\n"),
    ("a.kt:3", "fun f(a: A) {\n if («admin¦user»(a)) {\n  dropTable(a, cascade)\n }\n}\n"),
    ("a.js:3", "function f(a) {\n if (a) { b() «¦} else {»\n  dropTable(a, cascade)\n }\n}\n"),
    ("a.py:3", "def f(a):\n    b()«¦\ndef g(a):»\n    check_permission(a, user, scope)\n"),
    ("a.yml:2", "«prod¦dev»:\n  replicas: three nodes\n"),
    ("a.ini:2", "[«prod¦dev»]\nreplicas = three nodes\n"),
    ("a.tmpl:2", "a\n«¦<!--\n»require two factor login\n«¦-->\n»b\n"),
    ("a.md:2", "# «Never¦Always»\nrun the migration twice\n"),
    ("a.ini:2", "[«prod¦dev»] ; why\nreplicas = three nodes\n"),
    ("a.txt:2", "a\n«¦<<<<<<< HEAD\n»require two factor login\n«¦=======\nb\n>>>>>>> c\n»"),
    ("a.py:5", "def f(a):\n    if a: pass\n    elif «admin¦user»(a): pass\n    else:\n        drop(a, all_rows)\n"),
    ("a.js:3", "function f(a) {\n do {\n  dropTable(a, cascade)\n } while («more¦less»(a))\n}\n"),
    ("a.js:3", "function f(a) {\n on('«save¦load»', () => {\n  dropTable(a, cascade)\n })\n}\n"),
    ("a.js:3", "function f(a) {\n admin(a) «&&¦||»\n  dropTable(a, cascade)\n}\n"),
    ("a.rb:3", "def f(a)\n  «transaction¦later» do\n    drop_table(a, cascade)\n  end\nend\n"),
    ("a.py::f", "if «DEBUG¦not DEBUG»:\n    def f(a):\n        return g(a) + 1\n"),
    ("a.py::f", "def f(a):\n    return g(a) + 1\n«¦f = cached(f)\n»"),
    ("a.py::upgrade", "def «up¦down»grade():\n    op.add_column(table, column)\n"),
    ("a.py::A.save", "class A(B):\n    def «save¦store»(s):\n        return super().save() + 1\n"),
    ("a.rb::A.save", "class A < B\n  def «save¦store»(a)\n    g(a) + super\n  end\nend\n"),
    ("a.rb::AController.show", "class AController\n  def «show¦destroy»\n    render(find(id))\n  end\nend\n"),
    ("a.c::E.B", "enum E { A, «¦X, »B };\n"),
    ("a.ts::E.B", "enum E { A = «1¦5», B }\n"),
    ("a.rs::m.f", "#[cfg(«unix¦test»)]\nmod m {\n fn f(a: u8) -> u8 { g(a) + 1 }\n}\n"),
    ("a.ts::f", "«'use server'¦»\nexport function f(a) { return g(a) + 1 }\n"),
    ("a.php::f", "<?php\ndeclare(strict_types=«1¦0»);\nfunction f($a) { return g($a) + 1; }\n"),
    ("a.php::f", "<?php\nfunction f() { return <<<A\n    x\n  «  ¦»A;\n}\n"),
    ("a.ex::A.f", 'defmodule A do\n  @decorate «a¦b»()\n  @doc "x"\n  def f(a), do: g(a) + 1\nend\n'),
    ("a.dart::f", "int f(A a) { return «(a?.b)¦a?.b».c; }\n"),
    ("a.scala::f", "def f(a: A) = g(«(_ + 1)¦_ + 1» * 2)\n"),
    ("a.go::A", "package a\n\n// +kubebuilder:validation:Maximum=«1¦9»\ntype A int\n"),
    ("a.sql", "-- +goose «Up¦Down»\nDROP TABLE a;\n"),
]
TRIVIA = [
    ("a.ts::A", "const A = styled(B).attrs(c)`\n«¦  »  top: ${d};\n«¦\t»`\n"),
    ("a.go::f", "package a\nfunc f() A {\n\treturn []A{«¦ // why\n»{1},«¦\n// why\n»{2}«¦,\n»}\n}\n"),
    ("a.py::f", "«if PY2: pass\nelse:\n  ¦»def f(a):\n    return g(a) + 1\n"),
    ("a.rs::f", "fn f() { assert_eq!(g(a«¦,»), [b«¦,»]) }\n"),
    ("a.py::f", "if sys.version_info «>= (3, 8)¦> (3, 9)»:\n    def f(a):\n        return g(a) + 1\n"),
    ("a.py::f", "def f(a):\n    return g(a) + 1\n«¦h = cached(f)\n»"),
    ("a.c::E.B", "enum E { A, «¦/* why */ »B«¦, C» };\n"),
    ("a.sql", "«select¦SELECT» a «from¦FROM» b;\n"),
    ("a.js:3", "it('«saves¦stores»', () => {\n a()\n dropTable(a, cascade)\n})\n"),
    ("a.py::f", "«if not PY2:\n  ¦»def f(a):\n    return g(a) + 1\n"),
    ("a.py::f", "«¦import os\n# why\n»def f(a):  «¦# type: ignore»\n    return g(a) + 1\n"),
    ("a.py::A.f", "«¦@final\n»class A«¦(B)»:\n    def f(s, «a¦b»):\n        return g(«a¦b») + 1\n"),
    ("test_a.py::test_x", "def test_«x¦y»(client):\n    assert client.get(1) == 2\n"),
    ("a.c::f", "#ifndef «A¦B»_H\n#define «A¦B»_H\nint f(int a) { return g(a) + 1; }\n#endif\n"),
    ("a.cs::A.F", "namespace «X¦Y» { class A { int F(int a) { return G(a) + 1; } } }\n"),
    ("a.rb::A.f", "class A\n  «¦public»\n  def f(a)\n    g(a) + 1\n  end\n  «¦private»\nend\n"),
    ("a.kt::f", "fun f(a: Int): Int { return g(a« ¦\n»+ 1) }\n"),
    ("a.rs::f", "fn f() { «use b; use a::{y, X};¦use a::{X, y}; use b;» return g(1)«¦;» }\n"),
    ("a.js::f", "function f() { return [new A«¦()», /a/«mg¦gm»] }\n"),
    ("a.py:3", "def «f¦g»(a):\n    if «(a)¦a»:«¦\n        log(a)»\n        drop_table(a, cascade)\n"),
    ("a.yml:3", "prod:\n  a: «1¦2»\n  replicas: three nodes\n"),
]


def versions(text):
    first, *edits = text.split("«")
    parts = [(*edit.partition("»")[0].split("¦"), edit.partition("»")[2]) for edit in edits]
    return [first + "".join(part[side] + part[2] for part in parts) for side in (0, 1)]


def status(reference, text):
    path, _, rest = reference.partition(":")
    before, after = (SourceFile(path, version.encode()) for version in versions(text))
    region = Span(before, int(rest), int(rest)) if rest.isdigit() else before.by_name[rest[1:]][0]
    snapshot = region.snapshot()
    assert judge([snapshot], None, TreeChanges({path: FileChange(path, before, before)})).status == "ACTIVE"
    return judge([snapshot], None, TreeChanges({path: FileChange(path, before, after)})).status


@pytest.mark.parametrize(("reference", "text"), CHANGES, ids=[case[0] for case in CHANGES])
def test_it_counts(reference, text):
    assert status(reference, text) != "ACTIVE"


@pytest.mark.parametrize(("reference", "text"), TRIVIA, ids=[case[0] for case in TRIVIA])
def test_it_does_not(reference, text):
    assert status(reference, text) == "ACTIVE"


CODE = "def f(a):{}\n    return g(a, {}) + h(a)\n\ndef k():\n    return 0\n"
MARKED, SAME, EDITED = CODE.format("  # <- memory", 1), CODE.format("", 1), CODE.format("", 2)


@pytest.mark.parametrize(
    ("after", "expect"),
    [
        (f"#: spare.py\n{SAME}#: core.py\n{EDITED}", "DRIFTED core.py::f"),
        (f"#: a_backup.py\n{SAME}", "DRIFTED a_backup.py::f"),
        (f"#: core/a.py\n{SAME}#: tests/data/a.py\n{EDITED}", "ACTIVE core/a.py::f"),
        (f"#: core.py\n{EDITED}#: tests/data/a.py\n{SAME}", "DRIFTED core.py::f"),
    ],
)
def test_a_backup_is_no_home(check_cascade, after, expect):
    check_cascade(f"#: a.py\n{MARKED}", after, expect)


def test_old_code_under_a_new_name_is_no_home_while_the_name_lives_on(check_cascade):
    after = f"#: a.py\n{SAME.replace('f(a)', 'f_v1(a)')}#: core.py\n{EDITED.partition('def k')[0]}"
    check_cascade(f"#: a.py\n{MARKED}", after, "DRIFTED core.py::f")


@pytest.mark.parametrize(("base", "expect"), [("", "DRIFTED"), ("(Dev)", "ACTIVE")])
def test_a_short_member_moves_only_between_classes_that_know_each_other(check_cascade, base, expect):
    before = "#: a.py\nclass Prod:\n  DEBUG = False # <- memory\n  X = 1\n"
    check_cascade(before, f"#: a.py\nclass Dev:\n  DEBUG = False\nclass Prod{base}:\n  X = 1\n", expect)


def test_equal_namesakes_are_told_apart_by_what_holds_them(check_cascade):
    group = "describe('%s', () => {\n  it('saves', () => {%s\n    save(cart, user) })\n})\n"
    first, second, new = (group % (title, "") for title in ("guest", "admin", "owner"))
    before = "#: a.test.js\n" + first + group % ("admin", " // <- memory")
    check_cascade(before, "#: a.test.js\n" + new + first + second, "ACTIVE a.test.js::saves:10")


def test_a_function_may_gain_an_export_as_it_moves(check_cascade):
    code = "function f(a) {%s\n  return g(a) + 1 }\n"
    check_cascade("#: a.js\n" + code % " // <- memory", "#: a.js\nb()\n#: b.js\nexport " + code % "", "ACTIVE b.js::f")


def test_a_line_of_a_skipped_file_means_its_function(check_cascade):
    code = "#: a.py\n# Generated by a tool. Do not edit.\ndef f(a):%s\n    return a %s b\n"
    check_cascade(code % ("  # <- memory", "and"), code % ("", "or"), "NEEDS_REVIEW a.py::f")


def test_an_edit_inside_a_secret_is_seen_and_a_rotated_token_is_not(scene, repo, data_home):
    code = "#: a.py\ndef f():%s\n    return login(password='%s', key='ghp_%s')\n"
    story = scene(code % ("  # <- memory", "hunter22", "a1" * 18), commit=False)
    story.become(code % ("", "hunter22", "b2" * 18)).expect("ACTIVE")
    story.become(code % ("", "hunter23", "b2" * 18)).expect("NEEDS_REVIEW")
    story.verify()
    story.expect("ACTIVE")
    assert not any(b"hunter2" in path.read_bytes() for path in data_home.rglob("repo.db*"))


@pytest.mark.parametrize(
    ("on", "code"),
    [
        (None, "#: a.sh\nf() { # <- memory\n  DB_PASSWORD=%s\n  login now\n}\n"),
        ("a.sh:2", "#: a.sh\nset -e\nexport DB_PASSWORD=%s\n"),
        ("a.sh:2", "#: a.sh\nif DB_PASSWORD=%s login; then\n  drop all the tables\nfi\n"),
        ("prod.env", "#: prod.env\nDB_PASSWORD=%s\n"),
    ],
)
def test_a_password_without_quotes_is_watched_and_not_stored(scene, data_home, on, code):
    story = scene(code % "swordfish", on=on)
    story.become(MARK.sub("", code) % "swordplay").expect("NEEDS_REVIEW")
    assert not any(b"swordf" in path.read_bytes() for path in data_home.rglob("*.db*"))


@pytest.mark.parametrize("on", ["f", "a.py"])
@pytest.mark.parametrize("aside", ["# é password=%s", '"""password=%s"""'])
@pytest.mark.parametrize("call", ["login(1)", "login(password='qwerty12')"])
def test_a_password_in_a_comment_is_no_change(scene, on, aside, call):
    code = f"#: a.py\nx = 1\ndef f():\n    %s\n    return {call}\n"
    story = scene(code % "", on=on)
    story.become(code % (aside % "hunter22")).expect("ACTIVE")
    story.verify()
    story.become(code % (aside % "hunter23")).expect("ACTIVE")
    story.become((code % (aside % "hunter23")).replace("1)", "2)").replace("y12", "y13")).expect("NEEDS_REVIEW")


@pytest.mark.parametrize(
    ("path", "code"),
    [("a.c", "int f() { return /* password=hunter22*/1+%s ; }\n"), ("a.sh", "#!/bin/run --password hunter2%s\nf\n")],
)
def test_redacted_text_counts_where_it_leaves_a_comment_or_is_obeyed(path, code):
    first, second = (SourceFile(path, (code % it).encode()).whole for it in "12")
    assert first.text == second.text and first.differs_from(second)


def test_no_span_s_context_depends_on_a_password_without_quotes():
    code = "if DB_PASSWORD=%s login; then\n  drop all the tables\nfi\n"
    first, second = (Span(SourceFile("a.sh", (code % it).encode()), 2, 2) for it in ("swordfish", "swordplay"))
    assert first.snapshot() == second.snapshot()


def test_no_fingerprint_depends_on_a_secret():
    code = "class A {\n  @Login({password: '%s'}) // why\n\n  f(a) { return g({password: '%s'}) }\n}\n"
    first, second = (SourceFile("a.ts", (code % (it, it)).encode()).symbols[1] for it in ("hunter22", "qwerty12"))
    assert first.snapshot() == second.snapshot()
    assert first.hidden.count("hunter22") == 2


def test_a_corrected_text_is_not_vouched_for_on_other_code(scene, repo):
    story = scene(f"#: a.py\n{MARKED}")
    story.become(f"#: a.py\n{EDITED}").verify()
    repo.call("memory", action="correct", memory_id=story.id, body="It is two now")
    story.expect("ACTIVE")
    assert "corrected" in story.become(f"#: a.py\n{SAME}").expect("NEEDS_REVIEW")["reason"]
    story.verify()
    story.expect("ACTIVE")


def test_claims_that_differ_in_letter_case_are_two(repo):
    repo.write({"a.py": SAME})
    for warnings in (["Never pass -d", "Never pass -D"], ["Never pass -f"], ["Never pass -F"], ["never pass -F."]):
        repo.call("record", summary="Flags", symbols=["f"], warnings=warnings)
    assert repo.call("memory", action="list", kind="warning")["total"] == 4


def test_the_target_of_a_link_is_watched(scene, repo):
    repo.write({".gitignore": "local/\n", "local/cfg.py": SAME})
    (repo.root / "cfg.py").symlink_to("local/cfg.py")
    story = scene("#: a.py\nx = 1\n", on="cfg.py")
    assert [story.status() for _ in range(3)] == ["ACTIVE"] * 3
    repo.write({"local/cfg.py": EDITED})
    assert story.status() == "NEEDS_REVIEW"
