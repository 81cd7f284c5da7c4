"""A rule set's `[attack]`: the steps that dice run through, and the modifiers that players tick."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Self, cast

from pydantic import Field, PlainValidator, model_validator

from rules.table.dice import Sides
from rules.table.keys import Distance, Name, Section, Switch, parse_name, up_to, word
from rules.table.rule_set.amounts import MOST_AMOUNT, read_amount, read_number
from rules.table.words import one_of, plain, quoted

MOST_STEPS = 6
MOST_MODIFIERS = 40
_STAT = re.compile(r"(weapon|attacker|target)(?:['’]s)? (.+)", re.IGNORECASE)
_LIKE_A_STAT = 'a stat with whose it is, such as "weapon Skill", "attacker Quality" or "target Save"'


def stat_named(source: str) -> tuple[str, str] | None:
    """Whose stat a value stands for, and its name. One that is written out stands for none."""
    return (found[1].lower(), found[2]) if (found := _STAT.fullmatch(source)) else None


def _stat(value: object) -> str:
    if not stat_named(text := parse_name(value)):
        raise ValueError(f"{quoted(value)} is not {_LIKE_A_STAT}.")
    return text


def _number_or_stat(value: object) -> str:
    if not stat_named(text := parse_name(value)) and not 0 <= (-1 if (n := read_number(text)) is None else n) <= 20:
        raise ValueError(f'{quoted(value)} is neither a number up to 20, such as "4+", nor {_LIKE_A_STAT}.')
    return text


def _amount_or_stat(value: object) -> str:
    if not stat_named(text := parse_name(value)) and not read_amount(text):
        amount = f'an amount up to {MOST_AMOUNT}, such as 2 or "D6+1"'
        raise ValueError(f"{quoted(value)} is neither {amount}, nor {_LIKE_A_STAT}.")
    return text


def _whole(least: int, like: str) -> PlainValidator:
    def parse(value: object) -> int:
        if (number := read_number(str(value))) is None or not least <= number <= 20:
            raise ValueError(f"{quoted(value)} is not between {least} and 20. Write it like {like}.")
        return number

    return PlainValidator(parse)


StatSource = Annotated[str, PlainValidator(_stat)]
NumberSource = Annotated[str, PlainValidator(_number_or_stat)]
AmountSource = Annotated[str, PlainValidator(_amount_or_stat)]
Score = Annotated[int, _whole(1, '"4+"')]
Few = Annotated[int, up_to(20)]


class AttackStep(Section):
    """One `[[attack.steps]]` entry. An attacker's successes run on to the next step, and so do a target's failures.

    A die `needs` a score. With `against`, that is a strength, and the five `scores` are for one that is double,
    greater, equal, less and half. With `grades`, it may be a word that stands for one of the `scores`.
    A target who rolls `dice` of their own cancels a success with each. If any die gets past the step, the target has
    the condition that it `inflicts`.
    """

    name: Name
    by: Annotated[Any, word("roller", "attacker", "target")] = "attacker"
    needs: NumberSource | None = None
    melee_needs: NumberSource | None = None
    against: NumberSource | None = None
    grades: list[Name] = Field(default=[], max_length=12)
    scores: list[Score] = Field(default=[], max_length=12)
    worsened_by: NumberSource | None = None
    improved_by: NumberSource | None = None
    instead: NumberSource | None = None
    cap: Few | None = None
    best: Score | None = None
    lowest_fails: Switch = True
    highest_succeeds: Switch = False
    dice: Annotated[int, up_to(10, 1)] | None = None
    inflicts: Name | None = None

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if self.by == "attacker" and not self.needs:
            raise ValueError('"needs" is missing. Add it, such as needs = "4+".')
        if self.against and len(self.scores) != 5:
            raise ValueError('"against" takes five "scores": for double, greater, equal, less and half.')
        if not self.against and len(self.scores) != len(self.grades):
            raise ValueError('give one of the "scores" for each of the "grades".')
        if self.dice and self.by != "target":
            raise ValueError('only the target rolls "dice" of their own. Add by = "target".')
        return self


class Modifier(Section):
    """One `[[attack.modifiers]]` entry: a box to tick, which starts ticked if all that it names is so."""

    name: Name
    step: Name | None = None
    only: Annotated[Any, word("kind of attack", "ranged", "melee")] | None = None
    of: Annotated[Any, word("owner", "attacker", "target")] = "attacker"

    keyword: Name | None = None
    versus: Switch = False
    unless: list[Name] = Field(default=[], max_length=12)
    within: Distance | None = None
    beyond: Distance | None = None
    half_range: Switch = False
    moved: Switch = False
    condition: Name | None = None
    each: Switch = False
    per_models: Annotated[int, up_to(20, 1)] | None = None

    add: Annotated[int, _whole(-20, "1 or -1")] = 0
    needs: Score | None = None
    fixed: Score | None = None
    reroll: Annotated[Any, word("re-roll", "ones", "failures")] | None = None
    critical: Score | None = None
    extra_hits: Few = 0
    skips_next: Switch = False
    worsens_next: Few = 0
    hits_times: Few = 0
    dice: Annotated[int, _whole(-20, "1 or -1")] = 0
    sure: Few = 0
    blunts: Switch = False
    damage: Few = 0
    extra_damage: Few = 0
    ignore: Score | None = None

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if self.per_models and not self.dice:
            raise ValueError('"per_models" counts "dice". Add them, such as dice = 1.')
        if self.versus and self.of == "target":
            raise ValueError('"versus" goes with the weapon. Remove "of".')
        return self

    @property
    def is_measured(self) -> bool:
        """Whether the table says when it applies."""
        return bool(self.within or self.beyond or self.half_range or self.moved or self.condition)


class Attack(Section):
    """How one weapon attacks one unit. Each weapon rolls so many `dice`, and what passes every step does `damage`.

    A model whose Wounds are not given has so many `wounds`. With no steps, there is no attack to offer.
    """

    name: Name = "Attack"
    die: Annotated[Any, word("die", "D3", "D6", "D10", "D20")] = "D6"
    range: StatSource | None = None
    melee_range: Distance = 1.0
    dice: AmountSource = "1"
    damage: AmountSource = "1"
    wounds: Annotated[int, up_to(999, 1)] | None = None
    ignore: NumberSource | None = None
    excess: Annotated[Any, word("fate for excess damage", "lost", "carried")] = "lost"
    optional: list[StatSource] = Field(default=[], max_length=12)
    steps: list[AttackStep] = Field(default=[], max_length=MOST_STEPS)
    modifiers: list[Modifier] = Field(default=[], max_length=MOST_MODIFIERS)

    @property
    def sides(self) -> Sides:
        return cast(Sides, int(self.die[1:]))

    def stats(self) -> Iterator[tuple[str, str]]:
        """Every stat that it names, with whose it is."""
        sources = [self.range, self.dice, self.damage, self.ignore, *self.optional]
        for step in self.steps:
            sources += [step.needs, step.melee_needs, step.against, step.worsened_by, step.improved_by, step.instead]
        return filter(None, (stat_named(source) for source in sources if source))

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        for names in ([each.name for each in self.steps], [each.name for each in self.modifiers]):
            if twins := [name for n, name in enumerate(names) if plain(name) in map(plain, names[:n])]:
                raise ValueError(f"{quoted(twins[0])} is named twice. Give each its own name.")
        if any(step.dice for step in self.steps[:-1]) or any(step.dice for step in self.steps[:1]):
            raise ValueError('a step with "dice" of its own must come last, after the step that it cancels.')
        steps = {step.name: step for step in self.steps}
        for each in self.modifiers:
            try:
                step = steps[one_of(each.step, steps, "step")] if each.step else None
                _check_place(each, step, self.steps)
            except ValueError as error:
                raise ValueError(f"modifier {quoted(each.name)}: {error}") from None
        return self


def _check_place(modifier: Modifier, step: AttackStep | None, steps: list[AttackStep]) -> None:
    """Refuse an effect that would do nothing where it is put."""
    allowed = ["dice", "damage", "extra_damage", "ignore"] if not step else ["add", "needs", "fixed", "reroll"]
    if step and step.dice:
        allowed += ["dice", "sure", "blunts"]
    elif step and step.by == "attacker":
        allowed += ["critical", "extra_hits", "hits_times"]
        following = next(iter(steps[steps.index(step) + 1 :]), None)
        if following and not following.dice:
            allowed += ["skips_next", "worsens_next"] if following.by == "target" else ["skips_next"]
    effects = list(Modifier.model_fields)[list(Modifier.model_fields).index("add") :]
    if stray := [key for key in effects if getattr(modifier, key) and key not in allowed]:
        where = f"in the step {quoted(step.name)}" if step else 'without a "step"'
        raise ValueError(f'"{stray[0]}" does nothing {where}. There it can have: {", ".join(allowed)}.')
