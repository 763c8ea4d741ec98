"""Shares this process's connections among the addresses that call it.

gRPC neither tells of a new connection nor lets one be closed. But its sockets are among this process's open files, so
they are looked for there when they grow many. Nothing here is in the path of a move.
"""

import asyncio
import contextlib
import os
import socket
import sys
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple, TypeVar

from blondes.v1.table_pb2 import REASON_TOO_MANY
from blondes_node.runtime.open_files import allow_many_files
from blondes_node.wire.addresses import Address, ip_of, peer_host
from blondes_node.wire.refusal import Refused
from blondes_node.wire.shares import in_turns, may_take_another, origin_of

# The other open files are for the journal, mDNS and the node's own calls.
SHARE_OF_FILES = 0.9
# The newest of those past their share stay open, so that a player at a leaky program's address can still sit down.
SPARED = 8
# The next look comes before so many a second could take all the room that is left.
ARRIVALS_A_SECOND = 4000
MIN_PAUSE_SECONDS = 0.02
# About a millisecond's work, after which the tables have their turn.
_FILES_AT_A_TIME = 100

_Key = TypeVar("_Key")


class _Accepted(NamedTuple):
    descriptor: int
    caller: Address


def most_connections() -> int:
    return int(allow_many_files() * SHARE_OF_FILES)


class Connections:
    """A connection is seated while it carries a player's or a spectator's stream. Any other is loose."""

    def __init__(self) -> None:
        self._streams: Counter[Address] = Counter()
        self._seated: Counter[str] = Counter()
        """How many connections, by origin."""

    def check(self, peer: str) -> None:
        """Raises Refused if that connection may not become a seated one."""
        caller = _caller(peer)
        free = most_connections() - len(self._streams)
        if caller not in self._streams and not may_take_another(self._seated[origin_of(caller.host)], free):
            raise Refused(REASON_TOO_MANY, "too many connections from this address")

    @contextlib.contextmanager
    def seated(self, peer: str) -> Iterator[None]:
        """Raises Refused past its address's share."""
        self.check(peer)
        caller = _caller(peer)
        origin = origin_of(caller.host)
        self._seated[origin] += caller not in self._streams
        self._streams[caller] += 1
        try:
            yield
        finally:
            _count_down(self._streams, caller)
            if caller not in self._streams:
                _count_down(self._seated, origin)

    async def keep_room(self, ports: Collection[int]) -> None:
        """For ever, keeps the loose connections to those ports within half the room that the seated ones leave."""
        most = most_connections()
        loose: dict[_Accepted, None] = {}
        while True:
            files, allowed = _open_files(), (most - len(self._streams)) // 2
            found = await self._loose(files, ports) if len(files) - len(self._streams) > allowed else {}
            # The oldest first, so that a keeper's connection outlasts a flood from her own machine.
            loose = {link: None for link in loose if link in found} | found
            surplus = in_turns(loose, lambda link: link.caller.host)[allowed:-SPARED]
            for link in surplus:
                self._hang_up(link, ports)
            room = most - len(files) + len(surplus)
            await asyncio.sleep(max(MIN_PAUSE_SECONDS, room / ARRIVALS_A_SECOND))

    async def _loose(self, files: list[int], ports: Collection[int]) -> dict[_Accepted, None]:
        found: dict[_Accepted, None] = {}
        for count, descriptor in enumerate(files, 1):
            with contextlib.suppress(OSError), _borrowed(descriptor) as end:
                if (caller := _caller_at(end, ports)) and caller not in self._streams:
                    found[_Accepted(descriptor, caller)] = None
            if count % _FILES_AT_A_TIME == 0:
                await asyncio.sleep(0)
        return found

    def _hang_up(self, link: _Accepted, ports: Collection[int]) -> None:
        """gRPC then reads the end of the connection, and closes the file itself."""
        with contextlib.suppress(OSError), _borrowed(link.descriptor) as end:
            # Meanwhile she may have sat down, or her descriptor gone to somebody else.
            if _caller_at(end, ports) == link.caller and link.caller not in self._streams:
                end.shutdown(socket.SHUT_RDWR)


CONNECTIONS = Connections()
"""One for the process, as its limit on open files is."""


def _caller(peer: str) -> Address:
    return Address(peer_host(peer), int(port) if (port := peer.rpartition(":")[2]).isdigit() else 0)


def _caller_at(end: socket.socket, ports: Collection[int]) -> Address | None:
    """None unless it is a connection to one of those ports."""
    if end.type != socket.SOCK_STREAM or end.family not in (socket.AF_INET, socket.AF_INET6):
        return None
    if end.getsockname()[1] not in ports:
        return None
    host, port, *_ = end.getpeername()
    return Address(str(ip_of(host)), port)


@contextlib.contextmanager
def _borrowed(descriptor: int) -> Iterator[socket.socket]:
    """Raises OSError unless it is a socket. It is no copy: closing a copy of the journal's file would unlock that."""
    end = socket.socket(fileno=descriptor)
    try:
        yield end
    finally:
        end.detach()


def _open_files() -> list[int]:
    """Windows has no list of them."""
    if sys.platform == "win32":
        return []
    try:
        return sorted(map(int, os.listdir("/dev/fd")))  # noqa: PTH208  # Paths would cost ten times as much.
    except OSError:  # Listing them takes one more.
        return list(range(allow_many_files()))


def _count_down(counter: Counter[_Key], key: _Key) -> None:
    counter[key] -= 1
    if not counter[key]:
        del counter[key]
