import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException

import pytest

from tests.support.players import PLAYABLE, asks, logged, move_models, over_http, play, settle
from tests.support.server import Server, run, wait_until


@pytest.fixture(scope="module")
def server():
    with Server("demo", "--game", "simple") as server:
        yield server


@pytest.fixture
def demo(server):
    server.ask("/api/games", {"game": "simple", "table": "example", "seed": 3})
    settle(server)
    return server


def test_two_phones_at_once_roll_once(demo):
    demo.tell("pick", key="start")
    told = {"token": demo.game["token"], "command": {"do": "roll"}}
    with ThreadPoolExecutor(6) as phones:
        assert sorted(phones.map(lambda _: demo.open("/api/command", told).status, range(6))) == [200] + [409] * 5


def test_an_undo_shows_where_the_models_were_until_they_are_put_back_or_accepted(demo):
    play(demo, over_http(demo), asks("movement"))
    demo.tell("pick", key="done")
    demo.ask("/api/demo/move", {"places": {"model:Red Tank:1": [24, 4, 90]}})
    wait_until(lambda: demo.game["scene"]["warnings"])
    settle(demo)
    for answer in (lambda: move_models(demo), lambda: demo.tell("pick", key="accept")):
        demo.tell("undo")
        assert [piece for piece, _ in demo.game["question"]["goals"]] == ["model:Red Tank:1"]
        answer()
        wait_until(lambda: demo.game["question"]["type"] != "put-back")
        demo.ask("/api/demo/move", {"places": {"model:Red Tank:1": [30, 4, 90]}})
        wait_until(lambda: next(p["y"] or 9 for p in demo.screen["live"]["pieces"] if p["tag"] == 31) < 5)
        settle(demo)
    assert demo.game["question"]["prompt"] == "Red rolls for the first turn"
    assert all(entry["undone"] for entry in demo.game["log"] if entry["kind"] == "roll")


def test_the_automatic_player_takes_a_side_and_moves_through_the_camera(demo):
    demo.ask("/api/games", {"game": "simple", "seed": 5, "automatic": ["Blue"]})
    settle(demo)
    demo.tell("pick", key="start")
    demo.tell("roll")
    wait_until(lambda: demo.game["question"]["type"] == "choose-shooter")
    assert len(logged(demo.game["log"], "unit-moved")) == 4


def test_past_games_are_listed_read_and_reopened(demo):
    demo.tell("roll-freely", count=2)
    old = demo.game
    demo.ask("/api/games", {"game": "free", "table": "example"})
    assert [(game["id"], game["open"]) for game in demo.ask("/api/games")["games"][:2]] == [
        (old["id"] + 1, True),
        (old["id"], False),
    ]
    assert demo.ask(f"/api/games/{old['id']}/log")["log"] == old["log"]
    demo.ask(f"/api/games/{old['id']}/open", {})
    assert (demo.game["id"], demo.game["log"]) == (old["id"], old["log"])


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ({"game": "chess"}, "no game"),
        ({"options": {"max_range": "far"}}, "max_range"),
        ({"automatic": ["green"]}, "No side"),
        ({"automatic": ["red"], "gentle": ["blue"]}, "does not play that side"),
        ({"form": {"units": []}}, "two sides"),
        ({"form": {"units": 5}}, "should be a list"),
        ({"form": {"camera": {"lens": "../lens.yml"}}}, "lens"),
    ],
)
def test_a_bad_set_up_is_refused_and_the_game_on_the_table_stays(server, new, cause):
    before = server.game["id"]
    assert cause in json.load(server.open("/api/games", {"game": "simple", "table": "example", **new}))["error"]
    assert server.game["id"] == before


@pytest.mark.full
def test_a_server_killed_at_random_loses_no_acknowledged_step(tmp_path):
    chance, acknowledged = random.Random(1), {}
    for _ in range(20):
        with Server("demo", "--game", "simple", "--data", tmp_path) as demo:
            for game, (number, texts) in acknowledged.items():
                assert [entry["text"] for entry in demo.ask(f"/api/games/{game}/log")["log"]][: len(texts)] == texts
                assert demo.game["id"] != game or int(demo.game["token"].split(".")[1]) >= number
            threading.Timer(chance.uniform(0.3, 4), demo.process.kill).start()

            def give(key, demo=demo):
                do, _, choice = key.partition(":")
                game, number = map(int, demo.tell(do, **({"key": choice} if choice else {}))["token"].split("."))
                acknowledged[game] = number, acknowledged.get(game, (0, []))[1]
                acknowledged[game] = number, [entry["text"] for entry in demo.ask(f"/api/games/{game}/log")["log"]]

            with suppress(OSError, ValueError, HTTPException):
                while True:
                    play(demo, give)
                    demo.ask("/api/games/again", {})
            time.sleep(0.1)
            assert demo.process.poll() == -9
    assert acknowledged


@pytest.mark.parametrize("game", PLAYABLE)
@pytest.mark.slow
def test_a_game_killed_in_the_middle_of_an_attack_resumes_at_the_same_question(game, tmp_path):
    def mid_attack(game):
        return any(words in game["question"]["prompt"] for words in (": save ", " saves against ", " defends against "))

    with Server("demo", "--game", game, "--data", tmp_path) as demo:
        demo.ask("/api/games", {"game": game, "seed": 3})

        def give(key):
            """The app rolls for one side, and then waits for the other's real dice."""
            side = demo.game["question"]["side"]
            for other in demo.screen["layout"]["sides"] if key == "roll" else ():
                demo.tell("choose-dice", side=other["name"], real=other["name"] != side)
            over_http(demo)(key)

        play(demo, give, mid_attack)
        assert mid_attack(demo.game)
        before = demo.game
        demo.process.kill()
    with Server("demo", "--game", game, "--data", tmp_path) as demo:
        settle(demo)
        assert [demo.game[key] for key in ("token", "log")] == [before[key] for key in ("token", "log")]
        assert demo.game["question"]["prompt"] == before["question"]["prompt"]


@pytest.mark.parametrize("game", PLAYABLE)
@pytest.mark.slow
def test_a_seed_repeats_its_game_exactly(game):
    first, again, other = (run("autoplay", "--game", game, "--seed", seed, "--json").stdout for seed in (7, 7, 8))
    lines = [json.loads(line) for line in first.splitlines()]
    assert first == again != other
    assert all(line["text"] and line["rules"] for line in lines)
    assert "winner" in lines[-1]
