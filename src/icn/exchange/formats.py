"""What all of ICN's own files have in common: a name and a version for the format, and checks on their events.

A file may come from anyone, so it is read whole and checked before any of it is applied. A file gets the lowest
version that can hold its events, so that it opens in as many releases as can read it truly.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from pydantic import ValidationError
from pydantic_core import from_json

from icn.errors import IcnError
from icn.knowledge.claims import headline
from icn.limits import IMPORT_BYTES, KB, MB, TEXT_FIELD_BYTES
from icn.redact import redact
from icn.store.compatibility import opens_in_first_release
from icn.store.events import Correction, Event, NewMemory
from icn.worktree.source import decode

VERSION = 1  # the latest of which this ICN understands everything
EVENT, KNOWLEDGE, GRAPH = "icn-event", "icn-knowledge", "icn-graph"

_LONGEST_BODY = 2 * TEXT_FIELD_BYTES + KB  # a body may join two fields: a summary and its reasoning
_LAST_LINE = 2**31

Json = dict[str, Any]


class Header(TypedDict):
    format: str
    version: int
    readable_by: NotRequired[int]  # a reader of this version may read it, if it keeps what it does not know


class Refusal(IcnError):
    """A file cannot be taken in. The message follows the file's name."""


class ForeignFile(Refusal):
    """It is not damaged, just not for ICN."""


@contextmanager
def refusing() -> Iterator[None]:
    """Turns the ways in which reading a file fails into a refusal that says why."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"])) or "its content"
        raise Refusal(f"is not valid ({field}: {first['msg'].removeprefix('Value error, ')})") from error
    except ValueError as error:
        raise Refusal(f"is cut short or damaged ({error})") from error
    except OSError as error:
        raise Refusal(f"cannot be read ({error.strerror or error})") from error


def read_bytes(path: Path, within: Path | None = None) -> bytes:
    """A regular file of importable size. With `within`, no link may lead out of that folder."""
    if within and not path.resolve().is_relative_to(within.resolve()):
        raise Refusal("is a link that leads outside its folder")
    check_size(path.stat().st_size)
    if not path.is_file():
        raise Refusal("is not a regular file")
    return path.read_bytes()


def read_json(path: Path, within: Path | None = None) -> Any:
    return parse_json(decode(read_bytes(path, within)))


def check_size(size: int) -> None:
    if size > IMPORT_BYTES:
        raise Refusal(f"is over the limit of {IMPORT_BYTES // MB} MB unpacked")


def parse_json(text: str) -> Any:
    """Unlike the standard parser, this one refuses endless nesting and text that SQLite could not store."""
    return from_json(text, allow_inf_nan=False)


def header(name: str, events: Iterable[Json]) -> Header:
    """The first release knows no `readable_by` and keeps nothing, so version 2 makes it ask for an upgrade."""
    if all(map(opens_in_first_release, events)):
        return {"format": name, "version": 1}
    return {"format": name, "version": 2, "readable_by": 1}


def check_header(document: object, *names: str) -> Json:
    if not isinstance(document, dict) or document.get("format") not in names:
        raise ForeignFile("is not a file that ICN wrote")
    version = document.get("version")
    needed = document.get("readable_by", version)
    if needed not in range(1, VERSION + 1):
        advice = ". Upgrade ICN" if isinstance(needed, int) and needed > VERSION else ""
        raise Refusal(f"has format version {version!r}, and this ICN reads version {VERSION}{advice}")
    return document


def read_event(data: object) -> Event:
    event = Event.model_validate(data)
    if missing := {"id", "at"} - event.model_fields_set:  # a made-up one would differ on each reading
        raise Refusal(f"holds an event without {min(missing)!r}")
    if not event.memory_ids:
        raise Refusal("holds an event that is about no memory")
    texts = [text for fact in versions_in(event) for text in (fact.title, fact.body)]
    if any(len(text.encode()) > _LONGEST_BODY for text in (*texts, event.reason, event.origin)):
        raise Refusal(f"holds a text over the limit of {TEXT_FIELD_BYTES // KB} KB")
    for snapshot in event.forms.values():
        if not (0 <= snapshot.line < _LAST_LINE and 0 <= snapshot.end_line < _LAST_LINE):
            raise Refusal(f"holds an anchor on {snapshot.path!r} with impossible lines")
        if ".git" in re.split(r"[/\\]", snapshot.path.lower()):
            raise Refusal(f"holds an anchor on {snapshot.path!r}, which is git's own")
    return event


def versions_in(event: Event) -> list[NewMemory | Correction]:
    return [*event.memories, *event.corrections]


def as_outsider(event: Event, source: str) -> Event:
    """Whoever a file says wrote an event, here it has no authority. The claim is kept, for display."""
    claim = "claims to be human-written" if event.authority == "human" else ""
    origin = headline(redact("; ".join(filter(None, [source, claim, event.origin]))))
    return event.model_copy(update={"authority": "imported", "origin": origin})


def without_machine_paths(data: Any, root: Path) -> Any:
    """A copy of JSON data in which paths in the checkout are relative, and those in the home folder start with ~."""
    root_pattern, home_pattern = map(_machine_pattern, (root, Path.home()))
    pattern = re.compile(rf"(?<![\w.~-])(?:{root_pattern}(?:([/\\])|(?![\w-]))|({home_pattern})(?=[/\\]\S))")

    def scrub(value: Any) -> Any:
        if isinstance(value, str):
            return pattern.sub(lambda found: "" if found[1] else "~" if found[2] else ".", value)
        if isinstance(value, dict):
            return {key: scrub(item) for key, item in value.items()}
        return [scrub(item) for item in value] if isinstance(value, list) else value

    return scrub(data)


def _machine_pattern(folder: Path) -> str:
    """A container's `/app` or `/` tells nothing of a machine, and in a memory is as likely a route or a scope."""
    steps = folder.as_posix().split("/")
    return r"[/\\]".join(map(re.escape, steps)) if steps[2:] or folder.drive else "(?!)"
