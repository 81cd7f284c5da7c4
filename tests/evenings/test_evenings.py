"""Whole evenings at a station lose nothing, and every screen agrees on the score."""

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from rules.games.registry import GAMES
from tests.evenings.club_evening import RULE_SETS, ClubEvening
from tests.evenings.evening import ACTIONS, CLUB_ACTIONS, UNTAGGED_ACTIONS, Evening
from tests.evenings.untagged_evening import UntaggedEvening


def spend_evenings(game, first_seed, evenings, steps, kind=Evening):
    # A failure prints its story. Shrinking it would start hundreds of servers.
    few = settings(
        max_examples=evenings + 1,  # the first is always the empty evening
        stateful_step_count=steps,
        phases=[Phase.generate],
        derandomize=False,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(f"{game} {first_seed}")(lambda: kind(game)), settings=few)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_few_evenings_lose_nothing_and_agree_on_the_score(game):
    spend_evenings(game, first_seed=0, evenings=1, steps=len(ACTIONS))


@pytest.mark.full
@pytest.mark.parametrize("first_seed", range(1, 5))
@pytest.mark.parametrize("game", GAMES)
def test_many_evenings_lose_nothing_and_agree_on_the_score(game, first_seed):
    spend_evenings(game, first_seed, evenings=3, steps=2 * len(ACTIONS))


@pytest.mark.slow
def test_an_evening_with_no_tags_loses_nothing_and_can_answer_every_question():
    spend_evenings("simple", first_seed=0, evenings=1, steps=len(UNTAGGED_ACTIONS), kind=UntaggedEvening)


@pytest.mark.full
def test_longer_evenings_with_no_tags_do_too():
    spend_evenings("simple", first_seed=1, evenings=1, steps=2 * len(UNTAGGED_ACTIONS), kind=UntaggedEvening)


@pytest.mark.slow
@pytest.mark.parametrize("rule_set", RULE_SETS)
def test_an_evening_under_each_rule_set_keeps_a_true_score_sheet(rule_set):
    spend_evenings(rule_set, first_seed=0, evenings=1, steps=len(CLUB_ACTIONS), kind=ClubEvening)


@pytest.mark.full
@pytest.mark.parametrize("rule_set", RULE_SETS)
def test_longer_evenings_under_each_rule_set_do_too(rule_set):
    spend_evenings(rule_set, first_seed=1, evenings=2, steps=3 * len(CLUB_ACTIONS), kind=ClubEvening)
