"""Each thing to cut out, with its tag, its label, and an arrow that keeps clear of the tag's white margin."""

import math
from dataclasses import dataclass, replace

from rules.table.bases import Base, is_anywhere_on, lies_on_hull
from rules.table.description import Anchor, Model, Piece
from rules.table.lengths import MM, Point
from vision.printing.sheets import HEIGHT, Cutout, Pen
from vision.tags.codebook import cells_across

_ARROW = 2.2
_LEAST_TOPPER = 12.0  # a lower tag lies on something, and needs no stand
_LONGEST_FOOT = 40.0
_CUTTING_ROOM = 1.2  # of white beyond a tag's margin, which a careless cut may take
_TIP = 3.0  # the end of a strip, which shows its unit's colour from above
_BAND = 10.0  # of colour on a topper's upright, which shows from behind
_NOTE = 26.0
_LONGEST_STRIP = HEIGHT - _TIP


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
    radius = max(min(piece.base.width, piece.base.depth) / MM / 2, math.sqrt(2) * clear + _CUTTING_ROOM, clear + 5)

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
    clear = _clear(size, dictionary) + _CUTTING_ROOM
    middle = clear + 8
    tip = middle - piece.mount.offset[0] / MM

    def draw(pen: Pen) -> None:
        pen.line([(0, 0), (2 * clear, 0), (2 * clear, middle + clear), (clear, tip), (0, middle + clear), (0, 0)])
        pen.tag(clear, middle, size, tag)
        pen.arrow(clear, tip - 7, 4)
        pen.text(clear, 3, piece.name, 3.2, True, 2 * clear - 2)

    return Cutout(2 * clear, tip, draw)


def mount(piece: Piece, tag: int, dictionary: str, colour: str | None = None) -> Cutout:
    """A topper, a tab or a flat card, whichever holds the tag where the piece's mount says that it is."""
    size, height, depth = piece.mount.size / MM, piece.mount.height / MM, piece.base.depth / MM
    forward, left = (each / MM for each in piece.mount.offset)
    face = _Face(piece.name, tag, size, _clear(size, dictionary), colour)
    if isinstance(piece, Model) and lies_on_hull(piece.mount, piece.base, piece.height):
        return _hull_card(face, piece)
    # From the tag's centre back to the base's rear edge, and across to its left one.
    behind, beside = depth / 2 + forward, piece.base.width / MM / 2 - left
    foot, roof = min(0.9 * depth, _LONGEST_FOOT), max(behind, face.clear)
    if abs(left) < 1 and height >= _LEAST_TOPPER and behind > 0 and foot + height + roof + face.half < _LONGEST_STRIP:
        return _topper(face, foot, height, roof)
    if abs(left) < 1 and height < 3 and -HEIGHT / 2 < behind <= -size / 2:
        return _tab(face, -behind, foot)
    if height < _LEAST_TOPPER and math.isclose(behind, beside, abs_tol=0.1) and size / 2 < behind < size / 2 + 12:
        return _tray_card(face, behind)
    return _card(face)


def card(name: str, tag: int, size: float, dictionary: str) -> Cutout:
    """A flat card, to lay on terrain."""
    return _card(_Face(name, tag, size, _clear(size, dictionary), None))


@dataclass(frozen=True)
class _Face:
    """What every mount carries. Only white lies within `clear` of the tag's centre, and colour stays beyond `half`."""

    name: str
    tag: int
    size: float
    clear: float
    colour: str | None

    @property
    def half(self) -> float:
        return self.clear + _CUTTING_ROOM

    def label(self, pen: Pen, y: float, length: float) -> None:
        """Writes the tag's number and its model's name up a strip."""
        with pen.at(self.half, y, 90):
            pen.text(1.5, 1, str(self.tag), 3.6)
            pen.text(1.5, -3, self.name, 2.4, fit=length - 3)


