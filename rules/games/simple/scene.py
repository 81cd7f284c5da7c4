"""What the game shows at all times: each unit's state and move, and the counters that players may set."""

from rules.games.simple.contact import is_locked
from rules.games.simple.moves import Move, moves
from rules.games.simple.objectives import check_wipeout
from rules.games.simple.state import SimpleStep, SimpleView
from rules.play.display.marks import Counter, Mark, Row, Scene, Tone
from rules.play.display.reminders import reminders
from rules.play.engine.view import ids_of
from rules.play.phases.legs import leg_marks, leg_readout
from rules.table.description import Unit
from rules.table.lengths import inches

_MOST_HITS = 99


def scene(view: SimpleView) -> Scene:
    rules_state = view.rules_state
    moves_made = {move.unit.name: move for move in moves(view)} if rules_state.phase != "over" else {}
    marks = [mark for move in moves_made.values() for mark in _move_marks(move)]
    warnings = [f"{move.fault} Put them back, or play on." for move in moves_made.values() if move.fault]
    for unit in view.table.units:
        if unit.name not in moves_made and not view.is_removed(unit) and (hits := rules_state.hits.get(unit.name)):
            broken = rules_state.is_broken(unit)
            marks.append(
                Mark("badge", unit=unit.name, text="broken" if broken else "✕" * hits, tone="bad" if broken else "warn")
            )
    units = sorted(view.table.units, key=lambda unit: unit.side != rules_state.active)
    return reminders(view) + Scene(
        tuple(_row(view, unit, moves_made.get(unit.name)) for unit in units),
        tuple(marks),
        tuple(warnings),
        _counters(view),
        readouts=tuple(leg_readout(name, move.legs, move.fault) for name, move in moves_made.items()),
    )


def _move_left(move: Move) -> str:
    return "illegal" if move.fault else f"{inches(max(move.furthest.allowance - move.distance, 0))} left"


def _move_marks(move: Move) -> list[Mark]:
    tone: Tone = "bad" if move.fault else "good"
    return [
        Mark("badge", unit=move.unit.name, text=_move_left(move), tone=tone),
        *leg_marks(move.legs, move.unit.side, tone),
    ]


def _row(view: SimpleView, unit: Unit, move: Move | None) -> Row:
    rules_state = view.rules_state
    if view.is_removed(unit):
        return Row(unit.name, "removed", unit.side, "bad")
    broken, allowed = rules_state.is_broken(unit), rules_state.allowances.get(unit.name)
    details = ["broken" if broken else f"{rules_state.hits.get(unit.name, 0)} of {rules_state.breaks_at(unit)} hits"]
    if is_locked(view, unit):
        details.append("locked")
    if move:
        details.append(f"moved {inches(move.distance)}, {_move_left(move)}")
    elif allowed is not None:
        details.append(f"may move {inches(allowed)}")
    if rules_state.phase == "shooting" and unit.name in rules_state.shot:
        details.append("has shot")
    tone: Tone = "warn" if broken else "plain"
    return Row(unit.name, ", ".join(details), unit.side, "bad" if move and move.fault else tone)


def _counters(view: SimpleView) -> tuple[Counter, ...]:
    rules_state, counters = view.rules_state, []
    if rules_state.turn and rules_state.phase != "over":
        rounds = rules_state.last_turn // 2
        counters.append(
            Counter("round", "Turn" if rounds != 2 else "Pair of turns", (rules_state.turn + 1) // 2, rounds, least=1)
        )
    for unit in view.table.units:
        counters.append(
            Counter(f"hits:{unit.name}", "Hits", rules_state.hits.get(unit.name, 0), _MOST_HITS, unit=unit.name)
        )
        counters.append(Counter(f"removed:{unit.name}", "Removed", int(view.is_removed(unit)), 1, unit=unit.name))
        if rules_state.phase == "shooting" and unit.side == rules_state.active:
            counters.append(
                Counter(f"shot:{unit.name}", "Has shot", int(unit.name in rules_state.shot), 1, unit=unit.name)
            )
    return tuple(counters)


def set_counter(step: SimpleStep, key: str, value: int) -> None:
    rules_state, (kind, _, name) = step.rules_state, key.partition(":")
    if kind == "round":
        step.update(turn=2 * value - rules_state.turn % 2)
    elif kind == "hits":
        step.update(hits={**rules_state.hits, name: value})
    elif kind == "shot":
        others = tuple(other for other in rules_state.shot if other != name)
        step.update(shot=(*others, name) if value else others)
    elif value:
        step.remove(ids_of(step.table.unit[name]))
        check_wipeout(step)
    else:
        step.restore(ids_of(step.table.unit[name]))
        step.update(lifted=tuple(other for other in rules_state.lifted if other != name))
