"""Find the recorded bugs and failed attempts that quote an error which a command has just printed.

Sharing words is not enough, or every `TypeError` would recall every other. A whole message must be quoted, though
its numbers and folders may differ.
"""

from __future__ import annotations

import re

from icn.store.memories import live_claims

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.clients.adapter import HookEvent
    from icn.store.connection import Store

_MOST_LINES = 30
_MOST_OUTPUT = 50_000
_LEAST_WORDS = 3
_ENOUGH_WORDS = 10  # of a long message, whose end is seldom quoted
_ERROR_LINE = re.compile(
    r"(?i:err(?:or|no|!)|exception|fail|fatal|panic|abort|fault|cannot|can't|could not|couldn't|unable|denied|refused"
    r"|not found|no such|undefined|invalid|timed? ?out|deadlock|locked|exceeded)|^E  |\bE[A-Z]{4,}\b"
)
# Many unrelated failures say these, so they count only together with what they are about.
_STOCK_PHRASES = re.compile(
    r" (?:errno 0 )?(?:traceback most recent call last|no such file or directory|command not found"
    r"|exit (?:code|status) 0|(?:0 \w+ )+(?:in 0 0s)?|(?:error )?command failed(?: with exit code 0)?) "
)


def memories_quoting(store: Store, event: HookEvent) -> list[str]:
    lines = _error_lines(event)
    if not lines:
        return []
    messages = {message for line in lines for message in _messages(line)}
    printed = "\n".join(map(_plain, lines))
    claims = live_claims(store, ("bug_history", "failed_attempt"), bodies=True)
    return [claim.id for claim in claims if _quotes(f"{claim.title}\n{claim.body}", messages, printed)]


def _error_lines(event: HookEvent) -> list[str]:
    output = re.sub(r"\x1b\[[\d;]*m", "", event.output[-_MOST_OUTPUT:])
    lines = [line[:500] for line in output.splitlines() if line.strip()]
    last = lines[-3:] if event.failed else []  # known to be an error, however it is worded
    return list(dict.fromkeys([*filter(_ERROR_LINE.search, lines), *last]))[-_MOST_LINES:]


def _messages(line: str) -> list[str]:
    """The line from each point where a message may start: `test_x - sqlite3.OperationalError: database is locked`."""
    names = re.finditer(r"\b\w+(?:Error|Exception)\b", line)
    starts = {0, *(found.end() for found in re.finditer(r": | - |\] ", line)), *(name.start() for name in names)}
    messages = [_plain(line[start:], _ENOUGH_WORDS) for start in starts]
    return [message for message in messages if _is_telling(message)]


def _quotes(text: str, messages: set[str], printed: str) -> bool:
    plain = _plain(text)
    quoted = (_plain(found[2]) for found in re.finditer(r"""(?<!\w)(["'`])(.{10,200}?)\1(?!\w)""", text))
    return any(message in plain for message in messages) or any(q in printed and _is_telling(q) for q in quoted)


def _is_telling(message: str) -> bool:
    words = list(dict.fromkeys(message.split()))
    least = 2 if words and re.search(r"\w(?:error|exception)$", words[0]) else _LEAST_WORDS
    return len(words) >= least and not _STOCK_PHRASES.fullmatch(message)


def _plain(text: str, most_words: int | None = None) -> str:
    """Lower-case words between spaces, with no folders, and 0 for any number."""
    words = re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]++(?![/\\])", text.lower())[:most_words]
    return f" {' '.join('0' if word[0].isdigit() else word for word in words)} "
