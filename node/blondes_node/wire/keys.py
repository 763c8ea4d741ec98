"""A node's key and certificate: making them, checking them, and signing.

Import this late. `cryptography` takes 10 MB and a tenth of a second, and a host with no keepers needs none of it.
"""

from datetime import UTC, datetime

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import NameOID

PrivateKey = ec.EllipticCurvePrivateKey

# Party laptops have wrong clocks, so a certificate is valid at any date.
_VALID_FROM = datetime(1970, 1, 1, tzinfo=UTC)
_VALID_UNTIL = datetime(9999, 12, 31, tzinfo=UTC)
_SIGNATURE = ec.ECDSA(hashes.SHA256())


def generate(subject: str) -> tuple[bytes, bytes]:
    """A new key and its self-signed certificate, in PEM form."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, subject)])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), _VALID_FROM, _VALID_UNTIL)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(subject)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    return as_pem(key, certificate)


def as_pem(key: PrivateKey, certificate: x509.Certificate) -> tuple[bytes, bytes]:
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret, certificate.public_bytes(pem)


def pair_in(pem: bytes) -> tuple[bytes, bytes] | None:
    """The key and the certificate in a file, unless one is damaged or they do not belong together."""
    try:
        key, certificate = private_key(pem), x509.load_pem_x509_certificate(pem)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        return None
    return as_pem(key, certificate) if key.public_key() == certificate.public_key() else None


def private_key(pem: bytes) -> PrivateKey:
    key = serialization.load_pem_private_key(pem, None)
    if not isinstance(key, PrivateKey):
        raise ValueError("not an elliptic-curve key")
    return key


def public_key(certificate: bytes) -> ec.EllipticCurvePublicKey | None:
    """None unless this is a certificate, in DER form, with a P-256 key."""
    try:
        key = x509.load_der_x509_certificate(certificate).public_key()
    except (ValueError, UnsupportedAlgorithm, x509.InvalidVersion):
        return None
    return key if isinstance(key, ec.EllipticCurvePublicKey) and isinstance(key.curve, ec.SECP256R1) else None


def sign(key: PrivateKey, data: bytes) -> bytes:
    return key.sign(data, _SIGNATURE)


def is_signed_by(certificate: bytes, signature: bytes, data: bytes) -> bool:
    if not (key := public_key(certificate)):
        return False
    try:
        key.verify(signature, data, _SIGNATURE)
    except InvalidSignature:
        return False
    return True
