"""Take the explorer's screenshots for the docs: `python benchmarks/explorer_pictures.py assets`.

The sample memories are recorded on one release of Flask, which is then upgraded, so each diff is a real one.
Needs playwright, and chromium on PATH.
"""

import argparse
import shutil
from pathlib import Path

from harness import release, scratch_release

from support.browser import Visit, chromium
from support.explorer import serving

BEFORE, AFTER = "3.0.3", "3.1.2"
SIGNER = "SecureCookieSessionInterface.get_signing_serializer"
STORY = [  # each is caused by the one before it
    ("incident", "A leaked secret key let anyone forge a session"),
    ("failed_attempt", "Changing only the salt left the leaked key in use"),
    ("decision", "Replace the key, and accept that everyone is logged out"),
]
RULE = {
    "summary": "A session is accepted only if the current `SECRET_KEY` signed it",
    "reasoning": "Replacing the key is how a leak is ended, so no older key may open a cookie.",
    "kind": "invariant",
    "severity": "critical",
    "tests": ["test_missing_session"],
}
SAMPLES = [
    ("invariant", "Flask.open_resource", "Package resources are opened for reading only"),
    ("warning", "Flask.create_url_adapter", "With `SERVER_NAME` set, requests for any other host get a 404"),
    ("decision", "cli.py::load_dotenv", "An env file given with `-e` never overrides `.env`"),
    ("invariant", "SecureCookieSessionInterface.save_session", "Any response that read the session varies by cookie"),
    ("security", "SecureCookieSessionInterface.open_session", "A bad signature gives an empty session, not an error"),
    ("security", "helpers.py::send_from_directory", "A path from the client goes through here, never `send_file`"),
    ("invariant", "Flask.wsgi_app", "The request context is popped whatever the view raises"),
    ("invariant", "Flask.do_teardown_request", "Teardown functions run in reverse order of registration"),
    ("warning", "Flask.handle_exception", "In debug and testing, errors are raised again instead of handled"),
    ("decision", "Flask.ensure_sync", "An async view runs in a loop of its own, so that WSGI stays the interface"),
    ("contract", "Flask.make_response", "A view may return a dict or a list, which becomes JSON"),
    ("invariant", "RequestContext.push", "The session is opened before the URL is matched"),
    ("invariant", "AppContext.pop", "Contexts are popped in the reverse order of their pushes"),
    ("warning", "Config.from_object", "Only upper-case attributes are loaded"),
    ("security", "Config.from_pyfile", "The file is executed, so it must never come from a user"),
    ("rationale", "sessions.py::_lazy_sha1", "SHA-1 is looked up late, since FIPS builds may lack it"),
    ("invariant", "App._check_setup_finished", "No route may be added after the first request"),
    ("security", "App.select_jinja_autoescape", "HTML, XML and SVG templates are escaped by default"),
    ("warning", "Blueprint.register", "A blueprint needs a new name each time that it is registered"),
    ("decision", "DefaultJSONProvider.dumps", "Keys are sorted by default, so that responses cache well"),
    ("contract", "TaggedJSONSerializer.dumps", "Tuples, bytes and dates survive a round trip through a session"),
    ("performance", "View.as_view", "A view is built anew for each request unless it opts out"),
    ("convention", "logging.py::create_logger", "Add a handler only if none would handle the level"),
]


def record_and_upgrade(repo):
    """Returns the id of the rule that the pictures are about."""
    causes = []
    for kind, summary in STORY:
        causes = [repo.remember(summary, "SecureCookieSessionInterface.salt", kind=kind, caused_by=causes)]
    rule = repo.call("record", symbols=[SIGNER], caused_by=causes, **RULE)["memories"][0]["id"]
    for kind, symbol, summary in SAMPLES:
        repo.remember(summary, symbol, kind=kind)
    repo.remember("Never unpickle", kind="security", applies_to=["src/"], forbid="pickle.loads($$$)")
    shutil.copytree(release("flask", AFTER), repo.root, dirs_exist_ok=True)
    repo.commit(f"flask {AFTER}")
    return rule


def take_pictures(url, rule, folder):
    with chromium() as browser:
        page = Visit(browser, url, 1440, 900, reduced_motion="reduce", color_scheme="dark").page

        def take(name):
            page.wait_for_function("!explorer.stage.layout.moving")
            page.screenshot(path=folder / name)

        take("explorer.png")
        page.goto(f"{url}#{rule}")
        page.wait_for_selector("#inspector h2")
        take("explorer-selection.png")
        page.emulate_media(color_scheme="light")
        page.keyboard.press("q")
        take("explorer-review.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with scratch_release("flask", BEFORE) as repo:
        rule = record_and_upgrade(repo)
        with serving(repo) as server:
            take_pictures(server.url, rule, folder)


if __name__ == "__main__":
    main()
