"""What to believe of the lens: what is stated, unless the photo, its raised tags or its anchors say otherwise."""

import math
from dataclasses import dataclass, replace

from calibration.cropping import cropped, pixels_cut, zoomed
from calibration.fit import STATED_HEIGHT
from calibration.lens import FROM_EXIF, FROM_MODEL, UNKNOWN, Doubt, Lens

_MOST_EXIF_ZOOM = 4 * FROM_EXIF.focal
# Doubts that take in action cameras and wide webcams, which are seldom well centred and may squeeze their pictures.
_ANY_CURVE = Doubt(UNKNOWN.focal, centre=0.04, bend=0.4, stretch=0.015)
_ANY_CROP = Doubt(UNKNOWN.focal, centre=0.1, bend=0.0)
_WORTH_SAYING = 2.4  # standard deviations of a zoom that is not sure
# A rival must change the lens by this much. Less than it only soaks up the flaws of a good calibration.
_LEAST_ZOOM, _LEAST_SHIFT, _LEAST_BEND = 0.1, 0.05, 0.02
_CROPPED = "The picture looks cropped, so raised tags are placed less exactly. Use the whole of it, or calibrate."
_REMEDY = "Use the camera's whole picture, with no zoom, or calibrate it as it is now."


@dataclass(frozen=True)
class Zoom:
    """A relative `focal` length other than was believed, as the sizes of raised tags give it.

    `doubt` is the standard deviation of its logarithm. Unless it is `sure`, it only widens the errors.
    """

    focal: float
    doubt: float
    sure: bool


@dataclass(frozen=True)
class Belief:
    """The `lenses` that may have taken a picture, the likeliest first, and a `height` to hold the camera near.

    A `warning` says why this is not what was stated.
    """

    lenses: tuple[Lens, ...]
    height: float | None = None
    height_doubt: float = STATED_HEIGHT
    warning: str = ""

    @property
    def lens(self) -> Lens:
        return self.lenses[0]

    def checked_by_photo(self, photo: Lens | None, name: str) -> "Belief":
        """The belief after a look at the picture's shape, and at what the `photo` says of itself.

        `name` is that of the stated lens, if there is one.
        """
        belief, zoom = self, photo.focal[0] / self.lens.focal[0] if photo else 1.0
        if name and abs(math.log(zoom)) > _MOST_EXIF_ZOOM:
            warning = (
                f"The photo's own focal length is {zoom:.2f} times that of {name}, so it is zoomed, cropped or from "
                f"another camera. Its own is used. {_REMEDY}"
            )
            belief = replace(self, lenses=tuple(zoomed(lens, zoom, FROM_EXIF.focal) for lens in self.lenses))
            belief = replace(belief, warning=warning)
        # A calibration knows its own centre, whatever the picture's shape.
        if self.lens.doubt.bend < FROM_MODEL.bend:
            return belief
        photo = photo or self.lens
        if photo.doubt.cropped:
            cut = 4 * photo.doubt.centre * photo.focal[0]
        elif not (cut := pixels_cut(self.lens.size)):
            return belief
        lenses = tuple(cropped(lens, cut) for lens in belief.lenses)
        return replace(belief, lenses=lenses, warning=belief.warning or _CROPPED)

    def checked_by_tags(self, zoom: Zoom, name: str) -> "Belief":
        """The belief in the light of the raised tags' sizes. `name` is that of the stated lens, if there is one."""
        times = zoom.focal / self.lens.relative_focal
        if not zoom.sure:
            doubt = abs(times - 1) / 1.5  # so that the stated error reaches past where the tags would have a piece
            lenses = tuple(zoomed(lens, 1.0, max(doubt, lens.doubt.focal)) for lens in self.lenses)
            warning = self.warning
            if (name or self.height) and abs(times - 1) > _WORTH_SAYING * zoom.doubt:
                warning = warning or (
                    "The size of raised tags puts the lens in doubt, so places are less exact. Check the camera's "
                    f"model or height. The picture may be cropped or zoomed. {_REMEDY}"
                )
            return Belief(lenses, self.height, max(doubt, self.height_doubt), warning)
        if name:
            warning = (
                f"The picture may be cropped or zoomed: by the size of raised tags, the focal length is {times:.1f} "
                f"times that of {name}. Places are corrected, but less exact. {_REMEDY} "
                "If it is whole, check the camera's model and the models' heights."
            )
        elif self.height:
            warning = (
                f"By the size of raised tags, the camera is {times:.1f} times as high as stated. Places are corrected, "
                "but less exact. Check the camera's height and the models' heights, or calibrate."
            )
        else:
            warning = self.warning
        lenses = tuple(zoomed(lens, times, zoom.doubt) for lens in self.lenses)
        return Belief(lenses, warning=warning)

    def rivals(self, name: str) -> list["Belief"]:
        """Other lenses that would make well-laid anchors seem out of place: one cropped, one strongly curved."""

        def loosened(warning: str, least: Doubt) -> Belief:
            was = self.lens.doubt
            doubt = Doubt(
                max(was.focal, least.focal), max(was.centre, least.centre), max(was.bend, least.bend), least.stretch
            )
            return replace(self, lenses=tuple(replace(lens, doubt=doubt) for lens in self.lenses), warning=warning)

        subject = f"curved than {name} allows" if name else "curved than most"
        curved = f"The anchors show a lens more {subject}, so places are less exact. Calibrate the lens."
        zoom = f"The anchors do not fit {name}: the picture may be cropped or zoomed, so places are less exact."
        return [loosened(f"{zoom} {_REMEDY}" if name else _CROPPED, _ANY_CROP), loosened(curved, _ANY_CURVE)]

    def differs_from(self, fitted: Lens) -> bool:
        """Whether a lens as fitted is another lens altogether than any of these."""

        def differs(lens: Lens) -> bool:
            zoom = abs(math.log(fitted.focal[0] / lens.focal[0]))
            shift = math.dist(fitted.centre, lens.centre) / lens.focal[0]
            bend = abs(_swell(fitted) - _swell(lens))
            return zoom > _LEAST_ZOOM or shift > _LEAST_SHIFT or bend > _LEAST_BEND

        return all(map(differs, self.lenses))


def _swell(lens: Lens) -> float:
    """The share by which a lens's bend moves a ray 27° off its axis. Unlike terms can give the same bend."""
    k1, k2, _, _, k3, *_ = lens.distortion
    return k1 / 4 + k2 / 16 + k3 / 64
