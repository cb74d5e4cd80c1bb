"""Symbols through each step of the cascade, in a working tree that was edited and not committed."""

import pytest

from icn.anchors import similarity

BEFORE = """
    #: billing.py
    def charge(order, gateway):  # <- memory
        total = order.amount - order.discount
        receipt = gateway.send(total, retries=0)
        audit("charged", receipt.id)
        return receipt

    def refund(order):
        return ledger.reverse(order.id)
"""
BODY = """(order, gateway):
        total = order.amount - order.discount
        receipt = gateway.send(total, retries=0)
        audit("charged", receipt.id)
        return receipt
"""
CHANGED = BODY.replace("retries=0", "retries=3")
REST = """
    #: billing.py
    def refund(order):
        return ledger.reverse(order.id)
"""


def function(path, name, body=BODY):
    return f"    #: {path}\n    def {name}{body}"


def test_lines_above_it_move_only_its_line_numbers(check_cascade):
    after = BEFORE.replace("    def charge", "    import os\n\n    def charge")
    check_cascade(BEFORE, after, "ACTIVE billing.py::charge:3 1.0")


def test_line_ends_and_a_byte_order_mark_change_nothing(scene, repo):
    story = scene(BEFORE)
    repo.write({"billing.py": "\ufeff" + repo.read("billing.py").replace("\n", "\r\n")})
    story.expect("ACTIVE billing.py::charge 1.0")


def test_move(check_cascade):
    check_cascade(BEFORE, REST + function("pay/api.py", "charge"), "ACTIVE pay/api.py::charge 0.9")


def test_committed_move_is_confirmed_by_blame(scene, repo):
    story = scene(BEFORE).become(REST + function("pay.py", "charge"))
    repo.commit()
    assert "blame" in story.expect("ACTIVE pay.py::charge 0.9")["reason"]


def test_rename(check_cascade):
    check_cascade(BEFORE, BEFORE.replace("def charge", "def bill"), "ACTIVE billing.py::bill 0.8")


def test_renamed_locals(check_cascade):
    after = BEFORE.replace("total", "due").replace("gateway", "provider")
    check_cascade(BEFORE, after, "ACTIVE billing.py::charge 0.8")


def test_move_and_rename_at_once(check_cascade):
    check_cascade(BEFORE, REST + function("pay.py", "bill", BODY.replace("total", "due")), "ACTIVE pay.py::bill 0.8")


def test_move_onto_a_stub(check_cascade):
    stub = function("pay.py", "charge", "():\n        pass\n")
    check_cascade(BEFORE + stub, REST + function("pay.py", "charge"), "ACTIVE pay.py::charge 0.9")


def test_copy_that_had_replaced_a_stub_already_is_a_twin(scene, repo):
    repo.write(function("pay.py", "charge", "():\n        pass\n")).commit()
    story = scene(BEFORE + function("pay.py", "charge"), commit=False)
    story.become(REST + function("pay.py", "charge")).expect("ORPHANED")


def test_rename_onto_the_name_of_a_sibling(check_cascade):
    after = function("billing.py", "refund", CHANGED)
    check_cascade(BEFORE, after, "DRIFTED billing.py::refund")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("gateway.send", "gateway.cancel"),
        ("audit", "log"),
        ("order.amount", "order.price"),
        ("amount - order", "amount + order"),
        ("order.amount - order.discount", "order.discount - order.amount"),
        ("retries=0", "retries=3"),
        ("retries=0", "timeout=0"),
        ("gateway):", "gateway=None):"),
        ("(order, gateway)", "(gateway, order)"),
        ("def charge", "@cache\n    def charge"),
        ("    audit", "    if receipt:\n            audit"),
        ("return receipt", "return total"),
    ],
)
def test_changed_logic(check_cascade, old, new):
    check_cascade(BEFORE, BEFORE.replace(old, new), "NEEDS_REVIEW billing.py::charge")


def test_redefinition_shadows_the_code_that_was_vouched_for(check_cascade):
    check_cascade(BEFORE, f"{BEFORE}    def charge{CHANGED}", "NEEDS_REVIEW billing.py::charge:9")


