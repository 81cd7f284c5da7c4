"""Reading the tags that a table lists, at the sizes that the camera's pose says they must have."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from calibration.lens import Array
from calibration.pose import Pose
from rules.table.description import Table
from rules.table.positions import Sighting
from rules.table.terrain import STOOD_ON
from vision.frames import Picture
from vision.overhead import Region
from vision.tags.codebook import cells_across
from vision.tags.matching import Matches, match, refine
from vision.tags.patches import Squares, is_unevenly_lit
from vision.tags.rings import find_rings

_SIZE_STEP = 1.17  # the ring search copes with sizes this far apart
_SIZE_SLACK = 1.12
_FEWEST_PIXELS_A_CELL = 1.0
_BATCH = 400


@dataclass(frozen=True, eq=False)
class Reading:
    """A tag as it shows on the table's plane. The columns of `axes` are one cell right and one cell down."""

    tag: int
    centre: Array
    axes: Array
    fit: float = 1.0

    @cached_property
    def cell(self) -> float:
        return math.sqrt(abs(self.axes[0, 0] * self.axes[1, 1] - self.axes[0, 1] * self.axes[1, 0]))

    @property
    def heading(self) -> float:
        (right_x, down_x), (right_y, down_y) = self.axes
        return math.degrees(math.atan2(right_x - down_y, -right_y - down_x)) % 360

    def is_near(self, other: "Reading") -> bool:
        """Whether the two can only be the same piece of paper."""
        return self.tag == other.tag and self.overlaps(other)

    def overlaps(self, other: "Reading") -> bool:
        return math.dist(self.centre, other.centre) < 3 * self.cell


def squares_of(readings: Sequence[Reading]) -> Squares:
    return Squares(np.array([r.centre for r in readings]), np.array([r.axes for r in readings]))


