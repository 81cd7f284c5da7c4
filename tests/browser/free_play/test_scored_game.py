"""A whole game on a phone, with the camera counting objectives and side goals, against a score worked out by hand."""

import math
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from tests.support.pages import TV, answer, asked, press
from tests.support.players import settle
from tests.support.server import Server, wait_until

pytestmark = pytest.mark.slow


def strip(name, side, near, far):
    return {"name": name, "side": side, "outline": [["0in", near], ["48in", near], ["48in", far], ["0in", far]]}


ZONES = [strip("Near", "first", "0in", "16in"), strip("Far", "second", "32in", "48in")]
CARDS = [
    {"name": "Middle", "tiers": [{"points": 3, "needs": [{"check": "units", "where": "centre", "within": "3in"}]}]},
    {"name": "Raid", "tiers": [{"points": 4, "needs": [{"check": "units", "where": "enemy zone"}]}]},
]
SHEET = [
    "▲ Red Main – 8* 8* 8* 6* 30",
    "Side 3 3 3 1* 0* 10",
    "■ Blue Main – 5 5 5 8* 23",
    "Side – 4 4 2* – 10",
]


def move(demo, unit, *spots):
    """Move a unit in the simulated camera's world, and wait until the tracker has found it there."""
    places = {f"model:{unit}:{number}": [x, y, 90] for number, (x, y) in enumerate(spots, 1)}
    demo.ask("/api/demo/move", {"places": places})

    def has_arrived():
        seen = {each["id"]: (each["x"] or 0, each["y"] or 0) for each in demo.screen["live"]["pieces"]}
        return all(math.dist(seen[piece], place[:2]) < 0.3 for piece, place in places.items())

    wait_until(has_arrived)
    settle(demo)


def fill(within, label, text):
    box = within.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Tab")


def lines_of(page):
    return [" ".join(row.split()) for row in page.locator('[aria-label="Score sheet"] tbody tr').all_inner_texts()]


def write_the_mission(demo, phone):
    form = demo.ask("/api/mission")["form"]
    demo.ask("/api/mission", {"form": form | {"zones": ZONES, "side_goals": {"cards": CARDS}}})
    phone.goto(demo.url + "/mission")
    fill(phone, "Points an objective", "5")
    fill(phone, "Scored from round", "2")
    phone.get_by_label("Objectives score").select_option("At the start of your turn")
    phone.get_by_label("In the last round").select_option("Second player: at the turn's end")
    for cap, most in {"Main, a turn": "8", "Main, a game": "30", "Side, a game": "10"}.items():
        fill(phone, cap, most)
    press(phone, "Add one that rises")
    press(phone, "Play this mission")


