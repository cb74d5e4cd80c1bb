"""A rule is doubted when the code that it leans on changes, and only then."""

import json
import os
import sqlite3

import pytest
from click.testing import CliRunner

from icn.cli.check import command as check_command
from icn.cli.share import command as share_command
from icn.knowledge.lifecycle import erase_memory
from support.agent import Agent

PROJECT = """
    #: web/client.py
    from web.proxies import is_trusted

    HEADER = "X-Forwarded-For"


    def client_ip(request):
        return request.headers[HEADER] if is_trusted(request.peer) else request.peer


    def log_line(request):
        return f"{is_trusted(request.peer)} {request.path}"


    def unrelated():
        return 1
    #: web/proxies.py
    def is_trusted(address):
        known = address.startswith("10.")
        return known and not address.endswith(".0")
"""
TRUSTED = [{"path": "web/proxies.py", "symbol": "is_trusted"}]


@pytest.fixture
def web(repo):
    repo.write(PROJECT).commit("Start")
    repo.call("workspace")
    return repo


@pytest.fixture
def rule(web):
    return web.remember("The header counts only behind a trusted proxy", "client_ip", kind="invariant")


def trust_everyone(repo):
    return repo.replace("web/proxies.py", "return known and", "return True or")


def changed(repo, memory_id):
    memory = repo.memory(memory_id)
    assert memory["anchor_status"] == "ACTIVE"
    return memory["changed_dependencies"]


def test_a_changed_callee_is_named_until_the_edit_is_undone(web, rule):
    assert changed(trust_everyone(web), rule) == TRUSTED
    assert "dependency is_trusted changed" in web.text("workspace")
    web.git("checkout", ".")
    assert changed(web, rule) == []


def test_a_constant_counts_and_other_code_of_the_file_does_not(web, rule):
    assert changed(web.replace("web/client.py", "return 1", "return 2"), rule) == []
    assert changed(web.replace("web/client.py", "X-Forwarded-For", "X-Real-IP"), rule) == [
        {"path": "web/client.py", "symbol": "HEADER"}
    ]


def test_helpers_behind_a_call_count_and_a_long_public_function_does_not(repo):
    long = "def report():\n" + "    print(1)\n" * 25
    helpers = (
        "LIMIT = 3\n\ndef _clip(x):\n    return min(x, LIMIT)\n\ndef price(x):\n    report()\n    return _clip(x)\n\n"
    )
    repo.write({"a.py": "from b import price\n\ndef total(x):\n    return price(x)\n", "b.py": helpers + long})
    rule = repo.remember("A total is never over three", "total", kind="invariant")
    assert changed(repo.replace("b.py", "print(1)", "print(2)"), rule) == []
    assert changed(repo.replace("b.py", "= 3", "= 4"), rule) == [{"path": "b.py", "symbol": "LIMIT"}]


def test_a_note_has_none(web):
    note = web.remember("Looked at this", "client_ip")
    assert changed(trust_everyone(web), note) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"10."', "\n        '10.',  # private\n    "),
        ("known", "inside"),
        ("def is_trusted(address):", "def is_trusted(a"),
    ],
    ids=["reformatted", "a local renamed", "half written"],
)
def test_what_changes_no_logic_raises_no_doubt(web, rule, old, new):
    assert changed(web.replace("web/proxies.py", old, new), rule) == []


CALLEES = {
    "a.py": """
        class Shop:
            limit: int = 3

            def __init__(self):
                self.seen: List[int] = []

            def check(self, n, unit: str = "kg") -> Optional[int]:
                if n in self.seen or n > self.limit:
                    raise ValueError(f"Bad amount {n} given", "too big")
                return convert(n, "in grams")

            def order(self, n):
                return self.check(n) + self.limit + len(self.seen)
        """,
    "a.ts": """
        function check(n: number): number {
          if (n > 3) throw new RangeError("Bad amount");
          return new Set<number>([n]).size;
        }
        function order(n) { return check(n); }
        """,
    "a.go": """
        package a

        func check(n interface{}, size int32) error {
            return fmt.Errorf("bad amount: %w", n)
        }

        func order() error { return check(1, 2) }
        """,
}


