import pytest

from icn.code.words import split_words
from icn.errors import IcnError
from support.searching import found, recalled

PROJECT = """
    #: auth/session.py
    import subprocess


    def refresh_token(session):
        return session.renew()


    def launch(command):
        return subprocess.run(command)


    def reanchor(memory):
        return memory.place


    def follow(memory):
        # Re-index what has moved.
        return memory.file


    def pay(order):
        # 支付失败时不要重试
        return order.bill()


    def stock(shelf):
        # 在庫を確認する
        return shelf.count


    def authenticate(user):
        return user.password
    #: web/client.ts
    export function accessKey(user: User) {
      return user.key
    }
"""


@pytest.fixture
def project(repo):
    return repo.write(PROJECT)


@pytest.mark.parametrize(
    ("query", "symbol"),
    [
        ("refreshToken", "refresh_token"),
        ("REFRESH_TOKEN", "refresh_token"),
        ("refreshing the tokens", "refresh_token"),
        ("access_key", "accessKey"),
        ("re-anchor", "reanchor"),
        ("reindex", "follow"),
        ("authent", "authenticate"),
        ("authenticat", "authenticate"),
        ("athenticate", "authenticate"),
        ("luanch", "launch"),
        ("重试", "pay"),
        ("支付失败怎么办", "pay"),
        ("在庫", "stock"),
    ],
)
def test_code_is_found_in_another_spelling(project, query, symbol):
    assert found(project, query)[0] == symbol


def test_a_misspelt_word_finds_the_code_that_uses_it(project):
    assert "launch" in found(project, "subproces")


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Never re-anchor twice", "reanchor"),
        ("Never reanchor twice", "re-anchor"),
        ("The idleTimeout is final", "idle_timeout"),
        ("退款必须先记账", "记账"),
        ("Webhooks arrive twice", "webhoks"),
    ],
)
def test_a_memory_is_found_in_another_spelling(shop, text, query):
    memory = shop.remember(text)
    assert recalled(shop, query) == [memory]


def test_only_a_word_with_no_hit_is_taken_for_a_typo(repo):
    repo.write({"a.py": "def parse(): pass\ndef pause(): pass\ndef parse_all(): pass\n"})
    reply = repo.call("investigate", query="pause")
    assert ([capsule["symbol"] for capsule in reply["capsules"]], reply["corrections"]) == (["pause"], {})
    assert "for 'pausr'" in repo.text("investigate", query="pausr")


def test_an_exact_match_comes_before_a_prefix(repo):
    repo.write({"a.py": "def authorize(): pass\ndef auth(): pass\n"})
    assert found(repo, "auth") == ["auth", "authorize"]


@pytest.mark.parametrize("syntax", ['"', "*", "NEAR(", "AND OR NOT", "title:", "^", "-", "'; --", "{", "\0", "%_\\"])
def test_no_character_is_syntax(shop, syntax):
    memory = shop.remember("A refund needs the receipt", "refund")
    assert found(shop, f"{syntax} refund {syntax}")[0] == "refund"
    assert memory in recalled(shop, f"{syntax} refund {syntax}")
    assert "No code or memory matches" in shop.text("investigate", query=syntax)


def test_an_empty_or_huge_query_is_refused_by_name(shop):
    with pytest.raises(IcnError, match="query is empty"):
        found(shop, "  \n")
    with pytest.raises(IcnError, match="100"):
        found(shop, "refund " * 20_000)


@pytest.mark.parametrize("filler", ["a", "a.", "a/", "<!--", "a-", "aB", "é ", " ", "what x "])
def test_a_long_paste_of_anything_is_answered(shop, filler):
    assert "refund" in found(shop, "refund " + filler * (60_000 // len(filler)))


@pytest.mark.parametrize("key", ["ghp_" + "a1B2" * 9, "AKIA" + "QWERTYUIOPASDFGH", "kT9xQ2mZ7vLp4RwN8bYc"])
def test_a_key_is_no_word_but_a_long_name_and_a_commit_are(key):
    assert split_words(f"send('{key}')").split() == ["send"]
    assert "ConvertUTF8ToUTF16String" in split_words("ConvertUTF8ToUTF16String")
    assert "9fceb02d0ae598e95dc970b7" in split_words("reverted in 9fceb02d0ae598e95dc970b7")
