"""JavaScript, with JSX. TypeScript and TSX extend this record and the query `ecmascript.scm`."""

from icn.languages.details import around, bare_after, breaks_after_keyword, having, keyword, of_child, starts_line
from icn.languages.record import Language, names
from icn.languages.respellings import sorted_flags, without_empty_arguments, without_template_margins
from icn.languages.syntax import IN_CLASS, PARENTHESES, PROTOCOL_NAMES, Syntax

_NAMES = "identifier this super property_identifier shorthand_property_identifier"
_LITERALS = "string template_string number regex true false array"
_GLOBALS = """AbortController Array ArrayBuffer BigInt Blob Boolean Buffer Date Error Event FormData Function Headers
    Intl JSON Map Math Number Object Promise Proxy RangeError Reflect RegExp Request Response Set String Symbol
    TextDecoder TextEncoder TypeError URL URLSearchParams Uint8Array WeakMap WeakSet afterAll afterEach beforeAll
    beforeEach clearInterval clearTimeout console crypto decodeURIComponent describe document encodeURIComponent
    expect fetch isFinite isNaN it jest localStorage navigator parseFloat parseInt process queueMicrotask require
    setImmediate setInterval setTimeout structuredClone test vi window"""

_SYNTAX = Syntax(
    hints="type_annotation type_predicate_annotation asserts_annotation type_arguments type_parameters",
    noise=f"{PARENTHESES} ; export empty_statement formal_parameters>( formal_parameters>) pair>: pair_pattern>: "
    "export_statement>default interface_body>, object_type>, parenthesized_type>( parenthesized_type>)",
    signal="for_statement>; for_statement>empty_statement .consequence .body else_clause>empty_statement",
    transparent="parenthesized_expression export_statement formal_parameters required_parameter pair pair_pattern "
    "parenthesized_type",
    chain_heads="member_expression.object subscript_expression.object call_expression.function non_null_expression.",
    chain_links=("member_expression", "subscript_expression", "call_expression", "non_null_expression"),
    chain_breaks=("optional_chain", "?."),
    strings="string template_string",
    escapes="same in all quotes",
    numbers="number",
    prose="jsx_element",
    prose_text=("jsx_text", "html_character_reference"),
    keys="pair.key pair_pattern.key property_signature.name",
    leaders="union_type intersection_type",
    variables="identifier shorthand_property_identifier shorthand_property_identifier_pattern",
    shorthands="shorthand_property_identifier shorthand_property_identifier_pattern",
    pinning="jsx_opening_element.name jsx_self_closing_element.name jsx_closing_element.name",
    reflective=("eval", "with"),
    functions="function_declaration function_expression generator_function generator_function_declaration "
    "arrow_function method_definition function_signature method_signature function_type",
    blocks="statement_block for_statement for_in_statement catch_clause switch_body",
    binders="formal_parameters. arrow_function.parameter catch_clause.parameter for_in_statement.left "
    "lexical_declaration/variable_declarator.name",
    wide_binders="variable_declaration/variable_declarator.name",
    inner_names="function_declaration.name generator_function_declaration.name",
    keywords={"for_in_statement": ("const", "let", "var")},
    field_modifiers=("accessibility_modifier", "readonly"),
    patterns="required_parameter.pattern optional_parameter.pattern object_pattern. array_pattern. rest_pattern. "
    "pair_pattern.value assignment_pattern.left object_assignment_pattern.left",
    in_sight="whole scope",
    frames=(
        IN_CLASS,
        ("_ = {\n", "\n}"),
        ("let ", "\n"),
        ("interface _ {\n", "\n}"),
        ("enum _ {\n", "\n}"),
        ("class _ { constructor(\n", "\n) {} }"),
    ),
    respellings={
        "new_expression": without_empty_arguments,
        "regex": sorted_flags,
        "call_expression": without_template_margins,
    },
    details={
        "async": keyword,
        "function_expression": having("name"),
        "export": keyword,
        "default": keyword,
        "type_arguments": starts_line,
        **dict.fromkeys(("array_type", "lookup_type"), of_child("[", starts_line)),
        "assignment_expression": breaks_after_keyword,  # after `using`
        **dict.fromkeys(("return_statement", "throw_statement", "yield_expression"), breaks_after_keyword),
        "object": bare_after(b"=>"),  # a block, to the compiler
        "parenthesized_expression": around("string", "expression_statement"),  # no longer "use strict"
    },
    directives=r"webpack[A-Z]\w+:[^*]*|@vite-ignore|[#@]__(?:PURE|NO_SIDE_EFFECTS)__|@ngInject",
    file_directives=r"/// *<reference |/[/*\s]*@(?:jsx|(?:vit|j)est-environment)|.use server.;?$",
    accessors=r"\s*(?:\w+ )*set\s+[\w#$]",
    protocol_names=rf"{PROTOCOL_NAMES}|GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|constructor|toJSON|valueOf|then|\[.*"
    r"|component(?:Did|Will)\w+|shouldComponentUpdate|ng(?:On|After|Do)[A-Z]\w+|(?:dis)?connectedCallback|middleware"
    r"|get(?:ServerSide|Static|Initial)(?:Props|Paths)|generate(?:Metadata|StaticParams)|loader|action",
    rebinding=("assignment_expression",),
    numbered=("enum_body",),
    visibility_names="#",
)

LANGUAGE = Language(
    name="javascript",
    family="javascript",
    grammar="javascript",
    queries=("javascript/query.scm", "javascript/ecmascript.scm", "javascript/jsx.scm"),
    syntax=_SYNTAX,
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
    inner_functions_escape=True,
    builtins=names(_GLOBALS),
    constructors=("constructor",),
)
