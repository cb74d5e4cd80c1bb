"""The parsers that ICN wrote itself, on mangled input: each answers or refuses clearly, and none fails otherwise.

The sample is seeded. ICN_FUZZ_ROUNDS makes it larger.
"""

import json
import os
import random
import re
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest

from icn.clients.installer.json_text import JsonDocument
from icn.clients.installer.toml_text import TomlDocument
from icn.errors import IcnError
from icn.exchange.sources import read_upload
from icn.hooks.shell import Effects, selected_lines
from icn.knowledge.rule_files.front_matter import split_front_matter
from icn.scopes import packages, patterns
from icn.trust.targets import find_target
from icn.worktree import line_diffs
from support.agent import Agent

ROUNDS = int(os.environ.get("ICN_FUZZ_ROUNDS", "300"))
TESTS = Path(__file__).parent
ODD = [
    *"\0\n\r\t \\/'\"`()[]{}<>|&;:,.*?#=@$~-+0é²\u2028\ufeff",
    "::",
    "..",
    "-1",
    "9" * 30,
    "9" * 5000,
    "(" * 300,
    "null",
    "",
]


def mangled(*samples, share=1.0):
    """Each sample with a few of its tokens dropped, repeated, swapped, or replaced by something odd."""
    chance = random.Random(samples[0])
    for _ in range(int(ROUNDS * share)):
        tokens = re.findall(r"\w+|.", chance.choice(samples), re.S)
        for _ in range(chance.randint(1, 4)):
            at, token, odd = chance.randrange(len(tokens) + 1), chance.choice(tokens or [""]), chance.choice(ODD)
            tokens[at : at + chance.randint(0, 2)] = [chance.choice([odd, odd, token, token * 3, ""])]
        yield "".join(tokens)


def test_shell_commands(repo):
    repo.write({"a.py": "1\n2\n3\n", "src/b.py": "1\n"})
    for command in mangled(
        "cd src && sed -n '1,2p;3p' b.py | head -n 1 > ~/out 2>&1",
        'env A=1 bash -lc "cat a.py src/*.py | tail -n +2; head -2 a.py"',
        "cat <<'EOF' >> a.py\nx\nEOF\nuv run rg -n x a.py; git show HEAD:a.py | awk 'NR>=1 && NR<=2'",
        share=10,
    ):
        effects = Effects(command, str(repo.root))
        assert all(map(os.path.isabs, effects.writes)), command
        assert all({*selected_lines(stages, 3)} <= {1, 2, 3} for _, stages in effects.reads), command


def test_patches_of_agents(shop):
    shop.write({".icn.toml": "guard = true\n"}).remember("Never twice", "charge", kind="invariant", severity="critical")
    line = next(line for line in shop.read("shop/gateway.py").split("\n") if "timeout=30" in line)
    sample = f"*** Begin Patch\n*** Update File: shop/gateway.py\n@@ def charge\n-{line}\n+    pass\n*** End Patch\n"
    answers = [
        Agent(shop, f"s{n}").before("apply_patch", command=it) for n, it in enumerate(mangled(sample, share=0.5))
    ]
    assert any("DENIED" in answer for answer in answers) and not all(answers)


def test_stored_diffs():
    sample = line_diffs.render("a.py", line_diffs.compare("a\nb\nc\n" * 4, "a\nx\nc\n" * 4))
    for diff in mangled(sample, share=5):
        for path, hunks in line_diffs.parse(diff).items():
            assert line_diffs.render(path, hunks).startswith("--- "), diff


def test_references(shop):
    shop.write({"app.toml": "[db]\nport = 1\n", "README.md": "# Paying\ntext\n"})
    samples = (
        "shop/gateway.py::charge",
        "shop/gateway.py:1-3",
        "shop.gateway.charge()",
        "app.toml::db.port",
        "README.md::Paying",
    )
    with shop.session() as call:
        index = call.open().index
        for reference in mangled(*samples, share=2):
            with suppress(IcnError):
                found = find_target(index, reference)
                assert not hasattr(found, "path") or (shop.root / found.path).is_file(), reference


