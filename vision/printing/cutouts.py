"""Each thing to cut out, with its tag, its label, and an arrow that keeps clear of the tag's white margin."""

import math

from rules.table.bases import Base
from rules.table.description import Anchor, Piece
from rules.table.lengths import MM, Point
from vision.printing.sheets import HEIGHT, Cutout, Pen
from vision.tags.codebook import cells_across

_ARROW = 2.2
_LEAST_TOPPER = 12.0  # a lower tag lies on something, and needs no stand
_LONGEST_FOOT = 40.0


def _clear(size: float, dictionary: str) -> float:
    """The distance from a tag's centre to just beyond its margin, which is one cell wide."""
    return size / 2 + size / cells_across(dictionary) + 0.4


def anchor_card(anchor: Anchor, tag: int, table: Point, dictionary: str) -> Cutout:
    """An anchor's card. Near an edge of the table it reaches that edge, so that it is placed without a ruler."""
    size, (x, y) = anchor.size / MM, (at / MM for at in anchor.at)
    least = _clear(size, dictionary) + 8
    to_edges = (x, table[0] / MM - x, y, table[1] / MM - y)
    flush = [anchor.heading == 90 and least <= gap <= least + 12 for gap in to_edges]
    left, right, below, above = (gap if meets else least for gap, meets in zip(to_edges, flush, strict=True))

    def draw(pen: Pen) -> None:
        pen.box(0, 0, left + right, below + above)
        with pen.at(left, below):
            pen.tag(0, 0, size, tag)
            pen.arrow(-least + 12, least - 7, 4)
            pen.text(-least + 17, least - 6.5, "far edge" if anchor.heading == 90 else f"{anchor.heading:g}°", 3.5)
            pen.text(0, 3 - least, f"Anchor {tag}: {x:.0f} mm from left, {y:.0f} from near", 2.9, True, 2 * least)
            for turn, reach, meets in zip((90, -90, 180, 0), (left, right, below, above), flush, strict=True):
                with pen.at(0, 0, turn):
                    pen.line([(0, reach - 2), (0, reach)], 0.3)
                    if meets:
                        pen.text(0, reach - 5.5, "this side on the table's edge", 2.8, centred=True)

    return Cutout(left + right, below + above, draw)


def disc(piece: Piece, tag: int, dictionary: str) -> Cutout:
    """A round marker for an objective."""
    size = piece.mount.size / MM
    clear = _clear(size, dictionary)
    radius = max(min(piece.base.width, piece.base.depth) / MM / 2, math.sqrt(2) * clear, clear + 5)

    def draw(pen: Pen) -> None:
        with pen.at(radius, radius):
            rim = Base("round", 2 * radius, 2 * radius).outline(0, 0, 0).tolist()
            pen.line([*rim, rim[0]], grey=0.55)
            pen.tag(0, 0, size, tag)
            pen.arrow(0, clear + 0.3, _ARROW)
            pen.text(0, -clear - 2.4, f"{tag} {piece.name}", 2.4, True, 2 * math.sqrt(radius**2 - (clear + 3) ** 2))

    return Cutout(2 * radius, 2 * radius, draw)


def pointer(piece: Piece, tag: int, dictionary: str) -> Cutout:
    """A paper arrow, whose tip is its place."""
    size = piece.mount.size / MM
    clear = _clear(size, dictionary)
    middle = clear + 8
    tip = middle - piece.mount.offset[0] / MM

    def draw(pen: Pen) -> None:
        pen.line([(0, 0), (2 * clear, 0), (2 * clear, middle + clear), (clear, tip), (0, middle + clear), (0, 0)])
        pen.tag(clear, middle, size, tag)
        pen.arrow(clear, tip - 7, 4)
        pen.text(clear, 3, piece.name, 3.2, True, 2 * clear - 2)

    return Cutout(2 * clear, tip, draw)


def mount(piece: Piece, tag: int, dictionary: str) -> Cutout:
    """A topper, a tab or a flat card, whichever holds the tag where the piece's mount says that it is."""
    size, height, depth = piece.mount.size / MM, piece.mount.height / MM, piece.base.depth / MM
    forward, left = (each / MM for each in piece.mount.offset)
    clear, foot = _clear(size, dictionary), min(0.9 * depth, _LONGEST_FOOT)
    # From the tag's centre back to the base's rear edge.
    behind = depth / 2 + forward
    roof = max(behind, clear)
    if abs(left) < 1 and height >= _LEAST_TOPPER and behind > 0 and foot + height + roof + clear + 4 < HEIGHT:
        return _topper(piece.name, tag, size, clear, (foot, height, roof))
    if abs(left) < 1 and height < 3 and -HEIGHT / 2 < behind <= 0.4 - clear:
        return _tab(piece.name, tag, size, clear, -behind, foot)
    return card(piece.name, tag, size, dictionary)


def _label(pen: Pen, x: float, y: float, length: float, name: str, tag: int) -> None:
    """Writes a tag's number and its model's name up the strip."""
    with pen.at(x, y, 90):
        pen.text(1.5, 1, str(tag), 3.6)
        pen.text(1.5, -3, name, 2.4, fit=length - 3)


def _topper(name: str, tag: int, size: float, clear: float, parts: tuple[float, float, float]) -> Cutout:
    foot, upright, _ = parts
    middle = sum(parts)

    def draw(pen: Pen) -> None:
        pen.box(0, 0, 2 * clear, middle + clear + _ARROW + 0.8)
        pen.tag(clear, middle, size, tag)
        pen.arrow(clear, middle + clear, _ARROW)
        for fold in (foot, foot + upright):
            pen.line([(0, fold), (2 * clear, fold)], dashed=True)
        _label(pen, clear, foot, upright, name, tag)

    return Cutout(2 * clear, middle + clear + _ARROW + 0.8, draw)


def _tab(name: str, tag: int, size: float, clear: float, to_base: float, foot: float) -> Cutout:
    edge = clear + to_base

    def draw(pen: Pen) -> None:
        pen.box(0, 0, 2 * clear, edge + foot)
        pen.tag(clear, clear, size, tag)
        pen.line([(0, edge), (2 * clear, edge)], 0.25)
        pen.arrow(clear, edge + foot - _ARROW - 0.6, _ARROW)
        _label(pen, clear, edge, foot, name, tag)

    return Cutout(2 * clear, edge + foot, draw)


def card(name: str, tag: int, size: float, dictionary: str) -> Cutout:
    """A flat card. At the tray's size, its tag is 13 mm in from the rear left corner, as the tray's mount says."""
    half = _clear(size, dictionary)
    if abs(size - 18) < 0.1:
        half = max(half, 13.0)

    def draw(pen: Pen) -> None:
        pen.box(0, 0, 2 * half, 2 * half + 3.6)
        pen.tag(half, half, size, tag)
        pen.arrow(2.4, 2 * half + 0.4, _ARROW)
        pen.text(4.6, 2 * half + 0.6, f"{tag} {name}", 2.4, fit=2 * half - 5)

    return Cutout(2 * half, 2 * half + 3.6, draw)
