"""Read memories, each with the verdict on its anchors in this checkout."""

from __future__ import annotations

import json

from icn.anchors.statuses import BEST_TO_WORST
from icn.db import FullText, among
from icn.errors import IcnError
from icn.records import NamedTuple
from icn.store import checks, dependencies, placements, scopes
from icn.store.kinds import PASSING_KINDS, RULE_KINDS, SEVERITIES
from icn.store.placements import Code, Placement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from icn.code.model import Symbol
    from icn.store.connection import Store

# However many times it was superseded since: a second step must not hide the disagreement.
_OVERRULED = """
    CASE WHEN m.authority != 'human' AND EXISTS (SELECT 1 FROM links WHERE source = m.id AND kind = 'SUPERSEDES') THEN (
        WITH RECURSIVE earlier(id) AS (
            SELECT m.id UNION SELECT target FROM earlier JOIN links ON source = earlier.id AND kind = 'SUPERSEDES')
        SELECT old.id FROM earlier CROSS JOIN memories old ON old.id = earlier.id WHERE old.authority = 'human'
    ) END"""


class Memory(NamedTuple):
    id: str
    kind: str
    title: str
    body: str
    severity: str
    status: str
    authority: str
    origin: str
    created_at: str
    updated_at: str
    parent_id: str
    context: str  # the title of the summary that it was recorded under
    overrules: str  # the id of a human's memory that this one superseded without a human's authority
    seq: int  # the order in which they came to this store
    other_branch: str  # the branch that it was recorded on, if that branch's work has not come here
    is_adopted: bool  # somebody recorded or verified it; until then nobody is asked to review it
    unresolved: tuple[str, ...]
    anchors: tuple[Placement, ...]
    changed_dependencies: tuple[Placement, ...]  # code that it leans on, and where that is now
    applies_to: tuple[str, ...]
    changed_packages: tuple[tuple[str, str, str], ...]  # of its scopes: name, version then, version now
    check: checks.Check | None

    @property
    def is_live(self) -> bool:
        return self.status == "ACTIVE"

    @property
    def is_rule(self) -> bool:
        return self.kind in RULE_KINDS

    @property
    def weight(self) -> int:
        """0 for low severity, up to 3 for critical."""
        return SEVERITIES.index(self.severity)

    @property
    def anchor_status(self) -> str:
        statuses = [anchor.status for anchor in self.anchors]
        return max(statuses, key=BEST_TO_WORST.index) if statuses else "UNANCHORED"

    @property
    def is_stale(self) -> bool:
        """Some code that it is on has changed or gone since it was vouched for."""
        return any(anchor.status != "ACTIVE" for anchor in self.anchors)

    @property
    def is_in_doubt(self) -> bool:
        """It is stale, or some code that it leans on has changed."""
        return self.is_stale or bool(self.changed_dependencies)

    @property
    def violations(self) -> tuple[tuple[str, int], ...]:
        """The paths and lines at which its check fails."""
        return self.check.violations if self.check else ()


class Claim(NamedTuple):
    """A memory's text alone, for sifting many before a few are loaded."""

    id: str
    kind: str
    title: str
    body: str  # empty unless it was asked for


class Matched(NamedTuple):
    seq: int
    id: str
    is_live: bool
    severity: str
    title: str


class Attempt(NamedTuple):
    memory_id: str
    title: str
    diff: str


