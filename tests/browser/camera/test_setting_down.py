"""Teaching the real tracker in the untagged demo: by the three buttons, and by a finger on a phone."""

import math

import pytest
import shapely
from playwright.sync_api import expect

from tests.support.pages import TV, answer, asked, pixel_at, press
from tests.support.pins import wired_demo
from tests.support.players import set_down_armies, settle
from tests.support.server import wait_until

pytestmark = pytest.mark.slow


def models_of(demo, unit):
    return next(each["models"] for each in demo.screen["layout"]["units"] if each["name"] == unit)


def put(demo, models, x, y):
    """Stands these in a row, and returns where."""
    spots = [(x + 1.8 * n, y) for n in range(len(models))]
    demo.ask("/api/demo/move", {"places": {model: (*spot, 90) for model, spot in zip(models, spots, strict=True)}})
    return spots


def is_asked(demo, start):
    return wait_until(lambda: demo.game["question"]["prompt"].startswith(start))


def touch(page, *strokes):
    """Draw these lines of pixels at once on a touch screen, with a finger for each."""
    screen = page.context.new_cdp_session(page)
    for n, pixels in enumerate(zip(*strokes, strict=True)):
        fingers = [{"id": finger, "x": x, "y": y} for finger, (x, y) in enumerate(pixels)]
        screen.send("Input.dispatchTouchEvent", {"type": "touchMove" if n else "touchStart", "touchPoints": fingers})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_the_buttons_alone_set_the_armies_down_and_undo_asks_again(visit):
    with wired_demo("simple", untagged=True) as demo:
        phone, tv = visit(demo.url), visit(demo.url + "/tv", TV)
        first, second, *_ = (unit["name"] for unit in demo.screen["layout"]["units"])
        expect(tv.locator("#now h2")).to_have_text("Clear the table")
        settle(demo)
        demo.give("pick:learn:clear")
        count = len(models := models_of(demo, first))
        expect(tv.locator("#now h2")).to_have_text(f"Set down {first}: {count} models")
        put(demo, models[:2], 8, 4)
        for page in (phone.locator("#question"), tv.locator("#now")):
            expect(page).to_contain_text(f"2 of {count} down")
        expect(tv.locator(".mark.zone")).to_have_count(2)

        demo.give("pick:learn:fewer")
        is_asked(demo, f"Set down {second}")
        demo.tell("undo")
        expect(tv.locator("#now")).to_contain_text(f"2 of {count} down")
        put(demo, models[2:], 8, 6)
        is_asked(demo, f"Set down {second}")
        demo.give("pick:learn:reserve")
        demo.give("pick:learn:menu")
        expect(tv.locator("#now h2")).to_have_text("What should the camera learn?")
        demo.give("pick:learn:back")
        set_down_armies(demo)
        expect(tv.locator("#now h2")).to_have_text("Deploy the armies")
        pieces = [piece for piece in demo.ask("/api/table")["pieces"] if piece["unit"]]
        assert {piece["unit"] for piece in pieces if piece["state"] != "seen"} == {second}


def test_a_finger_loops_a_unit_that_is_down_already(visit):
    with wired_demo("free", untagged=True) as demo:
        phone = visit(demo.url, has_touch=True, is_mobile=True)
        first, second, *_ = (unit["name"] for unit in demo.screen["layout"]["units"])
        settle(demo)
        answer(phone, "pick:learn:clear")
        answer(phone, "pick:learn:loop")
        expect(asked(phone, "loop-unit")).to_contain_text(f"Loop {first}")
        spots = put(demo, models_of(demo, first), 8, 4)
        put(demo, models_of(demo, second), 8, 9)
        expect(phone.locator("#map image")).to_be_visible()
        settle(demo)

        def width():
            return math.dist(pixel_at(phone, *spots[0]), pixel_at(phone, *spots[-1]))

        (x, y), before, token = pixel_at(phone, *spots[len(spots) // 2]), width(), demo.game["token"]
        touch(phone, *([(x + way * apart, y) for apart in range(20, 41, 4)] for way in (-1, 1)))
        wait_until(lambda: width() > 1.5 * before)
        assert demo.game["token"] == token, "a pinch was taken for a loop"

        touch(phone, [pixel_at(phone, *at) for at in shapely.LineString(spots).buffer(1.5, 3).exterior.coords[:-1]])
        expect(asked(phone, "loop-unit")).to_contain_text(f"Loop {second}")
        found = [(piece["x"], piece["y"]) for piece in demo.ask("/api/table")["pieces"] if piece["unit"] == first]
        assert sorted(found) == [pytest.approx(spot, abs=0.2) for spot in spots]

        press(phone, "Fix")
        expect(phone.locator("#map image")).to_have_count(0)
        phone.get_by_text("A unit again").click()
        phone.locator("details").get_by_role("button", name=first).click()
        expect(asked(phone, "lift-unit")).to_contain_text(f"Lift {first} off the table")
