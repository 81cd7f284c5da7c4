"""The camera's pose from the anchors that agree, with the name of each one that does not."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.beliefs import Belief, Zoom
from calibration.camera import Camera
from calibration.errors import CalibrationError
from calibration.fit import STATED_HEIGHT, Fit, SeenAnchor, fit_camera
from calibration.lens import FROM_MODEL, UNKNOWN, Array, Lens, Size

FEWEST = 4
_MOST_STRAIN = 16.0  # four standard deviations: about 6 mm for one anchor of eight
_MOST_TWIST = 12.0
# In the same units, squared standard deviations: the price of blaming the lens, and the lead that settles the matter.
_WRONG_LENS, _CURVED_LENS = 10.0, 6.0
_CLEARLY = 4.0
_ROUGH = 1.0  # pixels of noise in an anchor's corners
_OR_CALIBRATE = "If they are right, calibrate the lens."
_CHECK_FILE = "Check the table's size, each anchor's place and size, and the camera's model and height."


@dataclass(frozen=True)
class Optics:
    """What is known of the camera beforehand, and two checks on it: the lens by a photo's EXIF data, and a `zoom`."""

    lens: Lens | None = None
    height: float | None = None
    lens_name: str = ""
    photo_lens: Lens | None = None
    zoom: Zoom | None = None


@dataclass(frozen=True, eq=False)
class Pose:
    """Where the camera is, as fitted to the `anchors` with these tags.

    `warnings` say what was left out, or is in doubt. `seen` is all that it was made from, to fit it again.
    """

    fit: Fit
    anchors: tuple[int, ...]
    warnings: tuple[str, ...]
    seen: tuple[SeenAnchor, ...] = ()

    @property
    def camera(self) -> Camera:
        return self.fit.camera


@dataclass(frozen=True, eq=False)
class _Verdict:
    """Which anchors agree under one belief about the lens, or the `refusal` if too few do.

    `cost` is how unlikely that account is: the misfit, and a price for each anchor that it blames.
    """

    belief: Belief
    fit: Fit | None
    agreeing: Sequence[SeenAnchor]
    cost: float
    refusal: str = ""


def rough_camera(seen: Sequence[SeenAnchor], optics: Optics, size: Size) -> Camera:
    """A quick guess at the camera, good enough to look more closely at each anchor."""
    return _consensus(seen, _belief(seen, optics, size).lens)[0]


def loose_camera(seen: Sequence[SeenAnchor], optics: Optics, size: Size) -> Camera:
    """A slower guess than `rough_camera`, which follows the anchors however curved the lens is."""
    belief = _belief(seen, optics, size).rivals(_lens_name(optics))[-1]
    fit = _judge(seen, belief).fit
    return fit.camera if fit else rough_camera(seen, optics, size)


def solve_pose(seen: Sequence[SeenAnchor], optics: Optics, size: Size) -> Pose:
    """The pose that fits at least `FEWEST` anchors in a picture of this `size`, leaving out those that disagree."""
    verdict = _likeliest(seen, _belief(seen, optics, size), _lens_name(optics))
    best, agreeing, warnings = verdict.fit, verdict.agreeing, []
    if verdict.refusal or not best:
        raise CalibrationError(verdict.refusal)
    if optics.lens and optics.height:
        if not verdict.belief.warning and abs(best.camera.height / optics.height - 1) >= 0.05:
            raise CalibrationError(
                f"With {optics.lens_name}, the camera is {best.camera.height * 25.4:.0f} mm above the table, but its "
                f'stated height is {optics.height * 25.4:.0f} mm. Correct or remove one of them under "[camera]". '
                "If both are right, the picture is cropped or zoomed."
            )
        best = _fit(agreeing, replace(verdict.belief, height=optics.height, height_doubt=STATED_HEIGHT))
    if verdict.belief.warning:
        warnings.append(verdict.belief.warning)
    if not optics.lens and not optics.height:
        warnings.append('Nothing is known of the camera, so raised tags are placed roughly. Give its "height".')
    # Corners that were only roughly found, as in uneven light, make an anchor look a few percent small.
    roughness = np.median([anchor.noise / np.linalg.norm(anchor.pixels[0] - anchor.pixels[1]) for anchor in agreeing])
    if abs(best.print_scale - 1) > max(0.035, 3 * roughness):
        warnings.append(
            f"The anchors look {best.print_scale:.0%} of their stated size. Print tags at 100%, and check the table's "
            "size: if that is wrong, so is every distance."
        )
    faults = _faults(best.camera, seen, agreeing)
    return Pose(best, tuple(a.tag for a in agreeing), (*faults, *warnings), tuple(seen))


