"""Army Forge's lists, for Grimdark Future and its sister games: what its two forms share, and its text."""

import re
from copy import deepcopy
from dataclasses import dataclass, field, replace

from pi_app.importers.pasted.lines import NUMBER, Line, merged, number, split_count, split_items
from pi_app.importers.roster import MOST_COPIES, ModelGroup, Roster, RosterUnit, RosterWeapon, named
from rules.table.errors import TablesightError
from rules.table.sections import MOST_TAGS

# The first versions wrote "| Qua 4+ Def 4+ |", and no size for a lone model.
_UNIT = re.compile(
    rf"(?:\[(\d{{1,4}})\] ?(?:\| )?|\| )Q(?:ua)? ?(\d\+) ?D(?:ef)? ?(\d\+) ?\| ?({NUMBER}) ?pts", re.IGNORECASE
)
_TOTAL = re.compile(rf"\[(?:[a-z:]{{2,8}} )?({NUMBER}) ?pts\]", re.IGNORECASE)
_TOUGH = re.compile(r"Tough ?\(\+?(\d{1,2})\)")
_RANGE = re.compile(r"(\d{1,3}) ?(?:[\"”″“]|'')")
_ATTACKS = re.compile(r"A(\d{1,3})")
_ARMOUR = re.compile(r"Defense ?\(\+?(\d)\)")
_PACES = ("Fast", "Very Fast", "Slow", "Immobile", "Aircraft")
_PIERCING = re.compile(r"AP ?\((\d{1,2})\)")


@dataclass
class ForgeUnit:
    """A unit as Army Forge has it. Its `rules` are its own, and its `gear_rules` come with its items.

    Those of them that every model has are also `shared_rules`. Its `defense` may be known to be `before_items`.
    """

    name: str
    size: int
    quality: str
    defense: str
    points: float
    rules: list[str]
    gear_rules: list[str]
    weapons: list[RosterWeapon] = field(default_factory=list)
    base: str | None = None
    shared_rules: list[str] = field(default_factory=list)
    before_items: bool = False
    count_unknown: bool = False

    def roster_unit(self, to_check: list[str]) -> RosterUnit:
        name = named(self.name)
        kind = ModelGroup(name, self.size, stats={"Quality": self.quality, "Defense": self.defense})
        tough, from_gear = _total(_TOUGH, self.rules), _total(_TOUGH, self.gear_rules)
        if from_gear and self.size == 1:
            tough += from_gear
            to_check.append(f"{name} is Tough({tough}), counting {from_gear} from its upgrades.")
        elif from_gear:
            to_check.append(f"An upgrade makes some of {name} tougher. Set those models' Wounds in the unit.")
        if tough:
            kind.stats["Tough"], kind.profile["wounds"] = str(tough), tough
        rules = self.rules + (self.gear_rules if self.size == 1 else self.shared_rules)
        if "Flying" in rules:
            kind.profile["flies"] = True
        armour = _total(_ARMOUR, rules)
        if armour and self.before_items and self.defense[:-1].isdecimal():
            kind.stats["Defense"] = f"{max(int(self.defense[:-1][:2]) - armour, 2)}+"
            to_check.append(f"{name} has Defense {kind.stats['Defense']}, counting {armour} from its upgrades.")
        elif armour or _total(_ARMOUR, self.gear_rules):
            to_check.append(f"An upgrade improves Defense in {name}. It is {self.defense} until you edit the unit.")
        if pace := next((rule for rule in rules if rule in _PACES), None):
            to_check.append(f"{name} is {pace}, and the list gives no Move. Set that in the unit.")
        if self.base:
            kind.profile["base"] = self.base
        kind.stats |= _special([rule for rule in rules if not _TOUGH.fullmatch(rule)])
        return RosterUnit(name, [kind], self.points, merged(self.weapons), self.count_unknown)


def weapon(name: str, count: int, reach: int, attacks: str, rules: list[str]) -> RosterWeapon:
    """A weapon with its stats. One with no `reach` is for melee."""
    stats = {"Range": f'{reach}"' if reach else "Melee", "Attacks": attacks}
    if piercing := next(filter(None, map(_PIERCING.fullmatch, rules)), None):
        stats["AP"] = piercing[1]
    return RosterWeapon(name, count, stats | _special([rule for rule in rules if not _PIERCING.fullmatch(rule)]))


