"""Ruby."""

from __future__ import annotations

from typing import TYPE_CHECKING

from icn.code.chains import CALL, Chains, extend
from icn.languages.readers import rooted_path
from icn.languages.record import Language, names
from icn.languages.syntax import Syntax

if TYPE_CHECKING:
    from tree_sitter import Node

    from icn.languages.record import Reader

_LITERALS = "string heredoc_beginning simple_symbol integer float true false array string_array symbol_array hash regex"
_CORE = """Array Class Comparable Date Dir ENV Enumerable File FileUtils Float Hash IO Integer JSON Kernel Math Module
    Mutex Object Pathname Proc Process Regexp Set String StringIO Struct Thread Time URI YAML ArgumentError Exception
    RuntimeError StandardError after before context describe expect it let
    abort alias_method attr_accessor attr_reader attr_writer autoload block_given? catch
    class_eval define_method exit extend fail format freeze include instance_eval instance_variable_get
    instance_variable_set is_a? lambda loop module_function nil? prepend print private private_constant proc protected
    public puts raise rand require require_relative respond_to? sleep sprintf throw warn"""


def _send(reader: Reader, node: Node) -> Chains:
    """`store.size = 2` calls `size=`, and `job.()` calls `call`."""
    name = reader.text(node.child_by_field_name("method")) or "call"
    if (after := node.next_sibling) and after.type == "=":
        name += "="
    receiver = node.child_by_field_name("receiver")
    return extend(reader.value(receiver), (name, CALL)) if receiver else ((name, CALL),)


_SYNTAX = Syntax(
    noise="; empty_statement argument_list>( argument_list>) method_parameters>( method_parameters>)",
    singles="block_parameters left_assignment_list",
    strings="string heredoc_body",
    attached="heredoc_body",
    other_names=("constant",),
    members="call.method",
    dots=(".", "&.", "::"),
    references="constant call.method",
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
    file_directives=r"#\s*frozen_string_literal:|#.*coding: *(?!(?i: |utf-?8))",
    leading=r"sig\s*(?:\{|do\b)",
    sections=r"public|(private|protected|module_function)",
    named_modifiers=r"(private\w*|protected|module_function)[\s(]+(?:\S+,\s*)*:NAME(?![\w?!=])",
    protocol_names=r"initialize\w*|method_missing|respond_to_missing\?|to_\w{1,4}|inspect|each|call|hash|eql\?|coerce"
    r"|included|extended|inherited|prepended|\W+|\w+=|up|down|change|perform"
    r"|.*Controller\.(?:index|show|new|create|edit|update|destroy)",
    super_calls=r"(?m)^[^#\n]*\bsuper\b()",
)

LANGUAGE = Language(
    name="ruby",
    family="ruby",
    grammar="ruby",
    queries=("ruby/query.scm",),
    syntax=_SYNTAX,
    marks={"static": r"^def +\w+\.", "reader": r"^attr_(?:reader|accessor)\b"},
    name_prefix=":",
    line_comments=("#",),
    test_names=r"test_",
    deprecated_body=r"[\w:.]*(?:warn|deprecat\w+)\b[^\n]*(?i:deprecat)|[\w:.]*(?i:deprecat)\w*\.warn\b",
    values={
        "element_reference": ("index", "object"),
        "return": ("inner", (0, 0)),
        "assignment": ("inner", "right"),
        "operator_assignment": ("inner", "right"),
        "binary": ("either", "left", "right"),
        "nil": ("nothing",),
        **dict.fromkeys(("conditional", "if", "unless", "elsif"), ("either", "consequence", "alternative")),
        **dict.fromkeys(("body_statement", "block_body", "parenthesized_statements", "then", "else"), ("inner", -1)),
        **dict.fromkeys(("identifier", "constant", "instance_variable", "self", "super"), ("name",)),
        **dict.fromkeys(_LITERALS.split(), ("builtin",)),
    },
    readers={"call": _send, "scope_resolution": rooted_path},
    this_names=names("self"),
    super_names=names("super"),
    standard_methods=names(
        "any? each empty? include? inspect map map! merge nil? respond_to? to_a to_h to_i to_s to_sym"
    ),
    builtins=names(_CORE),
    empty_bases=names("Object BasicObject Comparable Enumerable Forwardable Singleton Concern"),
    constructors=("initialize",),
    new_method="new",
    lookup="self_send",
    separate_functions=True,
    open_classes=True,
    visibility="global",
)
