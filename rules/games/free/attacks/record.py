"""What the players chose and said in earlier attacks, so that they need not do so again."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class AttackHabits:
    """Each unit's last `weapon`, the modifiers `ticked` by hand, and the stats `given`, by whose they are and name.

    A unit gives a condition once, however many of its weapons hit, so those `inflicted` in the latest attack are kept.
    Wargear that is no weapon is `dismissed`, by its side and name.
    """

    weapon: Mapping[str, str] = field(default_factory=dict)
    ticked: Mapping[str, bool] = field(default_factory=dict)
    given: Mapping[str, str] = field(default_factory=dict)
    inflicted: tuple[str, ...] = ()
    dismissed: tuple[tuple[str, str], ...] = ()