@pytest.mark.parametrize(
    ("path", "harmless", "counting"),
    [
        (
            "a.py",
            {
                "List[int]": "list[int]",
                "self, n, unit: str": "self, n: int, unit",
                " -> Optional[int]": "",
                "given": "!",
            },
            {
                "limit: int": "limit: float",
                "n: int": "n: Annotated[int, Field(gt=0)]",
                '"kg"': '"g"',
                "ValueError": "KeyError",
                "{n}": "{unit}",
                "too big": "too small",
                "in grams": "in pounds",
            },
        ),
        ("a.ts", {"n: number): number": "n: 1 | 5)", "<number>": "", "Bad amount": "Too much"}, {"> 3": "> 4"}),
        ("a.go", {"interface{}": "any", "bad amount": "too much"}, {"%w": "%v", "int32": "int8"}),
    ],
)
def test_type_hints_and_the_wording_of_messages_are_no_logic(repo, path, harmless, counting):
    rule = repo.write({path: CALLEES[path]}).remember("An order is checked", "order", kind="invariant")
    own = repo.remember("A check has types", "check", kind="invariant")
    for old, new in harmless.items():
        assert changed(repo.replace(path, old, new), rule) == [], old
    assert repo.memory(own)["anchor_status"] == "NEEDS_REVIEW"
    source = repo.read(path)
    for old, new in counting.items():
        assert changed(repo.write({path: source.replace(old, new, 1)}), rule), old


def test_a_dependency_is_followed_to_another_file_and_missed_when_it_goes(web, rule):
    source = web.read("web/proxies.py")
    web.write({"web/proxies.py": "from web.net import is_trusted\n"})
    assert changed(web, rule) == TRUSTED
    assert changed(web.write({"web/net.py": source}), rule) == []
    web.replace("web/net.py", "10.", "192.")
    assert changed(web, rule) == [{"path": "web/net.py", "symbol": "is_trusted"}]


def test_review_shows_one_diff_and_one_call_settles_all(web, rule):
    other = web.remember("Logs say who is trusted", "log_line", kind="decision")
    text = trust_everyone(web).text("memory", action="review")
    assert text.count("return True or") == 1
    assert f'memory_id="{rule},{other}"' in text
    web.call("memory", action="verify", memory_id=f"{rule},{other}", reason="Checked")
    assert web.call("memory", action="review")["total"] == 0
    assert changed(web.replace("web/proxies.py", "10.", "192."), other) == TRUSTED


def test_pinning_it_again_settles_nothing(web, rule):
    trust_everyone(web).call("memory", action="reanchor", memory_id=rule, symbol="client_ip")
    assert changed(web, rule) == TRUSTED


def test_what_another_branch_verified_raises_no_doubt_here(web, rule):
    web.git("switch", "-qc", "feature")
    web.replace("web/client.py", "else request.peer", "else peer_of(request)")
    web.replace("web/client.py", "def unrelated", "def peer_of(request):\n    return request.peer\n\n\ndef unrelated")
    trust_everyone(web).commit()
    web.call("memory", action="verify", memory_id=rule, reason="Checked")
    web.git("switch", "-q", "-")
    assert changed(web, rule) == []
    assert changed(web.replace("web/proxies.py", "10.", "192."), rule) == TRUSTED


def test_the_edit_hook_tells_once(web, rule):
    agent = Agent(web)
    assert rule in agent.edit("web/proxies.py", "return known and", "return True or")
    assert not agent.edit("web/proxies.py", "10.", "192.")


def test_change_lists_it_and_check_counts_it_when_asked(web, rule):
    assert [it["id"] for it in trust_everyone(web).call("investigate", action="change")["memories"]] == [rule]

    def check(*options):
        return CliRunner().invoke(check_command, ["--root", str(web.root), "--fail-on", "high", *options])

    for form in ("text", "markdown", "json", "sarif"):
        assert (check("--format", form).exit_code, rule in check("--format", form).output) == (0, True)
    assert check("--dependencies").exit_code == 1
    web.commit()
    assert check("--dependencies").exit_code == 0  # an old doubt is not this change's doing


