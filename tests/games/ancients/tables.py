"""Small Ancients tables. A is Red's and faces away, B is Blue's and faces near, and trays are 4" wide and 2" deep."""

from tests.support.battles import Battle
from tests.support.tables import Layout


class Field(Layout):
    def tray(self, name, side, at, kind, heading=None, **profile):
        heading = (90.0 if side == "red" else 270.0) if heading is None else heading
        return self.unit(name, side, at, base="4x2in rect", heading=heading, type=kind, **profile)


def field(*terrain, a=("legionaries", (18, 6)), b=("warband", (18, 30)), facing=None, error=0.0):
    """A table on which each General is with a unit that stands well out of the way."""
    layout = (
        Field(*terrain, size=(36.0, 36.0), error=error)
        .tray("A", "red", a[1], a[0])
        .tray("B", "blue", b[1], b[0], facing)
    )
    return layout.tray("Y", "red", (2.5, 1.5), "legionaries", general=True).tray(
        "Z", "blue", (33.5, 34.5), "warband", general=True
    )


def started(layout, **options):
    """A battle at its first roll for events."""
    return Battle(layout, "ancients", **options).pick("start")


def moving(layout, **options):
    return started(layout, **options).roll(1, 1)


def striking(*terrain, a="warband", b="legionaries", facing=270.0, **options):
    """A battle in which A's front touches B, in whichever face `facing` turns to it."""
    y = 12 if facing in (90, 270) else 13
    return moving(field(*terrain, a=(a, (18, 10)), b=(b, (18, y)), facing=facing), **options).play_until(
        "fight", "red", face=1
    )
