"""The camera's picture with the tracked bases drawn on it."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.fit import CORNERS
from calibration.lens import Array
from pi_app.tables.colours import side_styles
from rules.play.display.thrown import ThrownDie
from rules.table.bases import turned
from rules.table.board import Board
from rules.table.positions import State
from vision.frames import Frame, Picture
from vision.live import CameraSnapshot
from vision.overhead import Region, shrunk

_WIDEST = 2400
_KNOT = 8  # pixels between exactly projected points
_WHITE, _AMBER = (255, 255, 255), (60, 190, 255)


def overlay_jpeg(camera_snapshot: CameraSnapshot, frame: Frame, whole: bool, dice: Sequence[ThrownDie] = ()) -> bytes:
    """The camera's picture with the bases and dice drawn on it, or else the `whole` of it with nothing drawn."""
    source = frame.grey if frame.colour is None else frame.colour
    small = shrunk(source, max(0, int(np.ceil(np.log2(max(source.shape) / _WIDEST)))))
    picture = np.asarray(cv2.cvtColor(small, cv2.COLOR_GRAY2BGR) if small.ndim == 2 else small.copy(), np.uint8)
    if (camera := camera_snapshot.tracked.camera) and not whole:
        positions = camera_snapshot.tracked.positions
        picture = _drawn_on(picture, camera, Board(camera_snapshot.table.arranged(positions), positions), dice)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def overhead_jpeg(frame: Frame, camera: Camera, region: Region) -> bytes:
    """The picture straightened to the table's plane, with the far edge at the top."""
    source = frame.grey if frame.colour is None else frame.colour
    sides = np.array([region.right - region.left, region.far - region.near])
    columns, rows = (sides / sides.max() * _WIDEST / _KNOT).round().astype(int).tolist()
    xs, ys = ((np.arange(count) + 0.5) / count for count in (columns, rows))
    points = np.stack(np.meshgrid(region.left + xs * sides[0], region.far - ys * sides[1]), axis=-1)
    pixels = (camera.to_pixels(points) + 0.5) * source.shape[1] / camera.lens.size[0] - 0.5
    x, y = (cv2.resize(along.astype(np.float32), None, fx=_KNOT, fy=_KNOT) for along in np.moveaxis(pixels, -1, 0))
    return cv2.imencode(".jpg", cv2.remap(source, x, y, cv2.INTER_LINEAR), [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def _drawn_on(picture: Picture, camera: Camera, board: Board, dice: Sequence[ThrownDie]) -> Picture:
    """The picture cropped to the table, with the bases drawn on it, and the dice boxed or crossed out."""
    table, scale = board.table, picture.shape[1] / camera.lens.size[0]
    colours = {side: style.bgr for side, style in side_styles(table.sides).items()}

    def draw(points: Array, height: float, colour: tuple[int, ...], width: int = 2) -> Array:
        pixels = ((camera.to_pixels(points, height) + 0.5) * scale - 0.5).clip(-1e4, 1e4)
        cv2.polylines(picture, [(pixels * 16).round().astype(np.int32)], True, colour, width, cv2.LINE_AA, shift=4)
        return np.asarray(pixels)

    corners = (CORNERS + 0.5) * table.size
    edge = draw(np.linspace(corners, np.roll(corners, -1, axis=0), 16, axis=1).reshape(-1, 2), 0.0, _WHITE, 1)
    for anchor in table.anchors:
        draw(turned(anchor.size * CORNERS, anchor.heading) + anchor.at, 0.0, _AMBER)
    for terrain in table.terrain:
        draw(np.array(terrain.outline), 0.0, _WHITE, 1)
    for piece, standing in board.standing.items():
        place, unit = standing.place, table.unit_of.get(piece)
        colour = colours[unit.side] if unit else _WHITE
        seen = board.position(standing.piece).state == State.SEEN
        draw(standing.outline, place.z, colour if seen else _AMBER)
        if unit:
            nose = turned(np.array([(0.5, 0), (0.75, 0)]) * standing.piece.base.depth, place.heading)
            draw(nose + np.array([place.x, place.y]), place.z, colour)
    for die in dice:
        box = 1.6 * die.size * CORNERS + die.at
        for line in [box] if die.counts or die.doubt else [box[::2], box[1::2]]:
            draw(line, die.size, _AMBER if die.doubt else _WHITE)
    margin = 0.03 * np.ptp(edge, axis=0).max()
    (left, top), (right, bottom) = (np.array([edge.min(axis=0) - margin, edge.max(axis=0) + margin]).clip(0)).astype(
        int
    )
    return picture[top:bottom, left:right]
