"""A phone or a network camera that sends MJPEG over HTTP, or any video over RTSP.

This uses PyAV. When a stream's picture changes size, OpenCV's reader stretches it (5.1) or repeats the last one (4.11).
"""

import threading
import time
from typing import Literal, TypeAlias

import av
import numpy as np
from av.video.codeccontext import VideoCodecContext

from vision.frames import CameraLostError, Frame
from vision.sources.files import frame_of
from vision.sources.pictures import MOST_PIXELS

Packet: TypeAlias = "av.Packet[av.VideoStream]"

_CONNECT_TIMEOUT, _PACKET_TIMEOUT = 8.0, 4.0  # seconds
_PICTURE_TIMEOUT = 15.0  # seconds: key frames may be ten apart, and the watchdog allows thirty
_MOST_DECODING = 1.0  # seconds spent on catching up, before waiting for a key frame instead
_MOST_WAITING = 600  # packets
_DECODER_OPTIONS = {"max_pixels": str(MOST_PIXELS), "err_detect": "explode"}
_OPTIONS = {
    "protocol_whitelist": "http,https,tcp,tls",
    "http_proxy": "none",  # the camera is in the same room, and a proxy would be told its password
    "tls_verify": "0",  # phones sign their own certificates
    "rtsp_transport": "tcp",  # over UDP, Wi-Fi loses parts of pictures
    "allowed_media_types": "video",
    # Or FFmpeg studies the stream for seconds before it gives a packet.
    "analyzeduration": "1",
    "fpsprobesize": "0",
    "max_pixels": str(MOST_PIXELS),
}

_STOPPED = "has stopped sending pictures. Keep its app open, its screen on and its charger in."
_NO_ANSWER = "does not answer. Start its app, and check its address and that it is on the same network."
_NO_VIDEO = "gives no video at that address. Use the MJPEG or RTSP address that it names, which often ends in /video."
_REFUSED = "refuses the name or password. Put them in its address, as name:password@ before the host."
_DAMAGED = "sends no picture that can be used. Choose MJPEG in its settings, at under 70 megapixels."


class StreamCamera:
    """The source of frames from one connection to a stream. After a `CameraLostError`, make another.

    A thread takes packets as they come, and keeps only those since the last key frame. `read` decodes them and gives
    the newest picture, so a slow reader misses frames but is not left behind. In MJPEG every packet is a key frame.
    """

    kind: Literal["photo", "recording", "camera"] = "camera"
    length: int | None = None

    def __init__(self, url: str, name: str) -> None:
        self._url, self._name, self._changed = url, name, threading.Condition()
        self._decoder: VideoCodecContext | None = None
        self._waiting: list[Packet] = []
        self._in_step = False  # whether every packet since a key frame has been decoded
        self._trouble, self._closed = "", False
        av.logging.set_level(None)  # FFmpeg's messages may quote the address
        self._receiver = threading.Thread(target=self._receive, name="stream", daemon=True)
        self._receiver.start()

    def read(self) -> Frame | None:
        """The newest picture that has not been given yet, or `None` once interrupted."""
        deadline = time.monotonic() + _PICTURE_TIMEOUT
        while (patience := deadline - time.monotonic()) > 0:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._trouble or self._closed, patience)
                packets, self._waiting = self._waiting, []
            if self._closed:
                return None
            if self._trouble:
                break
            if frame := self._decode(packets):
                return frame
        trouble = self._trouble or (_DAMAGED if self._decoder else _NO_ANSWER)
        raise CameraLostError(f"The camera at {self._name} {trouble}")

    def interrupt(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def close(self) -> None:
        self.interrupt()
        # Some apps serve one client at a time. A receiver that is still waiting ends at its own timeout.
        self._receiver.join(0.5)

    def _decode(self, packets: list[Packet]) -> Frame | None:
        """The last picture in these packets, unless it is damaged, rests on one that is, or comes too late."""
        taken_at, newest = time.monotonic(), None
        for packet in packets:
            if time.monotonic() - taken_at > _MOST_DECODING:
                with self._changed:
                    self._waiting.clear()  # a key frame that has waited would bring another backlog with it
                self._in_step = False
                return None
            self._in_step |= packet.is_keyframe
            if not (self._in_step and self._decoder):
                continue
            try:
                for newest in self._decoder.decode(packet):
                    self._in_step &= not newest.is_corrupt
            except av.FFmpegError:
                self._in_step = False
        if newest is None or not self._in_step:
            return None
        return frame_of(np.asarray(newest.to_ndarray(format="bgr24"), np.uint8), taken_at)

    def _receive(self) -> None:
        trouble = _STOPPED
        try:
            # With the format named, FFmpeg follows no playlist to other addresses.
            with av.open(
                self._url,
                format="rtsp" if self._url.startswith("rtsp:") else "mpjpeg",
                options=_OPTIONS,
                timeout=(_CONNECT_TIMEOUT, _PACKET_TIMEOUT),
            ) as container:
                decoder = container.streams.video[0].codec_context
                # More threads would hold frames back, or leave damage unmarked.
                decoder.thread_count, decoder.options = 1, dict(_DECODER_OPTIONS)
                for packet in container.demux(video=0):
                    if self._closed or not packet.size:
                        break
                    self._decoder = self._decoder or decoder
                    self._keep(packet)
            trouble = _STOPPED if self._decoder else _NO_VIDEO
        except Exception as error:  # its text holds the address, so none may reach the log
            trouble = _STOPPED if self._decoder else _why_not_opened(error)
        finally:
            with self._changed:
                self._trouble = trouble
                self._changed.notify_all()

    def _keep(self, packet: Packet) -> None:
        with self._changed:
            if packet.is_keyframe:
                self._waiting.clear()
            elif len(self._waiting) >= _MOST_WAITING:
                raise OverflowError("nothing is reading the stream")
            self._waiting.append(packet)
            self._changed.notify_all()


def _why_not_opened(error: Exception) -> str:
    if isinstance(error, av.error.HTTPUnauthorizedError | av.error.HTTPForbiddenError):
        return _REFUSED
    return _NO_ANSWER if isinstance(error, OSError | av.error.ExitError) else _NO_VIDEO