@pytest.mark.parametrize("name", ["knowledge.md", "knowledge.json"])
def test_imported_files(shop, name):
    sample = (TESTS / "released/fixtures/format-1" / name).read_text("utf-8")
    with shop.session() as call:
        ws = call.open()
        for text in mangled(sample, share=0.2):
            source = read_upload(ws, name, text.encode())
            assert source.refusal or source.events


@pytest.mark.parametrize("language", sorted(it.name for it in (TESTS / "code/fixtures").iterdir()))
def test_import_statements(repo, caplog, language):
    files = sorted(it for it in (TESTS / "code/fixtures" / language).rglob("*") if it.is_file())
    for file in files[:3]:
        head = file.read_text("utf-8")[:300] or "\n"
        name = file.name.removesuffix(".txt")
        repo.write({f"{n}/{name}": text for n, text in enumerate(mangled(head, share=0.02))})
    assert repo.call("workspace")["index"]["state"] == "ready"
    assert not caplog.records  # a fault in reading or resolving one file is logged, not raised


def test_scope_patterns():
    paths = ["a.go", "x/a.go", "x/y/b_test.go", "app/[id]/p.ts"]
    matched = [
        (pattern, path)
        for pattern in mangled("**/*_test.go", "/x/**/", "x/[ab].g?", r"app/\[id]/*", share=5)
        for path in paths
        if patterns.matches(pattern, path)
    ]
    assert matched
    for pattern, path in matched:  # the shortcuts lose no match
        assert patterns.key(pattern) in patterns.keys_of_path(path) and patterns.plain_text(pattern) in path, pattern


def test_imported_packages():
    samples = ("import a.b as c, d\nfrom e_f import g", 'import (\n\t"x.io/y/z"\n)', "use a::b;\nrequire('@c/d-e')")
    for text in mangled(*samples, share=5):
        assert all(packages.may_import(text, [name]) for name in packages.imported(text)), text


def test_front_matter():
    for text in mangled('---\nglobs: ["a/*.{b,c}", d]\npaths:\n  - e # f\nalwaysApply: true\n---\nRule\n', share=5):
        with suppress(ValueError):
            settings, rest = split_front_matter(text := text.replace("\r", ""))  # as files are read
            assert rest.count("\n") == text.count("\n"), text  # so that lines keep their numbers
            assert all(settings.items("globs") + settings.items("paths")), text


def test_json_settings():
    sample = '{\n  // ours\n  "a": [1, {"b": "}//"},],\n  "servers": {"x": {}, /* y */ "icn": 1}\n}\n'
    for text in mangled(sample, '{"servers": {}, "b": "\\""}', share=10):
        try:
            document = JsonDocument(text, lenient=True)
        except (ValueError, RecursionError):
            continue
        if isinstance(document.data, dict) and isinstance(document.data.get("servers"), dict):
            wanted = json.loads(json.dumps(document.data))
            document.set(("servers", "icn"), {"command": "icn"})
            wanted["servers"]["icn"] = {"command": "icn"}
            assert JsonDocument(document.text, lenient=True).data == wanted, text
            document.delete(("servers", "icn"))
            del wanted["servers"]["icn"]
            assert JsonDocument(document.text, lenient=True).data == wanted, text


def test_toml_settings():
    sample = 'a = """\n[servers.icn]\n"""  # ours\n[servers.x]\nb = [\n  1,\n]\n\n[servers.icn]\nc = {d = 1}\n'
    for text in mangled(sample, share=5):
        with suppress(ValueError, RecursionError):
            document, wanted = TomlDocument(text), tomllib.loads(text)
            if isinstance(wanted.setdefault("servers", {}), dict):
                document.set(("servers", "icn"), {"command": "icn"})
                wanted["servers"]["icn"] = {"command": "icn"}
                assert tomllib.loads(document.text) == wanted, text
