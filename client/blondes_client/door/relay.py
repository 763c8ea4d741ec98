"""TableService at a door: each call goes on to the table's host, in the name of whoever made it."""

import re
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing

from blondes.v1 import table_pb2 as pb
from blondes_client.door.directory import Directory
from blondes_client.door.route import Caller
from blondes_node.wire.addresses import Address
from blondes_node.wire.refusal import FOR_KEY, RUN_KEY, TABLE_KEY, TOKEN_KEY, Refused

# What gRPC can carry, and as long as a token may be.
_VALUE = re.compile(r"[ -~]{0,128}")


class RelayedCall:
    """It takes and gives encoded messages, and raises Refused or Unimplemented."""

    def __init__(self, directory: Directory, headers: Mapping[str, str], address: Address) -> None:
        self._directory, self._headers, self._address = directory, headers, address

    async def call(self, method: str, request: bytes) -> bytes:
        if method == "Describe":
            return pb.DescribeResponse(tables=await self._directory.tables(self._caller_at)).SerializeToString()
        if method == "Join":
            return await self._join(pb.JoinRequest.FromString(request))
        table_id = pb.LocateRequest.FromString(request).table_id if method == "Locate" else self._table_id()
        return await (await self._directory.route(table_id)).call(method, request, self._caller_at(table_id))

    async def watch(self, request: bytes) -> AsyncGenerator[bytes, None]:
        route = await self._directory.route(table_id := self._table_id())
        async with aclosing(route.watch(request, self._caller_at(table_id))) as messages:
            async for message in messages:
                yield message

    async def _join(self, request: pb.JoinRequest) -> bytes:
        request.table = await self._meant(request.table)
        request.ClearField("keeper")
        # A Join with no name can only find a place again, so even a host that runs 1.0.0 turns strangers away.
        if unasked := not self._directory.inviting and not request.ticket:
            request.name = ""
        route = await self._directory.route(request.table)
        try:
            return await route.call("Join", request.SerializeToString(), self._caller_at(request.table))
        except Refused as refusal:
            if unasked and refusal.reason == pb.REASON_MALFORMED:
                raise Refused(pb.REASON_WRONG_TICKET, "this door lets a newcomer in only with the ticket") from None
            raise

    async def _meant(self, table: str) -> str:
        """The id of the table that a number stands for or, for nothing, of one with a free seat."""
        if table and not (table.isdigit() and len(table) < 7):
            return table
        fitting = [each for each in await self._directory.tables(self._caller_at) if table in ("", str(each.number))]
        return min(fitting, key=lambda each: not each.free_seats).id if fitting else table

    def _table_id(self) -> str:
        if TOKEN_KEY not in self._headers:
            raise Refused(pb.REASON_UNKNOWN_TOKEN, f"the headers have no {TOKEN_KEY}")
        if TABLE_KEY not in self._headers:
            raise Refused(pb.REASON_MALFORMED, f"the headers have no {TABLE_KEY}")
        return self._headers[TABLE_KEY]

    def _caller_at(self, table_id: str) -> Caller:
        hers = {key: self._headers[key] for key in (TOKEN_KEY, RUN_KEY) if key in self._headers}
        metadata = {**hers, TABLE_KEY: table_id, FOR_KEY: str(self._address)}
        if not all(map(_VALUE.fullmatch, metadata.values())):
            raise Refused(pb.REASON_MALFORMED, "a header has at most 128 printable ASCII characters")
        return Caller(self._address.host, tuple(metadata.items()))
