"""One visitor after another: each gets a clean station, and nobody changes another's game."""

import pytest

from tests.support.pins import wired_demo
from tests.support.players import settle
from tests.support.server import wait_until
from tests.support.stations import station_in

pytestmark = pytest.mark.slow


def seated(station, count=1):
    return [station.seated_by(station.tv) for _ in range(count)]


def may_play(*phones):
    return [phone.ask("/api/me")["may_play"] for phone in phones]


def status_of(phone, do, **fields):
    return phone.status("/api/command", {"token": phone.game["token"], "command": {"do": do, **fields}})


def press(station, button):
    return station.owner.status("/api/press", {"token": station.game["token"], "button": button})


def begin(phone):
    phone.tell("pick", key="start")
    phone.tell("roll")


def finish(station, phone):
    """Play a short game to its end without moving, and return its report."""
    station.owner.ask("/api/games", {"game": "simple", "options": {"turns": "four_total", "close_calls": "favour"}})
    settle(station)
    begin(phone)
    while not station.game["outcome"]:
        status_of(phone, "pick", key="done")
    return report(station, station.game["id"])


def report(station, game):
    return station.ask(f"/games/{game}/log.json")


@pytest.mark.parametrize("replay_after", ["60", "0"])
def test_a_newcomer_to_an_abandoned_game_is_offered_a_fresh_start_and_both_old_seats_lapse(
    station, clock, replay_after
):
    station.owner.ask("/api/station", {"replay_after": replay_after})
    begin((gone := seated(station, 2))[0])
    old, code = station.game, {"pin": station.tv.ask("/api/tv")["seat_code"]}
    clock.skip(4)
    assert station.status("/api/seat", code) == 409
    clock.skip(2)
    newcomer = station.after("/api/seat", code)
    assert (station.buttons["leaving"], may_play(*gone, newcomer)) == (True, [False, False, True])
    friend = station.after("/api/seat", code)
    assert (station.status("/api/seat", code), status_of(newcomer, "undo")) == (409, 409)
    newcomer.ask("/api/next-visitor", {"game": old["id"]})
    assert (station.game["log"], station.buttons["leaving"], may_play(newcomer, friend)) == ([], False, [True, True])
    ending = {"game": station.game["id"]}
    assert [gone[1].status(path, ending) for path in ("/api/next-visitor", "/api/games/again")] == [401, 401]
    assert station.ask(f"/api/games/{old['id']}/log")["log"] == old["log"]


def test_a_newcomer_who_first_moves_a_model_still_finds_the_seats_free_and_may_go_on(station, clock):
    begin((gone := seated(station, 2))[0])
    game = station.game["id"]
    clock.skip(6)
    station.owner.ask("/api/demo/move", {"places": {"model:Red Tank:1": [24, 4, 90]}})
    wait_until(lambda: station.buttons["leaving"])
    assert station.screen["visit"]["free_seats"] == 2
    [newcomer] = seated(station)
    newcomer.ask("/api/next-visitor", {"game": game, "go_on": True})
    [friend] = seated(station)
    assert (station.game["id"], station.buttons["leaving"]) == (game, False)
    assert may_play(*gone, newcomer, friend) == [False, False, True, True]


def test_players_who_only_thought_for_long_keep_their_game_and_their_seats(station, clock):
    begin((players := seated(station, 2))[0])
    clock.skip(6)
    press(station, "next")
    players[1].tell("roll-freely", count=1)
    assert (station.buttons["leaving"], station.screen["visit"]["free_seats"]) == (False, 0)
    assert may_play(*players) == [True, True]


def test_whoever_sat_down_and_never_played_has_no_seat_in_a_later_visitor_s_game(station, clock):
    clock.skip(2)
    [first] = seated(station)
    clock.skip(2)
    [second] = seated(station)
    assert may_play(first, second) == [False, True]
    clock.skip(2)
    press(station, "confirm")
    press(station, "confirm")
    assert (station.game["question"]["kind"], may_play(second)) == ("roll", [False])


CHANGES = [
    ("undo", {}),
    ("reroll", {"which": 0}),
    ("roll-freely", {"count": 1}),
    ("set-counter", {"key": "hits:Red Tank", "value": 2}),
    ("place", {"piece": "model:Red Tank:1", "at": [24, 24]}),
]


def test_a_new_visitor_cannot_change_the_last_visitor_s_result(station):
    [player] = seated(station)
    before, game = finish(station, player), station.game["id"]
    assert (press(station, "undo"), station.buttons["can_undo"]) == (409, False)
    [newcomer] = seated(station)
    assert {status_of(newcomer, do, **fields) for do, fields in CHANGES} == {409}
    assert (may_play(player), report(station, game)) == ([False], before)
    newcomer.ask("/api/next-visitor", {"game": game})
    station.owner.ask(f"/api/games/{game}/open", {})
    assert (status_of(newcomer, "undo"), report(station, game)["standing"]) == (409, before["standing"])


def test_its_own_players_may_undo_the_end_until_they_leave_and_the_owner_after_that(station, clock):
    [player] = seated(station)
    finish(station, player)
    player.tell("undo")
    clock.skip(3)
    player.tell("pick", key="done")
    wait_until(lambda: station.game["outcome"])
    assert not station.screen["visit"]["players_left"]
    clock.skip(2)
    assert [status_of(who, "undo") for who in (player, player, station.owner)] == [409, 409, 200]


@pytest.mark.parametrize("route", ["/api/games/again", "/api/games/guided"])
def test_however_the_next_game_starts_the_last_one_s_players_have_no_seat_in_it(station, route):
    [player] = seated(station)
    finish(station, player)
    station.owner.ask(route, {})
    assert may_play(player) == [False]


def test_after_a_restart_the_screens_know_of_station_mode_before_anything_moves(tmp_path):
    with station_in(tmp_path) as station:
        station.in_station_mode()
    with station_in(tmp_path) as station:
        visit = station.screen["visit"]
        assert (visit["station_mode"], visit["free_seats"]) == (True, 2)


def test_after_a_restart_whoever_sits_down_is_asked_whether_the_game_is_theirs(tmp_path):
    with wired_demo("simple", tmp_path) as demo:
        settle(demo)
        begin(demo)
        _, tv = demo.in_station_mode()
    with wired_demo("simple", tmp_path) as demo:
        tv.url = demo.url
        assert not demo.buttons["leaving"]
        demo.seated_by(tv)
        assert demo.buttons["leaving"]
