"""Keys, entries and sections carry anchors, and go through the cascade as symbols do."""

import json
import re

import pytest

from icn.anchors.cascade import judge
from icn.anchors.changes import FileChange, TreeChanges
from icn.anchors.kinds import all_kinds
from icn.anchors.regions import SourceFile
from icn.code.model import Target
from icn.errors import IcnError
from support.agent import Agent
from support.exchange import icn_explore, machine, share
from support.server import run_icn

# Each name's value holds `11`, and something else in its file holds `22`.
PARTS = [
    ("a.py", 'class C:\n    m = Frozen({\n        "a": {"x": 11},\n        "b": 22,\n    })\n', "C.m.a.x", 3),
    ("b.py", "config = {\n    'a': dict(x=11),\n    'b': 22,\n}\n", "config.a.x", 2),
    ("a.js", "module.exports = {\n  a: { x: 11 },\n  b: 22,\n};\n", "a.x", 2),
    ("a.ts", 'const M = new Map([\n  ["a", 11],\n  ["b", 22],\n]);\n', "M.a", 2),
    ("a.tsx", "const M = {\n  a: 11,\n  b() { return 22; },\n} as const;\n", "M.a", 2),
    ("a.go", 'package p\nvar M = map[string]T{\n\t"a": {X: 11},\n\t"b": {X: 22},\n}\n', "M.a.X", 3),
    ("A.java", 'class C {\n Map m = Map.of(\n  "a", 11,\n  "b", 22);\n}\n', "C.m.a", 3),
    ("B.java", 'class C {\n Map m = Map.ofEntries(\n  entry("a", 11),\n  entry("b", 22));\n}\n', "C.m.a", 3),
    ("A.cs", 'class C {\n D m = new() {\n  ["a"] = 11,\n  ["b"] = 22 };\n}\n', "C.m.a", 3),
    ("B.cs", 'class C {\n D m = new D {\n  {"a", 11},\n  {"b", 22} };\n}\n', "C.m.a", 3),
    ("a.kt", 'val M = mapOf(\n "a" to 11,\n "b" to 22\n)\n', "M.a", 2),
    ("a.php", "<?php\nreturn [\n 'a' => ['x' => 11],\n 'b' => 22,\n];\n", "a.x", 3),
    ("a.rb", "M = {\n  a: 11,\n  :b => 22\n}.freeze\n", "M.a", 2),
    ("a.rs", 'static M: T = HashMap::from([\n ("a", 11),\n ("b", 22),\n]);\n', "M.a", 2),
    ("a.swift", 'let M = [\n "a": 11,\n "b": 22\n]\n', "M.a", 2),
    ("a.c", "const struct S M = {\n .a = 11,\n .b = 22,\n};\n", "M.a", 2),
    ("a.cpp", 'const T M = {\n {"a", 11},\n {"b", 22},\n};\n', "M.a", 2),
    ("a.sh", "declare -A M=(\n [a]=11\n [b]=22\n)\n", "M.a", 2),
    ("a.dart", 'const M = {\n "a": 11,\n "b": 22,\n};\n', "M.a", 2),
    ("a.lua", 'M = {\n a = 11,\n ["b"] = 22,\n}\n', "M.a", 2),
    ("a.scala", 'object C {\n val m = Map(\n  "a" -> 11,\n  "b" -> 22)\n}\n', "C.m.a", 3),
    ("a.ex", "defmodule C do\n  @m %{\n    a: 11,\n    b: 22\n  }\nend\n", "C.m.a", 3),
    ("a.m", '#import "a.h"\nid make(void) { return @{\n @"a": @11,\n @"b": @22}; }\n', "make.a", 3),
    ("a.tf", "locals {\n  m = {\n    a = 11\n    b = 22\n  }\n}\n", "locals.m.a", 3),
    ("a.vue", "<p/>\n<script>\nconst M = {\n a: 11,\n b: 22 }\n</script>\n", "M.a", 4),
    ("a.toml", '[t."u.v"]\nb = 22\na = [11]\n', "t.u.v.a", 3),
    ("b.toml", "[[t]]\nb = 22\n[[t]]\nb = 1\na = 11\n", "t[1].a", 5),
    ("a.json", '// note\n{"t": {\n "a.b": "http://11",\n /* c */ "b": 22,\n}}\n', 't."a.b"', 3),
    ("a.yaml", "on:\n  a: !Ref 11\n  b: 22\n", "on.a", 2),
    ("b.yml", "b: 22\n---\nt:\n  a: 11\n  c: 1\n", "t.a", 4),
    ("setup.cfg", "[tool:pytest]\nb = 22\na = 11\n", "tool:pytest.a", 3),
]
DOCUMENTS = {
    "a.md": "---\nx: 1\n---\n# Top\n\n## Releasing\n\n"
    "Tag it, then\npush 11.\n```\n# no\n```\n### Inner\nin\n\nOther\n-----\n22\n",
    "a.rst": "===\nTop\n===\n\n\nReleasing\n---------\n\n"
    "Tag it, then\npush 11.\n\nInner\n~~~~~\nin\n\nOther\n-----\n22\n",
}


