"""What the ssh server lets in and keeps out. The game behind it is a one-line prompt."""

import asyncio
import socket
import subprocess
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from types import SimpleNamespace

import asyncssh
import pytest
from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app_session

from blondes_client.door import limits
from blondes_client.door.door import Door
from blondes_client.door.listening import port_of
from blondes_client.guests.sharing import sharing
from blondes_client.guests.ssh import server
from blondes_client.guests.ssh.host_key import load_host_key
from blondes_client.locale import language
from tests.support.needs import need
from tests.support.openssh import ssh_options


async def parrot(visitor, variables):
    output = get_app_session().output
    while True:
        line = await PromptSession().prompt_async("ready>", handle_sigint=False, set_exception_handler=False)
        output.write(f"heard {len(line)} in {language()} on {tuple(output.get_size())} with {sorted(variables)}\n")
        output.flush()


@asynccontextmanager
async def door(game=parrot):
    with socket.create_server(("127.0.0.1", 0)) as listening:
        async with server.serve_ssh([listening], load_host_key(), game):
            yield port_of([listening])


def connect(port, user="en"):
    return asyncssh.connect(
        "127.0.0.1", port, username=user, known_hosts=None, config=None, client_keys=None, agent_path=None
    )


async def seated(connection, **options):
    process = await connection.create_process(term_type="xterm", **options)
    await process.stdout.readuntil("ready>")
    return process


async def say(process, text):
    process.stdin.write(text + "\r")
    await process.stdout.readuntil("heard ")
    return (await process.stdout.readline()).strip()


async def openssh(*command):
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 60}
    return await asyncio.to_thread(subprocess.run, list(map(str, command)), **options)


async def test_each_guest_has_her_own_language_and_a_window_of_bounded_size():
    async with door() as port, connect(port, "FR") as french, connect(port, "marie") as other:
        first = await seated(french, term_size=(100, 30), env={"NO_COLOR": "1", "BLONDES_HOME": "/"})
        second = await seated(other, term_size=(60000, 60000))
        first.change_terminal_size(90, 25)

        assert await say(first, "été") == "3 in fr on (25, 90) with ['NO_COLOR', 'TERM']"
        assert await say(second, "") == "0 in en on (100, 300) with ['TERM']"


async def test_commands_sftp_and_forwarding_are_refused(tmp_path):
    need("ssh", "sftp", "scp")
    options, proof = ssh_options(tmp_path), tmp_path / "proof"
    with socket.create_server(("127.0.0.1", 0)) as service:
        service.setblocking(False)
        async with door() as port:
            options += ["-o", f"Port={port}", "-o", "ExitOnForwardFailure=yes"]
            refusals = {
                "exec request failed": ("ssh", "en@127.0.0.1", f"touch {proof}"),
                "subsystem request failed": ("sftp", "en@127.0.0.1"),
                "exec request failed on": ("scp", "-O", __file__, f"en@127.0.0.1:{proof}"),
                "stdio forwarding failed": ("ssh", "-W", f"127.0.0.1:{port_of([service])}", "en@127.0.0.1"),
                "remote port forwarding failed": ("ssh", "-NR", "127.0.0.1:0:127.0.0.1:1", "en@127.0.0.1"),
                "forwarding failed for listen path": ("ssh", "-NR", f"{proof}:127.0.0.1:1", "en@127.0.0.1"),
            }
            for complaint, (program, *arguments) in refusals.items():
                done = await openssh(program, *options, *arguments)
                assert (done.returncode != 0, complaint in done.stderr) == (True, True), done
        with pytest.raises(BlockingIOError):
            service.accept()
    assert not proof.exists()


