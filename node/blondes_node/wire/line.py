"""A connection to one node that is made again whenever it breaks, and costs little while that node is away."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable, Iterable

import grpc

from blondes_node.runtime.tasks import first_of
from blondes_node.wire.dial import DIAL_SECONDS, Connection, Unreachable, dial
from blondes_node.wire.round_trip import RoundTrip

REDIAL_SECONDS = 0.2
# Longer than a takeover on bad Wi-Fi. What has not happened by then may take hours.
EAGER_SECONDS = 10.0
# From one try to the next after that. A node that starts again says so. A silent machine cannot, so a dial then lasts
# this long too: TCP repeats it for nothing, and meets the machine as soon as it is back.
PATIENT_SECONDS = 4.0
# Every node also gives its loopback address, and maybe Docker's, where the caller's own node answers. A handshake
# with such a stranger is the dearest part of a dial, so that address is left out for a while.
EAGER_STRANGER_SECONDS, PATIENT_STRANGER_SECONDS = 1.0, 30.0
# A spare connection is called this often, which measures it and keeps either end from closing it as forgotten.
CHECK_SECONDS = 10.0


class Pace:
    """The pauses between tries: short at first, then long, until there is reason to hope again."""

    def __init__(self) -> None:
        self._since = time.monotonic()
        self._hope = asyncio.Event()

    @property
    def eager(self) -> bool:
        return time.monotonic() - self._since < EAGER_SECONDS

    def hurry(self) -> None:
        self._since = time.monotonic()
        self._hope.set()

    async def until_eager(self) -> None:
        while not self.eager:
            self._hope.clear()
            await self._hope.wait()

    async def pause(self, short: float, since: float | None = None) -> None:
        """Counts from now, or from that moment."""
        began = time.monotonic() if since is None else since
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(max(0, began + PATIENT_SECONDS - time.monotonic())):
                await self.until_eager()
        if (left := began + short - time.monotonic()) > 0:
            await asyncio.sleep(left)


class Line:
    """For one task at a time."""

    def __init__(self, pin: str) -> None:
        self.pin = pin
        self.connection: Connection | None = None
        self.round_trip = RoundTrip()
        self._pace = Pace()
        self._dialled_at = -math.inf
        self._strangers: dict[str, float] = {}

    @property
    def needs_a_call(self) -> bool:
        """Whether it might not be ready when it is wanted."""
        if not self.connection or self.connection.channel.get_state() != grpc.ChannelConnectivity.READY:
            return True
        return time.monotonic() - self.round_trip.noted_at > CHECK_SECONDS

    def hurry(self) -> None:
        """There is a sign that the node is back."""
        self._pace.hurry()

    async def connect(self, addresses: Callable[[], Iterable[str]]) -> Connection:
        """If it has to dial, it first waits for its turn. Raises Unreachable."""
        while not self.connection:
            await self._pace.pause(REDIAL_SECONDS, since=self._dialled_at)
            if self._pace.eager:
                await self._dial(addresses(), DIAL_SECONDS, EAGER_STRANGER_SECONDS)
            else:
                # A node that comes back may have moved, so a sign of it starts the dial afresh.
                patiently = self._dial(addresses(), PATIENT_SECONDS, PATIENT_STRANGER_SECONDS)
                await first_of(patiently, self._pace.until_eager())
        return self.connection

    def take(self) -> Connection | None:
        """The connection is then the caller's to close."""
        connection, self.connection = self.connection, None
        if connection:
            self.hurry()
        return connection

    async def hang_up(self) -> None:
        if connection := self.take():
            await connection.close()

    async def _dial(self, addresses: Iterable[str], timeout: float, stranger_seconds: float) -> None:
        now = self._dialled_at = time.monotonic()
        self._strangers = {address: met for address, met in self._strangers.items() if now - met < stranger_seconds}
        try:
            worth_trying = [address for address in addresses if address not in self._strangers]
            self.connection = await dial(worth_trying, self.pin, timeout, self.round_trip)
        except Unreachable as failure:
            self._strangers |= dict.fromkeys(failure.strangers, now)
            raise
