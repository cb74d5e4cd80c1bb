"""Five real clients, offline against a mock model, after nothing but `icn setup`.

Install them with: export ICN_TEST_CLIENTS="$(.ci/install-clients)"
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from support import mock_model

TOOLS = ["agit", "investigate", "memory", "record", "workspace"]
RULE = "Never retry a charge"
PROMPT = "Look at greet_customer"
MODEL = f"http://127.0.0.1:{mock_model.PORT}"
OFFLINE = ["unshare", "--map-root-user", "--net"]
PROGRAMS = {
    "claude": "@anthropic-ai/claude-code-*/claude",
    "codex": "@openai/codex-*/vendor/*/bin/codex",
    "gemini": ".bin/gemini",
    "copilot": "@github/copilot-linux-*/copilot",
    "opencode": "opencode-linux-*/bin/opencode",
}
USUAL = ["claude", "codex"]
OPENCODE_MODEL = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{MODEL}/v1"}, "models": {"mock": {}}}
OWN_SETTINGS = {
    ".claude/settings.json": '{\n    "cleanupPeriodDays": 20\n}\n',
    ".claude/CLAUDE.md": "Be brief.\n",
    ".codex/config.toml": f"""\
model_provider = "mock"  # mine
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.mock]
name = "mock"
base_url = "{MODEL}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
""",
    ".gemini/settings.json": json.dumps(
        {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
    ),
    ".config/opencode/opencode.json": json.dumps(
        {"provider": {"mock": OPENCODE_MODEL}, "model": "mock/mock", "permission": "allow", "autoupdate": False}
    ),
}


@pytest.fixture(scope="module")
def programs():
    folder = os.environ.get("ICN_TEST_CLIENTS")
    if not folder or not shutil.which("unshare") or subprocess.run([*OFFLINE, "true"]).returncode:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("needs Linux network namespaces, and ICN_TEST_CLIENTS set to what .ci/install-clients prints")
    return {name: next(Path(folder, "node_modules").glob(pattern)) for name, pattern in PROGRAMS.items()}


class Machine:
    """A home folder and an environment of their own, with no network."""

    def __init__(self, folder, repo, programs):
        self.folder, self.repo, self.home = folder, repo, folder / "home"
        for name, text in OWN_SETTINGS.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(text)
        (folder / "tmp").mkdir()
        folders = [sysconfig.get_path("scripts"), *(str(program.parent) for program in programs.values())]
        self.env = {
            "HOME": str(self.home),
            "CODEX_HOME": str(self.home / ".codex"),
            "TMPDIR": str(folder / "tmp"),
            "INFINITE_CODE_HOME": os.environ["INFINITE_CODE_HOME"],
            "PATH": os.pathsep.join([*folders, os.environ["PATH"], "/usr/sbin"]),
            "ANTHROPIC_BASE_URL": MODEL,
            "ANTHROPIC_API_KEY": "dummy",
            "MOCK_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_TELEMETRY": "1",
            "DISABLE_AUTOUPDATER": "1",
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": MODEL,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{MODEL}/v1",
            "COPILOT_MODEL": "mock",
            "COPILOT_ALLOW_ALL": "true",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "npm_config_offline": "true",
        }

    def run(self, *command):
        options = {"cwd": self.repo.root, "env": self.env, "stdin": subprocess.DEVNULL, "timeout": 180}
        done = subprocess.run([*OFFLINE, *command], capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def converse(self, calls, *client):
        """The last request that the model got, which holds the whole conversation."""
        script, log = self.folder / "script.json", self.folder / "log.jsonl"
        script.write_text(json.dumps(calls))
        self.run(sys.executable, mock_model.__file__, script, log, *client)
        return log.read_text().splitlines()[-1]

    def claude(self, server):
        path = str(self.repo.root / "billing.py")
        calls = [
            {"name": "Read", "input": {"file_path": path}},
            {"name": "Edit", "input": {"file_path": path, "old_string": "retries=0", "new_string": "retries=3"}},
            {"name": f"{server}__memory", "input": {"action": "list"}},
        ]
        options = ["--permission-mode", "manual", "--allowedTools", f"{server} Read Edit Bash"]
        request = self.converse(calls, "claude", "-p", "hi", *options)
        names = [tool["name"] for tool in json.loads(request)["tools"] if not tool.get("defer_loading")]
        return request, [name.removeprefix(f"{server}__") for name in names if name.startswith(server)]

    def codex(self, server):
        hunk = "@@\n-    send(retries=0)\n+    send(retries=3)"
        patch = f"*** Begin Patch\n*** Update File: billing.py\n{hunk}\n*** End Patch"
        scripts = ["exec_command({cmd: 'cat billing.py'})", f"apply_patch({json.dumps(patch)})"]
        calls = [{"type": "custom_tool_call", "name": "exec", "input": f"text(await tools.{each})"} for each in scripts]
        calls.append({"type": "function_call", "namespace": server, "name": "memory", "arguments": '{"action":"list"}'})
        # The flag stands for the user's approval in /hooks, which needs a terminal.
        request = self.converse(
            calls, "codex", "exec", "-s", "workspace-write", "--dangerously-bypass-hook-trust", "hi"
        )
        return request, [tool["name"] for group in namespaces(json.loads(request), server) for tool in group["tools"]]

    def gemini(self):
        # The user's step that setup names. Without it, and without --yolo, ICN's tools would be hidden.
        settings = self.home / ".gemini/settings.json"
        settings.write_text(settings.read_text().replace('"icn": {', '"icn": {"trust": true, '))
        edit = {"file_path": "billing.py", "old_string": "retries=0", "new_string": "retries=3", "instruction": "Retry"}
        calls = [
            {"name": "read_file", "input": {"file_path": "billing.py"}},
            {"name": "replace", "input": edit},
            {"name": "grep_search", "input": {"pattern": "negated"}},
            {"name": "mcp_icn_workspace", "input": {"action": "open"}},
            {"name": "mcp_icn_memory", "input": {"action": "list"}},
        ]
        request = self.converse(calls, "gemini", "-m", "gemini-2.5-pro", "--approval-mode", "auto_edit", "-p", PROMPT)
        names = [tool["name"] for group in json.loads(request)["tools"] for tool in group["functionDeclarations"]]
        return request, [name.removeprefix("mcp_icn_") for name in names if name.startswith("mcp_icn_")]

    def copilot(self):
        # Copilot runs a teammate's hooks for Claude Code too, and they must not use up what its own would say.
        self.run("icn", "setup", "--project", "--client", "claude")
        path = str(self.repo.root / "billing.py")
        calls = [
            {"name": "view", "input": {"path": path}},
            {"name": "edit", "input": {"path": path, "old_str": "retries=0", "new_str": "retries=3"}},
            {"name": "grep", "input": {"pattern": "negated", "output_mode": "content"}},
            {"name": "icn-workspace", "input": {"action": "open"}},
            {"name": "icn-memory", "input": {"action": "list"}},
        ]
        return chat_tools(self.converse(calls, "copilot", "--allow-all-tools", "-p", PROMPT), "icn-")

    def opencode(self):
        path = str(self.repo.root / "billing.py")
        calls = [
            {"name": "read", "input": {"filePath": path}},
            {"name": "edit", "input": {"filePath": path, "oldString": "retries=0", "newString": "retries=3"}},
            {"name": "bash", "input": {"command": "grep -n negated refunds.py", "description": "Search"}},
            {"name": "icn_workspace", "input": {"action": "open"}},
            {"name": "icn_memory", "input": {"action": "list"}},
        ]
        return chat_tools(self.converse(calls, "opencode", "run", PROMPT), "icn_")


def chat_tools(request, prefix):
    names = [tool["function"]["name"] for tool in json.loads(request)["tools"]]
    return request, [name.removeprefix(prefix) for name in names if name.startswith(prefix)]


def namespaces(node, name):
    if isinstance(node, dict) and node.get("type") == "namespace" and node["name"] == name:
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from namespaces(child, name)


@pytest.fixture
def machine(programs, repo, tmp_path):
    repo.write({"billing.py": "def charge():\n    send(retries=0)\n"}).commit()
    repo.remember(RULE, "charge", kind="invariant")
    return Machine(tmp_path, repo, programs)


def assert_knowledge_arrived(request, tools):
    assert sorted(tools) == TOOLS
    for heading in ("Briefing on", "on the code that was read", "as their code has changed", "root: "):
        assert heading in request
        assert RULE in request.rpartition(heading)[2][:400]
    assert "NEEDS_REVIEW" in request.partition("as their code has changed")[2][:400]
    assert "edited code and recorded nothing" in request


@pytest.mark.parametrize("client", USUAL)
def test_after_setup_the_model_gets_tools_briefing_warning_and_stale_notice(machine, client):
    machine.run("icn", "setup")
    request, tools = getattr(machine, client)("mcp__icn")

    assert_knowledge_arrived(request, tools)
    assert "this codebase's memory" in request

    machine.run("icn", "setup", "--remove")
    for name, text in OWN_SETTINGS.items():
        assert (machine.home / name).read_text() == text
    assert not (machine.home / ".codex/hooks.json").exists()
    state = machine.home / ".claude.json"
    assert not state.exists() or "icn" not in json.loads(state.read_text()).get("mcpServers", {})


@pytest.mark.parametrize("client", ["gemini", "copilot", "opencode"])
def test_the_other_clients_get_it_all_in_one_run(machine, client):
    files = {"refunds.py": "def refund(o):\n    send(o.negated())\n", "notes.py": "def greet_customer():\n    pass\n"}
    own = "GEMINI.md" if client == "gemini" else "AGENTS.md"
    machine.repo.write(files | {own: "Never push to main.", ".cursorrules": "Always sign a release."}).commit()
    machine.run("icn", "harvest")
    machine.repo.remember("Refund to the same card", "refund", kind="invariant")
    machine.repo.remember("Greet by family name", "greet_customer", kind="invariant")
    machine.run("icn", "setup", "--client", client)
    request, tools = getattr(machine, client)()

    assert sorted(tools) == TOOLS
    assert "this codebase's memory" in request
    assert RULE in request.partition("Briefing on")[2][:800]
    _, at_the_read, at_the_search = request.split("on the code that was read")
    assert RULE in at_the_read[:400] and "Refund to the same card" in at_the_search[:400]
    stale = request.partition("as their code has changed")[2][:400]
    assert RULE in stale and "NEEDS_REVIEW" in stale
    assert "Greet by family name" in request.partition("close to this request")[2][:400]
    assert RULE in request.rpartition("root: ")[2][:800]
    opened = request.split("root: ")[-2]  # the server knows by the client's name which rule file it has
    assert "Always sign a release" in opened and "Never push to main" not in opened
    assert ("edited code and recorded nothing" in request) == (client != "opencode")


@pytest.mark.parametrize(
    ("client", "verb", "server"), [("claude", "install", "mcp__plugin_icn_icn"), ("codex", "add", "mcp__icn")]
)
def test_the_plugin_does_the_same(machine, client, verb, server):
    # A plugin cannot make Codex wait for its server, and the mock, unlike a model, answers at once.
    config = machine.home / ".codex/config.toml"
    config.write_text(f"mcp_optional_startup_grace_ms = 30000\n{config.read_text()}")
    machine.run(client, "plugin", "marketplace", "add", Path(__file__).parents[2])
    machine.run(client, "plugin", verb, "icn@infinite-code-next")

    assert_knowledge_arrived(*getattr(machine, client)(server))


@pytest.mark.parametrize("client", USUAL)
def test_a_folders_rule_comes_with_a_new_file_and_a_commands_rule_with_its_run(machine, client):
    machine.repo.write({"render/page.py": "x = 1\n"}).commit()
    machine.repo.remember("Escape every value", kind="convention", applies_to=["render/"])
    machine.repo.remember("Never list ignored files", kind="warning", applies_to=["command:git status"])
    machine.run("icn", "setup")
    command, new = "cd render && git status", machine.repo.root / "render/new.py"
    if client == "claude":
        calls = [
            {"name": "Write", "input": {"file_path": str(new), "content": "y = 2\n"}},
            {"name": "Bash", "input": {"command": command}},
        ]
        options = ["-p", "hi", "--permission-mode", "manual", "--allowedTools", "Write Bash"]
    else:
        patch = "*** Begin Patch\n*** Add File: render/new.py\n+y = 2\n*** End Patch"
        scripts = [f"apply_patch({json.dumps(patch)})", f"exec_command({json.dumps({'cmd': command})})"]
        calls = [{"type": "custom_tool_call", "name": "exec", "input": f"text(await tools.{each})"} for each in scripts]
        options = ["exec", "-s", "workspace-write", "--dangerously-bypass-hook-trust", "hi"]
    request = machine.converse(calls, client, *options)

    assert new.exists()
    assert "Escape every value" in request.partition("Recorded for files like this one")[2][:200]
    assert "Never list ignored files" in request.partition("Recorded for this command")[2][:200]


@pytest.mark.parametrize("client", USUAL)
def test_a_violated_rule_reaches_the_model_with_its_line(machine, client):
    machine.repo.remember("The gateway bills every try", kind="invariant", forbid="send(retries=3)")
    machine.run("icn", "setup")
    request, _ = getattr(machine, client)("mcp__icn")

    told = request.partition("violated_rule: the code now breaks these rules")[2][:400]
    assert "VIOLATED at billing.py:2" in told
    assert "The gateway bills every try" in told


@pytest.mark.parametrize("is_allowed", [False, True])
def test_codex_runs_agit_only_if_it_is_allowed_as_the_docs_say(machine, is_allowed):
    machine.run("icn", "setup")
    machine.run("icn", "agit", "commit", "-m", "Before")
    machine.repo.replace("billing.py", "retries=0", "retries=3")
    if is_allowed:
        page = (Path(__file__).parents[2] / "docs/checkpoints.md").read_text("utf-8")
        with (machine.home / ".codex/config.toml").open("a") as config:
            config.write("\n" + page.partition("```toml\n")[2].partition("```")[0])
    reset = json.dumps({"action": "reset", "hard": True})
    calls = [{"type": "function_call", "namespace": "mcp__icn", "name": "agit", "arguments": reset}]
    machine.converse(calls, "codex", "exec", "-s", "read-only", "hi")

    assert ("retries=0" in machine.repo.read("billing.py")) == is_allowed


def test_doctor_learns_from_codex_that_the_hooks_await_approval(machine):
    machine.run("icn", "setup")
    assert "sessionStart" in machine.run("icn", "doctor", "--client", "codex").partition("not approved")[2]
