"""Where each piece is, from the observations assigned to it, whatever made them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from rules.table.board import Standing
from rules.table.description import Piece, Table
from rules.table.positions import Place, Position, Positions, Sighting, State
from rules.table.standing import stand
from rules.table.words import listed
from vision.observations import Observation
from vision.tracking.assignment import assign_pieces

_OFF_TABLE = 0.25  # inches


@dataclass(eq=False)
class Track:
    """One piece at one place. When the piece moves, a new track replaces it.

    Whatever observed it keeps `seen` up to date, and sets `searched` once it has looked for it there in vain.
    """

    piece: Piece
    at_rest: Position
    moved_at: float
    seen: bool = True
    searched: bool = False

    @property
    def place(self) -> Place:
        return cast(Place, self.at_rest.place)

    @property
    def sighting(self) -> Sighting:
        return cast(Sighting, self.at_rest.sighting)

    def footprint(self, camera: Camera) -> Array:
        """Points around what the piece hides of the table's plane."""
        standing = Standing(self.piece, self.place)
        outline = standing.outline[:: max(1, len(standing.outline) // 12)]
        return np.vstack([outline - z * camera.shift(outline) for z in (self.place.z, standing.top)])


class Tracks:
    """Every track on the table, and the positions that they give, by piece id.

    A piece usually has one track. A second is a copy of its tag, or a covered place that it has probably left.
    """

    def __init__(self, table: Table) -> None:
        self._table = self._arranged = table
        self.all: list[Track] = []
        self._current: dict[str, Track] = {}
        self._missing: dict[str, Position] = {}
        self._cache_key: object = None
        self._cached: tuple[Positions, list[str]] = {}, []

    def observe(
        self, observations: Sequence[Observation], replacing: Sequence[Track | None], seconds: float
    ) -> list[Track | None]:
        """Assigns observations to pieces, and returns the new track of each that is a piece on the table.

        `replacing` holds, for each, the track that it has moved from, if that is known.
        """
        pieces = assign_pieces(observations, self._table)
        return [
            self.add(piece, observation, seconds, old) if piece else None
            for observation, piece, old in zip(observations, pieces, replacing, strict=True)
        ]

    def add(
        self, piece: Piece, observation: Observation, seconds: float, replacing: Track | None = None
    ) -> Track | None:
        """Starts a track for a piece where it was observed, unless that is off the table."""
        place = stand(observation.sighting, piece, self._arranged)
        track = Track(piece, Position(State.SEEN, place, True, observation.sighting), seconds)
        if replacing in self.all:
            if self._current.get(piece.id) is replacing:
                self._current[piece.id] = track
            self.all.remove(replacing)
        self.all.append(track)
        if self._on_table(place):
            return track
        self.drop(track)
        self._missing[piece.id], self._cache_key = Position(off_table=True), None
        return None

    def contradicts(self, observation: Observation, track: Track) -> bool:
        """Whether a fresh observation puts a piece beyond its stated error or on another level, or is far surer."""
        sighting, old = observation.sighting, track.place
        place = stand(sighting, track.piece, self._arranged)
        climbed = place.z != old.z and abs(sighting.height - track.sighting.height) > 2 * sighting.height_error
        return climbed or place.distance(old) > old.error or place.error < old.error / 2

    def _on_table(self, place: Place) -> bool:
        width, depth = self._table.size
        return -_OFF_TABLE <= place.x <= width + _OFF_TABLE and -_OFF_TABLE <= place.y <= depth + _OFF_TABLE

    def drop(self, track: Track) -> None:
        """Ends a track whose piece has gone from its place."""
        self.all.remove(track)
        if self._current.get(track.piece.id) is track:
            del self._current[track.piece.id]
            self._missing[track.piece.id] = Position(vanished=track.place)

    def positions(self, busy: Collection[Track]) -> tuple[Positions, list[str]]:
        """Each piece's position, and a warning for each that shows more than once. `busy` tracks are not still."""
        key = (list(self.all), [track for track in self.all if track.seen], busy)
        if key != self._cache_key:
            self._cache_key, self._cached = key, self._work_out_positions(set(busy))
        return self._cached

    def _work_out_positions(self, busy: set[Track]) -> tuple[Positions, list[str]]:
        showing: dict[str, list[Track]] = {}
        for track in self.all:
            if track.seen:
                showing.setdefault(track.piece.id, []).append(track)
        positions, warnings = {}, []
        for piece in self._table.movable:
            copies = showing.get(piece.id, ())
            if len(copies) == 1:
                self._current[piece.id] = copies[0]
            elif copies:
                warnings.append(_copies_warning(piece, copies))
            if not (current := self._current.get(piece.id)):
                positions[piece.id] = self._missing.get(piece.id, Position())
            elif len(copies) == 1 and current not in busy:
                positions[piece.id] = current.at_rest
            else:
                state = State.SEEN if len(copies) == 1 else State.HIDDEN
                positions[piece.id] = Position(state, current.place, current not in busy, current.sighting)
        if (arranged := self._table.arranged(positions)) is not self._arranged:
            self._rearrange(arranged)
            return self._work_out_positions(busy)
        return positions, warnings

    def _rearrange(self, arranged: Table) -> None:
        """Puts each piece on its right level after a hill has come or gone."""
        self._arranged = arranged
        for track in self.all:
            place = stand(track.sighting, track.piece, arranged)
            if place.z != track.place.z:
                track.at_rest = replace(track.at_rest, place=place)


def _copies_warning(piece: Piece, copies: Sequence[Track]) -> str:
    places = sorted((track.place for track in copies), key=lambda place: place.x)
    where = listed(f'({place.x:.0f}", {place.y:.0f}")' for place in places)
    times = "twice" if len(copies) == 2 else f"{len(copies)} times"
    return f"Tag {piece.tag} ({piece.name}) appears {times}, at {where}. Leave only one on the table."
