"""A file's call sites: who calls, on which line, and the callee as far as this file can tell."""

from __future__ import annotations

import re
from dataclasses import dataclass

from icn.code import chains as c
from icn.code import facts as f
from icn.code.chains import Chains
from icn.code.extraction.bindings import BoundFile
from icn.code.extraction.scopes import Scope
from icn.code.extraction.signatures import given_arguments
from icn.code.parsing import plain_name


@dataclass(slots=True)
class _Tally:
    line: int  # the first
    number: int = 0


def call_sites(file: BoundFile) -> list[f.CallSite]:
    language, scopes, read = file.parsed.language, file.scopes, file.reader.callee
    sites: dict[tuple[int, Chains, str, bool, f.Arguments], _Tally] = {}
    repeats: dict[tuple[Scope, Chains], _Tally] = {}  # sites that mean the same all through a function
    for label in ("call", "invocation"):
        for captures in file.matches[label]:
            node = captures[label][0]
            written = read(node) if label == "call" else tuple(chain[:-1] or c.UNKNOWN for chain in read(node))
            if not written or (written[0][0] == c.BUILTIN[0] and not language.extends_outside):
                continue
            position = node.start_byte
            scope = scopes.at(position)
            if len(captures) == 1 and (site := repeats.get((scope, written))):
                site.number += 1
                continue
            name = written[0][-1]
            if name in language.super_names and name in language.builtins:
                continue
            if "bare" in captures and scopes.is_variable(name, scope):
                continue
            if language.separate_functions and len(written[0]) == 1:
                callee = tuple(chain[:-1] or c.UNKNOWN for chain in scopes.bind(((name, c.CALL),), scope, position))
            else:
                callee = scopes.bind(written, scope, position)
            if language.whole_names:  # but it is counted under the short name of its symbol
                name = plain_name(name).rpartition(".")[2]
            arguments = captures.get("arguments")
            given = given_arguments(file, captures, scope) if arguments else f.ANY_COUNT
            point = arguments[0].start_point if arguments else node.end_point if label == "call" else node.start_point
            on_receiver = scopes.has_receiver(written[0])
            site = sites.setdefault((scope.slot, callee, name, on_receiver, given), _Tally(point[0] + 1))
            site.number += 1
            if point[0] < site.line:
                site.line = point[0] + 1
            if len(captures) == 1 == len(written) and scope.holds_throughout(written[0][0], position):
                repeats[scope, written] = site
    for captures in file.matches["text_calls"]:  # the body of a macro, which has no syntax tree
        node = captures["text_calls"][0]
        scope, text = scopes.at(node.start_byte), file.parsed.text(node)
        for match in re.finditer(language.call_in_text, text):
            if match[1]:
                callee = scopes.bind(((match[1],),), scope, node.start_byte)
                line = node.start_point[0] + text.count("\n", 0, match.start()) + 1
                sites.setdefault((scope.slot, callee, match[1], False, f.ANY_COUNT), _Tally(line)).number += 1
    return [f.CallSite(*call, tally.line, tally.number) for call, tally in sites.items()]
