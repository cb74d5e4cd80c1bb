"""Read TOML, JSON, YAML and INI into plain values, with the lines of each key.

The values come from each format's usual parser, so two files that mean the same to their program are equal here.
A reader raises `ValueError` for a file that does not parse.
"""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tree_sitter import Node

    from icn.anchors.parts.outline import Steps

    Lines = dict[Steps, tuple[int, int]]  # a key that is not here has those of the key around it

_LARGEST_YAML, _VALUE_SIZE = 4_000_000, 10  # characters; aliases let a small file stand for billions
_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_JSON_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_JSON_LAST_COMMA = re.compile(rf"{_STRING}|,(?=\s*+[}}\]])")
_INI_COMMENT = re.compile(r"(?<=\s)(?:#\s.*|;\s[^=<>]*)$")  # not `#fff`, nor `six ; python_version < "3"`
_NO_SECTION = "\0"


class PartlyRead(dict[str, Any]):
    """A YAML mapping without its keys that are no scalars. A template's `{{ name }}` is read as one."""


def reader_for(path: str) -> Callable[[str, Lines], Any] | None:
    return _READERS.get(path.rpartition("/")[2].rpartition(".")[2].lower())


def _read_toml(text: str, lines: Lines) -> Any:
    import tomllib

    def steps_of(key: Node) -> Steps:
        steps, inner = [], tomllib.loads(f"{(key.text or b'').decode()} = 0")
        while inner:
            ((step, inner),) = inner.items()
            steps.append(step)
        return tuple(steps)

    def note_pairs(table: Node, steps: Steps) -> None:
        for pair in (child for child in table.named_children if child.type == "pair"):
            inner = steps + steps_of(pair.children[0])
            _widen(lines, inner, *_lines_of(pair))
            note_pairs(pair.named_children[1], inner)

    values, root, tables = tomllib.loads(text), _tree("toml", text), Counter["Steps"]()
    note_pairs(root, ())
    for table in (child for child in root.named_children if child.type.startswith("table")):
        *outer, last = steps_of(table.named_children[0])
        steps: Steps = ()
        for step in outer:
            steps += (step, tables[*steps, step] - 1) if tables[*steps, step] else (step,)
        steps += (last,)
        if table.type == "table_array_element":
            tables[steps] += 1
            steps += (tables[steps] - 1,)
        _widen(lines, steps, *_lines_of(table.named_children[0]))
        note_pairs(table, steps)
    return values


def _read_json(text: str, lines: Lines) -> Any:
    """With comments and trailing commas, as `tsconfig.json` has them."""

    def note(node: Node, steps: Steps) -> None:
        for position, child in enumerate(node.named_children if node.type in ("object", "array") else ()):
            is_pair = child.type == "pair"
            inner = (*steps, json.loads(child.children[0].text or b"") if is_pair else position)
            lines[inner] = _lines_of(child)
            note(child.children[-1] if is_pair else child, inner)

    for aside in (_JSON_COMMENT, _JSON_LAST_COMMA):
        text = aside.sub(lambda found: found[1] or " " + "\n" * found[0].count("\n"), text)
    values = json.loads(text)
    for top in _tree("json", text).named_children:
        note(top, ())
    return values


