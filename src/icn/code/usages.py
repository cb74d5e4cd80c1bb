"""Find where source code writes a name.

Without this, a constant, a type, a field or a function passed as a value would look unused. It matches text, in the
files whose indexed words have the name, and leaves out a namesake only where a REFERENCES edge shows it to be one.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from icn.code.comment_lines import is_in_comment
from icn.code.index import graph
from icn.code.index.code_index import CodeIndex
from icn.code.index.searching import IndexedFile, files_with_words_of
from icn.code.model import Symbol
from icn.languages import language_named
from icn.languages.record import FIELD, FUNCTION_KINDS
from icn.worktree.source import read_text

TESTS_SHARE = 5  # uses in tests are listed while a list is under a fifth of its length
_NO_CALL = r"(?! *\()"
_IMPORT = re.compile(r"^(?:import|from|use) [^\n({]*(?:\([^()]*\)|\{[^;'\"]*?\}(?!,))?", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Usage:
    symbol: Symbol  # the innermost one around the lines; it may be a file's top level
    lines: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Usages:
    found: Sequence[Usage] = ()  # product code first
    unread_files: int = 0  # they have the name's words too


def usages_of_text(index: CodeIndex, text: str, most_files: int) -> Usages:
    """For what is no symbol: a local, a key, a string, or a name that nothing defines any more."""
    files = sorted(files_with_words_of(index, text), key=lambda file: (file.is_test, file.path))
    return _search(index, files, _whole(text), most_files, with_imports=True)


def usages_of(index: CodeIndex, symbol: Symbol, known: Collection[Symbol], most_files: int) -> Usages:
    """Without imports, a function's calls, and the lines of the symbol itself or of those `known` to use it."""
    if not symbol.name or symbol.kind == "test":
        return Usages()
    name = symbol.short_name
    after = _NO_CALL if symbol.kind in FUNCTION_KINDS else ""
    if "." in symbol.name and not is_distinctive(name):
        after = f"(?<=[.:>]{re.escape(name)}){after}"  # as a member, not a variable
    usages = _search(index, _files_in_reach(index, symbol), _whole(name) + after, most_files, with_imports=False)
    accessed = _through_accessors(index, symbol, most_files) if symbol.kind == FIELD else Usages()
    known = {symbol, *known}.difference(it.symbol for it in graph.passers(index, symbol))
    found = _by_edges(index, symbol, [*usages.found, *accessed.found], bare_too=bool(after))
    return Usages([it for it in found if it.symbol not in known], usages.unread_files + accessed.unread_files)


def _through_accessors(index: CodeIndex, field: Symbol, most_files: int) -> Usages:
    """Only the calls that resolve to it, since many classes have a `getName`."""
    from icn.code.index.uses import Uses  # late: it brings the extractor and the resolver

    uses, found = Uses(index), []
    files = {file.path: file for name in uses.accessors_of(field) for file in files_with_words_of(index, name)}
    paths = sorted(files, key=lambda path: (files[path].is_test, path))
    for path in paths[:most_files]:
        used = uses.on_lines(path, range(sys.maxsize))
        found += _by_symbol(index, path, [it.site_line for it in used if it.symbol == field])
    return Usages(found, len(paths[most_files:]))


def _by_edges(index: CodeIndex, symbol: Symbol, found: Sequence[Usage], *, bare_too: bool) -> list[Usage]:
    """Without the lines that mean a namesake. With `bare_too`, also its own file's uses that the text did not show."""
    from icn.code.index.uses import Uses  # late: it brings the extractor and the resolver

    lines: dict[str, set[int]] = {symbol.path: set()}
    for usage in found:
        lines.setdefault(usage.symbol.path, set()).update(usage.lines)
    uses = Uses(index)
    has_namesakes = any(it.reference != symbol.reference for it in graph.find(index, symbol.short_name, fields=True))
    for path, numbers in lines.items() if has_namesakes else ():
        meant = [it for it in uses.on_lines(path, numbers) if it.symbol.short_name == symbol.short_name]
        own = {it.site_line for it in meant if it.symbol.reference == symbol.reference}
        numbers -= {it.site_line for it in meant if it.certain} - own
    if bare_too and "." in symbol.name:
        text = read_text(index.root, symbol.path)
        naming = {number for number, line in enumerate(text.split("\n"), 1) if symbol.short_name in line}
        lines[symbol.path].update(it.site_line for it in uses.on_lines(symbol.path, naming) if it.symbol == symbol)
    if symbol.kind == FIELD:  # its lines pass for those of the symbol around it
        lines[symbol.path].difference_update(range(symbol.line, symbol.end_line + 1))
    return [usage for path, numbers in lines.items() for usage in _by_symbol(index, path, sorted(numbers))]


