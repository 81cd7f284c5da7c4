"""The deployment phase: two armies set up in strips along the long edges."""

from dataclasses import dataclass
from typing import Any, ClassVar

import shapely

from rules.play.display.marks import Mark
from rules.play.display.questions import Choice, Question
from rules.play.engine.state import Task
from rules.play.engine.step import Step
from rules.play.engine.view import GameView
from rules.play.overrides.close_calls import Places
from rules.table.board import Board
from rules.table.lengths import Point

NEEDS_TWO_SIDES = Question(
    "pick", "This game needs exactly two sides", detail="Start a new game, and give each side some units."
)


@dataclass(frozen=True)
class SettingUp(Task, tag=None):
    """A game's question before the battle, while the armies are put on the table."""

    def zones(self, view: GameView[Any]) -> tuple[Mark, ...]:
        """The areas that the armies go in."""
        return ()

    def starting_places(self, view: GameView[Any]) -> Places:
        """Where the models must stand, if the game says."""
        return {}


def setting_up(view: GameView[Any]) -> SettingUp | None:
    """The task in hand, if the armies are being put on the table."""
    return next((task for task in view.state.stack[-1:] if isinstance(task, SettingUp)), None)


@dataclass(frozen=True)
class Arrival(Task, tag=None):
    """Work by which a `unit` comes on in mid-game. The game itself asks for it to be set down."""

    unit: str


@dataclass(frozen=True)
class Deployment(SettingUp, tag=None):
    """Shades each side's zone, `depth` inches deep, until the players start. A game's `picked` says what follows."""

    depth: ClassVar[float]
    rule: ClassVar[str]

    def run(self, step: Step[Any]) -> Question:
        if len(step.table.sides) != 2:
            return NEEDS_TWO_SIDES
        return Question(
            "move",
            "Deploy the armies",
            detail=self.instructions(step),
            rules=(self.rule,),
            choices=self.choices(step),
            marks=(*self.zones(step), *self.marks(step)),
            warnings=self.warnings(step),
        )

    def zones(self, view: GameView[Any]) -> tuple[Mark, ...]:
        zones = zones_of(view.board, self.depth) if len(view.table.sides) == 2 else {}
        return tuple(
            Mark(
                "zone",
                tuple((x, y) for x, y in zone.exterior.coords),
                text=f"{view.table.side_name(side)}'s zone",
                side=side,
            )
            for side, zone in zones.items()
        )

    def instructions(self, view: GameView[Any]) -> str:
        return "Set up as your scenario says, or in the shaded zones."

    def choices(self, view: GameView[Any]) -> tuple[Choice, ...]:
        """The ways to start the battle."""
        return (Choice("start", "Start the battle"),)

    def marks(self, view: GameView[Any]) -> tuple[Mark, ...]:
        """What to draw besides the zones."""
        return ()

    def warnings(self, view: GameView[Any]) -> tuple[str, ...]:
        """What is unusual about the table or the armies. None of it stops the game."""
        return ()


def deployment_zones(size: Point, depth: float) -> tuple[shapely.Polygon, ...]:
    """Strips along the two long edges, the near or left one first."""
    width, length = size
    if width >= length:
        return shapely.box(0, 0, width, depth), shapely.box(0, length - depth, width, length)
    return shapely.box(0, 0, depth, length), shapely.box(width - depth, 0, width, length)


def zones_of(board: Board, depth: float) -> dict[str, shapely.Polygon]:
    """The zone of each of two sides: the one that its models are nearer to."""
    zones, sides = deployment_zones(board.table.size, depth), board.table.sides

    def distance_outside(order: tuple[shapely.Polygon, ...]) -> float:
        zone = dict(zip(sides, order, strict=True))
        return sum(zone[unit.side].distance(model.core) for unit in board.units for model in board.models(unit))

    return dict(zip(sides, min(zones, zones[::-1], key=distance_outside), strict=True))
