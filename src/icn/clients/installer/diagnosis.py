"""`icn doctor --client`: will this client start the server and run the hooks, and on the same data?

Each of these fails in silence inside a client. The server alone is a complete setup, so missing or unapproved hooks
are warnings; hooks that would read another data folder than the server writes are a failure.
"""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from icn.clients.adapter import (
    DATA_VARIABLES,
    HOME_VARIABLE,
    SERVER_NAME,
    SERVER_PROGRAM,
    Client,
    Layout,
    client_named,
    items_at,
    lookup,
)
from icn.clients.installer.edits import icn_handlers, scripted_hook
from icn.clients.installer.files import SettingsFile
from icn.clients.installer.instructions import has_block, has_own_text
from icn.clients.registration import Finding, Registration, Server, warning
from icn.errors import IcnError
from icn.repo.folders import data_home


def check_client(name: str, root: Path) -> list[Finding]:
    client = client_named(name)
    try:
        found = _read_registration(client, root)
    except IcnError as error:
        return [Finding(False, f"{name} settings", str(error), f"Mend that file, then run: {_setup(name)}")]
    if not (server := next(filter(_is_icn, found.servers), None)):
        return [Finding(False, f"{name} server", f"ICN is not registered in {client.title}", f"Run: {_setup(name)}")]
    findings = [*_check_server(client, found, server), *client.check_settings(found, server)]
    findings += _check_block(client, root)
    if client.hook_events:
        findings.append(_check_hooks(client, found))
    if found.hooks:
        findings += [*client.check_hooks(found), _check_data_folder(client, found, server)]
    return findings


def _layouts(client: Client, root: Path) -> list[Layout]:
    return list(filter(None, (client.project_layout(Path.home(), root), client.user_layout(Path.home()))))


def _read_registration(client: Client, root: Path) -> Registration:
    layouts = _layouts(client, root)
    paths = [path for layout in layouts for path in (layout.hooks, layout.servers) if path]
    scripts = [layout.hooks for layout in layouts if client.hook_script("icn hook")]
    found = Registration(root, {})
    for path in dict.fromkeys([*client.other_settings(root), *paths]):
        file = SettingsFile(path)
        with file.refusing():
            if path in scripts:
                command = scripted_hook(client, file.text or "")
                found.add_hooks(path, client.hook_events if command else (), command)
                continue
            found.settings[path] = file.parse(allows_comments=client.allows_comments).data
        for event, entries in items_at(found.settings[path], "hooks"):
            for command in icn_handlers(client, entries).values():
                found.add_hooks(path, [event], command)
    for layout in layouts:
        found.add_servers(layout.servers, lookup(found.settings[layout.servers], client.servers_key))
    client.find_elsewhere(found)
    return found


def _is_icn(server: Server) -> bool:
    return server.name == SERVER_NAME or SERVER_PROGRAM in f"{server.entry.get('command')} {server.entry.get('args')}"


def _check_server(client: Client, found: Registration, server: Server) -> Iterator[Finding]:
    name, (command, _) = client.name, client.launched(server.entry)
    label = f"{name} server"
    if server.entry.get("enabled") is False:
        yield Finding(False, label, f"it is disabled in {server.source}", "Remove `enabled = false` there.")
    elif not shutil.which(os.path.expandvars(command)):
        fix = f"Put it on PATH, or delete that entry and run: {_setup(name)}"
        yield Finding(False, label, f"{server.source} starts {command}, which was not found", fix)
    elif obstacle := client.server_obstacle(found, server):
        yield warning(label, *obstacle)
    else:
        yield Finding(True, label, f"registered in {server.source}")
    if client.defers_tools(server):
        yield warning(f"{name} tools", "deferred: the model must search for them first", f"Run: {_setup(name)}")


def _check_block(client: Client, root: Path) -> Iterator[Finding]:
    """A block that was never installed is no fault. One that was, and that the model never gets, is."""
    layouts = _layouts(client, root)
    loaded = [it.overriding if it.overriding and has_own_text(it.overriding) else it.instructions for it in layouts]
    if any(map(has_block, loaded)):
        return
    for layout, file in zip(layouts, loaded, strict=True):
        if has_block(layout.instructions):
            fix = f"Run: {_setup(client.name)}{' --project' if layout is layouts[0] else ''}"
            yield Finding(False, f"{client.name} instructions", f"{file} hides the block in {layout.instructions}", fix)


def _check_hooks(client: Client, found: Registration) -> Finding:
    label, fix = f"{client.name} hooks", f"Run: {_setup(client.name)}"
    if not found.hooks:
        return warning(label, "not installed: the tools work, but nothing reaches the agent unasked", fix)
    if switch := client.hooks_turned_off_by(found):
        return warning(label, f"turned off by the setting {switch}", "Remove that setting.")
    for hook in found.hooks:
        program = next((word for word in _words(hook.command) if "=" not in word), "")
        if not shutil.which(os.path.expanduser(os.path.expandvars(program))):
            return warning(label, f"{hook.source} runs {program}, which was not found", fix)
    if missing := [event for event in client.hook_events if all(hook.event != event for hook in found.hooks)]:
        return warning(label, f"missing for {', '.join(missing)}", fix)
    return Finding(True, label, f"installed in {found.hooks[0].source}")


def _check_data_folder(client: Client, found: Registration, server: Server) -> Finding:
    label = f"{client.name} data folder"
    inherited = dict(os.environ) | _variables(client.added_variables(found))
    passed_on = {name: value for name, value in inherited.items() if client.passes_on(name, server)}
    folder = os.path.realpath(data_home(passed_on | _variables(client.launched(server.entry)[1])))
    for hook in found.hooks:
        other = os.path.realpath(data_home(inherited | _set_by(hook.command)))
        if other != folder:
            fix = (
                f"Set env.{HOME_VARIABLE} of the server in {server.source} to the folder that you want, "
                f"and give the hooks in {hook.source} the same: `icn hook --data FOLDER`."
            )
            return Finding(
                False, label, f"different data folders: the server would use {folder}, the hooks {other}", fix
            )
    return Finding(True, label, f"server and hooks both use {folder}")


def _set_by(command: str) -> dict[str, str]:
    words = _words(re.sub(r"--data +", f"{HOME_VARIABLE}=", command))
    return _variables(dict(word.split("=", 1) for word in words if "=" in word))


def _variables(table: object) -> dict[str, str]:
    return {name: os.path.expandvars(value) for name in DATA_VARIABLES if isinstance(value := lookup(table, name), str)}


def _words(command: str) -> list[str]:
    try:
        return shlex.split(command.replace("\\", "/") if os.name == "nt" else command)
    except ValueError:
        return []


def _setup(name: str) -> str:
    return f"icn setup --client {name}"
