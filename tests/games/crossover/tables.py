"""Small crossover tables. Red is a 40,000 army and Blue is Sigmar's, unless told otherwise. Bases are 1" across."""

from rules.games.crossover.profiles import POWERS, PROFILE, WEAPONS
from tests.support.battles import Battle
from tests.support.tables import Layout

ARMOURY = [
    {"name": "Rifle", "type": "rapid_fire", "range": "24in", "strength": "4"},
    {"name": "Lascannon", "type": "heavy", "range": "48in", "strength": "9", "ap": "-3", "damage": "D6"},
    {"name": "Carbine", "type": "assault", "range": "18in", "strength": "4", "shots": "2"},
    {"name": "Pistol", "type": "pistol", "range": "12in", "strength": "4"},
    {"name": "Frag", "type": "grenade", "range": "6in", "strength": "3", "shots": "D6"},
    {"name": "Fist", "strength": "x2", "ap": "-3", "damage": "2"},
    {"name": "Knife"},
    {"name": "Bow", "type": "missile", "range": "24in", "to_hit": 4, "to_wound": 3, "ap": "-1"},
    {"name": "Cannon", "type": "missile", "range": "30in", "damage": "D6"},
    {"name": "Spear", "range": "2in", "shots": "2"},
    {"name": "Sword"},
]
_USUAL = {field.name: field.default for field in PROFILE}


class Field(Layout):
    def __init__(self, *terrain, gun=None, powers=(), **settings):
        guns = [{"name": "Gun", "type": "assault", "range": "24in", **gun}] if gun else []
        lists = {"weapons": tuple(map(WEAPONS.parse, ARMOURY + guns)), "powers": tuple(map(POWERS.parse, powers))}
        super().__init__(*terrain, size=(60.0, 60.0), lists=lists, **settings)

    def red(self, name, *spots, **profile):
        return self.unit(name, "red", *spots, **_USUAL | {"bs": 3} | profile)

    def blue(self, name, *spots, **profile):
        return self.unit(name, "blue", *spots, **_USUAL | {"system": "aos"} | profile)


def row(count, y, x=20):
    return [(x + 1.25 * n, y) for n in range(count)]


def apart(gap, *terrain, gun=None, red=None, blue=None, models=1):
    """A table on which A is Red's one model, and B is this far from it."""
    field = Field(*terrain, gun=gun).red("A", (20, 10), **{"weapons": "Gun" if gun else ""} | (red or {}))
    return field.blue("B", *row(models, 11 + gap), **(blue or {}))


def turn_of(side, field, **options):
    battle = Battle(field, "crossover", **options).pick("red").roll(6, 1)
    return battle.pick("first" if side == "red" else "second")


def moved(side, field, **options):
    return turn_of(side, field, **options).pick("done")


def aimed(side, field, **options):
    return moved(side, field, **options).pick(*("AB" if side == "red" else "BA"))


def dead(state):
    return len(state.overrides.removed)
