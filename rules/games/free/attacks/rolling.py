"""Rolling an attack: its number of dice, each stage, the damage, and the wounds that are ignored."""

from dataclasses import dataclass, replace

from rules.games.free.attacks.plan import Plan, Stage, facing_saves, wounds_dealt
from rules.games.free.attacks.wounding import TakeWounds, Volley
from rules.games.free.state import FreeStep
from rules.play.display.questions import Choice, Dice, Question
from rules.play.engine.commands import MOST_DICE
from rules.play.engine.state import Task
from rules.table.rule_set.amounts import Amount
from rules.table.words import counted


@dataclass(frozen=True)
class Rolling(Task, tag=None):
    """A part of an attack's dice. Unless they are rolled `one_by_one`, the app's run on without a tap."""

    volley: Volley

    @property
    def plan(self) -> Plan:
        return self.volley.plan

    def ask(self, what: str, dice: Dice, by_target: bool = False) -> Question:
        volley = self.volley
        return Question(
            "roll",
            f"{volley.target if by_target else volley.unit}: {what}",
            volley.target_side if by_target else volley.side,
            " ".join((f"{volley.title}.", *volley.story)),
            choices=(Choice("stop", "Stop this attack", worth=-1),),
            dice=replace(dice, runs_on=not volley.one_by_one),
        )

    def picked(self, step: FreeStep, key: str) -> None:
        step.log(f"{self.volley.title}: stopped.", kind="override", side=self.volley.side, type="attack-stopped")
        self.volley.end(step)


@dataclass(frozen=True)
class RollAttacks(Rolling, tag="roll-attacks"):
    """Finds the number of dice, with a roll if the weapon has one."""

    def run(self, step: FreeStep) -> Question | None:
        if not (attacks := self.plan.attacks).dice:
            self.rolled(step, ())
            return None
        return self.ask(f"{attacks} attacks", Dice(attacks.dice, keep="sum", sides=attacks.sides))

    def rolled(self, step: FreeStep, faces: tuple[int, ...]) -> None:
        attacks = sum(faces) + self.plan.attacks.plus
        step.push(RollStage(self.volley.telling(f"{counted(attacks, 'attack')}."), 0, attacks))


