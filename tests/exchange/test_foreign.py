import hashlib
import json

import pytest

from support.exchange import by_title, icn_explore, make_shop, rows


@pytest.fixture
def shop(tmp_path):
    return make_shop(tmp_path / "shop")


def lines(*entries):
    return "".join(f"{entry if isinstance(entry, str) else json.dumps(entry)}\n" for entry in entries)


def bring_in(shop, path):
    output = icn_explore(shop, "import", shop.root / path)
    assert "Imported 0 new memories; 0 updated" in icn_explore(shop, "import", shop.root / path)
    return output


def places(shop):
    return {
        title: [anchor["symbol"] or anchor["path"] for anchor in memory["anchors"]]
        for title, memory in by_title(shop).items()
    }


def test_amp_kinds_duplicates_details_and_bad_lines(shop):
    gotcha = {"id": "amp_1", "type": "gotcha", "msg": "Careful", "ts": 1_700_000_000_000, "unknown": 1}
    nameless = {"type": "attempt", "summary": "Tried", "ts": "2024-01-02T03:04:05Z", "related": ["amp_1"]}
    shop.write({
        ".ai-memory/branches/main.jsonl": "\ufeff" + lines(gotcha, "{broken", nameless).replace("\n", "\r\n"),
        ".ai-memory/sessions.jsonl": lines(
            gotcha | {"msg": "A later copy"},
            nameless,
            {"type": "note", "msg": "Here", "tags": ["bookmark"], "file": None},
            {"type": "note", "msg": "Tabs", "meta": {"subtype": "preference", "resolved": {"ts": 1, "note": "done"}}},
        ),
        ".ai-memory/details.jsonl": lines({"id": "amp_1", "body": "Old"}, {"id": "amp_1", "body": "Detail"}),
        "tsconfig.json": "{\n// not JSON, and not for ICN\n}",
        ".ai-memory/global.jsonl": lines({"msg": "Personal"}),
        ".ai-memory/archive/old.jsonl": lines({"msg": "Retired"}),
    })  # fmt: skip
    assert "branches/main.jsonl, line 2" in bring_in(shop, ".")
    assert rows(shop, "SELECT title, kind, status, substr(created_at, 1, 10) FROM memories") == [
        ("Careful", "warning", "ACTIVE", "2023-11-14"),
        ("Here", "checkpoint", "ACTIVE", "1970-01-01"),
        ("Tabs", "convention", "RESOLVED", "1970-01-01"),
        ("Tried", "failed_attempt", "ACTIVE", "2024-01-02"),
    ]
    careful, tried = (by_title(shop)[title]["id"] for title in ("Careful", "Tried"))
    assert shop.memory(careful)["body"] == "Careful\n\nDetail"
    assert rows(shop, "SELECT * FROM links") == [(tried, "RELATED_TO", careful)]

    bring_in(shop, ".ai-memory/global.jsonl")
    bring_in(shop, ".ai-memory/archive")
    assert {"Personal", "Retired"} < by_title(shop).keys()


def test_amp_anchors_by_function_then_by_line_as_it_was_then_by_file(shop):
    then = shop.git("rev-parse", "HEAD")
    shop.write({"shop/billing.py": "\n" * 4 + shop.read("shop/billing.py")}).commit()
    shop.write({".ai-memory/sessions.jsonl": lines(
        {"msg": "function", "file": "shop\\cart.py", "function": "checkout", "line": 1},
        {"msg": "line", "file": "shop/billing.py", "line": 5, "meta": {"commit": then}},
        {"msg": "lost commit", "file": "shop/billing.py", "line": 5, "meta": {"commit": "--help"}},
        {"msg": "lost function", "file": "shop/cart.py", "function": "gone"},
        {"msg": "outside", "file": "../shop.data"},
    )})  # fmt: skip
    bring_in(shop, ".ai-memory")
    assert places(shop) == {
        "function": ["Cart.checkout"],
        "line": ["charge"],
        "lost commit": ["shop/billing.py"],
        "lost function": ["shop/cart.py"],
        "outside": [],
    }
    assert rows(shop, "SELECT unresolved FROM memories WHERE title = 'lost function'") == [('["gone"]',)]
    assert {memory["anchor_status"] for memory in by_title(shop).values()} == {"NEEDS_REVIEW", "UNANCHORED"}


def coordinate(name):
    return f"C-{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def note(text, day=1, **more):
    return {"ts": f"2025-01-{day:02}T00:00:00", "author": "someone", "text": text, **more}


def test_memway_channels_stamps_and_renames(shop):
    old, new = coordinate("shop.billing.bill"), coordinate("shop.billing.charge")
    shop.write({
        f".coord/meta/{old}/notes.jsonl": lines(note("First")),
        f".coord/meta/{new}/notes.jsonl": lines(note("First"), note("Second", 2), note("Stamp", 3, reaffirms="x")),
        f".coord/meta/{new}/design.jsonl": lines(note("Why")),
        f".coord/meta/{new}/traces.jsonl": lines(note("Trace")),
        ".coord/lineage/lineage.jsonl": lines({"old": [old], "new": [new]}),
    })  # fmt: skip
    bring_in(shop, ".coord")
    assert rows(shop, "SELECT title, kind, status FROM memories") == [
        ("First", "warning", "SUPERSEDED"),
        ("Second", "warning", "ACTIVE"),
        ("Why", "rationale", "ACTIVE"),
    ]
    assert places(shop)["Second"] == ["charge"]
    assert by_title(shop)["Second"]["anchor_status"] == "NEEDS_REVIEW"


