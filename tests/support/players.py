"""Playing a running demo as people would, by whatever means `give` stands for."""

import math
from contextlib import suppress

from rules.games.registry import GAMES
from tests.support.server import wait_until

PLAYABLE = [name for name, game in GAMES.items() if game.has_rules]


def settle(server):
    wait_until(lambda: server.screen["live"]["camera"]["kind"] == "still")


def _is_at(piece, point):
    return piece["still"] and piece["x"] is not None and math.dist((piece["x"], piece["y"]), point) < 0.2


def _may_be(one, other):
    """Whether these are the same piece, or untagged models of one unit, which may be renumbered."""
    return one is other or (one["tag"] is other["tag"] is None and one["unit"] == other["unit"])


def set_down_armies(server):
    """Teach the camera the empty table, if the game asks, and have the demo set down each untagged unit."""

    def question():
        return (server.game["question"] or {}).get("type")

    settle(server)
    if question() == "clear-table":
        server.ask("/api/demo/lend-a-hand", {})
        settle(server)
        server.tell("pick", key="learn:clear")
        wait_until(lambda: question() not in ("clear-table", "learn-table"))
    server.ask("/api/demo/set-down-all", {})
    with suppress(AssertionError):
        wait_until(lambda: question() != "set-down", patience=90)
    assert question() != "set-down", server.game["question"]
    settle(server)


def move_models(server):
    """Have the demo move the models in its simulated world, and wait for the tracker to find them."""
    settle(server)
    moved = server.ask("/api/demo/lend-a-hand", {})["moved"]

    def astray():
        pieces = {piece["id"]: piece for piece in server.screen["live"]["pieces"]}
        places = [(pieces[move["id"]], move["to"]) for move in moved if move["to"]]
        return [
            (p, to) for p, to in places if not any(_is_at(each, to) for each in pieces.values() if _may_be(each, p))
        ]

    with suppress(AssertionError):
        wait_until(lambda: not astray())
    assert not astray(), (server.game["title"], server.game["question"], astray())
    settle(server)


def best_answer(question):
    """The key of the best answer, as the page and the buttons name it. A tick is none, since it leads nowhere."""
    legal = [each for each in question["choices"] if not each["why_not"] and not each["look"].endswith("ticked")]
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
        if question["type"] in ("clear-table", "set-down"):
            set_down_armies(server)
        elif question["kind"] in ("move", "wait") or any(
            "Lift" in warning or "cannot find" in warning for warning in game["scene"]["warnings"]
        ):
            move_models(server)
            if any(choice["key"] == "outlined" for choice in question["choices"]):
                # The camera answers this itself once the models are gone, and a tap would race it.
                with suppress(AssertionError):
                    wait_until(lambda: server.game["token"] != game["token"], patience=10)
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
