"""999dice, which hashes binary numbers where other sites hash text."""

import hashlib

from pfschemes import InputError, declare


def int32(value: str | int) -> bytes:
    """A whole number as four big-endian bytes, with its sign."""
    try:
        return int(value).to_bytes(4, signed=True)
    except (ValueError, OverflowError):
        raise ValueError(f"expected a whole number from {-(2**31)} to {2**31 - 1}") from None


@declare(keyed=True, digest_size=64, uniform=True)
def repeated_sha512(key: bytes, message: bytes) -> bytes:
    """SHA-512, applied as many times as the key says in decimal."""
    if not key.isdigit() or len(key) > 3:
        raise InputError("the key of repeated-sha512 is how many times to hash, up to 999")
    for _ in range(int(key)):
        message = hashlib.sha512(message).digest()
    return message
