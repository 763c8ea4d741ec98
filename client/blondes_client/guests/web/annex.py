"""The laptop page and the kit's downloads, as a door serves them."""

import asyncio
import hashlib
from http import HTTPStatus
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Route, Router
from starlette.types import Receive, Scope, Send

from blondes_client.door.limits import Crowd
from blondes_client.door.server import turned_away
from blondes_client.door.site import language_of
from blondes_client.guests.invitation import Invitation
from blondes_client.guests.web import page
from blondes_client.kit.contents import Kit
from blondes_client.locale import N_
from blondes_node.wire.addresses import ip_of

# More would only slow each of them, and the phones.
MAX_DOWNLOADS = 32


class LaptopAnnex:
    """`folder` is where a download is packed, the first time that it is asked for."""

    def __init__(self, invitation: Invitation, folder: Path) -> None:
        self._invitation = invitation
        kit, crowd = invitation.kit, Crowd(MAX_DOWNLOADS)
        downloads = [
            Route(page.download_path(family), _Download(kit, family, folder / family, crowd), methods=["GET"])
            for family in (kit.families if kit else ())
            if kit
        ]
        self.router = Router([Route(page.PATH, self._page), *downloads])

    def notice(self, request: Request) -> str:
        return page.render_offers(self._invitation, *_visitor(request))

    async def _page(self, request: Request) -> Response:
        html = page.render_page(self._invitation, *_visitor(request))
        return HTMLResponse(html, headers={"Content-Security-Policy": page.CONTENT_POLICY})


def _visitor(request: Request) -> tuple[str, str, str]:
    """The address that she has just reached, which is one that works for her; her language; and her system."""
    family = page.family_of(request.query_params.get("system", ""), request.headers.get("User-Agent", ""))
    return str(ip_of(request.scope["server"][0])), language_of(request), family


class _Download:
    def __init__(self, kit: Kit, family: str, path: Path, crowd: Crowd) -> None:
        self._kit, self._family, self._path, self._crowd = kit, family, path, crowd
        self._packing, self._tag = asyncio.Lock(), ""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._crowd.admit(visitor := scope["client"][0]):
            return await turned_away(N_("Too many downloads at once: try again in a moment."))(scope, receive, send)
        try:
            await (await self._response())(scope, receive, send)
        finally:
            self._crowd.release(visitor)

    async def _response(self) -> Response:
        async with self._packing:
            try:
                self._tag = self._tag or await asyncio.to_thread(self._pack)
            except OSError:
                return Response(status_code=HTTPStatus.INSUFFICIENT_STORAGE)
        # Tagged by its contents, so that a download resumes even after the game was started again.
        headers = {"ETag": f'"{self._tag}"', "Cache-Control": "no-cache"}
        return FileResponse(self._path, headers=headers, media_type="application/octet-stream", filename=page.DOWNLOAD)

    def _pack(self) -> str:
        with self._path.open("w+b") as file:
            self._kit.write_download(self._family, file)
            file.seek(0)
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
