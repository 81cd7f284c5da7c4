"""The mission's caps: how much of a score counts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rules.games.free.scoring.record import Entry
from rules.table.description import Table
from rules.table.words import counted

_SPANS = {"turn": "a turn", "round": "a round", "game": "a game"}
_KINDS = (("main", ("main",), "main point"), ("side", ("side",), "side point"), ("both", ("main", "side"), "point"))


def capped(entry: Entry, others: Sequence[Entry], table: Table) -> Entry:
    """The entry with as much of what it earned as there is room for, and the cap that cut the rest."""
    room, cap = min(_rooms(entry, others, table), default=(entry.earned, ""))
    points = min(entry.earned, max(room, 0))
    return replace(entry, points=points, cap=cap if points < entry.earned else "")


def _rooms(entry: Entry, others: Sequence[Entry], table: Table) -> Iterator[tuple[int, str]]:
    """What is left under each cap that bears on the entry, with that cap in words."""
    caps, place = table.mission.caps, table.place_of(entry.side)
    for kind, tracks, noun in _KINDS:
        if entry.track not in tracks:
            continue
        alike = [each for each in others if each.side == entry.side and each.track in tracks]
        for span, words in _SPANS.items():
            if (most := caps.most(place, kind, span)) is not None and (within := _span_of(entry, span)):
                used = sum(each.points for each in alike if _span_of(each, span) == within)
                yield most - used, f"{counted(most, noun)} {words}"


def _span_of(entry: Entry, span: str) -> tuple[object, ...]:
    """Which turn, round or game an entry falls in, if any. The battle's end is in no round."""
    if span == "game":
        return (span,)
    if entry.at == "game-end":
        return ()
    if span == "round":
        return (entry.round,)
    return (entry.round, entry.turn_of) if entry.turn_of else ()
