"""The kinds of memory, and the words for their weight. Hooks import this, so it imports nothing."""

SEVERITIES = ("low", "medium", "high", "critical")

RULE_KINDS = ("invariant", "warning", "contract", "security")
GOVERNING_KINDS = (*RULE_KINDS, "decision")  # they govern later edits, so they are the ones worth a review
DOCUMENT_KINDS = (
    "design_doc",
    "project_overview",
    "implementation_plan",
    "progress_tracker",
    "test_plan",
    "instructions",
    "rules",
    "analysis",
)
# These describe a moment, and are worth little once it has passed.
PASSING_KINDS = ("note", "investigation", "refactor", "checkpoint")
# These tell what happened and so contradict nothing: two attempts with different numbers can both have been made.
REPORT_KINDS = ("failed_attempt", "bug_history", "test_evidence", "checkpoint")

# The lists of `record`, and the kind that each of their entries gets.
KIND_OF_FIELD = {
    "invariants": "invariant",
    "warnings": "warning",
    "failed_attempts": "failed_attempt",
    "decisions": "decision",
    "contracts": "contract",
    "security": "security",
    "performance": "performance",
    "bugs": "bug_history",
    "migrations": "migration",
    "conventions": "convention",
    "rationale": "rationale",
    "tests": "test_evidence",
}
KINDS = (*KIND_OF_FIELD.values(), *PASSING_KINDS, *DOCUMENT_KINDS)
KIND_ALIASES = {"bug_fix": "bug_history", "incident": "bug_history"}


def default_severity(kind: str) -> str:
    if kind == "security":
        return "critical"
    if kind in RULE_KINDS:
        return "high"
    return "low" if kind in (*PASSING_KINDS, "rationale", "test_evidence") else "medium"
