"""Looking at a running picture now and then, and saying what is wrong with it without flickering."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from calibration.pose import Pose
from rules.table.description import Piece, Table
from rules.table.positions import Positions, State
from vision.diagnosis.cards import NO_QUADS, Cards, quads_of
from vision.diagnosis.faults import FEW, FLICKER, Diagnosis, Fault
from vision.diagnosis.searching import find_tag_quads, turned_to_fit
from vision.frames import Frame, Picture
from vision.tags.codebook import cells_across
from vision.tags.patches import Squares

# Seconds between looks. One without a pose has to search for the anchors, and costs a hundred times as much.
_USUALLY, _TO_CONFIRM, _WHILE_BUSY = 3.0, 1.0, 10.0
_WITHOUT_POSE = 20.0
_LOOKS_TO_RAISE, _LOOKS_TO_CLEAR = 2, 3
_SAMPLE = 32  # of the tags that are read, at most
_LOST_SHARE = 0.04  # of the tags: a few are always behind something


class PictureWatch:
    """Keeps the picture's worst `fault`. The first look counts at once. After that, several in a row must agree."""

    def __init__(self, table: Table) -> None:
        self._table, self._cells = table, cells_across(table.dictionary)
        self.fault: Fault | None = None
        self._looked_at = -math.inf
        self._rival: str | None = None  # the name that the latest looks gave, if they differ from `fault`
        self._agreeing = 0
        self._posed = False
        self._rings: Array | None = None  # the unread ones of the first search
        self._lifted: set[str] = set()  # the pieces that left the table while the picture was good
        self._told: tuple[Positions, Positions] = {}, {}

    def warnings(self, pose: Pose) -> tuple[str, ...]:
        """The fault, if any. The pose's own warnings wait while the anchors that they rest on may be spoilt."""
        if not self.fault:
            return pose.warnings
        return (self.fault.says, *pose.warnings) if self.fault is FLICKER else (self.fault.says,)

    def explain(self, problem: str) -> str:
        return self.fault.explain(problem) if self.fault else problem

    def told(self, positions: Positions) -> Positions:
        """The positions, in which each missing piece that the fault may have cost is `obscured`."""
        if not self.fault:
            return positions
        if positions is not self._told[0]:
            lost = {piece for piece, at in positions.items() if not (at.place or at.off_table)}
            self._lifted &= lost
            obscured = {piece: replace(positions[piece], obscured=True) for piece in lost - self._lifted}
            self._told = positions, {**positions, **obscured}
        return self._told[1]

    def look(self, frame: Frame, pose: Pose, positions: Positions, unread: Callable[[], Squares], busy: bool) -> None:
        """Looks if it is time to. `unread` gives the things like tags that the reader has given up on."""
        wait = _WHILE_BUSY if busy else _TO_CONFIRM if self._agreeing or not self._posed else _USUALLY
        if frame.seconds < self._looked_at + wait:
            return
        grey, camera, pieces = frame.grey, pose.camera, self._table.tagged.values()
        seen = [piece for piece in pieces if positions[piece.id].state == State.SEEN]
        lost = [piece for piece in pieces if (at := positions[piece.id]).state != State.SEEN and not at.off_table]
        tags_lost = len(lost) >= max(min(FEW, len(pieces) / 2), _LOST_SHARE * len(pieces), 1)
        if self._rings is None:
            self._rings = find_tag_quads(grey, camera, self._table, lost) if tags_lost else NO_QUADS
        quads = NO_QUADS
        if tags_lost:
            hidden, spots = self._quads_of(lost, positions, camera), turned_to_fit(grey, camera, unread(), self._cells)
            quads = np.concatenate([hidden, spots, self._rings])
            quads = self._clear_of(grey, self._quads_of(seen, positions, camera), quads)
        some_read = self._quads_of(seen[:: len(seen) // _SAMPLE + 1], positions, camera)
        self._posed = True
        faults = Diagnosis(grey, self._table, pose, quads, some_read).faults(tags_lost)
        if not (faults or self.fault):
            self._lifted = {piece for piece, at in positions.items() if at.vanished and not at.unread}
        self._weigh(frame, faults)

    def look_without_pose(self, frame: Frame) -> None:
        if self._posed:
            # Most poses are back in a moment, after a knock or an arm.
            self._posed, self._looked_at = False, frame.seconds + _USUALLY - _WITHOUT_POSE
        if frame.seconds >= self._looked_at + (_USUALLY if self._agreeing else _WITHOUT_POSE):
            self._weigh(frame, Diagnosis(frame.grey, self._table, None).faults())

    def _weigh(self, frame: Frame, faults: list[Fault]) -> None:
        first, self._looked_at = self._looked_at == -math.inf, frame.seconds
        worst = faults[0] if faults else None
        if (self.fault and self.fault.name in (fault.name for fault in faults)) or worst is self.fault:
            self._agreeing = 0
            return
        name = worst.name if worst else None
        self._rival, self._agreeing = name, self._agreeing + 1 if name == self._rival else 1
        if first or self._agreeing >= (_LOOKS_TO_RAISE if worst else _LOOKS_TO_CLEAR):
            self.fault, self._agreeing = worst, 0

    def _quads_of(self, pieces: Sequence[Piece], positions: Positions, camera: Camera) -> Array:
        """The corners of these pieces' tags, where they were last read."""
        rows = [
            (*ray.at, math.radians(ray.heading), piece.mount.size / (1 - ray.height / camera.height) / self._cells)
            for piece in pieces
            if (ray := positions[piece.id].sighting)
        ]
        table = np.array(rows).reshape(-1, 4)
        return quads_of(camera, Squares.facing(table[:, :2], table[:, 2], table[:, 3]), self._cells)

    def _clear_of(self, grey: Picture, read: Array, quads: Array) -> Array:
        """The quads that lie on no `read` tag, each once."""
        return quads[Cards(grey, np.concatenate([read, quads]), self._cells).is_first[len(read) :]]
