"""The text of the Warhammer 40,000 app, and New Recruit's: GW, WTC, compact, short and its own.

All give each unit a heading with its points in brackets, and players mix them, so one reader takes them all. It goes
by a line's shape rather than its words, since the app writes in the phone's language.
"""

import re
from collections.abc import Iterator

from pi_app.importers.pasted.composition import Block, units_of
from pi_app.importers.pasted.lines import NUMBER, POINTS_WORD, Line, number, split_count
from pi_app.importers.roster import Roster, named

_COST = re.compile(rf"[(\[]({NUMBER}) ?{POINTS_WORD}(?:, ?-?\d[\w ]{{0,40}})*[)\]] ?", re.IGNORECASE)
_TOTAL = re.compile(rf"(?:total army points|total points|total|points) ?: ?({NUMBER})", re.IGNORECASE)
_FACTION = re.compile(r"factions?(?: keywords?| used)? ?: ?(.+)", re.IGNORECASE)
_REFERENCE = re.compile(r"[^\d:]{1,24}\d{1,3} ?: ")  # "Char1: "
_NO_UNIT = re.compile(
    r"[#+&=]|(total|enhancements?|optimisations?|verbesserung(en)?|mejoras?|detachments?|battle (size|formation)"
    r"|(spell|prayer|manifestation) lore)\b",
    re.IGNORECASE,
)
_BATTLE_SIZE = re.compile(r"combat patrol|incursion|strike force|onslaught|boarding patrol", re.IGNORECASE)
_SIZE_STEP = 500  # every size of battle is a multiple of it
_MOST_TITLES = 3
_FULL = 0.95  # of a battle's size


def unit_headings(lines: list[Line]) -> int:
    """How many lines look like a unit's heading in these forms."""
    return sum(_heading(line) is not None for line in lines)


def read_forty_thousand(name: str, lines: list[Line]) -> Roster:
    blocks = _blocks(lines)
    titles = blocks[: _title_count(blocks)]
    squads, to_check = units_of([each for each in blocks[len(titles) :] if _is_unit(each)])
    added = sum(squad.points for squad in squads)
    title = next((each for each in titles if not _BATTLE_SIZE.fullmatch(each.name)), None)
    total = _labelled(_TOTAL, lines)
    name = title.name if title else _labelled(_FACTION, lines) or name
    roster = Roster(named(name), "free", number(total) if total else title.points if title else 0, squads)
    roster.to_check = to_check
    # The short form never has a total, and a list that fills its battle needs none.
    is_short_form = not titles and not any(block.lines for block in blocks)
    if not roster.points and (is_short_form or any(added > _FULL * size.points for size in titles)):
        roster.points = added
    roster.check_total(added)
    return roster


def beginnings(lines: list[Line]) -> Iterator[int]:
    """Where each of the app's lists begins: at the size of its battle, or at a title just above that."""
    above = None
    for at, line in enumerate(lines):
        if (block := _heading(line)) and _BATTLE_SIZE.fullmatch(block.name):
            yield at if above is None else above
        if block:
            above = at
        elif line.bullet or split_count(line.text)[0]:
            above = None


def _is_unit(block: Block) -> bool:
    """Some forms put "Leader + Squad (200 pts)" above the two units, or list a free reminder of a rule."""
    if not block.points and block.name.endswith(" Reference"):
        return False
    return block.has_details or " + " not in block.name


def _labelled(label: re.Pattern[str], lines: list[Line]) -> str | None:
    return next((found[1] for line in lines if (found := label.match(line.text.lstrip("+ ")))), None)


def _heading(line: Line) -> Block | None:
    cost = _COST.search(line.text)
    if line.bullet or not cost or _NO_UNIT.match(line.text):
        return None
    before, after = line.text[: cost.start()], line.text[cost.end() :]
    count, name = split_count(before[reference.end() :] if (reference := _REFERENCE.match(before)) else before)
    gear = after[1:].strip() if after.startswith(":") else None
    return Block(named(name.rstrip(" -")), number(cost[1]), count, gear, lists_only_models=cost[0].startswith("["))


def _blocks(lines: list[Line]) -> list[Block]:
    blocks: list[Block] = []
    for line in lines:
        if heading := _heading(line):
            blocks.append(heading)
        elif blocks and line.text:
            blocks[-1].lines.append(line)
    return blocks


def _title_count(blocks: list[Block]) -> int:
    """How many of the first headings are no units, but the list's name and the size of its battle."""
    count = 0
    for at, block in enumerate(blocks[:_MOST_TITLES]):
        if block.has_details and not any(_BATTLE_SIZE.fullmatch(each.name) for each in blocks[at + 1 : _MOST_TITLES]):
            break
        is_size = _BATTLE_SIZE.fullmatch(block.name) or (block.points and block.points % _SIZE_STEP == 0)
        others = sum(each.points for each in blocks[at + 1 :])
        is_total = block.points >= min(others, 2 * _SIZE_STEP) > 0 and (len(blocks) > 2 or block.points == others)
        is_above_roster = any(line.text.startswith("# ++") for line in block.lines)  # in New Recruit's own form
        if is_size or is_above_roster or (at == 0 and is_total):
            count = at + 1
    return count
