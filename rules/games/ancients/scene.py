"""What the game shows at all times: each unit's faces, hits and move, and the counters that players may set."""

from rules.games.ancients.facing import arc, corner_lines, edge
from rules.games.ancients.moves import Move, moves
from rules.games.ancients.sight import half_arc
from rules.games.ancients.state import ELIMINATED_AT, AncientsStep, AncientsView, foes_touching, tray
from rules.games.ancients.victory import check_wipeout
from rules.play.display.marks import Counter, Mark, Row, Scene, Tone
from rules.play.display.reminders import reminders
from rules.play.engine.view import ids_of
from rules.play.phases.legs import move_readout
from rules.table.description import Unit
from rules.table.words import counted

_MOST_TURNS = 99


def scene(view: AncientsView) -> Scene:
    rules_state = view.rules_state
    moves_made = {move.unit: move for move in moves(view)} if rules_state.phase not in ("over", "deployment") else {}
    fielded = sorted(
        (u for u in view.table.units if not rules_state.is_spare(u)), key=lambda unit: unit.side != rules_state.active
    )
    rows = [_row(view, unit, moves_made.get(unit)) for unit in fielded]
    if rules_state.rain:
        rows.insert(0, Row("Rain", "all shooting is halved", tone="warn"))
    marks = [mark for unit in view.board.units for mark in _marks(view, unit, moves_made.get(unit))]
    warnings = [f"{move.fault} {_remedy(move)}, or play on." for move in moves_made.values() if move.fault]
    spares = ids_of(*filter(rules_state.is_spare, view.table.units))
    readouts = tuple(
        move_readout(u.name, move.distance, move.allowance, bool(move.fault)) for u, move in moves_made.items()
    )
    return reminders(view, spares) + Scene(
        tuple(rows), tuple(marks), tuple(warnings), _counters(view, fielded), readouts
    )


def _remedy(move: Move) -> str:
    return "Set it on the green outline" if move.charge and move.charge.end else "Put it back"


def _marks(view: AncientsView, unit: Unit, move: Move | None) -> list[Mark]:
    rules_state, here = view.rules_state, tray(view, unit)
    marks = [Mark("front", tuple((x, y) for x, y in edge(here, "front").coords))]
    marks += [Mark("line", line, side=unit.side) for line in corner_lines(here, 1.0)]
    if (
        not rules_state.is_spare(unit)
        and rules_state.troop(unit).range
        and rules_state.active in (None, unit.side)
        and not foes_touching(view, unit)
    ):
        marks.append(Mark("zone", arc(here, rules_state.troop(unit).range, half_arc(view, unit)), side=unit.side))
    leaders = "★" if unit.name in rules_state.generals.values() else ""
    if unit.name in rules_state.heroes.values():
        leaders += "✦"
    if text := f"{leaders} {rules_state.hits.get(unit.name) or ''}".strip():
        marks.append(
            Mark("badge", unit=unit.name, text=text, tone="bad" if rules_state.hits.get(unit.name, 0) >= 10 else "warn")
        )
    if move:
        start, tone = move.start.place, _tone(move)
        marks.append(Mark("ghost", piece=here.piece.id, place=start, side=unit.side))
        marks.append(Mark("line", move.furthest.route, text=f'{move.distance:.1f}"', tone=tone))
        if move.fault and move.charge and move.charge.end:
            marks.append(Mark("ghost", piece=here.piece.id, place=move.charge.end, tone="good"))
    return marks


def _tone(move: Move | None) -> Tone:
    if not move:
        return "plain"
    return "bad" if move.fault else "good"


def _row(view: AncientsView, unit: Unit, move: Move | None) -> Row:
    rules_state, name = view.rules_state, unit.name
    if view.is_removed(unit):
        return Row(name, "eliminated", unit.side, "bad")
    troop = rules_state.troop(unit)
    details = [] if troop.label.lower() in name.lower() else [troop.label.lower()]
    details.append(counted(rules_state.hits.get(name, 0), "hit"))
    if name in rules_state.generals.values():
        details.append("inspired General" if unit.side in rules_state.inspired else "General")
    if name in rules_state.heroes.values():
        details.append("hero")
    if foes_touching(view, unit):
        details.append("engaged")
    if name in rules_state.halted:
        details.append("cannot move")
    if name in rules_state.out_of_missiles:
        details.append("cannot shoot")
    if move:
        details.append(str(move))
    elif name in rules_state.free:
        details.append(f'may move {troop.move}"')
    return Row(name, ", ".join(filter(None, details)), unit.side, _tone(move))


def _counters(view: AncientsView, fielded: list[Unit]) -> tuple[Counter, ...]:
    rules_state = view.rules_state
    counters = [
        Counter("last_turn", "Last turn", rules_state.last_turn, _MOST_TURNS, 1),
        Counter("rain", "Rain", rules_state.rain, 1),
    ]
    if rules_state.turn:
        counters.insert(0, Counter("turn", "Turn", rules_state.turn, _MOST_TURNS, 1))
    elif len(rules_state.order) == 2:
        counters.append(
            Counter(
                "order",
                f"{view.table.side_name(rules_state.nations[1])} starts",
                rules_state.order != rules_state.nations,
                1,
            )
        )
    counters += [
        Counter(f"activations:{s}", f"{view.table.side_name(s)}'s activations a turn (0 for all)", n, 20)
        for s, n in rules_state.activations.items()
    ]
    for unit in fielded:
        counters += [
            Counter(f"hits:{unit.name}", "Hits", rules_state.hits.get(unit.name, 0), ELIMINATED_AT, unit=unit.name),
            Counter(f"removed:{unit.name}", "Eliminated", view.is_removed(unit), 1, unit=unit.name),
            Counter(
                f"generals:{unit.name}",
                "Has the General",
                unit.name in rules_state.generals.values(),
                1,
                unit=unit.name,
            ),
            Counter(f"heroes:{unit.name}", "Has the hero", unit.name in rules_state.heroes.values(), 1, unit=unit.name),
        ]
    return tuple(counters)


def set_counter(step: AncientsStep, key: str, value: int) -> None:
    rules_state, (kind, _, name) = step.rules_state, key.partition(":")
    if kind in ("turn", "last_turn", "rain"):
        step.update(**{kind: bool(value) if kind == "rain" else value})
    elif kind == "order":
        step.update(order=rules_state.nations[::-1] if value else rules_state.nations)
    elif kind in ("hits", "activations"):
        step.update(**{kind: {**getattr(rules_state, kind), name: value}})
    elif kind in ("generals", "heroes"):
        side = step.table.unit[name].side
        leaders = {other: unit for other, unit in getattr(rules_state, kind).items() if other != side}
        if value:
            leaders[side] = name
        step.update(**{kind: leaders})
    elif value:
        step.remove(ids_of(step.table.unit[name]))
        check_wipeout(step)
    else:
        step.restore(ids_of(step.table.unit[name]))
        step.update(hits={**rules_state.hits, name: min(rules_state.hits.get(name, 0), ELIMINATED_AT - 1)})
