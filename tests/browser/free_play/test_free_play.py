import math
import re

import pytest
from playwright.sync_api import expect

from tests.support.pages import TABLET, answer, drag, pixel_at, press, tap
from tests.support.players import settle
from tests.support.server import Server, wait_until

pytestmark = pytest.mark.slow

ARMY = b"""Unit;Models;Base;Height;OC;Move
Captain;1;40mm;40mm;3;6in
Troopers;2;25mm;30mm;1;6in
Jumpers;1;32mm;35mm;2;12in
"""
# A script that counts the notes that the page plays.
LISTEN = (
    "() => { window.notes = 0; OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => notes += 0.5 }"
)


@pytest.fixture
def demo():
    with Server("demo", "--pins", "none") as server:
        yield server


def place_of(demo, piece):
    return next((each["x"], each["y"]) for each in demo.screen["live"]["pieces"] if each["id"] == piece)


def move(demo, page, piece, x, y):
    drag(page, piece, x, y)
    wait_until(lambda: (at := place_of(demo, piece))[0] is None or math.dist(at, (x, y)) < 0.5)
    wait_until(lambda: place_of(demo, piece)[0] or x > 43)
    settle(demo)


def fill(page, label, text):
    page.get_by_label(label).locator("visible=true").first.fill(text)
    page.keyboard.press("Tab")


def test_an_imported_army_plays_five_rounds_of_a_mission(demo, visit):
    page = visit(demo.url + "/new", TABLET)
    page.get_by_label("Import a list").first.set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": ARMY})
    press(page, "Give out tags")
    expect(page.locator("summary", has_text="Jumpers").first).to_be_visible()
    press(page, "Start the game")

    page.get_by_role("link", name="Mission and control").click()
    page.get_by_label("A common way").select_option('Control values within 3" of the edge')
    page.locator("summary", has_text="Wreck").click()
    fill(page, "From the left", "37")
    fill(page, "From the near edge", "25")
    press(page, "Play this mission")
    expect(page.locator("#question")).to_contain_text('Wreck goes 37" from the left and 25" from the near edge')
    settle(demo)
    press(page, "Drag: unit")
    move(demo, page, "objective:Wreck", 37, 25)
    move(demo, page, "model:Jumpers:1", 48.4, 20)
    answer(page, "pick:first:red")

    def end_turn(side, red, blue):
        answer(page, "pick:end")
        expect(page.locator("#question, #outcome")).not_to_contain_text(f"End {side}'s turn")
        expect(page.locator("#score .number")).to_have_text([str(red), str(blue)])

    move(demo, page, "model:Captain:1", 24, 21.5)
    end_turn("Red", 1, 0)
    for piece, at in {"Blue Scouts:1": (23, 26.5), "Blue Scouts:2": (25, 26.5), "Blue Walker:1": (8, 28)}.items():
        move(demo, page, f"model:{piece}", *at)
    end_turn("Blue", 1, 1)

    move(demo, page, "model:Troopers:1", 34, 25)
    tap(page, "model:Troopers:1")
    press(page, "Put it on floor 1")
    page.wait_for_timeout(1500)
    settle(demo)
    press(page, "Floor 1 (3.0")
    expect(page.locator("#floor")).to_have_count(0)
    assert math.dist(place_of(demo, "model:Troopers:1"), (34, 25)) < 0.6
    end_turn("Red", 3, 1)
    end_turn("Blue", 3, 2)

    expect(page.locator("#cards")).to_contain_text("in reserve")
    press(page, "Set down Jumpers")
    move(demo, page, "model:Jumpers:1", 8, 21.5)
    end_turn("Red", 6, 2)
    move(demo, page, "model:Captain:1", 45.5, 38)
    end_turn("Blue", 6, 3)

    end_turn("Red", 8, 3)
    page.get_by_text("Add points by hand").click()
    page.get_by_label("Points", exact=True).fill("2")
    page.get_by_label("What for").fill("The captain <b>fell</b>")
    press(page, "Add to Blue")
    expect(page.locator("#score .number")).to_have_text(["8", "5"])
    end_turn("Blue", 8, 6)
    end_turn("Red", 10, 6)
    end_turn("Blue", 10, 7)
    expect(page.locator("#outcome")).to_contain_text("Red wins on points, 10 to 7.")
    log = " ".join(entry["text"] for entry in demo.ask(f"/api/games/{demo.game['id']}/log")["log"])
    for words in ("Jumpers arrives from reserve.", "Dead, in the casualty area: Captain.", "on floor 1 in Chapel"):
        assert words in log
    assert "by hand" not in log


