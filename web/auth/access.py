"""Who may use each route, and from where."""

import ipaddress
import socket
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlsplit

from flask import abort, request

# A paired screen may `press` the buttons, and no more. `camera` is the owner, or whoever has the owner's camera key.
Level = Literal["watch", "press", "play", "camera", "owner"]
View = Callable[..., Any]

_HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain", ".fritz.box")


@dataclass(frozen=True)
class Access:
    """Who may use a route. `largest` is the most that a request may carry, in megabytes."""

    level: Level
    in_station_mode: Level
    largest: int = 1


def allow(level: Level, in_station_mode: Level | None = None, largest: int = 1) -> Callable[[View], View]:
    """Declare who may use a route."""

    def declare(view: View) -> View:
        view.__dict__["access"] = Access(level, in_station_mode or level, largest)
        return view

    return declare


def access_of(view: Callable[..., Any] | None) -> Access | None:
    return getattr(view, "access", None)


def own_names(more: Iterable[str] = ()) -> frozenset[str]:
    """The host names that this machine answers to."""
    full = socket.gethostname().lower()
    return frozenset(
        {"localhost", full, *(full.split(".")[0] + domain for domain in _HOME_DOMAINS), *map(str.lower, more)}
    )


def refuse_other_sites(names: frozenset[str]) -> None:
    """Refuse a request that another site has made a browser send, or that comes by a host name that is not ours."""
    if not _is_ours(request.host, names):
        abort(403, "Tablesight does not answer to that host name. Use the address that it printed, or --name.")
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    own = (f"http://{request.host}".lower(), f"https://{request.host}".lower())
    from_here = request.headers.get("Sec-Fetch-Site", "same-origin") in ("same-origin", "none")
    if not from_here or request.headers.get("Origin", own[0]).lower() not in own:
        abort(403, "This request came from another site. Use Tablesight's own page.")


def _is_ours(host: str, names: frozenset[str]) -> bool:
    try:
        name = (urlsplit(f"//{host}").hostname or "").removesuffix(".")
        return name in names or bool(ipaddress.ip_address(name))
    except ValueError:
        return False
