"""Small Card Skirmish tables. A is Red's and B is Blue's, and bases are 1" across."""

from rules.games.skirmish.options import GOALS
from rules.games.skirmish.weapons import WEAPONS
from tests.support.battles import Battle
from tests.support.tables import Layout


def patrol(*terrain, a=((18, 6),), b=((18, 16),), weapons="Bolter", goals=(), own=(), **theirs):
    lists = {"goals": tuple(map(GOALS.parse, goals)), "weapons": tuple(map(WEAPONS.parse, own))}
    layout = Layout(*terrain, size=(36.0, 36.0), lists=lists)
    return layout.unit("A", "red", *a, weapons=weapons).unit("B", "blue", *b, **theirs)


def moving(layout, red="9♥", **options):
    """A battle in which Red has the initiative, with 9 points."""
    return Battle(layout, "skirmish", **options).pick("start").draw(red, "A♣")


def aiming(layout, **options):
    return moving(layout, **options).pick("done", "A #1", override=True)


def firing(layout, **options):
    return aiming(layout, **options).pick("B #1")


def states(battle, *models):
    return [battle.row(model) if battle.row(model) in ("down", "dead") else "up" for model in models]
