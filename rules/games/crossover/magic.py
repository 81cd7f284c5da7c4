"""X9 to X12: psychic powers and spells, Perils, and dispelling."""

from dataclasses import dataclass
from fractions import Fraction
from typing import cast

from rules.games.crossover.abilities import ABILITY, ChooseUnit
from rules.games.crossover.amounts import Amount
from rules.games.crossover.combat.casualties import MortalWounds
from rules.games.crossover.combat.targeting import Targeting
from rules.games.crossover.profiles import MYSTIC_SHIELD, SMITE, Power, is_sigmar, powers_of
from rules.games.crossover.state import (
    Ability,
    CrossoverStep,
    CrossoverView,
    bonus,
    present,
    record_this_turn,
    stat,
    use_up,
)
from rules.play.chance.odds import percent, two_dice
from rules.play.display.questions import BACK, Choice, Dice, Question
from rules.play.engine.state import Task
from rules.play.overrides.close_calls import Call
from rules.table.description import Model, Unit
from rules.table.gaps import gap

_DISPEL_RANGE, _PERILS_RANGE = 30.0, 6.0
_D3 = Amount(0, 1, 3)


def _model(view: CrossoverView, model: str) -> Model:
    return cast(Model, view.table.pieces[model])


def _named(view: CrossoverView, model: Model) -> str:
    """A caster's name, with its unit's if that is not in it, and its number if another there has the same name."""
    unit = view.table.unit_of[model.id]
    if sum(other.name == model.name for other in unit.models) > 1:
        return f"{model.name} ({unit.name} #{unit.models.index(model) + 1})"
    is_own = model.name == unit.name or model.name.startswith(f"{unit.name} #")
    return model.name if is_own else f"{model.name} ({unit.name})"


def casting_value(view: CrossoverView, unit: Unit, power: Power) -> int:
    """The roll that casting a power needs."""
    value = power.value - bonus(view, unit, "cast")
    if power == SMITE and view.state.options["smite_escalates"]:
        value += sum(name == SMITE.name for _, name in view.rules_state.this_turn.cast)
    return value


def _targets(view: CrossoverView, caster: Model, power: Power) -> list[Unit]:
    unit = view.table.unit_of[caster.id]
    targeting = Targeting(
        view,
        unit,
        lambda call: view.finds(call).possibly,
        view.units_of(unit.side) if power.target == "friend" else None,
    )
    seen = [
        foe
        for foe in targeting.foes
        if targeting.reaches(caster, foe, power.range) and targeting.judge(targeting.sight(caster, foe))
    ]
    return [foe for foe in seen if power.target != "closest" or targeting.is_closest(caster, foe)]


def _why_not(view: CrossoverView, caster: Model, power: Power) -> str | None:
    tried = view.rules_state.this_turn.cast
    if sum(who == caster.id for who, _ in tried) >= stat(view, caster, "casts"):
        return "It has no casts left this turn (X9)."
    if any(
        name == power.name and (who == caster.id or is_sigmar(view.table.unit_of[caster.id])) for who, name in tried
    ):
        return "It has been attempted this turn (X9)."
    return None if power.target == "none" or _targets(view, caster, power) else "No visible target in range (X12)."


