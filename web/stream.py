"""The latest news on each topic, for any number of screens. A slow screen skips ahead, and holds up nobody."""

import threading
import time
from collections.abc import Iterator

from web.encoding import json_text

HEARTBEAT = 3.0  # seconds: a write is the only way to learn that a screen has gone


class EventStream:
    def __init__(self) -> None:
        self._topics: dict[str, str] = {}
        self._news, self._closed = threading.Condition(), False

    def post(self, **topics: object) -> None:
        """Topics posted together arrive together."""
        texts = {topic: json_text(news) for topic, news in topics.items()}
        with self._news:
            self._topics = self._topics | texts
            self._news.notify_all()

    def whole(self) -> str:
        return _joined(self._topics, {})

    def follow(self) -> Iterator[str]:
        """Server-sent events: every topic at first, and then those that change. Each tells the time, for clocks."""
        yield "retry: 1000\n\n"
        sent: dict[str, str] = {}
        while not self._closed:
            topics = self._after(sent)
            yield f"id: {time.monotonic():.2f}\ndata: {_joined(topics, sent)}\n\n"
            sent = topics

    def _after(self, sent: dict[str, str]) -> dict[str, str]:
        with self._news:
            self._news.wait_for(lambda: self._topics != sent or self._closed, HEARTBEAT)
            return self._topics

    def close(self) -> None:
        with self._news:
            self._closed = True
            self._news.notify_all()


def _joined(topics: dict[str, str], sent: dict[str, str]) -> str:
    return "{" + ",".join(f'"{topic}":{text}' for topic, text in topics.items() if sent.get(topic) != text) + "}"
