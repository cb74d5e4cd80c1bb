"""Find the code that a reference names.

It prevents a memory from landing on the wrong code: an ambiguous reference gives its candidates, a misspelt one its
near misses, and neither is guessed. While the index is not ready it parses just the files that contain the name, so
that recording never waits.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache

from icn.code.index import graph, searching
from icn.code.index.code_index import CodeIndex
from icn.code.index.skipping import reason_to_skip
from icn.code.model import Symbol, Target, Unresolved
from icn.code.near_misses import MOST_CANDIDATES, nearest
from icn.languages import family_of, language_for, language_name, module_steps
from icn.languages.record import CLASS_KINDS, FIELD
from icn.limits import MB, SOURCE_FILE_BYTES
from icn.redact import redact
from icn.worktree.source import decode, is_binary, read_source

_LINES = re.compile(r"(?P<path>.+?)(?::L?|#L)(?P<first>\d{1,9})(?:-L?(?P<last>\d{1,9})|:\d+)?")
_SIGILS = re.compile(r"(?<=\.)[@$#]+")


def resolve_reference(index: CodeIndex, text: str) -> Target | Unresolved:
    """`name`, `Class.method`, `path::Class.method`, `path:line`, `path:first-last` or `path`."""
    reference = text.encode(errors="replace").decode().strip().strip("`").removesuffix("()")
    found = _resolve(index, reference) if reference else Unresolved("", "is empty. Name a symbol or a file")
    return replace(found, reference=text) if isinstance(found, Unresolved) else found


def symbols_of(index: CodeIndex, path: str) -> list[Symbol]:
    """A file's symbols as they are now, whether or not the index is ready."""
    if index.ready or not index.root.is_dir():
        return graph.symbols_in(index, path)
    return _parse(path, read_source(index.root, path))


def member_name(reference: str) -> str:
    """The last part of a dotted name, whichever language's separators it has."""
    return _spellings(reference)[-1].rpartition(".")[2]


def _resolve(index: CodeIndex, reference: str) -> Target | Unresolved:
    head, separator, name = reference.partition("::")
    if separator and _is_like_path(head) and not re.fullmatch(r"\\?[A-Z]\w*(?:\\\w+)*", head):  # as PHP names a class
        path = _find_file(index, head)
        return path if isinstance(path, Unresolved) else _in_file(index, path, name)
    lines = _LINES.fullmatch(reference)
    path = _find_file(index, lines["path"] if lines else reference, suggest=False)
    if isinstance(path, str) and lines:
        return _at_lines(index, path, int(lines["first"]), int(lines["last"]) if lines["last"] else None)
    if isinstance(path, str) and (
        _is_like_path(reference) or all(it.kind == FIELD for it in symbols_named(index, reference))
    ):
        return _at_lines(index, path, None, None)
    symbol = _anywhere(index, reference)
    if isinstance(symbol, Target) or symbol.is_ambiguous:
        return symbol
    if not separator:
        head, _, name = reference.rpartition(":")
    if (separator or language_name(head)) and isinstance(path := _find_file(index, head), str):
        return _in_file(index, path, name)
    is_path = lines or re.search(r"[/\\]", reference) or os.path.lexists(index.root / reference.replace("\0", ""))
    if is_path or language_name(reference) or not symbol.candidates:
        file = _find_file(index, lines["path"] if lines else reference)
        if isinstance(file, Unresolved) and (file.candidates or is_path):
            return file
    return symbol


def _is_like_path(text: str) -> bool:
    return bool(re.search(r"[/\\.]", text))


def _find_file(index: CodeIndex, given: str, *, suggest: bool = True) -> str | Unresolved:
    path = given.replace("\\", "/")
    if "\0" in path:
        return Unresolved(given, "is not a path")
    if os.path.isabs(path):
        real, root = os.path.realpath(path), os.path.join(os.path.realpath(index.root), "")
        path = real.removeprefix(root).replace(os.sep, "/") if real.startswith(root) else ".."
    path = posixpath.normpath(path)
    if path.split("/")[0] == "..":
        return Unresolved(given, "is outside the repository. Give a path inside it")
    if index.ready and searching.whole_file(index, path):
        return path
    if "." not in path and "/" not in given and not os.path.isfile(index.root / path[:255]):
        return Unresolved(given, "names no file")
    files = index.files()
    if path in files:
        return path
    matches = [file for file in files if file.endswith(f"/{path}")]
    matches = matches or [file for file in files if f"/{file}".lower().endswith(f"/{path}".lower())]
    if len(matches) == 1:
        return matches[0]
    if matches:
        return _ambiguous(given, matches)
    if os.path.isdir(os.path.join(index.root, path)):
        inside = [file for file in files if file.startswith(f"{path}/")]
        return Unresolved(given, "is a folder, not a file", tuple(inside[:MOST_CANDIDATES]))
    if os.path.lexists(os.path.join(index.root, path)):
        return Unresolved(given, "is ignored by git or excluded in .icn.toml, so it is not indexed")
    parts = path.count("/") + 1
    tails = {file: "/".join(file.split("/")[-parts:]) for file in files} if suggest else {}
    return Unresolved(given, "names no file in the repository", tuple(nearest(path, tails)))


