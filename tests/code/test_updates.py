"""An updated index equals one that is built from nothing."""

import os
import random
import re
import shutil
from pathlib import Path

import pytest

from icn.code.index import graph
from icn.worktree import stamps
from support.graphs import content, fresh_content, imports_of, names_in, tables_of
from support.trees import needs_posix

FIXTURES = Path(__file__).parent / "fixtures"
SEEDS = range(int(os.environ.get("ICN_TEST_SEEDS", "1")))
STEPS = 12


class Editor:
    """Changes a project at random. Its names come from the project, so that edits make and break resolutions."""

    def __init__(self, repo, seed):
        self.repo, self.random = repo, random.Random(seed)
        self.originals = {path: repo.read(path) for path in self.files()}
        self.names = sorted(set(re.findall(r"\b[A-Za-z]\w{2,}(?=[(.:])", " ".join(self.originals.values()))))

    def files(self):
        found = (path.relative_to(self.repo.root) for path in self.repo.root.rglob("*") if path.is_file())
        return sorted(path.as_posix() for path in found if path.parts[0] != ".git")

    def step(self):
        changes = [self.rename_symbol, self.rename_symbol, self.drop_lines, self.copy_lines, self.move, self.copy]
        changes += [self.delete, self.restore, self.make_binary, self.switch_branch]
        change, path = self.random.choice(changes), self.random.choice(self.files())
        change(path)
        return f"{change.__name__} {path}"

    def rename_symbol(self, path):
        text = self.repo.read(path)
        old = self.random.choice([name for name in self.names if name in text] or self.names)
        self.repo.write({path: re.sub(rf"\b{old}\b", self.random.choice(self.names), text)})

    def drop_lines(self, path):
        lines = self.repo.read(path).split("\n")
        start = self.random.randrange(len(lines))
        self.repo.write({path: "\n".join(lines[:start] + lines[start + self.random.randint(1, 4) :])})

    def copy_lines(self, path):
        blocks = self.random.choice(list(self.originals.values())).split("\n\n")
        self.repo.write({path: self.random.choice(blocks) + "\n\n" + self.repo.read(path)})

    def copy(self, path):
        folder = Path(self.random.choice(list(self.originals))).parent / self.random.choice(["", "", "inner"])
        name = Path(self.random.choice(list(self.originals))).name
        self.repo.write({(folder / name).as_posix(): self.repo.read(path)})

    def move(self, path):
        self.copy(path)
        self.delete(path)

    def delete(self, path):
        if len(self.files()) > 1:
            self.repo.write({path: None})

    def restore(self, _):
        self.repo.write(dict(self.random.sample(list(self.originals.items()), len(self.originals) // 2 + 1)))

    def make_binary(self, path):
        self.repo.write({path: "\0"})

    def switch_branch(self, _):
        self.repo.commit()
        self.repo.git("switch", "-q", self.random.choice(["main", "second", "third"]))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("project", sorted(path.name for path in FIXTURES.iterdir() if path.is_dir()))
def test_any_sequence_of_changes_gives_the_same_index_as_a_fresh_one(repo, index, project, seed):
    shutil.copytree(FIXTURES / project, repo.root, dirs_exist_ok=True)
    repo.commit()
    repo.git("branch", "second")
    repo.git("branch", "third")
    editor, steps = Editor(repo, f"{project} {seed}"), []
    assert index.refresh().edges > 0
    for _ in range(STEPS):
        steps += [editor.step() for _ in range(editor.random.choice([1, 1, 3]))]
        index.refresh()
        assert content(index) == fresh_content(repo.root), steps


def test_many_changes_at_once_give_the_same_index(repo, index):
    def module(number, callee):
        return f"from m{number + 1} import *\n\ndef {callee}{number}():\n    {callee}{number + 1}()\n"

    repo.write({f"m{number}.py": module(number, "old") for number in range(60)}).commit()
    index.refresh()
    repo.write({f"m{number}.py": module(number, "new") if number % 7 else None for number in range(10, 55)})
    index.refresh()
    assert content(index) == fresh_content(repo.root)


def test_a_cycle_that_another_file_breaks_is_resolved_again(repo, index):
    repo.write({"a.py": "from b import f\n", "b.py": "from c import f\n", "c.py": "from b import f\n"})
    repo.write({"use.py": "from a import f\nf()\n", "z.py": "from c import f\nf()\n"})
    index.refresh()
    repo.write({"b.py": "def f(): ...\n"})
    index.refresh()
    assert [item.symbol.path for item in graph.callers(index, graph.find(index, "f")[0]) if item.certain] == [
        "use.py",
        "z.py",
    ]


@needs_posix
def test_settings_behind_a_link_count_when_they_or_the_link_change(repo, index):
    def imported():
        index.refresh()
        return [path for path, _ in imports_of(index, "app.ts")]

    settings, link = '{"compilerOptions": {"paths": {"@/*": ["one/*"]}}}', repo.root / "tsconfig.json"
    repo.write({"app.ts": 'import "@/log";\n', "one/log.ts": "", "two/log.ts": "", "a.json": settings})
    repo.write({"b.json": settings})
    link.symlink_to("a.json")
    assert imported() == ["one/log.ts"]
    repo.replace("a.json", "one", "two")
    assert imported() == ["two/log.ts"]
    link.unlink()
    link.symlink_to("b.json")
    assert imported() == ["one/log.ts"]


def test_an_edit_of_the_same_size_within_one_tick_is_seen(repo, index, monkeypatch):
    # On a file system whose clock has not ticked, `stat` cannot tell the two versions apart.
    monkeypatch.setattr(stamps, "stamp_of", lambda status: hash((status.st_size, status.st_ino)) | 1)
    monkeypatch.setattr(stamps, "_FINE_TICK_NS", 3600 * 10**9)
    for name in ("one", "two", "six"):
        repo.write({"a.py": f"def {name}(): ...\n"})
        index.refresh()
        assert names_in(index, "a.py") == [name]


@needs_posix
def test_an_edit_that_keeps_size_and_mtime_is_seen(repo, index):
    repo.write({"a.py": "def one(): ...\n"})
    os.utime(repo.root / "a.py", (1, 1))
    index.refresh()
    repo.write({"a.py": "def two(): ...\n"})
    os.utime(repo.root / "a.py", (1, 1))
    index.refresh()
    assert names_in(index, "a.py") == ["two"]


def test_an_edit_resolves_again_only_the_files_that_read_what_changed(repo, index, monkeypatch):
    from icn.code.resolution.edges import Resolver

    repo.write({"lib.py": "def old(): ...\n", "a.py": "import lib\nlib.old()\n", "b.py": "import lib\nlib.new()\n"})
    index.refresh()
    resolved, resolve = [], Resolver.resolve
    monkeypatch.setattr(Resolver, "resolve", lambda self, file_id: resolved.append(file_id) or resolve(self, file_id))
    repo.write({"lib.py": "def new(): ...\ndef old(): ...\n"})
    index.refresh()
    with tables_of(index) as db:
        paths = dict(db.execute("SELECT id, path FROM files").fetchall())
    assert sorted(paths[file_id] for file_id in resolved) == ["b.py", "lib.py"]


def test_a_fault_in_resolution_is_told_and_costs_only_that_files_edges(repo, index, monkeypatch, caplog):
    from icn.code.resolution.callees import CalleeFinder

    def callers():
        (one,) = graph.symbols_in(index, "a.py")
        return [caller.symbol.reference for caller in graph.callers(index, one)]

    repo.write({"a.py": "def one(): ...\none()\n", "b.py": "import a\na.one()\n"})
    callees = CalleeFinder.callees
    with monkeypatch.context() as patch:
        patch.setattr(CalleeFinder, "callees", lambda self, path, *call: path == "a.py" or callees(self, path, *call))
        state = index.refresh()
    assert (state.state, state.without_edges, callers()) == ("ready", ("a.py",), ["b.py"])
    assert [record.message for record in caplog.records if record.exc_info] == ["a.py could not be resolved"]
    caplog.clear()
    repo.write({"c.py": ""})
    assert (index.refresh().without_edges, callers()) == ((), ["a.py", "b.py"])


def test_changes_are_told_by_generation(repo, index):
    repo.write({"a.py": "def kept(): ...\ndef gone(): ...\n", "b.py": ""})
    index.refresh()
    before = index.generation
    repo.write({"a.py": "def kept(): ...\ndef added(): ...\n"})
    index.refresh()
    changes = index.symbols_changed_since(before)
    assert index.changed_since(before) == {"a.py"}
    assert ([s.name for s in changes.vanished], [s.name for s in changes.appeared]) == (["gone"], ["added"])
    index.rebuild()
    index.refresh()
    assert index.changed_since(before) is None


def test_symbols_that_went_while_their_file_was_skipped_are_told(repo, index):
    repo.write({"a.py": "def kept(): ...\ndef gone(): ...\n"})
    index.refresh()
    before = index.generation
    for content_now in ("\0", "def kept(): ...\n"):
        repo.write({"a.py": content_now})
        index.refresh()
    changes = index.symbols_changed_since(before)
    assert ([s.name for s in changes.vanished], changes.appeared) == (["gone"], [])
