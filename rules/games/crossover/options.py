"""The named options."""

from dataclasses import dataclass
from typing import Annotated, Literal

from rules.play.engine.options import GameOptions, Label


@dataclass(frozen=True)
class Options(GameOptions):
    """The named options of the crossover."""

    objectives: Annotated[
        Literal["40k", "aos"],
        Label("An objective goes to", "X25", 'Most models within 3"', 'Most models within 6", until taken'),
    ] = "40k"
    rounds: Annotated[int, Label("Rounds", "X25")] = 5
    engagement: Annotated[
        Literal["own", "3"], Label("Units are engaged within", "X6", '1" for 40,000, and 3" for Sigmar', '3" for both')
    ] = "own"
    smite_escalates: Annotated[bool, Label("Each Smite in a phase is 1 harder than the last", "X12")] = False
    ap_bonus: Annotated[
        Literal["table", "example"],
        Label(
            "Strength 9 against Sigmar",
            "X17",
            "1 more AP, as in the rules' table",
            "2 more AP, as in their example",
        ),
    ] = "table"
