import codecs
import json
import random
import re
import zipfile

import pytest

from icn.code.index.code_index import CodeIndex
from icn.errors import IcnError
from icn.limits import IMPORT_BYTES
from icn.store import log
from icn.store.events import Event, NewMemory
from support.exchange import SHOP, by_title, icn_explore, knowledge, machine, make_shop, rows
from support.repos import HUMAN
from support.trees import needs_posix

ENDINGS = [".md", ".icn", ".json"]
AWKWARD = [
    "plain", "```", "\n```json\n{}\n```\n", "</script>", "<img src=x>", "\r\n", "\u2028", "\x1b[31m", "订单", "🙂",
    "# heading", "\\", '"', "`code`", "![a](b)", "\ufeff", "-->",
]  # fmt: skip


@pytest.fixture
def source(tmp_path):
    return make_shop(tmp_path / "source")


@pytest.fixture
def target(tmp_path):
    return make_shop(tmp_path / "target")


def export(repo, ending=".md", *ids):
    path = repo.root.parent / f"knowledge{ending}"
    icn_explore(repo, "export", "-o", path, *ids)
    return path


def live_a_random_life(repo, chance):
    def text():
        return f"claim {chance.random()} " + " ".join(chance.choices(AWKWARD, k=4))

    for _ in range(14):
        live = [row[0] for row in rows(repo, "SELECT id FROM memories WHERE status = 'ACTIVE' ORDER BY seq")]
        symbol = chance.choice(["charge", "refund", "Cart.checkout", "shop/cart.py", "shop/billing.py:1-2"])
        action = (
            chance.choice(["record", "correct", "supersede", "resolve", "verify", "reanchor"]) if live else "record"
        )
        if action == "record":
            contract = {"repo": "ledger", "entity": text(), "kind": "MIRRORS"}
            lists = {"invariants": [text()], "tests": ["test_charge_once"], "contracts_with": [contract]}
            repo.remember(text(), symbol, reasoning=text(), caused_by=live[:1], **lists)
        else:
            details = {"correct": {"body": text()}, "supersede": {"body": text()}, "reanchor": {"symbol": symbol}}
            repo.call("memory", action=action, memory_id=chance.choice(live), reason=text(), **details.get(action, {}))


@pytest.mark.parametrize("seed", range(6))
def test_a_round_trip_keeps_everything_and_a_second_import_changes_nothing(source, target, seed):
    live_a_random_life(source, random.Random(seed))
    file = export(source, ENDINGS[seed % 3])
    icn_explore(target, "import", file)
    assert knowledge(target) == knowledge(source)
    assert rows(target, "SELECT DISTINCT authority FROM memories") == [("imported",)]

    for repo in (target, source):
        before = rows(repo, "SELECT * FROM events")
        assert "Imported 0 new memories; 0 updated" in icn_explore(repo, "import", file)
        assert rows(repo, "SELECT * FROM events") == before


@pytest.mark.parametrize("ending", [*ENDINGS, ".html"])
def test_no_export_holds_source_diffs_or_absolute_paths(source, ending):
    source.remember(f"See {source.root / 'shop/cart.py'}", "charge", str(source.root / "missing.py"))
    with source.session() as call:
        attempt = NewMemory(
            memory_id="m1", kind="failed_attempt", title="T", body="B", severity="low", diff="+diff_marker"
        )
        log.append(call.open().store, Event(type="record", authority="agent", memories=[attempt]))
    source.replace("shop/billing.py", "retries=0", "retries=7")
    file = source.root.parent / f"out{ending}"
    icn_explore(source, "--no-serve" if ending == ".html" else "export", "-o", file)
    if ending == ".icn":
        with zipfile.ZipFile(file) as bundle:
            text = "".join(bundle.read(name).decode() for name in ("knowledge.md", "graph.json"))
    else:
        text = file.read_text("utf-8")
    assert "See shop/cart.py" in text
    assert not any(leak in text for leak in ("body_marker", "diff_marker", "retries=", str(source.root.parent)))