def test_moves_pointers_and_questions_need_no_tape(demo, visit):
    page = visit(demo.url, TABLET)
    settle(demo)
    page.evaluate(LISTEN)
    x, y = place_of(demo, "model:Red Tank:1")
    move(demo, page, "model:Red Tank:1", x, y - 11)
    expect(page.locator(".readout .number.bad")).to_have_text(re.compile(r'^(10\.[89]|11\.[012])"'))
    assert page.evaluate("notes") == 1

    for count, label in enumerate(("Red Tank to the pointer", "Between the pointers")):
        press(page, "Lay a pointer")
        expect(page.locator(".readout").last).to_contain_text(label)
        assert math.dist(place_of(demo, f"pointer:{count + 1}"), (21 + 6 * count, 20)) < 0.1
    expect(page.locator(".readout .number").last).to_have_text('6.0"')

    tap(page, "model:Red Rifles:1")
    for question, result in (
        ("Within", "Red Guard"),
        ("Charge", "Out of reach"),
        ("Coherency", "In coherency"),
        ("View", "sees"),
    ):
        press(page, question)
        expect(page.locator("#measurement")).to_contain_text(result)
    assert page.locator(".lit path").get_attribute("d")
    page.mouse.click(*pixel_at(page, 3, 12))
    expect(page.locator("#measurement")).to_contain_text("Seen from there")


@pytest.fixture
def begun(demo):
    """A game with counters, in its first turn."""
    demo.ask("/api/games", {"game": "free", "table": "example", "rule_set": "shipped:far-future"})
    settle(demo)
    demo.tell("pick", key="first:red")
    return demo


def test_a_counters_box_never_keeps_a_number_that_the_game_does_not_have(begun, visit):
    page = visit(begun.url)
    box, shown = page.get_by_label("Red: Command points", exact=True), page.locator("#score .counter").first

    def enter(text, becomes):
        box.fill(text)
        box.press("Enter")
        expect(box).to_have_value(becomes)
        expect(shown).to_have_text(f"{becomes} CP")

    for text, becomes in (("abc", "1"), ("", "1"), ("-4", "0"), ("-5", "0"), ("7", "7")):
        enter(text, becomes)
    begun.tell("set-counter", key="counter:red:Command points", value=2)
    expect(box).to_have_value("2")
    expect(box).to_be_focused()

    box.fill("1")
    begun.tell("set-counter", key="counter:red:Command points", value=3)
    expect(shown).to_have_text("3 CP")
    expect(box).to_have_value("1")

    page.route("**/api/command", lambda route: route.abort())
    box.blur()
    expect(page.locator("#toast")).to_contain_text("cannot be reached")
    begun.tell("roll-freely", count=1, sides=6)
    expect(box).to_have_value("3")


def test_an_open_fold_stays_open_as_the_card_above_it_changes(begun, visit):
    tap(page := visit(begun.url), "model:Red Rifles:1")
    page.get_by_text("Wounds and state").click()
    for question, result in (("Within", "Red Guard"), ("Enemies", "Blue Scouts")):
        press(page, question)
        expect(page.locator("#measurement")).to_contain_text(result)
        expect(page.get_by_label("Wounds on the unit", exact=True)).to_be_visible()
    press(page, "Dead: No", exact=True)
    expect(page.get_by_role("button", name="Dead: Yes", exact=True)).to_be_focused()


def test_pages_left_open_catch_up_with_the_counters_after_a_restart(visit, tmp_path):
    command = ("demo", "--pins", "none", "--data", tmp_path)
    with Server(*command) as demo:
        settle(demo)
        demo.tell("pick", key="first:red")
        page, overlay = visit(demo.url), visit(demo.url + "/overlay", TABLET)
        expect(page.locator("#score .counter")).to_have_text(["0 CP", "0 CP"])
    expect(page.locator("#status")).to_have_text("No connection")
    with Server(*command, port=demo.url.rpartition(":")[2]) as demo:
        settle(demo)
        demo.tell("set-counter", key="counter:red:Command points", value=6)
        expect(page.get_by_label("Red: Command points", exact=True)).to_have_value("6")
        press(page, "Red: Command points: one more")
        expect(overlay.locator("#score")).to_contain_text(re.compile(r"Command points\s*7"))
