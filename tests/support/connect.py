"""A client of a door, written from the Connect protocol's page: no SDK, and nothing of the door's own code."""

import asyncio
import contextlib
import json
import secrets
import struct
from typing import NamedTuple

import h11
from google.protobuf import json_format

from blondes.v1 import table_pb2 as pb
from blondes_node.wire.refusal import Refused
from tests.support.tables import DEADLINE_SECONDS, lowest_action

SERVICE = "/blondes.v1.TableService"


class Answer(NamedTuple):
    status: int
    headers: dict
    body: bytes


@contextlib.asynccontextmanager
async def exchange(port, method, path, headers=None, body=b"", source="127.0.0.1"):
    """Gives the status, the headers and the pieces of the body as they come."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port, local_addr=(source, 0))
    http = h11.Connection(h11.CLIENT)

    async def event():
        while (found := http.next_event()) is h11.NEED_DATA:
            async with asyncio.timeout(DEADLINE_SECONDS):
                http.receive_data(await reader.read(2**16))
        return found

    async def pieces():
        while isinstance(found := await event(), h11.Data):
            yield bytes(found.data)

    with contextlib.closing(writer):
        headers = {"Host": f"127.0.0.1:{port}", "Content-Length": str(len(body)), **(headers or {})}
        writer.write(http.send(h11.Request(method=method, target=path, headers=list(headers.items()))) + body)
        head = await event()
        async with contextlib.aclosing(pieces()) as coming:
            yield head.status_code, {name.decode(): value.decode() for name, value in head.headers}, coming


async def fetch(port, path, method="GET", headers=None, body=b"", source="127.0.0.1"):
    async with exchange(port, method, path, headers, body, source) as (status, answered, pieces):
        return Answer(status, answered, b"".join([piece async for piece in pieces]))


def framed(message):
    return struct.pack(">BI", 0, len(message)) + message


class Phone:
    def __init__(self, port, table_id="", codec="proto", source="127.0.0.1"):
        self.port, self.table_id, self.codec, self.source = port, table_id, codec, source
        self.token = secrets.token_hex(16)

    async def call(self, method, request):
        """Raises Refused."""
        headers = {"Content-Type": f"application/{self.codec}", **self._metadata}
        answer = await fetch(self.port, f"{SERVICE}/{method}", "POST", headers, self._encode(request), self.source)
        if answer.status != 200:
            raise Refused(pb.Reason.Value(answer.headers["blondes-reason"]), json.loads(answer.body)["code"])
        return self._decode(getattr(pb, f"{method}Response"), answer.body)

    async def join(self, name, **fields):
        request = pb.JoinRequest(
            **{"table": self.table_id, "name": name, "token": self.token, "sleeps": True, **fields}
        )
        joined = await self.call("Join", request)
        self.table_id, self.id = joined.table_id, joined.viewer_id
        return joined

    async def act(self, action=None, **kind):
        await self.call("Act", pb.ActRequest(action=action or pb.Action(**kind)))

    async def watch(self):
        """Its messages, until the refusal that ends it is raised."""
        headers = {"Content-Type": f"application/connect+{self.codec}", **self._metadata}
        body, waiting = framed(self._encode(pb.WatchRequest())), b""
        async with exchange(self.port, "POST", f"{SERVICE}/Watch", headers, body, self.source) as (status, _, pieces):
            assert status == 200
            async for piece in pieces:
                waiting += piece
                while len(waiting) >= 5 and len(waiting) >= (end := 5 + int.from_bytes(waiting[1:5])):
                    flags, message, waiting = waiting[0], waiting[5:end], waiting[end:]
                    if flags == 2:
                        ending = json.loads(message)
                        raise Refused(pb.Reason.Value(ending["metadata"]["blondes-reason"][0]), ending["error"]["code"])
                    yield self._decode(pb.WatchResponse, message)

    async def snapshot(self):
        async with contextlib.aclosing(self.watch()) as messages:
            return (await anext(messages)).snapshot

    async def play_until(self, condition):
        """Makes her decisions, through any takeover. Returns the first snapshot or update that meets the condition."""
        async with asyncio.timeout(2 * DEADLINE_SECONDS):
            while True:
                try:
                    async with contextlib.aclosing(self.watch()) as messages:
                        async for message in messages:
                            news = message.snapshot if message.HasField("snapshot") else message.update
                            if condition(news):
                                return news
                            if news.HasField("decision"):
                                await self.act(lowest_action(news.decision, news.hand))
                except Refused as refusal:
                    if refusal.reason != pb.REASON_NOT_HOST:
                        raise

    @property
    def _metadata(self):
        return {"blondes-table": self.table_id, "blondes-token": self.token} if self.table_id else {}

    def _encode(self, message):
        return json_format.MessageToJson(message).encode() if self.codec == "json" else message.SerializeToString()

    def _decode(self, kind, encoded):
        return json_format.Parse(encoded, kind()) if self.codec == "json" else kind.FromString(encoded)
