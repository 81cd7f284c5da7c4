"""Who touches whom."""

from collections.abc import Sequence

from rules.games.simple.state import SimpleStep, SimpleView
from rules.play.contact import unit_contacts
from rules.play.overrides.close_calls import Call
from rules.table.board import Board
from rules.table.description import Unit


def contacts(board: Board) -> dict[tuple[str, str], Call]:
    """The contact call for each near pair of opposing units. S1: bases at most 0.25" apart are in contact."""
    return unit_contacts(board, "S1")


def contacts_of(view: SimpleView, unit: Unit) -> list[Call]:
    return [call for pair, call in view.once(contacts).items() if unit.name in pair]


def is_locked(view: SimpleView, unit: Unit, surely: bool = False) -> bool:
    """Whether a unit is locked. S17: units in enemy contact are locked."""
    return any(view.finds(call).surely if surely else view.finds(call).measured for call in contacts_of(view, unit))


def decide_locked(step: SimpleStep, units: Sequence[Unit]) -> tuple[str, ...]:
    """The names of those of the units that are locked, settling any close call that matters."""
    return tuple(unit.name for unit in units if step.decide(contacts_of(step, unit), lambda touch: any(touch.values())))
