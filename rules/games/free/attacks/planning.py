"""Working an attack's stats and ticked modifiers into the dice that it rolls."""

from collections.abc import Sequence
from dataclasses import replace

from rules.games.free.attacks.modifiers import Tick, nearness
from rules.games.free.attacks.plan import Plan, Stage
from rules.games.free.attacks.profiles import NO_SCORE, Profiles
from rules.games.free.attacks.reach import Reach
from rules.table.rule_set.amounts import Amount
from rules.table.rule_set.attack import AttackStep, Modifier
from rules.table.words import plain


def weapons_for(profiles: Profiles, models: int) -> int:
    """How many of the weapon so many of the unit's models may have between them."""
    unit, count = profiles.unit, profiles.weapon.count
    size = len(unit.models)
    if count is None:
        return models * (unit.strength if unit.approximate else 1)
    return min(count, models * -(-count // size))


def plan_of(profiles: Profiles, reach: Reach, ticks: Sequence[Tick], weapons: int) -> Plan:
    """The plan for so many weapons. It raises `NotGivenError` for the first stat that it lacks."""
    attack, whole = profiles.attack, [tick.modifier for tick in ticks if tick.is_for(None)]
    each = profiles.amount(attack.dice)
    extra = sum(modifier.dice * _near_enough(profiles, reach, modifier, weapons) for modifier in whole)
    attacks = Amount(max(each.plus * weapons + extra, 0), each.dice * weapons, each.sides)

    stages, worsened = [], 0
    for step in attack.steps:
        own = [tick for tick in ticks if tick.is_for(step.name)]
        stage, harder = _stage(profiles, step, own), _stage(profiles, step, own, worsened)
        stages.append(stage if harder == stage else replace(stage, harder=(harder.needs, harder.reroll_below)))
        worsened = sum(tick.modifier.worsens_next for tick in own)

    damages = profiles.damage(attack.damage)
    if fixed := max((modifier.damage for modifier in whole), default=0):
        damages = Amount(fixed), Amount(fixed)
    more = sum(modifier.extra_damage for modifier in whole)
    damage, critical_damage = (replace(amount, plus=amount.plus + more) for amount in damages)

    # Criticals are counted only where they do something, since real dice take a tap more for them.
    has_saves = stages[-1].own_dice is not None
    for n, stage in enumerate(stages):
        is_last_roll = n >= len(stages) - 1 - has_saves
        changes_next = stage.skips_next or any(each.harder for each in stages[n + 1 : n + 2])
        if not (stage.most_extra or changes_next or (is_last_roll and (has_saves or damage != critical_damage))):
            stages[n] = replace(stage, critical=None)

    ignore = profiles.score(attack.ignore, {}) if attack.ignore else NO_SCORE
    ignore = min([ignore, *(modifier.ignore for modifier in whole if modifier.ignore)])
    return Plan(
        attack.sides,
        attacks,
        tuple(stages),
        damage,
        critical_damage,
        ignore if ignore <= attack.sides else None,
        attack.excess == "carried",
        profiles.victims(),
    )


def _near_enough(profiles: Profiles, reach: Reach, modifier: Modifier, weapons: int) -> int:
    """The weapons that get a modifier's extra dice. If the camera has none near enough, it was ticked for all."""
    near = nearness(profiles, modifier)
    models = sum(each.measured for each in reach.within(near).values()) if near else 0
    return min(weapons_for(profiles, models), weapons) or weapons


def _stage(profiles: Profiles, step: AttackStep, ticks: Sequence[Tick], worsened: int = 0) -> Stage:
    sides, modifiers = profiles.attack.sides, [tick.modifier for tick in ticks]
    conditions = {plain(each.name): each.name for each in profiles.view.table.rules.conditions}
    fixed = [each.fixed for each in modifiers if each.fixed]
    needs = min(fixed) if fixed else _modified(profiles, step, modifiers, worsened)
    critical = min((each.critical for each in modifiers if each.critical), default=sides)
    if step.highest_succeeds and needs < NO_SCORE:
        needs = min(needs, critical)
    needs = min(needs, sides + 1)
    # A fixed 1+ is not rolled at all, so none of it is critical.
    has_criticals = (step.by == "attacker" or step.dice) and needs <= sides and 1 not in fixed
    rerolls = {each.reroll for each in modifiers}
    own_dice = None if step.dice is None else max(step.dice + sum(each.dice for each in modifiers), 0)
    sure = min(sum(each.sure for each in modifiers), own_dice or 0)
    return Stage(
        step.name,
        step.by == "target",
        needs,
        reroll_below=0 if not 1 < needs <= sides else needs if "failures" in rerolls else 2 * ("ones" in rerolls),
        critical=min(max(critical, needs), sides) if has_criticals else None,
        extra_hits=sum(each.extra_hits for each in modifiers),
        skips_next=any(each.skips_next for each in modifiers),
        own_dice=own_dice and own_dice - sure,
        sure=sure,
        blunts=any(each.blunts for each in modifiers),
        extra_roll=max(filter(None, (tick.extra_roll for tick in ticks)), key=lambda roll: roll.mean, default=None),
        inflicts=conditions.get(plain(step.inflicts or "")),
        times=min(max([1, *(each.hits_times for each in modifiers)]), profiles.target_size),
    )


def _modified(profiles: Profiles, step: AttackStep, modifiers: Sequence[Modifier], worsened: int) -> int:
    """The face that a die needs. A modifier with a score of its own adds to the roll only if there is another."""
    own = _own_score(profiles, step)
    scores = [own, *(each.needs for each in modifiers if each.needs and not each.add)]
    base, added = min(scores), sum(each.add for each in modifiers if not each.needs or min(scores) < NO_SCORE)
    if base == NO_SCORE:
        base = min((each.needs for each in modifiers if each.needs), default=NO_SCORE)
    needs = base
    if base < NO_SCORE:
        needs -= added if step.cap is None else min(max(added, -step.cap), step.cap)
        needs += worsened + (profiles.penalty(step.worsened_by) if step.worsened_by else 0)
        needs -= profiles.penalty(step.improved_by) if step.improved_by else 0
        needs = max(needs, min(step.best or 1, base))
    if step.instead:
        needs = min(needs, profiles.score(step.instead, {}))
    return max(needs, 2 if step.lowest_fails else 1)


def _own_score(profiles: Profiles, step: AttackStep) -> int:
    if not (source := step.needs if profiles.range else step.melee_needs or step.needs):
        return NO_SCORE
    if not step.against:
        return profiles.score(source, dict(zip(map(plain, step.grades), step.scores, strict=True)))
    strength, against = profiles.number(source), profiles.number(step.against)
    double, greater, equal, less, half = step.scores
    if strength > against:
        return double if strength >= 2 * against else greater
    return equal if strength == against else half if 2 * strength <= against else less
