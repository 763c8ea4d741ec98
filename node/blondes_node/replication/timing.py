"""How long keepers wait for each other. Safety rests on none of these, only speed does."""

from collections.abc import Sequence
from statistics import median_high

from blondes_node.replication.environment import Environment

# Falls on every fourth tick. Each costs the host a call for each keeper, and an idle laptop should stay cool.
HEARTBEAT_SECONDS = 0.35
# Wi-Fi holds packets up for a second now and then, and players should be back within three.
TIMEOUT_SECONDS = 1.5
# Keepers stand at random within this, so that they seldom split the vote.
SPREAD_SECONDS = 0.3
# A voter leaves her candidate this long to take over before she listens to another.
GRACE_SECONDS = 0.8
# A quitting host then tries another heir.
HEIR_SECONDS = 0.5
# After the match, a keeper still unheard from is left to ask for the ending when it returns.
FAREWELL_SECONDS = 5.0
# A first call on poor Wi-Fi takes over a second; players wait this long only for a keeper that has just gone.
START_SECONDS = 3.0
# Longer than a takeover on bad Wi-Fi. A stall that has lasted this long may last for hours, and should cost nothing.
EAGER_SECONDS = 10.0
# A link keeps the last ballot for a keeper that is away, so this pause does not delay her return.
PATIENT_BALLOT_SECONDS = 2.0


class Timing:
    """One match's time-outs, in seconds. Each is longer by the round trips that it has to cover."""

    def __init__(self, env: Environment, others: Sequence[str]) -> None:
        self._env, self._others = env, others

    @property
    def timeout(self) -> float:
        """A lost heartbeat is missed when the next is acknowledged, and sent again: that is late by a round trip."""
        return max(TIMEOUT_SECONDS, TIMEOUT_SECONDS / 2 + 1.5 * self.round_trip)

    @property
    def grace(self) -> float:
        return GRACE_SECONDS + 2 * self.round_trip

    @property
    def heir(self) -> float:
        return HEIR_SECONDS + 2 * self.round_trip

    @property
    def start(self) -> float:
        """A connection takes five round trips, and the entry one. The rest is for lost packets."""
        return START_SECONDS + 10 * max(self._round_trips())

    def spread(self) -> float:
        return self._env.random_bytes(1)[0] / 256 * SPREAD_SECONDS

    def between_ballots(self, lost_for: float) -> float:
        """For a keeper that has had no host for that long."""
        pause = SPREAD_SECONDS if lost_for < EAGER_SECONDS else PATIENT_BALLOT_SECONDS
        return pause + self.spread() + self.round_trip

    def between_heartbeats(self, stalled_for: float) -> float:
        """The answers to them tell the host who is in reach, so two must still fit in a time-out."""
        return HEARTBEAT_SECONDS if stalled_for < EAGER_SECONDS else max(HEARTBEAT_SECONDS, TIMEOUT_SECONDS / 2)

    @property
    def round_trip(self) -> float:
        """An election needs only a majority, so it does not wait for the one keeper with the worst link."""
        return median_high(self._round_trips())

    def _round_trips(self) -> list[float]:
        return [self._env.round_trip(pin) for pin in self._others] or [0.0]
