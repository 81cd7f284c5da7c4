"""What the game shows at all times: each unit's state and move, and the counters that players may set."""

from rules.games.crossover.abilities import described
from rules.games.crossover.moves import Move, moves
from rules.games.crossover.nearness import engagement, foes_within
from rules.games.crossover.state import (
    Ability,
    CrossoverStep,
    CrossoverView,
    living,
    record_this_turn,
    stat,
    wounds_left,
)
from rules.play.display.marks import Counter, Mark, Row, Scene
from rules.play.display.reminders import reminders
from rules.play.engine.view import ids_of
from rules.play.phases.legs import furthest_of, leg_marks, leg_readout
from rules.table.description import Unit
from rules.table.lengths import inches

_MOST = 999
_SIDES_COUNTERS = {"command": "command points", "victory": "victory points"}


def scene(view: CrossoverView) -> Scene:
    rules_state = view.rules_state
    moves_made = {move.unit: move for move in moves(view)} if rules_state.phase not in ("over", "deployment") else {}
    marks = [mark for move in moves_made.values() for mark in _marks(move)]
    hurt = [model for unit in view.table.units for model in living(view, unit) if _is_hurt(view, model.id)]
    marks += [Mark("badge", piece=model.id, text=f"{wounds_left(view, model)} W", tone="warn") for model in hurt]
    rows = [
        _row(view, unit, moves_made.get(unit))
        for unit in sorted(view.table.units, key=lambda unit: unit.side != rules_state.active)
    ]
    warnings = tuple(f"{move.fault} Put them back, or play on." for move in moves_made.values() if move.fault)
    readouts = tuple(leg_readout(unit.name, move.legs, move.fault) for unit, move in moves_made.items())
    return reminders(view, rules_state.reserve) + Scene(
        tuple(rows), tuple(marks), warnings, _counters(view), readouts=readouts
    )


def _move_left(move: Move) -> str:
    leg = furthest_of(move.legs)
    return "illegal" if move.fault else f"{inches(max(leg.allowance - leg.distance, 0))} left"


def _is_hurt(view: CrossoverView, model: str) -> bool:
    """Whether a model has lost a wound in this battle, or is a campaign character who came to it short of one."""
    return bool(view.rules_state.lost.get(model)) or view.state.gains.get(model, {}).get("W", 0) < 0


def _marks(move: Move) -> list[Mark]:
    badge = Mark("badge", unit=move.unit.name, text=_move_left(move), tone="bad" if move.fault else "good")
    return [badge, *leg_marks(move.legs, move.unit.side, badge.tone)]


def _row(view: CrossoverView, unit: Unit, move: Move | None) -> Row:
    rules_state, models, name = view.rules_state, living(view, unit), unit.name
    if not models:
        return Row(
            name, "in reserve" if set(ids_of(unit)) & set(rules_state.reserve) else "destroyed", unit.side, "bad"
        )
    if len(unit.models) > 1:
        details = [f"{len(models)} of {len(unit.models)}"]
    else:
        details = [f"{wounds_left(view, models[0])} of {stat(view, models[0], 'wounds')} wounds"]
    this_turn = rules_state.this_turn
    if foes_within(view, unit, engagement(view, unit)):
        details.append("engaged")
    if name in this_turn.advances:
        details.append(f'+{this_turn.advances[name]}"')
    if name in this_turn.fell_back:
        details.append("fell back")
    if name in this_turn.charged:
        details.append("charged")
    if move:
        details.append(_move_left(move))
    details += [described(ability) for ability in rules_state.abilities if ability.unit == name]
    return Row(name, ", ".join(details), unit.side, "bad" if move and move.fault else "plain")


def _key_of(ability: Ability) -> str:
    return f"{ability.unit}\t{described(ability)}\t{ability.until}"


def _counters(view: CrossoverView) -> tuple[Counter, ...]:
    rules_state = view.rules_state
    counters = [Counter("round", "Round", rules_state.round, _MOST, 1)] if rules_state.round else []
    for side in view.table.sides:
        counters += [
            Counter(
                f"{k}:{side}",
                f"{view.table.side_name(side)}'s {words}",
                rules_state.counters.get(f"{k}:{side}", 0),
                _MOST,
                side=side,
                kind="points" if k == "victory" else "keep",
            )
            for k, words in _SIDES_COUNTERS.items()
        ]
    counters += [
        Counter(f"ability:{_key_of(each)}", described(each), 1, 1, unit=each.unit) for each in rules_state.abilities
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
            is_alive = model.id not in view.state.overrides.removed or model.id in rules_state.reserve
            left = wounds_left(view, model) if is_alive else 0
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


def _forget_death(step: CrossoverStep, unit: Unit) -> None:
    """Count one fewer of a unit as slain this turn, for its Battleshock test."""
    if count := (slain := step.rules_state.this_turn.slain).get(unit.name):
        record_this_turn(step, slain={**slain, unit.name: count - 1})


def set_counter(step: CrossoverStep, key: str, value: int) -> None:
    rules_state, (kind, _, which) = step.rules_state, key.partition(":")
    if kind == "round":
        step.update(round=value)
    elif kind in _SIDES_COUNTERS:
        step.update(counters={**rules_state.counters, key: value})
    elif kind == "ability":
        abilities = list(rules_state.abilities)
        if not value:
            abilities.remove(next(each for each in abilities if _key_of(each) == which))
        step.update(abilities=tuple(abilities))
    elif kind == "reserve":
        unit = step.table.unit[which]
        if value:
            models = [model.id for model in living(step, unit)]
            step.set_aside(models)
        else:
            models = [model for model in rules_state.reserve if model in ids_of(unit)]
            step.restore(models)
        kept = tuple(model for model in rules_state.reserve if model not in models)
        step.update(
            reserve=(*kept, *models) if value else kept,
            starts={k: p for k, p in rules_state.starts.items() if k not in models},
        )
    else:
        model = next(model for model in step.table.unit_of[which].models if model.id == which)
        step.update(lost={**rules_state.lost, which: stat(step, model, "wounds") - value if value else 0})
        if which not in rules_state.reserve:
            if value and which in step.state.overrides.removed:
                _forget_death(step, step.table.unit_of[which])
            (step.restore if value else step.remove)([which])
