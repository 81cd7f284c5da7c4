"""Set-up, New game and Mission under real fingers: second taps, changes of mind and names in use."""

from contextlib import contextmanager

import cv2
import pytest
from playwright.sync_api import expect

from pi_app.tables.source import TableSource
from tests.app.test_calibrating import photo_of_board
from tests.app.test_importing import CLEAN
from tests.support.pages import pixel_at, press
from tests.support.server import Server, wait_until
from tests.support.stations import POND, change_set_up, games, terrain, units

pytestmark = pytest.mark.slow


@pytest.fixture
def demo(tmp_path):
    with Server("demo", "--game", "simple", "--data", tmp_path, "--pins", "none") as demo:
        yield demo


@pytest.fixture
def village(tmp_path):
    (tmp_path / "tables").mkdir(exist_ok=True)
    (tmp_path / "tables/Village.toml").write_text(TableSource.example("free").text)


def double_tap(page, name):
    button = page.get_by_role("button", name=name).first
    button.evaluate("(button) => button.scrollIntoView({block: 'center'})")
    button.dblclick(delay=60)


def fill(within, label, text):
    within.get_by_label(label, exact=True).fill(text)
    within.get_by_label(label, exact=True).press("Tab")


def in_set_up(demo, key):
    return [entry["name"] for entry in demo.ask("/api/wizard")["form"][key]]


def test_terrain_is_added_and_removed_once_and_can_be_put_back(visit, demo, tmp_path):
    five, page = terrain(demo), visit(demo.url + "/setup")
    press(page, "Terrain", exact=True)
    page.locator("#overhead image").wait_for()
    assert not (tmp_path / "table.toml").exists()
    for corner in ((4, 20), (10, 20), (7, 26)):
        page.mouse.click(*pixel_at(page, *corner, on="#overhead"))
    page.get_by_label("Kind").select_option("lake")
    fill(page, "Name", "Pond")
    double_tap(page, "Add it")
    expect(page.get_by_role("button", name="Remove Pond")).to_be_visible()
    double_tap(page, f"Remove {five[0]}")
    expect(page.get_by_text(f"Removed {five[0]}.")).to_be_visible()
    assert terrain(demo) == in_set_up(demo, "terrain") == [*five[1:], "Pond"]
    press(page, "Put it back")
    expect(page.get_by_role("button", name=f"Remove {five[0]}")).to_be_visible()
    assert in_set_up(demo, "terrain") == [*five, "Pond"]


def test_set_up_renames_grows_and_removes_units_and_says_that_a_game_under_way_keeps_its_own(visit, demo):
    demo.tell("roll-freely", count=1)
    before, page = (games(demo), units(demo)), visit(demo.url + "/setup")
    press(page, "Units", exact=True)
    expect(page.locator("#touches")).to_contain_text("The open game keeps its own units")
    double_tap(page, "Remove Red Guard")
    expect(page.get_by_text("Removed Red Guard.")).to_be_visible()
    page.locator("summary", has_text="Red Rifles").first.click()
    unit = page.locator("details[open]")
    fill(unit, "Unit's name", "Veterans")
    fill(unit, "Models", "7")
    wait_until(lambda: len(demo.ask("/api/wizard")["form"]["units"][0]["tags"]) == 7)
    assert (games(demo), units(demo)) == before
    page.get_by_role("link", name="Start a new game with this set-up").click()
    double_tap(page, "Start the game")
    page.wait_for_url(demo.url + "/")
    others = {name: models for name, models in before[1].items() if name not in ("Red Rifles", "Red Guard")}
    assert (len(games(demo)), units(demo)) == (2, {"Veterans": 7, **others})


