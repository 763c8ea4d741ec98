"""The successors that other keepers have left a match for, and whether the match has gone on without them."""

from dataclasses import dataclass

from blondes.v1 import game_pb2
from blondes_node.replication import quorum
from blondes_node.replication.log import Entry, Log
from blondes_node.storage.saved import Position


@dataclass
class _Rival:
    successor: game_pb2.Successor
    base: Position
    since: float
    outlasted: bool
    made_midway: bool
    """So it is no rematch. Of one by 1.0.0, only a host that has played on since can tell."""


class Rivals:
    """A match has outlasted a successor once it has a final entry that the successor was made without.

    Of two keepers the host makes entries final alone, so a move or two as her laptop sleeps or wakes prove nothing.
    There it takes a turn for every player before the two meet, or a takeover entry afterwards.
    """

    def __init__(self, log: Log) -> None:
        self._log = log
        self._by_keeper: dict[str, _Rival] = {}
        self.host_is_quorum = quorum.to_finalise(len(log.pins)) == 1
        self.recalled = False
        """Some keeper has been told to come back."""

    def __bool__(self) -> bool:
        return bool(self._by_keeper)

    def is_behind(self, base: game_pb2.JournalEnd) -> bool:
        """Whether the match has already outlasted a successor made from there. 1.0.0 does not say from where."""
        turns = len(self._log.match.members) if self.host_is_quorum else 0
        return base.length > 0 and self._log.final_position > (base.epoch, base.length + turns)

    def hear(self, keeper: str, successor: game_pb2.Successor, now: float) -> bool:
        """Whether that keeper is to come back."""
        log, rival = self._log, self._by_keeper.pop(keeper, None)
        if not rival or rival.successor.base != successor.base:
            base = Position(successor.base.epoch, successor.base.length) if successor.base.length else log.position
            outlasted = log.match.finished or self.is_behind(successor.base)
            rival = _Rival(successor, base, now, outlasted, made_midway=successor.HasField("base"))
        rival.successor, self._by_keeper[keeper] = successor, rival
        recalls = rival.outlasted and successor.HasField("base") and not log.match.abandoned
        self.recalled |= recalls
        return recalls

    def forget(self, keeper: str) -> None:
        """It has come back."""
        self._by_keeper.pop(keeper, None)

    def folded(self, entry: Entry, hosting: bool) -> None:
        for rival in self._by_keeper.values():
            if self._log.final_position > rival.base:
                rival.outlasted |= entry.HasField("takeover") or not self.host_is_quorum
                rival.made_midway |= hosting and not self._log.match.over

    def standing(self, since: float) -> game_pb2.Successor | None:
        """The last heard of, among those that were known by then and that the match has not outlasted."""
        rivals = reversed(self._by_keeper.values())
        return next((each.successor for each in rivals if each.since <= since and not each.outlasted), None)

    def after_the_end(self) -> game_pb2.Successor | None:
        """Where the table has gone since. One that was made from the middle of a finished match is not its rematch."""
        rivals = reversed(self._by_keeper.values())
        return next((each.successor for each in rivals if self._log.match.abandoned or not each.made_midway), None)
