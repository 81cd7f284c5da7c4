import math
import re
import tomllib
from contextlib import closing

import pytest
from playwright.sync_api import expect

from pi_app.hardware.demo_table import DemoTable
from pi_app.tables.source import TableSource
from rules.games.registry import GAMES
from tests.support.pages import TABLET, pixel_at, press
from tests.support.scenes import Scene
from tests.support.server import Server, run, wait_until
from tests.support.streams import SECRET, MjpegCamera

pytestmark = pytest.mark.slow


def test_from_an_empty_data_folder_to_a_measured_table(visit, tmp_path):
    world = TableSource.example("free").table()
    truth = GAMES["free"].lay_out(world)
    with Server("serve", "--camera", "simulated", "--data", tmp_path) as station:
        page = visit(station.url, TABLET, {"X-Forwarded-For": "another device"})
        page.get_by_role("link", name="Set up the table").click()
        page.get_by_label("The owner's PIN").last.fill(run("pin", "--data", tmp_path).stdout.strip())
        press(page, "Unlock")

        press(page, "Next: Anchors")
        expect(page.locator('[data-check="Anchors"]')).to_contain_text("Check the table's size")
        press(page, "Table", exact=True)
        page.get_by_label("A usual size").select_option(label="4 × 4 ft")
        expect(page.locator("#advice")).to_contain_text(re.compile(r"at least 171 cm.*read is 8 mm"))
        press(page, "Next: Anchors")
        expect(page.locator('[data-check="Anchors"]')).to_contain_text("All 8 are in place")
        expect(page.get_by_role("img", name="To change")).to_have_count(0)
        file = tmp_path / "table.toml"
        file.write_text(file.read_text().replace("[camera]", "# On the lamp hook\n[camera]"))
        page.reload()

        press(page, "Terrain", exact=True)
        page.locator("#overhead image").wait_for()
        for corner in world.terrain[0].outline:
            page.mouse.click(*pixel_at(page, *corner, on="#overhead"))
        page.get_by_label("Name").fill("Farmhouse")
        page.get_by_label("Height").fill("90 mm")
        page.get_by_label("I traced its top").uncheck()
        press(page, "Add it")
        expect(page.get_by_role("button", name="Remove Farmhouse")).to_be_visible()

        press(page, "Next: Units")
        expect(page.get_by_text("33 new tags found")).to_be_visible()
        rifles = [truth[model.id] for model in world.unit["Red Rifles"].models]
        (left, right), (near, far) = (
            (min(at) - 1.4, max(at) + 1) for at in zip(*((p.x, p.y) for p in rifles), strict=True)
        )
        page.mouse.move(*pixel_at(page, left, near, on="#overhead"))
        page.mouse.down()
        for corner in ((right, near), (right, far), (left, far)):
            page.mouse.move(*pixel_at(page, *corner, on="#overhead"), steps=3)
        page.mouse.up()
        expect(page.get_by_text("6 chosen: 20-25")).to_be_visible()
        page.get_by_label("Name", exact=True).fill("Rifles")
        press(page, "Make a unit")
        expect(page.get_by_text("27 new tags found")).to_be_visible()
        for tags, deed, left_over in (((70, 71), "Make a unit", 25), ((10, 11, 12), "Make objectives", 22)):
            for tag in tags:
                page.locator(f'[data-tag="{tag}"]').click(force=True)
            page.get_by_label("Side", exact=True).fill("Blue")
            press(page, deed)
            expect(page.get_by_text(f"{left_over} new tags found")).to_be_visible()
        page.get_by_text("Save the red army").click()
        press(page, "Save army")

        press(page, "Next: Check")
        expect(page.get_by_label("From").locator("option:checked")).to_have_text("Rifles #1")
        page.get_by_label("From").select_option(label="Rifles #1")
        page.get_by_label("To").select_option(label="Unit 2 #1")
        gap = truth["model:Red Rifles:1"].distance(truth["model:Blue Scouts:1"]) - 25 / 25.4
        for typed, verdict in ((gap + 1, "too much"), (gap, "within its stated error")):
            page.get_by_label("The tape says").fill(f"{typed:.2f}in")
            page.keyboard.press("Enter")
            expect(page.locator("#verdict")).to_contain_text(verdict)
        press(page, "Finish")
        expect(page.locator("#map .piece")).to_have_count(11)

        assert "# On the lamp hook" in file.read_text()
        drawn = TableSource.read(file).table().terrain[0]
        assert max(map(math.dist, drawn.outline, world.terrain[0].outline)) < 0.15
        assert tomllib.loads((tmp_path / "armies" / "red.toml").read_text())["units"][0]["tags"] == [*range(20, 26)]
        assert len(station.ask("/api/games")["games"]) == 1
        first = next(piece for piece in station.ask("/api/table")["pieces"] if piece["tag"] == 20)
        assert (first["x"], first["y"]) == pytest.approx((rifles[0].x, rifles[0].y), abs=0.08)


def test_a_phone_becomes_the_camera_and_its_password_leaves_the_page(visit, tmp_path):
    pytest.importorskip("av", reason="PyAV is not installed: run ./setup.sh test")
    with (
        closing(MjpegCamera(Scene().camera.read().grey, pause=0.2)) as phone,
        Server("serve", "--data", tmp_path) as station,
    ):
        page = visit(f"{station.url}/setup", TABLET)
        page.get_by_label("Plugged into").select_option("stream")
        box = page.get_by_label("Its MJPEG or RTSP address")
        box.fill(mistyped := phone.address.removeprefix("http://"))
        box.press("Enter")
        expect(page.get_by_text("A stream's address begins with")).to_be_visible()
        expect(box).to_have_value(mistyped)
        box.fill(phone.address)
        box.press("Enter")
        expect(box).to_have_value(f"http://127.0.0.1:{phone.port}/…")
        expect(page.get_by_label("Which camera")).to_have_value("")
        assert SECRET not in page.content()
        with page.expect_response("**/api/wizard/camera") as reply:
            page.get_by_label("Mains electricity").select_option("60")
        assert reply.value.ok
        wait_until(lambda: station.status("/api/wizard/inspection") == 200)


def test_no_anchors_in_view_is_said_until_they_are_laid_even_after_a_slow_look_from_another_step(visit, tmp_path):
    pytest.importorskip("av", reason="PyAV is not installed: run ./setup.sh test")
    (tmp_path / "table.toml").write_text(TableSource.example("free").text)
    table = DemoTable().camera.read().grey
    with (
        closing(MjpegCamera(table * 0 + 110, pause=0.2)) as phone,
        Server("serve", "--camera", phone.address, "--data", tmp_path) as station,
    ):
        page, looks = visit(f"{station.url}/setup", TABLET), []
        anchors = page.locator('[data-check="Anchors"]')
        press(page, "Terrain", exact=True)
        press(page, "Anchors", exact=True)
        expect(anchors).to_contain_text("No anchors are in view")
        press(page, "Terrain", exact=True)
        expect(page.get_by_role("alert")).to_contain_text("No anchors are in view")

        page.route("**/api/wizard/tags", lambda route: looks.append(route))
        press(page, "Look again")
        press(page, "Anchors", exact=True)
        expect(anchors).to_be_visible()
        looks[0].fulfill(response=looks[0].fetch())
        phone.show(table)
        expect(anchors).to_contain_text("are in place")
        assert "No anchors" not in page.inner_text("body")
