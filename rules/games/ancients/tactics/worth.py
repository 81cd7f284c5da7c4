"""What a melee or a shot is likely to gain, counted in fresh units of ordinary strength."""

import math
from functools import cache

from rules.games.ancients.combat.attacks import HitFormula
from rules.games.ancients.combat.charges import attackers
from rules.games.ancients.combat.shooting import shot_formula
from rules.games.ancients.ground import TOWNS, is_in, of_kind
from rules.games.ancients.state import ELIMINATED_AT, AncientsView, foes_touching, tray
from rules.games.ancients.troops import Troop
from rules.table.description import Unit

_A_KILL = 0.6  # on top of the hits, since only eliminated units score
_HELP_FROM = 4.0  # inches beyond its move, from which a friend could join a melee next turn
_HELP_COMES = 0.8  # the share of a friend's hits to count on: it may not come, but would strike a flank


class Worth:
    """The likely gains of attacks between the units in a view."""

    def __init__(self, view: AncientsView) -> None:
        self._view, self._state = view, view.rules_state
        units = view.board.units
        self.engaged = {unit for unit in units if foes_touching(view, unit)}
        self.attackers = {unit: attackers(view, unit) for unit in units}
        strongholds = of_kind(view, "wood", "hill", *TOWNS)
        self.sheltered = {unit for unit in units if is_in(tray(view, unit), strongholds).measured}

    def of_charge(self, unit: Unit, target: Unit, on_flank: bool, sheltered: bool | None = None) -> float:
        """The charger's gain, less its loss, if the melee is fought out. It strikes first."""
        is_halved = target in self.sheltered if sheltered is None else sheltered
        is_pinned = "front" in self.attackers[target].values()
        blow = self._blow(unit, target) * (0.5 if is_halved else 1)
        others = sum(self._blow(friend, target) for friend in self.attackers[target])
        first = blow * (2 if on_flank else 1) + others
        # A target whose front is free turns to face, and strikes back.
        later = first if is_pinned else blow + others + self._help(unit, target)
        back = (0.0 if is_pinned else self._blow(target, unit)) + self._help(target, unit)
        to_win = 1 + max(self._left(target) - first, 0) / later
        to_lose = max(self._left(unit) / max(back, 0.1), 1.0)
        rounds = min(to_win, to_lose + 0.5, self._state.last_turn - self._state.turn + 1)
        dealt = min(first + later * (rounds - 1), self._left(target))
        taken = min(back * (rounds - 0.5), self._left(unit))
        chance = 0.5 + 0.5 * math.tanh((to_lose + 0.5 - to_win) / 1.5)
        kills = chance * (dealt / self._left(target)) ** 2 - (1 - chance) * (taken / self._left(unit)) ** 2
        gain = self._hits_on(target, dealt) - self._hits_on(unit, taken) + _A_KILL * kills
        # Friends who are winning already leave less to gain.
        return gain * (min(self._left(target) / (2 * others), 1) if others and gain > 0 else 1)

    def of_shot(self, unit: Unit, target: Unit) -> float:
        in_cover = is_in(tray(self._view, target), of_kind(self._view, "wood", *TOWNS)).measured
        hits = _mean(shot_formula(self._view, unit, in_cover), self._state.troop(target).save)
        return self._hits_on(target, hits) + _A_KILL * min(hits / self._left(target), 1)

    def _left(self, unit: Unit) -> int:
        return max(ELIMINATED_AT - self._state.hits.get(unit.name, 0), 1)

    def _blow(self, unit: Unit, target: Unit) -> float:
        """The unsaved hits of one plain strike, on average."""
        if (modifier := self._state.troop(unit).strikes) is None:
            return 0.0
        formula = HitFormula(modifier, general=int(unit.name in self._state.generals.values()))
        return _mean(formula, self._state.troop(target).save)

    def _help(self, unit: Unit, against: Unit) -> float:
        """The hits a turn that the unit's free friends nearby would add."""
        there = tray(self._view, against).place
        near = [
            friend
            for friend in self._view.units_of(unit.side)
            if friend != unit
            and friend not in self.engaged
            and tray(self._view, friend).place.distance(there) < self._state.troop(friend).move + _HELP_FROM
        ]
        return _HELP_COMES * sum(sorted(self._blow(friend, against) for friend in near)[-2:])

    def _hits_on(self, unit: Unit, hits: float) -> float:
        return _strength(self._state.troop(unit)) * hits / ELIMINATED_AT


@cache
def _mean(formula: HitFormula, save: int | None) -> float:
    return float(formula.mean(save))


@cache
def _strength(troop: Troop) -> float:
    """A type's worth beside a warband's, from the hits that it deals and the hits that it takes to eliminate."""
    deals = sum(_mean(HitFormula(modifier), None) for modifier in (troop.strikes, troop.shoots) if modifier is not None)
    lasts = _mean(HitFormula(0), None) / _mean(HitFormula(0), troop.save)
    return math.sqrt(deals * lasts) / 2.6
