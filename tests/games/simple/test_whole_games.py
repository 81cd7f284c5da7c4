import random
from collections import Counter

import pytest

from pi_app.tables import TableSource
from rules.games.registry import GAMES
from rules.games.simple.options import OPTIONS
from rules.play.automatic import play_out
from rules.play.dice import seeded
from rules.play.match import Match
from rules.table.gaps import near_pairs

MATCH = Match(GAMES["simple"], TableSource.example("simple").table())


def options_for(seed):
    """Every other game has each option set at random."""
    pick = random.Random(seed).choice
    values = {"switch": (True, False), "length": ("4in", "18in")}
    return {field.name: pick(values.get(field.kind) or list(field.choices)) for field in OPTIONS if seed % 2}


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(n, marks=pytest.mark.full) for n in range(4, 200))])
def test_a_seeded_game_ends_and_breaks_no_invariant(seed):
    hits, removed, shots = Counter(), set(), Counter()
    for now, events in play_out(MATCH, options_for(seed), seeded(seed)):
        books, standing = now.books, list(now.board.standing.values())
        assert Counter(books.hits) >= hits
        assert set(now.play.word.removed) >= removed
        hits, removed = Counter(books.hits), set(now.play.word.removed)
        assert books.turn <= books.last_turn
        assert all(now.table.holds(*corner) for each in standing for corner in each.outline.round(2))
        assert len(set(books.shot)) == len(books.shot)
        assert len(set(books.fought)) == len(books.fought)
        assert not [event.text for event in events if event.kind in ("warning", "override")]
        assert all(event.rules for event in events)
        shots.update(event.side for event in events if "shoots" in event.text)
    models = [[model] for unit in now.board.units for model in now.board.models(unit)]
    assert all(i == j or not models[i][0].core.contains(models[j][0].core) for i, j in near_pairs(models, models, 0))
    held = Counter(control.held_by for control in MATCH.game.control(now))
    if not books.options.wipeout_wins:
        assert now.play.outcome.winner == (
            None if held["red"] == held["blue"] else max(("red", "blue"), key=lambda s: held[s])
        )
    assert events[-1].kind == "end"
    assert all(count <= 3 * 4 for count in shots.values())
