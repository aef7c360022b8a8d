"""Keeps the candidates that fit the most bets, and simulates how easily luck would do as well."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from heapq import nlargest
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.jobs import Progress
from pfschemes.batches import Batch, BetColumns, Outcomes, with_random_seeds
from pfschemes.errors import PfschemesError
from pfschemes.schemes.scheme import Scheme
from pfschemes.search.bets import UsableBets
from pfschemes.search.candidates import COMPOSED, Candidate, by_settings, matched_rows, replay

# A fit is beyond chance if random results would fit as well less often than this.
CONFIDENT = 1e-4
SIMULATED = 10_000
# For lists and for plugins' parts, which cost far more a bet.
_SIMULATED_SLOWLY = 500
_EVIDENCE = 200
_MOST_SETTINGS = 8
_SMALLEST = 1e-300
# Candidates go through larger and larger samples, so that a long history is replayed by few.
_ROUNDS = (400, 20_000)
MOST_CONFIRMED = 32
_MOST_COMPOSED = 6
# Typing mistakes cannot explain a larger share of missed bets.
_MOST_MISSED = 0.25


class Simulator:
    """Runs schemes on made-up bets that look like the real ones."""

    def __init__(self, bets: UsableBets) -> None:
        self._bets = bets.sample(_EVIDENCE)
        self._results: dict[tuple[Scheme, str], Array] = {}
        self._digests: dict[str, dict[int, Array]] = {}
        first = self._bets.history.pairs[0]
        self._batch = Batch(SIMULATED, first.server_seed, first.client_seed or None)
        if "nonce" in bets.inputs:
            self._batch = replace(self._batch, nonce=np.arange(SIMULATED) + 10**6)
        # A very short seed is padded, or the random ones would repeat.
        example = replace(self._batch, rows=1, server_seed=first.server_seed.ljust(6, "0"))
        reseeded = with_random_seeds(example, SIMULATED, b"identify")
        self._reseeded = replace(self._batch, server_seed=reseeded.server_seed)

    def chance(self, candidate: Candidate) -> float:
        """An upper bound on the chance that one of so many wrong schemes fits as well as this.

        For one scheme, that is the product of the matched claims' chances, times the number of
        ways to choose which claims match.
        """
        scheme = candidate.scheme
        bets = self._bets.distinct(scheme.inputs)
        settings = by_settings(scheme, candidate.params, bets)
        rates: list[float] = []
        counted = 0
        for params, rows in nlargest(_MOST_SETTINGS, settings, key=lambda found: len(found[1])):
            counted += len(rows)
            with suppress(PfschemesError):
                rates += self._rates(scheme, params, bets.take(rows))
        if len(rates) < 2:
            # However rare its result, one bet may have been picked because it fits.
            return 1.0
        tries = candidate.searched * math.comb(counted, len(rates))
        return max(math.exp(min(math.log(tries) + sum(map(math.log, rates)), 0)), _SMALLEST)

    def results(self, candidate: Candidate) -> Array:
        """Simulated outcomes, comparable between schemes, at the setting of the first bet."""
        params, _ = next(by_settings(candidate.scheme, candidate.params, self._bets.sample(1)))
        try:
            return self._simulated(candidate.scheme, params)
        except PfschemesError:
            return np.full(1, np.nan)

    def _rates(self, scheme: Scheme, params: Mapping[str, Any], bets: UsableBets) -> list[float]:
        """For each claim that the scheme matches, how often it gives one at least as near."""
        outcomes, matched = replay(scheme, params, bets)
        simulated = self._simulated(scheme, params)
        real = _comparable(scheme, outcomes)[matched]
        if simulated.dtype == object:
            counts = Counter(simulated.tolist())
            hits = [counts[outcome] for outcome in real.tolist()]
        else:
            pairs = zip(bets.numbers[matched], real, strict=True)
            hits = [int((abs(simulated - claim) <= abs(own - claim)).sum()) for claim, own in pairs]
        return [(count + 1) / (len(simulated) + 1) for count in hits]

    def _simulated(self, scheme: Scheme, params: Mapping[str, Any]) -> Array:
        key = scheme, repr(params)
        if key not in self._results:
            self._results[key] = _comparable(scheme, self._run(scheme, params))
        return self._results[key]

    def _run(self, scheme: Scheme, params: Mapping[str, Any]) -> Outcomes:
        by_nonce = "nonce" in scheme.inputs and "nonce" in self._bets.inputs
        batch = replace(self._batch if by_nonce else self._reseeded, params=params)
        calculation = scheme.calculation
        if scheme.id == COMPOSED:
            # Composed rivals mostly differ in their mappings alone, so they can share digests.
            inputs = BetColumns(batch, {})
            digests = self._digests.setdefault(calculation.digest.description, {})
            return calculation.outcomes(calculation.hashed(inputs, digests), inputs)
        is_quick = calculation.in_columns and np.isfinite(self._bets.numbers).mean() > 0.5
        return scheme.compute(batch.take(slice(SIMULATED if is_quick else _SIMULATED_SLOWLY)))


def _comparable(scheme: Scheme, outcomes: Outcomes) -> Array:
    """Numbers as doubles, with -1 for none; other outcomes as objects that are equal if alike."""
    value = outcomes.value[0] if outcomes.is_list and len(outcomes.value) == 1 else outcomes.value
    if isinstance(value, np.ndarray):
        return np.where(outcomes.errors.mask, -1, value.astype(np.float64))
    alike = partial(sorted, key=str) if scheme.unordered else iter
    items = (tuple(alike(value)) if isinstance(value, list) else value for value in outcomes)
    return np.fromiter(items, object, len(outcomes))


def difference(one: Array, other: Array) -> float:
    """The share of simulated bets on which two schemes disagree."""
    rows = min(len(one), len(other))
    return float((one[:rows] != other[:rows]).mean())


class Finalist(NamedTuple):
    candidate: Candidate
    # Which of all the bets it reproduces.
    matched: Array
    chance: float
    # The share of simulated bets on which it differs from the best finalist.
    differs: float

    @property
    def is_beyond_chance(self) -> bool:
        return self.chance < CONFIDENT

    @property
    def is_notable(self) -> bool:
        return self.is_beyond_chance or bool(self.matched.mean() > 0.5)

    @property
    def convinces(self) -> bool:
        return self.is_beyond_chance and bool(self.matched.mean() >= 1 - _MOST_MISSED)


class Ranking:
    """The best candidates so far: all fit equally many bets, and the commonest comes first."""

    def __init__(self, bets: UsableBets, progress: Progress) -> None:
        self._progress = progress
        self._rounds = [*(bets.sample(size) for size in _ROUNDS if size < len(bets)), bets]
        self._simulator = Simulator(bets)
        self._matched_rows = cache(matched_rows)
        self.finalists: list[Finalist] = []

    def enter(self, fresh: list[Candidate]) -> bool:
        """Rank these too. True if one of them is as good as any so far, and beyond chance."""
        pool = [*(finalist.candidate for finalist in self.finalists), *fresh]
        pool.sort(key=lambda candidate: candidate.rarity)
        for bets in self._rounds:
            pool = self._leaders(pool, bets)
        leads = not set(pool).isdisjoint(fresh)
        pool = list(self._distinct(pool))
        self.finalists = [self._finalist(candidate, pool[0]) for candidate in pool]
        return leads and any(finalist.is_beyond_chance for finalist in self.finalists)

    def _leaders(self, pool: list[Candidate], bets: UsableBets) -> list[Candidate]:
        counts = []
        for done, candidate in enumerate(pool):
            self._progress(f"confirming candidates on {len(bets):,} bets", done, len(pool))
            counts.append(self._matched_rows(candidate, bets).sum())
        most = max([1, *counts])
        return [candidate for candidate, count in zip(pool, counts, strict=True) if count == most]

    def _distinct(self, pool: list[Candidate]) -> Iterator[Candidate]:
        """Leave out each composed scheme that simulation cannot tell from a commoner candidate."""
        seen: set[bytes] = set()
        pool = pool[:MOST_CONFIRMED]
        simulated = {candidate: self._simulator.results(candidate) for candidate in pool}
        # The rival that differs most is always kept: it shows what a wrong guess could cost.
        distances = {rival: difference(simulated[rival], simulated[pool[0]]) for rival in pool}
        farthest = max(pool, key=distances.__getitem__, default=None)
        for candidate in pool:
            results = simulated[candidate].tobytes()
            is_new = results not in seen and (len(seen) < _MOST_COMPOSED or candidate is farthest)
            if is_new or not candidate.composed:
                seen.add(results)
                yield candidate

    def _finalist(self, candidate: Candidate, best: Candidate) -> Finalist:
        return Finalist(
            candidate,
            self._matched_rows(candidate, self._rounds[-1]),
            self._simulator.chance(candidate),
            difference(self._simulator.results(candidate), self._simulator.results(best)),
        )
