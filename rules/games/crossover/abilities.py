"""X1: abilities that the app does not know, entered as a few small picks."""

from dataclasses import dataclass

from rules.games.crossover.amounts import Amount
from rules.games.crossover.combat.casualties import MortalWounds
from rules.games.crossover.state import Ability, CrossoverStep
from rules.play.display.questions import BACK, Choice, Question
from rules.play.engine.state import Task

ABILITY = Choice("ability", "Use an ability", worth=-1)
STATS = {
    "hit": "hit rolls",
    "wound": "wound rolls",
    "save": "saves",
    "attacks": "attacks with each weapon",
    "strength": "Strength",
    "ap": "AP",
    "damage": "damage",
    "move": "Move",
    "charge": "charge rolls",
    "cast": "casting rolls",
    "leadership": "Leadership",
}
_CHANGES = {f"{n:+}": f"{n:+}" for n in (1, -1, 2, -2, 3, -3)}
_REROLLS = {"ones": "Re-roll 1s", "failures": "Re-roll failures"}
_MORTAL = ("1", "2", "3", "D3", "D6", "2D6")
_LASTS = {
    "roll": "One roll",
    "phase": "This phase",
    "turn": "This turn",
    "next": "Until its next turn",
    "battle": "The whole battle",
}


def described(ability: Ability) -> str:
    """An ability in words, such as "+1 for hit rolls"."""
    change = _REROLLS.get(ability.reroll) or f"{ability.adds:+}"
    effect = f"{change} for {STATS[ability.stat]}"
    return f"{ability.name}: {effect}" if ability.name else effect


def _ask(prompt: str, choices: dict[str, str], step: CrossoverStep) -> Question:
    return Question(
        "pick",
        prompt,
        step.rules_state.active,
        rules=("X1",),
        choices=(*(Choice(*each) for each in choices.items()), BACK),
    )


@dataclass(frozen=True)
class ChooseUnit(Task, tag="choose-unit"):
    """Asks which unit an ability affects."""

    among: tuple[str, ...] = ()

    def run(self, step: CrossoverStep) -> Question:
        on_table = [unit.name for unit in step.board.units]
        names = [name for name in self.among or on_table if name in on_table]
        choices = (*(Choice(f"unit:{name}", name, unit=name) for name in names), BACK)
        return Question(
            "pick", "Which unit does the ability affect?", step.rules_state.active, rules=("X1",), choices=choices
        )

    def picked(self, step: CrossoverStep, key: str) -> None:
        if key != BACK.key:
            step.push(EnterAbility(key.removeprefix("unit:")))


@dataclass(frozen=True)
class EnterAbility(Task, tag="describe"):
    """Asks in turn what an ability changes, by how much, and for how long."""

    unit: str
    stat: str = ""
    change: str = ""

    def run(self, step: CrossoverStep) -> Question | None:
        if step.is_removed(step.table.unit[self.unit]):
            return None
        if not self.stat:
            stats = {key: f"Its {words}" for key, words in STATS.items()} | {"mortal": "It suffers mortal wounds"}
            return _ask(f"What changes for {self.unit}?", stats, step)
        if self.stat == "mortal":
            return _ask("How many mortal wounds?", {amount: amount for amount in _MORTAL}, step)
        if not self.change:
            return _ask(
                f"How does it change its {STATS[self.stat]}?",
                _CHANGES | (_REROLLS if self.stat in ("hit", "wound", "save") else {}),
                step,
            )
        return _ask("For how long?", _LASTS, step)

    def picked(self, step: CrossoverStep, key: str) -> None:
        side = step.table.unit[self.unit].side
        if key == BACK.key:
            return
        if self.stat == "mortal":
            step.push(MortalWounds(self.unit, Amount.parse(key), "X1"))
        elif not self.change:
            step.push(EnterAbility(self.unit, self.stat, key) if self.stat else EnterAbility(self.unit, key))
        else:
            until = f"next:{side}" if key == "next" else key
            if self.change in _REROLLS:
                ability = Ability(
                    self.unit, self.stat, reroll="ones" if self.change == "ones" else "failures", until=until
                )
            else:
                ability = Ability(self.unit, self.stat, adds=int(self.change), until=until)
            step.update(abilities=(*step.rules_state.abilities, ability))
            step.log(
                f"{self.unit} has {described(ability)}: {_LASTS[key].lower()}.",
                "X1",
                side=side,
                type="ability-added",
                unit=self.unit,
                stat=ability.stat,
                adds=ability.adds,
                reroll=ability.reroll,
                until=ability.until,
            )
