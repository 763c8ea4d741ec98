"""A table's phase, and every change of it.

    Reserved ──> Waiting ──> Starting ──> Playing ──> Retired
                  ^   ^                    │   │
                  │   └────────────────────┘   │
                  └──────────── Held <─────────┘

A player's table begins Reserved, and a dedicated one Waiting. One that a node takes over begins Playing, and one that
carries on from a stalled match Starting. Any can be Closed. The `Phase` on the wire is finer, and is each viewer's own.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from blondes.v1 import game_pb2
from blondes_node.match.match import Match
from blondes_node.match.standings import standings_after
from blondes_node.replication.replica import Replica
from blondes_node.table.dealer import Dealer
from blondes_node.table.opening import Start


class LastMatch(NamedTuple):
    """A match that is over. Whoever has not yet asked for another is still shown its podium."""

    replica: Replica
    match: Match
    """Further on than the replica's own, if this node learnt of the end from another keeper's journal."""


@dataclass(frozen=True, kw_only=True)
class Phase:
    last: LastMatch | None = None


class Reserved(Phase):
    """Out of sight until the player who opened the table has joined it, so that she is its owner."""


class Waiting(Phase):
    """The waiting room: the only phase in which a match can start."""


@dataclass(frozen=True)
class Held(Phase):
    """A waiting room that leaves another node the time to open its own."""

    until: float


class Retired(Phase):
    """The table has played all its matches, and seats nobody new."""


@dataclass(frozen=True)
class Starting(Phase):
    """The keepers are storing the match's first entry."""

    start: Start


@dataclass(frozen=True)
class Playing(Phase):
    """A match is under way. Until its first deal is final, viewers still see the waiting room or the last podium."""

    dealer: Dealer


class Closed(Phase):
    """This node no longer hosts the table."""


Expected = TypeVar("Expected", bound=Phase)


class Lifecycle:
    """One table's phase, and what follows from it. Only the transitions below change it."""

    def __init__(self, first: Phase) -> None:
        self._phase = first

    @property
    def phase(self) -> Phase:
        return self._phase

    @property
    def dealer(self) -> Dealer | None:
        """Set while a match is under way."""
        return self._phase.dealer if isinstance(self._phase, Playing) else None

    @property
    def replica(self) -> Replica | None:
        """That of the match under way, or else of the last."""
        phase = self._phase
        return phase.dealer.replica if isinstance(phase, Playing) else phase.last.replica if phase.last else None

    @property
    def in_waiting_room(self) -> bool:
        return not isinstance(self._phase, Starting | Playing | Closed)

    @property
    def open(self) -> bool:
        """Whether viewers are served. A table that carries on from a stalled one has no waiting room to show."""
        if isinstance(phase := self._phase, Starting):
            return not phase.start.replica.match.opening.continues
        return not (
            isinstance(phase, Playing) and phase.dealer.match.opening.continues and not phase.dealer.match.round
        )

    @property
    def match_number(self) -> int:
        """That of the match under way, or else of the next."""
        if dealer := self.dealer:
            return dealer.match.opening.match_number
        return last.match.opening.match_number + 1 if (last := self._phase.last) else 1

    @property
    def standings(self) -> list[game_pb2.Standing]:
        if dealer := self.dealer:
            return list(dealer.match.opening.standings)
        return standings_after(last.match) if (last := self._phase.last) else []

    def _claim(self) -> None:
        self._leave(Reserved)
        self._phase = Waiting()

    def _begin(self, start: Start) -> None:
        self._phase = Starting(start, last=self._leave(Waiting).last)

    def _play(self, dealer: Dealer) -> None:
        self._phase = Playing(dealer, last=self._leave(Starting).last)

    def _forget_last_match(self) -> None:
        self._phase = Playing(self._leave(Playing).dealer)

    def _finish(self, rest_seconds: float, now: float) -> None:
        dealer = self._leave(Playing).dealer
        last = LastMatch(dealer.replica, dealer.match)
        if rest_seconds == math.inf:
            self._phase = Retired(last=last)
        else:
            self._phase = Held(now + rest_seconds, last=last) if rest_seconds else Waiting(last=last)

    def _release(self) -> None:
        self._phase = Waiting(last=self._leave(Held).last)

    def _shut(self) -> None:
        self._phase = Closed()

    def _leave(self, expected: type[Expected]) -> Expected:
        assert isinstance(self._phase, expected), f"the table is {type(self._phase).__name__}"
        return self._phase
