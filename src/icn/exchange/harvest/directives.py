"""Tell a statement that instructs from one that describes.

Most of a rule file is a tour of the project or a list of commands, and most of CONTRIBUTING is about getting a
change accepted. Neither helps at the moment of an edit.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from icn.knowledge.rule_files.statements import Statement

_MOST_STATEMENTS_IF_TERSE = 12
_MOST_WORDS_IF_TERSE = 30  # in a statement; a longer one that gives no order describes
_LEAST_WORDS = 3
_LEAST_WORDS_OF_A_FACT = 5
_LONGEST_OPENING = 120  # further into a description, "must" and "never" describe too
_LONGEST = 1000  # characters

_VERBS = (
    "use|prefer|keep|run|write|add|put|place|name|import|export|follow|update|wrap|return|pass|call|check|treat|mark"
    "|store|define|declare|include|ensure|make sure|format|document|handle|validate|log|throw|raise|register|prefix"
    "|regenerate|ask|stick|separate|group|mock|test|end|start|edit|bump|pin|sort|indent|leave|match|reuse|limit|commit"
    "|default to|derive|extract|favou?r|rely|preserve|remove|co-?locate|assert|access|guard|reject|escape|convert|catch"
)
_CLAUSE = r"(?:^\W*|[.:;!] \W*| [-\u2013\u2014] |^(?:when|if|before|after|for|in|to)\b[^,]{3,120}, )"
_IMPERATIVE = re.compile(
    rf"{_CLAUSE}(?:please |only )?(?:{_VERBS}) (?!(?:cases?|control|is|are|of)\b|[^:.`,;(]{{0,20}}:)", re.IGNORECASE
)
_BINDING = re.compile(
    rf"\b(?:must|should(?:n't)?|(?:is|are) (?:not allowed|forbidden|banned|required)|ha(?:s|ve) to)\b"
    rf"|(?:{_CLAUSE}|, |\b(?:so|and|but|please|we) )(?:always|never|do not|don't|avoid)\b"
    r"|^\W*no [\w`]|(?-i:\b(?:NEVER|ALWAYS)\b)",
    re.IGNORECASE,
)
RULES_HEADING = re.compile(
    r"\b(?:rules?|conventions?|guidelines?|style|standards?|gotchas?|pitfalls?|invariants?|constraints?"
    r"|principles?|practices|polic(?:y|ies))\b|^\W*important(?: notes| reminders)?\W*$",
    re.IGNORECASE,
)
_TOUR_HEADING = re.compile(
    r"\b(?:overview|purpose|tech(?:nology)? stack|key (?:files|features|components)|features|prerequisites?|personality"
    r"|faq|troubleshooting|debug(?:ging)?|failures?|quick ?start|getting started|installation"
    r"|resources|references?|links|further reading|see also|examples?)\W*$",
    re.IGNORECASE,
)
_NAMES_CODE = re.compile(r"`|\w[_/]\w|\w\.[a-z]{1,4}\b|[a-z][A-Z]|\w\(\)")
_NO_RULE = re.compile(
    r"^\W*(?:you are|this (?:file|document|guide|page|repo\w*|project) (?:is|(?!has|needs)[a-z]+s)\b"
    r"|welcome|thank|see |check out|for (?:example|more)|examples?\b|e\.g\.|@\S+$|\.\. "
    r"|(?:read|refer to) \W*(?:agents|claude)\.md|[\w -]{3,30}: (?:uses|runs|provides|contains|handles|supports) "
    r"|(?:source|alternative|exceptions?|fix|solution|problem|(?:likely )?causes?|why|reason|rationale):)|:$|\?$"
    r"|\b(?:shown|described|listed|see|steps?|example|items?|rules?) (?:above|below)\b|!\[[^\]]*\]\("
    r"|\b(?:the following|as follows|these (?:steps|guidelines|rules|patterns|conventions))\b(?![^:]*: \S)",
    re.IGNORECASE,
)
# Nobody would do the opposite.
_PLATITUDE = re.compile(
    r"\b(?:proper|appropriate|meaningful|descriptive|clear|clean|graceful|consistent|comprehensive|thorough)(?:ly)?\b"
    r"|\b(?:best practices|readab\w+|maintainab\w+|(?:as|when|if|where) (?:needed|necessary)|relevant|sufficient"
    r"|realistic|complex|simple|effective|thoughtful|actionable|concise|evolve|be (?:careful|mindful))\b",
    re.IGNORECASE,
)
# An item of a checklist, unless it says something in particular.
_CHORE = re.compile(
    r"\W*(?:[\w -]{3,30}(?::| -) )?(?:include|test|validate|verify|ensure|focus|provide|check|maintain|handle|show"
    r"|explain|consider|implement|support|review|monitor|optimi[sz]e|identify|understand|look)\b",
    re.IGNORECASE,
)
_PARTICULAR = re.compile(r"\b(?:not|never|only|instead|rather|every|each|before|must)\b|\d")
_MOST_WORDS_OF_A_PLATITUDE = 12
# A thing and what it is, or a task and its command.
_CATALOGUE_ENTRY = re.compile(
    r"^\W*(?:`x`|\S*\w[/.]\w\S*)(?: \([^)]*\))? ?[-:\u2013\u2014] |^[a-z]\w*-[\w-]+ - [A-Z]"
    r"|^[^`,;]{1,40}(?::| -) `x`(?: ?\([^)]*\)\.?$|\.?$| - [A-Z])"
)
# Most tables are catalogues. A rule's row starts with a ban, or a column that is named like one.
_RULE_IN_A_ROW = re.compile(
    r"^[^:]{1,30}: (?:always|never|do not|don't|avoid) |(?:^|\. )\W*(?:never|do not|don't|avoid|instead of|not)\W*: ",
    re.IGNORECASE,
)
_LACKS_ITS_SUBJECT = re.compile(r"(?:it|they|these|both|all (?:three|four|of these)) (?:should|must) ", re.IGNORECASE)
_BUILT_WITH = re.compile(r"\w+ (?:uses|is built|is written) ", re.IGNORECASE)
_LEANS_BACK = re.compile(r"(?:this|that|it|they|these|then|otherwise|also|finally|next|now|once)\b", re.IGNORECASE)
_NOT_ABOUT_THE_WORK = re.compile(
    r"\b(?:issues?|fork\w*|clon(?:e|ing)|licen[sc]\w+|cla|conduct|discord|slack|forum|discussions?|questions?|e-?mail"
    r"|maintainers?|bug reports?|report\w*|feature requests?|community|sponsor\w*|install\w*|download\w*"
    r"|vulnerabilit\w+|patient|welcome|feel free|github account|review\w*|set ?up|prerequisites?|getting started"
    r"|ways to)\b",
    re.IGNORECASE,
)
_ABOUT_THE_WORK = re.compile(r"\b(?:tests?|changelog|commits?|lint\w*|format\w*|docstrings?|dependenc\w+|api)\b", re.I)


def rules_among(statements: list[Statement], *, is_for_contributors: bool) -> Iterator[Statement]:
    """A plain statement of fact is meant as a rule where it stands among rules, or in a file too short for a tour."""
    is_terse = sum(it.form != "row" for it in statements) <= _MOST_STATEMENTS_IF_TERSE
    for headings, group in groupby(statements, key=lambda it: it.headings):
        section = list(group)
        heading = headings[-1] if headings else ""
        is_headed = bool(RULES_HEADING.search(heading))
        instructing = [_instructs(_prose(it.own)) for it in section if it.form != "row"]
        is_mostly_rules = 2 * sum(instructing) > len(instructing)
        for it in filter(_can_stand_alone, section):
            if it.form == "row":
                is_rule = bool(_RULE_IN_A_ROW.search(_prose(it.own))) and not _TOUR_HEADING.search(heading)
            elif is_for_contributors:
                is_rule = _is_working_rule(it, heading, is_headed)
            elif _TOUR_HEADING.search(heading):
                is_rule = bool(_BINDING.search(_prose(it.own))) and bool(is_terse or _NAMES_CODE.search(it.own))
            else:
                is_rule = _is_rule(it, is_terse=is_terse, is_among_rules=is_headed or is_mostly_rules)
            if is_rule:
                yield it


def _prose(text: str) -> str:
    return re.sub(r"`+[^`]+`+", "`x`", text)


def _instructs(prose: str) -> bool:
    return bool(_BINDING.search(prose) or _IMPERATIVE.search(prose))


def _can_stand_alone(it: Statement) -> bool:
    is_sized = len(it.text.split()) >= _LEAST_WORDS - _instructs(it.text) and len(it.text) <= _LONGEST
    return is_sized and not _NO_RULE.search(it.own) and not re.match(r"(?i)\W*examples?:", it.text)


def _is_rule(it: Statement, *, is_terse: bool, is_among_rules: bool) -> bool:
    prose, own = _prose(it.text), _prose(it.own)
    if not is_terse and (_is_platitude(own) or _is_platitude(prose) or _LACKS_ITS_SUBJECT.match(it.text)):
        return False
    if _BINDING.search(prose[:_LONGEST_OPENING] if _CATALOGUE_ENTRY.match(own) and not is_terse else prose):
        return True
    commands, names_code = bool(_IMPERATIVE.search(prose)), bool(_NAMES_CODE.search(it.own))
    if is_terse:
        return commands or (len(own.split()) <= _MOST_WORDS_IF_TERSE and not _CATALOGUE_ENTRY.match(own))
    is_step = it.form == "step" and not RULES_HEADING.search(" ".join(it.headings[-1:]))
    if is_step or _CATALOGUE_ENTRY.match(own) or _LEANS_BACK.match(own):
        return False
    is_whole = len(own.split()) >= _LEAST_WORDS_OF_A_FACT
    if commands:
        return names_code or (is_among_rules and (is_whole or it.form == "item"))
    is_a_list = "; " in own and not names_code
    return is_among_rules and is_whole and it.form != "paragraph" and not (_BUILT_WITH.match(own) or is_a_list)


def _is_platitude(prose: str) -> bool:
    if len(prose.split()) > _MOST_WORDS_OF_A_PLATITUDE or "`" in prose:
        return False
    is_general = not (_NAMES_CODE.search(prose) or _PARTICULAR.search(prose))
    return bool(_PLATITUDE.search(prose) or (is_general and _CHORE.match(prose)))


def _is_working_rule(it: Statement, heading: str, is_headed: bool) -> bool:
    prose = _prose(it.text)
    is_about_the_work = is_headed or _NAMES_CODE.search(it.own) or _ABOUT_THE_WORK.search(it.own)
    is_aside = _NOT_ABOUT_THE_WORK.search(f"{prose} {heading * (not is_headed)}") or _LEANS_BACK.match(it.own)
    is_standing = _BINDING.search(prose) or (_IMPERATIVE.search(prose) and (is_headed or it.form == "item"))
    is_idle = _is_platitude(_prose(it.own)) or _CATALOGUE_ENTRY.match(_prose(it.own))
    return bool(is_about_the_work and is_standing and not (is_aside or is_idle))
