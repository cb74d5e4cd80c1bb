"""The offline file, its downloads, an import and a verification, in Firefox."""

import time

import pytest

from icn.web import page as page_module
from support.browser import firefox
from support.exchange import by_title, icn_explore, knowledge, make_shop
from support.explorer import saved

ENTER = "\ue007"


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def driver(downloads):
    with firefox(downloads) as started:
        yield started


def until(condition):
    deadline = time.monotonic() + 120  # only so that a hang ends
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def element(driver, selector, text=""):
    return until(lambda: [it for it in driver.find_elements("css selector", selector) if text in it.text])[0]


def go(driver, url):
    driver.navigate(url)
    element(driver, "body[data-ready]")


def download(driver, choice, file):
    element(driver, "#export").click()
    element(driver, "#exports b", choice).click()
    until(lambda: file.exists() and file.stat().st_size and not any(file.parent.glob("*.part")))
    return file


@pytest.mark.parametrize("compress_from", [0, page_module._COMPRESS_FROM], ids=["compressed", "plain"])
def test_the_file_opens_draws_and_searches(driver, shop, monkeypatch, compress_from):
    monkeypatch.setattr(page_module, "_COMPRESS_FROM", compress_from)
    go(driver, saved(shop))
    element(driver, "#search").send_keys(f"never retry{ENTER}")
    element(driver, "[aria-label='Caused by']", "Customers were billed twice")
    colours = """const canvas = document.querySelector("#canvas");
        return new Set(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data).size"""
    until(lambda: driver.execute_script(colours) > 100)
    element(driver, "#inspector .verbs button", "Resolve").click()
    assert element(driver, "#desk pre").text == f"icn memory resolve {by_title(shop)['Never retry']['id']} --human"


def test_every_download_is_whole(driver, downloads, shop, tmp_path):
    go(driver, saved(shop))
    files = {"Markdown": "shop-knowledge.md", "Graph JSON": "shop-graph.json", "Bundle": "shop.icn"}
    for choice, name in files.items():
        target = make_shop(tmp_path / choice)
        icn_explore(target, "import", download(driver, choice, downloads / name))
        assert knowledge(target) == knowledge(shop)
    assert download(driver, "PNG", downloads / "shop-graph.png").read_bytes().startswith(b"\x89PNG")
    go(driver, download(driver, "This page", downloads / "shop-graph.html").as_uri())
    assert "Never retry" in element(driver, "#inspector").text


def test_the_served_page_imports_and_settles(driver, server, shop, tmp_path):
    other = make_shop(tmp_path / "other")
    other.remember("From elsewhere", "send")
    icn_explore(other, "export", "-o", tmp_path / "other.icn")
    go(driver, server.url)
    element(driver, "#import").click()
    element(driver, "#import-file").send_keys(str(tmp_path / "other.icn"))
    element(driver, "#import-report", "From elsewhere")
    assert "From elsewhere" not in by_title(shop)
    element(driver, "#import-confirm").click()
    element(driver, "#import-report", "Imported 1 ")
    assert by_title(shop)["From elsewhere"]["authority"] == "imported"
    element(driver, "#importer [data-close]").click()
    driver.actions.sequence("key", "keyboard").send_keys(f"qv{ENTER}").perform()
    element(driver, "#queue", "Nothing is in doubt")
    assert by_title(shop)["Refunds may repeat"]["anchor_status"] == "ACTIVE"
