"""A client that misbehaves gets a clear refusal, and everybody else plays on."""

import asyncio
from random import Random

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_client.sdk.client import Link
from blondes_node.server import description, meter
from blondes_node.server.listening import MAX_MESSAGE_BYTES
from blondes_node.table import roster, stream
from blondes_node.table.phase import Starting
from blondes_node.table.rates import CHAT_BURST
from blondes_node.wire.addresses import PortTaken
from tests.support import nuisances
from tests.support.tables import eventually, finished, play_until, refused

Code = grpc.StatusCode
NEVER = {Code.UNKNOWN, Code.INTERNAL}


@pytest.mark.parametrize("kind", nuisances.KINDS)
async def test_a_neighbouring_table_plays_on_beside_a_client_that(party, kind, caplog):
    (node,), clients = await party.match(3)
    raw = await party.raw(await party.table(node, name="Cave"))
    await raw.join("Nuisance")

    def played(state):
        return len(state.moves) >= 10

    def enough(statuses):
        met_a_limit = Code.RESOURCE_EXHAUSTED in statuses or kind == "never-reads"
        return met_a_limit and played(clients[0].state)

    async with asyncio.timeout(60):
        statuses, _ = await asyncio.gather(nuisances.KINDS[kind](raw, enough), play_until(clients, played))

    assert not NEVER & statuses.keys()
    assert not caplog.records


@pytest.mark.parametrize("seed", range(3))
async def test_nonsense_in_every_field_of_every_call_is_never_an_internal_error_and_a_refusal_changes_nothing(
    party, seed, caplog, monkeypatch
):
    monkeypatch.setattr(meter, "CALL_BURST", 10**6)
    node = await party.node(local_keepers=False)
    listing = await party.table(node, seats=6, clock_seconds=0)
    raw = await party.raw(listing)
    await raw.join("Ada")
    others = [await party.join(listing, name) for name in ("Bea", "Cléo")]
    table, rng = node._manager.tables[raw.table_id], Random(seed)
    for client in others:
        await client.close()
    await eventually(lambda: not any(viewer.stream for viewer in table.roster.viewers.values()))
    # No time passes at the table, so that only calls can change it.
    table.tick = lambda seconds: None
    if seed:
        await raw.act(pb.Action(start=pb.Start()))
        await eventually(lambda: table.awaited())

    def state():
        members = [(viewer.member(), viewer.spectator, viewer.ready) for viewer in table.roster.viewers.values()]
        return members, str(table.plan.settings), table.replica and len(table.replica.log)

    statuses = set()
    for _ in range(400):
        method = rng.choice([each for each in nuisances.METHODS if each.name != "Leave"])
        texts = (raw.table_id, raw.token, *table.roster.viewers, *table.awaited().values())
        metadata = (
            raw.metadata if rng.random() < 0.8 else [(key, rng.choice(("", "1", "x"))) for key, _ in raw.metadata]
        )
        await eventually(lambda: not isinstance(table.phase, Starting) and (not table.replica or table.replica.settled))
        before = state()

        status = await nuisances.call_with(
            raw.connection.channel, method, nuisances.nonsense_for(method, rng, texts), tuple(metadata)
        )

        assert status not in NEVER, method.name
        assert status == Code.OK or state() == before, method.name
        statuses.add(status)
    for encoded in (b"\xff", b"x" * 20_000):
        (leave,) = (each for each in nuisances.METHODS if each.name == "Leave")
        assert await nuisances.call_with(raw.connection.channel, leave, encoded, raw.metadata) == Code.INVALID_ARGUMENT
    assert {Code.OK, Code.INVALID_ARGUMENT, Code.PERMISSION_DENIED, Code.NOT_FOUND} <= statuses
    assert not caplog.records


async def test_a_spectator_who_stops_reading_holds_nobody_up_and_is_cut_off(party, monkeypatch):
    monkeypatch.setattr(stream, "MAX_QUEUED_MESSAGES", 40)
    monkeypatch.setattr(meter, "CALL_BURST", 1000)
    (node,), clients = await party.match(3, rounds=2)
    raw = await party.raw(party.listing)
    viewer_id = (await raw.join("Zoé", spectator=True)).viewer_id

    async with nuisances.with_a_small_window(raw, node.identity.certificate_pem) as narrow:
        call = narrow.watch()
        stuck = await eventually(lambda: node._manager.tables[raw.table_id].roster.viewers[viewer_id].stream)
        await play_until(clients, finished)
        # Some versions of gRPC buffer megabytes, whatever the window.
        speech = game_pb2.Event(said=game_pb2.Said(text="x" * 100_000))
        for _ in range(500):
            if not stuck.ending:
                node._manager.tables[raw.table_id].announce(speech)
                await asyncio.gather(*(client.rematch() for client in clients))

        assert stuck.ending and not stuck.queue
        assert all(client.link is Link.CONNECTED for client in clients)
        with refused(pb.REASON_TOO_SLOW):
            async for _ in call:
                pass


async def test_names_chat_and_messages_have_their_limits(party):
    node = await party.node()
    listing = await party.table(node)
    ada, raw = await party.join(listing, "A" * 24), await party.raw(listing)
    stopped = node._env.now()
    node._env.now = lambda: stopped

    for name in ("", " \x00 ", "B" * 25):
        with refused(pb.REASON_MALFORMED):
            await raw.join(name)
    with refused(pb.REASON_MALFORMED):
        await ada.chat("x" * 201)
    for _ in range(CHAT_BURST):
        await ada.chat("x" * 200)
    with refused(pb.REASON_TOO_MANY):
        await ada.chat("One more")
    with refused(pb.REASON_MALFORMED):
        await raw.join("Bea", passphrase="x" * 20_000)
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        await raw.join("x" * MAX_MESSAGE_BYTES)
    assert caught.value.code() == Code.RESOURCE_EXHAUSTED


