"""Ancients, as the engine sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rules.games.ancients import (
    measuring,
    movement,
    scene,
    sequence,
    victory,
)
from rules.games.ancients.moves import MOVE_RULES
from rules.games.ancients.options import Options, earlier_games
from rules.games.ancients.state import AncientsStep, AncientsView, RulesState, contacts, nations_of
from rules.games.ancients.tactics.planning import plan_moves
from rules.games.ancients.troops import PROFILE, SPARE, TRAY, rolled_army
from rules.play.control import Control, control_by_units
from rules.play.display.marks import Scene
from rules.play.display.rulebook import read_rulebook
from rules.play.engine.game import Entry, Game
from rules.play.engine.state import GameState, Task
from rules.play.layout import lay_out
from rules.play.overrides.close_calls import Call, Places
from rules.table.blocks import spares
from rules.table.description import Table, Unit
from rules.table.errors import TablesightError
from rules.table.fields import Value
from rules.table.positions import Place
from rules.table.words import quoted, whose

_SPARES_EACH = 4
_FROM_ANCHORS = 1.5  # inches, which lets a line of trays stand between the anchors and the zone's edge


class Ancients(Game[RulesState]):
    """The ancients game: its settings, and the answers to what the engine asks of every game."""

    name = "ancients"
    title = "Ancients"
    summary = "Romans against Britons, on trays, where facing is everything. After Neil Thomas's One-Hour Wargames."
    profile = PROFILE
    options = Options.form()
    rulebook = read_rulebook("rules.games.ancients")
    sight = measuring.AncientsSight()
    queries = measuring.QUERIES
    score_counts = "enemies out"
    rules_state = RulesState

    def check(self, table: Table) -> None:
        if unit := next((unit for unit in table.units if len(unit.models) != 1), None):
            raise TablesightError(f"units {quoted(unit.name)}: in Ancients a unit is one tray. Give it one model.")

    def describe_army(self, table: Table, side: str) -> str:
        return sequence.army_warning(table, side)

    def rolled_armies(self) -> Mapping[str, Sequence[Sequence[Entry]]]:
        return {name: [rolled_army(face, name == "Romans") for face in range(1, 7)] for name in ("Romans", "Britons")}

    def spare_units(self, table: Table) -> Sequence[Entry]:
        with_spares = {unit.side for unit in table.units if unit.profile["type"] == SPARE}
        with_tags = {unit.side for unit in table.units if unit not in table.bare_units}
        return [
            {"name": f"{table.side_name(side)} reserve {n}", "side": side}
            | ({"tags": [tag]} if side in with_tags else {"count": 1})
            | {**TRAY, "type": SPARE}
            for side, tags in spares(table, _SPARES_EACH).items()
            if side not in with_spares
            for n, tag in enumerate(tags, 1)
        ]

    def begin(self, table: Table, options: Mapping[str, Value]) -> tuple[RulesState, tuple[Task, ...]]:
        chosen, nations = Options.from_values(options), nations_of(table)
        earlier_games(chosen.earlier)  # to refuse a mistyped one now, and not at the end
        rules_state = RulesState(
            nations,
            types={unit.name: str(unit.profile.get("type", "auxiliaries")) for unit in table.units},
            last_turn=max(chosen.turns, 1),
            activations=dict(zip(nations, (chosen.roman_activations, chosen.briton_activations), strict=False)),
            order=nations[::-1] if chosen.first == "britons" else nations,
        )
        return rules_state, (sequence.Muster(),)

    def next_game_options(self, state: GameState[RulesState]) -> Mapping[str, Value]:
        if not (state.outcome and Options.from_values(state.options).campaign):
            return {}
        games = victory.campaign_with(state, state.outcome.winner)
        return {"earlier": ", ".join(f"{n} {result}" for n, result in games if len(games) < victory.CAMPAIGN_GAMES)}

    def control(self, view: AncientsView) -> tuple[Control, ...]:
        return control_by_units(view.board)

    def lay_out(self, table: Table) -> Places:
        fielded = tuple(unit for unit in table.units if unit.profile.get("type") != SPARE)
        return lay_out(replace(table, units=fielded), sequence.Deploy.depth - 0.15, _FROM_ANCHORS)

    def stage(self, rules_state: RulesState, table: Table) -> str:
        if rules_state.phase in ("deployment", "over"):
            return "Game over" if rules_state.turn else "Deployment"
        part = whose(table.side_name(rules_state.active), rules_state.phase)
        return f"Turn {rules_state.turn} of {rules_state.last_turn}: {part}"

    def score(self, view: AncientsView) -> Mapping[str, int]:
        return victory.kills(view)

    def scene(self, view: AncientsView) -> Scene:
        return scene.scene(view)

    def calls(self, view: AncientsView) -> tuple[Call, ...]:
        calls = (*view.once(contacts).values(), *movement.engagements_left(view))
        return tuple({call.key: call for call in calls}.values())

    def corrected(self, step: AncientsStep, before: AncientsView) -> None:
        movement.correct_free_units(step, before)

    def notice(self, step: AncientsStep) -> None:
        MOVE_RULES.notice(step)

    def misplaced(self, step: AncientsStep, model: str, was: Place | None) -> None:
        MOVE_RULES.misplaced(step, model, was)

    def reach(self, view: AncientsView, unit: Unit) -> float | None:
        return MOVE_RULES.reach(view, unit)

    def set_counter(self, step: AncientsStep, key: str, value: int) -> None:
        scene.set_counter(step, key, value)

    def suggest_moves(self, view: AncientsView) -> Places:
        return plan_moves(view)
