"""Tell a comment that cautions from one that describes.

Most comments that say "don't" or "must" only narrate the next line. One counts when its author marked it as a
warning, when it tells an editor what not to change, or when it rules something out and says why.
"""

from __future__ import annotations

import re

from icn.knowledge.claims import HEADLINE_CHARACTERS

LEAST_WORDS = 5
LEAST_WORDS_IF_MARKED = 3
LEAST_WORDS_WITH_A_REASON = 8
_SHORTEST_ALONE = 60  # characters

# Every caution has one of these, so a file without any is not parsed.
CUE = re.compile(
    r"warning|important|caution|danger|security|must|not |n't|never|careful|beware|sync|order|hack|intentional"
    r"|deliberate|purpose|around|otherwise|or else|without|gotcha",
    re.IGNORECASE,
)
_MARKED = re.compile(
    r"""\b(?:WARNING|IMPORTANT|CAUTION|DANGER|SECURITY)\ ?[:!-] | ^(?:WARNING|CAUTION)\ [a-zA-Z]
    | \b(?:MUST\ NOT|NEVER|DO\ NOT)\b
    | \bMUST\ (?:be\ \w+ed|always|only)\b
    | (?i: ^(?:warning|important|caution|gotcha|beware|(?:be\ )?careful)\b[:,!]
        | ^be\ (?:very\ )?careful\ (?:when|if|not|with)\b
        | ^(?:note|nb|n\.b\.|hack|xxx|safety):\ (?:(?:do\ not|don't|never)\b|.{0,60}\bmust\b) )""",
    re.VERBOSE,
)
_TO_AN_EDITOR = re.compile(
    r"""(?:^|[,;:(-]\ ?|\b(?:so|please)\ )(?:do\ not|don't|never)\ (?:ever\ )?
        (?:(?:remove|delete|change|reorder|move|rename|inline|simplify|replace|touch|optimi[sz]e|lower|raise)
            (?:\ (?:this|these|the\ order)\b|\W*$)|reorder\b
            |call\ this\ (?:\w+\ )?(?:from|on|in|while|without|twice|before|after|directly)\b)
    | \bmust\ (?:not|never|only|always)\ (?:be\ )?(?:call|invok|modif|mutat|chang|block|hold|held|us|reus|free)\w*
    | \bmust\ (?:be\ (?:called|invoked|closed|released|flushed|set|done|run|the)|happen|come|run|go|stay)
        \ (?:\w+\ ){0,2}?\W?(?:before|after|first|last|under|while)\b
    | \bmust\ (?:hold|be\ holding)\ .{0,40}(?:lock|mutex|mu\b) | \b(?:lock|mutex)\ must\ be\ held
    | \bmust\ be\ called\ with\ .{0,40}\b(?:held|locked)\b
    | \b(?:keep|must|should|needs?\ to)\b.{0,40}\bin\ sync\ with\b
    | \border(?:ing)?\ (?:\w+\ ){0,4}?(?:matters|is\ (?:very\ )?(?:important|significant|critical))
    | \b(?:otherwise|or\ else|without\ (?:this|it))\b.{0,60}\b(?:deadlock|crash|corrupt|leak|race\b|segfault|hangs?\b)
    | ^never\ (?:log|retry|call|trust|expose|store|send)\b
    | \bnot\ (?:thread|goroutine|concurrency)[-\ ]safe | \bnot\ safe\ for\ concurrent""",
    re.VERBOSE | re.IGNORECASE,
)
_RULES_OUT = re.compile(
    r"""^(?:(?:do\ not|don't)\ (?!need|bother|care|know|have|worry|forget)|never\ (?!mind|reached|happens|returns|used))
    | (?:^|\bwe\ )(?:cannot|can't|can\ not|must\ not|mustn't)\ (?:just\ |simply\ )?
        (?:use|rely|call|import|reuse|cache)\b
    | (?<!as\ if\ )\b(?:intentionally|deliberately|purposely)\b | \b(?:is|are)\ (?:intentional|deliberate)\b
    | \bon\ purpose\b | (?:^must|(?-i:\bMUST))\ (?=.*\b(?:because|otherwise|or\ else|since|would|depends?)\b)
    | \bmust\ (?:not|never|remain|stay)\b | ^hack\b | ^work\ ?around\b""",
    re.VERBOSE | re.IGNORECASE,
)
_REASON = re.compile(
    r"\b(?:because|otherwise|or else|since|would|to avoid|to prevent|so that|breaks?|bug|as (?:it|that|this|we|they))\b"
    r"|\w[`)]?(?::|;| -+| —) \S+ \S+ \S"
    r"|, (?:it|they) \w+ \w|\b(?:here|this(?: \w+)?), (?!and|but|or|just|if|we|only)\w+ \w+ \w"
    r"|\bdepends? on (?:it|this)\b|\bor (?:the|it|we|they) (?:\w+ ){0,2}(?:will|\w+s the)\b",
    re.IGNORECASE,
)
_NO_LESSON = re.compile(
    r"copyright|licen[sc]ed|(?:the|this|mit|apache|public) licen[sc]e(?! [a-z]{5})|-licen[sc]e"
    r"|\bgenerated (?:by|code|file)|auto-?generated|\btodo\b|\bfixme\b|experimental"
    r"|subject to change|without notice|eslint-|noqa|nolint|^RFC ?\d+[^\"]{0,30}\"|^\"",
    re.IGNORECASE,
)
_DOC_TAGS = re.compile(r" @(?:param|returns?|throws|see|since|author)\b.*")
_DOC_CODE = re.compile(r"\{@(?:code|link|linkplain) ([^{}]*)\}")
_DOC_MARKUP = re.compile(r"</?(?:p|b|i|em|strong)>|\*\*")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<=[\w)`'\"])[.!?]\s+(?=[A-Z`@])")
_LEANS_BACK = re.compile(r"(?:This|That|These|It|They|So|But|However|Therefore|Thus|Otherwise|Must)\b")


def caution_in(comment: str) -> str:
    """The comment from its cautioning sentence on, or all of it if it is short. Empty if it has none."""
    if _NO_LESSON.search(comment):
        return ""
    text = _DOC_MARKUP.sub("", _DOC_CODE.sub(r"`\1`", _DOC_TAGS.sub("", comment)))
    if len(text.split()) < (LEAST_WORDS_IF_MARKED if re.match(r"[A-Z]{6,}:", text) else LEAST_WORDS):
        return ""
    starts = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    for number, start in enumerate(starts[:-1]):
        sentence = text[start : starts[number + 1]]
        if _cautions(sentence, text[start : starts[min(number + 2, len(starts) - 1)]]):
            needs_context = _LEANS_BACK.match(sentence) or len(text) - start < _SHORTEST_ALONE
            first = starts[max(number - 1, 0)] if needs_context else start
            return text if len(text) <= HEADLINE_CHARACTERS else text[first:]
    return ""


def _cautions(sentence: str, with_the_next: str) -> bool:
    if _MARKED.search(sentence) or _TO_AN_EDITOR.search(sentence):
        return True
    is_explained = len(with_the_next.split()) >= LEAST_WORDS_WITH_A_REASON and _REASON.search(with_the_next)
    return bool(is_explained and _RULES_OUT.search(sentence))
