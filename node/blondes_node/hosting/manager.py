"""All the tables that a node hosts, and how they follow from the matches that it keeps."""

import math
from collections.abc import Callable, Mapping
from itertools import count
from weakref import WeakSet

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes.v1.journal_pb2 import Entry
from blondes_node.hosting.dedicated import DedicatedPolicy, DedicatedTable
from blondes_node.hosting.party import AdriftPolicy
from blondes_node.match.match import Match, fold_journal
from blondes_node.replication.environment import Environment
from blondes_node.replication.keeper import Keeper
from blondes_node.replication.log import end_of
from blondes_node.replication.replica import Replica
from blondes_node.runtime.subscribers import Subscribers
from blondes_node.table import messages
from blondes_node.table.dealer import Dealer
from blondes_node.table.opening import Start, continuation
from blondes_node.table.phase import LastMatch, Phase, Playing, Reserved, Starting, Waiting
from blondes_node.table.plan import TablePlan
from blondes_node.table.policy import Policy
from blondes_node.table.roster import Roster, hash_token
from blondes_node.table.table import Table

# A longer gap between ticks is sleep, and counts against nobody.
MAX_STEP_SECONDS = 0.5
# A fault that repeats itself then costs the other tables little.
RECOVERY_SECONDS = 1.0
# The old host must hear of a rematch elsewhere, and a message may be lost.
_TELL_AGAIN_SECONDS = (0.3, 1.0, 2.5)


