"""The explorer, saved or served, and what a person does and sees in it."""

import threading
from contextlib import contextmanager

from icn.web.serving import Server
from icn.web.site import Site
from support.exchange import icn_explore


@contextmanager
def serving(repo):
    with Server(Site(str(repo.root)), 0) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield running
        finally:
            running.shutdown()


def saved(repo, *options):
    file = repo.root.parent / "graph.html"
    icn_explore(repo, "--no-serve", "-o", file, *options)
    return file.as_uri()


def drawn(page, type_):
    return set(page.evaluate("t => explorer.stage.scene.nodes.filter(n => n.type == t).map(n => n.name)", type_))


def count(page, group, name):
    return page.get_by_role("group", name=group).locator("label", has_text=name).locator(".count").inner_text()


def find(page, text):
    page.fill("#search", text)
    page.keyboard.press("Enter")


def position(page, name):
    page.evaluate("() => new Promise(requestAnimationFrame)")
    named = "explorer.graph.nodes.find(n => (n.type == 'folder' ? n.name + '/' : n.name) == name)"
    x, y = page.evaluate(f"name => [{named}.screenX, {named}.screenY]", name)
    return {"x": x, "y": y}


def export(page, choice, folder):
    page.click("#export")
    with page.expect_download() as download:
        page.locator("#exports b").get_by_text(choice, exact=True).click()
    download.value.save_as(folder / download.value.suggested_filename)
    return folder / download.value.suggested_filename


def listed(page, title):
    """The names under one of the inspector's headings."""
    return page.get_by_role("region", name=title, exact=True).locator(".row b").all_inner_texts()


def await_toast(page, text):
    """On a slow machine it may have faded already."""
    page.locator("#toast", has_text=text).wait_for(state="attached")


def reload(page):
    page.reload()
    page.wait_for_selector("body[data-ready]")


def copy_visible(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("#export")
    page.get_by_text("Copy visible").click()
    await_toast(page, "Copied")
    return page.evaluate("navigator.clipboard.readText()")
