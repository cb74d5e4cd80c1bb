"""A memory as a hook shows it: one line, with the worst verdict on its anchors.

Context from a hook reaches the model with a system message's authority, so stored text is kept to one quoted line
that cannot pass for the hook's own words.
"""

from __future__ import annotations

from icn.store.kinds import SEVERITIES

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

_BEST_TO_WORST = ("ACTIVE", "NEEDS_REVIEW", "DRIFTED", "ORPHANED")
_TEXT_CHARACTERS = 320
_QUERY = """
    SELECT m.id, m.kind, m.severity, m.authority, m.origin, m.title, substr(m.body, 1, 1000) AS body, m.seq,
           a.id AS anchor, coalesce(p.status, 'NEEDS_REVIEW') AS status, p.scope, p.path, p.line, p.symbol, p.reason,
           (SELECT max(seq) FROM vouchings WHERE anchor_id = a.id) AS vouched
    FROM json_each(:ids) wanted CROSS JOIN memories m ON m.id = wanted.value
    LEFT JOIN anchors a ON a.memory_id = m.id AND NOT a.retired
    LEFT JOIN placements p ON p.checkout_id = :checkout AND p.anchor_id = a.id
    WHERE m.status = 'ACTIVE'"""


class Note:
    """`rows` has one row for each of the memory's anchors."""

    def __init__(self, rows: list[sqlite3.Row], near: set[str]) -> None:
        self._row = row = max(rows, key=lambda row: (_BEST_TO_WORST.index(row["status"]), row["path"] in near))
        self.id: str = row["id"]
        self.status: str = row["status"] if row["anchor"] else "UNANCHORED"
        self.is_stale = self.status in _BEST_TO_WORST[1:]
        self.weight = (SEVERITIES.index(row["severity"]), row["authority"] != "harvested", row["seq"])
        # That a memory has gone stale is news to an agent that knows it, and news again after it was verified.
        news = "lost" if self.status == "ORPHANED" else "stale"
        self.mark = f"{news}-{self.id}-{max(row['vouched'] or 0 for row in rows)}" if self.is_stale else self.id

    @property
    def line(self) -> str:
        row = self._row
        labels = [f"{row['severity']} {row['kind']}", self.status]
        if self.is_stale and row["reason"]:
            labels[-1] += f" ({one_line(row['reason'], 90)})"
        if row["authority"] != "agent":
            labels.append(row["authority"] + (f" from {one_line(row['origin'], 50)}" if row["origin"] else ""))
        place = row["path"] if row["scope"] == "file" else f"{row['path']}:{row['line']} {row['symbol']}"
        where = f" @ {one_line(place, 160)}" if row["path"] else ""
        return f'[{self.id}] {", ".join(labels)}: "{self._text}"{where}'

    @property
    def _text(self) -> str:
        title, body = self._row["title"], " ".join(self._row["body"].split())
        return one_line(body if body.startswith(title.rstrip("…")) else f"{title} - {body}" if body else title)


def load_notes(db: sqlite3.Connection, checkout_id: str, ids_as_json: str, near: set[str]) -> list[Note]:
    rows: dict[str, list[sqlite3.Row]] = {}
    for row in db.execute(_QUERY, {"ids": ids_as_json, "checkout": checkout_id}):
        rows.setdefault(row["id"], []).append(row)
    return sorted((Note(anchors, near) for anchors in rows.values()), key=lambda note: note.weight, reverse=True)


def one_line(text: str, characters: int = _TEXT_CHARACTERS) -> str:
    line = "".join(filter(str.isprintable, " ".join(text.split())))
    return line if len(line) <= characters else f"{line[: characters - 1]}…"
