"""An army list as read, and the units of a table file that it becomes."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field

from pi_app.tables.forms import Form
from pi_app.tables.tagging import Tagging, with_models, with_tagging
from rules.table.bases import parse_base
from rules.table.errors import TablesightError
from rules.table.rule_set.stats import MOST_STATS
from rules.table.sections import LONGEST_NAME, MOST_TAGS, MOST_WEAPONS
from rules.table.words import tidy

MOST_COPIES = 999  # of one weapon in a unit
_MOST_NAMED = 8  # in one note
_GROUPS = {"squad", "team", "mob", "pack", "brood", "squadron"}
_AFTERTHOUGHT = re.compile(r" (?:with |w/|on |in |[(\[])", re.IGNORECASE)


@dataclass
class ModelGroup:
    """A unit's models that are alike.

    Their `profile` may also have their base, height and mount. `stats` are as the list wrote them, by name.
    """

    name: str
    count: int
    profile: Form = field(default_factory=dict)
    stats: dict[str, str] = field(default_factory=dict)
    flies: bool = False


@dataclass
class RosterWeapon:
    """A weapon with its stats as the list wrote them. Its unit has `count` of them, or else one for each model."""

    name: str
    count: int | None = None
    stats: dict[str, str] = field(default_factory=dict)


@dataclass
class RosterUnit:
    """One unit of an army list. With `count_unknown`, the list does not say how many models it has."""

    name: str
    kinds: list[ModelGroup]
    points: float = 0
    weapons: list[RosterWeapon] = field(default_factory=list)
    count_unknown: bool = False

    @property
    def models(self) -> int:
        return sum(kind.count for kind in self.kinds)

    @property
    def usual(self) -> ModelGroup:
        """The commonest kind of model, which speaks for the unit."""
        return max(self.kinds, key=lambda kind: kind.count)


@dataclass(frozen=True)
class UnitSummary:
    """A unit's size and cost."""

    name: str
    models: int
    points: float


@dataclass(frozen=True)
class RosterSummary:
    """What was read from an army list, as `tablesight import --json` prints it."""

    name: str
    game: str
    points: float
    units: list[UnitSummary]
    to_check: list[str]


@dataclass
class Roster:
    """An army list as it was read.

    `game` is the one that its profiles are for. `to_check` lists all that was not understood. `spare_points`
    were paid for what has no models, such as an endless spell. `profile_notes` need checking only in its own game,
    and `stat_notes` only in free play.
    """

    name: str
    game: str
    points: float
    squads: list[RosterUnit]
    lists: dict[str, list[Form]] = field(default_factory=dict)
    to_check: list[str] = field(default_factory=list)
    spare_points: float = 0
    profile_notes: list[str] = field(default_factory=list)
    stat_notes: list[str] = field(default_factory=list)

    def checked(self) -> "Roster":
        if not self.squads:
            raise TablesightError("it lists no units. Is it an army list?")
        if sum(squad.models for squad in self.squads) > MOST_TAGS:
            raise TablesightError(f"it has over {MOST_TAGS:,} models, which is the limit.")
        if shortened := list(dict.fromkeys(each for squad in self.squads for each in self._fit_limits(squad))):
            more = f"; and {len(shortened) - _MOST_NAMED} more" if len(shortened) > _MOST_NAMED else ""
            self.stat_notes.append(
                f"A stat holds {LONGEST_NAME} characters, so these are cut short or left out: "
                f"{'; '.join(shortened[:_MOST_NAMED])}{more}."
            )
        self.to_check = list(dict.fromkeys([*self.count_notes(), *self.to_check]))
        return self

    def count_notes(self) -> list[str]:
        """The line of `to_check` that asks for the counts which the list lacks, if it lacks any."""
        units = "; ".join(dict.fromkeys(f"{each.name} ({each.models})" for each in self.squads if each.count_unknown))
        return [f"The list does not count these units' models, so give each count. For now: {units}."] if units else []

    def check_total(self, added: float) -> None:
        """Compare the points that the list states, if it does, with what its parts have `added` up to."""
        if not self.points:
            self.to_check.append("The list gives no total. Check that all of it was copied.")
            self.points = added
        elif self.points != added:
            doubt = " Is a part missing?" if added < self.points else ""
            self.to_check.append(f"The list says {self.points:g} points, but its units add up to {added:g}.{doubt}")

    def _fit_limits(self, squad: RosterUnit) -> list[str]:
        """Cut a unit's stats and weapons down to what a table file holds. Returns the stats that were too long."""
        shortened = []
        if len(squad.weapons) > MOST_WEAPONS:
            self.to_check.append(f"{squad.name} has over {MOST_WEAPONS} weapons, so the rest are left out.")
            del squad.weapons[MOST_WEAPONS:]
        owners: list[ModelGroup | RosterWeapon] = [*squad.kinds, *squad.weapons]
        for owner in owners:
            stats = [(named(name), text) for name, value in owner.stats.items() if (text := _printable(value))]
            if len(stats) > MOST_STATS:
                self.to_check.append(f"{owner.name} has over {MOST_STATS} stats, so the rest are left out.")
            owner.stats = {name: kept for name, text in stats[:MOST_STATS] if (kept := _fitted(text))}
            if cut := [name for name, text in stats[:MOST_STATS] if owner.stats.get(name) != text]:
                shortened += [f"{owner.name} ({', '.join(cut)})"]
        return shortened

    def summary(self) -> RosterSummary:
        units = [UnitSummary(squad.name, squad.models, _plain(squad.points)) for squad in self.squads]
        return RosterSummary(self.name, self.game, _plain(self.points), units, self.to_check)

    def units(self, tags: Iterator[int], game: str, tagging: Tagging = "each") -> list[Form]:
        """The list's units as entries of a table file for this `game`.

        Each kind of model must have its base and height by now. A table keeps points only on units, so the first
        carries the spare ones.
        """
        units, uses, seen = list[Form](), Counter(squad.name.casefold() for squad in self.squads), Counter[str]()
        for squad in self.squads:
            seen[squad.name.casefold()] += 1
            name = f"{squad.name} {seen[squad.name.casefold()]}" if uses[squad.name.casefold()] > 1 else squad.name
            bodies = [(kind, _with_mount(kind.profile)) for kind in squad.kinds]
            usual = _with_mount(squad.usual.profile)
            unit: Form = {"name": name, **usual}
            if game == "crossover":
                unit["points"] = round(squad.points + (0 if units else self.spare_points))
            stats = _shared_stats(squad) if game == "free" else None
            unit["stats"] = stats or {}
            models = [_own(kind, body, usual, stats) for kind, body in bodies for _ in range(kind.count)]
            unit = with_tagging(with_models(unit, models, bare=True), tagging, tags)
            if game == "free":
                unit["weapons"] = [_without_blanks(asdict(weapon)) for weapon in squad.weapons]
            units.append(_without_blanks(unit))
        return units


