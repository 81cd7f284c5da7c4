"""A side's name keeps the letter case that was typed, in every sentence of every game."""

import re

import pytest

from pi_app.tables.source import TableSource
from rules.games.registry import GAMES
from tests.support.server import Server, run

LEGION = "McDonald's XIV Legion of Foot"


def with_the_legion(game):
    return TableSource.example(game).text.replace('side = "red"', f'side = "{LEGION}"')


def spellings(text):
    """Each way that the name is written for players. Its key, all in lower case, is for programs."""
    return set(re.findall(LEGION, text, re.IGNORECASE)) - {LEGION.lower()}


def test_a_side_s_key_is_in_lower_case_and_its_name_as_typed():
    table = TableSource(with_the_legion("free"), "a file").table()
    assert [(side, table.side_name(side)) for side in table.sides] == [(LEGION.lower(), LEGION), ("blue", "Blue")]


@pytest.mark.slow
@pytest.mark.parametrize("game", [name for name, game in GAMES.items() if game.has_rules])
def test_a_whole_game_s_log_spells_it_as_typed(game, tmp_path):
    (table := tmp_path / "table.toml").write_text(with_the_legion(game))
    assert spellings(run("autoplay", "--table", table, "--seed", 1).stdout) == {LEGION}


@pytest.mark.slow
def test_the_screen_the_past_games_and_the_report_spell_it_as_typed():
    with Server("demo", "--pins", "none") as demo:
        form = demo.ask("/api/setup/form?game=free&table=example")["form"]
        form["units"] = [unit | {"side": LEGION} if unit["side"] == "red" else unit for unit in form["units"]]
        demo.ask("/api/games", {"game": "free", "table": "example", "form": form})
        demo.tell("pick", key=f"first:{LEGION.lower()}")
        for path in ("/api/screen", "/api/games", f"/games/{demo.game['id']}/report.html"):
            assert spellings(demo.open(path).read().decode().replace("&#39;", "'")) == {LEGION}, path
