"""The start of a match: its first entry, and the wait until every keeper has it."""

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Protocol

from blondes.v1.game_pb2 import JournalEnd
from blondes.v1.journal_pb2 import KeeperIdentity, Opening
from blondes_node.match.features import KNOWN
from blondes_node.match.match import Match
from blondes_node.replication.environment import Environment
from blondes_node.replication.replica import Replica
from blondes_node.table.roster import MAX_REMOVED
from blondes_node.wire.pin import pin_of

if TYPE_CHECKING:
    from blondes_node.table.table import Table


class Host(Protocol):
    """What a table needs of the node that hosts it."""

    env: Environment
    quitting: bool
    """No more entries are made."""
    on_listing: Callable[[], None]

    def create(self, opening: Opening) -> Replica: ...

    def discard(self, replica: Replica) -> None: ...


class Start:
    """Whoever fails to sync the first entry is left out of a fresh one, since a match's keepers never change."""

    def __init__(self, host: Host, opening: Opening) -> None:
        self._host, self._env = host, host.env
        self._try(opening, left_out=())

    def started(self) -> Replica | None:
        lacking = self.replica.lacking_opening()
        if lacking and self._env.now() > self._began_at + self.replica.timing.start:
            self._host.discard(self.replica)
            self._try(self.replica.match.opening, lacking)
        return self.replica if self.replica.serving and not self.replica.lacking_opening() else None

    def _try(self, draft: Opening, left_out: Collection[str]) -> None:
        opening = Opening()
        opening.CopyFrom(draft)
        opening.match_id, opening.started_at = self._env.random_bytes(8).hex(), self._env.date()
        del opening.keepers[:]
        opening.keepers.extend(keeper for keeper in draft.keepers if pin_of(keeper.certificate) not in left_out)
        self._began_at = self._env.now()
        self.replica = self._host.create(opening)


def next_opening(table: "Table") -> Opening:
    """For a table's first match, or a rematch. Its keepers are the host and at most one node a machine."""
    env, roster, needed = table.env, table.roster, table.features
    own = next((each.id for each in roster.humans if each.offer and each.offer.pin == env.identity.pin), "")
    keepers = [KeeperIdentity(certificate=env.identity.certificate, name=env.name, features=KNOWN, player_id=own)]
    taken = {"", env.identity.pin}
    for player in roster.humans:
        offer = player.offer
        if not offer or offer.unreachable or not offer.features.issuperset(needed):
            continue
        if taken.isdisjoint((offer.machine, offer.pin)):
            taken.update((offer.machine, offer.pin))
            known = sorted(offer.features.intersection(KNOWN))
            keepers.append(
                KeeperIdentity(certificate=offer.certificate, name=player.name, features=known, player_id=player.id)
            )
    return Opening(
        table_id=table.id,
        table_name=table.plan.name,
        match_number=table.match_number,
        parent_id=table.replica.match.id if table.replica else "",
        settings=table.plan.settings,
        owner_id=roster.owner_id,
        members=[player.member() for player in roster.players],
        keepers=keepers,
        standings=table.standings,
        passphrase=table.plan.passphrase,
        dedicated_pin=table.policy.dedicated_pin,
        removed=roster.removed,
        features=needed,
        order=table.plan.order,
        party=table.policy.next_party_match(),
    )


def continuation(
    stalled: Match, base: JournalEnd, host: str, present: Collection[str], removed: Sequence[bytes]
) -> Opening:
    """For "continue here": the same players and scores, with the keepers who are present."""
    opening = Opening()
    opening.CopyFrom(stalled.opening)
    opening.match_number += 1
    opening.parent_id, opening.continues, opening.owner_id = stalled.id, True, stalled.owner_id
    opening.base.CopyFrom(base)
    opening.order.CopyFrom(stalled.order)
    opening.features[:] = stalled.features
    del opening.members[:], opening.keepers[:], opening.removed[:], opening.carried[:]
    opening.members.extend(stalled.members.values())
    opening.removed.extend([*stalled.removed, *removed][-MAX_REMOVED:])
    opening.carried.extend(stalled.results)
    keepers = {pin_of(keeper.certificate): keeper for keeper in stalled.opening.keepers}
    opening.keepers.append(keepers.pop(host))
    opening.keepers.extend(keeper for pin, keeper in keepers.items() if pin in present)
    return opening
