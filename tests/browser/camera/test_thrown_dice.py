"""What the phone and the big screen show of dice that the camera reads, and what a tap does to them."""

import pytest
from playwright.sync_api import expect

from rules.table.dice import SeenDice
from tests.support.accessibility import needs_axe, serious_faults
from tests.support.given_dice import demo_with_given_dice, handful
from tests.support.pages import TV, answer, pixel_at, press
from tests.support.players import over_http, play
from tests.support.server import wait_until

pytestmark = pytest.mark.slow

OLD = handful(2, 5, at=(40, 30))


@pytest.fixture(scope="module")
def table():
    with demo_with_given_dice() as table:
        yield table


def says(page):
    return page.locator("#thrown").get_by_role("status")


def take(table, page):
    answer(page, "take")
    expect(page.locator("#roll")).to_be_visible()
    return table.last_roll["faces"]


def test_forty_dice_show_sorted_and_whole_and_a_tap_that_began_before_they_came_still_lands(table, visit):
    table.ask_for(40, lying=OLD)
    phone, tv = visit(table.demo.url), visit(f"{table.demo.url}/tv", TV)
    expect(says(phone)).to_have_text("Throw 40 dice")
    button = phone.locator('[data-key="take"]')
    place = button.bounding_box()
    phone.mouse.move(place["x"] + 9, place["y"] + 9)
    phone.mouse.down()
    table.lay(*OLD, *handful(*[1, 4, 3, 6] * 10))
    expect(says(phone)).to_have_text("20 of 40 on 4+")
    assert button.bounding_box() == place
    spoken = ["6, a success", "4, a success", "3, a failure", "1, a failure"]
    for page in (phone, tv):
        dice = page.get_by_role("list", name="The dice that count").get_by_role("img")
        expect(dice.last).to_be_in_viewport(ratio=0.99)
        assert [die.get_attribute("aria-label") for die in dice.all()] == [each for each in spoken for _ in range(10)]
        expect(page.locator("#map .die.dropped")).to_have_count(2)
        expect(page.locator("[data-button=confirm]")).to_contain_text("6s: 10, 4s: 10, 3s: 10, 1s: 10")
    assert dice.first.bounding_box()["height"] > TV["height"] / 20
    phone.mouse.up()
    expect(phone.locator("#roll")).to_contain_text("(20 of 40 on 4+). Read by the camera.")


@needs_axe
def test_one_tap_each_settles_a_nudge_an_unsure_die_and_a_symbol(table, visit):
    table.ask_for(3, lying=OLD)
    phone, tv = visit(table.demo.url), visit(f"{table.demo.url}/tv", TV)
    table.lay(OLD[0], *handful(5, at=(42, 30)), *handful(-3, "crown"))
    expect(says(phone)).to_have_text("Thrown, or only nudged?")
    for page in (phone, tv):
        page.wait_for_function("() => document.querySelector('#one-die img')?.naturalWidth > 0")
        assert serious_faults(page) == []
    for key in ("shows:4", "symbol:6", "count"):
        answer(phone, key)
    assert take(table, phone) == [6, 5, 4]


def test_dice_are_corrected_by_keyboard_on_the_map_and_after_they_are_taken(table, visit):
    table.ask_for(2)
    phone = visit(table.demo.url)
    table.lay(*handful(6, 2), *handful(3, at=(10, 30)))
    expect(says(phone)).to_have_text("1 too many")
    phone.mouse.click(*pixel_at(phone, 10, 30))
    answer(phone, "omit")
    expect(says(phone)).to_have_text("1 of 2 on 4+")
    phone.get_by_role("button", name="2, a failure").press("Enter")
    expect(phone.locator("#one-die")).to_be_focused()
    phone.keyboard.press("Enter")  # which must not stand in for Confirm here, and take the roll
    answer(phone, "shows:5")
    assert take(table, phone) == [6, 5]
    phone.on("dialog", lambda dialog: dialog.accept())
    expect(phone.locator('[data-key="take-back"]')).to_have_attribute("aria-disabled", "false")
    phone.locator("#roll").get_by_role("img", name="6, a success").click()
    expect(phone.locator("#one-die")).to_contain_text("This die counts as a 6.")
    answer(phone, "shows:1")
    expect(says(phone)).to_have_text("1 of 2 on 4+")
    assert take(table, phone) == [5, 1]


