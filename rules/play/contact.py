"""Which opposing units touch."""

from rules.play.engine.view import ids_of
from rules.play.overrides.close_calls import Call
from rules.table.board import Board
from rules.table.gaps import near_pairs

CONTACT = 0.25
_WORTH_OVERRULING = 1.0  # inches


def unit_contacts(board: Board, rule: str) -> dict[tuple[str, str], Call]:
    """A call for each pair that is at all near, with the first side's unit first."""
    if len(board.table.sides) != 2:
        return {}
    ours, theirs = ([unit for unit in board.units if unit.side == side] for side in board.table.sides)
    near = near_pairs([board.models(unit) for unit in ours], [board.models(unit) for unit in theirs], _WORTH_OVERRULING)
    return {
        (unit.name, enemy.name): Call(
            f"contact:{unit.name}:{enemy.name}",
            f"{unit.name} and {enemy.name} are in contact",
            rule,
            between.within(CONTACT),
            ids_of(unit, enemy),
            evidence=f'They are {between} apart, and contact is 0.25".',
        )
        for (i, j), between in near.items()
        for unit, enemy in [(ours[i], theirs[j])]
    }
