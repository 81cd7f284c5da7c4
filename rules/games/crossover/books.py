"""The game's record, and each model's figures as abilities leave them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from rules.play.calls import Places
from rules.play.moment import Moment
from rules.play.step import Step
from rules.table.description import Model, Unit

# What a campaign character's characteristic is called in a profile.
_CHARACTERISTICS = {
    "ws": "WS",
    "bs": "BS",
    "strength": "S",
    "toughness": "T",
    "wounds": "W",
    "attacks": "A",
    "leadership": "Ld",
}

MoveKind = Literal["move", "charge", "intervene", "pile in", "consolidate"]


@dataclass(frozen=True)
class Ability:
    """It adds so much to one of a unit's rolls or figures, or lets it re-roll, `until` something ends."""

    unit: str
    stat: str
    adds: int = 0
    reroll: Literal["", "ones", "failures"] = ""
    until: str = "roll"
    name: str = ""


@dataclass(frozen=True)
class Deeds:
    """What has been done in this turn. `cast` pairs a caster with a power, and `charged` gives declared targets."""

    engaged: tuple[str, ...] = ()
    advances: Mapping[str, int] = field(default_factory=dict)
    moved: tuple[str, ...] = ()
    fell_back: tuple[str, ...] = ()
    cast: tuple[tuple[str, str], ...] = ()
    dispelled: tuple[str, ...] = ()
    shot: tuple[str, ...] = ()
    declared: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    charged: tuple[str, ...] = ()
    fought: tuple[str, ...] = ()
    slain: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Books:
    """`free` gives each unit that may make the present kind of move, and how far. `lost` counts each model's wounds."""

    phase: str = "deployment"
    round: int = 0
    first: str | None = None
    active: str | None = None
    deeds: Deeds = field(default_factory=Deeds)
    lost: Mapping[str, int] = field(default_factory=dict)
    abilities: tuple[Ability, ...] = ()
    starts: Places = field(default_factory=dict)
    moving: MoveKind = "move"
    free: Mapping[str, float] = field(default_factory=dict)
    reserve: tuple[str, ...] = ()
    held: Mapping[str, str] = field(default_factory=dict)
    counters: Mapping[str, int] = field(default_factory=dict)


Now = Moment[Books]
Turn = Step[Books]


def did(step: Turn, **changes: object) -> None:
    step.note(deeds=Deeds(**{**vars(step.books.deeds), **changes}))


def living(now: Now, unit: Unit) -> list[Model]:
    return [model for model in unit.models if model.id not in now.play.word.removed]


def present(now: Now, unit: Unit) -> list[Model]:
    return [model for model in unit.models if model.id in now.board.standing]


def stat(now: Now, model: Model, name: str) -> int:
    """With a linked character's Advances. A better WS or BS is a lower roll, at best 2+."""
    printed, gained = (
        int(model.profile.get(name) or 0),
        now.play.gains.get(model.id, {}).get(_CHARACTERISTICS.get(name, ""), 0),
    )
    return (max(printed - gained, min(printed, 2)) if printed else 0) if name in ("ws", "bs") else printed + gained


def wounds_left(now: Now, model: Model) -> int:
    return max(stat(now, model, "wounds") - now.books.lost.get(model.id, 0), 1)


def bonus(now: Now, unit: Unit, what: str) -> int:
    return sum(each.adds for each in now.books.abilities if (each.unit, each.stat) == (unit.name, what))


def reroll_below(now: Now, unit: Unit, what: str, unmodified: int) -> int:
    """X2: re-rolls come before modifiers."""
    kinds = {each.reroll for each in now.books.abilities if (each.unit, each.stat) == (unit.name, what)}
    return min(max(unmodified, 2), 7) if "failures" in kinds else 2 if "ones" in kinds else 0


def use_up(step: Turn, unit: Unit, *stats: str) -> None:
    """Those that were for one roll."""
    spent = {(unit.name, what, "roll") for what in stats}
    step.note(abilities=tuple(a for a in step.books.abilities if (a.unit, a.stat, a.until) not in spent))


def expire(step: Turn, *ends: str) -> None:
    step.note(abilities=tuple(each for each in step.books.abilities if each.until not in ends))
