"""What the game shows at all times: each unit's faces, hits and move, and the counters that players may set."""

from rules.games.ancients.books import ELIMINATED_AT, Now, Turn, foes_touching, tray
from rules.games.ancients.facing import arc, corner_lines, front
from rules.games.ancients.moves import Move, moves
from rules.games.ancients.shooting import half_arc
from rules.games.ancients.victory import check_wipeout
from rules.play.legs import move_readout
from rules.play.marks import Counter, Mark, Row, Scene, Tone
from rules.play.moment import ids_of
from rules.play.tidying import tidying
from rules.table.description import Unit
from rules.table.words import capital, counted

_MOST_TURNS = 99


def scene(now: Now) -> Scene:
    books = now.books
    made = {move.unit: move for move in moves(now)} if books.phase not in ("over", "deployment") else {}
    fielded = sorted((u for u in now.table.units if not books.is_spare(u)), key=lambda unit: unit.side != books.active)
    rows = [Row("Rain", "all shooting is halved", tone="warn")] * books.rain
    rows += [_row(now, unit, made.get(unit)) for unit in fielded]
    marks = [mark for unit in now.board.units for mark in _marks(now, unit, made.get(unit))]
    warnings = [f"{move.fault} Put it back, or go on." for move in made.values() if move.fault]
    spares = ids_of(*filter(books.is_spare, now.table.units))
    readouts = tuple(move_readout(u.name, move.distance, move.allowance, bool(move.fault)) for u, move in made.items())
    return tidying(now, spares) + Scene(tuple(rows), tuple(marks), tuple(warnings), _counters(now, fielded), readouts)


def _marks(now: Now, unit: Unit, move: Move | None) -> list[Mark]:
    books, here = now.books, tray(now, unit)
    marks = [Mark("front", tuple((x, y) for x, y in front(here).coords))]
    marks += [Mark("line", line, side=unit.side) for line in corner_lines(here, 1.0)]
    if (
        not books.is_spare(unit)
        and books.troop(unit).range
        and books.active in (None, unit.side)
        and not foes_touching(now, unit)
    ):
        marks.append(Mark("zone", arc(here, books.troop(unit).range, half_arc(now, unit)), side=unit.side))
    leaders = "★" * (unit.name in books.generals.values()) + "✦" * (unit.name in books.heroes.values())
    if text := f"{leaders} {books.hits.get(unit.name) or ''}".strip():
        marks.append(
            Mark("badge", unit=unit.name, text=text, tone="bad" if books.hits.get(unit.name, 0) >= 10 else "warn")
        )
    if move:
        start, tone = move.start.place, _tone(move)
        marks.append(Mark("ghost", piece=here.piece.id, place=start, side=unit.side))
        marks.append(
            Mark("line", ((start.x, start.y), (here.place.x, here.place.y)), text=f'{move.distance:.1f}"', tone=tone)
        )
    return marks


def _tone(move: Move | None) -> Tone:
    return "plain" if not move else "bad" if move.fault else "good"


def _row(now: Now, unit: Unit, move: Move | None) -> Row:
    books, name = now.books, unit.name
    if now.is_removed(unit):
        return Row(name, "eliminated", unit.side, "bad")
    said = [
        books.troop(unit).label.lower() * (books.troop(unit).label.lower() not in name.lower()),
        counted(books.hits.get(name, 0), "hit"),
        ("inspired General" if unit.side in books.inspired else "General") * (name in books.generals.values()),
        "hero" * (name in books.heroes.values()),
        "engaged" * bool(foes_touching(now, unit)),
        "cannot move" * (name in books.halted),
        "cannot shoot" * (name in books.out_of_missiles),
        str(move) if move else f'may move {books.troop(unit).move}"' * (name in books.free),
    ]
    return Row(name, ", ".join(filter(None, said)), unit.side, _tone(move))


def _counters(now: Now, fielded: list[Unit]) -> tuple[Counter, ...]:
    books = now.books
    counters = [
        Counter("last_turn", "Last turn", books.last_turn, _MOST_TURNS, 1),
        Counter("rain", "Rain", books.rain, 1),
    ]
    if books.turn:
        counters.insert(0, Counter("turn", "Turn", books.turn, _MOST_TURNS, 1))
    elif len(books.order) == 2:
        counters.append(Counter("order", f"{capital(books.nations[1])} starts", books.order != books.nations, 1))
    counters += [
        Counter(f"activations:{s}", f"{capital(s)}'s activations a turn (0 for all)", n, 20)
        for s, n in books.activations.items()
    ]
    for unit in fielded:
        counters += [
            Counter(f"hits:{unit.name}", "Hits", books.hits.get(unit.name, 0), ELIMINATED_AT, unit=unit.name),
            Counter(f"removed:{unit.name}", "Eliminated", now.is_removed(unit), 1, unit=unit.name),
            Counter(
                f"generals:{unit.name}", "Has the General", unit.name in books.generals.values(), 1, unit=unit.name
            ),
            Counter(f"heroes:{unit.name}", "Has the hero", unit.name in books.heroes.values(), 1, unit=unit.name),
        ]
    return tuple(counters)


def set_counter(step: Turn, key: str, value: int) -> None:
    books, (kind, _, name) = step.books, key.partition(":")
    if kind in ("turn", "last_turn", "rain"):
        step.note(**{kind: bool(value) if kind == "rain" else value})
    elif kind == "order":
        step.note(order=books.nations[:: -1 if value else 1])
    elif kind in ("hits", "activations"):
        step.note(**{kind: {**getattr(books, kind), name: value}})
    elif kind in ("generals", "heroes"):
        side = step.table.unit[name].side
        step.note(
            **{kind: {k: v for k, v in getattr(books, kind).items() if k != side} | ({side: name} if value else {})}
        )
    elif value:
        step.remove(ids_of(step.table.unit[name]))
        check_wipeout(step)
    else:
        step.restore(ids_of(step.table.unit[name]))
        step.note(hits={**books.hits, name: min(books.hits.get(name, 0), ELIMINATED_AT - 1)})
