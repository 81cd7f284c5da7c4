"""An attack and the plain roller, on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.pages import answer, asked, press, tap
from tests.support.players import settle
from tests.support.server import Server

pytestmark = pytest.mark.slow

RIFLE = {"Range": '48"', "A": "3", "BS": "3+", "S": "5", "AP": "-1", "D": "1", "Keywords": "Lethal Hits"}


@pytest.fixture
def demo():
    with Server("demo", "--pins", "none") as server:
        form = server.ask("/api/setup/form?game=free&table=now")["form"]
        for unit in form["units"]:
            unit |= {"wounds": 1, "stats": {"SV": "5+"}}
            unit["weapons"] = [{"name": "Rifle", "stats": RIFLE}, {"name": "Grenade launcher", "stats": RIFLE}]
        server.ask("/api/games", {"game": "free", "form": form, "rule_set": "shipped:far-future", "seed": 1})
        settle(server)
        yield server


def test_an_attack_with_the_apps_dice_and_then_with_real_ones(demo, visit):
    page = visit(demo.url)
    answer(page, "pick:first:red")
    answer(page, "pick:attack")
    expect(asked(page, "choose-attacker").locator('[aria-disabled="false"]').first).to_be_visible()
    tap(page, "model:Red Rifles:1")
    answer(page, "pick:target:Blue Scouts")
    expect(asked(page, "give-stat")).to_contain_text("Blue Scouts: Toughness?")
    answer(page, "pick:give:4")
    answer(page, "pick:number:all")
    answer(page, "pick:tick:Cover")
    expect(page.get_by_role("button", name="Cover", pressed=True)).to_be_attached()
    expect(asked(page, "aim-attack")).to_contain_text(re.compile(r"Expect \d\.\d wounds"))
    answer(page, "pick:roll")
    expect(asked(page, "take-wounds").locator('[data-key="pick:apply"]')).to_be_in_viewport()
    answer(page, "pick:leave")

    for key in ("attack", "unit:Red Rifles", "target:Blue Scouts", "number:all"):
        answer(page, f"pick:{key}")
    expect(asked(page, "aim-attack")).to_contain_text("6 × Rifle")  # the card has grown, and its buttons have moved
    answer(page, "pick:more")
    for key in ("pick:one-by-one", "real", "tally:2", "pick:criticals:2", "real", "face:1", "face:6"):
        answer(page, key)
    expect(asked(page, "take-wounds")).to_contain_text("Blue Scouts: 1 wound, 1 slain")
    answer(page, "pick:next")
    expect(asked(page, "aim-attack")).to_contain_text("Grenade launcher at Blue Scouts")
    assert len([line for line in demo.game["log"] if line["type"] == "casualties"]) == 1


def test_the_successes_of_a_plain_roll_run_on_for_the_other_side(demo, visit):
    page = visit(demo.url)
    press(page, "Dice", exact=True)
    page.get_by_label("dice", exact=True).fill("14")
    page.keyboard.press("Tab")
    press(page, "D10")
    press(page, "4+")
    press(page, "Roll 14d10")
    onward = page.get_by_role("group", name="Roll the successes on")
    expect(onward).to_be_in_viewport()
    press(page, "Blue", exact=True)
    onward.get_by_role("button", name="7+").click()
    expect(page.locator("#roll")).to_contain_text("on 7+")
    first, second = (line for line in demo.game["log"] if line["kind"] == "roll")
    assert (first["side"], second["side"], second["dice"]["sides"]) == ("red", "blue", 10)
    assert len(second["faces"]) == sum(face >= 4 for face in first["faces"])