def load(store: Store, ids: Iterable[str]) -> list[Memory]:
    """Those of the ids that exist, once each, in the order given."""
    wanted = list(dict.fromkeys(ids))
    if not wanted:
        return []
    anchors = placements.of_memories(store, wanted)
    rows = store.run(
        f"""SELECT m.id, m.kind, m.title, m.body, m.severity, m.status, m.authority, m.origin, m.created_at,
                   m.updated_at, m.parent_id, coalesce(parent.title, ''), coalesce({_OVERRULED}, ''), m.seq,
                   coalesce((SELECT branch FROM unarrived WHERE memory_id = m.id AND checkout_id = :checkout), ''),
                   {placements.IS_ADOPTED}, m.unresolved
            FROM memories m LEFT JOIN memories parent ON parent.id = m.parent_id WHERE m.id {among(":ids")}""",
        ids=wanted,
    )
    scoped = scopes.of_memories(store, wanted)
    checked = checks.of_memories(store, wanted)
    changed = dependencies.changed(store, wanted)
    found = {}
    for *columns, is_adopted, unresolved in rows:
        memory_id = columns[0]
        scope = scoped.get(memory_id)
        found[memory_id] = Memory._make(
            (
                *columns,
                bool(is_adopted),
                tuple(json.loads(unresolved)),
                tuple(anchors.get(memory_id, ())),
                tuple(changed.get(memory_id, ())) if columns[5] == "ACTIVE" else (),
                scope.applies_to if scope else (),
                scope.changed_packages if scope else (),
                checked.get(memory_id),
            )
        )
    return [found[memory_id] for memory_id in wanted if memory_id in found]


def load_live(store: Store, ids: Iterable[str]) -> list[Memory]:
    """Weightiest first."""
    live = [memory for memory in load(store, ids) if memory.is_live]
    return sorted(live, key=lambda memory: (memory.weight, memory.is_rule, memory.created_at), reverse=True)


def get(store: Store, id_or_prefix: str) -> Memory:
    if not id_or_prefix.strip():
        raise IcnError('Give memory_id: an id, or the start of one. memory(action="list") shows ids.')
    ids = ids_starting_with(store, id_or_prefix)
    if not ids:
        raise IcnError(f'No memory has the id {id_or_prefix!r}. Nothing changed. memory(action="list") shows ids.')
    if len(ids) > 1:
        raise IcnError(f"Several memories start with {id_or_prefix!r}: {', '.join(ids)}. Give more of the id.")
    return load(store, ids)[0]


def ids_starting_with(store: Store, prefix: str) -> list[str]:
    """A few at most; only the one, if it is a whole id."""
    start = prefix.strip().strip("[]").lower()
    ids = store.column("SELECT id FROM memories WHERE id >= :id AND id < :id || '~' ORDER BY id LIMIT 6", id=start)
    return [start] if start in ids else ids


def live_on(store: Store, *code: Code | Symbol) -> list[Memory]:
    """Those on these very symbols or on a span inside one, weightiest first."""
    return load_live(store, (it.memory_id for it in placements.on_code(store, code, own=True)))


def live_in_files(store: Store, paths: Iterable[str]) -> list[Memory]:
    """Those with an anchor in any of these files, be it an orphan, weightiest first."""
    return load_live(store, (it.memory_id for it in placements.on_code(store, [*map(Code, paths)], orphans=True)))


def with_changed_dependencies(store: Store, paths: Iterable[str] | None = None) -> list[Memory]:
    """The live ones, weightiest first; with `paths`, only those that leaned on code in these files."""
    return [it for it in load_live(store, dependencies.suspects(store, paths)) if it.changed_dependencies]


def live_with_key(store: Store, claim_key: str) -> list[Memory]:
    """Those that say the same to the letter, oldest first."""
    query = "SELECT id FROM memories WHERE claim_key = :key AND status = 'ACTIVE' ORDER BY seq"
    return load(store, store.column(query, key=claim_key))


def content_keys(store: Store, ids: Iterable[str] | None = None) -> dict[str, str]:
    """By id, oldest first, a digest of what each memory says that is live in any checkout."""
    where = "" if ids is None else f"AND id {among(':ids')}"
    query = f"SELECT id, claim_key FROM main.memories WHERE +status = 'ACTIVE' {where} ORDER BY seq"
    return dict(store.run(query, ids=ids))


def live_claims(store: Store, kinds: Sequence[str], *, bodies: bool = False) -> list[Claim]:
    query = f"""SELECT id, kind, title, {"body" if bodies else "''"} FROM memories
                WHERE kind {among(":kinds")} AND status = 'ACTIVE'"""
    return [*map(Claim._make, store.run(query, kinds=kinds))]


