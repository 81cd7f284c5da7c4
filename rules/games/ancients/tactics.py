"""The automatic player's tactics: shoot if it can, charge if it is made for that, and otherwise close in."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from rules.games.ancients.combat.charges import charges_by, squared_up, stands_badly
from rules.games.ancients.combat.shooting import why_not_target
from rules.games.ancients.facing import bearing
from rules.games.ancients.ground import overlapped
from rules.games.ancients.moves import move_of
from rules.games.ancients.reinforcements import Arrive, place_for
from rules.games.ancients.state import AncientsView, contacts_of, foes_touching, tray
from rules.play.overrides.close_calls import Places
from rules.play.paths import footprint
from rules.table.description import Unit
from rules.table.gaps import gap
from rules.table.positions import Place

_TO_SPARE = 0.3  # inches short of a limit, so that the camera's error never makes a planned move look illegal


def advise(view: AncientsView) -> Places:
    if view.state.stack and isinstance(arrival := view.state.stack[-1], Arrive):
        place = place_for(view, arrival)
        return {view.table.unit[arrival.unit].models[0].id: place} if place else {}
    plan: dict[str, Place] = {}
    rules_state = view.rules_state
    left = (rules_state.activations.get(rules_state.active or "") or len(view.table.units)) - len(rules_state.acted)
    for unit in view.units_of(rules_state.active):
        if unit.name in (*rules_state.free, *rules_state.may_turn) and not move_of(view, unit) and len(plan) < left:
            for place in _candidate_places(view, unit):
                if _is_sound(tried := view.supposing({unit.models[0].id: place}), unit, plan):
                    view, plan[unit.models[0].id] = tried, place
                    break
    return plan


def _is_sound(view: AncientsView, unit: Unit, plan: Places) -> bool:
    """Whether a planned move is legal, leaves nothing for the camera to doubt, and spoils no earlier one."""
    here = tray(view, unit)
    anchors = shapely.MultiPoint([anchor.at for anchor in view.table.anchors]).buffer(1.3)
    gaps = [gap([here], [tray(view, foe)]).value for foe in contacts_of(view, unit)]
    slopes = [t.shape.exterior for t in view.table.terrain if t.kind in ("hill", "building")]
    if (
        any(0.12 < each < 0.6 for each in gaps)
        or overlapped(view, unit, here, 0.02)
        or anchors.intersects(footprint(here))
    ):
        return False
    if shapely.intersects(slopes, footprint(here)).any() or stands_badly(view, unit, here):
        return False
    moves_made = [move_of(view, other) for other in view.board.units if other == unit or other.models[0].id in plan]
    return all(move and not move.fault for move in moves_made)


def _candidate_places(view: AncientsView, unit: Unit) -> Iterator[Place]:
    """The places that the unit would like to move to, the best first."""
    here, troop, foes = tray(view, unit), view.rules_state.troop(unit), view.board.enemies(unit)
    if unit.name in view.rules_state.may_turn:
        yield from filter(None, (squared_up(view, unit, foe, "front") for foe in foes_touching(view, unit)))
        return
    shoots = troop.range and any(not why_not_target(view, unit, foe) for foe in foes)
    charges = [
        each
        for each in charges_by(view, unit)
        if each.end and view.rules_state.may_charge and each.distance < troop.move - _TO_SPARE
    ]
    for each in sorted(charges, key=lambda each: (each.face == "front", each.distance)):
        if each.end and not (shoots and each.face == "front"):
            yield each.end
    if shoots or not foes:
        return
    centre = np.array([here.place.x, here.place.y])
    goal = min(
        (np.array([tray(view, foe).place.x, tray(view, foe).place.y]) for foe in foes),
        key=lambda at: math.dist(at, centre),
    )
    stand_off, limited = 0.7 * troop.range or 5.0, view.state.options["pivot_limit"] == "45"
    ways = [here.place.heading + turn for turn in (range(-40, 41, 20) if limited else range(-160, 181, 20))]
    steps = [(way, share * (troop.move - _TO_SPARE)) for way in ways for share in (1, 0.6, 0.3)]
    ends = [
        (way, centre + length * np.array([math.cos(math.radians(way)), math.sin(math.radians(way))]))
        for way, length in steps
    ]
    ends = [(here.place.heading, centre), *((way, at) for way, at in ends if view.table.holds(*at))]
    for way, at in sorted(ends, key=lambda end: max(math.dist(end[1], goal), stand_off))[:20]:
        turn = (bearing(at, goal) - way + 180) % 360 - 180
        heading = (way + (min(max(turn, -40), 40) if limited else turn)) % 360
        yield replace(here.place, x=float(at[0]), y=float(at[1]), z=view.table.ground_at(*at), heading=heading)
