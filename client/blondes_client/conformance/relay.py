"""A server that stands before a real node, with its certificate, and lets a meddler see and change what passes."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NoReturn, TypeVar

import grpc
from google.protobuf.message import DecodeError, Message
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from blondes.v1 import table_pb2 as pb
from blondes_client.conformance.wire import SERVICE, UNARY, Feed, Metadata, Rebuff, call, reply_in
from blondes_node.runtime.tasks import first_of
from blondes_node.wire.addresses import Address
from blondes_node.wire.dial import SERVER_OPTIONS
from blondes_node.wire.identity import Identity
from blondes_node.wire.refusal import REASON_KEY

Context = grpc.aio.ServicerContext[bytes, bytes]
Request = TypeVar("Request", bound=Message)


@dataclass(eq=False)
class Leg:
    """One call or stream, on its way through a relay."""

    relay: "Relay"
    method: str
    metadata: Metadata
    peer: str
    """The same for all the calls on one connection."""
    send: Callable[[pb.SitResponse], Awaitable[None]]

    async def act(self, action: pb.Action) -> Message | Rebuff:
        """Does something in the caller's name, behind her back."""
        return await call(self.relay.channel, "Act", pb.ActRequest(action=action), self.metadata)


class Meddler:
    """This one changes nothing. Any method may raise a Rebuff to fail the call, or never return.

    Act and Sit look alike here: the request is an Action. So do Watch and Sit: it is a WatchRequest, and the
    reply is the stream's ending.
    """

    async def ask(self, leg: Leg, request: Message) -> None:
        """Before the node has the request."""

    async def answer(self, leg: Leg, request: Message, reply: Message | Rebuff) -> Message | Rebuff:
        return reply

    async def show(self, leg: Leg, message: pb.SitResponse) -> Sequence[pb.SitResponse]:
        return [message]


class Relay:
    """Serves the table service, with and without TLS, by passing each call through a meddler to a node."""

    def __init__(self, channel: grpc.aio.Channel, identity: Identity, meddler: Meddler, host: str) -> None:
        self.channel = channel
        """To the node."""
        self._meddler = meddler
        self._handling: set[asyncio.Task[object]] = set()
        methods: dict[str, grpc.RpcMethodHandler[bytes, bytes]]
        methods = {name: grpc.unary_unary_rpc_method_handler(partial(self._unary, name)) for name in UNARY}
        methods["Watch"] = grpc.unary_stream_rpc_method_handler(partial(self._stream, "Watch"))
        methods["Sit"] = grpc.stream_stream_rpc_method_handler(partial(self._stream, "Sit"))
        handlers = [grpc.method_handlers_generic_handler(SERVICE, methods)]
        server = self._server = grpc.aio.server(handlers=handlers, options=SERVER_OPTIONS)
        health_pb2_grpc.add_HealthServicer_to_server(health.aio.HealthServicer(), server)
        reflection.enable_server_reflection((SERVICE, health.SERVICE_NAME, reflection.SERVICE_NAME), server)
        credentials = grpc.ssl_server_credentials([(identity.key_pem, identity.certificate_pem)])
        self.address = Address(host, server.add_secure_port(str(Address(host, 0)), credentials))
        self.plaintext_address = Address(host, server.add_insecure_port(str(Address(host, 0))))

    async def __aenter__(self) -> "Relay":
        await self._server.start()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.stop()

    async def stop(self) -> None:
        """Drops every connection."""
        await self._server.stop(None)
        for task in self._handling:
            task.cancel()
        await asyncio.gather(*self._handling, return_exceptions=True)

    def _leg(self, method: str, context: Context) -> Leg:
        if task := asyncio.current_task():
            self._handling.add(task)
            task.add_done_callback(self._handling.discard)
        sent = context.invocation_metadata() or ()
        metadata = [(key, value) for key, value in sent if key.startswith("blondes-") and isinstance(value, str)]
        return Leg(self, method, metadata, context.peer(), lambda message: context.write(message.SerializeToString()))

    async def _unary(self, method: str, encoded: bytes, context: Context) -> bytes:
        leg = self._leg(method, context)
        try:
            request = _read(UNARY[method][0], encoded)
            asked = request.action if isinstance(request, pb.ActRequest) else request
            await self._meddler.ask(leg, asked)
            reply = await self._meddler.answer(leg, asked, await call(self.channel, method, request, leg.metadata))
        except Rebuff as rebuff:
            reply = rebuff
        if isinstance(reply, Rebuff):
            await _fail(context, reply)
        return reply.SerializeToString()

    async def _stream(self, method: str, request: bytes | AsyncIterator[bytes], context: Context) -> None:
        leg = self._leg(method, context)
        actions: dict[int, list[pb.Action]] = {}
        with contextlib.suppress(grpc.aio.InternalError, grpc.aio.UsageError):  # The caller has gone.
            try:
                await self._meddler.ask(leg, pb.WatchRequest())
                with contextlib.closing(Feed(self.channel, leg.metadata, two_way=method == "Sit")) as feed:
                    await first_of(self._pass_down(leg, feed, actions), self._pass_up(leg, feed, actions, context))
            except Rebuff as ending:
                await _fail(context, ending)

    async def _pass_down(self, leg: Leg, feed: Feed, actions: dict[int, list[pb.Action]]) -> None:
        while not isinstance(message := await feed.read(), Rebuff):
            for outcome in message.outcomes:
                reply = await self._meddler.answer(leg, actions[outcome.number].pop(0), reply_in(outcome))
                outcome.reason = pb.Reason.Value(reply.reason) if isinstance(reply, Rebuff) else pb.REASON_UNSPECIFIED
            for each in await self._meddler.show(leg, message):
                await leg.send(each)
        ending = await self._meddler.answer(leg, pb.WatchRequest(), message)
        raise ending if isinstance(ending, Rebuff) else message

    async def _pass_up(self, leg: Leg, feed: Feed, actions: dict[int, list[pb.Action]], context: Context) -> None:
        while leg.method == "Sit" and isinstance(encoded := await context.read(), bytes):
            request = _read(pb.SitRequest, encoded)
            await self._meddler.ask(leg, request.action)
            actions.setdefault(request.number, []).append(request.action)
            await feed.write(request)
        # She has no more to say, and is still listening.
        await asyncio.Future()


def _read(kind: type[Request], encoded: bytes) -> Request:
    try:
        return kind.FromString(encoded or b"")
    except DecodeError:
        raise Rebuff.proper(pb.REASON_MALFORMED, f"not a {kind.__name__}") from None


async def _fail(context: Context, rebuff: Rebuff) -> NoReturn:
    await context.abort(rebuff.status, rebuff.message, ((REASON_KEY, rebuff.reason),) if rebuff.reason else ())
