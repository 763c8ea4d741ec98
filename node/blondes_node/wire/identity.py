"""A node's lasting identity: a self-signed certificate, known to others by its pin."""

import hashlib
import ssl
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from blondes_node.runtime.private_files import write_private
from blondes_node.runtime.worker import Worker, WorkerDied

if TYPE_CHECKING:
    from blondes_node.wire.keys import PrivateKey

CERTIFICATE_NAME = "blondes-node"


class DamagedIdentity(Exception):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.path = path


def pin_of(certificate: bytes) -> str:
    return hashlib.sha256(certificate).hexdigest()


class Identity:
    def __init__(self, key_pem: bytes, certificate_pem: bytes) -> None:
        self.key_pem = key_pem
        self.certificate_pem = certificate_pem
        self.certificate = ssl.PEM_cert_to_DER_cert(certificate_pem.decode())
        self.pin = pin_of(self.certificate)

    @classmethod
    def generate(cls) -> "Identity":
        from blondes_node.wire import keys

        return cls(*keys.generate(CERTIFICATE_NAME))

    @classmethod
    def load(cls, folder: Path) -> "Identity":
        """The identity kept in this folder, made on first use."""
        from blondes_node.wire import keys

        path = folder / "identity.pem"
        if not path.exists():
            write_private(path, b"".join(keys.generate(CERTIFICATE_NAME)))
        if not (pair := keys.pair_in(path.read_bytes())):
            raise DamagedIdentity(path)
        return cls(*pair)

    @classmethod
    async def load_apart(cls, folder: Path) -> "Identity":
        """As `load`, but in another process, so that this one does without `keys` until it has a keeper."""
        worker = Worker(cls.generate, quiet=True)
        try:
            identity: Identity = await worker.call("load", folder)
        except WorkerDied:
            # It raised, and so will this.
            return cls.load(folder)
        finally:
            worker.close()
        return identity

    @cached_property
    def key(self) -> "PrivateKey":
        from blondes_node.wire import keys

        return keys.private_key(self.key_pem)

    def sign(self, data: bytes) -> bytes:
        from blondes_node.wire import keys

        return keys.sign(self.key, data)
