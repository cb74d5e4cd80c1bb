"""Names at the top level: those of a module, of a namespace, and those that a file sees without binding them."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from icn.code import chains as c
from icn.code import facts as f
from icn.code.chains import Chain, Chains
from icn.code.resolution.imports import LOST, ImportRules, Module
from icn.code.resolution.project import OUTSIDE, UNKNOWN, Project, Value, Values, distinct
from icn.languages.record import Language


class Modules:
    def __init__(
        self,
        project: Project,
        language: Language,
        evaluate: Callable[[str, Chains], Values],
        member: Callable[[Value, str], Values],
    ) -> None:
        self._project = project
        self._language = language
        self._evaluate = evaluate
        self._member = member
        self._imports = ImportRules.of(language.family)

    def imported(self, importer: str, spec: str) -> Value:
        module = self._imports.locate(self._project, importer, spec)
        if module is None:
            return OUTSIDE
        value = _value(module._replace(names=()) if module.names else module)
        for name in module.names:
            found = self._member(value, name)
            value = found[0] if len(found) == 1 else UNKNOWN
        return value

    def member(self, module: Value, name: str) -> Values:
        if module.tag == "namespace":
            inner = self._child(module, name) or Value("namespace", key=f"{module.key}.{name}".lstrip("."))
            return self._declared(module.key, name) or (inner,)
        child = self._child(module, name)
        chains = self._project.bound(module.path, f.FILE, name)
        if child and chains and all(self._imports_itself(module, name, chain) for chain in chains):
            return (child,)
        if found := self.file_name(module.path, name) or self._opened(module.path, name):
            return found
        if child:
            return (child,)
        if whole := self._project.bound(module.path, f.FILE, "="):
            values = self._evaluate(module.path, whole)
            return values if name == "default" else distinct([v for inner in values for v in self._member(inner, name)])
        return (module,) if name == "default" else (UNKNOWN,)

    def file_name(self, path: str, name: str) -> Values:
        chains = self._project.bound(path, f.FILE, name)
        return () if chains is None else self._evaluate(path, chains) or (UNKNOWN,)

    def free_name(self, path: str, name: str) -> Values:
        if definers := self._imports.definers:
            paths = definers(self._project, path, name)
            found = distinct([value for other in paths for value in self.file_name(other, name)])
            return found or self._undeclared(path, name)
        namespaces = self._project.fact(path, f.FILE, f.NAMESPACES)
        for namespace in namespaces:
            if found := self._declared(namespace, name):
                return found
        if found := self._opened(path, name):
            return found
        for namespace in namespaces if self._language.visibility == "namespace" else ():
            while namespace:
                namespace = namespace.rpartition(".")[0]
                if found := self._declared(namespace, name):
                    return found
        return self._undeclared(path, name)

    def _undeclared(self, path: str, name: str) -> Values:
        if name in self._language.builtins:
            return (OUTSIDE,)
        module = self._imports.free_root(self._project, path, name) if self._imports.free_root else None
        return (_value(module) if module else UNKNOWN,)

    def _imports_itself(self, module: Value, name: str, chain: Chain) -> bool:
        """`from . import store` in a package's own file means the submodule."""
        return chain[0] == c.IMPORT and chain[2:] == (name,) and self._evaluate(module.path, (chain[:2],)) == (module,)

    def _child(self, module: Value, name: str) -> Value | None:
        parent = Module(namespace=module.key) if module.tag == "namespace" else Module(module.path)
        child = self._imports.child(self._project, parent, name) if self._imports.child else None
        return _value(child) if child else None

    def _declaring(self, namespace: str, name: str) -> list[str]:
        return self._project.declaring(self._language.family, namespace, name)

    def _declared(self, namespace: str, name: str) -> Values:
        found = distinct([value for path in self._declaring(namespace, name) for value in self.file_name(path, name)])
        symbols = [self._project.symbol(value.path, value.key) for value in found]
        is_one_class = self._language.open_classes and all(s and s.kind not in ("function", "method") for s in symbols)
        return found[:1] if is_one_class else found

    def _opened(self, path: str, name: str) -> Values:
        """Through `import *` and its kin."""
        for source in self._project.remember(self._open_modules, path):
            if source.tag == "module":
                found = self.file_name(source.path, name) if name != "default" else ()
            elif source.tag == "namespace":
                found = self._declared(source.key, name)
            else:
                found = tuple(value for value in self._member(source, name) if value not in (UNKNOWN, OUTSIDE))
            if found:
                return found
        return ()

    def _open_modules(self, path: str) -> list[Value]:
        """All that a file opens, directly or through others; they may well open each other."""
        found = list(self._opened_by(path))
        for source in found:  # grows as it goes
            if source.tag == "module":
                found += [other for other in self._opened_by(source.path) if other not in found and other.path != path]
        return found

    def _opened_by(self, path: str) -> Iterator[Value]:
        chains = self._project.fact(path, f.FILE, f.EVERYTHING)
        if self._imports.shares_with:
            for other in self._project.declaring(self._language.family, f.SHARED.name, ""):
                if self._imports.shares_with(other, path):
                    chains = (*self._project.fact(other, f.FILE, f.SHARED), *chains)
        for chain in reversed(chains):
            yield from (value for value in self._evaluate(path, (chain,)) if value not in (UNKNOWN, OUTSIDE))


def _value(module: Module) -> Value:
    if module == LOST:
        return UNKNOWN
    return Value("module", module.path) if module.namespace is None else Value("namespace", key=module.namespace)
