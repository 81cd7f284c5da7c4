"""Unsaved work in Set-up, New game, Mission and the rule-set editor, across a reload, Back and a restart."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import pixel_at, press
from tests.support.server import Server, wait_until
from tests.support.stations import POND, change_set_up, games, terrain, units

pytestmark = pytest.mark.slow

SHEET = "Unit,Model,Models\nJäger,Jäger,4\nGuns,Gunner,2\n"
UNCOUNTED = "Lamplighters (120 points)\n1x Wick Sergeant\n1x Pole\n6x Lamplighter\n6x Pole"


def demo_in(data, **options):
    return Server("demo", "--game", "free", "--data", data, "--pins", "none", **options)


@pytest.fixture
def demo(tmp_path):
    with demo_in(tmp_path) as demo:
        yield demo


def box(page, label):
    return page.get_by_label(label, exact=True).locator("visible=true").first


def fill(page, label, text):
    box(page, label).fill(text)
    page.keyboard.press("Tab")


def unfold(page, summary):
    page.locator("summary", has_text=summary).first.click()


def expect_pressed(page, name):
    expect(page.get_by_role("button", name=name, pressed=True)).to_be_visible()


def expect_no_draft(page):
    page.locator("#page .card").first.wait_for()
    expect(page.locator("#draft")).to_have_count(0)


def reload_by(page, name):
    with page.expect_navigation():
        press(page, name)


def names(demo, key):
    return [entry["name"] for entry in demo.ask("/api/mission")["form"][key]]


def test_set_up_keeps_its_step_and_what_is_typed_and_back_goes_between_steps(visit, demo, tmp_path):
    page = visit(demo.url + "/setup")
    box(page, "Left to right").fill("50i")
    page.reload()
    expect(box(page, "Left to right")).to_have_value("50i")
    page.keyboard.type("n")
    page.keyboard.press("Tab")
    page.reload()
    expect(box(page, "Left to right")).to_have_value("50in")
    reload_by(page, "Throw them away")
    expect(box(page, "Left to right")).not_to_have_value("50in")

    press(page, "Next: Anchors")
    expect_pressed(page, "Anchors")
    page.reload()
    press(page, "Next: Terrain")
    page.locator("#overhead image").wait_for()
    for corner in ((4, 20), (10, 20), (7, 26)):
        page.mouse.click(*pixel_at(page, *corner, on="#overhead"))
    page.get_by_label("Kind").select_option("lake")
    box(page, "Name").fill("Pond")
    page.reload()
    expect(page.locator("#overhead .chosen")).to_have_count(3)
    page.get_by_role("heading", name="Draw a piece").click()
    for step in ("Anchors", "Table"):
        page.go_back()
        expect_pressed(page, step)
    for step in ("Anchors", "Terrain"):
        page.go_forward()
        expect_pressed(page, step)
    assert not (tmp_path / "table.toml").exists()
    press(page, "Add it")
    expect(page.get_by_role("button", name="Remove Pond")).to_be_visible()
    page.reload()
    expect_no_draft(page)

    press(page, "Next: Units")
    fill(page, "Side", "blue")
    unfold(page, "Red Rifles")
    box(page, "Unit's name").fill("Vete")
    page.reload()
    expect(box(page, "Unit's name")).to_have_value("Vete")
    expect(box(page, "Side")).to_have_value("blue")
    assert "Vete" not in (tmp_path / "table.toml").read_text()
    page.get_by_role("heading", name="On this table").click()
    wait_until(lambda: "Vete" in (tmp_path / "table.toml").read_text())

    press(page, "Next: Check")
    fill(page, "The tape says", "24in")
    expect(page.locator("#verdict")).to_be_visible()
    page.reload()
    expect(page.locator("#verdict")).to_be_visible()
    reload_by(page, "Finish")
    page.go_back()
    expect_pressed(page, "Check")
    expect_no_draft(page)


def test_a_typed_size_waits_aside_if_another_screen_has_changed_it_and_a_password_is_never_kept(visit, tmp_path):
    with Server("serve", "--data", tmp_path, "--pins", "none") as station:
        page = visit(station.url + "/setup")
        fill(page, "Left to right", "50in")
        page.get_by_label("Plugged into").select_option("stream")
        page.get_by_label("Its MJPEG").fill("sam:sesame@")
        change_set_up(station, lambda form: form["table"].update(size=["60in", "44in"]))
        page.reload()
        expect(page.locator("#draft")).to_contain_text("size or camera has changed")
        expect(box(page, "Left to right")).to_have_value("60in")
        reload_by(page, "Use mine")
        expect(box(page, "Left to right")).to_have_value("50in")
        page.get_by_label("Plugged into").select_option("stream")
        page.get_by_label("Its MJPEG").fill("sam:sesame@")
        page.goto(station.url + "/games")
        assert "sesame" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_new_game_outlasts_a_reload_and_a_restart_but_not_its_start(visit, tmp_path):
    with demo_in(tmp_path) as demo:
        page = visit(demo.url + "/new")
        expect_no_draft(page)
        press(page, "One page")
        expect_pressed(page, "One page")
        deployment = page.locator(".deployments button").nth(2)
        deployment.click()
        press(page, "Swap sides")
        zones = page.locator(".whose").all_inner_texts()
        page.get_by_role("combobox").first.select_option("example")
        upload = {"name": "Army.csv", "mimeType": "text/csv", "buffer": SHEET.encode("utf-16")}
        page.get_by_label("Import a list").first.set_input_files(upload)
        press(page, "32mm", exact=True)
        fill(page, "Paste a list", UNCOUNTED)
        press(page, "The rest are as guessed")
        unfold(page, "Rule options and dice")
        page.get_by_label("Seed").fill("77")
        before, port = games(demo), demo.url.rpartition(":")[2]
    with demo_in(tmp_path, port=port) as demo:
        page.reload()
        expect(page.get_by_label("Seed")).to_have_value("77")
        expect(page.get_by_label("Seed")).to_be_in_viewport()
        expect_pressed(page, "One page")
        expect(page.get_by_role("combobox").first).to_have_value("example")
        expect(deployment).to_have_attribute("aria-pressed", "true")
        expect(page.locator(".whose")).to_have_text(zones)
        expect_no_draft(visit(demo.url + "/new"))
        assert games(demo) == before
        for _ in range(2):
            press(page, "25mm", exact=True)
            page.reload()
            press(page, "Give out tags")
            page.wait_for_timeout(450)  # past a double tap
        expect(page.locator("summary", has_text="Jäger").first).to_contain_text("4 × 32mm")
        with page.expect_request("**/api/games") as started:
            reload_by(page, "Start the game")
        assert units(demo) == {"Jäger": 4, "Guns": 2, "Lamplighters": 7}
        assert (started.value.post_data_json["seed"], len(names(demo, "objectives"))) == (77, 5)
        assert [zone["side"] for zone in demo.ask("/api/mission")["form"]["zones"] if "side" in zone] == [
            "second",
            "first",
        ]
        page.go_back()
        expect_no_draft(page)


def test_new_game_s_draft_can_be_thrown_away_and_waits_aside_once_another_game_is_open(visit, demo):
    page = visit(demo.url + "/new")
    page.get_by_role("radio", name="Simple").check()
    expect(page.get_by_text("The app plays this side")).to_have_count(2)
    page.get_by_label("Replace its units with").last.select_option(label="Ready-made Red")
    moved = page.get_by_text("are in use, so this army has")
    expect(moved).to_be_visible()
    page.reload()
    reload_by(page, "Throw them away")
    expect(page.get_by_role("radio", name="Free play")).to_be_checked()
    reload_by(page, "Bring them back")
    expect(moved).to_be_visible()
    demo.ask("/api/games", {"game": "free"})
    for _ in range(2):
        page.reload()
        expect(page.locator("#draft")).to_contain_text("Another game has been opened")
        expect(page.get_by_role("radio", name="Free play")).to_be_checked()
    reload_by(page, "Use mine")
    page.get_by_label("Replace its units with").first.select_option(label="Ready-made Blue")
    expect(moved).to_have_count(0)


def test_a_list_too_large_to_keep_goes_on_from_where_it_was_once_it_is_given_again(visit, demo):
    page = visit(demo.url + "/new")
    roster = f'<roster name="Big"><!--{"x" * 900_000}--><forces><force><selections>'
    roster += '<selection name="Giant" type="model" number="1"/></selections></force></forces></roster>'
    upload = {"name": "Big.ros", "mimeType": "text/xml", "buffer": roster.encode()}
    page.get_by_label("Import a list").first.set_input_files(upload)
    press(page, "60mm", exact=True)
    page.reload()
    expect(page.get_by_text("Big.ros was too large to keep")).to_be_visible()
    page.get_by_label("Import a list").first.set_input_files(upload)
    press(page, "Give out tags")
    expect(page.locator("summary", has_text="Giant").first).to_contain_text("1 × 60mm")


def test_a_mission_s_draft_keeps_others_changes_and_ends_when_it_is_saved_or_played(visit, demo, tmp_path):
    page = visit(demo.url + "/mission")
    expect_no_draft(page)
    press(page, "Add a marker")
    fill(page, "Range", "far")
    change_set_up(demo, lambda form: form["terrain"].append(POND))
    page.reload()
    expect(page.get_by_role("alert").filter(has_text="far")).to_be_visible()
    fill(page, "Range", "4in")
    fill(page, "Save this one as", "Wells")
    press(page, "Save", exact=True)
    expect_no_draft(page)
    page.reload()
    expect_no_draft(page)

    page.get_by_label("Use a saved mission").select_option(label="Wells")
    control = demo.ask("/api/mission")["form"]["control"] | {"range": "9in"}
    demo.ask("/api/mission", {"form": {"control": control}})
    page.reload()
    expect(page.locator("#draft")).to_contain_text("mission has changed")
    expect(box(page, "Range")).to_have_value("9in")
    reload_by(page, "Use mine")
    expect(box(page, "Range")).to_have_value("4in")
    press(page, "Draw a zone")
    page.mouse.click(*pixel_at(page, 10, 10, on=".sketch"))
    page.reload()
    expect(page.locator(".sketch .corner")).to_have_count(1)
    reload_by(page, "Play this mission")
    assert (names(demo, "objectives")[-1], terrain(demo)[-1]) == ("Marker 1", "Pond")
    page.go_back()
    expect_no_draft(page)

    unfold(page, "Delete a saved mission")
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Delete Wells")
    expect(page.get_by_label("Use a saved mission")).to_have_count(0)
    assert not (tmp_path / "missions/Wells.toml").exists()


def test_a_rule_set_s_draft_waits_aside_if_its_file_has_changed_and_ends_when_it_is_saved(visit, demo):
    demo.ask("/api/rule-sets", {"name": "Raid", "text": 'name = "Raid"\n'})
    page = visit(demo.url + "/rules?from=shipped:one-page")
    expect(page.get_by_label("Start from")).to_have_value("shipped:one-page")
    page.get_by_label("Start from").select_option("saved:Raid")
    expect(box(page, "Name")).to_have_value("Raid")
    fill(page, "Name", "Night raid")
    page.wait_for_function("JSON.stringify(sessionStorage).includes('Night raid')")
    page.reload()
    expect(box(page, "Name")).to_have_value("Night raid")
    demo.ask("/api/rule-sets", {"name": "Raid", "text": 'name = "Dawn raid"\n'})
    page.reload()
    expect(page.locator("#draft")).to_contain_text("Raid has changed")
    expect(box(page, "Name")).to_have_value("Dawn raid")
    reload_by(page, "Use mine")
    fill(page, "Save it as", "Night")
    press(page, "Save", exact=True)
    expect_no_draft(page)
    page.reload()
    expect(page.get_by_label("Start from")).to_have_value("saved:Night")
    expect(box(page, "Name")).to_have_value("Night raid")
    expect_no_draft(page)
