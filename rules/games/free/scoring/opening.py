"""Starting a round again with another side first, without scoring its start twice."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rules.games.free.goals.hands import put_back
from rules.games.free.scoring.lines import EARLY_IN_A_TURN
from rules.games.free.scoring.record import Moment, Opening
from rules.games.free.state import FreeStep


def follow_opening(step: FreeStep, moments: Sequence[Moment]) -> bool:
    """Keep track of a round's first turn. If these moments start the round again, take that turn's gains back.

    Returns whether they do.
    """
    kinds, opening = {moment.kind for moment in moments}, step.rules_state.opening
    if kinds & {"turn-end", "round-end"}:
        step.update(opening=(opening := None))
    if "round-start" not in kinds:
        return False
    if opening:
        _take_back(step, opening)
    step.update(opening=Opening(len(step.rules_state.ledger)))
    return opening is not None


def note_ended(step: FreeStep, had: Mapping[str, Mapping[str, int]]) -> None:
    """Keep the conditions that units `had` until this turn began, in case another side is to go first."""
    if opening := step.rules_state.opening:
        now = step.rules_state.marked.conditions
        ended = {key: {name: own[name] for name in own if name not in now.get(key, {})} for key, own in had.items()}
        step.update(opening=replace(opening, ended={key: own for key, own in ended.items() if own}))


def _take_back(step: FreeStep, opening: Opening) -> None:
    ledger, counters, marked = step.rules_state.ledger, step.rules_state.counters, step.rules_state.marked
    restored = {key: {**own, **marked.conditions.get(key, {})} for key, own in opening.ended.items()}
    since = ledger[opening.entries :]
    undone = [each for each in since if each.track == "main" and each.at in EARLY_IN_A_TURN]
    step.update(
        ledger=(*ledger[: opening.entries], *(each for each in since if each not in undone)),
        counters={key: max(value - opening.risen.get(key, 0), 0) for key, value in counters.items()},
        marked=replace(marked, conditions={**marked.conditions, **restored}),
    )
    for side, names in opening.drawn.items():
        put_back(step, side, names, opening.reshuffled.get(side, ()))
    if opening.risen or opening.drawn or opening.ended or any(each.points for each in undone):
        text = "The round restarts, so its points and counters are taken back."
        step.log(text, kind="override", type="turn-taken-back")
