"""Playing a running demo as people would, by whatever means `give` stands for."""

import math
from contextlib import suppress

from rules.games.registry import GAMES
from tests.support.server import wait_until

PLAYABLE = [name for name, game in GAMES.items() if game.has_rules]


def settle(server):
    wait_until(lambda: server.screen["live"]["camera"]["kind"] == "still")


def move_models(server):
    """Have the demo move the models in its simulated world, and wait for the tracker to find them."""
    settle(server)
    moved = server.ask("/api/demo/lend-a-hand", {})["moved"]

    def astray():
        pieces = {piece["id"]: piece for piece in server.screen["live"]["pieces"]}
        places = [(pieces[move["id"]], move["to"]) for move in moved if move["to"]]
        return [
            (p, to)
            for p, to in places
            if not (p["still"] and p["x"] is not None and math.dist((p["x"], p["y"]), to) < 0.2)
        ]

    with suppress(AssertionError):
        wait_until(lambda: not astray())
    assert not astray(), (server.game["title"], server.game["question"], astray())
    settle(server)


def best_answer(question):
    """The key of the best answer, as the page and the buttons name it."""
    legal = [choice for choice in question["choices"] if not choice["why_not"]]
    chance = (question["dice"] or question["draw"]) and not any(choice["worth"] > 0 for choice in legal)
    return "roll" if chance else "pick:" + max(legal, key=lambda choice: choice["worth"])["key"]


def over_http(server):
    def give(key):
        do, _, choice = key.partition(":")
        server.tell(do, **({"key": choice} if choice else {}))

    return give


def play(server, give, until=lambda game: False):
    """Play the game to its end, or `until` a state, and return the answers given."""
    answers = []
    while not ((game := server.game)["outcome"] or until(game)):
        question = game["question"]
        if question["kind"] in ("move", "wait") or any(
            "Lift" in warning or "cannot find" in warning for warning in game["scene"]["warnings"]
        ):
            move_models(server)
        if (now := server.game)["token"] == game["token"]:
            give(key := best_answer(now["question"]))
            answers.append((now["question"]["prompt"], key))
            wait_until(lambda: server.game["token"] != game["token"])
    return answers


def asks(question_type):
    """A test of a game, for `play`: whether its question is of this type."""
    return lambda game: game["question"]["type"] == question_type


def logged(events, event_type):
    """The data of each of these events that is of this type."""
    return [event["data"] for event in events if event["type"] == event_type]


def second_turn(game):
    """Whether the log shows that a second turn has begun."""
    return sum(event["kind"] == "stage" for event in game["log"]) >= 2
