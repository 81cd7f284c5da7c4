import ast
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import rules
from tests.support.crowded_game import COUNTERS, SIDES, start_crowded_game
from tests.support.pages import TV
from tests.support.players import PLAYABLE, over_http, play, second_turn, settle
from tests.support.server import Server

pytestmark = pytest.mark.slow

SIZES = [{"width": 1280, "height": 720}, {"width": 3840, "height": 2160}, TV]
SPILLING = """() => [document.documentElement, ...document.querySelectorAll("#panel, #score, #score > *, #sheet > *")]
  .filter((each) => each.scrollHeight > each.clientHeight + 1 || each.scrollWidth > each.clientWidth + 1)
  .map((each) => each.id || each.className)"""
# The tallest stretch of the panel with nothing in it, as a share of its height.
LARGEST_GAP = """(panel) => {
  const whole = panel.getBoundingClientRect();
  const boxes = [...panel.querySelectorAll("h2, h3, p, li, tr, img, .card")]
    .map((each) => each.getBoundingClientRect())
    .filter((box) => box.height && box.left < whole.right - 1);
  const gapAbove = (y) => y - Math.max(whole.top, ...boxes.filter((box) => box.top < y).map((box) => box.bottom));
  return Math.max(...[whole.bottom, ...boxes.map((box) => box.top)].map(gapAbove)) / whole.height;
}"""
# What the score counts, and the armies' strength, at the last step of a game's replay.
AS_REPLAYED = """async (game) => {
  const { stateAt } = await import("/static/history/replay.js");
  const { setState } = await import("/static/state.js");
  const replay = await (await fetch(`/api/games/${game}/replay`)).json();
  setState({ ...stateAt(replay, replay.frames.length - 1), opponent: null, replaying: true });
  const words = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent);
  return [words("#score .points small")[0], words("#armies li > :last-child")];
}"""


@pytest.fixture(scope="module")
def demo():
    with Server("demo", "--pins", "none") as demo:
        demo.ask("/api/station", {"replay_after": "0"})
        yield demo


@pytest.fixture
def tv(visit, demo):
    """A screen with no keyboard, so that it does not offer the three buttons."""
    return visit(demo.url + "/tv", TV, has_touch=True, is_mobile=True)


def check_layout(tv):
    for size in SIZES:
        tv.set_viewport_size(size)
        tv.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert tv.evaluate(SPILLING) == []
        assert tv.locator("#panel").evaluate(LARGEST_GAP) < 0.25
        expect(tv.locator("#codes img")).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("game", PLAYABLE)
def test_the_panel_is_filled_and_the_last_roll_stays_as_dice(demo, tv, game):
    demo.ask("/api/games", {"game": game, "table": "example", "seed": 3})
    settle(demo)
    expect(tv.locator("#now h2")).to_have_text(demo.game["question"]["prompt"])
    check_layout(tv)
    play(demo, over_http(demo), lambda game: any(event["kind"] == "roll" for event in game["log"]))
    demo.tell("roll-freely", count=3)
    demo.tell("set-counter", key=(counter := demo.game["scene"]["counters"][-1])["key"], value=counter["most"])
    faces = [event["faces"] for event in demo.game["log"] if event["kind"] == "roll"][-1]
    expect(tv.locator("#events li").first).to_be_visible()
    assert [die.get_attribute("aria-label") for die in tv.locator("#last .die").all()] == [str(n) for n in faces]
    expect(tv.locator("#armies")).to_be_visible()
    check_layout(tv)


def test_four_sides_with_long_names_clocks_and_many_counters_all_fit(demo, tv):
    start_crowded_game(demo)
    expect(tv.locator("#score .name")).to_contain_text(SIDES)
    expect(tv.locator("#score [role=timer]")).to_have_count(4)
    expect(tv.locator("#score .running")).to_have_count(1)
    expect(tv.locator("#counters li")).to_contain_text(COUNTERS)
    for part in ("#counters", "#sheet"):
        expect(tv.locator(part)).to_be_visible()
    assert tv.locator(".planted").count() == 0
    check_layout(tv)


