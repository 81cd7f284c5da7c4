"""From a ray through a tag to the place of the base under it, on whichever level it stands."""

import math
from dataclasses import replace

import numpy as np
import shapely

from rules.table.bases import is_anywhere_on, turned
from rules.table.description import Landmark, Piece, Table
from rules.table.lengths import MM
from rules.table.positions import Place, Sighting
from rules.table.terrain import STOOD_ON
from rules.table.words import listed

# How far a tag glued by hand sits from where its mount says, 19 times in 20.
MOUNT_SLIP = 1.3 * MM
MOUNT_HEIGHT_SLIP = 2 * MM
MOUNT_TWIST = 4.0

# Doubts are negative log likelihoods, so they add.
_OVERHANG_DOUBT = 20.0  # of a base wholly unsupported, or wholly inside a hill
_FLOOR_DOUBT = 1.0  # most models in a ruin stand on its ground floor
_RULED_OUT = 3.0


def mount_warnings(table: Table) -> tuple[str, ...]:
    """A warning, if any vehicle is placed only roughly because nobody has said where its tag lies."""
    names = [unit.name for unit in table.units if any(is_anywhere_on(m.mount, m.base) for m in unit.models)]
    who = listed(names) if len(names) <= 2 else f"{len(names)} vehicles"
    return (f"{who} may be a few inches out. Mark each tag's spot in New game.",) if names else ()


def place_on(sighting: Sighting, piece: Piece, level: float) -> Place:
    """Where the base is if it stands at this height."""
    rise = level + piece.mount.height
    tag = np.array(sighting.at) + rise * np.array(sighting.shift)
    x, y = tag - turned(np.array(piece.mount.offset), sighting.heading)
    error = math.hypot(
        sighting.error + rise * sighting.error_per_inch,
        MOUNT_SLIP,
        piece.mount.error,
        MOUNT_HEIGHT_SLIP * math.hypot(*sighting.shift),
        math.radians(MOUNT_TWIST / 2) * math.hypot(*piece.mount.offset),
    )
    return Place(float(x), float(y), level, sighting.heading, error, MOUNT_TWIST)


def stand(sighting: Sighting, piece: Piece, table: Table) -> Place:
    """The likeliest place. Where another level is nearly as likely, the error reaches as far as that place too."""
    on_table = place_on(sighting, piece, 0.0)
    centre, slope = shapely.Point(on_table.x, on_table.y), math.hypot(*sighting.shift)
    near = [
        t
        for t in table.terrain
        if (t.kind in STOOD_ON or t.floors) and t.shape.distance(centre) <= piece.base.reach + slope * t.height
    ]
    if not near or isinstance(piece, Landmark):
        return on_table
    tops = [t for t in near if t.kind in STOOD_ON]

    def doubt(place: Place) -> float:
        base = shapely.Polygon(piece.base.outline(place.x, place.y, place.heading))
        solid = [t.shape for t in tops if t.height == place.z] if place.z else [base]
        floors = [t.shape for t in near if place.z in t.floors]
        higher = [t.shape for t in tops if t.height > place.z]
        support = shapely.union_all([*solid, *floors]).difference(shapely.union_all(higher))
        overhang = 1 - base.intersection(support).area / base.area
        size = ((place.z + piece.mount.height - sighting.height) / sighting.height_error) ** 2 / 2
        return _OVERHANG_DOUBT * overhang + (0 if solid else _FLOOR_DOUBT) + min(size, _OVERHANG_DOUBT / 2)

    levels = {0.0, *(t.height for t in tops), *(floor for t in near for floor in t.floors)}
    doubts = {place: doubt(place) for place in (place_on(sighting, piece, level) for level in sorted(levels))}
    best = min(doubts, key=doubts.__getitem__)
    error = max(best.distance(p) + p.error for p, other in doubts.items() if other < doubts[best] + _RULED_OUT)
    return replace(best, error=error)
