"""What ICN must know of an agent client, and the neutral words in which hooks hear from one and answer it.

A client is a module of this package with a `CLIENT`. There is no list to keep, and no default that could send one
client to another's files. A hook imports its client at every tool call, so such a module imports late whatever
only setup or doctor needs, `pathlib` included.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from pathlib import Path
    from typing import Any, Literal

    from icn.clients.registration import Finding, Registration, Server

    Moment = Literal["start", "prompt", "before_tool", "after_tool", "stop", "end"]

SERVER_NAME = "icn"
SERVER_PROGRAM = "infinite-code-next"
HOME_VARIABLE = "INFINITE_CODE_HOME"
DATA_VARIABLES = [HOME_VARIABLE, "XDG_DATA_HOME"]
# The timeout that setup gives a client. Codex allows no more than 3 s at the end of a session.
SECONDS_ALLOWED = {"start": 20, "prompt": 10, "before_tool": 10, "after_tool": 10, "stop": 10, "end": 3}

# Each stage of a pipeline keeps some slices of the lines that reach it. No stage: the whole file.
Stages = list[list[slice]]


class HookEvent:
    """One moment in an agent's session. Paths are absolute. What a command or a patch reads and writes is worked
    out by the hook."""

    def __init__(self, moment: Moment, cwd: str, session: str, agent: str = "") -> None:
        self.moment = moment
        self.cwd = cwd or os.getcwd()
        self.session = session
        self.agent = agent  # a subagent's id
        self.client = Client()  # who sent it
        self.forgot = False  # at a start: the agent's context was compacted or cleared
        self.was_blocked = False  # at a stop: a hook has made this turn go on already
        self.prompt = ""
        self.reads: list[tuple[str, Stages]] = []
        self.writes: list[str] = []
        self.edits: list[tuple[str, str, bool]] = []  # in the file written: old text, new text, whether everywhere
        self.content: str | None = None  # or its whole new text
        self.patch = ""  # in the format that starts with "*** Begin Patch"
        self.command = ""
        self.commands: list[list[str]] = []  # the words of each one in it, with and without wrappers
        self.searched: list[str] = []  # by a search: the files named, and the folders that its printed paths start from
        self.own_tool = ""  # which of ICN's tools was called
        self.output = ""
        self.failed = False  # known to have failed

    def add_read(self, path: str, first: int = 0, count: int = 0) -> None:
        """Lines count from 1, and 0 is no bound. Here and below, a path may be relative to `cwd`."""
        start = max(first - 1, 0)
        stages = [[slice(start, start + count if count > 0 else None)]] if start or count > 0 else []
        self.reads.append((os.path.join(self.cwd, path), stages))

    def add_read_between(self, path: str, first: int, last: int) -> None:
        self.add_read(path, first, last - max(first, 1) + 1)

    def add_write(self, path: str, content: str | None = None) -> None:
        self.writes.append(os.path.join(self.cwd, path))
        self.content = content

    def add_edit(self, path: str, old: str, new: str, everywhere: object = False) -> None:
        if (file := os.path.join(self.cwd, path)) not in self.writes:
            self.writes.append(file)
        self.edits.append((old, new, bool(everywhere)))

    def add_search(self, path: str) -> None:
        self.searched = [self.cwd, os.path.join(self.cwd, path)]


class Answer:
    """At most one of: context for the model, the reason to refuse a tool, the reason not to stop yet."""

    def __init__(self, *, context: str = "", refusal: str = "", block: str = "") -> None:
        self.context = context
        self.refusal = refusal
        self.block = block


class Layout:
    """The files that setup writes. `hooks` may be the same file as `servers`."""

    def __init__(self, servers: Path, instructions: Path, hooks: Path | None = None) -> None:
        self.servers = servers
        self.instructions = instructions
        self.hooks = hooks
        self.overriding: Path | None = None  # read instead of `instructions`, so it gets the block too if it has text
        self.former: Path | None = None  # where an earlier setup may have put the block
        self.obsolete: Path | None = None  # it holds only the block, and would hide `instructions`


class Client:
    """A client without hooks needs only `title` and its layouts."""

    title: str
    mcp_name = ""  # how the name that it gives a server starts, in lower case
    by_default = False  # set up when the user names no client
    next_step = ""  # after setup, if restarting is not all
    allows_comments = False
    servers_key = "mcpServers"
    server_options: Mapping[str, object] = {}
    options: Mapping[str, object] = {}  # at the top of the servers' file
    hook_events: Mapping[str, Moment] = {}  # by the client's own names
    hook_options: Mapping[str, object] = {}  # at the top of the hooks' file
    flat_hooks = False  # an event lists commands, and not groups of them
    former_matchers: tuple[str, ...] = ()  # of earlier releases, which setup replaces
    context_before_tool = True  # if it drops that, all is told after the tool
    # What it gives the model by itself: a file of the root, a folder with its "/", or "**/" and a name at any depth.
    rule_files: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return type(self).__module__.rpartition(".")[2]

    def loads(self, path: str, root: str) -> bool:
        """Whether the model gets this rule file without ICN. `path` is relative to the checkout `root`, with "/"."""
        anywhere = f"**/{path.rpartition('/')[2]}"
        return any(it in (path, anywhere) or (it.endswith("/") and path.startswith(it)) for it in self.rule_files)

    # Setup

    def user_layout(self, home: Path) -> Layout | None:
        """None if ICN can only be set up for a project."""
        return None

    def project_layout(self, home: Path, root: Path) -> Layout:
        raise NotImplementedError

    def launch(self, program: str, variables: dict[str, str]) -> dict[str, Any]:
        """The part of the server's entry that starts it."""
        return {"command": program, "env": variables} if variables else {"command": program}

    def launched(self, entry: dict[str, Any]) -> tuple[str, object]:
        """The program and the variables in a server's entry."""
        return str(entry.get("command")), entry.get("env")

    @property
    def hook_flags(self) -> list[str]:
        return ["--client", self.name]

    def hook_entry(self, event: str, command: str) -> dict[str, Any]:
        """What joins that event's list in the hooks' file."""
        raise NotImplementedError

    def hook_script(self, command: str) -> str:
        """The whole of the hooks' file, for a client that takes a program instead of settings.

        It holds the command as a JSON string. That line is how setup knows the file for its own.
        """
        return ""

    # Hooks

    def sender(self, payload: dict[str, Any]) -> Client:
        """Who sent it, if other clients run this one's hook lines."""
        return self

    def read(self, payload: dict[str, Any]) -> HookEvent | None:
        """None for what it does not know: a hook that was installed for one client may be run by another."""
        return None

    def reply(self, payload: dict[str, Any], answer: Answer) -> dict[str, object]:
        raise NotImplementedError

    # Doctor

    def other_settings(self, root: Path) -> list[Path]:
        """Files that setup never writes, and that override those that it does."""
        return []

    def find_elsewhere(self, found: Registration) -> None:
        """Add the servers and hooks that are registered in other ways than setup's."""

    def server_obstacle(self, found: Registration, server: Server) -> tuple[str, str] | None:
        """What keeps the client from starting a server that is in order, and the fix."""
        return None

    def check_settings(self, found: Registration, server: Server) -> Iterator[Finding]:
        """Whatever else the server needs."""
        yield from ()

    def defers_tools(self, server: Server) -> bool:
        return False

    def hooks_turned_off_by(self, found: Registration) -> str:
        return ""

    def check_hooks(self, found: Registration) -> Iterator[Finding]:
        """Whatever else installed hooks need."""
        yield from ()

    def added_variables(self, found: Registration) -> object:
        """The table of variables that the settings give to both server and hooks."""
        return None

    def passes_on(self, variable: str, server: Server) -> bool:
        return True


