"""How high to place a camera, and how small a tag it can read from there."""

from calibration.lens import Lens

_TO_SPARE = 1.04  # for a camera that is not quite central or square
_LEANING = 2.0  # inches: tags at the edge stand above the table, so the view must clear them there
PIXELS_A_CELL = 2.6  # the fewest at which nearly every tag reads, in good light


def height_for(lens: Lens, table: tuple[float, float]) -> float:
    """The lowest height from which a lens shows the whole table, with their long sides parallel."""
    spans = zip(sorted(table), sorted(lens.size), strict=True)
    return _TO_SPARE * max(side * lens.focal[0] / pixels for side, pixels in spans) + _LEANING


def smallest_tag(pixels_per_inch: float, cells: int) -> float:
    """The side of the smallest tag that reads at this scale."""
    return PIXELS_A_CELL * cells / pixels_per_inch
