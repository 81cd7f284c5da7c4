"""The stats and weapons of a BattleScribe unit, for any game and as they are written."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from pi_app.importers.roster import MOST_COPIES, RosterWeapon, named
from pi_app.importers.selections import (
    DamageTable,
    Troop,
    below,
    categories_of,
    profiles_of,
    type_of,
    values_of,
    written_values,
)
from rules.table.words import listed

_PLAIN_SAVE = r"(?:(?:this model|this unit|models in this unit) ha(?:s|ve) an? )?(\d\+)\+?(?: invulnerable save)?\.?"


class StatLines:
    """Reads one unit's stats and weapons. `notes` gains a line for whatever weakens with damage."""

    def __init__(self, unit: Element, troops: Sequence[Troop], notes: list[str]) -> None:
        self._unit, self._troops, self._notes = unit, troops, notes
        self._damage = DamageTable(unit)

    def stats(self, troop: Troop) -> dict[str, str]:
        stats = self._undamaged(troop.name, troop.profile)
        for part in self._parts_of(troop):
            for save in filter(None, map(_invulnerable_save, profiles_of(part))):
                stats.setdefault("Invulnerable Save", save)
        for keyword in sorted(self._keywords(troop)):
            if ward := re.fullmatch(r"ward \((\d\+)\)", keyword):
                stats.setdefault("Ward", ward[1])
        return stats

    def flies(self, troop: Troop) -> bool:
        return "fly" in self._keywords(troop)

    def weapons(self, one_each: bool) -> list[RosterWeapon]:
        """The unit's weapons. With `one_each`, the list names the unit's weapons without counting them."""
        models = {troop.selection: troop.count for troop in self._troops}
        armed = [part for part in below(self._unit, ()) if any(map(_is_weapon, profiles_of(part)))]
        # A weapon that is chosen once for a whole squad, which has no other, is every model's.
        if len(armed) == 1 and armed[0] in below(self._unit, list(models)) and self._unit not in models:
            one_each |= _copies(armed[0]) == 1
        found: dict[tuple[object, ...], RosterWeapon] = {}
        for part in armed:
            for profile in filter(_is_weapon, profiles_of(part)):
                name = named(profile.get("name", "").lstrip("➤>⌖⚔ "))
                stats = self._undamaged(name, profile)
                if profile.get("name", "").startswith("⚔"):  # all that tells Kill Team's knives from its guns
                    stats.setdefault("Range", "Melee")
                weapon = found.setdefault((name, *stats.items()), RosterWeapon(name, 0, stats))
                copies = sum(models.values()) if part is self._unit else models.get(part) or _copies(part)
                weapon.count = None if one_each else min((weapon.count or 0) + copies, MOST_COPIES)
        return [weapon for weapon in found.values() if weapon.count != 0]

    def _parts_of(self, troop: Troop) -> list[Element]:
        """The selections that speak for a model: its own and its unit's, but not another model's."""
        shared = [] if self._unit is troop.selection else list(below(self._unit, [t.selection for t in self._troops]))
        is_companion = any(troop.selection in other.companions for other in self._troops)
        return [*below(troop.selection, troop.companions), *([] if is_companion else shared)]

    def _keywords(self, troop: Troop) -> set[str]:
        shared = categories_of(self._unit, [each.selection for each in self._troops])
        return shared | categories_of(troop.selection, troop.companions)

    def _undamaged(self, of: str, profile: Element | None) -> dict[str, str]:
        stats = written_values(profile)
        best = {name: rows[0] for name in stats if stats[name] == "*" and (rows := self._damage.column(name, of))}
        if best:
            values = listed(f"{name} {value}" for name, value in best.items())
            self._notes.append(f"{of} weakens with damage. It keeps {values} until you edit it.")
        return stats | best


def _is_weapon(profile: Element) -> bool:
    kind = type_of(profile)
    return kind in ("melee", "ranged") or ("weapon" in kind and len(values_of(profile)) > 1)


def _copies(part: Element) -> int:
    """How many weapons a selection stands for. Some are named like `2x Plasma rifle` or `Two lascannons`."""
    number = int(text) if (text := part.get("number", "1")).isdecimal() and len(text) < 6 else 1
    several = re.match(r"(?:two|(\d{1,2})x|([2-9])) ", part.get("name", ""), re.IGNORECASE)
    return number * (int(several[1] or several[2] or 2) if several else 1)


def _invulnerable_save(profile: Element) -> str | None:
    """The save that an ability gives, if it holds against every attack."""
    title, texts = f"{type_of(profile)} {profile.get('name', '').lower()}", values_of(profile).values()
    if "invulnerable save" not in title:
        return None
    return next((found[1] for text in texts if (found := re.fullmatch(_PLAIN_SAVE, text.lower()))), None)
