"""What the game shows at all times: each unit's state and move, and the counters that players may set."""

from rules.games.simple.books import Now, Turn
from rules.games.simple.contact import is_locked
from rules.games.simple.moves import Move, moves
from rules.games.simple.objectives import check_wipeout
from rules.play.legs import leg_marks, leg_readout
from rules.play.marks import Counter, Mark, Row, Scene, Tone
from rules.play.moment import ids_of
from rules.play.tidying import tidying
from rules.table.description import Unit
from rules.table.lengths import inches

_MOST_HITS = 99


def scene(now: Now) -> Scene:
    books = now.books
    made = {move.unit.name: move for move in moves(now)} if books.phase != "over" else {}
    marks = [mark for move in made.values() for mark in _move_marks(move)]
    warnings = [f"{move.fault} Put them back, or go on." for move in made.values() if move.fault]
    for unit in now.table.units:
        if unit.name not in made and not now.is_removed(unit) and (hits := books.hits.get(unit.name)):
            broken = books.is_broken(unit)
            marks.append(
                Mark("badge", unit=unit.name, text="broken" if broken else "✕" * hits, tone="bad" if broken else "warn")
            )
    units = sorted(now.table.units, key=lambda unit: unit.side != books.active)
    return tidying(now) + Scene(
        tuple(_row(now, unit, made.get(unit.name)) for unit in units),
        tuple(marks),
        tuple(warnings),
        _counters(now),
        readouts=tuple(leg_readout(name, move.legs, move.fault) for name, move in made.items()),
    )


def _left(move: Move) -> str:
    return "illegal" if move.fault else f"{inches(max(move.furthest.allowance - move.distance, 0))} left"


def _move_marks(move: Move) -> list[Mark]:
    tone: Tone = "bad" if move.fault else "good"
    return [
        Mark("badge", unit=move.unit.name, text=_left(move), tone=tone),
        *leg_marks(move.legs, move.unit.side, tone),
    ]


def _row(now: Now, unit: Unit, move: Move | None) -> Row:
    books = now.books
    if now.is_removed(unit):
        return Row(unit.name, "removed", unit.side, "bad")
    broken, allowed = books.is_broken(unit), books.allowances.get(unit.name)
    said = [
        "broken" if broken else f"{books.hits.get(unit.name, 0)} of {books.breaks_at(unit)} hits",
        "locked" * is_locked(now, unit),
        f"moved {inches(move.distance)}, {_left(move)}"
        if move
        else ""
        if allowed is None
        else f"may move {inches(allowed)}",
        "has shot" * (books.phase == "shooting" and unit.name in books.shot),
    ]
    return Row(
        unit.name,
        ", ".join(filter(None, said)),
        unit.side,
        "bad" if move and move.fault else "warn" if broken else "plain",
    )


def _counters(now: Now) -> tuple[Counter, ...]:
    books, counters = now.books, []
    if books.turn and books.phase != "over":
        rounds = books.last_turn // 2
        counters.append(
            Counter("round", "Turn" if rounds != 2 else "Pair of turns", (books.turn + 1) // 2, rounds, least=1)
        )
    for unit in now.table.units:
        counters.append(Counter(f"hits:{unit.name}", "Hits", books.hits.get(unit.name, 0), _MOST_HITS, unit=unit.name))
        counters.append(Counter(f"removed:{unit.name}", "Removed", int(now.is_removed(unit)), 1, unit=unit.name))
        if books.phase == "shooting" and unit.side == books.active:
            counters.append(Counter(f"shot:{unit.name}", "Has shot", int(unit.name in books.shot), 1, unit=unit.name))
    return tuple(counters)


def set_counter(step: Turn, key: str, value: int) -> None:
    books, (kind, _, name) = step.books, key.partition(":")
    if kind == "round":
        step.note(turn=2 * value - books.turn % 2)
    elif kind == "hits":
        step.note(hits={**books.hits, name: value})
    elif kind == "shot":
        step.note(shot=(*(other for other in books.shot if other != name), *[name] * value))
    elif value:
        step.remove(ids_of(step.table.unit[name]))
        check_wipeout(step)
    else:
        step.restore(ids_of(step.table.unit[name]))
        step.note(lifted=tuple(other for other in books.lifted if other != name))
