"""Finding the units and models in a BattleScribe roster. A selection's own `type` misleads, so profiles lead."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from pi_app.importers.datasheets import Datasheets
from pi_app.importers.roster import ModelGroup, Roster, RosterUnit, is_plural, named, short_name
from pi_app.importers.selections import Troop, categories_of, profiles_of, values_of
from pi_app.importers.stat_lines import StatLines
from rules.table.errors import TablesightError
from rules.table.sections import MOST_TAGS
from rules.table.words import quoted

_BODIES = ("unit", "model")
_OTHER_BODIES = ("operative", "profile", "vehicle", "walker", "hero", "warrior")  # some games' rules are typed so too
_SYSTEMS = {"40k": r"40,?000 8th", "aos": r"^(warhammer )?age of sigmar( 2\S*)?$"}
_POINTS = ("pts", "pt", "points", "point", "punkte", "pkt", "puntos", "punti")
_LONE_MODELS = {"hero", "leader", "monster", "behemoth", "war machine", "artillery", "scenery", "faction terrain"}
_THIRD_EDITION = re.compile(r"grand strateg|battle tactics|core battalion|(ghb|handbook) ?202[1-4]", re.IGNORECASE)


def read_battlescribe(root: Element) -> Roster:
    edition = root.get("gameSystemName", "").strip()
    system, is_sigmar = _system(root, edition.lower()), bool(re.search("sigmar(?!.*warcry)", edition.lower()))
    roster = Roster(named(root.get("name")), "crossover" if system else "free", 0, [])
    currency = _currency(root, roster.to_check)
    sheets = Datasheets(system, roster) if system else None
    for selection in (each for force in root.iter("force") for each in _children(force)):
        name = named(selection.get("customName") or selection.get("name"))
        points = _points(list(selection.iter("cost")), currency)
        troops = [troop for troop in _troops(selection, [], is_sigmar) if troop.count]
        if sum(troop.count for troop in troops) > MOST_TAGS:
            raise TablesightError(f"{name} has over {MOST_TAGS:,} models, which is the limit.")
        if troops:
            lines = StatLines(selection, troops, roster.stat_notes)
            kinds = (
                sheets.kinds(name, selection, troops, lines)
                if sheets
                else [ModelGroup(t.name, t.count, stats=lines.stats(t), flies=lines.flies(t)) for t in troops]
            )
            # Before its fourth edition, Age of Sigmar names a unit's weapons once, whatever its size.
            weapons = lines.weapons(one_each=bool(re.search(_SYSTEMS["aos"], edition.lower())))
            is_uncounted = (_is_uncounted if is_sigmar else _hides_models)(selection, troops)
            roster.squads.append(RosterUnit(name, kinds, points, weapons, is_uncounted))
        elif points:
            roster.spare_points += points
            roster.to_check.append(f"{name} ({points:g} points) has no models, so it is left off the table.")
            if system:
                roster.profile_notes.append("The points of what has no models are added to the first unit's.")
    total = _points(root.findall("costs/cost"), currency)
    roster.points = total or sum(squad.points for squad in roster.squads) + roster.spare_points
    if not system and not any(kind.stats for squad in roster.squads for kind in squad.kinds):
        roster.to_check.append("No stats were found in it, so only names, models and points are read.")
    return roster


def _system(root: Element, edition: str) -> str | None:
    """Which of the crossover's editions a roster is for. Sigmar's second and third have one name, but other parts."""
    system = next((key for key, pattern in _SYSTEMS.items() if re.search(pattern, edition)), None)
    names = (each.get("name", "") for tag in ("force", "rule", "selection", "category") for each in root.iter(tag))
    return None if system == "aos" and any(map(_THIRD_EDITION.search, names)) else system


def _is_uncounted(unit: Element, troops: list[Troop]) -> bool:
    """Whether a Sigmar unit is a band of models that has no entry for their number."""
    is_bare = [troop.selection for troop in troops] == [unit] and not re.match(r"\d", unit.get("name", ""))
    if is_bare:
        return unit.get("type") == "unit" and not _LONE_MODELS & categories_of(unit, ())
    # A reinforced unit that has its "5 Spears" only once may be ten.
    is_reinforced = any(child.get("name", "").lower().startswith("reinforced") for child in _children(unit))
    return is_reinforced and len(troops) == 1 and _number(troops[0].selection) == 1


def _hides_models(unit: Element, troops: list[Troop]) -> bool:
    """Whether a squad reads as one model, though it holds several of something that has no profile."""
    if sum(troop.count for troop in troops) > 1 or unit.get("type") == "model" or not is_plural(unit.get("name", "")):
        return False
    return any(_number(child) > 1 and not profiles_of(child) for child in _children(unit))


def _children(element: Element) -> list[Element]:
    return element.findall("selections/selection")


def _number(selection: Element) -> int:
    if not re.fullmatch(r"\d{1,6}", number := selection.get("number", "1").strip()):
        raise TablesightError(f"{named(selection.get('name'))}: its number, {quoted(number)}, is not a count.")
    return int(number)


def _cost_name(cost: Element) -> str:
    return re.sub(r"[\W_]", "", cost.get("name", "").lower())


def _currency(root: Element, notes: list[str]) -> tuple[str, ...]:
    """The names of the costs that are points. A game with only one kind of cost may call it anything."""
    names = {_cost_name(cost): cost.get("name") for cost in root.iter("cost")}
    if not names or names.keys() & _POINTS:
        return _POINTS
    if len(names) > 1:
        notes.append(f"None of its costs ({named(', '.join(map(named, names.values())))}) is points, so it has none.")
    return tuple(names) if len(names) == 1 else ()


def _points(costs: list[Element], currency: tuple[str, ...]) -> float:
    try:
        points = sum(float(cost.get("value", 0)) for cost in costs if _cost_name(cost) in currency)
    except ValueError:
        points = math.nan
    if not math.isfinite(points):
        raise TablesightError("one of its costs is not a number.")
    return points


def _troops(selection: Element, inherited: list[Element], is_sigmar: bool) -> Iterator[Troop]:
    """The groups of models in a selection. Those with no profile of their own have one of the `inherited`."""
    own = profiles_of(selection, *_BODIES) or list(filter(_is_stat_line, profiles_of(selection, *_OTHER_BODIES)))
    inner = [troop for child in _children(selection) for troop in _troops(child, own or inherited, is_sigmar)]
    each, name = _counted(named(selection.get("name")), own or inherited, is_sigmar)
    is_model = selection.get("type") == "model" or bool(each and inherited and _is_rank(selection, name, inherited))
    if not (is_sigmar or is_model or profiles_of(selection)) and (_children(selection) or _number(selection) > 1):
        is_model = bool(inherited) and _is_rank(selection, short_name(name), inherited)
    # A model may have drones or a mount of its own, which have profiles that are not its own.
    is_lone = _has_name_of(name, own) and not is_plural(name) and not any(_is_named_like(t.name, own) for t in inner)
    if inner and not ((is_model or is_lone) and own and all(troop.profile not in own for troop in inner)):
        yield from inner
    elif own or is_model:
        words = Counter(name.lower().split())
        profile = max(own or inherited, key=lambda each: _likeness(words, each), default=None)
        yield Troop(name, _number(selection) * (each or 1), selection, profile, [t.selection for t in inner])
        yield from inner


def _is_stat_line(profile: Element) -> bool:
    """Whether a profile is numbers, and not a rule's wording or a key to symbols."""
    return sum(value[:1].isdecimal() for value in values_of(profile).values()) >= 3


