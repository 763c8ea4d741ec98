import contextlib

import pytest

from blondes_client.door.door import Door
from blondes_client.sdk.finder import Finder
from blondes_client.sdk.seats import Seat
from tests.support.tables import listening


@pytest.fixture
async def door_at(party, monkeypatch):
    """A node's door, wired as a session wires it. Given a listing, it invites to that table."""
    monkeypatch.setattr("blondes_client.door.door.HTTP_PORTS", ())

    async def door_at(node, listing=None):
        seats = [Seat(listing.summary.id, "", "", addresses={listing.pin: list(listing.addresses)})] if listing else []
        door = Door(Finder(listening()), lambda: node, lambda: seats)
        stack.push_async_callback(door.close)
        if node:
            node.on_phones.add(door.keep)
        if listing:
            await stack.enter_async_context(door.inviting())
        return door

    async with contextlib.AsyncExitStack() as stack:
        yield door_at


@pytest.fixture
async def open_table(party, door_at):
    """A host's node, its dedicated table of three with two house bots, and its door."""
    node = await party.node()
    listing = await party.table(node, dedicated=True, bots=["lowest"] * 2)
    return node, listing, await door_at(node, listing)