def _fitted(text: str) -> str:
    """As many of a list's keywords as a stat has room for. A rule's wording that is too long is left out whole."""
    if len(text) <= LONGEST_NAME:
        return text
    return "" if "." in text else text[: LONGEST_NAME + 1].rpartition(",")[0]


def _without_blanks(entry: Form) -> Form:
    return {key: value for key, value in entry.items() if value not in ([], {}, "", None)}


def _shared_stats(squad: RosterUnit) -> dict[str, str]:
    """The commonest kind's stats, less any that another kind lacks, which it would otherwise take from the unit."""
    described = [kind.stats for kind in squad.kinds if kind.stats]
    return {name: value for name, value in squad.usual.stats.items() if all(name in stats for stats in described)}


def _own(kind: ModelGroup, body: Form, usual: Form, unit_stats: Mapping[str, str] | None) -> Form:
    """How a model of this kind differs from its unit's `usual` one. With no `unit_stats`, the game keeps no stats."""
    own = {key: value for key, value in body.items() if usual.get(key) != value}
    if unit_stats is not None and (stats := {k: v for k, v in kind.stats.items() if unit_stats.get(k) != v}):
        own["stats"] = stats
    own |= {key: "none" for key, value in usual.items() if value and isinstance(value, str) and body.get(key) == ""}
    return own | ({"name": kind.name} if own and kind.count == 1 else {})


def _with_mount(body: Form) -> Form:
    """A kind of model with the mount that suits its base, unless its list names one."""
    is_vehicle = "base" in body and parse_base(body["base"]).is_vehicle_sized
    return {"mount": "hull" if is_vehicle else "topper", **body}


def named(text: str | None) -> str:
    """A name made fit for a table file, and for a list with commas."""
    return _printable(text or "")[: LONGEST_NAME - 10].strip() or "Unnamed"


def short_name(name: str) -> str:
    """A name up to any "with" or "on", as "Scout" is of "Scout w/ rifle"."""
    return _AFTERTHOUGHT.split(name, maxsplit=1)[0]


def is_plural(name: str) -> bool:
    """Whether a unit's name speaks of several models, as "Scouts" and "Scout Squad" do."""
    last_word = short_name(name).casefold().rpartition(" ")[2]
    return last_word in _GROUPS or bool(re.search(r"[^sui][sz]$", last_word))


def _printable(text: str) -> str:
    return tidy("".join(c if c.isprintable() else " " for c in text))


def _plain(points: float) -> float:
    return int(points) if points == int(points) else points
