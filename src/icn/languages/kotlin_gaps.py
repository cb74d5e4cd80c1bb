"""Hide from Kotlin's grammar the everyday code that it cannot parse, so that the class around it is not lost."""

from __future__ import annotations

import re

_LATE_CONSTRUCTOR = re.compile(
    rb"(\bclass \w+(?:<[^\n]{0,200}>)?)\n( *(?:@[^\n]{0,200}\n *){0,5}(?:\w+ )?constructor\([^ ]{0,200}) "
)
_BINARY_NUMBER = re.compile(rb"\b0[bB](?=[01])")
_LINE_STARTING_WITH_IN = re.compile(rb"([^\s{,(]\n\s{0,200}) (?=!?in(?:\d| [^\n]{0,200}->))")
_BODY_ON_ONE_LINE = re.compile(
    rb"(?m)^([^\n\"/]{0,200}\b(?:class|interface|object)\b[^\n{}]{0,200}\{[^\n]{0,400}[^\s{;]) \}$"
)


def mask(source: bytes) -> bytes:
    # The line break moves to the first space among the parameters, so that later lines keep their numbers.
    source = _LATE_CONSTRUCTOR.sub(rb"\1 \2\n", source) if b"constructor(" in source else source
    source = _LINE_STARTING_WITH_IN.sub(rb"\1;", _BINARY_NUMBER.sub(b"0x", source))
    return _BODY_ON_ONE_LINE.sub(rb"\1;}", source)
