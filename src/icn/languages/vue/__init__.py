"""Vue's single-file components. Their scripts are read as TypeScript, which reads JavaScript too."""

import re
from collections.abc import Iterator
from dataclasses import replace

from icn.languages import typescript
from icn.languages.vue import markup

_SETUP = re.compile(r"<script\b[^\n]{0,500}?\bsetup\b|<script\s[^>]{0,500}\bsetup\b")
_EXPRESSION = re.compile(r"""\{\{((?:(?!\{\{).)*?)\}\}|\s(@|v-on:|v-|:)[\w.:\[\]-]*=(?:"([^"]*)"|'([^']*)')""", re.S)


def _expressions(template: str) -> Iterator[tuple[int, str]]:
    for found in _EXPRESSION.finditer(template):
        group = found.lastindex or 0
        yield found.start(group), markup.as_handler(found[group]) if found[2] in ("@", "v-on:") else found[group]


def _code(text: str) -> str:
    """Only under `<script setup>` does a template see the script's names. Else it calls the component's methods."""
    return markup.code_of(text, _expressions, "" if _SETUP.search(text) else "component.")


LANGUAGE = replace(typescript.LANGUAGE, name="vue", unwrap=_code)
