"""What differs between kinds of table. A table is handed its policy, and never asks which kind it is."""

import math

from blondes_node.replication.replica import Replica
from blondes_node.table.plan import TablePlan


class Policy:
    """That of a player's table, where somebody is there to decide. Other kinds override what differs."""

    dedicated_pin = ""
    """The dedicated host to which the table belongs, for its first entry and its listing."""
    starts_by_itself = False
    """A match starts once the seats are full and everybody is ready."""
    waits_for_a_lone_player = True
    """Alone among house bots, she calls the next round when she likes."""
    patience_seconds = math.inf
    """For a match that nobody attends, for a pause, and for a player who has no clock."""
    no_show_seconds = math.inf
    """For a match that several joined and none has played, and for a player who stays silent on the podium."""
    closes_when_empty = True
    plan: TablePlan | None = None
    """What the table goes back to once everybody has gone."""

    def rest_after(self, replica: Replica) -> float:
        """The seconds before another match may start. Infinite if this one was the table's last."""
        return 0.0
