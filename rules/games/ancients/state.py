"""The game's record, and the state of each unit that follows from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from rules.games.ancients.combat.engagement import gap_along_front
from rules.games.ancients.troops import SPARE, TROOPS, Troop
from rules.play.contact import CONTACT, unit_contacts
from rules.play.engine.step import Step
from rules.play.engine.view import GameView
from rules.play.overrides.close_calls import Call, Places
from rules.table.board import Board, Standing
from rules.table.description import Table, Unit

ELIMINATED_AT = 15

Phase = Literal["deployment", "events", "movement", "shooting", "melee", "over"]


@dataclass(frozen=True)
class RulesState:
    """The record of a game of Ancients. `order` has the first player first, and `nations` the Romans first.

    `generals` and `heroes` name the unit that each side's is with, for as long as he lasts. `free` are the units that
    may move in this step, and `may_turn` those that may only turn to face.
    """

    nations: tuple[str, ...]
    types: Mapping[str, str]
    last_turn: int
    activations: Mapping[str, int]
    order: tuple[str, ...] = ()
    phase: Phase = "deployment"
    turn: int = 0
    active: str | None = None
    scenario: int = 0
    homes: Mapping[str, int] = field(default_factory=dict)
    hits: Mapping[str, int] = field(default_factory=dict)
    generals: Mapping[str, str] = field(default_factory=dict)
    heroes: Mapping[str, str] = field(default_factory=dict)
    inspired: tuple[str, ...] = ()
    rain: bool = False
    halted: tuple[str, ...] = ()
    out_of_missiles: tuple[str, ...] = ()
    eager: tuple[str, ...] = ()
    starts: Places = field(default_factory=dict)
    free: tuple[str, ...] = ()
    may_turn: tuple[str, ...] = ()
    may_charge: bool = True
    moved: tuple[str, ...] = ()
    acted: tuple[str, ...] = ()
    shot: tuple[str, ...] = ()

    def troop(self, unit: Unit) -> Troop:
        return TROOPS[self.types[unit.name]]

    def is_spare(self, unit: Unit) -> bool:
        return self.types[unit.name] == SPARE


AncientsView = GameView[RulesState]
AncientsStep = Step[RulesState]


def nations_of(table: Table) -> tuple[str, ...]:
    """A4: the sides, with the Romans first. They are Red, or whichever side has the heavy infantry."""

    def roman(side: str) -> tuple[int, bool]:
        types = [unit.profile.get("type") for unit in table.units if unit.side == side]
        heavy_infantry = types.count("legionaries") + types.count("auxiliaries") - types.count("warband")
        return heavy_infantry, side in ("red", "romans")

    return tuple(sorted(table.sides, key=roman, reverse=True))


def tray(view: AncientsView, unit: Unit) -> Standing:
    """A1: the one rectangle of a unit that is on the table."""
    return view.board.standing[unit.models[0].id]


def contacts(board: Board) -> dict[tuple[str, str], Call]:
    """A call for each pair of enemies that is at all near. A front that lies along a face is surely in contact."""
    calls = unit_contacts(board, "A9")
    for names, call in calls.items():
        if not call.finding.sure:
            one, other = (board.models(board.table.unit[name])[0] for name in names)
            for between in (gap_along_front(one, other), gap_along_front(other, one)):
                if (finding := between.within(CONTACT)).surely:
                    calls[names] = replace(call, finding=finding, evidence=f"They are {between} apart.")
    return calls


def contacts_of(view: AncientsView, unit: Unit) -> dict[Unit, Call]:
    """The call about contact with each enemy that is at all near."""
    return {
        view.table.unit[second if first == unit.name else first]: call
        for (first, second), call in view.once(contacts).items()
        if unit.name in (first, second)
    }


def foes_touching(view: AncientsView, unit: Unit) -> list[Unit]:
    return [foe for foe, call in contacts_of(view, unit).items() if view.finds(call).measured]
