"""What is on the table now, as the pages get it: the pieces, the objectives and the camera's state."""

from collections.abc import Sequence
from dataclasses import dataclass

from pi_app.session.snapshot import AppSnapshot
from rules.play.identity.kinds import distinct, look_alikes
from rules.play.overrides.doubts import in_doubt
from rules.play.overrides.floors import FloorQuestion
from rules.play.overrides.lost_models import covered_models
from rules.table.board import Board
from rules.table.errors import without_folders
from rules.table.lengths import Point
from rules.table.standing import mount_warnings
from vision.blind_spots import blind_spots
from vision.diagnosis.faults import FLICKER
from vision.live import CameraSnapshot
from web.views.table_report import ObjectiveReport, PieceReport, objective_report, piece_report


@dataclass(frozen=True)
class CameraStatus:
    """The camera's state, and the words that a page shows for it."""

    kind: str
    label: str
    detail: str = ""


@dataclass(frozen=True)
class CoveredModelView:
    """A lost model that may be `under` some terrain."""

    id: str
    under: str
    at: Point


@dataclass(frozen=True)
class LivePiece(PieceReport):
    """A piece's report, with what the players have said of it."""

    by_hand: bool
    floor_given: bool
    removed: bool
    held: bool
    distinct: bool  # an untagged model that its unit's others cannot stand in for


@dataclass(frozen=True)
class LiveObjective(ObjectiveReport):
    """An objective's report, with its ring and the sides whose count is a close call."""

    id: str
    reach: float
    unsure: tuple[str, ...]


@dataclass(frozen=True)
class LiveView:
    """The stream's `live` topic."""

    camera: CameraStatus
    warnings: tuple[str, ...]
    set_up_advice: tuple[str, ...]  # those of the warnings that are mended on a set-up page, which a TV cannot open
    blind: Sequence[Sequence[Point]]
    lurkers: list[CoveredModelView]
    in_doubt: list[str]  # the pieces that count where they last stood, with nothing seen over them
    floors: list[FloorQuestion]
    uploaded: bool
    pieces: list[LivePiece]
    objectives: list[LiveObjective]


def live_view(snapshot: AppSnapshot) -> LiveView:
    board, camera = snapshot.view.board, snapshot.camera_snapshot
    own = {model.id for models in look_alikes(board.table) for model in distinct(snapshot.view, models)}
    of_mounts = mount_warnings(board.table)
    return LiveView(
        camera=camera_status(camera),
        warnings=(*camera.tracked.warnings, *of_mounts),
        set_up_advice=(*(each for each in camera.tracked.warnings if each == FLICKER.says), *of_mounts),
        blind=_blind_spots(snapshot),
        lurkers=[
            CoveredModelView(each.standing.piece.id, each.under.name, (each.standing.place.x, each.standing.place.y))
            for each in covered_models(snapshot.view)
        ],
        in_doubt=[each.piece.id for each in in_doubt(snapshot.view)],
        floors=snapshot.floors,
        uploaded=bool(camera.frame and camera.frame.uploaded),
        pieces=[_live_piece(snapshot, report, report.id in own) for report in board.once(_piece_reports)],
        objectives=[
            LiveObjective(
                **vars(objective_report(board, each)), id=each.objective.id, reach=each.reach, unsure=each.unsure
            )
            for each in snapshot.control
        ],
    )


def camera_status(camera: CameraSnapshot) -> CameraStatus:
    if camera.health == "lost":
        return CameraStatus("lost", "Camera lost", f"{without_folders(camera.trouble)} The map may be out of date.")
    if camera.health == "stale":
        return CameraStatus("stale", "Picture frozen", "No new picture is coming. The map may be out of date.")
    if camera.health == "starting":
        return CameraStatus("starting", "Looking…")
    if camera.tracked.problem:
        return CameraStatus("unsure", "Cannot measure", camera.tracked.problem)
    if camera.health == "ended":
        return CameraStatus("ended", "Recording ended", "The recording has ended. This is its last picture.")
    if not camera.tracked.settled:
        return CameraStatus("moving", "Table moving")
    return CameraStatus("still", "Photo" if camera.health == "photo" else "Table still")


def _piece_reports(board: Board) -> list[PieceReport]:
    return [piece_report(board, piece) for piece in board.table.pieces.values()]


def _live_piece(snapshot: AppSnapshot, piece: PieceReport, is_distinct: bool) -> LivePiece:
    overrides = snapshot.state.overrides
    given = overrides.given.get(piece.id)
    return LivePiece(
        **vars(piece),
        by_hand=bool(given and not given.floor),
        floor_given=bool(given and given.floor),
        removed=piece.id in overrides.removed,
        held=piece.id in overrides.held,
        distinct=is_distinct,
    )


def _blind_spots(snapshot: AppSnapshot) -> Sequence[Sequence[Point]]:
    """The areas where the camera cannot see the lowest tag or untagged base, which is the most easily hidden."""
    table, camera = snapshot.view.table, snapshot.camera_snapshot.tracked.camera
    height = min((model.mount.height for unit in table.units for model in unit.models), default=0.0)
    return blind_spots(camera, table.size, table.terrain, height) if camera else []
