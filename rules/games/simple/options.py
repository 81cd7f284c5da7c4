"""The profile of a unit, and the named options."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rules.table.description import Unit
from rules.table.fields import Field, choice, switch

_SPEEDS = {"slow": 4.0, "normal": 6.0, "swift": 12.0}
_SAVES = {"basic": 5, "well_armoured": 4, "heaviest": 3}
_HIT_LIMITS = {"troops": 3, "vehicle": 5}

PROFILE = (
    Field(
        "speed",
        "Speed",
        "choice",
        "normal",
        {word: f'{word.title()}, {speed:g}"' for word, speed in _SPEEDS.items()},
        also={f"{speed:g}{unit}": word for word, speed in _SPEEDS.items() for unit in ("in", '"')},
    ),
    Field(
        "save",
        "Save",
        "choice",
        "basic",
        {"basic": "Basic, 5+", "well_armoured": "Well armoured, 4+", "heaviest": "Heaviest, 3+"},
        also={f"{needs}+": word for word, needs in _SAVES.items()} | {"well_armored": "well_armoured"},
    ),
    Field(
        "hit_limit",
        "Hit limit",
        "choice",
        "troops",
        {"troops": "Troops, 3", "vehicle": "Vehicle, 5"},
        also={"3": "troops", "5": "vehicle", "vehicles": "vehicle"},
    ),
    Field("shoots", "Can shoot", "switch", True),
)


def speed(unit: Unit) -> float:
    """S3."""
    return _SPEEDS[str(unit.profile.get("speed", "normal"))]


def save(unit: Unit) -> int:
    """S3."""
    return _SAVES[str(unit.profile.get("save", "basic"))]


def hit_limit(unit: Unit) -> int:
    """S3."""
    return _HIT_LIMITS[str(unit.profile.get("hit_limit", "troops"))]


def can_shoot(unit: Unit) -> bool:
    """S3."""
    return bool(unit.profile.get("shoots", True))


OPTIONS = (
    choice(
        "first_turn", "Who goes first", "S4", {"higher": "The higher roll", "winner_chooses": "The higher roll chooses"}
    ),
    choice("turns", "The game lasts", "S5", {"four_each": "Four turns each", "four_total": "Four turns in all"}),
    choice(
        "objective_reach",
        "A unit counts at an objective with",
        "S6",
        {"any": 'Any model within 6"', "majority": 'Most of its models within 6"'},
    ),
    switch("broken_score", "Broken units count at objectives", "S6", default=True),
    switch("wipeout_wins", "Wiping out the enemy wins at once", "S7"),
    choice(
        "broken_move",
        "A broken unit moves",
        "S9",
        {
            "lower": "The lower of two dice, in inches",
            "scaled": "Its speed × the lower die ÷ 6",
            "full": "Its full speed",
        },
    ),
    Field("max_range", "Longest shot (empty for no limit)", "length", None, help="S10"),
    switch("shoot_into_melee", "Locked units can be shot at", "S10"),
    switch("models_block", "Other units' models block sight", "S11"),
    choice(
        "cover_conflict",
        "With both cover and an advantage, a shot needs",
        "S12",
        {"cancel": "4+: they cancel", "cover": "5+: cover wins", "advantage": "3+: the advantage wins"},
    ),
    choice(
        "exposed",
        "Whether a target is exposed",
        "S14",
        {"measured": "The camera measures", "declared": "The players say"},
    ),
    Field("exposed_distance", "Exposed if further from cover than", "length", 6.0, help="S14"),
    choice(
        "flank",
        "Whether a shot is from the flank",
        "S15",
        {"measured": "The camera measures", "declared": "The players say"},
    ),
    choice("front_arc", "A unit's front is", "S15", {"180": "90° to either side", "90": "45° to either side"}),
    choice(
        "assault",
        "An assault moves",
        "S17",
        {"fresh": "A whole fresh move", "shared": "Only what is left of this turn's move"},
    ),
    choice("melee_tie", "A tied clash", "S18", {"locked": "Does nothing", "reroll": "Is rolled again"}),
    choice("resolve_tie", "A resolve roll equal to the hits", "S20", {"fall_back": "Falls back", "hold": "Holds"}),
    switch("edge_destroys", "Falling back to the table's edge removes a unit", "S21"),
    choice(
        "break_on", "A unit breaks", "S22", {"reach": "On reaching its hit limit", "exceed": "On passing its hit limit"}
    ),
    switch("broken_all_rolls", "Broken units also keep the worse die for saves, resolve and survival", "S23"),
    switch("guided", "Teach it: three turns each, with one new idea in each", "S5"),
)


@dataclass(frozen=True)
class Options:
    first_turn: str
    turns: str
    objective_reach: str
    broken_score: bool
    wipeout_wins: bool
    broken_move: str
    max_range: float | None
    shoot_into_melee: bool
    models_block: bool
    cover_conflict: str
    exposed: str
    exposed_distance: float
    flank: str
    front_arc: str
    assault: str
    melee_tie: str
    resolve_tie: str
    edge_destroys: bool
    break_on: str
    broken_all_rolls: bool
    guided: bool = False

    @classmethod
    def of(cls, chosen: Mapping[str, Any]) -> "Options":
        return cls(**{field.name: chosen.get(field.name, field.default) for field in OPTIONS})