@pytest.mark.parametrize(
    ("path", "source", "later", "expect"),
    [
        ("a.py", "def f(a):\n    return send(a)\n", "def f(a, b=0):\n    return b\n", "NEEDS_REVIEW a.py::f:3"),
        ("a.py", "def f(a):\n    return send(a)\n", "async def f(b):\n    return b\n", "NEEDS_REVIEW a.py::f:3"),
        ("a.js", "function f(a) { send(a); }\n", "function f(a, b) { return b; }\n", "NEEDS_REVIEW a.js::f:2"),
        ("a.rb", "def f(a)\n  send(a)\nend\n", "def f(a, b)\n  b\nend\n", "NEEDS_REVIEW a.rb::f:4"),
        ("a.py", "@on\ndef f(a: int):\n    send(a)\n", "@on\ndef f(a: str):\n    pass\n", "ACTIVE"),
        ("a.py", "def f(a):\n    return send(a)\n", "if OLD:\n    def f(a, b):\n        pass\n", "ACTIVE"),
        ("a.js", "class C {\n f(a) { send(a); }\n}\n", " static f(a, b) { return b; }\n", "ACTIVE"),
        ("a.ts", "interface C {\n f(a: string): void;\n}\n", " f(a: number): void;\n", "ACTIVE"),
        ("a.rb", "class C\n def f(a)\n  send(a)\n end\nend\n", " def self.f(a, b)\n  b\n end\n", "ACTIVE"),
        ("a.sql", "CREATE FUNCTION f(a int) RETURNS int AS $$ SELECT 1 $$;\n", "", "ACTIVE"),
        ("a.java", "class C {\n void f(int a) { send(a); }\n}\n", " void f() { stop(); }\n", "ACTIVE"),
    ],
)
def test_redefinition_with_other_parameters_shadows_unless_both_stay(check_cascade, path, source, later, expect):
    lines, later = source.splitlines(keepends=True), later or source.replace("a int", "a text")
    lines.insert(len(lines) - source.startswith(("class", "interface")), later)
    check_cascade(f"#: {path}\n{source}", f"#: {path}\n{''.join(lines)}", expect, on=f"{path}::f")


def test_move_between_files_in_utf16_is_followed(repo):
    def write(**files):
        return repo.write({f"{name}.py": text.encode("utf-16") for name, text in files.items()})

    charge = "def charge(order):\n    return send(order.total, retries=0)\n"
    write(a=f"X = 1\n{charge}", b="Y = 1\n").commit()
    memory = repo.remember("It must hold", "charge")
    (anchor,) = write(a="X = 1\n", b=f"Y = 1\n{charge}").memory(memory)["anchors"]
    assert (anchor["status"], anchor["path"]) == ("ACTIVE", "b.py")


def test_wrapper_left_behind_needs_review(check_cascade):
    after = function("billing.py", "charge", "(*args):\n        return _charge(*args)\n") + f"    def _charge{BODY}"
    check_cascade(BEFORE, after, "NEEDS_REVIEW billing.py::charge")


def test_moved_renamed_and_changed_drifts(check_cascade):
    anchor = check_cascade(BEFORE, REST + function("pay.py", "bill", CHANGED), "DRIFTED pay.py::bill")
    assert 0.8 < anchor["confidence"] < 1


def test_callers_show_which_of_several_newcomers_it_became(check_cascade):
    caller = "    #: shop.py\n    def checkout(cart):\n        return billing.%s(cart.order, default_gateway)\n"
    after = function("billing.py", "bill", CHANGED) + f"    def invoice{CHANGED}"
    check_cascade(BEFORE + caller % "charge", after + caller % "invoice", "DRIFTED billing.py::invoice")


def test_deleted_with_an_unrelated_newcomer_is_orphaned(check_cascade):
    after = REST + "    def greet(name, city):\n        text = f'Hello {name}'\n        return text.upper()\n"
    check_cascade(BEFORE, after, "ORPHANED billing.py::charge 0.0")


def test_two_equal_candidates_are_named_and_neither_is_guessed(check_cascade):
    after = REST + function("one.py", "charge") + function("two.py", "charge")
    reason = check_cascade(BEFORE, after, "ORPHANED")["reason"]
    assert "one.py::charge" in reason
    assert "two.py::charge" in reason


def test_blame_breaks_a_tie(scene, repo):
    story = scene(BEFORE).become(REST + function("two.py", "charge"))
    repo.commit("Move")
    repo.write(function("one.py", "charge")).commit("Copy")
    story.expect("ACTIVE two.py::charge 0.9")


