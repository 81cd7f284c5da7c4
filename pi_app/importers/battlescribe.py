"""Finding the units and models in a BattleScribe roster. A selection's own `type` misleads, so profiles lead."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from pi_app.importers.datasheets import Datasheets, Troop, profiles_of
from pi_app.importers.roster import ModelGroup, Roster, RosterUnit, named
from rules.table.errors import TablesightError
from rules.table.sections import MOST_TAGS
from rules.table.words import quoted

_BODIES = ("unit", "model")
_SYSTEMS = {"40k": r"40,?000 8th", "aos": r"^(warhammer )?age of sigmar( 2\S*)?$"}


def read_battlescribe(root: Element) -> Roster:
    edition = root.get("gameSystemName", "")
    system = next((key for key, pattern in _SYSTEMS.items() if re.search(pattern, edition.strip().lower())), None)
    roster = Roster(named(root.get("name")), "crossover" if system else "free", _points(root.findall("costs/cost")), [])
    sheets = Datasheets(system, roster) if system else None
    if not sheets:
        roster.to_check.append(
            f"{named(edition)} is not one of the crossover's editions, so only names, models and points are read."
        )
    for selection in (each for force in root.iter("force") for each in _children(force)):
        name, points = (
            named(selection.get("customName") or selection.get("name")),
            _points(list(selection.iter("cost"))),
        )
        troops = [troop for troop in _troops(selection, [], counted=system == "aos") if troop.count]
        if sum(troop.count for troop in troops) > MOST_TAGS:
            raise TablesightError(f"{name} has over {MOST_TAGS:,} models, which is the limit.")
        if troops:
            kinds = (
                sheets.kinds(name, selection, troops)
                if sheets
                else [ModelGroup(troop.name, troop.count) for troop in troops]
            )
            roster.squads.append(RosterUnit(name, kinds, points))
        elif points:
            roster.spare_points += points
            counted = " Its points are added to the first unit's." if system else ""
            roster.to_check.append(f"{name} ({points:g} points) has no models, so it is left off the table.{counted}")
    roster.points = roster.points or sum(squad.points for squad in roster.squads) + roster.spare_points
    return roster


def _children(element: Element) -> list[Element]:
    return element.findall("selections/selection")


def _number(selection: Element) -> int:
    if not re.fullmatch(r"\d{1,6}", number := selection.get("number", "1").strip()):
        raise TablesightError(f"{named(selection.get('name'))}: its number, {quoted(number)}, is not a count.")
    return int(number)


def _points(costs: list[Element]) -> float:
    try:
        points = sum(
            float(cost.get("value", 0)) for cost in costs if cost.get("name", "").strip().lower() in ("pts", "points")
        )
    except ValueError:
        points = math.nan
    if not math.isfinite(points):
        raise TablesightError("one of its costs is not a number.")
    return points


def _troops(selection: Element, inherited: list[Element], counted: bool) -> Iterator[Troop]:
    """The groups of models in a selection. In Age of Sigmar a model's name is `counted`, as in "5 Sequitors"."""
    own, name = profiles_of(selection, *_BODIES), named(selection.get("name"))
    inner = [troop for child in _children(selection) for troop in _troops(child, own or inherited, counted)]
    is_model = selection.get("type") == "model"
    # A model may have drones or a mount of its own, which have profiles that are not its own.
    if inner and not (is_model and own and all(troop.profile not in own for troop in inner)):
        yield from inner
    elif own or is_model:
        each = re.match(r"(\d{1,4}) (\D.*)", name) if counted else None
        name, words = each[2] if each else name, Counter(name.lower().split())
        profile = max(own or inherited, key=lambda p: _likeness(words, p.get("name", "")), default=None)
        yield Troop(
            name, _number(selection) * (int(each[1]) if each else 1), selection, profile, [t.selection for t in inner]
        )
        yield from inner


def _likeness(words: Counter[str], name: str) -> tuple[int, int]:
    theirs = Counter(name.lower().split())
    return (words & theirs).total(), -(theirs - words).total()
