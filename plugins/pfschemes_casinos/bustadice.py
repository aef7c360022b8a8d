"""bustadice, whose server seed is two: an auditor's and the game's. Both are used as text."""

import hashlib
import hmac
import re

from pfschemes import Bet, UndefinedOutcomeError

_TWO_SEEDS = re.compile(r"([0-9a-fA-F]{64})_([0-9a-fA-F]{64})")


def commitment(bet: Bet) -> str:
    audit, game = _seeds(bet.server_seed)
    return hmac.digest(game, hashlib.sha256(audit).hexdigest().encode(), "sha256").hex()


def message(bet: Bet, cursor: int) -> bytes:
    """The auditor's share of one bet."""
    audit, _ = _seeds(bet.server_seed)
    return hmac.digest(audit, str(bet.nonce).encode(), "sha256").hex().encode()


def game_seed(server_seed: str) -> bytes:
    return _seeds(server_seed)[1]


def _seeds(server_seed: str) -> tuple[bytes, bytes]:
    parts = _TWO_SEEDS.fullmatch(server_seed)
    if parts is None:
        # The site may have changed its scheme, so another form proves nothing against it.
        raise UndefinedOutcomeError(
            'unsupported server seed: expected two runs of 64 hex digits, joined by "_"'
        )
    return parts[1].encode(), parts[2].encode()
