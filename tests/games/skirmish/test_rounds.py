import pytest

from rules.play.engine.commands import Reroll, Roll
from rules.play.overrides.corrections import RefusedError
from rules.table.errors import TablesightError
from tests.games.skirmish.tables import aiming, firing, moving, patrol, states
from tests.support.battles import Battle
from tests.support.tables import block

PAIR = ((18, 6), (20, 6))
A1_FIGHTS_B1 = "fight:model:A:1\tmodel:B:1"


def ending(layout, **options):
    """A battle in which B #1 has been shot down, and then a joker has come."""
    return firing(layout, **options).draw("K♠", "2♣").play_until("draw-initiative").draw("joker", "5♦")


@pytest.mark.parametrize(("jokers", "deck"), [(2, "53 cards, with 2 jokers"), (1, "52 cards, with 1 joker")])
def test_k1_drawn_cards_stay_out_and_are_refused(jokers, deck):
    battle = firing(patrol(), jokers=jokers)
    assert battle.row("Red") == f"9 points; {deck}"
    with pytest.raises(RefusedError, match="9♥ is already out"):
        battle.draw("9♥")
    assert battle.draw("A♣").asks == "B #1 defends against A♣"


def test_k2_identical_best_cards_repeat_the_whole_draw():
    assert firing(patrol()).draw("7♦", "7♦").asks == "A #1 fires at B #1"


def test_k3_nine_of_hearts_beats_nine_of_clubs_and_both_have_nine_points():
    battle = Battle(patrol(), "skirmish").pick("start").draw("9♣", "9♥")
    assert (battle.asks, battle.rules_state.points) == ("Blue: move, with 9 points", {"red": 9, "blue": 9})
    assert battle.pick("done", "done").rules_state.points == {"red": 9, "blue": 0}


def test_k4_a_joker_stops_a_contest_and_the_phase():
    battle = firing(patrol(block("wood", 16, 14, 20, 18))).draw("10♦", "4♠ joker")
    assert (states(battle, "B #1"), battle.asked, battle.rules_state.phases) == (["up"], ("draw-initiative", "red"), 2)
    assert battle.state.checkpoints == ()


def test_k4_the_app_stops_drawing_at_a_joker():
    battle = Battle(patrol(), "skirmish", real_dice=False).pick("start")
    while not battle.logged("joker"):
        battle.tell(Roll()) if battle.question.draw else battle.pick(battle.question.legal[-1].key)
    assert all("joker" not in event.cards[:-1] for event in battle.events)


def test_k5_casualties_then_morale_then_the_shuffle_with_jokers_replaced():
    battle = ending(patrol(b=((18, 16), (30, 30)))).draw("joker 3♥")
    assert (states(battle, "B #1"), battle.asks) == (["dead"], "Blue tests morale, needing over 1")
    assert battle.draw("2♠").row("Blue") == "0 points; 54 cards, with 2 jokers"


def test_k5_morale_may_come_first():
    assert ending(patrol(b=((18, 16), (30, 30))), morale_first=True).draw("3♥").asked == ("draw-initiative", "red")


@pytest.mark.parametrize(
    ("spots", "logged"),
    [
        (((18, 12), (20, 6)), 'A #1 moves 6", for 1 point'),
        (((18, 12), (20, 9)), 'A moves 6", for 1 point'),
        (((18, 12.1), (20, 6)), 'A #1 runs 6.1", for 2 points'),
        (((18, 18), (20, 9)), 'A runs 12", for 2 points'),
    ],
)
def test_k6_the_camera_tells_a_move_from_a_run_and_a_model_from_a_unit(spots, logged):
    assert logged in moving(patrol(a=PAIR, b=((30, 30),))).move("A", *spots).pick("done").log


def test_k6_runners_cannot_shoot_but_walkers_may_be_moved_apart():
    battle = moving(patrol(a=PAIR, b=((24, 18),))).move("A", (18, 14), (20, 9)).pick("apart")
    assert (battle.rules_state.points["red"], battle.choice("A #1").why_not, battle.choice("A #2").why_not) == (
        6,
        "It has run (K6).",
        None,
    )


