import http.client
import json
import select
import socket
import sys
from contextlib import ExitStack, closing

import pytest

from tests.support.players import settle
from tests.support.routes import station_routes
from tests.support.server import Client, Server, wait_until
from web.routes.play.event_stream import MOST_STREAMS

WAYS_IN = ("/api/owner", "/api/seat", "/api/lost-pin/ask", "/api/lost-pin/collect", "/api/lost-pin/code")
CHANGES = [(path, access) for method, path, access in station_routes() if method != "GET" and path not in WAYS_IN]


@pytest.fixture
def demo():
    with Server("demo", "--game", "simple", "--pins", "none") as server:
        yield server


def roll(client):
    return client.status("/api/command", {"token": client.game["token"], "command": {"do": "roll-freely", "count": 1}})


def test_every_route_declares_who_may_use_it():
    assert [path for _, path, access in station_routes() if not access] == []


def test_a_watcher_is_refused_by_every_route_that_changes_anything(demo):
    """This client is on the station's own machine, as its browser would be."""
    settle(demo)
    owner, screen = demo.in_station_mode()
    before = owner.game, owner.ask("/api/games"), owner.ask("/api/station")["screens"]
    assert len(CHANGES) > 25
    for watcher, open_to_it in ((demo, set()), (screen, {"/api/press"})):
        assert {path for path, _ in CHANGES if watcher.status(path, {}) != 401} == open_to_it
    assert (owner.game, owner.ask("/api/games"), owner.ask("/api/station")["screens"]) == before


@pytest.mark.slow
def test_a_seated_player_plays_but_cannot_set_up_delete_shut_down_or_see_the_picture(demo):
    owner, screen = demo.in_station_mode()
    player = demo.seated_by(screen)
    open_to_players = {path for path, _ in CHANGES if player.status(path, b"{") != 401}
    assert {path for path in open_to_players if not path.startswith("/api/demo/")} == {
        "/api/command",
        "/api/press",
        "/api/next-visitor",
        "/api/games/again",
    }
    for path in ("/api/picture", "/api/wizard/overhead", "/api/station", "/api/station/backup.zip"):
        assert [who.status(path) for who in (demo, screen, player)] == [401] * 3
    assert (roll(player), owner.status("/api/picture")) == (200, 200)


@pytest.mark.slow
def test_at_home_anyone_plays_but_only_the_owner_deletes(demo):
    phone = Client(demo.url, {"X-Forwarded-For": "another device"})
    assert (roll(phone), phone.status("/api/games/again", {})) == (200, 200)
    assert [who.status("/api/games/1/delete", {}) for who in (phone, demo)] == [401, 200]
    assert demo.status("/api/games/2/delete", {}) == 409
    assert [game["id"] for game in demo.ask("/api/games")["games"]] == [2]


@pytest.mark.slow
def test_the_code_shows_only_on_a_paired_screen_and_seats_lapse_with_the_next_visitor(demo):
    owner, screen = demo.in_station_mode()
    code = screen.ask("/api/tv")["seat_code"]
    assert [who.ask("/api/tv")["seat_code"] for who in (demo, demo.after("/api/tv"), owner)] == [None] * 3
    assert code not in json.dumps(demo.screen)
    typed = demo.after("/api/tv").ask("/api/tv")["pairing_code"]
    assert owner.status("/api/station/pair", {"code": "AC"[typed[0] == "A"] + typed[1:]}) == 400
    first, second = demo.seated_by(screen), demo.after("/api/seat", {"pin": code.lower()})
    assert (roll(first), roll(second), demo.status("/api/seat", {"pin": code})) == (200, 200, 409)
    assert [who.status("/api/next-visitor", {"game": 1}) for who in (first, owner)] == [200, 409]
    assert (roll(first), roll(second), demo.status("/api/seat", {"pin": code})) == (401, 401, 403)
    assert roll(demo.seated_by(screen)) == 200
    owner.ask("/api/station/pair", {"code": None})
    assert screen.ask("/api/tv")["seat_code"] is None


@pytest.mark.slow
def test_watchers_who_take_every_stream_and_ask_too_often_leave_room_for_the_players(demo):
    _, screen = demo.in_station_mode()
    player = demo.seated_by(screen)
    with ExitStack() as held:
        streams = [held.enter_context(demo.open("/api/stream")).status for _ in range(MOST_STREAMS + 1)]
        assert streams == [200] * MOST_STREAMS + [503]
        wait_until(lambda: 429 in [demo.status("/api/me") for _ in range(20)])
        assert [held.enter_context(who.open("/api/stream")).status for who in (player, screen)] == [200, 200]
        assert roll(player) == 200


@pytest.mark.slow
def test_a_request_over_its_limit_is_refused_before_it_is_sent(demo):
    with closing(http.client.HTTPConnection(demo.url.removeprefix("http://"), timeout=30)) as connection:
        connection.request("POST", "/api/command", headers={"Content-Length": "500000000"})
        refusal = connection.getresponse()
        assert (refusal.status, json.load(refusal)["error"]) == (413, "That is over the limit of 1 MB.")


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a second loopback address")
@pytest.mark.slow
def test_watchers_who_hold_every_thread_with_half_sent_requests_leave_the_players_theirs(demo):
    _, screen = demo.in_station_mode()
    player, port = demo.seated_by(screen), int(demo.url.rpartition(":")[2])
    with ExitStack() as held:
        stalled = [
            held.enter_context(socket.create_connection(("127.0.0.1", port), source_address=("127.0.0.2", 0)))
            for _ in range(150)
        ]
        for connection in stalled:
            connection.sendall(b"GET /api/me HTTP/1.1\r\n")
        assert roll(player) == 200
        assert select.select(stalled, [], [], 0)[0] == [], "the player waited for them to time out"
