"""Who sees whom, in three dimensions.

A model's eye is above its base's centre, at its height. It sees a target if a straight line reaches any point of
it. Terrain rises from the table with no overhang, so only the rim of the target's top needs trying.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from rules.table.bases import Base, Points, turned
from rules.table.board import Standing
from rules.table.lengths import Point
from rules.table.measures import Finding
from rules.table.solids import Flags, Indices, Solids, passes_through
from rules.table.terrain import Terrain

__all__ = ["NUDGES", "RIM_STEP", "Flags", "Indices", "SightLine", "Sights", "passes_through", "sees", "sight_lines"]

RIM_STEP = 0.1  # inches between the points tried along a target's rim
_SLACK = 1e-6  # inches
# These bound memory: lines times solids at a time, and then tries of a point on a rim against a solid.
_BATCH, _RIM_BATCH = 500_000, 20_000
# Six nudges whose hexagon holds the whole circle of error.
NUDGES = np.array([(np.cos(a), np.sin(a)) for a in np.arange(6) * np.pi / 3]) / np.cos(np.pi / 6)
_AS_MEASURED = np.zeros((1, 2))
_SQUARE = np.array([(1.0, 1), (-1, -1), (1, -1), (-1, 1)])  # opposite corners, two and two


@dataclass(frozen=True)
class SightLine:
    """One model's view of a unit: a line that reaches it, or the line to its nearest model and what stops that."""

    model: str
    sees: Finding
    start: Point
    end: Point
    blocked_by: tuple[str, ...]


@lru_cache(maxsize=256)
def _rim(base: Base) -> Points:
    edge = shapely.LinearRing(base.outline(0, 0, 0))
    if base.shape == "rect":
        return shapely.get_coordinates(edge.segmentize(RIM_STEP))[:-1]
    return shapely.get_coordinates(shapely.line_interpolate_point(edge, np.arange(0, edge.length, RIM_STEP)))


@lru_cache(maxsize=2048)
def _turned_rim(base: Base, heading: float) -> tuple[Points, Points]:
    """The points of a base's rim about its centre, and the corners of a box just around them."""
    box = _SQUARE * (base.depth / 2 + _SLACK, base.width / 2 + _SLACK)
    rim, box = (np.vstack([turned(each, heading).T, np.zeros(len(each))]) for each in (_rim(base), box))
    return rim, box


