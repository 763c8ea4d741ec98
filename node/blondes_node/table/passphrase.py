"""A table's passphrase, kept only as a verifier. Both functions take tens of milliseconds: call them off the loop."""

import hashlib
import hmac
import secrets

from blondes.v1.journal_pb2 import PassphraseVerifier
from blondes_node.wire.text import flatten


def verifier_of(passphrase: str) -> PassphraseVerifier:
    salt = secrets.token_bytes(16)
    return PassphraseVerifier(salt=salt, digest=_digest(passphrase, salt))


def is_right(passphrase: str, verifier: PassphraseVerifier) -> bool:
    return hmac.compare_digest(_digest(passphrase, verifier.salt), verifier.digest)


def _digest(passphrase: str, salt: bytes) -> bytes:
    # Cleaned, because keyboards differ in how they encode an accent, and pasting adds spaces.
    return hashlib.scrypt(flatten(passphrase).encode(), salt=salt, n=2**14, r=8, p=1, dklen=32)