def captured(file, name):
    found = [(kind, kind.read_reference(file, name)) for kind in all_kinds().values()]
    ((kind, target),) = [(kind, target) for kind, target in found if isinstance(target, Target)]
    return kind.capture(file, target)


def verdict(path, before, name, after):
    old = SourceFile(path, before.encode())
    tree = TreeChanges({path: FileChange(path, old, SourceFile(path, after.encode()))})
    return judge([captured(old, name).snapshot()], None, tree)


def status(*arguments):
    return verdict(*arguments).status


@pytest.mark.parametrize(("path", "source", "name", "line"), PARTS, ids=[part[0] for part in PARTS])
def test_a_part_is_flagged_by_its_own_change_alone(path, source, name, line):
    assert captured(SourceFile(path, source.encode()), name).lines == (line, line)
    assert status(path, source, name, source.replace("22", "23")) == "ACTIVE"
    assert status(path, source, name, "\ufeff" + source.replace("\n", "\r\n")) == "ACTIVE"
    assert status(path, source, name, source.replace("11", "12")) == "NEEDS_REVIEW"
    assert status(path, source, name, "\n".join(it for it in source.split("\n") if "11" not in it)) == "ORPHANED"


@pytest.mark.parametrize("path", DOCUMENTS)
def test_a_section_holds_its_subsections_and_ignores_wrapping(path):
    text = DOCUMENTS[path]
    assert captured(SourceFile(path, text.encode()), "releasing").lines == (6, 14)
    assert status(path, text, "Releasing", text.replace("22", "23").replace("then\n", "then ")) == "ACTIVE"
    assert status(path, text, "Releasing", text.replace("\nin\n", "\nout\n")) == "NEEDS_REVIEW"
    assert status(path, text, "Releasing", text.replace("\n", "\r")) == "ACTIVE"
    renamed = verdict(path, text, "Releasing", text.replace("Releasing", "Shipping"))
    assert (renamed.status, renamed.region.place.symbol) == ("ACTIVE", "Shipping")


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.toml", "[t]\na = {x = 1, y = 'z'}\n", '[t.a] # note\ny = "z"\nx = 0x1\n'),
        ("a.json", '{"t": {"a": {"x": 1, "y": "z"}}}', '{"t": {"a": {\n"y": "\\u007a", // note\n"x": 1,}}}'),
        ("a.yaml", "t: {a: {x: 1, y: z}}\n", "base: &b\n  x: 1\nt:\n  a:\n    y: 'z' # note\n    <<: *b\n"),
        ("tox.ini", "[t]\na = x\n  y\nb = 1\n", "[t]\nb: 1\n; note\na =\n    x  # note\n\n    y\n"),
    ],
)
def test_layout_comments_and_order_change_nothing(path, before, after):
    assert status(path, before, "t.a", after) == "ACTIVE"


COMPOSE = "db:\n  image: postgres\n  restart: always\nweb:\n  image: nginx\n  restart: always\n"
STEPS = "steps:\n- name: a\n  retries: 1\n- name: b\n  retries: 2\n"
USAGE = "# A\n## Usage\nRun it once a day.\n# B\n## Usage\nRun it once a day.\n"


