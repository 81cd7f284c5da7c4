"""The named options, and a scenario's own terms."""

import re

from rules.table.errors import TablesightError
from rules.table.fields import Field, choice, switch

OPTIONS = (
    switch("roll_scenario", "Roll for a scenario from your book", "A4"),
    Field("victory", "The scenario's victory condition (empty for most units eliminated)", "text", "", help="A4"),
    Field("turns", "Turns", "count", 15, help="A1"),
    choice("first", "Who starts", "A4", {"romans": "The Romans", "britons": "The Britons"}),
    Field("roman_activations", "Units that the Romans may activate a turn (0 for all)", "count", 0, help="A4"),
    Field("briton_activations", "Units that the Britons may activate a turn (0 for all)", "count", 0, help="A4"),
    switch("campaign", "Link three games as a campaign", "A4"),
    Field("earlier", "Its games so far, such as: 29 romans, 12 draw", "text", "", help="A4"),
    choice("pivot_limit", "An ordinary pivot is", "A6", {"none": "Unlimited", "45": "At most 45°"}),
    switch("pivot_is_move", "Pivoting counts as moving", "A6", default=True),
    switch("ballista_move_shoot", "Ballistas may move and shoot", "A11"),
    switch("units_block", "Units block sight", "A11"),
    switch("shoot_into_melee", "Engaged units can be shot at", "A11"),
    choice(
        "general_bonus",
        "The General's bonus is added",
        "A15",
        {"first": "Before doubling and halving", "last": "After them"},
    ),
    choice("general_test", "The General is tested", "A17", {"per_attack": "Once an attack", "per_hit": "For each hit"}),
    switch("heroes", "Each side has a hero", "A18"),
    choice(
        "event_targets",
        "An event's victims are",
        "A20",
        {"random": "Random", "chosen": "Chosen by the side that rolled it"},
    ),
    choice("inspired", "An inspired General adds", "A20", {"replace": "2", "stack": "3"}),
)


def earlier_games(text: str) -> list[tuple[int, str]]:
    """Each scenario's number, and `romans`, `britons` or `draw`."""
    games = [
        re.fullmatch(r"(\d{1,2})\W*(roman|briton|draw)s?", part.strip().lower())
        for part in re.split("[,;]", text)
        if part.strip()
    ]
    if not all(games) or len(games) > 2:
        raise TablesightError(
            "earlier: write up to two games, each a scenario and its winner, like: 29 romans, 12 draw."
        )
    return [(int(game[1]), game[2] + "s" * (game[2] != "draw")) for game in games if game]
