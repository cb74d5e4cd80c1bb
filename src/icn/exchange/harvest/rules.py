"""The rules of a team's rule files, as conventions that last as long as their text does.

The file stays the one place to edit: a memory follows its file's scope, and is retired when its text leaves. A text
that comes back is harvested anew, since nobody chose to be rid of it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from icn.exchange.harvest.directives import RULES_HEADING, rules_among
from icn.exchange.harvest.finding import Finding
from icn.knowledge.rule_files.files import RuleFile, read_rule_file, rule_paths
from icn.knowledge.rule_files.statements import Statement, gist, statements_in
from icn.knowledge.scoping import read_scopes, scopings
from icn.redact import redact
from icn.store import history, scopes
from icn.store.events import Event, Retirement
from icn.store.harvested import BETWEEN_FILES, files_cited, live_rules
from icn.store.memories import Claim
from icn.workspace import Workspace
from icn.worktree.history import History
from icn.worktree.source import decode
from icn.worktree.sparse import LeftOut

_MOST_WORDS_IF_SHORT = 8
_MOST_WORDS_OF_A_SUBJECT = 5
_NO_SUBJECT = re.compile(
    rf"{RULES_HEADING.pattern}|\b(?:general|cod(?:e|ing)|core|key|important|critical|project|best|common|other|and"
    r"|notes|development|contribut\w+|always|never|do|don't|mandatory|hard|working)\b",
    re.IGNORECASE,
)


def find_rules(ws: Workspace, paths: list[str], notes: list[str]) -> Iterator[Finding]:
    """One that stands in several files with the same scope is one rule."""
    holders: dict[tuple[str, tuple[str, ...]], dict[str, None]] = {}
    found: dict[tuple[str, tuple[str, ...]], Finding] = {}
    for path in rule_paths(ws.checkout, paths):
        try:
            file = read_rule_file(ws.checkout, path)
            statements = statements_in(file.text)
        except ValueError as error:
            notes.append(f"{path} was passed over: {error}.")
            continue
        entries = _entries(ws, file)
        if file.scopes and not entries:
            notes.append(f"{path} was passed over: none of {', '.join(file.scopes)} is a pattern in this repository.")
            continue
        for it in rules_among(statements, is_for_contributors=file.is_for_contributors):
            body = it.text + "".join(f"\n\nUnder: {heading}" for heading in it.headings[-1:])
            finding = Finding("rule", f"{path} {gist(it.text)}", _title(it), body, path, (), applies_to=entries)
            found.setdefault((gist(it.text), entries), finding)
            holders.setdefault((gist(it.text), entries), {})[path] = None
    held = {(gist(_text_of(claim)), path) for claim in live_rules(ws.store) for path in files_cited(claim)}
    known = history.known_ids(ws.store)
    for key, first in found.items():
        finding = replace(first, origin=BETWEEN_FILES.join(holders[key]), commit=ws.checkout.head or "")
        while _was_retired_with_its_text(ws, finding.memory_id):
            finding = replace(finding, key=f"{finding.key} again")
        said = gist(redact(_text_of(finding)))
        if finding.memory_id in known or not any((said, path) in held for path in holders[key]):
            yield finding


def changes(ws: Workspace, rules: list[Claim], files: dict[str, RuleFile]) -> Iterator[Event]:
    """What brings these memories in step with their files."""
    said = {path: gists for path, file in files.items() if (gists := _gists_in(file.text)) is not None}
    entries = {path: _entries(ws, file) for path, file in files.items()}
    scoped, commits = scopes.of_memories(ws.store, [rule.id for rule in rules]), History(str(ws.checkout.root))
    left_out = {path for path, file in files.items() if not file.text and path in LeftOut(ws.checkout.root, path)}
    for rule in rules:
        paths, scope = files_cited(rule), scoped.get(rule.id)
        if not set(paths) <= said.keys() - left_out:
            continue
        holder = next((path for path in paths if gist(_text_of(rule)) in said[path]), "")
        if holder and list(entries[holder]) == (scope.recorded if scope else []):
            continue
        if scope and commits.has(scope.commit) and _is_from_elsewhere(commits, scope.commit, paths, rule):
            continue
        if not holder:
            reason, retired = f"Its text has left {paths[0]}.", Retirement(memory_id=rule.id, status="RESOLVED")
            yield Event(type="resolve", authority="harvested", origin=paths[0], reason=reason, retirements=[retired])
        elif all(it.type != "reanchor" or it.authority == "harvested" for it in history.of_memory(ws.store, rule.id)):
            facts = scopings(ws, [rule.id], entries[holder])
            yield Event(type="reanchor", authority="harvested", origin=holder, scopings=facts)


def _is_from_elsewhere(commits: History, harvested_at: str, paths: list[str], rule: Claim) -> bool:
    """An older branch never had the rule, so its text has not left there."""
    if commits.contains(harvested_at):
        return False
    fork = commits.fork_from(harvested_at)
    versions = (decode(data) for it in {fork, commits.head} - {""} for data in commits.read(it, paths).values())
    return not any(gist(_text_of(rule)) in (_gists_in(text) or ()) for text in versions)


def _gists_in(text: str) -> set[str] | None:
    """None if it cannot be read, which retires no rule."""
    try:
        return {gist(redact(it.text)) for it in statements_in(text)}
    except ValueError:
        return None


def _entries(ws: Workspace, file: RuleFile) -> tuple[str, ...]:
    return tuple(read_scopes(ws, file.scopes).entries)


def _title(rule: Statement) -> str:
    """One that is short or names no code, such as "Handle all cases", means little without its heading."""
    subject = (
        re.sub(r"^[\W\d]+(?<![`.@])|^\d+\. | *\(.*\)$|:$", "", rule.headings[-1]) if len(rule.headings) > 1 else ""
    )
    is_short = len(rule.text.split()) <= _MOST_WORDS_IF_SHORT and not rule.text.endswith(".")
    news = set(re.findall(r"\w+", _NO_SUBJECT.sub("", subject).lower())) - set(re.findall(r"\w+", rule.text.lower()))
    is_telling = news and len(subject.split()) <= _MOST_WORDS_OF_A_SUBJECT
    return f"{rule.text} ({subject})" if is_telling and (is_short or "`" not in rule.text) else rule.text


def _text_of(rule: Claim | Finding) -> str:
    return rule.body.partition("\n")[0]


def _was_retired_with_its_text(ws: Workspace, memory_id: str) -> bool:
    ends = {it.authority for it in history.of_memory(ws.store, memory_id) if it.type in ("resolve", "supersede")}
    return ends == {"harvested"}
