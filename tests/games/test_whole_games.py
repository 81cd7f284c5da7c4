"""The automatic player against itself, with every other game's options set at random."""

import itertools
import random
from collections import Counter

import pytest

from pi_app.tables import TableSource
from rules.games.registry import GAMES
from rules.play.automatic import play_out
from rules.play.cards import JOKER
from rules.play.dice import seeded
from rules.play.match import Match
from rules.play.routes import footprint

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


def simple(before, now, events):
    books = now.books
    assert Counter(books.hits) >= Counter(before.books.hits)
    assert books.turn <= books.last_turn
    assert (len(set(books.shot)), len(set(books.fought))) == (len(books.shot), len(books.fought))
    if now.play.outcome and not books.options.wipeout_wins:
        held = Counter(control.held_by for control in GAMES["simple"].control(now))
        assert now.play.outcome.winner == (
            None if held["red"] == held["blue"] else "red" if held["red"] > held["blue"] else "blue"
        )


def ancients(before, now, events):
    assert now.books.turn <= 15
    assert all(0 <= hits <= 15 for hits in now.books.hits.values())
    assert set(now.books.generals) <= set(before.books.generals) or not before.books.turn


def skirmish(before, now, events):
    for out in now.play.cards_out.values():
        assert all(count <= (2 if card == JOKER else 1) for card, count in Counter(out).items())
    assert all(0 <= points <= 13 for points in now.books.points.values())
    assert set(now.play.word.held).isdisjoint(now.play.word.removed)
    assert not (now.play.question and now.play.question.warnings)


def crossover(before, now, events):
    deeds = now.books.deeds
    assert set(now.play.word.removed) >= set(before.play.word.removed)
    assert all(0 <= lost < now.table.pieces[model].profile["wounds"] for model, lost in now.books.lost.items())
    assert all(len(set(done)) == len(done) for done in (deeds.shot, deeds.fought, deeds.cast))
    assert not (set(deeds.charged) & {*deeds.fell_back, *deeds.advances})
    assert now.books.round <= 5


def options_for(game, seed):
    pick, values = random.Random(seed).choice, {"switch": (True, False), "length": ("4in", "18in")}
    fields = [field for field in GAMES[game].options if field.kind not in ("text", "count") and seed % 2]
    return {field.name: pick(values.get(field.kind) or list(field.choices)) for field in fields}


def played(game, seed):
    """Its log, once every step has been checked."""
    log, before = [], None
    for now, events in play_out(
        Match(GAMES[game], TableSource.example(game).table()), options_for(game, seed), seeded(seed)
    ):
        assert not [event.text for event in events if event.kind in ("warning", "override") or not event.rules], seed
        if before and now.places != before.places:
            shapes = [footprint(model).buffer(-0.03) for unit in now.board.units for model in now.board.models(unit)]
            assert all(now.table.holds(*corner) for shape in shapes for corner in shape.exterior.coords), seed
            assert not any(a.intersects(b) for a, b in itertools.combinations(shapes, 2)), seed
        assert before or not now.missing()
        globals()[game](before or now, now, events)
        log, before = [*log, *(event.text for event in events)], now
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
