"""The question stays in view on a small phone. The games with rules are played like this in test_playing.py."""

import pytest
from playwright.sync_api import expect

from tests.support.given_dice import demo_with_given_dice, handful
from tests.support.in_view import (
    SMALL_PHONE,
    SMALL_PHONE_ON_ITS_SIDE,
    expect_question_in_view,
    faults_of_view,
    on_the_phone,
)
from tests.support.pages import answer, drag, press
from tests.support.players import play, settle
from tests.support.server import Server

pytestmark = pytest.mark.slow

RIFLE = {"Range": '48"', "A": "3", "BS": "3+", "S": "5", "AP": "-1", "D": "1", "Keywords": "Lethal Hits"}
GOAL = {"name": "Slay the warlord", "tiers": [{"points": 5}]}
RESTYLE = "async (css) => { document.adoptedStyleSheets = [await new CSSStyleSheet().replace(css)] }"


@pytest.fixture(scope="module")
def server():
    with Server("demo", "--pins", "none") as server:
        yield server


@pytest.fixture
def demo(server):
    """One round of Free play, about to start, with phases, attacks, counters, clocks and a goal."""
    form = server.ask("/api/setup/form?game=free&table=example&rule_set=shipped:far-future")["form"]
    for unit in form["units"]:
        unit |= {"wounds": 3, "stats": {"SV": "5+"}, "weapons": [{"name": "Rifle", "stats": RIFLE}]}
    form["mission"] = form.get("mission", {}) | {"rounds": "1", "clock": "90"}
    form["side_goals"] = {"cards": [GOAL]}
    server.ask(
        "/api/games", {"game": "free", "table": "example", "form": form, "rule_set": "shipped:far-future", "seed": 1}
    )
    settle(server)
    return server


@pytest.mark.parametrize("size", [SMALL_PHONE, pytest.param(SMALL_PHONE_ON_ITS_SIDE, marks=pytest.mark.full)])
def test_a_game_of_free_play_with_attacks_and_a_goal(demo, visit, size):
    demo.tell("choose-dice", side="blue", real=True)
    page = visit(demo.url, size)
    tap, attacked, seen = on_the_phone(page, demo), set(), set()

    def give(key):
        question = demo.game["question"]
        seen.add(question["type"])
        if key == "pick:phase:Shooting" and question["side"] not in attacked:
            attacked.add(question["side"])
            key = "pick:attack"
        tap(key)

    play(demo, give)
    assert {"choose-attacker", "give-stat", "aim-attack", "take-wounds", "score-goals"} <= seen
    expect(page.locator("#outcome")).to_be_visible()
    assert faults_of_view(page) == []


def test_the_check_notices_a_button_that_is_covered_or_pushed_out(demo, visit):
    expect_question_in_view(page := visit(demo.url, SMALL_PHONE), demo.game)
    for change in ("#tabs { position: fixed; inset: 60% 0 0 }", "#question .main { margin-top: 100vh !important }"):
        page.evaluate(RESTYLE, change)
        assert any(fault.startswith("out of view") for fault in faults_of_view(page))


def test_the_header_says_what_it_counts_and_whose_clock_runs(demo, visit):
    page = visit(demo.url, SMALL_PHONE)
    expect(page.locator("#score")).to_contain_text("objectives held")
    answer(page, "pick:first:red")
    expect(page.locator("#score")).not_to_contain_text("objectives held")
    expect(page.locator('#score [data-side="red"] .clock.running')).to_be_in_viewport(ratio=1)
    expect(page.locator("#score .clock.running")).to_have_count(1)
    expect(page.locator("#score .counter")).to_have_text(["1 CP", "1 CP"])
    expect(page.locator('[data-key="pick:finish"]')).to_be_hidden()


def test_another_tab_recalls_the_question_only_once_there_is_one(demo, visit):
    press(page := visit(demo.url, SMALL_PHONE), "Dice", exact=True)
    expect(page.get_by_role("button", name="Roll 1d6")).to_be_visible()
    expect(page.locator("#reminder")).to_have_count(0)
    demo.tell("pick", key="first:red")
    expect(page.locator("#reminder")).to_contain_text("Red's turn")


def test_a_move_and_a_roll_give_way_to_each_other_and_dice_need_no_map(demo, visit):
    demo.tell("pick", key="first:red")
    page = visit(demo.url, SMALL_PHONE)
    tank = next(piece for piece in demo.screen["live"]["pieces"] if piece["id"] == "model:Red Tank:1")
    drag(page, tank["id"], tank["x"], tank["y"] + 5)
    expect(page.locator("#readouts")).to_contain_text("Red Tank")
    settle(demo)
    press(page, "Dice", exact=True)
    expect(page.locator("#map")).to_be_hidden()
    expect(page.locator("#reminder")).to_contain_text(demo.game["question"]["prompt"])
    press(page, "Roll 1d6")
    expect(page.locator("#roll")).to_be_in_viewport(ratio=1)
    press(page, "Play", exact=True)
    expect(page.locator("#dock #roll")).to_be_in_viewport(ratio=1)
    expect(page.locator("#readouts")).to_be_empty()
    drag(page, tank["id"], tank["x"], tank["y"] - 4)
    expect(page.locator("#readouts")).to_contain_text("Red Tank")
    expect(page.locator("#dock #roll")).to_have_count(0)


def test_forty_thrown_dice_one_in_doubt_and_the_longest_pad(visit):
    with demo_with_given_dice() as table:
        table.ask_for(40)
        page = visit(table.demo.url, SMALL_PHONE)
        table.lay(*handful(*[1, 4, 3, 6] * 10))
        expect(page.get_by_role("list", name="The dice that count").get_by_role("img").last).to_be_in_viewport(
            ratio=0.99
        )
        expect_question_in_view(page, table.demo.game)
        table.ask_for(30)
        table.lay(*handful(-3, *[4] * 29))
        expect(page.locator('[data-key="shows:4"]')).to_be_in_viewport(ratio=0.99)
        expect_question_in_view(page, table.demo.game)
        answer(page, "real")
        expect(page.locator('[data-key="tally:30"]')).to_be_visible()
        expect_question_in_view(page, table.demo.game)
