from collections import Counter
from fractions import Fraction as F  # noqa: N817

import pytest

from pi_app.tables.source import TableSource
from rules.games.ancients.sequence import RollScenario
from rules.games.registry import GAMES
from rules.play.engine.match import Match
from rules.play.phases.deployment import zones_of
from rules.table.board import Board
from rules.table.positions import standing_at
from tests.games.ancients.tables import field, moving, started
from tests.support.battles import Battle
from tests.support.odds import chances
from tests.support.tables import block

GAME = GAMES["ancients"]


def event(number, layout=None, **options):
    """A battle in which Red has just rolled this event."""
    return started(layout or field(), **options).roll(6, (number // 2, number - number // 2))


def test_a3_rolled_armies_and_the_warning_for_others():
    romans, britons = (GAME.rolled_armies()[name] for name in ("Romans", "Britons"))
    assert Counter(unit["type"] for unit in romans[0]) == {"legionaries": 3, "archers": 2, "auxiliary_cavalry": 1}
    assert Counter(unit["type"] for unit in britons[4]) == {"warband": 4, "archers": 1, "skirmishers": 1}
    assert [len(army) for army in romans] == [6] * 6
    assert "usually has six units" in Battle(field(), "ancients").warnings
    assert GAME.muster(TableSource.example("ancients").table(), "red") == ""


@pytest.mark.parametrize(("dice", "scenario"), [((5, 5), 29), ((2, 6), 12), ((6, 4, 6), 24)])
def test_a4_the_scenario_roll(dice, scenario):
    assert Battle(field(), "ancients", roll_scenario=True).roll(*dice).rules_state.scenario == scenario


def test_a4_each_scenario_is_as_likely():
    battle = Battle(field(), "ancients", roll_scenario=True)
    found = chances(
        battle, lambda state: state.rules_state.scenario, lambda state: RollScenario(again=True) in state.stack
    )
    given_one = {number: chance / (1 - found[0]) for number, chance in found.items() if number}
    assert given_one == dict.fromkeys(range(1, 31), F(1, 30))


def test_a4_and_a5_red_starts_and_after_15_turns_the_most_eliminated_wins():
    battle = moving(field()).set("removed:B", 1).play_out(face=1)
    assert [event.side for event in battle.events if event.kind == "stage"] == ["red", "blue"] * 15
    assert battle.state.outcome.reason == "Red wins, having eliminated 1 unit to 0."
    assert moving(field(), turns=1).play_out(face=1).state.outcome.winner is None


def test_a4_a_side_with_no_units_loses_at_once():
    assert moving(field()).set("removed:A", 1).set("removed:Y", 1).state.outcome.winner == "blue"


def test_a4_the_players_judge_their_own_victory_condition():
    battle = moving(field(), victory="Hold the bridge", first="britons").pick("won")
    assert (battle.question.detail, battle.pick("side:blue").state.outcome.winner) == ("Hold the bridge", "blue")


def test_a4_a_campaign_links_three_games_without_repeating_a_scenario():
    options = {"campaign": True, "turns": 1}
    for dice, winner in (((5, 5), "red"), ((5, 5, 2, 6), "blue"), ((4, 6), "red")):
        battle = (
            Battle(field(), "ancients", **options).roll(*dice).play_until("ask-who-won", face=1).pick(f"side:{winner}")
        )
        earlier, options = options.get("earlier"), options | GAME.sequel(battle.state)
    assert earlier == "29 romans, 12 britons"
    assert battle.state.outcome.reason.endswith("Red takes the campaign: Red 2, Blue 1.")


def test_a19_the_chances_of_events():
    def rolls_for_which(state):
        return state.question.type == "roll-for-event" and state.question.dice.count == 2

    assert chances(started(field()), rolls_for_which, rolls_for_which)[True] == F(11, 36)
    mine = chances(
        started(field()), rolls_for_which, lambda state: rolls_for_which(state) or state.question.side != "red"
    )[True]
    effects = [event(n).log for n in range(2, 13)]

    def chance(words):
        return mine * sum(F(6 - abs(n - 7), 36) for n, log in enumerate(effects, 2) if words in log)

    assert (mine, chance("an enemy unit"), chance("rain"), chance("arrive")) == (F(1, 6), F(1, 36), F(1, 108), F(1, 18))


def test_a19_event_2_holds_random_units_without_repeats():
    battle = event(2, field().tray("C", "red", (30, 6), "archers")).roll(4, 6, 1, 1)
    assert battle.rules_state.halted == ("C", "A")
    assert "held by an event" in battle.move("A", (18, 8)).warnings


def test_a20_event_3_takes_all_if_too_few_qualify():
    assert event(3, field(a=("archers", (18, 6)))).roll(6).rules_state.out_of_missiles == ("A",)


@pytest.mark.parametrize(("number", "victim"), [(4, "A"), (7, "B")])
def test_a20_event_hits_allow_no_save_and_eliminate_at_once(number, victim):
    battle = event(number, event_targets="chosen").set(f"hits:{victim}", 10).pick(victim).roll(5)
    assert (battle.row(victim), battle.asked) == ("eliminated", ("roll-for-event", "blue"))


def test_a20_event_5_gives_two_moves_and_only_the_second_may_charge():
    battle = event(5, field(b=("warband", (18, 13)))).pick("A").roll(1)
    assert "only its second move may" in battle.move("A", (18, 11)).warnings
    assert battle.move("A", (18, 8)).pick("done").move("A", (18, 11)).warnings == ""


def test_a20_event_6_rolls_for_each_unit_down_to_nothing():
    assert event(6).set("hits:A", 5).set("hits:Y", 1).roll(3, 4, 6).rules_state.hits == {"A": 3, "Y": 0}


@pytest.mark.parametrize(("number", "kind"), [(8, "legionaries"), (9, "light cavalry"), (10, "skirmishers")])
def test_a20_reinforcements_take_a_spare_tag_and_arrive_beside_terrain_in_their_own_half(number, kind):
    layout = field(block("town", 26, 8, 30, 12), block("wood", 2, 26, 6, 30))
    layout.tray("S", "red", (0, 0), "spare").tray("T", "red", (0, 0), "spare").lift("S").lift("T")
    battle = event(number, layout).pick("T")
    assert 'within 1" of town' in battle.move("T", (28, 3), heading=90.0).warnings
    assert battle.move("T", (28, 6.5)).pick("done").roll(1).row("T").startswith(f"{kind}, 0 hits, may move")


def test_a20_with_no_terrain_they_come_from_the_home_edge():
    assert "your home edge" in event(9, field().tray("S", "red", (0, 0), "spare").lift("S")).question.detail


def test_spare_trays_are_added_to_an_army_that_has_none():
    assert [unit["tags"] for unit in GAME.spare_units(field().table) if unit["side"] == "red"] == [
        [66],
        [67],
        [68],
        [69],
    ]
    assert GAME.spare_units(TableSource.example("ancients").table()) == []


@pytest.mark.parametrize(("option", "bonus"), [("replace", 2), ("stack", 3)])
def test_a20_rain_and_an_inspired_general(option, bonus):
    battle = event(12, field(b=("warband", (18, 8))), inspired=option).roll(6, (5, 6)).set("generals:A", 1).pick("done")
    assert (f"+ {bonus} General" in battle.question.detail, battle.rules_state.rain) == (True, True)


def test_a1_the_ready_made_trays_start_in_their_zones():
    match = Match(GAMES["ancients"], TableSource.example("ancients").table())
    board = Board(match.table, standing_at(match.game.lay_out(match.table)))
    zones = zones_of(board, 6)
    assert [zones[unit.side].contains(board.models(unit)[0].core) for unit in board.units] == [True] * 12


@pytest.mark.parametrize(
    ("places", "meanings"),
    [
        ("ab", "1–3: a. 4–6: b."),
        ("abcd", "1: a. 2: b. 3: c. 4: d. 5–6: roll again."),
        (
            "abcdefg",
            "Read the dice in order, as digits. 11–15: a. 16–24: b. 25–33: c. 34–42: d. 43–51: e. 52–56: f. "
            "61–65: g. 66: roll again.",
        ),
    ],
)
def test_a20_the_roll_for_where_they_arrive_says_what_each_face_means(places, meanings):
    hills = [block("hill", 6 + 4 * n, 12, 8 + 4 * n, 14, 0.5, name) for n, name in enumerate(places)]
    battle = started(field(*hills).tray("S", "red", (30, 3), "spare").lift("S")).roll(6, (4, 4))
    assert (battle.asks, battle.question.detail) == ("Where they arrive", meanings)
