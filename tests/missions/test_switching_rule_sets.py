"""Starting a game with both a rule set and a form."""

import tomllib

import pytest

from tests.support.server import Server

pytestmark = pytest.mark.slow

RAID = """
name = "Raid"
mission.rounds = 2
side_goals.cards = [{ name = "Spread out", tiers = [{ points = 3, needs = [{ check = "quarters", count = 1 }] }] }]
"""


def test_a_rule_set_takes_the_place_of_the_rules_and_side_goals_that_a_form_was_read_with(tmp_path):
    def rules_after(**new):
        demo.ask("/api/games", {"game": "free", "table": "example", **new})
        return tomllib.loads(demo.ask("/api/rule-sets")["open_game"])

    with Server("demo", "--pins", "none", "--data", tmp_path) as demo:
        demo.ask("/api/rule-sets", {"name": "Raid", "text": RAID})
        plain = demo.ask("/api/setup/form?game=free&table=example")["form"]
        raid = demo.ask("/api/setup/form?game=free&table=example&rule_set=saved:Raid")["form"]
        raid["units"][0]["name"] = "Raiders"
        assert rules_after(form=plain, rule_set="saved:Raid") == rules_after(rule_set="saved:Raid")
        assert rules_after(form=raid)["name"] == "Raid"
        assert not {"name", "side_goals"} & rules_after(form=raid, rule_set="").keys()
        other = rules_after(form=raid, rule_set="shipped:one-page")
        assert (other["name"], "side_goals" in other) == ("One page (unofficial)", False)
        assert demo.screen["layout"]["units"][0]["name"] == "Raiders"
