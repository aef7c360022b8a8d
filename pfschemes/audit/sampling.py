"""Outcomes that honest seeds might have given, as a yardstick for the ones in a history."""

import zlib
from collections.abc import Iterator
from functools import cache

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.audit.settling import Placed, terms_at
from pfschemes.batches import Batch, BetColumns, Outcomes, with_random_seeds
from pfschemes.schemes.bets import BetRule, Settlement
from pfschemes.schemes.scheme import Scheme

_CHUNK = 2**15
_SEEDS = frozenset({"server_seed", "client_seed", "nonce"})


class NullSampler:
    """Plays a bet again on random server seeds, or on random digests where that comes to the same.

    The randomness follows from `seed`. One taken from the history keeps a report the same from run
    to run, without the luck of a single sample leaning on every history alike.
    """

    def __init__(self, seed: str = "") -> None:
        self._random = np.random.PCG64(zlib.crc32(seed.encode(errors="replace")))

    @staticmethod
    def is_quick(scheme: Scheme) -> bool:
        """True if a sample needs no hashing: a uniform digest is all that the mapping reads."""
        calculation = scheme.calculation
        return bool(calculation.digest.uniform_bytes) and not calculation.mapping.uses & _SEEDS

    def outcomes(self, scheme: Scheme, bet: Batch, rows: int) -> Outcomes:
        """`bet` is a batch of one, whose parameters have been checked."""
        calculation = scheme.calculation
        if not self.is_quick(scheme):
            return scheme.compute(
                with_random_seeds(bet, rows, self._random.random_raw(2).tobytes())
            )
        size = calculation.digest.uniform_bytes or 0

        @cache
        def digests(index: int) -> Array:
            words: Array = self._random.random_raw((rows, -(-size // 8)))
            return words.view(np.uint8)[:, :size]

        bets = BetColumns(Batch(rows, "", params=bet.params), calculation.constants)
        with scheme.faults_located():
            return calculation.outcomes(calculation.stream(digests), bets)

    def settle(
        self, scheme: Scheme, rule: BetRule, bets: Placed, each: int
    ) -> Iterator[tuple[Array, Settlement]]:
        """Settle every bet `each` more times, giving some bets' places and a row for each try."""
        step = max(_CHUNK // each // (8 if bets.done.outcomes.is_list else 1), 1)
        for start in range(0, len(bets.done.rows), step):
            places = np.arange(start, min(start + step, len(bets.done.rows)))
            outcomes = self.outcomes(scheme, bets.done.first_bet, len(places) * each)
            with scheme.faults_located():
                yield places, rule.settle(outcomes, terms_at(bets.terms, np.repeat(places, each)))
