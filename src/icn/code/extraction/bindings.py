"""Build a file's scopes from its definitions, and fill them with the names that its query captured."""

from __future__ import annotations

import re
from functools import cache

from tree_sitter import Node

from icn.code import chains as c
from icn.code.chains import Chains
from icn.code.extraction.expressions import ExpressionReader, unquote
from icn.code.extraction.scopes import SCOPES, Binding, Scope
from icn.code.facts import ImportSite, Key, dotted_name, extension_key
from icn.code.parsing import Definition, ParsedFile, load_query, plain_name
from icn.languages.record import CLASS_KINDS, FUNCTION_KINDS, VALUE_KINDS, Captures, Language

VARIABLES = ("receiver", "parameter", "type_parameter", "declare", "bind", "assign", "field")
_NOT_BLOCKS = ("function", "class", "namespace")
_LAST_SEGMENT = re.compile(r"(.*?)(?:(?:::|[./\\])?([^:./\\]+))$", re.S)


class BoundFile:
    """The scopes of a parsed file with every name bound. `matches` holds the captures by their leading label."""

    def __init__(self, parsed: ParsedFile, keys: list[Key], slots: list[int]) -> None:
        self.parsed = parsed
        self.matches = _grouped(parsed)
        self.module = Scope("module", 0, len(parsed.source) + 1, key="", slot=0)
        self.defined = [_scope_of(*entry) for entry in zip(parsed.definitions, keys, slots, strict=True)]
        self.extensions: dict[str, Scope] = {}
        self.values: dict[Scope, list[Binding]] = {}  # of constants
        self.accessed: dict[str, str] = {}  # fields, by the dotted names of the accessors that are made for them
        self.imports: list[ImportSite] = []
        self.shared: list[Binding] = []  # opened for the other files too
        self.opened: list[Binding] = []  # by `import *` and its kin
        by_body_end = {
            definition.captures["body"][0].end_byte: scope
            for definition, scope in zip(parsed.definitions, self.defined, strict=True)
            if "body" in definition.captures
        }
        self.reader = ExpressionReader(parsed, {end: scope.key or "" for end, scope in by_body_end.items()})
        blocks = [(self._block_scope(captures), captures) for captures in self.matches["extension"]]
        self.anonymous = [_class_scope(captures) for captures in self.matches["scope.class"]]
        inner = self.defined + self._anonymous_scopes(by_body_end) + [scope for scope, _ in blocks] + self.anonymous
        self.scopes = SCOPES[parsed.language.lookup](parsed.language, self.module, inner, self.reader.value)
        for number, scope in enumerate(sorted(self.anonymous, key=lambda scope: scope.start)):
            around, _ = self.scopes.own_class(scope.parent or self.module)
            scope.key = f"{around.key if around else ''}.<{number}>"
        for scope, captures in blocks:
            scope.owner = self._extension(captures["owner"], scope)
        self._named_at: dict[int, Scope] = {}
        for definition, scope in zip(parsed.definitions, self.defined, strict=True):
            self._bind_definition(definition, scope)
        for captures in self.matches["module"]:
            self._bind_import(captures)
        self._bind_variables()
        for captures in self.matches["accessed"]:
            self._bind_accessors(captures["accessed"][0], captures)
        for captures in self.matches["export"]:
            self._export(captures, self.reader.value(captures["value"][0]), captures["value"][0])

    def _anonymous_scopes(self, by_body_end: dict[int, Scope]) -> list[Scope]:
        scopes = []
        for captures in self.matches["scope"]:
            start, end = (captures.get("scope") or captures["scope.this"])[0].byte_range
            named = by_body_end.get(end)
            if named is not None and named.start <= start < named.body_start:
                named.has_own_this |= "scope.this" in captures
            else:
                scopes.append(Scope("function", start, end, has_own_this="scope.this" in captures))
        for captures in self.matches["block"]:
            start, end = captures["block"][0].byte_range
            if end not in by_body_end or by_body_end[end].body_start != start:
                scopes.append(Scope("block", start, end))
        return scopes

    @staticmethod
    def _block_scope(captures: Captures) -> Scope:
        return Scope("class", *captures["extension"][0].byte_range)

    def _extension(self, owner: list[Node], scope: Scope) -> Scope:
        """The holder of the members that this file adds to a class."""
        name = self.parsed.path_name(owner)
        if name not in self.extensions:
            outside = scope.parent or self.module
            extends = Binding((tuple(name.split(".")),), outside, scope.start, scope.start)
            if self.parsed.language.extends_outside and outside.nearest("class").kind == "class":
                # Not through the members of the class around it, which this may be adding to.
                keys = {defined.key for defined in self.defined}
                nested = [key for around in outside.outward() if (key := f"{around.key}.{name}") in keys]
                extends.scope, extends.bound = self.module, ((c.DEFINED, nested[0]),) if nested else None
            self.extensions[name] = Scope("class", 0, 0, key=extension_key(name), extends=extends)
        return self.extensions[name]

    def _bind_definition(self, definition: Definition, scope: Scope) -> None:
        symbol, captures = definition.symbol, definition.captures
        self._named_at[definition.name_node.start_byte] = scope
        if symbol.kind == "test" and "definition.test" in captures:
            return
        outside = (scope.parent or self.module).nearest("value", *_NOT_BLOCKS)
        language, name = self.parsed.language, self.parsed.name(definition.name_node)
        if not language.whole_names:
            name = plain_name(name).rpartition(".")[2]
        name = self.scopes.bound_name(name, definition.marks)
        binding = Binding(((c.DEFINED, scope.key or ""),), scope.parent or outside, scope.start, scope.end)
        binding.bound = binding.chains
        if symbol.kind in FUNCTION_KINDS:
            binding.role = "secondary" if "secondary" in definition.marks else "function"
        holder = (outside.owner or outside) if outside.kind == "class" else outside
        if "owner" in captures:
            holder = self._extension(captures["owner"], scope)
        is_member = "definition.method" in captures or "field" in captures or holder.extends is not None
        if symbol.kind in FUNCTION_KINDS and (holder.kind == "class" or (is_member and holder.kind == "value")):
            scope.owner = holder
        if "extends" in captures:
            _add(self._extension(captures["extends"][:1], scope).members, name, binding)
        if not is_member:
            _add(outside.nearest(*_NOT_BLOCKS).bindings, name, binding)
        elif holder.kind in ("class", "value"):
            _add(holder.members, name, binding)

    def _bind_import(self, captures: Captures) -> None:
        node = captures["module"][0]
        read_spec = self.parsed.language.import_spec
        module = read_spec(node) if read_spec else unquote(self.parsed.text(node))
        imported = self._text(captures, "imported")
        name = self._text(captures, "alias") or imported
        if last := self._text(captures, "last"):  # the path's last segment is the "name" or the "module" to bind
            match = _LAST_SEGMENT.match(module)
            prefix, segment = match.groups() if match else ("", module)
            name = name or segment
            if last == "name" and prefix:
                module, imported = prefix, segment
        chain = (c.IMPORT, module, imported) if imported else (c.IMPORT, module)
        self.imports.append(ImportSite(node.start_point[0] + 1, chain))
        scope = self.scopes.at(node.start_byte)
        binding = Binding((chain,), scope, node.start_byte, node.start_byte)
        binding.bound = binding.chains
        if "secondary" in captures:
            binding.role = "secondary"
        if "shared" in captures:
            self.shared.append(binding)
        if "everything" in captures:
            self.opened.append(binding)
        elif "export" in captures:
            self._export(captures, (chain,), node)
        elif name:
            _add(scope.nearest(*_NOT_BLOCKS).bindings, name, binding)

    def _export(self, captures: Captures, chains: Chains, node: Node) -> None:
        name = self._text(captures, "name") or unquote(self._text(captures, "export"))
        binding = Binding(chains, self.scopes.at(node.end_byte), node.end_byte, node.end_byte)
        self.module.members[name] = [binding]

    def _bind_variables(self) -> None:
        merged: dict[int, tuple[str, Captures]] = {}
        for label in VARIABLES:
            for captures in self.matches[label]:
                start = captures[label][0].start_byte
                first = merged.get(start)
                merged[start] = (first[0], first[1] | captures) if first else (label, captures)
        fields = []
        for start in sorted(merged):
            label, captures = merged[start]
            named = self._named_at.get(start)
            if named is not None and named.kind != "value":
                continue
            binding = self._binding(captures[label][0], captures)
            if named is not None:
                self.values.setdefault(named, []).append(binding)
            elif label != "field":
                self._bind_variable(label, self.parsed.text(captures[label][0]), binding)
            if "field" in captures and named is None:
                fields.append((captures, binding))
        for captures, binding in fields:
            self._bind_field(captures, binding)

    def _binding(self, name: Node, captures: Captures) -> Binding:
        start, end = name.byte_range
        binding = Binding((c.UNKNOWN,), self.scopes.at(start), start, end)
        if "type" in captures and (types := self.reader.type(captures["type"][0])) != (c.UNKNOWN,):
            binding.chains, binding.role = c.instances(types), "declared"
        elif len(captures) == 2 and "value" in captures and binding.scope is not self.module:
            node = binding.unread = captures["value"][0]
            binding.start, binding.effective = min(start, node.start_byte), max(end, node.end_byte)
        elif len(captures) > 1:
            for label, steps in (("value", ()), ("each", (c.EACH,)), ("entered", (c.ENTER,))):
                if label in captures:
                    node = captures[label][0]
                    binding.chains = c.extend(self.reader.value(node), steps)
                    binding.start, binding.effective = min(start, node.start_byte), max(end, node.end_byte)
        if "member" in captures:
            binding.chains = c.extend(binding.chains, (self._text(captures, "member"),))
        return binding

    def _bind_variable(self, label: str, name: str, binding: Binding) -> None:
        scope = binding.scope
        if label == "assign":
            scope = next((around for around in scope.outward() if name in around.bindings), self.module)
            named = self._named_at.get(scope.bindings[name][0].start) if name in scope.bindings else None
            if named is not None and named.kind == "value":
                self.values.setdefault(named, []).append(binding)
                return
        elif label != "declare":
            scope = scope.nearest(*_NOT_BLOCKS)
        if label == "receiver" and scope.owner is not None and "static" not in scope.marks:
            steps = () if "class_method" in scope.marks else (c.INSTANCE,)
            binding.bound, binding.role = c.extend(self.scopes.class_chains(scope.owner), steps), "declared"
        if label in ("receiver", "parameter", "type_parameter"):
            binding.effective = scope.start
        if label == "type_parameter":
            binding.role = "type_parameter"
        _add(scope.bindings, name, binding)

    def _bind_field(self, captures: Captures, binding: Binding) -> None:
        holder: Scope | None = binding.scope.nearest("class", "value")
        if "object" in captures:
            holder, _ = self.scopes.own_class(binding.scope)
            if holder is None:
                holder = self._constructor_function(binding.scope)
            else:
                receiver = self.scopes.bind(self.reader.value(captures["object"][0]), binding.scope, binding.start)
                own = self.scopes.class_chains(holder)
                if receiver not in (own, c.extend(own, (c.INSTANCE,))):
                    return
        if holder is not None and holder.key:
            name = self._text(captures, "prefix") + (self._text(captures, "name") or self._text(captures, "field"))
            _add(holder.members, name, binding)

    def _bind_accessors(self, name: Node, captures: Captures) -> None:
        """Calling one gives what the field holds. A method that is written out stands in its place."""
        binding, accessors = self._binding(name, captures), self.parsed.language.accessors
        holder = binding.scope.nearest("class")
        for accessor in accessors(name) if accessors else ():
            if all(it.role != "function" for it in holder.members.setdefault(accessor, [binding])):
                self.accessed[f"{dotted_name(holder.key or '')}.{accessor}"] = self.parsed.text(name)

    @staticmethod
    def _constructor_function(scope: Scope) -> Scope | None:
        return next((around for around in scope.outward() if around.has_own_this), None)

    def _text(self, captures: Captures, label: str) -> str:
        """The text of a capture, or what the pattern set in its place."""
        found = captures.get(label)
        if isinstance(found, str):
            return found
        return self.parsed.text(found[0]) if found else ""


