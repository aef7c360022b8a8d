"""Confirms candidates as real schemes, and keeps those that fit the most bets."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pfschemes._util.columns import Array
from pfschemes._util.progress import Progress
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.scheme import Scheme
from pfschemes.search.bets import Bets
from pfschemes.search.candidates import COMPOSED, Candidate, matched_rows
from pfschemes.search.chance import CONFIDENT, Simulator, difference

# Candidates go through larger and larger samples, so that a long history is replayed by few.
_ROUNDS = (400, 20_000)
_MOST_CONFIRMED = 32
_MOST_COMPOSED = 6
# A fit that misses more than this is beyond slips of the hand.
_MOST_MISSED = 0.25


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
    def convinces(self) -> bool:
        return self.is_beyond_chance and bool(self.matched.mean() >= 1 - _MOST_MISSED)


class Ranking:
    """The best candidates so far: all fit equally many bets, and the commonest comes first."""

    def __init__(self, bets: Bets, catalogue: Catalogue, progress: Progress) -> None:
        self._catalogue, self._progress = catalogue, progress
        self._rounds = [*(bets.sample(size) for size in _ROUNDS if size < len(bets)), bets]
        self._simulator = Simulator(bets)
        self._schemes: dict[Candidate, Scheme] = {}
        self._matched: dict[tuple[Candidate, int], Array] = {}
        self.finalists: list[Finalist] = []

    def enter(self, candidates: Iterable[Candidate]) -> bool:
        """Rank these too. True if one of them is as good as any so far, and beyond chance."""
        fresh = sorted(candidates, key=lambda it: it.rarity)
        if fresh and not isinstance(fresh[0].source, Scheme):
            fresh = fresh[:_MOST_CONFIRMED]
        pool = sorted([*(it.candidate for it in self.finalists), *fresh], key=lambda it: it.rarity)
        for bets in self._rounds:
            pool = self._leaders(pool, bets)
        leads = not set(pool).isdisjoint(fresh)
        pool = list(self._distinct(pool))
        self.finalists = [self._finalist(candidate, pool[0]) for candidate in pool]
        return leads and any(it.is_beyond_chance for it in self.finalists)

    def _leaders(self, pool: list[Candidate], bets: Bets) -> list[Candidate]:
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
        # The rival that would make a wrong guess dearest is always kept.
        dearest = max(
            pool, key=lambda it: difference(simulated[it], simulated[pool[0]]), default=None
        )
        for candidate in pool:
            results = simulated[candidate].tobytes()
            is_new = results not in seen and (len(seen) < _MOST_COMPOSED or candidate is dearest)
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

    def _replayed(self, candidate: Candidate, bets: Bets) -> Array:
        key = candidate, len(bets)
        if key not in self._matched:
            self._matched[key] = matched_rows(self._scheme(candidate), candidate.params, bets)
        return self._matched[key]

    def _results(self, candidate: Candidate) -> Array:
        return self._simulator.results(self._scheme(candidate), candidate.params)