def test_k6_points_count_down_and_an_overspend_is_warned_of():
    battle = moving(patrol(), red="A♠").move("A", (10, 6))
    assert ("These moves cost 2" in battle.warnings, battle.row("Red")[:9]) == (True, "-1 points")


def test_k6_moving_a_unit_and_concentrating_its_fire_costs_4():
    assert (
        moving(patrol(a=PAIR)).move("A", (18, 7), (20, 7)).pick("done", "concentrate:A", "B").rules_state.points["red"]
        == 5
    )


def test_k7_one_attack_a_round_unless_stationary_models_may_repeat():
    assert firing(patrol()).draw("2♦", "9♠").asks == "Blue: move, with 1 point"
    assert firing(patrol(), stationary_repeat_fire=True).draw("2♦", "9♠").asks == "Red: attack, with 8 points"


def test_k7_moves_may_be_repeated_by_option():
    battle = moving(patrol(), repeat_moves=True).move("A", (12, 6)).pick("again").move("A", (6, 6)).pick("done")
    assert battle.log.count("for 1 point") == 2


def test_k8_heavy_weapons_and_paths():
    heavy = moving(patrol(weapons="Heavy bolter"))
    assert (
        'in a Run of 8"' in heavy.move("A", (9.9, 6)).warnings,
        "runs" in heavy.move("A", (13.9, 6)).pick("done").log,
    ) == (True, True)
    assert "cannot get there" in moving(patrol(block("lake", 0, 8, 36, 9))).move("A", (18, 11)).warnings


def test_k9_a_weapon_is_empty_until_reloaded_and_may_then_fire():
    battle = firing(patrol(weapons="Musket", own=[{"Name": "Musket", "needs reload": "yes"}])).draw("2♦", "9♠")
    battle.play_until("draw-initiative")
    battle.draw("8♥", "2♣").pick("done")
    assert [choice.label for choice in battle.question.legal] == ["A #1 reloads", "End the turn"]
    assert battle.pick("reload:model:A:1\tMusket", "A #1", "B #1").rules_state.points["red"] == 7


def test_k18_a_downed_model_keeps_its_place_while_its_tag_is_hidden():
    battle = (
        firing(patrol(b=((18, 16), (30, 30))).objective("O", 18, 20))
        .draw("K♠", "2♣")
        .lift("B")
        .move("B", (18, 16), (30, 30), heading=0.0)
    )
    del battle.layout.places["model:B:1"]
    assert (battle.look().view.places["model:B:1"].y, battle.warnings, battle.holders) == (16, "", [None])
    battle.play_until("draw-initiative").draw("joker", "5♦", "4♣")
    assert (states(battle, "B #1"), battle.view.places["model:B:1"].y, battle.holders) == (["up"], 16, ["blue"])


def test_k18_a_medic_draws_3_of_hearts_and_2_of_clubs():
    layout = patrol(b=((18, 16), (19, 16))).profile("B #2", medic=True)
    battle = firing(layout).draw("K♠", "3♣").play_until("draw-initiative").draw("joker", "5♦", "3♥ 2♣")
    assert (states(battle, "B #1"), battle.game.muster(layout.table, "blue")) == (["up"], "2 models, 2 points.")


@pytest.mark.parametrize(
    ("hands", "result"),
    [(("2♦ K♦", "Q♠"), ["up", "dead"]), (("2♦ 3♦", "Q♠"), ["dead", "up"]), (("2♦ joker",), ["up", "up"])],
)
def test_k19_hand_to_hand_is_two_cards_against_one_and_the_loser_dies(hands, result):
    battle = (
        moving(patrol(a=((18, 6), (2, 2)), b=((18, 16), (30, 30))))
        .move("A", (18, 15), (2, 2))
        .pick("done", A1_FIGHTS_B1)
        .draw(*hands)
    )
    assert states(battle, "A #1", "B #1") == result


