"""The campaign, through its routes, as battles end, are undone and give way to others."""

import json

import pytest

from tests.support.players import settle
from tests.support.server import Server, wait_until

TROOPER = {"WS": 3, "BS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}
TANK = "model:Red Tank:1"


class Club:
    """A demo in Free play, where Wren rides the Red Tank."""

    def __init__(self, demo):
        self.demo = demo
        for who in self.page["characters"]:
            demo.ask("/api/campaign", {"deed": {"do": "delete", "who": who["id"]}})
        demo.ask("/api/games", {"game": "free", "table": "example"})
        settle(demo)
        self.model = next(name for name in self.page["models"] if "Red Tank" in name)
        self.id = ""
        self.id = self.do("create", text="Wren", detail=self.model, norm=TROOPER, faces=[6])["id"]
        demo.tell("pick", key="first:red")

    @property
    def page(self):
        return self.demo.ask("/api/campaign")

    @property
    def wren(self):
        return self.page["characters"][0]

    def do(self, deed, **fields):
        self.demo.ask("/api/campaign", {"deed": {"do": deed, "who": self.id, **fields}})
        return self.wren

    def refusal(self, deed, **fields):
        before, request = self.page, {"deed": {"do": deed, "who": self.id, **fields}, "allow_twin": False}
        with self.demo.open("/api/campaign", request) as reply:
            assert (reply.status, self.page) == (409, before)
            return json.load(reply)["error"]

    def lift_the_tank(self):
        self.demo.ask("/api/demo/move", {"places": {TANK: None}})
        wait_until(
            lambda: not any(p["id"] == TANK and p["state"] != "missing" for p in self.demo.screen["live"]["pieces"])
        )

    def end_the_game(self):
        while not (game := self.demo.game)["outcome"]:
            keys = [choice["key"] for choice in game["question"]["choices"]]
            self.demo.tell("pick", key=next((key for key in keys if key in ("finish", "score", "unscored")), keys[0]))

    def lose_wren(self):
        self.lift_the_tank()
        self.end_the_game()
        assert self.page["fallen_names"] == ["Wren"]

    def see_to_the_fallen(self):
        self.demo.ask("/api/campaign/end-battle", {"winner": "red"})
        if self.wren["condition"] == "lost":
            self.do("rescue")


@pytest.fixture(scope="module")
def demo():
    with Server("demo") as demo:
        yield demo


@pytest.fixture
def club(demo):
    return Club(demo)


def test_a_fall_is_offered_once_even_after_a_new_game_night_and_an_import(club):
    club.lift_the_tank()
    club.see_to_the_fallen()
    club.do("recover", faces=[1])
    assert club.do("session")["condition"] == "fit"
    club.demo.ask("/api/campaign/file", club.demo.ask("/api/campaign/file"))
    assert club.page["fallen"] == 0
    club.see_to_the_fallen()
    assert club.wren["condition"] == "fit"


def test_c11_a_recuperating_character_has_no_death_to_burn_fate_for(club):
    assert club.wren["can_burn"]
    sheet = club.do("burn")
    assert (sheet["condition"], sheet["most_fate"], sheet["can_burn"]) == ("recuperating", 3, False)
    assert "already recuperating" in club.refusal("burn")


@pytest.mark.slow
def test_fate_burnt_to_cheat_death_settles_the_fall(club):
    club.lift_the_tank()
    club.do("burn")
    club.do("session")
    assert club.page["fallen"] == 0


@pytest.mark.slow
def test_a_character_who_sat_the_battle_out_does_not_fall_in_it(club):
    club.do("burn")
    club.lift_the_tank()
    club.end_the_game()
    assert (club.do("session")["condition"], club.page["fallen"]) == ("fit", 0)


def test_playing_again_keeps_the_fall(club):
    club.lose_wren()
    club.demo.ask("/api/games/again", {})
    assert [line[:6] for line in club.wren["history"]] == ["Joins ", "Falls."]
    assert club.demo.game["sitting_out"] == ["Wren"]


@pytest.mark.slow
def test_a_reopened_battle_does_not_fell_a_character_who_joined_since(club):
    def open_game():
        return club.demo.ask("/api/setup")["now"]["id"]

    club.lose_wren()
    old = open_game()
    club.demo.ask("/api/games/again", {})
    settle(club.demo)
    new = open_game()
    club.do("die")
    club.do("create", text="Ash", detail=club.model, norm=TROOPER, faces=[6])
    for game in (old, new, old, new):
        club.demo.ask(f"/api/games/{game}/open", {})
        assert club.page["fallen"] == 0
    assert {who["name"]: who["condition"] for who in club.page["characters"]} == {"Wren": "dead", "Ash": "fit"}
    assert str(club.demo.ask(f"/api/games/{old}/log")).count("Ash does not fall") == 1


def test_clearing_the_table_after_the_end_fells_nobody(club):
    club.end_the_game()
    club.lift_the_tank()
    assert club.page["fallen"] == 0
    club.demo.ask("/api/games/again", {})
    assert club.wren["condition"] == "fit"


@pytest.mark.slow
def test_a_fall_outlasts_a_restart_and_its_model_s_return_to_the_table(tmp_path):
    with Server("demo", "--data", tmp_path) as demo:
        Club(demo).lose_wren()
        demo.ask("/api/demo/move", {"places": {TANK: [36, 24, 90]}})
        settle(demo)
    with Server("demo", "--data", tmp_path) as demo:
        assert demo.ask("/api/campaign")["fallen_names"] == ["Wren"]


def test_a_character_falls_in_the_casualty_area_where_it_stood_but_not_by_embarking(club):
    club.demo.tell("set-counter", key="embarked:Red Tank", value=1)
    assert club.page["fallen"] == 0
    club.demo.tell("undo")
    stood = next(piece for piece in club.demo.screen["live"]["pieces"] if piece["id"] == TANK)
    club.demo.ask("/api/demo/move", {"places": {TANK: [45.5, 38.5, 90]}})
    wait_until(lambda: club.page["fallen"])
    club.see_to_the_fallen()
    assert f'At {stood["x"]:.0f}", {stood["y"]:.0f}"' in club.wren["history"][-1]


def test_undo_in_the_game_leaves_a_recovery_and_its_fate_and_says_so(club):
    club.lose_wren()
    club.see_to_the_fallen()
    club.do("recover", faces=[6])
    sheet = club.do("reroll", faces=[1])
    assert (sheet["condition"], sheet["fate"]) == ("recuperating", 3)
    club.demo.tell("undo")
    assert club.wren == sheet
    assert "stay in the campaign" in str(club.demo.game["log"])


@pytest.mark.slow
def test_undo_takes_back_a_fall_that_nothing_rests_on_and_says_so(club):
    club.lose_wren()
    club.demo.ask("/api/campaign/end-battle", {})
    club.demo.tell("undo")
    assert club.wren["condition"] == "fit"
    assert "fall is taken back" in str(club.demo.game["log"])


@pytest.mark.slow
def test_a_model_has_one_character_until_that_is_deleted(club):
    ash = {"text": "Ash", "detail": club.model, "norm": TROOPER, "who": ""}
    assert "is already Wren" in club.refusal("create", **ash)
    club.do("create", **ash | {"detail": ""})
    assert "is already Wren" in club.refusal("edit", **ash | {"who": club.page["characters"][1]["id"]})
    assert club.do("delete")["name"] == "Ash"
    assert club.do("edit", **ash | {"who": club.wren["id"]})["model"] == club.model


def test_a_program_may_create_two_characters_of_one_name(club):
    for _ in range(2):
        club.do("create", text="Trooper", norm=TROOPER, who="")
    assert [who["name"] for who in club.page["characters"]] == ["Wren", "Trooper", "Trooper"]


def test_a_second_tap_does_nothing_more(club):
    club.do("create", text="Ash", norm=TROOPER, who="")
    assert "already a character called Ash" in club.refusal("create", text="Ash", norm=TROOPER, who="")
    assert club.do("session") == club.do("session")
    award = {"deed": {"do": "award", "who": club.id}, "seen": len(club.wren["history"])}
    assert [club.demo.status("/api/campaign", award) for _ in range(2)] == [200, 409]


@pytest.mark.slow
def test_an_advance_takes_a_third_die_only_when_it_needs_one(club):
    club.do("swear", text="Hold the gate")
    assert "7 needs a third die" in club.refusal("advance", faces=[3, 4])
    assert club.do("advance", faces=[6, 5])["history"][-1] == "Rolls 11 for an Advance."


@pytest.mark.slow
def test_an_older_file_says_what_it_would_discard_and_a_newer_one_goes_in(club):
    older = club.demo.ask("/api/campaign/file")
    sheet = club.do("award")
    newer = club.demo.ask("/api/campaign/file")
    assert club.demo.ask("/api/campaign/file?replace=false", older)["would_lose"] == ["1 entry of Wren's history"]
    assert club.wren == sheet
    assert club.demo.ask("/api/campaign/file?replace=true", older)["characters"][0]["fate"] == 4
    assert club.demo.ask("/api/campaign/file?replace=false", newer)["characters"] == [sheet]