def _at_lines(index: CodeIndex, path: str, first: int | None, last: int | None) -> Target | Unresolved:
    data = read_source(index.root, path)
    if data is None or is_binary(data):
        problem = f"is unreadable, a link out of the repository or over {SOURCE_FILE_BYTES // MB} MB"
        return Unresolved(path, f"{'is binary' if data else problem}, so nothing can be anchored to it")
    length = decode(data).removesuffix("\n").count("\n") + 1
    if first is None:
        return Target("file", path, 1, length)
    if not 1 <= first <= (first if last is None else last) <= length:
        return Unresolved(path, f"is not a range of lines in {path}, which has {length}")
    symbol = _at_line(symbols_of(index, path) or _defined_in(path, data), first) if last is None else None
    return _target(symbol) if symbol else Target("span", path, first, last or first)


def _in_file(index: CodeIndex, path: str, name: str) -> Target | Unresolved:
    symbols = symbols_of(index, path) or _defined_in(path, read_source(index.root, path))
    for spelling in _spellings(name):
        exact = [symbol for symbol in symbols if symbol.name == spelling]
        if matches := exact or [symbol for symbol in symbols if graph.is_named(symbol, spelling)]:
            return _only(index, name, matches)
    if matches := _fields_named(symbols, name):
        return _only(index, name, matches)
    dotted = "." in name
    near = nearest(name, {symbol.reference: symbol.name if dotted else symbol.short_name for symbol in symbols})
    elsewhere = [symbol.reference for symbol in symbols_named(index, name)]
    advice = "" if symbols else f", which has none. Name its lines instead, as {path}:FIRST-LAST"
    if not symbols and (path, "unparsable") in index.skipped_files():
        advice = ", which is skipped until it changes: its parser crashes on it, or needs too much time or memory"
    return Unresolved(
        name, f"names no symbol in {path}{advice}", tuple(dict.fromkeys(near + elsewhere))[:MOST_CANDIDATES]
    )


def _anywhere(index: CodeIndex, name: str) -> Target | Unresolved:
    if matches := symbols_named(index, name):
        return _only(index, name, matches)
    short = member_name(name)
    types = symbols_named(index, owner) if (owner := _spellings(name)[-1].rpartition(".")[0]) else []
    beside = [
        symbol for path in sorted({it.path for it in types})[:MOST_CANDIDATES] for symbol in symbols_of(index, path)
    ]
    if matches := _fields_named(beside, name):
        return _only(index, name, matches)
    known = {other: other for other in searching.short_names(index)}
    near = [symbol for other in nearest(short, known) for symbol in graph.find(index, other, fields=True)]
    from rapidfuzz import fuzz

    near.sort(key=lambda symbol: (-fuzz.ratio(name, symbol.name if "." in name else symbol.short_name), symbol.is_test))
    return Unresolved(
        name, "names no symbol", tuple(dict.fromkeys(symbol.reference for symbol in near))[:MOST_CANDIDATES]
    )


def _fields_named(symbols: list[Symbol], name: str) -> list[Symbol]:
    """With or without the sign before a field's name: `Order.total` for `@total`, `Order::$total` for `total`."""
    wanted = _SIGILS.sub("", f".{_spellings(name)[-1]}")
    return [it for it in symbols if it.kind == FIELD and _SIGILS.sub("", f".{it.name}").endswith(wanted)]


def _at_line(symbols: list[Symbol], line: int) -> Symbol | None:
    """A field only where it has the line to itself, in the body of its type."""
    holder = graph.innermost(symbols, line)
    fields = [it for it in symbols if it.kind == FIELD and it.line <= line <= it.end_line]
    return fields[0] if len(fields) == 1 and holder and holder.kind in CLASS_KINDS and holder.line < line else holder


def symbols_named(index: CodeIndex, name: str) -> list[Symbol]:
    """By dotted name, or by module and dotted name: `billing.invoice.Invoice.total`."""
    spellings = _spellings(name)
    short = spellings[-1].rpartition(".")[2]
    if index.ready or not index.root.is_dir():
        symbols = list(dict.fromkeys(graph.find(index, short, fields=True) + graph.find(index, redact(name))))
    else:
        symbols = [symbol for path in index.files() for symbol in _parse_if_it_has(index, path, short.encode())]
    for spelling in spellings:
        if matches := [symbol for symbol in symbols if graph.is_named(symbol, spelling)]:
            return matches
    qualified = f".{spellings[-1].lstrip('.')}"
    in_module = [symbol for symbol in symbols if f".{_module(symbol.path)}.{symbol.name}".endswith(qualified)]
    possible = (symbol for symbol in symbols if qualified.endswith(f".{symbol.name}"))
    return in_module or [one for one in possible if f".{_namespace(index, one)}.{one.name}".endswith(qualified)]


