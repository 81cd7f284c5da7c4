"""In each state of each game, a button's label says what a press does."""

import re
from dataclasses import replace
from itertools import islice

import pytest

from pi_app.hardware.button_effects import Cursor, chosen_item, effects
from pi_app.hardware.button_items import Rolling, StationAction, TypedSoFar
from pi_app.hardware.button_menu import menu
from pi_app.session.snapshot import AppSnapshot
from pi_app.storage.games import Setup
from pi_app.tables.source import TableSource
from rules.campaign.records import Options
from rules.games.registry import GAMES
from rules.play.automatic.player import play_out
from rules.play.chance.dice import seeded
from rules.play.display.questions import Dice, Question
from rules.play.engine.commands import ChooseDice, Pick, Roll
from rules.play.engine.match import Match
from tests.support.pins import wired_demo
from tests.support.players import settle
from vision.live import CameraSnapshot
from vision.tracker import Tracked


def sorts_of_state(match, options):
    """A state of each sort that comes up in a whole game, or by another choice on the way, with what is seen."""
    met = set()
    for view, _ in islice(play_out(match, options, seeded(3)), 2000):
        waiting = [match.observe(view.state, view.seen)[0]]
        while waiting:
            question = (state := waiting.pop()).question
            sort = question and (question.type, question.kind, question.dice, question.draw, len(question.legal) > 1)
            if sort not in met:
                met.add(sort)
                yield state, view.seen
                for choice in question.legal if question else ():
                    waiting.append(match.apply(state, Pick(choice.key), view.seen, seeded(1))[0])


def snapshots(game, options):
    """Those states, each roll with the app's dice and with real ones."""
    source = TableSource.example(game)
    match = Match(GAMES[game], source.table())
    for state, seen in sorts_of_state(match, options):
        for real_dice in ((), match.table.sides) if state.question and state.question.is_chance else ((),):
            yield AppSnapshot(
                game_id=1,
                setup=Setup(source),
                match=match,
                state=replace(state, real_dice=real_dice),
                camera_snapshot=CameraSnapshot(match.table, tracked=Tracked(seen)),
                log=(),
                undo_to=None,
                trouble="",
                characters=(),
                campaign_options=Options(),
                settled_characters=frozenset(),
                fate_offers=(),
                epoch=0.0,
                ended=None,
            )


def bar(snapshot, cursor):
    """The menu, the chosen item and the buttons' effects, with the cursor here."""
    state = snapshot.state
    items = menu(snapshot, cursor.typed, takes_turns=False)
    chosen = chosen_item(items, cursor, has_default=True)
    always_real = bool(state.question and state.question.side in state.real_dice)
    return items, chosen, effects(items, chosen, cursor, state.question, always_real)


def check_command(snapshot, label, command):
    """The game takes the command, and it is the one that the label names."""
    question = snapshot.state.question
    after, events = snapshot.match.apply(snapshot.state, command, snapshot.view.seen, seeded(1))
    if isinstance(command, Pick):
        assert label == next(choice.label for choice in question.legal if choice.key == command.key)
    elif isinstance(command, ChooseDice):
        assert (label, after.camera_dice) == ("The camera reads my dice", (question.side,))
    elif command == Roll():
        assert re.fullmatch("(let the app )?" + ("draw" if question.draw else "roll"), label.lower())
    elif isinstance(command, Roll):
        roll = next(event for event in events if event.kind == "roll")
        entered = roll.tally if roll.tally is not None else (roll.cards or roll.faces)[-1]
        assert re.fullmatch(rf"{entered}( of \d+ made it)?|(.* shows|They total) {entered}", label)


def check_handful(snapshot, step):
    """The first choice at each step leads to a roll that is as their labels said, and Back leaves at any step."""
    labels = []
    while isinstance(step, Cursor):
        buttons = bar(snapshot, step)[2]
        assert (buttons["back"].label, buttons["back"].does) == ("No roll", Cursor())
        labels.append(buttons["confirm"].label)
        step = buttons["confirm"].does
    roll = snapshot.match.apply(snapshot.state, step, snapshot.view.seen, seeded(1))[1][-1]
    side = snapshot.view.table.side_name(roll.side)
    assert labels == [f"{len(roll.faces)} dice", f"On {roll.dice.needs}+", f"{side} rolls", "The app rolls them"]


