"""Keeping the things like tags that searches could not read, and telling the missing pieces of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.lens import Array
from rules.table.description import Piece, Table
from rules.table.positions import Positions, Sighting
from vision.overhead import Region
from vision.tags.patches import Squares
from vision.tags.reader import TagReader, TagReading

_SURE = 2  # idle searches that it takes to show a spot, or to drop one
_SMALLEST, _LARGEST = 0.85, 1.3  # of a tag's size on the ground: it looks larger from a hill or a floor


@dataclass(eq=False)
class _Spot:
    """One unread tag, which may be any of the `pieces`. Searches that find it add to its `votes`."""

    centre: Array
    cell: float
    sighting: Sighting
    pieces: list[str]
    votes: int = 0
    shown: bool = False

    def is_at(self, centre: Array) -> bool:
        return math.dist(self.centre, centre) < 3 * self.cell


class UnreadSpots:
    """The places where something like a tag lies unread."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._spots: list[_Spot] = []
        self._cached: tuple[Positions, list[_Spot], Positions] = {}, [], {}

    def squares(self) -> Squares:
        """Each spot's square. Its angle is not known."""
        spots = [spot for spot in self._spots if spot.shown]
        centres, cells = np.array([spot.centre for spot in spots]), np.array([spot.cell for spot in spots])
        return Squares.facing(centres.reshape(-1, 2), np.zeros(len(spots)), cells)

    def note(self, reader: TagReader, regions: Sequence[Region], changed: bool) -> None:
        """Takes in the reader's last search. Where nothing has `changed`, one search alone may be misled by noise."""
        votes, found = _SURE if changed else 1, set[_Spot]()
        for tag in reader.unread:
            spot = next((spot for spot in self._spots if spot.is_at(tag.centre)), None)
            if not spot:
                self._spots.append(spot := self._spot(reader, tag.centre, tag.pixels_across))
            found.add(spot)
        for spot in self._spots:
            if spot in found:
                spot.votes = min(spot.votes + votes, _SURE)
                spot.shown |= spot.votes == _SURE
            elif any(region.holds(spot.centre) for region in regions):
                spot.votes -= votes
        self._spots = [spot for spot in self._spots if spot.votes > 0]

    def forget(self, readings: Sequence[TagReading]) -> None:
        """Drops the spots that have now been read."""
        self._spots = [spot for spot in self._spots if not any(spot.is_at(each.centre) for each in readings)]

    def told(self, positions: Positions) -> Positions:
        """The positions, in which each missing piece has the spots that may be its tag."""
        if not (shown := [spot for spot in self._spots if spot.shown]):
            return positions
        if positions is not self._cached[0] or shown != self._cached[1]:
            rays: dict[str, list[Sighting]] = {piece: [] for piece, position in positions.items() if not position.place}
            for spot in shown:
                for piece in rays.keys() & spot.pieces:
                    rays[piece].append(spot.sighting)
            told = {piece: replace(positions[piece], unread=tuple(each)) for piece, each in rays.items()}
            self._cached = positions, shown, {**positions, **told}
        return self._cached[2]

    def _spot(self, reader: TagReader, centre: Array, pixels_across: float) -> _Spot:
        width = pixels_across / float(reader.camera.pixels_per_inch(centre))

        def enlargement(piece: Piece) -> float:
            return width * (1 - piece.mount.height / reader.camera.height) / piece.mount.size

        tagged, cell = self._table.tagged, width / reader.cells
        likeliest = min(tagged, key=lambda tag: abs(enlargement(tagged[tag]) - 1))
        square = Squares.facing(centre[None], np.array([math.pi / 2]), cell)
        (observation,) = reader.observations([TagReading(likeliest, centre, square.axes[0])])
        pieces = [piece.id for piece in tagged.values() if _SMALLEST < enlargement(piece) < _LARGEST]
        return _Spot(centre, cell, observation.sighting, pieces)
