"""Telling systemd that the service is ready, and still alive."""

import os
import socket
from contextlib import suppress


def notify(state: str) -> None:
    """Send systemd a notice such as `READY=1`. Outside systemd it does nothing."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.sendto(state.encode(), socket.MSG_DONTWAIT, "\0" + address[1:] if address[0] == "@" else address)