async def test_spectators_and_a_connections_streams_have_their_limits(party, monkeypatch):
    monkeypatch.setattr(meter, "MAX_STREAMS_A_CONNECTION", 10)
    raw = await party.raw(await party.table(await party.node(), dedicated=True))
    streams = []

    for number in range(roster.MAX_SPECTATORS):
        raw.token = f"{number:032}"
        await raw.join("Zoé", spectator=True)
        if number < 10:
            streams.append(raw.watch())
            await streams[-1].read()

    with refused(pb.REASON_TOO_MANY):
        await raw.watch().read()
    raw.token = "x" * 32
    with refused(pb.REASON_TOO_MANY):
        await raw.join("Zoé", spectator=True)
    await raw.join("Ada")


async def test_moves_count_against_no_limit(party, monkeypatch):
    monkeypatch.setattr(meter, "CALL_BURST", 3)
    monkeypatch.setattr(meter, "CALLS_A_SECOND", 0)
    _, clients = await party.match(3, rounds=2)

    await play_until(clients, finished)

    with refused(pb.REASON_TOO_MANY):
        await clients[0].chat("One call too many")


async def test_a_fault_at_one_table_stays_there_and_its_match_goes_on(party, caplog):
    (node,), clients = await party.match(3)
    neighbour = await party.join(await party.table(node, name="Cave"), "Zoé")
    changes = []
    neighbour.subscribe(changes.append)
    broken = node._manager.tables[clients[0].seat.table_id]

    broken.dealer.answer = lambda viewer, action: 1 / 0
    await play_until(clients, finished)

    assert node._manager.tables[broken.id] is not broken and "ZeroDivisionError" in caplog.text
    assert all(change.message and not change.snapshot for change in changes)


async def test_a_join_that_names_no_table_gets_any_free_seat_and_fills_one_table_first(party):
    node = await party.node()
    listings = [await party.table(node, name=name, dedicated=True) for name in ("Salon", "Cave")]
    raw = await party.raw(listings[0])
    raw.table_id, tables = "", []

    for number in (0, 1, 2, 3, 0, 4, 5):
        raw.token = f"{number:032}"
        tables.append((await raw.join("Ada")).table_id)

    salon, cave = (listing.summary.id for listing in listings)
    assert tables == [salon, salon, salon, cave, salon, cave, cave]
    raw.token = "x" * 32
    with refused(pb.REASON_MATCH_UNDER_WAY):
        await raw.join("Ada")


async def test_health_and_reflection_are_on(party):
    channel = (await party.raw(await party.table(await party.node()))).connection.channel
    health = health_pb2_grpc.HealthStub(channel)
    listing = reflection_pb2.ServerReflectionRequest(list_services="")

    assert (await health.Check(health_pb2.HealthCheckRequest())).status == health_pb2.HealthCheckResponse.SERVING
    assert (await health.Watch(health_pb2.HealthCheckRequest()).read()).status == health_pb2.HealthCheckResponse.SERVING
    response = await reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo(iter([listing])).read()
    assert "blondes.v1.TableService" in [service.name for service in response.list_services_response.service]


async def test_a_port_that_was_asked_for_and_is_taken_is_an_error_but_the_usual_one_is_not(party):
    first = await party.node(port=None)

    with pytest.raises(PortTaken):
        await party.node(port=first.port)
    assert (await party.node(port=None)).port != first.port


async def test_leaving_and_joining_again_gives_no_new_allowance_of_chat(party):
    node = await party.node()
    raw = await party.raw(await party.table(node, dedicated=True))
    stopped, chat = node._env.now(), pb.Action(chat=pb.Chat(text="Hello?"))
    node._env.now = lambda: stopped
    await raw.join("Zoé", spectator=True)
    for _ in range(CHAT_BURST):
        await raw.act(chat)

    await raw.leave()
    await raw.join("ZOE", spectator=True)

    with refused(pb.REASON_TOO_MANY):
        await raw.act(chat)


async def test_a_watch_request_that_cannot_be_read_is_refused(party):
    raw = await party.raw(await party.table(await party.node()))
    await raw.join("Ada")
    (watch,) = (each for each in nuisances.METHODS if each.name == "Watch")

    for encoded in (b"\xff", b"x" * 20_000):
        assert await nuisances.call_with(raw.connection.channel, watch, encoded, raw.metadata) == Code.INVALID_ARGUMENT


async def test_a_large_host_reuses_its_description_but_lists_a_new_table_at_once(party, monkeypatch):
    monkeypatch.setattr(description, "MANY_TABLES", 2)
    monkeypatch.setattr(description, "REUSE_SECONDS_A_TABLE", 600)
    node = await party.node()
    raw = await party.raw(await party.table(node, dedicated=True))

    async def free_seats():
        return [table.free_seats for table in (await raw.stub.Describe(pb.DescribeRequest())).tables]

    assert await free_seats() == [3]
    await raw.join("Ada")
    assert await free_seats() == [2]
    await party.table(node, name="Cave", dedicated=True)
    assert await free_seats() == [2, 3]
    await raw.leave()
    assert await free_seats() == [2, 3]
