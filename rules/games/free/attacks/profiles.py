"""The stats of an attack's weapon, attacker and target, as their lists or the players gave them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeVar

from rules.games.free.absences import living, whereabouts
from rules.games.free.attacks.plan import Victim
from rules.games.free.order.actors import survivors
from rules.games.free.state import FreeView
from rules.table.description import Model, Unit
from rules.table.lengths import parse_length
from rules.table.rule_set.amounts import Amount, is_nothing, read_amount, read_number
from rules.table.rule_set.attack import stat_named
from rules.table.rule_set.stats import Stat, Weapon
from rules.table.words import plain

Value = TypeVar("Value")
Kind = Literal["score", "number", "penalty", "amount", "damage", "range"]

MELEE, ANY_RANGE, NONE = "Melee", "Any", "None"
NO_SCORE = 99  # what no die can roll


@dataclass(frozen=True)
class Wanted:
    """A stat that an attack uses, under the `key` that it is remembered by, and how it is `written`, if it is."""

    key: str
    owner: str
    name: str
    kind: Kind
    written: str | None

    def key_of(self, stat: str) -> str:
        """The key of another stat with the same owner."""
        return self.key.removesuffix(self.name) + stat


class NotGivenError(Exception):
    """Raised for a stat that nobody has given, or that cannot be read."""

    def __init__(self, wanted: Wanted) -> None:
        self.wanted = wanted


class Profiles:
    """Reads the stats of one attack, and keeps those that it has `used`. The weapon is shown with a `label`.

    Those that the players have `given` outrank the lists'.
    """

    def __init__(self, view: FreeView, unit: Unit, weapon: Weapon, label: str, target: Unit) -> None:
        self.view, self.unit, self.weapon, self.label, self.target = view, unit, weapon, label, target
        self.attack, self.given = view.table.rules.attack, view.rules_state.habits.given
        self.used: dict[str, Wanted] = {}

    def supposing(self, keys: Iterable[str]) -> "Profiles":
        """A copy with any value for these stats. It is good only for finding out which others are lacking."""
        other = Profiles(self.view, self.unit, self.weapon, self.label, self.target)
        other.given = {**self.given, **dict.fromkeys(keys, "1")}
        return other

    @cached_property
    def leaders(self) -> list[Unit]:
        """Those that have joined the target, and are wounded after it."""
        led, *leaders = survivors(self.view, self.target)
        return [each for each in leaders if led.name == self.target.name and not whereabouts(self.view, each)]

    @cached_property
    def target_size(self) -> int:
        """The models that are left in the target, with its leaders."""
        units = (self.target, *self.leaders)
        return sum(len(self._victims(each) if each.approximate else self._models(each)) for each in units)

    def key(self, whose: str, name: str) -> str:
        """What a stat or a tick is remembered by. No name has a line break in it."""
        owners = {"weapon": (self.unit.name, self.weapon.name), "attacker": (self.unit.name,)}
        return "\n".join((*owners.get(whose, (self.target.name,)), name))

    @cached_property
    def range(self) -> float | None:
        """The weapon's range in inches, or `None` in melee."""
        inches = self._read(self.attack.range, "range", _range, float("inf")) if self.attack.range else float("inf")
        return inches or None

    def score(self, source: str, grades: Mapping[str, int]) -> int:
        def read(text: str) -> int | None:
            return NO_SCORE if is_nothing(text) else grades.get(plain(text), read_number(text))

        return self._read(source, "score", read, NO_SCORE)

    def number(self, source: str) -> int:
        return self._read(source, "number", read_number, 0)

    def penalty(self, source: str) -> int:
        """The size of a number that one game writes as -1, and another as AP(1)."""
        return abs(self._read(source, "penalty", lambda text: 0 if is_nothing(text) else read_number(text), 0))

    def amount(self, source: str) -> Amount:
        return self._read(source, "amount", read_amount, Amount(1))

    def damage(self, source: str) -> tuple[Amount, Amount]:
        """A plain hit's and a critical one's, which differ if it is written like 3/4."""
        return self._read(source, "damage", _damage, (Amount(1), Amount(1)))

    def keyword(self, word: str, of_target: bool = False) -> str | None:
        """What follows a keyword among the weapon's or the target's stats, such as the 2 of AP(2), if it is there."""
        stats = self._models(self.target)[-1].stats if of_target else self.weapon.stats
        found = (_find_keyword(word, text) for text in stats.values())
        return next((each[1] or "" for each in found if each), None)

    def kinds_after(self, word: str) -> dict[str, str]:
        """The kinds of target that follow a keyword of the weapon, each with its number, as in Anti-Vehicle 4+."""
        found = (_find_kind(word, item) for text in self.weapon.stats.values() for item in _items(text))
        return {each[1].title(): each[2] or "" for each in found if each}

    def unfollowed_keywords(self) -> list[str]:
        """What the weapon's Keywords stat lists that is neither a stat nor any modifier's keyword."""
        stats = self.view.table.rules.weapon_stats
        known = [each.keyword for each in self.attack.modifiers if each.keyword and each.of != "target"]
        known += [word for each in self.attack.modifiers for word in each.unless]
        versus = [each.keyword for each in self.attack.modifiers if each.keyword and each.versus]
        known += [name for stat in stats for name in (stat.name, *stat.also)]
        written = next((stat.value_in(self.weapon.stats) for stat in stats if plain(stat.name) == "keywords"), None)
        items = [item for item in _items(written or "") if not any(_find_kind(word, item) for word in versus)]
        return [item for item in items if not (is_nothing(item) or any(_find_keyword(word, item) for word in known))]

    def victims(self) -> tuple[Victim, ...]:
        """The models in the order that they are wounded: the target's, and then its leaders'."""
        return tuple(victim for unit in (self.target, *self.leaders) for victim in self._victims(unit))

    def _victims(self, unit: Unit) -> list[Victim]:
        """Any that is hurt, and then from the last."""
        taken, victims = self.view.rules_state.wounds, []
        for model in sorted(self._models(unit), key=lambda model: bool(taken.get(model.id)))[::-1]:
            if not (wounds := int(model.profile.get("wounds") or self.attack.wounds or 0)):
                wounds = self._taken(self._wanted(f"{unit.name}\nWounds", "number", None), _above_zero)
            # One tag may stand for a whole unit.
            left = max(wounds * (unit.strength if unit.approximate else 1) - taken.get(model.id, 0), 1)
            victims += [Victim(model.id, each) for each in (left % wounds, *[wounds] * (left // wounds)) if each]
        return victims

    def _models(self, unit: Unit) -> list[Model]:
        alive = living(self.view, unit)
        return [model for model in unit.models if model.id in alive]

    def _read(self, source: str, kind: Kind, read: Callable[[str], Value | None], if_optional: Value) -> Value:
        if not (named := stat_named(source)):
            return if_optional if (value := read(source)) is None else value
        whose, rules = named[0], self.view.table.rules
        declared = rules.weapon_stats if whose == "weapon" else rules.stats
        stat = next(each for each in declared if plain(each.name) == plain(named[1]))
        written = self._of_weapon(stat, kind) if whose == "weapon" else self._of_unit(stat, whose)
        wanted = self._wanted(self.key(whose, stat.name), kind, written)
        optional = {(whose, plain(name)) for whose, name in filter(None, map(stat_named, self.attack.optional))}
        if wanted.written is None and (whose, plain(stat.name)) in optional:
            return if_optional
        return self._taken(wanted, read)

    def _wanted(self, key: str, kind: Kind, written: str | None) -> Wanted:
        owner, name = key.split("\n")[-2:]
        self.used[key] = Wanted(key, owner, name, kind, self.given.get(key, written))
        return self.used[key]

    def _taken(self, wanted: Wanted, read: Callable[[str], Value | None]) -> Value:
        if wanted.written is None or (value := read(wanted.written)) is None:
            raise NotGivenError(wanted)
        return value

    def _of_unit(self, stat: Stat, whose: str) -> str | None:
        """What most of a unit's living models have."""
        models = self._models(self.target if whose == "target" else self.unit)
        return _commonest([stat.value_in(model.stats) for model in models])

    def _of_weapon(self, stat: Stat, kind: Kind) -> str | None:
        """A weapon's stat. Older lists leave its skill, and in melee its attacks and strength, to whoever wields it."""
        written = stat.value_in(self.weapon.stats)
        if written is None:
            written = next(filter(None, map(self.keyword, (stat.name, *stat.also))), None)
        if kind == "score":
            return written or self._of_unit(stat, "attacker")
        if kind in ("amount", "number") and not self.range:
            own = self._of_unit(stat, "attacker")
            if kind == "amount":
                return written if written and not plain(written).startswith("melee") else own
            return _by_wielder(written, own)
        return written


def _items(text: str) -> list[str]:
    return list(filter(None, (item.strip(" .") for item in re.split(r"[,;\[\]]", text))))


def _spelt(word: str) -> str:
    return r"[\s-]*".join(map(re.escape, re.split(r"[\s-]+", word)))


def _find_kind(word: str, item: str) -> re.Match[str] | None:
    return re.fullmatch(rf"{_spelt(word)}[\s‑–-]+([^\d(]*[^\d(\s])\s*\(?(\d{{1,2}})?\+?\)?", item, re.IGNORECASE)


def _find_keyword(word: str, text: str) -> re.Match[str] | None:
    pattern = rf"(?:^|[,;\[])\s*{_spelt(word)}\s*\(?\s*(\d*d\d+(?:\+\d+)?|\d{{1,3}})?[+\"”]?\)?\s*(?:$|[,;\]])"
    return re.search(pattern, text, re.IGNORECASE)


def _commonest(values: Sequence[str | None]) -> str | None:
    return next((value for value, _ in Counter(filter(None, values)).most_common(1)), None)


def _by_wielder(written: str | None, wielders: str | None) -> str | None:
    """A strength that may be written as User, +1 or x2."""
    if not (found := re.fullmatch(r"user|(?:user)?([+x])(\d{1,2})", plain(written or ""))):
        return written
    if (own := read_number(wielders or "")) is None:
        return None
    return str(own + int(found[2]) if found[1] == "+" else own * int(found[2] or 1))


def _above_zero(text: str) -> int | None:
    return read_number(text) or None


def _range(text: str) -> float | None:
    """Inches, with 0 for melee. Of a span such as 12"-60", it is the far end."""
    if plain(text) == plain(MELEE) or is_nothing(text):
        return 0.0
    if plain(text) in (plain(ANY_RANGE), "unlimited"):
        return float("inf")
    far = re.split(r"(?<=.)[-–]", text)[-1].strip()
    with suppress(ValueError):
        return abs(parse_length(f"{far}in" if far.isdecimal() else far))
    return None


def _damage(text: str) -> tuple[Amount, Amount] | None:
    plain_hit, _, critical = text.partition("/")
    first, second = read_amount(plain_hit), read_amount(critical or plain_hit)
    return (first, second) if first and second else None
