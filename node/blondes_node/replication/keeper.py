"""All the matches that a node keeps: which it agrees to keep, which are in memory, and which it has left."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import islice

from google.protobuf.message import DecodeError

from blondes.v1 import game_pb2, journal_pb2, keeper_pb2
from blondes.v1.journal_pb2 import Entry
from blondes_node.match import features
from blondes_node.replication.environment import Environment
from blondes_node.replication.log import end_of
from blondes_node.replication.replica import Replica
from blondes_node.replication.timing import FAREWELL_SECONDS
from blondes_node.storage.saved import Saved, Write
from blondes_node.wire.pin import pin_of


class Keeper(ABC):
    """One node's replicas. `TableManager` adds the tables."""

    def __init__(self, env: Environment) -> None:
        self.env = env
        self.me = env.identity.pin
        self.replicas: dict[str, Replica] = {}
        """The matches in memory, by id."""
        self.quitting = False
        self._awake: set[str] = set()
        self._expected: dict[str, str] = {}

    @abstractmethod
    def folded(self, replica: Replica, entry: Entry, events: list[game_pb2.Event]) -> None: ...

    @abstractmethod
    def changed(self, replica: Replica) -> None: ...

    @abstractmethod
    def _has_table(self, table_id: str) -> bool: ...

    @abstractmethod
    def _close_table(self, table_id: str) -> None: ...

    @abstractmethod
    def _in_use(self, replica: Replica) -> bool:
        """Whether a table of this node needs it in memory."""

    def node(self, pin: str) -> game_pb2.Node:
        return game_pb2.Node(pin=pin, addresses=self.env.addresses(pin))

    def expect(self, table_id: str, host: str) -> None:
        """The player on this machine has joined that table: its host may make this node a keeper."""
        self._expected[table_id] = host

    def latest(self, table_id: str) -> Replica | None:
        """The last match that started at this table, of those that this node keeps and has not set aside."""
        if stored := self.env.latest(table_id):
            self._load(stored)
        started = (replica for replica in self._at(table_id) if len(replica.log) > 1)
        return max(started, key=lambda replica: replica.match.opening.match_number, default=None)

    def is_continued(self, replica: Replica) -> bool:
        """Whether this node's latest match at that table carries on from it."""
        return replica in islice(self._lineage(self.latest(replica.match.opening.table_id)), 1, None)

    def is_awake(self, replica: Replica) -> bool:
        return replica.match.id in self._awake

    def resume(self, table_id: str) -> None:
        """Takes up this node's part in the table's last match."""
        if replica := self.latest(table_id):
            self._wake(replica)

    def kept_with(self, keeper: str, match_id: str) -> Replica | None:
        """The match, if that node and this one are both among its keepers."""
        replica = self._load(match_id)
        return replica if replica and keeper in replica.pins else None

    def admit(self, sender: str, match_id: str, message: keeper_pb2.KeeperMessage) -> Replica | None:
        """The match that the message is for, which it may be starting. None if the sender is a stranger to it."""
        return self.kept_with(sender, match_id) or self._accept(sender, match_id, message)

    def receive(self, sender: str, match_id: str, message: keeper_pb2.KeeperMessage) -> None:
        if replica := self.admit(sender, match_id, message):
            self._wake(replica)
            replica.receive(sender, message)

    def answer_fetch(self, replica: Replica) -> keeper_pb2.FetchResponse:
        self.resume(replica.match.opening.table_id)
        # Only what is synced: a host never lets out an entry that it could still lose.
        entries = replica.log.entries[: replica.log.synced]
        return keeper_pb2.FetchResponse(entries=entries, successor=replica.successor, unfit=not replica.fit)

    def follow_successor(self, table_id: str) -> None:
        replica = self.latest(table_id)
        if replica and replica.offered and not replica.successor:
            replica.leave_for(replica.offered)

    def joined(self, table: game_pb2.Table) -> None:
        """The player on this machine sits at that table. A match kept here that it carries on is left."""
        replica = self.latest(table.id) if table.continues_match_id else None
        if not replica or replica.match.id != table.continues_match_id or replica.successor or replica.match.finished:
            return
        # If the others are playing it, she has strayed, and the successor is about to give way.
        if replica.lost_host or replica.rivals.host_is_quorum:
            base = replica.offered.base if replica.offered else end_of(replica.log.entries)
            replica.leave_for(
                game_pb2.Successor(match_id=table.match_id, host=table.host.node, host_name=table.host.name, base=base)
            )

    def leave(self, parent: Replica, successor: game_pb2.Successor) -> None:
        """It leaves any successor that another host was starting too, or it could be elected there and never host."""
        before = parent.successor
        other = self._load(before.match_id) if before and before.host.pin != successor.host.pin else None
        if other and other.match.opening.continues and not other.successor:
            other.leave_for(game_pb2.Successor(host=successor.host, host_name=successor.host_name))
        parent.leave_for(successor)

    def give_way(self, real: game_pb2.Successor) -> None:
        """Sets aside what carried on from that match, and comes back to it. After a rematch it is too late."""
        if not (parent := self._load(real.match_id)) or not parent.forked or self._superseded(parent):
            return
        opening = parent.match.opening
        forks = (each for each in self._at(opening.table_id) if each.match.opening.continues)
        later = [each for each in forks if each.match.opening.match_number > opening.match_number]
        # The latest first: after a crash half-way, what is left still leads back to the real match.
        for replica in sorted(later, key=lambda each: -each.match.opening.match_number):
            replica.leave_for(real)
        self._wake(parent)
        parent.come_back()
        self._close_table(opening.table_id)

    def create(self, opening: journal_pb2.Opening) -> Replica:
        """Starts a match that this node hosts."""
        return self._create(Entry(epoch=1, opening=opening).SerializeToString(), opening)

    def discard(self, replica: Replica) -> None:
        self._forget(replica)
        self.env.write(Write(replica.match.id, discard=True), lambda: None)

    def _accept(self, sender: str, match_id: str, message: keeper_pb2.KeeperMessage) -> Replica | None:
        """Becomes a keeper, only of a match that is starting: a node that lost its file has forgotten its votes."""
        append = message.append
        if match_id in self.replicas or message.epoch != 1 or append.previous_length or len(append.entries) != 1:
            return None
        try:
            opening = Entry.FromString(append.entries[0]).opening
        except DecodeError:
            return None
        pins = [pin_of(keeper.certificate) for keeper in opening.keepers]
        if opening.match_id != match_id or pins[:1] != [sender] or self.me not in pins or self.quitting:
            return None
        if features.lacking(opening.features, features.KNOWN):
            return None
        parent = self.kept_with(sender, opening.parent_id)
        if opening.continues:
            if not parent or parent.rivals.is_behind(opening.base) or not self._may_leave(parent, sender):
                return None
        elif self._expected.get(opening.table_id) != sender:
            return None
        for other in list(self.replicas.values()):
            attempt = other.match.opening.table_id == opening.table_id and len(other.log) == 1 and other is not parent
            # One that is still writing would be read back without its latest hard state.
            if attempt and other.pins[0] == sender and other.log.idle:
                self._forget(other)
        return self._create(append.entries[0], opening)

    def _may_leave(self, parent: Replica, asker: str) -> bool:
        self._wake(parent)
        if not (left_for := parent.successor):
            return parent.lost_host and not parent.match.over
        # The successor that it left for may never have started, and its host may be trying again.
        other = self._load(left_for.match_id)
        if other and len(other.log) > 1:
            return False
        if left_for.host.pin == self.me:
            return not self._has_table(parent.match.opening.table_id)
        return left_for.host.pin == asker or other is None or other.lost_host

    def _create(self, encoded: bytes, opening: journal_pb2.Opening) -> Replica:
        parent = self.replicas.get(opening.parent_id)
        if parent and len(parent.pins) > 1 and not (opening.continues or parent.match.over):
            # It missed the end of the last match, and will be told when it asks for votes.
            self._wake(parent)
        elif parent and (opening.continues or len(parent.pins) > 1):
            host = opening.keepers[0]
            node = self.node(pin_of(host.certificate))
            base = opening.base if opening.HasField("base") else None
            self.leave(parent, game_pb2.Successor(match_id=opening.match_id, host=node, host_name=host.name, base=base))
        replica = self.replicas[opening.match_id] = Replica(self.env, Saved([encoded]), self)
        self._awake.add(opening.match_id)
        replica.create()
        return replica

    def _at(self, table_id: str) -> list[Replica]:
        """Those in memory that are not set aside."""
        here = (replica for replica in self.replicas.values() if replica.match.opening.table_id == table_id)
        return [replica for replica in here if not replica.set_aside]

    def _lineage(self, replica: Replica | None) -> Iterator[Replica]:
        """A match, then each stalled one that it carries on from."""
        while replica:
            yield replica
            opening = replica.match.opening
            replica = self._load(opening.parent_id) if opening.continues else None

    def _superseded(self, replica: Replica) -> bool:
        latest = self.latest(replica.match.opening.table_id)
        return latest is not None and replica not in self._lineage(latest)

    def _load(self, match_id: str) -> Replica | None:
        """A match read from disk sleeps until its player or another keeper has use for it."""
        if match_id and match_id not in self.replicas and (saved := self.env.load(match_id)):
            self.replicas[match_id] = Replica(self.env, saved, self)
        return self.replicas.get(match_id)

    def _wake(self, replica: Replica) -> None:
        if replica.match.id not in self._awake and not self.quitting:
            self._awake.add(replica.match.id)
            replica.resume()
            # The match before it may yet have news: that it went on, or how it ended.
            parent = self._load(replica.match.opening.parent_id)
            if parent and (parent.forked or not (parent.match.over or parent.successor)):
                self._wake(parent)

    def _forget(self, replica: Replica) -> None:
        self.replicas.pop(replica.match.id, None)
        self._awake.discard(replica.match.id)
        replica.retire()

    def _tick_replica(self, replica: Replica, now: float) -> None:
        awake = replica.match.id in self._awake
        if awake:
            replica.tick()
        never_started = len(replica.log) == 1 and not replica.rivals
        done = not awake or replica.match.over or replica.log.hard_state.successor or never_started
        if done and replica.log.idle and now - replica.touched_at > FAREWELL_SECONDS and not self._in_use(replica):
            if awake and replica.forked and not self._superseded(replica):
                replica.touched_at = now
            else:
                self._forget(replica)
