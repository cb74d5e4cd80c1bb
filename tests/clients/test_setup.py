import json
import os
import shutil
import tomllib
from pathlib import Path

import pytest

from icn import __version__
from icn.clients.adapter import all_clients
from icn.clients.installer.instructions import BLOCK
from icn.clients.installer.json_text import JsonDocument

CLIENTS = all_clients()
CLAUDE, CODEX = CLIENTS["claude"], CLIENTS["codex"]
SOURCE = Path(__file__).parents[2]
EVERY_CLIENT = [word for client in CLIENTS for word in ("--client", client)]
OWN_HOOK = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}], "PreToolUse": [ ]}}'
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes and links")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def tree(folder):
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mode) for path in folder.rglob("*")}


def load(path):
    text = path.read_text("utf-8-sig")
    return tomllib.loads(text) if path.suffix == ".toml" else json.loads(text)


def test_registers_both_clients_with_tools_that_are_not_deferred(setup, home):
    setup()

    claude = load(home / ".claude.json")["mcpServers"]["icn"]
    codex = load(home / ".codex/config.toml")["mcp_servers"]["icn"]
    assert claude["alwaysLoad"] and "deferred" in codex["omit_tools_from"]
    assert Path(claude["command"]).is_file() and claude["command"] == codex["command"]
    assert list(load(home / ".claude/settings.json")["hooks"]) == list(CLAUDE.hook_events)
    assert "PostToolUse" in load(home / ".codex/hooks.json")["hooks"]
    assert (home / ".claude/CLAUDE.md").read_text() == (home / ".codex/AGENTS.md").read_text() == BLOCK + "\n"


@pytest.mark.parametrize("scope", [[], ["--project"]])
def test_repeats_without_change_and_removes_every_trace(setup, home, scope):
    before = tree(home)
    setup(*EVERY_CLIENT, *scope)
    after = tree(home)

    assert setup(*EVERY_CLIENT, *scope).count("already set up") == len(CLIENTS)
    assert tree(home) == after
    setup("--remove", *scope)
    assert tree(home) == before


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".claude.json", '{\n    "theme": "dunkel ü",\n    "mcpServers": {\n        "db": {"command": "db"}\n    }\n}'),
        (".claude.json", '{"n":1.50,"mcpServers":{}}\n'),
        (".claude.json", '{\n\t"mcpServers": {\n\n\t}\n}\n\n'),
        (".claude.json", '{"mcpServers": {"icn": {"command": "uvx", "args": ["infinite-code-next"]}}}'),
        (".claude.json", "{ }"),
        (".claude.json", ""),
        (".claude/settings.json", OWN_HOOK),
        (".claude/settings.json", OWN_HOOK.replace("say done", "icn hook")),
        (".claude/CLAUDE.md", "# Mine\n\nBe brief."),
        (".claude/CLAUDE.md", "# Mine\r\nmixed\nline ends\r\n\n"),
        (".codex/config.toml", 'model = "x"  # mine\n\n[mcp_servers.db]\ncommand = "db"\n\n# about tui\n[tui]\na = 1'),
        (".codex/config.toml", "mcp_optional_startup_grace_ms = 5000\n"),
        (".codex/config.toml", 'mcp_servers.db.command = "db"\nmodel = "x"\n'),
        (".codex/config.toml", 'mcp_servers = {db = {command = "db"}}\n'),
        (".codex/config.toml", 'note = """\n[mcp_servers.icn]\n"""\n[mcp_servers]\n'),
        (".codex/config.toml", '[mcp_servers.icn]\ncommand = "mine"\n\n[mcp_servers.icn.env]\nA = "b"\n'),
        (".gemini/settings.json", '{\n  // mine\n  "a": "http://x", /* b */\n  "b": 1 // last\n}\n'),
        ("project/.vscode/mcp.json", '{\n  "servers": {\n    "db": {"command": "db"}, // mine\n  },\n}\n'),
        ("project/.vscode/mcp.json", '{"inputs": [] // none\n}'),
    ],
)
@pytest.mark.parametrize("windows", [False, True], ids=["plain", "bom-crlf"])
def test_remove_restores_the_users_bytes(setup, home, name, text, windows):
    write(home, {name: "\ufeff" + text.replace("\n", "\r\n") if windows else text})
    before = tree(home)

    setup(*EVERY_CLIENT)
    changed = (home / name).read_bytes()
    assert changed != before[home / name][0]
    if windows and "\n" in text:
        assert changed.startswith(b"\xef\xbb\xbf") and changed.count(b"\n") == changed.count(b"\r\n")

    setup("--remove")
    assert tree(home) == before


