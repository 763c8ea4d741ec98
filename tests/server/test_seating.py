"""One address may fill a table, and gives way when another wants a place."""

import pytest

from blondes.v1 import table_pb2 as pb
from blondes_node.server import seating
from blondes_node.table.roster import MAX_SPECTATORS, Viewer
from tests.support.neighbours import seen_from
from tests.support.tables import NAMES, eventually, finished, play_until, refused, until

GREEDY, OTHER = "127.0.0.2", "127.0.0.3"


async def join(raw, number, **fields):
    raw.token = f"{id(raw)}-{number:022}"
    return await raw.join(f"Zoé {number}", **fields)


async def test_an_address_fills_the_spectators_places_and_keeps_half_of_them_when_another_wants_them(party):
    listing = await party.table(await party.node(), dedicated=True)
    greedy, other = [await party.raw(await seen_from(party, host, listing)) for host in (GREEDY, OTHER)]
    for number in range(MAX_SPECTATORS):
        await join(greedy, number, spectator=True)
    latest = greedy.watch()
    await latest.read()

    for number in range(MAX_SPECTATORS // 2):
        await join(other, number, spectator=True)

    with refused(pb.REASON_LEFT):
        while await latest.read():
            pass
    for raw in (greedy, other):
        with refused(pb.REASON_TOO_MANY):
            await join(raw, 99, spectator=True)


async def test_in_a_waiting_room_the_latest_from_an_address_with_most_of_the_seats_gives_way(party):
    listing = await party.table(await party.node(), seats=5)
    ada = await party.join(listing, "Ada")
    greedy, other = [await party.raw(await seen_from(party, host, listing)) for host in (GREEDY, OTHER)]
    for number in range(4):
        await join(greedy, number)

    await other.join("Bea")

    await until(ada, lambda state: state.table.players[-1].name == "Bea")
    assert [player.name for player in ada.state.table.players] == ["Ada", "Zoé 0", "Zoé 1", "Zoé 2", "Bea"]
    for raw in (greedy, other):
        with refused(pb.REASON_TABLE_FULL):
            await join(raw, 99)


async def test_guests_who_sit_through_the_hosts_own_machine_keep_their_seats(party):
    listing = await party.table(await party.node())
    for name in NAMES[:3]:
        await party.join(listing, name)

    with refused(pb.REASON_TABLE_FULL):
        await party.join(await seen_from(party, OTHER, listing), "Zoé")


@pytest.fixture
async def arena(party):
    """A dedicated host's only table, in a match among three from one address, and the way there from another."""
    node = await party.node()
    listing = await party.table(node, dedicated=True)
    clients = [await party.join(listing, name) for name in NAMES[:3]]
    for client in clients:
        await until(client, lambda state: state.round)
    return node, listing, clients, await party.raw(await seen_from(party, OTHER, listing))


def seated(node, listing):
    return [player.name for player in node._manager.tables[listing.summary.id].roster.players]


async def test_a_dedicated_table_keeps_a_seat_after_its_match_for_another_address_that_asked(party, arena, monkeypatch):
    monkeypatch.setattr(seating, "CLAIM_SECONDS", 600)
    node, listing, clients, other = arena
    with refused(pb.REASON_MATCH_UNDER_WAY):
        await other.join("Zoé")

    await play_until(clients, finished)

    assert (await eventually(lambda: clients[2].ending)).reason == pb.REASON_LEFT and finished(clients[2].state)
    with refused(pb.REASON_TABLE_FULL):
        await party.join(listing, "Cléo")
    await other.join("Zoé")
    assert seated(node, listing) == ["Ada", "Bea", "Zoé"]


async def test_a_spectator_from_another_address_who_asks_has_a_seat_in_a_dedicated_tables_next_match(arena):
    node, listing, clients, other = arena
    await other.join("Zoé", spectator=True)
    await other.act(pb.Action(ask_seat=pb.AskSeat()))

    await play_until(clients, finished)

    await eventually(lambda: seated(node, listing) == ["Ada", "Bea", "Zoé"])


@pytest.mark.parametrize("why", ["another table has a seat", "she has given up"])
async def test_nobody_gives_way_at_a_dedicated_table_when(party, arena, why, monkeypatch):
    node, _, clients, other = arena
    if why == "she has given up":
        monkeypatch.setattr(seating, "CLAIM_SECONDS", 0)
    else:
        await party.table(node, name="Cave", dedicated=True)
    with refused(pb.REASON_MATCH_UNDER_WAY):
        await other.join("Zoé")

    await play_until(clients, finished)
    for client in clients:
        await client.rematch()

    await until(clients[2], lambda state: not finished(state) and state.round)


def test_in_ipv6_a_machine_gives_way_whether_it_has_one_address_or_many():
    one = [Viewer(str(number), "", host="fd00::1") for number in range(4)]
    many = [Viewer(str(number), "", host=f"fd00::{number + 1}") for number in range(4)]

    assert seating._borrower(one, "fd00::9") is one[-1]
    assert seating._borrower(many, "192.0.2.7") is many[-1]
    assert seating._borrower(many, "fd00::9") is None


@pytest.mark.parametrize("has_a_node", [False, True])
async def test_only_a_machine_with_a_node_at_the_table_is_believed_when_it_calls_for_a_phone(party, has_a_node):
    listing = await party.table(node := await party.node())
    await party.join(listing, "Ada")
    there = await seen_from(party, OTHER, listing)
    await party.join(there, "Bea", node=await party.node() if has_a_node else None)
    door = await party.raw(there)
    request = pb.JoinRequest(table=door.table_id, name="Zoé", token=door.token)

    joined = await door.stub.Join(request, metadata=(*door.metadata, ("blondes-for", "[fd00::7]:5000")))

    counted_at = node._manager.tables[door.table_id].roster.viewers[joined.viewer_id].host
    assert counted_at == ("fd00::7" if has_a_node else OTHER)
