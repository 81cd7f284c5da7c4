"""What the game shows at all times: each unit's state and move, and the counters that players may set."""

from rules.games.crossover.abilities import described
from rules.games.crossover.books import Now, Turn, living, stat, wounds_left
from rules.games.crossover.moves import Move, moves
from rules.games.crossover.nearness import engagement, foes_within
from rules.play.legs import furthest_of, leg_marks, leg_readout
from rules.play.marks import Counter, Mark, Row, Scene
from rules.play.moment import ids_of
from rules.play.tidying import tidying
from rules.table.description import Unit
from rules.table.lengths import inches
from rules.table.words import capital

_MOST = 999
_SIDES_COUNTERS = {"command": "command points", "victory": "victory points"}


def scene(now: Now) -> Scene:
    books = now.books
    made = {move.unit: move for move in moves(now)} if books.phase not in ("over", "deployment") else {}
    marks = [mark for move in made.values() for mark in _marks(move)]
    hurt = [model for unit in now.table.units for model in living(now, unit) if books.lost.get(model.id)]
    marks += [Mark("badge", piece=model.id, text=f"{wounds_left(now, model)} W", tone="warn") for model in hurt]
    rows = [
        _row(now, unit, made.get(unit)) for unit in sorted(now.table.units, key=lambda unit: unit.side != books.active)
    ]
    warnings = tuple(f"{move.fault} Put them back, or go on." for move in made.values() if move.fault)
    readouts = tuple(leg_readout(unit.name, move.legs, move.fault) for unit, move in made.items())
    return tidying(now, books.reserve) + Scene(tuple(rows), tuple(marks), warnings, _counters(now), readouts=readouts)


def _left(move: Move) -> str:
    leg = furthest_of(move.legs)
    return "illegal" if move.fault else f"{inches(max(leg.allowance - leg.distance, 0))} left"


def _marks(move: Move) -> list[Mark]:
    badge = Mark("badge", unit=move.unit.name, text=_left(move), tone="bad" if move.fault else "good")
    return [badge, *leg_marks(move.legs, move.unit.side, badge.tone)]


def _row(now: Now, unit: Unit, move: Move | None) -> Row:
    books, models, name = now.books, living(now, unit), unit.name
    if not models:
        return Row(name, "in reserve" if set(ids_of(unit)) & set(books.reserve) else "destroyed", unit.side, "bad")
    said = [
        f"{len(models)} of {len(unit.models)}"
        if len(unit.models) > 1
        else f"{wounds_left(now, models[0])} of {stat(now, models[0], 'wounds')} wounds",
        "engaged" * bool(foes_within(now, unit, engagement(now, unit))),
        f'+{books.deeds.advances.get(name)}"' * (name in books.deeds.advances),
        "fell back" * (name in books.deeds.fell_back),
        "charged" * (name in books.deeds.charged),
        _left(move) if move else "",
        *(described(ability) for ability in books.abilities if ability.unit == name),
    ]
    return Row(name, ", ".join(filter(None, said)), unit.side, "bad" if move and move.fault else "plain")


def _counters(now: Now) -> tuple[Counter, ...]:
    books = now.books
    counters = [Counter("round", "Round", books.round, _MOST, 1)] * bool(books.round)
    for side in now.table.sides:
        counters += [
            Counter(
                f"{k}:{side}",
                f"{capital(side)}'s {words}",
                books.counters.get(f"{k}:{side}", 0),
                _MOST,
                side=side,
                kind="points" if k == "victory" else "keep",
            )
            for k, words in _SIDES_COUNTERS.items()
        ]
    counters += [
        Counter(f"ability:{n}", described(each), 1, 1, unit=each.unit) for n, each in enumerate(books.abilities)
    ]
    for unit in now.table.units:
        counters.append(
            Counter(
                f"reserve:{unit.name}",
                "In reserve or embarked",
                bool(set(ids_of(unit)) & set(books.reserve)),
                1,
                unit=unit.name,
            )
        )
        for model in unit.models:
            left = wounds_left(now, model) * (model.id not in now.play.word.removed or model.id in books.reserve)
            counters.append(
                Counter(
                    f"wounds:{model.id}",
                    f"{model.name}: wounds",
                    left,
                    max(stat(now, model, "wounds"), left),
                    unit=unit.name,
                    piece=model.id,
                )
            )
    return tuple(counters)


def set_counter(step: Turn, key: str, value: int) -> None:
    books, (kind, _, which) = step.books, key.partition(":")
    if kind == "round":
        step.note(round=value)
    elif kind in _SIDES_COUNTERS:
        step.note(counters={**books.counters, key: value})
    elif kind == "ability":
        step.note(abilities=tuple(each for n, each in enumerate(books.abilities) if value or n != int(which)))
    elif kind == "reserve":
        unit = step.table.unit[which]
        models = (
            [model.id for model in living(step, unit)] if value else [m for m in books.reserve if m in ids_of(unit)]
        )
        (step.remove if value else step.restore)(models)
        kept = tuple(model for model in books.reserve if model not in models)
        step.note(
            reserve=(*kept, *models) if value else kept,
            starts={k: p for k, p in books.starts.items() if k not in models},
        )
    else:
        model = next(model for model in step.table.unit_of[which].models if model.id == which)
        step.note(lost={**books.lost, which: (stat(step, model, "wounds") - value) * bool(value)})
        if which not in books.reserve:
            (step.restore if value else step.remove)([which])
