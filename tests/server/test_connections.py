"""Connections that a program opens and forgets."""

import asyncio
import contextlib

import grpc

from blondes.v1 import table_pb2 as pb
from blondes_node.server import listening
from tests.support.tables import DEADLINE_SECONDS, eventually, finished, play_until


async def hung_up_on(port):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    with contextlib.closing(writer), contextlib.suppress(ConnectionError):
        await reader.read()


async def test_a_connection_that_never_speaks_is_closed(party, monkeypatch):
    monkeypatch.setattr(listening, "HANDSHAKE_SECONDS", 1)
    node = await party.node()

    await asyncio.wait_for(hung_up_on(node.port), DEADLINE_SECONDS)


async def test_an_idle_connection_is_closed_and_still_usable_but_one_with_a_stream_stays(party, monkeypatch):
    monkeypatch.setattr(listening, "IDLE_SECONDS", 1)
    listing = await party.table(await party.node())
    ada, changes = await party.join(listing, "Ada"), []
    ada.subscribe(changes.append)
    raw = await party.raw(listing)

    for _ in range(2):
        assert (await raw.stub.Describe(pb.DescribeRequest())).tables
        await eventually(lambda: raw.connection.channel.get_state() == grpc.ChannelConnectivity.IDLE)

    await ada.chat("Still here")
    assert all(change.message and not change.snapshot for change in changes)


async def test_past_the_most_connections_new_ones_are_closed_and_the_match_goes_on(party, monkeypatch):
    monkeypatch.setattr(listening, "allow_many_files", lambda: 20)
    monkeypatch.setattr(listening, "HANDSHAKE_SECONDS", 600)
    (node,), clients = await party.match(3)

    silent = [asyncio.create_task(hung_up_on(node.port)) for _ in range(40)]
    await eventually(lambda: sum(each.done() for each in silent) >= 20)
    await play_until(clients, finished)

    assert not all(each.done() for each in silent)
    for each in silent:
        each.cancel()
