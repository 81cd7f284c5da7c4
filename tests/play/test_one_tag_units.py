from dataclasses import replace

from pi_app.tables.source import TableSource
from tests.games.simple.tables import aiming, duel


def test_a_footprint_stands_for_the_whole_unit():
    unit = (
        '{ name = "M", side = "r", tags = [20], footprint = "6x3in rect", count = 20, height = "1in", mount = "tab" }'
    )
    mob = TableSource(f'table = {{ size = "3x2ft" }}\nunits = [{unit}]', "mob.toml").table().units[0]
    assert (mob.approximate, mob.strength, [model.base.width for model in mob.models]) == (True, 20, [6])


def test_only_rulings_about_such_a_unit_are_marked_as_approximate():
    layout = duel().unit("C", "blue", (5, 40), base="6x3in rect")
    layout.units[-1] = replace(layout.units[-1], approximate=True)
    assert [aiming(layout).pick(target).question.approximate for target in "BC"] == [False, True]
    assert [event.approximate for event in aiming(layout).pick("C").roll(1).events if "Miss" in event.text] == [True]
