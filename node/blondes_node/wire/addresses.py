"""Network addresses: those that people type, those of callers, and this machine's own."""

import re
import socket
import struct
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv4Interface, IPv6Address, IPv6Interface, ip_address, ip_interface, ip_network
from typing import NamedTuple
from urllib.parse import unquote

import ifaddr

# Unassigned, and below the range from which any of the three systems picks its outgoing ports.
DEFAULT_PORT = 25663
# A laptop with Wi-Fi, a cable, a VPN and containers has about ten; more only slows whoever tries them all.
MAX_ADDRESSES = 16
# The longest host name, with a port and whatever a paste adds round it.
MAX_PASTED_CHARACTERS = 400
# Of one door. A page that has lost its own asks them all at once.
MAX_ORIGINS = 3
LOOPBACK = "127.0.0.1"

_WRAPPING = "<>(){}\"'`«»“”‘’.,;!?/*"
_URL = re.compile(r"[a-z][a-z0-9+.-]*://+([^/?#]*)", re.IGNORECASE)
_LABEL = re.compile(r"(?:blondes|dns|ipv[46]|invit(?:e|ation)|add?resse?):/*(?=.*[-.:\[]|\w{6})", re.IGNORECASE)
_PORT_AFTER_A_SPACE = re.compile(r"(?P<host>.*[^\s:.])(?<!port)\s+(?:port\s*)?(?P<port>[0-9]{1,5})\W*", re.IGNORECASE)
_HOST_NAME = re.compile(r"(?:[a-z0-9_][a-z0-9_-]{0,62}\.)*[a-z][a-z0-9_-]{0,62}")
_ZONE = re.compile(r"[\w.-]{1,32}", re.ASCII)
_HOST_AND_PORT = re.compile(r"(?:\[(?P<bracketed>[^\]]+)\]|(?P<plain>[^:\[\]]+))(?::(?P<port>[0-9]{1,5}))?")

# How the three systems name the adapters of containers, virtual machines and VPNs.
_VIRTUAL_NAME = re.compile(
    r"^(docker|br-|virbr|lx[cd]br|incusbr|podman|cni|flannel|cali|tun|tap|utun|wg|zt|ppp|ipsec|gpd|ham|vmnet|vboxnet"
    r"|bridge\d|awdl|llw|anpi)|vpn|virtual|vmware|hyper-v|vethernet|wireguard|wintun|tailscale|zerotier|nordlynx",
    re.IGNORECASE,
)
_PHYSICAL_NAME = re.compile(r"^(en|eth|wl)|wi-?fi|wireless|ethernet", re.IGNORECASE)
# The defaults of Tailscale, Docker and VirtualBox.
_VIRTUAL_NETWORKS = tuple(map(ip_network, ("100.64.0.0/10", "172.17.0.0/16", "192.168.56.0/24")))


class BadAddress(ValueError):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.text = text


class PortTaken(Exception):
    def __init__(self, port: int) -> None:
        super().__init__(port)
        self.port = port


def unwrap(text: str) -> str:
    """What is left of an address or an invite without the spaces, quotes, brackets, label or URL of a paste."""
    plain = unicodedata.normalize("NFKC", text[:MAX_PASTED_CHARACTERS])
    bare = "".join(c for c in plain if not c.isspace() and unicodedata.category(c) != "Cf")
    before = None
    while bare != before:
        before, bare = bare, bare.strip(_WRAPPING)
        if bare.startswith("[") and bare.endswith("]"):
            bare = bare[1:-1]
        elif url := _URL.match(bare):
            bare = url[1]
        elif label := _LABEL.match(bare):
            bare = bare[label.end() :]
    return bare


