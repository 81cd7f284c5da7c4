"""Whole evenings at a station, in any order: a state machine that drives the real application through its routes.

Actions draw plain numbers and `pick` among what the station offers, since the camera's timing differs between runs.
They are dealt from a shuffled deck. Left to choose among rules, Hypothesis tries only a few of them in each run, which
suits thousands of runs but not the handful that real servers allow.
"""

import html
import tempfile

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.evenings.station import Station
from tests.support.players import best_answer
from tests.support.thrown_dice import throw

NUMBER = st.integers(0, 999)
NAMES = st.sampled_from(["Farm", "farm ", "McDonald's XIV Legion", "<b>Ford</b>"])
TROOPER = {"WS": 3, "BS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}
POND = {"name": "Pond", "kind": "lake", "outline": [["2in", "2in"], ["5in", "2in"], ["5in", "4in"]]}
SLIPS = st.sampled_from(["", "ninety", "-3", "9e99", None, [], {"a": 1}, True, "4+", 90])


ACTIONS, UNTAGGED_ACTIONS, CLUB_ACTIONS = [], [], []
EVERY_DECK = ACTIONS, UNTAGGED_ACTIONS, CLUB_ACTIONS


def action(*decks, **strategies):
    """Put a method in these decks, or else in the usual one, with a strategy for each argument."""

    def add(method):
        for deck in decks or (ACTIONS,):
            deck.append((method, st.fixed_dictionaries(strategies)))
        return method

    return add


def pick(things, number):
    things = list(things)
    return things[number % len(things)] if things else None


def command_for(key):
    do, _, choice = key.partition(":")
    return {"do": do, "key": choice} if choice else {"do": do}


class Evening(RuleBasedStateMachine):
    """People at one station. Every request that changes anything is sent twice, as by a double tap."""

    actions, flags = ACTIONS, ()

    def __init__(self, game):
        super().__init__()
        self.game_name, self.folder = game, tempfile.TemporaryDirectory()
        self.station = Station(self.folder.name, game, *self.flags)
        self.station.settle()
        self.sent = []  # requests that name the state or the game that they were meant for
        self.phones = []  # of visitors who have had a seat
        self.belongings = {}
        self.objectives = {}  # by game
        self.results = {}  # by game
        self.set_up_by_players = set()  # games

    def teardown(self):
        print(*self.station.story, sep="\n")
        self.station.close()
        self.folder.cleanup()

    def double_tap(self, path, body):
        first = self.station.request(path, body)
        self.station.settle()
        after = self.station.everything()
        self.station.request(path, body)
        assert self.station.everything() == after, f"the second {path} changed something"
        if body.keys() & {"token", "open_game"} and first.status == 200:
            self.sent.append((path, body))
        return first

    def tell(self, do, **fields):
        self.may_change_the_result()
        return self.double_tap("/api/command", {"token": self.station.game["token"], "command": {"do": do, **fields}})

    def may_change_the_result(self):
        game = self.station.game["id"]
        self.belongings.pop(("game", game), None)
        self.results.pop(game, None)

    def models(self):
        screen = self.station.screen
        models = {piece["id"] for piece in screen["layout"]["pieces"] if piece["unit"]}
        return [piece for piece in screen["live"]["pieces"] if piece["id"] in models and piece["state"] == "seen"]

    @initialize(shuffler=st.randoms(use_true_random=True))
    def arrive(self, shuffler):
        self.shuffler, self.deck = shuffler, []

    @rule(data=st.data())
    def do_the_next_thing(self, data):
        self.deck = self.deck or self.shuffler.sample(self.actions, len(self.actions))
        method, arguments = self.deck.pop()
        self.station.story.append(f"* {method.__name__}")
        method(self, **data.draw(arguments))

    # Playing

    @action(*EVERY_DECK, answers=st.integers(2, 4))
    @action(ACTIONS, CLUB_ACTIONS, answers=st.integers(4, 12))
    def play_well(self, answers):
        for _ in range(answers):
            if not (question := (game := self.station.game)["question"]) or game["outcome"]:
                return
            if question["kind"] in ("move", "wait") and self.station.request("/api/demo/lend-a-hand", {}).body["moved"]:
                self.station.settle()
            command = command_for(best_answer(question))
            self.station.request("/api/command", {"token": game["token"], "command": command})

    @action(*EVERY_DECK, number=NUMBER, override=st.booleans())
    def answer_anyhow(self, number, override):
        if (question := self.station.game["question"]) and (choice := pick(question["choices"], number)):
            self.tell("pick", key=choice["key"], override=override)

    @action(ACTIONS, CLUB_ACTIONS)
    def hurry_to_the_end(self):
        """Pass at every chance, with no model moved."""
        for _ in range(150):
            if not (question := (game := self.station.game)["question"]) or game["outcome"]:
                break
            legal = [choice["key"] for choice in question["choices"] if not choice["why_not"]]
            endings = [key for key in legal if key.startswith(("end", "finish", "done", "first"))]
            command = {"do": "pick", "key": endings[-1]} if endings else command_for(best_answer(question))
            self.station.request("/api/command", {"token": game["token"], "command": command})

    @action(*EVERY_DECK, button=st.sampled_from(["confirm", "next", "back"]))
    def press_a_button(self, button):
        self.may_change_the_result()
        self.station.request("/api/press", {"token": self.station.game["token"], "button": button})
        self.station.settle()

    @action(*EVERY_DECK, number=NUMBER)
    def send_a_stale_request(self, number):
        if stale := pick(self.sent, number):
            before = self.station.everything()
            self.station.request(*stale)
            assert self.station.everything() == before

    @action(*EVERY_DECK)
    def undo(self):
        self.tell("undo")

    @action(count=st.integers(1, 6))
    def roll_plain_dice(self, count):
        self.tell("roll-freely", count=count)

    @action(ACTIONS, CLUB_ACTIONS, faces=st.lists(st.integers(1, 6), min_size=1, max_size=4), take=st.booleans())
    def throw_dice_for_the_camera(self, faces, take):
        """The dice are taken, or left on the table with their question open for whatever happens next."""
        self.station.request("/api/demo/pick-up-dice", {})
        self.station.settle()
        if self.tell("roll-freely", count=len(faces), camera=True).status != 200:
            return
        throw(self.station.owner, faces)
        self.station.settle()
        if take and self.tell("take-dice").status == 200:
            [*_, roll] = (event for event in self.station.game["log"] if event["type"] == "roll")
            assert len(roll["faces"]) == len(faces)

    # Correcting

    @action(ACTIONS, CLUB_ACTIONS, number=NUMBER, value=st.integers(0, 25))
    def set_a_counter(self, number, value):
        counters = self.station.game["scene"]["counters"]
        if counter := pick(reversed(counters), number):
            self.tell("set-counter", key=counter["key"], value=min(value, counter["most"]))

    @action(number=NUMBER, holds=st.sampled_from([True, False, None]))
    def overrule_a_call(self, number, holds):
        game = self.station.game
        if call := pick([*(game["question"]["calls"] if game["question"] else ()), *game["calls"]], number):
            self.tell("overrule", key=call["key"], holds=holds)

    @action(*EVERY_DECK, number=NUMBER, x=st.integers(2, 30), y=st.integers(2, 22), off_the_table=st.booleans())
    def place_a_model_by_hand(self, number, x, y, off_the_table):
        if model := pick(self.models(), number):
            self.tell("place", piece=model["id"], at=None if off_the_table else [x, y])

    # Moving things

    @action(ACTIONS, CLUB_ACTIONS, model=NUMBER, objective=NUMBER, beside=st.sampled_from([0, 0, 3]))
    def stand_on_or_beside_an_objective(self, model, objective, beside):
        live = self.station.screen["live"]
        ids = {each["id"] for each in live["objectives"]}
        marker = pick([each for each in live["pieces"] if each["id"] in ids and each["x"] is not None], objective)
        if marker and (mover := pick(self.models(), model)):
            self.station.move(mover, marker["x"] + beside, marker["y"])

    # Games and visitors

    @action()
    def play_again(self):
        self.set_up_by_players.discard(self.station.game["id"])  # its twin may replace a game that has not begun
        self.double_tap("/api/games/again", {"token": self.station.game["token"]})

    @action()
    def make_way_for_the_next_visitor(self):
        self.set_up_by_players.discard(self.station.game["id"])
        self.double_tap("/api/next-visitor", {"game": self.station.game["id"]})

    @action()
    def a_newcomer_sits_down_and_starts_afresh(self):
        game = self.station.game
        if not (phone := self.station.take_a_seat()):
            return
        if game["outcome"]:
            undo = {"token": game["token"], "command": {"do": "undo"}}
            assert self.station.request("/api/command", undo, phone).status == 409
            assert self.station.request("/api/next-visitor", {"game": game["id"]}, phone).status == 200
            self.station.settle()
            for old in self.phones:
                assert self.station.request("/api/next-visitor", {"game": self.station.game["id"]}, old).status != 200
        self.phones.append(phone)

    @action(name=NAMES, models=st.integers(1, 4))
    def start_a_game_with_a_renamed_unit(self, name, models):
        form = self.station.get(f"/api/setup/form?table=example&game={self.game_name}")["form"]
        form["units"][0] |= {"name": name, "tags": form["units"][0]["tags"][:models]}
        new = {"game": self.game_name, "table": "example", "form": form, "open_game": self.station.game["id"]}
        if self.double_tap("/api/games", new).status == 200:
            self.set_up_by_players.add(self.station.game["id"])

    @action(number=NUMBER)
    def reopen_a_past_game(self, number):
        game = pick(self.station.get("/api/games")["games"], number)
        self.double_tap(f"/api/games/{game['id']}/open", {"token": self.station.game["token"]})

    @action(*EVERY_DECK)
    def restart(self):
        before = self.station.game
        self.station.pull_the_plug()
        self.station.settle()
        after = self.station.game
        assert (after["id"], after["outcome"], after["score"]) == (before["id"], before["outcome"], before["score"])
        assert asked_in(after) == asked_in(before) or self.may_ask_anew(after)

    def may_ask_anew(self, game):
        return False

    # Setting up

    @action()
    def open_and_leave_the_set_up_pages(self):
        before = self.station.everything()
        for path in ("/setup", "/new", "/mission", "/campaign", "/api/mission", "/api/wizard/inspection"):
            self.station.request(path)
        assert self.station.everything() == before

    @action(change=st.sampled_from(["nothing", "add a pond", "remove a unit", "rename a unit"]), name=NAMES)
    def save_in_set_up(self, change, name):
        page, before = self.station.get("/api/wizard"), self.station.screen
        form = page["form"]
        if change == "add a pond":
            form["terrain"].append(POND)
        elif change == "remove a unit" and len(form["units"]) > 2:
            del form["units"][1]
        elif change == "rename a unit":
            form["units"][0]["name"] = name
        self.double_tap("/api/wizard", {"form": form, "revision": page["revision"]})
        after = self.station.screen
        assert after["game"]["id"] == before["game"]["id"]
        assert all(terrain in after["layout"]["terrain"] for terrain in before["layout"]["terrain"])
        if before["game"]["log"]:
            assert after["layout"]["units"] == before["layout"]["units"] or not before["game"]["can_undo"]

    @action(name=NAMES)
    def save_the_layout(self, name):
        self.double_tap("/api/wizard/layouts", {"name": name, "replace": False})

    @action(name=NAMES, count=st.integers(1, 3))
    def save_an_army(self, name, count):
        units = self.station.get("/api/setup/form?table=example&game=free")["armies"][0]["units"][:count]
        self.double_tap("/api/armies", {"name": name, "game": "free", "units": units, "replace": False})

    @action(name=NAMES, number=NUMBER)
    def create_a_character(self, name, number):
        model = pick(self.station.get("/api/campaign")["models"], number)
        deed = {"do": "create", "text": name, "detail": model, "norm": TROOPER}
        self.double_tap("/api/campaign", {"deed": deed, "allow_twin": False})

    @action(part=NUMBER, field=NUMBER, slip=SLIPS)
    def slip_in_a_form(self, part, field, slip):
        """The station reads every refusal, so there is nothing more to check here."""
        form = self.station.get(f"/api/setup/form?table=example&game={self.game_name}")["form"]
        entry = pick([form["table"], form["camera"], *form["objectives"], *form["units"], *form["terrain"]], part)
        entry[pick(sorted(entry.keys() - {"was"}), field)] = slip
        self.station.request("/api/setup/muster", {"game": self.game_name, "table": "example", "form": form})
        self.station.request("/api/campaign", {"deed": {"do": "create", "text": "Wren", "norm": {"T": slip}}})

    # What must hold after every step

    @invariant()
    def nothing_has_gone_unasked(self):
        now = self.station.belongings()
        assert {name: now.get(name) for name in self.belongings} == self.belongings
        assert self.set_up_by_players <= {game["id"] for game in self.station.get("/api/games")["games"]}
        self.belongings = now

    @invariant()
    def every_objective_is_on_the_table(self):
        screen = self.station.screen
        shown = {objective["name"] for objective in screen["live"]["objectives"]}
        assert shown >= self.objectives.setdefault(screen["game"]["id"], shown)
        assert shown == {objective["name"] for objective in self.station.get("/api/table")["objectives"]}

    @invariant()
    def every_screen_agrees_with_the_result(self):
        if not (outcome := (game := self.station.game)["outcome"]):
            return
        result = outcome["reason"], game["score"]
        assert self.results.setdefault(game["id"], result) == result
        replay = self.station.get(f"/api/games/{game['id']}/replay")
        assert (replay["standing"], replay["frames"][-1]["score"]) == result
        assert self.station.belongings()["game", game["id"]] == outcome["reason"]
        assert self.station.get(f"/games/{game['id']}/log.json")["standing"] == outcome["reason"]
        assert outcome["reason"] in html.unescape(self.station.get(f"/games/{game['id']}/report.html"))
        if not game["has_rules"]:
            leaders = [side for side, score in game["score"].items() if score == max(game["score"].values())]
            assert outcome["winner"] == (leaders[0] if len(leaders) == 1 else None)


def asked_in(game):
    question = game["question"]
    return question and (question["type"], question["prompt"], [choice["key"] for choice in question["choices"]])
