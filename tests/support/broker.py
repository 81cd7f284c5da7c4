"""A real Mosquitto, on loopback."""

import os
import shutil
import socket
import subprocess

import pytest

from tests.support.server import wait_until


class Mosquitto:
    def __init__(self, folder, open_to_all=True):
        if not (program := shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")):
            pytest.skip("Mosquitto is not installed")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        settings = folder / "mosquitto.conf"
        settings.write_text(f"listener {self.port} 127.0.0.1\nallow_anonymous {str(open_to_all).lower()}\n")
        self._command, self.address = [program, "-c", settings], f"127.0.0.1:{self.port}"

    def start(self):
        self._process = subprocess.Popen(self._command, stderr=subprocess.DEVNULL)
        wait_until(self._is_listening)

    def stop(self):
        self._process.kill()
        self._process.wait()

    def _is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
