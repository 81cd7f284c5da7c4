"""The colours of sides and terrain, shared by the page and by drawn pictures."""

from collections.abc import Sequence
from dataclasses import dataclass

_COLOURS = {
    "red": "#ff7a6b",
    "blue": "#6db8ff",
    "green": "#7fdc8c",
    "yellow": "#f3dc62",
    "purple": "#c9a0ff",
    "orange": "#ffab57",
}
_SIGNS = "▲■◆●▼★"

MAT = "#26332b"
TERRAIN = {
    "wall": "#a9a49a",
    "building": "#7d766c",
    "hill": "#66693f",
    "ruin": "#5c5760",
    "wood": "#2c6240",
    "town": "#75604a",
    "marsh": "#3d5f58",
    "lake": "#2f5b86",
    "river": "#2f5b86",
    "ford": "#5d7f96",
    "bridge": "#8a7350",
    "road": "#5e5443",
}


@dataclass(frozen=True)
class SideStyle:
    """How a side is drawn. Sides differ by more than colour: each has a sign, and every other one has hollow bases."""

    colour: str
    sign: str
    hollow: bool

    @property
    def bgr(self) -> tuple[int, ...]:
        """The colour as OpenCV takes it: blue, green, red."""
        return tuple(bytes.fromhex(self.colour[1:]))[::-1]


def side_styles(sides: Sequence[str]) -> dict[str, SideStyle]:
    """Each side's style. A side that is named after a colour wears it."""
    spare = [colour for name, colour in _COLOURS.items() if name not in sides] or list(_COLOURS.values())
    unnamed = [side for side in sides if side not in _COLOURS]
    return {
        side: SideStyle(
            _COLOURS.get(side) or spare[unnamed.index(side) % len(spare)], _SIGNS[n % len(_SIGNS)], n % 2 == 1
        )
        for n, side in enumerate(sides)
    }
