"""The types of unit, and the armies that can be rolled."""

from dataclasses import dataclass

from rules.play.engine.game import Entry
from rules.table.fields import Field


@dataclass(frozen=True)
class Troop:
    """A2: a type of unit. `shoots` and `strikes` are what is added to the die, or `None` if it cannot."""

    label: str
    move: int
    range: int = 0
    shoots: int | None = None
    strikes: int | None = 0
    save: int | None = None


SPARE = "spare"
TROOPS = {
    "legionaries": Troop("Legionaries", 6, strikes=3, save=4),
    "auxiliaries": Troop("Auxiliaries", 9, strikes=2, save=5),
    "warband": Troop("Warband", 9, strikes=2, save=6),
    "archers": Troop("Archers", 6, 12, 0),
    "skirmishers": Troop("Skirmishers", 9, 12, -2, -2),
    "auxiliary_cavalry": Troop("Auxiliary cavalry", 12, save=5),
    "chariots": Troop("Chariots", 12, 12, -2, save=5),
    "light_cavalry": Troop("Light cavalry", 12, 12, -2, -2),
    "ballista": Troop("Ballista", 6, 24, -2, None),
}
MAIN_INFANTRY = ("legionaries", "auxiliaries", "warband")
LIGHT = ("skirmishers", "light_cavalry")

PROFILE = (
    Field(
        "type",
        "Type",
        "choice",
        "auxiliaries",
        {key: troop.label for key, troop in TROOPS.items()} | {SPARE: "Spare tray, for reinforcements"},
        also={"cavalry": "auxiliary_cavalry", "legionnaires": "legionaries"},
    ),
    Field("general", "Has the General", "switch", False),
    Field("hero", "Has the hero", "switch", False),
)

# A3: main infantry, archers, skirmishers and cavalry, for each face of the die.
ROLLED = ((3, 2, 0, 1), (3, 1, 2, 0), (3, 0, 1, 2), (4, 1, 0, 1), (4, 1, 1, 0), (4, 0, 1, 1))
TRAY: Entry = {"base": "110x55mm rect", "height": "30mm", "mount": "tray"}


def rolled_army(face: int, romans: bool) -> list[Entry]:
    """A3: the army that a face of the die gives.

    The players may change the heavy infantry and the cavalry to any other such type.
    """
    kinds = (
        ("legionaries", "archers", "skirmishers", "auxiliary_cavalry")
        if romans
        else ("warband", "archers", "skirmishers", "chariots")
    )
    units = [(kind, n) for kind, count in zip(kinds, ROLLED[face - 1], strict=True) for n in range(1, count + 1)]
    nation, first_tag = ("Roman", 20) if romans else ("British", 70)
    return [
        {
            "name": f"{nation} {TROOPS[kind].label.lower()} {n}",
            "tags": [tag],
            **TRAY,
            "type": kind,
            "general": tag == first_tag,
        }
        for tag, (kind, n) in enumerate(units, first_tag)
    ]
