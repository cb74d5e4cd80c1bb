"""The detectors that hold the call graph against the rules. Each has a case where it fires, and near misses."""

import shutil

import pytest

STORE = """
    #: app/db.py
    def execute(sql):
        return sql


    def trim(sql):
        return sql.strip()


    def safe_query(sql):
        return execute(trim(sql))
    #: app/users.py
    from app.db import safe_query, trim


    def find_user(name):
        return safe_query(trim(name))
    #: tests/test_db.py
    from app.db import execute


    def test_execute():
        assert execute("x")
"""
REPORT = "from app.db import {0}\n\n\ndef report():\n    return {0}('select')\n"


@pytest.fixture
def store(repo):
    repo.write(STORE).commit()
    repo.call("workspace")
    return repo


@pytest.mark.parametrize(
    "rule",
    [
        "All queries must go through safe_query",
        "Always use `safe_query()`; never call execute directly",
        "Never call execute directly, use safe_query",
        "Use safe_query instead of execute",
        "Do not bypass safe_query",
        "safe_query is the only way to reach the database",
        "Every query goes through this",
        "All database access must go through the wrapper",
        "safe_query must be used for all SQL",
        "Prefer safe_query over execute",
        "execute may only be called from safe_query",
    ],
)
def test_bypassed_wrapper(store, found, rule):
    memory = store.remember(rule, "safe_query", kind="invariant")
    assert not found("bypassed_wrapper", "safe_query"), "a test may call it, and anyone may call the helper"

    store.write({"app/report.py": REPORT.format("execute")})
    for (problem,) in (found("bypassed_wrapper", "safe_query"), found("bypassed_wrapper")):
        assert (problem["memory_id"], problem["path"], problem["line"]) == (memory, "app/report.py", 5)


@pytest.mark.parametrize(
    ("kind", "claim"),
    [
        ("invariant", "safe_query must return a list"),
        ("invariant", "Never use safe_query in a loop"),
        ("invariant", "Always call safe_query before a commit"),
        ("warning", "Only admins should use safe_query"),
        ("warning", "All rows fetched through safe_query are cached"),
        ("note", "All queries go through safe_query"),
    ],
)
def test_a_claim_that_orders_no_route_is_not_bypassed(store, found, kind, claim):
    store.remember(claim, "safe_query", kind=kind)
    store.write({"app/report.py": REPORT.format("execute")})
    assert not found("bypassed_wrapper", "safe_query")


def test_a_library_call_that_the_rule_names_is_a_bypass_too(repo, found):
    repo.write({"git.py": "import subprocess\n\ndef run_git(args):\n    return subprocess.run(['git', *args])\n"})
    repo.commit()
    repo.remember("Use run_git, never subprocess.run directly", "run_git", kind="convention")
    repo.write({"log.py": "from git import run_git\n\ndef log():\n    return run_git([])  # not subprocess.run()\n"})
    assert not found("bypassed_wrapper")
    repo.write({"tag.py": "import subprocess\n\ndef tag():\n    return subprocess.run(['git', 'tag'])\n"})
    assert [(problem["path"], problem["line"]) for problem in found("bypassed_wrapper")] == [("tag.py", 4)]


def test_what_the_rule_forbids_by_name_need_not_be_called_by_the_wrapper(store, found):
    store.write({"app/new.py": "def bound_query(sql):\n    return driver.run(sql)\n"})
    store.remember("Use bound_query rather than trim and other tricks", "bound_query", kind="convention")
    assert not found("bypassed_wrapper", "bound_query"), "a plain word is not taken for a name"
    store.remember("Use bound_query instead of safe_query", "bound_query", kind="convention")
    assert [problem["path"] for problem in found("bypassed_wrapper", "bound_query")] == ["app/users.py"]


def test_a_helper_that_siblings_share_is_not_what_is_wrapped(repo, found):
    sibling = "def {}(key):\n    table = _connect()\n    return table.{}(key)\n"
    repo.write({"rows.py": "def _connect(): ...\n" + sibling.format("fetch", "get") + sibling.format("drop", "pop")})
    repo.remember("Lookups must go through fetch", "fetch", kind="invariant")
    assert not found("bypassed_wrapper", "fetch")


def test_a_change_is_not_blamed_for_an_older_bypass(store, found):
    store.remember("All queries must go through safe_query", "safe_query", kind="invariant")
    store.write({"app/report.py": REPORT.format("execute")}).commit()
    store.replace("app/users.py", "trim(name)", "trim(name.lower())")
    assert not found("bypassed_wrapper")


