"""Following a table from frame to frame, and reading again only where the picture changed."""

import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from calibration.pose import Optics, Pose
from rules.table.description import Table
from rules.table.positions import Position, Positions, State
from vision.frames import Floats, Frame, Picture
from vision.overhead import Region
from vision.tags.anchors import PoseError, locate_camera
from vision.tracking.changes import QUIET, RESTING, Changes
from vision.tracking.tracks import Track, Tracks
from vision.tracking.view import View
from vision.tracking.watch import Check, Look, Watch, partly_there

_WHILE_BUSY = 0.9  # seconds between searches while an arm is about, since most of what rests then is its shadow


@dataclass(frozen=True)
class Tracked:
    """What one frame showed. While the camera's pose is in doubt there is no `pose`, and `problem` says why."""

    positions: Positions
    settled: bool = False
    pose: Pose | None = None
    problem: str | None = None
    warnings: tuple[str, ...] = ()
    stage_ms: Mapping[str, float] = field(default_factory=dict)

    @property
    def camera(self) -> Camera | None:
        return self.pose.camera if self.pose else None

    @property
    def ms(self) -> float:
        return sum(self.stage_ms.values())


class Tracker:
    def __init__(self, table: Table, optics: Optics) -> None:
        self._table, self._optics = table, optics
        self._tracks = Tracks(table)
        self._view: View | None = None
        self._changes: Changes | None = None
        self._watched: tuple[list[Look], Watch, Array] | None = None
        self._samples: dict[Track, Floats] = {}
        self._problem: str | None = None
        self._doubted_at = self._retry_at = self._searched_at = -math.inf
        self._stage_ms: dict[str, float] = {}

    def track(self, frame: Frame) -> Tracked:
        self._stage_ms = {}
        with self._stage("watch"):
            check = self._check(frame.grey) if (before := self._view) and before.shape == frame.grey.shape else None
        with self._stage("pose"):
            view, changes = self._hold_pose(frame, check)
        if not (view and changes):
            positions, _ = self._tracks.positions(busy=())
            return Tracked({k: unseen(p) for k, p in positions.items()}, problem=self._problem, stage_ms=self._stage_ms)
        with self._stage("changes"):
            changes.update(frame.grey, frame.seconds)
        with self._stage("search"):
            lost = self._follow(frame, view, changes, check if view is before else self._check(frame.grey))
            if not changes.busy or frame.seconds - self._searched_at > _WHILE_BUSY:
                self._searched_at = frame.seconds
                self._read_changes(frame, view, changes, lost)
            self._read_stacks(frame, view, changes)
        with self._stage("places"):
            lately = frame.seconds - QUIET
            busy = [
                track for track in self._tracks.all if track.moved_at > lately or not (track.seen or track.searched)
            ]
            positions, twins = self._tracks.positions(busy)
        settled = not (busy or changes.busy)
        return Tracked(
            positions, settled, view.pose, None, (*view.pose.warnings, *view.warnings, *twins), self._stage_ms
        )

    @contextmanager
    def _stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self._stage_ms[name] = 1000 * (time.perf_counter() - start)

    def _hold_pose(self, frame: Frame, pieces: Check | None) -> tuple[View | None, Changes | None]:
        """The view, found afresh if the camera has moved. Nothing while that cannot be done."""
        if self._view and self._view.shape == frame.grey.shape and self._view.holds(frame.grey, pieces):
            self._problem = None
            return self._view, self._changes
        if not self._problem:
            self._doubted_at = self._retry_at = frame.seconds
        if frame.seconds >= self._retry_at:
            # A knock is over in moments, so try often and quickly at first. After that, spare the processor.
            lasting = frame.seconds - self._doubted_at > RESTING
            self._retry_at = frame.seconds + (1.0 if lasting else QUIET)
            try:
                thorough = lasting or not self._view
                self._adopt(locate_camera(frame.grey, self._table, frame.optics(self._optics), thorough), frame.grey)
                self._problem = None
            except PoseError as error:
                self._problem = str(error)
        return (None, None) if self._problem else (self._view, self._changes)

    def _adopt(self, pose: Pose, grey: Picture) -> None:
        old = self._view
        self._view = view = View(self._table, pose, grey)
        self._watched = None
        if old and self._changes:
            self._changes.aim(view.pose.camera, grey)
            self._tracks.carry_over(old.pose.camera, grey, view.reader)
        else:
            self._changes = Changes(view.pose.camera, view.reader.whole_table, self._table.size, grey)
            self._tracks.take(view.reader.search(grey, [view.reader.whole_table]), grey, view.reader, -math.inf)
            view.stacks.begin(view.reader.nearly, grey)

    def _check(self, grey: Picture) -> Check | None:
        if not (looks := [track.look for track in self._tracks.all]):
            return None
        if not self._watched or self._watched[0] != looks:
            self._watched = looks, Watch(looks), np.array([track.reading.centre for track in self._tracks.all])
        return self._watched[1].check(grey)

    def _follow(self, frame: Frame, view: View, changes: Changes, check: Check | None) -> list[Track]:
        """Read again the tags that have shifted. It returns the lost tracks that nothing is moving over."""
        if not (check and self._watched):
            return []
        shifted, gone, tracks = [], [], self._tracks.all
        busy, steady = changes.is_busy(self._watched[2]).tolist(), check.steady.tolist()
        for index, track in enumerate(tracks):
            if steady[index] or busy[index]:
                track.searched = False
            elif not track.searched or changes.blobs:
                if track.seen and check.similar[index]:
                    shifted.append(track.reading)
                gone.append((track, check.samples[index]))
            track.seen = steady[index]
        self._tracks.take(view.reader.reread(frame.grey, shifted), frame.grey, view.reader, frame.seconds)
        self._samples = dict(gone)
        return [track for track, _ in gone if not track.seen and track in self._tracks.all]

    def _read_changes(self, frame: Frame, view: View, changes: Changes, lost: list[Track]) -> None:
        """Search what has changed and come to rest, then give up the tags whose places are bare."""
        # What lies over a hidden piece stays a change, and is searched once, not every frame.
        fresh = [blob for blob in changes.blobs if not (blob.busy or blob.searched)]
        unsearched = [track for track in lost if not track.searched]
        if not (fresh or unsearched):
            return
        camera, tracks = view.pose.camera, self._tracks
        regions = [blob.region for blob in fresh if not blob.speck]
        regions = Region.merged(regions + [Region.around(track.reading.centre, 0.5) for track in unsearched])
        before = set(tracks.all)
        if regions:
            self._search(frame, view, changes, regions, lost)
        for track in unsearched:
            track.searched = True
        footprints = {t: tracks.footprint(t, camera) for t in tracks.all if not t.seen or t not in before}
        for track in lost:
            gone = track in footprints and not (track.seen or partly_there(track.look, self._samples[track]))
            if gone and changes.is_bare(footprints[track], list(footprints.values())):
                tracks.drop(track)
        changes.accept(fresh, keep=[footprints[track] for track in tracks.lost])
        self._recheck_anchors(frame, view, regions)

    def _search(self, frame: Frame, view: View, changes: Changes, regions: list[Region], lost: list[Track]) -> None:
        """First at the sizes of the tags that are unaccounted for. If that explains nothing, it may be a twin."""
        reader, known = view.reader, [track.reading for track in self._tracks.seen]
        absent = self._table.tagged.keys() - {reading.tag for reading in known}
        readings = reader.search(frame.grey, regions, known, first := reader.sizes_for(absent))
        view.stacks.begin([guess for guess in reader.nearly if guess.tag in absent], frame.grey)
        explained = [*readings, *(track.reading for track in lost)]
        if rest := [region for region in regions if not any(region.holds(each.centre) for each in explained)]:
            other_sizes = [size for size in reader.sizes_for(self._table.tagged) if size not in first]
            readings += reader.search(frame.grey, rest, known, other_sizes)
        readings = [reading for reading in readings if not changes.is_busy(reading.centre[None])[0]]
        self._tracks.take(readings, frame.grey, reader, frame.seconds)

    def _read_stacks(self, frame: Frame, view: View, changes: Changes) -> None:
        if view.stacks:
            disturbed = np.flatnonzero(changes.is_busy(np.array([guess.centre for guess in view.stacks.guesses])))
            readings, average = view.stacks.add(frame.grey, disturbed.tolist())
            self._tracks.take(readings, average, view.reader, -math.inf)

    def _recheck_anchors(self, frame: Frame, view: View, regions: list[Region]) -> None:
        """Someone may have knocked an anchor, or put one right."""
        near = {a.tag for a in self._table.anchors if any(r.grown(a.size).holds(np.array(a.at)) for r in regions)}
        if not near:
            return
        if near - view.steady_anchors(frame.grey):
            try:
                pose = locate_camera(frame.grey, self._table, frame.optics(self._optics), thorough=False)
            except PoseError:
                return  # covered anchors do no harm while the camera is steady
            if len(pose.anchors) >= len(view.pose.anchors):
                self._adopt(pose, frame.grey)
            else:
                view.pose = replace(view.pose, warnings=pose.warnings)


def unseen(position: Position) -> Position:
    """The position as it stands when the camera can say nothing."""
    return replace(position, state=State.HIDDEN if position.place else State.MISSING, still=False)
