"""The ssh server. A connection gets one terminal with the game in it, and nothing else.

asyncssh refuses whatever a server does not provide: commands, sftp, scp and every kind of forwarding.
"""

import asyncio
import inspect
import logging
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

import asyncssh

from blondes_client.door.limits import Attempts, Crowd
from blondes_client.guests.ssh.remote_terminal import RemoteTerminal
from blondes_client.locale import LANGUAGES, _, language, speaking
from blondes_client.locale.errors import explain
from blondes_node.runtime.tasks import Tasks, poll_until
from blondes_node.wire.addresses import ip_of

# Three full tables and their spectators.
MAX_CONNECTIONS = 24
# Each new connection costs a key exchange and a screen.
MAX_ARRIVALS_A_MINUTE = 240
MAX_ARRIVALS_A_MINUTE_AN_ADDRESS = 40
# Time to read ssh's question about the key and type "yes"; after it, a connection with no terminal is closed.
ARRIVAL_SECONDS = 120
# A silent guest is dropped after about 20 s, when the stand-in would take over anyway.
KEEPALIVE_SECONDS = 5
KEEPALIVES_MISSED = 3
# Hundreds of screens. A guest this far behind has stopped reading, and can come back with her code.
MAX_UNSENT_BYTES = 1024 * 1024
# Many round trips on a LAN, yet short enough not to delay a host who quits.
GOODBYE_SECONDS = 0.5
# After her own game has ended there is no hurry, and her last screen may be slow to arrive.
LINGER_SECONDS = 5

# Newer versions of asyncssh turn people away at random once ten connections are silent, whoever opened those.
_HAS_OWN_LIMIT = "max_startups" in inspect.signature(asyncssh.SSHServerConnectionOptions.prepare).parameters
_NO_OTHER_LIMIT: dict[str, Any] = {"max_startups": None} if _HAS_OWN_LIMIT else {}

# What her ssh client may tell about her terminal.
_VARIABLES = ("LANG", "LC_ALL", "LC_CTYPE", "NO_COLOR", "COLORTERM")

# Runs the game for the guest at that address, with those variables, on the current prompt_toolkit session.
Game = Callable[[str, Mapping[str, str]], Awaitable[None]]

_logger = logging.getLogger(__name__)


class _Server:
    """What the connections share, whichever socket they came by."""

    def __init__(self, game: Game) -> None:
        self.game, self.language = game, language()
        self.crowd = Crowd(MAX_CONNECTIONS)
        self.arrivals = Attempts(MAX_ARRIVALS_A_MINUTE_AN_ADDRESS, MAX_ARRIVALS_A_MINUTE, ConnectionRefusedError)
        self.connections: set[asyncssh.SSHServerConnection] = set()
        self.games = Tasks()
        self.closing = False


@asynccontextmanager
async def serve_ssh(sockets: Sequence[socket.socket], key: asyncssh.SSHKey, game: Game) -> AsyncIterator[None]:
    server = _Server(game)
    listeners: list[asyncssh.SSHAcceptor] = []
    try:
        for listening in sockets:
            listener = await asyncssh.listen(
                sock=listening,
                config=None,
                server_factory=lambda: _GuestConnection(server),
                server_host_keys=[key],
                server_version="blondes",
                gss_host=None,
                x509_trusted_certs=None,
                agent_forwarding=False,
                compression_algs=None,
                line_editor=False,
                encoding="utf-8",
                errors="ignore",
                keepalive_interval=KEEPALIVE_SECONDS,
                keepalive_count_max=KEEPALIVES_MISSED,
                **_NO_OTHER_LIMIT,
            )
            listeners.append(listener)
        yield
    finally:
        server.closing = True
        for listener in listeners:
            listener.close()
        # The games end first, so that each can put its guest's screen back in order.
        server.games.cancel()
        try:
            # OpenSSH drops what it has yet to show if we hang up first.
            await poll_until(lambda: not server.connections, GOODBYE_SECONDS)
        finally:
            for connection in list(server.connections):
                connection.close()


