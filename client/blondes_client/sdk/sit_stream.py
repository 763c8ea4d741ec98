"""One Sit stream: its reader, its one writer, and the watch for silence."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Callable, Sequence

import grpc

from blondes.v1 import table_pb2 as pb
from blondes_node.runtime.tasks import Tasks
from blondes_node.wire.dial import Connection
from blondes_node.wire.refusal import REASON_KEY, Refused

# A host speaks every second. One late heartbeat is ordinary on Wi-Fi; two missing are not. Replacing a lost one
# takes up to two round trips more.
SILENCE_SECONDS = 2.4
# A program that was itself asleep or busy first reads what came meanwhile.
CATCH_UP_SECONDS = 0.3

Metadata = Sequence[tuple[str, str]]


def refusal_in(error: grpc.aio.AioRpcError) -> Refused | None:
    """None if it was the network, not the table, that said no."""
    name = dict(tuple(error.trailing_metadata() or ())).get(REASON_KEY)
    if not isinstance(name, str):
        return None
    detail = (error.details() or "").removeprefix(name).strip()
    if name in pb.Reason.keys():  # noqa: SIM118
        return Refused(pb.Reason.Value(name), detail)
    return Refused(pb.REASON_UNSPECIFIED, f"{name} {detail}")


class SitStream:
    def __init__(self, connection: Connection, metadata: Metadata, heard: Callable[[pb.SitResponse], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._heard = heard
        # Measured once for the whole stream, so two calls that each lost a packet must not count for much.
        self._silence = min(connection.round_trip.allow(SILENCE_SECONDS, trips=2), 2 * SILENCE_SECONDS)
        self._heard_at = self._loop.time()
        self._call = connection.tables.Sit(metadata=tuple(metadata))
        self._outbox: deque[pb.SitRequest] = deque()
        self._work = asyncio.Event()
        self.ended: asyncio.Future[Refused | None] = self._loop.create_future()
        """The host's reason, or None if the stream broke, fell silent or was hung up."""
        self._tasks = Tasks()
        self._tasks.start(self._read())
        self._tasks.start(self._write())
        self._watch_due = self._heard_at + self._silence
        self._watch = self._loop.call_at(self._watch_due, self._check_silence)

    def send(self, request: pb.SitRequest) -> None:
        self._outbox.append(request)
        self._work.set()

    def hang_up(self, reason: Refused | None = None) -> None:
        if not self.ended.done():
            self.ended.set_result(reason)
        self._watch.cancel()
        self._call.cancel()
        self._tasks.cancel()

    async def _read(self) -> None:
        reason = None
        try:
            while isinstance(message := await self._call.read(), pb.SitResponse):
                self._heard_at = self._loop.time()
                self._heard(message)
        except grpc.aio.AioRpcError as error:
            reason = refusal_in(error)
        finally:
            self.hang_up(reason)

    async def _write(self) -> None:
        # The reader learns why a stream broke.
        with contextlib.suppress(grpc.RpcError, grpc.aio.InternalError, asyncio.InvalidStateError):
            while True:
                while self._outbox:
                    await self._call.write(self._outbox.popleft())
                self._work.clear()
                await self._work.wait()

    def _check_silence(self) -> None:
        now = self._loop.time()
        due = self._heard_at + self._silence
        if now - self._watch_due > CATCH_UP_SECONDS:
            due = max(due, now + CATCH_UP_SECONDS)
        if due <= now:
            self.hang_up()
        else:
            self._watch_due, self._watch = due, self._loop.call_at(due, self._check_silence)
