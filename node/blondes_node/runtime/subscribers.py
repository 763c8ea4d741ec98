"""Callbacks that wait for the same news."""

import logging
from collections.abc import Callable
from typing import Generic, ParamSpec

News = ParamSpec("News")

_logger = logging.getLogger(__name__)


class Subscribers(Generic[News]):
    """One that fails is logged, and keeps the news from none of the others."""

    def __init__(self) -> None:
        self._callbacks: dict[object, Callable[News, object]] = {}

    def add(self, callback: Callable[News, object]) -> Callable[[], None]:
        """Returns the function that removes it."""
        key = object()
        self._callbacks[key] = callback

        def remove() -> None:
            self._callbacks.pop(key, None)

        return remove

    def tell(self, *news: News.args, **named: News.kwargs) -> None:
        for callback in list(self._callbacks.values()):
            try:
                callback(*news, **named)
            except Exception:
                _logger.exception("A subscriber failed")
