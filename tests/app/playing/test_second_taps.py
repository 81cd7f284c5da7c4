"""A second or a stale tap does no harm."""

import pytest

from tests.support.players import settle
from tests.support.server import Server, wait_until


@pytest.fixture(scope="module")
def demo():
    with Server("demo", "--game", "simple") as server:
        yield server


@pytest.mark.parametrize("path", ["/api/games/again", "/api/games/guided", "/api/games/1/open"])
def test_a_stale_tap_does_not_replace_the_game_that_has_begun_since(demo, path):
    demo.tell("roll-freely", count=1)
    stale = {"token": demo.game["token"]}
    demo.ask("/api/games", {"game": "free", "table": "example"})
    demo.tell("roll-freely", count=1)
    begun = demo.game
    assert (demo.status(path, stale), demo.game["id"]) == (409, begun["id"])
    demo.ask(path, {"open_game": begun["id"]})
    assert demo.game["id"] != begun["id"]


@pytest.mark.slow
def test_one_confirm_too_many_does_not_end_the_apps_movement(demo):
    demo.ask("/api/games", {"game": "simple", "table": "example", "automatic": ["blue"], "seed": 5})
    settle(demo)
    demo.tell("pick", key="start")
    demo.tell("roll")
    game = wait_until(lambda: (game := demo.game)["question"]["kind"] == "move" and game)
    assert game["question"]["side"] == "blue"
    assert demo.status("/api/command", {"token": game["token"], "command": {"do": "pick", "key": "done"}}) == 409
    demo.status("/api/press", {"token": game["token"], "button": "confirm"})
    wait_until(lambda: demo.game["question"]["kind"] != "move")
    moves = [entry["type"] for entry in demo.game["log"] if entry["type"] in ("unit-moved", "illegal-move")]
    assert moves == ["unit-moved"] * 4
