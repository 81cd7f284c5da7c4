import re

import pytest
from playwright.sync_api import expect

from tests.support.pages import PHONE, TABLET, drag, pixel_at, pixel_of, press, tap
from tests.support.server import Server


@pytest.fixture(scope="module")
def demo():
    with Server("demo") as server:
        yield server


def test_dragging_a_model_into_range_takes_the_objective(visit):
    with Server("demo") as demo:
        page, other = visit(demo.url), visit(demo.url, TABLET)
        shrine = '[data-objective="Shrine"]'
        expect(page.locator(shrine)).to_contain_text("Held by nobody")
        press(page, "Drag: unit")
        drag(page, "model:Red Guard:1", 23, 20)
        expect(page.locator(shrine)).to_contain_text(re.compile("Held by .*Red"))
        drag(page, "model:Blue Walker:1", 22, 26.5)
        drag(page, "model:Blue Wardens:1", 27, 25)
        for screen in (page, other):
            expect(screen.locator(shrine)).to_contain_text(re.compile("Held by .*Blue"))
            expect(screen.locator('[data-side="blue"] .number')).to_have_text("1")
    expect(page.locator("#status")).to_have_text("No connection")


def test_a_unit_s_distances_and_what_blocks_its_sight(visit, demo):
    tap(page := visit(demo.url), "model:Red Guard:1")
    gap = next(
        p["distance"] for p in demo.ask("/api/table")["pairs"] if (p["from"], p["to"]) == ("Red Guard", "Blue Lancers")
    )
    row = page.locator("#measurement li", has_text="Blue Lancers")
    expect(row).to_contain_text(f'{gap:.1f}"')
    expect(row).to_contain_text("blocked by Farmhouse")
    expect(page.locator(".sight")).to_have_count(5 * 4)


def test_a_ruler_on_a_turned_map_in_inches_and_centimetres(visit, demo):
    page = visit(demo.url, TABLET)
    for label in ("More", "Right", "Measure"):
        press(page, label, exact=True)
    (left, top), (right, bottom) = pixel_at(page, 16, 4), pixel_at(page, 22, 12)
    assert (left < right, top < bottom) == (True, True)
    page.mouse.click(left, top)
    page.mouse.click(right, bottom)
    expect(page.locator(".reading")).to_have_text(re.compile(r'^(9\.9|10\.[01])"$'))
    for label in ("More", "Centimetres", "Measure"):
        press(page, label, exact=True)
    expect(page.locator(".reading")).to_have_text(re.compile(r"^25\.\d cm$"))


def test_the_camera_s_picture(visit, demo):
    press(page := visit(demo.url), "Camera")
    expect(page.get_by_text("33 of 33 tags seen")).to_be_visible()
    expect(page.locator("#picture")).not_to_have_js_property("naturalWidth", 0)


def test_a_phone_needs_no_sideways_scroll_and_has_buttons_that_a_thumb_can_hit(visit, demo):
    pixel_of(page := visit(demo.url), "model:Red Tank:1")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert (
        min(min(box["width"], box["height"]) for b in page.locator("button:visible").all() if (box := b.bounding_box()))
        >= 44
    )
