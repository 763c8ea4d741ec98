"""Cards given back in the tribute, sealed so that the journal shows them only once the round secret is out."""

from collections.abc import Iterable
from hashlib import sha256

from Cryptodome.Cipher import AES
from Cryptodome.Cipher._mode_gcm import GcmMode

from blondes_node.rules import Cards

NONCE_BYTES = 12
# The larger exchange's size. A single card is padded with a zero, so that all gifts look alike.
_GIFT_CARDS = 2
_TAG_BYTES = 16


class BrokenSeal(Exception):
    """These bytes were not sealed with this key for this use, or have changed since."""


def seal_gift(secret: bytes, decision_id: str, cards: Iterable[int], nonce: bytes) -> bytes:
    """The nonce must be fresh: after a takeover, one decision may be sealed twice with different cards."""
    plain = bytes(sorted(cards)).ljust(_GIFT_CARDS, b"\0")
    if len(nonce) != NONCE_BYTES or len(plain) != _GIFT_CARDS:
        raise ValueError(f"a gift has a nonce of {NONCE_BYTES} bytes and at most {_GIFT_CARDS} cards")
    return nonce + b"".join(_cipher(secret, decision_id, nonce).encrypt_and_digest(plain))


def open_gift(secret: bytes, decision_id: str, sealed: bytes) -> Cards:
    nonce, hidden, tag = sealed[:NONCE_BYTES], sealed[NONCE_BYTES:-_TAG_BYTES], sealed[-_TAG_BYTES:]
    try:
        plain = _cipher(secret, decision_id, nonce).decrypt_and_verify(hidden, tag)
    except ValueError as error:
        raise BrokenSeal from error
    return tuple(plain.rstrip(b"\0"))


def _cipher(secret: bytes, decision_id: str, nonce: bytes) -> GcmMode:
    cipher = AES.new(sha256(f"blondes/1 gift {secret.hex()}".encode()).digest(), AES.MODE_GCM, nonce=nonce)
    cipher.update(decision_id.encode())
    return cipher
