"""The block that tells an agent how to use ICN, and its place in an instruction file.

Markers keep it apart from the user's own text, so that it can be replaced and removed without touching that.
"""

import re
from pathlib import Path

BEGIN = "<!-- icn:begin -->"
END = "<!-- icn:end -->"

BLOCK = f"""\
{BEGIN}
## ICN: this codebase's memory

- Call the `icn` tool `workspace` (action `open`) first, and again when you change repository. If its tools are
  deferred, load them.
- Call `investigate` before you edit. A memory whose anchor is not `ACTIVE` is a lead: check it against the code.
- `record` what you have verified: decisions, invariants and, above all, what was tried and failed.
  Anchor a claim about some code with `symbols`. Give a rule for a folder, a command, a package, the whole `repo` or
  the `user` a scope with `applies_to`.
- Checkpoint with `agit` (action `commit`) before a risky edit. That does not replace asking before a real commit.
- The shell has the same tools: `icn workspace open`, `icn investigate QUERY`, `icn record SUMMARY`, `icn memory`
  and `icn agit`. If ICN is unavailable, say so.
{END}"""

_MARKED = re.compile(rf"(^|\n\n?)(^{BEGIN}[ \t\r]*$.*?^{END})", re.DOTALL | re.MULTILINE)


def with_block(text: str) -> str:
    if found := _find(text):
        return text[: found.start(2)] + BLOCK + text[found.end(2) :]
    return f"{text}\n\n{BLOCK}" if text else BLOCK


def without_block(text: str) -> str:
    found = _find(text)
    if not found:
        return text
    before, after = text[: found.start()], text[found.end() :]
    return before + after if before else after.lstrip("\n")


def has_block(path: Path) -> bool:
    return BEGIN in _text(path)


def has_own_text(path: Path) -> bool:
    """Anything but the block."""
    return bool(_MARKED.sub("", _text(path)).strip())


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace") if path.is_file() else ""


def _find(text: str) -> re.Match[str] | None:
    found = _MARKED.search(text)
    markers = re.findall(rf"^(?:{BEGIN}|{END})", text, re.MULTILINE)
    if len(markers) != (2 if found else 0):
        raise ValueError(f"it must hold one {BEGIN} line followed by one {END} line, or neither")
    return found
