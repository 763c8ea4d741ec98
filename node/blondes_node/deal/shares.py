"""The round secret, split among the keepers so that only a majority can rebuild it."""

from collections.abc import Mapping, Sequence

from Cryptodome.Protocol.SecretSharing import Shamir
from cryptography import x509
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePrivateKey, EllipticCurvePublicKey

from blondes_node.deal.seal import BrokenSeal
from blondes_node.deal.shuffle import SECRET_BYTES

_SHARE_LABEL = b"blondes/1 share "
_SUITE = hpke.Suite(hpke.KEM.P256, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_128_GCM)


def split_secret(secret: bytes, certificates: Sequence[bytes], threshold: int, promise: bytes) -> list[bytes]:
    """One share for each keeper, in order, which only the holder of that certificate's key can open."""
    shares = Shamir.split(threshold, len(certificates), secret, ssss=False)
    sealed = []
    for certificate, (_, share) in zip(certificates, shares, strict=True):
        key = x509.load_der_x509_certificate(certificate).public_key()
        if not isinstance(key, EllipticCurvePublicKey):
            raise ValueError("a keeper's certificate has a P-256 key")
        sealed.append(_SUITE.encrypt(share, key, info=_SHARE_LABEL + promise))
    return sealed


def open_share(key: EllipticCurvePrivateKey, sealed: bytes, promise: bytes) -> bytes:
    try:
        return _SUITE.decrypt(sealed, key, info=_SHARE_LABEL + promise)
    except (InvalidTag, ValueError) as error:
        raise BrokenSeal from error


def join_shares(shares: Mapping[int, bytes]) -> bytes:
    """Takes opened shares by their keeper's index, from 0.

    Too few shares, or a wrong one, give a wrong secret without any error: check the result against the promise.
    """
    points = [(index + 1, share) for index, share in shares.items() if len(share) == SECRET_BYTES]
    return Shamir.combine(points, ssss=False)
