"""What each kind of finding means and what to do about it, for a reader who meets it on a code host."""

from icn.recall.wording import MEND, REANCHOR, REVIEW, SETTLE, as_commands

_SETTLE = as_commands(f"{REVIEW} {SETTLE}")
_PIN = as_commands(REANCHOR)

DESCRIPTIONS = {
    "violated_rule": (
        "The code breaks a recorded rule: a forbidden pattern has a new match, a required one is missing, or a "
        "guarding test failed.",
        as_commands(MEND),
    ),
    "stale_knowledge": ("The code under a memory has changed since the memory was last verified.", _SETTLE),
    "changed_dependency": ("Code that a rule depends on has changed since the rule was last verified.", _SETTLE),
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
