"""A party at a node of the test's own process, and guests who play it by themselves."""

import asyncio
import contextlib

from blondes.v1 import game_pb2
from blondes_client.sdk.listing import Listing
from blondes_node.node import TableRequest
from blondes_node.wire.refusal import Refused
from tests.support.tables import DEADLINE_SECONDS, eventually, finished, lowest_action


async def throw(node, *, bots=(), matches=float("inf"), guests=0, passphrase="", **settings):
    request = TableRequest(
        "Party", game_pb2.Settings(**{"seats": 6, "rounds": 1, "pace": 0, **settings}), bots, passphrase
    )
    summary = await node.open_party(request, matches, guests)
    return Listing(summary, node.pin, tuple(node.contact.addresses), "", "", "")


def evening_at(node):
    return node._admission.evening


async def guests_at(party, listing, count, first=1):
    return [await party.join(listing, f"Guest {number}") for number in range(first, first + count)]


def in_match(number):
    return lambda state: state.hand and state.table.party.match_number == number and not finished(state)


def tables_of(guests):
    """Their names, by table number."""
    tables = {}
    for guest in guests:
        tables.setdefault(guest.state.table.party.table_number, set()).add(guest.seat.name)
    return tables


async def all_reach(guests, condition):
    await eventually(lambda: all(condition(guest.state) for guest in guests), 2 * DEADLINE_SECONDS)


@contextlib.asynccontextmanager
async def playing(guests):
    """Meanwhile each answers her own decisions."""

    async def play(guest):
        answered = None
        async for _ in guest.changes():
            if (decision := guest.state.decision) and decision.id != answered:
                answered = decision.id
                with contextlib.suppress(Refused):
                    await guest.act(lowest_action(decision, guest.state.hand))

    players = [asyncio.create_task(play(guest)) for guest in guests]
    try:
        yield
    finally:
        for player in players:
            player.cancel()
        await asyncio.gather(*players, return_exceptions=True)


async def play_out(guests):
    """Plays the matches under way to their podiums."""
    async with playing(guests):
        await all_reach(guests, finished)


async def play_again(guests, number):
    await asyncio.gather(*(guest.rematch() for guest in guests))
    await all_reach(guests, in_match(number))
