"""Every kind of correction, made while each kind of question is open. The saved games hold every task of every game."""

from dataclasses import replace

import pytest

from pi_app.session.game_session import GameSession
from pi_app.storage.database import FILE_NAME
from pi_app.storage.games import GameStore
from rules.play.automatic.player import answer
from rules.play.chance.dice import seeded
from rules.play.engine.commands import Overrule, PlaceByHand, Roll, SetCounter
from rules.table.positions import Position, standing_at
from tests.play.test_old_saves import EXPECTED, FIXTURES, opened


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with opened(FIXTURES / "every-task-1" / FILE_NAME, tmp_path_factory.mktemp("saves")) as database:
        yield GameStore(database)


def units_in_play(view):
    """The units that the open question or the next tasks are about."""
    text = f"{view.state.question.prompt} {view.state.question.about} {view.state.stack[-2:]}"
    return [unit for unit in view.table.units if unit.name in text or any(model.id in text for model in unit.models)][
        :2
    ]


def corrections(game, view):
    """Lists of commands, each of which is one correction that a player might make now."""
    counters, units = game.scene(view).counters, units_in_play(view)
    for unit in units:
        theirs = [counter for counter in counters if counter.unit == unit.name]
        removing = {"removed": 1, "dead": 1, "wounds": 0}
        yield [SetCounter(c.key, removing[kind]) for c in theirs if (kind := c.key.partition(":")[0]) in removing]
        yield [PlaceByHand(model.id, None) for model in unit.models]
        yield [PlaceByHand(unit.models[0].id, (2.5, 2.5))]
    names = (None, *(unit.name for unit in units))
    for counter in {(c.unit, c.key.partition(":")[0]): c for c in counters if c.unit in names}.values():
        for value in {counter.least, counter.most} - {counter.value}:
            yield [SetCounter(counter.key, value)]
    for call in (*view.state.question.calls[:3], *game.calls(view)[:3]):
        yield [Overrule(call.key, not view.finds(call).measured)]


def by_real_dice(question):
    """An answer after which no roll runs on, so that the later rolls of an action are corrected too."""
    return Roll((5,) * question.dice.count) if question.dice else answer(question)


def assert_asks_only_of_the_living(view, commands):
    question, removed = view.state.question, set(view.state.overrides.removed)
    gone = [unit.name for unit in view.table.units if view.is_removed(unit)]
    assert not (question.about and removed.issuperset(question.about)), (commands, question.prompt)
    assert not [name for name in gone if name in question.prompt], (commands, question.prompt)
    assert not [c for c in question.legal if c.unit in gone or c.piece in removed], (commands, question.prompt)


@pytest.mark.parametrize(
    "answered", [pytest.param(0, marks=pytest.mark.slow), *(pytest.param(n, marks=pytest.mark.full) for n in (1, 2))]
)
@pytest.mark.parametrize("saved", [pytest.param(each, id=f"{each['id']}-{each['game']}") for each in EXPECTED["games"]])
def test_a_corrected_game_goes_on_and_asks_nothing_of_the_fallen(store, saved, answered):
    session = GameSession.resume(store, saved["id"])
    match, dice = session.match, seeded(1)
    seen = dict.fromkeys(match.table.pieces, Position()) | standing_at(session.state.places)
    start, _ = match.observe(replace(session.state, real_dice=match.table.sides, expected=None), seen)
    for _ in range(answered):
        if start.question:
            start, _ = match.apply(start, by_real_dice(start.question), seen, dice)
    for commands in corrections(match.game, match.view(start, seen)) if start.question else ():
        state = start
        for command in commands:
            if not state.outcome:
                state, _ = match.apply(state, command, seen, dice)
        for _ in range(2):
            if not state.outcome:
                assert_asks_only_of_the_living(match.view(state, seen), commands)
                state, _ = match.apply(state, answer(state.question), seen, dice)
