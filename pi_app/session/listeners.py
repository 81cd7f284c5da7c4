"""Telling several parts of the application about a change."""

import logging
from collections.abc import Callable
from typing import Generic, ParamSpec

News = ParamSpec("News")
log = logging.getLogger(__name__)


class Listeners(Generic[News]):
    """Functions to call with some news. None may rely on the order, and one that raises does not silence the rest."""

    def __init__(self) -> None:
        self._listeners: list[Callable[News, None]] = []

    def add(self, listener: Callable[News, None]) -> None:
        self._listeners.append(listener)

    def notify(self, *news: News.args, **named: News.kwargs) -> None:
        for listener in self._listeners:
            try:
                listener(*news, **named)
            except Exception:
                log.exception("A listener failed: %r", listener)
