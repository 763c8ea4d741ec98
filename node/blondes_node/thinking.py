"""Asks the built-in strategies for moves without holding up the loop."""

import logging
from random import Random
from typing import Any, cast

from blondes_node.apart import Apart, Gone
from blondes_node.rules import Play, View
from blondes_node.strategies import SLOW, Strategy, create

_log = logging.getLogger(__name__)

# It moves when a slow strategy's process cannot: a table never waits for a bot.
_FALLBACK = "casual"


class _Bench:
    """One player of each strategy. They keep nothing between moves, so each can serve every seat."""

    def __init__(self) -> None:
        self._players: dict[str, Strategy] = {}

    def ask(self, name: str, method: str, *arguments: object) -> Any:
        if name not in self._players:
            self._players[name] = create(name, Random())
        return getattr(self._players[name], method)(*arguments)


class Thinker:
    """Quick strategies answer on the spot. Slow ones share one process, started when it is first needed."""

    def __init__(self) -> None:
        self._here = _Bench()
        self._apart: Apart | None = None
        self._closed = False

    async def play(self, name: str, view: View) -> Play | None:
        if name in SLOW and not view.legal:
            return None
        return cast(Play | None, await self._ask(name, "play", view))

    async def give_back(self, name: str, view: View, count: int) -> list[int]:
        return cast(list[int], await self._ask(name, "give_back", view, count))

    def close(self) -> None:
        self._closed = True
        self._dismiss()

    async def _ask(self, name: str, method: str, *arguments: object) -> Any:
        if name not in SLOW:
            return self._here.ask(name, method, *arguments)
        if not self._closed:
            apart = self._apart
            try:
                apart = self._apart = apart or Apart(_Bench, quiet=True)
                return await apart.call("ask", name, method, *arguments)
            except (Gone, OSError):
                _log.info("The process that thinks for %s did not answer", name)
                if apart is self._apart:
                    self._dismiss()
        return self._here.ask(_FALLBACK, method, *arguments)

    def _dismiss(self) -> None:
        if self._apart:
            self._apart.close()
            self._apart = None