def is_distinctive(name: str) -> bool:
    """Unlike `run` or `value`, which any file may have as a variable of its own."""
    return not (_is_one_word(name) and name.islower())


def _is_one_word(name: str) -> bool:
    return name.isalpha() and (name[1:].islower() or name.isupper())


def _files_in_reach(index: CodeIndex, symbol: Symbol) -> list[IndexedFile]:
    """Those in which the name is likely to mean this symbol, the likeliest first."""
    owner, _, name = symbol.name.rpartition(".")
    files = files_with_words_of(index, name)
    family = next((file.family for file in files if file.path == symbol.path), "")
    near = {symbol.path, *(importer.symbol.path for importer in graph.importers(index, symbol.path))}
    paths = {file.path for file in files if file.family == family}
    if owner and _is_one_word(name):
        paths &= near | {file.path for file in files_with_words_of(index, owner.rpartition(".")[2])}
    elif not owner:
        paths -= {other.path for other in graph.find(index, name) if other.name == name} - {symbol.path}
        paths = paths if is_distinctive(name) else paths & near
    folder = symbol.path.rpartition("/")[0]

    def remoteness(file: IndexedFile) -> tuple[bool, bool, bool, bool, str]:
        path = file.path
        return path != symbol.path, file.is_test, path not in near, path.rpartition("/")[0] != folder, path

    # A function's tests are known from their calls.
    with_tests = symbol.is_test or symbol.kind not in FUNCTION_KINDS
    return sorted((file for file in files if file.path in paths and (with_tests or not file.is_test)), key=remoteness)


def _whole(text: str) -> str:
    """A pattern that opens with its literal is searched many times faster, so the boundary before is tested after."""
    literal = re.escape(text)
    starts_a_word, ends_a_word = (bool(re.match(r"\w", end)) for end in (text[:1], text[-1:]))
    return literal + rf"(?<!\w{literal})" * starts_a_word + r"(?!\w)" * ends_a_word


def _search(index: CodeIndex, files: list[IndexedFile], pattern: str, most_files: int, *, with_imports: bool) -> Usages:
    """Tests are read only to fill up a short list."""
    found: list[Usage] = []
    compiled, unread = re.compile(pattern), len(files)
    for file in files[:most_files]:
        if len(found) >= (most_files // TESTS_SHARE if file.is_test else most_files):
            break
        unread -= 1
        text = read_text(index.root, file.path)
        if not with_imports and compiled.search(text):
            text = _IMPORT.sub(lambda statement: "\n" * statement[0].count("\n"), text)
        found += _by_symbol(index, file.path, list(_lines_with(text, compiled, file.family)))
    return Usages(sorted(found, key=lambda usage: usage.symbol.is_test), unread)


def _lines_with(text: str, pattern: re.Pattern[str], family: str) -> Iterator[int]:
    """But for those that are comments."""
    comment = language_named(family).line_comments
    number, counted_to = 1, 0
    for match in pattern.finditer(text):
        number += text.count("\n", counted_to, match.start())
        counted_to = match.start()
        if not is_in_comment(text, counted_to, comment):
            yield number


def _by_symbol(index: CodeIndex, path: str, numbers: list[int]) -> list[Usage]:
    top = graph.module_of(index, path) if numbers else None
    if top is None:
        return []
    symbols = graph.symbols_in(index, path)
    lines: dict[Symbol, list[int]] = {}
    for number in dict.fromkeys(numbers):
        lines.setdefault(graph.innermost(symbols, number) or top, []).append(number)
    return [Usage(symbol, tuple(found)) for symbol, found in lines.items()]