def test_untested_invariant(store, found):
    rule = store.remember("Names are trimmed", "trim", kind="invariant")
    store.remember("It returns its input", "execute", kind="invariant")
    store.remember("It could be faster", "find_user", kind="note")
    assert [problem["memory_id"] for problem in found("untested_invariant", "trim")] == [rule]
    assert not found("untested_invariant", "execute")
    assert not found("untested_invariant", "find_user")

    store.write({"tests/test_users.py": "from app.users import find_user\n\ndef test_find():\n    find_user('a')\n"})
    assert not found("untested_invariant", "trim")


@pytest.mark.parametrize(
    ("source", "test"),
    [
        ("class Box:\n    def __len__(self):\n        return ruled()\n", "len(Box())"),
        ("@route('/')\ndef view():\n    return ruled()\n", "client.get('/')"),
        ("HANDLERS = {'a': ruled}\n", "dispatch('a')"),
        ("class Box:\n    def open_lid(self):\n        return ruled()\n", "make().open_lid()"),
        ("class Box:\n    def wrap(self):\n        ruled()\ndef hook(box):\n    return box.wrap\n", "serve()"),
        ("from threading import Thread\nclass Job(Thread):\n    def run(self):\n        ruled()\n", "Job().start()"),
    ],
)
def test_code_that_a_test_may_reach_unseen_is_not_called_untested(repo, found, source, test):
    files = {
        "box.py": "def ruled():\n    return 1\n",
        "test_box.py": f"from box import *\ndef test_it():\n    {test}\n",
    }
    repo.write(files).commit()
    repo.remember("It is never zero", "ruled", kind="invariant")
    assert found("untested_invariant", "ruled")
    repo.write({"box.py": files["box.py"] + source})
    assert not found("untested_invariant", "ruled")


def test_a_go_method_that_a_library_may_call_is_not_called_untested(repo, found):
    methods = "func (w *writer) WriteHeader(code int) {}\n\nfunc (w *writer) reset() {}\n"
    code = f"package p\n\ntype writer struct{{}}\n\n{methods}\nfunc Wrap() any {{\n\treturn &writer{{}}\n}}\n"
    repo.write({"p.go": code, "p_test.go": "package p\n\nfunc TestWrap(t *testing.T) {\n\tWrap()\n}\n"}).commit()
    for name, is_untested in (("WriteHeader", False), ("reset", True)):
        rule = repo.remember(f"{name} never blocks", f"writer.{name}", kind="invariant")
        assert (rule in [it["memory_id"] for it in found("untested_invariant", f"writer.{name}")]) == is_untested


def test_a_guard_counts_until_its_test_is_deleted(store, found):
    store.remember("Names are trimmed", "trim", kind="invariant", tests=["tests/test_db.py::test_execute"])
    assert not found("untested_invariant", "trim")
    store.write({"tests/test_db.py": None})
    assert found("untested_invariant", "trim")


@pytest.mark.parametrize(
    ("claim", "fires"),
    [
        ("trim is deprecated", True),
        ("Deprecated: strip the text yourself", True),
        ("trim() is now obsolete; use str.strip", True),
        ("DEPRECATED - do not use trim", True),
        ("Do not use trim, it is deprecated", True),
        ("Marked trim as deprecated", True),
        ("Use strip instead of the deprecated trim", True),
        ("Deprecated: use trim", False),
        ("trim is not deprecated", False),
        ("clean is deprecated in favour of trim", False),
        ("The second argument of trim is deprecated", False),
    ],
)
def test_deprecated_by_a_memory(store, found, claim, fires):
    store.remember(claim, "trim", kind="migration")
    problems = found("deprecated_with_callers", "trim")
    assert len(problems) == fires
    assert all("app/users.py:5 find_user" in problem["detail"] for problem in problems)


def test_a_method_of_a_deprecated_class_may_call_what_is_deprecated(store, found):
    old = '@deprecated("x")\ndef trimmed(a):\n    return a\n\n\n'
    user = "class Legacy:\n    def run(self):\n        return trimmed(1)\n"
    store.write({"app/old.py": old + user}).commit()
    assert found("deprecated_with_callers", "trimmed")
    store.write({"app/old.py": old + '@deprecated("x")\n' + user}).commit()
    assert not found("deprecated_with_callers", "trimmed")


def test_a_helper_that_serves_only_deprecated_code_goes_with_it(repo, found):
    old = '@deprecated("x")\ndef unquote(a): ...\ndef _lenient(a):\n    return unquote(a)\n'
    user = "def decode(a):\n    return _lenient(a)\n"
    repo.write({"urls.py": old + '@deprecated("x")\n' + user}).commit()
    assert not found("deprecated_with_callers", "unquote")
    repo.write({"urls.py": old + '@deprecated("x")\n' + user + user.replace("decode", "parse")}).commit()
    assert found("deprecated_with_callers", "unquote")


