"""Pages that fit both A4 and Letter, and the pen that draws on them."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import numpy as np
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import Canvas

from rules.table.errors import TablesightError
from rules.table.lengths import Point
from vision.tags.codebook import tag_bits

PAPERS = {"a4": A4, "letter": LETTER}
WIDTH, HEIGHT = 188.0, 232.0  # below the heading, and within both papers' margins
GAP = 3.0  # between cutouts, so that a slip of the scissors spoils no neighbour
_HEADING = 20.0


@dataclass(frozen=True)
class Cutout:
    """Something to cut out of a page. `draw` has its origin at the lower left corner."""

    width: float
    height: float
    draw: Callable[["Pen"], None]


def width_of(row: Sequence[Cutout]) -> float:
    return sum(cutout.width + GAP for cutout in row) - GAP


def height_of(row: Sequence[Cutout]) -> float:
    return max(cutout.height for cutout in row)


def _pages(cutouts: Sequence[Cutout]) -> list[list[list[Cutout]]]:
    """Each page's rows. A cutout goes in the first place that has room for it."""
    pages: list[list[list[Cutout]]] = []
    for cutout in cutouts:
        for rows in pages:
            if fuller := _with(rows, cutout):
                rows[:] = fuller
                break
        else:
            pages.append([[cutout]])
    return pages


def _with(rows: list[list[Cutout]], cutout: Cutout) -> list[list[Cutout]] | None:
    """A page's rows with one cutout more, if it fits."""
    for number, row in enumerate([*rows, []]):
        fuller = [*rows[:number], [*row, cutout], *rows[number + 1 :]]
        if width_of(fuller[number]) <= WIDTH and sum(height_of(each) + GAP for each in fuller) - GAP <= HEIGHT:
            return fuller
    return None


@cache
def _font() -> TTFont:
    try:
        font = TTFont("labels", "DejaVuSans.ttf")
    except TTFError:
        font = TTFont("labels", "Vera.ttf")  # comes with reportlab, and has Latin letters only
    pdfmetrics.registerFont(font)
    return font


class Pen:
    """Draws a PDF page by page, in millimetres."""

    def __init__(self, paper: str, dictionary: str) -> None:
        self._file, self._paper, self.dictionary = io.BytesIO(), PAPERS[paper], dictionary
        self._canvas = Canvas(self._file, pagesize=self._paper, invariant=True)
        self._canvas.setTitle("Tablesight tags")
        self._canvas.setViewerPreference("PrintScaling", "None")
        self._pages = 0

    def page(self, title: str, note: str = "") -> None:
        """Starts a page, with a bar to check the printer's scale."""
        if self._pages:
            self._canvas.showPage()
        self._pages += 1
        self._canvas.translate((self._paper[0] - WIDTH * mm) / 2, (self._paper[1] - (HEIGHT + _HEADING) * mm) / 2)
        self._canvas.scale(mm, mm)
        top, left = HEIGHT + _HEADING, WIDTH - 100
        self.text(0, top - 5, title, 4.6, fit=left - 4)
        self.paragraph(0, top - 12.5, note, WIDTH, 2.8)
        self.line([(left, top - 1), (left, top - 4), (WIDTH, top - 4), (WIDTH, top - 1)], 0.3)
        self.text(
            left + 50, top - 3, "100 mm (3 15/16 in). If it is not, print at 100% or Actual size.", 2.6, centred=True
        )

    def lay_out(self, title: str, note: str, cutouts: Sequence[Cutout]) -> None:
        """Draws cutouts in rows, on as many pages as it takes."""
        for rows in _pages(cutouts):
            self.page(title, note)
            top = HEIGHT
            for row in rows:
                self.side_by_side(row, top)
                top -= height_of(row) + GAP

    def side_by_side(self, row: Sequence[Cutout], top: float) -> None:
        x = 0.0
        for cutout in row:
            with self.at(x, top - cutout.height):
                cutout.draw(self)
            x += cutout.width + GAP

    def finished(self) -> bytes:
        if not self._pages:
            raise TablesightError("The table has nothing of that kind to print.")
        self._canvas.save()
        return self._file.getvalue()

    @contextmanager
    def at(self, x: float, y: float, turn: float = 0.0) -> Iterator[None]:
        self._canvas.saveState()
        self._canvas.translate(x, y)
        self._canvas.rotate(turn)
        yield
        self._canvas.restoreState()

    def line(self, points: Sequence[Point], width: float = 0.15, dashed: bool = False, grey: float = 0.35) -> None:
        self._canvas.setLineWidth(width)
        self._canvas.setStrokeGray(grey)
        self._canvas.setDash([1.2, 0.9] if dashed else [])
        self._canvas.drawPath(self._path([points]), stroke=1, fill=0)

    def box(self, x: float, y: float, width: float, height: float) -> None:
        """Draws a box to cut along. Its corners are open, or a detector would take it for the edge of a tag."""
        for edge in (y, y + height):
            self.line([(x + 0.8, edge), (x + width - 0.8, edge)], grey=0.55)
        for edge in (x, x + width):
            self.line([(edge, y + 0.8), (edge, y + height - 0.8)], grey=0.55)

    def fill(self, shapes: Sequence[Sequence[Point]], grey: float = 0.0) -> None:
        """Fills shapes as one path, which leaves no hairlines between those that touch."""
        self._canvas.setFillGray(grey)
        self._canvas.drawPath(self._path(shapes), stroke=0, fill=1, fillMode=1)

    def tint(self, x: float, y: float, width: float, height: float, colour: str | None) -> None:
        """Fills a box with a colour such as "#ff8a80". With none, the paper stays white."""
        if colour and height > 0:
            self._canvas.setFillColor(colour)
            self._canvas.rect(x, y, width, height, stroke=0, fill=1)

    def _path(self, shapes: Sequence[Sequence[Point]]) -> object:
        path = self._canvas.beginPath()
        for first, *rest in shapes:
            path.moveTo(*first)
            for point in rest:
                path.lineTo(*point)
        return path

    def tag(self, x: float, y: float, size: float, tag: int, dictionary: str = "") -> None:
        """Draws a tag centred on a point, with its top edge up."""
        black = np.pad(tag_bits(dictionary or self.dictionary)[tag], 1) == 0
        cell = size / len(black)
        self.fill([square(x - size / 2 + j * cell, y + size / 2 - (i + 1) * cell, cell) for i, j in np.argwhere(black)])

    def arrow(self, x: float, y: float, size: float) -> None:
        """Draws an arrowhead that points up from its base at this point."""
        self.fill([[(x - 0.7 * size, y), (x + 0.7 * size, y), (x, y + size)]], 0.3)

    def text(self, x: float, y: float, words: str, size: float, centred: bool = False, fit: float = WIDTH) -> None:
        font = _font()
        words = "".join(letter if ord(letter) in font.face.charToGlyph else "?" for letter in words)
        while len(words) > 2 and font.stringWidth(words, size) > fit:
            words = words[:-2] + "…"
        self._canvas.setFillGray(0)
        self._canvas.setFont(font.fontName, size)
        (self._canvas.drawCentredString if centred else self._canvas.drawString)(x, y, words)

    def paragraph(self, x: float, y: float, words: str, width: float, size: float = 3.3) -> None:
        for number, line in enumerate(simpleSplit(words, _font().fontName, size, width)):
            self.text(x, y - 1.35 * size * number, line, size)


def square(x: float, y: float, side: float) -> list[Point]:
    return [(x, y), (x + side, y), (x + side, y + side), (x, y + side)]