def _lens_name(optics: Optics) -> str:
    return (optics.lens_name or "the stated lens") if optics.lens else ""


def _belief(seen: Sequence[SeenAnchor], optics: Optics, size: Size) -> Belief:
    belief = Belief(tuple(_lenses(seen, optics, size)), None if optics.lens else optics.height)
    belief = belief.checked_by_photo(optics.photo_lens, _lens_name(optics))
    # A lens and a height that agree with each other outweigh the tags.
    if not optics.zoom or (optics.lens and optics.height):
        return belief
    return belief.checked_by_tags(optics.zoom, _lens_name(optics))


def _likeliest(seen: Sequence[SeenAnchor], belief: Belief, lens_name: str) -> _Verdict:
    """Blames the anchors or the lens, whichever explains the picture better."""
    stated = _judge(seen, belief)
    price = _WRONG_LENS if lens_name else _CURVED_LENS
    if stated.cost < price + len(seen) / 2:  # no rival could win: even a true lens leaves about this misfit
        return stated
    all_agree = len(stated.agreeing) == len(seen) and not stated.refusal
    if all_agree and np.median([anchor.noise for anchor in seen]) > _ROUGH:
        return stated  # shade or blur has bent their outlines, which the lens must not answer for
    rivals = [_judge(seen, rival) for rival in belief.rivals(lens_name)]
    rivals = [rival for rival in rivals if rival.fit and belief.differs_from(rival.fit.camera.lens)]
    if all_agree:
        # Real paper and lenses leave some misfit, of which a freer lens always takes up a share.
        rivals = [rival for rival in rivals if rival.cost < stated.cost / 2]
    rivals = [replace(rival, cost=rival.cost + price) for rival in rivals]
    best, *others = sorted([stated, *rivals], key=lambda verdict: verdict.cost)
    close = [best, *(other for other in others if other.cost < best.cost + _CLEARLY)]
    if any(verdict.refusal for verdict in close) and len({len(verdict.agreeing) for verdict in close}) > 1:
        return replace(best, refusal=_disagreement(seen))
    return best


def _disagreement(anchors: Sequence[SeenAnchor]) -> str:
    return (
        f"Anchors {_tags(anchors)} disagree, so one is out of place or the lens is not as stated. {_CHECK_FILE} "
        "If they are right, calibrate the lens or lay more anchors."
    )


def _fit(anchors: Sequence[SeenAnchor], belief: Belief) -> Fit:
    starts = [camera for lens in belief.lenses if (camera := _solve_pnp(anchors, lens))]
    if not starts:
        raise CalibrationError(f"The anchors in view fit no camera. {_CHECK_FILE}")
    # A picture may have been turned since the lens was calibrated. Unturned wins a near tie.
    fits = [fit_camera(camera, anchors, belief.height, belief.height_doubt) for camera in starts]
    return min(fits, key=lambda fit: fit.misfit - 1 if fit is fits[0] else fit.misfit)