@pytest.mark.parametrize("twin", ["charge", "old_charge"])
@pytest.mark.parametrize("history", ["committed", "no commits", "twin uncommitted", "no git"])
def test_twin_that_was_there_all_along_is_not_a_move(scene, repo, twin, history):
    if history == "twin uncommitted":
        repo.commit()
    if history == "no git":
        (repo.root / ".git").rename(repo.root.parent / "elsewhere")
    story = scene(BEFORE + function("legacy.py", twin), commit=history == "committed")
    story.become(REST + function("legacy.py", twin)).expect("ORPHANED")
    story.become(REST + function("legacy.py", twin) + function("pay.py", "charge")).expect("ACTIVE pay.py::charge")


def test_exact_twin_is_known_among_more_untracked_lookalikes_than_are_searched(scene, repo):
    repo.write({"README": "Shop\n"}).commit()
    crowd = "".join(function(f"a{number}.py", f"charge{number}", CHANGED) for number in range(60))
    crowd += function("z.py", "pay")
    scene(BEFORE + crowd, commit=False).become(REST + crowd).expect("ORPHANED")


def test_changed_body_needs_review_though_its_old_twin_remains(check_cascade):
    twin = function("legacy.py", "charge")
    check_cascade(BEFORE + twin, function("billing.py", "charge", CHANGED) + twin, "NEEDS_REVIEW billing.py::charge")


@pytest.mark.parametrize(("body", "expect"), [(CHANGED, "DRIFTED new/card.py::charge"), (None, "ORPHANED")])
def test_twin_that_moves_with_its_package_keeps_its_own_home(check_cascade, body, expect):
    before = function("old/card.py", "charge", BODY.replace(":\n", ":  # <- memory\n", 1))
    after = function("new/card.py", "charge", body) if body else ""
    check_cascade(before + function("old/bank.py", "charge"), after + function("new/bank.py", "charge"), expect)


def test_file_that_is_renamed_twice_before_a_commit(scene, repo):
    repo.write(function("first.py", "charge")).commit()
    repo.write({"first.py": None})
    story = scene(function("second.py", "charge", BODY.replace(":\n", ":  # <- memory\n", 1)), commit=False)
    story.become(function("third.py", "charge")).expect("ACTIVE third.py::charge")


def test_what_a_renamed_package_took_along_is_never_weighed(scene, monkeypatch):
    library = "".join(function(f"old/m{number}.py", f"pay{number}", CHANGED) for number in range(20))
    story, weighed, score = scene(BEFORE + library), [], similarity.score
    monkeypatch.setattr(similarity, "score", lambda *args: weighed.append(args[-1].place.symbol) or score(*args))
    story.become(REST + library.replace("old/", "new/") + function("b.py", "bill", CHANGED)).expect(
        "DRIFTED b.py::bill"
    )
    assert set(weighed) == {"bill"}


def test_trivial_body_proves_nothing_without_its_name(scene):
    story = scene("#: a.py\ndef enabled():  # <- memory\n    return True\n")
    story.become("#: a.py\ndef supports_tls():\n    return True\n").expect("ORPHANED")
    story.become("#: b.py\ndef enabled():\n    return True\n").expect("ACTIVE b.py::enabled 0.9")


@pytest.mark.parametrize(
    ("old", "new", "expect"),
    [("is_ready", "is_admin", "ORPHANED"), ("HasTls", "HasQuota", "ORPHANED"), ("is_ready", "is_ready_now", "DRIFTED")],
)
def test_a_common_prefix_is_no_name_for_a_trivial_body(check_cascade, old, new, expect):
    check_cascade(
        f"#: a.py\ndef {old}():  # <- memory\n    return True\n", f"#: a.py\ndef {new}():\n    return True\n", expect
    )


@pytest.mark.parametrize("body", ["store[key]", "load(key)", "key + 1"])
def test_one_operation_is_enough_to_follow_a_rename(check_cascade, body):
    code = f"#: a.py\ndef %s(key):  # <- memory\n    return {body}\n"
    check_cascade(code % "fetch", code % "read", "ACTIVE a.py::read 0.8")


def test_cut_then_paste(scene):
    story = scene(BEFORE)
    story.become(REST).expect("ORPHANED")
    story.become(REST + function("pay.py", "charge")).expect("ACTIVE pay.py::charge 0.9")


def test_paste_then_cut(scene):
    story = scene(BEFORE)
    story.become(BEFORE + function("pay.py", "charge")).expect("ACTIVE billing.py::charge 1.0")
    story.become(REST + function("pay.py", "charge")).expect("ACTIVE pay.py::charge 0.9")


