"""C. C++ extends this record and its query, and reads the headers of both."""

from icn.languages.c import declarators, macros
from icn.languages.details import directly_in, line_breaks
from icn.languages.record import ByCount, Language, names
from icn.languages.syntax import PARENTHESES, Syntax

_LITERALS = "string_literal concatenated_string raw_string_literal char_literal number_literal true false"
_LIBRARY = """abort assert calloc exit fclose fflush fopen fprintf fputs fread free fwrite getenv malloc memchr memcmp
    memcpy memmove memset offsetof printf puts qsort realloc sizeof snprintf sprintf strchr strcmp strcpy strdup
    strerror strlen strncmp strncpy strrchr strstr strtol va_arg va_end va_start vsnprintf"""

_SYNTAX = Syntax(
    noise=PARENTHESES,
    transparent="parenthesized_expression concatenated_string",
    strings="string_literal",
    joined_strings=("concatenated_string",),
    escapes="same in all quotes",
    references="type_identifier namespace_identifier",
    unparsed="preproc_arg",
    words=r"""(?s)/\*.*?\*/|//[^\n]*|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|\+\+|--|&&|\S)""",
    pinning="preproc_arg lambda_capture_initializer.left",
    reflective=("extern",),
    functions="function_definition lambda_expression",
    blocks="compound_statement for_statement for_range_loop if_statement while_statement switch_statement catch_clause",
    classes="field_declaration_list",
    binders="parameter_declaration.declarator optional_parameter_declaration.declarator declaration.declarator "
    "for_range_loop.declarator",
    patterns="init_declarator.declarator pointer_declarator.declarator array_declarator.declarator "
    "reference_declarator. structured_binding_declarator.",
    in_sight="from its name",
    frames=(("struct _ {\n", "\n};"), ("", ";"), ("enum _ {\n", "\n};")),
    details={
        "parenthesized_expression": directly_in("argument_list", "call_expression", "decltype"),  # as for a macro
        "preproc_def": line_breaks,
        "preproc_function_def": line_breaks,
    },
    preprocessed=True,
    numbered=("enumerator_list",),
    leading=r"\[\[|__attribute__|#\s*pragma (?:omp|pack)",
    sections=r"(public|protected|private)",
)

LANGUAGE = Language(
    name="c",
    family="c",
    grammar="c",
    queries=("c/query.scm",),
    syntax=_SYNTAX,
    mask=macros.mask,
    refine=declarators.refine,
    marks={
        "private": r"^#|^[^(=]*\bstatic\b",
        "deprecated": r"\[\[(?:gnu::)?deprecated|\(\(?_*deprecated|\b[A-Z_]*DEPRECATED\b[^{]*\w\s*\(",
        "test": r"(?!)",  # by its macro alone
    },
    test_names=r"test_|test[A-Z]",
    values={
        "field_expression": ("member", "argument", "field"),
        "call_expression": ("call", "function"),
        "subscript_expression": ("index", "argument"),
        "parenthesized_expression": ("inner", 0),
        "pointer_expression": ("inner", "argument"),
        "cast_expression": ("instance", "type"),
        "type_descriptor": ("inner", "type"),
        "conditional_expression": ("either", "consequence", "alternative"),
        "null": ("nothing",),
        **dict.fromkeys(("struct_specifier", "union_specifier", "enum_specifier"), ("inner", "name")),
        **dict.fromkeys(("identifier", "type_identifier", "field_identifier"), ("name",)),
        **dict.fromkeys(_LITERALS.split(), ("builtin",)),
    },
    builtins=names(_LIBRARY),
    overloads=ByCount(),  # the branches of an `#if` may each define the name
    visibility="namespace",
)
