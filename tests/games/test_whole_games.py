"""The automatic player against itself, with every other game's options set at random."""

import itertools
import random
from collections import Counter

import pytest

from pi_app.tables.source import TableSource
from rules.games.registry import GAMES
from rules.play.automatic.player import play_out
from rules.play.chance.cards import JOKER
from rules.play.chance.dice import seeded
from rules.play.engine.match import Match
from rules.play.paths import footprint

COUNTS = {"simple": 200, "ancients": 200, "skirmish": 200, "crossover": 100}
BATCH = 50
# What the long run must meet, in every batch.
MET = {
    "crossover": [
        "Smite",
        "Arcane Bolt",
        "dispelled",
        "Perils",
        "Overwatch",
        " charges ",
        "piles in",
        " fights ",
        "flee from",
    ],
    "simple": ["assaults", "has fallen back", "is removed"],
    "ancients": [
        *(f"Event {n} " for n in range(2, 13)),
        "charges",
        "flank of",
        "shoots",
        "arrives as",
        "hero",
        "is killed",
    ],
    "skirmish": [
        " moves ",
        " runs ",
        "fires at",
        "aimed shot",
        "concentrates",
        "reloads",
        " fights ",
        "armour",
        "Medic,",
        "withdraws",
    ],
}


def simple(before, view, events):
    rules_state = view.rules_state
    assert Counter(rules_state.hits) >= Counter(before.rules_state.hits)
    assert rules_state.turn <= rules_state.last_turn
    assert (len(set(rules_state.shot)), len(set(rules_state.fought))) == (
        len(rules_state.shot),
        len(rules_state.fought),
    )
    if view.state.outcome and not rules_state.options.wipeout_wins:
        held = Counter(control.held_by for control in GAMES["simple"].control(view))
        assert view.state.outcome.winner == (
            None if held["red"] == held["blue"] else "red" if held["red"] > held["blue"] else "blue"
        )


def ancients(before, view, events):
    assert view.rules_state.turn <= 15
    assert all(0 <= hits <= 15 for hits in view.rules_state.hits.values())
    assert set(view.rules_state.generals) <= set(before.rules_state.generals) or not before.rules_state.turn


def skirmish(before, view, events):
    for out in view.state.cards_out.values():
        assert all(count <= (2 if card == JOKER else 1) for card, count in Counter(out).items())
    assert all(0 <= points <= 13 for points in view.rules_state.points.values())
    assert set(view.state.overrides.held).isdisjoint(view.state.overrides.removed)
    assert not (view.state.question and view.state.question.warnings)


def crossover(before, view, events):
    turn = view.rules_state.this_turn
    assert set(view.state.overrides.removed) >= set(before.state.overrides.removed)
    assert all(0 <= lost < view.table.pieces[model].profile["wounds"] for model, lost in view.rules_state.lost.items())
    assert all(len(set(done)) == len(done) for done in (turn.shot, turn.fought, turn.cast))
    assert not (set(turn.charged) & {*turn.fell_back, *turn.advances})
    assert view.rules_state.round <= 5


def options_for(game, seed):
    pick, values = random.Random(seed).choice, {"switch": (True, False), "length": ("4in", "18in")}
    fields = [field for field in GAMES[game].options if field.kind not in ("text", "count") and seed % 2]
    return {field.name: pick(values.get(field.kind) or list(field.choices)) for field in fields}


def played(game, seed):
    """Play a game, checking every step, and return its log."""
    log, before = [], None
    for view, events in play_out(
        Match(GAMES[game], TableSource.example(game).table()), options_for(game, seed), seeded(seed)
    ):
        assert not [event.text for event in events if event.kind in ("warning", "override") or not event.rules], seed
        assert not [event.text for event in events if not event.type], seed
        assert view.state.outcome or view.state.question.type, seed
        if before and view.places != before.places:
            shapes = [footprint(model).buffer(-0.03) for unit in view.board.units for model in view.board.models(unit)]
            assert all(view.table.holds(*corner) for shape in shapes for corner in shape.exterior.coords), seed
            assert not any(a.intersects(b) for a, b in itertools.combinations(shapes, 2)), seed
        assert before or not view.missing()
        globals()[game](before or view, view, events)
        log, before = [*log, *(event.text for event in events)], view
    assert events[-1].kind == "end"
    return " ".join(log)


@pytest.mark.parametrize(("game", "seed"), [("simple", 0), *((game, 1) for game in COUNTS)])
def test_a_seeded_game_ends_and_breaks_no_invariant(game, seed):
    assert played(game, seed)


@pytest.mark.full
@pytest.mark.parametrize(
    ("game", "first"), [(game, first) for game, count in COUNTS.items() for first in range(0, count, BATCH)]
)
def test_many_do_and_between_them_meet_every_action(game, first):
    log = " ".join(played(game, seed) for seed in range(first, first + BATCH))
    assert [words for words in MET[game] if words not in log] == []
