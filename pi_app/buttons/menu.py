"""What the buttons can do in a situation, as a short list with the default first."""

from dataclasses import dataclass
from typing import Literal

from rules.play.commands import Command, Pick, Roll, RollFreely
from web.situation import Situation


@dataclass(frozen=True)
class Typing:
    """The faces of real dice that have been entered so far."""

    faces: tuple[int, ...] = ()


Deed = Command | Typing | Literal["play again"] | None


@dataclass(frozen=True)
class Item:
    """`key` names the control on the page that does the same."""

    key: str
    label: str
    does: Deed


def menu(situation: Situation, typing: Typing | None) -> tuple[Item, ...]:
    question = situation.play.question
    if situation.play.outcome:
        return Item("result", "Keep the result on show", None), Item("again", "Play again", "play again")
    if not question:
        return (Item("plain", "Roll a die", RollFreely(1)),)
    choices = [Item(f"pick:{choice.key}", choice.label, Pick(choice.key)) for choice in question.legal]
    if not question.dice:
        return tuple(choices)
    if typing is None and question.side not in situation.play.real_dice:
        return Item("roll", "Roll", Roll()), Item("real", "Use real dice", Typing()), *choices
    so_far, count = typing.faces if typing else (), question.dice.count
    which = f"Die {len(so_far) + 1} of {count}" if count > 1 else "The die"
    faces = [
        Item(f"face:{face}", f"{which} shows {face}", (Roll if len(so_far) + 1 == count else Typing)((*so_far, face)))
        for face in range(1, 7)
    ]
    return *faces, Item("roll", "Let the app roll", Roll()), *choices
