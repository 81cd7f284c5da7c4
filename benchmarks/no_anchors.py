"""The cost of a 12-megapixel table with no anchors, and how soon they are found: python -m benchmarks.no_anchors"""

import os
import time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks.tracker import army_of
from tests.support.scenes import arm
from vision.frames import FRAMES_A_SECOND

SECONDS = 120


def watch(busy: bool) -> None:
    scene, spent = army_of(25), 0.0
    scene.change(anchors=())
    for n in range(round(SECONDS * FRAMES_A_SECOND)):
        if busy and n % 10 == 0:
            scene.change(covers=(arm(10 + n % 53, 20),))
        frame, start = scene.camera.read(), time.process_time()
        scene.tracker.track(frame)
        spent += time.process_time() - start
    scene.change(anchors=None, covers=())
    frames = next(n for n in range(1, 1000) if scene.after().pose)
    print(
        f"{'An arm about' if busy else 'Still'}: {spent / SECONDS:.1%} of a core; "
        f"anchors found {frames / FRAMES_A_SECOND:.1f} s after they were laid"
    )


if __name__ == "__main__":
    for busy in (False, True):
        watch(busy)
