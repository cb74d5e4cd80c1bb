"""Lua. A table at the top level holds the functions that are added to it, as a class would."""

from icn.languages.record import Language, names
from icn.languages.syntax import Syntax

_BUILTINS = """assert coroutine debug describe error getmetatable io ipairs it math next os pairs pcall print rawget
    rawset require select setmetatable string table tonumber tostring type unpack xpcall"""

_SYNTAX = Syntax(
    noise="; empty_statement arguments>( arguments>)",  # other parentheses cut a call down to one result
    strings="string",
    escapes="same in all quotes",
    protocol_names=r"__\w+",
    members="field.name attribute>identifier",
    pinning="field.name",  # `[key] = 1` has the same slot as `key = 1`
    dots=(".", ":"),
    never_local="self$|_ENV$",
    functions="function_declaration function_definition",
    blocks="block for_statement",
    binders="parameters.name for_numeric_clause.name for_generic_clause>variable_list "
    "variable_declaration>variable_list variable_declaration>assignment_statement",
    patterns="assignment_statement>variable_list variable_list.name",
    frames=(("_ = {\n", "\n}"),),
)

LANGUAGE = Language(
    name="lua",
    family="lua",
    grammar="lua",
    queries=("lua/query.scm",),
    syntax=_SYNTAX,
    line_comments=("--",),
    wrappers=names("variable_declaration"),
    marks={"private": r"^local\b"},
    test_names=r"[Tt]est",
    values={
        "identifier": ("name",),
        "dot_index_expression": ("member", "table", "field"),
        "method_index_expression": ("member", "table", "method"),
        "function_call": ("call", "name"),
        "parenthesized_expression": ("inner", 0),
        "nil": ("nothing",),
        **dict.fromkeys(("string", "number", "true", "false"), ("builtin",)),
    },
    import_functions=names("require"),
    this_names=names("self"),
    builtins=names(_BUILTINS),
    visibility="global",
)
