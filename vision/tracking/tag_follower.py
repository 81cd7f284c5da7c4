"""Following tags from frame to frame, as a source of observations for the tracks."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from vision.frames import Floats, Frame, Picture
from vision.overhead import Region
from vision.tags.reader import TagReader, TagReading
from vision.tags.templates import Template, TemplateMatcher, TemplateMatches, make_templates
from vision.tracking.changes import ChangeDetector
from vision.tracking.tracks import Track, Tracks
from vision.tracking.unread_spots import UnreadSpots
from vision.tracking.viewpoint import Viewpoint

# Less than this is noise, and leaves a piece exactly where it was.
_LEAST_MOVE = 0.04  # inches
_LEAST_TURN = 2.5  # degrees
_LEAST_GROWTH = 0.03  # of its size, which is all that shows of a climb right under the camera
_LONG_AGO = -math.inf  # when a tag that was there all along is said to have moved
_TAGS_A_LOOK = 24
_CARD_CORNERS = 4 * np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)])  # cells


@dataclass(eq=False)
class FollowedTag:
    """The tag behind one track. `origin` is the reading that gave the track's place, and `reading` the latest.

    It is `doubted` if the last second look, at the second `reviewed_at`, disagreed with the track.
    """

    track: Track
    origin: TagReading
    reading: TagReading
    template: Template
    doubted: bool = False
    reviewed_at: float = _LONG_AGO

    def footprint(self, camera: Camera) -> Array:
        """Points around what the tag and its piece hide of the table's plane."""
        card = self.reading.centre + _CARD_CORNERS @ self.reading.axes.T
        return np.vstack([card, self.track.footprint(camera)])


# Tags that no longer match their templates, each with the samples that now show in its place.
LostTags = dict[FollowedTag, Floats]


