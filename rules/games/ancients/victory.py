"""Who has won the game, and the campaign."""

from dataclasses import dataclass

from rules.games.ancients.options import earlier_games
from rules.games.ancients.state import AncientsStep, AncientsView, RulesState
from rules.play.control import leader
from rules.play.display.questions import BACK, Choice, Question
from rules.play.engine.events import Outcome
from rules.play.engine.state import GameState, Task
from rules.table.words import counted

CAMPAIGN_GAMES = 3
NATIONS = ("romans", "britons")


def kills(view: AncientsView) -> dict[str, int]:
    """How many enemy units each side has eliminated."""
    lost = [unit.side for unit in view.table.units if view.is_removed(unit) and not view.rules_state.is_spare(unit)]
    return {side: len(lost) - lost.count(side) for side in view.table.sides}


def campaign_with(state: GameState[RulesState], winner: str | None) -> list[tuple[int, str]]:
    """Each game of the campaign as its scenario and result, with this one last."""
    result = NATIONS[state.rules_state.nations.index(winner)] if winner else "draw"
    return [*earlier_games(str(state.options["earlier"])), (state.rules_state.scenario, result)]


def _finish(step: AncientsStep, winner: str | None, reason: str) -> None:
    """End the game, and say how the campaign stands. A4: most wins takes the campaign."""
    if step.state.options["campaign"]:
        results = [result for _, result in campaign_with(step.state, winner)]
        wins = {side: results.count(nation) for side, nation in zip(step.rules_state.nations, NATIONS, strict=True)}
        score, ahead = ", ".join(f"{step.table.side_name(side)} {count}" for side, count in wins.items()), leader(wins)
        if len(results) < CAMPAIGN_GAMES:
            reason += f" The campaign stands at {score}. Play again for game {len(results) + 1}."
        else:
            verdict = f"{step.table.side_name(ahead)} takes the campaign" if ahead else "The campaign is drawn"
            reason += f" {verdict}: {score}."
    step.update(phase="over")
    step.finish(Outcome(winner, reason), "A4")


def check_wipeout(step: AncientsStep) -> None:
    """End the game if an army is gone. A4: a side with no units loses at once."""
    left = {unit.side for unit in step.table.units if not step.is_removed(unit)}
    if len(left) < 2 and step.rules_state.turn and not step.state.outcome:
        winner = next(iter(left), None)
        _finish(
            step,
            winner,
            f"{step.table.side_name(winner)} wins: the enemy has no units left."
            if winner
            else "A draw: nobody is left.",
        )


@dataclass(frozen=True)
class AskWhoWon(Task, tag="ask-who-won"):
    """Decides the winner. A4: the players judge their scenario. Otherwise whoever eliminates more units wins."""

    early: bool = False

    def run(self, step: AncientsStep) -> Question | None:
        ahead, (fewer, more) = leader(kills(step)), sorted(kills(step).values())
        if not (step.state.options["victory"] or step.rules_state.scenario):
            tally = counted(more, "unit")
            _finish(
                step,
                ahead,
                f"{step.table.side_name(ahead)} wins, having eliminated {tally} to {fewer}."
                if ahead
                else f"A draw, with {tally} eliminated each.",
            )
            return None
        choices = [
            Choice(f"side:{side}", step.table.side_name(side), f"Eliminated {kills(step)[side]}", worth=side == ahead)
            for side in step.table.sides
        ]
        choices.sort(key=lambda choice: -choice.worth)
        choices.append(Choice("draw", "A draw", worth=0.5))
        if self.early:
            choices.append(BACK)
        detail = str(step.state.options["victory"] or f"See scenario {step.rules_state.scenario} in your book.")
        return Question("pick", "Who has won the scenario?", detail=detail, rules=("A4",), choices=tuple(choices))

    def picked(self, step: AncientsStep, key: str) -> None:
        if key != BACK.key:
            winner = key.removeprefix("side:") if key != "draw" else None
            _finish(
                step,
                winner,
                f"{step.table.side_name(winner)} wins the scenario." if winner else "The scenario is drawn.",
            )
