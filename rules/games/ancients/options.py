"""The named options, and a scenario's own terms."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

from rules.play.engine.options import GameOptions, Label
from rules.table.errors import TablesightError


@dataclass(frozen=True)
class Options(GameOptions):
    """The named options of Ancients."""

    roll_scenario: Annotated[bool, Label("Roll for a scenario from your book", "A4")] = False
    victory: Annotated[str, Label("The scenario's victory condition (empty for most units eliminated)", "A4")] = ""
    turns: Annotated[int, Label("Turns", "A1")] = 15
    first: Annotated[Literal["romans", "britons"], Label("Who starts", "A4", "The Romans", "The Britons")] = "romans"
    roman_activations: Annotated[int, Label("Units that the Romans may activate a turn (0 for all)", "A4")] = 0
    briton_activations: Annotated[int, Label("Units that the Britons may activate a turn (0 for all)", "A4")] = 0
    campaign: Annotated[bool, Label("Link three games as a campaign", "A4")] = False
    earlier: Annotated[str, Label("Its games so far, such as: 29 romans, 12 draw", "A4")] = ""
    pivot_limit: Annotated[Literal["none", "45"], Label("An ordinary pivot is", "A6", "Unlimited", "At most 45°")] = (
        "none"
    )
    pivot_is_move: Annotated[bool, Label("Pivoting counts as moving", "A6")] = True
    ballista_move_shoot: Annotated[bool, Label("Ballistas may move and shoot", "A11")] = False
    units_block: Annotated[bool, Label("Units block sight", "A11")] = False
    shoot_into_melee: Annotated[bool, Label("Engaged units can be shot at", "A11")] = False
    general_bonus: Annotated[
        Literal["first", "last"],
        Label("The General's bonus is added", "A15", "Before doubling and halving", "After them"),
    ] = "first"
    general_test: Annotated[
        Literal["per_attack", "per_hit"], Label("The General is tested", "A17", "Once an attack", "For each hit")
    ] = "per_attack"
    heroes: Annotated[bool, Label("Each side has a hero", "A18")] = False
    event_targets: Annotated[
        Literal["random", "chosen"],
        Label("An event's victims are", "A20", "Random", "Chosen by the side that rolled it"),
    ] = "random"
    inspired: Annotated[Literal["replace", "stack"], Label("An inspired General adds", "A20", "2", "3")] = "replace"


def earlier_games(text: str) -> list[tuple[int, str]]:
    """A campaign's games so far: each scenario's number, and `romans`, `britons` or `draw`."""
    games = [
        re.fullmatch(r"(\d{1,2})\W*(roman|briton|draw)s?", part.strip().lower())
        for part in re.split("[,;]", text)
        if part.strip()
    ]
    if not all(games) or len(games) > 2:
        raise TablesightError(
            "earlier: write up to two games, each a scenario and its winner, like: 29 romans, 12 draw."
        )
    return [(int(game[1]), "draw" if game[2] == "draw" else f"{game[2]}s") for game in games if game]