def test_followed_through_many_small_steps(scene, repo):
    story = scene(BEFORE)
    story.become(function("pay.py", "charge")).expect("ACTIVE pay.py::charge")
    rewritten = "(cart):\n        with queue.open() as jobs:\n            return jobs.enqueue(Payment(cart.owner))\n"
    story.become(function("pay.py", "charge", rewritten)).expect("NEEDS_REVIEW pay.py::charge")
    story.become(function("jobs.py", "submit", rewritten)).expect("DRIFTED jobs.py::submit")
    with repo.session() as call:
        moves = (
            call.open()
            .store.connection.execute("SELECT old_path, new_path, new_symbol FROM moves ORDER BY old_path")
            .fetchall()
        )
    assert [tuple(move) for move in moves] == [("billing.py", "pay.py", "charge"), ("pay.py", "jobs.py", "submit")]


CLASS = """
    #: cart.py
    class Cart:
        def add(self, item):  # <- memory
            self.items.append(item)
            return Cart.recount(self)

        def clear(self):
            self.items = []
"""


def test_method_of_a_renamed_class(check_cascade):
    check_cascade(CLASS, CLASS.replace("Cart", "Basket"), "ACTIVE cart.py::Basket.add")


def test_naming_another_class_is_no_rename_while_the_old_one_lives(check_cascade):
    after = CLASS.replace("Cart", "Basket").replace("    def clear", "class Cart:\n        def clear")
    check_cascade(CLASS, after, "DRIFTED cart.py::Basket.add")


def test_old_body_extracted_in_a_renamed_class_is_not_trusted(check_cascade):
    after = CLASS.replace("class Cart", "class Basket").replace("def add", "def _add")
    after += "        def add(self, item):\n            with self.lock:\n                self._add(item)\n"
    check_cascade(CLASS, after, "DRIFTED cart.py::Basket.add")


@pytest.mark.parametrize(
    ("old", "new", "expect"),
    [
        ("self.items = []", "self.items = []  # empty", "ACTIVE cart.py::Cart 1.0"),
        ("Cart", "Basket", "ACTIVE cart.py::Basket 0.8"),
        ("cart.py", "shop.py", "ACTIVE shop.py::Cart 0.9"),
        ("= []", "= [0]", "NEEDS_REVIEW cart.py::Cart"),
        ("def clear", "def reset", "NEEDS_REVIEW cart.py::Cart"),
    ],
)
def test_class_anchor(check_cascade, old, new, expect):
    before = CLASS.replace("  # <- memory", "").replace("class Cart:", "class Cart:  # <- memory")
    check_cascade(before, before.replace(old, new), expect)


def test_constant(scene):
    story = scene("#: a.py\nTIMEOUT = 30  # <- memory\n")
    story.become("#: a.py\nRETRIES = 30\n").expect("ORPHANED")
    story.become("#: a.py\nTIMEOUT = 60\n").expect("NEEDS_REVIEW a.py::TIMEOUT")


def test_javascript_that_becomes_typescript(check_cascade):
    code = "function area(w, h) {%s\n  return scale(w * h);\n}\n"
    check_cascade("#: a.js\n" + code % " // <- memory", "#: a.ts\n" + code % "", "ACTIVE a.ts::area 0.9")


@pytest.mark.parametrize(
    ("after", "expect"),
    [
        ("LIMIT = 60\nif FAST:\n    LIMIT = 30\n", "NEEDS_REVIEW a.py::LIMIT:1"),
        ("LIMIT = 30\nif FAST:\n    LIMIT = 90\n", "ACTIVE a.py::LIMIT:1"),
        ("LIMIT = 30\nLIMIT = 45\nif FAST:\n    LIMIT = 60\n", "NEEDS_REVIEW a.py::LIMIT:2"),
    ],
    ids=["swapped", "other changed", "assigned again"],
)
def test_constant_that_is_assigned_twice(check_cascade, after, expect):
    check_cascade("#: a.py\nLIMIT = 30  # <- memory\nif FAST:\n    LIMIT = 60\n", f"#: a.py\n{after}", expect)


@pytest.mark.parametrize(
    ("old", "new", "expect"),
    [
        ("  Paid", "  Held\n  Paid", "NEEDS_REVIEW"),
        ("iota", "iota + 1", "NEEDS_REVIEW"),
        ("  Closed", "  Held\n  Closed", "ACTIVE"),
        ("iota", "iota // why", "ACTIVE"),
    ],
)
def test_constant_whose_value_is_its_position(check_cascade, old, new, expect):
    before = "#: a.go\npackage a\nconst (\n  Open = iota\n  Paid // <- memory\n  Closed\n)\n"
    check_cascade(before, before.replace(old, new), f"{expect} a.go::Paid")


