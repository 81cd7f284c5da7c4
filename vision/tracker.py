"""Following a table from frame to frame, and reading again only where the picture changed."""

import math
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from calibration.camera import Camera
from calibration.pose import Optics, Pose
from rules.table.description import Table
from rules.table.dice import SeenDice
from rules.table.positions import Position, Positions, State
from rules.table.untagged import Guidance, Learnt
from vision.diagnosis.watch import PictureWatch
from vision.dice.watcher import DiceWatcher
from vision.frames import Frame, Picture
from vision.memory import Memory
from vision.overhead import Region
from vision.tags.anchors import PoseError, locate_camera
from vision.tags.templates import TemplateMatches
from vision.tracking.changes import QUIET, RESTING, Blob, ChangeDetector
from vision.tracking.lens_check import LensCheck
from vision.tracking.pose_search import PoseSearch
from vision.tracking.review import Review
from vision.tracking.sway import Sway
from vision.tracking.tag_follower import TagFollower
from vision.tracking.tracks import Tracks
from vision.tracking.unread_spots import UnreadSpots
from vision.tracking.untagged.follower import UntaggedFollower
from vision.tracking.viewpoint import BLURRIER, Viewpoint

_WHILE_BUSY = 0.9  # seconds between searches while an arm is about, since most of what rests then is its shadow
_BETWEEN_NEW_POSES = 10.0  # seconds


@dataclass(frozen=True)
class Tracked:
    """What one frame showed. While the camera's pose is in doubt there is no `pose`, and `problem` says why.

    `dice` is `None` unless they are watched. A table can be `settled` with an `arm_resting` on it.
    """

    positions: Positions
    settled: bool = False
    pose: Pose | None = None
    problem: str | None = None
    warnings: tuple[str, ...] = ()
    stage_ms: Mapping[str, float] = field(default_factory=dict)
    learnt: Learnt = field(default_factory=Learnt)
    dice: SeenDice | None = None
    arm_resting: bool = False

    @property
    def camera(self) -> Camera | None:
        return self.pose.camera if self.pose else None

    @property
    def ms(self) -> float:
        return sum(self.stage_ms.values())


