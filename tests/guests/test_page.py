import asyncio
import html
import http.client
import io
import os
import re
import socket
import zipfile
from contextlib import ExitStack

import pytest

from blondes_client.guests.sharing import sharing
from blondes_client.guests.web import server
from blondes_client.kit.contents import Kit
from blondes_client.kit.targets import Target
from blondes_client.locale.failure import Failure
from tests.support.kits import small_kit
from tests.support.needs import need
from tests.support.processes import wait_until

WINDOWS = "Mozilla/5.0 (Windows NT 10.0; Win64; x64)"
MAC = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)"


@pytest.fixture
def shared(tmp_path, finder):
    targets = [Target(system, "3.12") for system in ("windows", "macos", "macos-intel")]
    kit = Kit.open(small_kit(tmp_path / "kit", targets))
    return sharing(finder, kit=kit, http_port=0, ssh_port=0)


def get(offer, path, method="GET", source="127.0.0.1", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", offer.http_port, timeout=30, source_address=(source, 0))
    try:
        connection.request(method, path, headers={name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


def page(offer, path="/", **headers):
    return html.unescape(get(offer, path, **headers)[1].decode())


async def test_the_page_gives_the_ssh_line_one_download_and_one_command_for_the_visitor(shared):
    async with shared as offer:
        french = page(offer, User_Agent=WINDOWS, Accept_Language="de-DE,fr;q=0.9,en;q=0.8")
        english = page(offer, "/?lang=en&system=macos", User_Agent=WINDOWS, Accept_Language="fr")
        linux = page(offer, "/?lang=<script>&system=<script>")

    assert all(text in french for text in (offer.ssh_line("fr"), "Télécharger pour Windows", "py Downloads\\"))
    assert all(text in english for text in (offer.ssh_line("en"), "Download for macOS", "python3 Downloads/"))
    assert re.findall(r"/\w+/blondes.pyz", french + english) == ["/windows/blondes.pyz", "/macos/blondes.pyz"]
    assert "no kit for Linux" in linux
    assert "<script>" not in linux


async def test_one_download_serves_both_kinds_of_mac(shared):
    async with shared as offer:
        status, body = get(offer, "/macos/blondes.pyz")

    with zipfile.ZipFile(io.BytesIO(body)) as download:
        assert (status, download.testzip()) == (200, None)
        assert [name.split("-")[:2] for name in download.namelist()] == [
            *(["__main__.py"], ["kit.json"]),
            *(["wheels/les_blondes", "1"], ["wheels/native", "1"], ["wheels/native", "2"]),
        ]


async def test_nothing_but_the_page_and_the_downloads_is_served(shared, tmp_path, home):
    (tmp_path / "kit" / "diary.txt").write_text("private")
    paths = ["/diary.txt", "/wheels/", "/../kit/diary.txt", "/macos/..%2fdiary.txt", "/linux/blondes.pyz"]
    async with shared as offer:
        assert {get(offer, path)[0] for path in [*paths, f"/{(home / 'ssh_host_key').as_posix()}"]} == {404}
        assert get(offer, "/diary.txt", "PUT")[0] == 501


async def test_one_address_holds_only_its_share_of_connections_and_is_told_so_while_another_is_served(shared):
    need(linux=True)

    def served():
        try:
            return get(offer, "/")[0] == 200
        except ConnectionError:
            return False

    async with shared as offer:
        with ExitStack() as idle:
            for _ in range(server.MAX_CONNECTIONS * 3 // 4):
                idle.enter_context(socket.create_connection(("127.0.0.1", offer.http_port)))
            status, body = get(offer, "/macos/blondes.pyz")
            assert status == 429 and "Too many downloads" in body.decode() and "téléchargements" in body.decode()
            assert get(offer, "/macos/blondes.pyz", source="127.0.0.2")[0] == 200
        wait_until(served)


async def test_sharing_needs_no_kit_and_gives_its_ports_back(finder):
    async with sharing(finder, http_port=0) as offer:
        assert offer.ssh_line("en") in page(offer)
        assert offer.lines()[0] == offer.ssh_line("en")
        assert not any("http" in line for line in offer.lines())

    async with sharing(finder, http_port=offer.http_port) as again:
        assert again.lines() == offer.lines()


async def test_a_port_that_was_asked_for_and_is_taken_is_an_error(finder):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(Failure, match="choose another"):
        async with sharing(finder, http_port=taken.getsockname()[1]):
            pass


async def test_a_french_browser_on_a_mac_is_shown_the_french_page_for_a_mac(shared, tmp_path, processes):
    need("chromium")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
    flags += " --disable-component-update --no-proxy-server --accept-lang=fr-FR --dump-dom"
    flags += " --no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    async with shared as offer:
        profile, agent = f"--user-data-dir={tmp_path / 'profile'}", f"--user-agent={MAC}"
        browser = processes.spawn("chromium", *flags.split(), only_loopback, profile, agent, offer.page_address())
        assert await asyncio.to_thread(browser.wait) == 0

    assert f'<pre id="ssh">{offer.ssh_line("fr")}</pre>' in browser.stdout
    assert '<a download="" href="/macos/blondes.pyz">Télécharger pour macOS (1 Mo)</a>' in browser.stdout
