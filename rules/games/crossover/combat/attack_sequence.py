"""X16: a volley or a round of blows, with one roll for each stage of each weapon, or more where one cannot do."""

from dataclasses import dataclass, replace

from rules.games.crossover.combat.allocation import Defenders, has_mixed_saves
from rules.games.crossover.combat.casualties import TakeDamage
from rules.games.crossover.combat.scores import Attacks, Need, to_hit, to_save, to_wound, typical
from rules.games.crossover.profiles import is_sigmar
from rules.games.crossover.state import CrossoverStep, CrossoverView, bonus, living, stat, use_up
from rules.play.display.questions import Dice, Question
from rules.play.engine.commands import MOST_DICE
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.table.description import Model
from rules.table.words import counted

_STAGES = ("count", "hit", "wound", "save", "damage")


@dataclass(frozen=True)
class Volley(Task, tag="volley"):
    """Rolls a unit's attacks, one stage of one weapon at a time.

    The first of `groups` has `left` attacks at this `stage`. Of the stage's dice, `done` are rolled and have `made`
    so many. Saves are rolled in batches, each with its damage, while the other wounds are `waiting`.

    `saver` is the kind of model that the defender has allocated the wounds to, perhaps for `just_one`. `blows` wait,
    by target and each with one of `kinds`, until every weapon is done. If it `is_split`, rolls name their target.
    """

    unit: str
    groups: tuple[Attacks, ...]
    cover: tuple[str, ...]
    overwatch: bool
    stage: str = "count"
    left: int = 0
    blows: tuple[tuple[str, int], ...] = ()
    kinds: tuple[str, ...] = ()
    done: int = 0
    made: int = 0
    waiting: int = 0
    saver: str = ""
    just_one: bool = False
    is_split: bool = False

    def started(self) -> "Volley":
        """The volley at the first stage of its next group. A fixed number of attacks needs no roll."""
        fresh = Volley(self.unit, self.groups, self.cover, self.overwatch, blows=self.blows, kinds=self.kinds)
        fresh = replace(fresh, is_split=self.is_split or len({group.target for group in self.groups}) > 1)
        count = self.groups[0].count if self.groups else None
        return replace(fresh, stage="hit", left=count.total(())) if count and not count.dice else fresh

    def _blows_on(self, target: str) -> tuple[tuple[int, ...], tuple[str, ...]]:
        """The blows that a unit has coming, and the kind of model that each falls on."""
        own = [(blow, kind) for (name, blow), kind in zip(self.blows, self.kinds, strict=True) if name == target]
        return tuple(blow for blow, _ in own), tuple(kind for _, kind in own)

    def _defenders(self, view: CrossoverView) -> Defenders | None:
        """The target's models, if it matters to their saves who takes a wound."""
        target = view.table.unit[self.groups[0].target]
        return Defenders(view, target, *self._blows_on(target.name)) if has_mixed_saves(view, target) else None

    def _savers(self, view: CrossoverView) -> list[Model]:
        """The models that the next wound may fall on, in a unit with different saves."""
        defenders = self._defenders(view)
        return defenders.eligible.get(defenders.kind(self.saver), []) if defenders else []

    def _need(self, view: CrossoverView) -> Need:
        unit, attacks = view.table.unit[self.unit], self.groups[0]
        if self.stage == "save":
            model = next(iter(self._savers(view)), None) or typical(view, view.table.unit[attacks.target])
            return to_save(view, unit, attacks, model, attacks.target in self.cover)
        return to_hit(view, unit, attacks, self.overwatch) if self.stage == "hit" else to_wound(view, unit, attacks)

    def _to_roll(self) -> int:
        """The dice that this stage still has to roll, unless it is that of damage."""
        return (self.groups[0].count.dice if self.stage == "count" else self.left) - self.done

    def _batch(self, view: CrossoverView) -> int:
        """How many of those are rolled now. The damage that follows a batch of saves must fit in one roll too."""
        attacks, most = self.groups[0], float(MOST_DICE)
        if self.stage == "save":
            most = 1 if self.just_one else MOST_DICE // max(attacks.weapon.damage.dice, 1)
            if (defenders := self._defenders(view)) and (kind := defenders.kind(self.saver)):
                most = min(most, defenders.saves_at_once(view.table.unit[self.unit], attacks, kind))
        return int(min(self._to_roll(), most))

    def dice(self, view: CrossoverView) -> Dice | None:
        """The next dice of this stage, or `None` where no roll could change anything."""
        attacks, unit = self.groups[0], view.table.unit[self.unit]
        if self.stage == "count":
            return replace(attacks.count.roll(), count=self._batch(view))
        if self.stage != "damage":
            need = self._need(view)
            if not self.left or need.score >= 7:
                return None
            return Dice(self._batch(view), need.score, runs_on=True, reroll_below=need.reroll)
        damage = attacks.weapon.damage.times(self.left)
        models = self._savers(view) or living(view, view.table.unit[attacks.target])
        frail = not is_sigmar(unit) and all(stat(view, model, "wounds") == 1 for model in models)
        if frail or not damage.dice:
            return None
        return damage.roll() if is_sigmar(unit) else Dice(damage.dice, runs_on=True)

    def ask(self, view: CrossoverView, dice: Dice) -> Question:
        attacks = self.groups[0]
        weapon, target = attacks.weapon, view.table.unit[attacks.target]
        savers = self._savers(view) if self.stage == "save" else []
        who = savers[0].name if len(savers) == 1 else target.name
        at = f" {target.name}" if self.is_split else ""
        prompt = {
            "count": f"{weapon.name} makes {attacks.count} attacks",
            "hit": f"{weapon.name} hits{at} on {dice.needs}+",
            "wound": f"{weapon.name} wounds{at} on {dice.needs}+",
            "save": f"{who} saves against {weapon.name} on {dice.needs}+",
            "damage": f"{weapon.name}: roll {weapon.damage} damage each",
        }[self.stage]
        if self.stage != "damage" and (to_come := self._to_roll() - dice.count):
            prompt += f" ({to_come} more to come)"
        rule = {"wound": "X17", "save": "X18", "damage": "X19"}.get(self.stage, "X21" if self.overwatch else "X16")
        if self.stage == "save":
            side, about = target.side, tuple(model.id for model in savers) or ids_of(target)
        else:
            side, about = view.table.unit[self.unit].side, attacks.models
        return Question("roll", prompt, side, rules=(rule,), dice=dice, about=about)

    def run(self, step: CrossoverStep) -> Question | None:
        unit = step.table.unit[self.unit]
        if not self.groups:
            use_up(step, unit, "hit", "wound", "attacks", "strength", "ap", "damage")
            targets = {target: self._blows_on(target) for target in dict.fromkeys(name for name, _ in self.blows)}
            step.push(*(TakeDamage(name, blows, kinds=kinds) for name, (blows, kinds) in targets.items()))
            if not targets:
                step.log(f"{self.unit} does no damage.", "X16", side=unit.side, type="no-damage", unit=self.unit)
            return None
        attacks = self.groups[0]
        defenders = self._defenders(step) if self.stage == "save" and self.left else None
        is_gone = any(step.is_removed(step.table.unit[name]) for name in (self.unit, attacks.target))
        if is_gone or (defenders and not defenders.left):
            step.push(replace(self, groups=self.groups[1:]).started())
        elif defenders and defenders.must_choose(self.saver):
            return defenders.ask(unit, attacks, self.left, attacks.target in self.cover)
        elif dice := self.dice(step):
            return self.ask(step, dice)
        else:
            self.rolled(step, ())
        return None

    def picked(self, step: CrossoverStep, key: str) -> None:
        how_many, _, kind = key.partition(":")
        step.push(replace(self, saver=kind, just_one=how_many == "one"))

    def rolled(self, step: CrossoverStep, faces: tuple[int, ...]) -> None:
        if self.stage == "damage":
            self._deal_damage(step, faces)
            return
        count = self.groups[0].count
        if self.stage == "count":
            made = self.made + replace(count, plus=0).total(faces)
        else:
            score = self._need(step).score
            made = self.made + sum(face >= score for face in faces)
        if self.stage == "save":
            batch = len(faces) or self._batch(step)
            if faces and batch == self.left:
                use_up(step, step.table.unit[self.groups[0].target], "save")
            step.push(replace(self, stage="damage", left=batch - made, waiting=self.left - batch))
        elif faces and len(faces) < self._to_roll():
            step.push(replace(self, done=self.done + len(faces), made=made))
        else:
            left = max(made + count.plus, 0) if self.stage == "count" else made
            step.push(replace(self, stage=_STAGES[_STAGES.index(self.stage) + 1], left=left, done=0, made=0))

    def _deal_damage(self, step: CrossoverStep, faces: tuple[int, ...]) -> None:
        attacks, unit = self.groups[0], step.table.unit[self.unit]
        damage, more = attacks.weapon.damage, bonus(step, unit, "damage")
        each = [max(damage.total(faces[n * damage.dice : (n + 1) * damage.dice]) + more, 1) for n in range(self.left)]
        if self.left:
            step.log(
                f"{attacks.weapon.name}: {counted(self.left, 'unsaved wound')}.",
                "X19",
                side=unit.side,
                type="unsaved-wounds",
                unit=self.unit,
                target=attacks.target,
                weapon=attacks.weapon.name,
                wounds=self.left,
            )
        # X19: Sigmar's damage carries over, and excess from 40,000 is lost.
        after = self._with_blows(step, [1] * sum(each) if is_sigmar(unit) else each)
        if self.waiting:
            saver = "" if self.just_one else self.saver
            step.push(replace(after, stage="save", left=self.waiting, waiting=0, saver=saver, just_one=False))
        else:
            step.push(replace(after, groups=self.groups[1:]).started())

    def _with_blows(self, view: CrossoverView, blows: list[int]) -> "Volley":
        """The volley with these blows on its target. What outlasts the kind that failed to save falls on the next."""
        target, after = self.groups[0].target, self
        while blows:
            defenders = after._defenders(view)
            kind = defenders.kind(self.saver) if defenders else ""
            now, blows = (blows[:1], blows[1:]) if kind else (blows, [])
            more = tuple((target, blow) for blow in now)
            after = replace(after, blows=after.blows + more, kinds=after.kinds + (kind,) * len(now))
        return after
