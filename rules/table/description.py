"""What is on the table, as its file describes it. Editing any of it makes a new `Table`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import shapely

from rules.table.bases import Base, Mount, turned
from rules.table.fields import Value
from rules.table.lengths import MM, Point
from rules.table.positions import Place, Position, Positions
from rules.table.rule_set.goals import Goals
from rules.table.rule_set.rule_set import RuleSet
from rules.table.rule_set.scoring import Caps, RisingCounter, ScoringLine
from rules.table.rule_set.stats import Weapon
from rules.table.terrain import STOOD_ON, Terrain
from rules.table.words import SIDE_PLACES as SIDE_PLACES
from rules.table.words import capital, plain


@dataclass(frozen=True)
class Anchor:
    """A flat tag at a known place, from which the camera's pose is found."""

    tag: int
    at: Point
    size: float = 48 * MM
    heading: float = 90.0


@dataclass(frozen=True)
class Piece:
    """Anything with a base. Its id outlasts any change of tag, and a model's outlasts a change of its unit's name."""

    id: str
    name: str
    tag: int | None
    base: Base
    mount: Mount


@dataclass(frozen=True)
class Model(Piece):
    """One miniature of a unit, with its height and its game's profile.

    A `bare` one has no tag, and the camera follows its base. Any other with no tag is placed by hand.
    """

    height: float
    profile: Mapping[str, Value] = field(default_factory=dict, hash=False)
    bare: bool = False
    stats: Mapping[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Objective(Piece):
    """A marker that the sides fight over.

    It is tracked by its tag, or fixed `at` a place. A mission says where a tagged one `goes_at`, and its `points`.
    """

    at: Point | None = None
    goes_at: Point | None = None
    points: int | None = None


@dataclass(frozen=True)
class Prop(Piece):
    """A tagged piece that takes no part in a game, and may be left in its box."""


@dataclass(frozen=True)
class Pointer(Prop):
    """A paper arrow. Its place is its tip."""

    @classmethod
    def numbered(cls, number: int, tag: int) -> "Pointer":
        tip, mount = Base("round", 0.2 * MM, 0.2 * MM), Mount(20 * MM, 0.3 * MM, (-26 * MM, 0.0))
        return cls(f"pointer:{number}", f"Pointer {number}", tag, tip, mount)


@dataclass(frozen=True)
class Landmark(Prop):
    """The tag on a piece of terrain, which has its stated outline when the tag lies at `drawn`."""

    terrain: Terrain
    drawn: Place

    def terrain_at(self, place: Place) -> Terrain:
        corners = turned(
            np.subtract(self.terrain.outline, (self.drawn.x, self.drawn.y)), place.heading - self.drawn.heading
        )
        return replace(self.terrain, outline=tuple((x + place.x, y + place.y) for x, y in corners.tolist()))


@dataclass(frozen=True)
class Unit:
    """A group of models on one side.

    An `approximate` unit has one tag for all its `strength`, and one model whose base is its whole footprint.
    """

    name: str
    side: str
    models: tuple[Model, ...]
    profile: Mapping[str, Value] = field(default_factory=dict, hash=False)
    approximate: bool = False
    strength: int = 1
    weapons: tuple[Weapon, ...] = field(default=(), hash=False)


@dataclass(frozen=True)
class CameraNotes:
    """The players' notes on their camera. `lens` is a path, relative to the table file."""

    lens: str | None = None
    model: str | None = None
    height: float | None = None


@dataclass(frozen=True)
class ControlRule:
    """The rule for who holds an objective in free play.

    It may be `contested` by any enemy that is near. A model may need `sight` of a marker, and to stand no more than
    a `vertical` distance above or below it.
    """

    range: float = 6.0
    measured_from: Literal["centre", "edge"] = "centre"
    count: Literal["units", "models", "value"] = "units"
    sticky: bool = False
    contested: bool = False
    sight: bool = False
    vertical: float | None = None


@dataclass(frozen=True)
class Zone:
    """An area that is only `marked`, or `held` like an objective, or where `casualties` are put.

    One with a `side`, which is one of `SIDE_PLACES`, is that side's deployment zone.
    """

    name: str
    outline: tuple[Point, ...]
    use: Literal["marked", "held", "casualties"] = "marked"
    wholly: bool = False
    points: int | None = None
    side: str | None = None

    @property
    def id(self) -> str:
        return f"zone:{self.name}"

    @cached_property
    def shape(self) -> shapely.Polygon:
        return shapely.Polygon(self.outline)


@dataclass(frozen=True)
class Mission:
    """The length and scoring of a free game.

    An objective is worth `points` whenever it is `scored`. With 0 `rounds` it has no end. `clock` is minutes.
    `lines` take the place of that one way to score. In the `last_round`, the `second` side or `both` may score at the
    turn's end what is otherwise scored earlier in it.
    """

    rounds: int = 0
    points: int = 1
    scored: Literal["turn", "round", "game", "turn start", "phase"] = "turn"
    from_round: int = 1
    counters: tuple[str, ...] = ()
    clock: int = 0
    phase: str | None = None
    until_round: int | None = None
    last_round: Literal["same", "second", "both"] = "same"
    lines: Sequence[ScoringLine] = field(default=(), hash=False)
    caps: Caps = field(default_factory=Caps, hash=False)
    rising: Sequence[RisingCounter] = field(default=(), hash=False)

    @cached_property
    def scoring_lines(self) -> tuple[ScoringLine, ...]:
        """Every way to score, each filled in from the mission's own keys."""
        usual = {key: getattr(self, key) for key in ("points", "scored", "phase", "from_round", "until_round")}
        return tuple(
            line.model_copy(update={key: value for key, value in usual.items() if getattr(line, key) is None})
            for line in self.lines or [ScoringLine()]
        )


@dataclass(frozen=True)
class Measuring:
    """The measuring rules of a free game. Distances are level unless they are `straight`."""

    straight: bool = False
    models_block_sight: bool = False


@dataclass(frozen=True)
class Table:
    """Everything that a table file describes: the ground, the pieces and the game's settings."""

    size: Point
    anchors: tuple[Anchor, ...]
    units: tuple[Unit, ...] = ()
    objectives: tuple[Objective, ...] = ()
    terrain: tuple[Terrain, ...] = ()
    game: str = "free"
    dictionary: str = "DICT_4X4_250"
    camera: CameraNotes = CameraNotes()
    control: ControlRule = ControlRule()
    landmarks: tuple[Landmark, ...] = ()
    lists: Mapping[str, tuple[Mapping[str, Value], ...]] = field(default_factory=dict, hash=False)
    pointers: tuple[Pointer, ...] = ()
    zones: tuple[Zone, ...] = ()
    mission: Mission = Mission()
    measuring: Measuring = Measuring()
    typed_sides: Mapping[str, str] = field(default_factory=dict, compare=False)
    rules: RuleSet = field(default_factory=RuleSet, hash=False)
    side_goals: Goals = field(default_factory=Goals, hash=False)

    @cached_property
    def sides(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(unit.side for unit in self.units))

    def side_name(self, side: str | None) -> str:
        """A side as players read it. Its name keeps the case that was typed, unless that was all in lower case."""
        return capital(self.typed_sides.get(side or "", side or ""))

    def side_of(self, zone: Zone) -> str | None:
        """The side that deploys in a zone, if the table has such a side."""
        return dict(zip(SIDE_PLACES, self.sides, strict=False)).get(zone.side or "")

    def place_of(self, side: str) -> str | None:
        """Which of `SIDE_PLACES` a side has among the units."""
        return dict(zip(self.sides, SIDE_PLACES, strict=False)).get(side)

    def side_called(self, word: str) -> str | None:
        """The side that a mission means by its place, such as `first`, or else by its name."""
        known = {plain(side): side for side in self.sides} | dict(zip(SIDE_PLACES, self.sides, strict=False))
        return known.get(plain(word))

    def zones_of(self, side: str) -> tuple[Zone, ...]:
        """A side's deployment zones."""
        return tuple(zone for zone in self.zones if self.side_of(zone) == side)

    @cached_property
    def areas(self) -> tuple[Zone, ...]:
        """The zones, and one that is held for each piece of terrain that is an objective."""
        return (*self.zones, *(Zone(each.name, each.outline, "held") for each in self.terrain if each.objective))

    @cached_property
    def pieces(self) -> Mapping[str, Piece]:
        """Objectives, models and props, by id."""
        models = (model for unit in self.units for model in unit.models)
        return {piece.id: piece for piece in (*self.objectives, *models, *self.landmarks, *self.pointers)}

    @cached_property
    def movable(self) -> tuple[Piece, ...]:
        """The pieces that can have a position: all but the objectives that the table file fixes in place."""
        fixed = {objective.id for objective in self.objectives if objective.tag is None and objective.at}
        return tuple(piece for piece in self.pieces.values() if piece.id not in fixed)

    @cached_property
    def tagged(self) -> Mapping[int, Piece]:
        return {piece.tag: piece for piece in self.pieces.values() if piece.tag is not None}

    @cached_property
    def bare_units(self) -> tuple[Unit, ...]:
        """The units with models that the camera follows by their bases."""
        return tuple(unit for unit in self.units if any(model.bare for model in unit.models))

    @cached_property
    def unit(self) -> Mapping[str, Unit]:
        return {unit.name: unit for unit in self.units}

    @cached_property
    def unit_of(self) -> Mapping[str, Unit]:
        """Each model's unit, by the model's id."""
        return {model.id: unit for unit in self.units for model in unit.models}

    def group_name(self, piece: str) -> str:
        """The name that players give a piece when any model of its unit would do."""
        name = self.unit_of[piece].name if piece in self.unit_of else self.pieces[piece].name
        return f"objective {name}" if isinstance(self.pieces[piece], Objective) else name

    def arranged(self, positions: Positions) -> "Table":
        """The table with each tagged piece of terrain where its tag is. One whose tag is missing is left out."""
        if not self.landmarks:
            return self
        places = tuple(positions.get(landmark.id, Position()).place for landmark in self.landmarks)
        if not (table := self._arranged.get(places)):
            moved = (each.terrain_at(place) for each, place in zip(self.landmarks, places, strict=True) if place)
            self._arranged.clear()
            table = self._arranged[places] = replace(
                self, terrain=(*(t for t in self.terrain if t.tag is None), *moved)
            )
        return table

    @cached_property
    def _arranged(self) -> dict[tuple[Place | None, ...], "Table"]:
        return {}

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x <= self.size[0] and 0 <= y <= self.size[1]

    def ground_at(self, x: float, y: float) -> float:
        """The height that a base centred here stands at."""
        return max((t.height for t in self.terrain if t.kind in STOOD_ON and t.holds(x, y)), default=0.0)


def standard_anchors(size: Point) -> tuple[Anchor, ...]:
    """Tags 0 to 7 at the corners and the middles of the edges, in rows from the near left."""
    xs, ys = ((50 * MM, length / 2, length - 50 * MM) for length in size)
    places = [(x, y) for y in ys for x in xs if (x, y) != (xs[1], ys[1])]
    return tuple(Anchor(tag, place) for tag, place in enumerate(places))
