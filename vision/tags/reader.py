"""Reading the tags that a table lists, at the sizes that the camera's pose says they must have."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from calibration.lens import Array
from calibration.pose import Pose
from rules.table.bases import Mount
from rules.table.description import Table
from rules.table.positions import Sighting
from rules.table.terrain import STOOD_ON
from vision.frames import Flags, Picture
from vision.observations import Observation
from vision.overhead import Region
from vision.tags.codebook import cells_across
from vision.tags.matching import SURE_IN_SHADE, Matches, fit_gauss_newton, match_tags
from vision.tags.patches import Squares, is_unevenly_lit
from vision.tags.rings import find_rings, has_even_ring
from vision.tags.tilt import levelled
from vision.tags.unread import UnreadTag, unread_tags

_SIZE_STEP = 1.17  # the ring search copes with sizes this far apart
_SIZE_TOLERANCE = 1.12
_FEWEST_PIXELS_A_CELL = 1.0
_BATCH = 400


@dataclass(frozen=True, eq=False)
class TagReading:
    """A tag as it shows on the table's plane, and its `correlation` with its drawing.

    The columns of `axes` are one cell right and one cell down.
    """

    tag: int
    centre: Array
    axes: Array
    correlation: float = 1.0

    @cached_property
    def cell(self) -> float:
        return math.sqrt(abs(self.axes[0, 0] * self.axes[1, 1] - self.axes[0, 1] * self.axes[1, 0]))

    @property
    def heading(self) -> float:
        (right_x, down_x), (right_y, down_y) = self.axes
        return math.degrees(math.atan2(right_x - down_y, -right_y - down_x)) % 360

    def is_same_tag(self, other: "TagReading") -> bool:
        """Whether the two can only be the same piece of paper."""
        return self.tag == other.tag and self.overlaps(other)

    def overlaps(self, other: "TagReading") -> bool:
        return math.dist(self.centre, other.centre) < 3 * self.cell


def squares_of(readings: Sequence[TagReading]) -> Squares:
    return Squares(np.array([r.centre for r in readings]), np.array([r.axes for r in readings]))


class TagReader:
    """Finds and reads tags from one camera pose. It knows their sizes and heights, but not whose they are.

    `mounts` lists the tags to look for, which are the table's own by default. After a search, `near_misses` holds
    guesses at the tags that were too noisy to read, and `unread` all that looked like a listed tag but was not read.
    """

    def __init__(self, table: Table, pose: Pose, mounts: Mapping[int, Mount] | None = None) -> None:
        if mounts is None:
            mounts = {tag: piece.mount for tag, piece in table.tagged.items()}
        self._mounts = mounts
        self._table, self._pose, self.camera = table, pose, pose.camera
        self.cells = cells_across(table.dictionary)
        self.near_misses: list[TagReading] = []
        self._tried: list[Matches] = []
        self.unread: list[UnreadTag] = []
        levels = {
            0.0,
            *(t.height for t in table.terrain if t.kind in STOOD_ON),
            *(f for t in table.terrain for f in t.floors),
        }
        # A raised tag is nearer the camera, so it shows larger on the table's plane.
        self._cell_sizes = {
            tag: [mount.size / self.cells * self._enlargement(level + mount.height) for level in levels]
            for tag, mount in mounts.items()
        }
        self._tallest = max(levels) + max((mount.height for mount in mounts.values()), default=0.0)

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
        known: Sequence[TagReading] = (),
        sizes: Iterable[float] | None = None,
    ) -> list[TagReading]:
        """The listed tags in these regions, leaving out those already `known`. `sizes` are some of `sizes_for`."""
        regions, found = list(regions), list[TagReading]()
        self.near_misses, self._tried = [], []
        if sizes is None:
            sizes = self.sizes_for(self._mounts)
        for cell in sizes:
            squares = Squares.joined([find_rings(grey, self.camera, region, cell, self.cells) for region in regions])
            found += self._read(grey, self._clear_of(squares, [*known, *found]), found)
        self.near_misses = [
            guess for guess in self.near_misses if not any(guess.overlaps(reading) for reading in found)
        ]
        self.unread = self._unread(grey, [*known, *found])
        return found

    def _unread(self, grey: Picture, readings: Sequence[TagReading]) -> list[UnreadTag]:
        """The failed matches that could be one of the listed tags which are not among these readings."""
        absent = self._mounts.keys() - {reading.tag for reading in readings}
        sizes = np.array(list({size for tag in absent for size in self._cell_sizes[tag]}))
        unread: list[UnreadTag] = []
        for matches in self._tried:
            if matches.is_read.all():
                continue
            fits = (np.abs(np.log(matches.squares.cell[:, None] / sizes)) < math.log(_SIZE_TOLERANCE)).any(axis=1)
            candidates = matches[fits & self._is_clear(matches.squares, readings)]
            for tag in unread_tags(grey, self.camera, candidates, self.cells):
                if not any(tag.overlaps(other) for other in unread):
                    unread.append(tag)
        strangers = [centre for matches in self._tried for centre in matches.squares.centres[matches.is_read]]
        return [tag for tag in unread if all(math.dist(tag.centre, each) > 3 * sizes.min() for each in strangers)]

    def reread(self, grey: Picture, readings: Sequence[TagReading]) -> list[TagReading]:
        """Whatever listed tags lie within half a cell or so of these readings."""
        found: list[TagReading] = []
        self._tried = []
        for size in {self._mounts[reading.tag].size for reading in readings}:
            alike = [reading for reading in readings if self._mounts[reading.tag].size == size]
            tags = np.array([reading.tag for reading in alike])
            read, _ = self._listed(fit_gauss_newton(grey, self.camera, squares_of(alike), tags, self._table.dictionary))
            found += read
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
        """Each size of cell to search at, with the tags that it suits."""
        finest = self.camera.pixels_per_inch(np.array([(0, 0), np.divide(self._table.size, 2), self._table.size])).max()
        groups: list[list[tuple[float, int]]] = []
        for size, tag in sorted((size, tag) for tag, sizes in self._cell_sizes.items() for size in sizes):
            if groups and size < groups[-1][0][0] * _SIZE_STEP:
                groups[-1].append((size, tag))
            elif size * finest >= _FEWEST_PIXELS_A_CELL:
                groups.append([(size, tag)])
        return [(math.sqrt(group[0][0] * group[-1][0]), {tag for _, tag in group}) for group in groups]

    def _clear_of(self, squares: Squares, readings: Sequence[TagReading]) -> Squares:
        """The squares whose centres lie on none of these tags."""
        return squares[self._is_clear(squares, readings)]

    def _is_clear(self, squares: Squares, readings: Sequence[TagReading]) -> Flags:
        if not (readings and len(squares)):
            return np.ones(len(squares), bool)
        centres = np.array([reading.centre for reading in readings])
        radii = np.array([reading.cell for reading in readings]) * self.cells / 2
        squared_distances = ((squares.centres[:, None] - centres) ** 2).sum(axis=-1)
        return np.asarray((squared_distances > radii**2).all(axis=1))

    def _read(self, grey: Picture, squares: Squares, earlier: Sequence[TagReading]) -> list[TagReading]:
        """Reads the squares, less repeats of `earlier` readings. One that fails is tried again as if shaded."""
        found: dict[int, list[TagReading]] = {}
        for reading in earlier:
            found.setdefault(reading.tag, []).append(reading)
        new: list[TagReading] = []
        for shaded in (False, True):
            for first in range(0, len(squares), _BATCH):
                batch = squares[first : first + _BATCH]
                matches = match_tags(grey, self.camera, batch, self._table.dictionary, shaded)
                if not shaded:
                    matches = matches[~self._is_trick_of_shade(grey, matches)]
                read, near_misses = self._listed(matches)
                self._tried.append(matches)
                self.near_misses += near_misses
                for reading in read:
                    if not any(reading.is_same_tag(other) for other in found.setdefault(reading.tag, [])):
                        found[reading.tag].append(reading)
                        new.append(reading)
            squares = self._clear_of(squares, new)
            if len(squares) and not shaded:
                squares = squares[self._is_shaded(grey, squares)]
        return new

    def _is_trick_of_shade(self, grey: Picture, matches: Matches) -> Flags:
        """Whether each was read loosely under a shadow, and shows another code once the light is evened out."""
        doubted = np.flatnonzero(matches.is_read & (matches.denoised_correlation < SURE_IN_SHADE))
        tricks = np.zeros(len(matches.tags), bool)
        if len(doubted) and len(doubted := doubted[self._is_shaded(grey, matches.squares[doubted])]):
            evened = match_tags(grey, self.camera, matches.squares[doubted], self._table.dictionary, shaded=True)
            tricks[doubted] = ~np.isin(matches.tags[doubted], evened.tags)
        return tricks

    def _is_shaded(self, grey: Picture, squares: Squares) -> Flags:
        uneven = is_unevenly_lit(grey, self.camera, squares, self.cells)
        return uneven & has_even_ring(grey, self.camera, squares, self.cells) if uneven.any() else uneven

    def _listed(self, matches: Matches) -> tuple[list[TagReading], list[TagReading]]:
        """The matches that are listed tags of the right size, the best first: those read, and the near misses."""
        read: list[TagReading] = []
        near_misses: list[TagReading] = []
        is_read = matches.is_read
        candidates = np.flatnonzero(is_read | matches.is_near_miss)
        if not len(candidates):
            return read, near_misses
        cells = levelled(matches.squares, self.camera.shift(matches.squares.centres)).cell
        for index in sorted(candidates, key=lambda index: -matches.correlation[index]):
            centre, axes = matches.squares.centres[index], matches.squares.axes[index]
            reading = TagReading(int(matches.tags[index]), centre, axes, float(matches.correlation[index]))
            sizes = self._cell_sizes.get(reading.tag)
            if not (sizes and min(sizes) / _SIZE_TOLERANCE < cells[index] < max(sizes) * _SIZE_TOLERANCE):
                continue
            if is_read[index]:
                read.append(reading)
            else:
                near_misses.append(reading)
        return read, near_misses

    def observations(self, readings: Sequence[TagReading]) -> list[Observation]:
        """What each reading says of the table: the ray through its tag, with that ray's error."""
        if not readings:
            return []
        centres, height = np.array([reading.centre for reading in readings]), self.camera.height
        errors, errors_per_inch = self._pose.fit.errors(centres)
        points, shifts = centres.tolist(), self.camera.shift(centres).tolist()
        pixel_sizes = 1 / self.camera.pixels_per_inch(centres)
        level = levelled(squares_of(readings), self.camera.shift(centres))
        observations = []
        for index, reading in enumerate(readings):
            shift, pixel_size, tilt = shifts[index], pixel_sizes[index], float(level.tilt[index])
            printed = self._mounts[reading.tag].size * self._pose.fit.print_scale
            # Blur, ink and a tilt of a degree or two all change a tag's apparent size.
            size_error = math.hypot(0.008, 0.15 * pixel_size / printed, 0.02 * math.hypot(*shift), tilt * 0.05)
            sighting = Sighting(
                at=tuple(points[index]),
                shift=tuple(shift),
                heading=float(level.heading[index]),
                error=math.hypot(errors[index], pixel_size / 2, tilt * printed / 2),
                error_per_inch=float(errors_per_inch[index]),
                height=height * (1 - printed / (float(level.cell[index]) * self.cells)),
                height_error=height * size_error,
            )
            observations.append(Observation(sighting, reading.tag))
        return observations