class TableManager(Keeper):
    """Opens and closes this node's tables. A node and the simulator both drive it through an Environment."""

    def __init__(self, env: Environment) -> None:
        super().__init__(env)
        self.tables: dict[str, Table] = {}
        self.dedicated_tables: dict[str, DedicatedTable] = {}
        """By table id, whether or not this node hosts them just now."""
        self.on_listing: Callable[[], None] = lambda: None
        """A table opened or closed."""
        self.on_match_end: Subscribers[[Match]] = Subscribers()
        self.on_phones: Subscribers[[str]] = Subscribers()
        """Told, perhaps often, the id of a table at which a phone plays a match that this node keeps."""
        self._deserted: WeakSet[Replica] = WeakSet()
        """Finished matches whose table everybody has left, and which must not bring it back."""
        self._ticked_at = env.now()

    # Tables.

    def open_table(self, plan: TablePlan) -> Table:
        """A player's table."""
        roster = Roster(self.env.random_bytes, plan.bots)
        return self._add(Table(self, self._new_id(), self.free_number(), plan, Policy(), roster, Reserved()))

    def open_dedicated(self, plan: TablePlan, last_match_id: str | None = None, matches: float = math.inf) -> str:
        """A dedicated table, which resumes where its last match left it. Returns its id."""
        replica = self._load(last_match_id) if last_match_id else None
        if replica and replica.match.over and replica.successor and replica.successor.host.pin != self.me:
            replica = None
        return self._open_own(DedicatedTable(self.me, plan, self.free_number(), matches), replica)

    def open_own(self, policy: DedicatedTable, table_id: str = "") -> str:
        """A table that belongs to this node. With an id, it resumes where its last match left it. Returns its id."""
        replica = self.latest(table_id) if table_id else None
        if replica and replica.match.over and replica.successor and replica.successor.host.pin != self.me:
            replica, table_id = None, ""
        return self._open_own(policy, replica, table_id)

    def listed(self) -> list[Table]:
        in_sight = (table for table in self.tables.values() if table.open and not isinstance(table.phase, Reserved))
        return [table for table in in_sight if table.policy.listed]

    def replica_at(self, table_id: str) -> Replica | None:
        """As `latest`, without asking the disk about a table that is here."""
        return table.replica if (table := self.tables.get(table_id)) else self.latest(table_id)

    def locate(self, table_id: str) -> pb.LocateResponse | None:
        """None if this node knows nothing of the table."""
        table = self.tables.get(table_id)
        if table and table.open and not table.dealer:
            return pb.LocateResponse(hosting=True, match_number=table.match_number)
        if not (replica := table.replica if table and table.replica else self.latest(table_id)):
            return None
        successor = replica.successor or replica.offered
        host = successor.host.pin if successor else replica.host
        return pb.LocateResponse(
            hosting=bool(table and table.open),
            stalled=replica.lost_host and not replica.match.over,
            match_id=replica.match.id,
            match_number=replica.match.opening.match_number,
            epoch=replica.epoch,
            host=self.node(host) if host not in ("", self.me) else None,
            over=replica.match.over,
            holding=not (successor or replica.match.over),
        )

    def is_taking_over(self, table_id: str) -> bool:
        replica = None if table_id in self.tables else self.latest(table_id)
        return replica is not None and replica.hosting and not (replica.serving or replica.stalled)

    def answer_locate(self, request: pb.LocateRequest) -> pb.LocateResponse | None:
        """As `locate`, with what became of the caller's own match."""
        if not (answer := self.locate(request.table_id)):
            return None
        table, hers = self.tables.get(request.table_id), self._load(request.match_id)
        if hers and hers.match.opening.table_id == request.table_id:
            answer.continues = self.is_continued(hers)
            if hers.set_aside:
                answer.MergeFrom(pb.LocateResponse(set_aside_for=hers.successor))
            elif hers.match.finished and request.token:
                answer.MergeFrom(pb.LocateResponse(result=self._podium(hers, hash_token(request.token))))
        elif not request.match_id and table and table.replica and table.replica.rivals.recalled:
            # A client written for 1.0.0 leaves a successor only for a higher number.
            answer.match_number += 2
        return answer

    def tick(self) -> None:
        now = self.env.now()
        seconds, self._ticked_at = min(now - self._ticked_at, MAX_STEP_SECONDS), now
        for replica in list(self.replicas.values()):
            self.guarded(replica.match.opening.table_id, self._tick_replica, replica, now)
        for table in list(self.tables.values()):
            self.guarded(table.id, self._tick_table, table, seconds)
        for table_id in [each for each in self.dedicated_tables if each not in self.tables and not self.quitting]:
            self.guarded(table_id, self._reopen, table_id)

    def guarded(self, table_id: str, function: Callable[..., None], *arguments: object) -> bool:
        """Whether the call succeeded. A fault at one table stays there.

        Its players reconnect to a table rebuilt from the match. A waiting room has no journal, so it stays as it is.
        """
        try:
            function(*arguments)
        except Exception as fault:
            self.env.report(fault)
            self.env.call_later(RECOVERY_SECONDS, lambda: self._recover(table_id))
            if (table := self.tables.get(table_id)) and table.dealer:
                self._close(table, pb.REASON_NOT_HOST)
            return False
        return True

    def quit(self) -> None:
        """Stops taking actions, and hands every hosted match over. `may_exit` says when that is done."""
        self.quitting = True
        for replica in list(self.replicas.values()):
            replica.quit()

    @property
    def may_exit(self) -> bool:
        return all(
            replica.handed_over and not (replica.match.over and replica.behind())
            for replica in self.replicas.values()
            if replica.quitting
        )

    def close(self, for_good: bool = False) -> None:
        self.quitting = True
        for table in list(self.tables.values()):
            # Players go on looking for a table that can be resumed, or whose rematch another keeper can host.
            lives_on = table.dealer or (table.replica and len(table.replica.pins) > 1 and not for_good)
            self._close(table, pb.REASON_NOT_HOST if lives_on else pb.REASON_TABLE_CLOSED)

    # From one match to another.

    def continue_here(self, parent: Replica, journals: Mapping[str, list[bytes]]) -> None:
        """Starts a successor from the furthest of these keepers' journals, and this node's own."""
        if parent.match.opening.table_id in self.tables and not parent.hosting:
            return
        furthest = max([parent.log.entries, *journals.values()], key=lambda e: (Entry.FromString(e[-1]).epoch, len(e)))
        match = fold_journal(furthest)
        if match.over:
            self.host_rematch(parent, match=match)
            return
        opening = continuation(match, end_of(furthest), self.me, journals, parent.log.removed)
        self.leave(parent, self._successor(opening.base))
        self._add_table_of(match, lambda *_: Starting(Start(self, opening)))

    def host_rematch(self, replica: Replica, owner_id: str = "", match: Match | None = None) -> None:
        """Opens the waiting room that follows a match that is over, and calls its players here."""
        last = LastMatch(replica, match or replica.match)
        replica.leave_for(self._successor())
        for delay in _TELL_AGAIN_SECONDS:
            self.env.call_later(delay, replica.tell_of_successor)
        table = self.tables.get(last.match.opening.table_id)
        (table or self._add_table_of(last.match, lambda *_: Waiting(last=last))).roster.make_owner(owner_id)

    def give_up(self, replica: Replica) -> None:
        """Leaves a stalled match for good and for nowhere, so that a dedicated table can reopen."""
        replica.leave_for(game_pb2.Successor(host=game_pb2.Node()))
        self.on_match_end.tell(replica.match)

    # For replicas.

    def folded(self, replica: Replica, entry: Entry, events: list[game_pb2.Event]) -> None:
        match, table_id = replica.match, replica.match.opening.table_id
        if any(event.HasField("match_ended") for event in events):
            if dedicated := self.dedicated_tables.get(table_id):
                dedicated.matches_left -= match.finished
            self.on_match_end.tell(match)
        elif not entry.HasField("move") and match.has_phones:
            self.on_phones.tell(table_id)
        if (table := self.tables.get(table_id)) and (dealer := table.dealer) and dealer.replica is replica:
            self.guarded(table_id, table.folded, entry, events)

    def changed(self, replica: Replica) -> None:
        if self.replicas.get(replica.match.id) is not replica:
            return
        table_id = replica.match.opening.table_id
        table = self.tables.get(table_id)
        if table is None:
            wanted = replica.serving and not self.quitting and replica not in self._deserted
            if wanted and self.latest(table_id) is replica:
                self._add_table_of(replica.match, lambda *its: Playing(Dealer(self.env, replica, *its))).advance()
        elif isinstance(table.phase, Starting):
            if table.phase.start.replica is replica:
                table.advance()
        elif table.replica is replica:
            table.follow_removals()
            if table.dealer and replica.hosting:
                table.announce()
            elif table.dealer:
                self._close(table, pb.REASON_NOT_HOST)
            elif replica.offered and self._yields(replica, replica.offered):
                self._close(table, pb.REASON_NOT_HOST)
                # Or, still the last match's host, it would open the room again.
                replica.leave_for(replica.offered)

    def _yields(self, replica: Replica, theirs: game_pb2.Successor) -> bool:
        """Whether this node's waiting room gives way to another keeper's. Of two rooms, the lower pin's stays."""
        dedicated = replica.match.opening.dedicated_pin
        if self.me in (theirs.host.pin, dedicated):
            return False
        two_rooms = replica.successor is not None and not theirs.match_id and theirs.host.pin != dedicated
        return not two_rooms or theirs.host.pin < self.me

    def _has_table(self, table_id: str) -> bool:
        return table_id in self.tables

    def _close_table(self, table_id: str) -> None:
        if table := self.tables.get(table_id):
            self._close(table, pb.REASON_NOT_HOST)

    def _in_use(self, replica: Replica) -> bool:
        if not (table := self.tables.get(replica.match.opening.table_id)):
            return False
        return replica is table.replica or (isinstance(table.phase, Starting) and replica is table.phase.start.replica)

    def _tick_table(self, table: Table, seconds: float) -> None:
        if self.tables.get(table.id) is not table:
            return
        table.tick(seconds)
        if table.policy.closes_when_empty and isinstance(table.phase, Waiting) and not table.roster.humans:
            if table.replica:
                self._deserted.add(table.replica)
            self._close(table, pb.REASON_TABLE_CLOSED)

    def _reopen(self, table_id: str) -> None:
        """A deposed dedicated host is an ordinary keeper until the match ends, and then hosts the next."""
        replica = self.latest(table_id)
        if self.dedicated_tables[table_id].matches_left <= 0:
            return
        elsewhere = replica and (replica.successor or replica.offered)
        if replica and not elsewhere:
            if replica.match.over:
                self.host_rematch(replica)
        elif not (elsewhere and elsewhere.match_id in self.replicas):
            # The others carried on without it, so their table is theirs.
            self.dedicated_tables[new_id := self._new_id()] = self.dedicated_tables.pop(table_id)
            self._open_afresh(new_id, None)

    def _open_own(self, policy: DedicatedTable, replica: Replica | None, table_id: str = "") -> str:
        table_id = replica.match.opening.table_id if replica else table_id or self._new_id()
        self.dedicated_tables[table_id] = policy
        if replica and not replica.match.over:
            self._wake(replica)
            if table_id in self.tables:
                # It was resumed as a mere keeper's. A table's policy is for life, so it is made again.
                self._close_table(table_id)
                self.changed(replica)
        else:
            self._open_afresh(table_id, LastMatch(replica, replica.match) if replica else None)
            if replica and replica.match.taken_over_by not in ("", self.me):
                # The keeper that finished the match may still have its players.
                self.host_rematch(replica)
        return table_id

    def _open_afresh(self, table_id: str, last: LastMatch | None) -> None:
        dedicated = self.dedicated_tables[table_id]
        roster = Roster(self.env.random_bytes, dedicated.plan.bots)
        self._add(Table(self, table_id, dedicated.number, dedicated.plan, dedicated, roster, Waiting(last=last)))

    def _recover(self, table_id: str) -> None:
        for replica in list(self.replicas.values()):
            if replica.match.opening.table_id == table_id and replica.serving and not replica.match.over:
                self.guarded(table_id, self.changed, replica)

    def _add_table_of(self, match: Match, phase: Callable[[Roster, Policy], Phase]) -> Table:
        return self._add(self._table_of(match, phase))

    def _podium(self, replica: Replica, token_hash: bytes) -> game_pb2.Snapshot | None:
        """For one of its players. The table that shows it is made for that alone."""
        table = self._table_of(replica.match, lambda *_: Waiting(last=LastMatch(replica, replica.match)))
        player = next((each for each in table.roster.humans if each.token_hash == token_hash), None)
        if not player or token_hash in replica.log.removed:
            return None
        snapshot, last_host = messages.snapshot(table, player), replica.match.taken_over_by or replica.pins[0]
        snapshot.table.host.CopyFrom(snapshot.table.keepers[replica.pins.index(last_host)])
        snapshot.table.ClearField("invite")
        return snapshot

    def _table_of(self, match: Match, phase: Callable[[Roster, Policy], Phase]) -> Table:
        """The table as a match's journal describes it."""
        opening, plan, roster = match.opening, TablePlan.of(match), Roster.of(self.env.random_bytes, match)
        policy = DedicatedPolicy(opening.dedicated_pin) if opening.dedicated_pin else Policy()
        if opening.HasField("party"):
            policy = AdriftPolicy(opening)
        if own := self.dedicated_tables.get(opening.table_id):
            plan, policy = own.resuming(match), own
        number = own.number if own else self.free_number()
        return Table(self, opening.table_id, number, plan, policy, roster, phase(roster, policy))

    def _add(self, table: Table) -> Table:
        self.tables[table.id] = table
        table.follow_removals()
        self.on_listing()
        return table

    def _close(self, table: Table, reason: pb.Reason.ValueType) -> None:
        del self.tables[table.id]
        table.close(reason)
        self.on_listing()

    def _new_id(self) -> str:
        return self.env.random_bytes(8).hex()

    def free_number(self) -> int:
        taken = {each.number for each in self.tables.values()} | {
            each.number for each in self.dedicated_tables.values()
        }
        return next(number for number in count(1) if number not in taken)

    def _successor(self, base: game_pb2.JournalEnd | None = None) -> game_pb2.Successor:
        return game_pb2.Successor(host=self.node(self.me), host_name=self.env.name, base=base)