def _counted(name: str, profiles: list[Element], is_sigmar: bool) -> tuple[int | None, str]:
    """The number in a name such as "2x Gun Drone" or "5 Sequitors", and the rest. That of "88 mm Gun" is no count."""
    if not (found := re.fullmatch(r"(\d{1,4})( ?[x×])? (\D.*)", name)):
        return None, name
    is_named_so = any(profile.get("name", "").startswith(found[1]) for profile in profiles)
    is_count = found[2] or is_sigmar or (_is_named_like(found[3], profiles) and not is_named_so)
    return (int(found[1]), found[3]) if is_count else (None, name)


def _is_rank(selection: Element, name: str, profiles: list[Element]) -> bool:
    """Whether a counted selection is some of its unit's models, whatever its type, and not their gear."""
    if selection.get("type") == "unit":
        return True
    if _has_name_of(name, profiles):
        return True
    stems = [_stems(profile.get("name", "")) for profile in profiles]
    # Gear has a profile, and ends in a word of its own, as "2 Liberator Grandhammers" does.
    return not profiles_of(selection) and any(set(_stems(name)[-1:]) & set(each) for each in stems)


def _has_name_of(name: str, profiles: list[Element]) -> bool:
    return any(_stems(name) == _stems(profile.get("name", "")) for profile in profiles)


def _is_named_like(name: str, profiles: list[Element]) -> bool:
    return any(set(_stems(name)) & set(_stems(profile.get("name", ""))) for profile in profiles)


def _stems(name: str) -> list[str]:
    """A name's words, cut short so that a plural is the same as its singular."""
    return [
        re.sub(r"(ies|y|ves|f|es|e|s)$", "", word.replace("men", "man")) for word in re.findall(r"\w+", name.lower())
    ]


def _likeness(words: Counter[str], profile: Element) -> tuple[bool, int, int, int]:
    """How well a profile suits a model. Of one for each stage of damage, it is that with the most wounds left."""
    name, values = profile.get("name", "").lower(), values_of(profile)
    theirs = Counter(name.split())
    stage = re.search(r"(\d{1,2})\+? ?w(?:ounds?)?\b", name)
    is_whole = values.get("w", "").lower() != "n/a"
    return is_whole, (words & theirs).total(), int(stage[1]) if stage else 0, -(theirs - words).total()
