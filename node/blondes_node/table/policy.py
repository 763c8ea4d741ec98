"""What differs between kinds of table. A table is handed its policy, and never asks which kind it is."""

import math

from blondes.v1 import game_pb2
from blondes_node.replication.replica import Replica
from blondes_node.table.plan import TablePlan
from blondes_node.table.roster import Roster, Viewer


class Policy:
    """That of a player's table, where somebody is there to decide. Other kinds override what differs."""

    dedicated_pin = ""
    """The node to which the table belongs, for its first entry."""
    party = False
    """For its first entry too."""
    organiser = b""
    """The hash of the token of somebody who may do all that the owner may, whether or not she is seated."""
    unattended = False
    """Nobody is there to decide who sits, or to undo what the last owner changed."""
    waits_for_a_lone_player = True
    """Alone among house bots, she calls the next round when she likes."""
    patience_seconds = math.inf
    """For a match that nobody attends, for a pause, and for a player who has no clock."""
    no_show_seconds = math.inf
    """For a match that several joined and none has played, and for a player who stays silent on the podium."""
    closes_when_empty = True
    plan: TablePlan | None = None
    """What an unattended table goes back to once everybody has gone."""

    def organises(self, viewer: Viewer) -> bool:
        return bool(self.organiser) and viewer.token_hash == self.organiser

    def starts(self, roster: Roster, free_seats: int) -> bool:
        """Whether the next match is to start now, by itself."""
        return False

    def describe(self, roster: Roster, table: game_pb2.Table) -> None:
        """Adds what viewers are told of this kind of table."""

    def rest_after(self, replica: Replica) -> float:
        """The seconds before another match may start. Infinite if this one was the table's last."""
        return 0.0
