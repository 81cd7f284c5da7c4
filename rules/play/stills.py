"""How a game stood after a step. It is stored, so that looking back judges nothing again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rules.play.control import Control
from rules.play.game import Game
from rules.play.moment import Moment


@dataclass(frozen=True)
class Held:
    id: str
    name: str
    reach: float
    units: Mapping[str, int]
    held_by: str | None


@dataclass(frozen=True)
class Still:
    """`places` has each piece's x, y and heading. `gone` are the units with no model left in play.

    The step began in the stage `began`, and led to `stage`.
    """

    began: str
    stage: str
    score: Mapping[str, int]
    places: Mapping[str, tuple[float, float, float]]
    objectives: tuple[Held, ...]
    gone: tuple[str, ...]


def score_of(game: Game[Any], now: Moment[Any], control: Sequence[Control]) -> Mapping[str, int]:
    return game.score(now) or {side: sum(each.held_by == side for each in control) for side in now.table.sides}


def still_of(game: Game[Any], now: Moment[Any], began: str) -> Still:
    control = game.control(now)
    return Still(
        began,
        game.stage(now.books),
        score_of(game, now, control),
        {piece: (round(at.x, 2), round(at.y, 2), round(at.heading)) for piece, at in now.places.items()},
        tuple(Held(c.objective.id, c.objective.name, c.reach, c.counts, c.held_by) for c in control),
        tuple(unit.name for unit in now.table.units if now.is_removed(unit)),
    )
