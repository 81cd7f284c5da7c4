"""Lets real picamera2 run on libcamera's virtual camera. In the chroot, every Python imports this first."""

import contextlib
import mmap
import os
import sys
from unittest.mock import MagicMock

SIZE = (4608, 2592)

for name in ("kms", "pykms", "pidng", "pidng.camdefs", "pidng.core", "OpenEXR", "Imath", "libarchive"):
    sys.modules[name] = MagicMock()


def patch():
    import libcamera
    import picamera2.picamera2
    from picamera2.allocators.allocator import Allocator

    class Mapping(contextlib.nullcontext):
        def __init__(self, allocator, buffer, _write):
            super().__init__(allocator.mapped_buffers[buffer])

    class InMemory(Allocator):
        """In place of the Pi's DMA heap."""

        def __init__(self):
            self.sync, self.mapped_buffers, self._buffers = Mapping, {}, {}

        def allocate(self, configuration, _use_case):
            for stream in configuration:
                self._buffers[stream.stream] = [self._buffer(stream) for _ in range(stream.buffer_count)]

        def _buffer(self, stream):
            os.ftruncate(file := os.memfd_create("frame"), stream.frame_size)
            grey, planes = stream.stride * stream.size.height, [libcamera.FrameBuffer.Plane() for _ in "YUV"]
            for plane, (offset, length) in zip(planes, ((0, 4), (4, 1), (5, 1)), strict=True):
                plane.fd, plane.offset, plane.length = file, offset * grey // 4, length * grey // 4
            self.mapped_buffers[buffer := libcamera.FrameBuffer(planes)] = mmap.mmap(file, stream.frame_size)
            return buffer

        def buffers(self, stream):
            return self._buffers[stream]

    picamera2.picamera2.DmaAllocator = InMemory
    picamera2.Picamera2._get_raw_modes = lambda _: [{"format": "NV12", "size": SIZE}]
