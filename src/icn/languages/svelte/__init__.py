"""Svelte's components: scripts, and a template with its expressions in braces."""

from dataclasses import replace

from icn.languages import typescript
from icn.languages.vue import markup

LANGUAGE = replace(typescript.LANGUAGE, name="svelte", unwrap=lambda text: markup.code_of(text, markup.in_braces))
