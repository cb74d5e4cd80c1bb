"""Read the settings above a Markdown file.

They look like YAML and often are not: `globs: **/*.ts, *.md` is what editors write, and a YAML parser refuses it.
Losing that line would give a rule for a few files to the whole repository.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

_BLOCK = re.compile(r"\A\s*---+[^\S\n]*\n(.*?)^[^\S\n]*(?:---+|\.\.\.)[^\S\n]*$", re.DOTALL | re.MULTILINE)
_UNCLOSED = re.compile(r"\A\s*---+[^\S\n]*\n\s*[\w-]+ *:")
_KEY = re.compile(r"""(\s*)["']?([A-Za-z_][\w-]*)["']?\s*:(.*)""")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_ITEM = re.compile(r"(?:\{[^{}]*\}|[^,\n])+")
_QUOTES = "\"'`\u201c\u201d\u2018\u2019"


@dataclass(frozen=True, slots=True)
class FrontMatter:
    """Keys are asked for in lower case, without `-` and `_`, at whatever depth they stand."""

    lines: dict[str, list[str]]

    def text(self, key: str) -> str:
        value = " ".join(" ".join(self.lines.get(key, ())).split())
        is_quoted = len(value) > 1 and value[0] in _QUOTES and value[-1] in _QUOTES
        return value[1:-1].replace('\\"', '"') if is_quoted else value

    def items(self, key: str) -> list[str]:
        """Of a list in either of YAML's spellings, or of a text with commas."""
        value = "\n".join(_COMMENT.sub("", line).strip().removeprefix("- ") for line in self.lines.get(key, ())).strip()
        value = value[1:-1] if value.startswith("[") and value.endswith("]") else value
        items = (item.strip().strip(_QUOTES).strip() for item in _ITEM.findall(value))
        return [item for item in items if item.lower() not in ("", "-", "~", "null")]

    def is_on(self, key: str) -> bool:
        return "".join(self.items(key)).lower() in ("true", "yes", "on")


def split_front_matter(text: str) -> tuple[FrontMatter, str]:
    """The rest keeps its line numbers. Raises ValueError if the settings have no end."""
    text = text.replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page
    block = _BLOCK.match(text)
    if not block:
        if _UNCLOSED.match(text):
            raise ValueError("its front matter has no closing --- line")
        return FrontMatter({}), text
    values: dict[str, list[str]] = {}
    current: list[str] = []
    depth = 0
    for line in block[1].split("\n"):
        key = _KEY.match(line)
        if key and (len(key[1]) <= depth or not any(current)):
            depth, value = len(key[1]), key[3].strip()
            current = values[re.sub(r"[-_]", "", key[2].lower())] = [re.sub(r"^[|>][+-]?$", " ", value)]
        elif not line.lstrip().startswith("#"):
            current.append(line.strip())
    return FrontMatter(values), "\n" * block[0].count("\n") + text[block.end() :]
