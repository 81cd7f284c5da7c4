"""A mission's scoring lines, caps and counters, in games whose scores are worked out by hand."""

import tomllib
from dataclasses import replace
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pi_app.tables.forms import edited, form_of
from pi_app.tables.source import TableSource
from rules.games.registry import SCHEMAS
from rules.play.engine.commands import Pick, Roll, SetCounter
from rules.play.engine.match import Match
from rules.table.errors import TablesightError
from rules.table.rule_set.file import parse_rule_set
from rules.table.table_file import build_table, parse_table
from tests.support.battles import Battle
from tests.support.tables import Layout
from web.views.layout import mission_preview

TABLE = 'table = { size = "4x4ft" }\n'
PHASES = '\n[rules.order]\nphases = ["Command", "Fight"]\n'
FIVE_EACH = 'points = 5\nscored = "turn start"\n'
COMMAND = '[[mission.rising]]\nname = "Command"\n'


def read(mission):
    return build_table(tomllib.loads(f"{TABLE}[mission]\n{mission}"), SCHEMAS)


def begun(mission, error=0.0):
    """Red holds the Well and the Ford, and Blue the Mill. Nobody is at the Tower. Red goes first."""
    table = read(mission)
    layout = Layout(mission=table.mission, rules=table.rules, error=error)
    layout.objective("Well", 8, 8).objective("Ford", 24, 8).objective("Mill", 8, 40).objective("Tower", 40, 40)
    layout.unit("A", "red", (9, 8)).unit("B", "red", (25, 8)).unit("C", "blue", (9, 40)).unit("D", "blue", (24, 24))
    return Battle(layout, "free").pick("first:red")


def end(battle, turns=1):
    return battle.pick(*["end"] * turns)


def score(battle):
    return tuple(battle.score.values())


def sheet(battle):
    rows = battle.scene.sheet.rows
    return {f"{row.side} {row.label}": [box.points for box in row.boxes] for row in rows if row.total}


def command(battle):
    return tuple(counter.value for counter in battle.scene.counters if counter.key.startswith("counter:"))


def revise(battle, mission):
    battle.match = Match(battle.game, replace(battle.match.table, mission=read(mission).mission))
    return battle.look()


def test_a_turn_s_start_scores_what_was_held_before_anything_moved():
    battle = begun(FIVE_EACH + "from_round = 2")
    assert score(end(battle)) == (0, 0)
    assert score(end(battle)) == (10, 0)
    assert score(end(battle.move("A", (40, 8)).move("D", (40, 38)))) == (10, 10)


def test_a_side_s_own_cap_takes_the_place_of_that_one_cap():
    caps = "caps = { main = { turn = 8, game = 17 }, First.main.turn = 9, second.main.turn = 0 }"
    battle = begun(f"points = 5\n{caps}")
    assert [score(end(battle, 2)) for _ in range(2)] == [(9, 0), (17, 0)]


def test_a_phase_s_end_scores_once_in_each_turn():
    battle = begun('rounds = 1\nscored = "phase"\nphase = "command"' + PHASES)
    scores = [score(battle)]
    while not battle.state.outcome:
        scores.append(score(battle.pick(battle.question.choices[0].key)))
    assert scores == [(0, 0), (2, 0), (2, 0), (2, 1), (2, 1)]


@pytest.mark.parametrize("taps", [("end",), ("finish", "score"), ("phase:Command", "finish", "unscored")])
def test_a_phase_that_is_skipped_still_scores(taps):
    assert score(begun('scored = "phase"\nphase = "Command"' + PHASES).pick(*taps)) == (2, 0)


def test_sides_that_alternate_units_each_have_one_turn_a_round():
    mission = FIVE_EACH + "rounds = 2\ncaps.main.turn = 8\n" + COMMAND + 'each = "turn"\n[rules.order]\nby = "units"'
    battle = end(begun(mission), 2)
    assert (battle.state.outcome.score, command(battle)) == ({"red": 16, "blue": 10}, (2, 2))


