"""The slot in which a running copy lives, with its node and its seats.

One identity is one node. When two copies of a home folder meet, one of them moves to another slot.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Sequence
from pathlib import Path

from blondes_client.app.twins import has_twin, is_running_elsewhere
from blondes_client.home import Slot
from blondes_client.home.origin import IDENTITY_FILE, Origin, adopt, disown, origin_of
from blondes_client.home.slots import is_dedicated
from blondes_client.sdk.seats import FILE_NAME, Seat, Seats
from blondes_node.discovery import Discovery
from blondes_node.node import Node
from blondes_node.runtime.private_files import saves_done
from blondes_node.runtime.tasks import Tasks
from blondes_node.wire.identity import Identity

# A twin that knows itself to be the copy gives way within the grace, and the original then keeps its slot.
TWIN_LOOK_SECONDS, TWIN_GRACE_SECONDS = 0.5, 1.5

ClaimSlot = Callable[[str, Collection[Path]], Awaitable[Slot]]
"""Takes a default name, and the folders to leave alone."""
StartNode = Callable[[Slot], Awaitable[Node]]

_logger = logging.getLogger(__name__)


class SlotHolder:
    def __init__(self, slot: Slot, discovery: Discovery, private: bool, claim: ClaimSlot, start: StartNode) -> None:
        self.slot = slot
        self.node: Node | None = None
        self.seats = Seats(slot.folder / FILE_NAME, private=private)
        self._discovery, self._private, self._claim, self._start = discovery, private, claim, start
        self._left: list[Path] = []
        self._tasks, self._moving = Tasks(), asyncio.Lock()
        self._settled = False

    def unfinished(self) -> list[Seat]:
        return [seat for seat in self.seats.all() if seat.in_match and not self._is_over(seat)]

    async def start_node(self) -> None:
        """A slot that may be a copy first listens for its original."""
        while not self._private and (origin := origin_of(self.slot.folder)) is not Origin.HERE:
            pin = (await asyncio.to_thread(Identity.load, self.slot.folder)).pin
            if not await is_running_elsewhere(pin, self._discovery, self.unfinished()):
                break
            await self._move(for_good=origin is Origin.ELSEWHERE)
        folder = self.slot.folder
        is_new = not (folder / IDENTITY_FILE).exists()
        self.node = await self._start(self.slot)
        # It goes on listening first for as long as it has a seat or a table that it could take from its original.
        if is_new or not (self._private or is_dedicated(folder) or self.unfinished()):
            adopt(folder)

    def watch_for_a_twin(self) -> None:
        async def watch() -> None:
            while not self._settled:
                await asyncio.sleep(TWIN_LOOK_SECONDS)
                await self._give_way_to_a_twin()

        self._tasks.start(watch())

    async def settle(self, keep_slot: bool = False, hints: Sequence[str] = ()) -> None:
        """She is about to host or sit down, so this is the last chance to move. `hints` are where a twin may be."""
        self._settled |= keep_slot
        # In a task, since a move must not stop half way when she gives up joining.
        await asyncio.shield(self._tasks.start(self._give_way_to_a_twin(hints)))
        self._settled = True

    async def stop_watching(self) -> None:
        self._settled = True
        async with self._moving:
            await self._tasks.close()

    def _is_over(self, seat: Seat) -> bool:
        match = self.node.kept(seat.table_id) if self.node else None
        return bool(match and match.id == seat.match_id and match.over)

    async def _move(self, for_good: bool) -> None:
        _logger.warning("Another running node has the identity of %s, so it is not used", self.slot.folder)
        if for_good:
            disown(self.slot.folder)
        await saves_done()
        self._left.append(self.slot.folder)
        self.slot.release()
        self.slot = await self._claim(self.slot.name, self._left)
        self.seats = Seats(self.slot.folder / FILE_NAME, private=self._private)

    async def _give_way_to_a_twin(self, hints: Sequence[str] = ()) -> None:
        async with self._moving:
            node = self.node
            if self._settled or not node or not await has_twin(node, self._discovery, hints):
                return
            if (origin := origin_of(self.slot.folder)) is Origin.HERE:
                await asyncio.sleep(TWIN_GRACE_SECONDS)
                if not await has_twin(node, self._discovery, hints):
                    return
            if not self._settled:
                self.node = None
                await node.close()
                await self._move(for_good=origin is Origin.ELSEWHERE)
                await self.start_node()
