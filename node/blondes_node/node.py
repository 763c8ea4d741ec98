"""A node: puts the journal, the tables, the keepers, the services and the advertisement together."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable, Collection, Iterable
from functools import cache, cached_property
from pathlib import Path

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_node.discovery import Discovery
from blondes_node.hosting import recovery
from blondes_node.hosting.manager import DedicatedTable, TableManager
from blondes_node.replication.environment import TICK_SECONDS
from blondes_node.server.admission import Admission
from blondes_node.server.environment import SystemEnvironment
from blondes_node.server.keepers import KeeperService
from blondes_node.server.listening import Listening, listen
from blondes_node.server.meter import Meter
from blondes_node.server.standard import StandardServices
from blondes_node.server.tables import TableService
from blondes_node.table import messages
from blondes_node.table.plan import TablePlan
from blondes_node.wire.identity import Identity
from blondes_node.wire.text import same_key

# The longest that an exiting node waits for its heir, or for a match's last entry.
PARTING_SECONDS = 2.0
# Streams have ended by then, unless their readers are stuck.
DRAIN_SECONDS = 0.3
# Soon enough after a match starts or a keeper returns, and cheap while one is away.
GREETING_SECONDS = 1.0
# With this many tables, an answer to Describe is reused, for longer the more it costs to build.
MANY_TABLES, REUSE_SECONDS_A_TABLE = 50, 0.0002


class Node:
    """Made by `Node.start`, and stopped by `close`."""

    _listening: Listening

    def __init__(self, folder: Path, identity: Identity, name: str, discovery: Discovery) -> None:
        self.discovery = discovery
        self.env = SystemEnvironment(folder, identity, name, discovery, self._keepers_of)
        self.manager = TableManager(self.env)
        self.pin = self.manager.me
        self._tasks: list[asyncio.Task[None]] = []
        self._hosts = list(discovery.hosts)
        self._moved: set[str] = set()
        self._description, self._described_until = pb.DescribeResponse(), 0.0
        self._unsubscribe: Callable[[], None] = lambda: None

    @classmethod
    async def start(
        cls,
        folder: Path,
        discovery: Discovery,
        *,
        name: str = "",
        identity: Identity | None = None,
        interfaces: Collection[str] = (),
        port: int | None = None,
        plaintext: bool = False,
        local_keepers: bool = False,
    ) -> "Node":
        """Raises JournalError, DamagedIdentity or PortTaken. Port 0 is any free one."""
        node = cls(folder, identity or Identity.load(folder), name, discovery)
        manager, env = node.manager, node.env
        meter = Meter()
        public = TableService(manager, Admission(manager, env, local_keepers), meter, node._describe_lately)
        keepers = KeeperService(manager, env, meter)
        handlers = [public.handlers(), keepers.handlers(), StandardServices(meter)]
        try:
            node._listening = await listen(handlers, env.identity, list(interfaces), port, plaintext)
        except BaseException:
            await env.close()
            raise
        env.links.port, env.links.on_answer = node.port, keepers.take_answer
        watcher = recovery.StallWatcher(manager, env)
        public.on_sought = watcher.sought
        manager.on_listing = node.advertise
        env.book.on_change = node._moved.add
        node._unsubscribe = discovery.subscribe(node._network_changed)
        node._tasks = [asyncio.create_task(job) for job in (node._tick(), node._greet_keepers(), watcher.run())]
        node.advertise()
        return node

    @property
    def port(self) -> int:
        """The TLS port."""
        return self._listening.port

    @property
    def plaintext_port(self) -> int | None:
        return self._listening.plaintext_port

    @property
    def contact(self) -> game_pb2.Node:
        return game_pb2.Node(pin=self.pin, addresses=self.env.addresses(self.pin))

    def describe(self) -> pb.DescribeResponse:
        return pb.DescribeResponse(
            node=self.contact,
            name=self.env.name,
            version=_version(),
            tables=map(messages.summary, self.manager.listed()),
            plaintext_port=self.plaintext_port,
        )

    def advertise(self) -> None:
        self._described_until = 0.0
        self.discovery.advertise(self.pin, self.env.name, self.port, self.plaintext_port)

    def offer(self, table_id: str, host: str) -> pb.KeeperOffer:
        """For the Join of the player on this machine. That host may then make this node a keeper."""
        self.manager.expect(table_id, host)
        certificate = self.env.identity.certificate
        return pb.KeeperOffer(certificate=certificate, port=self.port, addresses=self.contact.addresses)

    def open_dedicated(self, plan: TablePlan, matches: float = math.inf, aliases: Iterable[str] = ()) -> DedicatedTable:
        """Resumes the table of that name, or of an alias. Raises JournalError if its last match cannot be read."""
        earlier = (each for name in (plan.name, *aliases) for each in self._spellings.get(same_key(name), ()))
        last = self.env.reader.latest_dedicated(self.pin, {plan.name, *earlier})
        if last:
            self.env.reader.load(last)
        return self.manager.open_dedicated(plan, last, matches)

    def resume(self, table_id: str, hints: Iterable[game_pb2.Node] = ()) -> None:
        """Takes up this node's part in a table's last match. Raises JournalError if that cannot be read."""
        if last := self.env.reader.latest(table_id):
            self.env.reader.load(last)
        for hint in hints:
            self.env.book.hint(hint.pin, hint.addresses)
        self.manager.resume(table_id)

    async def continue_here(self, table_id: str) -> None:
        await recovery.continue_here(self.manager, self.env, table_id)

    async def close(self, ended: Collection[str] = ()) -> None:
        """Hands over what it hosts. `ended` are matches known to be over, whose last entry it waits for."""
        manager = self.manager
        manager.quit()
        kept = [replica.match for match_id, replica in manager.replicas.items() if match_id in ended]
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(PARTING_SECONDS):
                while not (manager.may_exit and all(match.over or match.fault for match in kept)):
                    await asyncio.sleep(0.005)
        await self.stop()

    async def stop(self) -> None:
        """Stops with no hand-over."""
        self._unsubscribe()
        self.manager.on_listing = lambda: None
        self.manager.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._listening.server.stop(DRAIN_SECONDS)
        await self.env.close()

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        """The names of the dedicated tables in the journal, by the key that they share."""
        spellings: dict[str, list[str]] = {}
        for name in self.env.reader.dedicated_names(self.pin):
            spellings.setdefault(same_key(name), []).append(name)
        return spellings

    def _describe_lately(self) -> pb.DescribeResponse:
        """Or a room full of lobbies would cost a large host more than its matches do."""
        if (now := time.monotonic()) >= self._described_until:
            self._description = self.describe()
            tables = len(self._description.tables)
            self._described_until = now + tables * REUSE_SECONDS_A_TABLE if tables >= MANY_TABLES else 0.0
        return self._description

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            self.manager.tick()
            if self._moved:
                self._tell_of_moves()

    async def _greet_keepers(self) -> None:
        """In ordinary play a keeper mostly answers the host's calls, but an election needs its own links."""
        while True:
            await asyncio.sleep(GREETING_SECONDS)
            for match_id, replica in self.manager.replicas.items():
                if replica.host and not (replica.hosting or replica.match.over or replica.successor):
                    for pin in set(replica.pins) - {self.pin}:
                        self.env.links.greet(pin, match_id)

    def _network_changed(self) -> None:
        if self._hosts != self.discovery.hosts:
            self._hosts = list(self.discovery.hosts)
            self._moved.add(self.pin)

    def _tell_of_moves(self) -> None:
        """Players must know where the keepers are before they lose the host."""
        for table in list(self.manager.tables.values()):
            if self.pin in self._moved or (table.replica and not self._moved.isdisjoint(table.replica.pins)):
                self.manager.guarded(table.id, table.announce)
        self._moved.clear()

    def _keepers_of(self, match_id: str) -> list[game_pb2.Node]:
        replica = self.manager.replicas.get(match_id)
        return [game_pb2.Node(pin=pin, addresses=self.env.addresses(pin)) for pin in replica.pins] if replica else []


@cache
def _version() -> str:
    from importlib.metadata import version

    return version("les-blondes")