def test_exporting_one_memory_says_nothing_of_the_others(source):
    source.remember("Private summary", "charge", invariants=["Public rule"], warnings=["Private warning"])
    for ending in (".md", ".json"):
        text = export(source, ending, by_title(source)["Public rule"]["id"]).read_text("utf-8")
        assert "Public rule" in text
        assert "Private" not in text


def test_stored_text_is_not_markup_in_markdown(source):
    source.remember("<img src=x> ![a](b) `<kept>`", "charge", reasoning="````\n# Not a heading\n<script>")
    source.remember("Prose", "refund", reasoning="<script>\n\n![a](b)\n===")
    readable, _ = export(source).read_text("utf-8").split("## For import")
    assert r"### &lt;img src=x> !\[a\](b) `<kept>`" in readable
    assert "> &lt;script>\n>\n> !\\[a\\](b)\n> \\===" in readable
    assert "`````text\n````\n# Not a heading\n<script>\n`````" in readable


def test_the_graph_has_the_code_and_the_knowledge(source):
    source.remember("Never retry", "charge", kind="invariant", tests=["test_charge_once"])
    graph = json.loads(export(source, ".json").read_text("utf-8"))
    names = {node["id"]: node["name"] for node in graph["nodes"]}
    assert {(names[edge["source"]], edge["kind"], names[edge["target"]]) for edge in graph["edges"]} >= {
        ("source", "CONTAINS", "shop"),
        ("cart.py", "IMPORTS", "billing.py"),
        ("Cart", "DEFINES", "Cart.checkout"),
        ("Cart.checkout", "CALLS", "charge"),
        ("Never retry", "ANCHORED_TO", "charge"),
        ("Never retry", "IMPACTS", "Cart.checkout"),
        ("Never retry", "GUARDED_BY", "test_charge_once"),
    }


def test_deleted_symbols_are_in_the_graph_only_when_asked_for(source):
    source.call("workspace")
    source.remember("Refunds are retried", "refund")
    source.replace("shop/billing.py", "def refund(order):\n    return send(-order, retries=3)\n", "")
    commit = source.write({"shop/cart.py": None}).commit()
    assert "deleted" not in export(source, ".json").read_text("utf-8").split('"type":"memory"')[0]

    graph = json.loads(export(source, ".json", "--include-deleted").read_text("utf-8"))
    names = {node["id"]: node["name"] for node in graph["nodes"]}
    deleted = {node["name"]: node.get("removed_in") for node in graph["nodes"] if node.get("deleted")}
    assert deleted == {"refund": commit, "Cart": commit, "Cart.checkout": commit, "cart.py": None}
    assert {(names[edge["source"]], edge["kind"], names[edge["target"]]) for edge in graph["edges"]} >= {
        ("Refunds are retried", "ANCHORED_TO", "refund"),
        ("refund", "CALLS", "send"),
        ("Cart", "DEFINES", "Cart.checkout"),
    }


def test_an_import_is_anchored_where_code_matches_and_trusted_only_if_it_is_the_same(source, tmp_path):
    for symbol in ("send", "charge", "refund", "Cart.checkout"):
        source.remember(f"About {symbol}", symbol)
    changed = SHOP.replace("retries=0", "retries=5").replace("refund", "other").replace("cart.py", "basket.py")
    target = make_shop(tmp_path / "target", changed)
    file = export(source)
    icn_explore(target, "import", file)
    assert {title: memory["anchor_status"] for title, memory in by_title(target).items()} == {
        "About send": "ACTIVE",
        "About charge": "NEEDS_REVIEW",
        "About refund": "ORPHANED",
        "About Cart.checkout": "ACTIVE",
    }
    target.replace("shop/billing.py", "other", "refund")
    assert by_title(target)["About refund"]["anchor_status"] == "ACTIVE"


CHARGE = "def charge(order):\n    return send(order, retries=0)\n"


def placed(repo, memory_id):
    [anchor] = repo.memory(memory_id)["anchors"]
    return f"{anchor['status']} {anchor['path']}::{anchor['symbol']}"


