"""The real Environment: the event loop's clock, the journal file, the network and the bots' thinking."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from pathlib import Path

from blondes.v1 import game_pb2, keeper_pb2
from blondes_node.discovery import Discovery
from blondes_node.match.audit import AuditFault
from blondes_node.replication.environment import Choice
from blondes_node.rules import View
from blondes_node.server.address_book import AddressBook
from blondes_node.server.links import Links
from blondes_node.storage.reader import JournalReader
from blondes_node.storage.saved import JournalError, Saved, Write
from blondes_node.storage.schema import FILE_NAME
from blondes_node.storage.writer import JournalWriter
from blondes_node.strategies.runner import StrategyRunner
from blondes_node.wire.addresses import Address
from blondes_node.wire.identity import Identity
from blondes_node.wire.invite import Invite

_logger = logging.getLogger(__name__)


class SystemEnvironment:
    def __init__(
        self,
        folder: Path,
        identity: Identity,
        name: str,
        discovery: Discovery,
        keepers_of: Callable[[str], list[game_pb2.Node]],
    ) -> None:
        """Raises JournalError."""
        self.name = name
        self.identity = identity
        self.discovery = discovery
        self.book = AddressBook(discovery)
        self.links = Links(self.identity, self.book, keepers_of)
        self.on_trouble: list[Callable[[Exception], None]] = []
        self.reader = JournalReader(folder / FILE_NAME)
        self._writer = JournalWriter(folder / FILE_NAME, self.report)
        self._runner = StrategyRunner()
        self._thoughts: set[asyncio.Task[None]] = set()
        self._reported = ""
        self._loop = asyncio.get_running_loop()
        self._closed = False

    async def close(self) -> None:
        self._closed = True
        self._runner.close()
        for thought in self._thoughts:
            thought.cancel()
        await self.links.close()
        self.reader.close()
        await self._writer.close()

    def now(self) -> float:
        return time.monotonic()

    def date(self) -> int:
        return int(time.time())

    def call_later(self, seconds: float, callback: Callable[[], None]) -> None:
        self._loop.call_later(seconds, lambda: None if self._closed else callback())

    def random_bytes(self, count: int) -> bytes:
        return secrets.token_bytes(count)

    def write(self, write: Write, synced: Callable[[], None]) -> None:
        self._writer.write(write, synced)

    def load(self, match_id: str) -> Saved | None:
        try:
            return self.reader.load(match_id)
        except JournalError as error:
            self.report(error)
            return None

    def latest(self, table_id: str) -> str | None:
        try:
            return self.reader.latest(table_id)
        except JournalError as error:
            self.report(error)
            return None

    def send(self, pin: str, match_id: str, message: keeper_pb2.KeeperMessage) -> None:
        self.links.send(pin, match_id, message)

    def addresses(self, pin: str) -> list[str]:
        if pin == self.identity.pin:
            return [str(Address(host, self.links.port)) for host in self.discovery.hosts]
        return self.book.addresses(pin)

    def invite(self, table_number: int) -> str:
        return str(Invite.make(Address(self.discovery.hosts[0], self.links.port), table_number, self.identity.pin))

    def think(self, strategy: str, view: View, give_back: int, chosen: Callable[[Choice], None]) -> None:
        async def think() -> None:
            if give_back:
                chosen(tuple(sorted(await self._runner.give_back(strategy, view, give_back))))
            else:
                chosen(await self._runner.play(strategy, view))

        thought = self._loop.create_task(think())
        self._thoughts.add(thought)
        thought.add_done_callback(self._thoughts.discard)

    def report(self, trouble: Exception) -> None:
        if not isinstance(trouble, JournalError | AuditFault):
            _logger.error("A fault closed a table", exc_info=trouble)
        elif repr(trouble) != self._reported:
            self._reported = repr(trouble)
            _logger.error("%r", trouble)
            for callback in self.on_trouble:
                callback(trouble)
