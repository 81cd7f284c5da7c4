"""The two limits that uvicorn has no setting for: how long a connection may stall, and whose may be open."""

import asyncio
import time
from collections.abc import Callable
from typing import Any, cast

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

LONGEST_STALL = 10.0  # seconds
MOST_CONNECTIONS = 300  # and as many again from favoured addresses, well within a process's 1,024 open files
_CHECK_EVERY = 0.5  # seconds


class Connections:
    """The open connections. Favoured addresses are counted apart, so that strangers cannot crowd them out."""

    def __init__(self, app: ASGIApp, is_favoured: Callable[[str], bool]) -> None:
        self._app, self._is_favoured = app, is_favoured
        self._open: dict[tuple[object, object], Connection] = {}

    def protocol(self, **settings: Any) -> asyncio.Protocol:
        """Make the protocol for a new connection. This is uvicorn's `http` setting."""
        return Connection(H11Protocol(**settings), self)

    def admit(self, connection: "Connection") -> bool:
        connection.is_favoured = self._is_favoured(connection.address)
        if sum(other.is_favoured == connection.is_favoured for other in self._open.values()) >= MOST_CONNECTIONS:
            return False
        self._open[connection.ends] = connection
        return True

    def forget(self, connection: "Connection") -> None:
        self._open.pop(connection.ends, None)

    def drop_all(self) -> None:
        """Drop every connection. Any thread may call this."""
        for connection in list(self._open.values()):
            connection.drop_soon()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Run the application. The time that it takes is not held against the client."""
        if not (connection := self._open.get((scope["client"], scope["server"]))):
            return
        more_body = True

        async def receive_from_client() -> Message:
            nonlocal more_body
            if not more_body:
                return await receive()
            connection.being_answered -= 1
            try:
                message = await receive()
            finally:
                connection.being_answered += 1
            more_body = message.get("more_body", False)
            return message

        connection.being_answered += 1
        try:
            await self._app(scope, receive_from_client, send)
        finally:
            connection.being_answered -= 1


class Connection(asyncio.Protocol):
    """One connection, passed on to `http` until the client stalls in sending a request or in reading a reply."""

    def __init__(self, http: asyncio.Protocol, connections: Connections) -> None:
        self._http, self._connections, self._loop = http, connections, asyncio.get_running_loop()
        self._sent_at = self._read_at = time.monotonic()  # when the client last did each, or had no need to
        self._unread = 0  # bytes
        self._next_check: asyncio.TimerHandle | None = None
        self.is_favoured = False
        self.being_answered = 0  # requests for which the client is waiting on the application

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        client, server = (transport.get_extra_info(end) for end in ("peername", "sockname"))
        if client:  # or else it has gone already
            self.address, self.ends = client[0], (client[:2], server[:2])
        if not (client and self._connections.admit(self)):
            self._transport.abort()
            return
        # With nothing queued behind the socket's own buffer, a slow screen skips to the latest news.
        self._transport.set_write_buffer_limits(0)
        self._http.connection_made(transport)
        self._check()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._next_check:
            self._next_check.cancel()
            self._connections.forget(self)
            self._http.connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._sent_at = time.monotonic()
        self._http.data_received(data)

    def pause_writing(self) -> None:
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._read_at = time.monotonic()
        self._http.resume_writing()

    def drop_soon(self) -> None:
        self._loop.call_soon_threadsafe(self._transport.abort)

    def _check(self) -> None:
        now, unread = time.monotonic(), self._transport.get_write_buffer_size()
        if not unread or unread < self._unread:
            self._read_at = now
        if unread or self.being_answered:
            self._sent_at = now
        self._unread = unread
        self._next_check = self._loop.call_later(_CHECK_EVERY, self._check)
        if now - min(self._sent_at, self._read_at) > LONGEST_STALL:
            self._transport.abort()
