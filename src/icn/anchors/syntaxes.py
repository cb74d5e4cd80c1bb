"""The fingerprint facts of each language. `syntax.py` says what each one means."""

from __future__ import annotations

from dataclasses import replace

from icn.anchors.syntax import Syntax

_PARENTHESES = "parenthesized_expression>( parenthesized_expression>)"
_IN_CLASS = ("class _ {\n", "\n}")

PYTHON = Syntax(
    noise="( ) ; line_continuation pass_statement",
    docstrings="expression_statement block>string block>concatenated_string module>string module>concatenated_string",
    transparent="parenthesized_expression concatenated_string argument_list type type_parameter",
    singles="tuple tuple_pattern expression_list pattern_list subscript expression_statement",
    groups="tuple_pattern",
    aliases=dict.fromkeys(("tuple_pattern", "tuple_expression", "expression_list", "pattern_list"), "tuple")
    | {"union_type": "binary_operator", "generic_type": "subscript", "member_type": "attribute"},
    strings="string",
    escapes="python",
    words=r"(?<=\s)#.*|(\S+)",  # a very long comment is hidden from the grammar
    numbers="integer float",
    members="keyword_argument.name",
    verbatim="format_specifier",
    echoes="interpolation",
    labels="keyword_pattern.",
    pinning="global_statement dotted_name",
    reflective=("locals", "vars", "eval", "exec"),
    functions="function_definition lambda",
    blocks="list_comprehension set_comprehension dictionary_comprehension generator_expression",
    classes="class_definition",
    binders="function_definition.parameters lambda.parameters for_in_clause.left",
    wide_binders="assignment.left for_statement.left named_expression.name as_pattern_target.",
    inner_names="function_definition.name",
    borrowers="nonlocal_statement>identifier",
    patterns="parameters. lambda_parameters. default_parameter.name typed_default_parameter.name typed_parameter. "
    "list_splat_pattern. dictionary_splat_pattern. pattern_list. tuple_pattern. list_pattern. tuple. list.",
    in_sight="whole scope",
    eager="default_parameter.value typed_default_parameter.value type for_in_clause.right",
    frames=(("class _:\n", "\n"),),
)

JAVASCRIPT = Syntax(
    noise=f"{_PARENTHESES} ; export empty_statement formal_parameters>( formal_parameters>) pair>: pair_pattern>: "
    "export_statement>default interface_body>, object_type>, parenthesized_type>( parenthesized_type>)",
    signal="for_statement>; for_statement>empty_statement .consequence .body else_clause>empty_statement",
    transparent="parenthesized_expression export_statement formal_parameters required_parameter pair pair_pattern "
    "parenthesized_type",
    chain_heads="member_expression.object subscript_expression.object call_expression.function non_null_expression.",
    strings="string template_string",
    escapes="same in all quotes",
    numbers="number",
    prose="jsx_element",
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
    patterns="required_parameter.pattern optional_parameter.pattern object_pattern. array_pattern. rest_pattern. "
    "pair_pattern.value assignment_pattern.left object_assignment_pattern.left",
    in_sight="whole scope",
    frames=(_IN_CLASS, ("_ = {\n", "\n}"), ("let ", "\n"), ("interface _ {\n", "\n}")),
)

_GO_GROUPS = " ".join(f"{kind}_declaration>{word}" for kind in ("type", "const", "var") for word in (kind, "(", ")"))

GO = Syntax(
    noise=f"{_PARENTHESES} ; {_GO_GROUPS} var_spec_list>( var_spec_list>)",
    signal="for_clause>;",
    transparent="parenthesized_expression >type_declaration >const_declaration >var_declaration var_spec_list",
    strings="interpreted_string_literal raw_string_literal",
    counted="const_spec",
    labels="keyed_element/literal_element.",
    functions="function_declaration method_declaration func_literal function_type method_elem",
    blocks="block if_statement for_statement expression_switch_statement type_switch_statement expression_case "
    "type_case default_case communication_case",
    binders="parameter_declaration.name variadic_parameter_declaration.name short_var_declaration.left var_spec.name "
    "const_spec.name type_switch_statement.alias range_clause.left receive_statement.left",
    keywords={"range_clause": (":=",), "receive_statement": (":=",)},
    patterns="expression_list.",
    frames=(("const (\n", "\n)"), ("var (\n", "\n)"), ("type (\n", "\n)"), ("type _ interface {\n", "\n}")),
)

