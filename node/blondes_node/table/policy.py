"""What differs between kinds of table. A table is handed its policy, and never asks which kind it is."""

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from blondes.v1 import game_pb2, journal_pb2, table_pb2
from blondes_node.replication.replica import Replica
from blondes_node.table.plan import TablePlan
from blondes_node.table.roster import Roster, Viewer

if TYPE_CHECKING:
    from blondes_node.table.actions import Handler


class Policy:
    """That of a player's table, where somebody is there to decide. Other kinds override what differs."""

    dedicated_pin = ""
    """The node to which the table belongs, for its first entry."""
    unattended = False
    """Nobody is there to decide who sits, or to undo what the last owner changed."""
    admits_latecomers = False
    """Whoever wants to play is let in, with nobody's leave."""
    drops_leavers = False
    waits_when_resumed = True
    """For its players, when most of them are missing."""
    waits_for_a_lone_player = True
    """Alone among house bots, she calls the next round when she likes."""
    patience_seconds = math.inf
    """For a match that nobody attends, for a pause, and for a player who has no clock."""
    no_show_seconds = math.inf
    """For a match that several joined and none has played, and for a player who stays silent on the podium."""
    closes_when_empty = True
    plan: TablePlan | None = None
    """What an unattended table goes back to once everybody has gone."""

    def starts(self, roster: Roster, free_seats: int) -> bool:
        """Whether the next match is to start now, by itself."""
        return False

    def rest_after(self, replica: Replica) -> float:
        """The seconds before another match may start. Infinite if this one was the table's last."""
        return 0.0

    # What a party adds.

    @property
    def listed(self) -> bool:
        return True

    @property
    def handlers(self) -> Mapping[str, "Handler"]:
        """Those that take the place of the usual ones."""
        return {}

    def next_party_match(self) -> journal_pb2.PartyMatch | None:
        return None

    def neighbours(self) -> Iterable[Viewer]:
        """Those at the party's other tables."""
        return ()

    def organises(self, viewer: Viewer) -> bool:
        """Whether she threw the party. Nobody can put her out."""
        return False

    def steers(self, viewer: Viewer) -> bool:
        """Whether she may do all that the owner may, seated or not."""
        return False

    def takes_her_word(self, roster: Roster, place: Viewer) -> bool:
        """Whether a spectator who says that she is that absent player needs nobody to confirm it."""
        return False

    def decided(self, order: journal_pb2.Order) -> None:
        """Hears that the table's order has changed."""

    def describe(self, table: game_pb2.Table) -> None:
        """Adds what viewers are told of this kind of table."""

    def summarise(self, summary: table_pb2.TableSummary) -> None:
        """Likewise for a lobby."""
