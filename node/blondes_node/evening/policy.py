"""A table of this node's own evening, and the actions that concern the whole evening."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace

from blondes.v1 import game_pb2, journal_pb2
from blondes.v1 import table_pb2 as pb
from blondes_node.evening.evening import Evening
from blondes_node.hosting.dedicated import DedicatedTable
from blondes_node.hosting.party import PartyPolicy
from blondes_node.match.bounds import MAX_GUESTS
from blondes_node.match.match import Match
from blondes_node.rules import MAX_PLAYERS
from blondes_node.table import actions, places, settings
from blondes_node.table.actions import Handler
from blondes_node.table.checks import must_own
from blondes_node.table.dealer import Entry
from blondes_node.table.plan import TablePlan
from blondes_node.table.roster import Roster, Viewer
from blondes_node.table.table import Table
from blondes_node.wire.refusal import Refused


class EveningTable(PartyPolicy, DedicatedTable):
    """All an evening's tables have one `number` on the node, so that one invite leads to any of them."""

    closes_when_empty = False

    def __init__(self, pin: str, number: int, evening: Evening, table_number: int) -> None:
        bots = evening.plan.bots[: evening.plan.settings.seats - 1] if table_number == 1 else ()
        super().__init__(pin, replace(evening.plan, bots=bots), number, math.inf)
        self._evening, self._hall, self._table_number = evening, evening.hall, table_number
        self._handlers: dict[str, Handler] = {
            "start": self._start,
            "configure": self._configure,
            "rematch": self._rematch,
            "ask_seat": self._ask_seat,
            "remove": self._remove,
            "visit": self._visit,
            "place": self._place,
            "call_final": self._call_final,
            "end_party": self._end_party,
            **dict.fromkeys(("renew_ticket", "lock", "pardon"), self._for_all_tables),
        }

    @property
    def listed(self) -> bool:
        return self._table_number == min(self._hall.tables, default=0)

    @property
    def handlers(self) -> Mapping[str, Handler]:
        return self._handlers

    def resuming(self, match: Match) -> TablePlan:
        """The evening's own order and settings hold, whatever another host has done with the table."""
        return self.plan

    def next_party_match(self) -> journal_pb2.PartyMatch:
        evening = self._evening
        return journal_pb2.PartyMatch(
            evening_id=evening.record.id, match_number=evening.played + 1, table_number=self._table_number
        )

    def neighbours(self) -> Iterable[Viewer]:
        others = (table for number, table in self._hall.tables.items() if number != self._table_number)
        return [viewer for table in others for viewer in table.roster.viewers.values() if not viewer.house_bot]

    def organises(self, viewer: Viewer) -> bool:
        return bool(viewer.token_hash) and viewer.token_hash == self._evening.record.organiser

    def steers(self, viewer: Viewer) -> bool:
        return viewer is self._evening.steerer

    def takes_her_word(self, roster: Roster, place: Viewer) -> bool:
        """A phone that plays alone, with no organiser, has nobody to vouch for her."""
        return place.sleeps and not self._evening.record.organiser and roster.humans == [place]

    def decided(self, order: journal_pb2.Order) -> None:
        self._evening.replan(order=order)
        for table in self._hall.tables.values():
            table.follow(order)

    def describe(self, table: game_pb2.Table) -> None:
        table.party.table_number = self._table_number
        self._evening.describe(table.party)
        del table.standings[:]

    def summarise(self, summary: pb.TableSummary) -> None:
        guests = self._hall.guests
        summary.party, summary.bot_seats = True, 0
        if not summary.has_passphrase and len(self._hall.tables) > 1:
            summary.player_names[:] = [guest.name for guest in guests]
        summary.free_seats = 0 if self._evening.record.over else min(MAX_GUESTS - len(guests), summary.free_seats or 1)

    def _must_steer(self, table: Table, viewer: Viewer) -> None:
        """At a party of one table, its owner may too."""
        if self._evening.tables_needed() == 1:
            must_own(table, viewer)
        elif not self.steers(viewer):
            raise Refused(pb.REASON_NOT_OWNER, "only the organiser may, at a party of several tables")

    def _must_gather(self) -> None:
        if self._evening.record.over or not self._hall.idle:
            raise Refused(pb.REASON_WRONG_PHASE, "a match is under way at this party, or it is over")

    def _start(self, table: Table, viewer: Viewer, action: pb.Action) -> None:
        self._must_steer(table, viewer)
        if not table.in_waiting_room:
            return
        self._must_gather()
        if not self._hall.guests:
            raise Refused(pb.REASON_TOO_FEW_PLAYERS)
        self._evening.seat()

    def _configure(self, table: Table, viewer: Viewer, action: pb.Action) -> None:
        self._must_steer(table, viewer)
        self._must_gather()
        chosen, tables = settings.changed(self._evening.plan.settings, action.configure.settings), self._hall.tables
        for each in tables.values():
            each.check_settings(chosen)
        self._evening.replan(settings=chosen)
        for each in tables.values():
            each.configure(chosen)

    def _for_all_tables(self, table: Table, viewer: Viewer, action: pb.Action) -> Entry | None:
        self._must_steer(table, viewer)
        return actions.IN_TURN[action.WhichOneof("kind") or ""](table, viewer, action)

    def _rematch(self, table: Table, viewer: Viewer, action: pb.Action) -> None:
        if table.in_waiting_room and not viewer.ready and not viewer.spectator:
            self._evening.ask()
        actions.rematch(table, viewer, action)

    def _ask_seat(self, table: Table, viewer: Viewer, action: pb.Action) -> Entry | None:
        """She goes to the table of the player who she says that she is, or else to where she plays soonest."""
        claims, there = action.ask_seat.player_id, table
        if viewer.spectator and viewer.moves and claims:
            found = self._hall.find(lambda each: each.id == claims and not each.spectator and not each.connected)
            there = found[0] if found else table
        elif viewer.spectator and viewer.moves and not viewer.admitted:
            there = self._hall.table_for_a_newcomer(table)
        if there is table:
            return places.ask_seat(table, viewer, action)
        self._take(viewer, table, there)
        there.act(viewer, action, lambda refusal: None)
        return None

    def _remove(self, table: Table, viewer: Viewer, action: pb.Action) -> Entry | None:
        found = self._hall.find(lambda each: each.id == action.remove.id and not each.house_bot)
        if not found or found[0] is table or not self.steers(viewer):
            return places.remove(table, viewer, action)
        there, gone = found
        if action.remove.bar:
            there.bar(gone)
        there.leave(gone, lambda refusal: None, removed=True)
        return None

    def _visit(self, table: Table, viewer: Viewer, action: pb.Action) -> None:
        if not viewer.spectator or not viewer.moves or viewer.promised:
            raise Refused(pb.REASON_WRONG_PHASE, "only a spectator who has joined with `moves` can visit a table")
        if not (there := self._hall.tables.get(action.visit.table_number)):
            raise Refused(pb.REASON_NO_SUCH_PLAYER, "this node hosts no table with that number just now")
        self._take(viewer, table, there)

    def _place(self, table: Table, viewer: Viewer, action: pb.Action) -> None:
        self._must_steer(table, viewer)
        evening, number = self._evening, action.place.table_number
        if not any(each.id == action.place.player_id and each.moves for each in self._hall.guests):
            raise Refused(pb.REASON_NO_SUCH_PLAYER, "no guest with that id can be moved")
        if number > evening.tables_needed():
            raise Refused(pb.REASON_MALFORMED, f"the next match has {evening.tables_needed()} tables")
        others = {who: where for who, where in evening.placed.items() if who != action.place.player_id}
        if list(others.values()).count(number) >= min(MAX_PLAYERS, evening.plan.settings.seats):
            raise Refused(pb.REASON_TABLE_FULL)
        evening.placed = others | ({action.place.player_id: number} if number else {})
        self._hall.announce()

    def _call_final(self, table: Table, viewer: Viewer, action: pb.Action) -> None:
        self._must_steer(table, viewer)
        if self._evening.record.over or (
            not self._hall.idle and self._evening.match_number >= self._evening.last_match
        ):
            raise Refused(pb.REASON_WRONG_PHASE, "the party's last match has begun")
        self._evening.call_final(action.call_final.final)

    def _end_party(self, table: Table, viewer: Viewer, action: pb.Action) -> None:
        self._must_steer(table, viewer)
        self._evening.end()

    def _take(self, spectator: Viewer, table: Table, there: Table) -> None:
        if there is not table:
            there.check_features(spectator.features)
            there.roster.check_room_to_watch()
            self._hall.move(spectator, table, there)
            table.announce()
            there.announce()