@pytest.mark.parametrize(
    ("path", "before", "name", "after", "expected"),
    [
        ("a.yml", COMPOSE, "db.restart", COMPOSE.replace("db:", "store:"), "ACTIVE store.restart"),
        (
            "a.yml",
            COMPOSE,
            "db.restart",
            COMPOSE.replace("db:\n  image: postgres", "kv:\n  image: redis"),
            "DRIFTED kv.restart",
        ),
        ("a.yml", COMPOSE, "db.restart", COMPOSE.replace("  restart: always\n", "", 1), "ORPHANED"),
        ("a.yml", "a: true\n", "a", "verbose: true\n", "ORPHANED"),
        ("a.yml", "timeout: 30\n", "timeout", "timeout_ms: 30\n", "DRIFTED timeout_ms"),
        ("a.yml", "test: vitest run --coverage\n", "test", "unit: vitest run --coverage\n", "ACTIVE unit"),
        ("a.yml", "deps: {x: 1.2.3}\ndev: {}\n", "deps.x", "deps: {}\ndev: {x: 1.2.3}\n", "DRIFTED dev.x"),
        (
            "a.yml",
            STEPS,
            "steps.1.retries",
            STEPS.replace("steps:\n", "steps:\n- retries: 3\n"),
            "ACTIVE steps.2.retries",
        ),
        ("a.yml", STEPS, "steps.1.retries", STEPS.translate({49: 50, 50: 49}), "NEEDS_REVIEW steps.1.retries"),
        ("a.yml", STEPS, "steps.0.retries", "steps:\n- name: b\n  retries: 1\n", "ORPHANED"),
        ("a.md", USAGE, "A.Usage", "# A\n" + USAGE[USAGE.index("# B") :], "ORPHANED"),
        ("a.md", USAGE, "B > Usage", USAGE[USAGE.index("# B") :], "ACTIVE Usage"),
        ("a.py", 'M = {"a": 1}\n', "M.a", 'M = {"a": 1, "a": 2}\n', "NEEDS_REVIEW M.a"),
        ("a.py", 'M = {"a": 1, "b": 2}\n', "M.a", 'N = {"a": 1, "b": 2}\n', "ACTIVE N.a"),
    ],
)
def test_it_is_followed_and_a_twin_is_not_trusted(path, before, name, after, expected):
    found = verdict(path, before, name, after)
    assert f"{found.status} {found.region.place.symbol if found.region else ''}".strip() == expected


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.toml", "[M]\na = 1\n", "[M\na = 1\n"),
        ("a.json", '{"M": {"a": 1}}', "[" * 100_000),
        ("a.yml", "M: {a: 1}\n", "M: &loop {a: *loop}\n"),
        ("a.yml", "M: {a: 1}\n", "M: {a: 1}\nb: !!int\n"),
        ("a.ini", "[M]\na = 1\n", "[M]\n= 1\n"),
        ("a.py", 'M = {"a": 1}\n', 'M = {"a" 1\n'),
    ],
    ids=lambda text: text[:12],
)
def test_a_file_that_does_not_parse_is_provisional(path, before, after):
    assert verdict(path, before, "M.a", after).provisional


@pytest.mark.parametrize(
    ("path", "before", "old", "new", "expected"),
    [
        ("a.json", '{"a": "one two three four"}', '"a"', '"a\\ud800"', "ACTIVE a.json::a\\ud800"),
        ("a.toml", "a = 1\n", "1", "0x" + "f" * 5000, "NEEDS_REVIEW"),
    ],
    ids=["half a character", "a number too long to print"],
)
def test_a_setting_that_has_no_plain_spelling_stops_no_call(check_cascade, path, before, old, new, expected):
    check_cascade(f"#: {path}\n{before}", f"#: {path}\n{before.replace(old, new)}", expected, on=f"{path}::a")


