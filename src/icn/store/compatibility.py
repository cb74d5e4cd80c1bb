"""Tell what in an event is later than the first format, and give back to a stored event what its first copy lacked.

The first release drops what it does not know, and may then trust an anchor that it cannot judge. So it must be kept
from every event that holds anything later, and what it has dropped already must be taken from another copy.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from typing import Any

from icn.anchors.model import FIRST_SNAPSHOT_FIELDS, CodeSnapshot
from icn.store.events import Event, Vouching


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# All that the first release reads. Nothing is ever added here.
_FIRST_LISTS = {
    "memories": _words("memory_id kind title body severity parent_id unresolved diff"),
    "vouchings": _words("memory_id anchor_id form_id"),
    "unanchorings": _words("memory_id anchor_id"),
    "corrections": _words("memory_id title body severity"),
    "links": _words("memory_id kind target"),
    "retirements": _words("memory_id status"),
    "contracts": _words("memory_id repo entity kind"),
}
_FIRST_FIELDS = _words("id type at authority origin reason forms") | _FIRST_LISTS.keys()
_FIRST_TYPES = _words("record verify correct supersede resolve guard reanchor")
_FIRST_SCOPES = _words("symbol span file")
_FIRST_SUFFIXES = _words(
    "py pyi pyw js jsx mjs cjs ts mts cts tsx java kt kts go rs cs c cpp cc cxx h hpp hh hxx inl ipp tpp rb rake "
    "gemspec ru php phtml swift sh bash bats"
)
_FIRST_KINDS = {
    "memories": _words(
        "invariant warning failed_attempt decision contract security performance bug_history migration convention "
        "rationale test_evidence note investigation refactor checkpoint design_doc project_overview "
        "implementation_plan progress_tracker test_plan instructions rules analysis"
    ),
    "links": _words("CAUSED_BY GUARDED_BY SUPERSEDES RELATED_TO"),
    "contracts": _words("PROVIDES_CONTRACT CONSUMES_CONTRACT MIRRORS RELATED_TO"),
}

# What ICN notes by itself, and without which the first release is no worse than it ever was.
_HARMLESS_FIELDS = _words("dependencies")
_HARMLESS_SNAPSHOT_FIELDS = _words("details context parameters hidden")


def fits_first_format(event: Mapping[str, Any]) -> bool:
    """`event` is the JSON data of a valid event."""
    return (
        event.keys() <= _FIRST_FIELDS
        and event["type"] in _FIRST_TYPES
        and all(fact.keys() <= fields for name, fields in _FIRST_LISTS.items() for fact in event.get(name, ()))
        and all(fact["kind"] in kinds for name, kinds in _FIRST_KINDS.items() for fact in event.get(name, ()))
        and all(
            snapshot.keys() <= FIRST_SNAPSHOT_FIELDS and snapshot["scope"] in _FIRST_SCOPES
            for snapshot in event.get("forms", {}).values()
        )
    )


def opens_in_first_release(event: Mapping[str, Any]) -> bool:
    """Whether it gives every memory the right status, though it drops what is harmless."""
    forms = {
        key: {name: value for name, value in snapshot.items() if name not in _HARMLESS_SNAPSHOT_FIELDS}
        for key, snapshot in event.get("forms", {}).items()
    }
    corrections = [{name: fact[name] for name in fact.keys() - {"outdates"}} for fact in event.get("corrections", ())]
    kept = {name: event[name] for name in event.keys() - _HARMLESS_FIELDS}
    vouched = (forms.get(fact["form_id"], {}) for fact in event.get("vouchings", ()))
    is_parsed = all(_was_a_symbol(form) for form in vouched if form.get("symbol"))
    return is_parsed and fits_first_format(kept | {"forms": forms, "corrections": corrections})


def _was_a_symbol(snapshot: Mapping[str, Any]) -> bool:
    """The first release knew no fields and fewer languages, and would call such code gone."""
    _, dot, suffix = snapshot["path"].rpartition("/")[2].rpartition(".")
    return snapshot.get("kind") != "field" and (not dot or suffix.lower() in _FIRST_SUFFIXES)


def completed(stored: Event, copy: Event) -> Event:
    """With what another copy of it adds: later fields and lists, anchors, and the source that an export left behind.

    Nothing that is stored is replaced, so a copy is no way to rewrite a memory. Both are about the same memories.
    """
    own, other = stored.to_data(), copy.to_data()
    whole = _with_later(own, other, _FIRST_FIELDS | copy.fact_lists().keys())
    for name in copy.fact_lists().keys() & other.keys():
        facts, first = own.get(name, []), _FIRST_LISTS.get(name)
        if first is None:
            held = {fact["memory_id"] for fact in facts}
            whole[name] = [*facts, *(fact for fact in other[name] if fact["memory_id"] not in held)]
        else:
            copies = {_identity(fact): fact for fact in other[name]}
            whole[name] = [_with_later(fact, copies.get(_identity(fact), {}), first) for fact in facts]
    event = Event.model_validate(whole | {"forms": copy.forms | stored.forms})
    for vouching in copy.vouchings:
        _complete_anchor(event, vouching, copy.forms[vouching.form_id])
    return event.about(event.memory_ids)


def _complete_anchor(event: Event, vouching: Vouching, snapshot: CodeSnapshot) -> None:
    held = []
    for number, own in enumerate(event.vouchings):
        if own.anchor_id == vouching.anchor_id:
            was = event.forms[own.form_id]
            now = CodeSnapshot.from_data(_with_later(was.to_data(), snapshot.to_data(), FIRST_SNAPSHOT_FIELDS))
            if now != was:
                event.vouchings[number] = event.vouching_for(own, now)
            held.append(now)
    if not held or (snapshot.source and not any(own.source for own in held)):
        event.vouchings.append(event.vouching_for(vouching, snapshot))


def _with_later(own: Mapping[str, Any], other: Mapping[str, Any], but: Collection[str]) -> dict[str, Any]:
    return {**own, **{name: value for name, value in other.items() if name not in own and name not in but}}


def _identity(fact: Mapping[str, Any]) -> str:
    """What tells a fact from the others in its list, and is the same in every copy of the event."""
    return json.dumps([fact.get(name) for name in ("memory_id", "anchor_id", "kind", "target", "repo", "entity")])
