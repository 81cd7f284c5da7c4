"""Side goals in play, on a table of 60×44" whose deployment zones run 12" in from the long edges."""

from collections import Counter
from dataclasses import replace

import pytest

from rules.play.chance.dice import seeded
from rules.play.engine.commands import Pick
from rules.play.engine.match import Match
from rules.table.description import Mission, Zone
from rules.table.positions import Position, State
from rules.table.rule_set.goals import Goals
from rules.table.rule_set.rule_set import RuleSet
from tests.support.battles import Battle
from tests.support.tables import Layout

ZONES = (
    Zone("South", ((0, 0), (60, 0), (60, 12), (0, 12)), side="first"),
    Zone("North", ((0, 32), (60, 32), (60, 44), (0, 44)), side="second"),
    Zone("Yard", ((40, 18), (50, 18), (50, 26), (40, 26))),
)
RAID = {"check": "units", "where": "enemy zone"}


def card(*needs, name="Goal", points=4, **keys):
    return {"name": name, "tiers": [{"points": points, "needs": list(needs)}], **keys}


def armies(*cards, red=((5, 5),), blue=((55, 40),), error=0.0, zones=ZONES, rounds=0, **deal):
    """Red's units are R1, R2 and so on, and Blue's B1. Each is a place, or a list of its models' places."""
    goals = Goals.model_validate({"cards": list(cards), **deal})
    layout = Layout(size=(60.0, 44.0), error=error, zones=zones, side_goals=goals, mission=Mission(rounds, points=0))
    for side, units in (("red", red), ("blue", blue)):
        for n, spots in enumerate(units, 1):
            layout.unit(f"{side[0].upper()}{n}", side, *(spots if isinstance(spots, list) else [spots]))
    return layout


def begun(layout):
    return Battle(layout, "free").pick("first:red")


def hand(battle, side="red"):
    return [row.label for row in battle.scene.rows if (row.side, row.group) == (side, "Side goals")]


def test_it_asks_to_score_and_shows_the_units_on_the_map():
    battle = begun(armies(card(RAID | {"count": 2}), red=[(5, 35), [(9, 35), (9, 33)], (20, 20)])).pick("end")
    assert battle.asks == "Two units are wholly in Blue's zone: score 4?"
    assert {mark.piece for mark in battle.question.marks} == {None, "model:R1:1", "model:R2:1", "model:R2:2"}
    assert battle.pick("Score 4").score == {"red": 4, "blue": 0}
    assert (battle.rules_state.ledger[-1].track, battle.asks) == ("side", "Round 1: Blue's turn")


# Bases are an inch across, so each pair lies just either side of its line.
@pytest.mark.parametrize(
    ("need", "met", "unmet"),
    [
        (RAID, [[(5, 32.51), (7, 40)]], [[(5, 32.49), (7, 40)]]),
        (RAID, [(0.3, 43.8)], [(0.3, 20)]),
        (RAID | {"wholly": False}, [[(5, 31.51), (5, 29)]], [[(5, 31.49), (5, 29)]]),
        ({"check": "units", "where": "own zone"}, [(5, 11.49)], [(5, 11.51)]),
        ({"check": "units", "where": "outside own zone"}, [(5, 12.51)], [(5, 12.49)]),
        ({"check": "units", "where": "between zones"}, [(5, 31.49)], [(5, 31.51), (5, 12.49)]),
        ({"check": "units", "names": ["yard"]}, [(40.51, 20)], [(40.49, 20)]),
        ({"check": "units", "where": "centre", "within": "3in"}, [(33.49, 22)], [(33.51, 22)]),
        ({"check": "units", "where": "centre", "within": "3in", "wholly": True}, [(32.49, 22)], [(32.51, 22)]),
        ({"check": "units", "where": "edge"}, [(53.51, 22)], [(53.49, 22)]),
        ({"check": "units", "where": "edge", "away": True}, [(3, 12.51)], [(3, 12.49)]),
        ({"check": "opposite edges"}, [(6.49, 22), (55, 22)], [(6.49, 22), (30, 40)]),
        ({"check": "quarters", "count": 3}, [(5, 5), (55, 5), (5, 22.51)], [(5, 5), (55, 5), (5, 22.49), (9, 9)]),
        ({"check": "quarters", "count": 1, "beyond": "6in"}, [(36.5, 23)], [(36.3, 23)]),
    ],
)
def test_where_our_units_must_be(need, met, unmet):
    asked = [begun(armies(card(need), red=red, deal="refill")).pick("end").question for red in (met, unmet)]
    assert [question.type for question in asked] == ["score-goals", "goals-unmet"]
    assert not asked[0].warnings


