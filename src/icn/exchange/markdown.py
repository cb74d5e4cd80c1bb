"""The Markdown export: the memories for a person to read, then their events as one JSON block for import.

Stored text is escaped or fenced, so that a memory cannot become HTML, an image or a heading, nor pass for the block.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from icn.exchange import formats
from icn.exchange.formats import ForeignFile, Refusal
from icn.exchange.graph_format import Graph, MemoryNode
from icn.recall.wording import fenced
from icn.store.kinds import KINDS, SEVERITIES

_OPENING = "<!-- An ICN export. `icn-explore import` reads the JSON block at its end. -->"
_BLOCK_START = re.compile(r"^[ \t]*```[ \t]*json[ \t]*$", re.MULTILINE | re.IGNORECASE)
_BLOCK_END = re.compile(r"^[ \t]*```", re.MULTILINE)
# The first branch is `quoted code`, which Markdown shows as it is.
_SYNTAX = re.compile(r"(?<!`)(`[^`]+`)(?!`)|[\\`*<\[\]&~#$]|(?<![^\W_])_|_(?![^\W_])|^[-+>=]|(?<=^\d)[.)]")
_LAID_OUT = re.compile(r"^(?:[ \t]+\S|[-+*#|>]|```|\d+[.)] )", re.MULTILINE)
_LINKS = {"CAUSED_BY": "Caused by", "GUARDED_BY": "Guarded by", "SUPERSEDES": "Supersedes", "RELATED_TO": "Related to"}


def render(graph: Graph) -> str:
    repository = graph["repository"]
    memories = {node["id"]: node for node in graph["nodes"] if node["type"] == "memory"}
    links = defaultdict(list)
    for edge in graph["edges"]:
        if edge["kind"] in _LINKS and edge["target"] in memories:
            links[edge["source"]].append((_LINKS[edge["kind"]], memories[edge["target"]]))
    sections: defaultdict[str, list[str]] = defaultdict(list)
    for memory in sorted(memories.values(), key=_reading_order):
        title = _words(memory["kind"]) if memory["status"] == "ACTIVE" else "Superseded and resolved"
        sections[title] += _entry(memory, links[memory["id"]])

    at_commit = f" at commit {repository['commit'][:10]}" if repository["commit"] else ""
    at_commit += ", with the uncommitted edits made since" * bool(at_commit and repository.get("edited"))
    blocks = [
        _OPENING,
        f"# What is known about {_inline(repository['name'])}",
        f"Memories: {len(memories)}. Each status is that of the code{at_commit}: "
        "ACTIVE means that it has not changed since the claim was made or verified.",
        *(block for title, entries in sections.items() for block in (f"## {title}", *entries)),
        "## For import",
        _data_block(graph),
    ]
    return "\n\n".join(blocks) + "\n"


def parse(text: str) -> Any:
    """The content of the last JSON block that is an export's. People add notes below it."""
    blocks = (_BLOCK_END.split(rest, maxsplit=1)[0] for rest in reversed(_BLOCK_START.split(text)[1:]))
    block = next((it for it in blocks if f'"{formats.KNOWLEDGE}"' in it), None)
    if block is None:
        if _OPENING in text[:1000]:
            raise Refusal("is cut short: its closing JSON block is missing")
        raise ForeignFile("is not a file that ICN wrote: it has no closing JSON block")
    return formats.parse_json(block)


def _reading_order(memory: MemoryNode) -> tuple[bool, int, int]:
    kind = (*KINDS, memory["kind"]).index(memory["kind"])  # a later ICN's kinds come last
    return memory["status"] != "ACTIVE", kind, -SEVERITIES.index(memory["severity"])


def _entry(memory: MemoryNode, links: list[tuple[str, MemoryNode]]) -> list[str]:
    body = "" if memory["body"].strip() == memory["name"] else memory["body"].strip()
    facts = "\n".join(f"- {fact}" for fact in _facts(memory, links))
    return [f"### {_inline(memory['name'])}", *([_passage(body)] if body else []), facts]


def _facts(memory: MemoryNode, links: list[tuple[str, MemoryNode]]) -> Iterator[str]:
    retired = "" if memory["status"] == "ACTIVE" else f"{_words(memory['kind'])}, {memory['status']}. "
    recorded = f"Recorded {memory['created_at'][:10]} ({memory['authority']}) as `{memory['id']}`"
    yield f"{retired}Severity {memory['severity']}. {recorded}."
    if memory["origin"]:
        yield f"Origin: {_inline(memory['origin'])}"
    if memory["context"]:
        yield f"Recorded with: {_inline(memory['context'])}"
    for anchor in memory["anchors"]:
        place = _code(f"{anchor['path']}:{anchor['line']}")
        reason = f" ({_inline(anchor['reason'])})" if anchor["status"] != "ACTIVE" and anchor["reason"] else ""
        yield f"On {_code(anchor['symbol']) + ' in ' if anchor['symbol'] else ''}{place}: {anchor['status']}{reason}"
    for changed in memory["changed_dependencies"]:
        yield f"Its dependency {_code(changed['symbol'])} in {_code(changed['path'])} has changed."
    if memory["applies_to"]:
        yield f"Applies to: {', '.join(map(_code, memory['applies_to']))}"
    if memory["dead_scopes"]:
        yield f"Nothing matches: {', '.join(map(_code, memory['dead_scopes']))}"
    for it in memory["changed_packages"]:
        yield f"Recorded with {_code(it['package'])} {_code(it['recorded'])}, now {_code(it['now'])}."
    if check := memory["check"]:
        patterns = (
            f"{verb}s {_code(text)}"
            for verb, text in (("forbid", check["forbid"]), ("require", check["require"]))
            if text
        )
        yield f"It {' and '.join(patterns)}: {check['status']}"
    if memory["unresolved"]:
        yield f"Not found in the code: {', '.join(map(_code, memory['unresolved']))}"
    for contract in memory["contracts"]:
        yield f"{_words(contract['kind'])}: {_code(contract['entity'])} in {_code(contract['repo'])}"
    for label, other in links:
        yield f"{label}: {_inline(other['name'])} (`{other['id']}`)"
    for step in memory["history"]:
        when = step["at"][:10] + (f", from {_inline(step['origin'])}" if step["origin"] else "")
        yield f"{_words(step['what'])}, {when}" + (f": {_inline(step['text'])}" if step["text"] else "")


def _words(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _inline(text: str) -> str:
    return _SYNTAX.sub(
        lambda found: found[1] or ("&lt;" if found[0] == "<" else f"\\{found[0]}"), " ".join(text.split())
    )


def _code(name: str) -> str:
    return _inline(name) if "`" in name or not name.strip() else f"`{' '.join(name.split())}`"


def _passage(text: str) -> str:
    """Prose is quoted, so that it wraps. Text whose layout matters is fenced."""
    if not _LAID_OUT.search(text):
        return "\n".join(f"> {_inline(line)}".rstrip() for line in text.splitlines())
    return fenced(text, least=4)


def _data_block(graph: Graph) -> str:
    header = formats.header(formats.KNOWLEDGE, graph["events"])
    head = json.dumps({**header, "repository": graph["repository"]}, ensure_ascii=False)
    events = ",\n".join(json.dumps(event, ensure_ascii=False) for event in graph["events"])
    data = f'{head[:-1]}, "events": [\n{events}\n]}}'.replace("`", "\\u0060").replace("<", "\\u003c")
    return f"```json\n{data}\n```"