RUST = Syntax(
    noise=f"{_PARENTHESES} field_initializer>: field_pattern>: match_arm>,",
    leaders="match_arm>block closure_expression>block",  # rustfmt adds these braces when a line grows
    transparent="parenthesized_expression field_initializer shorthand_field_initializer",
    singles="tuple_type tuple_pattern token_tree>token_tree",
    strings="string_literal raw_string_literal",
    variables="identifier shorthand_field_identifier",
    members="scoped_identifier. scoped_identifier.path scoped_type_identifier.path macro_invocation.macro",
    labels="token_tree.",
    never_local="[A-Z]",
    references="type_identifier scoped_identifier.path",
    shorthands="shorthand_field_identifier shorthand_field_initializer>identifier",
    mentions=r"[{:.](\w+)",
    spellers=("stringify",),
    functions="function_item function_signature_item closure_expression",
    blocks="block if_expression while_expression for_expression match_arm",
    binders="parameter.pattern closure_parameters. let_declaration.pattern let_condition.pattern "
    "for_expression.pattern match_pattern.",
    inner_names="block/function_item.name",
    patterns="tuple_pattern. tuple_struct_pattern. struct_pattern. field_pattern.name field_pattern.pattern "
    "slice_pattern. or_pattern. ref_pattern. mut_pattern. reference_pattern. captured_pattern.",
    frames=(("trait _T {\n", "\n}"),),
)

JAVA = Syntax(
    noise=f"{_PARENTHESES} inferred_parameters>( inferred_parameters>) block>; class_body>; enum_body_declarations>;",
    transparent="parenthesized_expression inferred_parameters enum_body_declarations",
    strings="string_literal",
    text_blocks=True,
    numbers="hex_integer_literal decimal_floating_point_literal",
    members="method_invocation.name method_declaration.name element_value_pair.key labeled_statement>identifier "
    "break_statement. continue_statement. marker_annotation.name annotation.name",
    references="type_identifier method_invocation.name",
    pinning="switch_label field_declaration/variable_declarator.name",
    functions="method_declaration constructor_declaration compact_constructor_declaration lambda_expression",
    blocks="block for_statement enhanced_for_statement catch_clause try_with_resources_statement switch_block",
    classes="class_body record_declaration",
    binders="formal_parameter.name spread_parameter/variable_declarator.name catch_formal_parameter.name resource.name "
    "local_variable_declaration/variable_declarator.name enhanced_for_statement.name lambda_expression.parameters "
    "instanceof_expression.name",
    patterns="inferred_parameters.",
    in_sight="from its name",
    implicit_self=True,
    frames=(_IN_CLASS, ("interface _I {\n", "\n}"), ("enum _E {\n", "\n}"), ("@interface _A {\n", "\n}")),
)

KOTLIN = Syntax(
    noise=f"{_PARENTHESES} ;",
    # A getter is inside its property if it starts on the same line, and else after it.
    transparent="parenthesized_expression >property_declaration class_body>property_declaration",
    strings="string_literal",
    attached="getter setter",
    variables="simple_identifier interpolated_identifier",
    members="function_declaration>simple_identifier",
    labels="value_argument.",
    functions="function_declaration anonymous_function secondary_constructor lambda_literal getter setter",
    blocks="statements for_statement catch_block when_expression",
    classes="class_body enum_class_body",
    binders="parameter>simple_identifier variable_declaration multi_variable_declaration catch_block>simple_identifier",
    patterns="variable_declaration>simple_identifier multi_variable_declaration.",
    implicit_self=True,
    frames=(_IN_CLASS,),
)

C = Syntax(
    noise=_PARENTHESES,
    transparent="parenthesized_expression concatenated_string",
    strings="string_literal",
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
    frames=(("struct _ {\n", "\n};"), ("", ";")),
)

