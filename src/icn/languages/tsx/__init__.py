"""TSX: TypeScript with JSX."""

from dataclasses import replace

from icn.languages import typescript

LANGUAGE = replace(
    typescript.LANGUAGE,
    name="tsx",
    grammar="tsx",
    queries=("typescript/query.scm", "javascript/ecmascript.scm", "javascript/jsx.scm"),
)
