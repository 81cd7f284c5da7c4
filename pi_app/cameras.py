"""From the `--camera` option to a source of frames."""

from collections.abc import Callable
from pathlib import Path

from rules.table.errors import TablesightError
from vision.frames import Source
from vision.sources import open_file
from vision.usb import UsbCamera


def camera_opener(name: str) -> Callable[[], Source]:
    """A file is tried at once, since it will not get better. A camera may be plugged in later."""
    kind, _, number = name.strip().lower().partition(":")
    if kind == "usb":
        if number and not (number.strip().isdecimal() and len(number) < 5):
            raise TablesightError(f'--camera {name}: a USB camera goes by its number. Try "usb:0".')
        return lambda: UsbCamera(int(number or 0))
    open_file(Path(name)).close()
    return lambda: open_file(Path(name), colour=True)
