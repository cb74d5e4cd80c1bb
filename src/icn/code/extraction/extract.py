"""Turn a parsed file into its facts: its interface, its call sites and its imports."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, replace
from itertools import count

from icn.code import chains as c
from icn.code import facts as f
from icn.code.chains import Chain
from icn.code.extraction.bindings import BoundFile
from icn.code.extraction.calls import call_sites
from icn.code.extraction.scopes import Scope
from icn.code.extraction.signatures import argument_range, parameter_groups, publish_method
from icn.code.extraction.uses import every_use, passed_on
from icn.code.parsing import Definition, ParsedFile, plain_name
from icn.languages.record import FIELD


@dataclass(frozen=True, slots=True)
class Facts:
    slots: list[int]  # of each definition
    parents: list[int]  # the slot of the symbol around each definition
    interface: f.Interface
    sites: f.Sites
    declarations: list[str]


def extract(parsed: ParsedFile, previous: f.Interface) -> Facts:
    """A symbol keeps the slot that it has in the previous interface, so that edges to it outlive an edit."""
    written = parsed.definitions
    fields = [definition for definition in written if definition.symbol.kind == FIELD]
    parsed = replace(parsed, definitions=[definition for definition in written if definition.symbol.kind != FIELD])
    all_keys = _keys(parsed.definitions + fields)  # a method keeps the plain key, beside a field of its name
    all_slots = _slots(all_keys, previous)
    scoped = len(parsed.definitions)  # a field opens no scope
    keys = all_keys[:scoped]
    file = BoundFile(parsed, keys, all_slots[:scoped])
    interface = f.Interface({f.FILE: f.SymbolFacts(0, "module")})
    for key, definition, scope in zip(keys, parsed.definitions, file.defined, strict=True):
        fewest, most = argument_range(parsed, definition)
        interface.symbols[key] = f.SymbolFacts(
            scope.slot, definition.symbol.kind, "property" in scope.marks, fewest, most
        )
        if parsed.language.overloads:
            publish_method(file, definition, scope, interface)
    for scope in (file.module, *file.defined, *file.extensions.values(), *file.anonymous):
        if scope.kind != "function" or scope.members:
            _publish_names(file, scope, interface)
    for accessor, name in file.accessed.items():
        interface.put(accessor, f.ACCESSES, name)
    _publish_bases(file, interface)
    _publish_returns(file, interface)
    if parsed.language.wrapping_decorators:
        _publish_decorators(file, interface)
        _publish_wrappers(file, interface)
    if file.opened:
        interface.put(f.FILE, f.EVERYTHING, tuple(dict.fromkeys(binding.chains[0] for binding in file.opened)))
    declarations = _declare(file, interface)
    if parsed.language.structural:
        declarations += _publish_method_sets(file, interface)
    parents = [scope.parent.slot if scope.parent else 0 for scope in file.defined]
    for key, slot, field in zip(all_keys[scoped:], all_slots[scoped:], fields, strict=True):
        interface.symbols[key] = f.SymbolFacts(slot, FIELD)
        parents.append(file.scopes.at(field.name_node.start_byte).nearest("class").slot)
    position = {id(definition): number for number, definition in enumerate(parsed.definitions + fields)}
    order = [position[id(definition)] for definition in written]
    slots, parents = [all_slots[number] for number in order], [parents[number] for number in order]
    sites = f.Sites(call_sites(file), list(dict.fromkeys(file.imports)), passed_on(file))
    file.scopes.release()
    return Facts(slots, parents, interface, sites, declarations)


def use_sites(parsed: ParsedFile) -> list[f.UseSite]:
    """All of them, which `extract` does not keep. Their slots are not those of the index."""
    parsed = replace(parsed, definitions=[it for it in parsed.definitions if it.symbol.kind != FIELD])
    keys = _keys(parsed.definitions)
    return every_use(BoundFile(parsed, keys, _slots(keys, f.Interface())))


def _keys(definitions: list[Definition]) -> list[f.Key]:
    seen: dict[str, int] = {}
    keys = []
    for definition in definitions:
        name = definition.symbol.name
        number = seen[name] = seen.get(name, -1) + 1
        keys.append(f.key_of(name, number))
    return keys


def _slots(keys: list[f.Key], previous: f.Interface) -> list[int]:
    kept = {key: previous.symbols[key].slot for key in keys if key in previous.symbols}
    taken = set(kept.values())
    free = (slot for slot in count(1) if slot not in taken)
    return [kept.get(key) or next(free) for key in keys]


def _publish_method_sets(file: BoundFile, interface: f.Interface) -> list[str]:
    """What `Classes.fitted_interfaces` compares. Returns the declarations by which it finds the interfaces."""
    for definition, scope in zip(file.parsed.definitions, file.defined, strict=True):
        if scope.owner and scope.owner.key and "parameters" in definition.captures:
            groups = parameter_groups(definition.captures["parameters"][0])
            number = sum(len(nodes[0].children_by_field_name("name")) or 1 for nodes in groups)
            interface.add(scope.owner.key, f.METHODS, (definition.symbol.short_name, number))
    declared = set()
    for key in (scope.key or "" for scope in file.defined):
        if interface.symbols[key].kind == "interface" and (methods := interface.get(key, f.METHODS)):
            rarest = max((name for name, _ in methods), key=len)
            interface.add(rarest, f.INTERFACES, key)
            declared.add(f.declaration(file.parsed.language.family, f.INTERFACES.name, rarest))
    return sorted(declared)


def _publish_names(file: BoundFile, scope: Scope, interface: f.Interface) -> None:
    key, scopes = scope.key or "", file.scopes
    if scope.kind != "function":
        for name, bindings in scope.bindings.items():
            if bindings[0].role != "type_parameter" and (scope.kind == "module" or name not in scope.members):
                interface.names[key, name] = scopes.combine(bindings, scope.end - 1)
    for name, members in scope.members.items():
        bindings = members if scope.kind in ("module", "function") else scope.bindings.get(name, []) + members
        methods = [binding for binding in bindings if binding.role in ("function", "secondary")]
        # `this.save = this.save.bind(this)` does not make the method uncertain.
        interface.names[key, name] = scopes.combine(methods, scope.end - 1) if methods else scopes.combine(bindings)
        if methods and file.parsed.language.overloads and (fields := [b for b in bindings if b not in methods]):
            interface.names[key, name] += scopes.combine(fields)
    if scope in file.values:
        interface.put(key, f.VALUE, scopes.combine(file.values[scope]))
    if scope.extends:
        interface.put(key, f.EXTENDS, scopes.value(scope.extends))


def _publish_bases(file: BoundFile, interface: f.Interface) -> None:
    for captures in sorted(file.matches["base"], key=lambda captures: captures["base"][0].start_byte):
        node = captures["base"][0]
        scope = file.scopes.at(node.start_byte).nearest("class")
        key = (scope.owner or scope).key
        types = file.reader.type(node)
        if key and types and types[0][-1] not in file.parsed.language.empty_bases:
            bound = file.scopes.bind(types, scope.parent or scope, scope.start)
            if "mixin" in captures and len(types[0]) == 1 and types[0][0] in scope.bindings:
                bound = file.scopes.combine(scope.bindings[types[0][0]])  # written in the body, so it sees the body
            earlier = interface.get(key, f.BASES)
            interface.put(key, f.BASES, (bound, *earlier) if "mixin" in captures else (*earlier, bound))


def _publish_returns(file: BoundFile, interface: f.Interface) -> None:
    scopes = file.scopes
    declared = [captures["returns"][0] for captures in file.matches["returns"]]
    declared += [item.captures["returns"][0] for item in file.parsed.definitions if "returns" in item.captures]
    for node in declared:
        scope = scopes.at(node.start_byte).nearest("function")
        types = file.reader.type(node)
        if scope.key and types != (c.UNKNOWN,):
            interface.put(scope.key, f.RETURNS, scopes.bind(c.instances(types), scope, node.start_byte))
    for scope in file.defined:
        if "reader" in scope.marks and scope.key:
            field = "@" + f.short_name(scope.key)
            interface.put(scope.key, f.RETURNS, scopes.bind(((field,),), scope, scope.start))
    inferred: dict[str, list[Chain]] = {}
    for captures in file.matches["return"]:
        node = captures["return"][0]
        scope = scopes.at(node.start_byte)
        key = scope.nearest("function").key
        if key and not interface.has(key, f.RETURNS) and not node.is_extra:
            inferred.setdefault(key, []).extend(scopes.bind(file.reader.value(node), scope, node.start_byte))
    for key, chains in inferred.items():
        if any(chain[0] != c.UNKNOWN[0] for chain in chains):
            interface.put(key, f.RETURNS, c.union(chains))


def _publish_decorators(file: BoundFile, interface: f.Interface) -> None:
    for captures in file.matches["decorator"]:
        node = captures["decorator"][0]
        scope = file.scopes.at(node.start_byte)
        if scope.kind == "function" and scope.key:
            chains = file.scopes.bind(file.reader.callee(node), scope, node.start_byte)
            interface.add(scope.key, f.DECORATORS, *chains)


def _publish_wrappers(file: BoundFile, interface: f.Interface) -> None:
    """A wrapper is an inner function that calls a parameter of the function around it.

    It would seem to have no callers, though every call of what it wraps runs it.
    """
    for scope in file.defined:
        around = scope.parent.nearest("function", "class") if scope.parent else scope
        if scope.kind != "function" or around.kind != "function":
            continue
        body = file.parsed.source[scope.body_start : scope.end].decode(errors="replace")
        parameters = {name for name, bindings in around.bindings.items() if bindings[0].effective == around.start}
        if not parameters.difference(scope.bindings).isdisjoint(re.findall(r"(?<![\w.])(\w+)\(", body)):
            for outer in around.outward():  # `@retry(3)` names the function that makes the decorator
                if outer.kind == "function" and outer.key:
                    interface.add(outer.key, f.WRAPPERS, scope.key or "")


def _declare(file: BoundFile, interface: f.Interface) -> list[str]:
    """Publish the file's namespaces, and list what it adds to them."""
    language, end = file.parsed.language, file.module.end
    declared = set()
    for extended, holder in file.extensions.items():
        key = f.extension_key(extended)
        added = holder.members if language.extends_outside else ()
        for fact, name in [(f.EXTENSIONS, f.extended_name(key)), *((f.ADDED_BY, name) for name in added)]:
            interface.add(name, fact, key)
            declared.add(f.declaration(language.family, fact.name, name))
    if file.shared:
        interface.put(f.FILE, f.SHARED, tuple(binding.chains[0] for binding in file.shared))
        declared.add(f.declaration(language.family, f.SHARED.name, ""))
    if language.visibility == "file":
        return sorted(declared)
    regions = []
    for captures in file.matches["namespace"]:
        node = captures["namespace"][0]
        start, stop = captures["body"][0].byte_range if "body" in captures else (node.start_byte, end)
        regions.append((start, stop, plain_name(file.parsed.text(node))))
    regions.sort()

    def namespace_at(position: int) -> str:
        if language.visibility == "folder":
            return posixpath.dirname(file.parsed.path)
        return ".".join(name for start, stop, name in regions if start <= position < stop)

    private = {scope.start for scope in file.defined if "private" in scope.marks}
    for name, bindings in file.module.bindings.items():
        for binding in bindings:
            if binding.chains and binding.chains[0][0] != c.IMPORT:
                namespace = f.PRIVATE if binding.start in private else namespace_at(binding.start)
                declared.add(f.declaration(language.family, namespace, name))
    declared.update(file.scopes.member_declarations(interface))
    namespaces = [namespace_at(start) for start, _, _ in regions] or [namespace_at(0)]
    for namespace in namespaces:
        while namespace:
            declared.add(f.declaration(language.family, f.NAMESPACES.name, namespace))
            namespace = namespace.rpartition(".")[0]
    interface.put(f.FILE, f.NAMESPACES, tuple(dict.fromkeys(namespaces)))
    return sorted(declared)