def test_they_travel_in_a_file_that_the_first_release_opens(web, rule, tmp_path, monkeypatch):
    assert CliRunner().invoke(share_command, ["--root", str(web.root), rule]).exit_code == 0
    (file,) = (web.root / ".icn/events").iterdir()
    assert json.loads(file.read_text())["version"] == 1
    trust_everyone(web).commit()
    monkeypatch.setenv("INFINITE_CODE_HOME", str(tmp_path / "teammate"))
    clone = web.clone(tmp_path / "clone")
    assert changed(clone, rule) == TRUSTED  # `get` builds no index
    monkeypatch.setattr("icn.trust.dependencies._MOST_FILES_AWAITED", 0)  # as in a large repository
    clone.call("memory", action="verify", memory_id=rule, reason="Checked")
    assert changed(clone, rule) == []
    clone.call("workspace")
    assert changed(clone.replace("web/proxies.py", "10.", "192."), rule) == TRUSTED


def as_an_earlier_release_left_it(data_home):
    (path,) = data_home.rglob("repo.db")
    with sqlite3.connect(path) as db:
        db.execute("DELETE FROM dependencies")
        db.execute("DELETE FROM meta WHERE key = 'dependencies_seq'")
    db.close()


def test_an_earlier_memory_gets_them_from_its_commit(web, rule, data_home):
    as_an_earlier_release_left_it(data_home)
    trust_everyone(web).commit()
    assert changed(web, rule) == TRUSTED


@pytest.mark.parametrize("checked_out_again", [False, True])
def test_an_earlier_memory_on_uncommitted_work_is_not_doubted(web, data_home, checked_out_again):
    trust_everyone(web).replace("web/client.py", "else request.peer", "else None")
    rule = web.remember("Everyone is trusted", "client_ip", kind="invariant")
    web.commit()
    if checked_out_again:
        os.utime(web.root / "web/proxies.py")
    as_an_earlier_release_left_it(data_home)
    assert changed(web, rule) == []
    assert changed(web.replace("web/proxies.py", "True or", "False or"), rule) == TRUSTED


def test_erasing_the_last_memory_that_leans_on_code_erases_its_snapshot(web, rule):
    with web.session() as call:
        ws = call.open()
        holding = "SELECT count(*) FROM forms WHERE data LIKE '%startswith%'"
        assert ws.store.value(holding) == 1
        erase_memory(ws, rule)
        assert ws.store.value(holding) == 0


def test_a_small_project_has_them_before_its_first_index(repo):
    repo.write(PROJECT)
    rule = repo.remember("The header counts only behind a trusted proxy", "client_ip", kind="invariant")
    assert changed(trust_everyone(repo), rule) == TRUSTED


@pytest.mark.parametrize(
    ("claim", "is_doubted"),
    [
        ("Reset must clear every field of Context", True),
        ("Reset clears all the fields, or the pool leaks them", True),
        ("Reset keeps the capacity of a Context", False),
    ],
)
def test_a_claim_on_every_field_is_doubted_when_one_is_added(repo, claim, is_doubted):
    reset = "func (c *Context) Reset() {\n\tc.path = nil\n}\n"
    repo.write({"c.go": f"package p\n\ntype Context struct {{\n\tpath []byte\n}}\n\n{reset}"}).commit()
    rule = repo.remember(claim, "Context.Reset", kind="invariant")
    repo.replace("c.go", "\tpath []byte\n", "\tpath []byte\n\tallowed []int\n")
    assert changed(repo, rule) == [{"path": "c.go", "symbol": "Context"}] * is_doubted
    repo.call("memory", action="verify", memory_id=rule)
    assert changed(repo, rule) == []
    repo.replace("c.go", "\tpath []byte\n", "\tpath []byte\n\tother bool\n")
    assert bool(changed(repo, rule)) == is_doubted


def test_a_claim_on_every_field_does_not_depend_on_the_methods_of_a_class(repo):
    repo.write({"a.py": "class Form:\n    name = ''\n    def size(self):\n        return 1\ndef clear(form): ...\n"})
    rule = repo.remember("It clears every field of Form", "clear", kind="invariant")
    assert changed(repo.replace("a.py", "return 1", "return 2"), rule) == []
