"""Five SDK clients at one table, playing `lowest` with one move in flight."""

import asyncio
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random

from blondes.v1 import game_pb2
from blondes_client.sdk.client import Change, Client, Link, OwnNode
from blondes_client.sdk.listing import Listing
from blondes_node.strategies import create

SEATS = 5
_LOWEST = create("lowest", Random())


@dataclass
class Tally:
    """Only the plays and passes that a client sent are moves: neither gifts nor the table's own passes."""

    latencies: list[float] = field(default_factory=list)
    bytes_received: int = 0
    disconnections: int = 0


class Players:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self.clients: list[Client] = []
        self._heard = [0] * SEATS
        """How many updates with news of a match each has had."""
        self._arrivals: Counter[int] = Counter()
        self._level = asyncio.Event()
        self._sent_at = 0.0

    async def sit(self, listing: Listing, nodes: Sequence[OwnNode] = ()) -> None:
        for index in range(SEATS):
            node = nodes[index] if index < len(nodes) else None
            client = await Client.join(listing, f"Player {index + 1}", node=node)
            self.clients.append(client)
        for index, client in enumerate(self.clients):
            await client.until(lambda state: state.round)
            client.subscribe(partial(self._hear, index))
        self._level.set()

    async def play(self, deadline: float, every: float = 0, *, one_match: bool = False) -> None:
        due = time.perf_counter() + every * Random().random()
        while time.perf_counter() < deadline:
            await self._level.wait()
            self._level.clear()
            if self.clients[0].state.table.phase == game_pb2.PHASE_FINISHED:
                if one_match:
                    return
                await asyncio.gather(*(client.rematch() for client in self.clients))
            elif mover := next((client for client in self.clients if client.state.decision), None):
                if every:
                    await asyncio.sleep(due - time.perf_counter())
                    due += every
                await self._move(mover)

    async def leave(self) -> None:
        await asyncio.gather(*(client.leave() for client in self.clients))

    async def _move(self, client: Client) -> None:
        view, decision = client.state.view, client.state.decision
        assert view and decision
        if decision.HasField("give_back"):
            await client.give_back(_LOWEST.give_back(view, decision.give_back.count))
        else:
            play = _LOWEST.play(view)
            self._sent_at = time.perf_counter()
            await client.play(play)

    def _hear(self, index: int, change: Change) -> None:
        if not change.message:
            self._tally.disconnections += self.clients[index].link is Link.SEARCHING
            return
        self._tally.bytes_received += change.message.ByteSize()
        if not change.events:
            return
        update = self._heard[index] = self._heard[index] + 1
        self._arrivals[update] += 1
        if self._arrivals[update] == SEATS:
            del self._arrivals[update]
            if self._sent_at:
                self._tally.latencies.append(time.perf_counter() - self._sent_at)
                self._sent_at = 0.0
            if not self._arrivals:
                self._level.set()