def _read_yaml(text: str, lines: Lines) -> Any:
    """Keys stay as written (`on` is no boolean), and a tag such as `!Ref` is part of its value."""
    import yaml

    loader, size = yaml.SafeLoader(""), 0

    @cache
    def pairs_of(node: yaml.Node) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        """With those that `<<` merges in. The library's own merging doubles with each level of aliases."""
        if not isinstance(node, yaml.MappingNode):
            sources = reversed(node.value) if isinstance(node, yaml.SequenceNode) else ()
            return {name: pair for source in sources for name, pair in pairs_of(source).items()}
        own = {key.value: (key, item) for key, item in node.value if isinstance(key, yaml.ScalarNode)}
        return (pairs_of(own.pop("<<")[1]) if "<<" in own else {}) | own

    def value_of(node: yaml.Node, steps: Steps, start: yaml.Mark, end: yaml.Mark) -> Any:
        nonlocal size
        size += len(node.value) + _VALUE_SIZE
        if size > _LARGEST_YAML:
            raise ValueError("its aliases make it too large")
        lines[steps] = start.line + 1, max(start.line + 1, end.line + bool(end.column))
        is_standard = node.tag.startswith("tag:yaml.org")
        if isinstance(node, yaml.ScalarNode):
            is_typed = node.tag.endswith((":int", ":float", ":bool", ":null"))
            value = loader.construct_object(node) if is_standard and is_typed else node.value
        elif isinstance(node, yaml.MappingNode):
            pairs = pairs_of(node)
            value = {
                name: value_of(it, (*steps, name), key.start_mark, end_of(it)) for name, (key, it) in pairs.items()
            }
            if not all(isinstance(key, yaml.ScalarNode) for key, _ in node.value):
                value = PartlyRead(value)
        else:
            value = [value_of(it, (*steps, at), it.start_mark, end_of(it)) for at, it in enumerate(node.value)]
        return value if is_standard else {node.tag: value}

    def end_of(node: yaml.Node) -> yaml.Mark:
        """A block's own end is where the next key starts."""
        if isinstance(node, yaml.CollectionNode) and node.value and not node.flow_style:
            return end_of(node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1])
        return node.end_mark

    try:
        documents = list(yaml.compose_all(text, yaml.SafeLoader))
        if len(documents) == 1:
            return value_of(documents[0], (), documents[0].start_mark, documents[0].end_mark)
        return [value_of(it, (at,), it.start_mark, end_of(it)) for at, it in enumerate(documents)]
    except (yaml.YAMLError, LookupError) as error:  # the second, for a value that does not fit its tag
        raise ValueError(str(error)) from error


def _read_ini(text: str, lines: Lines) -> Any:
    import configparser

    parser = configparser.RawConfigParser(strict=False, allow_no_value=True, default_section="")
    parser.optionxform = str  # type: ignore[method-assign,assignment]
    written = [_INI_COMMENT.sub("", line) for line in re.split("[\r\n]", text)]
    try:
        parser.read_file([f"[{_NO_SECTION}]", *written])
    except (configparser.Error, AttributeError) as error:  # the second, for more lines of a key with no value
        raise ValueError(str(error)) from error
    section: Steps = ()
    steps, indent = section, None
    for number, line in enumerate(written, 1):
        if line.strip()[:1] in "#;":
            continue
        if indent is None or len(line) - len(line.lstrip()) <= indent:
            if header := parser.SECTCRE.match(line.strip()):
                section = steps = (header["header"],)
                indent = None
            else:
                steps, indent = (*section, re.split("[=:]", line)[0].strip()), len(line) - len(line.lstrip())
        _widen(lines, steps, number, number)
    values: dict[str, Any] = {
        name: {key: re.sub(r"\s*\n\s*", "\n", value.strip()) if value else value for key, value in parser.items(name)}
        for name in parser.sections()
    }
    return values.pop(_NO_SECTION) | values


def _tree(grammar: str, text: str) -> Node:
    """Only for the lines, of a text that is known to be valid."""
    from tree_sitter import Parser

    from icn.code.parsing import load_grammar

    return Parser(load_grammar(grammar)).parse(f"{text}\n".encode()).root_node


def _lines_of(node: Node) -> tuple[int, int]:
    return node.start_point[0] + 1, node.end_point[0] + 1


def _widen(lines: Lines, steps: Steps, first: int, last: int) -> None:
    """A table may be written in several places."""
    for depth in range(1, len(steps) + 1):
        lines[steps[:depth]] = lines.get(steps[:depth], (first, last))[0], last


_READERS = {
    ending: reader
    for reader, endings in (
        (_read_toml, "toml pipfile"),
        (_read_json, "json jsonc babelrc eslintrc swcrc code-workspace webmanifest"),
        (_read_yaml, "yaml yml"),
        (_read_ini, "ini cfg coveragerc editorconfig flake8 gitmodules npmrc pylintrc"),
    )
    for ending in endings.split()
}
