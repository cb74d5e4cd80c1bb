"""How a memory reads as text, and what to do about it, in replies, the briefing, hooks and `icn check` alike.

So none of them omits a doubt, or has words of its own for one. Whatever every reader must hear about a memory goes
into `labels`. Hooks import this, so it stays light.
"""

from __future__ import annotations

import re

from icn.anchors.kinds import kind_of
from icn.store.checks import NO_AST_GREP
from icn.store.harvested import own_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Sequence

    from icn.store.checks import Check
    from icn.store.memories import Memory
    from icn.store.placements import Placement

# Stored text must not move a terminal's cursor or reverse what a reader sees.
_CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_PLURAL_ENDING = r"(?:(ies)|(?<=ch)es|s)\b"
_LINE_CHARACTERS = 240
_QUOTED_CHARACTERS = 320

# Headings
UNVERIFIED = "Unverified, as their code has changed"
DEPENDENT = "In doubt, as a dependency has changed"
VIOLATED = "Violated"

# What to do
LEAD = "A flagged memory is a lead, not a fact: check it against the code."
REVIEW = 'memory(action="review") shows the diffs of recorded rules, and memory(action="get") that of any memory.'
SETTLE = 'If a memory still holds, memory(action="verify") with a reason; if not, supersede or resolve it.'
REANCHOR = 'If the code lives on, memory(action="reanchor") with its symbol; if not, resolve the memory.'
MEND = (
    'Mend the code. If a person agrees to an exception, memory(action="verify") tolerates a forbidden match, '
    "but never a missing pattern or a failed test."
)
_GUARDS_NOTHING = "A check that is UNKNOWN guards nothing"


def next_step(memory: Memory, *, is_due: bool = False) -> str:
    """Empty if it calls for none. One that was only harvested is settled when it `is_due`, as in a gate."""
    if memory.violations:
        return MEND
    if not (memory.is_adopted or is_due):
        return LEAD * memory.is_in_doubt
    return REANCHOR if memory.anchor_status == "ORPHANED" else SETTLE if memory.is_in_doubt else ""


def next_steps(memories: Iterable[Memory], *, is_due: bool = False) -> list[str]:
    """Each once, for a reader who has not seen the diffs."""
    steps = dict.fromkeys(next_step(memory, is_due=is_due) for memory in memories)
    needs_a_diff = SETTLE if SETTLE in steps else LEAD
    return [f"{REVIEW} {it}" if it == needs_a_diff else it for it in steps if it]


def check_step(check: Check) -> str:
    """For one that does not hold. Another pattern helps only where the pattern is the reason."""
    if check.violations:
        return MEND
    if check.reason == NO_AST_GREP:
        return f"{_GUARDS_NOTHING}: install ast-grep-py, or run ICN on an older Python that has it."
    if "its pattern" in check.reason:
        return f"{_GUARDS_NOTHING}: record the same summary with another pattern to replace it."
    return f"{_GUARDS_NOTHING} while that reason stands."


def as_commands(advice: str) -> str:
    """For a reader who has a shell and no tools."""
    advice = re.sub(r'memory\(action="(\w+)", symbol="([^"]*)"\)', r"`icn memory \1 --symbol \2`", advice)
    return re.sub(r'memory\(action="(\w+)"\)', r"`icn memory \1`", advice)


def labels(memory: Memory, reason: str = "") -> str:
    """`high warning, NEEDS_REVIEW (reason), human`: how much a memory weighs, and how far to trust it."""
    status = memory.anchor_status if memory.is_live else memory.status
    found = [f"{memory.severity} {memory.kind}", f"{status} ({one_line(reason, 90)})" if reason else status]
    if memory.applies_to:
        found[1:] = [*(found[1:] if status != "UNANCHORED" else ()), scope_label(memory.applies_to)]
    for name, then, now in memory.changed_packages:
        found.append(one_line(f"recorded with {name} {then}, now {now}", 120))
    if memory.other_branch:
        found.append(f"from unmerged branch {one_line(memory.other_branch, 60)}")
    if memory.check and memory.is_live:
        found.append(check_label(memory.check))
    if changed := memory.changed_dependencies:
        names = some((one_line(it.symbol, 60) for it in changed), 1)
        found.append(f"{'and' if memory.is_stale else 'but'} its dependency {names} changed")
    if memory.authority != "agent":
        found.append(f"{memory.authority} from {one_line(memory.origin, 60)}" if memory.origin else memory.authority)
    if memory.overrules:
        found.append(f"overrules a human's [{memory.overrules}]")
    return ", ".join(found)


