"""The table's layout as the pages get it: all that changes only when the table file does."""

from dataclasses import dataclass

from pi_app.tables.colours import MAT, TERRAIN, side_styles
from pi_app.tables.missions.slips import scoring_warnings
from rules.table.bases import Base
from rules.table.description import Model, Piece, Pointer, Table
from rules.table.lengths import Point
from web.views.profiles import ProfileView, profiles_of


@dataclass(frozen=True)
class SideView:
    """A side, and how it is drawn."""

    name: str
    label: str
    colour: str
    sign: str
    hollow: bool


@dataclass(frozen=True)
class TerrainView:
    """A piece of terrain, as the map draws it."""

    name: str
    kind: str
    height: float
    floors: tuple[float, ...]
    outline: tuple[Point, ...]
    colour: str


@dataclass(frozen=True)
class ZoneView:
    """A zone, as the map draws it, and the `side` that deploys in it."""

    id: str
    name: str
    use: str
    outline: tuple[Point, ...]
    side: str | None


@dataclass(frozen=True)
class UnitView:
    """A unit, with the ids of its models."""

    name: str
    side: str
    models: list[str]
    approximate: bool
    profiles: list[ProfileView]


@dataclass(frozen=True)
class PieceView:
    """A piece's fixed facts, such as its name and base."""

    id: str
    name: str
    tag: int | None
    base: Base
    pointer: bool
    unit: str | None
    bare: bool


@dataclass(frozen=True)
class LayoutView:
    """The stream's `layout` topic."""

    size: Point
    mat: str
    sides: list[SideView]
    terrain: list[TerrainView]
    zones: list[ZoneView]
    units: list[UnitView]
    pieces: list[PieceView]
    models_act_singly: bool


@dataclass(frozen=True)
class MarkerView:
    """An objective, `at` the place that the mission gives it."""

    name: str
    at: Point | None


@dataclass(frozen=True)
class MissionPreview(LayoutView):
    """A layout with its mission's markers, how far control reaches from them, and what looks like a slip."""

    markers: list[MarkerView]
    reach: float
    warnings: list[str]
    phases: tuple[str, ...]  # at whose ends the mission may score


def layout_view(table: Table) -> LayoutView:
    styles = side_styles(table.sides)
    return LayoutView(
        size=table.size,
        mat=MAT,
        sides=[
            SideView(side, table.side_name(side), each.colour, each.sign, each.hollow) for side, each in styles.items()
        ],
        terrain=[TerrainView(t.name, t.kind, t.height, t.floors, t.outline, TERRAIN[t.kind]) for t in table.terrain],
        zones=[ZoneView(zone.id, zone.name, zone.use, zone.outline, table.side_of(zone)) for zone in table.areas],
        units=[
            UnitView(u.name, u.side, [model.id for model in u.models], u.approximate, profiles_of(table, u))
            for u in table.units
        ],
        pieces=[_piece_view(table, piece) for piece in table.pieces.values()],
        models_act_singly=table.rules.order.by == "models",
    )


def mission_preview(table: Table) -> MissionPreview:
    markers = [MarkerView(objective.name, objective.at or objective.goes_at) for objective in table.objectives]
    warnings = list(scoring_warnings(table))
    return MissionPreview(
        **vars(layout_view(table)),
        markers=markers,
        reach=table.control.range,
        warnings=warnings,
        phases=table.rules.order.phases,
    )


def _piece_view(table: Table, piece: Piece) -> PieceView:
    unit = table.unit_of[piece.id].name if piece.id in table.unit_of else None
    bare = isinstance(piece, Model) and piece.bare
    return PieceView(piece.id, piece.name, piece.tag, piece.base, isinstance(piece, Pointer), unit, bare)
