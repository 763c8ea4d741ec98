"""The door's HTTP server: uvicorn on the node's own loop, with limits on what one address or one request may take."""

import asyncio
import logging
import socket
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from http import HTTPStatus

import h11
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn import Config
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState

from blondes_client.door.limits import Crowd
from blondes_client.locale import LANGUAGES, N_, _, speaking
from blondes_node.runtime.open_files import allow_many_files
from blondes_node.runtime.token_bucket import TokenBucket
from blondes_node.wire.shares import origin_of

# A browser opens up to six, so this is four times what a party of 40 can want.
MAX_CONNECTIONS = 1024
# From one address, counting each new connection too. A phone makes about one a second; a bot at full speed, a hundred.
REQUEST_BURST, REQUESTS_A_SECOND = 1000, 200
# A refusal costs as much as an answer, so only delaying it slows a flood down.
HOLD_SECONDS = 0.25
# A browser's take about 1 kB.
MAX_HEAD_BYTES = 16 * 1024
# Of a request that was refused for its size. Reading on a little lets its sender see why.
MAX_DISCARDED_BYTES = 2**20
# For a connection to bring a whole request.
REQUEST_SECONDS = 20
# For a caller who takes nothing of what is sent to her, as when her phone is locked.
STUCK_SECONDS = 10
# The page of a visitor who is turned away asks again after this.
RETRY_SECONDS = 10
# For the last words of a table that closes.
PARTING_SECONDS = 0.3


class _Hurried(Exception):
    pass


async def serve(site: ASGIApp, sockets: Sequence[socket.socket]) -> None:
    """Until it is cancelled. uvicorn's own main loop is left out, since it takes the signals and never sleeps."""
    allow_many_files()
    # It would log each malformed request.
    logging.getLogger("uvicorn.error").setLevel(logging.ERROR)
    limits, state = _Limits(site), ServerState()
    config = Config(
        limits.answer,
        interface="asgi3",
        http=_Connection,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        timeout_keep_alive=REQUEST_SECONDS,
        h11_max_incomplete_event_size=MAX_HEAD_BYTES,
    )
    loop, servers = asyncio.get_running_loop(), []
    try:
        for each in sockets:
            servers.append(await loop.create_server(partial(_Connection, config, state, limits), sock=each))
        await asyncio.Event().wait()
    finally:
        for server in servers:
            server.close()
        if state.tasks:
            await asyncio.wait(state.tasks, timeout=PARTING_SECONDS)
        for connection in list(state.connections):
            connection.transport.abort()
        if state.tasks:
            await asyncio.wait(state.tasks, timeout=PARTING_SECONDS)


def turned_away(sentence: str) -> Response:
    """In every language, since her request may not have been read."""
    sentences = []
    for code in LANGUAGES:
        with speaking(code):
            sentences.append(_(sentence))
    headers = dict.fromkeys(("Retry-After", "Refresh"), str(RETRY_SECONDS))
    return PlainTextResponse("\n".join([*sentences, ""]), HTTPStatus.TOO_MANY_REQUESTS, headers)


class _Limits:
    def __init__(self, site: ASGIApp) -> None:
        self._site = site
        self._requests = TokenBucket(REQUEST_BURST, REQUESTS_A_SECOND, _Hurried)
        self.connections = Crowd(MAX_CONNECTIONS)
        self.too_many = turned_away(N_("Too much at once: wait a moment and try again."))

    def allows(self, visitor: str) -> bool:
        with suppress(_Hurried):
            self._requests.spend(origin_of(visitor), time.monotonic())
            return True
        return False

    async def answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        head = len(scope["raw_path"]) + len(scope["query_string"]) + sum(len(k) + len(v) for k, v in scope["headers"])
        if not self.allows(scope["client"][0]):
            await asyncio.sleep(HOLD_SECONDS)
            await self.too_many(scope, receive, send)
        elif head > MAX_HEAD_BYTES:
            await Response(status_code=HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE)(scope, receive, send)
        else:
            await self._site(scope, receive, send)


class _Connection(H11Protocol):
    def __init__(self, config: Config, state: ServerState, limits: _Limits) -> None:
        super().__init__(config, state, {})
        self._limits = limits
        self._visitor: str | None = None
        """Set once she is admitted."""
        self._received = 0
        self._timers: dict[str, asyncio.TimerHandle] = {}

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if self.client and self._limits.allows(self.client[0]) and self._limits.connections.admit(self.client[0]):
            self._visitor = self.client[0]
            _tune(transport.get_extra_info("socket"))
            self._expect_a_request()
        else:
            refusal = self._limits.too_many
            head = b"".join(b"%s: %s\r\n" % header for header in refusal.raw_headers)
            transport.write(b"HTTP/1.1 429 Too Many Requests\r\nconnection: close\r\n%s\r\n%s" % (head, refusal.body))
            # Closing on an unread request would reset the connection, and she might not get the answer.
            self._timers["request"] = self.loop.call_later(HOLD_SECONDS, transport.close)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        for timer in self._timers.values():
            timer.cancel()
        if self._visitor:
            self._limits.connections.release(self._visitor)

    def data_received(self, data: bytes) -> None:
        self._received += len(data)
        if not self._visitor:
            self.transport.close()
        elif self._received > MAX_DISCARDED_BYTES:
            self.transport.abort()
        else:
            super().data_received(data)

    def send_400_response(self, msg: str) -> None:
        """uvicorn would answer twice, and log that, if what is malformed comes after a request's head."""
        if self.cycle:
            self.cycle.disconnected = True
        if self.conn.our_state in (h11.IDLE, h11.SEND_RESPONSE):
            super().send_400_response(msg)
        self.transport.close()

    def on_response_complete(self) -> None:
        if not self.transport.is_closing():
            self._expect_a_request()
        super().on_response_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._timers["stuck"] = self.loop.call_later(STUCK_SECONDS, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._timers["stuck"].cancel()

    def _expect_a_request(self) -> None:
        def give_up() -> None:
            if self.conn.their_state in (h11.IDLE, h11.SEND_BODY):
                self.transport.abort()

        if timer := self._timers.get("request"):
            timer.cancel()
        self._received, self._timers["request"] = 0, self.loop.call_later(REQUEST_SECONDS, give_up)


def _tune(link: socket.socket) -> None:
    """Heartbeats would take hours to fill a buffer, so the system is asked to drop a link that acknowledges none."""
    if sys.platform == "linux":
        option, value = socket.TCP_USER_TIMEOUT, int(1000 * STUCK_SECONDS)
    elif sys.platform == "darwin":
        option, value = 0x80, int(STUCK_SECONDS)  # TCP_RXT_CONNDROPTIME
    else:
        option, value = 5, int(STUCK_SECONDS)  # TCP_MAXRT
    with suppress(OSError):
        # asyncio sets this only for a socket that was made with its protocol named.
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        link.setsockopt(socket.IPPROTO_TCP, option, value)
