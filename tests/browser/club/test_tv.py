import re

import pytest
from playwright.sync_api import expect

from tests.support.pages import TV, answer, press
from tests.support.pins import wired_demo
from tests.support.players import move_models, play, settle
from tests.support.server import Server, wait_until

pytestmark = pytest.mark.slow

GREETING = "Try a ten-minute battle"


def lead_models_to_their_places(demo, tv):
    settle(demo)
    expect(tv.locator("#now h2")).to_contain_text("on the yellow outline")
    expect(tv.locator(".pieces + .outlines .mark.ghost.warn").first).to_be_attached()
    while demo.game["question"]["kind"] == "move":
        move_models(demo)
    expect(tv.locator("#now h2")).to_have_text(GREETING)


def places(demo):
    return sorted((round(piece["x"]), round(piece["y"])) for piece in demo.screen["live"]["pieces"] if piece["x"])


def test_the_guided_game_with_the_buttons_alone_then_a_replay_and_a_clean_start(visit):
    with wired_demo("simple") as demo:
        owner, _ = demo.in_station_mode()
        owner.ask("/api/games/guided", {})
        demo.headers, tv = owner.headers, visit(demo.url + "/tv", TV)  # the test's hands are the owner's
        lead_models_to_their_places(demo, tv)
        start, first, cut_off = places(demo), demo.game["id"], []
        assert [unit["side"] for unit in demo.screen["layout"]["units"]] == ["red"] * 3 + ["blue"] * 3

        def give(key):
            expect(tv.locator("#now h2")).to_have_text(demo.game["question"]["prompt"])
            cut_off.append(tv.locator("#panel").evaluate("(panel) => panel.scrollHeight > panel.clientHeight"))
            demo.give(key)
            if key == "roll":
                expect(tv.locator("#last .die").first).to_be_visible()

        demo.give("pick:friend")
        prompts = [prompt for prompt, key in play(demo, give) if key == "pick:go-on"]
        assert (prompts, any(cut_off)) == (["How to win", "New: shooting", "New: close combat"], False)
        expect(tv.locator("#now")).to_contain_text(result := demo.game["outcome"]["reason"])

        demo.ask("/api/station", {"replay_after": "1"})
        expect(tv.locator("#replaying")).to_have_text("Replay of an earlier game")
        demo.ask("/api/station", {"replay_after": "600"})
        expect(tv.locator("#replaying")).to_have_count(0)

        demo.give("next-visitor")
        lead_models_to_their_places(demo, tv)
        game = demo.game
        assert (game["log"], game["can_undo"], game["score"], places(demo)) == ([], False, {"red": 0, "blue": 0}, start)
        assert next(each for each in demo.ask("/api/games")["games"] if each["id"] == first)["standing"] == result

        demo.give("pick:app")
        demo.give("pick:go-on")
        demo.give("pick:done")
        wait_until(lambda: any(entry["side"] == "blue" and entry["type"] == "unit-moved" for entry in demo.game["log"]))


def test_the_owner_pairs_a_screen_and_a_watcher_takes_a_seat_with_its_code(visit):
    with Server("demo", "--game", "simple", "--pins", "none") as demo:
        owner, tv = visit(demo.url + "/station"), visit(demo.url + "/tv", TV)
        pin = demo.ask("/api/station")["pin"]
        owner.get_by_role("checkbox", name=re.compile("^Station mode")).check()
        owner.get_by_label("Pairing code").fill(tv.locator("#pairing-code").text_content())
        press(owner, "Pair", exact=True)
        owner.get_by_role("dialog").locator("input").fill(pin)
        press(owner, "Unlock")
        code, phone = tv.locator("#seat-code").text_content(), visit(demo.url)
        press(phone, "Take a seat")
        phone.get_by_role("dialog").locator("input").fill(code)
        phone.keyboard.press("Enter")
        expect(phone.locator("#watching")).to_have_count(0)
        expect(phone.get_by_role("button", name="Camera")).to_have_count(0)
        answer(phone, "pick:start")
        expect(tv.locator("#now h2")).to_contain_text("first turn")
        phone.on("dialog", lambda question: question.accept())
        press(phone, "More", exact=True)
        press(phone, "Next visitor")
        expect(phone.locator("#watching")).to_be_visible()
        expect(tv.locator("#seat-code")).not_to_have_text(code)