def test_new_game_keeps_the_players_choices_and_lets_one_army_fight_itself(visit, demo):
    page = visit(demo.url + "/new")
    automatic, table = page.get_by_label("The app plays this side").last, page.get_by_role("combobox").first
    automatic.check()
    page.get_by_label("Its strength").select_option("gentle")
    table.select_option("example")
    page.get_by_label("Replace its units with").last.select_option(label="Ready-made Red")
    expect(page.get_by_text("Tags 20-34 are in use, so this army has 70-84 instead.")).to_be_visible()
    table.select_option("now")
    expect(page.get_by_text("Your armies have come with you.")).to_be_visible()
    expect(automatic).to_be_checked()
    page.locator("summary", has_text="Red Rifles").first.click()
    double_tap(page, "Remove this unit")
    with page.expect_request("**/api/games") as started:
        press(page, "Start the game")
    assert started.value.post_data_json["gentle"] == ["blue"]
    page.wait_for_url(demo.url + "/")
    red = ["Red Rifles", "Red Guard", "Red Tank", "Red Riders"]
    assert list(units(demo)) == [*red[1:], *(f"{name} (blue)" for name in red)]
    wait_until(lambda: demo.screen["opponent"])


@contextmanager
def slow_load(page):
    """Holds back the first table that is asked for within it, and lets any other through."""
    held = []
    expect(page.get_by_role("button", name="Start the game")).to_be_visible()
    page.route("**/api/setup/form*", lambda route: route.continue_() if held else held.append(route))
    yield
    page.wait_for_timeout(400)  # for whatever would overtake it
    held[0].continue_()


def started_with(page):
    with page.expect_request("**/api/games") as started:
        press(page, "Start the game")
    return started.value.post_data_json


def test_an_army_and_a_list_chosen_while_a_game_loads_are_for_that_game(visit, demo):
    page = visit(demo.url + "/new")
    with slow_load(page):
        page.get_by_role("radio", name="Free play").check()
        page.get_by_label("Replace its units with").last.select_option(label="Ready-made Red")
        roster = {"name": "a.csv", "mimeType": "text/csv", "buffer": CLEAN.encode()}
        page.get_by_label("Import a list").first.set_input_files(roster)
    expect(page.get_by_text("The app plays this side")).to_have_count(0)
    expect(page.locator("summary", has_text="Red Rifles (blue)")).to_be_visible()
    press(page, "Give out tags")
    expect(page.locator("summary", has_text="Spears")).to_be_visible()


def test_a_unit_changed_while_a_game_loads_is_dropped_only_if_the_player_agrees(visit, demo):
    page = visit(demo.url + "/new")
    with page.expect_event("dialog") as asked, slow_load(page):
        page.get_by_role("radio", name="Free play").check()
        page.locator("summary", has_text="Red Rifles").first.click()
        fill(page.locator("details[open]"), "Unit's name", "Veterans")
    asked.value.dismiss()
    expect(page.get_by_role("radio", name="Simple")).to_be_checked()
    expect(page.locator("summary", has_text="Veterans")).to_be_visible()


def test_choices_that_overlap_end_on_the_last_and_the_start_waits_for_them(visit, demo, village):
    page = visit(demo.url + "/new")
    with page.expect_request("**/api/games") as started, slow_load(page):
        page.get_by_role("radio", name="Ancients").check()
        page.get_by_role("radio", name="Free play").check()
        page.get_by_role("combobox").first.select_option("layout:Village")
        press(page, "One page")
        expect(page.get_by_role("radio", name="Free play")).to_be_checked()
        press(page, "Start the game")
    order = started.value.post_data_json
    assert (order["game"], order["table"]) == ("free", "layout:Village")
    assert order["form"]["rules"]["name"].startswith("One page")


def test_a_deployment_and_an_option_chosen_while_a_table_loads_stay(visit, demo, village):
    page = visit(demo.url + "/new")
    page.get_by_role("radio", name="Free play").check()
    build_first, quarters = page.get_by_label("First show where"), page.get_by_role("button", name="Quarters")
    build_first.check()
    with slow_load(page):
        page.get_by_role("combobox").first.select_option("layout:Village")
        quarters.click()
        build_first.uncheck()
    order = started_with(page)
    assert (order["table"], order["options"]["build_table"]) == ("layout:Village", False)
    assert [zone.get("side") for zone in order["form"]["zones"]][-2:] == ["first", "second"]


