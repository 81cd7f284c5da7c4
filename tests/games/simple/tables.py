"""Small Simple Wargame tables, and short cuts through a turn. A is Red's and B is Blue's; bases are 1" across."""

from tests.support.battles import Battle
from tests.support.tables import Layout


def duel(*terrain, a=((24, 10),), b=((24, 30),), error=0.0, ours=None, **theirs):
    theirs = {"heading": 270.0, **theirs}
    return Layout(*terrain, error=error).unit("A", "red", *a, **(ours or {})).unit("B", "blue", *b, **theirs)


def moving(layout, hits=None, **options):
    """At Red's first Movement."""
    battle = Battle(layout, **options)
    for unit, count in (hits or {}).items():
        battle.set(f"hits:{unit}", count)
    return battle.pick("Start").roll(6, 1)


def skip_to(battle, asked=None):
    """Do nothing, until this is asked or the game ends."""
    while not battle.play.outcome and not (asked and asked in battle.asks):
        if battle.question.dice:
            battle.roll((6,) * battle.question.dice.count)
        else:
            battle.pick(battle.question.legal[-1].label)
    assert not (asked and battle.play.outcome)
    return battle


def aiming(layout, hits=None, **options):
    """A has been chosen to shoot."""
    return skip_to(moving(layout, hits, **options), "Red: who shoots").pick("A", override=True)


def needs(layout, hits=None, **options):
    return aiming(layout, hits, **options).pick("B").question.dice.needs


def fighting(layout=None, hits=None, **options):
    """At the first clash."""
    return skip_to(moving(layout or duel(b=[(24, 11)]), hits, **options), "A fights B")
