"""Times each move, and breaks into one that is past the limit."""

import atexit
import faulthandler
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from blondes_client.bots.guard import TooSlow

# How often the limit is checked while a bot thinks.
TICK_SECONDS = 0.05
# A bot that cannot be broken into (it catches everything, or is inside one call to C) ends its process this much later.
GRACE_SECONDS = 20.0
# A gap between two readings that is shorter than this hides no wait worth asking the system about.
_FRESH_SECONDS = 0.0003


class OwnClock:
    """Seconds, less those that this thread spent waiting for a core, so that a busy machine slows no bot.

    Only Linux says how many those are. Elsewhere this is the wall clock.
    """

    def __init__(self) -> None:
        self._waited = self._read_at = 0.0
        try:
            self._file: int | None = os.open("/proc/thread-self/schedstat", os.O_RDONLY)
        except OSError:
            self._file = None

    def now(self) -> float:
        now = time.perf_counter()
        if self._file is not None:
            # Again, if the core was lost during the reading itself.
            for _ in range(3):
                if now - self._read_at < _FRESH_SECONDS:
                    break
                os.lseek(self._file, 0, os.SEEK_SET)
                self._read_at, self._waited = now, int(os.read(self._file, 100).split()[1]) / 1e9
                now = time.perf_counter()
        return now - self._waited


class Stopwatch:
    """For the main thread of a process that plays rounds and nothing else: it takes a signal over."""

    def __init__(self, limit: float) -> None:
        self.last = 0.0
        """The seconds that the latest call took."""
        self._limit = limit or float("inf")
        self._now = OwnClock().now
        self._started: float | None = None
        if limit:
            _every_tick(self._check)

    def call(self, method: Callable[..., Any], *arguments: object) -> Any:
        started = self._started = self._now()
        try:
            try:
                answer = method(*arguments)
            finally:
                self._started = None
        finally:
            # Once more, since the tick may have broken into the line above.
            self._started = None
            self.last = self._now() - started
        if self.last > self._limit:
            raise TooSlow(self._limit)
        return answer

    def _check(self) -> None:
        started = self._started
        if started is not None and self._now() - started > self._limit:
            raise TooSlow(self._limit)
        # This timer needs no help from Python. It prints where the bot was, and exits.
        faulthandler.dump_traceback_later(self._limit + GRACE_SECONDS, exit=True)


def _every_tick(check: Callable[[], None]) -> None:
    """Runs `check` in the main thread, even while that sleeps."""
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, lambda number, frame: check())

        def tick() -> None:
            while threading.main_thread().is_alive():
                signal.raise_signal(signal.SIGINT)
                time.sleep(TICK_SECONDS)

        threading.Thread(target=tick, daemon=True).start()
    else:
        signal.signal(signal.SIGALRM, lambda number, frame: check())
        signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)
        atexit.register(signal.setitimer, signal.ITIMER_REAL, 0)