@pytest.mark.parametrize(("rule", "final"), [("same", (20, 10)), ("second", (20, 15)), ("both", (15, 15))])
def test_the_last_round_s_exception(rule, final):
    # In their last turns, Red leaves the Well and Blue takes the Tower.
    battle = end(begun(FIVE_EACH + f'rounds = 2\nlast_round = "{rule}"'), 2)
    end(battle.move("A", (40, 8)))
    assert score(end(battle.move("D", (40, 38)))) == final
    assert battle.state.outcome.score == battle.score


def test_cutting_the_game_short_does_not_score_the_second_player_twice():
    mission = FIVE_EACH + 'last_round = "second"\n'
    battle = revise(end(begun(mission + "rounds = 5")), mission + "rounds = 1")
    assert score(end(battle)) == (10, 5)


@pytest.mark.parametrize(
    ("lines", "final"),
    [
        ('{ holding = "at least", points = 3 }, { holding = "At Least", count = 2, points = 4 }', (21, 9)),
        ('{ holding = "more", points = 5 }', (15, 0)),
        ("{ from_round = 2, until_round = 2 }", (2, 1)),
        ('{}, { scored = "game", points = 10 }', (26, 13)),
        ('{ side = "Red" }, { side = "blue", names = ["mill", "Tower"], points = 7 }', (6, 21)),
        ('{ side = "First" }, { side = "second", points = 7 }', (6, 21)),
        ('{ holding = "more", names = ["Well", "Mill"] }', (0, 0)),
    ],
)
def test_each_line_scores_by_itself(lines, final):
    assert score(end(begun(f"rounds = 3\nlines = [{lines}]"), 6)) == final


@pytest.mark.parametrize(
    ("caps", "red"),
    [
        # Red earns 10 in its turn, 2 at the round's end and 20 at the battle's end.
        ("", [12, 12, 20]),
        ("main = { turn = 7 }", [9, 9, 20]),
        ("main = { round = 11 }", [11, 11, 20]),
        ("main = { game = 15 }", [12, 3, 0]),
        ("side = { game = 1 }", [12, 12, 20]),
        ("both = { round = 4, game = 20 }", [4, 4, 12]),
    ],
)
def test_caps(caps, red):
    lines = '{ points = 5 }, { scored = "round" }, { scored = "game", points = 10 }'
    assert sheet(end(begun(f"rounds = 2\nlines = [{lines}]\ncaps = {{ {caps} }}"), 4))["red Main"] == red


@pytest.mark.parametrize(
    ("name", "red", "blue"),
    [
        # Red holds four objectives and Blue one, all game.
        ("far-future", [None, 15, 15, 15, 5], [None, 5, 5, 5, 5]),
        ("kill-squad", [None, 4, 2, 0], [None, 1, 1, 1]),
        ("one-page", [*[None] * 4, 4], [*[None] * 4, 1]),
        ("order-dice", [*[None] * 6, 4], [*[None] * 6, 1]),
    ],
)
def test_a_shipped_rule_set_s_usual_mission(name, red, blue):
    text = (files("rules.games.free") / "rule_sets" / f"{name}.toml").read_text("utf-8")
    table = build_table(tomllib.loads(TABLE) | parse_rule_set(text), SCHEMAS)
    layout = Layout(mission=table.mission, rules=table.rules).unit("A", "red", (9, 9)).unit("B", "blue", (9, 40))
    for number, at in enumerate([(6, 6), (6, 12), (12, 6), (12, 12), (6, 40)]):
        layout.objective(f"Marker {number}", *at)
    battle = Battle(layout, "free", real_dice=False).pick("first:red")
    while not battle.state.outcome:
        keys = [choice.key for choice in battle.question.choices]
        battle.tell(Roll() if battle.question.dice else Pick("end" if "end" in keys else keys[0]))
    assert sheet(battle) == {"red Main": red, "blue Main": blue}


def test_a_cut_is_told_in_the_log_and_on_the_sheet():
    battle = begun(FIVE_EACH + "caps.main.turn = 8")
    assert "Red holds Well and Ford: 10 points, cut to 8 by the cap of 8 main points a turn, now 8." in battle.log
    assert battle.scene.sheet.rows[0].boxes[0].is_capped
    assert battle.scene.sheet.notes == ("* Caps cut 2 of Red's.",)