def test_a_key_whose_value_is_a_template_is_pointed_to_its_lines(repo):
    repo.write({"a.yml": "web:\n  image: {{ values.image }}\n  port: 80\n"}).commit()
    reply = repo.call("record", summary="It holds", symbols=["a.yml::web", "a.yml::web.image", "a.yml::web.port"])
    assert [it["symbol"] for it in reply["memories"][0]["anchors"]] == ["web.port"]
    whole, image = (miss["reason"] for miss in reply["unresolved"])
    assert "a.yml:1-3" in whole
    assert "a.yml:2-2" in image


PROJECT = {
    "app.py": 'class App:\n    name = "x"\n    config = {\n        "SECURE": False,\n        "DEBUG": 1,\n    }\n',
    "package.json": '{\n"name": "x",\n"scripts": {\n"test": "vitest run",\n"lint": "eslint"\n}\n}\n',
    "CONTRIBUTING.md": "# Helping\n\nBe kind.\n\n## Releasing\n\nTag, then push.\n\n## Style\n\nShort.\n",
}
EDITS = [
    ("App.name", "app.py", '"x"', "1"),
    ("App.config.SECURE", "app.py", "False", "1"),
    ('config["SECURE"]', "app.py", "False", "1"),
    ("package.json::scripts.test", "package.json", "vitest", "eslint"),
    ("CONTRIBUTING.md::Releasing", "CONTRIBUTING.md", "push", "Short"),
]


@pytest.mark.parametrize(("reference", "path", "own", "other"), EDITS)
def test_a_finer_reference_works_in_every_tool(repo, reference, path, own, other):
    repo.write(PROJECT).commit("Start")
    memory = repo.remember("It must hold", reference, kind="invariant")
    for action in ("symbol", "why"):
        assert "It must hold" in str(repo.call("investigate", action=action, symbol=reference))
    repo.replace(path, other, "22")
    assert memory not in json.dumps(repo.call("investigate", action="change"))
    repo.commit("Elsewhere")
    repo.write({path: None, f"moved/{path}": (repo.root / path).read_text()}).commit("Move")
    (anchor,) = repo.memory(memory)["anchors"]
    assert (anchor["status"], anchor["path"]) == ("ACTIVE", f"moved/{path}")
    repo.replace(f"moved/{path}", own, "33")
    assert memory in json.dumps(repo.call("investigate", action="change"))
    assert "33" in repo.call("memory", action="review")["queue"][0]["memories"][0]["diff"]
    repo.commit("Its own")
    history = json.dumps(repo.call("investigate", action="history", symbol=reference))
    assert "Its own" in history
    assert "Start" in history
    assert "Elsewhere" not in history
    repo.call("memory", action="verify", memory_id=memory, reason="Read it again")
    assert repo.memory(memory)["anchor_status"] == "ACTIVE"


@pytest.mark.parametrize(
    ("reference", "near"),
    [
        ("package.json::scripts.tset", "package.json::scripts.test"),
        ("package.json::lint", "package.json::scripts.lint"),
        ("CONTRIBUTING.md::Releasng", "CONTRIBUTING.md::Releasing"),
        ("App.config.SECUR", "app.py::App.config.SECURE"),
        ('App.config["SECUR"]', "app.py::App.config.SECURE"),
        ("App.confi", "app.py::App.config"),
    ],
)
def test_a_bad_name_gets_its_near_misses_and_the_memory_is_kept(repo, reference, near):
    repo.write(PROJECT).commit()
    reply = repo.call("record", summary="It must hold", symbols=[reference])
    (miss,) = reply["unresolved"]
    assert (miss["reference"], miss["candidates"][0]) == (reference, near)
    assert repo.memory(reply["primary_memory"])["anchors"] == []


@pytest.mark.parametrize(
    ("path", "source"),
    [("a.yml", "M:\n  password: Xk9vQ2mLp7wZ\n"), ("a.py", 'M = {"password": "Xk9vQ2mLp7wZ"}\n')],
)
def test_a_secret_is_redacted(path, source):
    snapshot = captured(SourceFile(path, source.encode()), "M.password").snapshot()
    assert "[REDACTED:password]" in snapshot.source
    assert "Xk9vQ2mLp7wZ" not in snapshot.to_json()


