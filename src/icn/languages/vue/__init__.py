"""Vue's single-file components. Their scripts are read as TypeScript, which reads JavaScript too."""

import re
from collections.abc import Iterator
from dataclasses import replace

from icn.languages import typescript
from icn.languages.vue import markup

_EXPRESSION = re.compile(r"""\{\{((?:(?!\{\{).)*?)\}\}|\s(@|v-on:|v-|:)[\w.:\[\]-]*=(?:"([^"]*)"|'([^']*)')""", re.S)


def _expressions(template: str) -> Iterator[tuple[int, str]]:
    for found in _EXPRESSION.finditer(template):
        group = found.lastindex or 0
        yield found.start(group), markup.as_handler(found[group]) if found[2] in ("@", "v-on:") else found[group]


LANGUAGE = replace(typescript.LANGUAGE, name="vue", unwrap=lambda text: markup.code_of(text, _expressions))
