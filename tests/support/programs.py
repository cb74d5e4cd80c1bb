"""A test that needs more than Python and git skips without it, but never in CI."""

import os

import pytest


def missing(what):
    (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)(f"{what} is not installed")
