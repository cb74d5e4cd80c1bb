"""The moments around a tool call: a file is read, a file is edited, a command runs or fails.

A warning attached to an edit reaches the model only after the edit, so rules are given at the read.
"""

from __future__ import annotations

import os
import re

from icn.clients.adapter import Answer
from icn.hooks.checkouts import MOST_FILES_JUDGED, OpenCheckout, OpenCheckouts, runs_of_lines
from icn.hooks.message import Message
from icn.store import checks, dependencies, personal, scopes
from icn.store.kinds import RULE_KINDS
from icn.store.placements import Code, on_code
from icn.trust.checks.refresh import changed_files
from icn.trust.edits import has_switched_branch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.clients.adapter import HookEvent, Stages
    from icn.hooks.session_state import SessionState

_TOLD_AT_A_READ = (*RULE_KINDS, "failed_attempt")
_VIOLATED = "violated_rule: the code now breaks these rules:"
_MOST_IDS_NOTED = 200


def before(event: HookEvent, state: SessionState) -> Answer:
    _work_out_effects(event)
    if not (event.reads or event.writes or event.commands):
        return Answer()
    with OpenCheckouts(event.cwd, state, _paths(event)) as checkouts:
        for checkout in checkouts:
            checkout.catch_up()
            if event.writes:
                from icn.hooks.guard import refusal

                if reason := refusal(checkout, event, state):
                    return Answer(refusal=reason)
        if event.commands and checkouts.here and scopes.has_kind(checkouts.here.store, "command"):
            from icn.hooks.guard import command_refusal

            if reason := command_refusal(checkouts.here, event, state):
                return Answer(refusal=reason)
        if not event.client.context_before_tool:
            return Answer()
        message = Message(state)
        for checkout in checkouts if event.reads else ():
            _tell_of_reads(message, checkout, event, state)
        _tell_of_scopes(message, checkouts, event)
        return Answer(context=message.text)


def after(event: HookEvent, state: SessionState) -> Answer:
    ran_anything = _work_out_effects(event)
    if event.own_tool:
        _note_own_reply(event, state)
    if event.searched:
        from icn.hooks.printed import printed_code

        event.reads += printed_code(event.output, event.searched)
    if not (event.reads or event.writes or event.command):
        return Answer()
    message = Message(state)
    with OpenCheckouts(event.cwd, state, _paths(event)) as checkouts:
        for checkout in checkouts:
            if not (event.client.context_before_tool or event.writes or event.command):
                checkout.catch_up()  # no hook ran before this read
            if event.writes or ran_anything:
                _tell_of_edits(message, checkout, event, state, ran_anything=ran_anything)
            _tell_of_reads(message, checkout, event, state)
        _tell_of_scopes(message, checkouts, event)
        # Not every client says whether a command failed, so any that did more than look at files may have.
        if checkouts.here and (event.failed or (ran_anything and not event.own_tool)):
            from icn.hooks.errors import memories_quoting

            if ids := memories_quoting(checkouts.here.store, event):
                message.add("This error has been seen before:", checkouts.here.store, checkouts.here.memories(ids))
    return Answer(context=message.text)


