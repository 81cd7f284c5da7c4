"""The table report that `measure --json` prints and `/api/table` returns."""

from collections.abc import Sequence
from typing import Any

from rules.play.control import Control
from rules.table.board import Board
from rules.table.description import Piece
from rules.table.pairs import Survey

Json = dict[str, Any]


def table_report(frame: int, ms: float, settled: bool, survey: Survey, control: Sequence[Control]) -> Json:
    board = survey.board
    return {
        "frame": frame,
        "ms": round(ms, 2),
        "settled": settled,
        "pieces": [piece_report(board, piece) for piece in board.table.pieces.values()],
        "objectives": [objective_report(each) for each in control],
        "pairs": [
            {
                "from": pair.unit,
                "to": pair.enemy,
                "distance": round(pair.gap.value, 3),
                "error": round(pair.gap.error, 3),
                "can_see": pair.can_see,
            }
            for pair in survey.pairs
        ],
    }


def piece_report(board: Board, piece: Piece) -> Json:
    position = board.position(piece)
    place = position.place
    numbers = {key: round(getattr(place, key), 3) if place else None for key in ("x", "y", "z", "heading", "error")}
    return {"tag": piece.tag, **numbers, "state": position.state.value, "still": position.still, "id": piece.id}


def objective_report(control: Control) -> Json:
    return {
        "name": control.objective.name,
        "units": dict(control.counts),
        "held_by": control.held_by,
        "close_call": bool(control.unsure),
        "holder_in_doubt": control.in_doubt,
    }
