"""This tracker beside OpenCV's detector, as shipped and tuned: python -m benchmarks.tracker [FOLDER OF SCENES]

Each scene is a folder with `table.toml`, `truth.json` and `photo.jpg`. Then come simulated tables, for the time by
stage and how that grows with the models.
"""

import json
import os
import statistics
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.pose import Optics
from calibration.presets import PRESETS
from pi_app.tables.source import TableSource
from rules.table.description import Table
from rules.table.positions import Place
from tests.support.scenes import Scene, arm
from tests.support.tables import Layout
from vision.frames import Frame, Picture
from vision.simulated.rig import place_camera
from vision.sources.pictures import read_picture
from vision.tags.codebook import opencv_dictionary
from vision.tracker import Tracker

Result = TypeVar("Result")


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.perf_counter()
    return work(), 1000 * (time.perf_counter() - start)


def by_opencv(grey: Picture, table: Table, tuned: bool) -> dict[int, np.ndarray]:
    """Each listed tag's pixel. Tuned, it enlarges the picture twice and accepts far smaller markers."""
    settings = cv2.aruco.DetectorParameters()
    if tuned:
        settings.minMarkerPerimeterRate, settings.minMarkerDistanceRate = 0.004, 0.03
        settings.perspectiveRemovePixelPerCell, settings.perspectiveRemoveIgnoredMarginPerCell = 8, 0.25
        grey = cv2.resize(grey, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    quads, tags, _ = cv2.aruco.ArucoDetector(opencv_dictionary(table.dictionary), settings).detectMarkers(grey)
    found = zip(np.ravel(tags).tolist() if len(quads) else (), quads, strict=True)
    zoom = 2 if tuned else 1
    return {tag: (quad.reshape(4, 2).mean(axis=0) + 0.5) / zoom - 0.5 for tag, quad in found if tag in table.tagged}


def flat_misses(pixels: dict[int, np.ndarray], camera: Camera, truth: dict[int, Place]) -> list[float]:
    """The errors of the detector's tags, laid flat on the table since it has no pose of its own."""
    return [Place(*camera.to_table(at)).distance(truth[tag]) for tag, at in pixels.items() if tag in truth]


def p95(values: list[float]) -> str:
    return f'{np.percentile(values, 95):.3f}"' if values else "–"


def compare(folder: Path) -> None:
    table = (source := TableSource.read(folder / "table.toml")).table()
    pieces = json.loads((folder / "truth.json").read_text())["frames"][0]["pieces"]
    truth, visible = {p["tag"]: Place(p["x"], p["y"]) for p in pieces}, {p["tag"] for p in pieces if p["visible"] == 1}
    grey = read_picture(folder / "photo.jpg")
    tracked, ms = timed(lambda: Tracker(table, source.optics(table)).track(Frame(grey, 0.0)))
    ours = {tag: place for tag, piece in table.tagged.items() if (place := tracked.positions[piece.id].place)}
    misses = {tag: place.distance(truth[tag]) for tag, place in ours.items() if tag in truth}
    covered = np.mean([miss <= ours[tag].error for tag, miss in misses.items()])
    row = [
        folder.name,
        len(visible),
        f"{len(visible & ours.keys())}, {len(ours) - len(misses)} false",
        p95([*misses.values()]),
    ]
    row += [f'{statistics.median(place.error for place in ours.values()):.3f}", {covered:.0%}', f"{ms:.0f}"]
    for tuned in (False, True):
        found, ms = timed(partial(by_opencv, grey, table, tuned))
        row.append(f"{len(visible & found.keys())}, {p95(flat_misses(found, tracked.camera, truth))}, {ms:.0f}")
    print("|", " | ".join(map(str, row)), "|", flush=True)


def army_of(count: int) -> Scene:
    layout, optics = Layout(size=(72.0, 48.0), dictionary="DICT_4X4_1000"), Optics(PRESETS["pi-module-3"])
    points = np.random.default_rng(0).permutation([(x, y) for x in range(6, 67, 2) for y in range(6, 43, 2)])[:count]
    for n in range(0, count, 5):
        layout.unit(f"Unit {n}", ("red", "blue")[n % 2], *points[n : n + 5].tolist(), heading=7.0 * n)
    return Scene(layout, optics, place_camera(layout.size, optics))


def follow(count: int) -> None:
    scene = army_of(count)
    first, still, busy = scene.after(), scene.frames(30), []
    for piece in list(scene.truth)[:5]:
        place = scene.truth[piece]
        for reach in (0.5, 1.0):
            scene.change(covers=(arm(place.x, reach * place.y),))
            busy.append(scene.after())
        scene.change(covers=(), places={**scene.truth, piece: replace(place, x=place.x + 1, y=place.y + 1)})
        busy += scene.frames(3)
    stages = ", ".join(f"{name} {statistics.median(t.stage_ms[name] for t in still):.2f}" for name in first.stage_ms)
    frame, stock = scene.camera.read(), timed(lambda: by_opencv(scene.camera.read().grey, scene.table, False))[1]
    tracemalloc.start()
    Tracker(scene.table, Optics(PRESETS["pi-module-3"])).track(frame)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(
        f"{count} models: first frame {first.ms:.0f} ms and {peak:.0f} MB; "
        f"still {statistics.median(t.ms for t in still):.2f} ms ({stages}); "
        f"during moves {statistics.mean(t.ms for t in busy):.1f} ms; OpenCV as shipped {stock:.0f} ms"
    )


def main(scenes: str = "") -> None:
    print(f"OpenCV {cv2.__version__}, on {cv2.getNumThreads()} threads\n")
    if scenes:
        print("| Scene | Visible | Read | Error | Stated, and covers | ms | Shipped: read, error, ms | Tuned |")
        for photo in sorted(Path(scenes).glob("*/photo.jpg")):
            compare(photo.parent)
    for count in (25, 250):
        follow(count)


if __name__ == "__main__":
    main(*sys.argv[1:])