def import_elsewhere(source, tmp_path, related, files, changes):
    """Into a clone, or into a project that began with `files`. Either way, `changes` are committed first."""
    file = export(source)
    target = source.clone(tmp_path / "target") if related else make_shop(tmp_path / "target", files)
    if changes:
        target.write(changes).commit()
    with machine(tmp_path / "elsewhere"):
        icn_explore(target, "import", file)
        return placed(target, by_title(target)["Never retry"]["id"])


@pytest.mark.parametrize("related", [True, False])
@pytest.mark.parametrize("left", [None, "# charge is gone\n"])
def test_an_import_does_not_take_an_old_twin_for_deleted_code(tmp_path, related, left):
    files = {"billing.py": CHARGE, "legacy.py": CHARGE}
    source = make_shop(tmp_path / "source", files)
    source.remember("Never retry", "billing.py::charge")
    assert import_elsewhere(source, tmp_path, related, files, {"billing.py": left}) == "ORPHANED billing.py::charge"


def test_a_twin_is_known_though_the_memory_was_recorded_before_the_index_was_built(tmp_path, monkeypatch):
    files = {"billing.py": CHARGE, "legacy.py": CHARGE}
    source = make_shop(tmp_path / "source", files)
    with monkeypatch.context() as cold:
        cold.setattr(CodeIndex, "refresh", lambda index, *_: index.state())
        source.remember("Never retry", "billing.py::charge")
    assert import_elsewhere(source, tmp_path, False, {"legacy.py": CHARGE}, {}) == "ORPHANED billing.py::charge"


@pytest.mark.parametrize("related", [True, False])
@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"billing.py": None, "pay.py": CHARGE}, "ACTIVE pay.py::charge"),
        ({"billing.py": "from pay import charge\n", "pay.py": CHARGE}, "ACTIVE pay.py::charge"),
        ({"billing.py": "x = 1\n", "pay.py": CHARGE.replace("0", "5")}, "DRIFTED pay.py::charge"),
        ({"billing.py": CHARGE.replace("charge", "bill")}, "ACTIVE billing.py::bill"),
    ],
)
def test_an_import_follows_what_happened_here(tmp_path, related, changes, expected):
    files = {"billing.py": CHARGE}
    source = make_shop(tmp_path / "source", files)
    source.remember("Never retry", "charge")
    assert import_elsewhere(source, tmp_path, related, files, changes) == expected


@pytest.mark.parametrize("related", [True, False])
@pytest.mark.parametrize("code", [CHARGE, "def charge():\n    pass\n"])
@pytest.mark.parametrize("change", ["move", "rename"])
def test_an_import_finds_code_that_only_its_writer_has_moved_yet(tmp_path, related, code, change):
    files = {"billing.py": code + "\ndef refund(order):\n    return -order\n"}
    source = make_shop(tmp_path / "source", files)
    source.remember("Never retry", "charge")
    if change == "move":
        source.write({"billing.py": None, "pay.py": files["billing.py"]})
    else:
        source.replace("billing.py", "charge", "charges")
    assert import_elsewhere(source, tmp_path, related, files, {}) == "ACTIVE billing.py::charge"


@pytest.mark.parametrize("reference", ["charge", "billing.py", "billing.py:1-2"])
def test_an_imported_anchor_waits_for_its_code(tmp_path, reference):
    source, target = make_shop(tmp_path / "source", {"billing.py": CHARGE}), make_shop(tmp_path / "t", {"a.py": ""})
    rule = source.remember("Never retry", reference)
    icn_explore(target, "import", export(source))
    assert target.memory(rule)["anchor_status"] == "ORPHANED"
    assert target.write({"billing.py": CHARGE}).memory(rule)["anchor_status"] == "ACTIVE"


@pytest.mark.parametrize("name_here", ["refund", "repay"])
def test_an_import_finds_a_symbol_before_and_after_its_rename(source, target, name_here):
    rule = source.remember("Refunds are retried", "refund")
    source.replace("shop/billing.py", "refund", "repay")
    icn_explore(target.replace("shop/billing.py", "refund", name_here), "import", export(source))
    assert [(anchor["symbol"], anchor["status"]) for anchor in target.memory(rule)["anchors"]] == [
        (name_here, "ACTIVE")
    ]
    assert "imported from knowledge.md:" in target.text("memory", action="get", memory_id=rule)


