"""What the phones and the big screen show of rolls and results, and what a second phone cannot spoil."""

import pytest
from playwright.sync_api import expect

from tests.app.test_campaign import TROOPER
from tests.support.pages import TV, answer, asked, press
from tests.support.players import over_http, play, settle
from tests.support.server import Server

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def demo():
    with Server("demo") as server:
        yield server


def begin(demo, visit, game, **settings):
    """Start a game, and return a phone and the big screen."""
    demo.ask("/api/games", {"game": game, "table": "example", "seed": 3, **settings})
    settle(demo)
    return visit(demo.url), visit(f"{demo.url}/tv", TV)


def expect_both_to_say(phone, tv, words):
    expect(phone.locator("#roll")).to_contain_text(words)
    expect(tv.locator("#last")).to_contain_text(words)


def test_a_re_rolled_miss_shows(demo, visit):
    phone, tv = begin(demo, visit, "simple")
    play(demo, over_http(demo), lambda game: (game["question"]["dice"] or {}).get("needs"))
    demo.tell("roll", faces=[1])
    phone.get_by_text("Each roll, and re-rolls").click()
    press(phone, "Re-roll:")
    answer(phone, "face:2")
    expect_both_to_say(phone, tv, "Re-rolled. Miss")
    demo.tell("pick", key="done")
    expect(phone.locator("#roll")).to_have_count(0)


def test_a_real_joker_that_ends_the_phase_shows(demo, visit):
    phone, tv = begin(demo, visit, "skirmish")
    demo.tell("pick", key="start")
    demo.tell("choose-dice", side="blue", real=True)
    demo.tell("roll", cards=["5♦"])
    demo.tell("roll", cards=["joker"])
    expect_both_to_say(phone, tv, "A joker! The phase ends at once.")
    expect(phone.locator("#score")).to_contain_text("models left")


def test_a_draw_made_again_with_fate_shows(demo, visit):
    phone, tv = begin(demo, visit, "skirmish")
    for model in demo.ask("/api/campaign")["models"][::2]:
        deed = {"do": "create", "text": model, "detail": model, "norm": TROOPER, "faces": [6]}
        demo.ask("/api/campaign", {"deed": deed})
    play(demo, over_http(demo), lambda game: game["fate"])
    phone.locator("#roll .choice[aria-disabled=false]").first.click()
    expect_both_to_say(phone, tv, "spends Fate, and has 3 left.")
    expect(phone.locator("#roll .playing-card").first).to_be_visible()


def test_a_plain_roll_leaves_the_cards_that_another_phone_has_half_entered(demo, visit):
    phone, _ = begin(demo, visit, "skirmish")
    play(demo, over_http(demo), lambda game: any(choice["key"] == "aim" for choice in game["question"]["choices"]))
    demo.tell("pick", key="aim")  # an aimed shot draws two cards
    card = next(card for card in demo.game["question"]["cards_left"] if card != "joker")
    for key in ("real", f"suit:{card[-1]}", f"card:{card}"):
        answer(phone, key)
    demo.tell("roll-freely", count=3)
    expect(phone.locator("#roll")).to_contain_text("Plain roll")
    expect(phone.locator("#question .playing-card")).to_have_text([card])


def test_a_plain_roll_leaves_half_entered_dice_on_a_phone_and_on_the_buttons(demo, visit):
    phone, _ = begin(demo, visit, "crossover")
    play(demo, over_http(demo), lambda game: (game["question"]["dice"] or {}).get("count") == 2)

    def press_button(name):
        demo.ask("/api/press", {"token": demo.game["token"], "button": name})

    while demo.screen["buttons"]["cursor"] != "real":
        press_button("next")
    press_button("confirm")
    press_button("confirm")
    demo.tell("roll-freely", count=1)
    assert demo.screen["buttons"]["faces"] == [1]
    press_button("back")
    expect(phone.locator("#question")).to_contain_text("die 1 of 2")
    answer(phone, "face:4")
    demo.tell("roll-freely", count=3)
    expect(phone.locator("#roll .die")).to_have_count(3)
    answer(phone, "face:5")
    expect(phone.locator("#roll")).not_to_contain_text("Plain roll")
    assert [4, 5] in [entry["faces"] for entry in demo.game["log"]]


def test_the_apps_answers_are_folded_away(demo, visit):
    phone, _ = begin(demo, visit, "simple", automatic=["blue"], seed=5)
    demo.tell("pick", key="start")
    demo.tell("roll")
    expect(asked(phone, "movement")).to_contain_text("Answer for the app")
    assert not phone.locator('[data-key="pick:done"]').is_visible()


def test_points_added_after_the_end_change_the_result_everywhere(demo, visit):
    phone, tv = begin(demo, visit, "free")
    answer(phone, "pick:first:red")
    phone.get_by_text("Other choices").click()
    answer(phone, "pick:finish")
    expect(asked(phone, "confirm-end")).to_be_visible()
    demo.tell("set-counter", key="points:red", value=43)
    demo.tell("set-counter", key="points:blue", value=29)
    answer(phone, "pick:unscored")
    expect(phone.locator("#outcome")).to_contain_text("Red wins on points, 43 to 29.")
    expect(phone.locator('[data-key="again"]')).to_have_attribute("aria-disabled", "false")
    phone.get_by_text("Add points by hand").click()
    phone.get_by_label("Points", exact=True).fill("20")
    phone.get_by_role("button", name="Add to Blue").dblclick(delay=40)

    result, game = "Blue wins on points, 49 to 43.", demo.game["id"]
    for screen, card in ((phone, "#outcome"), (tv, "#now")):
        expect(screen.locator(card)).to_contain_text(result)
        expect(screen.locator("#score .number")).to_have_text(["43", "49"])
    replay = demo.ask(f"/api/games/{game}/replay")
    assert (replay["standing"], replay["frames"][-1]["score"]) == (result, {"red": 43, "blue": 49})
    assert demo.ask("/api/games")["games"][0]["standing"] == result
    report = demo.open(f"/games/{game}/report.html").read().decode()
    assert (result in report, "Red wins" in report) == (True, False)
