"""Games stored by each version open as they were left, and can be played to their ends."""

import json
import re
import shutil
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from pi_app.session.game_session import GameSession
from pi_app.storage.database import FILE_NAME, Database
from pi_app.storage.games import GameStore
from rules.games.registry import GAMES
from rules.play.automatic.player import answer, pieces_to_move
from rules.play.chance.dice import seeded
from rules.play.engine.commands import Pick
from rules.play.engine.migrations import VERSION, migrated
from rules.play.engine.saving import dump_state, load_state
from rules.table.positions import Position, standing_at

FIXTURES = Path(__file__).parent.parent / "fixtures"
EXPECTED = json.loads((FIXTURES / "every-task-1" / "expected.json").read_text("utf-8"))
QUICK = {3, 8, 33, 66}
# Version 1's prompts that are now put in other words.
REWORDED = {
    r" shoots at whom\?|: on whom\?": ": pick a target",
    r" charges whom\?": ": charge which unit?",
    r" concentrates on whom\?": ": pick a unit to fire at",
    r" fires its (.+) at whom\?": r": pick a target for the \1",
    r"pile in, and fight whom\?": "pile in and pick a target",
    r"for the initiative": "for initiative",
    r" adds to its move": ": roll the extra move",
    r" tests, having lost (\d+)": r": battleshock test, \1 lost",
    r" tests its resolve, needing": ": resolve test on",
    r" tests its morale, needing more than": " tests morale, needing over",
    r" saves against (\d+ hits?), needing": r": save \1 on",
    r"( shoots .+), needing": r"\1: hit on",
    r" deals (.+) for each": r": roll \1 damage each",
    r"assault, if you wish": "any assaults?",
    r"tries the armour": "tests the armour",
}


def in_todays_words(question):
    for old, new in REWORDED.items() if question else ():
        question = question | {"prompt": re.sub(old, new, question["prompt"])}
    return question


def opened(fixture, folder):
    shutil.copy(fixture, folder / FILE_NAME)
    return closing(Database(folder))


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    with opened(FIXTURES / "every-task-1" / FILE_NAME, tmp_path_factory.mktemp("saves")) as database:
        yield database


def stored_states(database, game):
    """A game's states as they are on disk, the latest last."""
    with database.transaction() as sql:
        rows = sql.execute("SELECT state FROM steps WHERE game = ? ORDER BY step", (game,))
        return [zlib.decompress(state).decode() for (state,) in rows]


def summary(question):
    if not question:
        return None
    choices = [choice.key for choice in question.choices]
    return {"kind": question.kind, "prompt": question.prompt, "side": question.side, "choices": choices}


def play_to_end(match, state):
    """Go on as the automatic player would, except that free play is ended at the first chance."""
    places, moved_for, dice_source = dict(state.places or match.game.lay_out(match.table)), None, seeded(1)

    def seen():
        standing = standing_at({piece: place for piece, place in places.items() if place})
        return dict.fromkeys(match.table.pieces, Position()) | standing

    state, _ = match.observe(state, seen())
    for _ in range(5000):
        if state.outcome:
            break
        if state.number != moved_for and (moves := pieces_to_move(match.game, match.view(state, seen()))):
            places, moved_for = places | moves, state.number
            state, _ = match.observe(state, seen())
        else:
            command = Pick("finish") if state.question.type == "take-turn" else answer(state.question)
            state, _ = match.apply(state, command, seen(), dice_source)
    return state


def each_game(*marks):
    return [
        pytest.param(saved, id=f"{saved['id']}-{saved['game']}", marks=() if saved["id"] in QUICK else marks)
        for saved in EXPECTED["games"]
    ]


def test_the_version_1_games_hold_every_released_kind_of_task(database):
    found = {name: set() for name in EXPECTED["tasks"]}
    for saved in EXPECTED["games"]:
        state = json.loads(stored_states(database, saved["id"])[-1])
        assert state["version"] == 1
        found[saved["game"]] |= {name for holder in (state, *state["checkpoints"]) for name, _ in holder["stack"]}
    assert found == {name: set(tasks) for name, tasks in EXPECTED["tasks"].items()}
    assert sum(map(len, found.values())) == 122


def test_the_migration_leaves_no_field_to_be_dropped_or_guessed(database):
    for saved in EXPECTED["games"]:
        for text in stored_states(database, saved["id"]):
            again = json.loads(dump_state(load_state(GAMES[saved["game"]], text)))
            assert again == migrated(saved["game"], json.loads(text)) | {"version": VERSION}, saved["id"]


def test_version_1_events_are_given_types(database):
    events = [entry.event for saved in EXPECTED["games"] for entry in GameStore(database).log(saved["id"])]
    assert all(event.type for event in events)
    assert {event.type for event in events if event.kind == "end"} == {"game-ended"}
    rolls = [event for event in events if event.type == "roll"]
    assert rolls
    assert all(event.data["what"] and event.text.startswith(event.data["what"]) for event in rolls)


@pytest.mark.parametrize("saved", each_game())
def test_a_version_1_game_opens_at_the_same_question(database, saved):
    session = GameSession.resume(GameStore(database), saved["id"])
    match, state = session.match, session.state
    stage = match.game.stage(state.rules_state, match.table)
    assert (summary(state.question), stage) == (saved["question"], saved["stage"])
    asked = match.observe(state, standing_at(state.places))[0].question
    assert summary(asked) == in_todays_words(saved["after_look"])
    if asked and saved["question"] == saved["after_look"]:
        assert state.question.type == asked.type


@pytest.mark.parametrize("saved", each_game(pytest.mark.full))
def test_a_version_1_game_can_be_played_to_its_end(database, saved):
    session = GameSession.resume(GameStore(database), saved["id"])
    assert play_to_end(session.match, session.state).outcome


@pytest.mark.parametrize(
    ("game", "name", "question_type"),
    [
        (1, "free", "take-turn"),
        (2, "simple", "choose-shooter"),
        pytest.param(3, "ancients", "movement", marks=pytest.mark.slow),
        pytest.param(4, "skirmish", "fire", marks=pytest.mark.slow),
        pytest.param(5, "crossover", "declare", marks=pytest.mark.slow),
    ],
)
def test_a_version_2_game_opens_at_the_same_question_and_plays_to_its_end(tmp_path, game, name, question_type):
    with opened(FIXTURES / "games-2.sqlite3", tmp_path) as database:
        assert json.loads(stored_states(database, game)[-1])["version"] == 2
        session = GameSession.resume(GameStore(database), game)
    assert (session.match.game.name, session.state.question.type) == (name, question_type)
    assert play_to_end(session.match, session.state).outcome
