"""How a game stood after a step. It is stored, so that looking back judges nothing again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rules.play.control import Control
from rules.play.engine.game import Game
from rules.play.engine.view import GameView


@dataclass(frozen=True)
class Held:
    """An objective in a replay frame, with each side's count of `units` and who held it."""

    id: str
    name: str
    reach: float
    units: Mapping[str, int]
    held_by: str | None


@dataclass(frozen=True)
class ReplayFrame:
    """The table and the score after one step.

    `places` has each piece's x, y and heading. `gone` are the units with no model left in play.
    The step began in the stage `began`, and led to `stage`.
    """

    began: str
    stage: str
    score: Mapping[str, int]
    places: Mapping[str, tuple[float, float, float]]
    objectives: tuple[Held, ...]
    gone: tuple[str, ...]


def score_of(game: Game[Any], view: GameView[Any], control: Sequence[Control]) -> Mapping[str, int]:
    """The score on every screen: the final one, or the game's own, or else how many objectives each side holds."""
    if (outcome := view.state.outcome) and outcome.score:
        return outcome.score
    return game.score(view) or {side: sum(each.held_by == side for each in control) for side in view.table.sides}


def replay_frame(game: Game[Any], view: GameView[Any], began: str) -> ReplayFrame:
    control = game.control(view)
    return ReplayFrame(
        began,
        game.stage(view.rules_state, view.table),
        score_of(game, view, control),
        {piece: (round(at.x, 2), round(at.y, 2), round(at.heading)) for piece, at in view.places.items()},
        tuple(Held(c.objective.id, c.objective.name, c.reach, c.counts, c.held_by) for c in control),
        tuple(unit.name for unit in view.table.units if view.is_removed(unit)),
    )
