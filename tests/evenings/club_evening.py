"""An evening of Free play under a shipped rule set, with side goals, caps and attacks."""

from hypothesis import strategies as st
from hypothesis.stateful import invariant

from tests.evenings.evening import CLUB_ACTIONS, NUMBER, Evening, action, command_for, pick
from tests.support.players import best_answer

RULE_SETS = "far-future", "one-page", "kill-squad", "order-dice"
SIDE_CAP = 7
CARDS = [
    {"name": "Middle", "tiers": [{"points": 3, "needs": [{"check": "units", "where": "centre", "within": "12in"}]}]},
    {"name": "Hold one", "tiers": [{"points": 4, "needs": [{"check": "objectives"}]}]},
    {"name": "Be bold", "tiers": [{"points": 2}]},
]


def offers_an_attack(game):
    return bool(game["question"]) and any(choice["key"] == "attack" for choice in game["question"]["choices"])


class ClubEvening(Evening):
    """Two club players, who began their game with the rule set that is given in place of a game's name."""

    actions = CLUB_ACTIONS

    def __init__(self, rule_set):
        super().__init__("free")
        self.station.owner.ask("/api/games", {"game": "free", "rule_set": f"shipped:{rule_set}"})
        form = self.station.get("/api/mission")["form"]
        form["mission"]["caps"] = {"side": {"game": SIDE_CAP}}
        form["side_goals"] = {"deal": "refill", "reshuffle": True, "cards": CARDS}
        self.station.owner.ask("/api/mission", {"form": form})
        self.station.settle()
        self.play_well(answers=2)

    def may_ask_anew(self, game):
        """A new tracker may count other dice as thrown."""
        return bool(game["question"]["thrown"])

    @action(CLUB_ACTIONS, number=NUMBER, ahead=st.sampled_from([-4, 4]))
    @action(CLUB_ACTIONS, number=NUMBER, ahead=st.sampled_from([-2, 9]))
    def move_a_model(self, number, ahead):
        if model := pick(self.models(), number):
            self.station.move(model, model["x"], min(46, max(2, model["y"] + ahead)))

    @action(CLUB_ACTIONS, numbers=st.lists(NUMBER, min_size=2, max_size=6))
    @action(CLUB_ACTIONS, numbers=st.lists(NUMBER, min_size=20, max_size=20))
    def attack(self, numbers):
        """The attack may be left at any of its questions."""
        if self.station.game["outcome"]:
            self.play_again()
        for _ in range(20):
            if not offers_an_attack(self.station.game):
                self.play_well(answers=1)
        self.tell("pick", key="attack")
        for number in numbers:
            if (game := self.station.game)["outcome"] or offers_an_attack(game):
                return
            stats = [choice for choice in game["question"]["choices"] if choice["key"].startswith("give:")]
            key = f"pick:{pick(stats, number)['key']}" if stats else best_answer(game["question"])
            self.station.request("/api/command", {"token": game["token"], "command": command_for(key)})

    @action(CLUB_ACTIONS, number=NUMBER)
    def mark_a_unit(self, number):
        if mark := pick([each for each in self.station.game["scene"]["counters"] if each["group"]], number):
            self.tell("set-counter", key=mark["key"], value=int(not mark["value"]))

    @action(CLUB_ACTIONS, rule_set=st.sampled_from(RULE_SETS))
    def change_the_rules_under_way(self, rule_set):
        before = self.station.game
        text = self.station.get(f"/api/rule-sets/draft?key=shipped:{rule_set}")["text"]
        revision = self.station.get("/api/rule-sets")["revision"]
        self.may_change_the_result()
        self.double_tap("/api/rules", {"text": text, "keep_mission": True, "revision": revision})
        assert (self.station.game["id"], self.station.game["score"]) == (before["id"], before["score"])

    @invariant()
    def the_sheet_adds_up_to_the_score_within_its_cap(self):
        if not (sheet := (game := self.station.game)["scene"]["sheet"]):
            return
        rows = sheet["rows"]
        assert all(row["total"] == sum(box["points"] or 0 for box in row["boxes"]) for row in rows)
        for side, score in game["score"].items():
            assert score == sum(row["total"] for row in rows if row["side"] == side)
        assert all(row["total"] <= SIDE_CAP for row in rows if row["label"] == "Side")

    @invariant()
    def there_is_a_way_on(self):
        game = self.station.game
        question = game["question"]
        assert game["outcome"] or question["dice"] or any(not choice["why_not"] for choice in question["choices"])
