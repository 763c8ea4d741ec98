"""Rate limits."""

from collections.abc import Callable, Hashable

# Bounds the memory that a rush of new keys can take. The key that spent longest ago is forgotten first.
_MAX_KEYS = 4096


class TokenBucket:
    """For each key, a burst and then so many a second. Past that, it raises what `refusal` makes."""

    def __init__(self, burst: float, a_second: float, refusal: Callable[[], Exception]) -> None:
        self._burst = burst
        self._a_second = a_second
        self._refusal = refusal
        self._balances: dict[Hashable, tuple[float, float]] = {}

    def __len__(self) -> int:
        """How many keys it remembers."""
        return len(self._balances)

    def left(self, key: Hashable, now: float) -> float:
        balance, then = self._balances.get(key, (self._burst, now))
        return min(self._burst, balance + (now - then) * self._a_second)

    def check(self, key: Hashable, now: float) -> None:
        """Raises the refusal if nothing is left."""
        if self.left(key, now) < 1:
            raise self._refusal()

    def spend(self, key: Hashable, now: float) -> None:
        """Raises the refusal if nothing is left."""
        self.check(key, now)
        balance = self.left(key, now) - 1
        self._balances.pop(key, None)
        self._balances[key] = (balance, now)
        # A key that has its whole burst back is no different from a new one.
        while self.left(oldest := next(iter(self._balances)), now) >= self._burst or len(self) > _MAX_KEYS:
            del self._balances[oldest]

    def refund(self, key: Hashable) -> None:
        if key in self._balances:
            balance, then = self._balances[key]
            self._balances[key] = (balance + 1, then)
