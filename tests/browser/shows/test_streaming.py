import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.crowded_game import MARKUP, SIDES, start_crowded_game
from tests.support.given_dice import demo_with_given_dice, handful
from tests.support.pages import TV, press
from tests.support.players import settle
from tests.support.server import Server
from web.routes.club.streaming import GAME_HEADER

pytestmark = pytest.mark.slow


def opacity(page):
    """Each pixel's alpha, where nothing lies behind the page, as in OBS."""
    picture = cv2.imdecode(np.frombuffer(page.screenshot(omit_background=True), np.uint8), cv2.IMREAD_UNCHANGED)
    assert picture.shape[2] == 4, "the page is opaque"
    return picture[..., 3]


def faces(page):
    return [die.get_attribute("aria-label") for die in page.locator("#dice .die").all()]


def test_the_overlay_is_transparent_and_names_stay_text_within_the_bar(visit):
    with Server("demo", "--pins", "none") as demo:
        start_crowded_game(demo)
        for scheme in ("light", "dark"):
            overlay = visit(demo.url + "/overlay", TV, color_scheme=scheme)
            expect(overlay.locator(".name")).to_contain_text(SIDES)
            alpha, bar = opacity(overlay), overlay.locator("#score").bounding_box()
            assert (alpha[:650].max(), alpha[:, :20].max(), alpha[int(bar["y"]) + 20, 960]) == (0, 0, 255)
        expect(overlay.locator(".notes").first).to_contain_text(MARKUP)
        expect(overlay.locator(".middle")).to_contain_text("Round 1")
        assert overlay.locator("img").count() == 0
        assert overlay.locator(".plaque").evaluate_all("(all) => all.every((it) => it.scrollWidth <= it.clientWidth)")
        expect(clock := overlay.locator(".running")).not_to_have_text(clock.text_content())


def test_dice_show_as_the_camera_reads_them_and_as_the_app_rolls_them_and_then_go(visit):
    with demo_with_given_dice() as table:
        table.ask_for(3)
        overlay = visit("about:blank", TV)
        overlay.clock.install()
        overlay.goto(table.demo.url + "/overlay")
        table.lay(*handful(6, 2))
        expect(overlay.locator("#thrown .die")).to_have_count(2)
        table.lay(*handful(6, 2, 4))
        expect(overlay.locator("#thrown")).to_have_text("2 of 3 on 4+")
        assert faces(overlay) == ["6, a success", "4, a success", "2, a failure"]
        table.demo.tell("take-dice")
        expect(overlay.get_by_label("The last roll")).to_contain_text("Read by the camera")

        table.demo.tell("roll-freely", count=5)
        expect(overlay.locator("#dice .die")).to_have_count(5)
        assert faces(overlay) == [str(face) for face in table.last_roll["faces"]]
        overlay.clock.fast_forward(13_000)
        expect(overlay.locator("#dice .die")).to_have_count(0)


def test_in_station_mode_both_sources_work_with_no_cookie_and_outlast_a_restart(visit, tmp_path):
    arguments = ("demo", "--game", "simple", "--pins", "none", "--data", tmp_path)
    with Server(*arguments) as demo:
        owner, screen = demo.in_station_mode()
        station = visit(demo.url + "/station", headers=owner.headers)
        press(station, "Make a link to the camera view")
        camera = visit(station.get_by_label("The camera view's link").input_value(), TV)
        overlay = visit(station.get_by_label("The score bar's link").input_value(), TV)
        expect(camera.get_by_alt_text("The table")).to_be_visible()
        assert (opacity(camera)[540, 0], opacity(camera)[540, 960]) == (0, 255)
        expect(overlay.locator(".name")).to_contain_text(["Red", "Blue"])
        secrets = screen.ask("/api/tv")["seat_code"], owner.ask("/api/station")["pin"]
        assert [secret for secret in secrets if secret in overlay.content()] == []
        words = overlay.locator("body").inner_text()
    expect(overlay.locator("#source")).to_have_css("opacity", "0")
    expect(camera.locator("img")).to_have_count(0)
    assert (overlay.locator("body").inner_text(), camera.locator("#source").inner_text()) == (words, "")

    with Server(*arguments, port=demo.url.rpartition(":")[2]) as demo:
        settle(demo)
        expect(overlay.locator("#source")).to_have_css("opacity", "1")
        owner.tell("roll-freely", count=2)
        expect(overlay.locator("#dice .die")).to_have_count(2)
        expect(camera.get_by_alt_text("The table")).to_be_visible()
        press(station, "Withdraw the camera's link")
        expect(camera).to_have_title("This camera link no longer works")
        assert opacity(camera).max() == 0
        expect(visit(demo.url + "/camera", TV).locator("#refusal")).to_be_visible()


def test_the_camera_view_drops_the_last_game_s_table_before_it_has_the_next(visit):
    with Server("demo", "--pins", "none") as demo:
        owner, _ = demo.in_station_mode()
        camera = visit("about:blank", TV, headers=owner.headers)
        camera.clock.install()
        camera.goto(demo.url + "/camera")
        expect(camera.locator("img")).to_be_visible()
        camera.clock.pause_at(camera.evaluate("Date.now() / 1000") + 1)

        def sees_nothing_in(game):
            camera.route("**/api/camera-view", lambda route: route.fulfill(status=503, headers={GAME_HEADER: game}))
            for _ in range(4):
                camera.wait_for_timeout(250)
                camera.clock.run_for(250)
            return camera.locator("img").count() == 0

        assert [sees_nothing_in(str(owner.game["id"] + later)) for later in (0, 1)] == [False, True]