async def test_the_key_of_an_earlier_party_at_the_same_address_does_not_lock_a_guest_out(finder, tmp_path, monkeypatch):
    need("ssh")
    port = 0
    for party in ("earlier", "tonight"):
        monkeypatch.setenv("BLONDES_HOME", str(tmp_path / party))
        async with sharing(Door(finder), ssh_port=port, http_port=0) as offer:
            port, (program, *line) = offer.ssh_port, offer.ssh_line("fr").split()
            shown = await openssh(program, *ssh_options(tmp_path), *line)
            bare = await openssh(program, *ssh_options(tmp_path), "-p", port, "fr@127.0.0.1")
        assert "Le jeu a besoin d’un terminal" in shown.stdout, shown
    assert "IDENTIFICATION HAS CHANGED" in bare.stderr  # The trap was really there.


async def test_one_address_holds_only_so_many_connections_and_one_terminal_on_each():
    async with door() as port, AsyncExitStack() as stack:
        held = [await stack.enter_async_context(connect(port)) for _ in range(server.MAX_CONNECTIONS * 3 // 4)]
        with pytest.raises(asyncssh.DisconnectError, match="Too many connections"):
            await connect(port)

        await seated(held[0])
        with pytest.raises(asyncssh.ChannelOpenError):
            await seated(held[0])


async def test_silent_connections_from_one_address_keep_nobody_else_out_and_its_own_ssh_is_told_why(tmp_path):
    need("ssh", linux=True)
    async with door() as port, AsyncExitStack() as stack:
        for host in ["127.0.0.1"] * 18 + ["127.0.0.2"] * 5:
            reader, writer = await asyncio.open_connection("127.0.0.1", port, local_addr=(host, 0))
            stack.callback(writer.close)
            assert (await reader.readline()).startswith(b"SSH-2.0-blondes")

        turned_away = await openssh("ssh", *ssh_options(tmp_path), "-p", port, "fr@127.0.0.1")

    assert "Trop de connexions" in turned_away.stderr


async def test_a_connection_that_opens_no_terminal_is_closed_and_frees_its_place(monkeypatch):
    monkeypatch.setattr(server, "ARRIVAL_SECONDS", 0.01)
    async with door() as port:
        for _ in range(server.MAX_CONNECTIONS + 1):
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            assert (await reader.read()).startswith(b"SSH-2.0-blondes")
            writer.close()


async def test_a_huge_paste_is_cut_and_holds_up_nobody():
    async with door() as port, connect(port) as careless, connect(port) as other:
        flooded, quiet = await seated(careless), await seated(other)
        flooded.stdin.write("\x1b[200~" + "x" * 300_000 + "\x1b[201~")
        await flooded.stdin.drain()

        assert (await say(quiet, "hello")).startswith("5 ")
        answer = asyncio.ensure_future(say(flooded, ""))
        while not (await asyncio.wait([answer], timeout=0.2))[0]:
            flooded.stdin.write("\r")
        assert int(answer.result().split()[0]) < 10_000


async def test_a_guest_who_stops_reading_is_dropped():
    dropped = asyncio.Event()

    async def chatterbox(visitor, variables):
        try:
            for _ in range(400):
                get_app_session().output.write_raw("x" * 50_000)
                get_app_session().output.flush()
                await asyncio.sleep(0)
            await asyncio.Future()
        finally:
            dropped.set()

    async with door(chatterbox) as port, connect(port) as connection:
        await connection.create_process(term_type="xterm", window=1000)
        await asyncio.wait_for(dropped.wait(), 60)


async def test_guests_are_told_when_the_sharing_stops():
    async with AsyncExitStack() as guests:
        async with door() as port:
            process = await seated(await guests.enter_async_context(connect(port)))

        assert "has stopped sharing the game" in await process.stdout.read()


def test_attempts_are_limited_for_each_address_and_for_all_until_a_minute_has_passed(monkeypatch):
    now = 0
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: now))
    attempts = limits.Attempts(2, 3, PermissionError)

    def allowed(visitor):
        with suppress(PermissionError):
            attempts.spend(visitor)
            return True
        return False

    assert [allowed(each) for each in ("fd00::1", "fd00::2", "fd00::3", "b", "c")] == [True, True, False, True, False]
    now = 61
    assert allowed("fd00::1")
