"""What a node says when it is asked who it is, made safe to show."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from weakref import WeakValueDictionary

import grpc

from blondes.v1 import table_pb2
from blondes_node.discovery.advertisement import MAX_WORD_CHARACTERS
from blondes_node.match import features
from blondes_node.wire.addresses import Address, ip_of, usable_hints
from blondes_node.wire.dial import Connection, Unreachable
from blondes_node.wire.invite import MAX_TABLE_NUMBER, Invite
from blondes_node.wire.pin import is_pin
from blondes_node.wire.shares import in_turns, origin_of
from blondes_node.wire.text import MAX_NAME_CHARACTERS, MAX_TABLE_NAME_CHARACTERS, cut

# As many as a dedicated host may open, and few enough for a lobby to sort.
MAX_TABLES_PER_NODE = 10_000
MAX_PLAYERS_LISTED = 6
# A few milliseconds' work, after which the screen and the other nodes have their turn.
_TABLES_AT_A_TIME = 100

_reading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
"""By origin. An address's long descriptions are read one at a time, however many nodes it has."""


@dataclass(frozen=True)
class Listing:
    """A table whose host has just answered."""

    summary: table_pb2.TableSummary
    pin: str
    """Empty if the host was reached without TLS."""
    addresses: tuple[str, ...]
    """Where to dial it. The first is the one that answered."""
    host_name: str
    address: str
    """For people to read and type: on the plaintext port, if the node has one."""
    invite: str


async def describe(connection: Connection, timeout: float) -> table_pb2.DescribeResponse:
    """Raises Unreachable if what listens there is not a node, or is too slow."""
    try:
        reply: table_pb2.DescribeResponse = await connection.tables.Describe(
            table_pb2.DescribeRequest(), timeout=timeout
        )
    except grpc.RpcError as error:
        raise Unreachable([str(connection.address)]) from error
    if reply is None:  # gRPC's way of saying that the bytes were no such message.
        raise Unreachable([str(connection.address)])
    reply.node.pin = connection.pin or (reply.node.pin if is_pin(reply.node.pin) else "")
    reply.node.addresses[:] = usable_hints(reply.node.addresses)
    reply.name = cut(reply.name, MAX_NAME_CHARACTERS)
    reply.version = cut(reply.version, MAX_WORD_CHARACTERS)
    del reply.tables[MAX_TABLES_PER_NODE:]
    _make_safe(reply.tables[:_TABLES_AT_A_TIME])
    if len(reply.tables) > _TABLES_AT_A_TIME:
        async with _reading.setdefault(origin_of(connection.address.host), asyncio.Lock()):
            for start in range(_TABLES_AT_A_TIME, len(reply.tables), _TABLES_AT_A_TIME):
                await asyncio.sleep(0)
                _make_safe(reply.tables[start : start + _TABLES_AT_A_TIME])
    return reply


def _make_safe(tables: Iterable[table_pb2.TableSummary]) -> None:
    for table in tables:
        table.name = cut(table.name, MAX_TABLE_NAME_CHARACTERS)
        table.player_names[:] = [cut(name, MAX_NAME_CHARACTERS) for name in table.player_names[:MAX_PLAYERS_LISTED]]


def listings_of(
    reply: table_pb2.DescribeResponse, connection: Connection, hints: Sequence[str], own_hosts: Sequence[str]
) -> list[Listing]:
    """`hints` are the node's other addresses that this machine may try."""
    shown = connection.address
    if reply.node.addresses:
        first, ip = Address.parse(reply.node.addresses[0]), ip_of(shown.host)
        # A node on this very machine answers first on any address, but friends need the one that it puts first.
        if first.host in own_hosts and ip and (ip.is_loopback or shown.host in own_hosts):
            shown = Address(first.host, shown.port)
        secure = shown if connection.pin else Address(shown.host, first.port)
    else:
        secure = shown
    if 0 < reply.plaintext_port < 2**16:
        shown = Address(shown.host, reply.plaintext_port)
    addresses = tuple(dict.fromkeys([str(connection.address), *(hints if connection.pin else ())]))
    pin = reply.node.pin
    return [
        Listing(
            table,
            connection.pin,
            addresses,
            reply.name,
            str(shown),
            str(Invite.make(secure, table.number, pin)) if pin and 0 < table.number <= MAX_TABLE_NUMBER else "",
        )
        for table in reply.tables
    ]


def take_turns(listings: Iterable[Listing]) -> list[Listing]:
    """Each address's first table, then each one's second, and so on."""
    return in_turns(listings, lambda listing: listing.addresses[0].rpartition(":")[0].strip("[]"))


def with_free_seats(listings: Iterable[Listing]) -> list[Listing]:
    """Those that this version can sit at. The fullest first, so that those who come together fill one."""
    free = (
        each
        for each in listings
        if (each.summary.free_seats or each.summary.bot_seats)
        and not (each.summary.locked or features.lacking(each.summary.features, features.KNOWN))
    )
    return sorted(
        free, key=lambda each: (not each.summary.free_seats, each.summary.free_seats, each.pin, each.summary.number)
    )
