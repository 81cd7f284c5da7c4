"""Whether a charge can be made, and which face it would strike."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import shapely

from rules.games.ancients.combat.engagement import face_struck, front_touches
from rules.games.ancients.facing import OUTWARD, Face, front_centre, on_table, sector
from rules.games.ancients.ground import forbidden_ground, in_the_way, overlapped
from rules.games.ancients.state import AncientsView, foes_touching, tray
from rules.play.paths import footprint
from rules.table.bases import turned
from rules.table.board import Standing
from rules.table.description import Unit
from rules.table.gaps import gap
from rules.table.lengths import inches
from rules.table.positions import Place

_PIVOTS = sorted(range(-45, 46, 5), key=abs)
_SQUARED_GAP = 0.05
NEARLY = 3.0  # inches short at which players are still told why they cannot charge


@dataclass(frozen=True)
class Charge:
    """A charge at one target, or the reason `why_not`.

    A legal one goes `distance` inches, and squares up at `end` if there is room.
    """

    target: Unit
    face: Face
    why_not: str | None = None
    distance: float = 0.0
    end: Place | None = None


def start_of(view: AncientsView, unit: Unit) -> Standing:
    """The unit's tray where it stood as this move began."""
    here = tray(view, unit)
    return Standing(here.piece, view.rules_state.starts.get(here.piece.id, here.place))


def attackers(view: AncientsView, unit: Unit) -> dict[Unit, Face]:
    """The enemies whose fronts touch the unit, each with the face that it is on."""
    ours, foes = tray(view, unit), {foe: tray(view, foe) for foe in foes_touching(view, unit)}
    return {foe: face_struck(theirs, ours) for foe, theirs in foes.items() if front_touches(theirs, ours).measured}


def charges_by(view: AncientsView, unit: Unit) -> list[Charge]:
    """The unit's charge at each enemy that is in reach, or nearly."""
    start, reach = start_of(view, unit), view.rules_state.troop(unit).move + NEARLY
    return [
        charge(view, unit, foe) for foe in view.board.enemies(unit) if gap([start], [tray(view, foe)]).value <= reach
    ]


def charge(view: AncientsView, unit: Unit, target: Unit) -> Charge:
    """The shortest legal charge at a target.

    A9: one pivot of up to 45°, then straight on until its front touches. Each face admits one attacker.
    """
    start, theirs, move = start_of(view, unit), tray(view, target), view.rules_state.troop(unit).move
    face = sector(theirs, front_centre(start))
    if view.rules_state.types[unit.name] == "ballista":
        return Charge(target, face, "ballistas cannot charge (A9)")
    if any(foe != unit and taken == face for foe, taken in attackers(view, target).items()):
        return Charge(target, face, f"its {face} already has an attacker (A9)")
    slack = math.hypot(start.edge_error, theirs.edge_error) + 1e-6
    why_not = "it is not within a pivot of 45° (A9)"
    # If none is legal, the reason given is that of the shortest.
    for number, (distance, touch) in enumerate(_ways_in(start, theirs)):
        if distance > move + slack:
            if number == 0:
                why_not = f"it is {inches(distance)} away, and the move is {inches(move)} (A9)"
            break
        if not (blocked := in_the_way(view, unit, start, touch, touch.heading, but=target)):
            return Charge(target, face, None, distance, next(squared_up(view, unit, target, face), None))
        if number == 0:
            why_not = f"{unit.name} {blocked}"
    return Charge(target, face, why_not)


@lru_cache(maxsize=256)
def _ways_in(start: Standing, target: Standing) -> tuple[tuple[float, Place], ...]:
    """Each pivot that leads into the target, the shortest way first: the distance and where they touch."""
    centre, base = np.array([start.place.x, start.place.y]), start.piece.base
    headings = [start.place.heading + pivot for pivot in _PIVOTS]
    targets_ahead = shapely.polygons([turned(target.outline - centre, -heading) for heading in headings])
    met = shapely.bounds(shapely.clip_by_rect(targets_ahead, 0, -base.width / 2, 1e3, base.width / 2))[:, 0].tolist()
    ways = []
    for heading, nearest in zip(headings, met, strict=True):
        if not math.isnan(nearest):
            distance = max(nearest - base.depth / 2, 0)
            x, y = (centre + turned(np.array([distance, 0]), heading)).tolist()
            ways.append((distance, replace(start.place, x=x, y=y, heading=heading)))
    return tuple(sorted(ways, key=lambda way: way[0]))


def squared_up(view: AncientsView, unit: Unit, target: Unit, face: Face) -> Iterator[Place]:
    """Where a charger may end, with the places that are nearest the middle of the face first."""
    ours, theirs = tray(view, unit), tray(view, target)
    base, turn = theirs.piece.base, OUTWARD[face]
    out = ((base.width if "flank" in face else base.depth) + ours.piece.base.depth) / 2 + _SQUARED_GAP
    facing_out = Standing(theirs.piece, replace(theirs.place, heading=theirs.place.heading + turn))
    for aside in sorted(np.arange(-1.5, 1.6, 0.5).tolist(), key=abs):
        x, y = on_table(facing_out, [(out, aside)])[0].tolist()
        there = Standing(ours.piece, Place(x, y, view.table.ground_at(x, y), (facing_out.place.heading + 180) % 360))
        if not (overlapped(view, unit, there) or stands_badly(view, unit, there)):
            yield there.place


def stands_badly(view: AncientsView, unit: Unit, there: Standing) -> bool:
    """Whether the tray would be over the table's edge, or in terrain that the unit may not enter."""
    if not all(view.table.holds(x, y) for x, y in there.outline):
        return True
    wet, barred = forbidden_ground(view, unit)
    return bool(shapely.intersects_xy(wet, there.place.x, there.place.y) or barred.intersects(footprint(there)))
