"""Opens a gRPC channel to a node, given its pin and some addresses at which it may be."""

import asyncio
import socket
import ssl
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import cast
from weakref import WeakKeyDictionary

import grpc

from blondes.v1 import keeper_pb2_grpc, table_pb2_grpc
from blondes_node.runtime.tasks import Tasks
from blondes_node.wire.addresses import LOOPBACK, MAX_ADDRESSES, Address, BadAddress, ip_of, own_interfaces
from blondes_node.wire.pin import CERTIFICATE_NAME, pin_of

DIAL_SECONDS = 2.0
# IPv6 and loopback wait this long for the LAN's IPv4, unless that fails sooner. It spares most handshakes, and a host
# tells machines apart by the address they call from, so two copies on one machine should pick the same family.
HEAD_START_SECONDS = 0.1
# Every node also gives its loopback address, where the caller's own node answers. While a keeper is away it is dialled
# several times a second, and that stranger is not met again each time.
REMEMBER_SECONDS = 2.0
# Hints come from several sources at once: mDNS, the last snapshot and the saved seat.
MAX_ATTEMPTS = 4 * MAX_ADDRESSES
# Heartbeats are what notices a silent peer; keepalive only clears dead connections away. It must outlast a Wi-Fi
# stall of 4 s, after which TCP's doubling retries can take until 6.4 s to get through.
KEEPALIVE_MILLISECONDS = 10_000

_KEEPALIVE = [
    ("grpc.keepalive_time_ms", KEEPALIVE_MILLISECONDS),
    ("grpc.keepalive_timeout_ms", KEEPALIVE_MILLISECONDS),
    ("grpc.http2.ping_timeout_ms", KEEPALIVE_MILLISECONDS),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.max_pings_without_data", 0),
]
SERVER_OPTIONS: list[tuple[str, int]] = [
    *_KEEPALIVE,
    # Otherwise two hosts share a port without a word.
    ("grpc.so_reuseport", 0),
    ("grpc.http2.max_ping_strikes", 0),
]
CLIENT_OPTIONS: list[tuple[str, int]] = [
    *_KEEPALIVE,
    # A proxy for the web knows nothing of the LAN.
    ("grpc.enable_http_proxy", 0),
    # A new channel must be a new connection, not a share in one that has silently died.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    # Despite its name, this is how long one attempt to connect may take.
    ("grpc.min_reconnect_backoff_ms", 5_000),
    # Callers retry for themselves, and gRPC's own retries copy every message.
    ("grpc.enable_retries", 0),
]


_Meeting = tuple[Address, bytes] | None


class Unreachable(Exception):
    """The node answered at none of these addresses."""

    def __init__(self, addresses: Iterable[str] = ()) -> None:
        self.addresses = tuple(addresses)
        super().__init__(self.addresses)

    def __str__(self) -> str:
        return f"no answer at {', '.join(self.addresses) or 'any address'}"


class WrongPin(Unreachable):
    """At each of these addresses, somebody else answered."""

    def __str__(self) -> str:
        return f"another certificate than the pinned one at {', '.join(self.addresses)}"


@dataclass(frozen=True, eq=False)
class Connection:
    channel: grpc.aio.Channel
    address: Address
    pin: str
    """The whole pin. Empty only on plaintext."""

    @cached_property
    def tables(self) -> "table_pb2_grpc.TableServiceAsyncStub":
        return cast("table_pb2_grpc.TableServiceAsyncStub", table_pb2_grpc.TableServiceStub(self.channel))

    @cached_property
    def keepers(self) -> "keeper_pb2_grpc.KeeperServiceAsyncStub":
        return cast("keeper_pb2_grpc.KeeperServiceAsyncStub", keeper_pb2_grpc.KeeperServiceStub(self.channel))

    async def close(self) -> None:
        _open.pop(self, None)
        await self.channel.close()


_open: WeakKeyDictionary[Connection, tuple[Address, bytes]] = WeakKeyDictionary()
"""The route and the certificate of each of this process's connections on TLS."""

_met_here: dict[int, tuple[float, bytes]] = {}
"""By port: when a certificate was last met on loopback, and which."""


async def dial(addresses: Iterable[str], pin: str, timeout: float = DIAL_SECONDS) -> Connection:
    """Tries all the addresses at once, and keeps the first whose certificate's pin starts with `pin`.

    An empty `pin` trusts whatever it meets, even a port that speaks no TLS.
    """
    candidates = _candidates(addresses)
    favourites = [
        address
        for place, address in enumerate(candidates)
        if ":" not in address.host and (place == 0 or not address.host.startswith("127."))
    ]
    tasks = Tasks()
    leaders = [tasks.start(_meet(address, pin)) for address in favourites]
    others = [route for address in candidates if address not in favourites for route in _routes(address)]
    attempts = leaders + [tasks.start(_meet_after(leaders, route, pin)) for route in others[:MAX_ATTEMPTS]]
    pending, strangers = set(attempts), 0
    try:
        async with asyncio.timeout(timeout):
            while pending:
                done, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
                for met in (attempt.result() for attempt in attempts if attempt in done):
                    if met is None:
                        continue
                    route, certificate = met
                    if certificate and pin_of(certificate).startswith(pin):
                        return _secure(route, certificate)
                    if not pin and (connection := await _plaintext(route)):
                        return connection
                    strangers += bool(certificate)
    except TimeoutError:
        pass
    finally:
        tasks.cancel()
    # A stranger at one address of several is ordinary: the caller may have that address too.
    raise (WrongPin if 0 < strangers == len(attempts) else Unreachable)(map(str, candidates))


