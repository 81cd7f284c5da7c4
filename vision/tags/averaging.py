"""Averaging many frames of a still table, for the tags that one noisy frame nearly read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.frames import Box, Flags, Floats, Picture
from vision.tags.reader import TagReader, TagReading

_TRIES_AT = (3, 8, 20)  # frames
_MOST_PATCHES = 40


@dataclass(eq=False)
class _Patch:
    """The running `total` of the pixels around one guess at a tag."""

    guess: TagReading
    box: Box
    total: Floats
    frames: int = 0


class FrameAverager:
    """Sums the pixels around near misses from frame to frame, and now and then tries to read their average."""

    def __init__(self, reader: TagReader) -> None:
        self._reader = reader
        self._patches: list[_Patch] = []

    @property
    def guesses(self) -> list[TagReading]:
        return [patch.guess for patch in self._patches]

    def begin(self, guesses: Sequence[TagReading], grey: Picture) -> None:
        """Starts to average around these guesses, the best first."""
        for guess in sorted(guesses, key=lambda guess: -guess.correlation):
            if len(self._patches) < _MOST_PATCHES and not any(guess.overlaps(patch.guess) for patch in self._patches):
                box = self._box_around(guess)
                self._patches.append(_Patch(guess, box, np.zeros(grey[box].shape, np.float32)))

    def _box_around(self, guess: TagReading) -> Box:
        camera = self._reader.camera
        reach = 1.2 * (self._reader.cells + 2) * guess.cell * float(camera.pixels_per_inch(guess.centre))
        x, y = camera.to_pixels(guess.centre)
        top, bottom, left, right = (max(int(edge), 0) for edge in (y - reach, y + reach, x - reach, x + reach))
        return np.s_[top:bottom, left:right]

    def add(self, grey: Picture, disturbed: Flags) -> tuple[list[TagReading], Picture]:
        """Adds a frame, and returns what can now be read, with a picture that holds only the averages.

        `disturbed` says which of the `guesses` to give up.
        """
        self._patches = [
            patch
            for patch, give_up in zip(self._patches, disturbed, strict=True)
            if not give_up and patch.frames < _TRIES_AT[-1]
        ]
        for patch in self._patches:
            patch.total += grey[patch.box]
            patch.frames += 1
        due = [patch for patch in self._patches if patch.frames in _TRIES_AT]
        average = np.zeros(grey.shape if due else (0, 0), np.uint8)
        for patch in due:
            average[patch.box] = patch.total / patch.frames + 0.5
        readings = []
        for reading in self._reader.reread(average, [patch.guess for patch in due]):
            if solved := next((patch for patch in self._patches if patch.guess.overlaps(reading)), None):
                self._patches.remove(solved)
                # It will be followed in single frames, which are as noisy as ever.
                readings.append(replace(reading, correlation=min(reading.correlation, solved.guess.correlation)))
        return readings, average
