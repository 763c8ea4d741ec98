"""An address may fill a table, but holds more than half of its seats, or of its spectators' places, only on loan."""

from collections.abc import Sequence

from blondes.v1 import table_pb2 as pb
from blondes_node.hosting.manager import TableManager
from blondes_node.match.match import Match
from blondes_node.table import places
from blondes_node.table.phase import Waiting
from blondes_node.table.roster import MAX_SPECTATORS, Claim, Viewer
from blondes_node.table.table import Table
from blondes_node.wire.refusal import Refused
from blondes_node.wire.shares import origin_of

# A program that waits for a seat asks again well within this. One that has given up delays a match no longer.
CLAIM_SECONDS = 10.0


class Seating:
    """Takes a lent place back when somebody from another address wants it."""

    def __init__(self, manager: TableManager) -> None:
        self._manager = manager
        manager.on_match_end.add(self._match_ended)

    def make_room(self, table: Table, host: str, spectator: bool) -> None:
        """For a newcomer who is otherwise welcome. Raises Refused if the last seat is kept for somebody else."""
        roster, now = table.roster, self._manager.env.now()
        if spectator:
            if len(roster.spectators) >= MAX_SPECTATORS and (borrower := _borrower(roster.spectators, host)):
                places.show_out(table, borrower, removed=False)
        elif table.policy.admits_latecomers or table.bot_seats:
            return
        elif not table.free_seats:
            if not self._free_a_seat(table, host) and self._seat_on_loan(table, host):
                roster.claim = Claim(host, now + CLAIM_SECONDS)
        elif roster.claim.host == host:
            roster.claim = Claim()
        elif table.free_seats == 1 and now < roster.claim.until:
            raise Refused(pb.REASON_TABLE_FULL, "the last seat is kept for somebody who asked first")

    def _seat_on_loan(self, table: Table, host: str) -> Viewer | None:
        if not (borrower := _borrower(table.roster.humans, host)):
            return None
        if table.policy.unattended:
            return None if any(each.free_seats for each in self._manager.listed()) else borrower
        # Whoever sits through the host's own machine is her guest, and the owner is there to decide.
        return None if self._manager.env.is_here(borrower.host) or borrower.id == table.roster.owner_id else borrower

    def _free_a_seat(self, table: Table, host: str) -> bool:
        """Never in a match."""
        if not isinstance(table.phase, Waiting) or not (borrower := self._seat_on_loan(table, host)):
            return False
        places.show_out(table, borrower, removed=False)
        return True

    def _match_ended(self, match: Match) -> None:
        # Once the table has shown the result, and before its players can have asked for another match.
        table_id = match.opening.table_id

        def soon() -> None:
            self._manager.guarded(table_id, self._between_matches, table_id)

        self._manager.env.call_later(0, soon)

    def _between_matches(self, table_id: str) -> None:
        """At an unattended table, nobody else sees to those who wait."""
        table = self._manager.tables.get(table_id)
        if not table or not table.policy.unattended or table.free_seats:
            return
        for asker in [each for each in table.roster.spectators if each.wants_seat and not each.claims]:
            if self._free_a_seat(table, asker.host):
                places.ask_seat(table, asker, pb.Action())
        if self._manager.env.now() < table.roster.claim.until:
            self._free_a_seat(table, table.roster.claim.host)


def _borrower(viewers: Sequence[Viewer], newcomer: str) -> Viewer | None:
    """The latest to come from an address, other than the newcomer's, that holds more than half of these places."""
    share = (len(viewers) + 1) // 2
    # A /64 may be one machine, or a whole room in which one machine has taken too much.
    for owner_of in (origin_of, str):
        held: dict[str, list[Viewer]] = {}
        for viewer in viewers:
            held.setdefault(owner_of(viewer.host), []).append(viewer)
        for owner, theirs in held.items():
            if len(theirs) > share and owner not in ("", owner_of(newcomer)):
                return theirs[-1]
    return None