def test_two_armies_that_swap_sides_keep_their_own_tags(visit, demo):
    def tags(side):
        return {
            tag
            for unit in demo.ask("/api/setup/form?table=now&game=simple")["form"]["units"]
            if unit["side"] == side
            for tag in unit["tags"]
        }

    before, page = (tags("red"), tags("blue")), visit(demo.url + "/new")
    page.get_by_label("Replace its units with").first.select_option(label="Ready-made Blue")
    page.get_by_label("Replace its units with").last.select_option(label="Ready-made Red")
    press(page, "Start the game")
    page.wait_for_url(demo.url + "/")
    assert (tags("blue"), tags("red")) == before


def test_a_layout_is_saved_over_only_if_the_player_agrees(visit, demo, tmp_path):
    (tmp_path / "tables").mkdir()
    (file := tmp_path / "tables/Ford.toml").write_text("# The old one")
    page = visit(demo.url + "/setup")
    press(page, "Check", exact=True)
    page.get_by_text("Keep a copy of this layout").click()
    fill(page, "Its name", "Ford")
    with page.expect_event("dialog") as asked:
        press(page, "Keep it")
    assert asked.value.message == 'There is already a saved layout called "Ford". Replace it?'
    asked.value.dismiss()
    assert file.read_text() == "# The old one"
    page.on("dialog", lambda dialog: dialog.accept())
    wait_until(lambda: (press(page, "Keep it"), "[table]" in file.read_text())[1])


def test_a_photo_of_the_board_leaves_the_station_on_its_camera(visit, demo):
    page = visit(demo.url + "/calibrate")
    photo = cv2.imencode(".png", photo_of_board(0))[1].tobytes()
    page.get_by_label("Use a photo").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": photo})
    expect(page.get_by_role("heading", name="1 picture")).to_be_visible()
    assert not demo.screen["live"]["uploaded"]


def test_a_mission_s_taps_count_once_and_its_name_is_not_taken_unasked(visit, demo, tmp_path):
    demo.ask("/api/games", {"game": "free"})
    demo.ask("/api/missions", {"name": "Wells", "form": {}})
    saved, page = (tmp_path / "missions/Wells.toml").read_text(), visit(demo.url + "/mission")
    double_tap(page, "Add a marker")
    page.locator("summary", has_text="Well").click()
    double_tap(page, "Remove it")
    fill(page, "Save this one as", "Wells")
    with page.expect_event("dialog") as asked:
        press(page, "Save", exact=True)
    asked.value.dismiss()
    double_tap(page, "Play this mission")
    page.wait_for_url(demo.url + "/")
    assert [each["name"] for each in demo.ask("/api/mission")["form"]["objectives"]] == ["Shrine", "Wreck", "Marker 1"]
    assert (len(demo.game["log"]), (tmp_path / "missions/Wells.toml").read_text()) == (1, saved)


def test_a_page_that_another_phone_has_overtaken_keeps_its_drawing_and_the_other_s_change(visit, demo):
    five, page = terrain(demo), visit(demo.url + "/setup")
    press(page, "Terrain", exact=True)
    page.locator("#overhead image").wait_for()
    for corner in ((4, 20), (10, 20), (7, 26)):
        page.mouse.click(*pixel_at(page, *corner, on="#overhead"))
    fill(page, "Name", "Hut")
    press(page, "Add it")
    expect(page.get_by_role("alert")).to_have_text("Fill in the height, such as 75mm.")
    fill(page, "Height", "60")
    change_set_up(demo, lambda form: form["terrain"].pop(0))
    press(page, "Add it")
    expect(page.get_by_role("alert")).to_contain_text("this page has caught up")
    fill(page, "Name", "Barn")
    press(page, "Add it")
    expect(page.get_by_role("button", name="Remove Barn")).to_be_visible()
    assert in_set_up(demo, "terrain") == [*five[1:], "Barn"]

    press(page, "Units", exact=True)
    page.locator("summary", has_text="Red Rifles").first.click()
    change_set_up(demo, lambda form: form["units"][0].update(height="41mm"))
    fill(page.locator("details[open]"), "Unit's name", "Veterans")
    wait_until(lambda: in_set_up(demo, "units")[0] == "Veterans")
    assert demo.ask("/api/wizard")["form"]["units"][0]["height"] == "41mm"


