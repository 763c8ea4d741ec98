"""Where somebody who joins a party goes, and under which name."""

from collections import Counter

from blondes.v1 import table_pb2 as pb
from blondes_node.evening.evening import Evening
from blondes_node.evening.standings import person_of
from blondes_node.match.bounds import MAX_GUESTS
from blondes_node.table.roster import Traits, Viewer
from blondes_node.table.table import Table
from blondes_node.wire.refusal import Refused
from blondes_node.wire.shares import may_take_another, origin_of
from blondes_node.wire.text import unique_name


def table_of(evening: Evening, token_hash: bytes) -> Table | None:
    """Raises Refused for a token that is dead at any of its tables."""
    return next((table for table in evening.hall.tables.values() if table.roster.holder_of(token_hash)), None)


def table_for(evening: Evening, asked: Table, traits: Traits, host: str) -> Table:
    """For a newcomer who wants to play. Raises Refused."""
    guests = evening.hall.guests
    if evening.record.over:
        raise Refused(pb.REASON_TABLE_CLOSED, "the party is over")
    if not may_take_another(
        Counter(origin_of(each.host) for each in guests)[origin_of(host)], MAX_GUESTS - len(guests)
    ):
        raise Refused(pb.REASON_TABLE_FULL, f"a party has at most {MAX_GUESTS} guests, and one address its share")
    return evening.hall.table_for_a_newcomer(asked) if traits.moves else asked


def name_for(evening: Evening, name: str, traits: Traits) -> str:
    """Not that of somebody else in the standings, though she may have gone home."""
    her = person_of(Viewer("", name, person=traits.person).member())
    taken = [each.name for who, each in evening.standings.items() if who != her]
    return unique_name(name, [*taken, *(each.name for each in evening.hall.viewers if not each.house_bot)])
