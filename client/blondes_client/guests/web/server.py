"""The web server: one page and the kit's downloads. No part of a request ever names a file."""

import asyncio
import io
import logging
import selectors
import socket
import threading
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import IO, cast
from urllib.parse import parse_qs

from blondes_client.guests.invitation import Invitation
from blondes_client.guests.limits import Crowd
from blondes_client.guests.web.page import CONTENT_POLICY, DOWNLOAD, download_path, family_of, language_of, render_page
from blondes_client.locale import LANGUAGES, _, speaking
from blondes_node.wire.addresses import ip_of

# A browser opens up to six connections, and each download holds one wheel in memory.
MAX_CONNECTIONS = 32
# The page of a visitor who is turned away asks again after this.
RETRY_SECONDS = 10
# For a visitor who neither sends nor takes anything.
SILENCE_SECONDS = 20
# Small enough that the slowest Wi-Fi takes one piece well within the silence allowed.
PIECE_BYTES = 64 * 1024
# How long stopping may wait for the thread that accepts connections.
POLL_SECONDS = 0.1

_logger = logging.getLogger(__name__)


@asynccontextmanager
async def serve_web(sockets: Sequence[socket.socket], offer: Invitation) -> AsyncIterator[None]:
    """In threads, so that a roomful of downloads does not hold up the table."""
    site = _Site(offer)
    accepting = threading.Thread(target=site.accept, args=[sockets], daemon=True)
    accepting.start()
    try:
        yield
    finally:
        site.stopping.set()
        await asyncio.to_thread(accepting.join)


class _Site:
    def __init__(self, offer: Invitation) -> None:
        self.offer = offer
        self.stopping = threading.Event()
        self.downloads = {download_path(family): family for family in (offer.kit.families if offer.kit else ())}
        self._crowd = Crowd(MAX_CONNECTIONS)

    def accept(self, sockets: Sequence[socket.socket]) -> None:
        with selectors.DefaultSelector() as selector:
            for listening in sockets:
                listening.setblocking(False)
                selector.register(listening, selectors.EVENT_READ, listening)
            while not self.stopping.is_set():
                for ready, _events in selector.select(POLL_SECONDS):
                    with suppress(OSError):
                        connection, (visitor, *_rest) = ready.data.accept()
                        if self._crowd.admit(visitor):
                            threading.Thread(target=self._answer, args=[connection, visitor], daemon=True).start()
                        else:
                            _turn_away(connection)

    def _answer(self, connection: socket.socket, visitor: str) -> None:
        try:
            with connection, suppress(ConnectionError, TimeoutError):
                _Request(connection, visitor, self)
        except Exception:
            _logger.exception("A web request failed")
        finally:
            self._crowd.release(visitor)


def _turn_away(connection: socket.socket) -> None:
    """Without waiting for her request, and so in every language."""
    sentences = []
    for code in LANGUAGES:
        with speaking(code):
            sentences.append(_("Too many downloads at once: try again in a moment."))
    body = "\n".join([*sentences, ""]).encode()
    head = (
        f"HTTP/1.0 429 Too Many Requests\r\nRetry-After: {RETRY_SECONDS}\r\nRefresh: {RETRY_SECONDS}\r\n"
        f"Content-Type: text/plain; charset=utf-8\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    with connection:
        connection.setblocking(False)
        connection.send(head.encode() + body)
        # Closing on an unread request would reset the connection, and she might not get the answer.
        connection.recv(PIECE_BYTES)


class _Request(BaseHTTPRequestHandler):
    timeout = SILENCE_SECONDS

    def __init__(self, connection: socket.socket, visitor: str, site: _Site) -> None:
        self._site = site
        super().__init__(connection, (visitor, 0), None)  # type: ignore[arg-type]

    def do_GET(self) -> None:
        path, _mark, query = self.path.partition("?")
        kit = self._site.offer.kit
        if path == "/":
            self._send_page({name: values[-1] for name, values in parse_qs(query).items()})
        elif kit and (family := self._site.downloads.get(path)):
            # Packed twice, first only to be measured, so that no copy of it is left on the disk.
            measure = _Stream(None, self._site.stopping)
            kit.write_download(family, cast(IO[bytes], measure))
            attachment = {"Content-Disposition": f'attachment; filename="{DOWNLOAD}"'}
            if self._begin("application/octet-stream", measure.length, attachment):
                kit.write_download(family, cast(IO[bytes], _Stream(self.connection, self._site.stopping)))
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    do_HEAD = do_GET

    def _send_page(self, choices: dict[str, str]) -> None:
        page = render_page(
            self._site.offer,
            # The address that she has just reached is one that works for her.
            host=str(ip_of(self.connection.getsockname()[0])),
            code=language_of(choices.get("lang", ""), self.headers.get("Accept-Language", "")),
            family=family_of(choices.get("system", ""), self.headers.get("User-Agent", "")),
        ).encode()
        if self._begin("text/html; charset=utf-8", len(page), {"Content-Security-Policy": CONTENT_POLICY}):
            self.wfile.write(page)

    def _begin(self, kind: str, length: int, headers: dict[str, str]) -> bool:
        """Whether a body is to follow."""
        self.send_response(HTTPStatus.OK)
        always = {"Content-Type": kind, "Content-Length": str(length), "Cache-Control": "no-store"}
        for name, value in (always | headers).items():
            self.send_header(name, value)
        self.end_headers()
        return self.command == "GET"

    def version_string(self) -> str:
        return "blondes"

    def log_message(self, format: str, *args: object) -> None:
        _logger.debug("%s: %r", self.client_address[0], args)


class _Stream(io.RawIOBase):
    """Counts what is written, and sends it on if there is a connection."""

    def __init__(self, connection: socket.socket | None, stopping: threading.Event) -> None:
        self.length = 0
        self._connection, self._stopping = connection, stopping

    def write(self, data: bytes) -> int:  # type: ignore[override]
        for start in range(0, len(data), PIECE_BYTES):
            if self._stopping.is_set():
                raise ConnectionAbortedError
            if self._connection:
                self._connection.sendall(data[start : start + PIECE_BYTES])
        self.length += len(data)
        return len(data)
