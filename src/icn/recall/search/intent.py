"""Tell what a question is for, and which of its words say only that.

It prevents the verb of "change how sessions expire" from finding a constant called CHANGE.
"""

from __future__ import annotations

import re
from typing import Literal

Intent = Literal["locate", "understand", "modify", "debug", "audit"]

_OPERATIONS = "rename|remove|delete|replace|migrate|move"  # edits that code also makes
_EDITS = f"add|change|modify|edit|update|refactor|implement|make|rewrite|{_OPERATIONS}"
_OPENINGS: dict[Intent, str] = {
    "locate": "where|find|locate|which|show",
    "modify": f"(?:(?:how (?:do|can|should) (?:i|we)|how to|can (?:i|we)|(?:i|we) (?:want|need) to) )?(?:{_EDITS})",
    "debug": "fix|debug",
    "audit": "audit|review",
    "understand": "how (?:does|do|is|are)|explain",
}
_CUES: dict[Intent, str] = {
    "modify": r"what (?:\w+ )?breaks?|safe to|impact of",
    "debug": r"traceback|\w*(?:error|exception)s?|bugs?|crash\w*|fail(?:s|ed|ing|ure)?|broken|panic\w*|regression|"
    r"wrong|incorrect\w*|hangs?|(?:doesn't|does not|not) work\w*",
    "audit": r"audit|security|vulnerab\w+|risks?|untested|unverified|stale|invariants",
    "understand": r"how|why|what|explain|understand",
}
_FRAMING = re.compile(
    rf"^\W*(?:{'|'.join(_OPENINGS.values())})\s|\b(?:{_CUES['modify']})\b|\b(?:defined|implemented)\W*$", re.I
)
_SYMPTOM = re.compile(
    r"n't\b|\b(?:fix\w*|not|cannot|should|no longer|missing|ignore[sd]|raises?|throws?|unexpected\w*|inconsistent\w*"
    r"|instead of|when)\b",
    re.I,
)
# "Check if it is not empty" says what the wanted code tests for.
_TESTED = re.compile(r"\b(?:(?:check|test|tell|detect|determine)s? (?:\w+ ){0,2}if|whether)\b[^.,;\n]*", re.I)
_MOST_WORDS_OF_A_NAME = 3


def infer_intent(text: str) -> Intent:
    """From how the question opens, or else from its words. A bare name is a thing to locate."""
    for intent, opening in _OPENINGS.items():
        if re.match(rf"\s*(?:{opening})\s", text, re.I):
            return intent
    for intent, cue in _CUES.items():
        if re.search(rf"\b(?:{cue})\b", text, re.I):
            return intent
    return "locate" if len(text.split()) <= _MOST_WORDS_OF_A_NAME else "understand"


def tells_of_a_fault(text: str, intent: Intent) -> bool:
    return intent == "debug" or bool(_SYMPTOM.search(_TESTED.sub("", text)))


def without_framing(line: str) -> str:
    return _FRAMING.sub(" ", line)


def operation_in_framing(line: str) -> str:
    """The opening verb, if it may as well be what the wanted code does: "how to remove duplicates"."""
    found = re.match(rf"\W*how (?:\w+ ){{1,2}}({_OPERATIONS})\s", line, re.I)
    return found[1] if found else ""