@pytest.mark.parametrize(
    ("need", "met", "unmet"),
    [
        ({"check": "no enemy", "where": "own zone"}, [(30, 12.51)], [(30, 12.49)]),
        ({"check": "no enemy", "where": "centre"}, [(30, 28.51)], [(30, 28.49)]),
        ({"check": "more units", "where": "between zones"}, [(30, 20), (30, 32)], [(30, 20), (30, 31)]),
    ],
)
def test_where_the_enemy_may_be(need, met, unmet):
    red = [(5, 20), (9, 20)]
    asked = [begun(armies(card(need), red=red, blue=blue)).pick("end").question.type for blue in (met, unmet)]
    assert asked == ["score-goals", "take-turn"]


@pytest.mark.parametrize(
    ("keys", "asks"),
    [
        ({"where": "own zone"}, "Red holds one objective in Red's zone: score 4?"),
        ({"where": "between zones"}, "Red holds one objective between the zones: score 4?"),
        ({"where": "enemy zone"}, "Red has not met 1 goal"),
        ({"names": ["home", "Ford"]}, "Red holds Home and Ford: score 4?"),
        ({"names": ["Home", "Keep"]}, "Red has not met 1 goal"),
        ({"names": ["Home", "Keep"], "count": 1}, "Red holds one objective among Home and Keep: score 4?"),
        ({"count": 3}, "Red has not met 1 goal"),
    ],
)
def test_objectives_by_name_and_by_where_they_lie(keys, asks):
    layout = armies(card({"check": "objectives"} | keys), red=[(30, 4), (10, 20)], deal="refill")
    layout.objective("Home", 30, 6).objective("Ford", 10, 22).objective("Keep", 30, 38)
    assert begun(layout).pick("end").asks == asks


def test_only_the_best_tier_whose_needs_are_all_met_scores():
    centre, clear = {"check": "units", "where": "centre"}, {"check": "no enemy", "where": "centre"}
    tiered = {"name": "Goal", "tiers": [{"points": 2, "needs": [centre]}, {"points": 5, "needs": [centre, clear]}]}
    battle = begun(armies(tiered, red=[(30, 20)], blue=[(30, 26)]))
    assert battle.row("Goal") == 'would score 2; next, 1 enemy unit within 6" of the centre'
    assert battle.pick("end").question.choices[0].label == "Score 2"
    assert battle.move("B1", (30, 40)).question.choices[0].label == "Score 5"


def test_a_close_call_is_said_only_if_it_matters():
    battle = begun(armies(card(RAID), red=[(5, 32.55), (20, 20)], error=0.1)).pick("end")
    assert (battle.asks[:19], battle.question.warnings) == ("Check at the table.", ("R1 is too close to call.",))
    assert battle.move("R2", (20, 40)).asks == "One unit is wholly in Blue's zone: score 4?"


def test_a_missing_enemy_is_never_taken_to_be_elsewhere():
    battle = begun(armies(card({"check": "no enemy", "where": "own zone"}), blue=[(55, 40), (30, 14)]))
    assert battle.lift("B2").pick("end").question.warnings == ("The camera cannot find B2.",)
    assert battle.pick("account", "dead").asks == "No enemy is in Red's zone: score 4?"


def test_a_unit_with_a_missing_model_is_not_surely_wholly_in():
    battle = begun(armies(card(RAID), red=[[(5, 35), (7, 35)]]))
    del battle.layout.places["model:R1:2"]
    assert battle.look().pick("end").question.warnings == ("The camera cannot find R1 #2.",)


def test_a_hidden_model_counts_where_it_stood_and_that_is_said():
    battle = begun(armies(card(RAID), red=[(5, 35)])).pick("end")
    seen = battle.seen | {"model:R1:1": Position(State.HIDDEN, battle.layout.places["model:R1:1"])}
    state, _ = battle.match.observe(battle.state, seen)
    assert state.question.notes == ("Hidden, and counted where last seen: R1 #1.",)


@pytest.mark.parametrize(("key", "value"), [("counts:R1", 0), ("reserve:R1", 1), ("dead:R1", 1)])
def test_a_unit_that_does_not_count_is_left_out(key, value):
    battle = begun(armies(card(RAID), red=[(5, 35), (5, 5)], deal="refill")).set(key, value)
    assert battle.pick("end").question.type == "goals-unmet"


def test_the_players_may_overrule_either_way():
    battle = begun(armies(card(RAID), red=[(5, 35)], deal="refill"))
    battle.pick("end", "Score nothing", "end", "Score 4 for")
    assert (battle.score, battle.logged("goal-overruled", "points")) == ({"red": 0, "blue": 4}, [0, 4])


