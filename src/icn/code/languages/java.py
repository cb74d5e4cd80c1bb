"""Java."""

from icn.code.languages.record import Language

LANGUAGE = Language(
    name="java",
    family="java",
    grammar="java",
    queries=("java",),
    marks={"test": r"@\w*Test\b", "deprecated": r"@Deprecated\b", "static": r"\bstatic\b"},
    constructors=("",),
    implicit_this=True,
    overloads=True,
    separate_functions=True,
    visibility="namespace",
)
