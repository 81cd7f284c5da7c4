"""A game's log as a file."""

import csv
import io
import json
from collections.abc import Iterator
from typing import NamedTuple

from pi_app.session.record import Record

_FORMULA_STARTS = tuple("=+-@\t\r\n＝＋－＠")


class _Row(NamedTuple):
    """One line of an exported log. Its fields are the JSON's keys and the CSV's columns."""

    step: int
    stage: str | None
    side: str | None
    kind: str
    text: str
    rules: tuple[str, ...]
    dice: tuple[int, ...]
    cards: tuple[str, ...]
    undone: bool


def _rows(record: Record) -> Iterator[_Row]:
    for entry, stage in zip(record.log, record.stages, strict=True):
        event = entry.event
        yield _Row(
            entry.step, stage, event.side, event.kind, event.text, event.rules, event.faces, event.cards, entry.undone
        )


def log_json(record: Record) -> str:
    heading = {"title": record.title, "started": record.started, "standing": record.progress}
    log = [row._asdict() for row in _rows(record)]
    return json.dumps({"format": "tablesight-log", "version": 1, **heading, "log": log}, indent=1)


def _cell(value: object) -> str:
    """A value as a cell's text. One that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = " ".join(map(str, value)) if isinstance(value, tuple) else "" if value is None else str(value)
    return "'" + text if text.startswith(_FORMULA_STARTS) else text


def log_csv(record: Record) -> bytes:
    """The log as CSV, with the byte order mark that tells Excel that it is UTF-8."""
    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL)
    writer.writerows([_Row._fields, *(map(_cell, row) for row in _rows(record))])
    return text.getvalue().encode("utf-8-sig")
