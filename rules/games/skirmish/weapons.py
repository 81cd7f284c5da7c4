"""K14's weapons, and those that the players add."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any

from rules.table.description import Model, Table
from rules.table.fields import Field, Listing, Value, names_in
from rules.table.words import one_of, plain

WEAPONS = Listing(
    "weapons",
    "Weapons of your own",
    "weapon",
    (
        Field("name", "Name", "text", ""),
        Field("range", "Range, if limited", "length", None),
        Field("shots", "Shots", "count", 1),
        Field("ap", "AP", "count", 0),
        Field("blast", "Blast radius", "length", None),
        Field("close_range", "Close range", "length", None),
        Field("close_shots", "Shots when close", "count", 0),
        Field("effect", "Effect", "choice", "none", {"none": "None", "flame": "Flame", "melta": "Melta"}),
        Field("heavy", "Heavy", "switch", False),
        Field("needs_reload", "Needs reloading", "switch", False),
    ),
)


@dataclass(frozen=True)
class Weapon:
    """K14: a weapon's profile. With no `range` it reaches anywhere."""

    name: str
    range: float | None
    shots: int
    ap: int
    blast: float | None
    close_range: float | None
    close_shots: int
    effect: str
    heavy: bool
    needs_reload: bool


def _weapon(values: Mapping[str, Any]) -> Weapon:
    return Weapon(**values)


_LISTED = tomllib.loads(files(__package__).joinpath("weapons.toml").read_text("utf-8"))["weapons"]
STANDARD = {weapon.name: weapon for weapon in (_weapon(WEAPONS.parse(entry)) for entry in _LISTED)}


def armoury(table: Table, options: Mapping[str, Value]) -> dict[str, Weapon]:
    """Every weapon that this table knows, by name. The players' own replace standard ones of the same name."""
    known = dict(STANDARD)
    if options.get("sidearm_range") == "6":
        known["Sidearm"] = replace(known["Sidearm"], range=6.0)
    if options.get("swap_bolt_profiles"):
        for name, other in (("Bolter", "Bolt pistol"), ("Bolt pistol", "Bolter")):
            known[name] = replace(STANDARD[other], name=name)
    known |= {name: replace(known["Sidearm"], name=name) for name in ("Pistol", "SMG")}
    own = {str(entry["name"]): _weapon(entry) for entry in table.lists.get("weapons", ())}
    return {name: weapon for name, weapon in known.items() if plain(name) not in map(plain, own)} | own


def carried_by(model: Model, known: Mapping[str, Weapon]) -> list[Weapon]:
    """A model's weapons. Raises `ValueError` for a name that is not known."""
    return [known[one_of(name, known, "weapon")] for name in names_in(model.profile.get("weapons", "Sidearm"))]
