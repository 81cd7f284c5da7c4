"""How good each place is for a unit: what it could shoot or charge from there, and what could charge it."""

import numpy as np
import shapely

from rules.games.ancients.facing import Face
from rules.games.ancients.ground import TOWNS, forbidden_ground, of_kind
from rules.games.ancients.sight import blockers
from rules.games.ancients.state import AncientsView, tray
from rules.games.ancients.tactics.stances import TO_SPARE, Flags, Numbers, Stances, lines
from rules.games.ancients.tactics.worth import Worth
from rules.table.description import Unit

_ARC = 42.0  # degrees, of the 45 allowed


def shots(view: AncientsView, worth: Worth, unit: Unit, stances: Stances) -> Numbers:
    """The worth of the best shot from each stance."""
    best, reach = np.zeros(len(stances.centres)), view.rules_state.troop(unit).range
    for foe in view.board.enemies(unit):
        if not reach or (foe in worth.engaged and not view.state.options["shoot_into_melee"]):
            continue
        theirs = tray(view, foe)
        middle = Stances.of(theirs).centres
        forward, left = stances.local(middle)
        hits = np.degrees(np.arctan2(abs(left), forward)) < _ARC
        hits &= shapely.distance(theirs.core, shapely.points(stances.noses)) < reach - TO_SPARE
        sight_lines = lines(stances.noses, middle)
        for name, shape in blockers(view, theirs):
            if name != unit.name:
                hits[hits] = ~shapely.intersects(shape, sight_lines[hits]) | shapely.intersects_xy(
                    shape, stances.centres[hits]
                )
        best = np.maximum(best, hits * worth.of_shot(unit, foe))
    return best


def openings(view: AncientsView, worth: Worth, unit: Unit, stances: Stances) -> Numbers:
    """The worth of the best charge that each stance offers for next turn. An enemy that is free may not wait for it."""
    best = np.zeros(len(stances.centres))
    for foe in view.board.enemies(unit):
        theirs = Stances.of(tray(view, foe))
        if (reaches := _can_charge(view, unit, stances, theirs)).any():
            for face, is_off in _sectors(theirs, stances).items():
                if face not in worth.attackers[foe].values() and (reaches & is_off).any():
                    gain = worth.of_charge(unit, foe, face != "front") * (1 if foe in worth.engaged else 0.4)
                    best = np.maximum(best, (reaches & is_off) * gain)
    return best


def dangers(view: AncientsView, worth: Worth, unit: Unit, stances: Stances) -> Numbers:
    """What the enemy would gain by charging the unit in each stance: the best charge, and a little for the others."""
    shelter = shapely.union_all([each.shape for each in of_kind(view, "wood", "hill", *TOWNS)])
    is_sheltered = shapely.intersects_xy(shelter, stances.centres)
    gains = [np.zeros(len(stances.centres))]
    for foe in view.board.enemies(unit):
        theirs = Stances.of(tray(view, foe))
        if foe not in worth.engaged and (reaches := _can_charge(view, foe, theirs, stances)).any():
            on_flank = ~_sectors(stances, theirs)["front"]
            cases = np.array([[worth.of_charge(foe, unit, f, s) for s in (False, True)] for f in (False, True)])
            gains.append(reaches * np.maximum(cases[on_flank.astype(int), is_sheltered.astype(int)], 0))
    return np.asarray(0.75 * np.max(gains, axis=0) + 0.25 * np.sum(gains, axis=0))


def _can_charge(view: AncientsView, unit: Unit, ours: Stances, theirs: Stances) -> Flags:
    """A9, roughly: whether the target is within a move and a pivot, over open ground. One side has just one stance."""
    troop = view.rules_state.troop(unit)
    forward, left = ours.local(theirs.centres)
    ahead, aside = theirs.local(ours.noses)
    gap = np.hypot(np.maximum(abs(ahead) - theirs.base.depth / 2, 0), np.maximum(abs(aside) - theirs.base.width / 2, 0))
    reaches = (gap < troop.move) & (forward > 0) & (abs(left) < forward + ours.base.width) & (troop.strikes is not None)
    if reaches.any():
        barred = shapely.union_all(forbidden_ground(view, unit))
        reaches[reaches] = ~shapely.intersects(barred, lines(ours.centres, theirs.centres)[reaches])
    return np.asarray(reaches)


def _sectors(target: Stances, charger: Stances) -> dict[Face, Flags]:
    """A9: whether the charger would strike each face."""
    forward, left = target.local(charger.noses)
    is_end = abs(forward) - target.base.depth / 2 >= abs(left) - target.base.width / 2
    return {
        "front": is_end & (forward > 0),
        "rear": is_end & (forward <= 0),
        "left flank": ~is_end & (left > 0),
        "right flank": ~is_end & (left <= 0),
    }
