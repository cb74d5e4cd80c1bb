"""The ranking formula: a score is the sum of each signal times its weight, and the question picks the weights."""

from __future__ import annotations

from icn.recall.search import retrievers, weights
from icn.recall.search.intent import Intent


def usual_weights() -> dict[str, float]:
    owned = {signal: weight for retriever in retrievers.RETRIEVERS for signal, weight in retriever.WEIGHTS.items()}
    return owned | weights.CODE | weights.MEMORY


def weights_for(intent: Intent, *, is_report: bool = False) -> dict[str, float]:
    return usual_weights() | (weights.FOR_REPORTS if is_report else {}) | weights.BY_INTENT[intent]


def score(signals: dict[str, float], formula: dict[str, float]) -> float:
    return sum([formula[name] * value for name, value in signals.items()])
