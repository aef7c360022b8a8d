"""Outcomes that honest seeds might have given, as a yardstick for the ones in a history."""

import zlib
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np

from pfschemes.checks.settling import Placed, terms_at
from pfschemes.columns import Array
from pfschemes.formula.stream import Source
from pfschemes.schemes.batch import Batch, Inputs
from pfschemes.schemes.betting import BetRule, Settlement
from pfschemes.schemes.hashing import HashlibDigest
from pfschemes.schemes.mappings import FormulaMapping
from pfschemes.schemes.outcomes import Outcomes
from pfschemes.schemes.scheme import Scheme

_CHUNK = 2**15


class Controls:
    """Runs a scheme's mapping on random bytes in place of digests.

    The bytes follow from `seed`. One taken from the history keeps a report the same from run to
    run, without the luck of a single set of controls leaning on every history alike.
    """

    def __init__(self, seed: str = "") -> None:
        self._random = np.random.PCG64(zlib.crc32(seed.encode(errors="replace")))

    @staticmethod
    def suit(scheme: Scheme) -> bool:
        """Only a real hash is known to be uniform, and only a formula to read nothing else."""
        parts = scheme.calculation
        return isinstance(parts.digest.algorithm.thing, HashlibDigest) and isinstance(
            parts.mapping, FormulaMapping
        )

    def outcomes(self, scheme: Scheme, params: Mapping[str, Any], rows: int) -> Outcomes:
        parts = scheme.calculation
        size = len(parts.digest.algorithm.thing(b"", b"")[: parts.digest.keep_bytes])

        @cache
        def digests(index: int) -> Array:
            words: Array = self._random.random_raw((rows, -(-size // 8)))
            return words.view(np.uint8)[:, :size]

        source = Source(
            digests, endless="cursor" in parts.digest.names, per_choice=parts.cursor.per_choice
        )
        with scheme.faults_located():
            return parts.mapping.apply(
                source, Inputs(Batch(rows, "", params=params), parts.constants)
            ).outcomes

    def settle(
        self, scheme: Scheme, rule: BetRule, bets: Placed, each: int
    ) -> Iterator[tuple[Array, Settlement]]:
        """Settle every bet `each` more times, giving some bets' places and a row for each try."""
        step = max(_CHUNK // each // (8 if bets.done.outcomes.is_list else 1), 1)
        for start in range(0, len(bets.done.rows), step):
            places = np.arange(start, min(start + step, len(bets.done.rows)))
            outcomes = self.outcomes(scheme, bets.done.params, len(places) * each)
            with scheme.faults_located():
                yield places, rule.settle(outcomes, terms_at(bets.terms, np.repeat(places, each)))
