"""Round, oval and rectangular bases, and where a tag rides on one."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rules.table.lengths import MM, Point, parse_length, parse_pair, typed
from rules.table.words import one_of, quoted

Points = NDArray[np.float64]
Shape = Literal["round", "oval", "rect"]

_SHAPES: dict[str, Shape] = {"round": "round", "oval": "oval", "rect": "rect", "rectangle": "rect", "square": "rect"}
_CURVE_POINTS = 72  # leaves a 170 mm oval's outline under 0.004" short of the true curve
MOUNTS = ("topper", "tab", "tray", "hull")


@dataclass(frozen=True, slots=True)
class Base:
    """A base's shape and size. `depth` runs along the heading and `width` across it."""

    shape: Shape
    width: float
    depth: float

    @property
    def reach(self) -> float:
        """The distance from the centre to the furthest point of the edge."""
        return (math.hypot(self.width, self.depth) if self.shape == "rect" else max(self.width, self.depth)) / 2

    @property
    def is_vehicle_sized(self) -> bool:
        """Whether a topper would be too long to stand, and there is room to lay a tag on the model instead."""
        return self.width > 59 * MM and self.depth > 79 * MM

    def outline(self, x: float, y: float, heading: float) -> Points:
        return np.asarray(turned(_outline(self), heading) + np.array([x, y]))

    def __str__(self) -> str:
        width, depth = f"{self.width / MM:.6g}", f"{self.depth / MM:.6g}"
        return {"round": f"{width}mm", "oval": f"{depth}x{width}mm oval", "rect": f"{width}x{depth}mm rect"}[self.shape]


@lru_cache(maxsize=256)
def _outline(base: Base) -> Points:
    if base.shape == "rect":
        unit = np.array([(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)])
    else:
        angles = np.linspace(0, 2 * np.pi, _CURVE_POINTS, endpoint=False)
        unit = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(unit * np.array([base.depth / 2, base.width / 2]))


def turned(points: Points, heading: float) -> Points:
    """Points given as (forward, left) of a heading, turned into the table's (x, y)."""
    cos, sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))
    return np.asarray(points @ np.array([[cos, sin], [-sin, cos]]))


def parse_base(value: object) -> Base:
    """Read a base such as `25mm`, `60x35mm oval` or `100x60mm rect`."""
    text = typed(value)
    word = re.search("|".join(sorted(_SHAPES, key=len, reverse=True)), text)
    if not word and (stray := re.search(r"(?<=[a-z\"'] )[a-z]{3,}$", text)):
        one_of(stray[0], _SHAPES, "shape of base")
    size, shape = (text.replace(word[0], "").strip(" ,"), _SHAPES[word[0]]) if word else (text, None)
    if "x" not in size:
        if shape == "oval":
            raise ValueError(f'{quoted(value)} gives one length. Write an oval like "60x35mm oval".')
        width = depth = parse_length(size)
    elif shape in (None, "round"):
        raise ValueError(f'{quoted(value)} does not say which shape it is. Write "{size} oval" or "{size} rect".')
    else:
        width, depth = parse_pair(size)
    if not (min(width, depth) >= 3 * MM and max(width, depth) <= 24):
        raise ValueError(f"{quoted(value)} is not between 3 mm and 24 in across. Check its unit.")
    return (
        Base("oval", min(width, depth), max(width, depth)) if shape == "oval" else Base(shape or "round", width, depth)
    )


@dataclass(frozen=True, slots=True)
class Mount:
    """Where a tag rides on a piece.

    `size` is the black square's, `height` is above the ground, and `offset` is forward and left of the base's centre.
    `error` is how far the tag may be from there, beyond the slip of any mount that is fitted by hand.
    """

    size: float
    height: float
    offset: Point = (0.0, 0.0)
    error: float = 0.0


def preset_mount(name: str, base: Base, model_height: float, size: float | None = None) -> Mount:
    """One of `MOUNTS` on a model, with a tag of its usual size unless another is given."""
    size = size or (18 if name == "tray" else 12) * MM
    if name == "topper":
        return Mount(size, model_height + 8 * MM)
    if name == "hull":
        # Nobody has said where it lies: anywhere over the base, and perhaps half way down, seen at a slope of 1 in 2.
        return Mount(size, model_height, error=base.reach + model_height / 4)
    if name == "tab":
        behind = max(9 * MM, size / 2 + size / 6)  # a large tag stands back, to keep its white margin in view
        return Mount(size, 0.6 * MM, (-base.depth / 2 - behind, 0.0))
    inset = 13 * MM  # half the tag, its white margin and a millimetre to spare
    return Mount(size, 4 * MM, (inset - base.depth / 2, base.width / 2 - inset))


def lies_on_hull(mount: Mount, base: Base, model_height: float) -> bool:
    """Whether a tag lies on its model. A topper's is held above it, and a tab's or a tray card's is near the ground."""
    is_over_base = math.hypot(*mount.offset) <= base.reach
    has_room = min(base.width, base.depth) >= 3 * mount.size
    rests_on_it = min(6 * MM, model_height) <= mount.height <= model_height + 2 * MM
    return is_over_base and rests_on_it and (has_room or mount.error > 0)


def is_anywhere_on(mount: Mount, base: Base) -> bool:
    """Whether a tag is on a hull, and nobody has said where."""
    return mount.error >= base.reach
