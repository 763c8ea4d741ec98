"""Finds a twin: another running node with this one's identity, which a copied home folder gives it."""

import asyncio
from collections.abc import Iterable

from blondes_client.sdk.listing import describe
from blondes_client.sdk.probe import FIRST_ANSWER_SECONDS
from blondes_client.sdk.seats import Seat
from blondes_node.discovery import Discovery
from blondes_node.node import Node
from blondes_node.wire.addresses import usable_hints
from blondes_node.wire.dial import Unreachable, dial


async def is_running_elsewhere(pin: str, discovery: Discovery, seats: Iterable[Seat]) -> bool:
    """Before this node starts. Where multicast is blocked, its seats still say where it used to be."""

    async def in_the_room() -> list[str]:
        await discovery.call_roll()
        return await _addresses_claimed(pin, discovery.addresses(pin))

    before = discovery.within_reach(address for seat in seats for address in seat.addresses.get(pin, ()))
    return any(await asyncio.gather(in_the_room(), _addresses_claimed(pin, before)))


async def has_twin(node: Node, discovery: Discovery, hints: Iterable[str] = ()) -> bool:
    """It takes no time unless somebody else seems to have this node's pin."""
    others = [address for address in (*hints, *discovery.addresses(node.pin)) if address not in node.contact.addresses]
    claimed = await _addresses_claimed(node.pin, others)
    # An address that this machine no longer advertises may still lead here.
    return bool(claimed) and claimed != usable_hints(node.describe().node.addresses)


async def _addresses_claimed(pin: str, addresses: list[str]) -> list[str]:
    """Those that whoever answers gives as its own. An advertisement proves nothing, but a handshake takes the key."""
    if not addresses:
        return []
    try:
        connection = await dial(addresses, pin)
        try:
            return list((await describe(connection, FIRST_ANSWER_SECONDS)).node.addresses)
        finally:
            await connection.close()
    except Unreachable:
        return []
