"""Asks the built-in strategies for moves without holding up the loop. A legal answer always comes."""

import asyncio
import logging
from random import Random
from typing import cast

from blondes_node.rules import Play, View
from blondes_node.rules.cards import without
from blondes_node.runtime.worker import Worker, WorkerDied
from blondes_node.strategies import SLOW, Strategy, create
from blondes_node.strategies.strategy import Choice

_logger = logging.getLogger(__name__)

# A move takes milliseconds. The first also starts the process, which a virus scanner can make very slow.
THINKING_SECONDS, STARTING_SECONDS = 5.0, 20.0
_FALLBACK = "casual"


class _Bench:
    """One player of each strategy. They keep nothing between moves, so each can serve every seat."""

    def __init__(self) -> None:
        self._players: dict[str, Strategy] = {}

    def choose(self, name: str, view: View, owed: int) -> Choice:
        """Raises whatever the strategy does, and also for an illegal answer."""
        if name not in self._players:
            self._players[name] = create(name, Random())
        if not owed:
            return view.choices[view.choices.index(self._players[name].play(view))]
        cards = tuple(sorted(self._players[name].give_back(view, owed)))
        if len(without(view.hand, cards)) != len(view.hand) - owed:
            raise ValueError(f"{len(cards)} cards given back instead of {owed}")
        return cards


class StrategyRunner:
    """Quick strategies answer on the spot. Slow ones share one process, started when it is first needed."""

    def __init__(self) -> None:
        self._here = _Bench()
        self._worker: Worker | None = None
        self._one_at_a_time = asyncio.Lock()
        self._closed = False

    async def play(self, name: str, view: View) -> Play | None:
        return cast(Play | None, await self.choose(name, view, 0))

    async def give_back(self, name: str, view: View, count: int) -> list[int]:
        return list(cast(tuple[int, ...], await self.choose(name, view, count)))

    async def choose(self, name: str, view: View, owed: int) -> Choice:
        """That many cards to give back or, with 0, a play. A strategy that fails or is late is played for."""
        if not owed and not view.legal:
            return None
        for strategy in dict.fromkeys((name, _FALLBACK)):
            try:
                if strategy in SLOW:
                    return await self._in_the_worker(strategy, view, owed)
                return self._here.choose(strategy, view, owed)
            except Exception:
                _logger.exception("The strategy %s failed or was late, and a move is made for it", strategy)
        return view.hand[:owed] if owed else view.legal[0]

    def close(self) -> None:
        self._closed = True
        self._dismiss()

    async def _in_the_worker(self, name: str, view: View, owed: int) -> Choice:
        # The wait for other tables' questions does not count against this one.
        async with self._one_at_a_time:
            if self._closed:
                return self._here.choose(_FALLBACK, view, owed)
            seconds = THINKING_SECONDS if self._worker else STARTING_SECONDS
            try:
                self._worker = self._worker or Worker(_Bench, quiet=True)
                async with asyncio.timeout(seconds):
                    return cast(Choice, await self._worker.call("choose", name, view, owed))
            except (WorkerDied, TimeoutError):
                self._dismiss()
                raise

    def _dismiss(self) -> None:
        if self._worker:
            self._worker.close()
            self._worker = None