def test_a_card_with_no_needs_is_for_the_players_to_judge():
    battle = begun(armies(card(name="Slay", text="Destroy a unit."))).pick("end")
    assert (battle.asks, battle.question.choices[0].label) == ("Has Red done “Slay”: score 4?", "Score nothing")
    assert (battle.pick("Score 4").score["red"], battle.logged("goal-overruled")) == (4, [])


@pytest.mark.parametrize(
    ("need", "why"),
    [(RAID, "The mission gives Blue no deployment zone."), ({"check": "units", "names": "X"}, 'No zone is named "X".')],
)
def test_what_the_table_lacks_is_said(need, why):
    assert begun(armies(card(need), zones=())).pick("end").question.warnings == (why,)


def scored_greedily(battle):
    while battle.question:
        battle.pick(max(battle.question.choices, key=lambda choice: choice.worth).key)
    return [(entry.round, entry.points) for entry in battle.rules_state.ledger if entry.track == "side"]


@pytest.mark.parametrize(
    ("keys", "scores"),
    [
        ({}, [(1, 4), (2, 4), (3, 4)]),
        ({"most": 6}, [(1, 4), (2, 2)]),
        ({"from_round": 3}, [(3, 4)]),
        ({"scored": "any turn", "from_round": 3}, [(3, 4), (3, 4)]),
        ({"scored": "enemy turn", "from_round": 2}, [(2, 4), (3, 4)]),
        ({"scored": "round"}, [(1, 4), (2, 4), (3, 4)]),
        ({"scored": "game"}, [(3, 4)]),
        ({"side": "second"}, []),
    ],
)
def test_when_a_fixed_card_scores_and_how_much_in_all(keys, scores):
    battle = begun(armies(card(RAID, **keys), red=[(5, 35)], rounds=3))
    assert scored_greedily(battle) == scores
    assert battle.state.outcome.score["red"] == sum(points for _, points in scores)


def three_cards(**deal):
    return begun(armies(*(card(RAID, name=name) for name in "ABC"), **deal))


def test_each_side_chooses_its_fixed_cards_once_before_the_first_turn():
    battle = three_cards(hand=2).pick("card:C", "card:A", "card:B", "none", "end", "end")
    assert (hand(battle), hand(battle, "blue"), battle.question.type) == (["C", "A"], ["B"], "take-turn")


def test_a_fixed_card_that_the_mission_loses_is_chosen_afresh_once():
    battle = three_cards(hand=2).pick("card:A", "card:B", "card:B", "card:C")
    battle.match = Match(battle.game, armies(*(card(RAID, name=name) for name in "BCD"), hand=2).table)
    battle.look().pick("end", "card:D", "end")
    assert (hand(battle), hand(battle, "blue"), battle.question.type) == (["B", "D"], ["B", "C"], "take-turn")


def test_a_hand_is_refilled_after_a_discard_until_the_deck_runs_out():
    battle = three_cards(deal="refill", by="players").pick("card:A", "card:B", "end", "Discard “A”", "Discard “B”")
    battle.pick("none", "end")
    assert [choice.label for choice in battle.question.choices] == ["C", "No more"]
    assert (hand(battle.pick("card:C")), len(battle.logged("goals-run-out"))) == (["C"], 1)


def test_the_app_draws_with_no_tap_and_a_card_that_scores_is_spent():
    battle = three_cards(deal="each turn", red=[(5, 35)])
    first = hand(battle)
    assert (len(set(first)), battle.question.type) == (2, "take-turn")
    assert (battle.logged("goal-drawn", "goal"), battle.logged("roll")) == (first, [])
    battle.pick("end", "Score 4", "Score nothing", "end", "done")
    assert hand(battle) == [first[1], *({*"ABC"} - {*first})]


def test_spent_cards_may_be_shuffled_back():
    battle = three_cards(deal="refill", hand=3, reshuffle=True, red=[(5, 35)])
    assert sorted(hand(battle.pick("end", "Score 4", "Score 4", "Score 4", "end", "done"))) == ["A", "B", "C"]


def test_a_card_that_has_scored_its_most_is_not_drawn_again():
    battle = begun(armies(card(RAID, most=4), red=[(5, 35)], deal="refill", reshuffle=True))
    assert hand(battle.pick("end", "Score 4", "end", "done")) == []


def test_discarding_may_be_forbidden():
    choices = three_cards(deal="refill", discard=False, red=[(5, 35)]).pick("end").question.choices
    assert [choice.key.partition(":")[0] for choice in choices] == ["score", "pass"]


def test_an_unmet_card_that_leaves_nothing_to_decide_costs_no_tap():
    battle = begun(armies(card(RAID))).pick("end")
    assert battle.asks == "Round 1: Blue's turn"
    assert "Red has not met “Goal”: 0 of 1 unit wholly in Blue's zone." in battle.log


