"""The pages that are not cut up: where the anchors go, how the mounts are fitted, and the calibration board."""

import numpy as np

from calibration.charuco import Charuco
from rules.table.description import Table
from rules.table.lengths import MM, Point
from vision.printing.sheets import HEIGHT, WIDTH, Pen, square

_PUTTY = "a speck of poster putty"


def placing_guide(pen: Pen, table: Table) -> None:
    pen.page(
        "Where the anchors go",
        "Stand at the near edge. Lay each anchor flat, and tape it down so that it cannot slide.",
    )
    scale = min((WIDTH - 16) / table.size[0], 120 / table.size[1])
    width, depth = (side * scale for side in table.size)
    with pen.at((WIDTH - width) / 2, HEIGHT - depth - 10):
        pen.fill([[(0, 0), (width, 0), (width, depth), (0, depth)]], 0.92)
        pen.text(width / 2, -8, "Near edge", 4, centred=True)
        pen.text(width / 2, depth / 2, f"{table.size[0] / MM:.0f} × {table.size[1] / MM:.0f} mm", 4, centred=True)
        for anchor in table.anchors:
            with pen.at(anchor.at[0] * scale, anchor.at[1] * scale):
                pen.fill([square(-4, -4, 8)], 1.0)
                pen.box(-4, -4, 8, 8)
                pen.text(0, -1.5, str(anchor.tag), 4, centred=True)
                with pen.at(0, 0, anchor.heading - 90):
                    pen.arrow(0, 4.2, 2)
    top = HEIGHT - depth - 30
    pen.paragraph(
        0,
        top,
        "Every distance rests on these, so measure your table's real size first, and place each centre to within a "
        "millimetre or two. The ticks on a card's sides line up with its centre.",
        WIDTH,
    )
    for row, anchor in enumerate(table.anchors[:12]):
        x, y = anchor.at
        place = f'{x / MM:.0f} mm ({x:.2f}") from the left edge, {y / MM:.0f} mm ({y:.2f}") from the near edge'
        pen.text(0, top - 14 - 5.2 * row, f"Anchor {anchor.tag}:  {place}", 3.3)


def fitting_guide(pen: Pen) -> None:
    pen.page(
        "Making and fitting the mounts",
        "Print on matt card of 160 to 250 g/m². Nothing is glued, and only a hull card touches paint.",
    )
    steps = [
        (
            _topper,
            "Topper: for models in a crowd",
            "Cut round the strip, and fold it away from you on both dashed lines, into a square C. Stand the model on "
            f"the foot, on {_PUTTY}, with the base's rear against the upright. The roof should be level, "
            "with the tag over the middle of the base and its arrow forward.",
        ),
        (
            _tab,
            "Tab: the least in the way",
            f"Cut round the strip. Put {_PUTTY} on the label, and stand the model on it with the base's rear on the "
            "line and the arrow forward. Tall models and walls can hide a tab, most of all near the table's edges.",
        ),
        (
            _tray,
            "Card: for trays and terrain",
            f"Cut round the card. Lay it in the tray's rear left corner, flush with both edges, on {_PUTTY}, with its "
            "arrow forward. If it has ticks, line those up with the edges instead. On terrain, lay it anywhere level "
            "that models will not stand.",
        ),
        (
            _hull,
            "Hull card: for vehicles",
            f"Cut round the card. Lay it on a level part of the hull that does not turn, on {_PUTTY}, with its arrow "
            "straight forward. Then open the unit in Set-up or New game, and tap where the tag lies.",
        ),
    ]
    for number, (draw, title, words) in enumerate(steps):
        with pen.at(0, HEIGHT - 56 * (number + 1)):
            with pen.at(0, -6):
                draw(pen)
            pen.text(92, 46, title, 4.2)
            pen.paragraph(92, 39, words, WIDTH - 92)
    pen.text(0, 2, "Keep the white margin round every tag. Dashed lines are folds.", 3.3)