def test_keeps_the_users_own_server_command_and_gives_hooks_its_data_folder(setup, home):
    write(home, {".codex/config.toml": '[mcp_servers.icn]\ncommand = "mine"\nenv = {INFINITE_CODE_HOME = "/my data"}'})
    setup("--client", "codex")

    assert load(home / ".codex/config.toml")["mcp_servers"]["icn"]["command"] == "mine"
    assert "/my data" in load(home / ".codex/hooks.json")["hooks"]["Stop"][0]["hooks"][0]["command"]


def test_remove_keeps_what_was_added_after_setup(setup, home):
    setup()
    settings = load(home / ".claude/settings.json")
    settings["hooks"]["Stop"][0]["hooks"].append({"type": "command", "command": "say done"})
    write(home, {".claude/settings.json": json.dumps(settings | {"model": "x"})})
    for name in (".codex/config.toml", ".codex/AGENTS.md"):
        write(home, {name: (home / name).read_text() + "\n# mine\n[tui]\na = 1\n"})

    setup("--remove")

    stop = [{"hooks": [{"type": "command", "command": "say done"}]}]
    assert load(home / ".claude/settings.json") == {"hooks": {"Stop": stop}, "model": "x"}
    assert (home / ".codex/config.toml").read_text().strip() == "# mine\n[tui]\na = 1"
    assert (home / ".codex/AGENTS.md").read_text() == "# mine\n[tui]\na = 1\n"


def test_another_data_folder_updates_server_and_hooks_in_place(setup, home, monkeypatch):
    for name in ("first", "second"):
        monkeypatch.setenv("INFINITE_CODE_HOME", str(home / name))
        setup()

    assert load(home / ".codex/config.toml")["mcp_servers"]["icn"]["env"] == {"INFINITE_CODE_HOME": str(home / name)}
    (group,) = load(home / ".codex/hooks.json")["hooks"]["Stop"]
    assert group["hooks"][0]["command"].endswith("second")


@pytest.mark.parametrize(
    ("client", "name", "text"),
    [
        ("claude", ".claude/settings.json", '{"hooks": '),
        ("claude", ".claude/settings.json", "{} // Claude Code allows no comments"),
        ("claude", ".claude/settings.json", '{"hooks": {"Stop": {}}}'),
        ("claude", ".claude.json", "[]"),
        ("claude", ".claude.json", "{}".encode("utf-16")),
        ("claude", ".claude/CLAUDE.md", "<!-- icn:begin -->\nmy own text, and no end marker"),
        ("codex", ".codex/config.toml", "model = "),
        ("codex", ".codex/config.toml", "mcp_servers = 3"),
    ],
)
def test_a_file_that_does_not_parse_leaves_the_whole_client_alone(setup, home, client, name, text):
    write(home, {name: text})
    before = tree(home)

    assert str(home / name) in setup("--client", client, exit_code=1)
    assert tree(home) == before


def test_dry_run_shows_the_changes_and_writes_nothing(setup, home):
    before = tree(home)
    assert "[mcp_servers.icn]" in setup("--dry-run")
    assert tree(home) == before


def test_committed_files_hold_no_machine_path_and_a_teammate_can_remove_them(setup, home, project, monkeypatch):
    monkeypatch.setenv("INFINITE_CODE_HOME", str(home / "data"))
    setup(*EVERY_CLIENT, "--project")

    assert load(project / ".mcp.json")["mcpServers"]["icn"] == {"command": "infinite-code-next", "alwaysLoad": True}
    assert not [path for path in project.rglob("*.[jt]*") if "/" in path.read_text()]

    clone = shutil.copytree(project, home / "clone")
    setup("--project", "--remove", "--client", "claude", "--root", str(clone))
    assert not [name for name in (".mcp.json", "CLAUDE.md", ".claude/settings.json") if (clone / name).exists()]


