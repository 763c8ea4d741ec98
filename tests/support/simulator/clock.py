"""Simulated time: one queue of things to happen, run in order."""

import heapq
import itertools

# Several times what the longest seed takes: only a storm of messages gets there.
MAX_STEPS = 100_000


class Process:
    """Something that can be killed or put to sleep, along with all that it was waiting for."""

    dead = False
    held = None
    """While it sleeps, what came due."""


class Clock:
    def __init__(self, trace=None):
        self.now = 0.0
        self.trace = trace
        self.nature = Process()
        self._queue = []
        self._steps = 0
        self._order = itertools.count()

    def later(self, seconds, process, function, *arguments):
        heapq.heappush(self._queue, (self.now + seconds, next(self._order), process, function, arguments))

    def note(self, text):
        if self.trace:
            self.trace(f"{self.now:8.3f}  {text}")

    def run_for(self, seconds):
        queue, end = self._queue, self.now + seconds
        while queue and queue[0][0] <= end:
            self._steps += 1
            if self._steps > MAX_STEPS:
                raise RuntimeError(f"still busy after {MAX_STEPS} steps, with {len(queue)} waiting")
            self.now, _, process, function, arguments = heapq.heappop(queue)
            if process.dead:
                continue
            if process.held is None:
                function(*arguments)
            else:
                process.held.append((function, arguments))
        self.now = end
