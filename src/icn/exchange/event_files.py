"""One file of `.icn/events/`: an event, or the part of it that was shared, as readable JSON.

A file is named after its content, so two branches can never add different files under one name, and git has
nothing to merge. Whatever a file says about who wrote it is only displayed.
"""

from __future__ import annotations

import base64
import hashlib
import json
import zlib
from dataclasses import replace
from pathlib import Path

from icn.anchors.redaction import redact_source
from icn.exchange import formats
from icn.exchange.formats import Json, Refusal
from icn.limits import SOURCE_FILE_BYTES
from icn.store.events import Event

TEAM_ORIGIN = ".icn/"  # the origin of every event that came through git starts with this

_LINE_LENGTH = 100
_LONGEST_SOURCE = 4 * SOURCE_FILE_BYTES  # recoding to UTF-8 and redacting can both make a file longer


def encode(event: Event, root: Path, shared_by: str) -> tuple[str, bytes]:
    """The file's name and content."""
    snapshots = {key: replace(snapshot, source=_pack(snapshot.source)) for key, snapshot in event.forms.items()}
    data = event.model_copy(update={"forms": snapshots}).to_data()
    packed_snapshots = data.pop("forms", {})
    data = formats.without_machine_paths(data, root) | {"forms": packed_snapshots}
    document = {**formats.header(formats.EVENT, [data]), "shared_by": shared_by, "event": data}
    content = f"{_laid_out(document)}\n".encode()
    return f"{event.at[:10]}-{event.type}-{event.id}-{hashlib.sha256(content).hexdigest()[:8]}.json", content


def decode(content: object) -> Event:
    """The event as its writer held it."""
    document = formats.check_header(content, formats.EVENT)
    event = formats.read_event(document.get("event"))
    snapshots, size = {}, 0
    for key, snapshot in event.forms.items():
        # Read from the document: the event's own copy has been through redaction, which may not spare base64.
        source = _unpack(document["event"]["forms"][key].get("source", ""))
        formats.check_size(size := size + len(source))
        snapshots[key] = replace(snapshot, source=redact_source(snapshot.path, source))
    return event.model_copy(update={"forms": snapshots})


def receive(document: Json) -> Event:
    """The event as a teammate holds it. What was harvested goes on ranking as such."""
    event, shared_by = decode(document), document.get("shared_by")
    held = formats.as_outsider(event, f"{TEAM_ORIGIN}, shared by {shared_by}" if shared_by else TEAM_ORIGIN)
    return held.model_copy(update={"authority": "harvested"}) if event.authority == "harvested" else held


def _laid_out(value: object, indent: str = "") -> str:
    """JSON in which what is short stays on one line, so that a reviewer sees the claims and not a column of ids."""
    line, inner = json.dumps(value, ensure_ascii=False), indent + "  "
    if not isinstance(value, dict | list) or len(indent + line) <= _LINE_LENGTH:
        return line
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _laid_out(item, inner) for item in value) + f"\n{indent}]"
    fields = (f"{inner}{json.dumps(key)}: {_laid_out(item, inner)}" for key, item in value.items())
    return "{\n" + ",\n".join(fields) + f"\n{indent}}}"


def _pack(source: str) -> str:
    return base64.b64encode(zlib.compress(source.encode(), 9)).decode() if source else ""


def _unpack(packed: str) -> str:
    if not packed:
        return ""
    inflater = zlib.decompressobj()
    try:
        source = inflater.decompress(base64.b64decode(packed), _LONGEST_SOURCE)
    except zlib.error as error:
        raise Refusal("holds damaged source") from error
    if not inflater.eof:
        raise Refusal("holds source that is cut short or over the size limit")
    return source.decode()