def test_deprecated_in_its_source(store, found):
    store.replace("app/db.py", "def safe_query", '@deprecated("use query")\ndef safe_query').commit()
    assert found("deprecated_with_callers", "safe_query")
    store.write({"app/report.py": REPORT.format("safe_query")})
    (problem,) = found("deprecated_with_callers")
    assert "report" in problem["detail"]
    assert "find_user" not in problem["detail"]

    store.write({"app/report.py": None, "app/users.py": None, "tests/test_report.py": REPORT.format("safe_query")})
    assert not found("deprecated_with_callers", "safe_query")


TRANSFER = """
def {name}(account, amount):
    with account.lock():
        if account.balance {sign} amount:
            raise {error}(account.id, amount)
        account.balance -= amount
        ledger.append(account.id, amount)
"""


def test_unguarded_equivalent(repo, found):
    repo.write({"bank.py": TRANSFER.format(name="withdraw", sign="<", error="Overdrawn")}).commit()
    rule = repo.remember("Hold the lock while checking the balance", "withdraw", kind="invariant")
    other = TRANSFER.format(name="pay", sign="<", error="Declined")
    repo.write({"cards.py": other.replace("with account.lock()", "for account in account.all()")})
    assert not found("unguarded_equivalent", "withdraw")

    repo.write({"cards.py": other})
    for (problem,) in (found("unguarded_equivalent", "withdraw"), found("unguarded_equivalent")):
        assert (problem["memory_id"], problem["path"]) == (rule, "cards.py")

    repo.remember("Check the balance under the lock", "pay", kind="invariant")
    assert not found("unguarded_equivalent", "withdraw")


def test_small_functions_are_alike_by_accident(repo, found):
    small = "def {}(self):\n    value = self.{}\n    return value\n"
    repo.write({"a.py": small.format("width", "w") + small.format("height", "h")}).commit()
    repo.remember("It is in pixels", "width", kind="invariant")
    assert not found("unguarded_equivalent", "width")


def test_unreviewed_caller(store, found):
    rule = store.remember("Callers must hold the lock", "safe_query", kind="invariant")
    store.write(dict.fromkeys(("tests/test_report.py", "examples/report.py"), REPORT.format("safe_query")))
    assert not found("unreviewed_caller", "safe_query"), "the old caller, a test and an example are no news"

    store.write({"app/report.py": REPORT.format("safe_query")})
    for (problem,) in (found("unreviewed_caller", "safe_query"), found("unreviewed_caller")):
        assert (problem["memory_id"], problem["path"], problem["line"]) == (rule, "app/report.py", 5)
        assert "find_user" not in problem["detail"]

    store.call("memory", action="verify", memory_id=rule, reason="report holds it")
    assert not found("unreviewed_caller", "safe_query")


@pytest.mark.parametrize("drop_cache", [False, True])
def test_a_caller_that_was_edited_renamed_or_moved_is_not_new(store, found, data_home, drop_cache):
    store.remember("Callers must hold the lock", "safe_query", kind="invariant")
    for edit in (
        lambda: store.replace("app/users.py", "trim(name)", "trim(name.lower())"),
        lambda: store.replace("app/users.py", "find_user", "user_named"),
        lambda: store.git("mv", "app/users.py", "app/people.py"),
    ):
        edit()
        if drop_cache:
            shutil.rmtree(data_home / "cache")
        assert not found("unreviewed_caller", "safe_query")


def test_an_old_call_that_becomes_resolvable_is_not_new(repo, found):
    user = 'package web\n\nimport "example.com/shop/db"\n\nfunc Report() {\n\tdb.Query()\n}\n'
    hinted = "from db import Db\ndef report(db):\n    db.query()\n"
    repo.write({"db/db.go": "package db\n\nfunc Query() {}\n", "web/web.go": user, "web.py": hinted})
    repo.write({"db.py": "class Db:\n    def query(self): ...\nclass Other:\n    def query(self): ...\n"}).commit()
    repo.call("workspace")
    for symbol in ("db/db.go::Query", "Db.query"):
        repo.remember("Callers must hold the lock", symbol, kind="invariant")
        assert not found("unreviewed_caller", symbol)
    repo.write({"go.mod": "module example.com/shop\n"}).replace("web.py", "report(db)", "report(db: Db)")
    assert not found("unreviewed_caller", "db/db.go::Query")
    assert not found("unreviewed_caller", "Db.query")


