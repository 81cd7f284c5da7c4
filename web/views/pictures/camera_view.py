"""The camera's view for a stream: the table alone, straightened, with the bases and objectives' ranges ringed."""

import cv2
import numpy as np
import shapely

from calibration.camera import Camera
from pi_app.session.snapshot import AppSnapshot
from pi_app.tables.colours import side_styles
from rules.table.description import Zone
from vision.frames import Frame
from vision.overhead import Overhead, Region

_LARGEST = (1920, 1080)  # pixels
_NEUTRAL, _SHADOW = (235, 240, 240), (20, 20, 20)


def camera_view_jpeg(snapshot: AppSnapshot, frame: Frame, camera: Camera) -> bytes:
    """The table from edge to edge, with its far edge at the top."""
    board = snapshot.view.board
    table = board.table
    overhead = Overhead(camera, Region(0, 0, *table.size), float(np.max(np.divide(table.size, _LARGEST))))
    picture = overhead.rectify_colour(frame)
    colours = {side: style.bgr for side, style in side_styles(table.sides).items()}

    def ring(outline: object, height: float, side: str | None) -> None:
        # Whatever stands above the table shows further from the camera than it is.
        points = overhead.to_samples(camera.to_table(camera.to_pixels(np.asarray(outline), height)))
        sixteenths = [(points.clip(-1e4, 1e4) * 16).round().astype(np.int32)]
        for colour, width in ((_SHADOW, 4), (colours.get(side or "", _NEUTRAL), 2)):
            cv2.polylines(picture, sixteenths, True, colour, width, cv2.LINE_AA, shift=4)

    for control in snapshot.control:
        holder = None if control.in_doubt else control.held_by
        if isinstance(control.objective, Zone):
            ring(control.objective.outline, 0.0, holder)
        elif marker := board.standing.get(control.objective.id):
            place = marker.place
            ring(shapely.get_coordinates(shapely.Point(place.x, place.y).buffer(control.reach)), place.z, holder)
    for piece, standing in board.standing.items():
        if unit := table.unit_of.get(piece):
            ring(standing.outline, standing.place.z, unit.side)
    return cv2.imencode(".jpg", cv2.flip(picture, 0), [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
