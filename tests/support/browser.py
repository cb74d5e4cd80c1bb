"""Headless Chromium from PATH, and a page that notes every request and error."""

import shutil
from contextlib import contextmanager

from support.optional import missing


@contextmanager
def chromium():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("playwright is not installed")
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program:
        missing("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


class Visit:
    def __init__(self, browser, url, width=1366, height=768, **options):
        self.page = browser.new_page(viewport={"width": width, "height": height}, **options)
        self.requests, self.errors = [], []
        self.page.on("request", lambda sent: sent.url.startswith(("data:", "blob:")) or self.requests.append(sent.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.goto(url)
        self.page.wait_for_selector("body[data-ready]")
