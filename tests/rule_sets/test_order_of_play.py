import random
import tomllib
from dataclasses import replace

import pytest

from rules.games.free import turns
from rules.games.registry import SCHEMAS
from rules.play.chance.dice import seeded
from rules.play.engine.commands import Pick, Roll
from rules.table.description import Mission
from rules.table.rule_set.rule_set import RuleSet
from rules.table.table_file import build_table
from tests.rule_sets.attacking import facing
from tests.rule_sets.tables import table_with
from tests.support.battles import Battle
from tests.support.tables import Layout


def table(mission=None, **rules):
    """Three red units against two blue."""
    layout = Layout(rules=RuleSet.model_validate(rules), mission=mission or Mission())
    layout.unit("A", "red", (10, 10), (12, 10), (14, 10), (16, 10), move=6)
    layout.unit("B", "red", (24, 10), move=6).unit("C", "red", (34, 10), move=6)
    return layout.unit("X", "blue", (10, 20), (12, 20), move=6).unit("Y", "blue", (34, 30), move=6)


def begun(mission=None, **order):
    return Battle(table(mission, order={"by": "units", **order}), "free").pick("first:red")


def acted(battle):
    return [each.name for each in battle.rules_state.progress.acted]


def at(battle, seconds):
    battle.state = replace(battle.state, time=seconds)
    return battle


@pytest.fixture
def moments(monkeypatch):
    heard, announce = [], turns.announce

    def listen(step, *moments):
        heard.extend(" ".join(filter(None, (m.kind, m.side, m.phase))) for m in moments)
        announce(step, *moments)

    monkeypatch.setattr(turns, "announce", listen)
    return heard


def test_phases_end_one_by_one_or_with_their_turn(moments):
    battle = Battle(table(order={"phases": ["Command", "Move", "Shoot"]}), "free").pick("first:red")
    assert battle.asks == "Round 1: Red's turn, Command"
    assert battle.pick("End Command").asks == "Round 1: Red's turn, Move"
    assert battle.pick("end").asks == "Round 1: Blue's turn, Command"
    assert moments == [
        *("round-start", "turn-start red", "phase-end red Command", "phase-end red Move", "phase-end red Shoot"),
        *("turn-end red", "turn-start blue"),
    ]


def test_each_phase_counts_its_own_moves():
    battle = Battle(table(order={"phases": "Move, Charge"}), "free").pick("first:red")
    battle.move("B", (24, 15)).pick("End Move").move("B", (24, 19)).pick("end")
    assert battle.logged("unit-moved", "distance") == [5, 4]


@pytest.mark.parametrize("lifted", [False, True])
def test_a_phase_that_nobody_ended_scores_the_table_as_it_stood_before_the_moving(lifted):
    text = 'table = { size = "4x4ft" }\nrules.order = { phases = ["Command", "Move", "Shoot"], moving = "move" }\n'
    read = build_table(tomllib.loads(text + 'mission = { scored = "phase", phase = "Command" }'), SCHEMAS)
    layout = table(read.mission, order=read.rules.order).objective("Well", 24, 5).objective("Mill", 40, 19)
    battle = Battle(layout.objective("Ford", 41, 19), "free").pick("first:red")
    if lifted:
        assert battle.lift("A").move("B", (24, 14)).move("C", (38, 14)).asks.endswith("Command")
        battle.pick("end", "dead")
    else:
        assert battle.move("B", (24, 14)).move("C", (38, 14)).asks == "Round 1: Red's turn, Move"
        battle.pick("end")
    assert battle.logged("points-scored", "objectives") == [("Well",)]
    assert battle.logged("unit-moved", "unit") == ["B", "C"]


@pytest.mark.parametrize("by", ["units", "models", "bag"])
def test_a_shared_round_is_one_turn_for_each_side(moments, by):
    begun(Mission(rounds=1), by=by).move("B", (24, 15)).move("Y", (34, 25)).pick("end")
    assert moments == [
        *("round-start", "turn-start red", "turn-start blue"),
        *("turn-end red", "turn-end blue", "round-end", "game-end"),
    ]


