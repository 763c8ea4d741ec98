"""Asks the built-in strategies for moves without holding up the loop."""

import logging
from random import Random
from typing import Any, cast

from blondes_node.rules import Play, View
from blondes_node.runtime.worker import Worker, WorkerDied
from blondes_node.strategies import SLOW, Strategy, create

_logger = logging.getLogger(__name__)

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


class StrategyRunner:
    """Quick strategies answer on the spot. Slow ones share one process, started when it is first needed."""

    def __init__(self) -> None:
        self._here = _Bench()
        self._worker: Worker | None = None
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
            worker = self._worker
            try:
                worker = self._worker = worker or Worker(_Bench, quiet=True)
                return await worker.call("ask", name, method, *arguments)
            except (WorkerDied, OSError):
                _logger.info("The process that thinks for %s did not answer", name)
                if worker is self._worker:
                    self._dismiss()
        return self._here.ask(_FALLBACK, method, *arguments)

    def _dismiss(self) -> None:
        if self._worker:
            self._worker.close()
            self._worker = None
