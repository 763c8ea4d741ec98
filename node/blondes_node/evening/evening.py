"""One evening at the organiser's node.

    gathering ──> seating ──> playing ──> over
        ^                        │
        └────────────────────────┘

It gathers while its hall is idle. Then it draws the tables, waits a moment for those whom it moved, and starts them.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from random import Random

from blondes.v1 import game_pb2, journal_pb2
from blondes_node.evening.draw import draw_tables, table_sizes
from blondes_node.evening.hall import Hall
from blondes_node.evening.standings import meetings_in, person_of, result_of, standings_of
from blondes_node.hosting.dedicated import DedicatedTable
from blondes_node.hosting.manager import MAX_STEP_SECONDS, TableManager
from blondes_node.hosting.party import DESERTED_PARTY_SECONDS
from blondes_node.match.match import Match
from blondes_node.table.phase import Waiting
from blondes_node.table.plan import TablePlan
from blondes_node.table.roster import Viewer

# From the first wish for another match. Time to look at the podium, and nobody's walk to the fridge holds up the rest.
NEXT_MATCH_SECONDS = 20.0
# For those who were moved to find their new tables. Their nodes can be its keepers only once they have.
SEATING_SECONDS = 4.0
# How long the others wait for a table where nobody plays: its people have gone home, or its only one is asleep.
HELD_UP_SECONDS = 180.0
# How stale a table's view of the others may be.
OVERVIEW_SECONDS = 0.5


class Evening:
    """`record` is all that is stored of it. `make_policy` gives the policy of the table with that number."""

    def __init__(
        self,
        manager: TableManager,
        record: journal_pb2.EveningRecord,
        plan: TablePlan,
        matches: float,
        guests: int,
        save: Callable[[journal_pb2.EveningRecord], None],
        make_policy: Callable[["Evening", int], DedicatedTable],
    ) -> None:
        self.record, self.plan, self.guests = record, plan, guests
        self.hall = Hall(manager, lambda number: make_policy(self, number))
        self.placed: dict[str, int] = {}
        """By viewer id, where the organiser wants people for the next match."""
        self.standings = standings_of(record.results)
        self._manager, self._env, self._save, self._matches = manager, manager.env, save, matches
        self._bots_need_tables = guests + len(plan.bots) > plan.settings.seats
        self._expected = {guest.token_hash: guest for guest in record.guests}
        """Those who were there before this node was started again, and are not yet back."""
        self._asked = False
        self._asked_for = 0.0
        self._on_their_way: list[Viewer] | None = None
        """Set while seating."""
        self._seating_for = 0.0
        self._overview: list[game_pb2.PartyTable] = []
        self._saved = journal_pb2.EveningRecord()
        self._ticked_at = self._looked_at = self._env.now()

    def open(self) -> None:
        """Opens its first table, or takes up those that it had."""
        self._manager.on_match_end.add(self._match_ended)
        for table_id in list(self.record.table_ids) or [""]:
            self.hall.open_table(table_id)
        for table_id in self.hall.ids:
            match = replica.match if (replica := self._manager.latest(table_id)) else None
            # It ended just as this node died, or its keepers have already said how.
            if match and match.finished and all(result.match_id != match.id for result in self.record.results):
                self._manager.on_match_end.tell(match)
        self._take_stock()

    # How things stand.

    @property
    def played(self) -> int:
        """The number of the last match with a result at any table."""
        return max((result.match_number for result in self.record.results), default=0)

    @property
    def match_number(self) -> int:
        """That of the match under way, or else of the next."""
        under_way = (
            replica.match.opening.party.match_number
            for replica in map(self._manager.replica_at, self.hall.ids)
            if replica and not replica.match.over
        )
        return max(under_way, default=0) or self.played + 1

    @property
    def last_match(self) -> float:
        return min(self._matches, self.record.last_match or math.inf)

    @property
    def steerer(self) -> Viewer | None:
        """Whoever threw the party or, with nobody at its laptop, the first guest who is there."""
        if self.record.organiser:
            return next((each for each in self.hall.viewers if each.token_hash == self.record.organiser), None)
        return min(self.hall.guests, key=lambda guest: (not guest.connected, guest.came_at), default=None)

    def remembered(self, token_hash: bytes) -> journal_pb2.Member | None:
        return self._expected.get(token_hash)

    def describe(self, party: game_pb2.Party) -> None:
        party.guests, party.over, party.final = self.guests, self.record.over, self.record.final
        party.match_number = self.played if self.record.over else self.match_number
        party.matches = 0 if self.last_match == math.inf else int(self.last_match)
        party.organiser_id = steerer.id if (steerer := self.steerer) else ""
        party.tables.extend(self._overview)
        party.standings.extend(self.standings.values())
        party.placed.update(self.placed)
        if self._asked and not self.record.over and self.hall.idle:
            party.next_match_in_ms = max(0, int(1000 * (NEXT_MATCH_SECONDS - self._asked_for)))

    # What its people ask for.

    def ask(self) -> None:
        """Somebody wants the next match."""
        if not self._asked:
            self._asked = True
            self.hall.announce()

    def replan(self, **changes: object) -> None:
        self.plan = replace(self.plan, **changes)  # type: ignore[arg-type]
        for policy in self.hall.policies:
            policy.plan = replace(policy.plan, **changes)  # type: ignore[arg-type]

    def call_final(self, final: bool) -> None:
        self.record.final = final
        self.record.last_match = self.match_number + (not self.hall.idle) if final else 0
        self._take_stock()

    def end(self) -> None:
        if self.hall.idle and self._on_their_way is None:
            self.record.over, self.record.final = True, False
        elif self.record.last_match != self.match_number:
            self.record.last_match, self.record.final = self.match_number, False
        self._take_stock()

    def tables_needed(self) -> int:
        people = len(self.hall.guests)
        bots = len(self.plan.bots) if self._bots_need_tables else 0
        return min(max(1, people), len(table_sizes(people + bots, self.plan.settings.seats)))

    def seat(self) -> None:
        """Draws the tables of an idle hall. They start once everybody has found hers."""
        if self._on_their_way is not None:
            return
        hall, record = self.hall, self.record
        for table in hall.tables.values():
            table.configure(self.plan.settings)
        connected, mixed = [each for each in hall.guests if each.stream], len(self._overview) > 1
        people = self._draw()
        hall.reseat(people, self._bots_for(people) if mixed or len(people) > 1 else None)
        self._on_their_way, self._seating_for = [each for each in connected if not each.stream], 0.0
        self._asked, self._asked_for, self._expected, self.placed = False, 0.0, {}, {}
        record.final &= record.last_match >= self.match_number
        self._take_stock()
        self._start_if_seated()

    # What the node does.

    def tick(self) -> None:
        now = self._env.now()
        seconds, self._ticked_at = min(now - self._ticked_at, MAX_STEP_SECONDS), now
        self.pass_time(seconds)
        if now - self._looked_at >= OVERVIEW_SECONDS:
            self._take_stock(only_if_changed=True)

    def pass_time(self, seconds: float) -> None:
        self._set_patience()
        if self._on_their_way is not None:
            self._seating_for += seconds
            self._start_if_seated()
        elif self.hall.idle and not self.record.over and not self._manager.quitting:
            guests = self.hall.guests
            if self._expected and self.played and guests:
                self.ask()
            self._asked &= bool(guests)
            self._asked_for = self._asked_for + seconds if self._asked else 0.0
            if self.played >= self.last_match:
                self._take_stock()
            elif self._is_time(guests):
                self.seat()

    def _set_patience(self) -> None:
        """A table may wait through a dinner, unless it keeps others waiting and has called no break."""
        tables = self.hall.tables.values()
        waiting = (human for table in tables if table.in_waiting_room for human in table.roster.humans)
        others_wait = self._asked and any(human.ready and human.connected for human in waiting)
        for table in tables:
            holds_up = others_wait and table.dealer and not table.dealer.match.paused
            seconds = HELD_UP_SECONDS if holds_up else DESERTED_PARTY_SECONDS
            table.policy.patience_seconds = table.policy.no_show_seconds = seconds

    def _is_time(self, guests: list[Viewer]) -> bool:
        all_ready = all((guest.ready or guest.spectator) and not guest.gone for guest in guests)
        if not self._asked:
            return all_ready and 0 < self.guests <= len(guests)
        all_back = self._expected.keys() <= {each.token_hash for each in self.hall.viewers}
        return (all_ready and all_back) or self._asked_for >= NEXT_MATCH_SECONDS

    def _draw(self) -> dict[int, list[Viewer]]:
        guests, seats = self.hall.guests, self.plan.settings.seats
        at = {viewer: number for number, table in self.hall.tables.items() for viewer in table.roster.viewers.values()}
        person = {guest: person_of(guest.member()) for guest in guests}
        wanted = {guest: at[guest] for guest in guests if not guest.moves}
        needed, taken = self.tables_needed(), set(wanted.values())
        free = [number for number in range(1, needed + 1) if number not in taken][: max(0, needed - len(taken))]
        fixed: dict[int, list[Viewer]] = {number: [] for number in sorted([*taken, *free])}
        wanted |= {
            guest: self.placed[guest.id] for guest in guests if guest.moves and self.placed.get(guest.id) in fixed
        }
        for guest, number in wanted.items():
            if len(fixed[number]) < seats:
                fixed[number].append(guest)
        others = [guest for guest in guests if guest.moves and not any(guest in group for group in fixed.values())]
        if self.record.final and self.record.last_match == self.match_number:
            rank, top = {who: place for place, who in enumerate(self.standings)}, fixed[min(fixed)]
            others.sort(key=lambda guest: rank.get(person[guest], math.inf))
            while others and len(top) < min(seats, math.ceil(len(guests) / len(fixed))):
                top.append(others.pop(0))
        met = meetings_in(self.record.results)
        random = Random(self._env.random_bytes(8))
        drawn = draw_tables(fixed, others, lambda one, other: met[frozenset((person[one], person[other]))], random)
        return {number: sorted(group, key=lambda guest: guest.came_at) for number, group in drawn.items() if group}

    def _bots_for(self, people: dict[int, list[Viewer]]) -> dict[int, list[str]]:
        bots: dict[int, list[str]] = {number: [] for number in people}
        for strategy in self.plan.bots:
            bots[min(people, key=lambda number: len(people[number]) + len(bots[number]))].append(strategy)
        return bots

    def _start_if_seated(self) -> None:
        if all(each.stream for each in self._on_their_way or ()) or self._seating_for >= SEATING_SECONDS:
            self._on_their_way = None
            for table in self.hall.tables.values():
                if table.roster.humans and isinstance(table.phase, Waiting):
                    self._manager.guarded(table.id, table.start)
                    self._manager.guarded(table.id, table.advance)

    def _match_ended(self, match: Match) -> None:
        if match.opening.party.evening_id == self.record.id:
            self._note(match)
            self._take_stock(but=match.opening.table_id)

    def _note(self, match: Match) -> None:
        if match.finished:
            result, results = result_of(match), self.record.results
            # The real match takes the place of a successor that it has outlasted.
            key = result.match_number, result.table_number
            if earlier := next((each for each in results if (each.match_number, each.table_number) == key), None):
                earlier.CopyFrom(result)
            else:
                results.append(result)
            self.standings = standings_of(results)

    def _take_stock(self, *, only_if_changed: bool = False, but: str = "") -> None:
        """Brings the record and the overview up to date, and tells the tables. `but` is about to say so itself."""
        record, hall = self.record, self.hall
        record.over |= self.played >= self.last_match and hall.idle
        record.table_ids[:] = hall.ids
        record.order.CopyFrom(self.plan.order)
        present = {each.token_hash: each.member() for each in hall.guests}
        self._expected = {key: guest for key, guest in self._expected.items() if key not in present}
        del record.guests[:]
        record.guests.extend([*present.values(), *self._expected.values()])
        if record != self._saved and (record.results or record.guests or self._saved.id):
            record.changed_at = self._env.date()
            self._save(record)
            self._saved.CopyFrom(record)
        before, self._overview, self._looked_at = self._overview, hall.overview(), self._env.now()
        if not only_if_changed or (before != self._overview and max(len(before), len(self._overview)) > 1):
            hall.announce(but)
