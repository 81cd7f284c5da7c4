"""X1: what players enter of their models, weapons and powers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from rules.games.crossover.amounts import Amount
from rules.table.description import Model, Table, Unit
from rules.table.fields import Field, Listing, Value, names_in
from rules.table.words import plain, quoted

PROFILE = (
    Field("system", "Rules", "choice", "40k", {"40k": "40,000", "aos": "Age of Sigmar"}, also={"sigmar": "aos"}),
    Field("move", "Move", "length", 6.0),
    Field("ws", "WS (0 for none)", "count", 4),
    Field("bs", "BS (0 for none)", "count", 4),
    Field("strength", "Strength", "count", 3),
    Field("toughness", "Toughness", "count", 3),
    Field("wounds", "Wounds", "count", 1),
    Field("attacks", "Attacks", "count", 1),
    Field("leadership", "Leadership or Bravery", "count", 7),
    Field("save", "Save (0 for none)", "count", 0),
    Field("invulnerable", "Invulnerable save", "count", 0),
    Field(
        "keywords",
        "Keywords",
        "text",
        "",
        dict.fromkeys(("Character", "Hero", "Fly", "Monster", "Objective Secured"), ""),
    ),
    Field("weapons", "Weapons, with commas", "text", ""),
    Field("powers", "More powers or spells", "text", ""),
    Field("casts", "Casts a turn", "count", 0),
    Field("denials", "Dispels a turn", "count", 0),
    Field("points", "The unit's points", "count", 0),
)
_TYPES = ("melee", "assault", "heavy", "rapid_fire", "pistol", "grenade", "missile")
WEAPONS = Listing(
    "weapons",
    "Weapons",
    "weapon",
    (
        Field("name", "Name", "text", ""),
        Field("type", "Type", "choice", "melee", {kind: kind.replace("_", " ").title() for kind in _TYPES}),
        Field("range", "Range", "length", 1.0),
        Field("shots", "Shots, or Sigmar's Attacks", "text", "1"),
        Field("strength", "Strength, such as 4, User, +1 or x2", "text", "User"),
        Field("to_hit", "Sigmar's To Hit", "count", 4),
        Field("to_wound", "Sigmar's To Wound", "count", 4),
        Field("ap", "AP or Rend", "text", "0"),
        Field("damage", "Damage", "text", "1"),
    ),
)
POWERS = Listing(
    "powers",
    "Powers and spells",
    "power",
    (
        Field("name", "Name", "text", ""),
        Field("value", "Casting value", "count", 6),
        Field("range", "Range", "length", 18.0),
        Field(
            "target",
            "Target",
            "choice",
            "none",
            {"none": "The players apply it", "enemy": "An enemy", "friend": "A friend"},
        ),
        Field("damage", "Mortal wounds", "text", "0"),
    ),
)


@dataclass(frozen=True)
class Weapon:
    """A weapon. `ap` worsens a save by so much. Its Strength is the bearer's `times` so much, `plus` so much."""

    name: str
    type: str = "melee"
    range: float = 1.0
    shots: Amount = Amount(1)  # noqa: RUF009
    times: int = 1
    plus: int = 0
    to_hit: int = 4
    to_wound: int = 4
    ap: int = 0
    damage: Amount = Amount(1)  # noqa: RUF009

    @classmethod
    def of(cls, entry: Mapping[str, Any]) -> "Weapon":
        strength = re.fullmatch(r"(user)?([x×*+-]?)(\d{0,2})", entry["strength"].lower().replace(" ", ""))
        if not strength or not (strength[1] or strength[3]) or (strength[2] and not strength[3]):
            raise ValueError(f"{quoted(entry['strength'])} is no Strength. Write it like 4, User, +1 or x2.")
        if not (ap := re.fullmatch(r"[-−–]?(\d?)", entry["ap"].replace(" ", ""))):
            raise ValueError(f"{quoted(entry['ap'])} is no AP. Write it like -1.")
        sign, number = strength[2], int(strength[3] or 0)
        if sign in ("+", "-"):
            times, plus = 1, int(f"{sign}{number}")
        elif sign:
            times, plus = number, 0
        elif number:
            times, plus = 0, number
        else:
            times, plus = 1, 0
        shots, damage = Amount.parse(entry["shots"]), Amount.parse(entry["damage"])
        return cls(
            entry["name"],
            entry["type"],
            entry["range"],
            shots,
            times,
            plus,
            entry["to_hit"],
            entry["to_wound"],
            int(ap[1] or 0),
            damage,
        )


@dataclass(frozen=True)
class Power:
    """A power or a spell. On a casting total of `mighty` or more it deals `mighty_damage`."""

    name: str
    value: int
    range: float
    target: str
    damage: Amount
    mighty: int = 99
    mighty_damage: Amount = Amount()  # noqa: RUF009

    @classmethod
    def of(cls, entry: Mapping[str, Any]) -> "Power":
        return cls(entry["name"], entry["value"], entry["range"], entry["target"], Amount.parse(entry["damage"] or 0))


# X12
SMITE = Power("Smite", 5, 18, "closest", Amount(0, 1, 3), 11, Amount(0, 1, 6))
ARCANE_BOLT = Power("Arcane Bolt", 5, 18, "enemy", Amount(1), 10, Amount(0, 1, 3))
MYSTIC_SHIELD = Power("Mystic Shield", 6, 18, "friend", Amount())
COMMON = {plain(power.name) for power in (SMITE, ARCANE_BOLT, MYSTIC_SHIELD)}


def is_sigmar(unit: Unit) -> bool:
    return unit.profile.get("system") == "aos"


@lru_cache(maxsize=512)
def _has_any(typed: Value | None, keywords: tuple[str, ...]) -> bool:
    return not {plain(word) for word in names_in(typed)}.isdisjoint(map(plain, keywords))


def has_keyword(model: Model, *keywords: str) -> bool:
    return _has_any(model.profile.get("keywords"), keywords)


@dataclass(frozen=True)
class _Entries:
    """One of a table's lists, as a key that is quick to look up."""

    all: Sequence[Mapping[str, Any]]

    def __hash__(self) -> int:
        return id(self.all)


def _listed(listed: _Entries, typed: Value | None, key: str) -> list[Mapping[str, Any]]:
    entries = {plain(str(entry["name"])): entry for entry in listed.all}
    names = [name for name in names_in(typed) if key == "weapons" or plain(name) not in COMMON]
    if unknown := next((name for name in names if plain(name) not in entries), None):
        raise ValueError(f"{quoted(unknown)} is not among the [[{key}]]. Add it there, or mend its spelling.")
    return [entries[plain(name)] for name in names]


@lru_cache(maxsize=128)
def _weapons(listed: _Entries, typed: Value | None) -> tuple[Weapon, ...]:
    return tuple(map(Weapon.of, _listed(listed, typed, "weapons")))


def weapons_of(table: Table, model: Model) -> list[Weapon]:
    return list(_weapons(_Entries(table.lists.get("weapons", ())), model.profile.get("weapons")))


def powers_of(table: Table, model: Model) -> list[Power]:
    common = [ARCANE_BOLT, MYSTIC_SHIELD] if is_sigmar(table.unit_of[model.id]) else [SMITE]
    own = _listed(_Entries(table.lists.get("powers", ())), model.profile.get("powers"), "powers")
    return common + [Power.of(entry) for entry in own]
