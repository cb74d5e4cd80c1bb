"""OpenCode. It takes a JavaScript plugin instead of hook lines, so setup writes one that calls `icn hook`."""

from __future__ import annotations

import json
import os

from icn.clients.adapter import (
    SECONDS_ALLOWED,
    Answer,
    Client,
    HookEvent,
    Layout,
    as_grep,
    list_at,
    lookup,
    number_at,
    text_at,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from pathlib import Path
    from typing import Any

    from icn.clients.adapter import Moment

# The system prompt is built anew for each request, so the plugin keeps each session's briefing. It asks again after
# compaction, which makes ICN forget what it has told. A failure of any kind is an empty answer.
_PLUGIN = """\
import { exec } from "node:child_process"

const COMMAND = %(command)s
const SECONDS = %(seconds)s
const HEARD = new Set(["read", "grep", "edit", "write", "apply_patch", "bash"])

export const ICN = async ({ directory }) => {
  const briefings = new Map()
  const ask = (event, sessionID, fields) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: 1000 * SECONDS[event], windowsHide: true }
      const hook = exec(COMMAND, options, (_, printed) => resolve(printed))
      hook.stdin.on("error", () => {})
      hook.stdin.end(JSON.stringify({ event, sessionID, directory, ...fields }))
    })
      .then(JSON.parse)
      .catch(() => ({}))
  const briefing = (sessionID) => {
    if (!briefings.has(sessionID)) briefings.set(sessionID, ask("start", sessionID, { forgot: true }))
    return briefings.get(sessionID)
  }

  return {
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      const { context } = sessionID ? await briefing(sessionID) : {}
      if (context) output.system.push(context)
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      await briefing(sessionID)
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (!typed.length) return
      const { context } = await ask("prompt", sessionID, { prompt: typed.map((part) => part.text).join("\\n") })
      const id = `${typed.at(-1).id}icn`
      if (context) parts.push({ id, sessionID, messageID: message.id, type: "text", text: context, synthetic: true })
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!HEARD.has(tool) || tool === "read" || tool === "grep") return
      const { refusal } = await ask("before_tool", sessionID, { tool, args })
      if (refusal) throw new Error(refusal)
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (!HEARD.has(tool) && !tool.startsWith("icn_")) return
      const { output, content, metadata } = result
      const { context } = await ask("after_tool", sessionID, { tool, args, output, content, exit: metadata?.exit })
      if (context) result.output += `\\n\\n${context}`
    },
    event: async ({ event }) => {
      if (event.type === "session.compacted") briefings.delete(event.properties.sessionID)
      if (event.type === "session.idle") await ask("end", event.properties.sessionID)
    },
  }
}"""


class OpenCode(Client):
    title = "OpenCode"
    mcp_name = "opencode"
    allows_comments = True
    servers_key = "mcp"
    server_options: Mapping[str, object] = {"type": "local"}
    context_before_tool = False
    rule_files = ("**/AGENTS.md", "CLAUDE.md")
    # It has no way to make a turn go on, so no reminder to record.
    hook_events: Mapping[str, Moment] = {
        "start": "start",
        "prompt": "prompt",
        "before_tool": "before_tool",
        "after_tool": "after_tool",
        "end": "end",
    }

    def loads(self, path: str, root: str) -> bool:
        is_hidden = path == "CLAUDE.md" and os.path.isfile(os.path.join(root, "AGENTS.md"))
        return super().loads(path, root) and not is_hidden

    def user_layout(self, home: Path) -> Layout:
        folder = home / (os.environ.get("XDG_CONFIG_HOME") or ".config") / "opencode"
        return _layout(folder, folder / "plugins", home / ".claude/CLAUDE.md")

    def project_layout(self, home: Path, root: Path) -> Layout:
        return _layout(root, root / ".opencode/plugins", root / "CLAUDE.md")

    def launch(self, program: str, variables: dict[str, str]) -> dict[str, Any]:
        return {"command": [program], "environment": variables} if variables else {"command": [program]}

    def launched(self, entry: dict[str, Any]) -> tuple[str, object]:
        return str(next(iter(list_at(entry, "command")), None)), entry.get("environment")

    def hook_script(self, command: str) -> str:
        return _PLUGIN % {"command": json.dumps(command), "seconds": json.dumps(SECONDS_ALLOWED)}

    def read(self, payload: dict[str, Any]) -> HookEvent | None:
        if not (moment := self.hook_events.get(text_at(payload, "event"))):
            return None
        event = HookEvent(moment, text_at(payload, "directory"), text_at(payload, "sessionID"))
        event.forgot = bool(payload.get("forgot"))
        event.prompt = text_at(payload, "prompt")
        event.failed = bool(payload.get("exit"))
        event.output = text_at(payload, "output") or "\n".join(
            text_at(it, "text") for it in list_at(payload, "content")
        )
        _read_tool(event, text_at(payload, "tool"), payload.get("args"))
        return event

    def reply(self, payload: dict[str, Any], answer: Answer) -> dict[str, object]:
        return {"refusal": answer.refusal} if answer.refusal else {"context": answer.context}


CLIENT = OpenCode()


def _layout(folder: Path, plugins: Path, fallback: Path) -> Layout:
    """It reads the `fallback` only while there is no AGENTS.md, so setup must not make one beside it."""
    from icn.clients.installer.instructions import has_own_text

    commented, own = folder / "opencode.jsonc", folder / "AGENTS.md"
    chosen, other = (fallback, own) if not own.exists() and has_own_text(fallback) else (own, fallback)
    plain = folder / "opencode.json"
    layout = Layout(commented if commented.exists() and not plain.exists() else plain, chosen, plugins / "icn.js")
    layout.former = other
    return layout


def _read_tool(event: HookEvent, tool: str, arguments: object) -> None:
    file = text_at(arguments, "filePath")
    if tool == "read":
        event.add_read(file, number_at(arguments, "offset"), number_at(arguments, "limit"))
    elif tool == "edit":
        old, new = text_at(arguments, "oldString"), text_at(arguments, "newString")
        event.add_edit(file, old, new, lookup(arguments, "replaceAll"))
    elif tool == "write":
        event.add_write(file, text_at(arguments, "content"))
    elif tool == "apply_patch":
        event.patch = text_at(arguments, "patchText")
    elif tool == "bash":
        event.cwd = os.path.normpath(os.path.join(event.cwd, text_at(arguments, "workdir")))
        event.command = text_at(arguments, "command")
    elif tool == "grep":
        event.add_search(text_at(arguments, "path"))
        event.output = as_grep(event.output, heading=r"(\S.*):", label="  Line ")
    else:
        event.own_tool = tool.partition("icn_")[2]