class TagFollower:
    """Checks each known tag every frame, searches for the others where asked, and tells `tracks` what has moved."""

    def __init__(self, listed: Collection[int], tracks: Tracks, unread: UnreadSpots) -> None:
        self._listed, self._tracks, self._unread = frozenset(listed), tracks, unread
        self._tags: list[FollowedTag] = []
        # These two are in the order of `_tags`, and are made again after any tag has changed.
        self._matcher: TemplateMatcher | None = None
        self._centres: Array = np.zeros((0, 2))

    @property
    def templates(self) -> list[Template]:
        return [tag.template for tag in self._tags]

    @property
    def followed(self) -> Sequence[FollowedTag]:
        return self._tags

    def search_table(self, grey: Picture, viewpoint: Viewpoint) -> None:
        """Reads the whole of the first frame."""
        reader = viewpoint.reader
        self._take(reader.search(grey, [reader.whole_table]), grey, reader, _LONG_AGO)
        viewpoint.averager.begin(reader.near_misses, grey)
        self._unread.note(reader, [reader.whole_table], changed=True)

    def carry_over(self, old: Camera, grey: Picture, reader: TagReader) -> None:
        """Finds each tag again after the camera has moved, and leaves its piece's place alone."""
        self._matcher = None
        for tag in self._tags:
            rise = tag.track.place.z + tag.track.piece.mount.height
            below_tag = tag.reading.centre + rise * old.shift(tag.reading.centre)
            centre = below_tag - rise * reader.camera.shift(below_tag) / (1 - rise / reader.camera.height)
            tag.reading = tag.origin = replace(tag.reading, centre=centre)
            tag.track.seen = tag.track.searched = False
        readings = reader.reread(grey, [tag.reading for tag in self._tags])
        for reading, known in zip(readings, self._known_tags(readings), strict=True):
            if known and math.dist(known.reading.centre, reading.centre) < known.track.place.error:
                known.origin = replace(known.origin, centre=reading.centre)
        self._take(readings, grey, reader, _LONG_AGO)

    def place_again(self, old: Camera, reader: TagReader) -> None:
        """Places each tag's piece afresh from the same pixels, after a better fit of a camera that has not moved."""
        tags, self._tags, self._matcher = self._tags, [], None
        for tag in tags:
            centre, axes = tag.reading.centre, tag.reading.axes
            centre, *ends = reader.camera.to_table(old.to_pixels(np.vstack([centre, centre + axes.T])))
            tag.reading = tag.origin = replace(tag.reading, centre=centre, axes=(np.array(ends) - centre).T)
        for tag, observation in zip(tags, reader.observations([tag.reading for tag in tags]), strict=True):
            was = tag.track
            if track := self._tracks.add(was.piece, observation, was.moved_at, was):
                track.seen, track.searched, tag.track = was.seen, was.searched, track
                self._tags.append(tag)

    def match_templates(self, grey: Picture) -> TemplateMatches | None:
        """How each known tag compares with its template, if any is known."""
        if not self._tags:
            return None
        if not self._matcher:
            self._matcher = TemplateMatcher(self.templates)
            self._centres = np.array([tag.reading.centre for tag in self._tags])
        return self._matcher.match(grey)

    def follow(self, frame: Frame, reader: TagReader, changes: ChangeDetector, matches: TemplateMatches) -> LostTags:
        """Reads again the tags that have shifted, and returns the lost ones that nothing is moving over."""
        shifted: list[TagReading] = []
        unmatched: LostTags = {}
        busy, steady = changes.is_busy(self._centres).tolist(), matches.steady.tolist()
        for index, tag in enumerate(self._tags):
            track = tag.track
            if steady[index] or busy[index]:
                track.searched = False
            elif not track.searched or changes.blobs:
                if track.seen and matches.similar[index]:
                    shifted.append(tag.reading)
                unmatched[tag] = matches.samples[index]
            track.seen = steady[index]
        self._take(reader.reread(frame.grey, shifted), frame.grey, reader, frame.seconds)
        return {tag: samples for tag, samples in unmatched.items() if not tag.track.seen and tag in self._tags}

    def read_changes(self, frame: Frame, viewpoint: Viewpoint, changes: ChangeDetector, lost: LostTags) -> list[Region]:
        """Searches what has changed and come to rest, gives up the tags whose places are bare, and says where."""
        # What lies over a hidden piece stays a change, and is searched once, not every frame.
        fresh = [blob for blob in changes.blobs if not (blob.busy or blob.searched)]
        unsearched = [tag for tag in lost if not tag.track.searched]
        if not (fresh or unsearched):
            return []
        regions = [blob.region for blob in fresh if not blob.speck]
        regions = Region.merged(regions + [Region.around(tag.reading.centre, 0.5) for tag in unsearched])
        before = set(self._tags)
        if regions:
            self._search(frame, viewpoint, changes, regions, lost)
        for tag in unsearched:
            tag.track.searched = True
        camera = viewpoint.pose.camera
        footprints = {tag: tag.footprint(camera) for tag in self._tags if not tag.track.seen or tag not in before}
        for tag, samples in lost.items():
            gone = tag in footprints and not (tag.track.seen or tag.template.half_matches(samples))
            if gone and changes.is_bare(footprints[tag], list(footprints.values())):
                self._drop(tag)
        changes.accept(fresh, keep=[footprints[tag] for tag in self._tags if not tag.track.seen])
        return regions

    def _search(
        self, frame: Frame, viewpoint: Viewpoint, changes: ChangeDetector, regions: list[Region], lost: LostTags
    ) -> None:
        """Searches at the sizes of the absent tags, then at the others where that explains nothing, for copies."""
        reader = viewpoint.reader
        known = [tag.reading for tag in self._tags if tag.track.seen]
        absent = self._listed - {reading.tag for reading in known}
        likely_sizes = reader.sizes_for(absent)
        readings = reader.search(frame.grey, regions, known, likely_sizes)
        viewpoint.averager.begin([guess for guess in reader.near_misses if guess.tag in absent], frame.grey)
        self._unread.note(reader, regions, changed=True)
        explained = [*readings, *(tag.reading for tag in lost)]
        unexplained = [region for region in regions if not any(region.holds(each.centre) for each in explained)]
        if unexplained:
            other_sizes = [size for size in reader.sizes_for(self._listed) if size not in likely_sizes]
            readings += reader.search(frame.grey, unexplained, known, other_sizes)
        at_rest = [reading for reading in readings if not changes.is_busy(reading.centre[None])[0]]
        self._take(at_rest, frame.grey, reader, frame.seconds)

    def read_averages(self, grey: Picture, viewpoint: Viewpoint, changes: ChangeDetector) -> None:
        """Adds a frame to the averages of the near misses, and takes any that now read."""
        if guesses := viewpoint.averager.guesses:
            disturbed = changes.is_busy(np.array([guess.centre for guess in guesses]))
            readings, average = viewpoint.averager.add(grey, disturbed)
            self._take(readings, average, viewpoint.reader, _LONG_AGO)

    def read_afresh(self, frame: Frame, reader: TagReader) -> None:
        """Reads the tags that have waited longest. It takes two such readings in a row to overrule a track."""
        due = sorted(self._tags, key=lambda tag: (not tag.doubted, tag.reviewed_at))[:_TAGS_A_LOOK]
        readings = reader.reread(frame.grey, [tag.reading for tag in due])
        doubted = {tag for tag in due if tag.doubted}
        for tag in due:
            tag.doubted, tag.reviewed_at = False, frame.seconds
        taken = []
        for reading, observation in zip(readings, reader.observations(readings), strict=True):
            under = [tag for tag in due if tag.reading.overlaps(reading) and tag in self._tags]
            if not under:
                continue
            tag = min(under, key=lambda tag: tag.reading.tag != reading.tag)
            wrong = (
                reading.tag != tag.reading.tag
                or _has_moved(tag.origin, reading)
                or self._tracks.contradicts(observation, tag.track)
            )
            tag.doubted = wrong
            if wrong and tag in doubted:
                self._drop(tag)
                taken.append(reading)
            elif not (wrong or tag.track.seen):
                taken.append(reading)
        self._take(taken, frame.grey, reader, _LONG_AGO)

    def look_for_absent(self, grey: Picture, viewpoint: Viewpoint, region: Region) -> None:
        """Searches a region, changed or not, for every tag that is not in sight."""
        reader, known = viewpoint.reader, [tag.reading for tag in self._tags if tag.track.seen]
        if absent := self._listed - {reading.tag for reading in known}:
            readings = reader.search(grey, [region], known, reader.sizes_for(absent))
            viewpoint.averager.begin([guess for guess in reader.near_misses if guess.tag in absent], grey)
            self._unread.note(reader, [region], changed=False)
            self._take(readings, grey, reader, _LONG_AGO)

    def _drop(self, tag: FollowedTag) -> None:
        self._tracks.drop(tag.track)
        self._tags.remove(tag)
        self._matcher = None

    def _take(self, readings: Sequence[TagReading], grey: Picture, reader: TagReader, seconds: float) -> None:
        """Refreshes the tags that are where they were, and hands the rest to the tracks as observations."""
        if not readings:
            return
        self._matcher = None
        self._unread.forget(readings)
        templates = make_templates(grey, reader.camera, readings, reader.cells)
        moved: list[tuple[TagReading, Template]] = []
        old_tracks: list[Track | None] = []
        for reading, template, known in zip(readings, templates, self._known_tags(readings), strict=True):
            if known and not _has_moved(known.origin, reading):
                known.reading, known.template = reading, template
                known.track.seen, known.track.searched = True, False
            else:
                moved.append((reading, template))
                old_tracks.append(known.track if known else None)
        new_tracks = self._tracks.observe(reader.observations([reading for reading, _ in moved]), old_tracks, seconds)
        remaining = set(self._tracks.all)
        self._tags = [tag for tag in self._tags if tag.track in remaining]
        for (reading, template), track in zip(moved, new_tracks, strict=True):
            if track:
                self._tags.append(FollowedTag(track, reading, reading, template))

    def _known_tags(self, readings: Sequence[TagReading]) -> list[FollowedTag | None]:
        """For each reading, the followed tag that is the same piece of paper, if there is one."""
        by_number: dict[int, list[FollowedTag]] = {}
        for tag in self._tags:
            by_number.setdefault(tag.reading.tag, []).append(tag)
        return [
            next((tag for tag in by_number.get(reading.tag, ()) if tag.reading.is_same_tag(reading)), None)
            for reading in readings
        ]


def _has_moved(then: TagReading, now: TagReading) -> bool:
    turn = abs((now.heading - then.heading + 180) % 360 - 180)
    noisier = max(1.0, 4 * math.sqrt(1 - min(then.correlation, now.correlation) ** 2))
    growth, shift = abs(now.cell / then.cell - 1), math.dist(then.centre, now.centre)
    return max(shift / _LEAST_MOVE, turn / _LEAST_TURN, growth / _LEAST_GROWTH) > noisier
