"""The game's record, and the state of each model that follows from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, cast

from rules.games.skirmish.weapons import Weapon, armoury, carried_by
from rules.play.calls import Call, Places
from rules.play.cards import Draw
from rules.play.contact import CONTACT
from rules.play.moment import Moment
from rules.play.step import Step
from rules.play.word import Given
from rules.table.board import Board, Standing
from rules.table.description import Model
from rules.table.gaps import near_pairs

Phase = Literal["deployment", "initiative", "movement", "attacks", "casualties", "over"]


@dataclass(frozen=True)
class Books:
    """The players' word has the dead, as removed, and the downed, as held in their places.

    `empty` pairs a model with a weapon. `progress` is by each goal's number.
    """

    phase: Phase = "deployment"
    phases: int = 1
    round: int = 0
    active: str | None = None
    points: Mapping[str, int] = field(default_factory=dict)
    starts: Places = field(default_factory=dict)
    moved: tuple[str, ...] = ()
    ran: tuple[str, ...] = ()
    attacked: tuple[str, ...] = ()
    empty: tuple[tuple[str, str], ...] = ()
    progress: Mapping[int, int] = field(default_factory=dict)


Now = Moment[Books]
Turn = Step[Books]


def model_of(now: Now, model: str) -> Model:
    return cast(Model, now.table.pieces[model])


def side_of(now: Now, model: str) -> str:
    return now.table.unit_of[model].side


def is_down(now: Now, model: str) -> bool:
    return model in now.play.word.held


def is_standing(now: Now, model: str) -> bool:
    return model in now.board.standing and not is_down(now, model)


def standing(now: Now, side: str | None = None) -> list[Standing]:
    models = (model for unit in now.board.units if side in (None, unit.side) for model in now.board.models(unit))
    return [model for model in models if not is_down(now, model.piece.id)]


def weapons_of(now: Now, model: str) -> list[Weapon]:
    return carried_by(model_of(now, model), armoury(now.table, now.play.options))


def cards(now: Now, count: int, runs_on: bool = True, replaced: bool = False) -> Draw:
    return Draw(count, int(str(now.play.options["jokers"])), replaced, runs_on)


def spend(step: Turn, cost: int) -> None:
    side = step.books.active or ""
    step.note(points={**step.books.points, side: max(step.books.points.get(side, 0) - cost, 0)})


def lay_down(step: Turn, model: str) -> None:
    """A model on its side hides its tag, so it keeps the place that it had."""
    word, place = step.play.word, step.places.get(model) or step.books.starts.get(model)
    if place:
        given = {other: each for other, each in word.given.items() if other != model}
        step.change(word=replace(word, held={**word.held, model: place}, given=given))


def stand_up(step: Turn, model: str) -> None:
    """Its place stands until its tag shows again."""
    word = step.play.word
    if model in word.held:
        held = {other: place for other, place in word.held.items() if other != model}
        step.change(word=replace(word, held=held, given={**word.given, model: Given(word.held[model])}))


def kill(step: Turn, model: str) -> None:
    word = step.play.word
    step.change(word=replace(word, held={other: place for other, place in word.held.items() if other != model}))
    step.remove([model])


def contacts(board: Board) -> dict[tuple[str, str], Call]:
    """Each pair of models that is at all near, both ways round."""
    models = [model for unit in board.units for model in board.models(unit)]
    found = {}
    for (i, j), gap in near_pairs([[m] for m in models], [[m] for m in models], 2 * CONTACT).items():
        if i < j:
            a, b = models[i].piece, models[j].piece
            claim, evidence = f"{a.name} and {b.name} are in contact", f"They are {gap} apart."
            call = Call(f"contact:{a.id}:{b.id}", claim, "K19", gap.within(CONTACT), (a.id, b.id), evidence=evidence)
            found[a.id, b.id] = found[b.id, a.id] = call
    return found


def touching(now: Now, model: str, friends: bool) -> dict[str, Call]:
    pairs = now.once(contacts).items()
    return {b: call for (a, b), call in pairs if a == model and (side_of(now, b) == side_of(now, a)) == friends}


def is_in_melee(now: Now, model: str) -> bool:
    """K11: touching a standing enemy."""
    return any(now.finds(call).measured and not is_down(now, foe) for foe, call in touching(now, model, False).items())
