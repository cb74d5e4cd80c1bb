from support.repos import Repo
from support.shop import SHOP


def history(repo, symbol):
    return repo.call("investigate", action="history", symbol=symbol)


def steps(repo, symbol):
    return [(commit["message"], commit["change"]) for commit in history(repo, symbol)["commits"]]


def test_it_follows_a_symbol_through_edits_renames_and_moves(shop):
    shop.replace("shop/gateway.py", "timeout=30", "timeout=60").commit("Wait longer\n\nBanks are slow.\n\nAcked-by: A")
    shop.replace("shop/gateway.py", '"/refund"', '"/undo"').commit("Change a neighbour")
    renamed = shop.replace("shop/gateway.py", "def charge", "def bill").commit("Rename")
    bill, refund = shop.read("shop/gateway.py").split("\n\n\n")
    shop.write({"shop/gateway.py": refund, "shop/billing.py": f"{bill}\n"}).commit("Split")
    shop.git("mv", "shop/billing.py", "billing.py")
    shop.commit("Move the file")
    shop.replace("billing.py", '"/charge"', "'/charge'").commit("Format")
    shop.replace("billing.py", "timeout=60", "timeout=90")

    assert steps(shop, "bill") == [
        ("Format", "reformatted"),
        ("Move the file", "moved"),
        ("Split", "moved"),
        ("Rename", "renamed"),
        ("Wait longer\n\nBanks are slow.", "changed"),
        ("Open the shop", "added"),
    ]
    reply = history(shop, "bill")
    assert (reply["uncommitted"], reply["complete"]) == ("changed", True)
    assert reply["moves"][-1] == {"from": "shop/gateway.py::charge", "to": "shop/gateway.py::bill", "commit": renamed}


def test_an_uncommitted_rename_keeps_the_past(shop):
    shop.replace("shop/gateway.py", "def charge", "def bill")
    assert history(shop, "bill")["uncommitted"] == "renamed"
    assert steps(shop, "bill") == [("Open the shop", "added")]


def test_a_method_outlives_the_renaming_of_its_class(repo):
    methods = "".join(f"    def {name}(self):\n        return self.{name}_of(1, 2)\n\n" for name in ("a", "b", "c"))
    repo.write({"a.py": f"class Old:\n{methods}"}).commit("Add")
    repo.replace("a.py", "Old", "New").commit("Rename")
    assert steps(repo, "New.b") == [("Rename", "moved"), ("Add", "added")]


def test_a_copy_begins_with_its_own_commit(shop):
    shop.write({"shop/copy.py": shop.read("shop/gateway.py")}).commit("Copy")
    assert steps(shop, "shop/copy.py::charge") == [("Copy", "added")]


def test_removing_only_a_decorator_or_a_last_line_is_a_change(repo):
    repo.write({"a.py": "x = 1\n@cached\ndef f():\n    one()\n    two()\n"}).commit("Add")
    repo.replace("a.py", "@cached\n", "").commit("Top")
    repo.replace("a.py", "    two()\n", "").commit("Bottom")
    assert steps(repo, "f") == [("Bottom", "changed"), ("Top", "changed"), ("Add", "added")]


def test_commits_of_a_merged_branch_are_found(shop):
    shop.git("switch", "-qc", "side")
    shop.replace("shop/gateway.py", "timeout=30", "timeout=60").commit("On the side")
    shop.git("switch", "-q", "main")
    shop.replace("shop/gateway.py", '"/refund"', '"/undo"').commit("On main")
    shop.git("merge", "-q", "side", "-m", "Merge")
    assert steps(shop, "charge") == [("On the side", "changed"), ("Open the shop", "added")]


def test_an_overload_has_its_own_history(repo):
    one, two = "  int f(int a) { return a + 1; }\n", "  int f(String s) { return s.length(); }\n"
    repo.write({"A.java": f"class A {{\n{one}}}\n"}).commit("One")
    repo.write({"A.java": f"class A {{\n{one}{two}}}\n"}).commit("Two")
    repo.replace("A.java", "a + 1", "a + 2").commit("Change one")
    assert steps(repo, "A.java:2") == [("Change one", "changed"), ("One", "added")]
    assert steps(repo, "A.java:3") == [("Two", "added")]


def test_a_deleted_symbol_ends_with_the_commit_that_removed_it(shop):
    shop.write({"shop/invoice.py": None})
    assert history(shop, "Invoice.total")["uncommitted"] == "deleted"
    shop.commit("Drop invoices")
    assert steps(shop, "Invoice.total") == [("Drop invoices", "deleted"), ("Open the shop", "added")]


def test_a_file_has_a_history_too(repo):
    repo.write({"notes.txt": "one\ntwo\n"}).commit("Add")
    repo.git("mv", "notes.txt", "log.txt")
    repo.commit("Rename")
    assert steps(repo, "log.txt") == [("Rename", "renamed"), ("Add", "added")]


def test_a_long_history_is_cut_and_says_how_to_go_on(repo):
    for number in range(33):
        repo.write({"a.py": f"LIMIT = {number}\n"}).commit(f"Try {number}")
    assert len(steps(repo, "LIMIT")) == 30
    assert "Left out: older commits (git log " in repo.text("investigate", action="history", symbol="LIMIT")


def test_it_says_when_git_knows_too_little(shop, tmp_path):
    shop.commit("Another")
    shallow = tmp_path / "shallow"
    shop.git("clone", "-q", "--depth=1", shop.root.as_uri(), str(shallow))
    for repo, remark in (
        (Repo(shallow), "shallow clone"),
        (Repo.create(tmp_path / "new").write(SHOP), "no commits yet"),
        (Repo(tmp_path / "plain").write(SHOP), "not a git repository"),
    ):
        assert remark in repo.text("investigate", action="history", symbol="charge")


def test_without_git_the_moves_of_its_memories_are_still_told(tmp_path):
    plain = Repo(tmp_path / "plain").write(SHOP)
    plain.remember("Never retry", "charge")
    plain.replace("shop/gateway.py", "def charge", "def bill")
    assert [move["from"] for move in history(plain, "bill")["moves"]] == ["shop/gateway.py::charge"]


def test_a_long_message_keeps_its_reason_where_the_budget_allows(repo):
    message = "Retry once\n\n" + "What was seen. " * 200 + "Because the bank charges twice."
    repo.write({"a.py": "def charge():\n    return 1\n"}).commit(message)
    assert "the bank charges twice" in repo.text("investigate", action="history", symbol="charge")
    tight = repo.text("investigate", action="history", symbol="charge", budget=400)
    assert "Retry once" in tight
    assert "the bank charges twice" not in tight
