"""K11: who can be seen, and in what cover."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.play.contact import CONTACT
from rules.play.overrides.close_calls import Call
from rules.table.board import Standing
from rules.table.description import Table
from rules.table.gaps import Spot, gap
from rules.table.measures import Finding
from rules.table.terrain import Terrain
from rules.table.viewshed import area_out_of_shadow, shadow_on_plan

_GRADES = {
    "wood": "soft",
    "marsh": "soft",
    "hill": "soft",
    "wall": "hard",
    "building": "hard",
    "ruin": "hard",
    "town": "hard",
}
_CARDS = {"none": 1, "soft": 2, "hard": 3}


@dataclass(frozen=True)
class Sight:
    """The calls on whether one model sees another, and whether that has soft or hard cover."""

    sees: Call
    soft: Call
    hard: Call
    blocker: str | None

    @property
    def cover(self) -> tuple[Call, Call]:
        return self.soft, self.hard


def cards_in(terrain: Terrain) -> int:
    """How many cards a model draws that stands in or on this terrain. A wall gives cover only to one behind it."""
    return 1 if terrain.kind == "wall" else _cards_behind(terrain)


def _cards_behind(terrain: Terrain) -> int:
    return _CARDS[terrain.cover or _GRADES.get(terrain.kind, "none")]


def _hugs(model: Standing, obstacle: BaseGeometry, height: float) -> bool:
    """Whether a model touches an obstacle that is lower than itself."""
    return model.top > height and gap([model], [Spot(obstacle)]).value <= CONTACT + 1e-9


def _is_high_enough(obstacle: Terrain, ground: float, target_height: float) -> bool:
    return obstacle.height - ground >= target_height / 2 - 1e-9


def _look(shooter: Standing, target: Standing, terrain: tuple[Terrain, ...], grown: float) -> tuple[str | None, int]:
    """What blocks the view, and the target's cards, if all terrain were larger by this much."""
    eye, centre = (np.array([model.place.x, model.place.y]) for model in (shooter, target))
    ends = [centre, *target.outline[:: max(len(target.outline) // 12, 1)]]
    lines, ground = shapely.linestrings([(eye, end) for end in ends]), max(shooter.place.z, target.place.z)
    blocked, blocker, cards = np.zeros(len(ends), bool), None, 1
    for each in terrain:
        if each.kind not in _GRADES and not each.cover:
            continue
        shape = each.shape.buffer(grown) if grown else each.shape
        shooter_inside, target_inside = (bool(shapely.intersects_xy(shape, *at)) for at in (eye, centre))
        if target_inside:
            cards = max(cards, cards_in(each))
        if not each.blocks_sight or shooter_inside or target_inside:
            continue
        crossed = np.asarray(shapely.intersects(shape, lines))
        if not crossed.any():
            continue
        shooter_hugs, target_hugs = (_hugs(model, shape, each.height) for model in (shooter, target))
        if target_hugs and crossed[0]:
            cards = max(cards, _cards_behind(each))
        if not (shooter_hugs or target_hugs) and _is_high_enough(each, ground, target.top - target.z):
            blocked, blocker = blocked | crossed, blocker or each.name
    return blocker if blocked.all() else None, cards


@lru_cache(maxsize=4096)
def sight_of(shooter: Standing, target: Standing, terrain: tuple[Terrain, ...]) -> Sight:
    slip, pieces = math.hypot(shooter.place.error, target.edge_error), (shooter.piece.id, target.piece.id)
    looks = [_look(shooter, target, terrain, grown) for grown in ((0.0, slip, -slip) if slip else (0.0,))]

    def call(kind: str, claim: str, answers: list[bool], evidence: str = "") -> Call:
        finding = Finding(answers[0], len(set(answers)) == 1)
        return Call(f"{kind}:{':'.join(pieces)}", claim, "K11", finding, pieces, kind == "sight", evidence)

    name, blocker = target.piece.name, next((blocker for blocker, _ in looks if blocker), None)
    return Sight(
        call(
            "sight",
            f"{shooter.piece.name} sees {name}",
            [not by for by, _ in looks],
            f"{blocker} is in the way." if blocker else "",
        ),
        call("soft", f"{name} has cover", [cards >= 2 for _, cards in looks]),
        call("hard", f"{name} has hard cover", [cards >= 3 for _, cards in looks]),
        blocker,
    )


def area_in_sight(looker: Standing, table: Table) -> BaseGeometry:
    """Where a model would see the middle of another like itself."""
    eye, height = (looker.place.x, looker.place.y), looker.top - looker.z
    obstacles = [each for each in table.terrain if each.blocks_sight and not each.holds(*eye)]
    obstacles = [each for each in obstacles if not _hugs(looker, each.shape, each.height)]

    def shadows_at(level: float) -> list[BaseGeometry]:
        hugging = CONTACT + looker.piece.base.reach
        return [
            shadow_on_plan(each.shape, eye) - each.shape.buffer(hugging if level + height > each.height else 0)
            for each in obstacles
            if _is_high_enough(each, max(looker.z, level), height)
        ]

    return area_out_of_shadow(table, shadows_at)
