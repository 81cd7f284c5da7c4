"""The pieces of paper that the camera is following, and what they say about the pieces."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from rules.table.board import Standing
from rules.table.description import Table
from rules.table.positions import Place, Position, Positions, Sighting, State
from rules.table.standing import stand
from rules.table.words import listed
from vision.frames import Picture
from vision.tags.reader import Reading, TagReader
from vision.tracking.watch import Look, remember

# Less than this is noise, and leaves a piece exactly where it was.
_LEAST_MOVE = 0.04
_LEAST_TURN = 2.5
_OFF_TABLE = 0.25


@dataclass(eq=False)
class Track:
    """One tag at one place. `origin` is the reading that gave the place; later ones only follow the paper."""

    reading: Reading
    look: Look
    origin: Reading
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


class Tracks:
    """Usually one track a tag. A second is a twin, or a covered place that the piece has probably left."""

    def __init__(self, table: Table) -> None:
        self._table = self._arranged = table
        self.all: list[Track] = []
        self._current: dict[int, Track] = {}
        self._vanished: dict[int, Place] = {}
        self._stated: tuple[object, tuple[Positions, list[str]]] = None, ({}, [])

    @property
    def seen(self) -> list[Track]:
        return [track for track in self.all if track.seen]

    @property
    def lost(self) -> list[Track]:
        return [track for track in self.all if not track.seen]

    def take(self, readings: Sequence[Reading], grey: Picture, reader: TagReader, seconds: float) -> None:
        looks, moved = remember(grey, reader.camera, readings, reader.cells), []
        for reading, look, track in zip(readings, looks, self._tracks_of(readings), strict=True):
            if track and not _has_moved(track.origin, reading):
                track.reading, track.look, track.seen, track.searched = reading, look, True, False
            else:
                moved.append((reading, look, track))
        for (reading, look, track), sighting in zip(moved, reader.sightings([each[0] for each in moved]), strict=True):
            place = stand(sighting, self._table.tagged[reading.tag], self._arranged)
            new = Track(reading, look, reading, Position(State.SEEN, place, True, sighting), seconds)
            if track in self.all:
                if self._current.get(reading.tag) is track:
                    self._current[reading.tag] = new
                self.all.remove(track)
            self.all.append(new)
            if not self._on_table(place):
                self.drop(new)
                self._vanished.pop(reading.tag, None)

    def _tracks_of(self, readings: Sequence[Reading]) -> list[Track | None]:
        by_tag: dict[int, list[Track]] = {}
        for track in self.all if readings else ():
            by_tag.setdefault(track.reading.tag, []).append(track)
        return [next((t for t in by_tag.get(r.tag, ()) if t.reading.is_near(r)), None) for r in readings]

    def _on_table(self, place: Place) -> bool:
        return all(
            -_OFF_TABLE <= at <= side + _OFF_TABLE
            for at, side in zip((place.x, place.y), self._table.size, strict=True)
        )

    def drop(self, track: Track) -> None:
        self.all.remove(track)
        if self._current.get(track.reading.tag) is track:
            del self._current[track.reading.tag]
            self._vanished[track.reading.tag] = track.place

    def carry_over(self, old: Camera, grey: Picture, reader: TagReader) -> None:
        """After the camera has moved: find each tag where its piece stands, and leave the piece's place alone."""
        for track in self.all:
            rise = track.place.z + self._table.tagged[track.reading.tag].mount.height
            tag = track.reading.centre + rise * old.shift(track.reading.centre)
            centre = tag - rise * reader.camera.shift(tag) / (1 - rise / reader.camera.height)
            track.reading = track.origin = replace(track.reading, centre=centre)
            track.seen = track.searched = False
        readings = reader.reread(grey, [track.reading for track in self.all])
        for reading, found in zip(readings, self._tracks_of(readings), strict=True):
            if found and math.dist(found.reading.centre, reading.centre) < found.place.error:
                found.origin = replace(found.origin, centre=reading.centre)
        self.take(readings, grey, reader, -math.inf)

    def footprint(self, track: Track, camera: Camera) -> Array:
        """Points around what the piece and its tag hide of the table's plane."""
        standing = Standing(self._table.tagged[track.reading.tag], track.place)
        outline = standing.outline[:: max(1, len(standing.outline) // 12)]
        card = track.reading.centre + 4 * np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)]) @ track.reading.axes.T
        return np.vstack([card, *(outline - z * camera.shift(outline) for z in (track.place.z, standing.top))])

    def positions(self, busy: Collection[Track]) -> tuple[Positions, list[str]]:
        """Each tagged piece's position, and a warning for each tag that shows more than once."""
        if (state := (list(self.all), self.seen, busy)) != self._stated[0]:
            self._stated = state, self._state(set(busy))
        return self._stated[1]

    def _state(self, busy: set[Track]) -> tuple[Positions, list[str]]:
        showing: dict[int, list[Track]] = {}
        for track in self.seen:
            showing.setdefault(track.reading.tag, []).append(track)
        positions, warnings = {}, []
        for tag, piece in self._table.tagged.items():
            copies = showing.get(tag, ())
            if len(copies) == 1:
                self._current[tag] = copies[0]
            elif copies:
                places = listed(
                    f'({t.place.x:.0f}", {t.place.y:.0f}")' for t in sorted(copies, key=lambda t: t.place.x)
                )
                times = "twice" if len(copies) == 2 else f"{len(copies)} times"
                warnings.append(f"Tag {tag} ({piece.name}) appears {times}, at {places}. Leave only one on the table.")
            if not (current := self._current.get(tag)):
                positions[piece.id] = Position(vanished=self._vanished.get(tag))
            elif len(copies) == 1 and current not in busy:
                positions[piece.id] = current.at_rest
            else:
                state = State.SEEN if len(copies) == 1 else State.HIDDEN
                positions[piece.id] = Position(state, current.place, current not in busy, current.sighting)
        if (arranged := self._table.arranged(positions)) is not self._arranged:
            # A hill has come or gone, so the ground under a model may not be what it seemed.
            self._arranged = arranged
            for track in self.all:
                if (place := stand(track.sighting, self._table.tagged[track.reading.tag], arranged)).z != track.place.z:
                    track.at_rest = replace(track.at_rest, place=place)
            return self._state(busy)
        return positions, warnings


def _has_moved(then: Reading, now: Reading) -> bool:
    turn = abs((now.heading - then.heading + 180) % 360 - 180)
    noisier = max(1.0, 4 * math.sqrt(1 - min(then.fit, now.fit) ** 2))
    return math.dist(then.centre, now.centre) > _LEAST_MOVE * noisier or turn > _LEAST_TURN * noisier