@dataclass(frozen=True)
class RollStage(Rolling, tag="roll-stage"):
    """Rolls the stage with this `number`, for the plain `hits` and the `criticals` that the one before left.

    Those that are `skipping` pass it unrolled. Real dice given as a tally have `made` it, and their criticals are
    asked for next. If criticals are harder to save, they are rolled first, and those that get `through` wait.
    """

    number: int
    hits: int
    criticals: int = 0
    skipping: int = 0
    made: int | None = None
    through: int = 0

    @property
    def stage(self) -> Stage:
        stage = self.plan.stages[self.number]
        return stage.against_criticals if self.criticals else stage

    @property
    def rolls_apart(self) -> bool:
        return bool(self.criticals and self.stage.harder)

    @property
    def count(self) -> int:
        """The dice to roll."""
        if self.rolls_apart:
            return self.criticals
        if self.stage.own_dice is None:
            return self.hits + self.criticals
        return self.stage.own_dice if any(facing_saves(self.stage, self.hits, self.criticals)) else 0

    def run(self, step: FreeStep) -> Question | None:
        stage, sides = self.stage, self.plan.sides
        if self.made is not None:
            return self._ask_for_criticals(self.made)
        if not self.count or stage.needs > sides or (stage.needs <= 1 and not stage.critical):
            self._go_on(step, self.count if stage.needs <= 1 else 0, 0)
            return None
        dice = Dice(self.count, stage.needs, reroll_below=stage.reroll_below, sides=sides)
        return self.ask(f"{stage.name} on {stage.needs}+", dice, stage.by_target)

    def _ask_for_criticals(self, made: int) -> Question:
        face = f"{self.stage.critical}{'' if self.stage.critical == self.plan.sides else ' or more'}"
        return Question(
            "pick",
            f"How many of the {made} show {face}?" if made > 1 else f"How many show {face}?",
            self.volley.target_side if self.stage.by_target else self.volley.side,
            choices=tuple(Choice(f"criticals:{n}", str(n), look="key") for n in range(made + 1)),
            about=self.volley.standing,
            type="count-criticals",
        )

    def rolled(self, step: FreeStep, faces: tuple[int, ...]) -> None:
        stage = self.stage
        made = sum(face >= stage.needs for face in faces)
        if made and stage.critical and stage.critical > stage.needs and step.events[-1].tally is not None:
            step.push(replace(self, made=made))
        else:
            self._go_on(step, made, sum(face >= stage.critical for face in faces) if stage.critical else 0)

    def picked(self, step: FreeStep, key: str) -> None:
        if self.made is None:
            super().picked(step, key)
        else:
            self._go_on(step, self.made, int(key.partition(":")[2]))

    def _go_on(self, step: FreeStep, made: int, criticals: int) -> None:
        stage, skipping = self.stage, 0
        said = f"{stage.name}: {made} of {self.count}" + (f", {criticals} critical" if criticals else "")
        if self.rolls_apart:
            step.push(replace(self, volley=self.volley.telling(f"{said}."), criticals=0, through=self.count - made))
            return
        if stage.own_dice is not None:
            facing = facing_saves(stage, self.hits, self.criticals)
            hits, criticals = self.plan.cancelled(*facing, made - criticals + stage.sure, criticals)
            said += f", and {stage.sure} without a roll" if stage.sure else ""
        elif stage.by_target:
            hits = self.count - made + self.through
        else:
            hits = made - criticals + criticals * stage.extra_hits
            said += f" for {criticals * stage.extra_hits} more" if criticals * stage.extra_hits else ""
            if stage.skips_next:
                skipping, criticals = criticals, 0
        said += f", and {self.skipping} skipped it" if self.skipping else ""
        was_rolled = self.skipping or (self.count and stage.needs <= self.plan.sides)
        volley, hits = self.volley.telling(f"{said}.") if was_rolled else self.volley, hits + self.skipping
        if stage.inflicts and hits + criticals + skipping:
            volley = replace(volley, inflicts=(*volley.inflicts, stage.inflicts))
        if stage.extra_roll and criticals + skipping:
            step.push(RollExtraHits(volley, self.number, hits, criticals, skipping, criticals + skipping))
        else:
            step.push(_after_stage(volley, self.number, hits, criticals, skipping))


