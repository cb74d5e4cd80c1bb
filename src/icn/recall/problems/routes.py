"""Read from a claim the name that it orders calls to go through, if it gives such an order.

Most claims that say "use" or "through" order no route: "never use it in a loop", "rows read through it are cached".
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from icn.records import dataclass
from icn.regexes import regex
from icn.store.kinds import RULE_KINDS

BINDING_KINDS = (*RULE_KINDS, "convention", "decision")
ITSELF = ("this", "it", "here", "wrapper", "helper")  # words for the code that a claim is on

_NAME = r"(?:the |a )?(?P<name>[\w$]+(?:(?:\.|::)[\w$]+)*)"
_GO_THROUGH = regex(rf"\b(?P<cue>through|via|uses?|using|calls?|called (?:from|by|in)|only from) (?={_NAME})", re.I)
_ONLY_WAY = (
    regex(rf"(?:\bnever|\bnot|n't) (?:bypass|go around) {_NAME}", re.I),
    regex(rf"{_NAME} (?:is|must be) the (?:only|single|sole) (?:\w+ )?(?:way|entry|place|path|caller|gate|door)", re.I),
    regex(rf"{_NAME} (?:must|should) (?:always )?be used (?:for (?:all|every|any)|instead|rather)\b", re.I),
    regex(rf"\bprefer {_NAME} (?:over|to)\b", re.I),
    regex(rf"\b(?:must|should|always) (?:be )?wrapped (?:by|in|with) {_NAME}", re.I),
    regex(rf"\bonly {_NAME} (?:may|can|should|is allowed to) (?:call|use|run|invoke)\b", re.I),
)
_OBLIGES = regex(r"\b(?:must|always|only|should|has to|have to|needs? to|go(?:es)?|routed?|pass(?:es)?)\b", re.I)
_UNIVERSAL = regex(r"\b(?:all|every)\b", re.I)
_CONTRASTS = regex(r"\b(?:directly|instead|rather than|never call|not call|don't call|raw)\b|, (?:not|never) ", re.I)
_FORBIDS = regex(r"(?:\b(?:never|not|no|avoid)\b|n't)(?!.*\b(?:except|unless|without|only|but|other than)\b)", re.I)
_RESTRICTS_WHO = regex(r"^\W*only \w+ (?:should|may|can|must)\b", re.I)
_INSTEAD_OF = regex(
    rf"(?:(?:\bnever|\bnot|n't) (?:call|use)|\binstead of|\brather than)(?: calling)? (?P<quote>`?){_NAME}"
    r"(?P<mark>\(\)|`? directly)?",
    re.I,
)
_NOT_DIRECTLY = regex(r"(?:\b(?:never|not|no|avoid)\b|n't)[^;:,.]* direct(?:ly)?\b", re.I)
_IN_ITS_TURN = regex(r"\b(?:before|after|first|last|once)\b", re.I)
_CLAUSE_END = regex(r"[;:,.] | [-\u2013\u2014] ")


@dataclass(frozen=True, slots=True)
class Route:
    name: str  # dotted, or one of ITSELF
    is_plain: bool  # the words can only mean a wrapper, unlike "use parse_date for timestamps"


@lru_cache(maxsize=4096)
def routes_in(claim: str) -> tuple[Route, ...]:
    routes = tuple(_routes(re.sub(r"`|\(\)", "", claim)))
    return routes or ((Route(ITSELF[0], False),) if _NOT_DIRECTLY.search(claim) else ())


def forbidden_in(claim: str) -> list[str]:
    """The names that it says not to call. A plain word is one only with a sign that it is code."""
    matches = _INSTEAD_OF.finditer(claim)
    return [it["name"] for it in matches if it["quote"] or it["mark"] or re.search(r"[_.]|[a-z][A-Z]", it["name"])]


def _routes(text: str) -> Iterator[Route]:
    for pattern in _ONLY_WAY:
        yield from (Route(found["name"].replace("::", "."), True) for found in pattern.finditer(text))
    contrasts = bool(_CONTRASTS.search(text))
    for found in _GO_THROUGH.finditer(text):
        clause, cue = _CLAUSE_END.split(text[: found.start()])[-1], found["cue"].lower()
        if _FORBIDS.search(clause) or _RESTRICTS_WHO.search(clause):
            continue
        is_universal = cue.startswith("use") and _UNIVERSAL.search(text)
        if contrasts or is_universal or cue == "only from" or _OBLIGES.search(clause):
            is_plain = contrasts or not cue.startswith("call")
        elif cue == "use" and not clause:
            is_plain = False
        else:
            continue
        if is_plain or not _IN_ITS_TURN.search(text):
            yield Route(found["name"].replace("::", "."), is_plain)
