"""Who has won the game, and the campaign."""

from dataclasses import dataclass

from rules.games.ancients.books import Books, Now, Turn
from rules.games.ancients.options import earlier_games
from rules.play.control import leader
from rules.play.events import Outcome
from rules.play.questions import BACK, Choice, Question
from rules.play.state import Play, Task
from rules.table.words import capital, counted

CAMPAIGN_GAMES = 3
NATIONS = ("romans", "britons")


def kills(now: Now) -> dict[str, int]:
    lost = [unit.side for unit in now.table.units if now.is_removed(unit) and not now.books.is_spare(unit)]
    return {side: len(lost) - lost.count(side) for side in now.table.sides}


def campaign_with(play: Play[Books], winner: str | None) -> list[tuple[int, str]]:
    result = NATIONS[play.books.nations.index(winner)] if winner else "draw"
    return [*earlier_games(str(play.options["earlier"])), (play.books.scenario, result)]


def _finish(step: Turn, winner: str | None, reason: str) -> None:
    """A4: most wins takes the campaign."""
    if step.play.options["campaign"]:
        results = [result for _, result in campaign_with(step.play, winner)]
        wins = {side: results.count(nation) for side, nation in zip(step.books.nations, NATIONS, strict=True)}
        score, ahead = ", ".join(f"{capital(side)} {count}" for side, count in wins.items()), leader(wins)
        if len(results) < CAMPAIGN_GAMES:
            reason += f" The campaign stands at {score}. Play again for game {len(results) + 1}."
        else:
            reason += f" {f'{capital(ahead)} takes the campaign' if ahead else 'The campaign is drawn'}: {score}."
    step.note(phase="over")
    step.finish(Outcome(winner, reason), "A4")


def check_wipeout(step: Turn) -> None:
    """A4: a side with no units loses at once."""
    left = {unit.side for unit in step.table.units if not step.is_removed(unit)}
    if len(left) < 2 and step.books.turn and not step.play.outcome:
        winner = next(iter(left), None)
        _finish(
            step,
            winner,
            f"{capital(winner)} wins: the enemy has no units left." if winner else "A draw: nobody is left.",
        )


@dataclass(frozen=True)
class AskWhoWon(Task, tag="ask-who-won"):
    """A4: the players judge their scenario. Otherwise whoever eliminates more units wins."""

    early: bool = False

    def run(self, step: Turn) -> Question | None:
        ahead, (fewer, more) = leader(kills(step)), sorted(kills(step).values())
        if not (step.play.options["victory"] or step.books.scenario):
            tally = counted(more, "unit")
            _finish(
                step,
                ahead,
                f"{capital(ahead)} wins, having eliminated {tally} to {fewer}."
                if ahead
                else f"A draw, with {tally} eliminated each.",
            )
            return None
        choices = [
            Choice(f"side:{side}", capital(side), f"Eliminated {kills(step)[side]}", worth=side == ahead)
            for side in step.table.sides
        ]
        return Question(
            "pick",
            "Who has won the scenario?",
            detail=str(step.play.options["victory"] or f"See scenario {step.books.scenario} in your book."),
            rules=("A4",),
            choices=(
                *sorted(choices, key=lambda choice: -choice.worth),
                Choice("draw", "A draw", worth=0.5),
                *[BACK] * self.early,
            ),
        )

    def picked(self, step: Turn, key: str) -> None:
        if key != BACK.key:
            winner = key.removeprefix("side:") if key != "draw" else None
            _finish(step, winner, f"{capital(winner)} wins the scenario." if winner else "The scenario is drawn.")
