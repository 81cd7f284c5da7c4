"""The automatic player's sense: shoot if it can, charge if it is made for that, and otherwise close in."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from rules.games.ancients.books import Now, contacts_of, foes_touching, tray
from rules.games.ancients.charges import charges_by, squared_up, stands_badly
from rules.games.ancients.facing import bearing
from rules.games.ancients.ground import overlapped
from rules.games.ancients.moves import move_of
from rules.games.ancients.reinforcements import Arrive, place_for
from rules.games.ancients.shooting import why_not_target
from rules.play.calls import Places
from rules.play.routes import footprint
from rules.table.description import Unit
from rules.table.gaps import gap
from rules.table.positions import Place

_TO_SPARE = 0.3  # inches short of a limit, so that the camera's error never makes a planned move look illegal


def advise(now: Now) -> Places:
    if now.play.stack and isinstance(arrival := now.play.stack[-1], Arrive):
        place = place_for(now, arrival)
        return {now.table.unit[arrival.unit].models[0].id: place} if place else {}
    plan: dict[str, Place] = {}
    books = now.books
    left = (books.activations.get(books.active or "") or len(now.table.units)) - len(books.acted)
    for unit in now.units_of(books.active):
        if unit.name in (*books.free, *books.may_turn) and not move_of(now, unit) and len(plan) < left:
            for place in _wishes(now, unit):
                if _is_sound(tried := now.supposing({unit.models[0].id: place}), unit, plan):
                    now, plan[unit.models[0].id] = tried, place
                    break
    return plan


def _is_sound(now: Now, unit: Unit, plan: Places) -> bool:
    """Legal, with nothing left for the camera to doubt, and spoiling no move already planned."""
    here = tray(now, unit)
    anchors = shapely.MultiPoint([anchor.at for anchor in now.table.anchors]).buffer(1.3)
    gaps = [gap([here], [tray(now, foe)]).value for foe in contacts_of(now, unit)]
    slopes = [t.shape.exterior for t in now.table.terrain if t.kind in ("hill", "building")]
    if (
        any(0.12 < each < 0.6 for each in gaps)
        or overlapped(now, unit, here, 0.02)
        or anchors.intersects(footprint(here))
    ):
        return False
    if shapely.intersects(slopes, footprint(here)).any() or stands_badly(now, unit, here):
        return False
    made = [move_of(now, other) for other in now.board.units if other == unit or other.models[0].id in plan]
    return all(move and not move.fault for move in made)


def _wishes(now: Now, unit: Unit) -> Iterator[Place]:
    """The best first."""
    here, troop, foes = tray(now, unit), now.books.troop(unit), now.board.enemies(unit)
    if unit.name in now.books.may_turn:
        yield from filter(None, (squared_up(now, unit, foe, "front") for foe in foes_touching(now, unit)))
        return
    shoots = troop.range and any(not why_not_target(now, unit, foe) for foe in foes)
    charges = [
        each
        for each in charges_by(now, unit)
        if each.end and now.books.may_charge and each.distance < troop.move - _TO_SPARE
    ]
    for each in sorted(charges, key=lambda each: (each.face == "front", each.distance)):
        if each.end and not (shoots and each.face == "front"):
            yield each.end
    if shoots or not foes:
        return
    centre = np.array([here.place.x, here.place.y])
    goal = min(
        (np.array([tray(now, foe).place.x, tray(now, foe).place.y]) for foe in foes),
        key=lambda at: math.dist(at, centre),
    )
    stand_off, limited = 0.7 * troop.range or 5.0, now.play.options["pivot_limit"] == "45"
    ways = [here.place.heading + turn for turn in (range(-40, 41, 20) if limited else range(-160, 181, 20))]
    steps = [(way, share * (troop.move - _TO_SPARE)) for way in ways for share in (1, 0.6, 0.3)]
    ends = [
        (way, centre + length * np.array([math.cos(math.radians(way)), math.sin(math.radians(way))]))
        for way, length in steps
    ]
    ends = [(here.place.heading, centre), *((way, at) for way, at in ends if now.table.holds(*at))]
    for way, at in sorted(ends, key=lambda end: max(math.dist(end[1], goal), stand_off))[:20]:
        turn = (bearing(at, goal) - way + 180) % 360 - 180
        heading = (way + (min(max(turn, -40), 40) if limited else turn)) % 360
        yield replace(here.place, x=float(at[0]), y=float(at[1]), z=now.table.ground_at(*at), heading=heading)
