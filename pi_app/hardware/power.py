"""Shutting the Pi down, and starting the station again."""

import os
import signal
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pi_app.storage.files import write_whole
from rules.table.errors import TablesightError

_TO_ANSWER = 0.5  # seconds, for the request that asked


@dataclass(frozen=True)
class PowerStatus:
    """Whether the Pi is going off."""

    off: bool


class Power:
    """Shuts down and restarts.

    The service may not shut the Pi down itself. It makes a file, which `tablesight-shutdown.path` watches for.
    """

    def __init__(self, show: Callable[[PowerStatus], None]) -> None:
        self._show, self._flag = show, os.environ.get("TABLESIGHT_SHUTDOWN_FILE")
        self.restarting = False
        show(PowerStatus(off=False))

    @property
    def can_shut_down(self) -> bool:
        return bool(self._flag)

    def shut_down(self) -> None:
        if not self._flag:
            raise TablesightError("Only a station installed with ./setup.sh pi can be shut down from here.")
        write_whole(Path(self._flag), "")
        self._show(PowerStatus(off=True))

    def restart(self) -> None:
        self.restarting = True
        threading.Timer(_TO_ANSWER, os.kill, (os.getpid(), signal.SIGTERM)).start()
