"""A game's log as a file."""

import csv
import io
import json

from pi_app.session.record import Record

_COLUMNS = ("step", "stage", "side", "kind", "text", "rules", "dice", "cards", "undone")
_FORMULA_STARTS = tuple("=+-@\t\r\n＝＋－＠")


def _lines(record: Record) -> list[dict[str, object]]:
    lines: list[dict[str, object]] = []
    for entry, stage in zip(record.log, record.stages, strict=True):
        event = entry.event
        told = (event.side, event.kind, event.text, event.rules, event.faces, event.cards)
        lines.append(dict(zip(_COLUMNS, (entry.step, stage, *told, entry.undone), strict=True)))
    return lines


def log_json(record: Record) -> str:
    heading = {"title": record.title, "started": record.started, "standing": record.standing}
    return json.dumps({"format": "tablesight-log", "version": 1, **heading, "log": _lines(record)}, indent=1)


def _cell(value: object) -> str:
    """A spreadsheet would run a name that starts like a formula."""
    text = " ".join(map(str, value)) if isinstance(value, tuple) else "" if value is None else str(value)
    return "'" + text if text.startswith(_FORMULA_STARTS) else text


def log_csv(record: Record) -> bytes:
    """The byte order mark tells Excel that it is UTF-8."""
    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL)
    writer.writerows([_COLUMNS, *(map(_cell, line.values()) for line in _lines(record))])
    return text.getvalue().encode("utf-8-sig")
