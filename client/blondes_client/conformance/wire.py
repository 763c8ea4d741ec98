"""Calls and refusals as the kit sees them: exactly as they came, whether or not they are well formed."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import grpc
from google.protobuf import text_format
from google.protobuf.message import DecodeError, Message

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_node.wire.refusal import REASON_KEY, STATUS

SERVICE = pb.DESCRIPTOR.services_by_name["TableService"].full_name
UNARY: dict[str, tuple[type[Message], type[Message]]] = {
    "Describe": (pb.DescribeRequest, pb.DescribeResponse),
    "Join": (pb.JoinRequest, pb.JoinResponse),
    "Act": (pb.ActRequest, pb.ActResponse),
    "Leave": (pb.LeaveRequest, pb.LeaveResponse),
    "Locate": (pb.LocateRequest, pb.LocateResponse),
}
"""Each call's request and reply."""

Metadata = Sequence[tuple[str, str]]
Trace = Callable[[str, object], None]
"""Takes a label, and what crossed the wire."""


def untraced(label: str, what: object) -> None:
    pass


@dataclass
class Rebuff(Exception):
    """A call that failed. `reason` is empty where the network failed, or seemed to."""

    status: grpc.StatusCode
    reason: str = ""
    message: str = ""

    @classmethod
    def of(cls, error: grpc.aio.AioRpcError | DecodeError) -> "Rebuff":
        if isinstance(error, DecodeError):
            return cls(grpc.StatusCode.INTERNAL, message=str(error))
        reason = dict(tuple(error.trailing_metadata() or ())).get(REASON_KEY, "")
        return cls(error.code(), str(reason), error.details() or "")

    @classmethod
    def proper(cls, reason: pb.Reason.ValueType, detail: str = "") -> "Rebuff":
        """With the status that goes with that reason."""
        name = pb.Reason.Name(reason) if reason in STATUS else str(reason)
        return cls(grpc.StatusCode[STATUS.get(reason, "UNKNOWN")], name, f"{name} {detail}".rstrip())

    def __str__(self) -> str:
        return f"{self.status.name}, {REASON_KEY}: {self.reason or '-'}, {self.message!r}"


async def call(
    channel: grpc.aio.Channel, method: str, request: Message, metadata: Metadata = (), seconds: float | None = None
) -> Message | Rebuff:
    invoke: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(f"/{SERVICE}/{method}")
    try:
        reply = await invoke(request.SerializeToString(), metadata=tuple(metadata), timeout=seconds)
        return UNARY[method][1].FromString(reply or b"")
    except (grpc.aio.AioRpcError, DecodeError) as error:
        return Rebuff.of(error)


class Feed:
    """A Watch or a Sit. Both give SitResponses, since a WatchResponse is one with no outcomes."""

    def __init__(self, channel: grpc.aio.Channel, metadata: Metadata, *, two_way: bool) -> None:
        self._call: grpc.aio.StreamStreamCall[bytes, bytes] | grpc.aio.UnaryStreamCall[bytes, bytes]
        if two_way:
            self._call = channel.stream_stream(f"/{SERVICE}/Sit")(metadata=tuple(metadata))
        else:
            watch: grpc.aio.UnaryStreamMultiCallable[bytes, bytes] = channel.unary_stream(f"/{SERVICE}/Watch")
            self._call = watch(b"", metadata=tuple(metadata))

    async def read(self) -> pb.SitResponse | Rebuff:
        try:
            encoded = await self._call.read()
            return pb.SitResponse.FromString(encoded) if isinstance(encoded, bytes) else Rebuff(grpc.StatusCode.OK)
        except (grpc.aio.AioRpcError, DecodeError) as error:
            return Rebuff.of(error)

    async def write(self, request: pb.SitRequest) -> None:
        """If the stream has ended, `read` says why."""
        assert isinstance(self._call, grpc.aio.StreamStreamCall)
        with contextlib.suppress(grpc.RpcError, grpc.aio.InternalError, asyncio.InvalidStateError):
            if not self._call.done():
                await self._call.write(request.SerializeToString())

    def close(self) -> None:
        self._call.cancel()


def content(message: pb.SitResponse) -> game_pb2.Snapshot | game_pb2.Update:
    """An empty update for a heartbeat."""
    return message.snapshot if message.HasField("snapshot") else message.update


def reply_in(outcome: pb.Outcome) -> Message | Rebuff:
    """What Act would have answered."""
    return Rebuff.proper(outcome.reason, outcome.detail) if outcome.reason else pb.ActResponse()


def written(what: object) -> str:
    """In protobuf's text format, on one line."""
    if isinstance(what, Message):
        fields = text_format.MessageToString(
            what, as_utf8=True, as_one_line=True, use_short_repeated_primitives=True, print_unknown_fields=True
        )
        return f"{what.DESCRIPTOR.name} {{{fields}}}"
    if isinstance(what, list | tuple):
        return f"[{', '.join(map(written, what))}]"
    return "-" if what is None else str(what)
