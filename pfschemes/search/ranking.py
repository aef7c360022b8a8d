"""Keeps the candidates that fit the most bets, and simulates how easily luck would do as well."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.progress import Progress
from pfschemes.batches import Batch, BetColumns, Outcomes, with_random_seeds
from pfschemes.errors import PfschemesError
from pfschemes.schemes.catalogue import Catalogue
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
_MOST_CONFIRMED = 32
_MOST_COMPOSED = 6
# Typing mistakes cannot explain a larger share of missed bets.
_MOST_MISSED = 0.25


class Simulator:
    """Runs schemes on made-up bets that look like the real ones."""

    def __init__(self, bets: UsableBets) -> None:
        self._bets = bets.sample(_EVIDENCE)
        self._results: dict[tuple[Scheme, str], Outcomes] = {}
        self._digests: dict[str, dict[int, Array]] = {}
        first = self._bets.history.pairs[0]
        self._batch = Batch(SIMULATED, first.server_seed, first.client_seed or None)
        if "nonce" in bets.inputs:
            self._batch = replace(self._batch, nonce=np.arange(SIMULATED) + 10**6)
        # A very short seed is padded, or the random ones would repeat.
        example = replace(self._batch, rows=1, server_seed=first.server_seed.ljust(6, "0"))
        reseeded = with_random_seeds(example, SIMULATED, b"identify")
        self._reseeded = replace(self._batch, server_seed=reseeded.server_seed)

    def chance(self, scheme: Scheme, guesses: Mapping[str, Any], searched: int) -> float:
        """An upper bound on the chance that one of so many wrong schemes fits as well as this.

        For one scheme, that is the product of the matched claims' chances, times the number of
        ways to choose which claims match.
        """
        bets = self._bets.distinct(scheme.inputs)
        settings = sorted(by_settings(scheme, guesses, bets), key=lambda setting: -len(setting[1]))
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

    def _rates(self, scheme: Scheme, params: Mapping[str, Any], bets: UsableBets) -> list[float]:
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
            hits = [int((abs(simulated - claim) <= abs(own - claim)).sum()) for claim, own in pairs]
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
        """Composed rivals mostly differ in their mappings alone, so they can share digests."""
        calculation, inputs = scheme.calculation, BetColumns(batch, {})
        digests = self._digests.setdefault(calculation.digest.description, {})
        return calculation.outcomes(calculation.hashed(inputs, digests), inputs)


def _is_quick(scheme: Scheme, bets: UsableBets) -> bool:
    return scheme.calculation.in_columns and np.isfinite(bets.numbers).mean() > 0.5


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
    scheme: Scheme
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

    def __init__(self, bets: UsableBets, catalogue: Catalogue, progress: Progress) -> None:
        self._catalogue, self._progress = catalogue, progress
        self._rounds = [*(bets.sample(size) for size in _ROUNDS if size < len(bets)), bets]
        self._simulator = Simulator(bets)
        self._schemes: dict[Candidate, Scheme] = {}
        self._matched: dict[tuple[Candidate, int], Array] = {}
        self.finalists: list[Finalist] = []

    def enter(self, candidates: Iterable[Candidate]) -> bool:
        """Rank these too. True if one of them is as good as any so far, and beyond chance."""
        fresh = sorted(candidates, key=lambda candidate: candidate.rarity)
        if fresh and not isinstance(fresh[0].source, Scheme):
            fresh = fresh[:_MOST_CONFIRMED]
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
            counts.append(self._replayed(candidate, bets).sum())
        most = max([1, *counts])
        return [candidate for candidate, count in zip(pool, counts, strict=True) if count == most]

    def _distinct(self, pool: list[Candidate]) -> Iterator[Candidate]:
        """Leave out each composed scheme that simulation cannot tell from a commoner candidate."""
        seen: set[bytes] = set()
        pool = pool[:_MOST_CONFIRMED]
        simulated = {candidate: self._results(candidate) for candidate in pool}
        # The rival that differs most is always kept: it shows what a wrong guess could cost.
        distances = {rival: difference(simulated[rival], simulated[pool[0]]) for rival in pool}
        farthest = max(pool, key=distances.__getitem__, default=None)
        for candidate in pool:
            results = simulated[candidate].tobytes()
            is_new = results not in seen and (len(seen) < _MOST_COMPOSED or candidate is farthest)
            if is_new or isinstance(candidate.source, Scheme):
                seen.add(results)
                yield candidate

    def _finalist(self, candidate: Candidate, best: Candidate) -> Finalist:
        scheme = self._scheme(candidate)
        return Finalist(
            candidate,
            scheme,
            self._replayed(candidate, self._rounds[-1]),
            self._simulator.chance(scheme, candidate.params, candidate.searched),
            difference(self._results(candidate), self._results(best)),
        )

    def _scheme(self, candidate: Candidate) -> Scheme:
        if isinstance(candidate.source, Scheme):
            return candidate.source
        if candidate not in self._schemes:
            scheme = self._catalogue.define(COMPOSED, candidate.source, validate=False)
            self._schemes[candidate] = scheme
        return self._schemes[candidate]

    def _replayed(self, candidate: Candidate, bets: UsableBets) -> Array:
        key = candidate, len(bets)
        if key not in self._matched:
            self._matched[key] = matched_rows(self._scheme(candidate), candidate.params, bets)
        return self._matched[key]

    def _results(self, candidate: Candidate) -> Array:
        return self._simulator.results(self._scheme(candidate), candidate.params)
