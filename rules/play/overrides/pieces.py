"""The players' word about pieces, laid over what the camera saw."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from rules.play.overrides.close_calls import has_moved
from rules.table.positions import Place, Position, Positions, State


@dataclass(frozen=True)
class HandPlacement:
    """A place given by hand, or `None` for off the table. `instead_of` is where the camera saw the tag just then.

    With `floor`, the players gave only its height, and the place is still the camera's.
    """

    place: Place | None
    instead_of: Place | None = None
    floor: bool = False


@dataclass(frozen=True)
class Overrides:
    """A `removed` piece is out of the game wherever it stands. A `held` one keeps its place, seen or not."""

    given: Mapping[str, HandPlacement] = field(default_factory=dict)
    removed: tuple[str, ...] = ()
    held: Mapping[str, Place] = field(default_factory=dict)

    @property
    def spoken_for(self) -> set[str]:
        return {*self.by_hand, *self.removed, *self.held}

    @property
    def by_hand(self) -> set[str]:
        return {piece for piece, given in self.given.items() if not given.floor}

    def lay_over(self, seen: Positions) -> Positions:
        by_hand = {piece: Position(State.HIDDEN, g.place) if g.place else Position() for piece, g in self.given.items()}
        by_hand |= {k: replace(seen[k], place=g.place) for k, g in self.given.items() if g.floor and k in seen}
        held = {piece: Position(State.HIDDEN, place) for piece, place in self.held.items()}
        return {**seen, **held, **by_hand, **dict.fromkeys(self.removed, Position())}

    def lapsed(self, seen: Positions) -> "Overrides":
        """Without the places whose tags have since been seen, or seen somewhere else."""

        def stands(given: HandPlacement, position: Position) -> bool:
            if given.floor:
                return not has_moved(given.instead_of, position.place)
            return position.state != State.SEEN or not position.still or not has_moved(given.instead_of, position.place)

        return replace(self, given={k: g for k, g in self.given.items() if stands(g, seen.get(k, Position()))})
