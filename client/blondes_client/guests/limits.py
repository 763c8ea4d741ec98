"""How much one visitor, and all of them together, may ask of this laptop."""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable


class Crowd:
    """Open connections. Threads may share it."""

    def __init__(self, each: int, total: int) -> None:
        self._each, self._total = each, total
        self._present: Counter[str] = Counter()
        self._lock = threading.Lock()

    def admit(self, visitor: str) -> bool:
        with self._lock:
            if self._present[visitor] >= self._each or self._present.total() >= self._total:
                return False
            self._present[visitor] += 1
            return True

    def release(self, visitor: str) -> None:
        with self._lock:
            self._present -= Counter([visitor])


class Attempts:
    """Recent attempts. The total matters because a visitor on a LAN can take as many addresses as she likes."""

    def __init__(self, each: int, total: int, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._each, self._total, self._seconds, self._clock = each, total, seconds, clock
        self._recent: deque[tuple[float, str]] = deque()

    def allowed(self, visitor: str) -> bool:
        while self._recent and self._clock() - self._recent[0][0] > self._seconds:
            self._recent.popleft()
        return len(self._recent) < self._total and sum(who == visitor for _, who in self._recent) < self._each

    def count(self, visitor: str) -> None:
        self._recent.append((self._clock(), visitor))
