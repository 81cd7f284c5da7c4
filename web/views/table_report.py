"""The table report that `measure --json` prints and `/api/table` returns."""

from collections.abc import Sequence
from typing import Any

from rules.play.control import Control
from rules.table.board import Board
from rules.table.description import Piece, Prop
from rules.table.gaps import gap
from rules.table.pairs import Survey

Json = dict[str, Any]


def table_report(frame: int, ms: float, settled: bool, survey: Survey, control: Sequence[Control]) -> Json:
    board = survey.board
    return {
        "frame": frame,
        "ms": round(ms, 2),
        "settled": settled,
        "pieces": [piece_report(board, piece) for piece in board.table.pieces.values() if not isinstance(piece, Prop)],
        "objectives": [objective_report(board, each) for each in control],
        "pairs": [
            {
                "from": pair.unit,
                "to": pair.enemy,
                "distance": round(pair.gap.value, 3),
                "error": round(pair.gap.error, 3),
                "can_see": pair.can_see,
                "approximate": board.table.unit[pair.unit].approximate or board.table.unit[pair.enemy].approximate,
            }
            for pair in survey.pairs
        ],
    }


def piece_report(board: Board, piece: Piece) -> Json:
    position = board.position(piece)
    place = position.place
    numbers = {key: round(getattr(place, key), 3) if place else None for key in ("x", "y", "z", "heading", "error")}
    return {"tag": piece.tag, **numbers, "state": position.state.value, "still": position.still, "id": piece.id}


def objective_report(board: Board, control: Control) -> Json:
    marker = board.standing.get(control.objective.id)
    vague = [model for unit in board.units if unit.approximate for model in board.models(unit)]
    return {
        "name": control.objective.name,
        "units": dict(control.counts),
        "held_by": control.held_by,
        "close_call": bool(control.unsure),
        "holder_in_doubt": control.in_doubt,
        "approximate": bool(marker and vague) and gap(vague, [marker] if marker else []).value < control.reach + 1,
    }