CSHARP = Syntax(
    noise=f"{_PARENTHESES} # preproc_region preproc_endregion parameter_list>( parameter_list>)",
    verbatim="interpolation_format_clause",
    transparent="parenthesized_expression lambda_expression>parameter_list lambda_expression/parameter_list.",
    strings="string_literal verbatim_string_literal raw_string_literal interpolated_string_expression",
    variables="identifier implicit_parameter",
    members=".type .returns argument.name attribute.name member_access_expression.name generic_name>identifier "
    "type_argument_list. initializer_expression/assignment_expression.left",
    labels="subpattern. attribute_argument.name with_initializer. anonymous_object_creation_expression.",
    references=".type .returns generic_name>identifier type_argument_list>identifier",
    pinning="anonymous_object_creation_expression>identifier",
    spellers=("nameof",),
    functions="method_declaration constructor_declaration operator_declaration conversion_operator_declaration "
    "indexer_declaration local_function_statement lambda_expression anonymous_method_expression accessor_declaration",
    blocks="block for_statement foreach_statement while_statement using_statement fixed_statement catch_clause "
    "switch_body switch_expression_arm",
    classes="class_declaration struct_declaration record_declaration interface_declaration",
    binders="parameter.name parameter_list.name variable_declarator.name foreach_statement.left catch_declaration.name "
    "implicit_parameter declaration_expression.name declaration_pattern.name parenthesized_variable_designation.name",
    inner_names="local_function_statement.name",
    in_sight="from its name",
    implicit_self=True,
    frames=(_IN_CLASS,),
)

RUBY = Syntax(
    noise="; empty_statement argument_list>( argument_list>) method_parameters>( method_parameters>)",
    singles="block_parameters left_assignment_list",
    strings="string heredoc_body",
    attached="heredoc_body",
    members="call.method",
    dots=(".", "&.", "::"),
    references="constant call.method",
    implicit_self=True,
    reflective=("binding", "eval", "local_variables"),
    functions="method singleton_method",
    blocks="block do_block lambda",
    classes="class module singleton_class",
    binders="method_parameters. block_parameters. lambda_parameters.",
    assigners="assignment.left operator_assignment.left for.pattern exception_variable.",
    patterns="optional_parameter.name splat_parameter.name hash_splat_parameter.name block_parameter.name "
    "keyword_parameter.name destructured_parameter. left_assignment_list. destructured_left_assignment. "
    "rest_assignment.",
    in_sight="from its name",
)

PHP = Syntax(
    noise=_PARENTHESES,
    transparent="parenthesized_expression",
    strings="string encapsed_string heredoc_body nowdoc_body",
    variables="variable_name",
    dots=("::",),
    never_local=r"\$(?:this|GLOBALS|_[A-Z]+|http_response_header)$",
    references="function_call_expression.function .scope named_type>name object_creation_expression>name",
    pinning="global_declaration property_promotion_parameter",
    reflective=("compact", "extract", "get_defined_vars", "eval", "include", "require", "$"),
    functions="function_definition method_declaration",
    classes="declaration_list",
    wide_binders="variable_name",
    in_sight="whole scope",
    frames=(("<?php\n", "\n"), ("<?php class _ {\n", "\n}"), ("<?php class _ { const\n", ";}")),
)

SWIFT = Syntax(
    noise=";",
    transparent="modifiers",
    strings="line_string_literal multi_line_string_literal raw_string_literal",
    variables="simple_identifier",
    members="value_argument_label. parameter.external_name function_declaration.name",
    labels="tuple_expression.name",
    functions="function_declaration init_declaration subscript_declaration lambda_literal",
    blocks="statements for_statement",
    classes="class_body enum_class_body protocol_body",
    binders="parameter.name lambda_parameter.name property_declaration.name for_statement.item",
    patterns="pattern. pattern.bound_identifier",
    implicit_self=True,
    frames=(_IN_CLASS, ("protocol _P {\n", "\n}")),
)

BASH = Syntax(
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
)

SYNTAXES = {
    "python": PYTHON,
    "javascript": JAVASCRIPT,
    "typescript": JAVASCRIPT,
    "tsx": JAVASCRIPT,
    "go": GO,
    "rust": RUST,
    "java": JAVA,
    "kotlin": KOTLIN,
    "c": C,
    "cpp": replace(C, implicit_self=True),
    "csharp": CSHARP,
    "ruby": RUBY,
    "php": PHP,
    "swift": SWIFT,
    "bash": BASH,
}