def _judge(seen: Sequence[SeenAnchor], belief: Belief) -> _Verdict:
    """Leaves out the most strained anchor until the rest agree."""
    start, agreeing = _consensus(seen, belief.lens)
    if len(agreeing) < len(seen) and (swap := _without_swapped_pair(seen, belief.lens)):
        start, agreeing = swap
    elif len(agreeing) < len(seen) and belief.lens.doubt.bend > UNKNOWN.bend:
        # The consensus has no bend, and a strong one throws the outer anchors beyond its margin.
        agreeing = _inliers(start, seen, margin=0.12)
    agreeing = [_as_it_lies(start, anchor) for anchor in agreeing]
    best = None
    while len(agreeing) >= FEWEST:
        best = _fit(agreeing, belief)
        cost = best.misfit + _MOST_STRAIN * (len(seen) - len(agreeing))
        runner_up, worst = np.sort(best.strain)[-2:]
        if worst <= _MOST_STRAIN:
            if len(agreeing) >= 0.6 * len(seen) and best.misfit <= 25 * len(agreeing):
                return _Verdict(belief, best, agreeing, cost)
            refusal = f"The anchors do not lie where the table's set-up has them. {_CHECK_FILE} {_OR_CALIBRATE}"
            return _Verdict(belief, best, agreeing, cost, refusal)
        if len(agreeing) == FEWEST and worst - runner_up < _MOST_STRAIN / 4:
            return _Verdict(belief, best, agreeing[1:], cost - worst + _MOST_STRAIN, _disagreement(agreeing))
        del agreeing[int(best.strain.argmax())]
    misfit = 0.0
    if len(agreeing) == FEWEST - 1:
        best = _fit(agreeing, belief)
        start, misfit = best.camera, best.misfit
    faults = _faults(start, seen, agreeing) if len(seen) - len(agreeing) <= 2 else [_CHECK_FILE]
    if belief.lens.doubt.bend >= FROM_MODEL.bend:
        faults.append("If the anchors are in their places, calibrate the lens.")
    refusal = " ".join(["Fewer than four anchors agree with the table's set-up.", *faults])
    return _Verdict(belief, best, agreeing, misfit + _MOST_STRAIN * (len(seen) - len(agreeing)), refusal)


def _tags(anchors: Sequence[SeenAnchor]) -> str:
    return ", ".join(str(anchor.tag) for anchor in anchors)


def _lenses(seen: Sequence[SeenAnchor], optics: Optics, size: Size) -> list[Lens]:
    """The lenses that may have taken the picture, the likeliest first."""
    if not optics.lens:
        scale = np.median([cv2.arcLength(a.pixels.astype(np.float32), True) / 4 / a.size for a in seen])
        return [Lens.ideal(size, float(scale * optics.height) if optics.height else 0.75 * max(size), UNKNOWN)]
    if lenses := optics.lens.fitted_to(size):
        return list(dict.fromkeys(lenses))
    raise CalibrationError(
        f"{optics.lens_name} is for pictures of {optics.lens.size[0]}×{optics.lens.size[1]}, and this one is "
        f"{size[0]}×{size[1]}: the proportions fit neither way round. Use the camera's whole, uncropped picture, "
        'calibrate at this size, or give only the camera\'s "height".'
    )


def _solve_pnp(anchors: Sequence[SeenAnchor], lens: Lens, by_centres: bool = False) -> Camera | None:
    points = np.array([anchor.at + anchor.spokes for anchor in anchors])
    rays = lens.to_rays(np.array([anchor.pixels for anchor in anchors]))
    if by_centres:
        points, rays = points.mean(axis=1), rays.mean(axis=1)
    else:
        points, rays = points.reshape(-1, 2), rays.reshape(-1, 2)
    try:
        found, turn, shift = cv2.solvePnP(
            np.pad(points, ((0, 0), (0, 1))), rays, np.eye(3), np.zeros(4), flags=cv2.SOLVEPNP_SQPNP
        )
    except cv2.error:  # SQPnP asserts that its points have some spread
        return None
    if not found:
        return None
    position = np.asarray(-cv2.Rodrigues(turn)[0].T @ shift, float).ravel()
    return Camera(lens, np.asarray(turn, float).ravel(), position) if position[2] > 0 else None


def _offsets(camera: Camera, anchors: Sequence[SeenAnchor]) -> Array:
    """The vector from where each anchor should be to where this camera sees it."""
    found = camera.to_table(np.array([anchor.pixels for anchor in anchors])).mean(axis=1)
    return np.asarray(found - np.array([anchor.at for anchor in anchors]))


