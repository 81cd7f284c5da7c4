"""Who touches whom."""

from collections.abc import Sequence

from rules.games.simple.books import Now, Turn
from rules.play.calls import Call
from rules.play.moment import ids_of
from rules.table.board import Board
from rules.table.description import Unit
from rules.table.gaps import near_pairs
from rules.table.measures import Measure

CONTACT = 0.25
_WORTH_OVERRULING = 1.0  # inches


def contacts(board: Board) -> dict[tuple[str, str], Call]:
    """S1: bases at most 0.25" apart are in contact. Opposing units that are at all near, the first side's first."""
    if len(board.table.sides) != 2:
        return {}
    ours, theirs = ([unit for unit in board.units if unit.side == side] for side in board.table.sides)
    near = near_pairs([board.models(unit) for unit in ours], [board.models(unit) for unit in theirs], _WORTH_OVERRULING)
    return {(ours[i].name, theirs[j].name): _contact(ours[i], theirs[j], gap) for (i, j), gap in near.items()}


def _contact(unit: Unit, enemy: Unit, gap: Measure) -> Call:
    claim, evidence = f"{unit.name} and {enemy.name} are in contact", f'They are {gap} apart, and contact is 0.25".'
    return Call(
        f"contact:{unit.name}:{enemy.name}", claim, "S1", gap.within(CONTACT), ids_of(unit, enemy), evidence=evidence
    )


def contacts_of(now: Now, unit: Unit) -> list[Call]:
    return [call for pair, call in now.once(contacts).items() if unit.name in pair]


def is_locked(now: Now, unit: Unit, surely: bool = False) -> bool:
    """S17: units in enemy contact are locked."""
    return any(now.finds(call).surely if surely else now.finds(call).measured for call in contacts_of(now, unit))


def decide_locked(step: Turn, units: Sequence[Unit]) -> tuple[str, ...]:
    return tuple(unit.name for unit in units if step.decide(contacts_of(step, unit), lambda touch: any(touch.values())))
