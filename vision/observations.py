"""What the camera saw, before anything has decided which piece it is."""

from dataclasses import dataclass

from rules.table.positions import Sighting


@dataclass(frozen=True)
class Observation:
    """Something seen on the table: the camera's ray through it, and the number of its tag if it has one.

    It knows no piece. `vision.tracking.assignment` decides that.
    """

    sighting: Sighting
    tag: int | None = None
