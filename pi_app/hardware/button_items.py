"""The items of the buttons' menu, and what each can do."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from rules.play.engine.commands import Order, RollFreely


@dataclass(frozen=True)
class TypedSoFar:
    """The numbers that have been entered for real dice or cards."""

    faces: tuple[int, ...] = ()


@dataclass(frozen=True)
class Correcting:
    """How far the players have got in naming a thrown die: it is `among` these keys, or any if there are none.

    One that they are `leaving_out` needs no more said of it. Back leads to the step `before`.
    """

    among: tuple[str, ...] = ()
    leaving_out: bool = False
    before: "Correcting | None" = None


@dataclass(frozen=True)
class Marking:
    """The players are marking a unit, or one model. Until they have said which it is `about`, they choose that."""

    about: str = ""


@dataclass(frozen=True)
class Rolling:
    """The players are making up a plain `roll`, and have yet to choose what is `lacking`, in this order."""

    roll: RollFreely
    lacking: tuple[Literal["count", "needs", "side", "camera"], ...]


class StationAction(Enum):
    """What a button can do besides giving the game a command."""

    PLAY_AGAIN = auto()
    OFFER_FRESH_START = auto()
    GO_ON = auto()
    NEXT_VISITOR = auto()


Entry = TypedSoFar | Correcting | Marking | Rolling
Action = Order | Entry | StationAction


@dataclass(frozen=True)
class MenuItem:
    """One thing that Confirm can do. `key` names the control on the page that does the same.

    The screens point out the thrown `dice` that it is about. Unless it `may_lead`, it is never the default.
    """

    key: str
    label: str
    action: Action
    dice: tuple[str, ...] = ()
    may_lead: bool = True
