"""Finding the anchors in a picture, and from them the camera's pose."""

import math

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.errors import CalibrationError
from calibration.fit import SeenAnchor
from calibration.lens import Array
from calibration.pose import FEWEST, Optics, Pose, loose_camera, rough_camera, solve_pose
from rules.table.description import Anchor, Table
from rules.table.errors import TablesightError
from rules.table.words import counted, listed
from vision.frames import Picture
from vision.overhead import shrunk
from vision.tags.codebook import cells_across, opencv_dictionary
from vision.tags.matching import match_in_any_light
from vision.tags.patches import Squares

_SEARCH_WIDTH = 1700  # pixels: anchors are large, so a small picture usually shows them all
_CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
TOO_FEW = ("Too few anchors are in view", "No anchors are in view")  # how those two problems begin


class PoseError(TablesightError):
    """This picture does not show where the camera is. A later one may."""


def locate_camera(grey: Picture, table: Table, optics: Optics, thorough: bool = True) -> Pose:
    """Finds the camera's pose. Unless `thorough`, it skips the slow searches that only help when few anchors show."""
    found = find_anchors(grey, table, thorough)
    if len(found) < len(table.anchors) and (thorough or len(found) < FEWEST):
        # Some tags are the mirror images of others, so a mirrored picture may show a few anchors.
        mirrored = find_anchors(np.ascontiguousarray(grey[:, ::-1]), table, thorough and len(found) < FEWEST)
        if len(mirrored) > max(len(found), 2):
            raise PoseError("The picture is mirrored. Turn off mirroring in the camera or its app, or flip the photo.")
    if len(found) < FEWEST:
        raise PoseError(_too_few(table, sorted(found)))
    size = (grey.shape[1], grey.shape[0])
    try:
        seen = _one_of_each(table, found, optics, size)
        refined = _refined(grey, rough_camera(seen, optics, size), table, seen)
        if _left_rough(seen, refined):
            # A lens that is more curved than was thought squashes the outer anchors, and they do not read as squares.
            again = _refined(grey, loose_camera(seen, optics, size), table, seen)
            refined = max(refined, again, key=len)
        # A partly covered anchor is better left out, unless there are none to spare.
        spare = len(refined) >= FEWEST
        return solve_pose(refined if spare else refined + _left_rough(seen, refined), optics, size)
    except CalibrationError as error:
        raise PoseError(str(error)) from None


def _too_few(table: Table, tags: list[int]) -> str:
    absent = listed(anchor.tag for anchor in table.anchors if anchor.tag not in tags)
    if tags:
        return (
            f"{TOO_FEW[0]}: {counted(len(tags), 'anchor')} ({listed(tags)}), and four are needed. "
            f"Uncover {absent}, or move the camera until it sees the whole table."
        )
    return (
        f"{TOO_FEW[1]}. Lay tags {absent} flat in their places, point the camera at the table, "
        f"and check its focus, the light, and that the tags are from {table.dictionary}."
    )


