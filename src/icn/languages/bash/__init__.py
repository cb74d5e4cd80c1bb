"""Bash, with the test files of Bats."""

import re

from icn.languages.details import breaks_before, lopsided, margin, spaces
from icn.languages.record import ByCount, Language, names
from icn.languages.syntax import NEVER, Syntax

_COMMANDS = """. : [ alias awk basename break cat cd chmod command continue cp cut date dirname echo eval exec exit
    false find getopts grep head kill ln ls mkdir mktemp mv popd printf pushd pwd read return rm sed set shift shopt
    sleep sort source tail test touch tr trap true type umask wait wc xargs"""
_BATS_TEST = re.compile(rb"""^([ \t]*)(@test[ \t]+\S.*)(?=..\{[ \t]*(?:#.*)?$)..""", re.M)


def _tests_as_functions(source: bytes) -> bytes:
    """`@test "title" {` becomes a function whose name covers the title."""
    return _BATS_TEST.sub(lambda test: test[1] + b"_" * len(test[2]) + b"()", source) if b"@test" in source else source


_SYNTAX = Syntax(
    noise="; function function_definition>( function_definition>)",
    signal="c_style_for_statement>;",
    strings="string raw_string heredoc_body",
    variables="variable_name",
    never_local="[A-Z]",
    references="command_name>word",
    pinning="word",
    reflective=("eval",),
    functions="function_definition",
    wide_binders="declaration_command.",
    keywords={"declaration_command": ("local",)},
    patterns="variable_assignment.name",
    file_directives=r"#(?:SBATCH|PBS) ",
    details={
        "expansion": spaces,
        "simple_expansion": spaces,
        "subscript": spaces,
        "heredoc_body": margin,
        "heredoc_redirect": breaks_before("heredoc_start"),
        "case_item": breaks_before(")"),
        "in": lopsided,
    },
    leading=NEVER,
)

LANGUAGE = Language(
    name="bash",
    family="bash",
    grammar="bash",
    queries=("bash/query.scm",),
    syntax=_SYNTAX,
    mask=_tests_as_functions,
    marks={"test": r"^@test\b"},
    name_prefix=r"@test\s+",
    line_comments=("#",),
    test_names=r"test(?:_|[A-Z])",
    values={"word": ("name",), "string_content": ("name",)},
    builtins=names(_COMMANDS),
    whole_names=True,
    overloads=ByCount(),  # of two definitions, the one that ran last wins, which is not known
)
