"""Keeping the id of a unit or an objective when a form renames it."""

from itertools import count
from typing import Any

from rules.table.sections import LONGEST_NAME
from rules.table.words import tidy

Entry = dict[str, Any]


def with_lasting_ids(pairs: list[tuple[Entry, Entry | None]]) -> list[Entry]:
    """The entries, with an `id` wherever the name alone would give the wrong one.

    Each comes with the entry that it was in the file, or None if it is new. A renamed one keeps the id that it
    had. A new one whose id is taken, as by one that used to have its name, gets a numbered one.
    """
    kept = [_id_of(entry if "id" in entry else before) if before else None for entry, before in pairs]
    taken, entries = set(kept), []
    for (entry, _), kept_id in zip(pairs, kept, strict=True):
        entry_id = kept_id or _unused(_id_of(entry), taken)
        taken.add(entry_id)
        entries.append(entry if entry_id == _id_of(entry) else entry | {"id": entry_id})
    return entries


def _id_of(entry: Entry) -> str:
    return tidy(str(entry.get("id", entry.get("name", ""))))


def _unused(wanted: str, taken: set[str | None]) -> str:
    if wanted not in taken:
        return wanted
    stem = wanted[: LONGEST_NAME - 10].strip()
    return next(numbered for number in count(2) if (numbered := f"{stem} {number}") not in taken)