def test_a_key_that_holds_a_secret_is_flagged_by_that_alone(repo):
    repo.write({"a.yml": "db:\n  password: marmalade\n  port: 1\nother: 2\n"}).commit()
    memory = repo.remember("It must hold", "a.yml::db", kind="invariant")
    repo.replace("a.yml", "other: 2", "other: 3")
    assert repo.memory(memory)["anchor_status"] == "ACTIVE"
    repo.replace("a.yml", "marmalade", "porridge")
    assert repo.memory(memory)["anchor_status"] == "NEEDS_REVIEW"
    assert not re.search("marmalade|porridge", repo.text("memory", action="review"))


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ("#: a.yml\n" + COMPOSE.replace("db:", "store:"), "ACTIVE a.yml::store.restart"),
        ("#: a.yml\n" + COMPOSE.replace("restart", "restarts", 1), "DRIFTED a.yml::db.restarts"),
        ("#: b/a.yaml\n" + COMPOSE.replace("always", "never", 1), "NEEDS_REVIEW b/a.yaml::db.restart"),
        ("#: a.yml\nweb: {}\n#: db.yml\n" + COMPOSE.partition("web")[0], "ACTIVE db.yml::db.restart"),
        ("#: a.yml\nweb: {}\n", "ORPHANED"),
    ],
)
def test_the_verdict_on_a_key_is_the_same_at_every_pass(scene, after, expected):
    twin = "#: twin.yml\n" + COMPOSE
    scene(twin + "#: a.yml\n" + COMPOSE, on="a.yml::db.restart").become(twin + after).expect(expected)


@pytest.mark.parametrize(("reference", "path", "own", "other"), [EDITS[1], *EDITS[3:]])
def test_a_finer_reference_reaches_hooks_the_gate_and_teammates(repo, tmp_path, reference, path, own, other):
    repo.write(PROJECT).commit()
    memory = repo.remember("It must hold", reference, kind="invariant")
    export = tmp_path / "graph.json"
    icn_explore(repo, "export", "-o", export)
    assert reference.rpartition("::")[2] in [node.get("name") for node in json.loads(export.read_text())["nodes"]]
    without_source = repo.clone(tmp_path / "importer")
    share(repo, "--all")
    repo.commit()
    for clone in (without_source, repo.clone(tmp_path / "teammate")):
        with machine(tmp_path / f"{clone.root.name}-data"):
            if clone is without_source:
                icn_explore(clone, "import", export)
            clone.replace(path, other, "22")
            assert clone.memory(memory)["anchor_status"] == "ACTIVE"
            clone.replace(path, own, "33")
            assert clone.memory(memory)["anchor_status"] == "NEEDS_REVIEW"
    agent = Agent(repo)
    assert "It must hold" in agent.read(path)
    assert not agent.edit(path, other, "22")
    assert "It must hold" in agent.edit(path, own, "33")
    assert run_icn("check", "--fail-on", "high", cwd=repo.root).returncode == 1


@pytest.mark.parametrize(
    ("reference", "symbol"),
    [
        ("CODES[404]", "CODES.404"),
        ("CODES[Color.RED]", "CODES.Color.RED"),
        ("Box[T]", "Box"),
        ("test_box[a]", "test_box"),
        ("notes.md#the-plan", "The plan"),
    ],
)
def test_a_subscript_names_an_entry_only_of_a_map_and_a_link_names_a_section(repo, reference, symbol):
    repo.write("""
        #: codes.py
        CODES = {404: "lost", Color.RED: "stop"}
        class Box:
            sizes = {"T": 1}
        #: test_box.py
        def test_box(name):
            assert name in {"a": 1}
        #: notes.md
        # The plan
    """).commit()
    assert [it["symbol"] for it in repo.memory(repo.remember("It holds", reference))["anchors"]] == [symbol]


def test_a_name_in_a_file_that_has_none_is_pointed_to_its_lines(repo):
    repo.write({"Makefile": "test:\n\tgo test\n"}).commit()
    (miss,) = repo.call("record", summary="It holds", symbols=["Makefile::test"])["unresolved"]
    assert "Makefile:FIRST-LAST" in miss["reason"]


