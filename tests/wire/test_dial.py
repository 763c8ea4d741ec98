import asyncio
import contextlib
import socket

import grpc
import pytest
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from blondes_node.wire.dial import SERVER_OPTIONS, Unreachable, WrongPin, dial
from blondes_node.wire.identity import Identity

# Longer than any test may run: a dial that waited for its time-out would fail the test.
FOREVER = 3600


@contextlib.asynccontextmanager
async def serving(address="127.0.0.1:0", tls=True):
    identity = Identity.generate()
    server = grpc.aio.server(options=SERVER_OPTIONS)
    health_pb2_grpc.add_HealthServicer_to_server(health.aio.HealthServicer(), server)
    credentials = grpc.ssl_server_credentials([(identity.key_pem, identity.certificate_pem)])
    port = server.add_secure_port(address, credentials) if tls else server.add_insecure_port(address)
    await server.start()
    try:
        yield f"127.0.0.1:{port}", identity.pin
    finally:
        await server.stop(None)


@pytest.fixture
def silent():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener, f"127.0.0.1:{listener.getsockname()[1]}"


@pytest.fixture
def closed():
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{holder.getsockname()[1]}"


async def answers(connection):
    try:
        reply = await health_pb2_grpc.HealthStub(connection.channel).Check(health_pb2.HealthCheckRequest(), timeout=20)
    finally:
        await connection.close()
    return reply.status == health_pb2.HealthCheckResponse.SERVING


async def test_the_address_with_the_right_pin_wins_over_silent_closed_malformed_and_foreign_ones(silent, closed):
    async with serving() as (address, pin), serving() as (foreign, _):
        connection = await dial([silent[1], closed, "no address", foreign, address], pin[:20], FOREVER)
        assert (str(connection.address), connection.pin) == (address, pin)
        assert await answers(connection)


async def test_another_certificate_is_a_wrong_pin_only_when_every_address_shows_one(closed):
    async with serving() as (address, _):
        with pytest.raises(WrongPin):
            await dial([address], "0" * 64, FOREVER)
        with pytest.raises(Unreachable) as failure:
            await dial([address, closed], "0" * 64, FOREVER)
        assert type(failure.value) is Unreachable


async def test_an_open_connection_vouches_for_its_node_only_while_that_node_is_there():
    async with serving() as (address, pin):
        first = await dial([address], pin, FOREVER)
        await first.channel.channel_ready()
        assert await answers(await dial([address], pin, FOREVER))
    await first.channel.wait_for_state_change(grpc.ChannelConnectivity.READY)
    async with serving(address):
        with pytest.raises(WrongPin):
            await dial([address], pin, FOREVER)
    await first.close()


async def test_no_pin_trusts_the_certificate_that_it_meets():
    async with serving() as (address, pin):
        connection = await dial([address.replace("127.0.0.1", "localhost")], "", FOREVER)
        assert (str(connection.address), connection.pin) == (address, pin)
        assert await answers(connection)


async def test_plaintext_is_used_only_with_no_pin():
    async with serving(tls=False) as (address, pin):
        connection = await dial([address], "", FOREVER)
        assert connection.pin == ""
        assert await answers(connection)
        with pytest.raises(Unreachable):
            await dial([address], pin, FOREVER)


async def test_a_web_server_is_not_taken_for_a_node():
    def refuse(_reader, writer):
        writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as server:
        with pytest.raises(Unreachable):
            await dial([f"127.0.0.1:{server.sockets[0].getsockname()[1]}"], "", FOREVER)


async def test_refusals_fail_at_once_and_silence_at_the_time_out(silent, closed):
    for addresses, timeout in (([], FOREVER), ([closed], FOREVER), ([silent[1]], 0.05)):
        with pytest.raises(Unreachable) as failure:
            await dial(addresses, "", timeout)
        assert list(failure.value.addresses) == addresses


async def test_a_cancelled_dial_leaves_no_connection_open(silent):
    loop = asyncio.get_running_loop()
    dialling = asyncio.create_task(dial([silent[1]], "", FOREVER))
    link, _ = await loop.sock_accept(silent[0])
    with link:
        assert await loop.sock_recv(link, 2**16)
        dialling.cancel()
        assert await loop.sock_recv(link, 2**16) == b""
    assert dialling.cancelled()


async def test_a_web_proxy_in_the_environment_is_not_used(monkeypatch, closed):
    for name in ("http_proxy", "https_proxy", "grpc_proxy"):
        monkeypatch.setenv(name, f"http://{closed}")
    monkeypatch.delenv("no_proxy", raising=False)
    async with serving() as (address, pin):
        assert await answers(await dial([address], pin, FOREVER))
