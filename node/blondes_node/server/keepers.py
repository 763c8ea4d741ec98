"""KeeperService: only for the other keepers of a match, and only on TLS."""

import contextlib
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TypeVar

import grpc
from google.protobuf.message import DecodeError, Message

from blondes.v1 import keeper_pb2 as pb
from blondes.v1.table_pb2 import REASON_MALFORMED
from blondes_node.hosting.manager import TableManager
from blondes_node.server.callers import Context
from blondes_node.server.calls import refuse
from blondes_node.server.environment import SystemEnvironment
from blondes_node.server.links import signed_text
from blondes_node.server.meter import Meter
from blondes_node.wire.addresses import Address, peer_host
from blondes_node.wire.identity import is_signed_by
from blondes_node.wire.pin import pin_of
from blondes_node.wire.refusal import Refused

Request = TypeVar("Request", pb.DeliverRequest, pb.FetchRequest)

NAME = pb.DESCRIPTOR.services_by_name["KeeperService"].full_name
# Bounds what the cache of checked signatures holds.
MAX_CALLER_BYTES = 2048

# A keeper signs once for each match and callee.
_is_signed_by = lru_cache(maxsize=1024)(is_signed_by)


class KeeperService:
    def __init__(self, manager: TableManager, env: SystemEnvironment, meter: Meter) -> None:
        self._meter = meter
        self._manager = manager
        self._env = env

    def handlers(self) -> grpc.GenericRpcHandler:
        methods = {
            "Deliver": self._for_keepers(pb.DeliverRequest, self._deliver),
            "Fetch": self._for_keepers(pb.FetchRequest, self._fetch),
        }
        return grpc.method_handlers_generic_handler(NAME, methods)

    def take_answer(self, sender: str, match_id: str, message: pb.KeeperMessage) -> None:
        """A message that came in the response to this node's own call."""
        with contextlib.suppress(Refused), self._contained():
            self._manager.receive(sender, match_id, message)

    def _for_keepers(
        self, kind: type[Request], handle: Callable[[Request, str, str], Message | None]
    ) -> "grpc.RpcMethodHandler[bytes, bytes]":
        """`handle` gets the request, its signer and the peer. It returns None for a stranger to the match."""

        async def behave(encoded: bytes, context: Context) -> bytes:
            peer = context.peer()
            try:
                with contextlib.suppress(DecodeError):
                    request = kind.FromString(encoded or b"")
                    sender = self._signer(request.caller, context)
                    with self._contained():
                        if sender and (response := handle(request, sender, peer)) is not None:
                            return response.SerializeToString()
                self._meter.spend(peer)
            except Refused as refusal:
                await refuse(context, await self._meter.charge_for(refusal, peer))
            await context.abort(grpc.StatusCode.PERMISSION_DENIED, "only for the keepers of a match, on TLS")

        return grpc.unary_unary_rpc_method_handler(behave)

    def _deliver(self, request: pb.DeliverRequest, sender: str, peer: str) -> pb.DeliverResponse | None:
        match_id = request.caller.match_id
        if not request.messages or not (replica := self._manager.admit(sender, match_id, request.messages[0])):
            return None
        self._env.book.met(sender, str(Address(peer_host(peer), request.caller.port)))
        self._env.book.note_door(sender, request.door_port)
        for hint in request.hints:
            if hint.pin in replica.pins:
                self._env.book.hint(hint.pin, hint.addresses)
        with self._env.links.answering(sender, match_id) as answers:
            for message in request.messages:
                self._manager.receive(sender, match_id, message)
        return pb.DeliverResponse(messages=answers, door_port=self._env.book.door_port(self._manager.me))

    def _fetch(self, request: pb.FetchRequest, sender: str, peer: str) -> pb.FetchResponse | None:
        if not (replica := self._manager.kept_with(sender, request.caller.match_id)):
            return None
        self._meter.spend(peer)
        return self._manager.answer_fetch(replica)

    def _signer(self, caller: pb.Caller, context: Context) -> str | None:
        on_tls = b"ssl" in context.auth_context().get("transport_security_type", ())
        if not on_tls or caller.ByteSize() > MAX_CALLER_BYTES:
            return None
        pin = pin_of(caller.certificate)
        text = signed_text(caller.match_id, pin, self._manager.me)
        return pin if _is_signed_by(caller.certificate, caller.signature, text) else None

    @contextlib.contextmanager
    def _contained(self) -> Iterator[None]:
        """A fault that a keeper's message causes goes to the log, and the keeper gets a refusal."""
        try:
            yield
        except Refused:
            raise
        except Exception as fault:
            self._env.report(fault)
            raise Refused(REASON_MALFORMED, "this node could not follow that message") from None
