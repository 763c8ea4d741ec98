"""Carries this node's messages to the other keepers, over pinned TLS."""

import asyncio
import contextlib
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from functools import lru_cache
from typing import TypeVar

import grpc

from blondes.v1 import game_pb2, table_pb2
from blondes.v1 import keeper_pb2 as pb
from blondes_node.runtime.tasks import Tasks, poll_until
from blondes_node.server.address_book import AddressBook
from blondes_node.wire.dial import Connection, Unreachable, dial
from blondes_node.wire.identity import Identity

_logger = logging.getLogger(__name__)
Reply = TypeVar("Reply")

# Past this, TCP's doubling retries are slower than a new connection.
CALL_SECONDS = 2.0
REDIAL_SECONDS = 0.2
IDLE_SECONDS = 60.0
# Replicas repeat whatever matters, so the oldest may be dropped.
MAX_QUEUED_MESSAGES = 64
# An exiting keeper's last acknowledgement saves the host a wait.
FLUSH_SECONDS = 0.2


def signed_text(match_id: str, caller: str, callee: str) -> bytes:
    """Naming the callee keeps it from passing the signature on."""
    return f"blondes/1 keeper {match_id} {caller} {callee}".encode()


class _Link:
    def __init__(self) -> None:
        self.queue: deque[tuple[str, pb.KeeperMessage]] = deque(maxlen=MAX_QUEUED_MESSAGES)
        self.connection: Connection | None = None
        self.work = asyncio.Event()
        self.busy = False
        self.on_dialled: list[Callable[[bool], None]] = []
        self.hints_sent: dict[str, list[game_pb2.Node]] = {}


class Links:
    def __init__(self, identity: Identity, book: AddressBook, tasks: Tasks) -> None:
        self.port = 0
        self.on_answer: Callable[[str, str, pb.KeeperMessage], None] = lambda pin, match_id, message: None
        self.keepers_of: Callable[[str], list[game_pb2.Node]] = lambda match_id: []
        self._identity = identity
        self._book = book
        self._links: dict[str, _Link] = {}
        self._tasks = tasks
        self._closed = False
        self._answering: tuple[str, str, list[pb.KeeperMessage]] | None = None
        self._caller = lru_cache(maxsize=1024)(self._sign)

    def send(self, pin: str, match_id: str, message: pb.KeeperMessage) -> None:
        if self._answering and self._answering[:2] == (pin, match_id):
            self._answering[2].append(message)
            return
        link = self._link(pin)
        queue = link.queue
        # A later append says all that an earlier one did.
        if queue and queue[-1][0] == match_id and queue[-1][1].HasField("append") and message.HasField("append"):
            queue.pop()
        queue.append((match_id, message))
        link.work.set()

    def round_trip(self, pin: str) -> float:
        return 0.0

    def call_back(self, pin: str, answered: Callable[[bool], None]) -> None:
        """Finds out whether a node can be reached, and has the link ready for the match."""
        link = self._link(pin)
        if len(link.on_dialled) < MAX_QUEUED_MESSAGES:
            link.on_dialled.append(answered)
        link.work.set()

    @contextlib.contextmanager
    def answering(self, pin: str, match_id: str) -> Iterator[list[pb.KeeperMessage]]:
        """Collects what is sent to a caller meanwhile. In the response, it halves an idle match's calls."""
        answers: list[pb.KeeperMessage] = []
        self._answering = pin, match_id, answers
        try:
            yield answers
        finally:
            self._answering = None

    def greet(self, pin: str, match_id: str) -> None:
        """Has the link ready for an election. Handshakes made then would slow it, and let two candidates cross."""
        link = self._link(pin)
        if not (link.connection or link.busy or link.queue):
            self.send(pin, match_id, pb.KeeperMessage())

    async def fetch(self, pin: str, match_id: str) -> pb.FetchResponse | None:
        """None if that keeper does not answer."""
        request = pb.FetchRequest(caller=self._caller(match_id, pin))
        return await self._ask(pin, lambda connection: connection.keepers.Fetch(request, timeout=CALL_SECONDS))

    async def locate(self, pin: str, table_id: str) -> table_pb2.LocateResponse | None:
        request = table_pb2.LocateRequest(table_id=table_id)
        return await self._ask(pin, lambda connection: connection.tables.Locate(request, timeout=CALL_SECONDS))

    async def close(self) -> None:
        links = self._links.values()
        await poll_until(
            lambda: not any(link.connection and (link.busy or link.queue) for link in links), FLUSH_SECONDS
        )
        self._closed = True
        await self._tasks.close()

    async def _ask(self, pin: str, call: Callable[[Connection], Awaitable[Reply]]) -> Reply | None:
        with contextlib.suppress(Unreachable, grpc.RpcError):
            connection = await dial(self._book.addresses(pin), pin)
            try:
                return await call(connection)
            finally:
                await connection.close()
        return None

    def _sign(self, match_id: str, callee: str) -> pb.Caller:
        identity = self._identity
        signature = identity.sign(signed_text(match_id, identity.pin, callee))
        return pb.Caller(match_id=match_id, certificate=identity.certificate, signature=signature, port=self.port)

    def _link(self, pin: str) -> _Link:
        if pin not in self._links:
            self._links[pin] = _Link()
            if not self._closed:
                self._tasks.start(self._carry(pin, self._links[pin]))
        return self._links[pin]

    async def _carry(self, pin: str, link: _Link) -> None:
        try:
            while True:
                try:
                    async with asyncio.timeout(IDLE_SECONDS):
                        await link.work.wait()
                except TimeoutError:
                    return
                link.work.clear()
                link.busy = True
                reached = await self._deliver(pin, link)
                link.busy = False
                if not reached:
                    await asyncio.sleep(REDIAL_SECONDS)
        finally:
            del self._links[pin]
            await self._hang_up(link)

    async def _deliver(self, pin: str, link: _Link) -> bool:
        if not link.connection:
            with contextlib.suppress(Unreachable):
                link.connection = await dial(self._book.addresses(pin), pin)
        while link.on_dialled:
            link.on_dialled.pop()(link.connection is not None)
        batches: dict[str, list[pb.KeeperMessage]] = {}
        while link.queue:
            match_id, message = link.queue.popleft()
            batches.setdefault(match_id, []).append(message)
        if not link.connection:
            return False
        stub = link.connection.keepers
        for match_id, messages in batches.items():
            request = pb.DeliverRequest(caller=self._caller(match_id, pin), messages=messages)
            if (hints := self.keepers_of(match_id)) != link.hints_sent.get(match_id):
                request.hints.extend(hints)
            try:
                response = await stub.Deliver(request, timeout=CALL_SECONDS)
            except grpc.aio.AioRpcError as error:
                _logger.debug("Keeper %.8s: %s", pin, error.code().name)
                if error.code() != grpc.StatusCode.PERMISSION_DENIED:
                    await self._hang_up(link)
                    return False
            else:
                link.hints_sent = {match_id: hints}
                for answer in response.messages:
                    self.on_answer(pin, match_id, answer)
        return True

    async def _hang_up(self, link: _Link) -> None:
        connection, link.connection, link.hints_sent = link.connection, None, {}
        if connection:
            await connection.close()
