"""Keeps asking one node whether it is alive. An advertisement outlives a killed node by many minutes."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable

from blondes.v1 import table_pb2
from blondes_client.sdk.listing import Listing, describe, listings_of
from blondes_node.discovery import Discovery
from blondes_node.runtime.tasks import Tasks
from blondes_node.wire.dial import Connection, Unreachable, dial
from blondes_node.wire.round_trip import RoundTrip

# These two together keep a silent node's table on the list for under 3 s.
PROBE_SECONDS = 1.0
ANSWER_SECONDS = 1.5
# Nothing is listed before a first answer, so waiting longer for it misleads nobody.
FIRST_ANSWER_SECONDS = 4.0
# A dead node is tried less and less often, but one that comes back where multicast is blocked must still be seen.
MAX_RETRY_SECONDS = 4.0


class Probe:
    def __init__(self, pin: str, discovery: Discovery, on_change: Callable[[], None], tasks: Tasks) -> None:
        self.reply: table_pb2.DescribeResponse | None = None
        """None while the node does not answer."""
        self.listings: list[Listing] = []
        self._round_trip = RoundTrip()
        self._failed_at = -math.inf
        self._pin = pin
        self._discovery = discovery
        self._on_change = on_change
        self._addresses: list[str] = []
        self._revision = ""
        self._connection: Connection | None = None
        self._news = asyncio.Event()
        self._retry: asyncio.Timeout | None = None
        self.task = tasks.start(self._run())

    @property
    def on_its_way(self) -> bool:
        """The node has shown its certificate, and its first answer is a few round trips behind."""
        return not self.reply and self._round_trip.noted_at > self._failed_at

    def aim(self, addresses: list[str], revision: str) -> None:
        """Asks again at once if either is new."""
        if (addresses, revision) != (self._addresses, self._revision):
            self._addresses, self._revision = addresses, revision
            self._news.set()
            if self._retry and not self._retry.expired():
                self._retry.reschedule(0)

    async def _run(self) -> None:
        pause, in_vain = PROBE_SECONDS, False
        try:
            while True:
                self._news.clear()
                try:
                    await (self._ask_again() if in_vain else self._ask())
                    pause, in_vain = PROBE_SECONDS, False
                except (Unreachable, TimeoutError) as failure:
                    pause = PROBE_SECONDS / 4 if self.reply else min(2 * pause, MAX_RETRY_SECONDS)
                    in_vain = isinstance(failure, Unreachable)
                    self._failed_at = time.monotonic()
                    self._show(None, [])
                    await self._hang_up()
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(pause):
                        await self._news.wait()
        finally:
            await self._hang_up()

    async def _ask_again(self) -> None:
        """This may wait on an address that leads nowhere, so news of the node cuts it short, with TimeoutError."""
        try:
            async with asyncio.timeout(None) as self._retry:
                await self._ask()
        finally:
            self._retry = None

    async def _ask(self) -> None:
        patience = ANSWER_SECONDS if self._connection else FIRST_ANSWER_SECONDS
        self._connection = self._connection or await dial(self._addresses, self._pin, round_trip=self._round_trip)
        reply = await describe(self._connection, self._round_trip.allow(patience))
        if reply != self.reply:
            hints = [*self._discovery.within_reach(reply.node.addresses), *self._addresses]
            self._show(reply, listings_of(reply, self._connection, hints, self._discovery.hosts))

    def _show(self, reply: table_pb2.DescribeResponse | None, listings: list[Listing]) -> None:
        if reply != self.reply:
            self.reply, self.listings = reply, listings
            self._on_change()

    async def _hang_up(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            await connection.close()