def test_a_third_side_is_asked_about_and_its_units_can_change_sides(visit, demo):
    change_set_up(demo, lambda form: form["units"][1].update(side="bleu"))
    before, page = in_set_up(demo, "units"), visit(demo.url + "/setup")
    press(page, "Units", exact=True)
    fill(page, "Side", "rde")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.get_by_label("Add a saved army to rde").select_option(label="Ready-made Red")
    assert asked[0].startswith('"rde" would be a new side, besides red, bleu and blue.')
    page.goto(demo.url + "/new")
    press(page, "Start the game")
    expect(page.get_by_role("alert")).to_contain_text("needs two sides, and this table has Red, Bleu and Blue.")
    page.locator("summary", has_text="Red Guard").first.click()
    page.locator("details[open]").get_by_label("Fights for").select_option("blue")
    press(page, "Start the game")
    page.wait_for_url(demo.url + "/")
    assert {unit["name"]: unit["side"] for unit in demo.screen["layout"]["units"]}["Red Guard"] == "blue"
    assert in_set_up(demo, "units") == before


def test_armies_typed_in_new_game_outlast_leaving_the_page_until_their_game_starts(visit, demo):
    page = visit(demo.url + "/new")
    page.get_by_label("The app plays this side").last.check()
    page.locator("summary", has_text="Red Rifles").first.click()
    fill(page.locator("details[open]"), "Unit's name", "Veterans")
    fill(page.locator("details[open]"), "Models", "7")
    page.goto(demo.url + "/games")
    page.goto(demo.url + "/new")
    expect(page.get_by_text("Your unsaved changes are back.")).to_be_visible()
    expect(page.get_by_label("The app plays this side").last).to_be_checked()
    press(page, "Start the game")
    page.wait_for_url(demo.url + "/")
    assert units(demo)["Veterans"] == 7
    page.goto(demo.url + "/new")
    expect(page.locator("summary", has_text="Veterans")).to_be_visible()
    expect(page.get_by_text("Your unsaved changes are back.")).to_have_count(0)


def test_terrain_added_in_set_up_while_new_game_is_open_is_in_the_game_that_it_starts(visit, demo):
    five, page = terrain(demo), visit(demo.url + "/new")
    page.locator("summary", has_text="Red Rifles").first.click()
    fill(page.locator("details[open]"), "Unit's name", "Veterans")
    change_set_up(demo, lambda form: form["terrain"].append(POND))
    press(page, "Start the game")
    page.wait_for_url(demo.url + "/")
    assert (terrain(demo), units(demo)["Veterans"]) == ([*five, "Pond"], 6)


def test_a_side_s_last_unit_can_change_sides_and_back(visit, demo):
    change_set_up(demo, lambda form: form.update(units=form["units"][:5]))
    page = visit(demo.url + "/new")
    scouts = page.locator("details", has=page.locator("summary", has_text="Blue Scouts"))
    for side in ("red", "blue"):
        scouts.evaluate("(unit) => (unit.open = true)")
        scouts.get_by_label("Fights for").select_option(side)
    press(page, "Start the game")
    page.wait_for_url(demo.url + "/")
    assert {unit["name"]: unit["side"] for unit in demo.screen["layout"]["units"]}["Blue Scouts"] == "blue"


def test_past_games_catch_up_when_another_screen_has_deleted_one(visit, demo):
    demo.ask("/api/games", {"game": "free"})
    page = visit(demo.url + "/games")
    page.on("dialog", lambda dialog: dialog.accept())
    expect(page.get_by_role("button", name="Delete")).to_have_count(1)
    demo.ask("/api/games/1/delete", {})
    press(page, "Delete")
    expect(page.get_by_role("button", name="Delete")).to_have_count(0)
