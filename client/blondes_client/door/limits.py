"""How much one visitor, and all of them together, may ask of this laptop."""

import time
from collections import Counter
from collections.abc import Callable

from blondes_node.runtime.token_bucket import TokenBucket
from blondes_node.wire.shares import may_take_another, origin_of


class Crowd:
    """Open connections, of which each address has its share."""

    def __init__(self, total: int) -> None:
        self._total = total
        self._present: Counter[str] = Counter()

    def admit(self, visitor: str) -> bool:
        admitted = may_take_another(self._present[origin_of(visitor)], self._total - self._present.total())
        if admitted:
            self._present[origin_of(visitor)] += 1
        return admitted

    def release(self, visitor: str) -> None:
        self._present -= Counter([origin_of(visitor)])


class Attempts:
    """So many a minute. The total matters because a visitor on a LAN can take as many addresses as she likes."""

    def __init__(self, each: int, total: int, refusal: Callable[[], Exception]) -> None:
        self._each, self._total = TokenBucket(each, each / 60, refusal), TokenBucket(total, total / 60, refusal)

    def spend(self, visitor: str) -> None:
        """Raises the refusal if she, or everybody, has none left."""
        now = time.monotonic()
        self._total.check("", now)
        self._each.spend(origin_of(visitor), now)
        self._total.spend("", now)

    def refund(self, visitor: str) -> None:
        self._each.refund(origin_of(visitor))
        self._total.refund("")
