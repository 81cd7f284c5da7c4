"""Ending a game early, with or without the score of the turn and the round in hand."""

from collections.abc import Sequence
from dataclasses import replace

from rules.games.free.goals.scoring import goals_to_score
from rules.games.free.holding import control
from rules.games.free.scoring.objectives import gains, objectives_due
from rules.games.free.scoring.record import Moment
from rules.games.free.state import FreeView
from rules.play.display.questions import BACK, Choice, Question
from rules.table.words import counted, listed


def closing_moments(key: str, turn_ends: Sequence[Moment]) -> tuple[Moment, ...]:
    """The moments that follow this answer to `ask_to_end`, where `turn_ends` would finish the turn in hand."""
    if key != "score":
        return (Moment("game-end"),)
    return (*turn_ends, Moment("round-end"), Moment("game-end"))


def ask_to_end(view: FreeView, turn_ends: Sequence[Moment]) -> Question:
    """Whether to end the game now. The answer is `BACK`'s key, "score" or "unscored"."""
    scored, unscored = (closing_moments(key, turn_ends) for key in ("score", "unscored"))
    in_hand = {each.kind for each in scored[:-1] if objectives_due(view, [each]) or goals_to_score(view, [each])}
    what = "this round" if "round-end" in in_hand else "this turn"
    # Going on comes first, so that a second press of Confirm ends nothing.
    choices = [replace(BACK, label="Keep playing")]
    if in_hand:
        choices.append(Choice("score", f"Score {what}, and end", _would_gain(view, scored), worth=1))
        choices.append(Choice("unscored", f"End without scoring {what}", _would_gain(view, unscored)))
    elif objectives_due(view, scored):
        choices.append(Choice("score", "Score the objectives, and end", _would_gain(view, scored), worth=1))
    else:
        choices.append(Choice("unscored", "End the game", _would_gain(view, unscored)))
    return Question("pick", "End the game now?", choices=tuple(choices))


def _would_gain(view: FreeView, moments: Sequence[Moment]) -> str:
    goals = "Side goals are checked next." if goals_to_score(view, moments) else ""
    if not (due := objectives_due(view, moments)):
        return goals or "The score stands as it is."
    gained = gains(view, due, {each.objective: each.held_by for each in control(view)})
    said = listed(f"{view.table.side_name(side)} gains {counted(gain, 'point')}" for side, gain in gained.items())
    return f"As the table stands, {said}. {goals}".strip()
