"""The simulated camera, and the world in front of it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import cv2
import numpy as np
import shapely

from calibration.camera import Camera
from rules.table.description import Anchor, Piece, Table
from rules.table.positions import Place, standing_at
from vision.frames import FRAMES_A_SECOND, Frame, Picture
from vision.overhead import shrunk
from vision.simulated.scenery import draw_scenery, fill
from vision.simulated.sprites import Colour, Paper, Sprite, draw_anchor, draw_piece

_PAINTS: tuple[Colour, ...] = ((50, 52, 176), (176, 104, 48), (70, 150, 70), (60, 176, 190))
_MARKER: Colour = (70, 168, 204)
_SLEEVE: Colour = (124, 146, 186)
_NOISE_SLIDE = 64  # pixels by which the sheet of noise slides about


@dataclass(frozen=True, eq=False)
class World:
    """What is really in front of the simulated camera.

    `strays` are pieces beyond the table's own, and `covers` are outlines of things held over it. `anchors` are where
    they really lie, if not where the table says. `noise` is in grey levels and `blur` in pixels.
    """

    table: Table
    camera: Camera
    places: Mapping[str, Place] = field(default_factory=dict)
    anchors: tuple[Anchor, ...] | None = None
    strays: tuple[tuple[Piece, Place], ...] = ()
    covers: tuple[shapely.Polygon, ...] = ()
    light: float = 1.0
    noise: float = 2.5
    blur: float = 0.8
    paper: Paper = Paper()  # noqa: RUF009


class SimulatedCamera:
    """A source that draws its `world`. Assign a new one at any time, from any thread, and the next frame shows it."""

    kind: Literal["photo", "recording", "camera"] = "camera"
    length: int | None = None

    def __init__(self, world: World, seed: int = 0) -> None:
        self.world, self._seed = world, seed
        self._rng, self._frames = np.random.default_rng(seed), 0
        self._scenery: tuple[object, Picture] | None = None
        self._sprites: dict[tuple[Piece, Place], tuple[Sprite, Sprite]] = {}
        self._drawn: tuple[World, Picture, Picture] | None = None
        self._noise_sheet: Picture = np.zeros((0, 0), np.uint8)

    def read(self) -> Frame:
        world = self.world
        if not self._drawn or self._drawn[0] is not world:
            picture = self._draw(world)
            self._drawn = world, np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8), shrunk(picture, 1)
        _, grey, colour = self._drawn
        self._frames += 1
        # Colour is kept at half size, as in YUV420. `Frame.in_colour` takes the detail and the light from grey.
        return Frame(self._exposed(grey, world), (self._frames - 1) / FRAMES_A_SECOND, colour)

    def close(self) -> None:
        self._scenery = self._drawn = None

    def _exposed(self, grey: Picture, world: World) -> Picture:
        rows, columns = grey.shape
        if self._noise_sheet.shape != (rows + _NOISE_SLIDE, columns + _NOISE_SLIDE):
            tile = (128 + 16 * self._rng.standard_normal((509, 503))).round().clip(0, 255).astype(np.uint8)
            self._noise_sheet = np.tile(tile, (rows // 500 + 2, columns // 500 + 2))[
                : rows + _NOISE_SLIDE, : columns + _NOISE_SLIDE
            ]
        y, x = self._rng.integers(_NOISE_SLIDE, size=2)
        light, noise = world.light * self._rng.normal(1, 0.004), world.noise / 16
        sheet = self._noise_sheet[y : y + rows, x : x + columns]
        return np.asarray(cv2.addWeighted(grey, light, sheet, noise, -128 * noise), np.uint8)

    def _draw(self, world: World) -> Picture:
        table = world.table.arranged(standing_at(world.places))
        camera = world.camera
        anchors = table.anchors if world.anchors is None else world.anchors
        setting = (camera, table.size, table.terrain, table.dictionary, anchors, world.blur, world.paper)
        if not self._scenery or self._scenery[0] != setting:
            scenery = draw_scenery(camera, table, np.random.default_rng(self._seed))
            for anchor in anchors:
                draw_anchor(camera, anchor, table.dictionary, world.blur).paste(scenery)
            self._scenery, self._sprites = (setting, scenery), {}
        pieces = [*((table.pieces[piece], place) for piece, place in world.places.items()), *world.strays]
        # A model leans away from the camera, over those further out.
        pieces.sort(key=lambda each: (each[0].mount.height, -math.dist((each[1].x, each[1].y), camera.position[:2])))
        self._sprites = {each: self._sprites.get(each) or _sprite(world, *each) for each in pieces}
        picture = self._scenery[1].copy()
        for layer in zip(*self._sprites.values(), strict=True):
            for sprite in layer:
                sprite.paste(picture)
        for cover in world.covers:
            fill(picture, camera, cover, 0.0, _SLEEVE)
        return picture


def _sprite(world: World, piece: Piece, place: Place) -> tuple[Sprite, Sprite]:
    unit = world.table.unit_of.get(piece.id)
    paint = _PAINTS[world.table.sides.index(unit.side) % len(_PAINTS)] if unit else _MARKER
    return draw_piece(world.camera, piece, place, world.table.dictionary, paint, world.blur, world.paper)
