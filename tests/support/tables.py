"""Tables and boards, written in a line or two."""

from dataclasses import replace

from rules.table.bases import Mount, parse_base
from rules.table.board import Board, Standing
from rules.table.description import Model, Objective, Table, Unit, standard_anchors
from rules.table.lengths import MM
from rules.table.positions import Place, Position, State
from rules.table.terrain import Terrain


def model(x, y, base="1in", height=1.2, heading=90.0, z=0.0, error=0.0):
    piece = Model(f"at {x},{y}", "a model", None, parse_base(base), Mount(12 * MM, height), height)
    return Standing(piece, Place(x, y, z, heading, error))


def block(kind, left, near, right, far, height=0.0, name=None, floors=()):
    return Terrain(name or kind, kind, ((left, near), (right, near), (right, far), (left, far)), height, floors)


class Layout:
    """Add units and objectives with their places, and read off the table and the positions."""

    def __init__(self, *terrain, size=(48.0, 48.0), error=0.0, **settings):
        self.terrain, self.size, self.error, self.settings = terrain, size, error, settings
        self.units, self.objectives, self.places = [], [], {}

    def unit(self, name, side, *spots, base="1in", height=1.2, heading=90.0, mount=None, **profile):
        mount = mount or Mount(12 * MM, height + 8 * MM)
        models = [
            Model(f"model:{name}:{n}", f"{name} #{n}", self._tag(n), parse_base(base), mount, height, profile)
            for n in range(1, len(spots) + 1)
        ]
        self.units.append(Unit(name, side, tuple(models), profile))
        return self.move(name, *spots, heading=heading)

    def profile(self, model, **profile):
        """Of one model, by a name such as `A #2`."""
        for n, unit in enumerate(self.units):
            models = [replace(m, profile=m.profile | profile) if m.name == model else m for m in unit.models]
            self.units[n] = replace(unit, models=tuple(models))
        return self

    def objective(self, name, x, y):
        marker = Objective(f"objective:{name}", name, self._tag(1), parse_base("40mm"), Mount(20 * MM, 2 * MM))
        self.objectives.append(marker)
        self.places[marker.id] = Place(x, y, self.table.ground_at(x, y), error=self.error)
        return self

    def move(self, name, *spots, heading=None):
        for n, (x, y) in enumerate(spots, 1):
            facing = self.places[f"model:{name}:{n}"].heading if heading is None else heading
            self.places[f"model:{name}:{n}"] = Place(x, y, self.table.ground_at(x, y), facing, self.error)
        return self

    def lift(self, name):
        self.places = {piece: place for piece, place in self.places.items() if not piece.startswith(f"model:{name}:")}
        return self

    def _tag(self, n):
        return 19 + n + len(self.objectives) + sum(len(unit.models) for unit in self.units)

    @property
    def table(self):
        pieces = tuple(self.units), tuple(self.objectives), self.terrain
        return Table(self.size, standard_anchors(self.size), *pieces, **self.settings)

    @property
    def positions(self):
        seen = {piece: Position(State.SEEN, place) for piece, place in self.places.items()}
        return {piece: seen.get(piece, Position()) for piece in self.table.pieces}

    @property
    def board(self):
        return Board(self.table, self.positions)