@pytest.mark.parametrize("has_memory", [True, False])
@pytest.mark.parametrize(
    ("reference", "path", "lines"),
    [
        ("App.config.SECURE", "app.py", '        "SECURE": False,\n'),
        ("package.json::scripts.test", "package.json", '"test": "vitest run",\n'),
        ("package.json::scripts.test", "package.json", None),
        ("CONTRIBUTING.md::releasing", "CONTRIBUTING.md", "## Releasing\n\nTag, then push.\n\n"),
    ],
)
def test_why_and_history_answer_for_a_deleted_part(repo, reference, path, lines, has_memory):
    start = repo.write(PROJECT).commit("Start")
    memories = [repo.remember("It must hold", reference)] if has_memory else []
    repo.write({path: lines and repo.read(path).replace(lines, "")})
    assert repo.call("investigate", action="history", symbol=reference)["uncommitted"] == "deleted"
    removal = repo.commit("Drop it")
    why = repo.call("investigate", action="why", symbol=reference)
    assert (why["deleted"], why["removed_in"], [it["id"] for it in why["chain"]]) == (True, removal, memories)
    commits = repo.call("investigate", action="history", symbol=reference)["commits"]
    assert [(it["commit"], it["change"]) for it in commits] == [(removal, "deleted"), (start, "added")]


def test_why_follows_a_renamed_section_and_takes_no_broken_file_for_a_deletion(repo):
    repo.write(PROJECT).commit()
    repo.remember("Tags come first", "CONTRIBUTING.md::Releasing")
    repo.replace("CONTRIBUTING.md", "Releasing", "Releases").replace("package.json", '"x",', '"x"')
    why = repo.call("investigate", action="why", symbol="CONTRIBUTING.md::Releasing")
    assert (why["symbol"], why["deleted"], len(why["chain"])) == ("Releases", False, 1)
    with pytest.raises(IcnError, match="does not parse"):
        repo.call("investigate", action="why", symbol="package.json::scripts.test")


def test_change_reaches_an_entry_by_all_that_flags_it(repo):
    repo.write({"a.js": "const M = {\n  a: import(/* webpackMode: 'lazy' */ 'b'),\n};\n"}).commit()
    memory = repo.remember("It must hold", "M.a", kind="invariant")
    repo.replace("a.js", "lazy", "eager")
    assert repo.memory(memory)["anchor_status"] == "NEEDS_REVIEW"
    assert memory in json.dumps(repo.call("investigate", action="change"))


def test_change_names_the_innermost_keys_and_sections(repo):
    workflow = "env: {a: 1}\nold: {b: 1}\nsteps:\n- run: one\n- run: two\nports: [1, 2]\n"
    repo.write(PROJECT | {"ci.yml": workflow, "package-lock.json": '{"a": 1}'}).commit()
    workflow = "env:\n  a: 1\nnew: {c: 1}\nsteps:\n- run: zero\n- run: one\n- run: two\nports: [1]\n"
    repo.write({"ci.yml": workflow, "package-lock.json": '{"a": 2}'})
    repo.replace("package.json", "vitest", "jest").replace("CONTRIBUTING.md", "Short", "Long")
    reply = repo.call("investigate", action="change")
    assert reply["symbols"] == []
    assert {it["symbol"]: it["change"] for it in reply["parts"]} == {
        "old": "removed",
        "new": "added",
        "steps.0.run": "changed",
        "ports": "changed",
        "scripts.test": "changed",
        "Style": "changed",
    }
    assert "- changed package.json:4 scripts.test" in repo.text("investigate", action="change")


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_an_ini_file_reads_the_same_with_any_line_end(line_end):
    source = "[a]\nx = 1\ny = 2\n"
    assert status("a.ini", source, "a.x", source.replace("\n", line_end)) == "ACTIVE"


def test_a_settings_file_in_an_answer_brings_the_rules_on_its_keys(repo):
    repo.write(PROJECT).commit()
    rule = repo.remember("It must hold", "package.json::scripts.test", kind="invariant")
    (capsule,) = repo.call("investigate", query="vitest")["capsules"]
    assert [memory["id"] for memory in capsule["memories"]] == [rule]
