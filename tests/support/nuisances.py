"""Clients that misbehave, at a node that the caller started. Each counts the statuses that it gets, until `enough`.

As a program: `nuisances KIND ADDRESS PIN TABLE_ID SECONDS`.
"""

import asyncio
import contextlib
import sys
import time
from collections import Counter
from random import Random

import grpc
from google.protobuf.descriptor import FieldDescriptor

from blondes.v1 import keeper_pb2
from blondes.v1 import table_pb2 as pb
from blondes_node.wire.dial import CLIENT_OPTIONS, Connection, dial
from tests.support.tables import Raw

AT_ONCE = 100
METHODS = [
    method
    for module in (pb, keeper_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
]
_TEXTS = (
    "",
    " ",
    "0",
    "1",
    "-1",
    "٣",
    "²",
    "\x00",
    "\x1b[2J",
    "\u202e",
    "é" * 5000,
    "'; DROP TABLE matches; --",
    "{0}%s",
)
_NUMBERS = (0, 1, 2, 5, 6, 10, 11, 99, 2**16, 2**31 - 1)
_FRACTIONS = (0.0, -1.0, 1e308, float("nan"), float("inf"))


def nonsense(message, rng, texts=(), depth=0):
    """Fills fields at random with awkward values. `texts` are true ids, to get past the first checks."""
    for field in message.DESCRIPTOR.fields:
        if rng.random() < (0.85 if field.containing_oneof and len(field.containing_oneof.fields) > 3 else 0.2):
            continue
        target = getattr(message, field.name)
        repeated = hasattr(target, "extend")
        for _ in range(rng.choice((1, 2, 40)) if repeated else 1):
            if field.message_type and depth < 4:
                inner = target.add() if repeated else target
                inner.SetInParent()
                nonsense(inner, rng, texts, depth + 1 + repeated)
            elif not field.message_type and repeated:
                target.append(_value(field, rng, texts))
            elif not field.message_type:
                setattr(message, field.name, _value(field, rng, texts))
    return message


def _value(field, rng, texts):
    if field.type == FieldDescriptor.TYPE_STRING:
        return rng.choice(texts if texts and rng.random() < 0.5 else _TEXTS)
    if field.type == FieldDescriptor.TYPE_BYTES:
        return rng.randbytes(rng.choice((0, 1, 32, 400)))
    if field.type == FieldDescriptor.TYPE_DOUBLE:
        return rng.choice(_FRACTIONS)
    return rng.random() < 0.5 if field.type == FieldDescriptor.TYPE_BOOL else rng.choice(_NUMBERS)


def nonsense_for(method, rng, texts=()):
    if rng.random() < 0.1:
        return rng.randbytes(rng.choice((1, 7, 200, 20_000)))
    module = pb if method.input_type.file is pb.DESCRIPTOR else keeper_pb2
    return nonsense(getattr(module, method.input_type.name)(), rng, texts).SerializeToString()


async def call_with(channel, method, encoded, metadata):
    """Any method, with any bytes. A stream is read as far as its second message."""
    path = f"/{method.containing_service.full_name}/{method.name}"
    # Sent with the call's start: Python's client reports INTERNAL itself if a later write crosses a refusal.
    call = channel.unary_stream(path)(encoded, metadata=metadata, timeout=20)
    try:
        async for message in call:
            if method.name == "Watch" or (method.name == "Sit" and pb.SitResponse.FromString(message).outcomes):
                break
    except grpc.aio.AioRpcError as error:
        return error.code()
    finally:
        call.cancel()
    return grpc.StatusCode.OK


async def _repeat(once, enough, at_once):
    statuses = Counter()

    async def loop():
        while not enough(statuses):
            try:
                statuses[await once() or grpc.StatusCode.OK] += 1
            except grpc.aio.AioRpcError as error:
                statuses[error.code()] += 1

    await asyncio.gather(*(loop() for _ in range(at_once)))
    return statuses


async def floods(raw, enough):
    """Calls as fast as it can, and writes to a stream as fast as it can."""
    sit = raw.stub.Sit(metadata=raw.metadata)
    chat = pb.Action(chat=pb.Chat(text="Hello?"))

    async def write():
        while True:
            await sit.write(pb.SitRequest(action=chat))

    async def read():
        async for _ in sit:
            pass

    tasks = [asyncio.create_task(write()), asyncio.create_task(read())]
    try:
        return await _repeat(lambda: raw.act(chat), enough, AT_ONCE)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def never_reads(raw, enough):
    """Opens a stream, gives the table things to say on it, and reads none of them."""
    stream = raw.watch()

    async def stir():
        await raw.act(pb.Action(configure=pb.Configure()))
        await asyncio.sleep(0.02)

    try:
        return await _repeat(stir, enough, 1)
    finally:
        stream.cancel()


async def opens_streams(raw, enough):
    """Opens streams without end, and closes none."""
    streams = []

    async def open_one():
        streams.append(raw.watch())
        await streams[-1].read()

    try:
        return await _repeat(open_one, enough, AT_ONCE)
    finally:
        for stream in streams:
            stream.cancel()


async def talks_nonsense(raw, enough):
    rng = Random(1)
    methods = [method for method in METHODS if method.name != "Leave"]

    async def once():
        method = rng.choice(methods)
        return await call_with(raw.connection.channel, method, nonsense_for(method, rng), raw.metadata)

    return await _repeat(once, enough, 8)


KINDS = {each.__name__.replace("_", "-"): each for each in (floods, never_reads, opens_streams, talks_nonsense)}


@contextlib.asynccontextmanager
async def with_a_small_window(raw, certificate_pem):
    """The same viewer on a connection that takes only a kilobyte ahead of its reader, so that it soon blocks."""
    options = [
        *CLIENT_OPTIONS,
        ("grpc.ssl_target_name_override", "blondes-node"),
        ("grpc.http2.bdp_probe", 0),
        ("grpc.http2.lookahead_bytes", 1024),
    ]
    address = raw.connection.address
    async with grpc.aio.secure_channel(str(address), grpc.ssl_channel_credentials(certificate_pem), options) as channel:
        narrow = Raw(Connection(channel, address, raw.connection.pin), raw.table_id)
        narrow.token = raw.token
        yield narrow


async def _main(kind, address, pin, table_id, seconds):
    raw = Raw(await dial([address], pin), table_id)
    await raw.join("Nuisance")
    print("seated", flush=True)
    end = time.monotonic() + float(seconds)
    await KINDS[kind](raw, lambda statuses: time.monotonic() > end)


if __name__ == "__main__":
    asyncio.run(_main(*sys.argv[1:]))
