"""The address of a phone's or a network camera's stream, and the part of it that may be shown."""

import os
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urlsplit

from rules.table.errors import TablesightError

if TYPE_CHECKING:
    from vision.sources.stream import StreamCamera

_LEFT_OUT = "/…"
_LONGEST = 1000
_EXAMPLES = "such as http://192.168.1.20:8080/video or rtsp://name:password@192.168.1.20:554/live"
_HOST = re.compile(r"(?:[\w.-]+|\[[\da-f:.]+\])(?::\d{1,5})?", re.ASCII | re.IGNORECASE)


def is_address(name: str) -> bool:
    """Whether a camera's name is meant as an address. A mistyped one counts, since it must not be quoted either."""
    return bool(re.search(r"^\s*\w+:/|:.*[@?]", name)) and not os.path.lexists(name)


@dataclass(frozen=True)
class StreamAddress:
    """A stream's `url`, which only the decoder may be given, and the form of it that is `shown`.

    Cameras also take passwords in the path and the query, so nothing is shown but the scheme, the host and the port.
    """

    url: str = field(repr=False)
    shown: str

    @classmethod
    def parse(cls, typed: str) -> "StreamAddress":
        """Reads an address. Its errors never quote it."""
        typed = typed.strip()
        if not re.match(r"(?i)(https?|rtsp)://", typed):
            raise TablesightError(f"A stream's address begins with http://, https:// or rtsp://, {_EXAMPLES}")
        mistyped = TablesightError(f"The stream's address is mistyped. Copy it from the camera, {_EXAMPLES}")
        try:
            parts = urlsplit(typed)
            login, _, host = parts.netloc.rpartition("@")
            rest = parts.path + (f"?{parts.query}" if parts.query else "")
            if "@" in rest + parts.fragment:
                raise TablesightError(
                    "In a stream's password, write / as %2F, ? as %3F and # as %23. After the host, write @ as %40."
                )
            if len(typed) > _LONGEST or not typed.isprintable() or not _HOST.fullmatch(host) or parts.port == 0:
                raise mistyped
        except ValueError:
            raise mistyped from None
        login = ":".join(quote(unquote(part), safe="") for part in login.split(":", 1))
        url = f"{parts.scheme}://{login}{'@' if login else ''}{host}{rest.replace(' ', '%20')}"
        return cls(url, f"{parts.scheme}://{host}{_LEFT_OUT if login or rest.strip('/') else ''}")

    def open(self) -> "StreamCamera":
        """Starts to connect. Any fault in that comes from the first `read`."""
        self.check_whole()
        from vision.sources.stream import StreamCamera  # a second FFmpeg, which other cameras need not load

        return StreamCamera(self.url, self.shown)

    def check_whole(self) -> None:
        """Refuses the shown form of an address, as it comes back from a page or a backup."""
        if _LEFT_OUT in self.url:
            raise TablesightError("Only the start of the stream's address is known. Type all of it in Set-up.")


def shown(camera: str) -> str:
    """A camera's name as pages, logs and backups may have it."""
    try:
        return StreamAddress.parse(camera).shown if is_address(camera) else camera
    except TablesightError:
        return "a mistyped address"
