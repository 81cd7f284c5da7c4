"""A situation as the page wants it: the table's layout, what is live on it, and the game."""

from dataclasses import asdict
from typing import Any

from pydantic_core import to_jsonable_python

from rules.campaign.battles import on_table
from rules.play.calls import Call
from rules.play.lost import lurkers
from rules.play.moment import Moment
from rules.play.questions import Question
from rules.table.description import Pointer, Table
from rules.table.words import capital
from vision.blind_spots import blind_spots
from vision.live import Snapshot
from web.bulletin import Bulletin
from web.palette import MAT, TERRAIN, liveries
from web.report import Json, objective_report, piece_report
from web.situation import Entry, Situation


class Screens:
    def __init__(self, bulletin: Bulletin) -> None:
        self._bulletin = bulletin
        self._table: Table | None = None

    def show(self, situation: Situation) -> None:
        table = situation.now.table
        layout = {} if table is self._table else {"layout": layout_view(table)}
        self._table = table
        self._bulletin.post(**layout, live=live_view(situation), game=game_view(situation))


def layout_view(table: Table) -> Json:
    return {
        "size": table.size,
        "mat": MAT,
        "sides": [
            {"name": side, "label": capital(side), **asdict(look)} for side, look in liveries(table.sides).items()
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


def camera_status(snapshot: Snapshot) -> Json:
    tracked = snapshot.tracked
    if snapshot.health == "lost":
        kind, label, detail = "lost", "Camera lost", f"{snapshot.trouble} The map shows the last places."
    elif snapshot.health == "stale":
        kind, label, detail = "stale", "Picture stale", "No new picture is coming. The map shows the last places."
    elif snapshot.health == "starting":
        kind, label, detail = "starting", "Looking…", ""
    elif tracked.problem:
        kind, label, detail = "unsure", "Cannot measure", tracked.problem
    elif snapshot.health == "ended":
        kind, label, detail = "ended", "Recording ended", "The recording has ended. This is its last picture."
    elif not tracked.settled:
        kind, label, detail = "moving", "Table moving", ""
    else:
        kind, label, detail = "still", "Photo" if snapshot.health == "photo" else "Table still", ""
    return {"kind": kind, "label": label, "detail": detail}


def live_view(situation: Situation) -> Json:
    board, word = situation.now.board, situation.play.word
    by_hand = word.by_hand
    return {
        "camera": camera_status(situation.snapshot),
        "warnings": situation.snapshot.tracked.warnings,
        "blind": _blind(situation),
        "lurkers": [
            {
                "id": each.standing.piece.id,
                "under": each.under.name,
                "at": (each.standing.place.x, each.standing.place.y),
            }
            for each in lurkers(situation.now)
        ],
        "floors": to_jsonable_python(situation.floors),
        "uploaded": bool(situation.snapshot.frame and situation.snapshot.frame.uploaded),
        "pieces": [
            piece_report(board, piece)
            | {
                "by_hand": piece.id in by_hand,
                "floor_given": piece.id in word.given and piece.id not in by_hand,
                "removed": piece.id in word.removed,
                "held": piece.id in word.held,
            }
            for piece in board.table.pieces.values()
        ],
        "objectives": [
            objective_report(board, each) | {"id": each.objective.id, "reach": each.reach, "unsure": each.unsure}
            for each in situation.control
        ],
    }


def _blind(situation: Situation) -> object:
    """For the lowest tag in use, which is the most easily hidden."""
    table, camera = situation.now.table, situation.snapshot.tracked.camera
    height = min((model.mount.height for unit in table.units for model in unit.models), default=0.0)
    return blind_spots(camera, table.size, table.terrain, height) if camera else []


def game_view(situation: Situation) -> Json:
    game, play, now = situation.match.game, situation.play, situation.now
    question = play.question
    return {
        "token": situation.token,
        "id": situation.game_id,
        "title": game.title,
        "has_rules": game.has_rules,
        "question": question and _question_view(now, question),
        "stage": game.stage(play.books),
        "scene": to_jsonable_python(situation.scene),
        "score": dict(situation.score),
        "epoch": situation.epoch,
        "calls": [_call_view(now, call) for call in game.calls(now)],
        "outcome": to_jsonable_python(play.outcome),
        "real_dice": play.real_dice,
        "automatic": play.automatic,
        "rerolls": [checkpoint.prompt for checkpoint in play.checkpoints],
        "fate": to_jsonable_python(situation.fate_offers),
        "characters": [
            {"name": who.name, "rules": [each.rule for each in who.advances if each.rule], "oath": who.oath}
            for who in on_table(now.table, situation.characters).values()
        ],
        "can_undo": situation.can_undo,
        "log": [entry_view(entry) for entry in situation.log],
        "trouble": situation.trouble,
    }


def _question_view(now: Moment[Any], question: Question) -> Json:
    tallies = question.dice.tallies if question.dice else ()
    return {
        **to_jsonable_python(question),
        "calls": [_call_view(now, call) for call in question.calls],
        "tallies": [tallies[0], tallies[-1]] if tallies else None,
        "cards_left": question.draw and question.draw.left(now.play.cards_out.get(question.side or "", ())),
    }


def entry_view(entry: Entry) -> Json:
    return {"step": entry.step, "undone": entry.undone, **to_jsonable_python(entry.event)}


def _call_view(now: Moment[Any], call: Call) -> Json:
    finding, verdict = now.finds(call), now.play.verdicts.get(call.key)
    return {
        "key": call.key,
        "claim": call.claim,
        "rule": call.rule,
        "evidence": call.evidence,
        "holds": finding.measured,
        "close": not finding.sure,
        "by_players": verdict is not None,
    }
