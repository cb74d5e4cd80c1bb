"""An agent's tool calls, as the payloads that its client would give to `icn hook`."""

from icn.clients.claude import CLIENT
from icn.hooks.main import respond


class Agent:
    """Each method returns what the model would be told, or an empty string."""

    def __init__(self, repo, session_id="session", **fields):
        self.repo = repo
        self.fields = {"session_id": session_id, "cwd": str(repo.root), **fields}

    def payload(self, event, **fields):
        return {**self.fields, "hook_event_name": event, **fields}

    def send(self, event, **fields):
        payload = self.payload(event, **fields)
        answer = respond(CLIENT, payload, CLIENT.read(payload)) or {}
        specific = answer.get("hookSpecificOutput", {})
        if specific.get("permissionDecision") == "deny":
            return f"DENIED {specific['permissionDecisionReason']}"
        return specific.get("additionalContext") or answer.get("reason", "")

    def before(self, tool, **arguments):
        return self.send("PreToolUse", tool_name=tool, tool_input=arguments)

    def read(self, name, **arguments):
        return self.before("Read", file_path=str(self.repo.root / name), **arguments)

    def edit(self, name, old, new):
        arguments = {"file_path": str(self.repo.root / name), "old_string": old, "new_string": new}
        if refusal := self.before("Edit", **arguments):
            return refusal
        self.repo.replace(name, old, new)
        return self.send("PostToolUse", tool_name="Edit", tool_input=arguments)

    def shell(self, command, does=None, output=""):
        """`does` stands for the command's effect, so that no shell is needed."""
        told = self.before("Bash", command=command)
        if does:
            does()
        return told + self.send("PostToolUse", tool_name="Bash", tool_input={"command": command}, tool_response=output)
