"""A party's tables at the organiser's node, and the moving of people between them."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_node.hosting.dedicated import DedicatedTable
from blondes_node.hosting.manager import TableManager
from blondes_node.rules import MAX_PLAYERS
from blondes_node.table import company, messages
from blondes_node.table.roster import MAX_SPECTATORS, Viewer
from blondes_node.table.table import Table


class Hall:
    """Tables are numbered from 1. Once opened, each stays open, even if nobody sits there."""

    def __init__(self, manager: TableManager, make_policy: Callable[[int], DedicatedTable]) -> None:
        self._manager, self._make_policy = manager, make_policy
        self.policies: list[DedicatedTable] = []

    @property
    def ids(self) -> list[str]:
        """Asked of the manager, since a table that has gone on without this node is opened again under another."""
        ids = {id(policy): table_id for table_id, policy in self._manager.dedicated_tables.items()}
        return [ids[id(policy)] for policy in self.policies]

    @property
    def tables(self) -> dict[int, Table]:
        """By number, those that this node hosts just now."""
        hosted = ((number, self._manager.tables.get(table_id)) for number, table_id in enumerate(self.ids, 1))
        return {number: table for number, table in hosted if table and table.open}

    @property
    def idle(self) -> bool:
        """Whether every table is here, and has no match to finish."""
        tables = self.tables.values()
        return len(tables) == len(self.policies) and all(each.in_waiting_room or _has_ended(each) for each in tables)

    @property
    def viewers(self) -> Iterator[Viewer]:
        return (viewer for table in self.tables.values() for viewer in table.roster.viewers.values())

    @property
    def guests(self) -> list[Viewer]:
        """The people who are to play the next match."""
        return [each for each in self.viewers if not each.house_bot and (each.admitted or not each.spectator)]

    def open_table(self, table_id: str = "") -> None:
        """With an id, takes up that table's last match."""
        self.policies.append(self._make_policy(len(self.policies) + 1))
        self._manager.open_own(self.policies[-1], table_id)

    def table(self, number: int) -> Table:
        """Of an idle hall."""
        while len(self.policies) < number:
            self.open_table()
        return self.tables[number]

    def find(self, suits: Callable[[Viewer], bool]) -> tuple[Table, Viewer] | None:
        pairs = ((table, viewer) for table in self.tables.values() for viewer in table.roster.viewers.values())
        return next((pair for pair in pairs if suits(pair[1])), None)

    def table_for_a_newcomer(self, asked: Table) -> Table:
        """Where she plays soonest. If that is at the next match, she has a match to watch meanwhile."""
        tables = list(self.tables.values())
        if self.idle:
            with_room = (each for each in (asked, *tables) if each.free_seats or each.bot_seats)
            return next(with_room, None) or self.table(len(self.policies) + 1)

        def merit(table: Table) -> tuple[bool, bool, int]:
            people = len(table.roster.humans) + sum(each.admitted for each in table.roster.spectators)
            match = table.dealer.match if table.dealer else None
            deals_in = match and company.has_another_round(match) and not company.too_old(match, table.roster)
            return not (deals_in and people < MAX_PLAYERS), match is None, people

        return min((each for each in tables if len(each.roster.spectators) < MAX_SPECTATORS), key=merit, default=asked)

    def move(self, viewer: Viewer, origin: Table, to: Table) -> None:
        """Her stream ends, and her next Join tells her where she is. Announcing it is left to the caller."""
        if origin is not to:
            viewer.show_out(pb.REASON_MOVED)
            origin.roster.release(viewer)
            to.roster.receive(viewer)

    def reseat(self, people: Mapping[int, Sequence[Viewer]], bots: Mapping[int, Sequence[str]] | None) -> None:
        """Seats them by table number. Whoever else was to play waits. With no `bots`, those that fit stay."""
        at = {viewer: table for table in self.tables.values() for viewer in table.roster.viewers.values()}
        for guest in self.guests:
            guest.spectator = guest.wants_seat = guest.admitted = True
        for number, group in people.items():
            for viewer in group:
                self.move(viewer, at[viewer], table := self.table(number))
                table.roster.seat(viewer)
        first = self.tables[min(people)]
        for number, table in self.tables.items():
            roster, room = table.roster, table.plan.settings.seats - len(table.roster.humans)
            staying = (
                [each.house_bot for each in roster.players if each.house_bot] if bots is None else bots.get(number, ())
            )
            if list(staying[:room]) != [each.house_bot for each in roster.players if each.house_bot]:
                roster.reseat_bots(staying[:room])
            for spectator in () if number in people else roster.spectators:
                if spectator.moves and len(first.roster.spectators) < MAX_SPECTATORS:
                    self.move(spectator, table, first)
            roster.choose_owner()

    def overview(self) -> list[game_pb2.PartyTable]:
        tables, listed = self.tables, []
        for number in range(1, len(self.policies) + 1):
            if not (table := tables.get(number)):
                listed.append(game_pb2.PartyTable(number=number))
            elif table.roster.humans or any(each.admitted for each in table.roster.spectators) or number == 1:
                listed.append(messages.overview(table, number))
        return listed

    def announce(self, but: str = "") -> None:
        for table in self.tables.values():
            if table.id != but:
                self._manager.guarded(table.id, table.announce)


def _has_ended(table: Table) -> bool:
    """Its last entry is folded, and it is about to show the podium."""
    return bool(table.dealer and table.dealer.match.over)
