"""Tell whether changed code still does the same for its callers: only type hints or a message's wording differ.

A memory on that code may be about just those, so this never excuses its own anchor. It keeps a sweep of new type
hints from casting doubt on every rule that leans on them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from icn.anchors import fingerprints
from icn.anchors.matching import fits_context, recompute
from icn.anchors.model import CodeSnapshot
from icn.anchors.regions import Region
from icn.anchors.tokens import CLOSE, OPEN, TEXT, is_structure
from icn.languages import path_for_excerpt
from icn.languages.record import FIELD

# The words before a string that make it a message for people, in any language.
_BEFORE_MESSAGE = re.compile(
    r"(?:\b(?:raise|throw new) [\w .:]+|\b(?:raise|panic|Errorf|errors \. New)|\w(?:Error|Exception)"
    r"|\b(?i:\w*log(?:ger|ging)?|console|warnings) \. (?i:debug|info|warn|warning|error|log|print)f?)(?: !)?(?: \()?$"
)
_WORDS_LOOKED_AT = 8
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-+#\d.]*[a-zA-Z]|\{[^{}]*\}|\$\w+")


def behaves_the_same(snapshot: CodeSnapshot, region: Region) -> bool:
    if not snapshot.source or region.is_broken or not region.fingerprint.language:
        return False
    return fits_context(snapshot, region) and _behaviour(snapshot) == _behaviour(region.snapshot())


def _behaviour(snapshot: CodeSnapshot) -> tuple[object, ...]:
    """Without its hints the code is parsed anew, since `x: int` and a plain `x` are trees of other shapes."""
    hinted = recompute(snapshot, snapshot.path)
    source = hinted.source
    # Data classes and validators act on the type of a field that is declared in the class itself.
    is_declared_field = snapshot.kind == FIELD and snapshot.source.lstrip().startswith(snapshot.place.short_name)
    for start, end in () if is_declared_field else reversed(hinted.tokens.hints):
        source = source[:start] + b" " + source[end:]
    for spelling, usual in hinted.language.syntax.synonyms.items() if hinted.language else ():
        source = source.replace(spelling, usual)
    plain = fingerprints.of_source(path_for_excerpt(snapshot.path), source.decode(errors="replace"))
    return plain.details, plain.parameters, *_without_wording(plain.tokens.numbered)


def _without_wording(tokens: list[str]) -> Iterator[str]:
    """Of a message, only the values that it shows are left. A single word may be a code, so it is no message."""
    words: list[str] = []
    depth, message_depth = 0, None
    for token in tokens:
        depth += token.startswith(OPEN) - (token == CLOSE)
        is_text = token.startswith(TEXT)
        if message_depth is not None and (depth < message_depth or (depth == message_depth and token == ",")):
            message_depth = None
        if is_text and " " in token and _BEFORE_MESSAGE.search(" ".join(words[-_WORDS_LOOKED_AT:])):
            message_depth = depth
        if not is_structure(token):
            words.append(token)
        yield TEXT + " ".join(_PLACEHOLDER.findall(token)) if is_text and depth == message_depth else token
