"""An attack's result, and putting its wounds on the target."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from rules.games.free.absences import is_dead, kill
from rules.games.free.attacks.plan import Plan, Victim, wounds_dealt
from rules.games.free.order.actors import actor_of
from rules.games.free.order.conditions import inflict
from rules.games.free.state import FreeStep, FreeView
from rules.play.display.marks import Mark
from rules.play.display.questions import Choice, Question
from rules.play.engine.state import Task
from rules.table.words import counted, listed


@dataclass(frozen=True)
class Volley:
    """An attack that is being rolled, with its `story` so far, at a target whose `standing` models were on the table.

    If the unit has a `next_weapon`, the task that aims it waits beneath this attack's. Its dice may have earned
    conditions, which it `inflicts`.
    """

    unit: str
    side: str
    weapon: str
    target: str
    target_side: str
    plan: Plan
    standing: tuple[str, ...]
    one_by_one: bool = False
    next_weapon: str | None = None
    story: tuple[str, ...] = ()
    inflicts: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return f"{self.unit} at {self.target}, with {self.weapon}"

    def telling(self, sentence: str) -> "Volley":
        return replace(self, story=(*self.story, sentence))

    def end(self, step: FreeStep) -> None:
        """Go back to the game, and not on to the next weapon."""
        if self.next_weapon:
            step.pop()


@dataclass(frozen=True)
class TakeWounds(Task, tag="take-wounds"):
    """Offers to put the `blows` on the target. The players may choose the models that take them `first`."""

    volley: Volley
    blows: tuple[int, ...]
    first: tuple[str, ...] = ()

    def _victims(self, view: FreeView) -> tuple[Victim, ...]:
        """In order. Models that were lifted while the dice rolled are this attack's dead, and do not die besides."""

        def place(victim: Victim) -> tuple[bool, int, bool]:
            chosen = self.first.index(victim.model) if victim.model in self.first else len(self.first)
            is_lifted = victim.model in self.volley.standing and victim.model not in view.board.standing
            return not is_dead(view, victim.model), chosen, not is_lifted

        return tuple(sorted((each for each in self.volley.plan.victims if each.model in view.table.unit_of), key=place))

    def _leaders(self, view: FreeView, models: Iterable[str]) -> list[str]:
        """The units of these models, other than the target."""
        return sorted({view.table.unit_of[model].name for model in models} - {self.volley.target})

    def _losses(self, view: FreeView, spares_leaders: bool = False) -> tuple[Counter[str], list[str], str]:
        """The wounds by model, the models that die of them, and both in words."""
        victims, wounds, left, slain = self._victims(view), Counter[str](), Counter[str](), 0
        if spares_leaders:
            victims = tuple(each for each in victims if not self._leaders(view, [each.model]))
        dealt = wounds_dealt(victims, self.blows, self.volley.plan.carries_excess)
        for victim, lost in zip(victims, dealt, strict=True):
            wounds[victim.model] += lost
            left[victim.model] += victim.left - lost
            slain += lost == victim.left
        words = f"{counted(sum(dealt), 'wound')}, {slain or 'none'} slain" if any(dealt) else "no damage"
        return +wounds, [model for model in wounds if not left[model]], words

    def _conditions(self, view: FreeView) -> list[str]:
        """Those that it inflicts and the unit's earlier weapons did not, as far as the rules still have them."""
        new = set(self.volley.inflicts) - set(view.rules_state.habits.inflicted)
        return [each.name for each in view.table.rules.conditions if each.name in new]

    def run(self, step: FreeStep) -> Question:
        volley, (wounds, dead, words) = self.volley, self._losses(step)
        conditions = self._conditions(step)
        choices = [Choice("apply", "Apply the wounds" if wounds else "Done", worth=1)]
        if volley.next_weapon and len(dead) < len({each.model for each in self._victims(step)}):
            choices.append(Choice("next", f"{'Apply, then' if wounds else 'Next:'} {volley.next_weapon}"))
        marks, notes, places = [], [], step.places
        if leaders := self._leaders(step, wounds):
            passed = sum(lost for model, lost in wounds.items() if self._leaders(step, [model]))
            choices.append(Choice("spare", f"Only on {volley.target}"))
            notes.append(
                f"{listed(leaders)}: {counted(passed, 'wound')} of these, on the unit's save. "
                f"For a leader's own save, choose “Only on {volley.target}” and mark the rest."
            )
        if wounds or conditions:
            choices.append(Choice("leave", "Leave them off"))
            for model in wounds.keys() & places.keys():
                marks.append(Mark("ghost", piece=model, place=places[model], tone="bad" if model in dead else "warn"))
        models = [model for model in dict.fromkeys(each.model for each in self._victims(step)) if model in places]
        if wounds and len(dead) < len(models) > 1:
            notes.append("The outlined models take them. Tap or lift others to change that.")
            for model in models:
                label = f"{step.table.pieces[model].name} takes them first"
                choices.append(Choice(f"first:{model}", label, piece=model, look="on-map"))
        return Question(
            "pick",
            f"{volley.target}: {words}" + (f", and {listed(conditions)}" if conditions else ""),
            volley.target_side,
            " ".join(volley.story),
            choices=tuple(choices),
            marks=tuple(sorted(marks, key=lambda mark: mark.piece or "")),
            about=tuple(models),
            notes=tuple(notes),
        )

    def picked(self, step: FreeStep, key: str) -> None:
        volley, (wounds, dead, words) = self.volley, self._losses(step, key == "spare")
        if key.startswith("first:"):
            model = key.partition(":")[2]
            step.push(replace(self, first=(model, *(each for each in self.first if each != model))))
            return
        step.log(
            f"{volley.title}: {words}{', left for the players to mark' if key == 'leave' else ''}.",
            side=volley.side,
            type="attack-made",
            unit=volley.unit,
            weapon=volley.weapon,
            target=volley.target,
            wounds=wounds.total(),
            applied=key != "leave",
        )
        if key != "leave":
            self._apply(step, wounds, [model for model in dead if not is_dead(step, model)])
            self._inflict(step, list(wounds) or [each.model for each in self._victims(step)[:1]])
        if key != "next":
            self.volley.end(step)

    def _inflict(self, step: FreeStep, struck: list[str]) -> None:
        """Put the conditions on the target or, where models act singly, on those that were `struck`."""
        names, habits = self._conditions(step), step.rules_state.habits
        actors = (
            actor_of(step, unit, model) for unit in step.table.units for model in unit.models if model.id in struck
        )
        for actor in {each.keys: each for each in actors}.values():
            if not all(is_dead(step, model) for model in actor.models):
                inflict(step, actor, names)
        step.update(habits=replace(habits, inflicted=(*habits.inflicted, *names)))

    def _apply(self, step: FreeStep, wounds: Counter[str], dead: list[str]) -> None:
        step.update(
            wounds={**step.rules_state.wounds, **{m: step.rules_state.wounds.get(m, 0) + wounds[m] for m in wounds}}
        )
        if dead:
            kill(step, dead)
        for unit in dict.fromkeys(step.table.unit_of[model].name for model in dead):
            models = tuple(model for model in dead if step.table.unit_of[model].name == unit)
            text = f"Dead: {listed(step.table.pieces[model].name for model in models)}."
            step.log(text, side=self.volley.target_side, type="casualties", unit=unit, models=models)