def test_cards_go_back_when_the_other_side_goes_first_but_chosen_ones_stay():
    battle = three_cards(deal="refill", by="players").pick("card:A", "card:B", "first:blue", "card:C", "none")
    assert (hand(battle), hand(battle, "blue")) == ([], ["C"])
    assert [choice.label for choice in battle.pick("end", "done").question.choices] == ["A", "B", "C", "No more"]
    assert hand(three_cards(hand=1).pick("card:B", "card:A", "first:blue")) == ["B"]


def shuffled(shuffle, **deal):
    battle = Battle(armies(*(card(RAID, name=name) for name in "ABCDE"), **deal), "free")
    battle.state = replace(battle.state, shuffle=shuffle)
    return battle.pick("first:red")


def test_every_card_is_as_likely_to_be_drawn():
    start = Battle(armies(*(card(RAID, name=name) for name in "ABC"), deal="refill", hand=1), "free")
    states = (replace(start.state, shuffle=shuffle) for shuffle in range(300))
    begun = (start.match.apply(state, Pick("first:red"), start.seen, seeded(1))[0] for state in states)
    drawn = Counter(state.rules_state.goals["red"].held for state in begun)
    assert len(drawn) == 3 and all(75 < count < 125 for count in drawn.values())


@pytest.mark.parametrize("shuffle", range(4))
def test_swapping_the_first_player_fishes_for_no_other_cards_even_across_a_reshuffle(shuffle):
    battle = shuffled(shuffle, deal="refill", hand=3, reshuffle=True)
    for _ in range(2):
        drawn = battle.rules_state.goals["red"]
        assert battle.pick("first:blue", "first:red").rules_state.goals["red"] == drawn
        battle.pick("end", "Discard", "Discard", "Discard", "end", "done")
    assert battle.logged("goals-reshuffled")


def test_a_turn_that_is_begun_again_draws_no_more():
    battle = three_cards(deal="each turn", hand=1).pick("first:blue", "first:red")
    assert len(hand(battle)) == 1


def test_the_players_may_put_a_hand_right():
    battle = three_cards(deal="refill", by="players").pick("card:A", "card:B")
    assert hand(battle.set("goal:0:A", 0).set("goal:0:C", 1)) == ["B", "C"]


def under_rules(layout, **rules):
    layout.settings["rules"] = RuleSet.model_validate(rules)
    return begun(layout)


def test_a_unit_whose_condition_stops_it_holding_is_left_out():
    battle = under_rules(armies(card(RAID), red=[(5, 35)]), conditions=[{"name": "Shaken", "holds": False}])
    assert battle.row("Goal") == "would score 4"
    assert battle.set("condition:Shaken:R1", 1).row("Goal") == "0 of 1 unit wholly in Blue's zone"


def test_a_condition_that_a_turn_s_start_ended_is_back_when_the_other_side_goes_first():
    battle = under_rules(armies(), conditions=[{"name": "Pinned", "ends": "own turn", "stacks": True}])
    battle.pick("end").set("condition:Pinned:R1", 2).set("condition:Pinned:B1", 1).pick("end")
    assert battle.rules_state.marked.conditions == {"B1": {"Pinned": 1}}
    assert battle.pick("first:blue").rules_state.marked.conditions == {"R1": {"Pinned": 2}}
    assert battle.pick("first:red").rules_state.marked.conditions == {"B1": {"Pinned": 1}}


def test_a_leader_is_part_of_the_unit_that_it_joins():
    battle = under_rules(armies(card(RAID | {"count": 2}), red=[(5, 35), (7, 35)]), movement={"leaders": True})
    assert battle.row("Goal") == "would score 4"
    assert battle.set("join:R1:R2", 1).row("Goal") == "1 of 2 units wholly in Blue's zone"


def test_a_holder_that_the_players_have_just_settled_is_not_doubted_again():
    layout = armies(card({"check": "objectives"}), red=[(16.55, 22)], error=0.1).objective("Ford", 10, 22)
    layout.settings["mission"] = Mission()
    assert begun(layout).pick("end", "yes").asks == "Red holds one objective: score 4?"


def test_where_units_alternate_both_sides_draw_as_the_round_starts_and_score_as_it_ends():
    layout = armies(card(RAID), red=[(5, 35)], blue=[(55, 5)], deal="refill", reshuffle=True, rounds=2)
    battle = under_rules(layout, order={"by": "units"})
    assert (hand(battle), hand(battle, "blue")) == (["Goal"], ["Goal"])
    assert scored_greedily(battle) == [(1, 4), (1, 4), (2, 4), (2, 4)]
