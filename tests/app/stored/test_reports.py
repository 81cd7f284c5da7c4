import icepool
import pytest

from pi_app.session.record import Record
from pi_app.storage.games import LogEntry
from rules.play.chance.luck import luck_of
from rules.play.display.questions import Dice
from rules.play.engine.events import Event
from rules.play.engine.replay import Held, ReplayFrame
from rules.table.description import Table
from web.reports.story import turning_points, turns_of


def rolled(side, faces, **dice):
    return Event("", kind="roll", type="roll", side=side, dice=Dice(len(faces), **dice), faces=faces)


def test_luck_is_the_share_of_fair_games_that_go_worse():
    rolls = [
        rolled("red", (6, 5, 1), needs=4),
        rolled("red", (6, 3), needs=3, keep="worst"),
        rolled("red", (2, 3), needs=7, keep="sum"),
        rolled("red", (4,), needs=3, reroll_below=2),
        rolled("blue", (6, 6), needs=6),
    ]
    d6 = icepool.d6
    fair = 3 @ (d6 >= 4) + (icepool.lowest(d6, d6) >= 3) + (2 @ d6 >= 7) + (d6.reroll([1], depth=1) >= 3)
    luck = luck_of("red", rolls)
    assert (luck.tries, luck.made) == (6, 4)
    assert luck.expected == pytest.approx(float(fair.mean()))
    assert luck.luckier_than == pytest.approx(float(fair.probability("<", 4) + fair.probability(4) / 2))


def test_the_turning_points_leave_out_quiet_turns_and_what_was_undone():
    def still(holder, gone=()):
        score = {side: int(side == holder) for side in ("red", "blue")}
        return ReplayFrame("", "", score, {}, (Held("well", "the Well", 6, {}, holder),), gone)

    steps = [
        ("Turn 1.", still(None)),
        ("Turn 2.", still("red")),
        ("Turn 3.", still("red")),
        ("undone", still("red", ("Scouts",))),
        ("A hit.", still("blue", ("Tank",))),
    ]
    log = [
        LogEntry(step, Event(text, kind="stage" if "Turn" in text else "ruling", type="any"), text == "undone")
        for step, (text, _) in enumerate(steps)
    ]
    record = Record(1, "", "", "", Table((72, 48), ()), tuple(log), dict(enumerate(still for _, still in steps)))
    assert turning_points(record.table, turns_of(record)) == [
        ("Turn 1", "Red takes the lead, 1 to 0. Red takes the Well."),
        ("Turn 3", "Blue takes the lead, 1 to 0. Blue takes the Well from Red. Out of the battle: Tank."),
    ]


def test_a_turn_holds_its_phases_and_knows_the_steps_that_ended_it():
    said = [("Red.", "turn-began"), ("Red, Fight.", "phase-began"), ("Blue.", "turn-began"), ("A draw.", "game-ended")]
    log = tuple(
        LogEntry(step, Event(text, kind="end" if type_ == "game-ended" else "stage", type=type_))
        for step, (text, type_) in enumerate(said)
    )
    frames = dict.fromkeys(range(4), ReplayFrame("", "", {}, {}, (), ()))
    turns = turns_of(Record(1, "", "", "A draw.", Table((72, 48), ()), log, frames))
    assert [(turn.title, turn.endings, len(turn.events)) for turn in turns] == [("Red", [2], 1), ("Blue", [3], 1)]
