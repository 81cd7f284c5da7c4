"""Keeping the rate limits safe from a wall clock that jumps, as a Pi's does."""

import time


def clock_setting() -> str:
    """A part for a limit's key, which changes when the clock is set.

    `limits` goes by the wall clock, so one that was put back an hour would otherwise add an hour to every wait.
    """
    return str((time.time() - time.monotonic()) // 60)
