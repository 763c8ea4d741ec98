"""What a node says of itself over mDNS, and how much of what others say is believed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from blondes_node.wire.addresses import Address, usable_hints
from blondes_node.wire.pin import is_pin
from blondes_node.wire.text import MAX_NAME_CHARACTERS, cut

SERVICE_TYPE = "_blondes._tcp.local."
# As in the package name blondes.v1. It changes only if a version can no longer play with this one.
PROTOCOL = "1"
# Enough for any honest boot id, counter or version.
MAX_WORD_CHARACTERS = 32


@dataclass(frozen=True, slots=True)
class Advertisement:
    pin: str
    name: str
    port: int
    plaintext_port: int | None
    boot: str
    change: int

    def txt(self) -> dict[str, str]:
        entries = {
            "v": PROTOCOL,
            "pin": self.pin,
            "name": self.name[:MAX_NAME_CHARACTERS],
            "boot": self.boot,
            "change": str(self.change),
        }
        return entries | ({"plaintext": str(self.plaintext_port)} if self.plaintext_port else {})


@dataclass(frozen=True, slots=True)
class Sighting:
    """Somebody's advertisement. It shows neither that the node is alive nor that it has this pin."""

    pin: str
    name: str
    addresses: tuple[str, ...]
    protocol: str = PROTOCOL
    revision: str = ""
    """Differs whenever the node has something new to say."""
    sender: str = field(default="", compare=False)
    """The IP address that it came from, whichever ones it gives."""


def read_sighting(txt: Mapping[bytes, bytes | None], hosts: Iterable[str], port: int) -> Sighting | None:
    """None unless it has a pin and an address."""
    entries = {key.lower(): value for key, value in txt.items()}

    def text(key: bytes, limit: int) -> str:
        return cut((entries.get(key) or b"").decode(errors="replace"), limit)

    pin = text(b"pin", 255).lower()
    addresses = usable_hints(str(Address(host, port)) for host in hosts)
    if not is_pin(pin) or not addresses:
        return None
    return Sighting(
        pin,
        text(b"name", MAX_NAME_CHARACTERS),
        tuple(addresses),
        text(b"v", MAX_WORD_CHARACTERS) or PROTOCOL,
        f"{text(b'boot', MAX_WORD_CHARACTERS)}/{text(b'change', MAX_WORD_CHARACTERS)}",
    )
