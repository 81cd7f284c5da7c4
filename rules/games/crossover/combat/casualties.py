"""X19: damage, and the defender picking casualties by lifting them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rules.games.crossover.amounts import Amount
from rules.games.crossover.moves import MOVE_RULES
from rules.games.crossover.nearness import groups
from rules.games.crossover.state import CrossoverStep, CrossoverView, living, record_this_turn, stat, wounds_left
from rules.play.display.marks import Mark
from rules.play.display.questions import Choice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.play.identity.exchanges import exchange_with_nearest
from rules.play.identity.kinds import is_plain, looks_like
from rules.table.description import Model, Unit
from rules.table.words import counted, listed

WHOLE_MODEL = 999


def kind_of(view: CrossoverView, model: Model) -> str:
    """A key that is the same for models that save and die alike."""
    return "/".join(str(stat(view, model, name)) for name in ("save", "invulnerable", "wounds"))


def allocated(
    view: CrossoverView, order: Sequence[Model], blows: Sequence[int], kinds: Sequence[str] = ()
) -> tuple[list[Model], dict[str, int]]:
    """Who dies, and the wounds taken by those who live.

    Each blow falls on the first living model, of the blow's kind if it has one. Its excess is lost.
    """
    alive, dead, taken = list(order), list[Model](), dict[str, int]()
    kind_by_id = {model.id: kind_of(view, model) for model in order if any(kinds)}
    for blow, kind in zip_longest(blows, kinds):
        if not alive:
            break
        model = next((model for model in alive if kind_by_id[model.id] == kind), alive[0]) if kind else alive[0]
        taken[model.id] = taken.get(model.id, 0) + blow
        if taken[model.id] >= wounds_left(view, model):
            alive.remove(model)
            dead.append(model)
            del taken[model.id]
    return dead, taken


def removal_order(view: CrossoverView, unit: Unit, models: Sequence[Model]) -> list[Model]:
    """The order in which to suggest casualties.

    The commonest kind first, from the back, and keeping the unit in one group while it can.
    """
    kinds, places = [dict(model.profile) for model in unit.models], view.places
    foes = [places[model] for foe in view.board.enemies(unit) for model in ids_of(foe) if model in places]

    def worth(model: Model) -> tuple[int, float]:
        near = min((places[model.id].distance(foe) for foe in foes), default=0) if model.id in places else 1e3
        return -kinds.count(dict(model.profile)), -round(near)

    left, order = sorted(models, key=worth), list[Model]()
    while left:
        standing = {model: view.board.standing[model.id] for model in left if model.id in places}
        spare = (m for m in left if len(groups(unit, [at for other, at in standing.items() if other != m])) <= 1)
        order.append(model := next(spare, left[0]) if len(order) < 12 else left[0])
        left.remove(model)
    return order


@dataclass(frozen=True)
class TakeDamage(Task, tag="suffer"):
    """Applies damage to a unit. Damage that carries over comes as blows of 1. Those who flee are not `slain`.

    `kinds` gives the kind of model that each blow was allocated to, where the unit's saves differ.
    """

    unit: str
    blows: tuple[int, ...]
    rule: str = "X19"
    slain: bool = True
    only: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()

    def run(self, step: CrossoverStep) -> None:
        unit = step.table.unit[self.unit]
        if self.blows and (models := [model for model in living(step, unit) if not self.only or model.id in self.only]):
            order = tuple(model.id for model in removal_order(step, unit, models))
            unseen = tuple(model for model in order if model not in step.board.standing)
            step.push(RemoveCasualties(self.unit, self.blows, self.rule, self.slain, order, unseen, self.kinds))


@dataclass(frozen=True)
class RemoveCasualties(Task, tag="lift"):
    """Waits for the defender to lift the casualties.

    `order` is the suggestion. Models that were `unseen` before it began have not been lifted for it.
    """

    unit: str
    blows: tuple[int, ...]
    rule: str
    slain: bool
    order: tuple[str, ...]
    unseen: tuple[str, ...]
    kinds: tuple[str, ...] = ()

    def _allocate(self, step: CrossoverStep) -> tuple[list[Model], dict[str, int], list[Model]]:
        """Who dies, who is left wounded, and who has been lifted. A wounded model must be finished first."""
        models = sorted(
            (m for m in living(step, step.table.unit[self.unit]) if m.id in self.order),
            key=lambda m: self.order.index(m.id),
        )
        lifted = [
            m for m in models if m.id not in (*step.board.standing, *self.unseen) and step.board.position(m).still
        ]
        order = sorted(
            models, key=lambda model: (not (self.slain and step.rules_state.lost.get(model.id)), model not in lifted)
        )
        return *allocated(step, order, self.blows, self.kinds), lifted

    def mend_guesses(self, step: CrossoverStep) -> None:
        """Where a model's base is only a guess, take it that the players have lifted the ones that they should."""
        for model in [m for m in living(step, step.table.unit[self.unit]) if m.id in step.state.unsure]:
            dead, _, lifted = self._allocate(step)
            plain = [m for m in looks_like(step.table, model.id) if m.id in self.order and is_plain(step, m)]
            if model in dead and model not in lifted:
                others = [m for m in plain if m in lifted and m not in dead]
            elif model in lifted and not (model in dead and step.rules_state.lost.get(model.id)):
                others = [m for m in plain if m.id in step.board.standing and not (any(self.kinds) and model in dead)]
            else:
                continue
            if others:
                exchange_with_nearest(step, MOVE_RULES.misplaced, model, others)

    def run(self, step: CrossoverStep) -> Question | None:
        unit, (dead, _, lifted) = step.table.unit[self.unit], self._allocate(step)
        if step.is_removed(unit):
            return None
        forced = [model for model in dead if self.slain and step.rules_state.lost.get(model.id)]
        to_lift = [model for model in dead if model not in (*lifted, *forced)]
        too_many = [model.name for model in lifted if model not in dead]
        if len(dead) == len(self.order) or not (to_lift or too_many):
            self.picked(step, "outlined")
            return None
        detail = "Play goes on once they are off the table."
        if forced:
            detail += " The wounded one must be among them."
        if any(self.kinds):
            detail += " Each must be of the kind that failed its save."
        why = "those that failed their saves must go" if any(self.kinds) else "too many are lifted"
        return Question(
            "move",
            f"{self.unit}: lift {counted(len(dead), 'model')}",
            unit.side,
            detail,
            (self.rule,),
            (Choice("outlined", "Remove the outlined models"),),
            goals=tuple((model.id, None) for model in dead),
            marks=tuple(
                Mark("ghost", piece=m.id, place=step.places[m.id], tone="bad") for m in dead if m.id in step.places
            ),
            warnings=(f"Put {listed(too_many)} back: {why}.",) if too_many else (),
        )

    def picked(self, step: CrossoverStep, key: str) -> None:
        unit, (dead, wounded, _) = step.table.unit[self.unit], self._allocate(step)
        lost = {model: step.rules_state.lost.get(model, 0) + taken for model, taken in wounded.items()}
        step.update(lost={**step.rules_state.lost, **lost})
        step.remove(model.id for model in dead)
        if self.slain:
            slain = step.rules_state.this_turn.slain
            record_this_turn(step, slain={**slain, self.unit: slain.get(self.unit, 0) + len(dead)})
        destroyed, sentences = not living(step, unit), []
        if dead:
            sentences.append(
                f"{self.unit} loses {counted(len(dead), 'model')}{', and is destroyed' if destroyed else ''}."
            )
        sentences += [
            f"{m.name} has {wounds_left(step, m)} of {stat(step, m, 'wounds')} wounds left."
            for m in unit.models
            if m.id in lost
        ]
        step.log(
            " ".join(sentences) or f"{self.unit} is unharmed.",
            self.rule,
            side=unit.side,
            type="casualties",
            unit=self.unit,
            models=tuple(model.id for model in dead),
            wounded=tuple(lost),
            destroyed=destroyed,
        )


@dataclass(frozen=True)
class MortalWounds(Task, tag="mortal-wounds"):
    """Inflicts mortal wounds, which skip wound rolls and saves, and always carry over."""

    unit: str
    amount: Amount
    rule: str
    only: tuple[str, ...] = ()

    def run(self, step: CrossoverStep) -> Question | None:
        if all(model in step.state.overrides.removed for model in self.only or ids_of(step.table.unit[self.unit])):
            return None
        if not self.amount.dice:
            self.rolled(step, ())
            return None
        prompt = f"{self.unit} suffers {self.amount} mortal wounds"
        return Question("roll", prompt, step.rules_state.active, rules=(self.rule,), dice=self.amount.roll())

    def rolled(self, step: CrossoverStep, faces: tuple[int, ...]) -> None:
        total = self.amount.total(faces)
        step.log(
            f"{counted(total, 'mortal wound')} on {self.unit}.",
            self.rule,
            side=step.rules_state.active,
            type="mortal-wounds",
            unit=self.unit,
            wounds=total,
        )
        step.push(TakeDamage(self.unit, (1,) * total, only=self.only))
