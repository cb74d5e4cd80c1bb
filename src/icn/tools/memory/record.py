"""`record`: store what an agent learned, and tell it at once what did not anchor or what it contradicts."""

from __future__ import annotations

from icn.code.model import Unresolved
from icn.knowledge import recording, scoping
from icn.knowledge.overlaps import Overlap, overlaps
from icn.recall import noise
from icn.recall.wording import check_outcome, counted, memory_line, one_line
from icn.store.kinds import KIND_OF_FIELD
from icn.tools.memory import shapes
from icn.tools.memory.noise import write_noisy
from icn.tools.reply import Reply
from icn.tools.requests import RecordRequest
from icn.tools.session import Call
from icn.tools.views import memory_json

_MOST_OVERLAPS = 10
_NOT_FOR_PERSONAL = "was not anchored: a memory with the scope user belongs to no one repository"


def record(call: Call, request: RecordRequest) -> Reply[shapes.Recorded]:
    ws = call.open(wait=False)
    folders = scoping.scopes_among(ws, request.files)
    scopes = scoping.read_scopes(ws, [*request.applies_to, *folders.values()])
    references = [*request.symbols, *(file for file in request.files if file not in folders)]
    if scoping.is_personal(scopes.entries):
        scopes.refused += [Unresolved(reference, _NOT_FOR_PERSONAL) for reference in references]
        ws, references = call.personal(ws), []
    doubtful = [*scopes.refused, *scopes.unmatched]
    draft = recording.Draft(
        summary=request.summary,
        kind=request.kind,
        reasoning=request.reasoning,
        severity=request.severity,
        references=references,
        applies_to=scopes.entries,
        claims={kind: getattr(request, field) for field, kind in KIND_OF_FIELD.items()},
        forbid=request.forbid,
        require=request.require,
        caused_by=request.caused_by,
        contracts_with=[(contract.repo, contract.entity, contract.kind) for contract in request.contracts_with],
        authority=call.caller.authority,
    )
    recorded = recording.record(ws, draft)
    new = [memory for memory in recorded.memories if memory.id not in recorded.repeated]
    similar = overlaps(ws, new)

    page = call.page()
    page.section(f"Recorded {counted(len(new), 'memory', 'memories')}:", [*map(memory_line, new)], noun="recorded")
    page.section(
        "Known already, so neither stored again nor verified:",
        [memory_line(memory) for memory in recorded.memories if memory.id in recorded.repeated],
        noun="known already",
    )
    if (check := recorded.memories[0].check) and (request.forbid or request.require):
        page.line(check_outcome(check), priority=3)
    page.section(
        'Stored, but not anchored to these. To pin a memory: memory(action="reanchor", memory_id=…, symbol=…).',
        [f"- {one_line(str(miss), 800)}" for miss in recorded.unresolved],
        noun="unresolved references",
        priority=2,
    )
    page.section(
        'Stored, but check these. To change its scopes: memory(action="reanchor", memory_id=…, applies_to=[…]).',
        [f"- {one_line(str(miss), 800)}" for miss in doubtful],
        noun="doubtful scopes",
        priority=2,
    )
    page.section(
        'Compare these; if one replaces the other, memory(action="resolve") the old one:',
        [*map(_overlap_line, similar)],
        noun="similar memories",
        more='memory(action="review")',
        limit=_MOST_OVERLAPS,
        priority=1,
    )
    data: shapes.Recorded = {
        "primary_memory": recorded.memories[0].id,
        "memories": [*map(memory_json, recorded.memories)],
        "unresolved": [
            {"reference": it.reference, "reason": it.reason, "candidates": it.candidates}
            for it in (*recorded.unresolved, *doubtful)
        ],
        "noisy": write_noisy(page, noise.from_history(ws, new)),
        "repeated": sorted(recorded.repeated),
        "overlaps": [
            {"relation": overlap.relation, "memory_id": overlap.memory.id, "other": memory_json(overlap.other)}
            for overlap in similar[:_MOST_OVERLAPS]
        ],
    }
    return Reply(data, page.render())


def _overlap_line(overlap: Overlap) -> str:
    verb = "seems to contradict" if overlap.relation == "contradiction" else "is a near duplicate of"
    return f"- [{overlap.memory.id}] {verb} {memory_line(overlap.other, place=False)}"
