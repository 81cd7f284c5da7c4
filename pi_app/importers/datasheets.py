"""From BattleScribe's profiles to the crossover's. Whatever is not understood is listed, with what stands in for it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from xml.etree.ElementTree import Element

from pi_app.importers.roster import ModelGroup, Roster, named
from pi_app.tables.forms import Form
from rules.games.crossover.amounts import Amount
from rules.games.crossover.profiles import COMMON
from rules.table.fields import LONGEST_TEXT
from rules.table.words import plain, quoted

_KEYWORDS = ("character", "hero", "fly", "monster", "war machine", "vehicle", "infantry", "psyker", "wizard")
_NOTHING = ("-", "n/a", "–")
_MOST_WEAPONS = 20


@dataclass(frozen=True)
class Troop:
    """The models of one selection, apart from the `companions` nested in it."""

    name: str
    count: int
    selection: Element
    profile: Element | None
    companions: Sequence[Element]


def profiles_of(selection: Element, *types: str) -> list[Element]:
    found = selection.findall("profiles/profile")
    return [each for each in found if (each.get("typeName") or each.get("profileTypeName") or "").lower() in types]


def _values(profile: Element | None) -> dict[str, str]:
    cells = profile.iter("characteristic") if profile is not None else ()
    return {cell.get("name", "").lower(): (cell.text or cell.get("value") or "").strip() for cell in cells}


def _below(selection: Element, but: Sequence[Element]) -> Iterator[Element]:
    yield selection
    for child in selection.findall("selections/selection"):
        if child not in but:
            yield from _below(child, but)


def _categories(selection: Element, but: Sequence[Element]) -> set[str]:
    found = (each for part in _below(selection, but) for each in part.findall("categories/category"))
    return {each.get("name", "").strip().lower() for each in found}


def _count(text: str) -> int:
    return 0 if text.lower() in _NOTHING else int(_matched(r"(\d{1,3})\+?", text))


def _length(text: str) -> str:
    return "0in" if text.lower() in _NOTHING else _matched(r'(\d{1,3}(?:\.\d)?) ?["”]?', text) + "in"


def _amount(text: str) -> str:
    return str(Amount.parse(text))


def _matched(pattern: str, text: str) -> str:
    if not (found := re.fullmatch(pattern, text, re.IGNORECASE)):
        raise ValueError(text)
    return found[1]


class Datasheets:
    """Reads a roster's unit, weapon and power profiles into the crossover game's."""

    def __init__(self, system: str, roster: Roster) -> None:
        self._system, self._roster = system, roster
        self._unit, self._tracks = "", list[dict[str, str]]()
        roster.lists = {"weapons": [], "powers": []}

    def kinds(self, name: str, unit: Element, troops: Sequence[Troop]) -> list[ModelGroup]:
        self._unit, self._tracks = name, [_values(profile) for profile in unit.iter("profile")]
        shared = _categories(unit, [troop.selection for troop in troops])
        models = [
            (troop, self._body(troop) | {"keywords": self._keywords(shared, troop)}, list[str]())
            for troop in troops
            for _ in range(troop.count)
        ]
        # Gear of the unit as a whole goes to all its models, and then each selection's own to its own.
        owners = []
        if all(troop.selection is not unit for troop in troops):
            owners.append((unit, [t.selection for t in troops], models))
        owners += [(t.selection, list(t.companions), [model for model in models if model[0] is t]) for t in troops]
        for selection, but, bearers in owners:
            for part in _below(selection, but):
                self._equip(
                    part, part is selection or self._system == "aos", [(body, gear) for _, body, gear in bearers]
                )
        whole = [(troop.name, body | {"weapons": self._listed(gear)}) for troop, body, gear in models]
        return [ModelGroup(kind, len(list(alike)), body) for (kind, body), alike in groupby(whole)]

    def _keywords(self, shared: set[str], troop: Troop) -> str:
        """A model's keywords: its unit's and its own, but not another model's, such as a drone's Fly."""
        categories = shared | _categories(troop.selection, troop.companions)
        keywords = [word.title() for word in _KEYWORDS if word in categories]
        if "troops" in categories and self._system == "40k":
            keywords.append("Objective Secured")
            note = "Troops are marked Objective Secured. Remove that if the army is not Battle-forged."
            if note not in self._roster.to_check:
                self._roster.to_check.append(note)
        return ", ".join(keywords)

    def _listed(self, names: list[str]) -> str:
        while len(", ".join(names)) > LONGEST_TEXT:
            self._roster.to_check.append(f"{self._unit} has too many weapons to list, so {names.pop()} is left out.")
        return ", ".join(names)

    def _read(
        self, of: str, values: dict[str, str], column: str, parse: Callable[[str], object], stand_in: object
    ) -> object:
        """Read a profile's values. A `*` is looked up in the unit's damage table, whose first row is taken."""
        text = values.get(column, "")
        others = (
            [track[key] for track in self._tracks for key in (column, of.lower()) if key in track]
            if text == "*"
            else []
        )
        for each in (text, *(other for other in others if self._is_track(other, column, of))):
            try:
                value = parse(each)
            except ValueError:
                continue
            if each != text:
                self._roster.to_check.append(
                    f"{of}: {column.title()} changes with damage. It stays {each} until you enter an ability."
                )
            return value
        self._roster.to_check.append(
            f"{of}: {column.title()} is {quoted(text)}. It is {stand_in} until you fill it in."
        )
        return stand_in

    def _is_track(self, text: str, column: str, of: str) -> bool:
        """Whether a profile is a row of a damage table, and not another unit's or weapon's own."""
        rows = [track for track in self._tracks if text in (track.get(column), track.get(of.lower()))]
        return any(not {"save", "type"} & track.keys() for track in rows)

    def _body(self, troop: Troop) -> Form:
        values, sigmar = _values(troop.profile), self._system == "aos"
        values["save"], _, ward = values.get("save", "").partition("/")
        columns = (
            {"wounds": "wounds", "bravery": "leadership"}
            if sigmar
            else {
                "ws": "ws",
                "bs": "bs",
                "s": "strength",
                "t": "toughness",
                "w": "wounds",
                "a": "attacks",
                "ld": "leadership",
            }
        )
        stand_ins = {"ws": 4, "bs": 4, "strength": 3, "toughness": 3, "leadership": 7, "save": 0}
        body = {
            key: self._read(troop.name, values, column, _count, stand_ins.get(key, 1))
            for column, key in (columns | {"save": "save"}).items()
        }
        body["move"] = self._read(troop.name, values, "move" if sigmar else "m", _length, "6in")
        body["invulnerable"] = self._read(troop.name, {"save": ward.rstrip("+")}, "save", _count, 0) if ward else 0
        return {"system": self._system, **body, "casts": 0, "denials": 0, "powers": ""}

    def _equip(self, part: Element, for_each: bool, bearers: list[tuple[Form, list[str]]]) -> None:
        number = int(text) if (text := part.get("number", "1")).isdecimal() and len(text) < 6 else 1
        doubled = 1 + bool(re.match(r"(two|2x?) ", part.get("name", ""), re.IGNORECASE) and self._system == "40k")
        weapons = [name for profile in profiles_of(part, "weapon") if (name := self._weapon(profile))]
        modes = [name for name in weapons if self._type_of(name) != "melee"]
        if len(modes) > 1 and self._system == "40k" and not for_each:
            self._roster.to_check.append(
                f"{self._unit}: {named(part.get('name'))} has several profiles. Only {modes[0]} is given to it."
            )
            weapons = [name for name in weapons if name not in modes[1:]]
        for copy in range(min((len(bearers) if for_each else number) * doubled, _MOST_WEAPONS * len(bearers))):
            bearers[copy % len(bearers)][1].extend(weapons)
        if (
            self._system == "aos"
            and len(bearers) > 1
            and len([w for w in bearers[0][1] if self._type_of(w) == "melee"]) > 1
        ):
            self._roster.to_check.append(
                f"{self._unit}: the list does not say who carries what, so every model has every weapon."
            )
        for profile in profiles_of(part, "psyker", "magic"):
            values = _values(profile)
            values["cast"], _, unbind = values.get("cast/unbind", values.get("cast", "")).partition("/")
            values.setdefault("deny", unbind)
            # A unit of casters casts as one.
            bearers[0][0].update(
                casts=self._read(self._unit, values, "cast", _count, 1),
                denials=self._read(self._unit, values, "deny", _count, 1),
            )
        for profile in profiles_of(part, "psychic power", "spell"):
            if plain(name := _listable(profile)) not in COMMON:
                values = _values(profile)
                value = self._read(name, values, "warp charge" if self._system == "40k" else "casting value", _count, 6)
                known = [
                    *filter(None, bearers[0][0]["powers"].split(", ")),
                    self._add("powers", {"name": name, "value": value}),
                ]
                bearers[0][0]["powers"] = self._listed(list(dict.fromkeys(known)))
                self._roster.to_check.append(
                    "The effects of abilities, and of powers but the three common ones, are yours to enter."
                )

    def _type_of(self, weapon: str) -> str:
        return next(str(entry["type"]) for entry in self._roster.lists["weapons"] if entry["name"] == weapon)

    def _weapon(self, profile: Element) -> str | None:
        name, values = _listable(profile), _values(profile)
        kind = re.fullmatch(
            r"(melee|missile|assault|heavy|rapid fire|pistol|grenade) ?(.*)", values.get("type", "").lower()
        )
        if not kind:
            self._roster.to_check.append(f"{name}: its type is {quoted(values.get('type', ''))}, so it is left out.")
            return None
        entry: Form = {"name": name, "type": kind[1].replace(" ", "_")}
        if values.get("range", "").lower() != "melee":
            entry["range"] = self._read(name, values, "range", _length, "1in" if kind[1] == "melee" else "12in")
        sigmar = self._system == "aos"
        entry["shots"] = self._read(name, values if sigmar else {"attacks": kind[2] or "1"}, "attacks", _amount, "1")
        if sigmar:
            entry |= {key: self._read(name, values, key.replace("_", " "), _count, 4) for key in ("to_hit", "to_wound")}
        else:
            entry["strength"] = self._read(
                name, values, "s", lambda text: _matched(r"(user|[x+]?\d{1,2})", text), "User"
            )
        entry["ap"] = self._read(
            name,
            values,
            "rend" if sigmar else "ap",
            lambda text: "0" if text in _NOTHING else _matched(r"(0|-\d)", text),
            "0",
        )
        return self._add(
            "weapons", entry | {"damage": self._read(name, values, "damage" if sigmar else "d", _amount, "1")}
        )

    def _add(self, key: str, entry: Form) -> str:
        """Add an entry to one of the roster's lists. Two different entries of one name are numbered."""
        entries, name = self._roster.lists[key], entry["name"]
        for number in range(2, len(entries) + 3):
            if not (had := next((each for each in entries if plain(each["name"]) == plain(entry["name"])), None)):
                entries.append(entry)
            if not had or had | {"name": ""} == entry | {"name": ""}:
                return str((had or entry)["name"])
            entry = entry | {"name": f"{name} {number}"}
        raise AssertionError("there are more numbers than entries")


def _listable(profile: Element) -> str:
    return re.sub("[,;]", "", named(profile.get("name")))
