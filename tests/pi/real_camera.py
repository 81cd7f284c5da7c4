"""Runs inside the chroot: the installed Tablesight, on real picamera2, through a stall and a busy camera."""

import time
from pathlib import Path

import cv2
import virtual_camera

from pi_app.hardware.demo_table import DemoTable
from pi_app.tables.source import TableSource
from rules.table.positions import State
from vision.frames import CameraLostError
from vision.live import LiveCamera
from vision.sources.pi_camera import PiCamera

simulated, source = DemoTable().camera, TableSource.example("free")
cv2.imwrite("/tmp/table.jpg", cv2.cvtColor(simulated.read().grey, cv2.COLOR_GRAY2BGR), [cv2.IMWRITE_JPEG_QUALITY, 95])
Path("/usr/share/libcamera/pipeline/virtual/virtual.yaml").write_text("""
"Virtual0":
  supported_formats:
  - {width: 4608, height: 2592, frame_rates: [5]}
  frames: {path: "/tmp/table.jpg"}
  model: "Virtual"
""")
virtual_camera.patch()
opened = []


def open_camera():
    opened.append(PiCamera(50, None, print))
    return opened[-1]


def wait_for(health):
    end, snapshot = time.monotonic() + 30, None
    while (snapshot := live.next(snapshot)).health != health:
        assert time.monotonic() < end, (snapshot.health, snapshot.trouble)
    return snapshot


def check(snapshot):
    seen = {piece: at.place for piece, at in snapshot.tracked.positions.items() if at.state == State.SEEN}
    worst = max(place.distance(simulated.world.places[piece]) for piece, place in seen.items())
    assert (snapshot.frame.grey.shape, len(seen), worst < 0.08) == ((2592, 4608), 33, True), (len(seen), worst)
    print(f'Frame {snapshot.number}: {len(seen)} of 33 tags, the worst {worst:.3f}" out')


live = LiveCamera(open_camera, table := source.table(), source.optics(table))
live.start()
check(wait_for("live"))
try:
    PiCamera(50, None, print)
    raise AssertionError("a busy camera opened")
except CameraLostError as error:
    assert "Another program" in str(error), error
    print("Busy:", error)
# With every buffer held no frame can come, as with a loose cable.
camera = opened[0]._camera
held = [camera.capture_request(wait=5.0) for _ in camera.allocator.buffers(camera.streams[0])]
print("Stalled:", wait_for("lost").trouble)
check(wait_for("live"))
assert len(opened) == 2
live.stop()
print("The camera recovered.")
