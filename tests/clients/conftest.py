from pathlib import Path

import pytest
from click.testing import CliRunner

from icn.cli.setup import command


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home folder, with no variable that points a client or ICN elsewhere."""
    folder = tmp_path / "user"
    folder.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "INFINITE_CODE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("COPILOT_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("LOCALAPPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):  # platformdirs asks Windows itself otherwise
        monkeypatch.setenv(name, str(folder / "AppData/Local"))
    assert Path.home() == folder
    return folder


@pytest.fixture
def project(home, monkeypatch):
    folder = home / "project"
    (folder / ".git").mkdir(parents=True)
    (folder / ".git/HEAD").write_text("ref: refs/heads/main\n")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def setup(project):
    def run(*arguments, exit_code=0):
        result = CliRunner().invoke(command, arguments, catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result.output

    return run
