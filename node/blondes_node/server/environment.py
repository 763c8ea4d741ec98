"""The real Environment: the event loop's clock, the journal file, the network and the bots' thinking."""

import asyncio
import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from blondes.v1 import game_pb2, table_pb2
from blondes_node.match.audit import AuditFault
from blondes_node.rules import View
from blondes_node.runtime.subscribers import Subscribers
from blondes_node.runtime.tasks import Tasks
from blondes_node.server.address_book import AddressBook, Surroundings
from blondes_node.server.links import Links
from blondes_node.storage.reader import JournalReader
from blondes_node.storage.saved import JournalError, Saved
from blondes_node.storage.schema import FILE_NAME
from blondes_node.storage.writer import JournalWriter, WriterFiles, open_for_writer
from blondes_node.strategies.runner import StrategyRunner
from blondes_node.strategies.strategy import Choice
from blondes_node.wire.addresses import LOOPBACK, Address, door_origins
from blondes_node.wire.identity import Identity
from blondes_node.wire.invite import Invite

Found = TypeVar("Found")
Files = tuple[Identity, JournalReader, WriterFiles]

# A fault in the tick would otherwise fill the log ten times a second.
SAME_FAULT_SECONDS = 60.0
# Windows tries for two seconds before it says that a port is closed.
KNOCK_SECONDS = 3.0

_logger = logging.getLogger(__name__)


def open_files(folder: Path) -> Files:
    """It waits for the disk, so call it off the loop. Raises DamagedIdentity or JournalError."""
    return Identity.load(folder), JournalReader(folder / FILE_NAME), open_for_writer(folder / FILE_NAME)


class SystemEnvironment:
    def __init__(self, files: Files, name: str, discovery: Surroundings, random_bytes: Callable[[int], bytes]) -> None:
        self.identity, self.reader, for_writer = files
        self.name = name
        self.discovery = discovery
        self.book = AddressBook(discovery)
        self.tasks = Tasks(self.report)
        self.links = Links(self.identity, self.book, Tasks(self.report))
        self.on_trouble: Subscribers[[Exception]] = Subscribers()
        self.on_recovery: Subscribers[[]] = Subscribers()
        self._writer = JournalWriter(for_writer, self.reader.path, self._disk_changed)
        self._runner = StrategyRunner()
        self._reported, self._reported_at = "", 0.0
        self._loop = asyncio.get_running_loop()
        self._closed = False
        # These parts of an Environment exist already.
        self.now, self.random_bytes, self.write = time.monotonic, random_bytes, self._writer.write
        self.send, self.fetch, self.round_trip = self.links.send, self.links.fetch, self.links.round_trip

    async def close(self) -> None:
        self._closed = True
        await self.tasks.close()
        self._runner.close()
        await self.links.close()
        # The last to close syncs the file, so that is the writer, in its thread.
        self.reader.close()
        await self._writer.close()

    def date(self) -> int:
        return int(time.time())

    def call_later(self, seconds: float, callback: Callable[[], None]) -> None:
        self._loop.call_later(seconds, lambda: None if self._closed else callback())

    def load(self, match_id: str) -> Saved | None:
        return self._read(self.reader.load, match_id)

    def latest(self, table_id: str) -> str | None:
        return self._read(self.reader.latest, table_id)

    async def locate(self, node: game_pb2.Node, table_id: str) -> table_pb2.LocateResponse | None:
        self.book.hint(node.pin, node.addresses)
        return await self.links.locate(node.pin, table_id)

    async def has_exited(self, pin: str) -> bool:
        # Only where it last was: at its other addresses, such as loopback, another machine would answer.
        for address in map(Address.parse, self.book.addresses(pin)[:1]):
            try:
                async with asyncio.timeout(KNOCK_SECONDS):
                    _, writer = await asyncio.open_connection(address.host, address.port)
                writer.close()
            except OSError as error:
                return isinstance(error, ConnectionRefusedError)
        return False

    def addresses(self, pin: str) -> list[str]:
        if pin == self.identity.pin:
            return [str(Address(host, self.links.port)) for host in self.discovery.hosts]
        return self.book.addresses(pin)

    def is_here(self, host: str) -> bool:
        return host in (*self.discovery.hosts, LOOPBACK, "::1")

    def doors(self, pin: str) -> list[str]:
        if not (port := self.book.door_port(pin)):
            return []
        return door_origins((Address.parse(each).host for each in self.addresses(pin)), port)

    def invite(self, table_number: int, host: str = "") -> str:
        address = Address(host or self.discovery.hosts[0], self.links.port)
        return str(Invite.make(address, table_number, self.identity.pin))

    def think(self, strategy: str, view: View, give_back: int, chosen: Callable[[Choice], None]) -> None:
        async def think() -> None:
            chosen(await self._runner.choose(strategy, view, give_back))

        self.tasks.start(think())

    def report(self, trouble: Exception) -> None:
        foreseen = isinstance(trouble, JournalError | AuditFault)
        if repr(trouble) == self._reported and (foreseen or self.now() < self._reported_at + SAME_FAULT_SECONDS):
            return
        self._reported, self._reported_at = repr(trouble), self.now()
        if foreseen:
            _logger.error("%r", trouble)
            self.on_trouble.tell(trouble)
        else:
            _logger.error("A fault in the node, which goes on", exc_info=trouble)

    def _disk_changed(self, trouble: JournalError | None) -> None:
        if trouble:
            self.report(trouble)
        else:
            self._reported = ""
            _logger.warning("The journal can be written again")
            self.on_recovery.tell()

    def _read(self, read: Callable[[str], Found | None], key: str) -> Found | None:
        try:
            return read(key)
        except JournalError as error:
            self.report(error)
            return None
