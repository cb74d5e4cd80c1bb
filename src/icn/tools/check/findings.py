"""What each kind of finding means and what to do about it, for a reader who meets it on a code host."""

_SETTLE = "`icn memory review` shows the diff. Verify the memory if it still holds; if not, supersede or resolve it."
_PIN = "If the code lives on, `icn memory reanchor ID --symbol …`; if not, resolve the memory."

DESCRIPTIONS = {
    "violated_rule": (
        "The code breaks a recorded rule: a forbidden pattern has a new match, a required one is missing, or a "
        "guarding test failed.",
        "Mend the code. `icn memory verify ID --reason …` accepts a forbidden match. Resolve a rule that has ended.",
    ),
    "stale_knowledge": ("The code under a memory has changed since someone vouched for it.", _SETTLE),
    "changed_dependency": ("Code that a rule leans on has changed since someone vouched for the rule.", _SETTLE),
    "implementation_drifted_from_decision": ("The code may no longer do what was decided.", _SETTLE),
    "historical_implementation": ("A live memory is about code that is gone.", _PIN),
    "migration_candidate": ("Code that a memory lost may have become this code.", _PIN),
    "repeats_failed_attempt": (
        "This change is like one that was tried and undone.",
        "`icn memory get ID` says why it failed. Go on only if that reason no longer holds.",
    ),
    "bypassed_wrapper": (
        "This code makes a call directly that a rule wants made through a wrapper.",
        "Call the wrapper, or record why this call may go around it.",
    ),
    "knowledge_conflict": ("Two live memories seem to contradict each other.", "Resolve the one that is wrong."),
    "unreviewed_caller": (
        "This call of code that has a rule is newer than the rule.",
        "Check that the caller keeps the rule, then verify the rule.",
    ),
    "deprecated_with_callers": ("Deprecated code is still called.", "Move the callers to its replacement."),
    "unguarded_equivalent": (
        "This code is like code that has a rule, and has no such rule itself.",
        "Check whether the rule applies here too, and record it here if so.",
    ),
    "unverifiable_contract": (
        "The other side of a recorded contract cannot be checked on this machine.",
        "Open the other repository with ICN, or check the contract there.",
    ),
    "untested_invariant": (
        "No test is known to guard this rule.",
        "Write one, and name it with `icn memory guard ID --body TEST`.",
    ),
    "comment_rot": (
        "A comment or docstring still names a parameter, callee or value that this change removed from its symbol.",
        "Update the comment.",
    ),
    "stale_instruction": (
        "A file of instructions for agents names something that the repository no longer has.",
        "Update the instruction.",
    ),
    "knowledge_added": (
        "This change records, verifies or retires shared knowledge.",
        "Review it as you would code: a change can pass by verifying or retiring the rule that it breaks.",
    ),
}
