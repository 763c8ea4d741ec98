"""A network that loses, delays, repeats and reorders messages, and whose links fail one way or both."""

from collections import Counter

# Longer than a takeover, so that a message can outlive its epoch.
LATEST_SECONDS = 4.0


class Network:
    def __init__(self, clock, rng, seen):
        self._clock = clock
        self._random = rng.random
        self._seen = seen
        self.cuts = Counter()
        """How many faults block each (sender, receiver)."""
        self.loss = self.repeats = self.lateness = 0.0
        self.delay_seconds = 0.002

    def passes(self, sender, receiver):
        return (sender, receiver) not in self.cuts

    def connects(self, one, other):
        """Whether a call, which needs both ways, gets through."""
        return not self.cuts or (self.passes(one, other) and self.passes(other, one))

    def carry(self, sender, receiver, deliver, *arguments):
        random = self._random
        if (sender, receiver) in self.cuts:
            return
        if random() < self.loss:
            self._seen["lost messages"] += 1
            return
        self._clock.later(self._delay(), self._clock.nature, deliver, *arguments)
        if random() < self.repeats:
            self._seen["repeated messages"] += 1
            self._clock.later(random() ** 2 * LATEST_SECONDS, self._clock.nature, deliver, *arguments)

    def _delay(self):
        if self._random() < self.lateness:
            self._seen["late messages"] += 1
            return self._random() ** 2 * LATEST_SECONDS
        return self._random() * self.delay_seconds
