"""What a visitor's finger does in the demo: dragging units, turning them, and bringing them on."""

import math

import pytest
from playwright.sync_api import expect

from tests.support.pages import TABLET, drag, pixel_at, press, tap
from tests.support.players import asks, over_http, play, settle
from tests.support.server import Server, wait_until

pytestmark = pytest.mark.slow


def pieces(demo):
    return {piece["id"]: piece for piece in demo.screen["live"]["pieces"]}


def place(piece):
    return piece["x"], piece["y"]


def found_at(demo, piece, at, within=0.3):
    wait_until(lambda: (seen := pieces(demo)[piece])["state"] == "seen" and math.dist(place(seen), at) < within)
    settle(demo)


def faces(demo, piece, heading):
    wait_until(lambda: abs(((pieces(demo)[piece]["heading"] or 0) - heading + 180) % 360 - 180) < 2)
    settle(demo)


def middle(locator):
    expect(locator).to_be_in_viewport(ratio=1)
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(page, start, end):
    """Drag with a finger, and not a mouse."""
    screen = page.context.new_cdp_session(page)
    for kind, at in (("Start", start), ("Move", [(a + b) / 2 for a, b in zip(start, end, strict=True)]), ("Move", end)):
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [{"x": at[0], "y": at[1]}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def swing(page, centre, degrees):
    """Take the handle round a point on the table, anticlockwise."""
    knob, (x, y) = middle(page.locator("#handle")), pixel_at(page, *centre)
    angle, far = math.atan2(knob[1] - y, knob[0] - x) - math.radians(degrees), math.dist(knob, (x, y))
    swipe(page, knob, (x + far * math.cos(angle), y + far * math.sin(angle)))


def test_a_unit_is_dragged_turned_lifted_and_brought_back_whole(visit):
    with Server("demo", "--pins", "none") as demo:
        settle(demo)
        page, before = visit(demo.url, has_touch=True), pieces(demo)
        rifles = [each for each in before if each.startswith("model:Red Rifles:")]
        x, y = place(before[rifles[0]])
        drag(page, rifles[0], x, y - 6)
        for model in rifles:
            found_at(demo, model, (before[model]["x"], before[model]["y"] - 6))

        expect(page.locator(".dragged > *")).to_have_count(0)
        before = pieces(demo)
        x, y = (sum(before[model][axis] for model in rifles) / len(rifles) for axis in "xy")
        swing(page, (x, y), 90)
        for model in rifles:
            found_at(demo, model, (x - (before[model]["y"] - y), y + (before[model]["x"] - x)))
        faces(demo, rifles[0], 180)

        before = pieces(demo)
        expect(page.locator("#drag-switch")).to_be_in_viewport(ratio=1)
        press(page, "Drag: unit")
        drag(page, rifles[0], 20, 5)
        found_at(demo, rifles[0], (20, 5))
        assert all(math.dist(place(pieces(demo)[model]), place(before[model])) < 0.1 for model in rifles[1:])

        drag(page, rifles[0], 20, -3)
        swipe(page, middle(page.get_by_role("button", name="Set down Red Rifles")), pixel_at(page, 30, 8))
        found_at(demo, rifles[0], (30, 8))
        expect(page.locator("#bench")).to_be_hidden()


def test_the_handle_turns_the_tray_last_touched_to_any_angle(visit):
    with Server("demo", "--game", "ancients", "--pins", "none") as demo:
        settle(demo)
        page = visit(demo.url, TABLET, has_touch=True)
        trays = [piece for piece in pieces(demo).values() if piece["unit"] and piece["state"] == "seen"]
        picked, dragged = trays[:2]
        tap(page, picked["id"])
        expect(page.locator("#handle")).to_have_accessible_name(f"Turn {picked['unit']}")
        drag(page, dragged["id"], *(at := (dragged["x"], dragged["y"] + 6)))
        found_at(demo, dragged["id"], at)
        swing(page, at, 23)
        faces(demo, dragged["id"], dragged["heading"] + 23)

        token = demo.game["token"]
        for key in ("PageDown", "PageDown", "Shift+ArrowRight", "ArrowLeft"):
            page.locator("#handle").press(key)
        faces(demo, dragged["id"], dragged["heading"] + 23 - 34)
        found_at(demo, dragged["id"], at, within=0.15)
        assert pieces(demo)[picked["id"]]["heading"] == pytest.approx(picked["heading"], abs=1)
        assert demo.game["token"] == token


@pytest.mark.parametrize("game", ["free", "crossover"])
def test_a_unit_in_reserve_is_dragged_on(visit, game):
    with Server("demo", "--game", game, "--pins", "none") as demo:
        settle(demo)
        unit = next(unit for unit in demo.screen["layout"]["units"] if len(unit["models"]) > 2)
        demo.tell("set-counter", key=f"reserve:{unit['name']}", value=1)
        demo.ask("/api/demo/move", {"places": dict.fromkeys(unit["models"])})
        wait_until(lambda: all(pieces(demo)[model]["state"] == "missing" for model in unit["models"]))
        page = visit(demo.url, has_touch=True)
        swipe(page, middle(page.get_by_role("button", name=f"Set down {unit['name']}")), pixel_at(page, 24, 5))
        wait_until(
            lambda: all(pieces(demo)[m]["state"] == "seen" and not pieces(demo)[m]["removed"] for m in unit["models"])
        )
        assert all(math.dist(place(pieces(demo)[model]), (24, 5)) < 4 for model in unit["models"])


def test_an_ancients_reinforcement_is_dragged_on(visit):
    with Server("demo", "--game", "ancients", "--pins", "none") as demo:
        for side in demo.screen["layout"]["sides"]:
            demo.tell("choose-dice", side=side["name"], real=True)  # or the app would roll for events unasked
        play(demo, over_http(demo), asks("roll-for-event"))
        for dice in ([6], [4, 4]):  # an event, which is that infantry arrives
            demo.tell("roll", faces=dice)
        play(demo, over_http(demo), asks("arrive"))
        (tray,) = demo.game["question"]["about"]
        page = visit(demo.url, has_touch=True)
        swipe(page, middle(page.locator("#bench button")), pixel_at(page, 18, 12))
        found_at(demo, tray, (18, 12))


def test_a_casualty_is_lifted_alone(visit):
    with Server("demo", "--game", "crossover", "--pins", "none") as demo:
        settle(demo)
        casualty, *others = next(unit["models"] for unit in demo.screen["layout"]["units"] if len(unit["models"]) > 2)
        x, y = place(pieces(demo)[casualty])
        demo.tell("set-counter", key=f"wounds:{casualty}", value=0)
        page = visit(demo.url, TABLET, has_touch=True)
        expect(page.locator("#map .ghost.bad")).to_have_count(1)
        swipe(page, pixel_at(page, x, y), pixel_at(page, x, -1))
        expect(page.locator("#map .ghost.bad")).to_have_count(0)
        settle(demo)
        assert all(pieces(demo)[model]["state"] == "seen" for model in others)
        expect(page.locator("#bench")).to_be_hidden()
