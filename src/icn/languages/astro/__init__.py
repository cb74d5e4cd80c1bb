"""Astro's components: a script between two lines of `---`, and then markup as in Svelte."""

import re
from dataclasses import replace

from icn.languages import typescript
from icn.languages.vue import markup

_FRONT = re.compile(r"(\s*)---(.*?\n)[ \t]*---", re.S)


def _code(text: str) -> str:
    front = _FRONT.match(text)
    script, rest = (front[1] + front[2], text[front.end() :]) if front else ("", text)
    return script + markup.code_of(rest, markup.in_braces)


LANGUAGE = replace(typescript.LANGUAGE, name="astro", unwrap=_code)