def check_buttons(snapshot, cursor):
    """Check each button with the cursor on each item, and then with the last item that enters a die or a card."""
    items, deeper = bar(snapshot, cursor)[0], None
    assert len({item.key for item in items}) == len({item.label for item in items}) == len(items)
    for item in items:
        here = replace(cursor, key=item.key)
        buttons = bar(snapshot, here)[2]
        confirm, onward, back = buttons["confirm"], buttons.get("next"), buttons.get("back")
        if isinstance(item.action, Rolling):
            check_handful(snapshot, confirm.does)
        elif isinstance(confirm.does, Cursor):
            entered, _, then = bar(snapshot, deeper := confirm.does)
            assert entered[0].key.startswith(("face:", "tally:", "ten:", "suit:", "card:"))
            assert bar(snapshot, then["back"].does)[0] == items
            assert then["back"].label.startswith("No real" if item.key == "real" else "Take it back")
        elif not isinstance(confirm.does, StationAction):
            check_command(snapshot, confirm.label, confirm.does)
        assert bool(onward) == (len(items) > 1)
        if onward:
            assert bar(snapshot, onward.does)[1].label == onward.label
        if back and back.label == "Previous":
            assert bar(snapshot, back.does)[2]["next"].label == item.label
        elif back and isinstance(back.does, Cursor):
            assert bar(snapshot, back.does)[0] != items
        elif back:
            check_command(snapshot, back.label, back.does)
    if deeper:
        check_buttons(snapshot, deeper)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "options"), [*((game, {}) for game in GAMES), ("simple", {"guided": True})])
def test_every_label_says_what_the_press_does(game, options):
    checked = [check_buttons(snapshot, Cursor()) for snapshot in snapshots(game, options)]
    assert len(checked) > 3


@pytest.mark.parametrize("dice", [Dice(30, 3), Dice(31, 3), Dice(200, 3), Dice(40, keep="sum")])
def test_every_tally_of_many_dice_can_be_entered_from_a_short_menu(dice):
    snapshot = next(snapshots("crossover", {}))
    snapshot = replace(snapshot, state=replace(snapshot.state, question=Question("roll", "Hits", "red", dice=dice)))

    def tallies(typed):
        items = menu(snapshot, typed, takes_turns=False)
        assert len(items) <= 33
        for action in (item.action for item in items if item.key not in ("roll", "camera")):
            yield from tallies(action) if isinstance(action, TypedSoFar) else [action.tally]

    assert sorted(tallies(TypedSoFar())) == list(dice.tallies)


def press(demo, button):
    demo.ask("/api/press", {"token": demo.game["token"], "button": button})
    return demo.buttons["back"], demo.buttons["confirm"], demo.buttons["next"]


@pytest.mark.slow
def test_back_leaves_real_dice_only_where_that_changes_something():
    with wired_demo("simple") as demo:
        settle(demo)
        demo.tell("set-counter", key="hits:Red Rifles", value=3)
        demo.give("pick:start")
        press(demo, "next")
        assert press(demo, "confirm") == ("No real dice", "The die shows 1", "The die shows 2")
        assert press(demo, "back") == ("Previous", "Roll", "Use real dice")
        demo.tell("roll", faces=[6])
        demo.tell("roll", faces=[1])
        assert press(demo, "confirm")[:2] == ("Take it back", "Die 2 of 2 shows 1")
        assert press(demo, "back")[:2] == ("Previous", "Die 1 of 2 shows 1")
        assert press(demo, "back")[1] == "Let the app roll"


@pytest.mark.slow
def test_after_the_end_confirm_offers_nothing_until_next_has_chosen_another_game():
    with wired_demo("simple") as demo:
        demo.ask("/api/games", {"game": "simple", "options": {"turns": "four_total", "close_calls": "favour"}})
        settle(demo)
        demo.tell("pick", key="start")
        demo.tell("roll")
        while not demo.game["outcome"]:
            demo.tell("pick", key="done")
        game = demo.game["id"]
        assert (press(demo, "confirm")[1:], demo.game["id"]) == (("", "Play again"), game)
        assert press(demo, "next") == ("", "Play again", "")
        press(demo, "confirm")
        assert (demo.game["id"], demo.game["outcome"]) == (game + 1, None)
