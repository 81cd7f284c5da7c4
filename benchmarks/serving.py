"""What `serve` costs on a still 12-megapixel table at five frames a second, with one screen open.

Run from the project's folder, on Linux: python -m benchmarks.serving TABLE PHOTO
"""

import re
import sys
import tempfile
import threading
import time
from pathlib import Path
from unittest.mock import patch

import pi_app.parts
from pi_app.parts import Settings
from pi_app.server import address_of
from pi_app.wiring import open_station
from tests.support.server import Client
from vision.frames import Frame
from vision.sources.pictures import read_picture

SECONDS, MOST_SHARE, MOST_MB = 20, 0.15, 500
FEWEST_FRAMES = 4.5 * SECONDS  # with fewer, a small share would prove nothing


class PhotoCamera:
    """A camera whose frames need no decoding. Each is a new copy, as the Pi's are."""

    kind, length = "camera", None

    def __init__(self, photo: str) -> None:
        self._grey = read_picture(Path(photo))

    def read(self) -> Frame:
        return Frame(self._grey.copy(), time.monotonic())

    def close(self) -> None: ...


def main(table: str, photo: str) -> bool:
    with (
        tempfile.TemporaryDirectory() as data,
        patch.object(pi_app.parts, "camera_opener", lambda *_: lambda: PhotoCamera(photo)),
        open_station(
            Settings("127.0.0.1", 0, data=Path(data), pins="none", table=Path(table), camera="usb:0")
        ) as station,
    ):
        threading.Thread(target=station.server.serve, daemon=True).start()
        client = Client(address_of(station.server).rstrip("/"))
        threading.Thread(target=lambda: sum(map(len, client.open("/api/stream"))), daemon=True).start()
        first, used = client.ask("/api/table")["frame"], time.process_time()
        time.sleep(SECONDS)
        share, frames = (time.process_time() - used) / SECONDS, client.ask("/api/table")["frame"] - first
    megabytes = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000
    print(f"{frames / SECONDS:.1f} frames a second: {share:.1%} of one core, and at most {megabytes:.0f} MB")
    return frames >= FEWEST_FRAMES and share <= MOST_SHARE and megabytes <= MOST_MB


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
