"""A squad that faces another under a shipped rule set, with stats as a real list writes them."""

from dataclasses import replace

from rules.table.rule_set.stats import Weapon
from tests.rule_sets.tables import table_with
from tests.support.battles import Battle
from tests.support.tables import Layout

RIFLE = {"Range": '24"', "A": "2", "BS": "3+", "S": "4", "AP": "-1", "D": "1"}
ARMOURED = {"T": "4", "SV": "3+"}


def facing(rule_set, weapon, target, *terrain, own=None, models=5, targets=5, wounds=2, apart=15, error=0.0, **more):
    """Two rows of models, `apart` inches from edge to edge. `more` are further weapons, by name."""
    rule_set = table_with(rule_set).rules if isinstance(rule_set, str) else rule_set
    layout = Layout(*terrain, rules=rule_set, error=error)
    layout.unit("Squad", "red", *((2 + 2 * n, 5) for n in range(models)))
    layout.unit("Horde", "blue", *((2 + 2 * n, 6 + apart) for n in range(targets)), wounds=wounds)
    weapons = tuple(Weapon(name=name, stats=stats) for name, stats in {"Gun": weapon, **more}.items() if stats)
    for n, stats in enumerate((own or {}, target)):
        unit = layout.units[n]
        with_stats = tuple(replace(model, stats=stats) for model in unit.models)
        layout.units[n] = replace(unit, models=with_stats, weapons=() if n else weapons)
    return layout


def aimed(layout, real_dice=True):
    """The Squad aims at the Horde or, where models act singly, the first model of one at the nearest of the other."""
    battle = Battle(layout, "free", real_dice).pick("attack")
    if battle.question.choices[0].piece:
        return battle.pick(battle.question.choices[0].key).pick(battle.question.choices[0].key)
    return battle.pick("Squad", "Horde")


def tick(battle, *names):
    for name in names:
        if all(choice.key != f"tick:{name}" for choice in battle.question.choices):
            battle.pick("more")
        battle.pick(f"tick:{name}")
    return battle


def ticked(battle):
    return [each.label for each in battle.question.choices if each.look == "ticked" and each.key.startswith("tick:")]
