"""Judging the camera's picture for someone who is setting up: what is wrong, and what to change."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from calibration.placement import smallest_tag
from calibration.pose import Optics, Pose
from rules.table.description import Table
from rules.table.lengths import MM
from rules.table.words import listed
from vision.frames import Frame, Picture
from vision.overhead import sample, shrunk
from vision.tags.anchors import PoseError, find_anchors, locate_camera
from vision.tags.codebook import cells_across

_MOST_BLUR = 1.9  # pixels
_DIMMEST_PAPER, _BURNT_OUT = 90, 252  # grey levels
_MOST_GLARE = 0.015
_TALLEST = 2.0  # inches: a topper


@dataclass(frozen=True)
class Check:
    """The result of one named check. If it is not `ok`, `says` gives the remedy."""

    name: str
    ok: bool
    says: str


@dataclass(frozen=True)
class Inspection:
    """The checks of one picture, with the anchors `found` in it and the pose that they give."""

    found: tuple[int, ...]
    checks: tuple[Check, ...]
    pose: Pose | None


def inspect_picture(frame: Frame, table: Table, optics: Optics) -> Inspection:
    grey = frame.grey
    quads = {tag: copies[0] for tag, copies in find_anchors(grey, table, thorough=True).items()}
    try:
        pose = locate_camera(grey, table, frame.optics(optics))
    except PoseError as error:
        checks = [Check("Anchors", False, str(error)), *_focus_and_light(grey, list(quads.values()), table)]
        return Inspection(tuple(sorted(quads)), tuple(checks), None)
    found = sorted({*quads, *pose.anchors})
    faults = list(pose.warnings)
    if absent := [anchor.tag for anchor in table.anchors if anchor.tag not in found]:
        faults.append(f"Anchor {listed(absent)} cannot be seen. Lay it flat in its place, with nothing on it.")
    checks = [
        Check("Anchors", not faults, " ".join(faults) or f"All {len(found)} are in place."),
        *_focus_and_light(grey, list(quads.values()), table),
        _glare(grey, pose.camera, table),
        _coverage(pose.camera, table),
        _tag_size(pose.camera, table),
    ]
    return Inspection(tuple(found), tuple(checks), pose)


def _focus_and_light(grey: Picture, quads: Sequence[Array], table: Table) -> list[Check]:
    """Focus and light, from the edges between the anchors' black rings and white margins."""
    if not quads:
        lit = np.percentile(shrunk(grey, 3), 98) > _DIMMEST_PAPER / 2
        return [] if lit else [Check("Light", False, "The picture is dark. Uncover the lens, and turn on more lights.")]
    blurs, papers = [], []
    for quad in quads:
        sides = np.roll(quad, -1, axis=0) - quad
        lengths = np.hypot(*sides.T)
        reach = max(0.55 * lengths.mean() / cells_across(table.dictionary), 2)
        steps = np.arange(-reach, reach, 0.5)
        outward = sides[:, ::-1] * np.array([1, -1]) / lengths[:, None]
        along = quad[:, None] + np.linspace(0.3, 0.7, 9)[:, None] * sides[:, None]
        x, y = np.moveaxis(along[:, :, None] + steps[:, None] * outward[:, None, None], -1, 0).astype(np.float32)
        profiles = sample(grey, x, y).mean(axis=1)
        rise, steepest = np.ptp(profiles, axis=1), (profiles[:, 2:] - profiles[:, :-2]).max(axis=1)
        blurs.append(np.median(rise / np.maximum(steepest, 1)) / math.sqrt(2 * math.pi))
        papers.append(profiles.max())
    return [_focus(float(np.median(blurs))), _light(min(papers))]


def _focus(blur: float) -> Check:
    says = f"Edges blur by {blur:.1f} pixels."
    if blur < _MOST_BLUR:
        return Check("Focus", True, f"{says} That is sharp.")
    return Check("Focus", False, f"{says} Focus the camera on the table, wipe its lens, and stop it swaying.")


def _light(dimmest_paper: float) -> Check:
    if dimmest_paper > _DIMMEST_PAPER:
        return Check("Light", True, "There is enough.")
    return Check("Light", False, "Part of the table is dim. Add a lamp, or move one so that it lights the whole table.")


def _grid(table: Table, count: int) -> Array:
    return np.stack(np.meshgrid(*(np.linspace(0, side, count) for side in table.size)), axis=-1)


def _glare(grey: Picture, camera: Camera, table: Table) -> Check:
    points = _grid(table, 150)
    x, y = np.moveaxis(camera.to_pixels(points), -1, 0).astype(np.float32)
    # White paper may burn out too, but only in strips narrower than this.
    burnt = cv2.erode((sample(grey, x, y) >= _BURNT_OUT).astype(np.uint8), np.ones((4, 4), np.uint8)) > 0
    if burnt.mean() < _MOST_GLARE / 3:
        return Check("Glare", True, "There is none.")
    across, along = (np.median(points[burnt], axis=0) / table.size * 3).clip(0, 2).astype(int)
    where = f"{('near', '', 'far')[along]} {('left', 'middle', 'right')[across]}".strip()
    return Check("Glare", False, f"A light glares at the {where} of the table. Move it to one side, or shade it.")


def _coverage(camera: Camera, table: Table) -> Check:
    points = _grid(table, 41).clip(0.5, np.subtract(table.size, 0.5))
    shown = camera.shows(points - _TALLEST * camera.shift(points)) > 0
    if shown.all():
        return Check("Coverage", True, f"It sees the whole table, from {camera.height * 2.54:.0f} cm up.")
    edges = {"near": shown[0], "far": shown[-1], "left": shown[:, 0], "right": shown[:, -1]}
    cut = [name for name, edge in edges.items() if edge.mean() < 0.6]
    remedy = "Raise the camera" if len(cut) != 1 else f"Move the camera towards the {cut[0]} edge, or raise it"
    where = f"the {listed(cut)} edge" if cut else "a corner"
    return Check("Coverage", False, f"Models at {where} would be out of view. {remedy}.")


def _tag_size(camera: Camera, table: Table) -> Check:
    smallest = smallest_tag(float(camera.pixels_per_inch(_grid(table, 3)).min()), cells_across(table.dictionary))
    used = min((piece.mount.size for piece in table.tagged.values()), default=12 * MM)
    says = f"Tags of {math.ceil(smallest / MM)} mm and over will read."
    if used >= 0.97 * smallest:
        return Check("Tag size", True, says)
    remedy = f"Those of {used / MM:.0f} mm may not: print them larger, or lower the camera."
    return Check("Tag size", False, f"{says} {remedy}")
