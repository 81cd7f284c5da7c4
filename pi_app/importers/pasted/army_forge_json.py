"""Army Forge's JSON, as it is shared with virtual tabletops."""

import re
from collections.abc import Iterator
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from pi_app.importers.pasted.army_forge import ForgeUnit, joining_note, weapon
from pi_app.importers.roster import Roster, named
from rules.table.bases import parse_base
from rules.table.errors import TablesightError
from rules.table.sections import MOST_TAGS

_Count = Annotated[int, Field(ge=0, le=MOST_TAGS)]
_Points = Annotated[float, Field(ge=-1e6, le=1e6)]


class _Part(BaseModel):
    """A part of the file, in which null means the same as leaving a key out."""

    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, part: object) -> object:
        if isinstance(part, str):
            return {"name": part}
        return {key: value for key, value in part.items() if value is not None} if isinstance(part, dict) else part


class _Gear(_Part):
    """A rule with its `rating`, a weapon with its `attacks`, or an item whose `content` is more of them."""

    name: str = ""
    label: str = ""
    rating: str = ""
    count: _Count | None = None
    range: _Count = 0
    attacks: str = ""
    special_rules: list["_Gear"] = []
    content: list["_Gear"] = []
    bases: dict[str, str | None] = {}

    @property
    def as_rule(self) -> str:
        return f"{self.name}({self.rating})" if self.name and self.rating else self.name or self.label


class _Price(_Part):
    unit_id: str = ""
    cost: _Points = 0


class _Option(_Part):
    """An upgrade. What it costs may depend on the unit."""

    cost: _Points = 0
    costs: list[_Price] = []
    gains: list[_Gear] = []
    is_model: bool = False


class _Upgrade(_Part):
    """The `option` that was chosen from a group, the `upgrade`. Either may say that it adds a model."""

    option: _Option | None = None
    upgrade: _Option | None = None


class _Unit(_Part):
    """A unit. Its `cost` is before upgrades, and its `loadout` after them."""

    name: str
    size: _Count
    quality: str
    defense: str
    id: str = ""
    custom_name: str = ""
    cost: _Points = 0
    bases: dict[str, str | None] = {}
    rules: list[_Gear] = []
    special_rules: list[_Gear] = []
    loadout: list[_Gear] | None = None
    weapons: list[_Gear] = []
    equipment: list[_Gear] = []
    items: list[_Gear] = []
    selected_upgrades: list[_Upgrade] = []
    selection_id: str = ""
    join_to_unit: str = ""
    combined: bool = False


class _List(_Part):
    name: str = ""
    list_points: _Points = 0
    units: Annotated[list[_Unit], Field(max_length=MOST_TAGS)]


def read_army_forge_json(name: str, document: object) -> Roster:
    try:
        army = _List.model_validate(document)
    except ValidationError as error:
        where = named(" ".join(map(str, error.errors()[0]["loc"])))
        raise TablesightError(f'it is not as Army Forge writes a list, at "{where}". Use its Share as Text.') from None
    roster = Roster(named(army.name or name), "free", army.list_points, [])
    units = [(entry, _unit(entry)) for entry in army.units if entry.size]
    hosts = {entry.selection_id: unit for entry, unit in units if entry.selection_id and not entry.join_to_unit}
    separate = []
    for entry, unit in units:
        host = hosts.get(entry.join_to_unit)
        if host and entry.combined:
            host.size += unit.size
            host.count_unknown |= unit.count_unknown
            host.points += unit.points
            host.weapons += unit.weapons
            host.gear_rules += unit.gear_rules
            host.shared_rules = [rule for rule in host.shared_rules if rule in unit.shared_rules]
            continue
        if host:
            roster.to_check.append(joining_note(unit.name, host.name))
        separate.append(unit)
    roster.squads = [unit.roster_unit(roster.to_check) for unit in separate]
    added = sum(squad.points for squad in roster.squads)
    roster.points = roster.points or added  # JSON that was cut short is refused, so it needs no total
    roster.check_total(added)
    return roster


def _unit(entry: _Unit) -> ForgeUnit:
    options = [upgrade.option for upgrade in entry.selected_upgrades if upgrade.option]
    prices = (next((each.cost for each in option.costs if each.unit_id == entry.id), option.cost) for option in options)
    loadout = (entry.weapons or entry.equipment) + entry.items if entry.loadout is None else entry.loadout
    # A mount or a suit of armour brings its own base. Of several, the largest is stood on.
    bases = [gear.bases.get("round") or "" for gear in loadout if (gear.count or 1) >= entry.size]
    base = max(filter(_base, bases), key=lambda size: int(size.partition("x")[0]), default=entry.bases.get("round"))
    unit = ForgeUnit(
        entry.custom_name or entry.name,
        entry.size,
        entry.quality.rstrip("+") + "+",
        entry.defense.rstrip("+") + "+",
        entry.cost + sum(prices),
        [rule.as_rule for rule in entry.rules or entry.special_rules],
        [gain.as_rule for option in options for gain in option.gains if not (gain.attacks or gain.content)],
        base=_base(base or ""),
        before_items=True,
        count_unknown=any(
            part and part.is_model for each in entry.selected_upgrades for part in (each.option, each.upgrade)
        ),
    )
    for gear, count in _unpacked(loadout, 1):
        if gear.attacks:
            rules = [rule.as_rule for rule in gear.special_rules]
            unit.weapons.append(weapon(gear.name or gear.label, count, gear.range, gear.attacks, rules))
        else:
            unit.gear_rules.append(gear.as_rule)
            unit.shared_rules += [gear.as_rule] if count >= entry.size else []
    return unit


def _unpacked(loadout: list[_Gear], items: int) -> Iterator[tuple[_Gear, int]]:
    """Each weapon and rule, those inside items too, and how many of it there are."""
    for gear in loadout:
        count = items * (1 if gear.count is None else gear.count)
        if gear.content:
            yield from _unpacked(gear.content, count)
        else:
            yield gear, count


def _base(millimetres: str) -> str | None:
    """The base that "32" or "60x35" means. A vehicle's is "none"."""
    if not re.fullmatch(r"\d{2,3}(x\d{2,3})?", millimetres):
        return None
    base = f"{millimetres}mm oval" if "x" in millimetres else f"{millimetres}mm"
    try:
        parse_base(base)
    except ValueError:
        return None
    return base
