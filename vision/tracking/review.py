"""The round of second looks that a still table is given, so that no mistake is for ever."""

import itertools
import math

import numpy as np

from vision.overhead import Region

_CALM = 4.0  # seconds of stillness before the first look: less is only a pause between two moves
_BETWEEN_LOOKS = 1.0  # seconds
_BETWEEN_LATER_LOOKS = 10.0  # once the whole table has been gone over since anything moved
_TILE = 16.0  # inches a side at most, searched in one look


class Review:
    """Says when to take a second look, and at which part of the table. Each part has its turn."""

    def __init__(self, whole: Region) -> None:
        across, along = (
            np.linspace(low, high, math.ceil((high - low) / _TILE) + 1).tolist()
            for low, high in ((whole.left, whole.right), (whole.near, whole.far))
        )
        self._tiles = [
            Region(left, near, right, far)
            for left, right in itertools.pairwise(across)
            for near, far in itertools.pairwise(along)
        ]
        self._due_at: float | None = None
        self._looks = 0  # since anything moved

    def is_due(self, seconds: float, settled: bool) -> bool:
        if not settled or self._due_at is None:
            self._due_at, self._looks = seconds + _CALM, 0
        if seconds < self._due_at:
            return False
        self._looks += 1
        self._due_at = seconds + (_BETWEEN_LOOKS if self._looks <= len(self._tiles) else _BETWEEN_LATER_LOOKS)
        return True

    def next_tile(self) -> Region:
        self._tiles.append(self._tiles.pop(0))
        return self._tiles[-1]
