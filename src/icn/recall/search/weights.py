"""The ranking formula: a score is the sum of each signal times its weight, and the intent picks the weights."""

from __future__ import annotations

from icn.recall.search.intent import Intent

# BM25 weights of a row's name, class, path and body.
SYMBOL_FIELDS = (10.0, 4.0, 10.0, 1.0)
FILE_FIELDS = (3.0, 1.0, 1.0, 1.0)
ASIDE_SHARE = 0.4  # of its text scores that a test, a document, an example or vendored code keeps

# Fitted to SWE-bench reports, and rounded. A signal was kept only if it helped on projects that it was not fitted to.
CODE = {
    "text": 0.75,
    "file": 0.3,
    "coverage": 0.55,
    "name": 0.3,
    "class": 0.2,
    "filename": 0.2,
    "folder": 0.17,
    "mention": 0.1,
    "member": 0.45,
    "frame": 0.55,
    "path": 0.15,
    "module": 0.2,
    "phrases": 0.3,
    "routine": 0.2,
    "calls": 1.1,
    "called": 0.35,
    "aside": -0.15,
    "subject": 2.5,
    "knowledge": 2.0,
    "governed": 0.15,
    "recent": 0.05,
}
SAME_FILE = 0.015  # taken off for each better capsule from the same file

MEMORY = {
    "match": 1.0,
    "severity": 0.3,
    "rule": 0.1,
    "lesson": 0.1,
    "reason": 0.05,
    "passing": -0.1,
    "unverified": -0.1,
    "harvested": -0.4,
    "use": 1.0,
}

# What a term is worth to a memory's match, against 1 for the very word in its title.
IN_BODY = 0.7
AS_PREFIX = 0.85
LEAST_MATCH = 0.25
LEAST_MATCH_OF_A_NAME = 0.55  # or `Order.save` would match every memory on `Order`
MOST_MATCHES = 40  # memories from one retriever
LINKED_SHARE = 0.5  # of a match that passes to the memory's causes, effects and claims
SUCCESSOR_SHARE = 0.9  # and to what superseded it
HARVESTED_SHARE = 0.5  # of the lift that a memory gives its code
UNVERIFIED_SHARE = 0.8

BY_INTENT: dict[Intent, dict[str, float]] = {
    "locate": {"knowledge": 1.5, "governed": 0.05, "calls": 0.7},
    "understand": {"reason": 0.25},
    "modify": {"governed": 0.3, "rule": 0.25, "lesson": 0.2},
    "debug": {"recent": 0.12, "lesson": 0.3},
    "audit": {"governed": 0.4, "rule": 0.25, "unverified": 0.2},
}


def weights_for(intent: Intent) -> dict[str, float]:
    return CODE | MEMORY | BY_INTENT[intent]


def score(signals: dict[str, float], weights: dict[str, float]) -> float:
    return sum([weights[name] * value for name, value in signals.items()])
