"""What 200 untagged models cost, on a 6×4 ft table under a 12-megapixel camera.

Run from the project's folder, on Linux: python -m benchmarks.untagged

Another process draws the pictures, so that the memory is the server's alone. It also times the tracker by itself.
"""

import json
import math
import multiprocessing
import os
import re
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import cv2
import numpy as np
import tomlkit

import pi_app.parts
from benchmarks.tracker import by_opencv
from calibration.presets import PRESETS
from pi_app.parts import Settings
from pi_app.server import address_of
from pi_app.wiring import open_station
from tests.support.bare_scenes import BareScene, bare_unit
from tests.support.server import Client
from vision.frames import Frame
from vision.sources.pi_camera import YuvFrame

LEAST_TIMES_OPENCV, MOST_SECONDS, MOST_MB = 15, 1.0, 500
LENS = PRESETS["pi-module-3"]
UNITS = [bare_unit(f"Unit {n + 1}", ("red", "blue")[n % 2], 10, ("25mm", "32mm")[n // 2 % 2]) for n in range(20)]
MOVERS = UNITS[-6:]  # the front rows, which have room to advance
STILL_FRAMES = 100  # long enough for the tracker's second looks to count in the mean

PATIENCE = 120  # seconds, which a busy machine may need

Spots = list[tuple[float, float]]


class Delay(NamedTuple):
    """From a hand's leaving to its move's showing: by the clock, and by the server's processor time."""

    seconds: float
    processor: float


def new_scene() -> BareScene:
    return BareScene(UNITS, size=(72.0, 48.0), lens=LENS)


def as_from_a_pi(frame: Frame) -> np.ndarray:
    """A simulated frame's planes, as picamera2 lays them out."""
    assert frame.colour is not None
    _, v, u = cv2.split(cv2.cvtColor(frame.colour, cv2.COLOR_BGR2YCrCb))
    return np.vstack([plane.reshape(-1, LENS.size[0]) for plane in (frame.grey, u, v)])


def still_frames() -> tuple[int, list[float], float]:
    """The models followed, and the processor's milliseconds for each still frame and for OpenCV, on one thread."""
    cv2.setNumThreads(1)
    scene = new_scene()

    def next_frame() -> float:
        frame = scene.picture()
        frame = YuvFrame.copied_from(as_from_a_pi(frame), *LENS.size, frame.seconds)
        start = time.process_time()
        scene.tracker.track(frame)
        return 1000 * (time.process_time() - start)

    def opencv_pass() -> float:
        grey, start = scene.picture().grey, time.process_time()
        by_opencv(grey, scene.table, tuned=False)
        return 1000 * (time.process_time() - start)

    scene.after(10)
    for _ in scene.deploy():
        scene.after(8)
    followed = sum(miss < 0.3 for miss in scene.misses(scene.after()).values())
    return followed, [next_frame() for _ in range(STILL_FRAMES)], statistics.median(opencv_pass() for _ in range(5))


@cache
def staged() -> tuple[BareScene, Iterator[str]]:
    return (scene := new_scene()), scene.deploy()


def film(folder: Path, action: str = "", unit: str = "") -> tuple[list[Path], Spots]:
    """Changes the drawn table, and returns files of it with different noise, and where the `unit` now stands."""
    scene, deployment = staged()

    def spots() -> Spots:
        return [(at.x, at.y) for piece, at in scene.truth.items() if scene.table.unit_of[piece].name == unit]

    if action == "set down":
        next(deployment)
    elif action == "reach in":
        scene.reach_in(*spots()[0])
    elif action == "move":
        scene.hands_off()
        scene.move(unit, 0.5, 4 if scene.table.unit[unit].side == "red" else -4)
    files = [folder / f"{time.monotonic_ns()}-{number}.npy" for number in range(3)]
    for file in files:
        np.save(file, as_from_a_pi(scene.picture()))
    return files, spots()


class FilmedCamera:
    """A camera that shows files in turn. Each frame is a new copy, as the Pi's are."""

    kind, length = "camera", None

    def __init__(self, files: list[Path]) -> None:
        self._lock, self.files, self._turns = threading.Lock(), files, cycle(files)

    def show(self, files: list[Path]) -> None:
        with self._lock:
            old, self.files, self._turns = self.files, files, cycle(files)
        for file in old:
            file.unlink()

    def read(self) -> Frame:
        with self._lock:
            return YuvFrame.copied_from(np.load(next(self._turns), mmap_mode="r"), *LENS.size, time.monotonic())

    def close(self) -> None: ...


class Screen:
    """An open page: what the server's stream last said."""

    def __init__(self, client: Client) -> None:
        self.topics: dict[str, Any] = client.screen
        threading.Thread(target=self._listen, args=(client,), daemon=True).start()

    def _listen(self, client: Client) -> None:
        for line in client.open("/api/stream"):
            if line.startswith(b"data:"):
                self.topics = self.topics | json.loads(line[5:])

    @property
    def prompt(self) -> str:
        return str((self.topics["game"]["question"] or {}).get("prompt"))

    @property
    def is_still(self) -> bool:
        return bool(self.topics["live"]["camera"]["kind"] == "still")

    def shows(self, unit: str, spots: Spots) -> bool:
        shown = [(p["x"], p["y"]) for p in self.topics["live"]["pieces"] if p["unit"] == unit and p["x"] is not None]
        return all(any(math.dist(spot, each) < 0.3 for each in shown) for spot in spots)

    def wait(self, check: Callable[..., bool], *arguments: object) -> Delay:
        start, used = time.monotonic(), time.process_time()
        while not check(*arguments):
            if time.monotonic() > start + PATIENCE:
                sys.exit(f"Stuck at {self.prompt!r}, with the camera {self.topics['live']['camera']}")
            time.sleep(0.01)
        return Delay(time.monotonic() - start, time.process_time() - used)


def table_file() -> str:
    units = [
        {"name": unit.name, "side": unit.side, "count": 10, "base": str(unit.models[0].base), "height": "1.2in"}
        for unit in UNITS
    ]
    return tomlkit.dumps({"table": {"size": ["6ft", "4ft"]}, "camera": {"model": "pi-module-3"}, "units": units})


@contextmanager
def served(camera: FilmedCamera, table: Path) -> Iterator[Client]:
    settings = Settings("127.0.0.1", 0, data=table.parent / "data", pins="none", table=table, camera="usb:0")
    with patch.object(pi_app.parts, "camera_opener", lambda *_: lambda: camera), open_station(settings) as station:
        threading.Thread(target=station.server.serve, daemon=True).start()
        yield Client(address_of(station.server).rstrip("/"))


def served_moves(studio: ProcessPoolExecutor, folder: Path) -> tuple[list[Delay], float]:
    """Deploys the armies before a real server, moves some units, and starts the server again."""
    (table := folder / "table.toml").write_text(table_file())
    camera = FilmedCamera(studio.submit(film, folder).result()[0])

    def act(action: str, unit: str) -> Spots:
        files, spots = studio.submit(film, folder, action, unit).result()
        camera.show(files)
        return spots

    with served(camera, table) as client:
        screen = Screen(client)
        screen.wait(lambda: screen.prompt == "Clear the table" and screen.is_still)
        client.tell("pick", key="learn:clear")
        for unit in UNITS:
            screen.wait(lambda name: screen.prompt.startswith(f"Set down {name}:"), unit.name)
            act("set down", unit.name)
        delays = []
        for unit in MOVERS:
            screen.wait(lambda: screen.is_still and not screen.prompt.startswith("Set down"))
            act("reach in", unit.name)
            screen.wait(lambda: not screen.is_still)
            delays.append(screen.wait(screen.shows, unit.name, act("move", unit.name)))
        time.sleep(10)  # for the camera's memory to be stored
    # The whole table is read after a restart, and searched if a unit has moved meanwhile.
    spots = act("move", MOVERS[0].name)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as again:
        restarted = again.submit(served_again, camera.files, table, spots).result()
    return delays, restarted


def served_again(files: list[Path], table: Path, spots: Spots) -> float:
    """The megabytes that a server takes to pick a game up, in which the first of the movers has gone to `spots`."""
    with served(FilmedCamera(files), table) as client:
        screen = Screen(client)
        screen.wait(screen.shows, MOVERS[0].name, spots)
    return peak_megabytes()


def peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def main() -> bool:
    with (
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as studio,
        tempfile.TemporaryDirectory() as folder,
    ):
        followed, frames, opencv = studio.submit(still_frames).result()
        median, mean = statistics.median(frames), statistics.mean(frames)
        print(
            f"{followed} of 200 models followed. A still frame: {median:.1f} ms, {opencv / median:.0f} times "
            f"as fast as OpenCV's {opencv:.0f} ms; the mean {mean:.1f} ms, {opencv / mean:.0f} times",
            flush=True,
        )
        delays, restarted = served_moves(studio, Path(folder))
    megabytes = peak_megabytes()
    waits, work = zip(*delays, strict=True)
    print(f"A move shows after {statistics.median(waits):.2f} s; the slowest {max(waits):.2f} s")
    print(f"In that time the server works for {statistics.median(work):.2f} s; at most {max(work):.2f} s")
    print(f"serve took at most {megabytes:.0f} MB, and {restarted:.0f} MB after a restart")
    is_quick = opencv / mean >= LEAST_TIMES_OPENCV and max(waits) <= MOST_SECONDS
    return followed == 200 and is_quick and max(megabytes, restarted) <= MOST_MB


if __name__ == "__main__":
    sys.exit(not main())