def _model(pen: Pen, x: float, y: float) -> None:
    """Draws a model from the side, facing right, on a base whose rear is at this point."""
    head = [(x + 12.5 + 3 * np.cos(a), y + 27 + 3 * np.sin(a)) for a in np.linspace(0, 2 * np.pi, 20)]
    body = [
        (7, 3),
        (10, 3),
        (12.5, 11),
        (15, 3),
        (18, 3),
        (15.5, 14),
        (15.5, 19),
        (24, 19),
        (24, 21.5),
        (15, 23.5),
        (9.5, 23.5),
    ]
    parts: list[list[Point]] = [[(0, 0), (25, 0), (24, 3), (1, 3)], [*body, (9.5, 14)]]
    pen.fill([head, *([(x + a, y + b) for a, b in part] for part in parts)], 0.65)


def _strip(pen: Pen, length: float, folds: tuple[float, ...], tag_at: float) -> None:
    """Draws a strip as it is cut out, lying flat."""
    pen.box(2, 8, 11, length)
    pen.line(_closed(square(4, 4.5 + tag_at, 7)), 0.9, grey=0)
    pen.arrow(7.5, 5.5 + length, 1.8)
    for fold in folds:
        pen.line([(2, 8 + fold), (13, 8 + fold)], dashed=True)
    pen.line([(18, 28), (26, 28), (24, 30), (26, 28), (24, 26)], 0.4)


def _closed(points: list[Point]) -> list[Point]:
    return [*points, points[0]]


def _topper(pen: Pen) -> None:
    _strip(pen, 52, (13, 35), 44)
    _model(pen, 44, 12.5)
    pen.line([(66, 12), (43.5, 12), (43.5, 50), (68, 50)], 0.7, grey=0)
    pen.line([(50.5, 50.6), (62.5, 50.6)], 1.3, grey=0)
    for x, y, words in ((54, 53, "tag"), (69.5, 49, "roof"), (30, 36, "upright"), (50, 7, "foot")):
        pen.text(x, y, words, 3)


def _tab(pen: Pen) -> None:
    _strip(pen, 30, (), 6)
    pen.line([(2, 20), (13, 20)], 0.3)
    _model(pen, 52, 12.5)
    pen.line([(34.5, 12), (74, 12)], 0.7, grey=0)
    pen.line([(37, 12.6), (49, 12.6)], 1.3, grey=0)
    pen.text(40, 15, "tag", 3)


def _tray(pen: Pen) -> None:
    pen.line(_closed([(4, 12), (80, 12), (80, 52), (4, 52)]), 0.5)
    for x, y in [(x, y) for x in range(12, 80, 15) for y in (21, 42) if (x, y) != (12, 21)]:
        pen.fill([[(x + 6 * np.cos(a), y + 6 * np.sin(a)) for a in np.linspace(0, 2 * np.pi, 24)]], 0.65)
    pen.box(4, 12, 15, 18)
    pen.line(_closed(square(7, 15, 9)), 1.1, grey=0)
    pen.arrow(7, 27, 2)
    pen.text(42, 55, "front, seen from above", 3, centred=True)


def _hull(pen: Pen) -> None:
    tracks = [(12, 12), (70, 12), (76, 21), (6, 21)]
    hull = [(6, 21), (76, 21), (68, 30), (6, 30)]
    turret = [(34, 30), (58, 30), (56, 34), (78, 34), (78, 36), (55, 36), (54, 39), (36, 39)]
    pen.fill([tracks], 0.5)
    pen.fill([hull, turret], 0.65)
    pen.line([(9, 30.5), (28, 30.5)], 0.7, grey=0)
    pen.line([(12, 31.1), (24, 31.1)], 1.3, grey=0)
    pen.text(15, 33.5, "tag", 3)


def calibration_board(pen: Pen) -> None:
    charuco = Charuco()
    board, (columns, rows), side = charuco.opencv(), charuco.squares, charuco.square
    pen.page("Calibration board (optional)", "Do not cut it. Glue the whole page to something stiff and flat.")
    # On its side, with y running down the board as OpenCV's does.
    with pen.at((WIDTH - rows * side) / 2, -6, 90):
        cells = [(i, j) for i in range(columns) for j in range(rows) if (i + j) % 2 == 0]
        pen.fill([square(i * side, -(j + 1) * side, side) for i, j in cells])
        for tag, corners in zip(np.ravel(board.getIds()), board.getObjPoints(), strict=True):
            x, y, _ = np.mean(corners, axis=0)
            pen.tag(float(x), -float(y), charuco.marker, int(tag), charuco.dictionary)
