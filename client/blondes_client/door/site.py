"""What a door answers, and to whom. No part of a request ever names a file."""

import gzip
import hashlib
import re
import socket
from collections.abc import Callable
from http import HTTPStatus
from importlib import resources
from typing import Protocol

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from blondes_client.door import connect
from blondes_client.door.directory import Directory
from blondes_client.locale import LANGUAGES, SOURCE_LANGUAGE
from blondes_node.wire.addresses import ip_of
from blondes_node.wire.refusal import Refused

BUILD_KEY = "blondes-page"
# Images from elsewhere are how a page that has lost its door finds another, with no need for CORS.
CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data: http:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_UNLESS_SET = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": CONTENT_POLICY,
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_ASSETS = {"page.js": "text/javascript", "page.css": "text/css"}
_DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'
_HOST = re.compile(r"(?:\[(?P<bracketed>[^\]]+)\]|(?P<plain>[^:\[\]]+))(?::[0-9]{1,5})?")


class Annex(Protocol):
    """What a door serves besides the page, to friends who have a laptop."""

    router: Router

    def notice(self, request: Request) -> str:
        """The same in HTML, for a browser that cannot run the page."""


def make_site(directory: Directory, annex: Callable[[], Annex | None]) -> ASGIApp:
    """It reads and compresses the page, so call it off the loop."""
    page = _Page(annex)

    async def serves(request: Request) -> Response:
        try:
            await directory.route(request.path_params["table"])
        except Refused:
            return Response(status_code=HTTPStatus.NOT_FOUND)
        return Response(_DOT, media_type="image/svg+xml")

    async def elsewhere(scope: Scope, receive: Receive, send: Send) -> None:
        await (found.router if (found := annex()) else router.not_found)(scope, receive, send)

    routes = [
        Route(connect.PATH, connect.ConnectService(directory, {BUILD_KEY: page.build}), methods=["POST"]),
        Route("/", page.index),
        Route("/tv", page.index),
        Route("/static/{build}/{name}", page.asset),
        Route("/serves/{table}.svg", serves),
    ]
    router = Router(routes, default=elsewhere)
    return _guarded(router)


def language_of(request: Request) -> str:
    """Browsers list their languages best first."""
    accepted = re.findall(r"(?:^|,)\s*([a-z]+)", request.headers.get("Accept-Language", "").lower())
    return next((code for code in (request.query_params.get("lang"), *accepted) if code in LANGUAGES), SOURCE_LANGUAGE)


class _Page:
    def __init__(self, annex: Callable[[], Annex | None]) -> None:
        self._annex = annex
        folder = resources.files(__package__) / "static"
        self._files = {name: (folder / name).read_bytes() for name in ("index.html", *_ASSETS)}
        self._gzipped = {name: gzip.compress(self._files[name]) for name in _ASSETS}
        self.build = hashlib.sha256(b"".join(self._files.values())).hexdigest()[:12]

    async def index(self, request: Request) -> Response:
        laptop = f'<noscript id="laptop">{annex.notice(request)}</noscript>' if (annex := self._annex()) else ""
        parts = {"build": self.build, "lang": language_of(request), "laptop": laptop}
        return HTMLResponse(re.sub(r"{{(\w+)}}", lambda slot: parts[slot[1]], self._files["index.html"].decode()))

    async def asset(self, request: Request) -> Response:
        if (name := request.path_params["name"]) not in _ASSETS:
            return Response(status_code=HTTPStatus.NOT_FOUND)
        headers = {"Vary": "Accept-Encoding"}
        if request.path_params["build"] == self.build:
            headers["Cache-Control"] = "max-age=31536000, immutable"
        if "gzip" not in request.headers.get("Accept-Encoding", ""):
            return Response(self._files[name], headers=headers, media_type=_ASSETS[name])
        return Response(self._gzipped[name], headers=headers | {"Content-Encoding": "gzip"}, media_type=_ASSETS[name])


def _guarded(app: ASGIApp) -> ASGIApp:
    """Any site that a guest has open may call the door, under its own name if it points that name here."""
    machine = socket.gethostname().lower()
    names = {"localhost", machine, machine.partition(".")[0], f"{machine.partition('.')[0]}.local"}

    def is_ours(headers: Headers) -> bool:
        host = headers.get("Host", "").lower()
        if not (parts := _HOST.fullmatch(host)) or headers.get("Origin", f"http://{host}") != f"http://{host}":
            return False
        name = parts["bracketed"] or parts["plain"]
        return ip_of(name) is not None or name in names

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _UNLESS_SET.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = PlainTextResponse("Open this door by its IP address.\n", HTTPStatus.FORBIDDEN)
        await (app if is_ours(Headers(scope=scope)) else refusal)(scope, receive, send_with_headers)

    return guard