def test_memway_java_overloads_and_repeated_names(shop):
    shop.write({
        "A.java": "class A {\n void f() {}\n void f(Map<K, V> a, int b) {}\n}\n",
        "twice.py": "def g():\n    pass\ndef g():\n    return 1\n",
        f".coord/meta/{coordinate('A.A.f/2')}/notes.jsonl": lines(note("overload")),
        f".coord/meta/{coordinate('twice.g#2')}/notes.jsonl": lines(note("repeat")),
    })  # fmt: skip
    bring_in(shop, ".coord")
    assert {title: memory["anchors"][0]["line"] for title, memory in by_title(shop).items()} == {
        "overload": 3,
        "repeat": 3,
    }


@pytest.mark.parametrize("indexed", [False, True])
def test_memway_leaves_a_colliding_coordinate_unanchored_unless_the_index_names_it(shop, indexed):
    seen = {}
    second = next(n for n in map("f{}".format, range(10**6)) if seen.setdefault(coordinate(f"m.{n}"), n) != n)
    shared = coordinate(f"m.{second}")
    shop.write({
        "m.py": f"def {seen[shared]}(): pass\ndef {second}(): pass\n",
        f".coord/meta/{shared}/notes.jsonl": lines(note("Which")),
    })  # fmt: skip
    if indexed:
        shop.write({".coord/index/coordinates.json": json.dumps({shared: {"qualname": f"m.{second}", "path": "m.py"}})})
    bring_in(shop, ".coord")
    assert places(shop) == {"Which": [second] * indexed}


def test_memway_finds_a_listed_symbol_whose_file_has_moved(shop):
    shop.write({
        "lib/m.py": "class Box:\n    def lid(self): pass\n",
        ".coord/meta/C-abcdef/notes.jsonl": lines(note("Moved")),
        ".coord/index/coordinates.json": json.dumps({"C-abcdef": {"qualname": "old.m.Box.lid", "path": "old/m.py"}}),
    })  # fmt: skip
    bring_in(shop, ".coord")
    assert places(shop) == {"Moved": ["Box.lid"]}


def test_infinity_documents_and_a_later_edit(shop):
    def save(content):
        document = {"id": "1", "title": "Style", "type": "guidelines", "content": content, "updated_at": None}
        oversized = {"id": "2", "title": "Huge", "type": "analysis", "content": "x" * 200_000}
        store = {"project_id": "p", "memories": [document | {"created_at": "2025-01-01T10:00:00+02:00"}, 7, oversized]}
        shop.write({".infinity/memories.json": json.dumps(store)})

    save("# Use ghp_" + "a1" * 18)
    output = bring_in(shop, ".infinity")
    assert "memory 2 of" in output
    assert "'Huge'" in output
    save("# Edited")
    bring_in(shop, ".infinity/memories.json")
    assert rows(shop, "SELECT kind, title, body FROM memories") == [("rules", "Style", "# Edited")]
    assert rows(shop, "SELECT body FROM versions") == [("# Edited",), ("# Use [REDACTED:github_token]",)]


def test_a_claude_code_memory_folder(shop, tmp_path):
    folder = tmp_path / ".claude/projects/-shop/memory"
    feedback = '---\nname: real-db\ndescription: "Tests: use a real database"\nmetadata:\n  type: feedback\n---\n\n'
    shop.write({
        folder / "MEMORY.md": "# Memory\n\n- [Tests](testing.md) - no mocks\n",
        folder / "testing.md": "\ufeff" + f"{feedback}No mocks.\n\n**Why:** one hid a bug.\n".replace("\n", "\r\n"),
        folder / "freeze.md": "---\ndescription: Merges freeze in March\ntype: project\n---\nSee [[real-db]].",
        folder / "cut.md": "---\nname: cut\n",
    })  # fmt: skip
    assert "Skipped cut.md: it cannot be read: its front matter has no closing --- line." in bring_in(shop, folder)
    found = by_title(shop)
    rule = found["Tests: use a real database"]
    assert {title: it["kind"] for title, it in found.items()} == {
        "Tests: use a real database": "convention",
        "Merges freeze in March": "note",
    }
    assert rule["applies_to"] == ["repo"] and shop.memory(rule["id"])["body"] == "No mocks.\n\n**Why:** one hid a bug."
    assert rows(shop, "SELECT kind, target FROM links") == [("RELATED_TO", rule["id"])]

    another = tmp_path / ".claude/projects/-elsewhere/memory"
    shop.write({another / "testing.md": "Run them twice"})
    bring_in(shop, another)
    assert by_title(shop).keys() == {*found, "Run them twice"}


def test_serenas_memories_come_in_only_when_named(shop):
    shop.write({
        ".serena/memories/project_overview.md": "# The shop\n\nIt sells things.",
        ".serena/memories/billing/retries.md": "Charges are never retried.",
        ".ai-memory/sessions.jsonl": lines({"msg": "From AMP"}),
    })  # fmt: skip
    bring_in(shop, ".")
    assert list(by_title(shop)) == ["From AMP"]
    bring_in(shop, ".serena/memories")
    kinds = {title: it["kind"] for title, it in by_title(shop).items()}
    assert kinds == {"From AMP": "note", "The shop": "project_overview", "Charges are never retried.": "note"}
    shop.write({".serena/memories/billing/retries.md": "Charges are retried once."})
    assert "0 new memories; 1 updated" in icn_explore(shop, "import", shop.root / ".serena")