def test_a_shared_instruction_file_keeps_its_block_until_the_last_client_goes(setup, project):
    setup("--project", "--client", "codex", "--client", "cursor")
    setup("--project", "--client", "codex", "--remove")
    assert BLOCK in (project / "AGENTS.md").read_text()
    setup("--client", "cursor", "--remove")
    assert not (project / "AGENTS.md").exists()


def test_remove_leaves_a_server_that_setup_did_not_register(setup, home):
    write(home, {".claude.json": '{"mcpServers": {"icn": {"command": "infinite-code-next"}}}'})
    before = tree(home)
    setup("--remove")
    assert tree(home) == before


@posix_only
def test_writes_through_a_dotfile_link_and_keeps_its_mode(setup, home):
    write(home, {"dotfiles/claude.json": '{"a": 1}'})
    (home / "dotfiles/claude.json").chmod(0o640)
    (home / ".claude.json").symlink_to("dotfiles/claude.json")
    setup()

    assert (home / ".claude.json").is_symlink()
    assert "icn" in load(home / "dotfiles/claude.json")["mcpServers"]
    assert (home / "dotfiles/claude.json").stat().st_mode & 0o777 == 0o640


@posix_only
def test_refuses_a_committed_link_that_leaves_the_repository(setup, home, project):
    write(home, {"notes.md": "mine"})
    (project / "CLAUDE.md").symlink_to(home / "notes.md")
    assert "leads out" in setup("--project", "--client", "claude", exit_code=1)
    assert (home / "notes.md").read_text() == "mine"


@posix_only
def test_refuses_a_committed_link_into_gits_own_folder(setup, project):
    write(project, {".git/hooks/pre-commit": "#!/bin/sh\n"})
    (project / "CLAUDE.md").symlink_to(".git/hooks/pre-commit")
    assert "leads out" in setup("--project", "--client", "claude", exit_code=1)
    assert (project / ".git/hooks/pre-commit").read_text() == "#!/bin/sh\n"


