"""The text of the Age of Sigmar app, and of the builders that copy it. It gives points, but seldom a model count."""

import re
from enum import Enum, auto

from pi_app.importers.pasted.lines import NUMBER, POINTS_WORD, Line, number, split_count
from pi_app.importers.roster import ModelGroup, Roster, RosterUnit, is_plural, named


class _Part(Enum):
    """A part of the list."""

    HEADER = auto()
    UNITS = auto()
    RENOWN = auto()  # regiments that are hired whole: one price, and then their units
    NO_MODELS = auto()


_HEADINGS = {
    _Part.RENOWN: r"regiments? of renown|r[ée]giments? de renom|regimientos? de renombre|ruhmreiche regimenter",
    _Part.NO_MODELS: r"(faction )?terrain( de faction)?|fraktionsgelände|(escenografía|terreno) de facción"
    r"|endless spells.*|manifestations|core battalions",
    _Part.UNITS: r"(general['’]s )?regiments?( \d+)?|(r[ée]giment|regimiento|reggimento) (\d+|d\w+ g[ée]n[ée]ral\w*)"
    r"|auxiliar(y|y units?|ies)|unités auxiliaires|unidades auxiliares|hilfseinheiten"
    r"|leaders?|battleline|behemoths?|artillery|other|units",
}
_COST = re.compile(rf" ?\(({NUMBER})( ?{POINTS_WORD})?\)[* ]*$", re.IGNORECASE)
_TOTAL = re.compile(rf"(?<![\d,.])({NUMBER}) ?/ ?{NUMBER}\)?(?: ?{POINTS_WORD})?\)?$", re.IGNORECASE)
_TITLE = re.compile(rf"\(({NUMBER}) {POINTS_WORD}\)", re.IGNORECASE)
_SIZE = re.compile(r"\((\d{1,3}) models?\)", re.IGNORECASE)
_FOOTER = re.compile(r"(created|exported|generated) (with|by)|app( version)? ?:", re.IGNORECASE)
_SETTING = re.compile(r"(spell|prayer|manifestation) lores?\b|battle (tactic|formation)|auxiliaries:", re.IGNORECASE)
_SURCHARGE = re.compile(rf"\(\+?({NUMBER}) {POINTS_WORD}\)", re.IGNORECASE)  # for a lore, or for auxiliaries
_SIGNS = re.compile(r"sigmar|r[ée]gg?imi?ent|drops|auxiliar|grand alliance|battleline|listbot", re.IGNORECASE)


def unit_headings(lines: list[Line]) -> int:
    """How many lines look like a unit in this form, as "Spears (120)" does."""
    lines = _condensed(lines)
    if not any(_SIGNS.search(line.text) or _TOTAL.search(line.text) for line in lines):
        return 0
    return sum(bool(cost and not cost[2]) for cost in (_COST.search(line.text) for line in lines))


def read_sigmar(name: str, lines: list[Line]) -> Roster:
    roster, lines = Roster(named(name), "free", 0, []), _condensed(lines)
    has_headings = any(_part(line) for line in lines)
    has_bullets = any(line.bullet for line in lines)
    part = _Part.HEADER if has_headings else _Part.UNITS
    hired: RosterUnit | None = None  # a regiment of renown, until its first unit takes its place
    follows_unit = False
    for line in lines:
        cost = _COST.search(line.text)
        if heading := _part(line):
            part, hired, follows_unit = heading, None, False
        elif not any(map(str.isalnum, line.text)) or _SETTING.match(line.text):
            follows_unit = False
        elif _FOOTER.match(line.text):
            part = _Part.HEADER
        elif _read_total(roster, line.text, is_header=part is _Part.HEADER) or part is _Part.HEADER:
            continue
        elif cost and (not line.bullet or (split_count(line.text)[0] and not cost[2])):
            unit = _unit(line.text[: cost.start()], number(cost[1]))
            if part is _Part.NO_MODELS:
                _leave_off(roster, unit)
            elif hired and not unit.points:
                _add_member(roster, unit, hired)
                hired = None
            else:
                roster.squads.append(unit)
                hired, follows_unit = unit if part is _Part.RENOWN and unit.points else None, True
        elif follows_unit and line.text.casefold() == "reinforced":
            roster.squads[-1].count_unknown |= bool(_SIZE.search(roster.squads[-1].name))  # its size before doubling
        elif part is _Part.RENOWN and follows_unit and line.bullet in ("", "-"):
            _add_member(roster, _unit(line.text, 0), hired)
            hired = None
        elif part is _Part.UNITS and follows_unit and has_headings and has_bullets and _is_bare_name(line):
            roster.squads.append(_unit(line.text, 0))
            roster.to_check.append(f"{named(line.text)} has no points, and is taken for a unit that comes free.")
    _check_total(roster, lines)
    return roster


