"""A model's profile, the objectives that players define, and the named options."""

from rules.games.skirmish.weapons import STANDARD
from rules.table.description import Model
from rules.table.fields import Field, Listing, choice, switch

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

OPTIONS = (
    choice("jokers", "Jokers in each deck", "K1", {"2": "Two", "1": "One"}),
    switch("morale_first", "Test morale before casualties", "K5"),
    switch("repeat_moves", "A model may move more than once a round", "K7"),
    switch("stationary_repeat_fire", "A model that has not moved may shoot again", "K7"),
    choice(
        "shots", "A weapon's shots are", "K12", {"separate": "Separate contests", "pool": "One contest, a card a shot"}
    ),
    choice(
        "concentrate",
        "Concentrated fire is",
        "K13",
        {"separate": "A contest for each firer", "pool": "One contest against one model"},
    ),
    choice("sidearm_range", "A generic sidearm reaches", "K14", {"12": '12"', "6": '6", one move'}),
    switch("swap_bolt_profiles", "Swap the bolter's and bolt pistol's profiles", "K14"),
    choice(
        "armour",
        "Armour is tested by",
        "K15",
        {"ranks": "Rank + AP against rank + Armour", "cards": "AP cards against Armour cards"},
    ),
    choice(
        "melta",
        "A melta card of 5 or more kills",
        "K17",
        {"contest": "If it wins its contest", "automatic": "Regardless"},
    ),
    Field("melee_cost", "Hand-to-hand costs", "count", 0, help="K19"),
    switch("morale", "Forces test their morale", "K20", default=True),
)


def number(model: Model, name: str) -> int:
    return int(model.profile.get(name) or 0)


def points_of(model: Model) -> int:
    """K18: a Medic costs 2 more."""
    return number(model, "points") + MEDIC_POINTS * number(model, "medic")