def _topper(face: _Face, foot: float, upright: float, roof: float) -> Cutout:
    half, middle = face.half, foot + upright + roof

    def draw(pen: Pen) -> None:
        pen.tint(0, min(foot + upright, middle - half) - _BAND, 2 * half, _BAND, face.colour)
        pen.tint(0, middle + half, 2 * half, _TIP, face.colour)
        pen.box(0, 0, 2 * half, middle + half + _TIP)
        pen.tag(half, middle, face.size, face.tag)
        pen.arrow(half, middle + half + 0.3, _ARROW)
        for fold in (foot, foot + upright):
            pen.line([(0, fold), (2 * half, fold)], dashed=True)
        face.label(pen, foot, upright)

    return Cutout(2 * half, middle + half + _TIP, draw)


def _tab(face: _Face, to_base: float, foot: float) -> Cutout:
    half, middle = face.half, _TIP + face.half
    edge, clear_of_tag = middle + to_base, middle + max(to_base, half)

    def draw(pen: Pen) -> None:
        pen.tint(0, 0, 2 * half, _TIP, face.colour)
        pen.tint(0, clear_of_tag, 2 * half, edge + foot - clear_of_tag, face.colour)
        pen.box(0, 0, 2 * half, edge + foot)
        pen.tag(half, middle, face.size, face.tag)
        # The base's line breaks off where it would cross the tag's margin.
        stub = half if to_base > face.clear - 0.5 else _CUTTING_ROOM
        for start in (0, 2 * half - stub):
            pen.line([(start, edge), (start + stub, edge)], 0.25)
        pen.arrow(half, edge + foot - _ARROW - 0.6, _ARROW)
        face.label(pen, clear_of_tag - 1, edge + foot - clear_of_tag)

    return Cutout(2 * half, edge + foot, draw)


def _hull_card(face: _Face, model: Model) -> Cutout:
    """A card for a vehicle, beside a note of where it goes."""
    plain, mount, base = _card(face), model.mount, model.base
    rear, left = (base.depth / 2 + mount.offset[0]) / MM, (base.width / 2 - mount.offset[1]) / MM
    note = (
        f"On the hull, centred {rear:.0f} mm from the rear and {left:.0f} from the left, {mount.height / MM:.0f} mm up"
    )
    if is_anywhere_on(mount, base):
        note = "Lay it on the hull, then tap where it lies in Set-up or New game"

    def draw(pen: Pen) -> None:
        plain.draw(pen)
        pen.paragraph(plain.width + 2, plain.height - 3, note, _NOTE - 2, 2.4)

    return Cutout(plain.width + _NOTE, plain.height, draw)


def _tray_card(face: _Face, inset: float) -> Cutout:
    """A card for a tray's rear left corner. One too large to lie flush there has ticks for the tray's edges."""
    if inset >= face.clear:
        return _card(face, inset)
    plain, overhang = _card(face), face.half - inset

    def draw(pen: Pen) -> None:
        plain.draw(pen)
        for start in (0, plain.width - _CUTTING_ROOM):
            pen.line([(start, overhang), (start + _CUTTING_ROOM, overhang)], 0.3)
            pen.line([(overhang, start), (overhang, start + _CUTTING_ROOM)], 0.3)

    return replace(plain, draw=draw)


def _card(face: _Face, inset: float | None = None) -> Cutout:
    """A flat card, whose tag is `inset` from its rear and left edges if that matters."""
    middle = inset or face.half
    side = middle + face.half

    def draw(pen: Pen) -> None:
        pen.tint(0, side, side, 3.6, face.colour)
        pen.box(0, 0, side, side + 3.6)
        pen.tag(middle, middle, face.size, face.tag)
        pen.arrow(2.4, side + 0.6, _ARROW)
        pen.text(4.6, side + 0.9, f"{face.tag} {face.name}", 2.4, fit=side - 5)

    return Cutout(side, side + 3.6, draw)
