"""What a zoom or a crop does to a lens, and how a cropped picture gives itself away."""

from dataclasses import replace

from calibration.lens import Lens, Size

# Long side over short, as cameras give them.
_SENSOR_SHAPES = (4 / 3, 3 / 2, 16 / 9)
_OTHER_SHAPES = (1, 5 / 4, 16 / 10, 5 / 3, 256 / 135, 2, 18.5 / 9, 19 / 9, 19.5 / 9, 20 / 9, 21 / 9)
_SENSOR_TOLERANCE = 0.012  # 1920×1088 is 16:9
_OTHER_TOLERANCE = 0.003


def pixels_cut(size: Size) -> float:
    """How many pixels a picture may have lost from one side, going by its shape: 0 for any that cameras give."""
    short, long = sorted(size)
    for shapes, tolerance in ((_SENSOR_SHAPES, _SENSOR_TOLERANCE), (_OTHER_SHAPES, _OTHER_TOLERANCE)):
        if any(abs(long / short / shape - 1) < tolerance for shape in shapes):
            return 0.0
    return max(max(short * shape - long, long / shape - short) for shape in _SENSOR_SHAPES)


def cropped(lens: Lens, pixels: float) -> Lens:
    """The lens of a picture that has lost up to this many pixels, from sides unknown."""
    # The centre has moved by half of them at most, which is taken as two standard deviations.
    centre = max(lens.doubt.centre, pixels / 4 / lens.focal[0])
    return replace(lens, doubt=replace(lens.doubt, centre=centre, cropped=True))


def zoomed(lens: Lens, zoom: float, doubt: float) -> Lens:
    """The lens when the middle of its view is enlarged to fill the picture. Its bend, which is by angle, stays."""
    centre = lens.doubt.centre
    if max(lens.size) % 8:
        # No camera gives such a size, so someone chose what to keep, and it need not be the middle.
        centre = max(centre, abs(1 - 1 / zoom) * max(lens.size) / 4 / lens.focal[0])
    focal = (lens.focal[0] * zoom, lens.focal[1] * zoom)
    return replace(lens, focal=focal, doubt=replace(lens.doubt, focal=doubt, centre=centre))