def test_k19_a_downed_defender_dies_without_a_draw_and_it_may_cost():
    battle = (
        moving(patrol(a=PAIR, b=((18, 7), (22, 9))), melee_cost=1).set("down:model:B:1", 1).pick("done", A1_FIGHTS_B1)
    )
    assert (states(battle, "B #1"), battle.rules_state.points["red"]) == (["dead"], 8)


def test_k20_a_leader_adds_cards_and_a_failed_force_withdraws():
    layout = patrol(b=((18, 16), (30, 30))).profile("B #2", leader=1)
    assert ending(layout).draw("3♥", "A♥ A♠").state.outcome.reason == "Red wins: Blue withdraws."
    assert ending(layout, morale=False).draw("3♥").asked == ("draw-initiative", "red")


def test_k21_a_force_is_destroyed_only_when_none_is_left_even_downed():
    assert not (battle := ending(patrol())).state.outcome
    assert battle.draw("3♥").state.outcome.reason == "Red wins: Blue has no models left."


@pytest.mark.parametrize(
    ("goal", "achieve"),
    [
        ({"kind": "edge", "what": "Near"}, lambda battle: battle.move("A", (18, 1.4)).pick("done")),
        ({"kind": "kill", "what": "b #2"}, lambda battle: battle.set("dead:model:B:2", 1)),
        ({"kind": "word", "what": "Light the beacon"}, lambda battle: battle.pick("done", "claim:0", "end")),
        ({"kind": "hold", "what": "O"}, lambda battle: battle.play_until("draw-initiative").draw("joker", "2♦")),
    ],
)
def test_k21_objectives_that_the_players_define(goal, achieve):
    battle = moving(patrol(b=((18, 16), (30, 30)), goals=[{"side": "Red", **goal}]).objective("O", 14, 4))
    assert achieve(battle).state.outcome.winner == "red"


def test_only_the_goal_that_would_end_the_game_is_asked_about_again():
    goals = [{"side": "Red", "kind": "word", "what": what} for what in ("Light the beacon", "Ring the bell")]
    battle = moving(patrol(goals=goals)).pick("done", "claim:0", "claim:1")
    assert (battle.asks, battle.state.outcome) == ("End the game now?", None)
    battle.pick(battle.question.choices[0].key)
    assert (battle.question.type, battle.logged("goal-claimed", "goal")) == ("choose-attack", [0])
    assert battle.pick("claim:1", "end").state.outcome.winner == "red"


def test_a_misspelt_weapon_or_goal_is_named():
    for layout, cause in (
        (patrol(weapons="Boltr"), '"Bolter"'),
        (patrol(goals=[{"side": "red", "what": "O"}]), "goals"),
    ):
        with pytest.raises(TablesightError, match=cause):
            Battle(patrol(), "skirmish").game.check(layout.table)


def test_cards_that_are_drawn_again_stay_out():
    battle = aiming(patrol()).pick("B #1").draw("2♦").tell(Reroll(0))
    with pytest.raises(RefusedError, match="already out"):
        battle.draw("2♦")


def test_a_sides_last_model_can_be_lifted_and_set_down_as_its_move():
    battle = moving(patrol()).lift("A")
    assert battle.asks == "Red: move, with 9 points"
    assert battle.move("A", (18, 10), heading=0).pick("done").asks == "Red: attack, with 8 points"


@pytest.mark.parametrize(("lifted", "spot"), [("A", (18, 6)), ("B", (18, 16))])
def test_lifting_the_only_shooter_or_target_does_not_end_the_turn(lifted, spot):
    battle = moving(patrol()).pick("done").lift(lifted)
    assert (battle.asks, [choice.key for choice in battle.question.legal]) == ("Red: attack, with 9 points", ["done"])
    assert battle.move(lifted, spot, heading=0).pick("A #1").question.type == "choose-target"


def test_a_target_that_is_tipped_over_before_its_card_is_given_is_still_shot():
    battle = firing(patrol()).draw("K♠").lift("B")
    assert battle.asks == "B #1 defends against K♠"
    assert states(battle.draw("2♣"), "B #1") == ["down"]
