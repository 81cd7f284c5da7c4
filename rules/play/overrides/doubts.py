"""Pieces that count where they last stood, although the camera finds neither them nor anything over them."""

from dataclasses import dataclass
from typing import Any

from rules.play.display.marks import Mark
from rules.play.display.questions import Choice, Question
from rules.play.engine.memory import model_over
from rules.play.engine.state import Task
from rules.play.engine.step import Step
from rules.play.engine.view import GameView
from rules.play.overrides.pieces import HandPlacement
from rules.table.board import Standing
from rules.table.description import Model, Objective
from rules.table.gaps import gap
from rules.table.positions import Place


def in_doubt(view: GameView[Any]) -> list[Standing]:
    """The pieces whose places only the game's memory vouches for."""
    spoken_for, board = view.state.overrides.spoken_for, view.board
    pieces = [board.standing[piece] for piece in view.remembered if piece not in spoken_for]
    return [each for each in pieces if not model_over(each, view.table, board.positions)]


def never_found(view: GameView[Any]) -> list[Standing]:
    """The missing objectives, each where its mission puts it."""
    return [
        Standing(piece, Place(*piece.goes_at, view.table.ground_at(*piece.goes_at)))
        for piece in view.missing()
        if isinstance(piece, Objective) and piece.goes_at
    ]


@dataclass(frozen=True)
class SettleDoubts(Task, tag="settle-doubts"):
    """Asks before a score about each objective in doubt, and each model in doubt that is in `reach` of one."""

    reach: float
    rule: str

    def _next(self, view: GameView[Any]) -> Standing | None:
        markers = [view.board.standing[each.id] for each in view.table.objectives if each.id in view.board.standing]
        zones = [zone.shape for zone in view.table.areas if zone.use == "held"]

        def could_count(each: Standing) -> bool:
            if not isinstance(each.piece, Model):
                return isinstance(each.piece, Objective)
            near_marker = bool(markers) and gap([each], markers).within(self.reach).possibly
            return near_marker or any(zone.distance(each.core) <= each.radius for zone in zones)

        return next(filter(could_count, (*never_found(view), *in_doubt(view))), None)

    def run(self, step: Step[Any]) -> Question | None:
        step.wait_for(step.table.pieces)
        if not (doubtful := self._next(step)):
            return None
        piece = doubtful.piece
        return Question(
            "pick",
            f"Is {piece.name} on its outline?",
            detail="The camera cannot find it. If it is somewhere else, uncover it or place it in Fix.",
            rules=(self.rule,),
            choices=(Choice("there", "Yes, it is there"), Choice("gone", "No, it is off the table")),
            marks=(Mark("ghost", piece=piece.id, place=doubtful.place, tone="warn"),),
        )

    def picked(self, step: Step[Any], key: str) -> None:
        if doubtful := self._next(step):
            piece, is_there = doubtful.piece, key == "there"
            given = HandPlacement(doubtful.place if is_there else None)
            step.override(given={**step.state.overrides.given, piece.id: given})
            step.log(
                f"The players say that {piece.name} is {'in its place' if is_there else 'off the table'}.",
                self.rule,
                kind="override",
                type="doubt-settled",
                piece=piece.id,
                on_table=is_there,
            )
        step.push(self)
