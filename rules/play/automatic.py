"""The automatic player. It answers the same questions as people do, and moves pieces as they would."""

from collections.abc import Iterator, Mapping
from typing import Any

from rules.play.commands import Command, Pick, Roll
from rules.play.dice import Shaker
from rules.play.events import Event
from rules.play.game import Game
from rules.play.match import Match
from rules.play.moment import Moment
from rules.play.questions import Question
from rules.table.errors import TablesightError
from rules.table.positions import Place, Position, Positions, State


def answer(question: Question) -> Command:
    return (
        Roll()
        if question.is_chance and not any(c.worth > 0 for c in question.legal)
        else Pick(max(question.legal, key=lambda choice: choice.worth).key)
    )


def handiwork(game: Game[Any], now: Moment[Any]) -> Mapping[str, Place | None]:
    """The pieces to move before answering, with `None` for those to lift or lay down."""
    question = now.play.question
    word, showing = now.play.word, {piece for piece, position in now.seen.items() if position.place}
    lifted: dict[str, Place | None] = {piece: None for piece in (*word.removed, *word.held) if piece in showing}
    lifted |= {k: given.place for k, given in word.given.items() if given.place and k in now.seen.keys() - showing}
    if not question or question.kind != "move":
        return lifted
    return {**lifted, **(dict(question.goals) or game.advise(now))}


def play_out(
    match: Match[Any], options: Mapping[str, object], shake: Shaker
) -> Iterator[tuple[Moment[Any], tuple[Event, ...]]]:
    """A whole game on an exactly known table, step by step."""
    places: dict[str, Place | None] = dict(match.game.lay_out(match.table))

    def seen() -> Positions:
        return {k: Position(State.SEEN, place) if (place := places.get(k)) else Position() for k in match.table.pieces}

    play, events = match.start(options)
    moved_for = None
    while True:
        yield (now := match.at(play, seen())), events
        if play.outcome:
            return
        if not ((question := play.question) and (question.legal or question.is_chance)):
            raise TablesightError(f"{match.game.title} has nothing to play on this table.")
        if moves := handiwork(match.game, now) if play.number != moved_for else {}:
            places, moved_for = places | dict(moves), play.number
            play, events = match.look(play, seen())
        else:
            play, events = match.obey(play, answer(question), seen(), shake)
