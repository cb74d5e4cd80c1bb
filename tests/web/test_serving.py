import http.client
import json
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from icn.errors import IcnError
from support.exchange import by_title, icn_explore, knowledge

PROJECT = Path(__file__).parents[2]
EXPLORE = [sys.executable, "-c", "from icn.launch import explorer; explorer()"]


def ask(server, method="GET", path="/", body=None, **headers):
    with closing(http.client.HTTPConnection(*server.server_address)) as connection:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_the_command_serves_the_page_and_leaves_the_checkout_alone(shop):
    before = shop.git("status", "--porcelain")
    with subprocess.Popen(EXPLORE, cwd=shop.root, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            with build_opener(ProxyHandler({})).open(url) as response:
                assert b"Never retry" in response.read()
        finally:
            process.terminate()
    assert shop.git("status", "--porcelain") == before


def test_only_the_loopback_host_is_answered(server):
    port = server.server_address[1]
    assert ask(server, Host=f"localhost:{port}")[0] == 200
    for host in ("example.com", f"example.com:{port}", "127.0.0.1.example.com", ""):
        status, body = ask(server, Host=host)
        assert (status, "Never retry" in body) == (403, False)


def test_no_file_is_served(server):
    assert [ask(server, path=path)[0] for path in ("/shop/billing.py", "/../shop/billing.py")] == [404, 404]


def test_another_origin_cannot_write(server):
    port = server.server_address[1]
    origins = ["https://example.com", "null", "http://127.0.0.1", f"http://localhost:{port}"]
    for headers in [{}, *({"Origin": origin} for origin in origins)]:
        assert {ask(server, "POST", path, **headers)[0] for path in ("/preview", "/import", "/settle")} == {403}


def test_a_bad_request_to_settle_is_explained_and_changes_nothing(server, shop):
    before, rule = knowledge(shop), by_title(shop)["Never retry"]["id"]
    for body, said in [
        ("{", "Nothing changed"),
        ({"action": "erase", "seen": {rule: ""}}, "action"),
        ({"action": "resolve", "seen": {}}, "seen"),
        ({"action": "resolve", "seen": {rule: "guessed"}}, "Look again"),
        ({"action": "resolve", "seen": {"unknown": ""}}, "Look again"),
    ]:
        sent = body if isinstance(body, str) else json.dumps(body)
        answer = json.loads(ask(server, "POST", "/settle", sent, Origin=server.url.rstrip("/"))[1])
        assert (answer["changes"], said in answer["text"]) == (0, True), answer["text"]
    assert knowledge(shop) == before


def test_a_reload_shows_what_was_recorded_and_edited_since(server, shop):
    assert "Fresh" not in ask(server)[1]
    shop.remember("Fresh", "send")
    assert "Fresh" in ask(server)[1]
    shop.replace("shop/billing.py", "retries=9", "retries=42")
    assert "retries=42" in ask(server)[1]


def test_a_busy_port_is_named(server, shop):
    port = server.server_address[1]
    with pytest.raises(IcnError, match=f"Port {port} is already in use"):
        icn_explore(shop, "--port", port)


def test_the_page_and_the_assets_have_one_mark():
    assert (PROJECT / "assets/mark.svg").read_bytes() == (PROJECT / "src/icn/web/mark.svg").read_bytes()
