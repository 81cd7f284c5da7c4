import csv
import io
import json

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import AXE, needs_axe, serious_faults
from tests.support.pages import PHONE, TV, press, tap
from tests.support.players import logged, over_http, play
from tests.support.routes import page_paths
from tests.support.server import Server

pytestmark = pytest.mark.slow

MARKUP = '"><img class=planted src=x>'
FORMULA = "=1+2"
TROOPER = {"WS": 3, "BS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}


@pytest.fixture(scope="module")
def demo():
    """A demo in which every name that players can give holds markup, and a shot has been fired."""
    with Server("demo", "--pins", "none") as demo:
        draft = demo.ask("/api/wizard")
        form = draft["form"]
        for entry in (*form["units"], *form["objectives"], *form["terrain"]):
            entry["name"] = f"{FORMULA}{entry['name']}{MARKUP}"
        for unit in form["units"]:
            unit["side"] = f"@{unit['side']}{MARKUP}"
        demo.ask("/api/wizard", draft)
        demo.ask("/api/missions", {"name": MARKUP, "form": demo.ask("/api/mission")["form"]})
        demo.ask("/api/games", {"game": "simple", "seed": 3})
        demo.ask("/api/armies", {"name": MARKUP, "game": "free", "units": form["units"][:1]})
        demo.ask("/api/campaign", {"deed": {"do": "create", "text": MARKUP, "norm": TROOPER}})
        demo.ask("/api/station", {"name": MARKUP, "replay_after": "0"})
        play(demo, over_http(demo), lambda game: logged(game["log"], "shot"))
        yield demo


def views(visit, demo):
    """Yield each page, and each tab, step and fold of it."""
    game = demo.game["id"]
    for path in page_paths():
        if path == "/mission":
            demo.ask("/api/games", {"game": "free"})
        page = visit(demo.url + path.replace("/1", f"/{game}"), TV if path in ("/tv", "/overlay", "/camera") else PHONE)
        page.locator("main :is(.card, .cards, h2, .plaque, #source img)").first.wait_for()
        if path == "/":
            tap(page, demo.screen["layout"]["units"][0]["models"][0])
        for button in page.locator("nav button").all() or [None]:
            if button:
                button.click()
                page.wait_for_timeout(300)
            page.evaluate("[...document.querySelectorAll('details')].slice(0, 4).forEach((each) => each.open = true)")
            yield page
        page.close()
        demo.ask(f"/api/games/{game}/open", {})


def test_names_stay_text_on_every_page_and_none_has_a_serious_accessibility_fault(visit, demo):
    named, faults = set(), []
    for page in views(visit, demo):
        assert page.locator(".planted").count() == 0, page.url
        named |= {page.url} if MARKUP in page.locator("body").text_content() else set()
        faults += serious_faults(page) if AXE.exists() else []
    assert not faults, faults
    assert len(named) >= 8


@needs_axe
def test_the_accessibility_check_finds_a_fault_that_is_planted_and_none_in_the_pin_s_dialog(visit, demo):
    page = visit(demo.url + "/station", headers={"X-Forwarded-For": "another device"})
    page.get_by_role("dialog").wait_for()
    assert serious_faults(page) == []
    page.evaluate("document.querySelector('dialog').append(document.createElement('button'))")
    assert [fault for _, fault, _ in serious_faults(page)] == ["button-name"]


def test_a_game_is_replayed_and_its_report_opens_offline(visit, demo, browser, tmp_path):
    page = visit(f"{demo.url}/games/{demo.game['id']}")
    expect(page.locator("[data-piece]")).to_have_count(
        sum(not each["pointer"] for each in demo.screen["layout"]["pieces"])
    )
    press(page, "Next")
    expect(page.locator("main")).to_contain_text("Step 2 of")
    page.get_by_label("Step").press("End")
    expect(page.locator(".die").first).to_be_visible()
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save the report").click()
    saving.value.save_as(report := tmp_path / "report.html")
    with browser.new_context(offline=True) as offline:
        page, fetched = offline.new_page(), []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(report.as_uri())
        expect(page.locator("h2")).to_have_text(
            ["The score, turn by turn", "Turning points", "The luck of the dice", "The armies", "The battle"]
        )
        assert (fetched, page.locator("svg.map").count() > 1, page.locator(".planted").count()) == (
            [report.as_uri()],
            True,
            0,
        )


def test_names_stay_text_in_the_exported_log(demo):
    here = f"/games/{demo.game['id']}"
    log = json.load(demo.open(f"{here}/log.json"))["log"]
    rows = list(csv.DictReader(io.StringIO(demo.open(f"{here}/log.csv").read().decode("utf-8-sig"))))
    assert [row["text"].removeprefix("'") for row in rows] == [line["text"] for line in log]
    assert {line["stage"].rpartition(" ")[2] for line in log if " moves " in line["text"]} == {"movement"}
    assert any(line["text"].startswith(FORMULA) for line in log)
    assert [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))] == []
