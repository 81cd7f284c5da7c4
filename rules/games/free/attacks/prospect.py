"""An attack as it would be if it were rolled now, and how that is shown."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from rules.games.free.absences import living
from rules.games.free.attacks.modifiers import Tick, ticks_of
from rules.games.free.attacks.odds import odds_of
from rules.games.free.attacks.plan import Plan, Stage
from rules.games.free.attacks.planning import plan_of, weapons_for
from rules.games.free.attacks.profiles import NotGivenError, Profiles, Wanted
from rules.games.free.attacks.reach import Reach, reach_of
from rules.games.free.order.actors import as_one, survivors
from rules.play.display.marks import Mark
from rules.play.display.questions import BACK, Choice, Question
from rules.play.engine.view import ids_of
from rules.play.overrides.matters import doubt_about
from rules.table.description import Unit
from rules.table.gaps import gap
from rules.table.lengths import inches
from rules.table.measures import Finding
from rules.table.words import counted, listed

MOST_HITS, MOST_DAMAGE = 1000, 10_000  # that one attack could come to at its luckiest


@dataclass(frozen=True)
class Prospect:
    """One weapon's attack. The players may have given the `number` of weapons, and ticked modifiers `for_now`."""

    profiles: Profiles
    number: int | None = None
    for_now: Mapping[str, bool] = field(default_factory=dict)

    @property
    def limit(self) -> float:
        return self.profiles.range or self.profiles.attack.melee_range

    @cached_property
    def aimed_at(self) -> Unit:
        """What range and sight are measured to: the target with its leaders, or a leader that is picked out."""
        whole = as_one(self.profiles.view, self.profiles.target)
        return whole if whole.name == self.profiles.target.name else self.profiles.target

    @property
    def may_reach(self) -> bool:
        """Whether the target may be in range, whatever is in the way."""
        board = self.profiles.view.board
        ours, theirs = board.models(self.profiles.unit), board.models(self.aimed_at)
        return not (ours and theirs) or gap(ours, theirs, board.table.measuring.straight).within(self.limit).possibly

    @cached_property
    def reach(self) -> Reach:
        return reach_of(self.profiles.view, self.profiles.unit, self.aimed_at, bool(self.profiles.range))

    @cached_property
    def able(self) -> dict[str, Finding]:
        """Whether each model that the camera has a place for can attack."""
        return self.reach.within(self.limit)

    @property
    def models(self) -> int:
        return len(living(self.profiles.view, self.profiles.unit))

    @property
    def all_weapons(self) -> int:
        return weapons_for(self.profiles, self.models)

    @property
    def weapons(self) -> int:
        """How many attack. Where nothing can be measured, all do."""
        models = sum(each.measured for each in self.able.values()) if self.able else self.models
        return weapons_for(self.profiles, models) if self.number is None else self.number

    @cached_property
    def ticks(self) -> list[Tick]:
        return list(ticks_of(self.profiles, self.reach, self.for_now))

    @cached_property
    def plan(self) -> Plan:
        return plan_of(self.profiles, self.reach, self.ticks, self.weapons)

    def lacking(self) -> list[Wanted]:
        """The stats that must be asked for, the attacker's before the target's, so that each reads off one card."""
        lacking: list[Wanted] = []
        prospect = self
        while not (lacking and lacking[0].kind == "range"):  # the others depend on whether it is for melee
            try:
                _ = prospect.plan
                break
            except NotGivenError as error:
                lacking.append(error.wanted)
            profiles = self.profiles.supposing(each.key for each in lacking)
            prospect = _Unmeasured(profiles, self.number, self.for_now)
        return sorted(lacking, key=lambda each: not each.key.startswith(self.profiles.key("attacker", "")))

    def summary(self) -> str:
        """Such as "20 attacks, Hit 3+, Wound 4+, Save 5+, damage 1."."""
        plan = self.plan
        damage = plan.damage if plan.damage == plan.critical_damage else f"{plan.damage}/{plan.critical_damage}"
        parts = [f"{plan.attacks} {'attack' if plan.attacks.most == 1 else 'attacks'}", *map(self._score, plan.stages)]
        parts += [f"damage {damage}", *([f"ignored on {plan.ignore}+"] if plan.ignore else [])]
        ticked = [tick.name for tick in self.ticks if tick.is_on]
        return f"{', '.join(parts)}." + (f" Ticked: {', '.join(ticked)}." if ticked else "")

    def _score(self, stage: Stage) -> str:
        if stage.needs > self.plan.sides:
            return f"no {stage.name}"
        score = f"{stage.name}\N{NO-BREAK SPACE}{f'{stage.needs}+' if stage.needs > 1 else 'always'}"
        if stage.harder:
            score += f" ({f'{stage.harder[0]}+' if stage.harder[0] <= self.plan.sides else 'none'} against criticals)"
        return f"{score} (each makes {stage.times})" if stage.times > 1 else score

    def question(self, weapons: list[Choice]) -> Question:
        """The odds, with the way to roll and the changes that are most often wanted."""
        profiles, plan, why_not = self.profiles, self.plan, self._why_not()
        roll = [] if why_not else [Choice("roll", "Roll", self.summary(), worth=1)]
        changes = [
            *([Choice("number:fewer", "One fewer")] if self.weapons else []),
            Choice("number:more", "One more"),
            *([Choice("number:all", f"All {self.all_weapons}")] if self.weapons != self.all_weapons else []),
            Choice("more", "Other changes"),
            BACK,
        ]
        ticks = [_tick_choice(tick) for tick in self.ticks if not tick.is_unlikely]
        odds = "" if why_not else odds_of(plan).in_words(len(plan.victims))
        return Question(
            "pick",
            f"{self.weapons} × {profiles.label} at {self._target_name}",
            profiles.unit.side if roll else None,
            f"{odds} {self._counted()}".strip(),
            choices=(*roll, *weapons, *ticks, *changes),
            marks=self._marks(),
            warnings=tuple(filter(None, (why_not, *self._doubts()))),
            notes=(*self._of_leaders(), *self._left_out()),
        )

    @property
    def _target_name(self) -> str:
        """The unit's, or that of the one model that is aimed at."""
        target = self.profiles.target
        return (
            target.name if target.models == self.profiles.view.table.unit[target.name].models else target.models[0].name
        )

    def more_question(self, others: list[Choice]) -> Question:
        """The stats to change, the rarer modifiers, and rolling a step at a time."""
        slowly = [] if self._why_not() else [Choice("one-by-one", "Roll step by step", "or with real dice")]
        stats = [
            Choice(f"change:{key}", f"{each.name}: {each.written or 'not given'}", each.owner[:24])
            for key, each in self.profiles.used.items()
        ]
        ticks = [_tick_choice(tick) for tick in self.ticks if tick.is_unlikely]
        return Question(
            "pick",
            "Change the attack",
            choices=(replace(BACK, label="Back to the odds"), *slowly, *stats, *others, *ticks),
        )

    def _why_not(self) -> str:
        if not self.plan.attacks.most:
            return "There is nothing to roll. If the camera is wrong, change the number."
        hits = self.plan.attacks.most * math.prod((1 + stage.most_extra) * stage.times for stage in self.plan.stages)
        if hits > MOST_HITS or hits * max(self.plan.damage.most, self.plan.critical_damage.most) > MOST_DAMAGE:
            return f"This could come to over {MOST_HITS:,} hits or {MOST_DAMAGE:,} damage. Attack with fewer at a time."
        return ""

    def _counted(self) -> str:
        if not self.reach.gap:
            return ""
        able, where = (
            sum(each.measured for each in self.able.values()),
            "range and sight" if self.profiles.range else "reach",
        )
        return f"At {inches(self.reach.gap.value)}, {able} of {self.models} in {where}."

    def _doubts(self) -> Iterator[str]:
        profiles = self.profiles
        view, able = profiles.view, self.able.values()
        yield doubt_about(view, ids_of(profiles.unit, self.aimed_at))
        yield from (tick.doubt for tick in self.ticks)
        if self.number is not None:
            return
        if not able:
            yield "The camera cannot find both units, so range and sight are not checked."
        elif unseen := self.models - len(able):
            yield f"The camera cannot find {counted(unseen, 'model')} of {profiles.unit.name}, and leaves them out."
        fewest, most = sum(each.surely for each in able), sum(each.possibly for each in able)
        if fewest < most:
            yield f"Close call: from {fewest} to {counted(most, 'model')} can attack. Check those outlined in yellow."
        if profiles.unit.approximate:
            yield f"{profiles.unit.name} has one tag, so its models are counted all or none."
        elif 0 < most < self.models and (profiles.weapon.count or self.models) < len(profiles.unit.models):
            yield "Check that the models with this weapon can attack."

    def _of_leaders(self) -> Iterator[str]:
        target = self.profiles.target
        led, *leaders = survivors(self.profiles.view, target)
        if led.name != target.name:
            yield f"This picks {target.name} out of {led.name}, and goes by its own stats."
        elif leaders:
            yield f"With {listed(each.name for each in leaders)}, wounded last. The unit's stats are used."

    def _left_out(self) -> Iterator[str]:
        if names := [each.name for each in self.profiles.used.values() if each.written is None]:
            yield f"Not in the list, so left out: {listed(names)}. Other changes can set them."
        if keywords := self.profiles.unfollowed_keywords():
            yield f"Apply these yourself: {listed(keywords)}."

    def _marks(self) -> tuple[Mark, ...]:
        places = self.profiles.view.places
        return self.reach.marks + tuple(
            Mark("ghost", piece=model, place=places[model], tone="good" if able.sure else "warn")
            for model, able in self.able.items()
            if able.possibly
        )


class _Unmeasured(Prospect):
    """A prospect that spares the work of range and sight."""

    @cached_property
    def reach(self) -> Reach:
        return Reach({})


def _tick_choice(tick: Tick) -> Choice:
    return Choice(f"tick:{tick.key.splitlines()[-1]}", tick.name, look="ticked" if tick.is_on else "unticked")