class _GuestConnection(asyncssh.SSHServer):
    def __init__(self, server: _Server) -> None:
        self._server = server
        self._admitted = self._has_session = False

    def connection_made(self, connection: asyncssh.SSHServerConnection) -> None:
        server, self._connection = self._server, connection
        self._visitor = str(ip_of((connection.get_extra_info("peername") or [""])[0]))
        try:
            server.arrivals.spend(self._visitor)
        except ConnectionRefusedError:
            _turn_away(connection)
            return
        self._admitted = server.crowd.admit(self._visitor)
        if not self._admitted:
            # A second handle keeps the socket open, or her ssh may fail on a write before it has read why.
            asyncio.get_running_loop().call_later(GOODBYE_SECONDS, connection.get_extra_info("socket").dup().close)
            _turn_away(connection)
            return
        server.connections.add(connection)
        self._deadline = asyncio.get_running_loop().call_later(ARRIVAL_SECONDS, connection.abort)

    def connection_lost(self, error: Exception | None) -> None:
        if self._admitted:
            self._admitted = False
            self._deadline.cancel()
            self._server.crowd.release(self._visitor)
            self._server.connections.discard(self._connection)

    def begin_auth(self, username: str) -> bool:
        """Nobody needs a password: the user name only chooses the language."""
        return False

    def session_requested(self) -> "_GuestSession | bool":
        if self._has_session or self._server.closing:
            return False
        self._has_session = True
        return _GuestSession(self._server, self._visitor, self._deadline)


def _turn_away(connection: asyncssh.SSHServerConnection) -> None:
    """Once the greeting has gone out. She has not said her language yet, and her ssh prints only ASCII as it is."""
    sentence = "Too many connections: try again in a minute. / Trop de connexions : reviens dans une minute."
    asyncio.get_running_loop().call_soon(connection.disconnect, asyncssh.DISC_TOO_MANY_CONNECTIONS, sentence)


class _GuestSession(asyncssh.SSHServerSession[str]):
    def __init__(self, server: _Server, visitor: str, deadline: asyncio.TimerHandle) -> None:
        self._server, self._visitor, self._deadline = server, visitor, deadline
        self._terminal: RemoteTerminal | None = None
        self._game: asyncio.Task[None] | None = None

    def connection_made(self, channel: asyncssh.SSHServerChannel[str]) -> None:
        self._channel = channel

    def shell_requested(self) -> bool:
        return self._game is None

    def session_started(self) -> None:
        if (kind := self._channel.get_terminal_type()) is not None:
            self._deadline.cancel()
            self._terminal = RemoteTerminal(self._send, kind)
            self._terminal.resize(*self._channel.get_terminal_size()[:2])
        self._game = self._server.games.start(self._play())

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._terminal:
            self._terminal.resize(width, height)

    def data_received(self, data: str, datatype: int | None) -> None:
        if self._terminal:
            self._terminal.type(data)

    def eof_received(self) -> bool:
        """With no keyboard there is no game, but a guest with no terminal is still to be told why."""
        if self._terminal and self._game:
            self._game.cancel()
        return True

    def connection_lost(self, error: Exception | None) -> None:
        if self._game:
            self._game.cancel()

    async def _play(self) -> None:
        sent = self._channel.get_environment()
        variables = {name: sent[name] for name in _VARIABLES if name in sent}
        variables["TERM"] = self._channel.get_terminal_type() or ""
        wishes = (self._channel.get_extra_info("username", "").lower(), variables.get("LANG", "")[:2])
        status = 1
        with speaking(next((code for code in wishes if code in LANGUAGES), self._server.language)):
            try:
                if self._terminal is None:
                    self._send(_("The game needs a terminal: type the ssh line in one, with -t if need be.") + "\r\n")
                    return
                with self._terminal.in_use():
                    await self._server.game(self._visitor, variables)
                status = 0
            except asyncio.CancelledError:
                if self._server.closing:
                    self._send(_("Your friend's computer has stopped sharing the game.") + "\r\n")
                raise
            except Exception as error:
                _logger.exception("An ssh guest's game failed")
                self._send((explain(error) or _("Something went wrong: type the ssh line again.")) + "\r\n")
            finally:
                with suppress(OSError):
                    self._channel.exit(status)
                # A client that stays connected after its game must not keep its place in the crowd.
                if connection := self._channel.get_extra_info("connection"):
                    asyncio.get_running_loop().call_later(LINGER_SECONDS, connection.close)

    def _send(self, text: str) -> None:
        if self._channel.get_write_buffer_size() > MAX_UNSENT_BYTES:
            self._channel.abort()
        else:
            with suppress(OSError):
                self._channel.write(text)