class TagReader:
    """After a search, `nearly` holds guesses at the tags that were too noisy to read."""

    def __init__(self, table: Table, pose: Pose) -> None:
        self._table, self._pose, self.camera = table, pose, pose.camera
        self.cells = cells_across(table.dictionary)
        self.nearly: list[Reading] = []
        levels = {
            0.0,
            *(t.height for t in table.terrain if t.kind in STOOD_ON),
            *(f for t in table.terrain for f in t.floors),
        }
        # A raised tag is nearer the camera, so it shows larger on the table's plane.
        self._cell_sizes = {
            tag: [piece.mount.size / self.cells * self._enlargement(level + piece.mount.height) for level in levels]
            for tag, piece in table.tagged.items()
        }
        self._tallest = max(levels) + max((piece.mount.height for piece in table.tagged.values()), default=0.0)

    def _enlargement(self, height: float) -> float:
        return 1 / max(1 - height / self.camera.height, 0.25)

    @property
    def whole_table(self) -> Region:
        """Where on the table's plane the tag of a piece on the table can show."""
        corners = np.array([(0, 0), self._table.size])
        below = self.camera.position[:2]
        points = np.vstack([corners, below + (corners - below) * self._enlargement(self._tallest)])
        return Region(*points.min(axis=0), *points.max(axis=0)).grown(1.0)

    def search(
        self,
        grey: Picture,
        regions: Iterable[Region],
        known: Sequence[Reading] = (),
        sizes: Iterable[float] | None = None,
    ) -> list[Reading]:
        """The listed tags in these regions, leaving out those already `known`. `sizes` are some of `sizes_for`."""
        regions, found = list(regions), list[Reading]()
        self.nearly = []
        for cell in self.sizes_for(self._cell_sizes) if sizes is None else sizes:
            rings = [find_rings(grey, self.camera, region, cell, self.cells) for region in regions]
            squares = Squares.facing(np.concatenate([c for c, _ in rings]), np.concatenate([a for _, a in rings]), cell)
            found += self._read(grey, self._clear_of(squares, [*known, *found]), found)
        self.nearly = [guess for guess in self.nearly if not any(guess.overlaps(reading) for reading in found)]
        return found

    def reread(self, grey: Picture, readings: Sequence[Reading]) -> list[Reading]:
        """Whatever listed tags lie within half a cell or so of these readings."""
        found: list[Reading] = []
        for size in {self._table.tagged[reading.tag].mount.size for reading in readings}:
            alike = [reading for reading in readings if self._table.tagged[reading.tag].mount.size == size]
            tags = np.array([reading.tag for reading in alike])
            found += self._listed(refine(grey, self.camera, squares_of(alike), tags, self._table.dictionary))[0]
            found += self._read(grey, self._clear_of(squares_of(alike), found), found)
        return found

    def sizes_for(self, tags: Collection[int]) -> list[float]:
        """The few sizes of cell that between them suit these tags on every level."""
        return [cell for cell, suited in self._search_sizes if not suited.isdisjoint(tags)]

    @cached_property
    def too_small(self) -> list[int]:
        """The tags that cannot be read from here."""
        return [tag for tag in self._cell_sizes if not any(tag in suited for _, suited in self._search_sizes)]

    @cached_property
    def _search_sizes(self) -> list[tuple[float, set[int]]]:
        finest = self.camera.pixels_per_inch(np.array([(0, 0), np.divide(self._table.size, 2), self._table.size])).max()
        groups: list[list[tuple[float, int]]] = []
        for size, tag in sorted((size, tag) for tag, sizes in self._cell_sizes.items() for size in sizes):
            if groups and size < groups[-1][0][0] * _SIZE_STEP:
                groups[-1].append((size, tag))
            elif size * finest >= _FEWEST_PIXELS_A_CELL:
                groups.append([(size, tag)])
        return [(math.sqrt(group[0][0] * group[-1][0]), {tag for _, tag in group}) for group in groups]

    def _clear_of(self, squares: Squares, readings: Sequence[Reading]) -> Squares:
        if not (readings and len(squares)):
            return squares
        centres, reach = np.array([r.centre for r in readings]), np.array([r.cell for r in readings]) * self.cells / 2
        return squares[(((squares.centres[:, None] - centres) ** 2).sum(axis=-1) > reach**2).all(axis=1)]

    def _read(self, grey: Picture, squares: Squares, earlier: Sequence[Reading]) -> list[Reading]:
        """What is not read as it is gets a second try, in case a shadow falls across it."""
        found: dict[int, list[Reading]] = {}
        for reading in earlier:
            found.setdefault(reading.tag, []).append(reading)
        new: list[Reading] = []
        for shaded in (False, True):
            for first in range(0, len(squares), _BATCH):
                batch = squares[first : first + _BATCH]
                read, nearly = self._listed(match(grey, self.camera, batch, self._table.dictionary, shaded))
                self.nearly += nearly
                for reading in read:
                    if not any(reading.is_near(other) for other in found.setdefault(reading.tag, [])):
                        found[reading.tag].append(reading)
                        new.append(reading)
            squares = self._clear_of(squares, new)
            if len(squares) and not shaded:
                squares = squares[is_unevenly_lit(grey, self.camera, squares, self.cells)]
        return new

    def _listed(self, matches: Matches) -> tuple[list[Reading], list[Reading]]:
        """Those that are read, and those that only noise may have spoilt, the best first."""
        read: tuple[list[Reading], list[Reading]] = [], []
        sure = matches.read
        for index in sorted(np.flatnonzero(sure | matches.speckled), key=lambda index: -matches.fit[index]):
            square = matches.squares.centres[index], matches.squares.axes[index]
            reading = Reading(int(matches.tags[index]), *square, float(matches.fit[index]))
            sizes = self._cell_sizes.get(reading.tag)
            if sizes and min(sizes) / _SIZE_SLACK < reading.cell < max(sizes) * _SIZE_SLACK:
                read[not sure[index]].append(reading)
        return read

    def sightings(self, readings: Sequence[Reading]) -> list[Sighting]:
        """The ray through each tag, with its error."""
        if not readings:
            return []
        centres, height = np.array([reading.centre for reading in readings]), self.camera.height
        errors, errors_per_inch = self._pose.fit.errors(centres)
        rays = zip(centres.tolist(), self.camera.shift(centres).tolist(), errors, errors_per_inch, strict=True)
        sightings = []
        for reading, pixel, (at, shift, error, per_inch) in zip(
            readings, 1 / self.camera.pixels_per_inch(centres), rays, strict=True
        ):
            printed = self._table.tagged[reading.tag].mount.size * self._pose.fit.print_scale
            # Blur, ink and a tilt of a degree or two all change a tag's apparent size.
            size_doubt = math.hypot(0.008, 0.15 * pixel / printed, 0.02 * math.hypot(*shift))
            rise = height * (1 - printed / (reading.cell * self.cells))
            error = math.hypot(error, pixel / 2)
            sightings.append(
                Sighting(tuple(at), tuple(shift), reading.heading, error, float(per_inch), rise, height * size_doubt)
            )
        return sightings