def _check_total(roster: Roster, lines: list[Line]) -> None:
    """Say so if the list's total is not explained by its units, and what it pays for beside them."""
    added = sum(squad.points for squad in roster.squads)
    prices = [number(price) for line in lines for price in _SURCHARGE.findall(line.text)]
    # An enhancement's price may be part of its unit's already.
    most = added + roster.spare_points + sum(price for price in prices if price != roster.points)
    roster.check_total(roster.points if added <= roster.points <= most else added + roster.spare_points)
    roster.spare_points = max(0, roster.points - added)


def _condensed(lines: list[Line]) -> list[Line]:
    """The app's first form, which has a line for a unit's role and another for its cost, as later ones write it."""
    if not any(line.text.startswith("Points Cost:") for line in lines):
        return lines
    condensed, title, unit, above = [Line("Units")], "", "", ""
    for line in lines:
        label, _, value = line.text.partition(": ")
        points = value.partition(" ")[0]
        if label in ("Battalion Slot Filled", "Battlefield Role"):
            unit = unit or above
        elif label == "Points Cost":
            condensed.append(Line(f"{(unit or above).removesuffix(' (General)')} ({points})"))
            unit = ""
        elif label == "Army Name":
            title = value
        elif label == "Total Points":
            condensed.insert(0, Line(f"{title} {points}/{points} pts"))
        elif _part(line):
            condensed.append(Line("Units") if label == "Core Battalions" else line)  # here they hold their units
        elif line.text and not value:
            above = line.text
    return [Line("Age of Sigmar"), *condensed]


def _part(line: Line) -> _Part | None:
    text = line.text.casefold().strip("#: ")
    return next((part for part, words in _HEADINGS.items() if not line.bullet and re.fullmatch(words, text)), None)


def _read_total(roster: Roster, text: str, is_header: bool) -> bool:
    """Take the list's points, and its name before them, if this is the line that has them."""
    total = _TOTAL.search(text)
    if not total and is_header and not roster.points and "|" not in text:
        total = next((each for each in _TITLE.finditer(text) if number(each[1]) >= 500), None)
    if not (total and re.search(POINTS_WORD, text, re.IGNORECASE)):  # "Season 2025/26" is no total
        return False
    roster.points = number(total[1])
    if (title := text[: total.start()].strip(" (-")) and not title.endswith(":"):
        roster.name = named(title)
    return True


def _unit(text: str, points: int) -> RosterUnit:
    count, name = split_count(text)
    if not count and (size := _SIZE.search(name)):
        count = int(size[1])
    # One version of the app writes "1 x" for one unit, of whatever size.
    is_unknown = not count or (count == 1 and is_plural(name) and not _SIZE.search(name))
    return RosterUnit(named(name), [ModelGroup(named(name), count or 1)], points, count_unknown=is_unknown)


def _add_member(roster: Roster, unit: RosterUnit, hired: RosterUnit | None) -> None:
    """Add a unit of a regiment of renown. The first carries the whole regiment's points."""
    if hired:
        unit.points = roster.squads.pop().points
    roster.squads.append(unit)


def _leave_off(roster: Roster, unit: RosterUnit) -> None:
    if unit.points:
        roster.spare_points += unit.points
        roster.to_check.append(f"{unit.name} ({unit.points:g} points) is no unit, so it is left off the table.")


def _is_bare_name(line: Line) -> bool:
    """Whether a line could name a hero's companions, who have no price. A player's remark could not."""
    is_name = line.text[0].isupper() and len(line.text.split()) <= 6 and not re.search(r"[:\d.!?]", line.text)
    return is_name and not line.bullet and line.text.casefold() not in ("general", "reinforced", "legends")
