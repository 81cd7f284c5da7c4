"""What the game shows at all times: each unit's state and move, and the counters that players may set."""

from rules.games.crossover.abilities import described
from rules.games.crossover.moves import Move, moves
from rules.games.crossover.nearness import engagement, foes_within
from rules.games.crossover.state import CrossoverStep, CrossoverView, living, stat, wounds_left
from rules.play.display.marks import Counter, Mark, Row, Scene
from rules.play.display.reminders import reminders
from rules.play.engine.view import ids_of
from rules.play.phases.legs import furthest_of, leg_marks, leg_readout
from rules.table.description import Unit
from rules.table.lengths import inches
from rules.table.words import capital

_MOST = 999
_SIDES_COUNTERS = {"command": "command points", "victory": "victory points"}


def scene(view: CrossoverView) -> Scene:
    rules_state = view.rules_state
    made = {move.unit: move for move in moves(view)} if rules_state.phase not in ("over", "deployment") else {}
    marks = [mark for move in made.values() for mark in _marks(move)]
    hurt = [model for unit in view.table.units for model in living(view, unit) if rules_state.lost.get(model.id)]
    marks += [Mark("badge", piece=model.id, text=f"{wounds_left(view, model)} W", tone="warn") for model in hurt]
    rows = [
        _row(view, unit, made.get(unit))
        for unit in sorted(view.table.units, key=lambda unit: unit.side != rules_state.active)
    ]
    warnings = tuple(f"{move.fault} Put them back, or go on." for move in made.values() if move.fault)
    readouts = tuple(leg_readout(unit.name, move.legs, move.fault) for unit, move in made.items())
    return reminders(view, rules_state.reserve) + Scene(
        tuple(rows), tuple(marks), warnings, _counters(view), readouts=readouts
    )


def _left(move: Move) -> str:
    leg = furthest_of(move.legs)
    return "illegal" if move.fault else f"{inches(max(leg.allowance - leg.distance, 0))} left"


def _marks(move: Move) -> list[Mark]:
    badge = Mark("badge", unit=move.unit.name, text=_left(move), tone="bad" if move.fault else "good")
    return [badge, *leg_marks(move.legs, move.unit.side, badge.tone)]


def _row(view: CrossoverView, unit: Unit, move: Move | None) -> Row:
    rules_state, models, name = view.rules_state, living(view, unit), unit.name
    if not models:
        return Row(
            name, "in reserve" if set(ids_of(unit)) & set(rules_state.reserve) else "destroyed", unit.side, "bad"
        )
    said = [
        f"{len(models)} of {len(unit.models)}"
        if len(unit.models) > 1
        else f"{wounds_left(view, models[0])} of {stat(view, models[0], 'wounds')} wounds",
        "engaged" * bool(foes_within(view, unit, engagement(view, unit))),
        f'+{rules_state.deeds.advances.get(name)}"' * (name in rules_state.deeds.advances),
        "fell back" * (name in rules_state.deeds.fell_back),
        "charged" * (name in rules_state.deeds.charged),
        _left(move) if move else "",
        *(described(ability) for ability in rules_state.abilities if ability.unit == name),
    ]
    return Row(name, ", ".join(filter(None, said)), unit.side, "bad" if move and move.fault else "plain")


def _counters(view: CrossoverView) -> tuple[Counter, ...]:
    rules_state = view.rules_state
    counters = [Counter("round", "Round", rules_state.round, _MOST, 1)] * bool(rules_state.round)
    for side in view.table.sides:
        counters += [
            Counter(
                f"{k}:{side}",
                f"{capital(side)}'s {words}",
                rules_state.counters.get(f"{k}:{side}", 0),
                _MOST,
                side=side,
                kind="points" if k == "victory" else "keep",
            )
            for k, words in _SIDES_COUNTERS.items()
        ]
    counters += [
        Counter(f"ability:{n}", described(each), 1, 1, unit=each.unit) for n, each in enumerate(rules_state.abilities)
    ]
    for unit in view.table.units:
        counters.append(
            Counter(
                f"reserve:{unit.name}",
                "In reserve or embarked",
                bool(set(ids_of(unit)) & set(rules_state.reserve)),
                1,
                unit=unit.name,
            )
        )
        for model in unit.models:
            left = wounds_left(view, model) * (
                model.id not in view.state.overrides.removed or model.id in rules_state.reserve
            )
            counters.append(
                Counter(
                    f"wounds:{model.id}",
                    f"{model.name}: wounds",
                    left,
                    max(stat(view, model, "wounds"), left),
                    unit=unit.name,
                    piece=model.id,
                )
            )
    return tuple(counters)


def set_counter(step: CrossoverStep, key: str, value: int) -> None:
    rules_state, (kind, _, which) = step.rules_state, key.partition(":")
    if kind == "round":
        step.update(round=value)
    elif kind in _SIDES_COUNTERS:
        step.update(counters={**rules_state.counters, key: value})
    elif kind == "ability":
        step.update(abilities=tuple(each for n, each in enumerate(rules_state.abilities) if value or n != int(which)))
    elif kind == "reserve":
        unit = step.table.unit[which]
        models = (
            [model.id for model in living(step, unit)]
            if value
            else [m for m in rules_state.reserve if m in ids_of(unit)]
        )
        (step.remove if value else step.restore)(models)
        kept = tuple(model for model in rules_state.reserve if model not in models)
        step.update(
            reserve=(*kept, *models) if value else kept,
            starts={k: p for k, p in rules_state.starts.items() if k not in models},
        )
    else:
        model = next(model for model in step.table.unit_of[which].models if model.id == which)
        step.update(lost={**rules_state.lost, which: (stat(step, model, "wounds") - value) * bool(value)})
        if which not in rules_state.reserve:
            (step.restore if value else step.remove)([which])