def test_moving_passes_the_go_and_the_clock_until_one_side_is_left():
    battle = begun(Mission(clock=10))
    assert at(battle, 30).move("B", (24, 15)).asks == "Round 1: Blue to act"
    assert [(mark.unit, mark.text) for mark in battle.scene.marks if mark.shape == "badge"] == [("B", "✓")]
    at(battle, 50).move("Y", (34, 25))
    assert [(clock.left, clock.since) for clock in battle.scene.clocks] == [(570, 50), (580, None)]
    battle.move("C", (34, 14)).pick("X acted without moving").pick("A acted without moving")
    assert (acted(battle), battle.asks) == (list("BYCXA"), "Round 1: everyone has acted")
    assert [clock.since for clock in battle.scene.clocks] == [None, None]


@pytest.mark.parametrize(("first", "starts"), [("same", "Red"), ("finished first", "Blue")])
def test_who_starts_the_next_round(first, starts):
    battle = begun(first=first).pick("who", "A", "who", "X", "who", "B", "Y acted", "C acted", "end")
    assert (battle.asks, acted(battle)) == (f"Round 2: {starts} to act", [])


def test_a_roll_off_lets_its_winner_choose():
    battle = begun(first="roll-off").pick("end").roll(3, 3, 5, 2)
    assert (battle.asked, battle.question.rules) == (("choose-first", "red"), ())
    assert battle.pick("second").asks == "Round 2: Blue to act"


def test_of_three_sides_only_those_that_tie_roll_off_again():
    layout = Layout(rules=RuleSet.model_validate({"order": {"first": "roll-off"}}))
    for n, side in enumerate(("red", "blue", "green")):
        layout.unit(side, side, (10 + 10 * n, 10))
    battle = Battle(layout, "free").pick("first:red", "end", "end", "end").roll(2, 5, 5)
    assert battle.asked == ("roll-for-round", "blue")
    assert battle.roll(1, 4).asks == "Green: who starts?"
    assert battle.pick("first:blue").rules_state.order == ("blue", "green", "red")


def test_a_unit_moved_in_two_halves_keeps_the_clock():
    battle = begun().move("A", (10, 14), (12, 14))
    assert (acted(battle), battle.asks) == (["A"], "Round 1: A is acting")
    assert battle.move("A", (10, 14), (12, 14), (14, 14), (16, 14)).asks == "Round 1: Blue to act"


def test_a_unit_in_the_hand_has_not_finished_moving():
    assert begun().lift("A").move("A", (10, 14), heading=90).asks == "Round 1: A is acting"


def test_the_other_sides_move_ends_a_go_in_which_some_models_stood_still():
    battle = begun().move("A", (10, 14)).move("Y", (34, 25))
    assert (acted(battle), battle.asks) == (["A", "Y"], "Round 1: Red to act")
    assert "though" not in battle.log


def test_a_nudge_is_no_go_and_does_not_shorten_the_next_move():
    battle = begun().move("B", (24.8, 10)).move("Y", (36, 30))
    assert acted(battle) == []
    battle.move("C", (34, 14)).move("Y", (36, 24)).pick("end")
    assert not battle.logged("illegal-move")


def test_a_pile_in_is_no_go_but_falling_back_is():
    battle = begun().move("A", (8.9, 20), (10, 15), (14, 15), (16, 15)).move("X", (10, 20), (10, 18.9))
    assert (acted(battle), battle.asks) == (["A"], "Round 1: Blue to act")
    assert acted(battle.move("X", (10, 26), (10, 24.9))) == ["A", "X"]
    assert battle.row("X") == '✓ acted, moved 6"'


def test_casualties_are_no_go_whether_lifted_or_stood_at_the_edge():
    assert acted(begun().move("A", (46, 2)).lift("B")) == []