def unanchored_claims(store: Store, kind: str, most: int) -> list[Claim]:
    """The live ones that never had an anchor, newest first."""
    query = """SELECT id, kind, title, '' FROM memories WHERE kind = :kind AND +status = 'ACTIVE'
               AND NOT EXISTS (SELECT 1 FROM anchors WHERE memory_id = memories.id) ORDER BY seq DESC LIMIT :most"""
    return [*map(Claim._make, store.run(query, kind=kind, most=most))]


def claims_by_place(store: Store) -> list[list[tuple[str, str, str]]]:
    """Id, event id and title of all live memories, newest first: a list for each place or scope, or for neither."""
    groups: dict[tuple[str, str], list[tuple[str, str, str]]] = {}
    for row in store.run(
        """SELECT coalesce(p.path, s.entries), p.symbol, m.id, m.event_id, m.title FROM memories m
           LEFT JOIN scopings s ON s.memory_id = m.id
           LEFT JOIN placements p ON p.memory_id = m.id AND p.checkout_id = :checkout
           WHERE m.status = 'ACTIVE' ORDER BY m.seq DESC"""
    ):
        groups.setdefault(row[:2], []).append(row[2:])
    return list(groups.values())


def old_notes(store: Store, before: str) -> list[str]:
    """Ids, oldest first. A note that has entries under it is their context, a linked one explains something,
    and one with a scope is meant to last."""
    return store.column(
        f"""SELECT id FROM memories m WHERE kind {among(":kinds")} AND status = 'ACTIVE' AND updated_at < :before
            AND NOT EXISTS (SELECT 1 FROM memories WHERE parent_id = m.id AND +status = 'ACTIVE')
            AND id NOT IN (SELECT memory_id FROM scopings)
            AND NOT EXISTS (SELECT 1 FROM links WHERE target = m.id) ORDER BY updated_at""",
        kinds=PASSING_KINDS,
        before=before,
    )


def words(store: Store) -> FullText:
    """Its columns are `title` and `body`, and its rows are the `seq` of memories, live or not."""
    return FullText(store.connection, "memory_text")


def matched(store: Store, seqs: Iterable[int]) -> list[Matched]:
    """The memories behind rows of `words`, newest first."""
    query = f"SELECT seq, id, status = 'ACTIVE', severity, title FROM memories WHERE seq {among(':seqs')}"
    return [*map(Matched._make, store.run(f"{query} ORDER BY seq DESC", seqs=seqs))]


def count(store: Store, *, live: bool = False) -> int:
    return int(store.value("SELECT count(*) FROM memories" + " WHERE status = 'ACTIVE'" * live))


def all_ids(store: Store) -> list[str]:
    """Oldest first."""
    return store.column("SELECT id FROM memories ORDER BY created_at, seq")


def authorities(store: Store) -> dict[str, str]:
    """Of every memory, by id, in the order in which they came to this store."""
    return dict(store.run("SELECT id, authority FROM memories ORDER BY seq"))


def discarded_diff(store: Store, memory_id: str) -> str:
    return store.value("SELECT diff FROM attempts WHERE memory_id = :id", id=memory_id) or ""


def attempts_near(store: Store, paths: Sequence[str], recent: int) -> list[Attempt]:
    """The live failed attempts with a diff that are on these files, changed them, or are recent. Newest first."""
    rows = store.run(
        f"""WITH live AS NOT MATERIALIZED (
                SELECT m.id, m.title, m.authority, m.seq, a.diff
                FROM attempts a CROSS JOIN memories m ON m.id = a.memory_id WHERE m.status = 'ACTIVE')
            SELECT id, title, diff FROM live
            WHERE id IN (SELECT id FROM live WHERE authority != 'harvested' ORDER BY seq DESC LIMIT :recent)
               OR id IN (SELECT memory_id FROM placements WHERE checkout_id = :checkout AND path {among(":paths")})
               OR EXISTS (SELECT 1 FROM json_each(:paths) WHERE instr(diff, '/' || value || char(10)))
            ORDER BY seq DESC""",
        paths=paths,
        recent=recent,
    )
    return [*map(Attempt._make, rows)]
