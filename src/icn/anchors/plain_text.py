"""What layout means in text that has no grammar, where lines are compared without blank ones or space at their ends.

Space after a value is part of it in a Makefile, and an unchanged line means something else under another key or
inside a comment.
"""

from __future__ import annotations

import re

from icn.redact import redact
from icn.regexes import regex

# The formats in which space at the end of a line means nothing, outside their blocks of literal text.
_LAX_FILES = regex(
    r"(?i)(?:\.(?:ya?ml|json[c5]?|toml|ini|cfg|conf|md|mdx|rst|txt|adoc|html?|xml|svg|s?css|less|sql|proto|graphql|tf"
    r"|hcl|gradle|cmake|lock|gitignore)|Dockerfile|README|LICENSE)$"
)
_LITERAL_BLOCK = regex(
    r"(?m)^( *)\S.*[:-] +[|>][-+\d]* *\n(?: *\n)*\1 +\S.*(?:\n(?: *\n)*\1 +\S.*)*"  # YAML's
    r"|(\"{3}|'{3})(?s:.*?)\2"
)
_CUT_CONTINUATION = regex(r"(?m)\\(?:[ \t]+$|\n[ \t]*\n)")
_CONDITION = regex(rb"(?m)^[ \t]*(?:#[ \t]*(?=if|el|endif)|(?=ifn?(?:eq|def)\b|else\b|endif\b))(\w+)(.*)")
_REMARK = regex(rb"/[/*].*")
_SECTION = regex(r"(\[+[^\[\]]+\]+|(?:FROM|Host|Match) .*)(?:\s*[#;].*)?")
_HEADING = regex(r"#{1,6} +(.+)")
_SET_ASIDE = regex(  # a comment, a fence or a merge conflict
    r"(?ms)(?<!\S)/\*(?!\S*/).*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)|^```.*?(?:^```|\Z)|^<{7} .*?(?:^>{7}|\Z)"
)


def meaningful_space(path: str, text: str) -> list[str]:
    """Each piece of space that counts, with the text before it to say where it is."""
    found = [block[0].strip() for block in _LITERAL_BLOCK.finditer(text) if re.search(r"[ \t\n]\n", block[0])]
    lines = text.split("\n")
    found += (lines[text.count("\n", 0, cut.start())] for cut in _CUT_CONTINUATION.finditer(text))
    if not _LAX_FILES.search(path):
        found += (line for line in lines if line != line.rstrip() and line.strip()[:1] not in ("", "#"))
    return found


def holders(path: str, lines: list[str], first: int) -> list[str]:
    """What line `first` stands under: lines that are indented less, a section, conditions, an open comment."""
    above, found = lines[: first - 1], []
    own = next((line for line in lines[first - 1 :] if line.strip()), "")
    depth = _depth(own)
    for line in reversed(above):
        if line.strip()[:1] not in ("", "#") and _depth(line) < depth:
            depth = _depth(line)
            found.append(line.strip())
    section = _HEADING if path.lower().endswith((".md", ".mdx")) else _SECTION
    if not section.fullmatch(own.strip()):
        found += [it[1] for line in above if (it := section.fullmatch(line.strip()))][-1:]
    before = "".join(f"{line}\n" for line in above)
    found += (it[0][:2] for it in _SET_ASIDE.finditer(before) if it.end() == len(before))
    return [*found, *(word for _, words in conditions(before.encode(errors="replace"))[-1:] for word in words)]


def conditions(source: bytes) -> list[tuple[int, list[str]]]:
    """From each byte on, the lines of a preprocessor or of make that hold there. An include guard is none."""
    stack: list[list[str]] = []
    changes = []
    for found in _CONDITION.finditer(source):
        word, test = found[1], b"".join(_REMARK.sub(b"", found[2]).split())
        line = redact((word + b" " + test).decode(errors="replace"))
        if word.startswith(b"if"):
            guard = re.compile(rb"\s*#\s*define\s+%s\b(?: 1)?[ \t]*(?:\n|/)" % re.escape(test))
            stack.append([] if word == b"ifndef" and guard.match(source, found.end()) else [line])
        elif stack and word == b"endif":
            stack.pop()
        elif stack:
            stack[-1].append(line)
        changes.append((found.end(), [line for lines in stack for line in lines]))
    return changes


def _depth(line: str) -> int:
    """An item of a YAML list may stand level with its key."""
    return 2 * (len(line) - len(line.lstrip())) + line.lstrip().startswith("- ")
