"""`icn doctor`: try the installation as a client would, and name the fix for whatever fails."""

from __future__ import annotations

import asyncio
import json
import os
import sqlite3
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from icn import db, git
from icn.cli.console import root_option
from icn.clients.adapter import SERVER_PROGRAM, all_clients
from icn.clients.installer.diagnosis import check_client
from icn.clients.installer.programs import find_program
from icn.clients.registration import Finding
from icn.code.parsing import check_grammars
from icn.errors import IcnError
from icn.meaning import model
from icn.recall.wording import counted, printable
from icn.repo import folders
from icn.repo.identity import find_root
from icn.tools.catalogue import TOOLS
from icn.tools.session import why_unwritable

_REINSTALL = "Reinstall ICN into this environment: `pip install --force-reinstall <the ICN clone or its git URL>`."
_REPLY_TIMEOUT_S = 300


@click.command("doctor")
@click.option("--client", type=click.Choice(list(all_clients()), case_sensitive=False), help="Check its setup too.")
@root_option
def command(client: str | None, root: str) -> None:
    """Check git, SQLite, the grammars and the real server. Ends in READY (exit 0) or NOT READY (exit 1)."""
    ready = True
    for finding in _findings(client, os.path.abspath(root)):
        mark = "FAIL" if not finding.ok else "warn" if finding.warning else "ok"
        click.echo(printable(f"{mark:5}{finding.label}: {finding.detail}"))
        if finding.fix and mark != "ok":
            click.echo(printable(f"     fix: {finding.fix}"))
        ready &= finding.ok
    click.echo("READY" if ready else "NOT READY")
    sys.exit(0 if ready else 1)


def _findings(client: str | None, root: str) -> Iterator[Finding]:
    yield _check_git()
    yield _check_sqlite()
    yield _check_grammars()
    if cause := why_unwritable(folders.data_home()):
        yield Finding(True, "data", f"nothing can be recorded in {folders.data_home()} from here", cause, warning=True)
    yield from _check_model()
    yield from _check_server(root)
    if client:
        yield from check_client(client, _top(Path(root).resolve()))


def _top(folder: Path) -> Path:
    """Where a project's client settings are. A folder that is no project was reported already."""
    try:
        return find_root(folder)
    except IcnError:
        return folder


def _check_git() -> Finding:
    fix = "Install git {}.{} or later, and put it on PATH.".format(*git.OLDEST)
    try:
        version = git.version()
    except IcnError as error:
        return Finding(False, "git", str(error), fix)
    return Finding(True, "git", version, fix)


def _check_sqlite() -> Finding:
    try:
        db.require_recent_sqlite()
        db.probe_features()
    except (IcnError, sqlite3.Error) as error:
        return Finding(
            False,
            "SQLite",
            str(error),
            "Use a Python whose SQLite is recent and has FTS5 and JSON, such as python.org's.",
        )
    return Finding(True, "SQLite", f"{sqlite3.sqlite_version}, with FTS5")


def _check_grammars() -> Finding:
    problems = check_grammars()
    broken = [f"{name} ({problem})" for name, problem in problems.items() if problem]
    return Finding(not broken, "grammars", ", ".join(broken or problems), _REINSTALL)


def _check_model() -> Iterator[Finding]:
    """A warning at worst, since words alone still work."""
    try:
        if chosen := model.loaded():
            yield Finding(True, "model", chosen.name, "")
    except IcnError as error:
        yield Finding(True, "model", str(error), "Do as the message says, or run `icn model disable`.", warning=True)


def _check_server(root: str) -> list[Finding]:
    program = find_program(SERVER_PROGRAM, sysconfig.get_path("scripts"))
    if program is None:
        return [Finding(False, "server", f"the command {SERVER_PROGRAM} is not installed", _REINSTALL)]
    try:
        return asyncio.run(_talk_to(program, root))
    except Exception as error:  # whatever stops a server from starting is what doctor is for
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        return [Finding(False, "server", f"{program} did not answer: {error!r}", _REINSTALL)]


async def _talk_to(program: str, root: str) -> list[Finding]:
    from mcp import Client, StdioServerParameters

    server = StdioServerParameters(command=program, env=dict(os.environ))
    async with Client(server, read_timeout_seconds=_REPLY_TIMEOUT_S) as client:
        names = [tool.name for tool in (await client.list_tools()).tools]
        findings = [Finding(names == list(TOOLS), "server", f"{program} offers {', '.join(names)}", _REINSTALL)]
        while True:
            result = await client.call_tool("workspace", {"root": root, "format": "json"})
            text = "".join(getattr(block, "text", "") for block in result.content)
            if result.is_error:
                fix = "Do as the message says; `--root DIR` names another repository."
                return [*findings, Finding(False, "repository", text, fix)]
            if (reply := json.loads(text))["index"]["state"] == "ready":
                return [*findings, *_describe_repository(reply)]


def _describe_repository(reply: dict[str, Any]) -> Iterator[Finding]:
    state, index = reply["checkout_state"], reply["index"]
    memories = counted(reply["memories"], "live memory", "live memories")
    detail = f"{reply['root']} is {state}, with {memories} in {folders.data_home()}"
    yield Finding(state == "PRESENT", "repository", detail, "Mount its drive, or name another with `--root DIR`.")
    yield Finding(
        True,
        "index",
        f"{counted(index['files'], 'file')}, {counted(index['symbols'], 'symbol')}, {index['skipped']:,} skipped",
        "No code was found. Check --root, .gitignore and the excludes in .icn.toml.",
        warning=not index["symbols"],
    )
