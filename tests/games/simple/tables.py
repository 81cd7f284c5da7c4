"""Small Simple Wargame tables, and short cuts through a turn. A is Red's and B is Blue's; bases are 1" across."""

from tests.support.battles import Battle
from tests.support.tables import Layout


def duel(*terrain, a=((24, 10),), b=((24, 30),), error=0.0, ours=None, **theirs):
    theirs = {"heading": 270.0, **theirs}
    return Layout(*terrain, error=error).unit("A", "red", *a, **(ours or {})).unit("B", "blue", *b, **theirs)


def moving(layout, hits=None, **options):
    """A battle at Red's first Movement."""
    battle = Battle(layout, **options)
    for unit, count in (hits or {}).items():
        battle.set(f"hits:{unit}", count)
    return battle.pick("start").roll(6, 1)


def aiming(layout, hits=None, **options):
    """A battle in which A has been chosen to shoot."""
    return moving(layout, hits, **options).play_until("choose-shooter", "red").pick("A", override=True)


def needs(layout, hits=None, **options):
    return aiming(layout, hits, **options).pick("B").question.dice.needs


def fighting(layout=None, hits=None, **options):
    """A battle at its first clash."""
    return moving(layout or duel(b=[(24, 11)]), hits, **options).play_until("roll-clash")
