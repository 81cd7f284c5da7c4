"""Which lines under a unit's heading are its models, and which are what they carry.

Both are written "4x Name". A model is the one with lines nested under it. Pasting often loses the nesting, and then
the bullets tell, or at worst the names.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from pi_app.importers.pasted.lines import Line, merged, split_count, split_items
from pi_app.importers.roster import ModelGroup, RosterUnit, RosterWeapon, is_plural, named, short_name

_HOLLOW_BULLETS = ("◦", "○", "▫", "o")
_WITH = re.compile(r"(\d{1,4}) with (?=\S)")
_NO_WEAPON = re.compile(r"warlord$|enhancements?\b|.* upgrade$", re.IGNORECASE)
_SQUAD_LEADERS = {"sergeant", "champion", "leader", "superior", "exarch", "nob"}
_RANKS = {*_SQUAD_LEADERS, "alpha", "prime", "commander", "captain", "ancient"}
_MOST_ON_ONE_MODEL = 4  # of one weapon, on all but the very largest
_NESTING_LOST = "The list has lost its indentation, so models were told from weapons by their names. Check each count."


@dataclass
class Block:
    """A unit's heading, with the `count` before its name and the `gear` after a colon, and the lines below it.

    New Recruit's own form `lists_only_models` there.
    """

    name: str
    points: int
    count: int | None
    gear: str | None
    lists_only_models: bool = False
    lines: list[Line] = field(default_factory=list)

    @property
    def has_details(self) -> bool:
        counted_lines = any(split_count(line.text)[0] or _WITH.match(line.text) for line in self.lines)
        return self.count is not None or self.gear is not None or counted_lines


@dataclass(eq=False)
class _Entry:
    """A line such as "4x Name". Its `gear` follows a colon, or stands below it as "4 with ..."."""

    line: Line
    count: int
    name: str
    gear: list[str]


def units_of(blocks: list[Block]) -> tuple[list[RosterUnit], list[str]]:
    """The units under these headings, and what to check."""
    bodies = [_entries(block) for block in blocks]
    is_nested = any(_parents(body) for body in bodies)
    has_runs = any(a.line.bullet and not b.line.bullet for body in bodies for a, b in pairwise(body))
    has_counts = any(block.count is not None for block in blocks)
    has_squads = any(_by_names(block, body) for block, body in zip(blocks, bodies, strict=True))
    units, to_check = [], []
    for block, body in zip(blocks, bodies, strict=True):
        is_guess = False
        if block.count is not None:
            models = _adding_up_to(block.count, block, body)
        elif block.lists_only_models and block.gear is not None:
            models = _outermost(body)
        elif is_nested or has_counts:
            models = _by_nesting(block, body)
            # Several of something with nothing under it, beside models, may be either.
            is_guess = bool(models) and any(entry.count > 1 for entry in set(_outermost(body)) - set(models))
        elif has_runs:
            models = _by_runs(block, body)
            # With a bullet on every line it may be in another style, so the names must agree.
            is_guess = all(entry.line.bullet for entry in body) and not set(_by_names(block, body)) <= set(models)
            is_guess |= any(short_name(entry.name).rpartition(" ")[2].islower() for entry in models)
        elif not has_squads:
            models = []
        else:
            models = _by_names(block, body)
            may_be_squad = bool(models) or is_plural(block.name) or any(entry.count > 2 for entry in body)
            may_be_squad |= len({entry.name for entry in body}) < len(body)  # as two models with the same weapon have
            is_guess = may_be_squad and len(models) < len(body)
            to_check += [_NESTING_LOST] if len(body) > max(1, len(models)) else []
        unit = _unit(block, body, models)
        is_guess |= block.count is None and unit.models == 1 and _may_be_more(block, body, models)
        unit.count_unknown |= is_guess or not (block.has_details or has_counts or any(bodies))
        units.append(unit)
    return units, to_check


def _may_be_more(block: Block, body: list[_Entry], models: list[_Entry]) -> bool:
    """Whether a unit that reads as one model shows signs of a squad, whose lines were cut short or misread."""
    has_only_leader = any(not _SQUAD_LEADERS.isdisjoint(_nouns(entry.name)[-1:]) for entry in models or body)
    has_troops = any(entry.count > 2 for entry in _parents(body))
    has_many = any(entry.count > _MOST_ON_ONE_MODEL for entry in body)
    return has_troops or has_many or (is_plural(block.name) and (has_only_leader or not (body or block.gear)))


def _entries(block: Block) -> list[_Entry]:
    entries: list[_Entry] = []
    margin = None  # of a model whose builder leaves out "1x", from it and from its gear
    for line, following in pairwise([*block.lines, Line("")]):
        count, text = split_count(line.text)
        is_parent = line.bullet and following.bullet and following.column > line.column
        if margin is not None and line.column <= margin:
            margin = None
        if not count and line.bullet and ":" not in text and not _NO_WEAPON.match(text):
            margin = line.column if is_parent and margin is None else margin
            count = None if margin is None else 1
        if count:
            name, _, gear = text.partition(":")
            entries.append(_Entry(line, count, _without_cost(name), [gear] if gear.strip() else []))
        elif _WITH.match(text) and entries and (block.count or 0) != 1:
            entries[-1].gear.append(text)
        elif _WITH.match(text):
            entries.append(_Entry(line, 0, "", [text]))
    return entries


def _without_cost(name: str) -> str:
    return re.sub(r"[(\[]\+?\d{1,6} ?[a-zA-Z]{2,6}[)\]]", "", name).strip()


def _outermost(body: list[_Entry]) -> list[_Entry]:
    solid = [entry for entry in body if entry.count and entry.line.bullet not in _HOLLOW_BULLETS]
    solid = [entry for entry in solid if entry.line.bullet] or solid
    margin = min((entry.line.column for entry in solid), default=0)
    return [entry for entry in solid if entry.line.column == margin]


def _parents(body: list[_Entry]) -> list[_Entry]:
    """The outermost entries that have gear of their own."""
    outermost = set(_outermost(body))
    # An inner line with no bullet, under one with a bullet, only carries on that one's list.
    nesting = {a for a, b in pairwise(body) if b not in outermost and (b.line.bullet or not a.line.bullet)}
    return [entry for entry in body if entry in outermost and (entry.gear or entry in nesting)]


def _by_nesting(block: Block, body: list[_Entry]) -> list[_Entry]:
    outermost, parents = _outermost(body), set(_parents(body))
    alike = {entry for entry in outermost if _is_named_after(block, entry)}
    if not (alike or is_plural(block.name)) and len(outermost) >= 2 * len(parents):
        return []  # one model, whose drones have guns of their own
    # A model that carries nothing has nothing under it.
    bare = {entry for entry in outermost if (entry in alike and entry.count > 1) or " w/" in entry.name}
    bare |= {entry for entry in outermost if (parents or bare) and _has_rank(entry)}
    return [entry for entry in outermost if entry in parents or entry in bare]


def _adding_up_to(count: int, block: Block, body: list[_Entry]) -> list[_Entry]:
    """The entries that make up the count in a heading, if any do."""
    readings = (_by_nesting(block, body), _outermost(body), _by_names(block, body)) if count > 1 else ()
    return next((models for models in readings if sum(model.count for model in models) == count), [])


def _by_runs(block: Block, body: list[_Entry]) -> list[_Entry]:
    """In some versions of the app a model has a bullet, and so has the first line of its gear, but no other."""
    models: list[_Entry] = []
    for first, second in reversed(list(pairwise(body))):
        if first.line.bullet and second.line.bullet and not (models and models[-1] is second):
            models.append(first)
    return models[::-1] or _by_nesting(block, body)


def _by_names(block: Block, body: list[_Entry]) -> list[_Entry]:
    likely = {entry for entry in body if _is_named_after(block, entry) or _has_rank(entry)}
    if is_plural(block.name):  # a "Siege Pilot" is of the "Siege Walkers", but "Siege claws" are not
        kin = {entry for entry in body if entry.name.startswith(block.name.partition(" ")[0] + " ")}
        is_short = sum(entry.count for entry in likely) < 2
        likely |= {entry for entry in kin if entry.name.istitle() and is_short}
        likely |= {body[0]} if likely and body[0].name.istitle() else set()
    if sum(entry.count for entry in likely) < 2:
        return []
    return [entry for entry in body if entry.count and (entry in likely or entry is body[0])]


def _nouns(name: str) -> list[str]:
    """A name's words, up to any "with" or "on", roughly in the singular."""
    words = short_name(name).casefold().split()
    return [re.sub(r"(?:ies|ves|es|[szeyf])$", "", word) if word not in _RANKS else word for word in words]


