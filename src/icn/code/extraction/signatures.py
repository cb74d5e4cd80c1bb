"""What a function takes and what a call gives, in the form that the language's `overloads` compares.

Both sides are read here so that they cannot disagree. `resolution/overloads.py` does the comparing.
"""

from __future__ import annotations

from tree_sitter import Node

from icn.code import chains as c
from icn.code import facts as f
from icn.code.extraction.bindings import BoundFile
from icn.code.extraction.expressions import named_children
from icn.code.extraction.scopes import Scope
from icn.code.parsing import Definition, ParsedFile
from icn.languages.record import ByLabels, ByTypes, Captures


def argument_range(parsed: ParsedFile, definition: Definition) -> tuple[int, int]:
    if "parameters" not in definition.captures:
        return 0, f.MANY_ARGUMENTS
    parameters = parameter_groups(definition.captures["parameters"][0])
    texts = [" ".join(map(parsed.text, nodes)) for nodes in parameters]
    count = len(texts) - (texts == ["void"]) - ("extends" in definition.captures)
    variadic = sum("..." in text or bool({"params", "vararg"} & set(text.split()[:-1])) for text in texts)
    optional = sum(any(part.type == "=" for node in nodes for part in (node, *node.children)) for nodes in parameters)
    return count - optional - variadic, f.MANY_ARGUMENTS if variadic else count


def parameter_groups(listing: Node) -> list[list[Node]]:
    """The nodes between each pair of commas: a grammar may put a default or a modifier beside its parameter."""
    groups: list[list[Node]] = [[]]
    for child in listing.children:
        if child.type == ",":
            groups.append([])
        elif not child.is_extra and (child.is_named or child.type not in "()[]"):
            groups[-1].append(child)
    return [group for group in groups if group]


def publish_method(file: BoundFile, definition: Definition, scope: Scope, interface: f.Interface) -> None:
    """What tells it from its overloads, and what it overrides if its class has no name."""
    key, captures, overloads = scope.key or "", definition.captures, file.parsed.language.overloads
    if scope.owner is not None and scope.owner in file.anonymous:
        interface.put(key, f.OWNER, scope.owner.key)
    if isinstance(overloads, ByLabels) and scope.kind == "function":
        interface.put(key, f.LABELS, overloads.read(definition.node))
    if "extends" in captures:
        interface.put(key, f.RECEIVES, True)
    if isinstance(overloads, ByTypes) and "parameters" in captures and scope.kind == "function":
        declared = [bindings[0] for bindings in scope.bindings.values() if bindings[0].role == "declared"]
        types = []
        for nodes in parameter_groups(captures["parameters"][0])["extends" in captures :]:
            inside = (binding for binding in declared if nodes[0].start_byte <= binding.start < nodes[-1].end_byte)
            types.append(next(map(file.scopes.value, inside), (c.UNKNOWN,)))
        symbol = interface.symbols[key]
        if symbol.most_arguments == f.MANY_ARGUMENTS:
            del types[symbol.fewest_arguments :]
        if types:
            interface.put(key, f.PARAMETERS, tuple(types))


def given_arguments(file: BoundFile, captures: Captures, scope: Scope) -> f.Arguments:
    overloads = file.parsed.language.overloads
    if isinstance(overloads, ByLabels):
        return overloads.read(captures["arguments"][0])
    nodes = named_children(captures["arguments"][0]) + captures.get("trailing", [])
    if isinstance(overloads, ByTypes):
        return tuple([file.scopes.bind(file.reader.callee(node), scope, node.start_byte) for node in nodes])
    return len(nodes)
