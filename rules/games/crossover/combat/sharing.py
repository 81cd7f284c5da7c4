"""X13 and X23: sending only some of a unit's attacks at another target, or making them with another weapon."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rules.games.crossover.combat.scores import Attacks, expected_damage
from rules.games.crossover.combat.targeting import Attack, Orders, Share, Targeting, each_attack, grouped
from rules.games.crossover.state import living, wounds_left
from rules.play.display.questions import BACK, Choice, Question
from rules.table.words import counted, listed

_EVERY_NUMBER_TO, _THEN_IN = 12, 5  # a longer list is slow on three buttons, and a second share makes up any number


def with_share(orders: Orders, share: Share) -> Orders:
    return replace(orders, shares=(*orders.shares, share))


def all_at(orders: Orders, weapon: str, target: str) -> Orders:
    """The orders with every attack of this weapon sent at this target."""
    shares = tuple(replace(share, target="") if share.weapon == weapon else share for share in orders.shares)
    return replace(orders, split=tuple({**dict(orders.split), weapon: target}.items()), shares=shares)


def _is_as_in(share: Share, attack: Attack) -> bool:
    return attack.weapon.name == share.weapon and share.target in ("", attack.target.name)


def movable(targeting: Targeting, orders: Orders, share: Share) -> list[Attack]:
    """The attacks that could join a share, as they would then be, in the order in which they do.

    They come from the ordered target first, and from the models that are best placed for the new one.
    """
    now = {
        attack.key: attack
        for attack in each_attack(targeting, orders)
        if not _is_as_in(share, attack) and (attack.weapon.name == share.weapon or not share.target)
    }
    tried = each_attack(targeting, with_share(orders, replace(share, keys=tuple(now))))

    def rank(attack: Attack) -> tuple[bool, float]:
        was = now[attack.key].target
        further = targeting.gap(attack.model, attack.target).value - targeting.gap(attack.model, was).value
        return was.name != orders.target, further

    return sorted((attack for attack in tried if attack.key in now and _is_as_in(share, attack)), key=rank)


def shared_out(targeting: Targeting, orders: Orders, share: Share, number: int) -> Orders:
    """The orders with so many more attacks in this share."""
    keys = tuple(attack.key for attack in movable(targeting, orders, share)[:number])
    return with_share(orders, replace(share, keys=keys))


def worth_of(targeting: Targeting, groups: Sequence[Attacks]) -> float:
    """The average damage of these attacks, without what is more than a target has wounds for."""
    view, worth = targeting.view, 0.0
    for name in dict.fromkeys(group.target for group in groups):
        damage = expected_damage(view, targeting.unit, [group for group in groups if group.target == name])
        worth += min(float(damage), sum(wounds_left(view, model) for model in living(view, view.table.unit[name])))
    return worth


def ask_where(targeting: Targeting, orders: Orders, weapon: str) -> Question:
    """The question of where a weapon is aimed: all of it, or some."""
    every, some = [], []
    for foe in targeting.foes:
        attacks = list(each_attack(targeting, all_at(orders, weapon, foe.name)))
        if any(_is_as_in(Share(weapon, foe.name), attack) for attack in attacks):
            worth = worth_of(targeting, grouped(targeting, orders, attacks))
            every.append(Choice(f"at:{foe.name}", foe.name, unit=foe.name, worth=worth))
            if len(movable(targeting, orders, Share(weapon, foe.name))) > 1:
                some.append(Choice(f"some:{foe.name}", f"Only some at {foe.name}", worth=-0.5))
    rule = "X23" if orders.kind == "melee" else "X13"
    return Question(
        "pick", f"{weapon}: pick a target", targeting.unit.side, rules=(rule,), choices=(*every, *some, BACK)
    )


def ask_how_many(targeting: Targeting, orders: Orders, share: Share) -> Question:
    """The question of how many attacks join a share. Each choice says how the attacks would then lie."""
    now = {attack.key: attack for attack in each_attack(targeting, orders)}
    joining, melee = movable(targeting, orders, share), orders.kind == "melee"
    already = sum(_is_as_in(share, attack) for attack in now.values())
    # What is rolled for cannot be shared, so such a weapon is aimed whole, as one that shoots is.
    noun = "attack" if melee and not any(attack.count.dice for attack in joining) else "weapon"
    choices = []
    for number in range(1, len(joining) + 1):
        if _EVERY_NUMBER_TO < number < len(joining) and (already + number) % _THEN_IN:
            continue
        attacks = list((now | {attack.key: attack for attack in joining[:number]}).values())
        if share.target:
            rest = Counter(f"at {a.target.name}" for a in attacks if a.weapon.name == share.weapon)
            del rest[f"at {share.target}"]
        else:
            rest = Counter(f"with {a.weapon.name}" for a in attacks if a.weapon.name != share.weapon)
        detail = f"Leaves {listed(f'{count} {how}' for how, count in rest.items())}." if rest else "All of them."
        worth = worth_of(targeting, grouped(targeting, orders, attacks))
        choices.append(Choice(f"number:{number}", counted(already + number, noun), detail, worth=worth))
    return Question(
        "pick",
        f"{share.weapon}: how many at {share.target}?" if share.target else f"How many attacks with {share.weapon}?",
        targeting.unit.side,
        f"The models that are best placed for {share.target} are taken first." if share.target else "",
        ("X23" if melee else "X13",),
        (*choices, BACK),
        type="share-attacks",
    )
