"""C. C++ extends this record and the query `c.scm`, and reads the headers of both."""

from icn.languages import c_declarators, c_macros
from icn.languages.record import Language, names

_LITERALS = "string_literal concatenated_string raw_string_literal char_literal number_literal true false"
_LIBRARY = """abort assert calloc exit fclose fflush fopen fprintf fputs fread free fwrite getenv malloc memchr memcmp
    memcpy memmove memset offsetof printf puts qsort realloc sizeof snprintf sprintf strchr strcmp strcpy strdup
    strerror strlen strncmp strncpy strrchr strstr strtol va_arg va_end va_start vsnprintf"""

LANGUAGE = Language(
    name="c",
    family="c",
    grammar="c",
    queries=("c",),
    mask=c_macros.mask,
    refine=c_declarators.refine,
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
    overloads=True,  # the branches of an `#if` may each define the name
    visibility="namespace",
)
