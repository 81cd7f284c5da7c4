"""The map's short names, its zooming to the question, and the camera's picture as its ground."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import pixel_at, press
from tests.support.players import asks, over_http, play, settle
from tests.support.server import Server, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def demo():
    with Server("demo", "--game", "simple", "--pins", "none") as server:
        settle(server)
        yield server


def test_short_names_keep_what_tells_units_apart(visit, demo):
    wanted = {
        "Commander Farsight": "Farsight",
        "Commander in Coldstar Battlesuit 2": "Coldstar 2",
        "Crisis Starscythe Battlesuits 1": "Starscythe 1",
        "Crisis Starscythe Battlesuits 10": "Starscythe 10",
        "Crisis Sunforge Battlesuits": "Sunforge",
        "Intercessor Squad": "Intercessor Squad",
        "Assault Intercessor Squad": "Assault",
        "The Red Company of Archers B": "Company B",
        "Red Guard": "Red Guard",
        "Panzergrenadierkompanie Eins": "Panzergrenadierko…",
        "Sturmgeschützabteilungsstab": "Sturmgeschützabteilungsstab",
        "Sturmgeschützabteilungszug": "Sturmgeschützabteilungszug",
    }
    script = """async (names) =>
      Object.fromEntries((await import("/static/map/labels/short-names.js")).shortNames(names, ["Red"]))"""
    assert visit(demo.url).evaluate(script, list(wanted)) == wanted


def test_the_map_zooms_to_the_question_but_not_under_a_finger_nor_against_its_player(visit, demo):
    def zoom():
        script = """(map, [width, depth]) =>
          map.firstChild.getScreenCTM().a / Math.min((map.clientWidth - 12) / width, (map.clientHeight - 12) / depth)"""
        return round(page.locator("#map:not(.gliding)").evaluate(script, demo.screen["layout"]["size"]), 1)

    def after_a_while():
        page.locator("#question").wait_for()
        page.wait_for_timeout(1000)
        return zoom()

    def ask_about(unit):
        """Have the page take the question to be about a unit, or else a move."""
        script = """async ([unit, kind]) => {
          const { state, setState } = await import("/static/state.js");
          const about = state.units.get(unit)?.models ?? [];
          const question = { ...state.game.question, kind, about, marks: [], choices: [] };
          setState({ game: { ...state.game, question, question_key: `${unit}` } });
        }"""
        page.evaluate(script, [unit, "pick" if unit else "move"])

    play(demo, over_http(demo), asks("movement"))
    page = visit(demo.url)
    assert after_a_while() == 1

    page.mouse.move(*pixel_at(page, 1, 1))
    page.mouse.down()
    ask_about("Red Tank")
    assert after_a_while() == 1
    page.mouse.move(*pixel_at(page, 3, 3), steps=2)
    page.mouse.up()
    ask_about("Red Guard")
    wait_until(lambda: zoom() > 1.2)
    room = page.locator("#map").bounding_box()
    for base in page.locator('[data-piece^="model:Red Guard"]').all():
        box = base.bounding_box()
        assert room["x"] < box["x"] < room["x"] + room["width"] - box["width"]
        assert room["y"] < box["y"] < room["y"] + room["height"] - box["height"]
    ask_about(None)
    wait_until(lambda: zoom() == 1)

    press(page, "Zoom")
    before = pixel_at(page, 5, 5)
    ask_about("Red Tank")
    assert (after_a_while(), pixel_at(page, 5, 5)) == (2, before)


def test_the_cameras_picture_is_a_ground_for_all_but_a_stations_guests(visit):
    with Server("demo", "--pins", "none") as demo:
        settle(demo)
        page = visit(demo.url)
        press(page, "More", exact=True)
        press(page, "Camera's picture")
        expect(page.locator("#map image")).to_have_count(1)
        page.reload()
        expect(page.locator("#map image")).to_have_count(1)
        demo.in_station_mode()
        expect(page.locator("#map image")).to_have_count(0)
        press(page, "More", exact=True)
        expect(page.get_by_text("Measure in")).to_be_visible()
        expect(page.get_by_text("The map's ground")).to_have_count(0)
