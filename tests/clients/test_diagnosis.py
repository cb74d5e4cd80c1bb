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


@pytest.mark.parametrize("client", ["copilot", "opencode", "cursor", "vscode", "windsurf"])
def test_knows_every_client(setup, check, client):
    assert check(client)[f"{client} server"].startswith("failure: ICN is not registered")
    setup("--client", client)
    assert check(client) == {}


def test_opencodes_plugin_must_run_a_program_that_exists(setup, home, check):
    setup("--client", "opencode")
    edit(home / ".config/opencode/plugins/icn.js", 'COMMAND = "', 'COMMAND = "/gone')
    assert "was not found" in check("opencode")["opencode hooks"]


def test_headless_gemini_needs_the_users_trust(setup, home, check):
    assert '"trust": true' in setup("--client", "gemini")
    assert "`gemini -p` hides them" in check("gemini")["gemini tools"]

    edit(home / ".gemini/settings.json", '"icn": {', '"icn": {"trust": true,')
    setup("--client", "gemini")
    assert check("gemini") == {}


@pytest.mark.parametrize(("scope", "folder"), [([], ".codex"), (["--project"], "project")])
def test_an_override_that_hides_the_block_fails_until_setup_runs_again(setup, home, check, scope, folder):
    setup("--client", "codex", *scope)
    override = home / folder / "AGENTS.override.md"
    override.write_text("Mine\n")
    assert check("codex")["codex instructions"].startswith(f"failure: {override} hides the block")

    setup("--client", "codex", *scope)
    assert "codex instructions" not in check("codex")
    setup("--remove", *scope)
    assert override.read_text() == "Mine\n"


def test_a_claude_md_of_setups_own_that_turns_off_agents_md_is_named(setup, project, check):
    setup("--project", "--client", "claude")
    (project / "AGENTS.md").write_text("# Ours\n")
    assert "turns off the team's AGENTS.md" in check("claude")["claude instructions"]


@pytest.mark.skipif(os.name == "nt", reason="needs sh")
def test_a_program_of_the_repository_is_not_run_for_a_client(setup, project, check, monkeypatch):
    setup()
    (project / "codex").write_text("#!/bin/sh\n: > ran\n")
    (project / "codex").chmod(0o755)
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")  # as Windows always searches
    assert "not approved" in check("codex")["codex hook approval"]
    assert not (project / "ran").exists()