def test_an_old_line_that_now_imports_the_governed_code_is_a_new_caller(repo, found):
    query = "def query(): ...\n"
    repo.write({"db.py": query, "fake.py": query, "web.py": "from fake import query\ndef report():\n    query()\n"})
    repo.commit()
    repo.call("workspace")
    repo.remember("Callers must hold the lock", "db.py::query", kind="invariant")
    assert not found("unreviewed_caller", "db.py::query")
    repo.replace("web.py", "from fake", "from db")
    assert found("unreviewed_caller", "db.py::query")


def test_a_new_caller_is_found_though_the_rule_came_before_the_first_index(repo, found):
    repo.write(STORE).commit()
    repo.remember("Callers must hold the lock", "safe_query", kind="invariant")
    repo.write({"app/report.py": REPORT.format("safe_query")}).replace("app/users.py", "(name)", "(text)")
    (problem,) = found("unreviewed_caller", "safe_query")
    assert "report" in problem["detail"]
    assert "find_user" not in problem["detail"]


def test_the_offender_is_told_as_well_as_the_governed_code(store, found):
    store.write({"app/report.py": REPORT.format("execute")}).commit()
    store.remember("All queries must go through safe_query", "safe_query", kind="invariant")
    store.remember("trim is deprecated", "trim", kind="migration")
    assert [problem["path"] for problem in found("bypassed_wrapper", "report")] == ["app/report.py"]
    assert not found("bypassed_wrapper", "find_user")
    assert [problem["path"] for problem in found("deprecated_with_callers", "find_user")] == ["app/users.py"]
    assert not found("deprecated_with_callers", "report")


@pytest.mark.parametrize(
    ("claim", "fires"),
    [
        ("Use safe_send for outgoing mail", True),
        ("Always call safe_send", True),
        ("Always call safe_send before a commit", False),
        ("Never call raw_send directly", True),
        ("Do not call safe_send directly", False),
        ("Never return the text directly", False),
        ("Use safe_format for outgoing mail", False),
    ],
)
def test_a_loose_order_is_held_only_against_a_callee_that_is_named_or_akin(repo, found, claim, fires):
    calls = {"raw_send": "print", "pad": "str", "safe_send": "raw_send", "safe_format": "pad"}
    mail = "".join(f"def {name}(text):\n    return {callee}(text)\n" for name, callee in calls.items())
    repo.write({"mail.py": mail, "news.py": "from mail import *\ndef announce():\n    raw_send(pad('hi'))\n"}).commit()
    subject = "safe_format" if "safe_format" in claim else "safe_send"
    repo.remember(claim, subject, kind="convention")
    assert len(found("bypassed_wrapper", subject)) == fires


def test_a_copy_is_told_of_its_original_though_it_has_a_rule_on_something_else(repo, found):
    repo.write({"bank.py": TRANSFER.format(name="withdraw", sign="<", error="Overdrawn")})
    repo.write({"cards.py": TRANSFER.format(name="pay", sign="<", error="Declined")}).commit()
    rule = repo.remember("Hold the lock while checking the balance", "withdraw", kind="invariant")
    repo.remember("Amounts must be in cents", "pay", kind="invariant")
    assert (rule, "cards.py") in [(it["memory_id"], it["path"]) for it in found("unguarded_equivalent", "pay")]


@pytest.mark.parametrize("docstring", ["This function is deprecated.", "Run it.\n\n    Deprecated: use query.\n    "])
def test_deprecated_in_its_docstring(store, found, docstring):
    store.replace("app/db.py", "def safe_query(sql):\n", f'def safe_query(sql):\n    """{docstring}"""\n')
    assert found("deprecated_with_callers", "safe_query")


@pytest.mark.parametrize(
    "body",
    [
        "reply = post(card)\n    finish(card)\n    return reply",
        "post(card)\n    return finish()",
        "post(card)\n    finish('charged')",
    ],
)
def test_what_is_wrapped_need_not_be_the_last_call(repo, found, body):
    gateway = f"def post(card): ...\ndef finish(what=None): ...\ndef charge(card):\n    {body}\n"
    repo.write({"pay.py": gateway, "end.py": "from pay import finish\ndef close():\n    finish()\n"})
    repo.write({"cart.py": "from pay import post\ndef buy(card):\n    post(card)\n"}).commit()
    repo.remember("Payments must go through charge", "charge", kind="invariant")
    assert [problem["path"] for problem in found("bypassed_wrapper", "charge")] == ["cart.py"]
