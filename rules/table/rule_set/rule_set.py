"""The `[rules]` section of a table file."""

from typing import Self

from pydantic import Field, model_validator

from rules.table.keys import Name, Section
from rules.table.rule_set.attack import Attack
from rules.table.rule_set.conditions import Conditions
from rules.table.rule_set.moves import MoveKinds, Movement
from rules.table.rule_set.order import OrderOfPlay
from rules.table.rule_set.questions import Questions
from rules.table.rule_set.stats import MOST_STATS, Stat
from rules.table.words import plain, quoted


class RuleSet(Section):
    """A game's rules, as far as Tablesight follows them. One with nothing in it is plain free play."""

    name: Name | None = None
    about: Name | None = None
    stats: list[Stat] = Field(default=[], max_length=MOST_STATS)
    weapon_stats: list[Stat] = Field(default=[], max_length=MOST_STATS)
    order: OrderOfPlay = Field(default_factory=OrderOfPlay)
    conditions: Conditions = Field(default=[])
    movement: Movement = Field(default_factory=Movement)
    moves: MoveKinds = Field(default=[])
    questions: Questions = Field(default_factory=Questions)
    attack: Attack = Field(default_factory=Attack)

    @model_validator(mode="after")
    def _knows_the_attacks_stats(self) -> Self:
        for whose, name in self.attack.stats():
            key, stats = ("weapon_stats", self.weapon_stats) if whose == "weapon" else ("stats", self.stats)
            if all(plain(stat.name) != plain(name) for stat in stats):
                raise ValueError(f'attack: {quoted(name)} is not among the "{key}". Add it there, or mend its name.')
        return self

    @model_validator(mode="after")
    def _knows_the_attacks_conditions(self) -> Self:
        conditions = [each.name for each in self.conditions]
        named = [(step.name, step.inflicts, conditions) for step in self.attack.steps]
        named += [(each.name, each.condition, [*conditions, *self.order.orders]) for each in self.attack.modifiers]
        for owner, name, known in named:
            if name and plain(name) not in map(plain, known):
                raise ValueError(
                    f'attack: {quoted(owner)} names {quoted(name)}, which is not among the "conditions". '
                    "Add it there, or mend its name."
                )
        return self
