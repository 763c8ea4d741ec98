"""Background tasks. Each has an owner, which hears if it dies and ends it when it is done."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Self, TypeVar

Result = TypeVar("Result")

# For the short waits of a node that is closing, where no event says that the wait is over.
_POLL_SECONDS = 0.005

_logger = logging.getLogger(__name__)


def _log_fault(fault: Exception) -> None:
    _logger.error("A background task failed", exc_info=fault)


class Tasks:
    """The tasks of one owner. Whatever one of them raises goes to `on_fault`, and the others go on."""

    def __init__(self, on_fault: Callable[[Exception], object] = _log_fault) -> None:
        self._on_fault = on_fault
        self._running: set[asyncio.Task[Any]] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    def start(self, work: Coroutine[object, object, Result]) -> asyncio.Task[Result]:
        task = asyncio.create_task(work)  # noqa: TID251
        self._running.add(task)
        task.add_done_callback(self._ended)
        return task

    def repeat(self, step: Callable[[], Awaitable[object] | None], pause_seconds: float) -> None:
        """Takes the step now, and again after each pause, even if it failed the last time."""

        async def loop() -> None:
            while True:
                try:
                    if (rest := step()) is not None:
                        await rest
                except Exception as fault:
                    self._on_fault(fault)
                await asyncio.sleep(pause_seconds)

        self.start(loop())

    def cancel(self) -> None:
        for task in self._running:
            task.cancel()

    async def close(self) -> None:
        """Cancels them all, and waits until they have ended."""
        self.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and isinstance(fault := task.exception(), Exception):
            self._on_fault(fault)


async def first_of(*works: Coroutine[object, object, Result]) -> Result:
    """The result of whichever ends first, once the others have been ended. Raises the first fault in any of them."""
    faults: list[Exception] = []
    async with Tasks(faults.append) as tasks:
        done, _ = await asyncio.wait(map(tasks.start, works), return_when=asyncio.FIRST_COMPLETED)
    if faults:
        raise faults[0]
    return done.pop().result()


async def poll_until(condition: Callable[[], object], seconds: float) -> None:
    """Returns once the condition holds, or after that long."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not condition():
                await asyncio.sleep(_POLL_SECONDS)
