"""The crash game of the PHP library rogervila/provably-fair, with its faulty test for a bust."""

import hmac
import math

from pfschemes import Bet, BetStream, InputError, Outcome

_PHP_INT_MAX = 2**63 - 1
_RANGE = 2**52


def crash(stream: BetStream, bet: Bet) -> Outcome:
    digits = _digest(stream, bet).hex()
    if _php_remainder(digits) == 0:
        return 0
    number = int(digits[:13], 16)
    return math.floor(float(100 * _RANGE - number) / (_RANGE - number))


def _digest(stream: BetStream, bet: Bet) -> bytes:
    """The scheme's own digest, unless the bet names another hash."""
    # PHP's sha3-256 and sha512/256 are sha3_256 and sha512_256 here.
    name = bet.params["algorithm"].lower().replace("-", "_").replace("/", "_")
    if name == "sha512":
        return stream.digest()
    try:
        return hmac.digest(bet.server_seed.encode(), str(bet.client_seed).encode(), name)
    except ValueError:
        raise InputError("algorithm: expected the name of a hash, such as sha256") from None


def _php_remainder(digits: str) -> int:
    """What the library takes for the digest modulo 101.

    It passes an end position where PHP expects a length, so its pieces grow until they overflow.
    """
    remainder = 0
    for start in range(0, len(digits), 4):
        piece = min(int(digits[start : 2 * start + 4], 16), _PHP_INT_MAX)
        total = 65536 * remainder + piece
        if total > _PHP_INT_MAX:
            # PHP redoes the sum in doubles, and its % then wraps that to 64 bits with a sign.
            total = (int(float(65536 * remainder) + float(piece)) + 2**63) % 2**64 - 2**63
        remainder = total % 101 if total >= 0 else -(-total % 101)
    return remainder
