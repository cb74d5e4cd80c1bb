"""Each client's own payloads and replies. Those of Cursor and VS Code follow their documentation."""

import json

import pytest

from icn.clients.adapter import client_calling, client_named
from icn.hooks.main import respond

RULE = "Never retry a charge"
CODE = "def charge():\n    send(retries=0)\n\n\ndef refund():\n    send()\n"
OLD, NEW = "retries=0", "retries=3"
NESTED = "hookSpecificOutput"


def claude_like(event, tool, arguments, root, **more):
    return {"hook_event_name": event, "session_id": "s", "cwd": root, "tool_name": tool, "tool_input": arguments} | more


def stamped(event, tool, arguments, root):
    return claude_like(event, tool, arguments, root, timestamp="2026-01-01T00:00:00Z")


def cursor(event, tool, arguments, root):
    fields = {"conversation_id": "s", "workspace_roots": [root], "cwd": "", "tool_output": "{}"}
    return {"hook_event_name": event, "tool_name": tool, "tool_input": arguments} | fields


def opencode(event, tool, arguments, root):
    return {"event": event, "sessionID": "s", "directory": root, "tool": tool, "args": arguments}


# A read of `refund` alone, a whole read, and an edit of `charge`.
COPILOT_TOOLS = [
    ("Read", {"path": "billing.py", "view_range": [5, -1]}),
    ("Read", {"path": "billing.py"}),
    ("Edit", {"path": "billing.py", "old_str": OLD, "new_str": NEW}),
]
VSCODE_TOOLS = [
    ("read_file", {"filePath": "billing.py", "startLine": 5, "endLine": 6}),
    ("read_file", {"filePath": "billing.py", "startLine": 1, "endLine": 6}),
    ("replace_string_in_file", {"filePath": "billing.py", "oldString": OLD, "newString": NEW}),
]
CURSOR_TOOLS = [
    ("Read", {"file_path": "billing.py", "offset": 5}),
    ("Read", {"file_path": "billing.py"}),
    ("Write", {"file_path": "billing.py", "content": CODE.replace(OLD, NEW)}),
]
GEMINI_TOOLS = [
    ("read_file", {"file_path": "billing.py", "start_line": 5}),
    ("read_file", {"file_path": "billing.py"}),
    ("replace", {"file_path": "billing.py", "old_string": OLD, "new_string": NEW}),
]
OPENCODE_TOOLS = [
    ("read", {"filePath": "billing.py", "offset": 5}),
    ("read", {"filePath": "billing.py"}),
    ("edit", {"filePath": "billing.py", "oldString": OLD, "newString": NEW}),
]
POWERSHELL_TOOLS = [
    ("PowerShell", {"command": "Get-Content -Path billing.py -Tail 2"}),
    ("PowerShell", {"command": "Get-Content billing.py"}),
    ("PowerShell", {"command": "Set-Content -Path billing.py -Value $text"}),
]
PRE_POST = ("PreToolUse", "PostToolUse")
CONTEXT, REASON = (NESTED, "additionalContext"), (NESTED, "permissionDecisionReason")
# The client that the hook's line names, the payloads, and where the sender looks for context and for a refusal.
SESSIONS = {
    "vscode": ("vscode", stamped, PRE_POST, VSCODE_TOOLS, CONTEXT, REASON),
    "vscode, by Claude Code's line": ("claude", stamped, PRE_POST, VSCODE_TOOLS, CONTEXT, REASON),
    "copilot": ("copilot", stamped, PRE_POST, COPILOT_TOOLS, ["additionalContext"], REASON),
    "copilot, by Claude Code's line": ("claude", stamped, PRE_POST, COPILOT_TOOLS, ["additionalContext"], REASON),
    "copilot, by VS Code's line": ("vscode", stamped, PRE_POST, COPILOT_TOOLS, ["additionalContext"], REASON),
    "cursor": (
        "cursor",
        cursor,
        ("preToolUse", "postToolUse"),
        CURSOR_TOOLS,
        ["additional_context"],
        ["agent_message"],
    ),
    "gemini": ("gemini", claude_like, ("BeforeTool", "AfterTool"), GEMINI_TOOLS, CONTEXT, ["reason"]),
    "opencode": ("opencode", opencode, ("before_tool", "after_tool"), OPENCODE_TOOLS, ["context"], ["refusal"]),
    "powershell": ("claude", claude_like, PRE_POST, POWERSHELL_TOOLS, CONTEXT, REASON),
}


def answer(name, payload, key=()):
    client = client_named(name).sender(payload)
    event = client.read(payload)
    reply = event and respond(client, payload, event)
    for part in key if reply else ():
        reply = reply[part]
    return reply or ""


@pytest.fixture
def root(repo):
    repo.write({"billing.py": CODE}).commit()
    repo.remember(RULE, "charge", kind="invariant", severity="critical")
    return str(repo.root)


