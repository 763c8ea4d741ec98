"""A party's table: it belongs to the organiser's node, waits for people, and goes from one match to the next."""

from blondes.v1 import game_pb2
from blondes_node.hosting.dedicated import DedicatedPolicy, DedicatedTable
from blondes_node.table.plan import TablePlan
from blondes_node.table.roster import Roster

# From the first wish for another match. Time to look at the podium, and nobody's walk to the fridge holds up the rest.
NEXT_MATCH_SECONDS = 20.0
# Longer than a dinner. A match that nobody attends is then given up, so that newcomers can have the table.
DESERTED_PARTY_SECONDS = 2 * 3600.0


class PartyPolicy(DedicatedPolicy):
    """A party's, at a keeper that hosts it in the organiser's stead."""

    party = True
    unattended = False
    waits_for_a_lone_player = True
    patience_seconds = no_show_seconds = DESERTED_PARTY_SECONDS
    closes_when_empty = True
    guests = 0
    """A match that nobody has asked for starts once this many people are seated. With 0, somebody starts it."""

    def starts(self, roster: Roster, free_seats: int) -> bool:
        humans = roster.humans
        all_ready = bool(humans) and all(human.ready and not human.gone for human in humans)
        if roster.asked_for is None:
            return all_ready and 0 < self.guests <= len(humans)
        return all_ready or roster.asked_for >= NEXT_MATCH_SECONDS

    def describe(self, roster: Roster, table: game_pb2.Table) -> None:
        table.party.guests = self.guests
        table.party.organiser_id = next((each.id for each in roster.viewers.values() if self.organises(each)), "")
        if roster.asked_for is not None:
            table.party.next_match_in_ms = max(0, int(1000 * (NEXT_MATCH_SECONDS - roster.asked_for)))


class PartyTable(PartyPolicy, DedicatedTable):
    """The party of this node, which comes back to it after a takeover or a restart."""

    closes_when_empty = False

    def __init__(self, pin: str, plan: TablePlan, number: int, matches: float, guests: int) -> None:
        super().__init__(pin, plan, number, matches)
        self.guests = guests

    def describe(self, roster: Roster, table: game_pb2.Table) -> None:
        super().describe(roster, table)
        if self.matches_left <= 0:
            table.party.over = True
            table.party.ClearField("next_match_in_ms")
