"""Find the paths, symbols, scripts and make targets that a rule file names."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from icn.knowledge.rule_files.files import RuleFile

_LONGEST_LINE = 2000
_FENCE = re.compile(r"\s*(`{3,}|~{3,})\s*([\w-]*)[^`]*$")
_SHELLS = ("", "sh", "bash", "shell", "zsh", "console", "text", "powershell")
_SPAN = re.compile(r"`+([^`]+)`+")
_URL = re.compile(r"\w+://\S+")
_LINK = re.compile(r"\]\((?:mdc:)?([^)#\s:]+)[)#]")
_PATH = re.compile(
    r"(?<![^\s`'\"(\[=*])(?!(?<=\*)/)@?((?:\.{0,2}/)?[\w.-]+(?:/[\w.@+-]+)*/?)(?![\w/.-]|[*<{$]\S|(?<=/)[*<{$\[])"
)
_SYMBOL = re.compile(r"(?:[\w./-]+(?:\.|::|#))?([A-Za-z_]\w{2,})(\(.*\))?")
_SCRIPT = re.compile(
    r"\b(?:(?:npm|pnpm|yarn|bun) run(?:-script)?|pnpm|yarn|npm(?= (?:test|start)\b)) +(\w[\w:.-]*\w)(?![\w:.-]*[<*{])"
)
_MAKE = re.compile(r"(?:^|[;&|(] *|\$ |\w=\S* )\s*make((?: +[\w./=-]+)+)")
_OWN_COMMANDS = re.compile("install|add|remove|run|exec|dlx|update|publish|pack|link|audit|create")
# The writer knows that it is gone, or does not want it to be there.
_KNOWINGLY = re.compile(
    r"\b(?:(?:was|were|been|is|are|got) (?:\w+ )?(?:removed|deleted|renamed|moved|replaced|dropped|gone|retired)"
    r"|no longer|formerly|previously|used to|(?:the|an?) (?:old|former|removed|deleted)|there (?:is|are) no"
    r"|(?:never|not|don't) (?:re-?)?(?:create|add|introduce|commit|bring back|exist)"
    r"|(?:renamed|changed|migrated|moved|switched) from|planned|not yet|(?:pascal|camel|snake_|kebab-)case\W+`)",
    re.IGNORECASE,
)
_RULED_OUT = re.compile(r"\b(?:not|no|never|instead of|rather than|replaces)(?: use)? `[^`]+`", re.IGNORECASE)
_AN_EXAMPLE = re.compile(r"\b(?:e\.g\.|for example|such as|like|creates?|generate[sd]?|outputs?)(?!\w)", re.I)


@dataclass(frozen=True, slots=True)
class Mention:
    kind: str  # "path", "symbol", "script" or "make target"
    name: str
    path: str  # of the rule file
    line: int
    readings: tuple[str, ...] = ()  # of a path: from the root, from the file's folder
    may_be_deeper: bool = False  # a path that may be only the end of one


def mentions_in(file: RuleFile) -> list[Mention]:
    """Each name once, at its first line."""
    found: dict[tuple[str, str], Mention] = {}
    fence, language = "", ""
    for number, line in enumerate(file.text.split("\n"), 1):
        mark = _FENCE.match(line)
        if mark and (not fence or (mark[1].startswith(fence) and not mark[2])):
            fence, language = ("", "") if fence else (mark[1], mark[2].lower())
        elif language in _SHELLS and len(line) <= _LONGEST_LINE and not _KNOWINGLY.search(line):
            meant, is_code = _RULED_OUT.sub("", _URL.sub("", line)), bool(fence) or line.startswith("    ")
            for mention in _on_line(file, meant, number, is_code=is_code):
                found.setdefault((mention.kind, mention.name), mention)
    return list(found.values())


def _on_line(file: RuleFile, line: str, number: int, *, is_code: bool) -> Iterator[Mention]:
    spans, links = _SPAN.findall(line), _LINK.findall(line)
    for code in (*spans, *[line] * is_code):
        scripts = (word for word in _SCRIPT.findall(code) if not _OWN_COMMANDS.fullmatch(word))
        yield from (Mention("script", script, file.path, number) for script in scripts)
        words = " ".join(_MAKE.findall(code)).split()
        if not {"-C", "-f"}.intersection(words[2:]):
            targets = (word for word in words if re.fullmatch(r"[A-Za-z][\w.-]*", word))
            yield from (Mention("make target", target, file.path, number) for target in targets)
    is_example = bool(_AN_EXAMPLE.search(line))
    for symbol in filter(None, map(_SYMBOL.fullmatch, spans)):
        if not (is_example and re.fullmatch(r"[a-z]+", symbol[0])):  # any code may once have had such a word
            yield Mention("symbol", symbol[1], file.path, number)
    for written in (*links, *_PATH.findall(re.sub(r"\[[^\]]*\]\([^)]*\)", "", line))):
        name = written.rstrip(".")
        is_quoted = name in links or any(name in span for span in spans)
        has_suffix = bool(re.search(r"\w\.[A-Za-z]\w*$", name))
        if name.startswith("/") and not (has_suffix or name.endswith("/") or name in links):
            continue  # a route, or a slash command
        if ("/" in name and (is_quoted or has_suffix or name.endswith("/"))) or (has_suffix and (is_quoted or is_code)):
            starts = dict.fromkeys(["", file.folder, posixpath.dirname(file.path)])
            readings = tuple(posixpath.normpath(posixpath.join(start, name.lstrip("/"))) for start in starts)
            may_be_deeper = has_suffix and name in spans and not (is_example or name.startswith("/"))
            yield Mention("path", name, file.path, number, readings, may_be_deeper)