def _has_rank(entry: _Entry) -> bool:
    return not _RANKS.isdisjoint(_nouns(entry.name)[-1:])


def _is_named_after(block: Block, entry: _Entry) -> bool:
    """Whether this is a "Scout" of a "Scout Squad". A "Scout rifle" is not."""
    return not set(_nouns(entry.name)[-1:]).isdisjoint(_nouns(block.name))


def _unit(block: Block, body: list[_Entry], models: list[_Entry]) -> RosterUnit:
    counts: dict[str, int] = {}
    for model in models:
        # Models that differ only in their weapons stand on the same base.
        kind = named(re.split(r" w/| \(", model.name, maxsplit=1)[0])
        counts[kind] = counts.get(kind, 0) + model.count
    chosen = set(models)
    weapons = list(_gear(block.gear or "", 1))
    for entry in body:
        if entry not in chosen:
            weapons.append(RosterWeapon(entry.name, entry.count))
        weapons += [weapon for gear in entry.gear for weapon in _gear(gear, entry.count)]
    guess = None if models or block.count else _count_from_gear(block.name, weapons)
    counts = counts or {block.name: block.count or guess or 1}
    kinds = [ModelGroup(name, count) for name, count in counts.items()]
    return RosterUnit(block.name, kinds, block.points, merged(weapons), count_unknown=guess is not None)


def _gear(text: str, carriers: int) -> Iterator[RosterWeapon]:
    """The weapons in "Knife, 2x Pistol", which each of the `carriers` has, or in "3 with Knife, 1 with Axe"."""
    for item in split_items(text):
        if shared := _WITH.match(item):
            carriers, item = int(shared[1]), item[shared.end() :]
        count, name = split_count(item)
        if not _NO_WEAPON.match(name):
            yield RosterWeapon(_without_cost(name), carriers * (count or 1))


def _count_from_gear(name: str, weapons: list[RosterWeapon]) -> int | None:
    """A guess at the size of a squad whose weapons are listed but whose models are not, as the first app did."""
    counts = [weapon.count or 1 for weapon in weapons] or [1]
    return max(counts) if is_plural(name) and (min(counts) > 1 or max(counts) > 4) else None
