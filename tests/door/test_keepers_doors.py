"""Every keeper opens a door for a phone, and each door follows the table wherever it is hosted."""

import asyncio
import sys

import pytest

from blondes.v1 import table_pb2 as pb
from blondes_client.door import route
from blondes_client.door.door import Door
from blondes_client.sdk.finder import Finder
from blondes_client.sdk.seats import Seat
from tests.support.connect import Phone, fetch
from tests.support.tables import NAMES, eventually, finished, listening, lowest_action, refused, until


@pytest.fixture
async def evening(party, door_at):
    """Three laptops and a phone, at a table with a passphrase. Only the host has invited anybody."""
    nodes = [await party.node(name) for name in NAMES[:3]]
    listing = await party.table(nodes[0], seats=4, passphrase="sesame")
    doors = [await door_at(node, listing if node is nodes[0] else None) for node in nodes]
    clients = [await party.join(listing, NAMES[n], node=node, passphrase="sesame") for n, node in enumerate(nodes)]
    phone = Phone(doors[0].port)
    await phone.join("Zoé", ticket=clients[0].state.table.ticket)
    assert not doors[1].port
    await clients[0].act(pb.Action(start=pb.Start()))
    await until(clients[1], lambda state: len(state.table.doors) == 3)
    return nodes, doors, clients, phone


async def keep_playing(client):
    async for _ in client.changes():
        if client.state.decision:
            await client.act(lowest_action(client.state.decision, client.state.hand))


async def test_the_table_lists_a_door_on_each_keeper_and_any_of_them_serves_her(evening):
    _, doors, clients, phone = evening

    assert sorted(clients[1].state.table.doors) == sorted(door.address for door in doors)
    for door in doors:
        phone.port = door.port
        assert (await phone.join("")).name == "Zoé"
        assert (await phone.snapshot()).hand.cards
        assert (await fetch(door.port, f"/serves/{phone.table_id}.svg")).status == 200
        assert (await fetch(door.port, "/serves/0123456789abcdef.svg")).status == 404


async def test_a_door_that_opened_by_itself_lets_a_newcomer_in_only_with_the_ticket(evening):
    _, doors, clients, phone = evening
    newcomer, ticket = Phone(doors[1].port, phone.table_id), clients[1].state.table.ticket

    for fields in ({}, {"passphrase": "sesame"}, {"ticket": "a guess"}):
        with refused(pb.REASON_WRONG_TICKET):
            await newcomer.join("Yva", spectator=True, **fields)

    assert (await newcomer.join("Yva", spectator=True, ticket=ticket)).spectator
    assert (await fetch(doors[1].port, "/laptop")).status == 404


async def test_when_the_host_dies_with_its_door_she_finishes_the_match_through_another(party, evening):
    nodes, doors, clients, phone = evening
    await clients[0].act(pb.Action(renew_ticket=pb.RenewTicket()))
    ticket, before = clients[0].state.table.ticket, await phone.snapshot()
    await clients[0].close()
    await party.crash(nodes[0])
    await doors[0].close()
    phone.port = doors[2].port

    after = await phone.play_until(lambda news: True)

    assert (after.hand, after.table.epoch > 1, after.table.ticket) == (before.hand, True, ticket)
    assert after.table.players[-1].sleeps and doors[2].address in after.table.doors
    await until(clients[1], lambda state: state.table.owner_id == state.viewer_id and state.table.epoch > 1)
    await clients[1].act(pb.Action(stand_in=pb.StandIn(active=True, player_id=clients[0].state.viewer_id)))
    players = [asyncio.create_task(keep_playing(client)) for client in clients[1:]]
    try:
        assert phone.id in (await phone.play_until(finished)).table.podium
    finally:
        for player in players:
            player.cancel()


