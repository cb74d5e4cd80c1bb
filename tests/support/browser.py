"""Headless Chromium and Firefox from PATH, and a page that notes every request and error."""

import os
import shutil
from contextlib import contextmanager

from support.optional import missing


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(f"{names[0]} is not installed")


@contextmanager
def chromium():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("playwright is not installed")
    program = _program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def firefox(folder):
    """It saves downloads in the folder. Mozilla's own driver, since playwright needs a Firefox of its own making."""
    try:
        from marionette_driver.marionette import Marionette
    except ImportError:
        missing("marionette-driver is not installed")
    program = os.path.realpath(_program("firefox-esr", "firefox"))
    prefs = {"browser.download.folderList": 2, "browser.download.dir": str(folder), "ui.prefersReducedMotion": 1}
    driver = Marionette(bin=program, app="fxdesktop", port=0, headless=True, prefs=prefs, gecko_log=str(folder))
    try:
        driver.start_session()
        driver.set_window_rect(width=1366, height=768)
        yield driver
    finally:
        driver.cleanup()


class Visit:
    def __init__(self, browser, url, width=1366, height=768, **options):
        self.page = browser.new_page(viewport={"width": width, "height": height}, **options)
        self.requests, self.errors = [], []
        self.page.on("request", lambda sent: sent.url.startswith(("data:", "blob:")) or self.requests.append(sent.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.goto(url)
        self.page.wait_for_selector("body[data-ready]")
