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

from icn.clients import entries
from icn.clients.codex_approval import approvals
from icn.clients.documents import lookup
from icn.clients.finding import Finding
from icn.clients.layouts import CLIENTS, DATA_VARIABLES, WITH_HOOKS
from icn.clients.registration import Registration, Server, read_registration
from icn.errors import IcnError
from icn.repo.folders import data_home


def check_client(name: str, root: Path) -> list[Finding]:
    if name not in WITH_HOOKS:
        raise IcnError(f"doctor can check {' and '.join(WITH_HOOKS)}, not {name!r}.")
    try:
        found = read_registration(name, root)
    except IcnError as error:
        return [Finding(False, f"{name} settings", str(error), f"Mend that file, then run: {_setup(name)}")]
    if not found.server:
        return [Finding(False, f"{name} server", f"ICN is not registered in {CLIENTS[name]}", f"Run: {_setup(name)}")]
    findings = [*_check_server(name, root, found, found.server), _check_hooks(name, found)]
    if found.hooks:
        findings += [_check_approval(root, found)] if name == "codex" else []
        findings.append(_check_data_folder(name, found, found.server))
    return findings


def _check_server(name: str, root: Path, found: Registration, server: Server) -> Iterator[Finding]:
    label, command = f"{name} server", str(server.entry.get("command"))
    if server.entry.get("enabled") is False:
        yield Finding(False, label, f"it is disabled in {server.source}", "Remove `enabled = false` there.")
    elif not shutil.which(os.path.expandvars(command)):
        fix = f"Put it on PATH, or delete that entry and run: {_setup(name)}"
        yield Finding(False, label, f"{server.source} starts {command}, which was not found", fix)
    elif (
        name == "codex"
        and server.source == root / ".codex/config.toml"
        and found.setting("projects", str(root), "trust_level") != "trusted"
    ):
        detail = f"Codex ignores {server.source} until the project is trusted"
        yield _warning(label, detail, f"Start codex in {root} and trust the folder.")
    else:
        yield Finding(True, label, f"registered in {server.source}")
    if not server.entry.get("alwaysLoad") and "deferred" not in str(server.entry.get("omit_tools_from")):
        yield _warning(f"{name} tools", "deferred: the model must search for them first", f"Run: {_setup(name)}")


def _check_hooks(name: str, found: Registration) -> Finding:
    label, fix = f"{name} hooks", f"Run: {_setup(name)}"
    if not found.hooks:
        return _warning(label, "not installed: the tools work, but nothing reaches the agent unasked", fix)
    if found.setting("disableAllHooks") is True or found.setting("features", "hooks") is False:
        switch = "disableAllHooks" if name == "claude" else "features.hooks"
        return _warning(label, f"turned off by the setting {switch}", "Remove that setting.")
    for hook in found.hooks:
        program = next((word for word in _words(hook.command) if "=" not in word), "")
        if not shutil.which(os.path.expanduser(os.path.expandvars(program))):
            return _warning(label, f"{hook.source} runs {program}, which was not found", fix)
    if missing := [event for event in entries.hook_events(name) if all(hook.event != event for hook in found.hooks)]:
        return _warning(label, f"missing for {', '.join(missing)}", fix)
    return Finding(True, label, f"installed in {found.hooks[0].source}")


def _check_approval(root: Path, found: Registration) -> Finding:
    label, fix = "codex hook approval", "Start codex, open /hooks and approve each `icn hook`."
    approved = approvals(root)
    if approved is None and found.setting("hooks", "state"):
        return _warning(label, "unknown: codex is not on PATH or did not answer", fix)
    if approved and all(approved.values()):
        return Finding(True, label, "approved")
    waiting = ", ".join(event for event, runs in (approved or {}).items() if not runs)
    return _warning(label, f"not approved, so Codex skips them in silence: {waiting or 'all'}", fix)


def _check_data_folder(name: str, found: Registration, server: Server) -> Finding:
    label = f"{name} data folder"
    inherited = dict(os.environ) | _variables(found.setting("env") if name == "claude" else None)
    passed_on = dict(inherited)
    if name == "codex":
        for variable in DATA_VARIABLES:
            if variable not in str(server.entry.get("env_vars")):
                passed_on.pop(variable, None)
    folder = os.path.realpath(data_home(passed_on | _variables(lookup(server.entry, "env"))))
    for hook in found.hooks:
        other = os.path.realpath(data_home(inherited | _set_by(hook.command)))
        if other != folder:
            fix = (
                f"Set env.{entries.HOME_VARIABLE} of the server in {server.source} to the folder that you want, "
                f"and give the hooks in {hook.source} the same: `icn hook --data FOLDER`."
            )
            return Finding(
                False, label, f"different data folders: the server would use {folder}, the hooks {other}", fix
            )
    return Finding(True, label, f"server and hooks both use {folder}")


def _set_by(command: str) -> dict[str, str]:
    words = _words(re.sub(r"--data +", f"{entries.HOME_VARIABLE}=", command))
    return _variables(dict(word.split("=", 1) for word in words if "=" in word))


def _variables(table: object) -> dict[str, str]:
    return {name: os.path.expandvars(value) for name in DATA_VARIABLES if isinstance(value := lookup(table, name), str)}


def _words(command: str) -> list[str]:
    try:
        return shlex.split(command.replace("\\", "/") if os.name == "nt" else command)
    except ValueError:
        return []


def _warning(label: str, detail: str, fix: str) -> Finding:
    return Finding(True, label, detail, fix, warning=True)


def _setup(name: str) -> str:
    return f"icn setup --client {name}"
