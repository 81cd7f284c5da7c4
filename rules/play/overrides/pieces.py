"""What the players and the rules say about pieces, laid over what the camera saw."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from rules.play.overrides.close_calls import has_moved
from rules.table.positions import Place, Position, Positions, State

_CLIMBED = 2.0  # times the error of the height that a tag's apparent size suggests


@dataclass(frozen=True)
class HandPlacement:
    """A place given by hand, or `None` for off the table. `instead_of` is where the camera saw the tag just then.

    With `floor`, the players gave only its height, and the place is still the camera's. `tag_height` is how high
    the tag looked then, since a climb right under the camera changes nothing else.
    """

    place: Place | None
    instead_of: Place | None = None
    floor: bool = False
    tag_height: float | None = None

    def has_lapsed(self, position: Position) -> bool:
        """Whether the camera has since seen the piece, or seen it somewhere else."""
        if not (self.floor or (position.state == State.SEEN and position.still)):
            return False
        if has_moved(self.instead_of, position.place):
            return True
        if not (sighting := position.sighting) or self.tag_height is None:
            return False
        return abs(sighting.height - self.tag_height) > _CLIMBED * sighting.height_error


@dataclass(frozen=True)
class Overrides:
    """What the game goes by in place of the camera.

    A `given` place is the players'. A `removed` piece is out of the game wherever it stands, and a `held` one keeps
    its place, seen or not.
    """

    given: Mapping[str, HandPlacement] = field(default_factory=dict)
    removed: tuple[str, ...] = ()
    held: Mapping[str, Place] = field(default_factory=dict)

    @property
    def spoken_for(self) -> set[str]:
        """The pieces that the camera need not find."""
        return {*self.by_hand, *self.removed, *self.held}

    @property
    def by_hand(self) -> set[str]:
        """The pieces whose whole place the players gave."""
        return {piece for piece, given in self.given.items() if not given.floor}

    def without_given(self, pieces: Collection[str]) -> "Overrides":
        """These overrides, with the camera placing these pieces again."""
        return replace(self, given={piece: given for piece, given in self.given.items() if piece not in pieces})

    def lay_over(self, seen: Positions) -> Positions:
        """The positions that the game goes by."""
        positions = {**seen, **{piece: Position(State.HIDDEN, place) for piece, place in self.held.items()}}
        for piece, given in self.given.items():
            if given.floor and piece in seen:
                positions[piece] = replace(seen[piece], place=given.place)
            else:
                positions[piece] = Position(State.HIDDEN, given.place) if given.place else Position()
        return positions | dict.fromkeys(self.removed, Position())

    def lapsed(self, seen: Positions) -> "Overrides":
        """These overrides, less the given places whose tags have since been seen, or seen somewhere else."""
        return self.without_given(
            [piece for piece, given in self.given.items() if given.has_lapsed(seen.get(piece, Position()))]
        )