def test_five_rounds_end_on_the_score_worked_out_by_hand(visit):
    with Server("demo", "--pins", "none") as demo:
        phone = visit(demo.url)
        write_the_mission(demo, phone)
        settle(demo)
        answer(phone, "pick:first:red")
        tv = visit(demo.url + "/tv", TV)
        expect(tv.locator("#goals p")).to_contain_text(["Goals: Middle · Raid"] * 2)
        expect(tv.locator("#goals")).to_be_visible()
        tv.close()

        def end_turn(goal, then, red, blue):
            """End the turn, take the one goal that the camera offers if any, and check the score as the next begins."""
            answer(phone, "pick:end")
            if goal:
                expect(asked(phone, "score-goals")).to_contain_text(f"score {goal.partition(':')[0]}?")
                answer(phone, f"pick:score:{goal}")
            expect(phone.locator("#question, #outcome")).to_contain_text(then)
            expect(phone.locator("#score .number")).to_have_text([str(red), str(blue)])

        # Round 1 scores no objectives. Red takes two, and its tank is in the middle: 3. Blue takes the third.
        move(demo, "Red Tank", (24, 20))
        move(demo, "Red Riders", (6, 20), (8, 20), (10, 20))
        end_turn("3:Middle", "Round 1: Blue's turn", 3, 0)
        move(demo, "Blue Walker", (40, 28))
        # Round 2. Red starts on 2 x 5, cut to 8 a turn: 11. Middle makes 14. Blue starts on 5, and Raid makes 9.
        end_turn(None, "Round 2: Red's turn", 11, 0)
        end_turn("3:Middle", "Round 2: Blue's turn", 14, 5)
        move(demo, "Blue Lancers", (20, 13), (23, 13), (26, 13))
        # Round 3 is the same. Red: 14 + 8 + 3 = 25. Blue: 9 + 5 + 4 = 18.
        end_turn("4:Raid", "Round 3: Red's turn", 22, 9)
        end_turn("3:Middle", "Round 3: Blue's turn", 25, 14)
        # Round 4. Red: 25 + 8, and only 1 of Middle fits under 10 side points: 34. Blue: 18 + 5, and gives up the raid.
        end_turn("4:Raid", "Round 4: Red's turn", 33, 18)
        end_turn("3:Middle", "Round 4: Blue's turn", 34, 23)
        move(demo, "Blue Lancers", (14, 30), (16, 30), (18, 31))
        # Round 5. Red has 24 main points, so only 6 fit under 30: 40. Middle is cut to nothing.
        end_turn(None, "Round 5: Red's turn", 40, 23)
        move(demo, "Red Riders", (6, 11), (8, 11), (10, 11))
        # Blue goes second, so it scores nothing yet.
        end_turn("3:Middle", "Round 5: Blue's turn", 40, 23)
        move(demo, "Blue Lancers", (6, 27), (8, 27), (10, 27))
        # At its turn's end it holds two: 10, cut to 8, makes 31.
        end_turn(None, "Red wins on points, 40 to 31.", 40, 31)
        expect(phone.get_by_label("Blue: Command points", exact=True)).to_have_value("5")

        # Blue forgot 5 side points in round 4. It has 8, so 2 fit under 10: 33.
        phone.get_by_text("Add points by hand").click()
        phone.get_by_label("Points", exact=True).fill("5")
        phone.get_by_label("Won in").select_option("Round 4")
        press(phone, "Add to Blue")
        expect(phone.locator("#outcome")).to_contain_text("Red wins on points, 40 to 33.")

        past = f"{demo.url}/games/{demo.game['id']}"
        for page in (phone, visit(demo.url + "/tv", TV), visit(past), visit(past + "/report.html")):
            expect(page.get_by_text("Caps cut 15 of Red's and 5 of Blue's.")).to_be_visible()
            assert lines_of(page) == SHEET


def test_a_rule_set_s_mission_gains_a_line_on_the_page_and_undo_takes_a_score_back(visit):
    with Server("demo", "--pins", "none") as demo:
        demo.ask("/api/rules", {"text": (files("rules.games.free") / "rule_sets/far-future.toml").read_text("utf-8")})
        phone = visit(demo.url + "/mission")
        expect(phone.get_by_role("combobox", name="Phase", exact=True)).to_have_value("Command")
        fill(phone, "Scored from round", "1")
        fill(phone, "Main, a turn", "6")
        fill(phone, "Side, a game", "")
        press(phone, "Add a scoring line")
        line = phone.locator("details[open]", has_text="Whose mission")
        line.get_by_label("Whose mission").select_option("Red")
        fill(line, "Points", "3")
        fill(line, "Only these objectives", "Moat")
        expect(phone.get_by_text("Line 2 names “Moat”, which is no objective.")).to_be_visible()
        fill(line, "Only these objectives", "Shrine, Well")
        expect(line.locator("summary")).to_contain_text("Red only: 3 for holding more")
        press(phone, "Play this mission")
        expect(phone.locator("#question")).to_be_visible()
        assert demo.ask("/api/mission")["form"]["mission"]["caps"] == {"main": {"turn": "6", "game": 50}}

        # One objective is 5, and holding more is 3, cut to 1 by the cap of 6.
        move(demo, "Red Tank", (24, 20))
        answer(phone, "pick:first:red")
        answer(phone, "pick:phase:Command")
        expect(phone.locator("#score .number")).to_have_text(["6", "0"])
        assert lines_of(phone)[0] == "▲ Red Main 6* – – – – 6"
        press(phone, "Undo")
        expect(phone.locator("#score .number")).to_have_text(["0", "0"])
        assert lines_of(phone)[0] == "▲ Red Main – – – – – 0"
        expect(phone.get_by_label("Blue: Command points", exact=True)).to_have_value("1")
