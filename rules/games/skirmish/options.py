"""A model's profile, the objectives that players define, and the named options."""

from dataclasses import dataclass
from typing import Annotated, Literal

from rules.games.skirmish.weapons import STANDARD
from rules.play.engine.options import GameOptions, Label
from rules.table.description import Model
from rules.table.fields import Field, Listing

MEDIC_POINTS = 2

PROFILE = (
    Field("weapons", "Weapons, with commas", "text", "Sidearm", dict.fromkeys(STANDARD, "")),
    Field("armour", "Armour", "count", 0),
    Field("leader", "Leader rating", "count", 0),
    Field("medic", "Medic (+2 points)", "switch", False),
    Field("points", "Points each", "count", 1),
)

GOALS = Listing(
    "goals",
    "Objectives: a side wins when it has met all of its own",
    "goal",
    (
        Field("side", "Side", "text", ""),
        Field(
            "kind",
            "It must",
            "choice",
            "hold",
            {"hold": "Hold a marker", "edge": "Reach an edge", "kill": "Kill a model", "word": "Do as the players say"},
        ),
        Field(
            "what", "The marker, edge, model or words", "text", "", dict.fromkeys(("near", "far", "left", "right"), "")
        ),
        Field("count", "Phases held, or models at the edge", "count", 1),
    ),
)


@dataclass(frozen=True)
class Options(GameOptions):
    """The named options of Card Skirmish."""

    jokers: Annotated[Literal["2", "1"], Label("Jokers in each deck", "K1", "Two", "One")] = "2"
    morale_first: Annotated[bool, Label("Test morale before casualties", "K5")] = False
    repeat_moves: Annotated[bool, Label("A model may move more than once a round", "K7")] = False
    stationary_repeat_fire: Annotated[bool, Label("A model that has not moved may shoot again", "K7")] = False
    shots: Annotated[
        Literal["separate", "pool"],
        Label("A weapon's shots are", "K12", "Separate contests", "One contest, a card a shot"),
    ] = "separate"
    concentrate: Annotated[
        Literal["separate", "pool"],
        Label("Concentrated fire is", "K13", "A contest for each firer", "One contest against one model"),
    ] = "separate"
    sidearm_range: Annotated[Literal["12", "6"], Label("A generic sidearm reaches", "K14", '12"', '6", one move')] = (
        "12"
    )
    swap_bolt_profiles: Annotated[bool, Label("Swap the bolter's and bolt pistol's profiles", "K14")] = False
    armour: Annotated[
        Literal["ranks", "cards"],
        Label("Armour is tested by", "K15", "Rank + AP against rank + Armour", "AP cards against Armour cards"),
    ] = "ranks"
    melta: Annotated[
        Literal["contest", "automatic"],
        Label("A melta card of 5 or more kills", "K17", "If it wins its contest", "Regardless"),
    ] = "contest"
    melee_cost: Annotated[int, Label("Hand-to-hand costs", "K19")] = 0
    morale: Annotated[bool, Label("Forces test their morale", "K20")] = True


def number(model: Model, name: str) -> int:
    """A count or a switch from a model's profile."""
    return int(model.profile.get(name) or 0)


def points_of(model: Model) -> int:
    """K18: what a model costs, with 2 more for a Medic."""
    points = number(model, "points")
    return points + MEDIC_POINTS if model.profile.get("medic") else points
