"""Getting on from a stalled match: when a player asks, at a dedicated host, and when nobody is to come back."""

import asyncio
from collections.abc import Collection

from blondes.v1.journal_pb2 import Entry
from blondes_node.hosting.dedicated import DESERTED_SECONDS
from blondes_node.hosting.manager import TableManager
from blondes_node.replication import quorum
from blondes_node.replication.replica import Replica

# A dedicated host has nobody to ask, so it gives the keepers as long as a reboot takes.
PATIENCE_SECONDS = 60.0
# A client that has lost its host asks several times a second.
SOUGHT_SECONDS = 5.0
LOOK_SECONDS = 1.0


async def continue_here(manager: TableManager, table_id: str, only_with: Collection[str] = ()) -> None:
    """Joins a successor that is in reach, or else starts one.

    It does nothing if the match can resume by itself, or if one of the keepers `only_with` does not answer.
    """
    parent = manager.latest(table_id)
    if not parent or parent.match.over:
        return
    others = [pin for pin in parent.pins if pin != manager.me]
    replies = await asyncio.gather(*(manager.env.fetch(pin, parent.match.id) for pin in others))
    present = {pin: reply for pin, reply in zip(others, replies, strict=True) if reply and reply.entries}
    if not present.keys() >= set(only_with) - {manager.me}:
        return
    fit = [pin for pin, reply in present.items() if not reply.unfit and not reply.HasField("successor")]
    if len(fit) + (parent.fit and not parent.successor) >= quorum.to_elect(len(parent.pins)):
        return
    named = [parent.offered, *(reply.successor for reply in present.values())]
    for successor in {each.host.pin: each for each in named if each and each.host.pin}.values():
        if successor.host.pin != manager.me and not parent.rivals.is_behind(successor.base):
            answer = await manager.env.locate(successor.host, table_id)
            if answer and answer.hosting and answer.match_number > parent.match.opening.match_number:
                manager.leave(parent, successor)
                return
    if manager.latest(table_id) is parent and parent.lost_host and not manager.quitting:
        manager.continue_here(parent, {pin: list(reply.entries) for pin, reply in present.items()})


class StallWatcher:
    """Minds a dedicated host's stalled matches, and any that only waits for keepers whose players have left."""

    def __init__(self, manager: TableManager) -> None:
        self._manager = manager
        self._env = manager.env
        self._stalled_for: dict[Replica, float] = {}
        self._sought_at: dict[str, float] = {}

    def sought(self, table_id: str) -> None:
        if table_id in self._manager.dedicated_tables:
            self._sought_at[table_id] = self._env.now()

    async def look(self) -> None:
        """Call it every LOOK_SECONDS. Counting looks leaves out any time that the host spent asleep."""
        for replica in [each for each in self._manager.replicas.values() if each.lost_host]:
            await self._go_on_without_leavers(replica)
        self._stalled_for = {replica: self._stalled_for.get(replica, 0) + LOOK_SECONDS for replica in self._stalled()}
        for replica, seconds in self._stalled_for.items():
            table_id = replica.match.opening.table_id
            table = self._manager.tables.get(table_id)
            if table and all(human.leaving for human in table.roster.humans):
                self._manager.give_up(replica)
            elif self._is_time(replica, seconds) and self._has_players(table_id) and await self._is_dead(replica):
                await continue_here(self._manager, table_id)
            elif seconds >= DESERTED_SECONDS:
                self._manager.give_up(replica)

    async def _go_on_without_leavers(self, replica: Replica) -> None:
        """The first of those who stay does it, once they are all there."""
        match, manager = replica.match, self._manager
        if match.over or not manager.is_awake(replica) or (replica.successor and not self._was_cut_short(replica)):
            return
        # After a restart a keeper has more entries than it knows to be final, and only the leavers could tell it.
        places = (Entry.FromString(each).replacement.member for each in replica.log.entries[replica.log.final :])
        leavers = match.leavers | {place.id for place in places if place.vacated}
        keepers = zip(replica.pins, match.opening.keepers, strict=True)
        staying = [
            pin for pin, keeper in keepers if keeper.player_id not in leavers or pin == match.opening.dedicated_pin
        ]
        if staying[:1] == [manager.me] and len(staying) < quorum.to_elect(len(replica.pins)):
            await continue_here(manager, match.opening.table_id, only_with=staying)

    def _was_cut_short(self, replica: Replica) -> bool:
        """This node left it for a successor of its own, and stopped before that one's first deal."""
        manager, successor, table_id = self._manager, replica.successor, replica.match.opening.table_id
        is_own = successor is not None and successor.host.pin == manager.me and successor.HasField("base")
        return is_own and table_id not in manager.tables and manager.latest(table_id) is replica

    def _stalled(self) -> list[Replica]:
        return [
            replica
            for replica in self._manager.replicas.values()
            if replica.match.opening.table_id in self._manager.dedicated_tables
            and replica.lost_host
            and not (replica.match.over or replica.successor)
        ]

    def _is_time(self, replica: Replica, seconds: float) -> bool:
        """A lone keeper that has lost entries has nobody to wait for."""
        return seconds % PATIENCE_SECONDS == 0 or (replica.log.forgetful and not replica.log.others)

    async def _is_dead(self, replica: Replica) -> bool:
        """Whether too few of the other keepers are running to play on. Silence may only be a cut."""
        running = (await asyncio.gather(*map(self._env.has_exited, replica.log.others))).count(False)
        # Those would have to elect a host first, unless they already have one.
        return running < (quorum.to_elect if replica.hosting else quorum.to_finalise)(len(replica.pins))

    def _has_players(self, table_id: str) -> bool:
        table = self._manager.tables.get(table_id)
        sought = self._env.now() - self._sought_at.get(table_id, -SOUGHT_SECONDS) < SOUGHT_SECONDS
        return sought or bool(table and any(human.stream for human in table.roster.humans))