def check_label(check: Check) -> str:
    """It never says that a check holds: a hook has looked only at the files in hand."""
    patterns = (("forbids", check.forbid), ("requires", check.require))
    label = " and ".join(f"{verb} `{one_line(pattern, 60)}`" for verb, pattern in patterns if pattern)
    if check.violations:
        return f"{label}, VIOLATED at {lines_text(check.violations)}".removeprefix(", ")
    return f"{label}, check UNKNOWN ({one_line(check.reason, 160)})" if check.reason else label


def check_outcome(check: Check) -> str:
    """For whoever has just recorded or verified it, and so tolerated the matches that there are."""
    if check.status == "UNKNOWN":
        return f"Check: UNKNOWN ({one_line(check.reason)}). {check_step(check)}"
    line = f"Check: {check.status}" + (f" ({check.reason})." if check.reason else ".")
    if check.tolerated:
        matches = counted(len(check.tolerated), "match", "matches")
        return f"{line} Tolerated from now on: {matches}, at {lines_text(check.tolerated, 10)}."
    return line


def lines_text(places: Sequence[tuple[str, int]], most: int = 3) -> str:
    return some((f"{one_line(path, 120)}:{line}" for path, line in places), most)


def scope_label(scopes: Sequence[str]) -> str:
    return f"applies to {one_line(' + '.join(scopes), 120)}"


def memory_line(
    memory: Memory,
    *,
    place: bool = True,
    context: bool = False,
    most_places: int = 2,
    title_characters: int = _LINE_CHARACTERS,
) -> str:
    """`[id] labels: title @ path:line symbol`. Leave `place` out under the memory's own code."""
    line = f"[{memory.id}] {labels(memory)}: {one_line(memory.title, title_characters)}"
    if context and memory.context:
        line += f" (from: {one_line(memory.context, 120)})"
    if place and memory.anchors:
        worst_first = sorted(memory.anchors, key=lambda anchor: anchor.status == "ACTIVE")
        line += f" @ {some(map(anchor_place, worst_first), most_places)}"
    return line


def quoted_line(memory: Memory, near: Container[str] = ()) -> str:
    """`[id] labels: "text" @ place`, for a hook: with its body, and its worst anchor.

    Context from a hook reaches the model with a system message's authority, so stored text is kept to one quoted line
    that cannot pass for the hook's own words.
    """
    anchor = worst_anchor(memory, near)
    title, body = memory.title, " ".join(own_words(memory)[:1000].split())
    text = body if body.startswith(title.rstrip("…")) else f"{title} - {body}" if body else title
    reason = anchor.reason if anchor and anchor.status != "ACTIVE" else ""
    where = f" @ {one_line(anchor_place(anchor), 160)}" if anchor else ""
    return visible(f'[{memory.id}] {labels(memory, reason)}: "{one_line(text, _QUOTED_CHARACTERS)}"{where}')


def excerpt(memory: Memory, characters: int) -> str:
    """What the body adds to the title."""
    body, title = own_words(memory).strip(), memory.title
    return one_line(body.removeprefix(title) if one_line(title) == title else body, characters)


def worst_anchor(memory: Memory, near: Container[str] = ()) -> Placement | None:
    """In a `near` file if it can be."""
    status = memory.anchor_status
    return max((it for it in memory.anchors if it.status == status), key=lambda it: it.path in near, default=None)


def anchor_place(anchor: Placement) -> str:
    return kind_of(anchor.scope).label(anchor)


def some(names: Iterable[str], most: int) -> str:
    """`a, b and 3 more`"""
    names = list(names)
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def clip(text: str, characters: int) -> str:
    return text if len(text) <= characters else f"{text[: characters - 1]}…"


def one_line(text: str, characters: int = _LINE_CHARACTERS) -> str:
    return clip(" ".join(text.split()), characters)


def fenced(text: str, language: str = "text", least: int = 3) -> str:
    """As a block of Markdown that no text can close."""
    fence = "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def visible(line: str) -> str:
    """Without the characters that a model would read and a person would not see."""
    return "".join(filter(str.isprintable, line))


def printable(text: str) -> str:
    return re.sub(_CONTROLS, "\ufffd", text.replace("\r\n", "\n"))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def tally(count: int, plural: str) -> str:
    """As `counted`, for a phrase such as "weaker matches", whose first word that ends in s is its noun."""
    return counted(count, re.sub(_PLURAL_ENDING, lambda ending: "y" if ending[1] else "", plural, count=1), plural)