def test_an_import_never_rewrites_what_was_written_here(source, target):
    rule = source.remember("Ours", "charge")
    icn_explore(target, "import", export(source))
    target.call("memory", action="correct", memory_id=rule, body="Theirs")
    target.call("memory", action="resolve", memory_id=rule)
    assert f"written here ({rule})" in icn_explore(source, "import", export(target))
    assert rows(source, "SELECT body, status FROM memories") == [("Ours", "ACTIVE")]


@pytest.mark.parametrize(("action", "more"), [("verify", {}), ("supersede", {"body": "Theirs"})])
def test_a_humans_memory_is_named_and_changed_only_if_chosen(source, target, action, more):
    rule, note = source.remember("Ours", "charge", caller=HUMAN), source.remember("An agent's", "refund")
    icn_explore(target, "import", export(source))
    target.call("memory", action=action, memory_id=rule, **more)
    target.call("memory", action="verify", memory_id=note)
    file = export(target)
    changed, left_out = icn_explore(source, "import", file, "--preview").split("Left out")
    assert f"An agent's -> verified in {file.name}" in changed
    assert f"{rule} low note (human): Ours -> {action[:5]}" in left_out
    icn_explore(source, "import", file)
    assert (source.memory(rule)["status"], len(source.memory(rule)["history"])) == ("ACTIVE", 1)
    icn_explore(source, "import", file, "--accept", rule[:7])
    step = source.memory(rule)["history"][-1]
    assert (step["type"], step["origin"]) == (action, file.name)


@pytest.mark.parametrize("change", ["scopes", "pattern", "none"])
def test_an_import_gives_an_agents_rule_other_scopes_or_patterns_only_when_that_is_chosen(source, target, change):
    summary = "No debugging is left in"
    rule = source.remember(summary, applies_to=["shop/"], forbid="print($$$)")
    icn_explore(target, "import", export(source))
    if change == "scopes":
        target.call("memory", action="reanchor", memory_id=rule, applies_to=["tests/"])
    elif change == "pattern":
        assert target.remember(summary, applies_to=["shop/"], forbid="breakpoint()") == rule
    else:
        target.call("memory", action="verify", memory_id=rule)
    said = icn_explore(source, "import", export(target))
    assert ("Left out" in said) == (change != "none")
    kept = source.memory(rule)
    assert (kept["applies_to"], kept["check"]["forbid"]) == (["shop/"], "print($$$)")


@pytest.mark.parametrize("ending", [".md", ".json", ".icn"])
def test_a_note_below_an_export_is_passed_over(source, target, ending):
    source.remember("A rule", "charge")
    file = export(source, ending)
    file.write_bytes(file.read_bytes() + b'\nSee you on Monday.\n\n```json\n{"retries": 0}\n```\n')
    icn_explore(target, "import", file)
    assert knowledge(target) == knowledge(source)


def test_the_markdown_credits_no_commit_with_uncommitted_edits(source):
    source.remember("A rule", "refund")
    assert "uncommitted" not in export(source).read_text()
    source.replace("shop/billing.py", "retries=3", "retries=4")
    assert "with the uncommitted edits" in export(source).read_text()


def test_a_preview_changes_nothing(source, target):
    source.remember("A rule", "charge")
    assert "A rule (charge)" in icn_explore(target, "import", export(source), "--preview")
    assert rows(target, "SELECT id FROM events") == []


def test_a_forged_export_gets_no_authority_and_keeps_no_secret(source, target):
    source.remember("The key is PLACEHOLDER", "charge")
    file = export(source, ".json")
    file.write_text(file.read_text().replace('"agent"', '"human"').replace("PLACEHOLDER", "AKIA" + "A1" * 8))
    icn_explore(target, "import", file)
    assert rows(target, "SELECT title, authority FROM memories") == [("The key is [REDACTED:aws_key]", "imported")]


