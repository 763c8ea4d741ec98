"""Invites: all that is needed to reach one table without mDNS, in a form that can be copied by eye.

The bytes are the IP address (4 or 16), the TLS port (2), the table's number (2), the start of the pin (10), and the
CRC-16/CCITT-FALSE of all those (2). Numbers are big-endian. They are written five bits at a time in Crockford's
base 32, with zero bits to fill the last character and a hyphen after every fourth: 32 characters, or 52 for IPv6.
"""

import base64
import binascii
import re
import struct
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address

from blondes_node.wire.addresses import MAX_PASTED_CHARACTERS, Address, ip_of, unwrap

# 80 bits: nobody at a party can make a certificate to fit.
PIN_PREFIX_DIGITS = 20
MAX_TABLE_NUMBER = 2**16 - 1

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_RFC_4648 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_TO_CROCKFORD = str.maketrans(_RFC_4648, _ALPHABET, "=")
_FROM_CROCKFORD = str.maketrans(_ALPHABET, _RFC_4648)
# Word processors turn hyphens into dashes.
_AS_MEANT = str.maketrans("OIL", "011", "-_‐‑‒–—−")
_LENGTHS = (32, 52)
_AFTER_THE_IP = struct.Struct(f">HH{PIN_PREFIX_DIGITS // 2}s")


class BadInvite(ValueError):
    """Not an invite, or one with a typing mistake."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.text = text


@dataclass(frozen=True, slots=True)
class Invite:
    address: Address
    table_number: int
    pin_prefix: str

    def __post_init__(self) -> None:
        if not (
            ip_of(self.address.host) is not None
            and 0 < self.address.port < 2**16
            and 0 < self.table_number <= MAX_TABLE_NUMBER
            and re.fullmatch(f"[0-9a-f]{{{PIN_PREFIX_DIGITS}}}", self.pin_prefix)
        ):
            raise BadInvite(repr(self))

    @classmethod
    def make(cls, address: Address | str, table_number: int, pin: str) -> "Invite":
        host, port = Address.parse(address) if isinstance(address, str) else address
        return cls(Address(str(ip_of(host) or host), port), table_number, pin[:PIN_PREFIX_DIGITS])

    def __str__(self) -> str:
        body = ip_address(self.address.host).packed
        body += _AFTER_THE_IP.pack(self.address.port, self.table_number, bytes.fromhex(self.pin_prefix))
        letters = _letters(body + _check(body))
        return "-".join(letters[start : start + 4] for start in range(0, len(letters), 4))

    @classmethod
    def parse(cls, text: str) -> "Invite":
        """Also takes a whole line that holds one invite, as the game prints them."""
        found = set()
        for part in (text, *text[:MAX_PASTED_CHARACTERS].split()):
            with suppress(BadInvite):
                found.add(cls._alone(part))
        if len(found) != 1:
            raise BadInvite(text)
        return found.pop()

    @classmethod
    def _alone(cls, text: str) -> "Invite":
        letters = _typed_letters(text)
        if len(letters) not in _LENGTHS or not set(letters) <= set(_ALPHABET):
            raise BadInvite(text)
        body = base64.b32decode(letters.translate(_FROM_CROCKFORD) + "=" * (-len(letters) % 8))[:-2]
        if _letters(body + _check(body)) != letters:
            raise BadInvite(text)
        port, number, pin = _AFTER_THE_IP.unpack(body[-_AFTER_THE_IP.size :])
        try:
            return cls(Address(str(ip_address(body[: -_AFTER_THE_IP.size])), port), number, pin.hex())
        except BadInvite:
            raise BadInvite(text) from None


def looks_like_invite(text: str) -> bool:
    """True also for an invite with a few wrong, extra or missing characters, so that the mistake can be named."""
    letters = _typed_letters(text)
    about_as_long = any(-8 <= len(letters) - length <= 4 for length in _LENGTHS)
    # The port and the table's number always leave several zeros and other digits, which a table's name seldom has.
    digits = sum(c.isdigit() for c in unwrap(text))
    return about_as_long and digits >= 4 and sum(c not in _ALPHABET for c in letters) <= 2


def _typed_letters(text: str) -> str:
    return unwrap(text).upper().translate(_AS_MEANT)


def _letters(data: bytes) -> str:
    return base64.b32encode(data).decode().translate(_TO_CROCKFORD)


def _check(body: bytes) -> bytes:
    # Unlike a piece of a hash, a CRC catches every single wrong character and every swap of neighbours.
    return binascii.crc_hqx(body, 0xFFFF).to_bytes(2)
