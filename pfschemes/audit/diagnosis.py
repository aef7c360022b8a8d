"""Looks for the innocent explanation of bets that do not match. It never makes one pass."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.jobs import Progress
from pfschemes.audit.corrections import SEED_EDITS, Fix
from pfschemes.audit.recompute import agreements, recompute
from pfschemes.audit.settling import NullSampler
from pfschemes.errors import PfschemesError
from pfschemes.histories.history import History
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.compare import Agreement
from pfschemes.schemes.scheme import Scheme

# How often wrong results may be "explained" by luck, counting every variant and stretch tried.
FALSE_FITS = 1e-4
# Another era needs less: a result that is exactly that era's is hardly a coincidence to accuse on.
_FALSE_ERAS = 0.01
_SAMPLE = 24
_ROUNDS = 4
_TRIED_IN_FULL = 4
# A run that touches neither end of its stretch must explain this many mismatches.
_FEWEST_INSIDE = 8
_CONTROLS, _SLOW_CONTROLS = 2**13, 2**9
_EDGES = ("0", "0.1", "0.5", "1", "1.5", "2", "2.5", "3", "4", "5", "10")

SEED_FIXES = [
    Fix("seeds", "swap"),
    *(Fix(seed, how) for how in SEED_EDITS for seed in ("client_seed", "server_seed")),
]
_INPUT_FIXES = [
    *(Fix("nonce", how) for how in ("+1", "-1")),
    *SEED_FIXES,
    *(Fix("outcome", how) for how in ("/100", "*100", "/1000", "/10000", "*10000")),
]
_SCHEME_FIXES = [
    *(Fix(seed, how) for seed in ("server_seed", "client_seed") for how in ("hex", "text")),
    *(Fix("rounding", how) for how in ("round", "floor")),
    *(Fix("edge", how) for how in _EDGES),
]


class Diagnosis(NamedTuple):
    """Under `fix`, all of `rows` match, in their order of play."""

    fix: Fix
    is_era: bool
    rows: Array
    # The bet at which the fit begins and the first bet after it, where that is partway.
    begins: int | None
    ends: int | None
    # False if the bets are too few to tell this from chance.
    is_sure: bool = True


class Diagnostician:
    """`rows` are one scheme's bets in order of play, and `stretch` numbers their runs."""

    def __init__(
        self,
        history: History,
        scheme: Scheme,
        rows: Array,
        stretch: Array,
        catalogue: Catalogue,
        progress: Progress,
    ) -> None:
        self.history, self.scheme, self.rows, self.stretch = history, scheme, rows, stretch
        self.catalogue, self.progress = catalogue, progress
        self.eras = [Fix("scheme", era.id) for era in catalogue.eras(scheme)]
        self.tried: set[Fix] = set()

    def diagnose(self, bad: Array) -> list[Diagnosis]:
        """`bad` marks the mismatches among the rows."""
        bad, found = bad.copy(), list[Diagnosis]()
        for fixes in self._candidates(bad):
            self.tried.update(fixes)
            passed_over: set[Fix] = set()
            for _ in range(_ROUNDS):
                before = len(found)
                for fix in self._promising([fix for fix in fixes if fix not in passed_over], bad):
                    passed_over.add(fix)
                    found += self._stretches(fix, bad) if bad.any() else []
                if len(found) == before or not bad.any():
                    break
            if not bad.any():
                break
        return found

    def _candidates(self, bad: Array) -> Iterator[list[Fix]]:
        """The likelier explanations come first; the whole catalogue is read only if they fail."""
        yield self.eras
        changing = [fix for fix in _SCHEME_FIXES if self._changes_scheme(fix)]
        yield [
            fix for fix in _INPUT_FIXES if fix.what != "nonce" or "nonce" in self.scheme.inputs
        ] + changing
        if bad.sum() > 1 or bad.all():
            others = (
                Fix("scheme", name) for name in self.catalogue.ids() if name != self.scheme.id
            )
            # Several sites share a formula, so the same game's name should be met first.
            yield sorted(
                (fix for fix in others if fix not in self.eras),
                key=lambda fix: (
                    not fix.how.startswith(f"{self.scheme.site}/"),
                    not fix.how.endswith(f"/{self.scheme.game}"),
                ),
            )

    def _changes_scheme(self, fix: Fix) -> bool:
        try:
            return fix.variant(self.scheme, self.catalogue) is not self.scheme
        except PfschemesError:
            return False

    def _promising(self, fixes: list[Fix], bad: Array) -> list[Fix]:
        places = np.flatnonzero(bad)
        sample = self.history.take(
            self.rows[places[np.unique(np.linspace(0, len(places) - 1, _SAMPLE).astype(int))]]
        )
        fits = {fix: int(self._fits(sample, fix).sum()) for fix in fixes}
        # Sorting keeps the order of ties, which is that of likelihood.
        return sorted((fix for fix in fixes if fits[fix]), key=lambda fix: -fits[fix])[
            :_TRIED_IN_FULL
        ]

    def _changed(self, part: History, fix: Fix) -> tuple[History, Scheme]:
        changed = fix.apply(part, np.ones(len(part), bool), self.catalogue)
        return changed, changed.schemes[changed.pairs[0].scheme]

    def _fits(self, part: History, fix: Fix) -> Array:
        try:
            changed, scheme = self._changed(part, fix)
            usable = ~changed.problems.array(bool, bool)
            if "nonce" in scheme.inputs:
                usable &= changed.nonces >= 0
            fits: Array = usable & (
                agreements(changed, scheme, np.arange(len(part)), len(part)) == Agreement.MATCHES
            )
        except PfschemesError:
            return np.zeros(len(part), bool)
        return fits

    def _stretches(self, fix: Fix, bad: Array) -> list[Diagnosis]:
        """The runs of bets that this fix explains. Their mismatches are struck from `bad`."""
        fits = np.zeros(len(self.rows), bool)
        for start in range(0, len(fits), 2**17):
            self.progress(f"trying {fix}", start, len(fits))
            part = slice(start, start + 2**17)
            fits[part] = self._fits(self.history.take(self.rows[part]), fix)
        edges = np.flatnonzero(np.diff(np.concatenate([[False], fits, [False]])))
        before = np.append(0, np.cumsum(bad))
        runs = edges.reshape(-1, 2)
        runs = runs[before[runs[:, 1]] > before[runs[:, 0]]]
        return [
            found for start, end in runs.tolist() if (found := self._judged(fix, start, end, bad))
        ]

    def _judged(self, fix: Fix, start: int, end: int, bad: Array) -> Diagnosis | None:
        places = start + np.flatnonzero(bad[start:end])
        # Narrow the run to the stretches that have mismatches.
        low = int(np.searchsorted(self.stretch, self.stretch[places[0]]))
        high = int(np.searchsorted(self.stretch, self.stretch[places[-1]], side="right"))
        from_start, to_end, is_era = start <= low, end >= high, fix in self.eras
        if not (from_start or to_end or len(places) >= _FEWEST_INSIDE):
            return None
        start, end = low if from_start else int(places[0]), high if to_end else int(places[-1]) + 1
        whole, is_sure = from_start and to_end, True
        if not (is_era and whole):
            chance = self._log_chance(fix, self.rows[places[: 4 * _SAMPLE]])
            tries = len(self.eras) if is_era else len(self.tried) * (1 if whole else int(bad.sum()))
            is_sure = chance + math.log(tries) < math.log(_FALSE_ERAS if is_era else FALSE_FITS)
            # Too few bets to be sure still deserve a pointer, if they are all that there is, or if
            # a slip in their seed has made them a pair of their own.
            alone = end - start == len(self.rows) or (whole and fix in SEED_FIXES)
            if not is_sure and (not alone or chance > math.log(0.01)):
                return None
        bad[start:end] = False
        begins, ends = (
            None if from_start else int(self.rows[start]),
            None if to_end else int(self.rows[end]),
        )
        return Diagnosis(fix, is_era and is_sure, self.rows[start:end], begins, ends, is_sure)

    def _log_chance(self, fix: Fix, rows: Array) -> float:
        """How likely the variant was to give just these results by luck."""
        changed, scheme = self._changed(self.history.take(rows), fix)
        total = 0.0
        for done in recompute(changed, scheme, np.arange(len(rows))):
            size = _CONTROLS if NullSampler.is_quick(scheme) else _SLOW_CONTROLS
            seen = Counter(map(repr, NullSampler().outcomes(scheme, done.first_bet, size)))
            total += sum(
                math.log((seen[repr(outcome)] + 1) / (size + 1)) for outcome in done.outcomes
            )
        return total