class Tracker:
    """Turns the frames of one table, given in order, into the positions of its pieces.

    Given the `memory` of an earlier tracker, it carries on with the untagged models where that one left off.
    """

    def __init__(self, table: Table, optics: Optics, memory: Memory | None = None) -> None:
        self._table, self._lens = table, LensCheck(optics, table.dictionary)
        self._tracks = Tracks(table)
        self._unread, self._picture = UnreadSpots(table), PictureWatch(table)
        self._tags = TagFollower(table.tagged, self._tracks, self._unread)
        self._viewpoint: Viewpoint | None = None
        self._changes: ChangeDetector | None = None
        self._problem: str | None = None
        self._pose_search: PoseSearch | None = None
        self._review: Review | None = None
        self._searched_at = -math.inf
        self._stage_ms: dict[str, float] = {}
        self._memory = memory or Memory()
        self._untagged = UntaggedFollower(table, self._memory) if table.bare_units else None
        self._dice: DiceWatcher | None = None

    def guide(self, guidance: Guidance) -> None:
        """Takes what the game knows of the untagged models. Until it is first called, the tracker teaches itself."""
        if self._untagged:
            self._untagged.guidance = guidance

    def watch_dice(self, on: bool, symbols: Collection[str] = (), gradually: bool = False) -> None:
        """Starts or stops reading dice. Nothing is loaded for them, or spent on them, until it is started.

        `symbols` are names that dice's symbols were given earlier, and are to be given again. To read `gradually` is
        to spread a large search over several frames, so that none is held up for long.
        """
        self._dice = (self._dice or DiceWatcher(self._table, gradually)) if on else None
        if self._dice:
            self._dice.symbols.know(symbols)

    def memory(self) -> Memory:
        """All that is known of the untagged models. It equals the last one until something is learnt or moved."""
        return self._untagged.memory if self._untagged else self._memory

    def track(self, frame: Frame) -> Tracked:
        """Reads the next frame."""
        self._stage_ms = {}
        old_viewpoint, taken, matches = self._viewpoint, frame, None
        with self._stage("watch"):
            if old_viewpoint and old_viewpoint.shape == frame.grey.shape:
                frame, matches = self._steadied(taken, old_viewpoint.sway)
        with self._stage("pose"):
            self._keep_pose(taken, frame, matches)
        viewpoint, changes = self._viewpoint, self._changes
        if viewpoint is not old_viewpoint:
            frame = taken
        if self._problem or not (viewpoint and changes):
            positions, _ = self._tracks.positions(busy=())
            positions = self._untagged.told(positions) if self._untagged else positions
            positions = {piece: unseen(position) for piece, position in positions.items()}
            with self._stage("diagnosis"):
                self._picture.look_without_pose(taken)
            problem = self._problem and self._picture.explain(self._problem)
            positions, dice = self._picture.told(positions), self._dice.blind() if self._dice else None
            return Tracked(positions, problem=problem, stage_ms=self._stage_ms, learnt=self._learnt, dice=dice)
        with self._stage("changes"):
            changes.update(frame.grey, frame.seconds)
        with self._stage("search"):
            if viewpoint is not old_viewpoint:
                matches = self._tags.match_templates(frame.grey)
            at_rest = self._observe(frame, viewpoint, changes, matches)
        with self._stage("places"):
            lately = frame.seconds - QUIET
            busy = [
                track for track in self._tracks.all if track.moved_at > lately or not (track.seen or track.searched)
            ]
            positions, copy_warnings = self._tracks.positions(busy)
            positions = self._unread.told(positions)
        if self._untagged:
            with self._stage("bases"):
                self._untagged.follow(frame, viewpoint.pose, changes, at_rest + changes.take_stirred(), positions)
                positions = self._untagged.told(positions)
        with self._stage("diagnosis"):
            self._picture.look(frame, viewpoint.pose, positions, self._unread.squares, changes.busy)
            positions = self._picture.told(positions)
        dice = None
        if self._dice:
            with self._stage("dice"):
                dice = self._dice.follow(frame, viewpoint.pose.camera, changes, positions)
        settled = not (busy or changes.busy or (self._untagged and self._untagged.busy))
        warnings = (*self._picture.warnings(viewpoint.pose), *viewpoint.warnings, *copy_warnings)
        warnings += self._untagged.warnings if self._untagged else ()
        return Tracked(
            positions, settled, viewpoint.pose, None, warnings, self._stage_ms, self._learnt, dice, changes.arm_resting
        )

    @property
    def _learnt(self) -> Learnt:
        return self._untagged.learnt if self._untagged else Learnt()

    @contextmanager
    def _stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self._stage_ms[name] = 1000 * (time.perf_counter() - start)

    def _observe(
        self, frame: Frame, viewpoint: Viewpoint, changes: ChangeDetector, matches: TemplateMatches | None
    ) -> list[Blob]:
        """Brings the tracks up to date with what the frame shows, and returns the changes that have come to rest."""
        at_rest: list[Blob] = []
        lost = self._tags.follow(frame, viewpoint.reader, changes, matches) if matches else {}
        if not changes.busy or frame.seconds - self._searched_at > _WHILE_BUSY:
            self._searched_at = frame.seconds
            at_rest = [blob for blob in changes.blobs if not (blob.busy or blob.searched)]
            if searched := self._tags.read_changes(frame, viewpoint, changes, lost):
                self._recheck_anchors(frame, viewpoint, searched)
        self._tags.read_averages(frame.grey, viewpoint, changes)
        if self._review and self._review.is_due(frame.seconds, settled=not changes.busy):
            self._look_again(frame, self._viewpoint or viewpoint, self._review)
        if not changes.busy:
            self._check_lens(frame, self._viewpoint or viewpoint)
        return at_rest

    def _check_lens(self, frame: Frame, viewpoint: Viewpoint) -> None:
        """Places every tag again if their sizes show that the lens is not as was believed."""
        if pose := self._lens.better_pose(frame, viewpoint.pose, self._tags.followed):
            old = viewpoint.pose.camera
            viewpoint.refit(self._table, pose)
            self._tags.place_again(old, viewpoint.reader)

    def _steadied(self, frame: Frame, sway: Sway) -> tuple[Frame, TemplateMatches | None]:
        """The frame with any sway taken out, and how the known tags match it."""
        matches = self._tags.match_templates(frame.grey)
        if sway.is_suspected(frame.grey, matches):
            frame = sway.steadied(frame, self._tags.templates)
            if sway.swaying:
                matches = self._tags.match_templates(frame.grey)
        return frame, matches

    def _keep_pose(self, taken: Frame, steadied: Frame, matches: TemplateMatches | None) -> None:
        """Finds the pose afresh if the camera has moved. While that cannot be done, `_problem` says why."""
        old = self._viewpoint
        if old and old.shape == taken.grey.shape and old.holds(steadied.grey, matches):
            self._problem = self._pose_search = None
            if old.sway.swaying and taken.seconds - old.sway.rested_at > RESTING:
                # The boom has come to rest a little aside. A new pose spares steadying every frame.
                old.sway.rested_at = taken.seconds + _BETWEEN_NEW_POSES
                self._improve_pose(taken, old)
            return
        search = self._pose_search = self._pose_search or PoseSearch(
            self._table, self._lens.optics(taken), taken.seconds, knocked=bool(old)
        )
        if not (pose := search.look(taken)):
            self._problem = search.problem or self._problem
            return
        new = Viewpoint(self._table, pose, taken.grey)
        if old and search.hurries(taken.seconds) and new.blur > BLURRIER * old.blur:
            # A lens that hunts changes its scale too, and will be back in a moment.
            self._problem = "The picture has blurred. Waiting for the camera to settle and find its focus."
            return
        self._adopt(new, taken.grey)
        self._problem = self._pose_search = None

    def _adopt(self, viewpoint: Viewpoint, grey: Picture) -> None:
        """Starts to measure from a new viewpoint, keeping what is known of the table."""
        old, self._viewpoint, camera = self._viewpoint, viewpoint, viewpoint.pose.camera
        if old and self._changes:
            self._changes.realign(camera, grey)
            self._tags.carry_over(old.pose.camera, grey, viewpoint.reader)
        else:
            region = viewpoint.reader.whole_table
            self._changes = ChangeDetector(camera, region, self._table.size, grey, tells_shadows=bool(self._untagged))
            self._review = Review(region)
            self._tags.search_table(grey, viewpoint)

    def _look_again(self, frame: Frame, viewpoint: Viewpoint, review: Review) -> None:
        """Spends an idle moment on what the quick checks would never put right."""
        self._tags.read_afresh(frame, viewpoint.reader)
        self._tags.look_for_absent(frame.grey, viewpoint, review.next_tile())
        if viewpoint.has_sharpened(frame.grey):
            self._improve_pose(frame, viewpoint)

    def _recheck_anchors(self, frame: Frame, viewpoint: Viewpoint, regions: list[Region]) -> None:
        """Finds the pose again if an anchor in these regions has been knocked, or put right."""
        near = {
            anchor.tag
            for anchor in self._table.anchors
            if any(region.grown(anchor.size).holds(np.array(anchor.at)) for region in regions)
        }
        if near and not near <= viewpoint.steady_anchors(frame.grey):
            self._improve_pose(frame, viewpoint)

    def _improve_pose(self, frame: Frame, viewpoint: Viewpoint) -> None:
        """Finds the pose again while the old one still holds, and takes it unless it rests on less."""
        try:
            pose = locate_camera(frame.grey, self._table, frame.optics(self._lens.optics(frame)), thorough=False)
        except PoseError:
            return  # covered anchors do no harm while the camera is steady
        if len(pose.anchors) < len(viewpoint.pose.anchors):
            viewpoint.pose = replace(viewpoint.pose, warnings=pose.warnings)
        elif (new := Viewpoint(self._table, pose, frame.grey)).blur < BLURRIER * viewpoint.blur:
            self._adopt(new, frame.grey)


def unseen(position: Position) -> Position:
    """The position as it stands when the camera can say nothing."""
    return replace(position, state=State.HIDDEN if position.place else State.MISSING, still=False)
