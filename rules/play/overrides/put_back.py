"""Matching the table with the places that an undone or a reopened game expects."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from rules.play.display.marks import Mark
from rules.play.display.questions import Choice, Question
from rules.play.engine.state import GameState, RulesState
from rules.play.engine.view import GameView
from rules.play.identity.kinds import looks_like
from rules.play.overrides.close_calls import Places
from rules.table.description import Pointer
from rules.table.matching import cheapest_pairing
from rules.table.positions import Place
from rules.table.words import listed

NEAR_ENOUGH = 0.4  # inches: how well a hand puts a model back, by eye, on a place shown on a screen


def is_at(place: Place | None, goal: Place | None) -> bool:
    return place.distance(goal) <= NEAR_ENOUGH if place and goal else place == goal


def unfilled(view: GameView[Any], goals: Places, within: float = NEAR_ENOUGH) -> dict[str, Place]:
    """The goals that nothing stands on, each with a piece to fill it. A unit's models on like bases may swap."""

    def kind(piece: str) -> object:
        return view.table.group_name(piece), view.table.pieces[piece].base

    places, spare, empty = view.places, list(goals), []
    for piece, goal in goals.items():
        there = (k for k in spare if k in places and kind(k) == kind(piece) and places[k].distance(goal) <= within)
        if filler := next(there, None):
            spare.remove(filler)
        else:
            empty.append((piece, goal))
    return {spare.pop([kind(each) for each in spare].index(kind(piece))): goal for piece, goal in empty}


def filled_outlines(view: GameView[Any], goals: Places, within: Mapping[str, float]) -> set[str]:
    """The models whose goals are filled, to within so many inches. Untagged look-alikes may fill each other's."""
    places, pieces = view.places, list(goals)

    def is_filled(goal_of: str) -> list[bool]:
        fillers = {goal_of, *(model.id for model in looks_like(view.table, goal_of))} & places.keys()
        return [each in fillers and places[each].distance(goals[goal_of]) <= within[goal_of] for each in pieces]

    fits = np.array([is_filled(piece) for piece in pieces], float).reshape(len(pieces), len(pieces))
    return {pieces[row] for row, column in enumerate(cheapest_pairing(-fits)) if fits[row, column]}


def expecting(state: GameState[RulesState]) -> GameState[RulesState]:
    """The state, set to wait until the pieces are back in their places. Only a game with a question open minds."""
    is_open = state.question and not state.outcome
    return replace(state, expected=state.places) if is_open and state.places else state


def astray(view: GameView[Any], expected: Places) -> list[str]:
    """The pieces that have come to rest somewhere else. Overrides are not the camera's to check."""
    spoken_for = view.state.overrides.spoken_for
    return [
        piece
        for piece, position in view.seen.items()
        if piece in expected
        and piece not in spoken_for
        and not isinstance(view.table.pieces[piece], Pointer)
        and position.still
        and not is_at(position.place, expected[piece])
    ]


def ask_to_put_back(view: GameView[Any], expected: Places, pieces: list[str]) -> Question:
    names = list(dict.fromkeys(view.table.group_name(piece) for piece in pieces))
    marks = [Mark("ghost", piece=piece, place=expected[piece], tone="warn") for piece in pieces]
    for piece in pieces:
        if place := view.seen[piece].place:
            marks.append(Mark("line", ((place.x, place.y), (expected[piece].x, expected[piece].y)), tone="warn"))
    return Question(
        "move",
        "The table has changed",
        detail=f"Put {listed(names) if len(names) <= 4 else 'the pieces'} back on the outlines, and the game goes on.",
        choices=(Choice("accept", "Leave them where they are"),),
        goals=tuple((piece, expected[piece]) for piece in pieces),
        marks=tuple(marks),
        type="put-back",
    )
