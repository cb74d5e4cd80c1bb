"""JavaScript, with JSX. TypeScript and TSX extend this record and the query `ecmascript.scm`."""

from icn.languages.record import Language, names

_NAMES = "identifier this super property_identifier shorthand_property_identifier"
_LITERALS = "string template_string number regex true false array"
_GLOBALS = """AbortController Array ArrayBuffer BigInt Blob Boolean Buffer Date Error Event FormData Function Headers
    Intl JSON Map Math Number Object Promise Proxy RangeError Reflect RegExp Request Response Set String Symbol
    TextDecoder TextEncoder TypeError URL URLSearchParams Uint8Array WeakMap WeakSet afterAll afterEach beforeAll
    beforeEach clearInterval clearTimeout console crypto decodeURIComponent describe document encodeURIComponent
    expect fetch isFinite isNaN it jest localStorage navigator parseFloat parseInt process queueMicrotask require
    setImmediate setInterval setTimeout structuredClone test vi window"""

LANGUAGE = Language(
    name="javascript",
    family="javascript",
    grammar="javascript",
    queries=("javascript", "ecmascript", "jsx"),
    wrappers=names("export_statement lexical_declaration variable_declaration ambient_declaration"),
    attributes=names("decorator"),
    marks={
        "static": r"(?m)^\s*(?:\w+ )?static ",
        "property": r"(?m)^\s*(?:\w+ )*get [\w#$]+\(",
        "secondary": r"(?m)^\s*(?:\w+ )*set [\w#$]+\(",
    },
    values={
        "member_expression": ("member", "object", "property"),
        "call_expression": ("call", "function"),
        "new_expression": ("new", "constructor"),
        "subscript_expression": ("index", "object"),
        "parenthesized_expression": ("inner", -1),
        "await_expression": ("inner", 0),
        "assignment_expression": ("inner", "right"),
        "ternary_expression": ("either", "consequence", "alternative"),
        "binary_expression": ("either", "left", "right"),
        "null": ("nothing",),
        "undefined": ("nothing",),
        **dict.fromkeys(_NAMES.split(), ("name",)),
        **dict.fromkeys(_LITERALS.split(), ("builtin",)),
    },
    item_methods=names("at find findLast get pop shift"),
    view_methods=names("concat filter reverse slice sort values"),
    import_functions=names("require import"),
    invoke_methods=names("call apply"),
    this_names=names("this"),
    super_names=names("super"),
    builtins=names(_GLOBALS),
    constructors=("constructor",),
)
