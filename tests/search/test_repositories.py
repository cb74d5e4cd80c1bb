import pytest

from icn.errors import IcnError
from support.repos import Repo
from support.searching import rule


@pytest.fixture
def bank(tmp_path):
    source = "def settle(amount):\n    return ledger.book(amount)\n\n\ndef audit_trail():\n    return []\n"
    repo = Repo.create(tmp_path / "bank").write({"api.py": source})
    repo.commit("Open the bank")
    repo.call("workspace")
    return repo


@pytest.fixture
def contract(shop, bank):
    tie = {"repo": "bank", "entity": "settle", "kind": "CONSUMES_CONTRACT"}
    return shop.remember("We send whole cents", "charge", kind="contract", contracts_with=[tie])


def test_roots_are_searched_under_one_budget(shop, bank):
    roots = [str(shop.root), str(bank.root)]
    reply = shop.call("investigate", query="amount", roots=roots)
    assert {(c["root"], c["symbol"]) for c in reply["capsules"]} == {(roots[0], "charge"), (roots[1], "settle")}
    assert len(shop.text("investigate", query="amount", roots=roots, budget=100)) <= 400
    more = shop.call("investigate", action="expand", investigation_id=reply["investigation_id"], focus="settle")
    assert "ledger.book" in more["capsules"][0]["source"]


def test_the_best_root_comes_first(shop, bank):
    reply = shop.call("investigate", query="book the amount in the ledger", roots=[str(bank.root)])
    assert reply["capsules"][0]["symbol"] == "settle"


def test_symbol_answers_from_the_one_root_that_has_it(shop, bank):
    ask = {"action": "symbol", "roots": [str(bank.root)]}
    reply = shop.call("investigate", symbol="settle", **ask)
    assert (reply["root"], reply["path"]) == (str(bank.root), "api.py")
    with pytest.raises(IcnError, match=r"bank: 'setle'.*settle"):
        shop.call("investigate", symbol="setle", **ask)
    shop.write({"own.py": "def settle():\n    pass\n"})
    with pytest.raises(IcnError, match=r"several roots.*own\.py:1.*api\.py:1"):
        shop.call("investigate", symbol="settle", **ask)


@pytest.mark.parametrize("action", ["why", "history", "change", "verify"])
def test_an_action_on_one_checkout_does_not_ignore_roots(repo, action):
    with pytest.raises(IcnError, match="Give it as root"):
        repo.call("investigate", action=action, symbol="settle", roots=["../bank"])


def test_a_missing_root_is_reported_and_the_others_answer(shop, tmp_path):
    gone = str(tmp_path / "gone")
    reply = shop.call("investigate", query="refund", roots=[gone, str(shop.root)])
    assert reply["capsules"][0]["symbol"] == "refund"
    assert f"{gone} was not searched" in reply["notes"][0]
    with pytest.raises(IcnError, match="was not searched"):
        Repo(gone).call("investigate", query="refund", roots=[gone])


def test_a_contract_is_followed_to_the_other_side_only_when_asked(shop, bank, contract):
    theirs = rule(bank, "Never book twice", "settle")
    assert theirs not in shop.text("investigate", query="charge")
    (side,) = shop.call("investigate", query="charge", cross_repos=True)["contracts"]
    assert (side["direction"], side["state"], side["code"]["symbol"]) == ("outgoing", "PRESENT", "settle")
    assert [memory["id"] for memory in side["memories"]] == [theirs]
    assert shop.call("investigate", query="Invoice", cross_repos=True)["contracts"] == []


def test_a_contract_is_followed_back_from_the_side_that_did_not_record_it(bank, contract):
    reply = bank.call("investigate", query="ledger", cross_repos=True)
    assert [(side["direction"], side["repo"]) for side in reply["contracts"]] == [("incoming", "project")]
    assert [memory["id"] for memory in reply["memories"]] == [contract]
    assert bank.call("investigate", query="audit_trail", cross_repos=True)["contracts"] == []


def test_a_dossier_follows_contracts_too(bank, contract):
    assert contract in bank.text("investigate", action="symbol", symbol="settle", cross_repos=True)


def test_a_missing_repository_gives_what_was_last_known(shop, bank, contract):
    theirs = rule(bank, "Never book twice", "settle")
    bank.root.rename(bank.root.with_name("elsewhere"))
    text = shop.text("investigate", query="charge", cross_repos=True)
    assert "MISSING" in text and theirs in text and "unverifiable_contract" in text


def test_a_repository_never_seen_here_is_named(shop):
    shop.remember("Cents", "charge", kind="contract", contracts_with=[{"repo": "mint", "entity": "coin"}])
    (side,) = shop.call("investigate", query="charge", cross_repos=True)["contracts"]
    assert (side["repo"], side["state"]) == ("mint", "UNKNOWN")


def test_a_resolved_contract_is_not_followed(shop, bank, contract):
    shop.call("memory", action="resolve", memory_id=contract)
    assert bank.call("investigate", query="settle", cross_repos=True)["contracts"] == []
