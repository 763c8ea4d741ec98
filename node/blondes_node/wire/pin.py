"""What a caller needs to recognise a node. Apart from its identity, so that a plain client starts without the keys."""

import hashlib
import re

CERTIFICATE_NAME = "blondes-node"


def pin_of(certificate: bytes) -> str:
    return hashlib.sha256(certificate).hexdigest()


def is_pin(text: str) -> bool:
    return re.fullmatch("[0-9a-f]{64}", text) is not None
