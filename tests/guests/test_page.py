import asyncio
import html
import io
import os
import re
import socket
import threading
import zipfile

import pytest

from blondes_client.door.door import Door
from blondes_client.guests.sharing import sharing
from blondes_client.guests.web import annex
from blondes_client.kit.contents import Kit
from blondes_client.kit.targets import Target
from blondes_client.locale.failure import Failure
from tests.support.connect import fetch
from tests.support.kits import small_kit
from tests.support.needs import need
from tests.support.tables import DEADLINE_SECONDS

WINDOWS = "Mozilla/5.0 (Windows NT 10.0; Win64; x64)"
MAC = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)"


@pytest.fixture
def shared(tmp_path, finder):
    targets = [Target(system, "3.12") for system in ("windows", "macos", "macos-intel")]
    kit = Kit.open(small_kit(tmp_path / "kit", targets))
    return sharing(Door(finder), kit=kit, http_port=0, ssh_port=0)


async def get(offer, path, method="GET", source="127.0.0.1", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return await fetch(offer.door.port, path, method, headers, source=source)


async def page(offer, path="/laptop", **headers):
    return html.unescape((await get(offer, path, **headers)).body.decode())


async def test_the_page_gives_the_ssh_line_one_download_and_one_command_for_the_visitor(shared):
    async with shared as offer:
        french = await page(offer, User_Agent=WINDOWS, Accept_Language="de-DE,fr;q=0.9,en;q=0.8")
        english = await page(offer, "/laptop?lang=en&system=macos", User_Agent=WINDOWS, Accept_Language="fr")
        linux = await page(offer, "/laptop?lang=<script>&system=<script>")

    assert all(text in french for text in (offer.ssh_line("fr"), "Télécharger pour Windows", "py Downloads\\"))
    assert all(text in english for text in (offer.ssh_line("en"), "Download for macOS", "python3 Downloads/"))
    assert re.findall(r"/\w+/blondes.pyz", french + english) == ["/windows/blondes.pyz", "/macos/blondes.pyz"]
    assert "no kit for Linux" in linux
    assert "<script>" not in linux


async def test_one_download_serves_both_kinds_of_mac(shared):
    async with shared as offer:
        status, _, body = await get(offer, "/macos/blondes.pyz")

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
        assert {(await get(offer, path)).status for path in [*paths, f"/{(home / 'ssh_host_key').as_posix()}"]} == {404}
        assert (await get(offer, "/macos/blondes.pyz", "PUT")).status == 405


async def test_a_browser_that_cannot_run_the_page_is_shown_the_same_offers(shared):
    async with shared as offer:
        front = await page(offer, "/?lang=fr&system=windows")

    assert offer.ssh_line("fr") in front and "/windows/blondes.pyz" in front


async def test_a_download_resumes_even_after_the_game_was_started_again_and_leaves_no_copy(
    tmp_path, finder, monkeypatch
):
    kit, path = Kit.open(small_kit(tmp_path / "kit", [Target("windows", "3.12")])), "/windows/blondes.pyz"
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    async with sharing(Door(finder), kit=kit, http_port=0, ssh_port=0) as offer:
        whole = await get(offer, path)

    async with sharing(Door(finder), kit=kit, http_port=0, ssh_port=0) as offer:
        rest = await get(offer, path, Range="bytes=100-", If_Range=whole.headers["etag"])
        changed = await get(offer, path, Range="bytes=100-", If_Range='"another kit"')

    assert (rest.status, rest.body) == (206, whole.body[100:])
    assert (changed.status, changed.body) == (200, whole.body)
    assert not list(temporary.iterdir())


async def test_one_address_has_only_its_share_of_downloads_and_is_told_so_while_another_is_served(shared, monkeypatch):
    need(linux=True)
    packed, pack = threading.Event(), annex._Download._pack
    monkeypatch.setattr(annex._Download, "_pack", lambda download: packed.wait(DEADLINE_SECONDS) and pack(download))
    share, path = annex.MAX_DOWNLOADS * 3 // 4, "/macos/blondes.pyz"

    async with shared as offer:
        downloads = [asyncio.create_task(get(offer, path)) for _ in range(share + 1)]
        refusal = await next(asyncio.as_completed(downloads))
        assert (await get(offer, "/windows/blondes.pyz")).status == 429
        downloads.append(asyncio.create_task(get(offer, path, source="127.0.0.2")))
        packed.set()
        statuses = [each.status for each in await asyncio.gather(*downloads)]
        assert (await get(offer, path)).status == 200

    assert "Too many downloads" in refusal.body.decode() and "téléchargements" in refusal.body.decode()
    assert statuses.count(200) == share + 1 and statuses[-1] == 200


async def test_sharing_needs_no_kit_and_gives_its_ports_back(finder):
    async with sharing(Door(finder), http_port=0) as offer:
        assert offer.ssh_line("en") in await page(offer)
        assert offer.lines()[0] == offer.ssh_line("en")
        assert not any("/laptop" in line for line in offer.lines())
        port = offer.door.port

    async with sharing(Door(finder), http_port=port) as again:
        assert (again.ssh_port, again.door.port) == (offer.ssh_port, port)


async def test_a_port_that_was_asked_for_and_is_taken_is_an_error(finder):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(Failure, match="choose another"):
        async with sharing(Door(finder), http_port=taken.getsockname()[1]):
            pass


async def test_a_french_browser_on_a_mac_is_shown_the_french_page_for_a_mac(shared, tmp_path, processes):
    need("chromium")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
    flags += " --disable-component-update --no-proxy-server --accept-lang=fr-FR --dump-dom"
    flags += " --no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    async with shared as offer:
        profile, agent = f"--user-data-dir={tmp_path / 'profile'}", f"--user-agent={MAC}"
        browser = processes.spawn(
            "chromium", *flags.split(), only_loopback, profile, agent, offer.door.link(page="laptop")
        )
        assert await asyncio.to_thread(browser.wait) == 0

    assert f'<pre id="ssh">{offer.ssh_line("fr")}</pre>' in browser.stdout
    assert '<a download="" href="/macos/blondes.pyz">Télécharger pour macOS (1 Mo)</a>' in browser.stdout
