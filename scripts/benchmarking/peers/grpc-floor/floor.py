"""A grpc.aio server that does nothing but fan a message out, and its load.

`floor.py TABLES unary|stream SECONDS` starts `floor.py serve` as a second process and prints one JSON line.
"""

import asyncio
import json
import os
import sys
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import grpc
import uvloop

Context = grpc.aio.ServicerContext[bytes, bytes]

SEATS = 5
MESSAGE = bytes(200)
CHANNEL_OPTIONS = [
    ("grpc.use_local_subchannel_pool", 1),  # or all channels would share one TCP connection
    ("grpc.enable_http_proxy", 0),
]


async def serve() -> None:
    streams: dict[bytes, list[Context]] = defaultdict(list)
    writing: dict[bytes, asyncio.Lock] = defaultdict(asyncio.Lock)  # a stream takes one write at a time

    async def seat(table: bytes, context: Context) -> None:
        async with writing[table]:
            streams[table].append(context)
            await context.write(b"")  # tells the client that it is seated

    async def move(table: bytes, context: Context) -> bytes:
        async with writing[table]:
            await asyncio.gather(*(stream.write(MESSAGE) for stream in streams[table]))
        return b""

    async def watch(table: bytes, context: Context) -> None:
        await seat(table, context)
        await asyncio.Event().wait()  # until the client leaves

    async def play(requests: AsyncIterator[bytes], context: Context) -> None:
        await seat(await context.read(), context)
        while (table := await context.read()) is not grpc.aio.EOF:  # type: ignore[comparison-overlap]
            await move(table, context)

    methods: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
        "Play": grpc.stream_stream_rpc_method_handler(play),
        "Watch": grpc.unary_stream_rpc_method_handler(watch),
        "Move": grpc.unary_unary_rpc_method_handler(move),
    }
    server = grpc.aio.server(
        handlers=[grpc.method_handlers_generic_handler("Floor", methods)],
        options=[("grpc.so_reuseport", 0)],
    )
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(port, flush=True)
    await asyncio.to_thread(sys.stdin.read)  # returns when the load process ends
    await server.stop(None)


class Table:
    def __init__(self, number: int, port: int, mode: str) -> None:
        self.name = str(number).encode()
        # gRPC's type stubs cannot describe calls that send raw bytes.
        self.channels: list[Any] = [
            grpc.aio.insecure_channel(f"127.0.0.1:{port}", CHANNEL_OPTIONS) for _ in range(SEATS)
        ]
        self.two_way = mode == "stream"
        if self.two_way:
            self.streams = [channel.stream_stream("/Floor/Play")() for channel in self.channels]
            self.movers = [stream.write for stream in self.streams]
        else:
            self.streams = [channel.unary_stream("/Floor/Watch")(self.name) for channel in self.channels]
            self.movers = [channel.unary_unary("/Floor/Move") for channel in self.channels]

    async def seated(self) -> None:
        for stream in self.streams:
            if self.two_way:
                await stream.write(self.name)
            await stream.read()

    async def play(self, deadline: float, latencies: list[float]) -> None:
        turn = 0
        while (sent := time.perf_counter()) < deadline:
            call = self.movers[turn % SEATS](self.name)
            if self.two_way:
                call = asyncio.create_task(call)  # unlike a unary call, a write does not start by itself
            received = await asyncio.gather(*(stream.read() for stream in self.streams))
            latencies.append((time.perf_counter() - sent) * 1000)
            await call
            if received != [MESSAGE] * SEATS:
                raise RuntimeError("a stream ended early")
            turn += 1


def cpu_ms(pid: int) -> int:
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(") ", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) * 10  # user + system, in ticks of 10 ms


def stolen_ms() -> int:
    return int(Path("/proc/stat").read_text().split()[8]) * 10


def peak_mib(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


async def measure(server: asyncio.subprocess.Process, count: int, mode: str, seconds: int) -> dict[str, object]:
    assert server.stdout
    port = int(await server.stdout.readline())
    tables: list[Table] = []
    latencies: list[float] = []
    for number in range(count):
        tables.append(Table(number, port, mode))
        await tables[-1].seated()

    def sample() -> tuple[float, ...]:
        return time.perf_counter(), cpu_ms(server.pid), cpu_ms(os.getpid()), stolen_ms()

    deadline = time.perf_counter() + seconds
    playing = asyncio.gather(*(table.play(deadline, latencies) for table in tables))
    await asyncio.sleep(seconds * 0.4)  # warm-up
    latencies.clear()
    before = sample()
    await asyncio.sleep(deadline - time.perf_counter())
    elapsed, server_cpu, load_cpu, stolen = (now - then for now, then in zip(sample(), before, strict=True))
    measured = sorted(latencies)
    await playing  # a table that stalled ends the run with a timeout
    for table in tables:
        for channel in table.channels:
            await channel.close()

    moves = len(measured)
    if not moves:
        raise RuntimeError("no move was measured")
    return {
        "peer": f"grpcio {grpc.__version__} floor {mode}",
        "tables": count,
        "moves": moves,
        "moves_per_s": round(moves / elapsed, 1),
        "latency_p50_ms": round(measured[int(moves * 0.5)], 2),
        "latency_p99_ms": round(measured[int(moves * 0.99)], 2),
        "server_cpu_ms_per_move": round(server_cpu / moves, 3),
        "load_cpu_ms_per_move": round(load_cpu / moves, 3),
        "server_rss_mib": round(peak_mib(server.pid), 1),
        "bytes_per_move_per_client": len(MESSAGE),
        "stolen_cores": round(stolen / 1000 / elapsed, 2),
    }


async def load(count: int, mode: str, seconds: int) -> None:
    pipe = asyncio.subprocess.PIPE
    server = await asyncio.create_subprocess_exec(sys.executable, __file__, "serve", stdin=pipe, stdout=pipe)
    try:
        print(json.dumps(await asyncio.wait_for(measure(server, count, mode, seconds), seconds + 60)))
    finally:
        if server.returncode is None:
            server.kill()
        await server.wait()


if __name__ == "__main__":
    uvloop.run(serve() if sys.argv[1] == "serve" else load(int(sys.argv[1]), sys.argv[2], int(sys.argv[3])))
