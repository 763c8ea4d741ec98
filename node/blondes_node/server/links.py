"""Carries this node's messages to the other keepers, over pinned TLS."""

import asyncio
import contextlib
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeVar

import grpc

from blondes.v1 import game_pb2, table_pb2
from blondes.v1 import keeper_pb2 as pb
from blondes_node.runtime.tasks import Tasks, poll_until
from blondes_node.server.address_book import AddressBook
from blondes_node.wire.dial import Connection, Unreachable, dial
from blondes_node.wire.identity import Identity
from blondes_node.wire.line import Line

_logger = logging.getLogger(__name__)
Reply = TypeVar("Reply")

# On a good link the next call waits for the last, and takes all that has gathered meanwhile. On a slow one that would
# add a round trip to every step of an election.
OVERLAP_SECONDS = 0.1
# Longer than a stalled keeper's pauses, so that her last word reaches a node the moment that it is back.
FRESH_SECONDS = 3.0
IDLE_SECONDS = 60.0
# Replicas repeat whatever matters, so the oldest may be dropped.
MAX_QUEUED_MESSAGES = 64
# An exiting keeper's last acknowledgement saves the host a wait.
FLUSH_SECONDS = 0.2


def signed_text(match_id: str, caller: str, callee: str) -> bytes:
    """Naming the callee keeps it from passing the signature on."""
    return f"blondes/1 keeper {match_id} {caller} {callee}".encode()


class _Queued(NamedTuple):
    match_id: str
    message: pb.KeeperMessage
    at: float


class _Link(Line):
    def __init__(self, pin: str) -> None:
        super().__init__(pin)
        self.queue: deque[_Queued] = deque(maxlen=MAX_QUEUED_MESSAGES)
        self.work = asyncio.Event()
        self.calls: set[asyncio.Task[None]] = set()
        self.on_dialled: list[Callable[[bool], None]] = []
        self.hints_sent: dict[str, list[game_pb2.Node]] = {}

    @property
    def busy(self) -> bool:
        return bool(self.queue or self.calls)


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
        book.on_sign_of_life = self._hurry

    def send(self, pin: str, match_id: str, message: pb.KeeperMessage) -> None:
        if self._answering and self._answering[:2] == (pin, match_id):
            self._answering[2].append(message)
            return
        link = self._link(pin)
        queue = link.queue
        # A later append says all that an earlier one did.
        last = queue[-1] if queue else None
        if last and last.match_id == match_id and last.message.HasField("append") and message.HasField("append"):
            queue.pop()
        queue.append(_Queued(match_id, message, time.monotonic()))
        link.work.set()

    def round_trip(self, pin: str) -> float:
        return self._links[pin].round_trip.seconds if pin in self._links else 0.0

    def call_back(self, pin: str, answered: Callable[[bool], None]) -> None:
        """Finds out whether a node can be reached, and has the link ready for the match."""
        link = self._link(pin)
        if len(link.on_dialled) < MAX_QUEUED_MESSAGES:
            link.on_dialled.append(answered)
        link.hurry()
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
        """Has the link ready and measured for an election. Handshakes made then would slow it."""
        link = self._link(pin)
        if link.needs_a_call and not link.busy:
            self.send(pin, match_id, pb.KeeperMessage())

    async def fetch(self, pin: str, match_id: str) -> pb.FetchResponse | None:
        """None if that keeper does not answer."""
        request = pb.FetchRequest(caller=self._caller(match_id, pin))
        return await self._ask(pin, lambda connection: connection.ask(connection.keepers.Fetch, request))

    async def locate(self, pin: str, table_id: str) -> table_pb2.LocateResponse | None:
        request = table_pb2.LocateRequest(table_id=table_id)
        return await self._ask(pin, lambda connection: connection.ask(connection.tables.Locate, request))

    async def close(self) -> None:
        links = [link for link in self._links.values() if link.connection]
        seconds = max((link.round_trip.allow(FLUSH_SECONDS, trips=1) for link in links), default=0)
        await poll_until(lambda: not any(link.connection and link.busy for link in links), seconds)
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
            self._links[pin] = _Link(pin)
            if not self._closed:
                self._tasks.start(self._carry(self._links[pin]))
        return self._links[pin]

    def _hurry(self, pin: str) -> None:
        if link := self._links.get(pin):
            link.hurry()

    async def _carry(self, link: _Link) -> None:
        try:
            while True:
                if not link.queue:
                    try:
                        async with asyncio.timeout(IDLE_SECONDS):
                            await link.work.wait()
                    except TimeoutError:
                        return
                if not link.connection:
                    await self._dial(link)
                link.work.clear()
                while link.on_dialled:
                    link.on_dialled.pop()(link.connection is not None)
                await self._empty_queue(link)
        finally:
            del self._links[link.pin]
            await link.hang_up()

    async def _dial(self, link: _Link) -> None:
        link.hints_sent = {}
        try:
            await link.connect(lambda: self._book.addresses(link.pin))
        except Unreachable:
            while link.queue and time.monotonic() - link.queue[0].at > FRESH_SECONDS:
                link.queue.popleft()

    async def _empty_queue(self, link: _Link) -> None:
        batches: dict[str, list[pb.KeeperMessage]] = {}
        while link.connection and link.queue:
            match_id, message, _ = link.queue.popleft()
            batches.setdefault(match_id, []).append(message)
        for match_id, messages in batches.items():
            call = self._tasks.start(self._deliver(link, match_id, messages))
            link.calls.add(call)
            call.add_done_callback(link.calls.discard)
            await asyncio.wait([call], timeout=OVERLAP_SECONDS)

    async def _deliver(self, link: _Link, match_id: str, messages: list[pb.KeeperMessage]) -> None:
        if not (connection := link.connection):
            return
        request = pb.DeliverRequest(caller=self._caller(match_id, link.pin), messages=messages)
        request.door_port = self._book.door_port(self._identity.pin)
        if (hints := self.keepers_of(match_id)) != link.hints_sent.get(match_id):
            request.hints.extend(hints)
        try:
            response = await connection.ask(connection.keepers.Deliver, request)
        except grpc.aio.AioRpcError as error:
            _logger.debug("Keeper %.8s: %s", link.pin, error.code().name)
            if error.code() != grpc.StatusCode.PERMISSION_DENIED and link.connection is connection:
                await link.hang_up()
        else:
            link.hints_sent = {match_id: hints}
            self._book.note_door(link.pin, response.door_port)
            for answer in response.messages:
                self.on_answer(link.pin, match_id, answer)
