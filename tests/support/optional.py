"""What a test needs beyond Python and git: without it the test skips, but in CI it fails."""

import os

import pytest


def missing(reason):
    (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)(reason)