def joining_note(hero: str, squad: str) -> str:
    return f"{named(hero)} joins {named(squad)} in the list. They are two units until you join them in the game."


def _total(rated: re.Pattern[str], rules: list[str]) -> int:
    return sum(int(found[1]) for rule in rules if (found := rated.fullmatch(rule)))


def _special(rules: list[str]) -> dict[str, str]:
    """Special rules as one stat."""
    text = ", ".join(dict.fromkeys(filter(None, rules)))
    return {"Special": text} if text else {}


def unit_headings(lines: list[Line]) -> int:
    """How many lines look like a unit in this form, as "Guards [5] Q4+ D4+ | 100pts" does."""
    return sum(bool(_UNIT.search(line.text)) for line in lines)


def read_army_forge_text(name: str, lines: list[Line]) -> Roster:
    roster = Roster(named(name), "free", 0, [])
    listed: list[tuple[int, ForgeUnit]] = []
    is_joining = False
    for line in lines:
        if heading := _UNIT.search(line.text):
            copies, unit = _unit(line.text, heading)
            if is_joining and listed:
                roster.to_check.append(joining_note(listed[-1][1].name, unit.name))
            listed.append((copies, unit))
            is_joining = False
        elif total := _TOTAL.search(line.text):
            roster.name, roster.points = named(line.text[: total.start()].strip("+ ") or name), number(total[1])
        elif line.text.strip("|#: ").casefold() == "joined to":
            is_joining = True
        elif listed:
            listed[-1][1].weapons += filter(None, map(_weapon, split_items(line.text)))
    if sum(copies * max(1, unit.size) for copies, unit in listed) > MOST_TAGS:
        raise TablesightError(f"it has over {MOST_TAGS:,} models, which is the limit.")
    for copies, unit in listed:
        squad = unit.roster_unit(roster.to_check)
        for _ in range(copies if unit.size else 0):
            roster.squads.append(replace(squad, kinds=deepcopy(squad.kinds), weapons=list(squad.weapons)))
    roster.check_total(sum(squad.points for squad in roster.squads))
    return roster


def _unit(text: str, heading: re.Match[str]) -> tuple[int, ForgeUnit]:
    """A unit, and how many of it the list has. The points on a line such as "2x Guards" are for each."""
    copies, name = split_count(text[: heading.start()].lstrip("|# "))
    unit = ForgeUnit(name, int(heading[1] or 1), heading[2], heading[3], number(heading[4]), [], [])
    for item in split_items(text[heading.end() :].replace("|", ",")):
        holders, rule = split_count(item)
        _, _, inside = rule.removesuffix(")").partition("(")
        if any(map(str.isalpha, inside)):
            contents = split_items(inside)
            rules = [each for each in contents if not _weapon(each)]
            unit.gear_rules += rules
            unit.shared_rules += rules if (holders or unit.size) >= unit.size else []
            for each in filter(None, map(_weapon, contents)):
                unit.weapons.append(replace(each, count=min((each.count or 1) * (holders or 1), MOST_COPIES)))
        elif holders and holders < unit.size:
            unit.gear_rules.append(rule)
        else:
            unit.rules.append(rule)
    return copies or 1, unit


def _weapon(item: str) -> RosterWeapon | None:
    """The weapon in `5x Rifle (24", A1, AP(1))`. Whatever has no attacks is none."""
    count, text = split_count(item)
    name, _, inside = text.removesuffix(")").partition("(")
    reach, attacks, rules = 0, None, []
    if leading := _RANGE.match(name):
        reach, name = int(leading[1]), name[leading.end() :]
    for part in split_items(inside):
        if found := _RANGE.fullmatch(part):
            reach = int(found[1])
        elif found := _ATTACKS.fullmatch(part):
            attacks = found[1]
        else:
            rules.append(part)
    return weapon(name, count or 1, reach, attacks, rules) if attacks else None