def find_anchors(grey: Picture, table: Table, thorough: bool, glance: bool = False) -> dict[int, list[Array]]:
    """The rough corners of everything that reads as an anchor. A `glance` tries only the smallest picture."""
    settings = cv2.aruco.DetectorParameters()
    settings.minMarkerPerimeterRate = 0.02
    settings.perspectiveRemovePixelPerCell = 8
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.25
    settings.errorCorrectionRate = 0
    # By default a marker's ring is taken for a twin of its own white margin, and dropped.
    settings.minMarkerDistanceRate = 0.03
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    detector = cv2.aruco.ArucoDetector(opencv_dictionary(table.dictionary), settings)
    wanted = {anchor.tag for anchor in table.anchors}
    first = max(0, math.ceil(math.log2(max(grey.shape) / _SEARCH_WIDTH)))
    found: dict[int, list[Array]] = {}
    # Coarse to fine. A picture that is small already is also tried at twice its size, which is -1 halvings.
    last = -1 if first == 0 else 0
    for halvings in range(first, last - 1, -1):
        if min(grey.shape) < 16 << max(halvings, 0):
            break
        small = shrunk(grey, halvings) if halvings >= 0 else cv2.resize(grey, None, fx=2, fy=2)
        corners, tags, _ = detector.detectMarkers(small)
        new: dict[int, list[Array]] = {}
        for tag, pixels in zip(np.ravel(tags).tolist() if len(corners) else (), corners, strict=True):
            at_full_size = (np.asarray(pixels, float).reshape(4, 2) + 0.5) * 2.0**halvings - 0.5
            new.setdefault(int(tag), []).append(at_full_size)
        found |= {tag: copies for tag, copies in new.items() if tag in wanted}
        enough = len(found) == len(wanted) or len(found) >= max(FEWEST, 0.7 * len(wanted))
        if enough or glance or (halvings < first and not thorough):
            break
    return found


def _seen(anchor: Anchor, pixels: Array, noise: float = 3.0) -> SeenAnchor:
    return SeenAnchor(anchor.tag, anchor.at, anchor.size, anchor.heading, pixels, noise)


def _one_of_each(
    table: Table, found: dict[int, list[Array]], optics: Optics, size: tuple[int, int]
) -> list[SeenAnchor]:
    """One copy of each anchor found. Where one shows twice, the others say which copy is in its place."""
    single = [_seen(a, found[a.tag][0]) for a in table.anchors if len(found.get(a.tag, ())) == 1]
    twice = [anchor for anchor in table.anchors if len(found.get(anchor.tag, ())) > 1]
    if twice and len(single) < FEWEST:
        raise PoseError(f"Anchor {listed(a.tag for a in twice)} appears twice. Take the spare out of the picture.")
    for anchor in twice:
        camera = rough_camera(single, optics, size)
        distances = np.hypot(*(camera.to_table(np.array(found[anchor.tag])).mean(axis=1) - anchor.at).T)
        single.append(_seen(anchor, found[anchor.tag][distances.argmin()]))
    return single


def _refined(grey: Picture, camera: Camera, table: Table, seen: list[SeenAnchor]) -> list[SeenAnchor]:
    """The anchors with their corners fitted closely, and any more that show where this camera expects them."""
    cells, rough = cells_across(table.dictionary), {anchor.tag: anchor for anchor in seen}
    squares = {}
    for anchor in table.anchors:
        if anchor.tag in rough:
            corners = camera.to_table(rough[anchor.tag].pixels)
            squares[anchor] = Squares(corners.mean(axis=0)[None], (corners.T @ _CORNERS / cells)[None]).squared()
        else:
            squares[anchor] = Squares.facing(np.array([anchor.at]), np.radians([anchor.heading]), anchor.size / cells)
    refined = []
    for size in {anchor.size for anchor in table.anchors}:
        alike = {anchor: square for anchor, square in squares.items() if anchor.size == size}
        centres, axes = np.vstack([s.centres for s in alike.values()]), np.vstack([s.axes for s in alike.values()])
        matches = match_in_any_light(grey, camera, Squares(centres, axes), table.dictionary)
        for anchor, square in alike.items():
            near = np.hypot(*(matches.squares.centres - square.centres).T) < size / 2
            for index in np.flatnonzero(matches.is_read & near & (matches.tags == anchor.tag))[:1]:
                corners = matches.squares.centres[index] + cells * _CORNERS @ matches.squares.axes[index].T
                refined.append(_seen(anchor, camera.to_pixels(corners), noise=0.15))
    return sorted(refined, key=lambda anchor: anchor.tag)


def _left_rough(seen: list[SeenAnchor], refined: list[SeenAnchor]) -> list[SeenAnchor]:
    return [anchor for anchor in seen if anchor.tag not in {a.tag for a in refined}]
