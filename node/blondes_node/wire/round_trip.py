"""How long to wait for a node: what would do on a good link, plus the round trips that the wait has to cover."""

import math
import time

# An answer, and TCP's first two tries at replacing a lost packet.
TRIPS_A_CALL = 4


class RoundTrip:
    """The time that one node takes to answer. It is 0 until it is measured."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.noted_at = -math.inf
        self._last = math.inf

    def note(self, seconds: float) -> None:
        """The lesser of the last two counts, so that one lost packet or one busy moment lengthens no time-out."""
        self.seconds, self._last = min(seconds, self._last), seconds
        self.noted_at = time.monotonic()

    def allow(self, seconds: float, trips: int = TRIPS_A_CALL) -> float:
        return seconds + trips * self.seconds
