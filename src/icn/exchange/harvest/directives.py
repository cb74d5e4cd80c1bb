"""Tell a statement that instructs from one that describes.

Most of a rule file is a tour of the project or a list of commands, and most of CONTRIBUTING is about getting a
change accepted. Neither helps at the moment of an edit.
"""

from __future__ import annotations

import re

from icn.knowledge.rule_files.statements import Statement

LEAST_WORDS = 3
LEAST_WORDS_IN_GENERAL = 6  # where it names no code and forbids nothing
LONGEST = 700  # characters

_VERBS = (
    "use|prefer|keep|run|write|add|put|place|name|import|export|follow|update|wrap|return|pass|call|check|treat|mark"
    "|store|define|declare|include|ensure|make sure|format|document|handle|validate|log|throw|raise|register|prefix"
    "|regenerate|ask|stick|separate|group|mock|test|end|start|edit|bump|pin|sort|indent|leave|match|reuse|limit|commit"
)
_CLAUSE = r"(?:^\W*|[.:;!] \W*| [-\u2013\u2014] |^(?:when|if|before|after|for|in|to)\b[^,.]{3,120}, )"
_IMPERATIVE = re.compile(
    rf"{_CLAUSE}(?:please |only )?(?:{_VERBS}) (?!cases?\b|files?:|[^:.`]{{0,20}}:)", re.IGNORECASE
)
_BINDING = re.compile(
    rf"\b(?:must|should(?:n't)?|(?:is|are) (?:not allowed|forbidden|banned|required)|ha(?:s|ve) to)\b"
    rf"|(?:{_CLAUSE}|, |\b(?:so|and|but|please|we) )(?:always|never|do not|don't|avoid)\b"
    r"|^\W*no \w|(?-i:\b(?:NEVER|ALWAYS)\b)",
    re.IGNORECASE,
)
_RULES_HEADING = re.compile(
    r"\b(?:rules?|conventions?|guidelines?|style|standards?|gotchas?|pitfalls?|invariants?|constraints?|requirements?"
    r"|principles?|important|polic(?:y|ies))\b",
    re.IGNORECASE,
)
_STATES = re.compile(r"\b(?:is|are|go(?:es)?|lives?|belongs?|uses?|needs?|requires?|gets?|takes?|stays?|comes?)\b")
_NAMES_CODE = re.compile(r"`|\w[_/]\w|\w\.[a-z]{1,4}\b|[a-z][A-Z]|\w\(\)")
_NO_RULE = re.compile(
    r"^\W*(?:you are|this (?:file|document|guide|page|repo\w*|project) (?:is|provides|contains|describes|gives)"
    r"|welcome|thank|see |for (?:example|more)|examples?\b|e\.g\.|@\S+$|\.\. )|:$|\?$"
    r"|\b(?:the following|as follows|(?:shown|described|listed|see|steps?|example) (?:above|below)"
    r"|these (?:steps|guidelines))\b",
    re.IGNORECASE,
)
_CATALOGUE_ENTRY = re.compile(r"^\W*`[^`]+`(?: \([^)]*\))? ?[-:\u2013\u2014] ")
_LEANS_BACK = re.compile(r"(?:this|that|it|they|these|then|otherwise|also|finally|next|now|once)\b", re.IGNORECASE)
_NOT_ABOUT_THE_WORK = re.compile(
    r"\b(?:issues?|fork\w*|clon(?:e|ing)|licen[sc]\w+|cla|conduct|discord|slack|forum|discussions?|questions?|e-?mail"
    r"|maintainers?|bug reports?|report\w*|feature requests?|contribut\w+|community|sponsor\w*|install\w*|download\w*"
    r"|vulnerabilit\w+|patient|welcome|feel free|github account|review\w*|set ?up|prerequisites?|getting started)\b",
    re.IGNORECASE,
)
_ABOUT_THE_WORK = re.compile(r"\b(?:tests?|changelog|commits?|lint\w*|format\w*|docstrings?|dependenc\w+|api)\b", re.I)


def is_rule(statement: Statement, *, is_for_contributors: bool, is_terse: bool) -> bool:
    """In a file that `is_terse`, there is no tour, and so a plain statement of fact is meant as a rule too."""
    text, own = statement.text, statement.own
    prose = re.sub(r"`+[^`]+`+", "`x`", text)
    words = len(prose.split())
    if words < LEAST_WORDS - is_terse or len(text) > LONGEST or _NO_RULE.search(own):
        return False
    heading = statement.headings[-1] if statement.headings else ""
    is_among_rules = bool(_RULES_HEADING.search(" ".join(statement.headings[1:] or statement.headings)))
    binds, names_code = bool(_BINDING.search(prose)), bool(_NAMES_CODE.search(text))
    commands = bool(_IMPERATIVE.search(prose))
    if is_for_contributors:
        is_about_the_work = (names_code or _ABOUT_THE_WORK.search(text)) and not _LEANS_BACK.match(own)
        is_aside = _NOT_ABOUT_THE_WORK.search(f"{prose} {heading * (not is_among_rules)}")
        is_standing = binds or (commands and (is_among_rules or statement.form == "item"))
        return bool(is_about_the_work and is_standing and not is_aside)
    if binds:
        return True
    if is_terse:
        return commands or not _CATALOGUE_ENTRY.match(own)
    if (statement.form == "step" and not is_among_rules) or _CATALOGUE_ENTRY.match(own) or _LEANS_BACK.match(own):
        return False
    if commands:
        return names_code or (is_among_rules and words >= LEAST_WORDS_IN_GENERAL)
    return bool(_RULES_HEADING.search(heading) and statement.form == "item" and _STATES.search(prose))
