"""Is a critical rule delivered whenever its symbol, or a direct caller of it, is the first capsule?

Django gets 5,000 rules, one in ten of them critical. For a sample of those, the benchmark searches for the rule's
symbol and for its callers, and looks for the rule's own line in the text that an agent would get.
"""

import random
import re
from collections import Counter

from harness import report, scratch_release
from many_memories import remember_many

from icn.code.index import graph
from icn.store import listing

MEMORIES = 5000
SEVERITIES = ("critical", *("high", "medium", "low") * 3)
RULES_ASKED = 150
CALLERS_ASKED = 3
BUDGETS = (500, 9000)


def cases(repo):
    """Each as the rule's id, the relation, and the symbol to search for."""
    rng = random.Random(0)
    with repo.session() as call:
        ws = call.open()
        memories, _ = listing.select(ws.store, listing.Filter(), MEMORIES)
        critical = sorted((m for m in memories if m.severity == "critical"), key=lambda m: m.title)
        for rule in rng.sample(critical, RULES_ASKED):
            symbol = graph.symbol_at(ws.index, rule.anchors[0].path, rule.anchors[0].line)
            callers = [caller.symbol for caller in graph.callers(ws.index, symbol) if caller.symbol.name]
            yield rule.id, "its symbol", symbol
            for caller in rng.sample(callers, min(CALLERS_ASKED, len(callers))):
                yield rule.id, "a direct caller", caller


def measure(repo):
    first, delivered = Counter(), Counter()
    for rule_id, relation, symbol in list(cases(repo)):
        for budget in BUDGETS:
            text = repo.text("investigate", query=symbol.reference, budget=budget)
            if re.search(r"^([^\s:]+):(\d+)", text, re.M).groups() == (symbol.path, str(symbol.line)):
                case = f"{relation} first, budget {budget}"
                first[case] += 1
                delivered[case] += f"[{rule_id}] critical invariant" in text and len(text) <= 4 * budget
    return {case: f"{delivered[case]} of {times} delivered" for case, times in sorted(first.items())}


def main():
    with scratch_release() as repo:
        remember_many(repo, MEMORIES, "django/*.py", SEVERITIES)
        report(measure(repo))


if __name__ == "__main__":
    main()
