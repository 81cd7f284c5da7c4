"""Averaging many frames of a still table, for the tags that one noisy frame nearly read."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.frames import Floats, Picture
from vision.tags.reader import Reading, TagReader

_TRIES_AT = (3, 8, 20)  # frames
_MOST = 40


@dataclass(eq=False)
class _Stack:
    guess: Reading
    box: tuple[slice, slice]
    total: Floats
    frames: int = 0


class Stacks:
    def __init__(self, reader: TagReader) -> None:
        self._reader = reader
        self._stacks: list[_Stack] = []

    def __bool__(self) -> bool:
        return bool(self._stacks)

    def begin(self, guesses: Sequence[Reading], grey: Picture) -> None:
        camera = self._reader.camera
        for guess in sorted(guesses, key=lambda guess: -guess.fit):
            if len(self._stacks) < _MOST and not any(guess.overlaps(stack.guess) for stack in self._stacks):
                reach = 1.2 * (self._reader.cells + 2) * guess.cell * float(camera.pixels_per_inch(guess.centre))
                x, y = camera.to_pixels(guess.centre)
                box = np.s_[
                    max(int(y - reach), 0) : max(int(y + reach), 0), max(int(x - reach), 0) : max(int(x + reach), 0)
                ]
                self._stacks.append(_Stack(guess, box, np.zeros(grey[box].shape, np.float32)))

    def add(self, grey: Picture, disturbed: Collection[int]) -> tuple[list[Reading], Picture]:
        """What can now be read, and a picture that holds only the averages. `disturbed` numbers stacks to give up."""
        self._stacks = [s for n, s in enumerate(self._stacks) if n not in disturbed and s.frames < _TRIES_AT[-1]]
        for stack in self._stacks:
            stack.total += grey[stack.box]
            stack.frames += 1
        due = [stack for stack in self._stacks if stack.frames in _TRIES_AT]
        average = np.zeros(grey.shape if due else (0, 0), np.uint8)
        for stack in due:
            average[stack.box] = stack.total / stack.frames + 0.5
        readings = []
        for reading in self._reader.reread(average, [stack.guess for stack in due]):
            for stack in [stack for stack in self._stacks if stack.guess.overlaps(reading)][:1]:
                self._stacks.remove(stack)
                # It will be watched in single frames, which are as noisy as ever.
                readings.append(replace(reading, fit=min(reading.fit, stack.guess.fit)))
        return readings, average

    @property
    def guesses(self) -> list[Reading]:
        return [stack.guess for stack in self._stacks]
