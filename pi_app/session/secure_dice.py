"""The app's own dice, for a game that was given no seed."""

import secrets


def secure_dice(_roll: int, count: int) -> tuple[int, ...]:
    """A dice source that draws on the system's secure random numbers."""
    return tuple(1 + secrets.randbelow(6) for _ in range(count))
