"""Following a table from frame to frame, and reading again only where the picture changed."""

import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from calibration.camera import Camera
from calibration.pose import Optics, Pose
from rules.table.description import Table
from rules.table.positions import Position, Positions, State
from vision.anchors import PoseError, locate_camera
from vision.changes import QUIET, RESTING, Changes
from vision.frames import Flags, Frame, Picture
from vision.overhead import Region
from vision.patches import Squares
from vision.reader import Reading, TagReader
from vision.tracks import Track, Tracks
from vision.watch import Check, Watch, partly_there, remember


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


class _View:
    """All that holds only while the camera stays where it is."""

    def __init__(self, table: Table, pose: Pose, grey: Picture) -> None:
        self.pose, self.reader, self.shape = pose, TagReader(table, pose), grey.shape
        used = [anchor for anchor in table.anchors if anchor.tag in pose.anchors]
        cell = np.array([anchor.size for anchor in used]) / self.reader.cells
        squares = Squares.facing(np.array([a.at for a in used]), np.radians([a.heading for a in used]), cell)
        self.anchors = [Reading(a.tag, *square) for a, *square in zip(used, squares.centres, squares.axes, strict=True)]
        looks = remember(grey, pose.camera, self.anchors, self.reader.cells)
        self.anchor_watch = Watch(pose.camera, self.anchors, looks, self.reader.cells)


class Tracker:
    def __init__(self, table: Table, optics: Optics) -> None:
        self._table, self._optics = table, optics
        self._tracks = Tracks(table)
        self._view: _View | None = None
        self._changes: Changes | None = None
        self._watched: tuple[list[Reading], Watch] | None = None
        self._second_look: list[Region] = []
        self._problem: str | None = None
        self._doubted_at = self._retry_at = -math.inf
        self._stage_ms: dict[str, float] = {}

    def track(self, frame: Frame) -> Tracked:
        self._stage_ms = {}
        with self._stage("pose"):
            view, changes = self._hold_pose(frame)
        if not (view and changes):
            positions, _ = self._tracks.positions(busy=())
            return Tracked({k: unseen(p) for k, p in positions.items()}, problem=self._problem, stage_ms=self._stage_ms)
        with self._stage("changes"):
            changes.update(frame.grey, frame.seconds)
        with self._stage("watch"):
            gone = self._follow(frame, view, changes)
        with self._stage("search"):
            self._read_changes(frame, view, changes, gone)
        with self._stage("places"):
            tracks = self._tracks.all
            covered = changes.is_busy(np.array([track.reading.centre for track in tracks]).reshape(-1, 2))
            busy = [
                track
                for track, near_motion in zip(tracks, covered, strict=True)
                if frame.seconds - track.moved_at < QUIET or (not track.seen and (near_motion or not track.searched))
            ]
            positions, twins = self._tracks.positions(busy)
        settled = not (busy or changes.busy)
        return Tracked(positions, settled, view.pose, None, (*view.pose.warnings, *twins), self._stage_ms)

    @contextmanager
    def _stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self._stage_ms[name] = 1000 * (time.perf_counter() - start)

    def _hold_pose(self, frame: Frame) -> tuple[_View | None, Changes | None]:
        """The view, found afresh if the camera has moved. Nothing while that cannot be done."""
        if self._view and self._camera_is_steady(frame.grey, self._view):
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

    def _camera_is_steady(self, grey: Picture, view: _View) -> bool:
        if grey.shape != view.shape:
            return False
        anchors = view.anchor_watch.check(grey)
        if anchors.steady.sum() >= max(2, (anchors.similar & ~anchors.steady).sum() + 1):
            return True
        # With the anchors covered, the models can vouch for the camera.
        models = self._check(grey, view)
        steady = anchors.steady.sum() + (models.steady.sum() if models else 0)
        return bool(steady >= max(3, (anchors.similar.sum() + (models.similar.sum() if models else 0)) * 0.7))

    def _adopt(self, pose: Pose, grey: Picture) -> None:
        old = self._view
        self._view = view = _View(self._table, pose, grey)
        self._watched = None
        if old and self._changes:
            self._changes.aim(view.pose.camera)
            self._tracks.carry_over(old.pose.camera, grey, view.reader)
        else:
            self._changes = Changes(view.pose.camera, view.reader.whole_table, self._table.size, grey)
            self._tracks.take(view.reader.search(grey, [view.reader.whole_table]), grey, view.reader, -math.inf)

    def _check(self, grey: Picture, view: _View) -> Check | None:
        if not (readings := [track.reading for track in self._tracks.all]):
            return None
        if not self._watched or self._watched[0] != readings:
            looks = [track.look for track in self._tracks.all]
            self._watched = readings, Watch(view.pose.camera, readings, looks, view.reader.cells)
        return self._watched[1].check(grey)

    def _follow(self, frame: Frame, view: _View, changes: Changes) -> list[Track]:
        """Check every known tag, and read again those that shifted. Returns the tracks with nothing of the tag left."""
        if not (check := self._check(frame.grey, view)):
            return []
        tracks = list(self._tracks.all)
        busy: Flags = changes.is_busy(np.array([track.reading.centre for track in tracks]))
        shifted, gone = [], []
        for index, track in enumerate(tracks):
            if track.seen and not check.steady[index] and check.similar[index] and not busy[index]:
                shifted.append(track.reading)
            track.seen = bool(check.steady[index])
            if track.seen or busy[index]:
                track.searched = False
            elif not partly_there(track.look, check.samples[index]):
                gone.append(track)
        self._tracks.take(view.reader.reread(frame.grey, shifted), frame.grey, view.reader, frame.seconds)
        return gone

    def _read_changes(self, frame: Frame, view: _View, changes: Changes, gone: list[Track]) -> None:
        """Search what has changed and come to rest, then give up the tags whose places are bare."""
        camera, tracks = view.pose.camera, self._tracks
        rested = [blob for blob in changes.blobs if not blob.busy]
        unsearched = [t for t in tracks.lost if not t.searched and not changes.is_busy(t.reading.centre[None])[0]]
        # What lies over a hidden piece stays a change, and is searched once, not every frame.
        fresh = [blob for blob in rested if not blob.searched]
        regions = [blob.region for blob in fresh] + [Region.around(t.reading.centre, 0.5) for t in unsearched]
        again, self._second_look = self._second_look, []
        if not regions and not again:
            return
        before = set(tracks.all)
        readings = view.reader.search(frame.grey, Region.merged(regions + again), [t.reading for t in tracks.seen])
        readings = [r for r in readings if not changes.is_busy(r.centre[None])[0]]
        tracks.take(readings, frame.grey, view.reader, frame.seconds)
        for track in unsearched:
            track.searched = True
        footprints = {t: tracks.footprint(t, camera) for t in tracks.all if not t.seen or t not in before}
        for track in gone:
            if track in footprints and not track.seen and changes.is_bare(footprints[track], list(footprints.values())):
                tracks.drop(track)
        changes.accept(fresh, keep=[footprints[track] for track in tracks.lost])
        if len({track.reading.tag for track in tracks.seen}) < len(self._table.tagged):
            self._second_look = regions
        self._recheck_anchors(frame, view, regions)

    def _recheck_anchors(self, frame: Frame, view: _View, regions: list[Region]) -> None:
        """Someone may have knocked an anchor, or put one right."""
        near = {a.tag for a in self._table.anchors if any(r.grown(a.size).holds(np.array(a.at)) for r in regions)}
        if not near:
            return
        steady = {
            a.tag for a, same in zip(view.anchors, view.anchor_watch.check(frame.grey).steady, strict=True) if same
        }
        if near - steady:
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
