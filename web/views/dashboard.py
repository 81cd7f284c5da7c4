"""A situation as the page wants it: the table's layout, what is live on it, and the game."""

from dataclasses import asdict
from typing import Any

from pydantic_core import to_jsonable_python

from pi_app.session.snapshot import AppSnapshot, LogEntry
from pi_app.tables.colours import MAT, TERRAIN, side_styles
from rules.campaign.battles import on_table
from rules.play.display.questions import Question
from rules.play.engine.view import GameView
from rules.play.overrides.close_calls import Call
from rules.play.overrides.lost_models import covered_models
from rules.table.description import Pointer, Table
from rules.table.words import capital
from vision.blind_spots import blind_spots
from vision.live import CameraSnapshot
from web.stream import EventStream
from web.views.table_report import Json, objective_report, piece_report


class Screens:
    def __init__(self, stream: EventStream) -> None:
        self._stream = stream
        self._table: Table | None = None

    def show(self, snapshot: AppSnapshot) -> None:
        table = snapshot.view.table
        layout = {} if table is self._table else {"layout": layout_view(table)}
        self._table = table
        self._stream.post(**layout, live=live_view(snapshot), game=game_view(snapshot))


def layout_view(table: Table) -> Json:
    return {
        "size": table.size,
        "mat": MAT,
        "sides": [
            {"name": side, "label": capital(side), **asdict(look)} for side, look in side_styles(table.sides).items()
        ],
        "terrain": [
            {
                "name": t.name,
                "kind": t.kind,
                "height": t.height,
                "floors": t.floors,
                "outline": t.outline,
                "colour": TERRAIN[t.kind],
            }
            for t in table.terrain
        ],
        "zones": [{"id": z.id, "name": z.name, "use": z.use, "outline": z.outline} for z in table.zones],
        "units": [
            {"name": u.name, "side": u.side, "models": [m.id for m in u.models], "approximate": u.approximate}
            for u in table.units
        ],
        "pieces": [
            {
                "id": piece.id,
                "name": piece.name,
                "tag": piece.tag,
                "base": asdict(piece.base),
                "pointer": isinstance(piece, Pointer),
                "unit": table.unit_of[piece.id].name if piece.id in table.unit_of else None,
            }
            for piece in table.pieces.values()
        ],
    }


def camera_status(camera_snapshot: CameraSnapshot) -> Json:
    tracked = camera_snapshot.tracked
    if camera_snapshot.health == "lost":
        kind, label, detail = "lost", "Camera lost", f"{camera_snapshot.trouble} The map shows the last places."
    elif camera_snapshot.health == "stale":
        kind, label, detail = "stale", "Picture stale", "No new picture is coming. The map shows the last places."
    elif camera_snapshot.health == "starting":
        kind, label, detail = "starting", "Looking…", ""
    elif tracked.problem:
        kind, label, detail = "unsure", "Cannot measure", tracked.problem
    elif camera_snapshot.health == "ended":
        kind, label, detail = "ended", "Recording ended", "The recording has ended. This is its last picture."
    elif not tracked.settled:
        kind, label, detail = "moving", "Table moving", ""
    else:
        kind, label, detail = "still", "Photo" if camera_snapshot.health == "photo" else "Table still", ""
    return {"kind": kind, "label": label, "detail": detail}


def live_view(snapshot: AppSnapshot) -> Json:
    board, overrides = snapshot.view.board, snapshot.state.overrides
    by_hand = overrides.by_hand
    return {
        "camera": camera_status(snapshot.camera_snapshot),
        "warnings": snapshot.camera_snapshot.tracked.warnings,
        "blind": _blind(snapshot),
        "lurkers": [
            {
                "id": each.standing.piece.id,
                "under": each.under.name,
                "at": (each.standing.place.x, each.standing.place.y),
            }
            for each in covered_models(snapshot.view)
        ],
        "floors": to_jsonable_python(snapshot.floors),
        "uploaded": bool(snapshot.camera_snapshot.frame and snapshot.camera_snapshot.frame.uploaded),
        "pieces": [
            asdict(piece_report(board, piece))
            | {
                "by_hand": piece.id in by_hand,
                "floor_given": piece.id in overrides.given and piece.id not in by_hand,
                "removed": piece.id in overrides.removed,
                "held": piece.id in overrides.held,
            }
            for piece in board.table.pieces.values()
        ],
        "objectives": [
            asdict(objective_report(board, each))
            | {"id": each.objective.id, "reach": each.reach, "unsure": each.unsure}
            for each in snapshot.control
        ],
    }


def _blind(snapshot: AppSnapshot) -> object:
    """For the lowest tag in use, which is the most easily hidden."""
    table, camera = snapshot.view.table, snapshot.camera_snapshot.tracked.camera
    height = min((model.mount.height for unit in table.units for model in unit.models), default=0.0)
    return blind_spots(camera, table.size, table.terrain, height) if camera else []


def game_view(snapshot: AppSnapshot) -> Json:
    game, state, view = snapshot.match.game, snapshot.state, snapshot.view
    question = state.question
    return {
        "token": snapshot.token,
        "id": snapshot.game_id,
        "title": game.title,
        "has_rules": game.has_rules,
        "question": question and _question_view(view, question),
        "stage": game.stage(state.rules_state),
        "scene": to_jsonable_python(snapshot.scene),
        "score": dict(snapshot.score),
        "epoch": snapshot.epoch,
        "calls": [_call_view(view, call) for call in game.calls(view)],
        "outcome": to_jsonable_python(state.outcome),
        "real_dice": state.real_dice,
        "automatic": state.automatic,
        "rerolls": [checkpoint.prompt for checkpoint in state.checkpoints],
        "fate": to_jsonable_python(snapshot.fate_offers),
        "characters": [
            {"name": who.name, "rules": [each.rule for each in who.advances if each.rule], "oath": who.oath}
            for who in on_table(view.table, snapshot.characters).values()
        ],
        "can_undo": snapshot.can_undo,
        "log": [entry_view(entry) for entry in snapshot.log],
        "trouble": snapshot.trouble,
    }


def _question_view(view: GameView[Any], question: Question) -> Json:
    tallies = question.dice.tallies if question.dice else ()
    return {
        **to_jsonable_python(question),
        "calls": [_call_view(view, call) for call in question.calls],
        "tallies": [tallies[0], tallies[-1]] if tallies else None,
        "cards_left": question.draw and question.draw.left(view.state.cards_out.get(question.side or "", ())),
    }


def entry_view(entry: LogEntry) -> Json:
    return {"step": entry.step, "undone": entry.undone, **to_jsonable_python(entry.event)}


def _call_view(view: GameView[Any], call: Call) -> Json:
    finding, verdict = view.finds(call), view.state.verdicts.get(call.key)
    return {
        "key": call.key,
        "claim": call.claim,
        "rule": call.rule,
        "evidence": call.evidence,
        "holds": finding.measured,
        "close": not finding.sure,
        "by_players": verdict is not None,
    }
