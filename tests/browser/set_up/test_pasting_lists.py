"""Pasting army lists into New game on a phone."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import press
from tests.support.real_armies import LISTS, TAU, WOLVES
from tests.support.server import Server
from tests.support.shared import SHARED, needs_shared

pytestmark = pytest.mark.slow

# The page counts every touch for itself, so that none of a test's can go uncounted.
COUNT_TAPS = "addEventListener('pointerdown', () => (sessionStorage.taps = +(sessionStorage.taps ?? 0) + 1), true)"
HIDDEN_TAPS = 4  # in a phone's own menus: Paste for each list, and No tags for each army


@pytest.fixture
def station(tmp_path):
    with Server("demo", "--game", "simple", "--data", tmp_path, "--pins", "none") as station:
        yield station


@pytest.fixture
def page(visit, station):
    page = visit(station.url + "/new", has_touch=True, permissions=["clipboard-read", "clipboard-write"])
    page.add_init_script(COUNT_TAPS)
    page.reload()
    page.get_by_role("radio", name="Free play").tap()
    expect(page.get_by_text("The app plays this side")).to_have_count(0)
    return page


def paste(page, side, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.locator(".columns > .card").nth(side).get_by_label("Paste a list").tap()
    page.keyboard.press("Control+V")
    return page.locator('[data-key="importing"]')


def shared(name):
    return (SHARED / "rosters" / "pasted" / name).read_text()


def use(importing):
    importing.page.wait_for_timeout(450)  # past a double tap on the last size
    importing.get_by_label("Its units have").tap()
    importing.page.keyboard.press("Escape")
    importing.get_by_label("Its units have").select_option("none")
    importing.get_by_role("button", name="Use this army").tap()
    expect(importing).to_have_count(0)
    importing.page.wait_for_timeout(450)  # past a double tap


def open_units(station):
    return {unit["name"]: unit for unit in station.ask("/api/setup/form?table=now&game=free")["form"]["units"]}


@needs_shared
def test_two_lists_reach_deployment_in_under_forty_taps_with_a_base_chosen_for_every_squad(page, station):
    for side, (name, bases) in enumerate(LISTS.values()):
        importing = paste(page, side, shared(name))
        for base in bases:
            importing.get_by_role("button", name=base, exact=True).tap()
        use(importing)
    page.get_by_role("button", name="Start the game").tap()
    page.wait_for_url(station.url + "/")
    expect(page.locator("#question")).to_be_visible()
    assert len(TAU + WOLVES) < int(page.evaluate("sessionStorage.taps")) < 40 - HIDDEN_TAPS
    units = open_units(station)
    assert (len(units), sum(unit["count"] for unit in units.values())) == (34, 104)
    assert (units["Ghostkeel Battlesuit"]["base"], units["Ghostkeel Battlesuit"]["height"]) == ("105x70mm oval", "90mm")
    assert units["Scout Squad"]["base"] == "28.5mm"
    assert not any(model.get("base") for model in units["Scout Squad"].get("models", ()))


@needs_shared
def test_a_list_with_no_counts_asks_for_them_and_one_size_serves_the_rest(page, station):
    importing = paste(page, 0, shared("aos-app-skaven.txt"))
    importing.get_by_role("button", name="40mm", exact=True).tap()
    press(importing, "40mm for all")
    page.wait_for_timeout(450)
    press(importing, "Give out tags")
    expect(page.locator("#toast")).to_contain_text("Say how many models")
    importing.get_by_role("group", name="Clanrats").first.get_by_role("button", name="20").tap()
    press(importing, "The rest are single models")
    use(importing)
    expect(page.locator("summary", has_text="Clanrats").first).to_contain_text("20 × 40mm")
    expect(page.get_by_text("give each count")).to_have_count(0)


def test_a_sergeant_can_have_his_own_size_and_sizes_are_remembered(page, station):
    sheet = "Unit,Model,Models\nRifles,Rifleman,4\n,Sergeant,1\n,Gunner,1\n"
    importing = paste(page, 0, sheet)
    importing.get_by_role("button", name="25mm", exact=True).dblclick()
    page.wait_for_timeout(450)
    press(page, "Start the game")
    expect(page.get_by_role("alert").filter(has_text="not in use yet")).to_be_visible()
    press(importing, "Sergeant")
    press(importing, "32mm", exact=True)
    use(importing)
    importing = paste(page, 1, sheet)
    sizes = ["25mm, 30mm tall", "32mm, 38mm tall", "as its squad"]
    expect(importing.locator(".models small")).to_have_text(sizes)


def test_text_that_is_no_list_stays_in_the_box_beside_the_reason(page):
    paste(page, 0, "Milk <b>and</b> eggs")
    expect(page.get_by_role("alert").filter(has_text="Pasted list")).to_contain_text("Army Forge")
    expect(page.get_by_label("Paste a list").first).to_have_value("Milk <b>and</b> eggs")


def test_a_guessed_count_is_shown_and_confirmed_with_one_tap(page):
    importing = paste(page, 0, "Lamplighters (120 points)\n1x Wick Sergeant\n1x Pole\n6x Lamplighter\n6x Pole")
    expect(importing).to_contain_text("probably 7")
    press(importing, "The rest are as guessed")
    importing.get_by_role("button", name="25mm", exact=True).tap()
    use(importing)
    expect(page.locator("summary", has_text="Lamplighters")).to_contain_text("7 × 25mm")