def _namespace(index: CodeIndex, symbol: Symbol) -> str:
    """The one that the file declares around the symbol. It is no part of a dotted name, but people write it."""
    from icn.code.parsing import parse

    parsed = parse(symbol.path, read_source(index.root, symbol.path) or b"", graph=True)
    if parsed is None:
        return ""
    around = []
    for _, captures in parsed.matches:
        end = captures.get("body", [parsed.tree.root_node])[0].end_point[0]
        around += [name for name in captures.get("namespace", ()) if name.start_point[0] < symbol.line <= end + 1]
    return parsed.path_name(sorted(around, key=lambda name: name.start_byte))


def _module(path: str) -> str:
    return ".".join(module_steps(path))


def _spellings(name: str) -> list[str]:
    """As given and redacted, for a test's title; and with dots for the separators of other languages and of pytest."""
    return [name, redact(name), re.sub(r"::|->|\\|(?<=\w)#|\.prototype\.", ".", re.sub(r"\[.*\]$", "", name))]


def _only(index: CodeIndex, name: str, matches: list[Symbol]) -> Target | Unresolved:
    matches = _foremost(matches)
    places = Counter(symbol.reference for symbol in matches)
    if len(places) == 1 and len(matches) > 1:
        matches = _primary(index, matches)
    if len(matches) == 1:
        return _target(matches[0])
    matches = sorted(matches, key=lambda symbol: (symbol.is_test, symbol.name != name))
    by_line = len(places) == 1
    return _ambiguous(name, [f"{s.path}:{s.line}" if by_line else s.reference for s in matches])


def _foremost(matches: list[Symbol]) -> list[Symbol]:
    """A stub yields to its definition, a constructor to its type, and a field to anything else."""
    defined = {(it.name, family_of(it.path)) for it in matches if not (_is_stub(it) or it.is_test)}
    types = {it.name for it in matches if it.kind in CLASS_KINDS}
    matches = [it for it in matches if not (_is_stub(it) and (it.name, family_of(it.path)) in defined)]
    matches = [it for it in matches if not (it.kind == "method" and it.name.rpartition(".")[0] in types)]
    return [it for it in matches if it.kind != FIELD] or matches


def _is_stub(symbol: Symbol) -> bool:
    language = language_for(symbol.path)
    return bool(language and language.stub_files and re.search(language.stub_files, symbol.path, re.I))


def _primary(index: CodeIndex, same: list[Symbol]) -> list[Symbol]:
    """Of definitions that share a place, those that are not mere stubs or setters."""
    from icn.code.parsing import parse

    parsed = parse(same[0].path, read_source(index.root, same[0].path) or b"")
    secondary = {item.symbol.line for item in parsed.definitions if "secondary" in item.marks} if parsed else set()
    return [symbol for symbol in same if symbol.line not in secondary] or same


def _ambiguous(reference: str, candidates: list[str]) -> Unresolved:
    distinct = tuple(dict.fromkeys(candidates))
    return Unresolved(reference, f"is ambiguous: it has {len(distinct)} matches", distinct[:MOST_CANDIDATES])


def _target(symbol: Symbol) -> Target:
    return Target("symbol", symbol.path, symbol.line, symbol.end_line, symbol)


def _parse_if_it_has(index: CodeIndex, path: str, name: bytes) -> list[Symbol]:
    may_be_code = language_name(path) or "." not in posixpath.basename(path)
    data = read_source(index.root, path) if may_be_code and not os.path.islink(index.root / path) else None
    return _parse(path, data) if data and name in decode(data).encode() else []


def _parse(path: str, data: bytes | None) -> list[Symbol]:
    return _defined_in(path, data) if data and not reason_to_skip(path, data) else []


def _defined_in(path: str, data: bytes | None) -> list[Symbol]:
    """Even if the index skips it: a reference that names the file means its symbol, not one line of that."""
    return list(_parsed_symbols(path, data, language_name(path, data))) if data and not is_binary(data) else []


@lru_cache(maxsize=8)
def _parsed_symbols(path: str, data: bytes, _language: str | None) -> tuple[Symbol, ...]:
    """One call may name hundreds in a file. Another checkout may give the same path another language."""
    from icn.code.parsing import parse

    parsed = parse(path, data)
    return tuple(definition.symbol for definition in parsed.definitions) if parsed else ()