def _inliers(camera: Camera, anchors: Sequence[SeenAnchor], margin: float = 0.04) -> list[SeenAnchor]:
    """The anchors that are roughly in place. The margin, a share of their spread, allows for an unknown bend."""
    reach = margin * np.linalg.norm(np.ptp([anchor.at for anchor in anchors], axis=0))
    return [a for a, miss in zip(anchors, np.hypot(*_offsets(camera, anchors).T), strict=True) if miss < reach]


def _consensus(seen: Sequence[SeenAnchor], lens: Lens) -> tuple[Camera, list[SeenAnchor]]:
    """The rough camera that puts the most anchors in place: RANSAC, with its samples taken in order."""
    groups = itertools.chain([seen], itertools.islice(itertools.combinations(seen, 3), 200))
    best: tuple[Camera, list[SeenAnchor]] | None = None
    for group, by_centres in itertools.product(groups, (False, True)):
        if by_centres and group is not seen:
            continue  # three centres are too few
        camera = _solve_pnp(group, lens, by_centres)
        inliers = _inliers(camera, seen) if camera else []
        if camera and inliers and (not best or len(inliers) > len(best[1])):
            best = camera, inliers
            if len(inliers) == len(seen):
                break
    if not best:
        raise CalibrationError(f"The anchors in view fit no camera. {_CHECK_FILE}")
    return best


def _without_swapped_pair(seen: Sequence[SeenAnchor], lens: Lens) -> tuple[Camera, list[SeenAnchor]] | None:
    """The other anchors, if exchanging two puts all in place. With few anchors, no majority shows a swap."""
    if len(seen) >= 6:
        return None
    for a, b in itertools.combinations(seen, 2):
        others = [anchor for anchor in seen if anchor not in (a, b)]
        mended = [*others, replace(a, at=b.at), replace(b, at=a.at)]
        if (camera := _solve_pnp(mended, lens)) and len(_inliers(camera, mended)) == len(seen):
            return camera, others
    return None


def _twist(camera: Camera, anchor: SeenAnchor) -> float:
    corners = camera.to_table(anchor.pixels)
    x, y = corners[:2].sum(axis=0) - corners[2:].sum(axis=0)
    return float((np.degrees(np.arctan2(y, x)) - anchor.heading + 180) % 360 - 180)


def _as_it_lies(camera: Camera, anchor: SeenAnchor) -> SeenAnchor:
    """The anchor with the heading that it really has, since one laid the wrong way round marks its place too."""
    twist = _twist(camera, anchor)
    return replace(anchor, heading=anchor.heading + twist) if abs(twist) > _MOST_TWIST else anchor


def _faults(camera: Camera, seen: Sequence[SeenAnchor], used: Sequence[SeenAnchor]) -> list[str]:
    """A sentence for each anchor that is swapped, out of place or turned."""
    tags = {anchor.tag for anchor in used}
    offsets = dict(zip(seen, _offsets(camera, seen), strict=True))
    outliers, faults = [anchor for anchor in seen if anchor.tag not in tags], []
    for a, b in itertools.combinations(list(outliers), 2):
        apart = np.subtract(b.at, a.at)
        if max(np.hypot(*(offsets[a] - apart)), np.hypot(*(offsets[b] + apart))) < 0.2 * np.hypot(*apart):
            faults.append(f"Anchors {a.tag} and {b.tag} are swapped, so neither is used. Exchange them.")
            outliers = [anchor for anchor in outliers if anchor not in (a, b)]
    for anchor in outliers:
        (x, y), miss = np.array(anchor.at) * 25.4, np.hypot(*offsets[anchor]) * 25.4
        faults.append(
            f"Anchor {anchor.tag} is {miss:.0f} mm out of place, so it is not used. "
            f"Put its centre {x:.0f} mm from the left edge and {y:.0f} mm from the near edge."
        )
    for anchor in seen:
        if anchor.tag in tags and abs(twist := _twist(camera, anchor)) > _MOST_TWIST:
            way = "clockwise" if twist > 0 else "anticlockwise"
            faults.append(f"Anchor {anchor.tag} is turned. Turn it {abs(twist):.0f}° {way}.")
    return faults
