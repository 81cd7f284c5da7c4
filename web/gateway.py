"""The way from the server's event loop into Flask's threads. Whatever waits on a client waits in the loop."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import Any, cast

from a2wsgi import WSGIMiddleware
from a2wsgi.wsgi import build_environ
from flask import Flask, request
from starlette.responses import JSONResponse, StreamingResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from werkzeug.exceptions import ClientDisconnected, HTTPException, RequestEntityTooLarge

from web.app import MEGABYTE, REFUSAL_HEADERS
from web.auth.identity import Auth
from web.auth.rate_limiter import RateLimiter
from web.stream import HANDED_OVER, LiveReply

LARGEST_HEADERS = 32_000  # bytes
_FILE_CHUNKS_HELD = 64  # of 8 kB: more than any static file, so that a slow reader keeps no thread


class Gateway:
    """The Flask application as an ASGI one. Players have threads that watchers cannot use."""

    def __init__(self, app: Flask, auth: Auth) -> None:
        self._app, self._auth, self._rate_limiter = app, auth, RateLimiter()
        self._for_players = self._threads(10)
        self._for_watchers = self._threads(1)
        self._for_files_and_sign_in = self._threads(2)

    def close(self) -> None:
        for threads in (self._for_players, self._for_watchers, self._for_files_and_sign_in):
            threads.executor.shutdown()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with ExitStack() as place_in_line:
            try:
                _check_headers(scope)
                with self._app.request_context(cast(Any, build_environ)(scope, None)):
                    is_watcher, length = self._auth.is_watcher(), request.content_length
                is_file = scope["path"].startswith("/static/")
                if is_watcher and not is_file:
                    await self._rate_limiter.count(scope["client"][0])
                receive_body = await _read_ahead(receive, length)
                if not is_watcher:
                    threads = self._for_players
                elif is_file or scope["method"] not in ("GET", "HEAD"):
                    threads = self._for_files_and_sign_in
                else:
                    place_in_line.enter_context(self._rate_limiter.place_in_line())
                    threads = self._for_watchers
            except HTTPException as refusal:
                reply = JSONResponse({"error": refusal.description}, refusal.code or 400, REFUSAL_HEADERS)
                await reply(scope, receive, send)
                return
            head: Message = {}

            async def pass_on(message: Message) -> None:
                place_in_line.close()  # Flask's work is done, however slowly the reply is read
                if HANDED_OVER in scope:
                    head.update(message)
                else:
                    await send(message)

            await cast(ASGIApp, threads)(scope, receive_body, pass_on)
        if live_reply := scope.get(HANDED_OVER):
            await _send_live(live_reply, head, scope, receive, send)

    def _threads(self, count: int) -> WSGIMiddleware:
        return WSGIMiddleware(cast(Any, self._call_flask), count, _FILE_CHUNKS_HELD)

    def _call_flask(self, environ: dict[str, Any], start_response: Callable[..., Any]) -> Iterable[bytes]:
        if "HTTP_TRANSFER_ENCODING" in environ:
            environ["wsgi.input_terminated"] = True  # or Flask takes a body of no stated length to be empty
        return self._app(environ, start_response)


def _check_headers(scope: Scope) -> None:
    lines = [scope["raw_path"], scope["query_string"], *(b"%s: %s\r\n" % header for header in scope["headers"])]
    if sum(map(len, lines)) > LARGEST_HEADERS:
        raise RequestEntityTooLarge(f"The request's headers are over the limit of {LARGEST_HEADERS // 1000} kB.")


async def _read_ahead(receive: Receive, length: int | None) -> Receive:
    """Wait for an ordinary request's whole body. A larger one is left for Flask to refuse unread, or to take."""
    body, more_body = bytearray(), True

    async def receive_unless_gone() -> Message:
        if (message := await receive())["type"] == "http.disconnect":
            raise ClientDisconnected  # half an upload must not pass for a whole one
        return message

    while more_body and max(length or 0, len(body)) <= MEGABYTE:
        message = await receive_unless_gone()
        body += message["body"]
        more_body = message["more_body"]
    held: list[Message] = [{"type": "http.request", "body": body, "more_body": more_body}]

    async def receive_body() -> Message:
        return held.pop() if held else await receive_unless_gone()

    return receive_body


async def _send_live(reply: LiveReply, head: Message, scope: Scope, receive: Receive, send: Send) -> None:
    """Send Flask's status and headers, and then the reply's events until they end or the client goes."""
    try:
        response = StreamingResponse(reply.events, head["status"])
        response.raw_headers = head["headers"]
        await response(scope, receive, send)
    finally:
        reply.on_close()
        await reply.events.aclose()
