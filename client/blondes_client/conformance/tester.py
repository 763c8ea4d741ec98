"""One of the kit's viewers at somebody's host. She uses the public protocol alone, and remembers all that she gets."""

import asyncio
import secrets
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import grpc
from google.protobuf.message import Message

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_client.conformance.cases import Finding
from blondes_client.conformance.wire import Feed, Metadata, Rebuff, Trace, call, reply_in, written
from blondes_client.locale import _
from blondes_client.sdk.state import State
from blondes_node.match import features
from blondes_node.runtime.tasks import Tasks
from blondes_node.wire.refusal import RUN_KEY, TABLE_KEY, TOKEN_KEY

# As the page tells a client to wait after REASON_TOO_MANY.
BACK_OFF_SECONDS = 1.0
# Ten times the longest match. It bounds what a host that never stops can make the kit hold.
MAX_MESSAGES = 200_000


@dataclass
class Room:
    """What all the testers share."""

    channel: grpc.aio.Channel
    table_id: str
    passphrase: str
    patience: float
    trace: Trace
    news: asyncio.Event = field(default_factory=asyncio.Event)

    async def until(self, condition: Callable[[], object], expected: str, seconds: float | None = None) -> None:
        """Raises Finding if the host takes too long."""
        seconds = seconds or self.patience
        try:
            async with asyncio.timeout(seconds):
                while not condition():
                    self.news.clear()
                    await self.news.wait()
        except TimeoutError:
            raise Finding(expected, _("not that, in {seconds:g} s").format(seconds=seconds)) from None


class Heard(NamedTuple):
    message: pb.SitResponse
    at: float
    table: game_pb2.Table
    """As this message left it."""
    moves: list[game_pb2.Move]
    """The round's so far."""


@dataclass(eq=False)
class Transcript:
    feed: Feed
    heard: list[Heard] = field(default_factory=list)
    ending: Rebuff | None = None


class Tester:
    """A player or a spectator of the kit's, with every stream and reply that she has had."""

    def __init__(self, room: Room, name: str, *, two_way: bool = False, spectator: bool = False) -> None:
        self.room, self.name, self.two_way, self.spectator = room, name, two_way, spectator
        self.token = secrets.token_hex(16)
        self.run = secrets.token_hex(8)
        self.joined = pb.JoinResponse()
        self.state = State()
        self.streams: list[Transcript] = []
        self.replies: list[Message | Rebuff] = []
        self.outcomes: dict[int, list[pb.Outcome]] = {}
        self._method = "Sit" if two_way else "Watch"
        self._numbers = count(1)
        self._readers = Tasks()

    @property
    def metadata(self) -> Metadata:
        return (TABLE_KEY, self.room.table_id), (TOKEN_KEY, self.token), (RUN_KEY, self.run)

    @property
    def join_request(self) -> pb.JoinRequest:
        room = self.room
        return pb.JoinRequest(
            table=room.table_id,
            name=self.name,
            token=self.token,
            passphrase=room.passphrase,
            spectator=self.spectator,
            features=features.KNOWN,
        )

    async def call(self, method: str, request: Message, metadata: Metadata | None = None) -> Message | Rebuff:
        room, deadline = self.room, time.monotonic() + self.room.patience
        while True:
            room.trace(f"{self.name} > {method}", request)
            if isinstance(request, pb.ActRequest) and method == "Sit":
                reply = await self._send(request.action)
            else:
                sent = self.metadata if metadata is None else metadata
                reply = await call(room.channel, method, request, sent, room.patience)
                room.trace(f"{self.name} < {method}", reply)
            self.replies.append(reply)
            if not (isinstance(reply, Rebuff) and reply.reason == "REASON_TOO_MANY") or time.monotonic() > deadline:
                return reply
            await asyncio.sleep(BACK_OFF_SECONDS)

    async def must(self, method: str, request: Message) -> Message:
        """Raises Finding if it is refused."""
        reply = await self.call(method, request)
        if isinstance(reply, Rebuff):
            raise Finding(_("{call} succeeds").format(call=f"{method} {written(request)}"), str(reply))
        return reply

    async def act(self, action: pb.Action) -> None:
        await self.must("Sit" if self.two_way else "Act", pb.ActRequest(action=action))

    async def sit_down(self) -> None:
        self.joined.CopyFrom(await self.must("Join", self.join_request))  # type: ignore[arg-type]
        await self.reconnect()

    async def reconnect(self) -> game_pb2.Snapshot:
        """Raises Finding unless the new stream starts with a snapshot."""
        first = await self.open(self.metadata)
        if not (isinstance(first, pb.SitResponse) and first.HasField("snapshot")):
            raise Finding(_("a stream that starts with a snapshot"), written(first), "the-stream")
        return first.snapshot

    async def open(self, metadata: Metadata) -> pb.SitResponse | Rebuff | None:
        """Opens a stream, and returns its first message, or its ending if it has none."""
        self.room.trace(f"{self.name} > {self._method}", dict(metadata))
        stream = Transcript(Feed(self.room.channel, metadata, two_way=self.two_way))
        self._readers.start(self._read(stream))
        await self.room.until(lambda: stream.heard or stream.ending, _("a stream that starts with a snapshot"))
        return stream.heard[0].message if stream.heard else stream.ending

    async def close(self) -> None:
        await self._readers.close()

    async def _send(self, action: pb.Action) -> Message | Rebuff:
        stream, number = self.streams[-1], next(self._numbers)
        outcomes = self.outcomes[number] = []
        await stream.feed.write(pb.SitRequest(number=number, action=action))
        await self.room.until(lambda: outcomes or stream.ending, _("an outcome for each SitRequest"))
        return reply_in(outcomes[0]) if outcomes else stream.ending or pb.ActResponse()

    async def _read(self, stream: Transcript) -> None:
        with closing(stream.feed):
            while not isinstance(message := await stream.feed.read(), Rebuff) and len(stream.heard) < MAX_MESSAGES:
                self.room.trace(f"{self.name} < {self._method}", message)
                if not stream.heard:
                    self.streams.append(stream)
                if stream is self.streams[-1]:
                    self._hear(stream, message)
                self.room.news.set()
            stream.ending = message if isinstance(message, Rebuff) else Rebuff(grpc.StatusCode.CANCELLED)
            self.room.trace(f"{self.name} < {self._method}", stream.ending)
            self.room.news.set()

    def _hear(self, stream: Transcript, message: pb.SitResponse) -> None:
        state = self.state
        if message.HasField("snapshot"):
            state.apply_snapshot(message.snapshot)
        elif message.HasField("update"):
            state.apply_update(message.update)
        for outcome in message.outcomes:
            self.outcomes.setdefault(outcome.number, []).append(outcome)
        stream.heard.append(Heard(message, time.monotonic(), state.table, list(state.moves)))