def test_the_dead_and_reserves_are_not_waited_for():
    battle = begun().move("B", (24, 15)).set("dead:X", 1).set("reserve:Y", 1)
    assert battle.asks == "Round 1: Red to act"
    assert begun(reserves=True).move("B", (24, 15)).set("dead:X", 1).set("reserve:Y", 1).asked[1] == "blue"


def test_a_unit_that_shoots_after_moving_can_keep_the_go():
    battle = begun().move("B", (24, 15)).pick("B is still acting")
    assert battle.asked[1] == "red"
    assert battle.pick("done").asks == "Round 1: Blue to act"
    assert begun(confirm=True).move("B", (24, 15)).asks == "Round 1: B is acting"


def attack(battle, unit, target):
    """An attack in which every die misses."""
    battle.pick("attack", unit, target, "roll")
    return battle.roll((1,) * battle.question.dice.count).play_until("take-turn")


def facing_off(apart):
    stats = {"Quality": "4+", "Defense": "4+"}
    layout = facing("one-page", {"Range": '24"', "A": "1"}, stats, own=stats, models=1, targets=1, apart=apart)
    layout.profile("Squad #1", wounds=2)
    layout.units[1] = replace(layout.units[1], weapons=layout.units[0].weapons)
    return Battle(layout, "free").pick("first:red")


def test_an_attack_begins_a_go_or_takes_it_up_again():
    assert attack(facing_off(10), "Squad", "Horde").asks == "Round 1: Squad is acting"
    assert attack(facing_off(10).move("Squad", (2, 9)), "Squad", "Horde").asks == "Round 1: Squad is acting"


def test_striking_back_is_no_go():
    battle = attack(facing_off(5).move("Squad", (2, 9.8)), "Horde", "Squad")
    assert (acted(battle), battle.asks) == (["Squad"], "Round 1: Blue to act")


def test_a_wrong_guess_takes_one_tap_or_putting_the_model_back():
    for battle in (
        begun().move("B", (24, 15)).pick("B has not acted"),
        begun().move("B", (24, 15)).move("B", (24, 10)),
    ):
        assert (acted(battle.look()), battle.asks) == ([], "Round 1: Red to act")


def test_counting_afresh_takes_no_go_back():
    assert acted(begun().move("B", (24, 15)).pick("recount")) == ["B"]


def test_a_go_that_nobody_tapped_can_be_marked_after_its_answer():
    battle = begun().move("Y", (34, 25))
    assert "Y acts, though it was Red's go." in battle.log
    assert battle.set("acted:B", 1).asks == "Round 1: Red to act"
    assert battle.set("acted:C", 1).asks == "Round 1: Blue to act"


def test_a_side_may_pass():
    battle = begun().pick("Red passes")
    assert (acted(battle), battle.asks) == ([], "Round 1: Blue to act")


def test_moves_that_are_seen_together_are_taken_in_turn():
    battle = begun()
    battle.layout.move("B", (24, 15)).move("C", (34, 14)).move("Y", (34, 25))
    assert (acted(battle.look()), battle.asks) == (list("BYC"), "Round 1: Blue to act")


def test_single_models_take_turns():
    battle = begun(by="models").move("A", (10, 14)).move("X", (10, 24))
    assert (acted(battle), battle.row("A")) == (["A #1", "X #1"], "✓ acted (1)")
    assert "Red 5 and Blue 2" in battle.question.detail


def test_a_real_bag_is_told_or_inferred():
    battle = begun(by="bag")
    assert "Red 3 and Blue 2" in battle.question.detail
    assert battle.pick("We drew Blue").asks == "Round 1: Blue to act"
    assert battle.move("Y", (34, 25)).asks == "Round 1: draw a die"
    assert "Red 3 and Blue 0" in battle.move("X", (10, 24), (12, 24)).question.detail
    assert "though" not in battle.log


