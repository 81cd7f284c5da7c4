"""The counters that each side keeps, and their rising as a turn or a round starts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rules.games.free.scoring.record import Moment
from rules.games.free.state import FreeStep, FreeView
from rules.table.description import Mission
from rules.table.rule_set.scoring import RisingCounter
from rules.table.words import plain


def kept_counters(mission: Mission) -> list[RisingCounter]:
    """Every counter of the mission. One that is only named in `counters` rises by nothing."""
    rising = {plain(each.name): each for each in mission.rising}
    named = [
        rising.pop(plain(name)).model_copy(update={"name": name})
        if plain(name) in rising
        else RisingCounter(name=name, by=0)
        for name in mission.counters
    ]
    return [*named, *rising.values()]


def counter_key(side: str, counter: RisingCounter) -> str:
    return f"counter:{side}:{counter.name}"


def counter_value(view: FreeView, side: str, counter: RisingCounter) -> int:
    return view.rules_state.counters.get(counter_key(side, counter), counter.start)


def raise_counters(step: FreeStep, moments: Sequence[Moment], only_own: bool) -> None:
    """Raise those that are due at these moments, or `only_own` turn's."""
    for counter in kept_counters(step.table.mission):
        if counter.by and (counter.each == "own turn" or not only_own):
            for side in _gaining(step, counter, moments):
                _raise(step, side, counter)


def _gaining(view: FreeView, counter: RisingCounter, moments: Sequence[Moment]) -> Iterator[str]:
    starting = [moment.side for moment in moments if moment.kind == "turn-start" and moment.side]
    if counter.each == "own turn":
        yield from starting
    # Sides that share a round start their turns together, and that is one turn.
    elif starting if counter.each == "turn" else Moment("round-start") in moments:
        yield from view.rules_state.order


def _raise(step: FreeStep, side: str, counter: RisingCounter) -> None:
    key, was, opening = counter_key(side, counter), counter_value(step, side, counter), step.rules_state.opening
    if (rise := min(counter.by, counter.most - was) if counter.most else counter.by) <= 0:
        return
    step.update(counters={**step.rules_state.counters, key: was + rise})
    if opening and counter.each == "own turn":
        step.update(opening=replace(opening, risen={**opening.risen, key: rise}))
    text = f"{step.table.side_name(side)}: {counter.name} {rise:+}, now {was + rise}."
    step.log(text, side=side, type="counter-rose", counter=key, was=was, value=was + rise)
