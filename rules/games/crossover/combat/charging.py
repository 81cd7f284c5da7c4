"""X20 and X21: charges, Overwatch and heroic intervention."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from rules.games.crossover.abilities import ABILITY, ChooseUnit
from rules.games.crossover.combat.targeting import Orders
from rules.games.crossover.combat.volleys import DeclareAttacks
from rules.games.crossover.movement import ShortMove, allow
from rules.games.crossover.moves import charge_reach, way_to_charge
from rules.games.crossover.nearness import FIGHTING, decide_near, engagement, foes_within, gap_between, within
from rules.games.crossover.profiles import has_keyword, is_sigmar
from rules.games.crossover.state import CrossoverStep, CrossoverView, bonus, present, record_this_turn, use_up
from rules.play.approach import Approach
from rules.play.chance.odds import percent, two_dice
from rules.play.display.marks import Mark
from rules.play.display.questions import BACK, Choice, Dice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.table.description import Unit
from rules.table.lengths import inches
from rules.table.measures import ROUNDING
from rules.table.words import listed

NO_WAY = "No route in reach"
_DECLARED_WITHIN = 12.0
_BEST_ROLL = 12


@dataclass(frozen=True)
class Charge:
    """A charge that a unit might make: the roll that it `needs`, and its `way`, if any roll is enough."""

    needs: int
    way: Approach | None

    @property
    def detour(self) -> str:
        """Words to follow the roll needed, if the straight gap would need less."""
        return ", by the shortest way" if self.way and self.way.is_detour else ""


def charge_at(view: CrossoverView, unit: Unit, foe: Unit, also: Collection[str] = ()) -> Charge:
    """X7, X20: a charge along the shortest legal path. One that would end within error of its limit is legal.

    The unit may near the targets that it has declared, and those that it would declare `also`.
    """
    targets = {foe.name, *also, *view.rules_state.this_turn.declared.get(unit.name, ())}
    extra = bonus(view, unit, "charge")
    if not (way := way_to_charge(view, unit, foe, targets, _BEST_ROLL + extra)):
        return Charge(_BEST_ROLL + 1, None)
    return Charge(max(math.ceil(way.length.value - way.length.error - ROUNDING) - extra, 2), way)


def needed(view: CrossoverView, unit: Unit, foe: Unit) -> int:
    """The roll that a charge needs, which is 13 if none is enough."""
    return charge_at(view, unit, foe).needs


def _odds(view: CrossoverView, unit: Unit, foe: Unit, charge: Charge) -> str:
    odds = f"needs {charge.needs}, {percent(two_dice(charge.needs))}{charge.detour}" if charge.way else NO_WAY.lower()
    return f"{inches(gap_between(view, unit, foe).value)}: {odds}"


def _easiest(view: CrossoverView, unit: Unit) -> tuple[Unit, Charge] | None:
    """The enemy that a unit needs the lowest roll to charge."""
    best = None
    for foe in in_reach(view, unit):
        gap = gap_between(view, unit, foe)
        if best and gap.value - gap.error - charge_reach(unit) - bonus(view, unit, "charge") > best[1].needs - 1:
            break
        charge = charge_at(view, unit, foe)
        if not best or charge.needs < best[1].needs:
            best = foe, charge
    return best


def _routes(charges: Iterable[Charge]) -> tuple[Mark, ...]:
    """The way of each charge that cannot go straight."""
    ways = [charge.way for charge in charges if charge.way and charge.way.is_detour]
    return tuple(Mark("line", way.line, text=inches(way.length.value), tone="good") for way in ways)


def in_reach(view: CrossoverView, unit: Unit) -> list[Unit]:
    """The enemies that a unit is near enough to declare against, the nearest first."""
    foes = [
        foe for foe in view.board.enemies(unit) if view.finds(within(view, unit, foe, _DECLARED_WITHIN, "X20")).possibly
    ]
    return sorted(foes, key=lambda foe: gap_between(view, unit, foe).value)


def _not_removed(view: CrossoverView, units: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in units if not view.is_removed(view.table.unit[name]))


def why_not_charge(view: CrossoverView, unit: Unit) -> str | None:
    """Why a unit cannot charge, if it cannot."""
    this_turn = view.rules_state.this_turn
    reasons = {
        "It has tried this turn (X20).": unit.name in this_turn.declared,
        "It advanced or ran (X7).": unit.name in this_turn.advances,
        "It fell back (X7).": unit.name in this_turn.fell_back,
        "It is engaged (X20).": bool(foes_within(view, unit, engagement(view, unit), surely=True)),
        'No enemy is within 12" (X20).': not in_reach(view, unit),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


@dataclass(frozen=True)
class ChooseCharger(Task, tag="choose-charger"):
    """Asks which unit charges next, while any can."""

    def run(self, step: CrossoverStep) -> Question | None:
        side, choices = step.rules_state.active, []
        for unit in step.units_of(side):
            why_not = why_not_charge(step, unit)
            easiest = None if why_not else _easiest(step, unit)
            detail = _odds(step, unit, *easiest) if easiest else ""
            worth = float(two_dice(easiest[1].needs)) - 0.25 if easiest else 0
            choices.append(Choice(f"unit:{unit.name}", unit.name, detail, unit.name, why_not, worth))
        if all(choice.why_not for choice in choices):
            return None
        return Question(
            "pick",
            f"{step.table.side_name(side)}: who charges?",
            side,
            rules=("X20",),
            choices=(*choices, Choice("done", "Done charging"), ABILITY),
        )

    def picked(self, step: CrossoverStep, key: str) -> None:
        if key != "done":
            step.push(
                ChooseUnit() if key == ABILITY.key else DeclareCharge(key.removeprefix("unit:"), step.is_forced(key)),
                self,
            )


@dataclass(frozen=True)
class DeclareCharge(Task, tag="declare-charge"):
    """Asks whom a unit charges. `also` holds the targets already named."""

    unit: str
    forced: bool
    also: tuple[str, ...] = ()

    def run(self, step: CrossoverStep) -> Question | None:
        unit = step.table.unit[self.unit]
        if step.is_removed(unit) or (not self.forced and decide_near(step, unit, engagement(step, unit), "X20")):
            return None
        if (also := _not_removed(step, self.also)) != self.also:
            step.push(DeclareCharge(self.unit, self.forced, also))
            return None
        foes = [foe for foe in in_reach(step, unit) if foe.name not in self.also]
        charges = {foe.name: charge_at(step, unit, foe, self.also) for foe in foes}
        choices = [
            Choice(
                f"at:{foe.name}",
                listed([*self.also, foe.name]),
                _odds(step, unit, foe, charges[foe.name]),
                foe.name,
                worth=1 / charges[foe.name].needs,
            )
            for foe in foes
        ]
        choices += [Choice(f"and:{foe.name}", f"{foe.name}, and another", worth=-0.5) for foe in foes if len(foes) > 1]
        prompt, marks = f"{self.unit}: charge which unit?", _routes(charges.values())
        return Question("pick", prompt, unit.side, rules=("X20",), choices=(*choices, BACK), marks=marks)

    def picked(self, step: CrossoverStep, key: str) -> None:
        action, _, name = key.partition(":")
        targets = (*self.also, name)
        if action == "and":
            step.push(DeclareCharge(self.unit, self.forced, targets))
        elif action == "at":
            record_this_turn(step, declared={**step.rules_state.this_turn.declared, self.unit: targets})
            step.log(
                f"{self.unit} declares a charge against {listed(targets)}.",
                "X20",
                side=step.rules_state.active,
                type="charge-declared",
                unit=self.unit,
                targets=targets,
            )
            step.push(*(Overwatch(target, self.unit) for target in targets), RollCharge(self.unit))


@dataclass(frozen=True)
class Overwatch(Task, tag="overwatch"):
    """X21: a charged unit fires at its charger, unless it is engaged."""

    unit: str
    charger: str

    def run(self, step: CrossoverStep) -> None:
        step.push(DeclareAttacks(Orders(self.unit, self.charger, "overwatch")))


@dataclass(frozen=True)
class RollCharge(Task, tag="roll-charge"):
    """Rolls a charge's distance. The gap is measured after the casualties of Overwatch."""

    unit: str

    def _charge(self, step: CrossoverStep) -> Charge:
        unit, targets = step.table.unit[self.unit], step.rules_state.this_turn.declared[self.unit]
        return min((charge_at(step, unit, step.table.unit[name]) for name in targets), key=lambda each: each.needs)

    def run(self, step: CrossoverStep) -> Question | None:
        unit = step.table.unit[self.unit]
        step.wait_for(ids_of(unit))
        if not (present(step, unit) and _not_removed(step, step.rules_state.this_turn.declared[self.unit])):
            return None
        charge = self._charge(step)
        return Question(
            "roll",
            f"{self.unit} charges, needing {charge.needs}",
            unit.side,
            f"{percent(two_dice(charge.needs))} to reach{charge.detour}." if charge.way else f"{NO_WAY}.",
            ("X20",),
            dice=Dice(2, None, "sum", True),
            about=ids_of(unit),
            marks=_routes([charge]),
        )

    def rolled(self, step: CrossoverStep, faces: tuple[int, ...]) -> None:
        unit = step.table.unit[self.unit]
        reaches, distance = sum(faces) >= self._charge(step).needs, sum(faces) + bonus(step, unit, "charge")
        use_up(step, unit, "charge")
        if not reaches:
            step.log(
                f"{self.unit} fails its charge.",
                "X20",
                side=unit.side,
                type="charge-failed",
                unit=self.unit,
                distance=distance,
            )
            return
        allow(step, "charge", {self.unit: distance})
        detail = f'End within {inches(charge_reach(unit))} of a target, and over 1" from any other enemy.'
        step.push(ShortMove(f"Charge {self.unit} up to {inches(distance)}", unit.side, detail))


@dataclass(frozen=True)
class Intervene(Task, tag="intervene"):
    """X21: heroic intervention. The other player's 40,000 Characters may move 3", if within 3" of an enemy."""

    def run(self, step: CrossoverStep) -> None:
        side = step.other_side(step.rules_state.active)
        characters = [
            u
            for u in step.units_of(side)
            if not is_sigmar(u) and all(has_keyword(m, "character") for m in present(step, u))
        ]
        if near := [unit.name for unit in characters if decide_near(step, unit, FIGHTING, "X21")]:
            allow(step, "intervene", dict.fromkeys(near, FIGHTING))
            step.push(ShortMove(f"{listed(near)} may intervene", side, 'Up to 3", ending closer to the nearest enemy.'))