def test_the_apps_bag_gives_each_unit_one_die_in_a_fair_order():
    start, firsts = begun(by="bag"), []
    for shuffle in range(300):
        shuffled = replace(start.state, shuffle=shuffle)
        firsts.append(start.match.apply(shuffled, Pick("draw"), start.seen, seeded(1))[0].rules_state.active)
    assert 155 <= firsts.count("red") <= 205  # 180, and three standard deviations
    battle = start.pick("draw")
    for _ in range(5):
        side = battle.asked[1]
        battle.set(f"acted:{next(u for u in {'red': 'ABC', 'blue': 'XY'}[side] if u not in acted(battle))}", 1)
    assert battle.asks == "Round 1: everyone has acted"
    assert battle.pick("end").asks.endswith("to act")
    assert not battle.logged("roll")


def test_an_order_begins_a_go_and_shows_on_the_map():
    battle = begun(by="bag", orders=["Fire", "Advance"]).set("order:Advance:B", 1)
    assert (battle.asks, battle.row("B")) == ("Round 1: B is acting", "✓ Advance")
    assert battle.move("B", (24, 15)).asks == "Round 1: draw a die"


@pytest.mark.parametrize(
    ("rules", "says"),
    [
        ({"order": {"by": "unit s", "phases": ["Move"]}}, "only whole turns"),
        ({"order": {"phases": ["Move"], "moving": "Run"}}, 'not one of its "phases"'),
        ({"order": {"by": "bags"}}, 'Did you mean "bag"'),
        ({"order": {"phases": ["Move", "move"]}}, "there twice"),
        ({"order": {"phases": list("abcdefghijklm")}}, "the limit is 12"),
        ({"order": {"first": "finished first"}}, "nobody finishes first"),
        ({"order": {"by": "bag", "first": "roll-off"}}, "the bag says"),
        ({"order": {"orders": ["Fire"]}}, "one at a time"),
        ({"conditions": [{"name": "Pinned"}, {"name": "PINNED"}]}, "there twice"),
        ({"moves": [{"name": "Run", "times": 2, "distance": "12in"}]}, "not both"),
        ({"moves": [{"name": "Run", "times": 0}]}, "no multiple"),
    ],
)
def test_rules_that_make_no_sense_are_refused(rules, says):
    with pytest.raises(ValueError, match=says):
        RuleSet.model_validate(rules)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["far-future", "one-page", "kill-squad", "order-dice"])
def test_any_mix_of_moves_and_taps_keeps_the_order_sound(name):
    rules = table_with(name).rules
    for seed in range(3):
        chance, layout = random.Random(seed), table(Mission(clock=10))
        layout.settings["rules"] = rules
        battle = Battle(layout, "free").pick("first:red")
        for _ in range(60):
            _do_anything(battle, chance)
            progress, running = (
                battle.rules_state.progress,
                [c.side for c in battle.scene.clocks if c.since is not None],
            )
            assert all(each.stage == "over" for each in progress.acted[:-1])
            models = [model for each in progress.acted for model in each.models]
            assert len(models) == len(set(models))
            assert running in ([], [battle.rules_state.active])


def _do_anything(battle, chance):
    what, unit = chance.random(), chance.choice(battle.layout.units)
    if what < 0.35:
        places = [battle.layout.places[model.id] for model in unit.models[: chance.randint(1, 4)]]
        up = chance.choice((-5, -2, 0.5, 2, 5))
        battle.move(unit.name, *((place.x, min(max(place.y + up, 2), 46)) for place in places))
    elif what < 0.6:
        counters = [each for each in battle.scene.counters if each.group or each.key.startswith(("dead:", "reserve:"))]
        battle.set((counter := chance.choice(counters)).key, int(not counter.value))
    elif battle.question.dice:
        battle.tell(Roll())
    else:
        battle.pick(chance.choice([each.key for each in battle.question.legal if each.key not in ("finish", "attack")]))
