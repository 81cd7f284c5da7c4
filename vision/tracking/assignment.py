"""Deciding which piece each observation is."""

from collections.abc import Sequence

from rules.table.description import Piece, Table
from vision.observations import Observation


def assign_pieces(observations: Sequence[Observation], table: Table) -> list[Piece | None]:
    """The piece that each observation is, or `None` if it is no piece. Only a tag can say, and copies share a piece."""
    return [None if observation.tag is None else table.tagged.get(observation.tag) for observation in observations]