@dataclass(frozen=True)
class ChoosePower(Task, tag="choose-power"):
    """Asks who casts what next. `sigmar` says whether this is the Hero phase or the Psychic."""

    sigmar: bool

    def run(self, step: CrossoverStep) -> Question | None:
        side = step.rules_state.active
        casters = [
            (u, m)
            for u in step.units_of(side)
            if is_sigmar(u) == self.sigmar
            for m in present(step, u)
            if stat(step, m, "casts")
        ]
        choices = [
            Choice(
                f"cast:{model.id}\t{power.name}",
                f"{_named(step, model)}: {power.name}",
                f"{casting_value(step, unit, power)}+, {percent(two_dice(casting_value(step, unit, power)))}",
                why_not=_why_not(step, model, power),
                worth=1 + float(power.damage.mean),
                piece=model.id,
            )
            for unit, model in casters
            for power in powers_of(step.table, model)
        ]
        if all(choice.why_not for choice in choices):
            return None
        return Question(
            "pick",
            f"{step.table.side_name(side)}: cast?",
            side,
            rules=("X9",),
            choices=(*choices, Choice("done", "Done casting"), ABILITY),
        )

    def picked(self, step: CrossoverStep, key: str) -> None:
        caster, _, name = key.removeprefix("cast:").partition("\t")
        if key == ABILITY.key:
            step.push(ChooseUnit(), self)
        elif key != "done":
            step.push(
                Cast(caster, next(p for p in powers_of(step.table, _model(step, caster)) if p.name == name)), self
            )


@dataclass(frozen=True)
class Cast(Task, tag="cast"):
    """Asks for a power's target, and then for its casting roll."""

    caster: str
    power: Power
    target: str = ""

    def run(self, step: CrossoverStep) -> Question | None:
        unit, caster = step.table.unit_of[self.caster], _model(step, self.caster)
        step.wait_for([self.caster])
        if self.caster not in step.board.standing:
            return None
        if self.target and step.is_removed(step.table.unit[self.target]):
            return None
        if self.power.target != "none" and not self.target:
            legal = _targets(step, caster, self.power)
            everyone = step.units_of(unit.side if self.power.target == "friend" else step.other_side(unit.side))
            if len(legal) == 1:
                self.picked(step, f"at:{legal[0].name}")
                return None
            choices = [
                Choice(
                    f"at:{u.name}",
                    u.name,
                    unit=u.name,
                    why_not=None if u in legal else "It is not a legal target (X12).",
                    worth=1,
                )
                for u in everyone
            ]
            return Question(
                "pick", f"{self.power.name}: pick a target", unit.side, rules=("X12",), choices=(*choices, BACK)
            )
        needs = casting_value(step, unit, self.power)
        on_target = f" on {self.target}" if self.target else ""
        prompt = f"{_named(step, caster)} casts {self.power.name}{on_target}, needing {needs}"
        detail = f"{percent(two_dice(needs))} to cast."
        if not is_sigmar(unit):
            detail += f" {percent(Fraction(1, 18))} of Perils."
        return Question("roll", prompt, unit.side, detail, ("X9",), (BACK,), Dice(2, None, "sum"), about=(self.caster,))

    def picked(self, step: CrossoverStep, key: str) -> None:
        if key != BACK.key:
            step.push(Cast(self.caster, self.power, key.removeprefix("at:")))

    def rolled(self, step: CrossoverStep, faces: tuple[int, ...]) -> None:
        unit = step.table.unit_of[self.caster]
        succeeds, total = sum(faces) >= casting_value(step, unit, self.power), sum(faces) + bonus(step, unit, "cast")
        record_this_turn(step, cast=(*step.rules_state.this_turn.cast, (self.caster, self.power.name)))
        use_up(step, unit, "cast")
        step.log(
            f"{self.power.name} {'is cast' if succeeds else 'fails'}.",
            "X9",
            side=unit.side,
            type="power-attempted",
            model=self.caster,
            power=self.power.name,
            passed=succeeds,
        )
        if succeeds:
            step.push(Dispel(self.caster, self.power, self.target, total))
        if sum(faces) in (2, 12) and not is_sigmar(unit):
            here = [step.board.standing[self.caster]]
            near = tuple(
                u.name for u in step.board.units if gap(here, step.board.models(u)).within(_PERILS_RANGE).measured
            )
            step.log("Perils!", "X11", side=unit.side, type="perils", model=self.caster)
            step.push(MortalWounds(unit.name, _D3, "X11", (self.caster,)), Backlash(self.caster, near))


