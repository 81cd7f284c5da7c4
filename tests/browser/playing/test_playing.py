import re

import pytest
from playwright.sync_api import expect

from tests.support.in_view import SMALL_PHONE, faults_of_view, on_the_phone
from tests.support.pages import TABLET, answer, asked, drag, pixel_at, press, tap
from tests.support.players import PLAYABLE, asks, logged, over_http, play, second_turn, settle
from tests.support.server import Server, wait_until


@pytest.fixture(scope="module")
def server():
    with Server("demo", "--game", "simple") as server:
        yield server


@pytest.fixture
def demo(server):
    """The server, at Blue's first Movement."""
    server.ask("/api/games", {"game": "simple", "table": "example", "seed": 5})
    play(server, over_http(server), asks("movement"))
    return server


@pytest.mark.parametrize("game", PLAYABLE)
def test_a_turn_or_with_full_a_game_through_the_simulated_camera_with_the_question_always_in_view(visit, game, full):
    with Server("demo", "--game", game) as demo:
        demo.ask("/api/games", {"game": game, "seed": 3})
        page = visit(demo.url, SMALL_PHONE)
        taps = play(demo, on_the_phone(page, demo), until=lambda game: not full and second_turn(game))
        print(f"{game}: {len(taps)} taps")
        assert not [
            entry for entry in demo.ask(f"/api/games/{demo.game['id']}/log")["log"] if entry["kind"] == "warning"
        ]
        if full:
            expect(page.locator("#outcome")).to_contain_text(demo.game["outcome"]["reason"])
            assert faults_of_view(page) == []


def test_moving_takes_no_tap_and_a_shot_takes_three(visit, demo):
    page, other = visit(demo.url, TABLET), visit(demo.url)
    walker = next(piece for piece in demo.screen["live"]["pieces"] if piece["tag"] == 81)
    drag(page, walker["id"], walker["x"], walker["y"] + 8)
    expect(other.locator("#notices")).to_contain_text(re.compile(r'Blue Walker has moved [78][.\d]*", and may move 6"'))
    drag(page, walker["id"], walker["x"], walker["y"])
    expect(other.locator("#notices")).to_be_empty()
    answer(page, "pick:done")
    asked(page, "choose-shooter").locator('[data-key="pick:done"][aria-disabled="false"]').wait_for()
    tap(page, "model:Blue Scouts:1")
    press(page, "Red Riders 5+ to hit, 22% to wound")
    page.locator('[data-key="roll"]').dblclick()
    for screen in (page, other):
        expect(screen.locator("#roll")).to_contain_text(re.compile("Hit|Miss"))
        expect(asked(screen, "choose-shooter")).to_be_visible()
    assert len(logged(demo.game["log"], "shot")) == 1


def test_a_phone_that_slept_catches_up(visit, demo):
    page = visit(demo.url)
    expect(asked(page, "movement")).to_be_visible()
    wake = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.evaluate(wake, True)
    demo.tell("pick", key="done")
    page.evaluate(wake, False)
    expect(asked(page, "choose-shooter")).to_be_visible()


def test_corrections_and_their_marks_in_the_log(visit, demo):
    press(page := visit(demo.url, TABLET), "Fix")
    page.locator("summary", has_text="Red Tank").click()
    page.locator("details[open]").get_by_role("button", name="Hits: one more").click()
    expect(page.locator("details[open] input")).to_have_value("1")
    tap(page, "model:Red Tank:1")
    page.mouse.click(*pixel_at(page, 24, 19))
    expect(page.locator('[data-side="red"] .number')).to_have_text("1")
    press(page, "Undo")
    expect(page.locator('[data-side="red"] .number')).to_have_text("0")
    press(page, "More", exact=True)
    expect(page.locator("li", has_text="placed by hand")).to_contain_text("undoneoverride")


def test_keys_stand_in_for_the_buttons(visit, demo):
    page = visit(demo.url, TABLET)
    expect(page.locator('[data-button="confirm"]')).to_contain_text("Done moving")
    page.keyboard.press("Enter")
    expect(page.locator(".cursor")).to_contain_text("Blue Scouts")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".cursor")).to_contain_text("Blue Wardens")
    page.keyboard.press("ArrowLeft", delay=1300)
    expect(asked(page, "movement")).to_be_visible()


@pytest.mark.slow
def test_setting_up_with_names_profiles_and_options(visit, demo):
    page = visit(demo.url + "/new")
    page.get_by_label("Side's name").first.fill("<b>Ørks</b>")
    page.locator("summary", has_text="Red Guard").click()
    unit = page.locator("details[open]")
    unit.get_by_label("Speed").first.select_option("swift")
    unit.get_by_label("Base", exact=True).fill("big")
    press(page, "Start the game")
    expect(page.get_by_role("alert").first).to_contain_text('Unit "Red Guard", base')
    unit.get_by_label("Base", exact=True).fill("28")
    unit.get_by_label("Models").fill("3")
    page.get_by_text("Rule options").click()
    page.get_by_label("Who goes first").select_option(label="The higher roll chooses")
    press(page, "Start the game")
    expect(page.locator("#score")).to_contain_text("<b>Ørks</b>")
    settle(demo)
    answer(page, "pick:start")
    answer(page, "real")
    answer(page, "face:6")
    wait_until(lambda: demo.game["real_dice"])
    demo.tell("roll", faces=[1])
    answer(page, "pick:first")
    expect(page.locator("li", has_text="Red Guard").last).to_contain_text('may move 12"')
    expect(page.locator('[data-piece^="model:Red Guard"]')).to_have_count(3)
