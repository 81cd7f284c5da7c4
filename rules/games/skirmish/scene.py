"""What the game shows at all times: points, decks, objectives and each model's state."""

from rules.games.skirmish.goals import check_victory, goals_of, progress
from rules.games.skirmish.limits import over_the_limit
from rules.games.skirmish.movement import Move, bought, moves
from rules.games.skirmish.options import number
from rules.games.skirmish.state import (
    SkirmishStep,
    SkirmishView,
    cards,
    is_down,
    kill,
    lay_down,
    model_of,
    stand_up,
    weapons_of,
)
from rules.play.chance.cards import JOKER
from rules.play.display.marks import Counter, Mark, Row, Scene
from rules.play.display.reminders import reminders
from rules.play.phases.legs import leg_marks, leg_readout
from rules.table.description import Model
from rules.table.words import counted

_MOST_POINTS = 99


def scene(view: SkirmishView) -> Scene:
    rules_state = view.rules_state
    moves_made = moves(view) if rules_state.phase not in ("over", "deployment") else []
    marks = [mark for move in moves_made for mark in _marks(move)]
    marks += [Mark("badge", piece=model, text="down", tone="bad") for model in view.state.overrides.held]
    rows = [_side_row(view, side) for side in view.table.sides]
    rows += [
        Row(f"{view.table.side_name(g.side)} must {g}", f"{progress(view, n, g)} of {g.count}", g.side)
        for n, g in enumerate(goals_of(view.table))
    ]
    units = sorted(view.table.units, key=lambda unit: unit.side != rules_state.active)
    rows += [_model_row(view, model, unit.side) for unit in units for model in unit.models]
    warnings = tuple(f"{move.fault} Put them back, or play on." for move in moves_made if move.fault)
    if rules_state.phase == "deployment":
        warnings += over_the_limit(view)
    readouts = tuple(leg_readout(move.unit.name, move.legs, move.fault) for move in moves_made)
    return reminders(view) + Scene(tuple(rows), tuple(marks), warnings, _counters(view), readouts)


def _marks(move: Move) -> list[Mark]:
    text = "illegal" if move.fault else "Run, 2" if move.runners else "Move, 1"
    badge = Mark("badge", piece=move.legs[0].model.piece.id, text=text, tone="bad" if move.fault else "good")
    return [badge, *leg_marks(move.legs, move.unit.side, badge.tone)]


def _side_row(view: SkirmishView, side: str) -> Row:
    deck = cards(view, 1).left(view.state.cards_out.get(side, ()))
    points = view.rules_state.points.get(side, 0)
    if side == view.rules_state.active:
        points -= sum(move.cost() for move in bought(view))
    text = f"{counted(points, 'point')}; {len(deck)} cards, with {counted(deck.count(JOKER), 'joker')}"
    return Row(view.table.side_name(side), text, side, "bad" if points < 0 else "plain")


def _model_row(view: SkirmishView, model: Model, side: str) -> Row:
    rules_state = view.rules_state
    if model.id in view.state.overrides.removed or is_down(view, model.id):
        return Row(model.name, "down" if is_down(view, model.id) else "dead", side, "bad")
    details = [
        f"{weapon.name} (empty)" if (model.id, weapon.name) in rules_state.empty else weapon.name
        for weapon in weapons_of(view, model.id)
    ]
    details += [f"{name.title()} {number(model, name)}" for name in ("armour", "leader") if number(model, name)]
    if number(model, "medic"):
        details.append("Medic")
    if model.id in rules_state.ran:
        details.append("ran")
    if model.id in rules_state.attacked:
        details.append("has attacked")
    return Row(model.name, ", ".join(filter(None, details)), side)


def _counters(view: SkirmishView) -> tuple[Counter, ...]:
    rules_state = view.rules_state
    counters = [
        Counter(f"points:{side}", f"{view.table.side_name(side)}'s command points", n, _MOST_POINTS)
        for side, n in rules_state.points.items()
    ]
    counters += [
        Counter(
            f"goal:{n}",
            f"{view.table.side_name(g.side)}: {g}",
            progress(view, n, g),
            max(g.count, progress(view, n, g)),
        )
        for n, g in enumerate(goals_of(view.table))
    ]
    for unit in view.table.units:
        for model in unit.models:
            states = {
                "down": is_down(view, model.id),
                "dead": model.id in view.state.overrides.removed,
                "done": model.id in rules_state.attacked,
            }
            counters += [
                Counter(f"{state}:{model.id}", f"{model.name} is {state}", holds, 1, unit=unit.name)
                for state, holds in states.items()
            ]
    return tuple(counters)


def set_counter(step: SkirmishStep, key: str, value: int) -> None:
    rules_state, (kind, _, which) = step.rules_state, key.partition(":")
    if kind == "points":
        step.update(points={**rules_state.points, which: value})
    elif kind == "goal":
        step.update(progress={**rules_state.progress, int(which): value})
    elif kind == "done":
        others = tuple(model for model in rules_state.attacked if model != which)
        step.update(attacked=(*others, which) if value else others)
    elif kind == "down":
        (lay_down if value else stand_up)(step, which)
    elif value:
        kill(step, which)
    else:
        step.restore([model_of(step, which).id])
    if rules_state.round:
        check_victory(step)