def test_a_phone_is_asked_for_only_when_it_is_needed_and_set_up_advice_stays_on_it(demo, tv):
    form = demo.ask("/api/setup/form?table=example&game=free")["form"]
    form["units"][0] |= {"base": "120x92mm oval", "mount": "hull"}
    demo.ask("/api/games", {"game": "free", "table": "example", "form": form})
    settle(demo)
    demo.tell("pick", key="first:red")
    assert any("inches out" in warning for warning in demo.screen["live"]["warnings"])
    expect(tv.locator("#now h2")).to_contain_text("Red's turn")
    assert ("phone" in (words := tv.locator("#now").inner_text()), "inches out" in words) == (False, False)
    demo.tell("pick", key="finish")
    expect(tv.locator("#now")).to_contain_text("Answer on your phone.")


def test_no_game_tells_the_room_where_to_tap(tv):
    sources = [ast.parse(file.read_text("utf-8")) for file in Path(rules.__path__[0]).rglob("*.py")]
    texts = [node.value for source in sources for node in ast.walk(source) if isinstance(node, ast.Constant)]
    for_a_phone = re.compile(r"\bTap\b|\bin Fix\b").search
    said = [text for text in texts if isinstance(text, str) and for_a_phone(text)]
    shown = tv.evaluate("async (all) => all.map((await import('/static/tv/narration.js')).forTheRoom)", said)
    assert said
    assert list(filter(for_a_phone, shown)) == []


def test_the_end_names_the_winner_and_tells_the_next_visitor_how_to_start(demo, tv):
    demo.ask("/api/games", {"game": "free", "table": "example"})
    settle(demo)
    demo.tell("pick", key="first:red")
    demo.tell("set-counter", key="points:blue", value=9)
    for key in ("finish", "unscored"):
        demo.tell("pick", key=key)
    expect(tv.locator(".celebration")).to_contain_text("Blue wins")
    banner, table = (tv.locator(part).bounding_box() for part in (".celebration p", "#map"))
    assert banner["y"] + banner["height"] <= table["y"]
    expect(tv.locator(".plaque.winner .number")).to_have_text("9")
    expect(tv.locator("#play-next")).to_contain_text("“Play again”")
    check_layout(tv)
    demo.ask("/api/station", {"replay_after": "1"})
    expect(tv.locator("#replaying")).to_be_visible()
    expect(tv.locator("#armies")).to_contain_text("15 of 15")
    expect(tv.locator(".celebration")).to_have_count(0)
    demo.ask("/api/station", {"replay_after": "0"})


def test_spare_trays_are_not_counted_as_losses_and_a_count_says_what_it_is(demo, tv):
    demo.ask("/api/games", {"game": "ancients", "table": "example"})
    expect(tv.locator("#armies li")).to_contain_text(["6 of 6", "6 of 6"])
    expect(tv.locator("#score .points small")).to_have_text(["enemies out"] * 2)
    play(demo, over_http(demo), second_turn)
    assert tv.evaluate(AS_REPLAYED, demo.game["id"]) == ["enemies out", ["6 of 6", "6 of 6"]]


def test_the_goals_of_a_skirmish_stay_in_view_and_its_report_speaks_of_models_and_cards(demo, tv):
    demo.ask("/api/games", {"game": "skirmish", "table": "example", "seed": 3})
    play(demo, over_http(demo), lambda game: sum(event["kind"] == "stage" for event in game["log"]) > 3)
    expect(tv.locator("#goals")).to_be_visible()
    expect(tv.locator("#goals p").first).to_contain_text("Red must hold Relay at the end of 4 phases: 0 of 4")
    tv.goto(f"{demo.url}/games/{demo.game['id']}/report.html?here")
    expect(tv.locator("h2")).to_contain_text(["Models left, turn by turn", "The luck of the cards"])
