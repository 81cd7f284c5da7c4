"""Ancients, as the loop sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rules.games.ancients import (
    attacks,
    events,
    melee,
    movement,
    reinforcements,
    scene,
    sequence,
    shooting,
    tactics,
    victory,
)
from rules.games.ancients.books import Books, Now, Turn, contacts, nations_of
from rules.games.ancients.options import OPTIONS, earlier_games
from rules.games.ancients.troops import PROFILE, SPARE, TRAY, rolled_army
from rules.play.calls import Call, Places
from rules.play.control import Control, control_by_units
from rules.play.deployment import lay_out
from rules.play.game import Entry, Game, tasks_in
from rules.play.marks import Scene
from rules.play.state import Play, Task
from rules.table.blocks import spares
from rules.table.description import Table
from rules.table.errors import TablesightError
from rules.table.fields import Value
from rules.table.words import capital, quoted, whose

_SPARES_EACH = 4


class Ancients(Game[Books]):
    name = "ancients"
    title = "Ancients"
    summary = "Romans against Britons, on trays, where facing is everything. After Neil Thomas's One-Hour Wargames."
    profile = PROFILE
    options = OPTIONS
    tasks = tasks_in(sequence, events, reinforcements, movement, shooting, melee, attacks, victory)
    books = Books

    def check(self, table: Table) -> None:
        if unit := next((unit for unit in table.units if len(unit.models) != 1), None):
            raise TablesightError(f"units {quoted(unit.name)}: in Ancients a unit is one tray. Give it one tag.")

    def muster(self, table: Table, side: str) -> str:
        return sequence.army_warning(table, side)

    def rolled_armies(self) -> Mapping[str, Sequence[Sequence[Entry]]]:
        return {name: [rolled_army(face, name == "Romans") for face in range(1, 7)] for name in ("Romans", "Britons")}

    def spare_units(self, table: Table) -> Sequence[Entry]:
        has = {unit.side for unit in table.units if unit.profile["type"] == SPARE}
        return [
            {"name": f"{capital(side)} reserve {n}", "side": side, "tags": [tag], **TRAY, "type": SPARE}
            for side, tags in spares(table, _SPARES_EACH).items()
            if side not in has
            for n, tag in enumerate(tags, 1)
        ]

    def begin(self, table: Table, options: Mapping[str, Value]) -> tuple[Books, tuple[Task, ...]]:
        earlier_games(str(options["earlier"]))
        nations, types = (
            nations_of(table),
            {unit.name: str(unit.profile.get("type", "auxiliaries")) for unit in table.units},
        )
        limits = dict(
            zip(nations, (int(options[f"{each}_activations"] or 0) for each in ("roman", "briton")), strict=False)
        )
        order = nations[:: -1 if options["first"] == "britons" else 1]
        return Books(nations, types, max(int(options["turns"] or 0), 1), limits, order), (sequence.Muster(),)

    def sequel(self, play: Play[Books]) -> Mapping[str, Value]:
        if not (play.outcome and play.options["campaign"]):
            return {}
        games = victory.campaign_with(play, play.outcome.winner)
        return {"earlier": ", ".join(f"{n} {result}" for n, result in games if len(games) < victory.CAMPAIGN_GAMES)}

    def control(self, now: Now) -> tuple[Control, ...]:
        return control_by_units(now.board)

    def lay_out(self, table: Table) -> Places:
        fielded = tuple(unit for unit in table.units if unit.profile.get("type") != SPARE)
        return lay_out(replace(table, units=fielded), sequence.DEPLOYMENT + 3)

    def stage(self, books: Books) -> str:
        if books.phase in ("deployment", "over"):
            return "Game over" if books.turn else "Deployment"
        return f"Turn {books.turn} of {books.last_turn}: {whose(books.active, books.phase)}"

    def score(self, now: Now) -> Mapping[str, int]:
        return victory.kills(now)

    def scene(self, now: Now) -> Scene:
        return scene.scene(now)

    def calls(self, now: Now) -> tuple[Call, ...]:
        return tuple(now.once(contacts).values())

    def set_counter(self, step: Turn, key: str, value: int) -> None:
        scene.set_counter(step, key, value)

    def advise(self, now: Now) -> Places:
        return tactics.advise(now)