def _scope_of(definition: Definition, key: Key, slot: int) -> Scope:
    kind, body = definition.symbol.kind, definition.captures.get("body")
    scope = Scope("namespace", definition.start_byte, definition.node.end_byte, key=key, slot=slot)
    scope.marks = definition.marks
    if kind in VALUE_KINDS:
        scope.kind = "value"
    elif kind in FUNCTION_KINDS or kind in CLASS_KINDS:
        scope.kind = "function" if kind in FUNCTION_KINDS else "class"
        scope.body_start = body[0].start_byte if body else scope.end
    return scope


def _class_scope(captures: Captures) -> Scope:
    return Scope("class", *captures["scope.class"][0].byte_range, body_start=captures["body"][0].start_byte)


def _add(names: dict[str, list[Binding]], name: str, binding: Binding) -> None:
    bindings = names.get(name)
    if bindings is None:
        names[name] = [binding]
        return
    bindings.append(binding)
    if bindings[-2].effective > binding.effective:
        bindings.sort(key=lambda entry: entry.effective)


_LABELS = (
    "call",
    "invocation",
    "text_calls",
    "decorator",
    "module",
    "export",
    "extension",
    "scope",
    "scope.class",
    "block",
    "base",
    "return",
    "returns",
    "namespace",
    "accessed",
)


def _grouped(parsed: ParsedFile) -> dict[str, list[Captures]]:
    groups: dict[str, list[Captures]] = {label: [] for label in (*_LABELS, *VARIABLES)}
    known = _patterns(parsed.language)
    for pattern, captures in parsed.matches:
        entry = known.get(pattern)
        if entry is None:
            label = "scope" if "scope.this" in captures else next((label for label in groups if label in captures), "")
            entry = known[pattern] = label, load_query(parsed.language, graph=True).pattern_settings(pattern)
        label, settings = entry
        if label:
            groups[label].append(captures | settings if settings else captures)  # type: ignore[arg-type]
    return groups


@cache
def _patterns(language: Language) -> dict[int, tuple[str, dict[str, str | None]]]:
    """The leading label and the `#set!` settings of each pattern, filled in as they first match."""
    return {}
