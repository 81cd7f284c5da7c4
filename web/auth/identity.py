"""Who is asking: the owner, a player, a paired screen, or a watcher."""

import hmac
import ipaddress
import secrets
from collections.abc import Callable, Sequence
from typing import Protocol

from flask import Response, abort, after_this_request, request, session
from werkzeug.exceptions import Unauthorized

from pi_app.station.seats import Seats, with_check_letter
from pi_app.station.visitors import Player
from pi_app.storage.owner import Owner
from web.auth.access import Level
from web.auth.cookies import keep_cookie
from web.auth.login_throttle import LoginThrottle

_SCREEN = "tablesight-screen"
_MOST_ADDRESSES = 50


class StationSettings(Protocol):
    """The owner's settings that decide who may do what."""

    @property
    def station_mode(self) -> bool: ...
    @property
    def screens(self) -> Sequence[str]:
        """The pairing codes that the owner has typed in."""


class NotAdmitted(Unauthorized):
    """A refusal that says what the browser `needs`: a seat or the PIN."""

    def __init__(self, description: str, needs: str) -> None:
        super().__init__(description)
        self.needs = needs


class Auth:
    """Decides who is asking. The owner's `key` signs the cookie that shows that a browser has the PIN or a seat."""

    def __init__(self, owner: Callable[[], Owner], settings: Callable[[], StationSettings], seats: Seats) -> None:
        self._owner, self.key, self.seats, self._settings = owner, owner().key, seats, settings
        self._pin_guesses, self._code_guesses = LoginThrottle(), LoginThrottle()
        self._favoured_addresses: tuple[str, ...] = ()

    @property
    def station_mode(self) -> bool:
        return self._settings().station_mode

    def is_owner(self) -> bool:
        # A cookie from the first release holds True, which equals the first generation.
        return session.get("owner") == self._owner().generation or (is_local() and not self.station_mode)

    def may_play(self) -> bool:
        return not self.station_mode or self.is_owner() or session.get("seat") in self.seats.held

    def player(self) -> Player:
        return Player(session.get("seat"), self.is_owner())

    def is_paired(self) -> bool:
        return _SCREEN in request.cookies and self.pairing_code() in self._settings().screens

    def may_press(self) -> bool:
        """Whether this browser's keys stand in for the buttons."""
        return self.may_play() or self.is_paired()

    def has_camera_key(self) -> bool:
        """Whether the request bears the key to the camera's view, as a source in a streaming program does."""
        key, given = self._owner().camera_key, request.authorization
        return bool(key and given and given.token and hmac.compare_digest(given.token.encode(), key.encode()))

    def is_watcher(self) -> bool:
        return not self.may_press()

    def is_favoured(self, address: str) -> bool:
        """Whether a player, the owner or a paired screen has been heard from there."""
        return address in self._favoured_addresses or address in self.seats.held.values()

    def unlock(self, pin: str) -> None:
        if not (right_pin := self._owner().pin):
            abort(403, "The station cannot read its PIN, so none works. Choose I have lost the PIN.")
        if not self._pin_guesses.is_right(pin, right_pin):
            abort(403, "That is not the owner's PIN.")
        self.sign_in_as_owner()

    def sign_in_as_owner(self) -> None:
        session["owner"], session.permanent = self._owner().generation, True

    def take_seat(self, code: str) -> None:
        if self.may_play():
            return
        if not self._code_guesses.is_right(code, self.seats.code):
            abort(403, "That is not the code on the big screen.")
        session["seat"] = self.seats.claim(request.remote_addr or "")

    def pairing_code(self) -> str:
        """This browser's code for pairing. It comes of a secret cookie, so copying it off the screen is no use."""
        return with_check_letter(hmac.digest(self.key.encode(), browser_secret().encode(), "sha256")[:7])

    def admit(self, level: Level) -> None:
        """Refuse a request from anyone below this level."""
        address = request.remote_addr or ""
        if self.station_mode and address not in self._favoured_addresses and (self.is_owner() or self.is_paired()):
            self._favoured_addresses = (*self._favoured_addresses[-_MOST_ADDRESSES:], address)
        if (level == "owner" or (level == "camera" and not self.has_camera_key())) and not self.is_owner():
            raise NotAdmitted("This needs the owner's PIN.", "pin")
        if (level == "play" and not self.may_play()) or (level == "press" and not self.may_press()):
            raise NotAdmitted("You are watching. To play, take a seat with the code on the big screen.", "seat")


def browser_secret() -> str:
    """What tells this browser from every other. It is kept in a cookie, and never shown."""
    secret = request.cookies.get(_SCREEN) or secrets.token_hex(16)

    @after_this_request
    def keep(response: Response) -> Response:
        keep_cookie(response, _SCREEN, secret)
        return response

    return secret


def is_local() -> bool:
    """Whether the request is from this machine, and not merely passed on by a proxy here."""
    address = ipaddress.ip_address(request.remote_addr or "0.0.0.0")
    forwarded = "X-Forwarded-For" in request.headers or "Forwarded" in request.headers
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback and not forwarded