@dataclass(frozen=True)
class RollExtraHits(Rolling, tag="roll-extra-hits"):
    """Rolls for the hits that the `waiting` criticals bring, in the stage with this `number`."""

    number: int
    hits: int
    criticals: int
    skipping: int
    waiting: int

    @property
    def each(self) -> Amount:
        return self.plan.stages[self.number].extra_roll or Amount()

    @property
    def at_once(self) -> int:
        return min(self.waiting, MOST_DICE // max(self.each.dice, 1))

    def run(self, step: FreeStep) -> Question | None:
        if not self.waiting:
            step.push(_after_stage(self.volley, self.number, self.hits, self.criticals, self.skipping))
            return None
        dice = Dice(self.at_once * self.each.dice, keep="sum", sides=self.each.sides)
        return self.ask(f"{self.each} more for each critical", dice)

    def rolled(self, step: FreeStep, faces: tuple[int, ...]) -> None:
        more = sum(faces) + self.at_once * self.each.plus
        volley = self.volley.telling(f"Criticals bring {more} more.")
        step.push(replace(self, volley=volley, hits=self.hits + more, waiting=self.waiting - self.at_once))


def _after_stage(volley: Volley, number: int, hits: int, criticals: int, skipping: int) -> Rolling:
    if (times := volley.plan.stages[number].times) > 1 and hits + criticals + skipping:
        hits, criticals, skipping = hits * times, criticals * times, skipping * times
        volley = volley.telling(f"Times {times}: {hits + criticals + skipping}.")
    if number + 1 < len(volley.plan.stages):
        return RollStage(volley, number + 1, hits, criticals, skipping)
    return RollDamage(volley, hits + skipping, criticals)


@dataclass(frozen=True)
class RollDamage(Rolling, tag="roll-damage"):
    """Finds the damage of the `criticals`, and then of the plain `hits`. The `blows` are those found so far."""

    hits: int
    criticals: int
    blows: tuple[int, ...] = ()

    @property
    def next_lot(self) -> tuple[int, Amount]:
        """The hits whose damage is found next. If its lowest roll would slay any of the models, none is needed."""
        plan = self.plan
        count, damage = (self.criticals, plan.critical_damage) if self.criticals else (self.hits, plan.damage)
        least = damage.dice + damage.plus
        is_moot = not (plan.ignore or plan.carries_excess) and all(each.left <= least for each in plan.victims)
        return count, Amount(least) if is_moot else damage

    def run(self, step: FreeStep) -> Question | None:
        count, damage = self.next_lot
        if not count:
            step.push(
                IgnoreWounds(self.volley, self.blows) if self.plan.ignore else TakeWounds(self.volley, self.blows)
            )
        elif not damage.dice:
            self.rolled(step, ())
        else:
            return self.ask(f"{damage} damage", Dice(self._at_once * damage.dice, sides=damage.sides))
        return None

    @property
    def _at_once(self) -> int:
        """The hits whose damage is in one roll, every face of which may have to be typed."""
        count, damage = self.next_lot
        return min(count, MOST_DICE // max(damage.dice, 1))

    def rolled(self, step: FreeStep, faces: tuple[int, ...]) -> None:
        count, damage = self._at_once, self.next_lot[1]
        blows = tuple(sum(faces[n * damage.dice : (n + 1) * damage.dice]) + damage.plus for n in range(count))
        volley = self.volley.telling(f"Damage: {', '.join(map(str, blows))}.") if faces else self.volley
        hits, criticals = (self.hits, self.criticals - count) if self.criticals else (self.hits - count, 0)
        step.push(RollDamage(volley, hits, criticals, self.blows + blows))


@dataclass(frozen=True)
class IgnoreWounds(Rolling, tag="ignore-wounds"):
    """Rolls a die for each point of the `waiting` blows. What was `kept` of the others is less those `ignored`."""

    waiting: tuple[int, ...]
    kept: tuple[int, ...] = ()
    ignored: int = 0

    @property
    def at_once(self) -> int:
        """The blows in one roll: all, unless it matters which of them a die belongs to."""
        return len(self.waiting) if self.plan.carries_excess or max(self.waiting) == 1 else 1

    def run(self, step: FreeStep) -> Question | None:
        plan = self.plan
        if not any(self.waiting) or sum(wounds_dealt(plan.victims, self.kept, plan.carries_excess)) == plan.wounds:
            volley = self.volley.telling(f"Ignored: {self.ignored}.") if self.ignored else self.volley
            step.push(TakeWounds(volley, self.kept + self.waiting))
        elif not (points := sum(self.waiting[: self.at_once])):
            self.rolled(step, ())
        else:
            return self.ask(f"ignore wounds on {plan.ignore}+", Dice(points, plan.ignore, sides=plan.sides), True)
        return None

    def rolled(self, step: FreeStep, faces: tuple[int, ...]) -> None:
        failed = sum(face < (self.plan.ignore or 0) for face in faces)
        kept = (failed,) if self.at_once == 1 else (1,) * failed
        waiting, ignored = self.waiting[self.at_once :], self.ignored + len(faces) - failed
        step.push(IgnoreWounds(self.volley, waiting, self.kept + kept, ignored))
