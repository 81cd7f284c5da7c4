"""A game told turn by turn, and the turns on which it turned."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from pi_app.session.record import Record
from rules.play.control import leader
from rules.play.engine.events import Event, begins_turn
from rules.play.engine.replay import ReplayFrame
from rules.table.description import Table
from rules.table.words import listed

SET_UP = "Before the first turn"
_MOST_TURNING_POINTS = 6


@dataclass
class Turn:
    """One turn of a battle: its events, and the table before and after them.

    `endings` are the steps that ended it. The last turn has several if its result was changed.
    """

    title: str
    before: ReplayFrame
    after: ReplayFrame
    events: list[Event]
    endings: list[int] = field(default_factory=list)


def turns_of(record: Record) -> list[Turn]:
    """Split a game into its turns.

    A turn ends where the next is announced, and holds all its phases. What comes before the first is the set-up. A
    result that has since been changed is left out.
    """
    turns: list[Turn] = []
    for step in record.steps:
        for number, event in enumerate(step.events):
            is_first = begins_turn(event)
            frame = _before(step.frame, step.events[number:]) if is_first else step.frame
            if turns:
                turns[-1].after = frame
                if is_first or event.kind == "end":
                    turns[-1].endings.append(step.entries[0].step)
            if is_first or not turns:
                turns.append(Turn(_title(record.table, event) if is_first else SET_UP, frame, frame, []))
            if not is_first and (event.kind != "end" or event.text == record.progress):
                turns[-1].events.append(event)
    return turns


def _title(table: Table, announced: Event) -> str:
    """A turn's heading, less the phase that it opens with."""
    title, phases = announced.text.rstrip("."), table.rules.order.phases
    return title.removesuffix(f", {phases[0]}") if phases else title


def _before(frame: ReplayFrame, events: list[Event]) -> ReplayFrame:
    """The frame less the points of these events, since one step can end a turn and score the start of the next."""
    score = dict(frame.score)
    for event in events:
        if event.type == "points-scored" and event.side in score and isinstance(won := event.data.get("points"), int):
            score[event.side] -= won
    return replace(frame, score=score)


def _highlights(table: Table, turn: Turn, led: str | None) -> Iterator[tuple[int, str]]:
    """The notable changes in a turn, each with its weight. `led` is the last side to have been ahead."""
    before, after = turn.before, turn.after
    if (ahead := leader(after.score)) and ahead != led:
        scores = " to ".join(map(str, sorted(after.score.values(), reverse=True)))
        yield 6 if led else 3, f"{table.side_name(ahead)} takes the lead, {scores}."
    held = {each.id: each.held_by for each in before.objectives}
    for each in after.objectives:
        if (was := held.get(each.id)) and each.held_by and each.held_by != was:
            yield 3, f"{table.side_name(each.held_by)} takes {each.name} from {table.side_name(was)}."
        elif each.held_by and not was:
            yield 1, f"{table.side_name(each.held_by)} takes {each.name}."
        elif was and not each.held_by:
            yield 2, f"{table.side_name(was)} loses hold of {each.name}."
    if gone := [unit for unit in after.gone if unit not in before.gone]:
        yield 3 * len(gone), f"Out of the battle: {listed(gone)}."


def turning_points(table: Table, turns: list[Turn]) -> list[tuple[str, str]]:
    """The weightiest few turns in order, each with what happened in it."""
    found, led = [], leader(turns[0].before.score) if turns else None
    for number, turn in enumerate(turns):
        if highlights := list(_highlights(table, turn, led)):
            found.append((sum(weight for weight, _ in highlights), number, " ".join(text for _, text in highlights)))
        led = leader(turn.after.score) or led
    chosen = sorted(sorted(found, reverse=True)[:_MOST_TURNING_POINTS], key=lambda each: each[1])
    return [(turns[number].title, text) for _, number, text in chosen]
