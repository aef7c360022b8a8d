"""What simulated bets say about candidates: how easily luck gives a fit, and how two differ."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes.batches import Batch, BetColumns, Outcomes
from pfschemes.errors import PfschemesError
from pfschemes.schemes.scheme import Scheme
from pfschemes.search.bets import Bets
from pfschemes.search.candidates import COMPOSED, by_settings, replay

# A fit convinces if random results would give one as good less often than this.
CONFIDENT = 1e-4
SIMULATED = 10_000
# For lists and for plugins' parts, which cost far more a bet.
_SIMULATED_SLOWLY = 500
_EVIDENCE = 200
_MOST_SETTINGS = 8
_SMALLEST = 1e-300


class Simulator:
    """Runs schemes on made-up bets that look like the real ones."""

    def __init__(self, bets: Bets) -> None:
        self._bets = bets.sample(_EVIDENCE)
        self._results: dict[tuple[Scheme, str], Outcomes] = {}
        self._digests: dict[str, dict[int, Array]] = {}
        first = self._bets.history.pairs[0]
        self._batch = Batch(SIMULATED, first.server_seed, first.client_seed or None)
        if "nonce" in bets.inputs:
            self._batch = replace(self._batch, nonce=np.arange(SIMULATED) + 10**6)
        # Digits suit a seed of any alphabet.
        seeds = [f"{first.server_seed[:-6]}{turn:06}" for turn in range(SIMULATED)]
        self._reseeded = replace(self._batch, server_seed=Coded(seeds, np.arange(SIMULATED)))

    def chance(self, scheme: Scheme, guesses: Mapping[str, Any], searched: int) -> float:
        """An upper bound on the chance that one of so many wrong schemes fits as well as this.

        For one scheme, that is the product of the matched claims' chances, times the number of
        ways to choose which claims match.
        """
        bets = self._bets.distinct(scheme.inputs)
        settings = sorted(by_settings(scheme, guesses, bets), key=lambda it: -len(it[1]))
        rates: list[float] = []
        counted = 0
        for params, rows in settings[:_MOST_SETTINGS]:
            counted += len(rows)
            rates += self._rates(scheme, params, bets.take(rows))
        if len(rates) < 2:
            # However rare its result, one bet may have been picked because it fits.
            return 1.0
        tries = searched * math.comb(counted, len(rates))
        return max(math.exp(min(math.log(tries) + sum(map(math.log, rates)), 0)), _SMALLEST)

    def results(self, scheme: Scheme, guesses: Mapping[str, Any]) -> Array:
        """Simulated outcomes, comparable between schemes, at the setting of the first bet."""
        params, _ = next(by_settings(scheme, guesses, self._bets.take(np.zeros(1, np.int64))))
        try:
            return _comparable(scheme, self._simulated(scheme, params))
        except PfschemesError:
            return np.full(1, np.nan)

    def _rates(self, scheme: Scheme, params: Mapping[str, Any], bets: Bets) -> list[float]:
        """For each claim that the scheme matches, how often it gives one at least as near."""
        try:
            outcomes, matched = replay(scheme, params, bets)
            simulated = _comparable(scheme, self._simulated(scheme, params))
        except PfschemesError:
            return []
        real = _comparable(scheme, outcomes)[matched]
        if simulated.dtype == object:
            counts = Counter(simulated.tolist())
            hits = [counts[outcome] for outcome in real.tolist()]
        else:
            pairs = zip(bets.numbers[matched], real, strict=True)
            hits = [int((abs(simulated - claim) <= abs(it - claim)).sum()) for claim, it in pairs]
        return [(count + 1) / (len(simulated) + 1) for count in hits]

    def _simulated(self, scheme: Scheme, params: Mapping[str, Any]) -> Outcomes:
        key = scheme, repr(params)
        if key not in self._results:
            by_nonce = "nonce" in scheme.inputs and "nonce" in self._bets.inputs
            batch = replace(self._batch if by_nonce else self._reseeded, params=params)
            if scheme.id == COMPOSED:
                self._results[key] = self._from_shared_digests(scheme, batch)
            else:
                rows = SIMULATED if _is_quick(scheme, self._bets) else _SIMULATED_SLOWLY
                self._results[key] = scheme.compute(batch.take(slice(rows)))
        return self._results[key]

    def _from_shared_digests(self, scheme: Scheme, batch: Batch) -> Outcomes:
        """Composed rivals mostly differ in their mappings alone."""
        keys, calculation, inputs = (
            scheme.definition.keys,
            scheme.calculation,
            BetColumns(batch, {}),
        )
        digests = self._digests.setdefault(repr([keys["digest"], keys["message"]]), {})
        return calculation.outcomes(calculation.hashed(inputs, digests), inputs)


def _is_quick(scheme: Scheme, bets: Bets) -> bool:
    return scheme.calculation.in_columns and np.isfinite(bets.numbers).mean() > 0.5


def _comparable(scheme: Scheme, outcomes: Outcomes) -> Array:
    """Numbers as doubles, with -1 for none; other outcomes as objects that are equal if alike."""
    value = outcomes.value[0] if outcomes.is_list and len(outcomes.value) == 1 else outcomes.value
    if isinstance(value, np.ndarray):
        return np.where(outcomes.errors.mask, -1, value.astype(np.float64))
    alike = partial(sorted, key=str) if scheme.unordered else iter
    items = (tuple(alike(it)) if isinstance(it, list) else it for it in outcomes)
    return np.fromiter(items, object, len(outcomes))


def difference(one: Array, other: Array) -> float:
    """The share of simulated bets on which two schemes disagree."""
    rows = min(len(one), len(other))
    return float((one[:rows] != other[:rows]).mean())
