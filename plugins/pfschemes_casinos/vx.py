"""Bustabit's Vx era, in which a BLS signature of each game was the key of its HMAC."""

import hashlib
import hmac

from pfschemes import InputError, MissingExtraError, declare

# The basic scheme on BLS12-381, with signatures in G2 and the hash-to-curve of RFC 9380.
_DOMAIN = b"BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_NUL_"
_SCALAR_BYTES = 32


@declare(keyed=True, digest_size=32, uniform=True)
def digest(key: bytes, message: bytes) -> bytes:
    """`key` is the signing scalar, big-endian, and then the salt; `message` is the game's hash."""
    if len(key) < _SCALAR_BYTES:
        raise InputError(f"the key must start with a signing scalar of {_SCALAR_BYTES} bytes")
    scalar, salt = int.from_bytes(key[:_SCALAR_BYTES]), key[_SCALAR_BYTES:]
    previous_game = hashlib.sha256(message).digest()
    return hmac.digest(sign(scalar, previous_game + salt), message, "sha256")


def sign(scalar: int, message: bytes) -> bytes:
    """The compressed signature, of 96 bytes."""
    try:
        from py_arkworks_bls12381 import G2Point, Scalar
    except ImportError:
        raise MissingExtraError("Bustabit's Vx signature", "bls") from None
    return bytes((G2Point.hash_to_curve(message, _DOMAIN) * Scalar(scalar)).to_compressed_bytes())