def _runs(starts: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """Runs of numbers, each so many from its start, laid end to end: the run that each is in, and the numbers."""
    run = np.repeat(np.arange(len(counts)), counts)
    return run, np.arange(len(run)) + (starts - np.cumsum(counts) + counts)[run]


@dataclass(frozen=True)
class _Lines:
    """Lines from an eye to the middle of a target's top, each for one view. A view's nearest target comes last.

    Each `line` is paired with a `solid` that may stand between that eye and that target.
    """

    view: Indices
    target: Indices
    eyes: Points
    tops: Points
    line: Indices
    solid: Indices


class Sights:
    """Some models looking at some units, past some solids. A view is one model's of one unit, by their numbers.

    `ignored` has the solids (columns) that do not count for each looker, and those that do not for each unit.
    """

    def __init__(
        self,
        lookers: Sequence[Standing],
        units: Sequence[Sequence[Standing]],
        solids: Solids,
        ignored: tuple[Flags, Flags] | None = None,
    ) -> None:
        targets = [model for unit in units for model in unit]
        self._lookers, self._solids, self._ignored = lookers, solids, ignored
        self._unit_size = np.array([len(unit) for unit in units])
        self._unit_start = np.cumsum(self._unit_size) - self._unit_size
        self._eyes, self._tops = (
            np.array([(m.place.x, m.place.y, m.top) for m in models], float).T.copy() for models in (lookers, targets)
        )
        self._errors = np.array([m.place.error for m in lookers]), np.array([m.edge_error for m in targets])
        self._reach = np.array([m.piece.base.reach for m in targets])
        rims, boxes = zip(*(_turned_rim(m.piece.base, m.place.heading) for m in targets), strict=True)
        self._rims, self._boxes = np.concatenate(rims, axis=1), np.array(boxes).transpose(2, 1, 0).copy()
        self._rim_size = np.array([rim.shape[1] for rim in rims])
        self._rim_start = np.cumsum(self._rim_size) - self._rim_size

    def look(self, lookers: Indices, units: Indices, nudges: Points = _AS_MEASURED) -> Points:
        """Find, for each nudge and view, a point (x, y, z) of the unit that the model sees, or NaN.

        A nudge moves every model by a share of its own error.
        """
        seen = np.full((len(nudges), len(lookers), 3), np.nan)
        for batch in self._batches(len(lookers), max(len(self._solids), 10 * len(nudges))):
            lines = self._lines(lookers[batch], units[batch], nudges)
            seen[:, batch] = self._seen(lines, seen[:, batch, 0].size).reshape(len(nudges), -1, 3)
        return seen

    def may_be_hidden_by(self, lookers: Indices, units: Indices, solids: Solids) -> Flags:
        """Whether any of these other solids is near and high enough to stop some line of each view."""
        found = np.zeros(len(lookers), bool)
        for batch in self._batches(len(lookers), max(len(solids), 10)) if solids else ():
            view, target = _runs(self._unit_start[units[batch]], self._unit_size[units[batch]])
            eyes, tops = self._eyes.take(lookers[batch][view], axis=1), self._tops.take(target, axis=1)
            found[batch][view[solids.near(eyes, tops, self._reach[target])[0]]] = True
        return found

    def is_stopped_by(self, lookers: Indices, points: Points, solids: Solids) -> Flags:
        """Whether any of these other solids stops the line from each model's eye to a point (x, y, z)."""
        found = np.zeros(len(lookers), bool)
        for batch in self._batches(len(lookers), len(solids)) if solids else ():
            eyes, ends = self._eyes.take(lookers[batch], axis=1), points[batch].T
            line, solid = solids.near(eyes, ends, np.zeros(eyes.shape[1]))
            found[batch][line[solids.stop(eyes[:, line], ends[:, line], solid)]] = True
        return found

    def sight_lines(self) -> list[list[SightLine]]:
        """Each model's view of each unit, in a list for each unit."""
        if not self._unit_size.all():
            raise ValueError("A unit with no models cannot be looked at.")
        count = len(self._lookers)
        units, lookers = np.divmod(np.arange(count * len(self._unit_size)), count)
        points = self.look(lookers, units, np.vstack([_AS_MEASURED, NUDGES]))
        views = ~np.isnan(points[..., 0])
        ends, hidden = points[0, :, :2], np.flatnonzero(~views[0])
        ends[hidden], names = self._in_the_way(lookers[hidden], units[hidden])
        blocked_by = dict(zip(hidden.tolist(), names, strict=True))
        findings = map(Finding, views[0].tolist(), (views == views[0]).all(axis=0).tolist())
        models = [*self._lookers] * len(self._unit_size)
        lines = [
            SightLine(model.piece.id, finding, (model.place.x, model.place.y), (x, y), blocked_by.get(view, ()))
            for view, (model, finding, (x, y)) in enumerate(zip(models, findings, ends.tolist(), strict=True))
        ]
        return [lines[first : first + count] for first in range(0, len(lines), count)]

    def _batches(self, views: int, work_a_line: int) -> list[slice]:
        size = max(_BATCH // (work_a_line * int(self._unit_size.max())), 1)
        return [slice(first, first + size) for first in range(0, views, size)]

    def _targets(self, lookers: Indices, units: Indices) -> tuple[Indices, Indices]:
        """Each view with each of its targets, the nearest last."""
        view, target = _runs(self._unit_start[units], self._unit_size[units])
        dx, dy = self._tops[:2].take(target, axis=1) - self._eyes[:2].take(lookers[view], axis=1)
        return view, target[np.lexsort((-target, -np.sqrt(dx * dx + dy * dy), view))]

    def _lines(self, lookers: Indices, units: Indices, nudges: Points) -> _Lines:
        """The lines of these views, and then the same again for each further nudge."""
        view, target = self._targets(lookers, units)
        looker = lookers[view]
        eyes, tops = self._eyes.take(looker, axis=1), self._tops.take(target, axis=1)
        errors = self._errors[0][looker], self._errors[1][target]
        margins = self._reach[target] + np.maximum(*errors) * np.hypot(*nudges.T).max()
        line, solid = self._counted(looker, units[view], *self._solids.near(eyes, tops, margins))
        shifts, copies = np.vstack([nudges.T, np.zeros(len(nudges))])[..., None], np.arange(len(nudges))[:, None]
        eyes, tops = (
            (at[:, None] + error * shifts).reshape(3, -1) for at, error in zip((eyes, tops), errors, strict=True)
        )
        line, solid = self._past_ruins(eyes, tops, (line + copies * len(view)).ravel(), np.tile(solid, len(nudges)))
        return _Lines((view + copies * len(lookers)).ravel(), np.tile(target, len(nudges)), eyes, tops, line, solid)

    def _counted(self, looker: Indices, unit: Indices, line: Indices, solid: Indices) -> tuple[Indices, Indices]:
        """These pairs of a line and a solid, less those in which the solid is ignored."""
        if not self._ignored:
            return line, solid
        kept = ~(self._ignored[0][looker[line], solid] | self._ignored[1][unit[line], solid])
        return line[kept], solid[kept]

    def _past_ruins(self, eyes: Points, tops: Points, line: Indices, solid: Indices) -> tuple[Indices, Indices]:
        """These pairs, less those in which a model stands in the solid and it is a ruin."""
        if not len(ruins := np.flatnonzero(self._solids.is_ruin[solid])):
            return line, solid
        kept = np.ones(len(line), bool)
        for centres in (eyes, tops):
            kept[ruins] &= ~self._solids.hold(centres[:, line[ruins]], solid[ruins])
        return line[kept], solid[kept]

    def _seen(self, lines: _Lines, views: int) -> Points:
        """The point that each view sees: the nearest middle, or else a point on the nearest rim, or else NaN."""
        seen, clear = np.full((views, 3), np.nan), np.ones(len(lines.view), bool)
        # Most views are settled by the line to a model's middle. Only the rest need its rim.
        eyes, tops = lines.eyes.take(lines.line, axis=1), lines.tops.take(lines.line, axis=1)
        stops = self._solids.stop(eyes, tops, lines.solid)
        clear[lines.line[stops]] = False
        seen[lines.view[clear]] = lines.tops.T[clear]
        if not (is_left := np.isnan(seen[lines.view, 0])).any():
            return seen
        is_left[self._walled_off(lines, stops & is_left[lines.line])] = False
        left = np.flatnonzero(is_left)[::-1]
        # Each view's nearest target goes first, and often spares the others.
        rank = np.arange(len(left)) - np.searchsorted(-lines.view[left], -lines.view[left])
        left = left[np.argsort(rank, kind="stable")]
        tries = np.bincount(lines.line, minlength=len(clear)) * self._rim_size[lines.target]
        while len(left):
            now, left = np.split(left, [np.searchsorted(np.cumsum(tries[left]), _RIM_BATCH) + 1])
            line, points = self._clear_rims(lines, now[::-1], stops)
            seen[lines.view[line]] = points.T
            left = left[np.isnan(seen[lines.view[left], 0])]
        return seen

    def _walled_off(self, lines: _Lines, pairs: Flags) -> Indices:
        """Find the lines whose target is wholly hidden by the solid in one of these pairs.

        A convex solid casts a convex shadow, so one that hides a box around a rim hides the whole rim.
        """
        pairs = pairs & self._solids.is_convex[lines.solid]
        line, solid = lines.line[pairs], lines.solid[pairs]
        for corners in self._boxes.reshape(2, 2, 3, -1) if len(line) else ():
            ends = np.hstack(list(lines.tops.take(line, axis=1) + corners.take(lines.target[line], axis=2)))
            stops = self._solids.stop(lines.eyes.take(np.tile(line, 2), axis=1), ends, np.tile(solid, 2))
            both = stops.reshape(2, -1).all(axis=0)
            line, solid = line[both], solid[both]
        return np.asarray(line)

    def _clear_rims(self, lines: _Lines, chosen: Indices, stops_middle: Flags) -> tuple[Indices, Points]:
        """The points that are seen on the rims of these lines' targets, each with its line."""
        sizes = self._rim_size[lines.target[chosen]]
        run, on_rim = _runs(self._rim_start[lines.target[chosen]], sizes)
        line = chosen[run]
        ends = lines.tops.take(line, axis=1) + self._rims.take(on_rim, axis=1)
        first, clear = np.full(len(lines.view), -1), np.ones(len(line), bool)
        first[chosen] = np.cumsum(sizes) - sizes
        # What hides a middle hides most of its rim, and leaves few points to try against the other solids.
        for pairs in (stops_middle, ~stops_middle):
            pair = np.flatnonzero(pairs & (first[lines.line] >= 0))
            run, point = _runs(first[lines.line[pair]], self._rim_size[lines.target[lines.line[pair]]])
            solid, point = lines.solid[pair][run[clear[point]]], point[clear[point]]
            stops = self._solids.stop(lines.eyes.take(line[point], axis=1), ends.take(point, axis=1), solid)
            clear[point[stops]] = False
        return line[clear], ends[:, clear]

    def _in_the_way(self, lookers: Indices, units: Indices) -> tuple[Points, list[tuple[str, ...]]]:
        """The (x, y) of each view's nearest target, and what stands in the way of its middle, the nearest first."""
        if not len(lookers):
            return np.empty((0, 2)), []
        target = self._targets(lookers, units)[1][np.cumsum(self._unit_size[units]) - 1]
        eyes, tops = self._eyes.take(lookers, axis=1), self._tops.take(target, axis=1)
        near = self._solids.near(eyes, tops, np.zeros(len(lookers)))
        line, solid = self._past_ruins(eyes, tops, *self._counted(lookers, units, *near))
        stops = self._solids.stop(eyes[:, line], tops[:, line], solid)
        line, blockers = line[stops], [self._solids.terrain[n] for n in solid[stops]]
        distances = shapely.distance(np.array([b.shape for b in blockers], object), shapely.points(eyes[:2, line].T))
        names: list[list[str]] = [[] for _ in lookers]
        for _, name, view in sorted(zip(distances.tolist(), (b.name for b in blockers), line.tolist(), strict=True)):
            names[view].append(name)
        return tops[:2].T, list(map(tuple, names))


def sees(lookers: Sequence[Standing], units: Sequence[Sequence[Standing]], terrain: Sequence[Terrain]) -> Flags:
    """Whether each model (a row) sees each unit (a column), as measured."""
    if not (lookers and units):
        return np.zeros((len(lookers), len(units)), bool)
    sights = Sights(lookers, units, Solids([each for each in terrain if each.blocks_sight]))
    points = sights.look(*np.divmod(np.arange(len(lookers) * len(units)), len(units)))
    return ~np.isnan(points[0, :, 0]).reshape(len(lookers), len(units))


def sight_lines(
    lookers: Sequence[Standing], units: Sequence[Sequence[Standing]], terrain: Sequence[Terrain]
) -> list[list[SightLine]]:
    """Each model's view of each unit, in a list for each unit.

    A view is a close call if moving the models by their errors flips it.
    """
    if not (lookers and units):
        return [[] for _ in units]
    return Sights(lookers, units, Solids([each for each in terrain if each.blocks_sight])).sight_lines()
