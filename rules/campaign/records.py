"""A character's record, and the events that it is worked out from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field

from rules.play.engine.commands import Face

Stat = Literal["WS", "BS", "S", "T", "W", "I", "A", "Ld"]
STATS: tuple[Stat, ...] = ("WS", "BS", "S", "T", "W", "I", "A", "Ld")
LIMITS: Mapping[Stat, int] = {"WS": 3, "BS": 3, "I": 3, "W": 2, "A": 2, "Ld": 2, "S": 1, "T": 1}  # C16
HIGHEST = 10

Condition = Literal["fit", "casualty", "dying", "recuperating", "lost", "dead"]
Stats = Mapping[Stat, Annotated[int, Field(ge=0, le=HIGHEST)]]
ShortText = Annotated[str, Field(max_length=300)]


@dataclass(frozen=True)
class Options:
    """The campaign's house rules. A `recovery` of 0 is a Toughness test."""

    recovery: Annotated[int, Field(ge=0, le=6)] = 0
    fate: bool = True
    fate_rerolls_advances: bool = False
    fate_chain: bool = False
    burn_needs_unspent: bool = False
    retry_same_advance: bool = False


@dataclass(frozen=True)
class CampaignEvent:
    """One thing that happened to a character, with its dice and the options then in force. This is what is stored."""

    do: ShortText
    who: Annotated[str, Field(max_length=40)] = ""
    text: ShortText = ""
    detail: ShortText = ""
    number: Annotated[int, Field(ge=-10, le=10)] = 0
    faces: Annotated[tuple[Face, ...], Field(max_length=3)] = ()
    norm: Stats = field(default_factory=dict)
    stats: Stats = field(default_factory=dict)
    limits: Stats = field(default_factory=dict)
    options: Options = Options()


@dataclass(frozen=True)
class Advance:
    """An improvement to a character: +1 to a characteristic, or a special `rule`."""

    stat: Stat | None = None
    rule: str = ""
    description: str = ""

    def __str__(self) -> str:
        return f"+1 {self.stat}" if self.stat else f"the rule {self.rule}"


@dataclass(frozen=True)
class Character:
    """A character's record, as its events have left it.

    `owed` is the next step towards the Advance of its `oath`. `last_roll` can be re-rolled, starting from `stood`,
    which is the record as it was before that roll.
    """

    id: str
    name: str
    model: str
    norm: Mapping[Stat, int]
    stats: Mapping[Stat, int]
    limits: Mapping[Stat, int]
    wounds: int
    fate: int
    most_fate: int
    condition: Condition = "fit"
    lingering: tuple[str, ...] = ()
    advances: tuple[Advance, ...] = ()
    oath: str = ""
    owed: Literal["", "roll", "characteristic", "rule"] = ""
    sworn_for: Advance | None = None
    forfeited: Advance | None = None
    shirked: bool = False
    last_roll: CampaignEvent | None = None
    stood: "Character | None" = None
    history: tuple[str, ...] = ()

    @property
    def can_play(self) -> bool:
        return self.condition == "fit" and self.wounds > 0

    @property
    def gains(self) -> dict[str, int]:
        """C2: what it has above its type's norm, for games that use characteristics."""
        return {stat: self.stats[stat] - self.norm[stat] for stat in STATS if self.stats[stat] != self.norm[stat]}

    @property
    def gains_in_battle(self) -> dict[str, int]:
        """Its gains as it takes the field. C8: it has only the wounds that are left to it."""
        return {stat: gain for stat, gain in (self.gains | {"W": self.wounds - self.norm["W"]}).items() if gain}
