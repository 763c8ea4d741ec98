"""Dedicated tables: nobody is there to decide, so they start by themselves and wait for nobody for ever."""

import math

from blondes_node.match.match import Match
from blondes_node.replication.replica import Replica
from blondes_node.table.plan import TablePlan
from blondes_node.table.policy import Policy
from blondes_node.table.roster import AWAY_SECONDS, Roster
from blondes_node.wire.text import MAX_TABLE_NAME_CHARACTERS

# The table is then free for others.
DESERTED_SECONDS = 600.0
# How long a keeper that has taken the table over leaves the dedicated host to reopen it.
HOLD_SECONDS = 3.0


class DedicatedPolicy(Policy):
    """A dedicated table's, at a keeper that hosts it in the dedicated host's stead."""

    unattended = True
    waits_when_resumed = waits_for_a_lone_player = False
    patience_seconds = DESERTED_SECONDS
    no_show_seconds = AWAY_SECONDS
    closes_when_empty = False

    def __init__(self, pin: str) -> None:
        self.dedicated_pin = pin

    def starts(self, roster: Roster, free_seats: int) -> bool:
        humans = roster.humans
        return not free_seats and bool(humans) and all(human.ready and not human.gone for human in humans)

    def rest_after(self, replica: Replica) -> float:
        return HOLD_SECONDS if self.dedicated_pin in replica.in_reach else 0.0


class DedicatedTable(DedicatedPolicy):
    """One of a dedicated host's own tables, which comes back to it after a takeover or a restart."""

    plan: TablePlan

    def __init__(self, pin: str, plan: TablePlan, number: int, matches: float) -> None:
        super().__init__(pin)
        self.plan = plan
        self.number = number
        self.matches_left = matches

    def resuming(self, match: Match) -> TablePlan:
        return self.plan.resuming(match)

    def rest_after(self, replica: Replica) -> float:
        return 0.0 if self.matches_left > 0 else math.inf


def table_names(name: str, tables: int) -> list[tuple[str, ...]]:
    """For each table its name, then any that it may have had: the first is the same table, alone or with a number."""
    if tables == 1:
        return [(name, table_names(name, 2)[0][0])]
    stem = name[: MAX_TABLE_NAME_CHARACTERS - len(f" {tables}")]
    return [(f"{stem} 1", name), *((f"{stem} {number}",) for number in range(2, tables + 1))]
