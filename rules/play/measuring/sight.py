"""A game's rule of sight, which every screen and report goes by."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from shapely.geometry.base import BaseGeometry

from rules.play.engine.view import GameView
from rules.table.blockers import views
from rules.table.board import Standing
from rules.table.description import Unit
from rules.table.measures import Finding, at_least
from rules.table.pairs import Pair, Survey, survey
from rules.table.sight import SightLine
from rules.table.viewshed import viewshed


@dataclass(frozen=True)
class SightSurvey(Survey):
    """A survey by a game's rule of sight. `usual` is the one by the usual rule that it was made from."""

    usual: Survey


class SightRule:
    """Who sees whom. The usual rule is a straight line from a model's eye to any part of the target.

    A game that has another overrides `lines`, `area` and `is_usual`.
    """

    def lines(self, view: GameView[Any], lookers: Sequence[Standing], targets: Sequence[Standing]) -> list[SightLine]:
        """Each looker's view of the targets, with the players' answers. A looker that is only supposed has no id."""
        return views(view.board, lookers, [targets])[0]

    def lines_to_enemies(self, view: GameView[Any], unit: Unit) -> dict[str, list[SightLine]]:
        """A unit's `lines` to each of its enemies, by name. Those that go by the usual rule are found in one go."""
        ours, enemies = view.board.models(unit), {e.name: view.board.models(e) for e in view.board.enemies(unit)}
        usual = [name for name in enemies if self.is_usual(view, unit.name, name)]
        found = dict(zip(usual, views(view.board, ours, [enemies[name] for name in usual]), strict=True))
        return found | {name: self.lines(view, ours, theirs) for name, theirs in enemies.items() if name not in found}

    def unit_sees(
        self, view: GameView[Any], unit: Unit, enemy: Unit, lines: Sequence[SightLine]
    ) -> tuple[Finding, str]:
        """Whether a unit with these lines sees an enemy, and anything that the game adds to that."""
        return at_least(1, (line.sees for line in lines)), ""

    def area(self, view: GameView[Any], looker: Standing) -> BaseGeometry:
        """Where a model would see another as tall as itself."""
        return viewshed(view.board, looker, looker.top - looker.z)

    def is_usual(self, view: GameView[Any], unit: str, enemy: str) -> bool:
        """Whether this unit's view of that one goes by the usual rule, which is quick to survey."""
        return True

    def survey(self, view: GameView[Any], earlier: SightSurvey | None = None) -> SightSurvey:
        """Every ordered pair of opposing units. What has not changed since `earlier` is not measured again."""

        def ruled(pair: Pair) -> Pair:
            if self.is_usual(view, pair.unit, pair.enemy):
                return pair
            ours, theirs = (view.board.models(view.table.unit[name]) for name in (pair.unit, pair.enemy))
            return replace(pair, can_see=sum(line.sees.measured for line in self.lines(view, ours, theirs)))

        usual = survey(view.board, earlier.usual if earlier else None)
        return SightSurvey(view.board, tuple(map(ruled, usual.pairs)), usual)


def whole_unit(view: GameView[Any], models: Sequence[Standing]) -> Unit | None:
    """The unit that these models are all of, if there is one."""
    unit = view.table.unit_of.get(models[0].piece.id) if models else None
    return unit if unit and len(models) == len(view.board.models(unit)) else None


def as_settled(line: SightLine, sees: bool) -> SightLine:
    """A line as the players have called it."""
    return replace(line, sees=Finding(sees), blocked_by=() if sees else line.blocked_by)
