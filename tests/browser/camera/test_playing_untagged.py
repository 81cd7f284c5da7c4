"""Two armies with no tags, through the simulated camera and the real tracker."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import TABLET, TV, answer, asked, pixel_at, press
from tests.support.players import logged, play, second_turn, settle
from tests.support.server import Server, wait_until
from tests.support.twins import DEPLOYED, MOVED, is_shown, put, save_table, start


def deploy(demo, page):
    expect(asked(page, "clear-table")).to_be_visible()
    settle(demo)
    answer(page, "pick:learn:clear")
    for (unit, _), spots in DEPLOYED.items():
        expect(asked(page, "set-down")).to_contain_text(f"Set down {unit}: 3 models")
        put(demo, {unit: spots})
    expect(asked(page, "deploy")).to_contain_text("look alike")
    settle(demo)
    answer(page, "pick:start")
    expect(asked(page, "roll-off")).to_be_visible()
    demo.tell("roll", faces=[6])
    demo.tell("roll", faces=[1])
    expect(asked(page, "movement")).to_contain_text("Red: move your units")


@pytest.fixture
def data(tmp_path):
    return save_table(tmp_path)


@pytest.mark.slow
def test_two_armies_deploy_and_play_a_turn_with_one_question_and_a_pulled_plug(visit, data):
    with Server("demo", "--untagged", "--game", "simple", "--data", data) as demo:
        start(demo)
        deploy(demo, page := visit(demo.url))
        put(demo, MOVED)
        expect(asked(page, "look-alikes")).to_contain_text("Are the ringed models Rifles A?")
        expect(page.locator('[data-key="pick:unit:Rifles B"]')).to_be_in_viewport()
        tv = visit(demo.url + "/tv", TV)
        expect(tv.locator("h2", has_text="Are the ringed models Rifles A?")).to_be_visible()
        expect(tv.locator("#now").get_by_text("Ask about each")).to_be_in_viewport(ratio=0.9)
        expect(tv.locator(".mark.ring")).to_have_count(3)
        tv.close()
        assert all(pair["in_doubt"] for pair in demo.ask("/api/table")["pairs"])
        port, game = int(demo.url.rpartition(":")[2]), demo.game["id"]
        demo.process.kill()

    with Server("demo", "--untagged", "--game", "simple", "--data", data, port=port) as demo:
        settle(demo)
        assert (demo.game["id"], demo.game["question"]["type"]) == (game, "look-alikes")
        expect(page.locator("#status")).to_contain_text("Table still")
        answer(page, "pick:unit:Rifles B")
        expect(asked(page, "movement")).to_be_visible()
        assert is_shown(demo, MOVED)
        expect(page.locator("li", has_text="Rifles A").last).to_contain_text('moved 5.2"')
        assert not any(pair["in_doubt"] for pair in demo.ask("/api/table")["pairs"])
        answer(page, "pick:done")
        expect(asked(page, "movement")).to_be_hidden()

        def give(key):
            expect(page.locator("#question h2")).to_have_text(demo.game["question"]["prompt"])
            answer(page, key)

        play(demo, give, until=second_turn)
        log = demo.ask(f"/api/games/{game}/log")["log"]
        assert [each["answer"] for each in logged(log, "matter-settled")] == ["unit:Rifles B"]
        assert [round(each["distance"]) for each in logged(log, "unit-moved")[:2]] == [5, 5]
        assert [entry["rules"] for entry in log if entry["kind"] == "warning"] == [["S2"]] * 2  # the small table


@pytest.mark.slow
def test_a_model_is_put_in_another_unit_and_placed_from_the_map_and_both_are_undone(visit, data):
    deployed = {unit: spots for (unit, _), spots in DEPLOYED.items()}
    with Server("demo", "--untagged", "--game", "simple", "--data", data) as demo:
        start(demo)
        deploy(demo, page := visit(demo.url, TABLET))

        def undo():
            settle(demo)
            press(page, "Undo")
            wait_until(lambda: is_shown(demo, deployed))
            settle(demo)
            expect(asked(page, "movement")).to_be_visible()

        page.mouse.click(*pixel_at(page, 14, 7))
        page.get_by_role("group", name="This model is in").get_by_role("button", name="Rifles B").click()
        wait_until(lambda: is_shown(demo, {"Rifles B": [(14, 7)]}))
        assert not demo.game["scene"]["warnings"]
        undo()

        page.mouse.click(*pixel_at(page, 14, 7))
        press(page, "Its base is somewhere else")
        page.mouse.click(*pixel_at(page, 11, 7))
        wait_until(lambda: is_shown(demo, {"Rifles A": [(11, 7)]}))
        undo()
        press(page, "Fix")
        page.mouse.click(*pixel_at(page, 14, 7))
        expect(page.get_by_role("group", name="This model is in")).to_contain_text("Rifles B")
