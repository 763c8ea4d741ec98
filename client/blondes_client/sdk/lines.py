"""A client's connections to the nodes that may come to host her table."""

import asyncio
import contextlib
from collections.abc import Callable, Iterable, Mapping, Sequence

import grpc

from blondes.v1 import table_pb2 as pb
from blondes_node.discovery import Discovery
from blondes_node.runtime.tasks import Tasks
from blondes_node.wire.dial import Unreachable
from blondes_node.wire.line import Line

# The first look also waits this long, so as not to slow a takeover that others have yet to finish.
LOOK_SECONDS = 1.0
# Two handshakes, a call, and a packet lost.
TRIPS_TO_FIRST_ANSWER = 8


class Lines:
    """They are made while all is well: on bad Wi-Fi a new connection takes longer than an election."""

    def __init__(self, table_id: str, discovery: Discovery | None) -> None:
        self._greeting = pb.LocateRequest(table_id=table_id)
        self._discovery = discovery
        self._lines: dict[str, Line] = {}

    def __getitem__(self, pin: str) -> Line:
        if pin not in self._lines:
            self._lines[pin] = Line(pin)
        return self._lines[pin]

    def allow(self, seconds: float) -> float:
        """That long, and what the slowest of the nodes needs to give a first answer."""
        lines = self._lines.values()
        return max((line.round_trip.allow(seconds, TRIPS_TO_FIRST_ANSWER) for line in lines), default=seconds)

    async def locate(
        self, pin: str, hints: Callable[[], Iterable[str]], request: pb.LocateRequest
    ) -> pb.LocateResponse | None:
        """None if that node knows nothing of the table. Raises Unreachable."""
        line = self[pin]
        connection = await line.connect(
            lambda: [*hints(), *(self._discovery.addresses(pin) if self._discovery else ())]
        )
        try:
            return await connection.ask(connection.tables.Locate, request)
        except grpc.aio.AioRpcError as error:
            if error.code() == grpc.StatusCode.NOT_FOUND:
                return None
            await line.hang_up()
            raise Unreachable([str(connection.address)]) from error

    async def keep_ready(self, wanted: Callable[[], Mapping[str, Sequence[str]]]) -> None:
        """Until it is cancelled. `wanted` gives the nodes' addresses, by pin."""
        calls: dict[str, asyncio.Task[None]] = {}
        async with Tasks() as tasks:
            while True:
                await asyncio.sleep(LOOK_SECONDS)
                nodes = wanted()
                calls = {pin: call for pin, call in calls.items() if not call.done()}
                for pin in self._lines.keys() - nodes.keys() - calls.keys():
                    await self._lines.pop(pin).hang_up()
                for pin in nodes.keys() - calls.keys():
                    if self[pin].needs_a_call:
                        calls[pin] = tasks.start(self._greet(pin, nodes[pin]))

    async def aclose(self) -> None:
        while self._lines:
            await self._lines.popitem()[1].hang_up()

    async def _greet(self, pin: str, addresses: Sequence[str]) -> None:
        with contextlib.suppress(Unreachable):
            await self.locate(pin, lambda: addresses, self._greeting)
