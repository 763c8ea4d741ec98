"""Limits on one client's calls and streams, so that a runaway program spoils nobody else's game."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from blondes.v1.table_pb2 import REASON_TOO_MANY
from blondes_node.runtime.token_bucket import TokenBucket
from blondes_node.server.callers import Callers
from blondes_node.wire.addresses import peer_host
from blondes_node.wire.refusal import Refused, too_many
from blondes_node.wire.shares import origin_of

# Moves are free. A client that has lost its host asks 30 times a second, for a second or so.
CALL_BURST, CALLS_A_SECOND = 200, 40
# For a program that opens a connection for each call. One machine may seat 2,500 bots at once.
MACHINE_BURST, MACHINE_CALLS_A_SECOND = 20_000, 400
# One channel can carry a dozen tables' players.
MAX_STREAMS_A_CONNECTION = 64
# HTTP/2's own limit, which makes a client wait instead of telling it why. It is above ours so that ours is met first.
MAX_CALLS_A_CONNECTION = MAX_STREAMS_A_CONNECTION + 16
# A refusal costs as much as an answer, so only delaying it slows a flood down.
HOLD_SECONDS = 0.25


class Meter:
    """A peer is gRPC's name for one connection, which ends with its port. A phone's connection to a door is one too."""

    def __init__(self, callers: Callers) -> None:
        self.peer_of = callers.peer
        self._connections = TokenBucket(CALL_BURST, CALLS_A_SECOND, too_many("calls on this connection"))
        self._machines = TokenBucket(MACHINE_BURST, MACHINE_CALLS_A_SECOND, too_many("calls from this address"))
        self._streams: Counter[str] = Counter()

    async def charge(self, peer: str) -> None:
        """Raises Refused, after a moment, past the limit."""
        try:
            self.spend(peer)
        except Refused:
            await asyncio.sleep(HOLD_SECONDS)
            raise

    async def charge_for(self, refusal: Refused, peer: str) -> Refused:
        """The refusal to give: this one or, past the limit and after a moment, that."""
        try:
            await self.charge(peer)
        except Refused as excess:
            return excess
        return refusal

    def spend(self, peer: str) -> None:
        now = time.monotonic()
        self._connections.spend(peer, now)
        self._machines.spend(_origin(peer.rpartition(":")[0]), now)

    @contextlib.contextmanager
    def stream(self, peer: str) -> Iterator[None]:
        if self._streams[peer] >= MAX_STREAMS_A_CONNECTION:
            raise Refused(REASON_TOO_MANY, f"a connection has at most {MAX_STREAMS_A_CONNECTION} streams")
        self._streams[peer] += 1
        try:
            yield
        finally:
            self._streams[peer] -= 1
            if not self._streams[peer]:
                del self._streams[peer]


@lru_cache(maxsize=1024)
def _origin(peer_without_port: str) -> str:
    return origin_of(peer_host(f"{peer_without_port}:0"))
