"""Turn one `record` call into one atomic event: many memories, each anchored by itself.

Nothing that was said is dropped: a reference that names no code leaves its memory unanchored and is reported.
Saying a claim again stores nothing and verifies nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from icn.anchors.model import CodeSnapshot
from icn.code.model import Target, Unresolved
from icn.errors import IcnError
from icn.knowledge.claims import headline
from icn.knowledge.lifecycle import may_change, raise_severity
from icn.knowledge.mentions import Subject, resolve_subjects, subjects_of, tests_named
from icn.knowledge.scoping import scopings
from icn.limits import CLAIMS_PER_CALL
from icn.redact import redact
from icn.store import branches, kinds, links, log, memories
from icn.store.events import Authority, Checking, Contract, Event, Link, NewMemory, new_id
from icn.store.links import ContractKind
from icn.store.memories import Memory
from icn.trust import dependencies
from icn.trust.branches import work_in_hand
from icn.trust.checks.vouching import checking
from icn.trust.refresh import refresh
from icn.trust.vouching import capture
from icn.workspace import Workspace


@dataclass(frozen=True)
class Draft:
    summary: str
    kind: str = "note"
    reasoning: str = ""
    severity: str = ""  # empty: each kind's default
    references: Sequence[str] = ()  # symbols and files
    targets: Sequence[Target] = ()  # code that the caller has already found
    applies_to: Sequence[str] = ()  # of all its claims, as `scoping.read_scopes` spells them
    claims: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by kind
    caused_by: Sequence[str] = ()
    contracts_with: Sequence[tuple[str, str, ContractKind]] = ()  # repository, entity, kind
    forbid: str = ""  # this and the next are the summary's
    require: str = ""
    diff: str = ""  # what a failed attempt discarded
    authority: Authority = "agent"


@dataclass(frozen=True)
class Recorded:
    memories: list[Memory]  # the primary one first
    repeated: set[str]  # ids of those that were there already
    unresolved: list[Unresolved]


@dataclass
class _Claim:
    kind: str
    title: str
    body: str
    snapshots: list[CodeSnapshot]
    unresolved: list[Unresolved]
    id: str = ""


def record(ws: Workspace, draft: Draft) -> Recorded:
    _check(draft)
    causes = [memories.get(ws.store, cause).id for cause in draft.caused_by]
    claims, unresolved = _claims(ws, draft)
    is_of_branch = draft.authority in ("agent", "human") and "user" not in draft.applies_to
    work = work_in_hand(ws) if is_of_branch else None
    patterns = draft.forbid.strip(), draft.require.strip()
    check = checking(ws, new_id("m"), *patterns, draft.applies_to, claims[0].snapshots) if any(patterns) else None
    if any(claim.snapshots and claim.kind in kinds.GOVERNING_KINDS for claim in claims):
        dependencies.await_graph(ws)
    with ws.store.transaction():
        event = Event(type="record", authority=draft.authority)
        repeated = set()
        for claim in claims:
            known = _already_stored(ws, claim, draft.applies_to)
            new_check = check if check and claim is claims[0] and not (known and _has(known, check)) else None
            if known and (not new_check or may_change(known, draft.authority)):
                claim.id = known.id
                repeated.add(known.id)
                raise_severity(ws, known, draft.severity, draft.authority)
                if work and known.other_branch:
                    branches.forget(ws.store, [known.id])
            else:
                _add_memory(event, claim, claims[0], draft)
            if new_check:
                event.checks.append(new_check.model_copy(update={"memory_id": claim.id}))
        _add_relations(ws, event, claims, causes, draft)
        new_ids = [memory.memory_id for memory in event.memories]
        if draft.applies_to:
            event.scopings += scopings(ws, new_ids, draft.applies_to)
        if work:
            branches.note(ws.store, new_ids, work)
        dependencies.note(ws, event, [memories.Claim(it.id, it.kind, it.title, "") for it in claims])
        log.append(ws.store, event)
    refresh(ws)
    return Recorded(memories.load(ws.store, [claim.id for claim in claims]), repeated, unresolved)


def _has(memory: Memory, check: Checking) -> bool:
    return memory.check is not None and (memory.check.forbid, memory.check.require) == (check.forbid, check.require)


def _check(draft: Draft) -> None:
    if not draft.summary.strip():
        raise IcnError("summary is empty. Say in one sentence what was found or decided. Nothing was stored.")
    count = sum(map(len, draft.claims.values()))
    if count > CLAIMS_PER_CALL:
        raise IcnError(
            f"{count} claims are over the limit of {CLAIMS_PER_CALL} a call. Nothing was stored: split them."
        )


def _claims(ws: Workspace, draft: Draft) -> tuple[list[_Claim], list[Unresolved]]:
    """The summary and each distinct entry of the lists, with the code that it is about."""
    subjects = [*resolve_subjects(ws.index, draft.references), *(Subject((), (target,)) for target in draft.targets)]
    snapshot_of = cache(lambda target: _snapshot_of(ws, target))

    def claim(kind: str, text: str, body: str, about: Sequence[Subject]) -> _Claim:
        taken = [*map(snapshot_of, dict.fromkeys(target for subject in about for target in subject.targets))]
        snapshots = [snapshot for snapshot in taken if isinstance(snapshot, CodeSnapshot)]
        missed = [*_unresolved(about), *(miss for miss in taken if isinstance(miss, Unresolved))]
        return _Claim(kind, headline(redact(text)), redact(body), snapshots, missed)

    kind, summary = kinds.KIND_ALIASES.get(draft.kind, draft.kind), draft.summary.strip()
    # A check must look at all the code that it was given, whichever of it the summary names.
    about = subjects if draft.forbid or draft.require else subjects_of(summary, subjects)
    claims = [claim(kind, summary, _primary_body(summary, draft.reasoning), about)]
    for kind, entries in draft.claims.items():
        for entry in filter(None, map(str.strip, entries)):
            tests = tests_named(ws.index, entry) if kind == "test_evidence" else []
            about = tests if any(test.targets for test in tests) else [*tests, *subjects_of(entry, subjects)]
            claims.append(claim(kind, entry, entry, about))

    distinct: dict[tuple[str, ...], _Claim] = {}
    for candidate in claims:
        distinct.setdefault(_wording(candidate), candidate)
    missed = [*_unresolved(subjects), *(miss for candidate in claims for miss in candidate.unresolved)]
    return list(distinct.values()), list(dict.fromkeys(missed))


def _snapshot_of(ws: Workspace, target: Target) -> CodeSnapshot | Unresolved:
    try:
        return capture(ws, target)
    except IcnError as error:  # its file is gone, unreadable or too large, which must not cost the memory
        reference = target.symbol.reference if target.symbol else target.path
        return Unresolved(reference, f"was not anchored: {str(error).rstrip('.')}")


def _primary_body(summary: str, reasoning: str) -> str:
    if not reasoning.strip():
        return summary
    fits_in_title = "\n" not in summary and headline(summary) == " ".join(summary.split())
    return reasoning if fits_in_title else f"{summary}\n\n{reasoning}"


def _unresolved(subjects: Iterable[Subject]) -> list[Unresolved]:
    return [subject.unresolved for subject in subjects if subject.unresolved]


def _wording(claim: _Claim | Memory) -> tuple[str, ...]:
    """Letter case counts, as in `-d` and `-D`, but for the capital that opens a sentence."""
    texts = (" ".join(text.split()).rstrip(".") for text in (claim.title, claim.body))
    return claim.kind, *(text[:1].lower() + text[1:] for text in texts)


def _already_stored(ws: Workspace, claim: _Claim, applies_to: Sequence[str]) -> Memory | None:
    key = log.claim_key(claim.kind, claim.title, claim.body)
    places = {(snapshot.scope, snapshot.path, snapshot.symbol, snapshot.line) for snapshot in claim.snapshots}
    missed = {redact(miss.reference) for miss in claim.unresolved}
    for memory in memories.live_with_key(ws.store, key):
        if not set(applies_to) <= set(memory.applies_to):
            continue
        held = {(at.scope, at.path, at.symbol, at.line) for at in memory.anchors if at.status != "ORPHANED"}
        if _wording(memory) != _wording(claim):
            continue
        if places <= held and missed <= set(memory.unresolved) and (places or applies_to or not memory.anchors):
            return memory
    return None


def _add_memory(event: Event, claim: _Claim, primary: _Claim, draft: Draft) -> None:
    claim.id = new_id("m")
    is_primary = claim is primary
    # The call's severity is about its finding, which a test or a rationale only supports.
    is_rated = draft.severity and (is_primary or kinds.default_severity(claim.kind) != "low")
    event.memories.append(
        NewMemory(
            memory_id=claim.id,
            kind=claim.kind,
            title=claim.title,
            body=claim.body,
            severity=draft.severity if is_rated else kinds.default_severity(claim.kind),
            parent_id="" if is_primary else primary.id,
            unresolved=tuple(miss.reference for miss in claim.unresolved),
            diff=draft.diff if is_primary else "",
        )
    )
    for snapshot in claim.snapshots:
        event.vouch(claim.id, snapshot)


def _add_relations(ws: Workspace, event: Event, claims: list[_Claim], causes: list[str], draft: Draft) -> None:
    primary = claims[0]
    for cause in causes:
        if links.follows_from(ws.store, cause, primary.id):  # a cycle would make a story with no beginning
            raise IcnError(
                f"caused_by would make a cycle: this summary is already memory {primary.id}, and {cause} is it or "
                f"follows from it. Nothing was stored. Leave {cause} out of caused_by."
            )
    asserted = [Link(memory_id=primary.id, kind="CAUSED_BY", target=cause) for cause in causes]
    asserted += [
        Link(memory_id=rule.id, kind="GUARDED_BY", target=test.id)
        for rule in claims
        for test in claims
        if rule.kind in kinds.RULE_KINDS and test.kind == "test_evidence"
    ]
    event.links += [it for it in asserted if not links.exists(ws.store, it.memory_id, it.kind, it.target)]
    holders = [claim for claim in claims if claim.kind == "contract"] or [primary]
    event.contracts += [
        Contract(memory_id=holder.id, repo=repo, entity=entity, kind=kind)
        for holder in holders
        for repo, entity, kind in draft.contracts_with
    ]
