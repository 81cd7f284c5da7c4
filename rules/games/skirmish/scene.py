"""What the game shows at all times: points, decks, objectives and each model's state."""

from rules.games.skirmish.books import Now, Turn, cards, is_down, kill, lay_down, model_of, stand_up, weapons_of
from rules.games.skirmish.goals import check_victory, goals_of, progress
from rules.games.skirmish.movement import Move, bought, moves
from rules.games.skirmish.options import number
from rules.play.cards import JOKER
from rules.play.legs import leg_marks, leg_readout
from rules.play.marks import Counter, Mark, Row, Scene
from rules.play.tidying import tidying
from rules.table.description import Model
from rules.table.words import capital, counted

_MOST_POINTS = 99


def scene(now: Now) -> Scene:
    books = now.books
    made = moves(now) if books.phase not in ("over", "deployment") else []
    marks = [mark for move in made for mark in _marks(move)]
    marks += [Mark("badge", piece=model, text="down", tone="bad") for model in now.play.word.held]
    rows = [_side_row(now, side) for side in now.table.sides]
    rows += [
        Row(f"{capital(g.side)} must {g}", f"{progress(now, n, g)} of {g.count}", g.side)
        for n, g in enumerate(goals_of(now.table))
    ]
    units = sorted(now.table.units, key=lambda unit: unit.side != books.active)
    rows += [_model_row(now, model, unit.side) for unit in units for model in unit.models]
    warnings = tuple(f"{move.fault} Put them back, or go on." for move in made if move.fault)
    readouts = tuple(leg_readout(move.unit.name, move.legs, move.fault) for move in made)
    return tidying(now) + Scene(tuple(rows), tuple(marks), warnings, _counters(now), readouts)


def _marks(move: Move) -> list[Mark]:
    text = "illegal" if move.fault else "Run, 2" if move.runners else "Move, 1"
    badge = Mark("badge", piece=move.legs[0].model.piece.id, text=text, tone="bad" if move.fault else "good")
    return [badge, *leg_marks(move.legs, move.unit.side, badge.tone)]


def _side_row(now: Now, side: str) -> Row:
    deck = cards(now, 1).left(now.play.cards_out.get(side, ()))
    points = now.books.points.get(side, 0) - sum(move.cost() for move in bought(now) if side == now.books.active)
    said = f"{counted(points, 'point')}; {len(deck)} cards, with {counted(deck.count(JOKER), 'joker')}"
    return Row(capital(side), said, side, "bad" if points < 0 else "plain")


def _model_row(now: Now, model: Model, side: str) -> Row:
    books = now.books
    if model.id in now.play.word.removed or is_down(now, model.id):
        return Row(model.name, "down" if is_down(now, model.id) else "dead", side, "bad")
    said = [
        *(weapon.name + " (empty)" * ((model.id, weapon.name) in books.empty) for weapon in weapons_of(now, model.id)),
        *(f"{name.title()} {number(model, name)}" for name in ("armour", "leader") if number(model, name)),
        "Medic" * number(model, "medic"),
        "ran" * (model.id in books.ran),
        "has attacked" * (model.id in books.attacked),
    ]
    return Row(model.name, ", ".join(filter(None, said)), side)


def _counters(now: Now) -> tuple[Counter, ...]:
    books = now.books
    counters = [
        Counter(f"points:{side}", f"{capital(side)}'s command points", n, _MOST_POINTS)
        for side, n in books.points.items()
    ]
    counters += [
        Counter(f"goal:{n}", f"{capital(g.side)}: {g}", progress(now, n, g), max(g.count, progress(now, n, g)))
        for n, g in enumerate(goals_of(now.table))
    ]
    for unit in now.table.units:
        for model in unit.models:
            states = {
                "down": is_down(now, model.id),
                "dead": model.id in now.play.word.removed,
                "done": model.id in books.attacked,
            }
            counters += [
                Counter(f"{state}:{model.id}", f"{model.name} is {state}", holds, 1, unit=unit.name)
                for state, holds in states.items()
            ]
    return tuple(counters)


def set_counter(step: Turn, key: str, value: int) -> None:
    books, (kind, _, which) = step.books, key.partition(":")
    if kind == "points":
        step.note(points={**books.points, which: value})
    elif kind == "goal":
        step.note(progress={**books.progress, int(which): value})
    elif kind == "done":
        step.note(attacked=(*(model for model in books.attacked if model != which), *[which] * value))
    elif kind == "down":
        (lay_down if value else stand_up)(step, which)
    elif value:
        kill(step, which)
    else:
        step.restore([model_of(step, which).id])
    if books.round:
        check_victory(step)
