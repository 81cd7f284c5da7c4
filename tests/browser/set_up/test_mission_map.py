"""Choosing a deployment and drawing a zone, by finger on a phone."""

import pytest
from playwright.sync_api import expect

from pi_app.tables.source import TableSource
from tests.support.pages import pixel_at, press
from tests.support.server import Server

pytestmark = pytest.mark.slow


@pytest.fixture
def demo(tmp_path):
    with Server("demo", "--game", "free", "--data", tmp_path, "--pins", "none") as demo:
        yield demo


def tap_once(page, name):
    """Tap a button that ignores double taps, and wait until the next tap would count."""
    press(page, name)
    page.wait_for_timeout(500)


def played(page, demo, button):
    press(page, button)
    page.wait_for_url(demo.url + "/")
    return demo.ask("/api/mission")["form"]


def test_a_deployment_replaces_the_last_keeps_a_swap_and_leaves_the_players_zones(visit, demo):
    page = visit(demo.url + "/mission")
    press(page, "Triangles")
    tap_once(page, "Swap sides")
    press(page, "Short edges", exact=True)
    expect(page.locator(".deployments [aria-pressed=true]")).to_have_text("Short edges")
    form = played(page, demo, "Play this mission")
    assert [(zone["name"], zone.get("side")) for zone in form["zones"]] == [
        ("Casualties", None),
        ("Deployment A", "second"),
        ("Deployment B", "first"),
    ]
    assert form["zones"][1]["outline"][2] == ["14.4in", "48in"]
    assert {each["name"]: (each.get("goes_at"), each.get("at")) for each in form["objectives"]} == {
        "Well": (["24in", "24in"], None),
        "Shrine": (["24in", "6.55in"], None),
        "Wreck": (["24in", "41.45in"], None),
        "Home A": (None, ["8in", "24in"]),
        "Home B": (None, ["40in", "24in"]),
    }
    expect(page.locator("#question")).to_contain_text("Outside Red's zone")


def test_new_game_starts_with_a_deployment_and_a_saved_layout_is_built_first(visit, demo, tmp_path):
    (tmp_path / "tables").mkdir(exist_ok=True)
    (tmp_path / "tables/Village.toml").write_text(TableSource.example("free").text)
    page = visit(demo.url + "/new")
    page.get_by_role("combobox", name="Table").first.select_option("layout:Village")
    expect(page.get_by_label("First show where the terrain goes")).to_be_checked()
    press(page, "Quarters")
    form = played(page, demo, "Start the game")
    assert [zone.get("side") for zone in form["zones"]] == [None, "first", "second"]
    expect(page.locator("#question")).to_contain_text("Place Orchard (1 of 5)")


def test_a_zone_is_drawn_by_finger_and_cannot_cross_itself(visit, demo):
    page = visit(demo.url + "/mission", has_touch=True)
    tap_once(page, "Draw a zone")
    done = page.get_by_role("button", name="Done")

    def tap(x, y):
        page.touchscreen.tap(*pixel_at(page, x, y, ".sketch"))

    for corner in ((10.1, 9.9), (30.4, 10), (10, 30), (30, 30)):
        tap(*corner)
    expect(page.get_by_text("The outline runs over itself")).to_be_visible()
    expect(done).to_be_disabled()
    press(page, "Remove corner")
    tap(20, 10)
    page.mouse.move(*pixel_at(page, 20, 10, ".sketch"))
    page.mouse.down()
    page.mouse.move(*pixel_at(page, 19.6, -1, ".sketch"), steps=4)
    page.mouse.up()
    tap_once(page, "Done")
    corners = page.locator("details[open]").get_by_label("Corners")
    expect(corners).to_have_value("10, 10; 19.5, 0; 30.5, 10; 10, 30")
    corners.fill("10,10; 19.5 0; 30.5 x 10; 10, 1m")
    corners.press("Tab")
    outline = played(page, demo, "Play this mission")["zones"][1]["outline"]
    assert outline == [["10in", "10in"], ["19.5in", "0in"], ["30.5in", "10in"], ["10in", "1m"]]
