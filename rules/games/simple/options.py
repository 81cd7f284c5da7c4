"""The profile of a unit, and the named options."""

from dataclasses import dataclass
from typing import Annotated, Literal

from rules.play.engine.options import GameOptions, Label
from rules.table.description import Unit
from rules.table.fields import Field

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
    """S3: how far a unit moves, in inches."""
    return _SPEEDS[str(unit.profile.get("speed", "normal"))]


def save(unit: Unit) -> int:
    """S3: the roll that a unit's save needs."""
    return _SAVES[str(unit.profile.get("save", "basic"))]


def hit_limit(unit: Unit) -> int:
    """S3: the hits at which a unit breaks."""
    return _HIT_LIMITS[str(unit.profile.get("hit_limit", "troops"))]


def can_shoot(unit: Unit) -> bool:
    """S3: whether a unit has anything to shoot with."""
    return bool(unit.profile.get("shoots", True))


@dataclass(frozen=True)
class Options(GameOptions):
    """The named options of the Simple Wargame."""

    first_turn: Annotated[
        Literal["higher", "winner_chooses"], Label("Who goes first", "S4", "The higher roll", "The higher roll chooses")
    ] = "higher"
    turns: Annotated[
        Literal["four_each", "four_total"], Label("The game lasts", "S5", "Four turns each", "Four turns in all")
    ] = "four_each"
    objective_reach: Annotated[
        Literal["any", "majority"],
        Label("A unit counts at an objective with", "S6", 'Any model within 6"', 'Most of its models within 6"'),
    ] = "any"
    broken_score: Annotated[bool, Label("Broken units count at objectives", "S6")] = True
    wipeout_wins: Annotated[bool, Label("Wiping out the enemy wins at once", "S7")] = False
    broken_move: Annotated[
        Literal["lower", "scaled", "full"],
        Label(
            "A broken unit moves",
            "S9",
            "The lower of two dice, in inches",
            "Its speed × the lower die ÷ 6",
            "Its full speed",
        ),
    ] = "lower"
    max_range: Annotated[float | None, Label("Longest shot (empty for no limit)", "S10")] = None
    shoot_into_melee: Annotated[bool, Label("Locked units can be shot at", "S10")] = False
    models_block: Annotated[bool, Label("Other units' models block sight", "S11")] = False
    cover_conflict: Annotated[
        Literal["cancel", "cover", "advantage"],
        Label(
            "With both cover and an advantage, a shot needs",
            "S12",
            "4+: they cancel",
            "5+: cover wins",
            "3+: the advantage wins",
        ),
    ] = "cancel"
    exposed: Annotated[
        Literal["measured", "declared"],
        Label("Whether a target is exposed", "S14", "The camera measures", "The players say"),
    ] = "measured"
    exposed_distance: Annotated[float, Label("Exposed if further from cover than", "S14")] = 6.0
    flank: Annotated[
        Literal["measured", "declared"],
        Label("Whether a shot is from the flank", "S15", "The camera measures", "The players say"),
    ] = "measured"
    front_arc: Annotated[
        Literal["180", "90"], Label("A unit's front is", "S15", "90° to either side", "45° to either side")
    ] = "180"
    assault: Annotated[
        Literal["fresh", "shared"],
        Label("An assault moves", "S17", "A whole fresh move", "Only what is left of this turn's move"),
    ] = "fresh"
    melee_tie: Annotated[
        Literal["locked", "reroll"], Label("A tied clash", "S18", "Does nothing", "Is rolled again")
    ] = "locked"
    resolve_tie: Annotated[
        Literal["fall_back", "hold"], Label("A resolve roll equal to the hits", "S20", "Falls back", "Holds")
    ] = "fall_back"
    edge_destroys: Annotated[bool, Label("Falling back to the table's edge removes a unit", "S21")] = False
    break_on: Annotated[
        Literal["reach", "exceed"],
        Label("A unit breaks", "S22", "On reaching its hit limit", "On passing its hit limit"),
    ] = "reach"
    broken_all_rolls: Annotated[
        bool, Label("Broken units also keep the worse die for saves, resolve and survival", "S23")
    ] = False
    guided: Annotated[bool, Label("Teach it: three turns each, with one new idea in each", "S5")] = False
