"""What a number of deals showed. Tallies add up to the same figures in whatever order they arrive."""

import math
import statistics
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from blondes_client.bots.mistakes import Mistake, Slip
from blondes_node.rules import Round

# A broken bot makes the same mistake thousands of times. The rest are only counted.
MAX_MISTAKES_SHOWN = 3

# Student's t at 95%, by degrees of freedom from 1. After these a short series is exact enough.
_STUDENT = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262)


class Kept(NamedTuple):
    """A round of the first entrant's. The worst sorts first: fewest points, then from the best seat."""

    points: int
    seat: int
    deal: int
    turned: int
    entrants: tuple[int, ...]
    """By seat."""
    round: Round


@dataclass
class Score:
    """One entrant's."""

    by_deal: list[float] = field(default_factory=list)
    """Its mean points a round, in each deal that it played."""
    think_microseconds: Counter[int] = field(default_factory=Counter)
    slips: Counter[Slip] = field(default_factory=Counter)
    mistakes: list[Mistake] = field(default_factory=list)

    def note(self, mistake: Mistake) -> None:
        self.slips[mistake.slip] += 1
        if len(self.mistakes) < MAX_MISTAKES_SHOWN:
            self.mistakes.append(mistake)

    @property
    def points(self) -> float:
        return statistics.fmean(self.by_deal) if self.by_deal else 0.0

    def ci95(self, seats: int) -> float:
        """Half the interval's width, over deals. One deal says nothing, so its interval covers every score."""
        freedom = len(self.by_deal) - 1
        if freedom < 1:
            return seats - 1.0
        student = _STUDENT[freedom - 1] if freedom <= len(_STUDENT) else 1.96 + 2.372 / freedom + 3.1 / freedom**2
        return min(student * statistics.stdev(self.by_deal) / math.sqrt(freedom + 1), seats - 1.0)

    @property
    def decisions(self) -> int:
        return self.think_microseconds.total()

    @property
    def think_ms_mean(self) -> float:
        return sum(time * count for time, count in self.think_microseconds.items()) / max(self.decisions, 1) / 1000

    @property
    def think_ms_p99(self) -> float:
        below = math.ceil(0.99 * self.decisions)
        for time, count in sorted(self.think_microseconds.items()):
            if (below := below - count) <= 0:
                return time / 1000
        return 0.0


@dataclass
class Tally:
    scores: list[Score]
    """By entrant."""
    deals: int = 0
    moves: int = 0
    cpu_seconds: float = 0.0
    kept: list[Kept] = field(default_factory=list)

    def add(self, other: "Tally", keep: int) -> None:
        self.deals += other.deals
        self.moves += other.moves
        self.cpu_seconds += other.cpu_seconds
        self.kept = sorted(self.kept + other.kept)[:keep]
        for score, more in zip(self.scores, other.scores, strict=True):
            score.by_deal += more.by_deal
            score.think_microseconds += more.think_microseconds
            score.slips += more.slips
            score.mistakes = (score.mistakes + more.mistakes)[:MAX_MISTAKES_SHOWN]
