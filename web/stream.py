"""The latest news on each topic, for any number of screens. A slow screen skips ahead, and holds up nobody."""

import asyncio
import threading
import time
from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from flask import Response, request

from web.encoding import json_text

HEARTBEAT = 3.0  # seconds: a page that hears nothing for long takes the station to be gone
HANDED_OVER = "tablesight.live_reply"  # the key in a request's ASGI scope


class EventStream:
    """The latest news on each topic. Any thread may post, and screens follow in the server's event loop."""

    def __init__(self) -> None:
        self._topics: dict[str, str] = {}
        self._split_topics: dict[str, str] = {}
        self._lock, self._closed = threading.Lock(), False
        self._loop: asyncio.AbstractEventLoop | None = None
        self._followers: list[asyncio.Event] = []

    def post(self, split: Mapping[str, object] | None = None, /, **topics: object) -> None:
        """Publish news. Topics posted together arrive together.

        Screens that ask for it get the `split` topics too, in place of any of the same name. So a large part that
        seldom changes can be a topic of its own, and need not be sent each time.
        """
        texts, split_texts = _texts(topics), _texts(split or {})
        with self._lock:
            before, self._topics = self._topics, self._topics | texts
            self._split_topics = self._split_topics | texts | split_texts
            if self._topics != before:
                self._wake_followers()

    def whole(self) -> str:
        """Every topic, as one JSON object."""
        return _joined(self._topics, {})

    async def follow(self, goes_first: bool, is_split: bool = False) -> AsyncGenerator[str, None]:
        """Server-sent events: every topic at first, and then those that change. Each tells the time, for clocks."""
        self._loop, has_news = asyncio.get_running_loop(), asyncio.Event()
        self._followers.insert(0 if goes_first else len(self._followers), has_news)

        def latest() -> dict[str, str]:
            return self._split_topics if is_split else self._topics

        try:
            yield "retry: 1000\n\n"
            sent: dict[str, str] = {}
            while not self._closed:
                topics = latest()
                yield f"id: {time.monotonic():.2f}\ndata: {_joined(topics, sent)}\n\n"
                sent = topics
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT):
                        while latest() == sent and not self._closed:
                            await has_news.wait()
                            has_news.clear()
        finally:
            self._followers.remove(has_news)

    def close(self) -> None:
        """End every screen's stream."""
        with self._lock:
            self._closed = True
            self._wake_followers()

    def _wake_followers(self) -> None:
        def wake() -> None:
            for has_news in self._followers:
                has_news.set()

        if self._loop and self._followers:
            self._loop.call_soon_threadsafe(wake)


@dataclass(frozen=True)
class LiveReply:
    """Events that the gateway goes on sending after Flask has answered, so that they hold no thread."""

    events: AsyncGenerator[str, None]
    on_close: Callable[[], None]

    def hand_over(self) -> Response:
        """Leave the events with the gateway, and give the response for a route to return."""
        if request.method == "HEAD":
            self.on_close()
        else:
            request.environ["asgi.scope"][HANDED_OVER] = self
        return Response(iter(()), mimetype="text/event-stream")


def _texts(topics: Mapping[str, object]) -> dict[str, str]:
    return {topic: json_text(news) for topic, news in topics.items()}


def _joined(topics: dict[str, str], sent: dict[str, str]) -> str:
    return "{" + ",".join(f'"{topic}":{text}' for topic, text in topics.items() if sent.get(topic) != text) + "}"
