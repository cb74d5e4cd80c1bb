"""The numbers of the ranking, but for the weights of each retriever's own signals."""

from __future__ import annotations

from icn.recall.search.intent import Intent

# BM25 weights of a row's name, class, path and body.
SYMBOL_FIELDS = (10.0, 4.0, 10.0, 1.0)
FILE_FIELDS = (3.0, 1.0, 1.0, 1.0)
ASIDE_SHARE = 0.4  # of its text scores that a test, a document, an example or vendored code keeps

# Those that no retriever owns. `benchmarks/fit_weights.py` fits them together with the retrievers' own.
CODE = {
    "phrases": 0.4,
    "uses": 0.6,
    "work": 0.0,
    "routine": 0.5,
    "calls": 0.0,
    "size": 0.45,
    "called": 0.25,
    "aside": -0.15,
    "governed": 0.15,
}
# A description is best met by the function that has its words. A fault is more often in a busy one near them.
FOR_REPORTS = {
    "text": 1.25,
    "file": 0.6,
    "coverage": 0.8,
    "meaning": 1.0,
    "name": 0.5,
    "place": 1.3,
    "calls": 0.7,
    "work": 0.8,
    "size": 0.0,
    "called": 0.7,
    "knowledge": 2.8,
}
SAME_FILE = 0.02  # taken off for each better capsule from the same file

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

LEAST_MATCH = 0.25
LEAST_MATCH_OF_A_NAME = 0.55  # or `Order.save` would match every memory on `Order`
MOST_MATCHES = 40  # memories from one retriever
LINKED_SHARE = 0.5  # of a match that passes to the memory's causes, effects and claims
SUCCESSOR_SHARE = 0.9  # and to what superseded it
HARVESTED_SHARE = 0.5  # of the lift that a memory gives its code
UNVERIFIED_SHARE = 0.8

BY_INTENT: dict[Intent, dict[str, float]] = {
    "locate": {"knowledge": 1.5, "governed": 0.05, "size": 0.2},
    "understand": {"reason": 0.25},
    "modify": {"governed": 0.3, "rule": 0.25, "lesson": 0.2},
    "debug": {"recent": 0.08, "lesson": 0.3},
    "audit": {"governed": 0.4, "rule": 0.25, "unverified": 0.2},
}