def test_namesakes_of_equal_signature_are_told_apart_by_what_holds_them(check_cascade):
    debug = "impl Debug for A {\n  fn fmt(&self) { dump(self.raw) }\n}\n"
    display = "impl Display for A {\n  fn fmt(&self) { show(self.name) } // <- memory\n}\n"
    check_cascade(f"#: a.rs\n{debug}{display}", f"#: a.rs\n{display}{debug}", "ACTIVE a.rs::A.fmt:2 1.0")


BY_ID = "  int find(int id) { return rows.get(id); }\n"
BY_NAME = "  int find(String name) { return names.lookup(name.trim()); }"


@pytest.mark.parametrize(
    ("members", "expect"),
    [
        (BY_NAME + "\n" + BY_ID, "ACTIVE Db.java::Db.find:2 1.0"),
        (BY_ID.replace("get", "remove") + BY_NAME, "ACTIVE Db.java::Db.find:3 1.0"),
        (BY_ID + BY_NAME.replace("trim", "strip"), "NEEDS_REVIEW Db.java::Db.find:3"),
        (BY_NAME.replace("name)", "name, int n)") + "\n" + BY_ID, "NEEDS_REVIEW Db.java::Db.find:2"),
        (BY_ID + BY_NAME.replace("find", "search"), "ACTIVE Db.java::Db.search 0.8"),
        (BY_ID, "ORPHANED"),
        (BY_ID.replace("int id", "long id") + BY_NAME.replace("String", "Text"), "NEEDS_REVIEW Db.java::Db.find:3"),
        (BY_ID.replace("int id", "long id") + BY_NAME.replace("find", "search"), "ACTIVE Db.java::Db.search"),
    ],
    ids=["reordered", "other changed", "changed", "new parameter", "renamed", "deleted", "both retyped", "one of each"],
)
def test_overloads(check_cascade, members, expect):
    before = f"#: Db.java\nclass Db {{\n{BY_ID}{BY_NAME} // <- memory\n}}\n"
    check_cascade(before, f"#: Db.java\nclass Db {{\n{members}\n}}\n", expect)


def test_identical_redefinition_does_not_stand_in(check_cascade):
    code = "#: a.py\nif WINDOWS:\n    def sep():\n        return 1\nelse:\n    def sep():%s\n        return %d\n"
    check_cascade(code % ("  # <- memory", 1), code % ("", 2), "NEEDS_REVIEW a.py::sep:5")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("retries=0)", "retries=0"),
        ("gateway):", "gateway"),
        ("def charge", "de charge"),
        ("return receipt\n", "return receipt\n        if (\n"),
        ("        total =", "    <<<<<<< HEAD\n        total ="),
    ],
)
def test_symbol_that_does_not_parse_needs_review_only_meanwhile(scene, old, new):
    story = scene(BEFORE)
    assert "parse" in story.become(BEFORE.replace(old, new)).expect("NEEDS_REVIEW billing.py::charge")["reason"]
    story.become(BEFORE).expect("ACTIVE 1.0")


@pytest.mark.parametrize("tail", ["\0", "#" * 2_100_000], ids=["binary", "oversized"])
def test_file_that_cannot_be_read_is_not_taken_for_deleted(scene, repo, tail):
    story = scene(BEFORE)
    repo.write({"billing.py": repo.read("billing.py") + tail})
    assert "cannot be read" in story.expect("NEEDS_REVIEW billing.py::charge")["reason"]
    repo.write({"billing.py": None})
    story.expect("ORPHANED")
    story.become(BEFORE).expect("ACTIVE 1.0")


def test_error_elsewhere_in_the_file_hides_nothing(scene):
    broken = BEFORE.replace("order.id)", "order.id,,)")
    story = scene(BEFORE)
    story.become(broken).expect("ACTIVE 1.0")
    story.become(broken.replace("retries=0", "retries=1")).expect("NEEDS_REVIEW")
    story.become(BEFORE).expect("NEEDS_REVIEW")


def test_code_that_never_parsed_is_still_judged(scene):
    never = BEFORE.replace("retries=0", "retries=0,,")
    story = scene(never)
    story.become(never.replace("amount", "price")).expect("NEEDS_REVIEW")
    story.verify()
    story.expect("ACTIVE")