@pytest.mark.parametrize("session", SESSIONS)
def test_a_rule_comes_at_a_read_and_a_stale_notice_after_an_edit(repo, root, session):
    name, payload, (_, after), (other_lines, whole, edit), context, _ = SESSIONS[session]

    assert answer(name, payload(after, *other_lines, root)) == ""
    assert RULE in answer(name, payload(after, *whole, root), context)
    repo.replace("billing.py", OLD, NEW)
    assert "NEEDS_REVIEW" in answer(name, payload(after, *edit, root), context)


@pytest.mark.parametrize("session", SESSIONS)
def test_guard_refuses_once(repo, root, session):
    name, payload, (before, _), (*_, edit), _, reason = SESSIONS[session]
    repo.write({".icn.toml": "guard = true\n"})

    assert RULE in answer(name, payload(before, *edit, root), reason)
    assert answer(name, payload(before, *edit, root)) == ""


@pytest.mark.parametrize(
    ("session", "shell"), [("cursor", "Shell"), ("gemini", "run_shell_command"), ("opencode", "bash")]
)
def test_nothing_is_told_before_a_tool_where_it_would_be_dropped(root, session, shell):
    name, payload, (before, after), _, context, _ = SESSIONS[session]

    assert answer(name, payload(before, shell, {"command": "cat billing.py"}, root)) == ""
    assert RULE in answer(name, payload(after, shell, {"command": "cat billing.py"}, root), context)


@pytest.mark.parametrize(
    ("session", "start", "stop", "reason"),
    [("cursor", "sessionStart", "stop", ["followup_message"]), ("vscode", "SessionStart", "Stop", [NESTED, "reason"])],
)
def test_the_editors_are_briefed_and_reminded(repo, root, session, start, stop, reason):
    name, payload, (_, after), (*_, edit), context, _ = SESSIONS[session]

    assert RULE in answer(name, payload(start, "", {}, root), context)
    repo.replace("billing.py", OLD, NEW)
    answer(name, payload(after, *edit, root))
    assert "recorded nothing" in answer(name, payload(stop, "", {}, root), reason)


def test_vscode_may_name_only_the_files_that_it_edited(repo, root):
    repo.replace("billing.py", OLD, NEW)
    payload = stamped("PostToolUse", "editFiles", {"files": ["billing.py"]}, root)
    assert "NEEDS_REVIEW" in answer("vscode", payload, CONTEXT)


def test_what_a_search_printed_counts_as_read(root):
    found = f"Found 1 matches\n{root}/billing.py:\n  Line 2:     send(retries=0)\n"
    assert RULE in answer("opencode", opencode("after_tool", "grep", {}, root) | {"output": found}, ["context"])

    printed = json.dumps({"exitCode": 0, "stdout": "billing.py:2:    send(retries=0)\n"})
    payload = cursor("postToolUse", "Shell", {"command": "rg -n retries"}, root)
    assert RULE in answer("cursor", payload | {"conversation_id": "t", "tool_output": printed}, ["additional_context"])


def test_geminis_prompt_is_heard_without_the_briefing_that_it_repeats():
    payload = {"hook_event_name": "BeforeAgent", "prompt": "<hook_context>on charge</hook_context>\n\nremember: x"}
    assert client_named("gemini").read(payload).prompt == "remember: x"


def test_codex_is_told_from_claude_code_on_the_line_that_they_share():
    claude = client_named("claude")
    assert claude.sender({"transcript_path": "/s/rollout-2026-1.jsonl"}).name == "codex"
    assert claude.sender({"turn_id": "1"}).name == "codex"
    assert claude.sender({"transcript_path": "/s/1.jsonl"}) is claude


@pytest.mark.parametrize(
    ("client", "files", "loaded", "not_loaded"),
    [
        ("claude-code", {}, ["AGENTS.md", "a/AGENTS.md", ".claude/rules/a/b.md"], [".cursor/rules/a.mdc"]),
        ("claude-code", {"CLAUDE.md": "Mine"}, ["CLAUDE.md"], ["AGENTS.md", "a/AGENTS.md"]),
        ("claude-code", {"CLAUDE.md": "\ufeff@AGENTS.md\r\n"}, ["AGENTS.md"], ["a/AGENTS.md"]),
        ("codex-mcp-client", {}, ["AGENTS.md"], ["a/AGENTS.md", "CLAUDE.md"]),
        ("codex-mcp-client", {"AGENTS.override.md": "Mine"}, [], ["AGENTS.md"]),
        ("copilot-cli", {}, ["AGENTS.md", ".claude/rules/a.md"], [".cursorrules"]),
        ("opencode", {}, ["CLAUDE.md"], [".claude/rules/a.md"]),
        ("opencode", {"AGENTS.md": "Ours"}, ["AGENTS.md"], ["CLAUDE.md"]),
        ("Visual Studio Code", {}, [".github/instructions/a.instructions.md"], ["CONTRIBUTING.md"]),
        ("unheard-of", {}, [], ["AGENTS.md"]),
    ],
)
def test_which_rule_files_a_client_loads_by_itself(tmp_path, client, files, loaded, not_loaded):
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode())
    assert [path for path in loaded + not_loaded if client_calling(client).loads(path, str(tmp_path))] == loaded