@posix_only
@pytest.mark.parametrize(("link", "file"), [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")])
def test_a_second_setup_keeps_a_linked_file_that_holds_only_the_block(setup, repo, link, file):
    repo.write({"api/AGENTS.md": "# Ours\n", file: f"{BLOCK}\n"})
    (repo.root / link).symlink_to(file)
    setup("--project", "--client", "claude", "--root", str(repo.root))
    assert repo.read(link) == f"{BLOCK}\n"


@pytest.mark.parametrize("again", [[], ["--remove"]])
def test_a_plugin_that_the_user_put_in_the_place_of_setups_stays(setup, project, again):
    setup("--project", "--client", "opencode")
    write(project, {".opencode/plugins/icn.js": "// my own\n"})
    setup("--project", "--client", "opencode", *again, exit_code=0 if again else 1)
    assert (project / ".opencode/plugins/icn.js").read_text() == "// my own\n"


@pytest.mark.parametrize(
    "text", ['{ // mine\n"icn": 1, "db": 2\n}', '{"db": 2, // mine\n"icn": 1}', '{ /* a */ // mine\n"icn": 1,"db": 2}']
)
def test_a_comment_swallows_nothing_when_an_entry_is_taken_out(text):
    document = JsonDocument(text, lenient=True)
    document.delete(("icn",))
    assert document.data == {"db": 2} and "// mine" in document.text


@pytest.mark.parametrize("theirs", ["AGENTS.md", "api/AGENTS.md"])
def test_makes_no_claude_md_that_would_turn_off_the_teams_agents_md(setup, home, repo, theirs):
    repo.write({theirs: "# Ours\n"}).commit()
    setup("--project", "--client", "claude", "--root", str(repo.root))
    assert BLOCK in repo.read("AGENTS.md") and not (repo.root / "CLAUDE.md").exists()

    setup("--project", "--remove", "--root", str(repo.root))
    assert not repo.git("status", "--porcelain")


def test_makes_no_agents_md_that_would_hide_claude_md_from_opencode(setup, project):
    write(project, {"CLAUDE.md": "# Ours\n"})
    setup("--project", "--client", "opencode")
    assert BLOCK in (project / "CLAUDE.md").read_text() and not (project / "AGENTS.md").exists()


@posix_only
def test_a_claude_md_that_links_to_agents_md_gets_one_block(setup, project):
    write(project, {"AGENTS.md": "# Ours\n"})
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    before = tree(project)
    setup("--project")
    assert (project / "AGENTS.md").read_text() == f"# Ours\n\n{BLOCK}\n"
    setup("--project", "--remove")
    assert tree(project) == before


def write_as_first_released(project):
    """What `icn setup --project --client claude` of the first release committed."""
    handlers = [{"type": "command", "command": "icn hook", "timeout": 10}]
    hooks = {name: [{"hooks": handlers}] for name in CLAUDE.hook_events}
    hooks["PreToolUse"][0]["matcher"] = "^(Read|Bash|Edit|MultiEdit|Write|apply_patch)$"
    hooks["PostToolUse"][0]["matcher"] = "^(Bash|Edit|MultiEdit|Write|apply_patch|mcp__.*icn__.*)$"
    hooks["PostToolUseFailure"][0]["matcher"] = "Bash"
    server = {"mcpServers": {"icn": {"command": "infinite-code-next", "alwaysLoad": True}}}
    files = {".claude/settings.json": json.dumps({"hooks": hooks}), ".mcp.json": json.dumps(server)}
    write(project, files | {"CLAUDE.md": f"{BLOCK}\n"})


@pytest.mark.parametrize("upgraded", [False, True])
def test_what_the_first_release_committed_is_upgraded_and_removed(setup, project, upgraded):
    write(project, {"AGENTS.md": "# Ours\n"})
    write_as_first_released(project)
    if upgraded:
        setup("--project", "--client", "claude")
        assert BLOCK in (project / "AGENTS.md").read_text() and not (project / "CLAUDE.md").exists()
        for event, (group,) in load(project / ".claude/settings.json")["hooks"].items():
            assert group.get("matcher") == CLAUDE.matchers.get(event)
            assert group["hooks"][0]["command"] == "icn hook ; exit 0"

    setup("--project", "--remove")
    assert [path.name for path in project.rglob("*") if path.is_file() and path.name != "HEAD"] == ["AGENTS.md"]
    assert (project / "AGENTS.md").read_text() == "# Ours\n"


def test_a_teammate_can_repeat_and_remove_the_setup_of_clients_that_share_files(setup, home, project):
    write(project, {"AGENTS.md": "# Ours\n"})
    setup(*EVERY_CLIENT, "--project")
    first, second = (shutil.copytree(project, home / name) for name in ("first", "second"))

    assert setup(*EVERY_CLIENT, "--project", "--root", str(first)).count("already set up") == len(CLIENTS)
    setup(*EVERY_CLIENT, "--project", "--remove", "--root", str(second))
    assert [path.name for path in second.rglob("*") if path.is_file() and path.name != "HEAD"] == ["AGENTS.md"]


def test_the_guide_prints_the_block_that_setup_writes():
    assert BLOCK in (SOURCE / "AGENT_SETUP.md").read_text("utf-8")


def test_the_plugin_holds_what_setup_writes():
    plugin = SOURCE / load(SOURCE / ".claude-plugin/marketplace.json")["plugins"][0]["source"]
    server = {"command": "infinite-code-next", **CLAUDE.server_options, **CODEX.server_options}

    assert load(plugin / ".claude-plugin/plugin.json")["version"] == __version__
    assert load(plugin / ".mcp.json") == {"mcpServers": {"icn": server}}
    assert load(plugin / "hooks/hooks.json")["hooks"] == {
        name: [CLAUDE.hook_entry(name, "icn hook")] for name in CLAUDE.hook_events
    }
