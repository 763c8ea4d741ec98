"""A party's table as any keeper hosts it. The organiser's own node adds the evening around it."""

from blondes.v1 import game_pb2, journal_pb2, table_pb2
from blondes_node.hosting.dedicated import DedicatedPolicy
from blondes_node.table.roster import Roster

# Longer than a dinner. A match that nobody attends is then given up, so that newcomers can have the table.
DESERTED_PARTY_SECONDS = 2 * 3600.0


class PartyPolicy(DedicatedPolicy):
    unattended = False
    admits_latecomers = drops_leavers = waits_for_a_lone_player = True
    patience_seconds = no_show_seconds = DESERTED_PARTY_SECONDS

    def starts(self, roster: Roster, free_seats: int) -> bool:
        return False

    def summarise(self, summary: table_pb2.TableSummary) -> None:
        summary.party = True


class AdriftPolicy(PartyPolicy):
    """In the organiser's stead. A further match would not count in the evening, so it waits for her node."""

    closes_when_empty = True

    def __init__(self, opening: journal_pb2.Opening) -> None:
        super().__init__(opening.dedicated_pin)
        self._match = opening.party

    def next_party_match(self) -> journal_pb2.PartyMatch:
        return journal_pb2.PartyMatch(table_number=self._match.table_number)

    def describe(self, table: game_pb2.Table) -> None:
        party = table.party
        party.adrift, party.table_number, party.match_number = True, self._match.table_number, self._match.match_number