@pytest.mark.parametrize(
    ("mission", "is_asked"),
    [
        ("", True),
        ("caps.main.turn = 2", False),
        ('lines = [{ holding = "at least", count = 2 }]', False),
        ('lines = [{ holding = "at least", count = 3 }]', True),
    ],
)
def test_a_close_call_is_asked_only_if_it_changes_what_counts(mission, is_asked):
    table = read(mission)
    layout = Layout(mission=table.mission, error=0.08).objective("Well", 8, 8).objective("Ford", 10, 8)
    layout.objective("Tower", 40, 40).unit("A", "red", (9, 10)).unit("B", "red", (40, 33.5)).unit("C", "blue", (8, 40))
    assert (Battle(layout, "free").pick("first:red", "end").question.kind == "call") == is_asked


def test_points_by_hand_go_in_a_box_and_meet_the_caps():
    battle = end(begun("rounds = 3\ncaps = { side.round = 6, both.game = 12 }"), 2)
    battle.tell(SetCounter("box:side:1:blue", 8, "Raid")).set("box:main:2:blue", 9).set("points:blue", 22)
    assert "Blue's side points, round 1: +8 (Raid), now 8." in battle.log
    assert "The cap of 6 side points a round cuts Blue's 8 points by hand to 6." in battle.log
    assert sheet(battle) == {
        "red Main": [2, None, None],
        "blue Main": [1, 5, None],
        "blue Side": [6, None, None],
        "blue Other": [None, 10, None],
    }
    with pytest.raises(TablesightError, match="no counter"):
        battle.set("box:side:3:blue", 1)


def test_a_correction_after_the_end_gives_back_what_the_cap_had_cut_and_decides_again():
    battle = end(begun("rounds = 2\npoints = 5\ncaps.main.game = 14"), 4)
    assert (sheet(battle)["red Main"], battle.state.outcome.winner) == ([10, 4], "red")
    assert sheet(battle.set("box:main:1:red", 7))["red Main"] == [7, 7]
    assert sheet(battle.set("box:main:2:red", 3))["red Main"] == [7, 3]
    assert sheet(battle.set("box:main:1:red", 6))["red Main"] == [6, 3]
    assert battle.state.outcome.reason == "Blue wins on points, 10 to 9."


@pytest.mark.slow
@settings(max_examples=15)
@given(st.lists(st.none() | st.tuples(st.sampled_from(["main", "side"]), st.integers(1, 3), st.integers(0, 14))))
def test_the_sheet_adds_up_to_the_score_and_no_box_written_in_passes_a_cap(taps):
    battle = begun("rounds = 3\npoints = 5\ncaps = { main = { round = 9, game = 20 }, both.game = 24 }")
    for tap in taps:
        if tap:
            battle.set(f"box:{tap[0]}:{min(tap[1], battle.rules_state.round)}:red", tap[2])
        elif not battle.state.outcome:
            end(battle)
        main, side = battle.scene.sheet.rows[:2]
        assert main.total + side.total == battle.score["red"] <= 24
        assert main.total <= 20
        assert all((box.points or 0) <= 9 for box in main.boxes)


def test_a_changed_mission_or_round_leaves_what_was_scored():
    battle = revise(end(begun("points = 5"), 2), "points = 5\ncaps.main.game = 7")
    assert score(end(battle)) == (10, 5)
    assert sheet(end(battle.set("round", 4)))["blue Main"] == [5, None, None, 2, None]


def test_ending_early_scores_the_battle_s_end_either_way():
    mission = 'lines = [{}, { scored = "game", holding = "more", points = 10 }]'
    battle = begun(mission).pick("finish")
    assert [choice.detail for choice in battle.question.choices[1:]] == [
        "As the table stands, Red gains 12 points and Blue gains 0 points.",
        "As the table stands, Red gains 10 points and Blue gains 0 points.",
    ]
    assert (score(battle.pick("score")), score(begun(mission).pick("finish", "unscored"))) == ((12, 0), (10, 0))


def test_ending_early_does_not_score_a_turn_s_start_again():
    assert score(begun(FIVE_EACH).pick("finish", "unscored")) == (10, 0)