@dataclass(frozen=True)
class Backlash(Task, tag="backlash"):
    """X11: if Perils kill the caster, every unit within 6" suffers, each with a roll of its own."""

    caster: str
    near: tuple[str, ...]

    def run(self, step: CrossoverStep) -> None:
        if self.caster in step.state.overrides.removed:
            step.log("The psyker is slain, and its power fails.", "X11", type="psyker-slain", model=self.caster)
            step.push(
                *(MortalWounds(name, _D3, "X11") for name in self.near if not step.is_removed(step.table.unit[name]))
            )


@dataclass(frozen=True)
class Dispel(Task, tag="dispel"):
    """Offers an attempt to dispel a power, and applies the power if it gets through.

    X10: there is one attempt, from within 30", which must exceed the casting total.
    """

    caster: str
    power: Power
    target: str
    total: int
    by: str = ""

    def _dispellers(self, step: CrossoverStep) -> list[Model]:
        side, here = step.other_side(step.table.unit_of[self.caster].side), [step.board.standing[self.caster]]
        models = [
            m
            for u in step.units_of(side)
            for m in present(step, u)
            if stat(step, m, "denials") > step.rules_state.this_turn.dispelled.count(m.id)
        ]

        def is_near(model: Model) -> bool:
            finding = gap(here, [step.board.standing[model.id]]).within(_DISPEL_RANGE)
            return step.holds(
                Call(
                    f"dispel:{model.id}:{self.caster}",
                    f'{_named(step, model)} is within 30" of the caster',
                    "X10",
                    finding,
                    (model.id, self.caster),
                    False,
                )
            )

        return sorted(filter(is_near, models), key=lambda model: model.id != self.by)

    def run(self, step: CrossoverStep) -> Question | None:
        if self.caster not in step.board.standing or (self.target and step.is_removed(step.table.unit[self.target])):
            return None
        if not (dispellers := self._dispellers(step)) or self.total >= 12:
            self.picked(step, "let")
            return None
        others = tuple(
            Choice(f"by:{model.id}", f"Let {_named(step, model)} try", piece=model.id) for model in dispellers[1:]
        )
        return Question(
            "roll",
            f"{_named(step, dispellers[0])} dispels {self.power.name}, needing {self.total + 1}",
            step.table.unit_of[dispellers[0].id].side,
            f"{percent(two_dice(self.total + 1))} to stop it.",
            ("X10",),
            (Choice("let", "Let it through"), *others),
            Dice(2, None, "sum"),
            about=(dispellers[0].id,),
        )

    def picked(self, step: CrossoverStep, key: str) -> None:
        power, side = self.power, step.table.unit_of[self.caster].side
        if key != "let":
            step.push(Dispel(self.caster, power, self.target, self.total, key.removeprefix("by:")))
        elif power == MYSTIC_SHIELD:
            shield = Ability(self.target, "save", 0, "ones", f"next:{side}", power.name)
            step.update(abilities=(*step.rules_state.abilities, shield))
            step.log(
                f"{self.target} re-rolls saves of 1 until {step.table.side_name(side)}'s next Hero phase.",
                "X12",
                side=side,
                type="ability-added",
                unit=self.target,
                stat=shield.stat,
                adds=shield.adds,
                reroll=shield.reroll,
                until=shield.until,
            )
        elif power.damage.mean and self.target:
            step.push(
                MortalWounds(self.target, power.mighty_damage if self.total >= power.mighty else power.damage, "X12")
            )
        else:
            step.log(
                f"{power.name} takes effect. Enter what it does as an ability.",
                "X1",
                side=side,
                type="power-took-effect",
                model=self.caster,
                power=power.name,
            )

    def rolled(self, step: CrossoverStep, faces: tuple[int, ...]) -> None:
        record_this_turn(step, dispelled=(*step.rules_state.this_turn.dispelled, self._dispellers(step)[0].id))
        if sum(faces) > self.total:
            step.log(
                f"{self.power.name} is dispelled.",
                "X10",
                type="power-dispelled",
                model=self.caster,
                power=self.power.name,
            )
        else:
            self.picked(step, "let")