def ip_of(host: str) -> IPv4Address | IPv6Address | None:
    """None for a host name. An IPv4 address in IPv6 dress is made plain, and a zone is dropped."""
    try:
        ip = ip_address(host.partition("%")[0])
    except ValueError:
        return None
    return (ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else ip


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @classmethod
    def parse(cls, text: str) -> "Address":
        """An IP address alone has the default port. A host name needs its port, or any word would be an address."""
        bare, typed = unwrap(text), text[:MAX_PASTED_CHARACTERS]
        if (apart := _PORT_AFTER_A_SPACE.fullmatch(typed)) and ip_of(unwrap(apart["host"])) is not None:
            typed, host, port = apart["host"], unwrap(apart["host"]), apart["port"]
        elif parts := _HOST_AND_PORT.fullmatch(bare):
            host, port = parts["bracketed"] or parts["plain"], parts["port"]
        else:
            host, port = bare, None
        # Two numbers run together would make another machine's address.
        if re.search(r"\d\s+\d", typed) or (port is not None and not 0 < int(port) < 2**16):
            raise BadAddress(text)
        ip, zone = ip_of(host), host.partition("%")[2]
        if ip is None:
            if port is None or not _HOST_NAME.fullmatch(host.lower()):
                raise BadAddress(text)
            return cls(host.lower(), int(port))
        if ip.is_multicast or ip.is_unspecified or (zone and not (ip.version == 6 and _ZONE.fullmatch(zone))):
            raise BadAddress(text)
        return cls(f"{ip}%{zone}" if zone else str(ip), int(port or DEFAULT_PORT))


def usable_hints(addresses: Iterable[str]) -> list[str]:
    """Of the addresses that another machine gave, the first few that are IP addresses: no name is looked up for it."""
    kept: dict[str, None] = {}
    for text in addresses:
        try:
            address = Address.parse(text)
        except BadAddress:
            continue
        if (ip := ip_of(address.host)) is not None:
            kept[str(Address(str(ip), address.port))] = None
        if len(kept) == MAX_ADDRESSES:
            break
    return list(kept)


def door_origins(hosts: Iterable[str], port: int) -> list[str]:
    """Where a browser may find a door. It cannot open a link-local IPv6 address, and loopback is the last resort."""
    usable = [ip for ip in map(ip_of, hosts) if ip and not (ip.version == 6 and ip.is_link_local)]
    best = [ip for ip in usable if not ip.is_loopback] or usable
    return [f"http://{Address(str(ip), port)}".removesuffix(":80") for ip in dict.fromkeys(best)][:MAX_ORIGINS]


def peer_host(peer: str) -> str:
    """The IP address in gRPC's name for a caller, such as "ipv6:%5B::1%5D:4000". Empty if there is none."""
    host = unquote(peer).partition(":")[2].rpartition(":")[0].strip("[]")
    return str(ip_of(host) or "")


class Interface(NamedTuple):
    """One address of one of this machine's adapters."""

    name: str
    number: int
    address: IPv4Interface | IPv6Interface

    @property
    def host(self) -> str:
        return str(self.address.ip)

    @property
    def virtual(self) -> bool:
        """It probably leads to containers, virtual machines or a VPN, not to the room."""
        ip, network = self.address.ip, self.address.network
        if _VIRTUAL_NAME.search(self.name) or (ip.version == 4 and network.prefixlen > 30):
            return True
        return not _PHYSICAL_NAME.search(self.name) and any(ip in known for known in _VIRTUAL_NETWORKS)

    def leads_to(self, host: str) -> bool:
        """That address is on its network, with no router between."""
        ip = ip_of(host)
        return ip is not None and ip in self.address.network


def lan_first(interfaces: Iterable[Interface]) -> list[Interface]:
    """Best first for a friend in the room. The default route is no guide: there may be none, or it is the VPN's."""

    def rank(interface: Interface) -> tuple[int, ...]:
        ip = interface.address.ip
        # A machine is usually number 1 of a network only when it made that network up.
        made_up = int(ip) - int(interface.address.network.network_address) == 1
        unknown = not _PHYSICAL_NAME.search(interface.name)
        return ip.is_loopback, interface.virtual, ip.version, ip.is_link_local, unknown, made_up

    return sorted(interfaces, key=rank)


def own_interfaces(chosen: Sequence[str] = ()) -> list[Interface]:
    """This machine's working addresses, or those of them that were chosen, the LAN's first and loopback last."""
    try:
        adapters = list(ifaddr.get_adapters())
    except OSError:
        adapters = []
    found = [
        Interface(adapter.nice_name, adapter.index or 0, ip_interface((host, entry.network_prefix)))
        for adapter in adapters
        if _has_link(adapter.name)
        for entry in adapter.ips
        for host in [entry.ip if isinstance(entry.ip, str) else entry.ip[0]]
    ]
    loopbacks = {interface.number for interface in found if interface.address.is_loopback}
    if chosen:
        wanted = {ip_of(host) for host in chosen}
        # Linux answers on the whole of 127.0.0.0/8, though it lists only the first address.
        unlisted = wanted - {interface.address.ip for interface in found}
        found = [interface for interface in found if interface.address.ip in wanted] + [
            Interface("lo", min(loopbacks, default=0), ip_interface((str(ip), 8)))
            for ip in unlisted
            if ip and ip.version == 4 and ip.is_loopback
        ]
    else:
        found = [interface for interface in found if interface.number not in loopbacks or interface.host == LOOPBACK]
        # Every adapter gives itself a link-local address, and on a virtual one nobody is there to use it.
        found = [interface for interface in found if not (interface.virtual and interface.address.is_link_local)]
    return lan_first(filter(_can_bind, found))


def hosts_of(interfaces: Sequence[Interface], chosen: Sequence[str] = ()) -> list[str]:
    """Their IP addresses, and any others that were chosen. Never empty."""
    hosts = list(dict.fromkeys([*(i.host for i in interfaces), *(str(ip_of(host) or host) for host in chosen)]))
    if len(hosts) > MAX_ADDRESSES:
        hosts[MAX_ADDRESSES - 1 : -1] = []
    return hosts or [LOOPBACK]


def _has_link(adapter: str) -> bool:
    """Linux goes on listing the addresses of an adapter that is off or unplugged."""
    if sys.platform == "linux":
        import fcntl

        get_flags, running = 0x8913, 0x40
        try:
            with socket.socket(type=socket.SOCK_DGRAM) as probe:
                answer = fcntl.ioctl(probe, get_flags, struct.pack("16s24x", adapter.encode()))
        except OSError:
            return True
        return bool(struct.unpack_from("H", answer, 16)[0] & running)
    return True


def _can_bind(interface: Interface) -> bool:
    """Windows lists addresses for unplugged adapters, and every system lists IPv6 ones that it is still checking."""
    ip = interface.address.ip
    try:
        with socket.socket(socket.AF_INET if ip.version == 4 else socket.AF_INET6, socket.SOCK_DGRAM) as probe:
            probe.bind((str(ip), 0) if ip.version == 4 else (str(ip), 0, 0, interface.number * ip.is_link_local))
    except OSError:
        return False
    return True
