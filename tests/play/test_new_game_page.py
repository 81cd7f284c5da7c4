"""The game that docs/new-game.md builds, run from the page's own code."""

import importlib
import re
from pathlib import Path

import pytest

import rules.games
from pi_app.tables.source import TableSource
from rules.games.registry import GAMES, SCHEMAS
from rules.play.automatic.player import play_out
from rules.play.chance.dice import seeded
from rules.play.engine.match import Match
from rules.play.engine.saving import dump_state, load_state
from rules.table.fields import Schema
from tests.support.battles import Battle
from tests.support.tables import Layout

PAGE = Path(__file__).parents[2] / "docs" / "new-game.md"


def code(language):
    return "\n\n".join(re.findall(rf"^```{language}\n(.*?)^```", PAGE.read_text("utf-8"), re.DOTALL | re.MULTILINE))


@pytest.fixture(scope="module")
def hill(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games") / "hill"
    folder.mkdir()
    for name, text in {"__init__.py": "", "game.py": code("python"), "example.toml": code("toml")}.items():
        (folder / name).write_text(text, "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rules.games, "__path__", [*rules.games.__path__, str(folder.parent)])
        game = importlib.import_module("rules.games.hill.game").Hill()
        patch.setitem(GAMES, game.name, game)
        patch.setitem(SCHEMAS, game.name, Schema(game.profile, game.lists))
        yield game


def test_the_app_plays_it_to_its_end_and_can_store_every_step(hill):
    log = []
    for view, events in play_out(Match(hill, TableSource.example("hill").table()), {"rounds": 3}, seeded(1)):
        assert load_state(hill, dump_state(view.state)) == view.state
        log += [event.type for event in events]
    assert "unit-moved" in log
    assert "illegal-move" not in log
    assert log[-1] == "game-ended"


def test_a_long_move_draws_a_warning_and_the_side_on_the_hill_wins(hill):
    layout = Layout().unit("A", "red", (24, 16)).unit("B", "blue", (24, 40)).objective("Hill", 24, 24)
    battle = Battle(layout, "hill", rounds=1).pick("start").roll(6, 1)
    battle.move("A", (24, 21.5)).pick("done").move("B", (24, 32)).pick("done")
    moves = [(event.type, event.data["distance"]) for event in battle.events if "distance" in event.data]
    assert moves == [("unit-moved", 5.5), ("illegal-move", 8)]
    assert battle.state.outcome.winner == "red"
