"""A table's ticket: what its QR code carries instead of the passphrase."""

import base64
import hmac
import secrets
from collections.abc import Callable

# Eight letters keep the QR code small enough for a terminal. Guesses are limited, as for a passphrase.
_BYTES = 5


def new_ticket(random_bytes: Callable[[int], bytes] = secrets.token_bytes) -> str:
    return base64.b32encode(random_bytes(_BYTES)).decode().lower()


def is_ticket(shown: str, ticket: str) -> bool:
    return hmac.compare_digest(shown.encode(), ticket.encode())