def test_a_roll_is_taken_after_its_misses_are_lifted_and_its_hits_thrown_on(table, visit):
    table.ask_for(4)
    phone = visit(table.demo.url)
    table.lay(*handful(6, 1, 5, 2))
    table.seen = SeenDice(tuple(handful(3, 4, at=(30, 10))), still=True)
    expect(phone.get_by_role("list", name="The dice for the next roll").get_by_role("img")).to_have_count(2)
    assert take(table, phone) == [6, 5, 2, 1]


def test_a_stations_screen_and_seated_player_see_an_unsure_dies_picture(table, visit):
    table.ask_for(1)
    table.lay(*handful(-3))
    owner, screen = table.demo.in_station_mode()
    try:
        player = table.demo.seated_by(screen)
        for page in (visit(f"{screen.url}/tv", TV, screen.headers), visit(player.url, headers=player.headers)):
            page.wait_for_function("() => document.querySelector('#one-die img')?.naturalWidth > 0")
        answer(page, "shows:4")
        assert take(table, page) == [4]
    finally:
        owner.ask("/api/station", {"station_mode": False})


def test_a_plain_roll_after_the_end_comes_before_the_result_on_every_screen_and_the_buttons(table, visit):
    table.new_game(seed=1)
    play(table.demo, over_http(table.demo))
    table.demo.tell("roll-freely", count=2, needs=4, camera=True)
    phone, tv = visit(table.demo.url), visit(f"{table.demo.url}/tv", TV)
    table.await_frames()
    table.lay(*handful(6, 1))
    for page in (phone, tv):
        expect(page.get_by_role("list", name="The dice that count")).to_be_in_viewport(ratio=0.99)
    assert table.demo.buttons["cursor"] == "take"
    table.demo.give("take")
    assert table.last_roll["faces"] == [6, 1]
    expect(phone.locator("#outcome")).to_be_visible()


def test_the_plain_roller_asks_the_camera_and_offers_typing_where_it_is_too_coarse(table, visit):
    table.new_game()
    phone = visit(table.demo.url)
    press(phone, "Dice", exact=True)
    press(phone, "The camera reads my dice")
    expect(says(phone)).to_have_text("Throw 1 die")
    table.seen = SeenDice(too_coarse=True)
    expect(says(phone)).to_contain_text("too small")
    for key in ("real", "camera", "real", "face:3"):
        answer(phone, key)
    expect(phone.locator("#roll")).to_contain_text("Plain roll: 3")


def test_the_camera_is_chosen_at_set_up_at_a_roll_and_on_the_dice_tab_and_early_dice_are_offered(table, visit):
    table.new_game()
    phone = visit(f"{table.demo.url}/new")
    phone.get_by_label("Its dice").last.select_option("camera")
    press(phone, "Start")
    answer(phone, "pick:start")
    answer(phone, "camera")
    expect(says(phone)).to_have_text("Throw 1 die")
    assert table.demo.game["camera_dice"] == ["blue", "red"]
    press(phone, "Dice", exact=True)
    phone.get_by_label("Blue rolls").select_option("typed")
    wait_until(lambda: table.demo.game["camera_dice"] == ["red"])

    table.new_game(camera_dice=["red"])
    table.seen = SeenDice(tuple(handful(4)), still=True)
    table.await_frames()
    answer(phone, "pick:start")
    expect(phone.locator("#question")).to_contain_text("thrown before the question")
    assert take(table, phone) == [4]
