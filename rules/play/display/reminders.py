"""What every game says of pieces that should be lifted, or that the camera cannot find."""

from collections.abc import Collection
from typing import Any

from rules.play.display.marks import Mark, Scene
from rules.play.engine.view import GameView
from rules.table.positions import Position
from rules.table.words import listed


def not_yet_lifted(view: GameView[Any]) -> list[str]:
    """The removed pieces that the camera still sees."""
    return [piece for piece in view.state.overrides.removed if view.seen.get(piece, Position()).place]


def reminders(view: GameView[Any], in_reserve: Collection[str] = (), minds_missing: bool = True) -> Scene:
    """Warnings of pieces to lift, with their outlines, and of pieces that are missing."""
    table, to_lift = view.table, [piece for piece in not_yet_lifted(view) if piece not in in_reserve]

    def name(piece: str) -> str:
        return table.group_name(piece) if view.is_removed(table.unit_of[piece]) else table.pieces[piece].name

    warnings = []
    if names := list(dict.fromkeys(map(name, to_lift))):
        who = listed(names) if len(names) <= 4 else f"{len(to_lift)} models"
        warnings.append(
            f"{who} is removed. Lift it off the table." if len(names) == 1 else f"Lift {who} off the table."
        )
    minds_missing = minds_missing and not view.state.learning.stage
    if minds_missing and (missing := list(dict.fromkeys(table.group_name(piece.id) for piece in view.missing()))):
        who = listed(missing) if len(missing) <= 4 else f"{len(missing)} units and markers"
        warnings.append(f"The camera cannot find all of {who}. Uncover them, or place them in Fix.")
    outlines = tuple(Mark("ghost", piece=piece, place=view.seen[piece].place, tone="bad") for piece in to_lift)
    return Scene(marks=outlines, warnings=tuple(warnings))
