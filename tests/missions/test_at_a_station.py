"""A game in one file, at a real station: through undo, a pulled plug, a backup and the three buttons."""

import pytest

from tests.support.pins import wired_demo
from tests.support.players import logged, settle
from tests.support.server import Server, run, wait_until

pytestmark = pytest.mark.slow

ANYWHERE = '[{ points = 3, needs = [{ check = "quarters", count = 1 }] }]'
RAID = """
name = "Raid"
mission = { rounds = 2, caps = { side.turn = 5, second.side.turn = 4 } }
side_goals.deal = "refill"
side_goals.cards = [%s]
""" % ", ".join(f'{{ name = "Card {n}", tiers = {ANYWHERE} }}' for n in range(40))  # noqa: UP031


def demo_in(data):
    return Server("demo", "--game", "free", "--pins", "none", "--data", data)


def start_raid(demo, **options):
    demo.ask("/api/rule-sets", {"name": "Raid", "text": RAID})
    demo.ask("/api/games", {"game": "free", "rule_set": "saved:Raid", **options})
    settle(demo)


def hand(demo, side):
    return [row["label"] for row in demo.game["scene"]["rows"] if (row["group"], row["side"]) == ("Side goals", side)]


def side_points(demo):
    return [row["total"] for row in demo.game["scene"]["sheet"]["rows"] if row["label"] == "Side"]


def confirm(demo):
    demo.tell("pick", key=demo.game["question"]["choices"][0]["key"])


def test_neither_undo_nor_a_pulled_plug_changes_a_draw_and_a_second_game_shuffles_afresh(tmp_path):
    with demo_in(tmp_path) as demo:
        start_raid(demo)
        demo.tell("pick", key="first:red")
        reds = hand(demo, "red")
        demo.tell("undo")
        demo.tell("pick", key="first:blue")
        blues = hand(demo, "blue")
        demo.tell("pick", key="first:red")
        assert (len(reds), hand(demo, "red"), hand(demo, "blue")) == (2, reds, [])
        demo.tell("pick", key="end")
        confirm(demo)
        asked = demo.game["question"]
        demo.process.kill()
    with demo_in(tmp_path) as demo:
        settle(demo)
        assert (demo.game["question"]["choices"], side_points(demo)) == (asked["choices"], [3, 0])
        confirm(demo)
        assert (hand(demo, "blue"), side_points(demo)) == (blues, [5, 0])
        demo.tell("undo")
        assert (hand(demo, "blue"), side_points(demo)) == ([], [3, 0])
        while not demo.game["outcome"]:
            confirm(demo)
        assert side_points(demo) == [10, 8]

        demo.ask("/api/games", {"game": "free"})
        settle(demo)
        demo.tell("pick", key="first:red")
        again = hand(demo, "red")
        demo.tell("pick", key="first:blue")
        assert (len(again), side_points(demo)) == (2, [0, 0])
        assert (again, hand(demo, "blue")) != (reds, blues)  # which has one chance in two million


def test_a_pulled_plug_in_the_middle_of_scoring_scores_once(tmp_path):
    with demo_in(tmp_path) as demo:
        demo.ask("/api/rules", {"text": "control.range = '20ft'\nmission.points = 5"})
        settle(demo)
        demo.tell("pick", key="first:red")
        demo.ask("/api/demo/move", {"places": {"model:Blue Walker:1": None}})
        wait_until(lambda: any("Walker" in each["id"] and each["x"] is None for each in demo.screen["live"]["pieces"]))
        settle(demo)
        demo.tell("pick", key="end")
        asked = demo.game["question"]
        assert asked["prompt"] == "Are any models hidden?"
        demo.process.kill()
    with demo_in(tmp_path) as demo:
        settle(demo)
        assert demo.game["question"]["prompt"] == asked["prompt"]
        demo.tell("pick", key="dead")
        # Red now has four units to Blue's three, at all three markers.
        assert [each["points"] for each in logged(demo.game["log"], "points-scored")] == [15]
        assert demo.game["question"]["prompt"] == "Round 1: Blue's turn"


def test_a_backup_brings_the_rule_set_and_the_open_goal_to_another_station(tmp_path):
    with demo_in(tmp_path / "old") as demo:
        start_raid(demo)
        demo.tell("pick", key="first:red")
        demo.tell("pick", key="end")
        asked = demo.game["question"]
    for verb, folder in (("backup", "old"), ("restore", "new")):
        done = run(verb, tmp_path / "club.zip", "--data", tmp_path / folder)
        assert done.returncode == 0, done.stderr
    with demo_in(tmp_path / "new") as demo:
        assert demo.ask("/api/rule-sets/draft?key=saved:Raid")["text"] == RAID
        assert demo.game["question"]["choices"] == asked["choices"]


def test_the_buttons_say_which_cards_were_drawn_and_score_or_discard_them():
    with wired_demo("free") as demo:
        demo.ask("/api/rules", {"text": RAID.replace('"refill"', '"refill"\nside_goals.by = "players"')})
        settle(demo)
        for key in ("first:red", "card:Card 1", "card:Card 2", "end"):
            demo.give(f"pick:{key}")
        assert demo.buttons["cursor"] == "pick:score:3:Card 1"
        for key in ("score:3:Card 1", "discard:0:Card 2"):
            demo.give(f"pick:{key}")
        assert (side_points(demo), logged(demo.game["log"], "goal-discarded")) == ([3, 0], [{"goal": "Card 2"}])