def client_named(name: str) -> Client:
    client: Client = __import__(f"{__package__}.{name}", fromlist=["CLIENT"]).CLIENT
    return client


def all_clients() -> dict[str, Client]:
    import importlib
    import pkgutil

    folders = importlib.import_module(__package__).__path__
    names = [module.name for module in pkgutil.iter_modules(folders) if not module.ispkg]
    return {name: client_named(name) for name in names if name not in ("adapter", "registration")}


def client_calling(mcp_name: str) -> Client:
    """By the name that it gave the server. Nothing is known of any other."""
    known = (it for it in all_clients().values() if it.mcp_name and mcp_name.lower().startswith(it.mcp_name))
    return next(known, Client())


def never_failing(command: str) -> str:
    """Copilot refuses a tool whose hook fails, as it does for a teammate who lacks ICN.

    This reads the same in sh and PowerShell. In cmd it is three more arguments, which `icn hook` ignores.
    """
    return f"{command} ; exit 0"


def as_grep(output: str, heading: str, label: str) -> str:
    """A search tool's answer as grep prints it. `heading` matches a file's line, with the path as its group, and
    `label` stands before a line's number."""
    import re

    return re.sub(rf"(?m)^{label}(\d+[:-]) ?", r"\1", re.sub(rf"(?m)^{heading}$", r"\1", output))


def lookup(data: Any, *key: str) -> Any:
    """The value at that key, or None."""
    for part in key:
        data = data.get(part) if isinstance(data, dict) else None
    return data


def text_at(data: Any, *key: str) -> str:
    """Payloads differ by client and version, so a field that is missing or of another type reads as empty."""
    value = lookup(data, *key)
    return value if isinstance(value, str) else ""


def number_at(data: Any, *key: str) -> int:
    value = str(lookup(data, *key))
    return int(value) if value.isdecimal() else 0


def list_at(data: Any, *key: str) -> list[Any]:
    value = lookup(data, *key)
    return value if isinstance(value, list) else []


def items_at(data: Any, *key: str) -> list[tuple[str, Any]]:
    table = lookup(data, *key)
    return list(table.items()) if isinstance(table, dict) else []
