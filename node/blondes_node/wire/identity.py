"""A node's lasting identity: a self-signed certificate, known to others by its pin."""

import hashlib
from datetime import UTC, datetime
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import NameOID

from blondes_node.private import write_private

CERTIFICATE_NAME = "blondes-node"
# Party laptops have wrong clocks, so a certificate is valid at any date.
_VALID_FROM = datetime(1970, 1, 1, tzinfo=UTC)
_VALID_UNTIL = datetime(9999, 12, 31, tzinfo=UTC)
_SIGNATURE = ec.ECDSA(hashes.SHA256())


class BadCertificate(ValueError):
    """Not a certificate with a P-256 key."""


class DamagedIdentity(Exception):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.path = path


def pin_of(certificate: bytes) -> str:
    return hashlib.sha256(certificate).hexdigest()


def public_key(certificate: bytes) -> ec.EllipticCurvePublicKey:
    try:
        key = x509.load_der_x509_certificate(certificate).public_key()
    except (ValueError, UnsupportedAlgorithm, x509.InvalidVersion) as error:
        raise BadCertificate from error
    if not isinstance(key, ec.EllipticCurvePublicKey) or not isinstance(key.curve, ec.SECP256R1):
        raise BadCertificate
    return key


def is_signed_by(certificate: bytes, signature: bytes, data: bytes) -> bool:
    try:
        public_key(certificate).verify(signature, data, _SIGNATURE)
    except (BadCertificate, InvalidSignature):
        return False
    return True


class Identity:
    def __init__(self, key: ec.EllipticCurvePrivateKey, certificate: x509.Certificate) -> None:
        self.key = key
        self.certificate = certificate.public_bytes(serialization.Encoding.DER)
        self.certificate_pem = certificate.public_bytes(serialization.Encoding.PEM)
        self.key_pem = key.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        self.pin = pin_of(self.certificate)

    @classmethod
    def generate(cls) -> "Identity":
        key = ec.generate_private_key(ec.SECP256R1())
        name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, CERTIFICATE_NAME)])
        certificate = (
            x509.CertificateBuilder(
                name, name, key.public_key(), x509.random_serial_number(), _VALID_FROM, _VALID_UNTIL
            )
            .add_extension(x509.SubjectAlternativeName([x509.DNSName(CERTIFICATE_NAME)]), critical=False)
            .sign(key, hashes.SHA256())
        )
        return cls(key, certificate)

    @classmethod
    def load(cls, folder: Path) -> "Identity":
        """The identity kept in this folder, made on first use."""
        path = folder / "identity.pem"
        if not path.exists():
            identity = cls.generate()
            write_private(path, identity.key_pem + identity.certificate_pem)
            return identity
        try:
            pem = path.read_bytes()
            key, certificate = serialization.load_pem_private_key(pem, None), x509.load_pem_x509_certificate(pem)
        except (ValueError, TypeError, UnsupportedAlgorithm) as error:
            raise DamagedIdentity(path) from error
        if not isinstance(key, ec.EllipticCurvePrivateKey) or key.public_key() != certificate.public_key():
            raise DamagedIdentity(path)
        return cls(key, certificate)

    def sign(self, data: bytes) -> bytes:
        return self.key.sign(data, _SIGNATURE)
