"""X19: who takes a wound before it is saved, in a unit whose models have different saves."""

import math
from collections.abc import Sequence

from rules.games.crossover.combat.casualties import allocated, kind_of
from rules.games.crossover.combat.scores import Attacks, to_save
from rules.games.crossover.profiles import is_sigmar
from rules.games.crossover.state import CrossoverView, bonus, living, stat, wounds_left
from rules.play.chance.odds import percent
from rules.play.display.questions import Choice, Question
from rules.table.description import Model, Unit
from rules.table.words import counted, listed

_MOST_NAMED = 2


def has_mixed_saves(view: CrossoverView, unit: Unit) -> bool:
    return len({(stat(view, m, "save"), stat(view, m, "invulnerable")) for m in living(view, unit)}) > 1


class Defenders:
    """A unit's models as they will be once the `blows` so far have fallen, each on a model of its kind.

    `left` has the survivors' wounds. `eligible` has those who may take the next wound, by kind, the commonest first.
    """

    def __init__(self, view: CrossoverView, unit: Unit, blows: Sequence[int], kinds: Sequence[str]) -> None:
        self.view, self.unit = view, unit
        order = sorted(living(view, unit), key=lambda model: not view.rules_state.lost.get(model.id))
        dead, taken = allocated(view, order, blows, kinds)
        self.left = {m: wounds_left(view, m) - taken.get(m.id, 0) for m in order if m not in dead}
        wounded = [model for model, left in self.left.items() if left < stat(view, model, "wounds")]
        self.eligible = self._by_kind(wounded or list(self.left))

    def _by_kind(self, models: Sequence[Model]) -> dict[str, list[Model]]:
        found: dict[str, list[Model]] = {}
        for model in models:
            found.setdefault(kind_of(self.view, model), []).append(model)
        return dict(sorted(found.items(), key=lambda each: -len(each[1])))

    def kind(self, chosen: str) -> str:
        """The kind that takes the next wound: the one chosen, while it may, and otherwise the commonest that may."""
        return chosen if chosen in self.eligible else next(iter(self.eligible), "")

    def must_choose(self, chosen: str) -> bool:
        return len(self.eligible) > 1 and chosen not in self.eligible

    def saves_at_once(self, attacker: Unit, attacks: Attacks, kind: str) -> float:
        """How many saves can be rolled together, because this kind would take them all even if every one failed."""
        if len(self._by_kind(list(self.left))) == 1:
            return math.inf
        damage = attacks.weapon.damage
        most = max(damage.total((6,) * damage.dice) + bonus(self.view, attacker, "damage"), 1)
        wounds = [self.left[model] for model in self.eligible[kind]]
        if is_sigmar(attacker):
            return math.ceil(sum(wounds) / most)
        return sum(math.ceil(each / most) for each in wounds)

    def ask(self, attacker: Unit, attacks: Attacks, wounds: int, in_cover: bool) -> Question:
        """The question of who takes these wounds. A choice is worth its chance to save, and less if it is rare."""
        every, single = [], []
        for kind, models in self.eligible.items():
            need = to_save(self.view, attacker, attacks, models[0], in_cover)
            named = len(models) <= _MOST_NAMED
            who = listed(m.name for m in models) if named else f"{models[0].name} and {len(models) - 1} like it"
            detail = f"Saves on {need.score}+, {percent(need.chance)}." if need.score < 7 else "No save."
            detail += f" {counted(self.left[models[0]], 'wound')}{' each' if len(models) > 1 else ''}."
            worth = float(need.chance) + 0.25 * len(models) / len(self.left)
            every.append(Choice(f"all:{kind}", who, detail, worth=worth, piece=models[0].id))
            if wounds > 1:
                single.append(Choice(f"one:{kind}", f"{who}, for one wound", worth=worth - 1))
        return Question(
            "pick",
            f"{self.unit.name}: who takes {counted(wounds, 'wound')} from {attacks.weapon.name}?",
            self.unit.side,
            "They take the saves until all are slain." if wounds > 1 else "",
            ("X19",),
            (*sorted(every, key=lambda choice: -choice.worth), *single),
            type="allocate",
        )
