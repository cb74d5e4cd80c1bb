import json
import os
import sysconfig

import pytest

from icn.clients.installer.diagnosis import check_client


@pytest.fixture
def check(project, monkeypatch):
    """Only what is wrong, by label. No agent client is on PATH."""
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"))

    def run(client):
        findings = [finding for finding in check_client(client, project) if finding.warning or not finding.ok]
        assert all(finding.fix for finding in findings)
        return {f.label: f"{'warning' if f.ok else 'failure'}: {f.detail}" for f in findings}

    return run


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_an_unregistered_client_fails(check):
    assert check("claude")["claude server"].startswith("failure: ICN is not registered")


def test_after_setup_only_codex_approval_is_left(setup, check):
    setup()
    assert check("claude") == {}
    assert list(check("codex")) == ["codex hook approval"]
    assert check("codex")["codex hook approval"].startswith("warning: not approved")


def test_the_server_alone_is_a_complete_setup(home, project, check):
    local = {"projects": {project.as_posix(): {"mcpServers": {"memory": {"command": "infinite-code-next"}}}}}
    (home / ".claude.json").write_text(json.dumps(local))

    found = check("claude")
    assert found["claude hooks"].startswith("warning: not installed")
    assert found["claude tools"].startswith("warning: deferred")
    assert len(found) == 2


def test_the_plugin_counts_as_server_and_hooks(home, check):
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text('{"enabledPlugins": {"icn@infinite-code-next": true}}')
    assert check("claude") == {}


@pytest.mark.parametrize(
    ("name", "old", "new", "label", "expected"),
    [
        (".claude/settings.json", '"Stop"', '"Other"', "claude hooks", "warning: missing for Stop"),
        (".claude/settings.json", "{\n  ", '{"disableAllHooks": true,\n  ', "claude hooks", "warning: turned off"),
        (".claude/settings.json", '"command": "', '"command": "/gone', "claude hooks", "was not found"),
        (".claude/settings.json", " hook", " hook --data /elsewhere", "claude data folder", "failure: different"),
        (".claude.json", "infinite-code-next", "gone", "claude server", "was not found"),
        (".claude.json", "{", "{,", "claude settings", "failure: cannot parse"),
    ],
)
def test_names_what_was_broken_after_setup(setup, home, check, name, old, new, label, expected):
    setup()
    text = (home / name).read_text()
    (home / name).write_text(text.replace(old, new, 1))
    assert expected in check("claude")[label]


def test_codex_hides_the_data_variable_from_a_server_unless_told_to_pass_it(setup, home, check, monkeypatch):
    setup()
    monkeypatch.setenv("INFINITE_CODE_HOME", str(home / "data"))
    assert "codex data folder" not in check("codex")

    edit(home / ".codex/config.toml", "env_vars", "# env_vars")
    assert f"the hooks {os.path.realpath(home / 'data')}" in check("codex")["codex data folder"]


def test_codex_project_settings_need_trust(setup, check):
    setup("--project")
    assert "until the project is trusted" in check("codex")["codex server"]
