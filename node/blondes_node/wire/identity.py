"""A node's lasting identity: a key and its self-signed certificate, known to others by its pin."""

from datetime import UTC, datetime
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, load_pem_private_key
from cryptography.x509.oid import NameOID

from blondes_node.runtime.private_files import read_latest, write_private
from blondes_node.wire.pin import CERTIFICATE_NAME, pin_of

# Party laptops have wrong clocks, so a certificate is valid at any date.
_VALIDITY = datetime(1970, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, tzinfo=UTC)
# A key and its certificate take under a kilobyte.
_MAX_FILE_BYTES = 64 * 1024
_SIGNATURE = ec.ECDSA(hashes.SHA256())


class DamagedIdentity(Exception):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.path = path


class Identity:
    def __init__(self, key: ec.EllipticCurvePrivateKey, certificate: x509.Certificate) -> None:
        self.key = key
        self.key_pem = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        self.certificate_pem = certificate.public_bytes(Encoding.PEM)
        self.certificate = certificate.public_bytes(Encoding.DER)
        self.pin = pin_of(self.certificate)

    @classmethod
    def generate(cls) -> "Identity":
        key = ec.generate_private_key(ec.SECP256R1())
        name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, CERTIFICATE_NAME)])
        builder = x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), *_VALIDITY)
        builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(CERTIFICATE_NAME)]), critical=False)
        return cls(key, builder.sign(key, hashes.SHA256()))

    @classmethod
    def load(cls, folder: Path) -> "Identity":
        """The identity kept in this folder, made on first use. Raises DamagedIdentity."""
        path = folder / "identity.pem"
        if not path.exists():
            made = cls.generate()
            write_private(path, made.key_pem + made.certificate_pem)
        pem = read_latest(path, _MAX_FILE_BYTES)
        try:
            key, certificate = load_pem_private_key(pem, None), x509.load_pem_x509_certificate(pem)
        except (ValueError, TypeError, UnsupportedAlgorithm):
            raise DamagedIdentity(path) from None
        if not isinstance(key, ec.EllipticCurvePrivateKey) or key.public_key() != certificate.public_key():
            raise DamagedIdentity(path)
        return cls(key, certificate)

    def sign(self, data: bytes) -> bytes:
        return self.key.sign(data, _SIGNATURE)


def public_key(certificate: bytes) -> ec.EllipticCurvePublicKey | None:
    """None unless this is a certificate, in DER form, with a P-256 key."""
    try:
        key = x509.load_der_x509_certificate(certificate).public_key()
    except (ValueError, UnsupportedAlgorithm, x509.InvalidVersion):
        return None
    return key if isinstance(key, ec.EllipticCurvePublicKey) and isinstance(key.curve, ec.SECP256R1) else None


def is_signed_by(certificate: bytes, signature: bytes, data: bytes) -> bool:
    if not (key := public_key(certificate)):
        return False
    try:
        key.verify(signature, data, _SIGNATURE)
    except InvalidSignature:
        return False
    return True
