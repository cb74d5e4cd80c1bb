"""Every test gets its own data folder and home, and none of the developer's git configuration."""

import os

import pytest

from support.repos import Repo
from support.shop import SHOP


@pytest.fixture(autouse=True)
def data_home(tmp_path_factory, monkeypatch):
    scratch = tmp_path_factory.mktemp("machine").resolve()
    (scratch / "home").mkdir()
    for name in list(os.environ):
        if name.startswith(("GIT_", "XDG_", "CLAUDE_", "CODEX_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(scratch / "home"))
    monkeypatch.setenv("USERPROFILE", str(scratch / "home"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("INFINITE_CODE_HOME", str(scratch / "data"))
    return scratch / "data"


@pytest.fixture
def repo(tmp_path):
    """An empty git repository with no commits."""
    return Repo.create(tmp_path / "project")


@pytest.fixture
def shop(repo):
    """The project of support/shop.py, committed and indexed."""
    repo.write(SHOP).commit("Open the shop")
    repo.call("workspace")
    return repo