@pytest.mark.parametrize(
    ("keys", "values"),
    [
        ("", [(1, 0), (1, 1), (2, 1)]),
        ('each = "turn"', [(1, 1), (2, 2), (3, 3)]),
        ('each = "round"\nstart = 2\nby = 2\nmost = 5', [(4, 4), (4, 4), (5, 5)]),
    ],
)
def test_a_counter_rises(keys, values):
    battle = begun(COMMAND + keys)
    assert [command(battle), command(end(battle)), command(end(battle))] == values


def test_a_counter_that_is_also_named_is_one_counter_and_may_be_spent():
    battle = begun('counters = ["COMMAND", "Fate"]\n' + COMMAND + "start = 3").set("counter:red:COMMAND", 0)
    assert command(end(battle, 2)) == (1, 0, 4, 0)


@pytest.mark.parametrize(("each", "values"), [("own turn", (1, 2)), ("turn", (3, 3)), ("round", (2, 2))])
def test_letting_the_other_side_go_first_takes_back_the_start_of_the_turn(each, values):
    battle = end(begun(FIVE_EACH + COMMAND + f'each = "{each}"'), 2).set("box:side:2:red", 3).pick("first:blue")
    assert (score(battle), command(battle)) == ((13, 10), values)
    assert score(end(battle)) == (23, 10)


@pytest.mark.parametrize(
    ("mission", "message"),
    [
        ('scored = "phase"', "mission: it scores after a phase, but the rules name none"),
        ('scored = "phase"' + PHASES, '"phase" is missing. Add it, like phase = "Command"'),
        ('lines = [{ scored = "phase", phase = "Comand" }]' + PHASES, 'lines no. 1, phase: .* Did you mean "Command"'),
        ('lines = [{ holding = "most" }]', 'holding: "most" is not a known thing to score for'),
        ("lines = [{ count = 2 }]", '"count" goes with holding = "at least"'),
        (f"lines = [{'{},' * 21}]", "lines: .*20"),
        ("caps.main.turn = -1", "caps, main, turn: "),
        ("caps = 50", "caps: .*should be a section"),
        ('last_round = "first"', "last_round: "),
        (COMMAND + "start = 4\nmost = 3", "starts at 4, above its most of 3"),
        (COMMAND + COMMAND, '"Command" is there twice'),
    ],
)
def test_a_bad_mission_is_refused_by_its_key(mission, message):
    with pytest.raises(TablesightError, match=message):
        read(mission)


@pytest.mark.parametrize(
    ("mission", "warning"),
    [
        ('lines = [{ side = "Green" }]', "Line 1 will never score: no side is called “Green”."),
        ('lines = [{}, { names = ["Moat"] }]', "Line 2 names “Moat”, which is no objective."),
        ("from_round = 3\nuntil_round = 2", "No objective will ever score: “Scored from round” is 3, but scoring"),
    ],
)
def test_the_page_warns_of_a_line_that_cannot_score(mission, warning):
    (said,) = mission_preview(begun(mission).match.table).warnings
    assert said.startswith(warning)


def test_every_key_is_read_in_any_case_and_survives_the_page():
    text = TABLE + (
        '[Mission]\nScored = "Turn Start"\nUntil-Round = 4\nLastRound = "Second"\n'
        "[Mission.Caps]\nMAIN = { Turn = 15 } # by the pack\n"
        '[[Mission.Lines]]\nHolding = "MORE"\nFrom-Round = 2\n[[Mission.Rising]]\nName = "Fate"\nEach = "Own Turn"\n'
    )
    form = form_of(source := TableSource(text, "table.toml"))
    form["mission"]["caps"]["side"] = {"game": "40"}
    form["mission"]["lines"].append({"holding": "at least", "count": "2", "names": None})
    changed = edited(source, form)
    mission = parse_table(changed.text, SCHEMAS).mission
    assert (mission.caps.main.turn, mission.caps.side.game, mission.last_round) == (15, 40, "second")
    assert [(line.holding, line.scored, line.from_round, line.until_round) for line in mission.scoring_lines] == [
        ("more", "turn start", 2, 4),
        ("at least", "turn start", 1, 4),
    ]
    assert (mission.rising[0].name, "# by the pack" in changed.text) == ("Fate", True)