def _work_out_effects(event: HookEvent) -> bool:
    """Add to the event what its command or patch reads and writes. True if a command may have changed anything."""
    only_looks = True
    if command := event.command:
        from icn.hooks.shell import Effects

        effects = Effects(command, event.cwd)
        event.reads, event.writes, only_looks = effects.reads, effects.writes, effects.only_looks
        event.commands, event.searched = effects.commands, effects.searched
        event.patch = command if "*** Begin Patch" in command else ""
        event.own_tool = command[4:].partition(" ")[0] if command.startswith("icn ") else ""
    if event.patch:
        names = re.findall(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", event.patch)
        event.writes = [os.path.join(event.cwd, name.strip()) for name in names]
    return not only_looks


def _paths(event: HookEvent) -> list[str]:
    return [*event.writes, *(path for path, _ in event.reads)]


def _tell_of_reads(message: Message, checkout: OpenCheckout, event: HookEvent, state: SessionState) -> None:
    inside = [(path, stages) for absolute, stages in event.reads if (path := checkout.relative(absolute))]
    paths = {path for path, _ in inside}
    if written := [path for path in paths if checkout.is_newly_written(path, state.of_session)]:
        checkout.refresh({*paths, *checkout.changed_files()}, checkout.orphans_named_in(written))
    else:
        checkout.refresh(paths)
    _tell_of_violations(message, checkout, paths)
    code = [run for path, stages in inside for run in _code_read(checkout, path, stages)]
    if ids := {it.memory_id for it in on_code(checkout.store, code, kinds=_TOLD_AT_A_READ)}:
        heading = "Rules and failed attempts on the code that was read:"
        message.add(heading, checkout.store, checkout.memories(ids, paths), paths)


def _tell_of_scopes(message: Message, checkouts: OpenCheckouts, event: HookEvent) -> None:
    held = [(checkout, checkout.store) for checkout in checkouts]
    own = None
    if checkouts.here and personal.exists():
        held.append((checkouts.here, own := personal.open_store()))
    try:
        for checkout, store in held:
            if scopes.any_exist(store):
                from icn.hooks.scoped import tell

                tell(message, checkout, store, event, is_here=checkout is checkouts.here)
    finally:
        if own:
            own.close()


def _code_read(checkout: OpenCheckout, path: str, stages: Stages) -> list[Code]:
    if not stages or not on_code(checkout.store, [Code(path)]):  # then its lines need not be counted
        return [Code(path)]
    from icn.hooks.shell import selected_lines
    from icn.worktree.source import read_source

    return runs_of_lines(path, selected_lines(stages, len((read_source(checkout.root, path) or b"").splitlines())))


def _tell_of_edits(
    message: Message, checkout: OpenCheckout, event: HookEvent, state: SessionState, *, ran_anything: bool
) -> None:
    from icn.knowledge.attempts import repeats

    state.of_session.claim("started")
    paths = set(filter(None, map(checkout.relative, event.writes)))
    searched: set[str] = set()
    if ran_anything:
        state.of_session.claim("ran")
        # After a switch of branch every file may differ, and the agent changed none of them.
        if not has_switched_branch(checkout.store, checkout.branch):
            paths.update(checkout.changed_files())
            searched.update(changed_files(checkout.store, checkout.root)[:MOST_FILES_JUDGED])
    if not (paths or searched):
        return
    stale = checkout.refresh(paths | searched, checkout.orphans_named_in(paths))
    _tell_of_violations(message, checkout, paths | searched)
    if stale or not event.command:
        state.of_session.claim(f"edited-{checkout.store.checkout_id}")
    # A tool call may have judged the edit first.
    anchored = on_code(checkout.store, [*map(Code, paths)], orphans=True)
    stale.update(it.memory_id for it in anchored if it.memory_id in state)
    for repeat in repeats(checkout.store, checkout.root, sorted(paths)):
        from icn.recall.wording import one_line, visible

        heading = (
            f"repeats_failed_attempt: the change at {visible(one_line(repeat.path, 160))}:{repeat.line} is "
            f"{repeat.likeness:.0%} like one that was tried and undone:"
        )
        message.add(heading, checkout.store, checkout.memories([repeat.memory_id], paths), paths, topic="repeat")
    suspects = dependencies.suspects(checkout.store, paths)
    if stale or suspects:
        from icn.recall.wording import DEPENDENT, UNVERIFIED

        found = checkout.memories({*stale, *suspects}, paths)
        unverified = [it for it in found if it.id in stale and it.is_stale]
        dependent = [it for it in found if any(at.path in paths for at in it.changed_dependencies)]
        message.add(f"{UNVERIFIED}:", checkout.store, unverified, paths, to_settle=True)
        message.add(f"{DEPENDENT}:", checkout.store, dependent, paths, to_settle=True)


def _tell_of_violations(message: Message, checkout: OpenCheckout, paths: set[str]) -> None:
    """Each rule again whenever it gains a violation, and not while an old one only shifts."""
    breaches = checks.violated_in(checkout.store, paths) if paths and checks.any_exist(checkout.store) else {}
    for memory in checkout.memories(breaches, paths) if breaches else ():
        in_hand_first = sorted(memory.violations, key=lambda place: place[0] not in paths)
        if memory.check and in_hand_first:
            shown = memory._replace(check=memory.check._replace(violations=tuple(in_hand_first)))
            topic = f"violated-{breaches[memory.id]}"
            message.add(_VIOLATED, checkout.store, [shown], paths, topic=topic, to_settle=True)


def _note_own_reply(event: HookEvent, state: SessionState) -> None:
    """Remember that the agent recorded something, and which memories ICN's own tools showed it."""
    if event.own_tool == "record" and not event.command:
        state.of_session.claim("recorded")
    if event.own_tool in ("investigate", "memory", "record"):
        for memory_id in set(re.findall(r"\bm[0-9a-z]{10}\b", event.output)[:_MOST_IDS_NOTED]):
            state.claim(f"guard-{memory_id}")