async def test_a_stream_whose_host_falls_silent_is_ended_and_the_next_finds_it_again(open_table, monkeypatch):
    node, listing, door = open_table
    monkeypatch.setattr(route, "SILENCE_SECONDS", 0.3)
    monkeypatch.setattr("blondes_node.table.table.HEARTBEAT_SECONDS", 3600)
    phone = Phone(door.port)
    await phone.join("Zoé", spectator=True)

    with refused(pb.REASON_NOT_HOST):
        async for _ in phone.watch():
            pass

    monkeypatch.undo()
    assert (await phone.snapshot()).table.id == listing.summary.id == node.describe().tables[0].id


async def test_with_no_host_a_call_is_refused_in_the_end(party, open_table, monkeypatch):
    node, _, door = open_table
    phone = Phone(door.port)
    await phone.join("Zoé")
    await party.crash(node)
    monkeypatch.setattr(route, "FIND_SECONDS", 0.2)

    with refused(pb.REASON_NOT_HOST):
        await phone.act(nudge=pb.Nudge())
    with refused(pb.REASON_NOT_HOST):
        await phone.snapshot()


async def test_a_door_with_nobody_at_it_keeps_no_connection_and_no_task_but_its_own(open_table, monkeypatch):
    *_, door = open_table
    monkeypatch.setattr(route, "LINGER_SECONDS", 0.05)
    await fetch(door.port, "/")
    idle = len(asyncio.all_tasks())

    await Phone(door.port).call("Describe", pb.DescribeRequest())

    (used,) = door._directory._routes.values()
    await eventually(lambda: not used.active and len(asyncio.all_tasks()) <= idle)


def test_no_web_server_is_loaded_until_a_door_opens(processes):
    modules = "blondes_client.app.bot_visit, blondes_client.tui.flows, blondes_client.guests.sharing"
    heavy = "{'uvicorn', 'starlette', 'h11', 'segno'}"

    loaded = processes.spawn(sys.executable, "-c", f"import sys, {modules}; print({heavy} & set(sys.modules))")

    assert (loaded.wait(), loaded.stdout.strip()) == (0, "set()")


@pytest.mark.long
async def test_she_follows_the_laptop_that_carries_a_stalled_match_on(party, door_at):
    nodes = [await party.node(name) for name in NAMES[:2]]
    listing = await party.table(nodes[0])
    first, spare = await door_at(nodes[0], listing), await door_at(nodes[1])
    ada, bea = [await party.join(listing, NAMES[n], node=node) for n, node in enumerate(nodes)]
    phone = Phone(first.port)
    await phone.join("Zoé")
    await ada.act(pb.Action(start=pb.Start()))
    await until(bea, lambda state: len(state.table.doors) == 2)
    phone.port = spare.port
    stalled = (await phone.snapshot()).table.match_id
    await party.crash(nodes[0])
    await eventually(lambda: bea.stalled)

    await nodes[1].continue_here(phone.table_id)

    carried_on = await phone.play_until(lambda news: news.hand.cards)
    assert (carried_on.table.continues_match_id, carried_on.table.ticket) == (stalled, bea.state.table.ticket)


async def test_a_door_at_rest_learns_from_its_own_player_where_the_table_has_gone(party, monkeypatch):
    monkeypatch.setattr(route, "LINGER_SECONDS", 0.05)
    listing = await party.table(node := await party.node(), dedicated=True, bots=["lowest"] * 2)
    seat = Seat(listing.summary.id, "", "", addresses={listing.pin: list(listing.addresses)})
    door = Door(Finder(listening()), seats=lambda: [seat])
    async with door.inviting(0):
        await (phone := Phone(door.port)).join("Zoé")
        before = await phone.play_until(lambda news: news.hand.cards)
        await eventually(lambda: not door.in_use)
        await party.crash(node)

        listing = await party.table(await party.node(folder=node.folder), dedicated=True, bots=["lowest"] * 2)
        seat.addresses = {listing.pin: list(listing.addresses)}

        assert (await phone.snapshot()).hand.seat == before.hand.seat