@pytest.mark.parametrize("ending", [".md", ".json"])
def test_a_file_saved_again_on_windows_imports_the_same(source, target, ending):
    source.remember("订单 once", "charge", reasoning="One\nand two")
    file = export(source, ending)
    resaved = file.rename(file.with_name(file.name.upper()))
    resaved.write_bytes(codecs.BOM_UTF8 + resaved.read_bytes().replace(b"\n", b"\r\n"))
    icn_explore(target, "import", resaved)
    assert knowledge(target) == knowledge(source)


def _cut(file):
    file.write_bytes(file.read_bytes()[:-40])


def _edit(old, new):
    return lambda file: file.write_text(re.sub(old, new, file.read_text()))


def _add_member(name):
    def add(file):
        with zipfile.ZipFile(file, "a") as bundle:
            bundle.writestr(name, "x")

    return add


def _inflate(file):
    with zipfile.ZipFile(file, "a") as bundle:
        bundle.writestr("padding", "x")
        bundle.getinfo("padding").file_size = IMPORT_BYTES


def _grow(file):
    with file.open("r+b") as opened:
        opened.truncate(IMPORT_BYTES + 1)


@pytest.mark.parametrize(
    ("ending", "spoil", "cause"),
    [
        *((ending, _cut, "cut short") for ending in ENDINGS),
        (".md", _edit(r"(?s)## For import.*", ""), "cut short"),
        (".md", lambda file: file.write_text("# Notes\n```json\n{}\n```\n"), "not a file that ICN wrote"),
        (".json", lambda file: file.write_bytes(b"\x89PNG\0\xff"), "not a file that ICN wrote"),
        (".json", lambda file: file.write_text(""), "is empty"),
        (".json", _edit('"version":1', '"version":2'), "Upgrade ICN"),
        (".json", _edit('"body":"Second"', '"body":5'), "memories.0.body"),
        (".json", _edit("Second", "x " * 150_000), "100 KB"),
        (".json", _edit("Second", r"\\ud800"), "damaged"),
        (".json", _edit("shop/cart.py", "/etc/passwd"), "outside"),
        (".md", _grow, "200 MB"),
        (".icn", _inflate, "200 MB"),
        *((".icn", _add_member(name), "leads outside") for name in ("../x", "/x", "C:x", "a\\..\\..\\x")),
    ],
)
def test_a_bad_file_is_refused_by_name_with_nothing_imported(source, target, ending, spoil, cause):
    source.remember("First", "charge")
    source.remember("Second", "Cart")
    file = export(source, ending)
    spoil(file)
    with pytest.raises(IcnError, match=f"{file.name} .*{cause}"):
        icn_explore(target, "import", file)
    assert rows(target, "SELECT id FROM events") == []


@needs_posix
def test_in_a_folder_the_good_files_still_come_in(source, target, tmp_path):
    source.remember("Outside", "refund")
    folder = tmp_path / "inbox"
    (folder / "deep").mkdir(parents=True)
    (folder / "link.json").symlink_to(export(source, ".json"))
    (folder / "bad.json").write_text("{")
    export(source, ".md", source.remember("Good", "charge")).rename(folder / "deep/good.md")
    with pytest.raises(IcnError, match=r"(?s)bad\.json is cut short.*link\.json is a link"):
        icn_explore(target, "import", folder)
    assert list(by_title(target)) == ["Good"]


def test_an_export_needs_a_known_ending(source):
    with pytest.raises(IcnError, match=r"\.md, \.icn, \.json"):
        export(source, ".txt")


@pytest.mark.parametrize(
    ("there", "status"), [("first\nport 81\nlast\n", "NEEDS_REVIEW"), ("other\ntext\naltogether\n", "ORPHANED")]
)
def test_an_imported_span_that_differs_is_known_by_its_neighbours(source, target, tmp_path, there, status):
    source.write({"notes.txt": "first\nport 80\nlast\n"}).remember("The proxy expects it", "notes.txt:2-2")
    target.write({"notes.txt": there})
    icn_explore(source, "export", "-o", tmp_path / "out.md")
    icn_explore(target, "import", tmp_path / "out.md")
    assert by_title(target)["The proxy expects it"]["anchor_status"] == status
