"""Cameras that stream on loopback: a phone's MJPEG app, and a network camera's RTSP."""

import base64
import signal
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import cv2
import pytest

USER, PASSWORD = "owner", "hush@hush:4+2"
SECRET = "hush"  # in the password however it is escaped
_DEBIAN_PYTHON = "/usr/bin/python3"


def jpeg(picture):
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()


class MjpegCamera:
    """Sends `data` fifty times a second at /video to whoever has the password, and a web page at any other path."""

    def __init__(self, picture, lengths=True, pause=0.02):
        self.lengths, self.pause, self.port, self.sent = lengths, pause, 0, 0
        self.show(picture)
        self.start()
        self.address = f"http://{USER}:{PASSWORD}@127.0.0.1:{self.port}/video"

    def show(self, picture):
        self.data = jpeg(picture)

    def start(self):
        camera, self._stopped, self._stalled = self, threading.Event(), False
        stopped = self._stopped

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                if self.headers["Authorization"] != f"Basic {base64.b64encode(f'{USER}:{PASSWORD}'.encode()).decode()}":
                    return self.begin(401, "WWW-Authenticate", 'Basic realm="phone"')
                if not self.path.startswith("/video"):
                    self.begin(200, "Content-Type", "text/html")
                    return self.wfile.write(b"<!doctype html><title>Phone camera</title>\n")
                self.begin(200, "Content-Type", "multipart/x-mixed-replace; boundary=frame")
                with suppress(OSError):
                    while not stopped.wait(camera.pause):
                        if not camera._stalled:
                            data = camera.data
                            length = b"Content-Length: %d\r\n" % len(data) if camera.lengths else b""
                            self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n%b\r\n%b\r\n" % (length, data))
                            camera.sent += 1
                return None

            def begin(self, status, *header):
                self.send_response(status)
                self.send_header(*header)
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stall(self, stalled=True):
        self._stalled = stalled

    def close(self):
        self._stopped.set()
        self._server.shutdown()
        self._server.server_close()


class RtspCamera:
    """Sends a picture in H.264 ten times a second, with a key frame each second, to whoever has the password."""

    def __init__(self, picture, folder):
        probe = [_DEBIAN_PYTHON, "-Ic", "import gi; gi.require_version('GstRtspServer', '1.0')"]
        if not Path(_DEBIAN_PYTHON).exists() or subprocess.run(probe, capture_output=True).returncode:
            pytest.skip("GStreamer's RTSP server is not installed: .ci/run names its packages")
        self._folder, self._picture, self.port = folder, picture, 0
        self.start()
        self.address = f"rtsp://{USER}:{PASSWORD}@127.0.0.1:{self.port}/video"

    def show(self, picture):
        self._picture, file = picture, self._folder / f"{time.monotonic_ns()}.jpg"
        file.write_bytes(jpeg(picture))
        print(file, file=self._process.stdin, flush=True)

    def start(self):
        command = [_DEBIAN_PYTHON, "-I", Path(__file__).with_name("rtsp_server.py"), str(self.port), USER, PASSWORD]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.show(self._picture)
        self.port = int(self._process.stdout.readline())

    def stall(self, stalled=True):
        self._process.send_signal(signal.SIGSTOP if stalled else signal.SIGCONT)

    def close(self):
        if self._process.returncode is None:
            self._process.kill()
            self._process.communicate()