def _candidates(addresses: Iterable[str]) -> list[Address]:
    found: dict[Address, None] = {}
    for text in addresses:
        try:
            found[Address.parse(text)] = None
        except BadAddress:
            continue
        if len(found) == MAX_ATTEMPTS:
            break
    return list(found)


def _routes(address: Address) -> list[Address]:
    """A link-local IPv6 address does not say which of this machine's links it is on, so each is tried."""
    ip = ip_of(address.host)
    if ip is None or ip.version == 4 or not ip.is_link_local or "%" in address.host:
        return [address]
    return [Address(f"{ip}%{link}", address.port) for link in _ipv6_links(int(time.monotonic()))]


@lru_cache(maxsize=1)
def _ipv6_links(_second: int) -> set[int]:
    return {i.number for i in own_interfaces() if i.address.version == 6 and i.address.is_link_local}


@cache
def _unverified_tls() -> ssl.SSLContext:
    # Only for reading the certificate. Nothing is sent until gRPC has connected with it as the only root.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    context.set_alpn_protocols(["h2"])
    return context


async def _meet_after(leaders: list[asyncio.Task[_Meeting]], route: Address, pin: str) -> _Meeting:
    if leaders:
        done, _ = await asyncio.wait(leaders, timeout=HEAD_START_SECONDS)
        if any(met and met[1] and pin_of(met[1]).startswith(pin) for met in (leader.result() for leader in done)):
            return None
        if route.host == LOOPBACK and (met := _met_here.get(route.port)):
            when, certificate = met
            if time.monotonic() - when < REMEMBER_SECONDS and not pin_of(certificate).startswith(pin):
                return route, certificate
    meeting = await _meet(route, pin)
    if meeting and meeting[1] and route.host == LOOPBACK:
        _met_here[route.port] = time.monotonic(), meeting[1]
    return meeting


async def _meet(route: Address, pin: str) -> _Meeting:
    """The IP address that answered and its certificate, which is empty if the port is open but speaks no TLS."""
    loop = asyncio.get_running_loop()
    try:
        ip = ip_of(route.host)
        if ip is None:
            found = await loop.getaddrinfo(route.host, route.port, type=socket.SOCK_STREAM)
            route = Address(str(min(found, key=lambda entry: entry[0] != socket.AF_INET)[4][0]), route.port)
        # On a bare socket, since the event loops differ in what they do with a zone and with a cancelled handshake.
        with socket.socket(socket.AF_INET6 if ":" in route.host else socket.AF_INET) as link:
            link.setblocking(False)
            await loop.sock_connect(link, _socket_address(route))
            try:
                return route, _certificate_in_use(route, pin) or await _certificate(link)
            except (ssl.SSLError, ConnectionError):
                return route, b""
    except (OSError, UnicodeError):
        return None


def _socket_address(route: Address) -> tuple[str, int] | tuple[str, int, int, int]:
    host, _, zone = route.host.partition("%")
    if ":" not in host:
        return host, route.port
    return route.host, route.port, 0, int(zone or 0) if not zone or zone.isdigit() else socket.if_nametoindex(zone)


def _certificate_in_use(route: Address, pin: str) -> bytes | None:
    """A live connection shows who is there. After a hand-over everybody dials everybody, and this halves the work."""
    for connection, (its_route, certificate) in _open.items():
        same = (its_route, connection.pin) == (route, pin)
        if same and connection.channel.get_state() == grpc.ChannelConnectivity.READY:
            return certificate
    return None


async def _certificate(link: socket.socket) -> bytes:
    loop = asyncio.get_running_loop()
    incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
    tls = _unverified_tls().wrap_bio(incoming, outgoing)
    while True:
        try:
            tls.do_handshake()
            return tls.getpeercert(binary_form=True) or b""
        except ssl.SSLWantReadError:
            if outgoing.pending:
                await loop.sock_sendall(link, outgoing.read())
            if not (received := await loop.sock_recv(link, 2**14)):
                return b""
            incoming.write(received)


def _target(route: Address) -> str:
    return f"ipv6:{str(route).replace('%', '%25')}" if ":" in route.host else f"ipv4:{route}"


def _without_zone(route: Address) -> Address:
    return Address(route.host.partition("%")[0], route.port)


def _secure(route: Address, certificate: bytes) -> Connection:
    credentials = grpc.ssl_channel_credentials(ssl.DER_cert_to_PEM_cert(certificate).encode())
    options = [*CLIENT_OPTIONS, ("grpc.ssl_target_name_override", CERTIFICATE_NAME)]
    channel = grpc.aio.secure_channel(_target(route), credentials, options)
    connection = Connection(channel, _without_zone(route), pin_of(certificate))
    _open[connection] = route, certificate
    return connection


async def _plaintext(route: Address) -> Connection | None:
    """None if what listens there is not gRPC."""
    channel = grpc.aio.insecure_channel(_target(route), CLIENT_OPTIONS)
    state = channel.get_state(try_to_connect=True)
    try:
        while state in (grpc.ChannelConnectivity.IDLE, grpc.ChannelConnectivity.CONNECTING):
            await channel.wait_for_state_change(state)
            state = channel.get_state(try_to_connect=True)
    finally:
        if state != grpc.ChannelConnectivity.READY:
            await channel.close()
    return Connection(channel, _without_zone(route), "") if state == grpc.ChannelConnectivity.READY else None
