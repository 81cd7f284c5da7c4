"""The parts of a BattleScribe roster: selections, their profiles and categories, and a unit's damage table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

_NO_ROW = re.compile(r"unit|model|(melee |ranged )?weapons?")  # another model's or weapon's own profile
_NUMBERED = re.compile(r"(characteristic|variable) \d+")
_IN_FULL = {"m": ("move", "movement"), "move": ("movement",), "a": ("attacks",), "s": ("strength",)}


@dataclass(frozen=True)
class Troop:
    """The models of one selection, apart from the `companions` nested in it."""

    name: str
    count: int
    selection: Element
    profile: Element | None
    companions: Sequence[Element]


def type_of(profile: Element) -> str:
    return (profile.get("typeName") or profile.get("profileTypeName") or "").strip().lower()


def profiles_of(selection: Element, *types: str) -> list[Element]:
    """A selection's own profiles of these `types`, or of any if none is given."""
    return [each for each in selection.findall("profiles/profile") if not types or type_of(each) in types]


def written_values(profile: Element | None) -> dict[str, str]:
    """A profile's values, under their names as the roster spells them."""
    cells = profile.iter("characteristic") if profile is not None else ()
    return {cell.get("name", "").strip(): (cell.text or cell.get("value") or "").strip() for cell in cells}


def values_of(profile: Element | None) -> dict[str, str]:
    """A profile's values, under their names in lower case."""
    return {name.lower(): value for name, value in written_values(profile).items()}


def below(selection: Element, but: Sequence[Element]) -> Iterator[Element]:
    yield selection
    for child in selection.findall("selections/selection"):
        if child not in but:
            yield from below(child, but)


def categories_of(selection: Element, but: Sequence[Element]) -> set[str]:
    """The keywords of a selection and its gear, in lower case. Age of Sigmar once gave Fly as an ability."""
    parts = list(below(selection, but))
    found = {each.get("name", "").strip().lower() for part in parts for each in part.findall("categories/category")}
    return found | ({"fly"} & {each.get("name", "").strip().lower() for part in parts for each in profiles_of(part)})


class DamageTable:
    """The rows in which a unit gives the values that its profiles mark with `*`."""

    def __init__(self, unit: Element) -> None:
        profiles = [each for each in unit.iter("profile") if not _NO_ROW.fullmatch(type_of(each))]
        rows = [(each.get("name", ""), values_of(each)) for each in profiles]
        rows = [(name, row) for name, row in rows if not {"save", "sv", "type"} & row.keys()]
        headings = next((row for _, row in rows if _is_headings(row)), {})
        headed = [
            (
                name,
                {
                    headings[key].lower() if _NUMBERED.fullmatch(key) and key in headings else key: row[key]
                    for key in row
                },
            )
            for name, row in rows
            if not _is_headings(row)
        ]
        self._rows = [row for _, row in sorted(headed, key=lambda each: _damage(*each))]

    def column(self, stat: str, of: str) -> list[str]:
        """The values, undamaged first. A column is headed by the stat, or by the weapon that it is `of`."""
        headings = (stat.lower(), *_IN_FULL.get(stat.lower(), ()), of.lower())
        return [row[key] for row in self._rows for key in headings if row.get(key, "*") != "*"]


def _is_headings(row: dict[str, str]) -> bool:
    """Where a table's columns are only numbered, a row of words says what they hold."""
    cells = [value for key, value in row.items() if _NUMBERED.fullmatch(key)]
    return bool(cells) and not re.search(r"\d", "".join(cells))


def _damage(name: str, row: dict[str, str]) -> int:
    """What puts rows in order, as rosters do not: the wounds that remain or were suffered, or else the row's number."""
    heading, wounds = next((cell for cell in row.items() if re.search("remain|suffer", cell[0])), (name.lower(), name))
    numbers = re.findall(r"\d{1,3}", wounds) or ["0"]
    return int(numbers[-1]) * (-1 if "remain" in heading else 1)
