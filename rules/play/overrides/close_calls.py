"""What the camera finds to be so, which the players may settle or overrule."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from rules.table.measures import Finding
from rules.table.positions import Place

# A piece that is read again within this much has not been moved.
_NUDGE = 0.1
_TWIST = 8.0

Places = Mapping[str, Place]


@dataclass(frozen=True)
class Call:
    """A measured `claim` such as "Archers see Guard", which rests on the places of `pieces`.

    `favours` is the answer that helps the acting player. `evidence` is what was measured.
    """

    key: str
    claim: str
    rule: str
    finding: Finding
    pieces: tuple[str, ...]
    favours: bool = True
    evidence: str = ""


@dataclass(frozen=True)
class Verdict:
    """The answer to a call, which stands until one of its pieces moves."""

    holds: bool
    places: Mapping[str, Place | None]
    overruled: bool = False

    def stands(self, places: Places) -> bool:
        return not any(has_moved(then, places.get(piece)) for piece, then in self.places.items())


def has_moved(before: Place | None, after: Place | None) -> bool:
    if not (before and after):
        return before != after
    return math.hypot(before.distance(after), before.z - after.z) > _NUDGE or before.turn(after) > _TWIST
