"""Looks for the innocent explanation of bets that do not match. It never makes one pass."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.jobs import Progress
from pfschemes.audit.corrections import SEED_EDITS, Fix
from pfschemes.audit.proof import chances_of
from pfschemes.audit.recompute import agreements, recompute
from pfschemes.errors import PfschemesError
from pfschemes.histories.history import History
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.compare import Agreement
from pfschemes.schemes.definition import site_of
from pfschemes.schemes.parameters import Parameter
from pfschemes.schemes.scheme import Scheme

# How often wrong results may be "explained" by luck, counting every variant and stretch tried.
FALSE_FITS = 0.01
_SAMPLE = 24
_ROUNDS = 4
_TRIED_IN_FULL = 4
# A run that touches neither end of its stretch must explain this many mismatches.
_FEWEST_INSIDE = 8
_FEWEST_AT_AN_END = 3
_EDGES = ("0", "0.1", "0.5", "1", "1.5", "2", "2.5", "3", "4", "5", "10")

_FEWEST_FOR_OTHER_SITES = 3
_MOST_VALUES_TRIED = 30
_NONCE_FIXES = [Fix("nonce", how) for how in ("+1", "-1")]
# Edits that take away what is there are likelier than those that guess at what is not.
_LIKELY_EDITS = ("strip", "unquote", "utf8", "lower", "upper")
_SCALE_FIXES = [Fix("outcome", how) for how in ("/100", "*100", "/1000", "/10000", "*10000")]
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

    def diagnose(
        self, bad: Array, typed: Mapping[str, Any], *, seeds_are_proved: bool
    ) -> list[Diagnosis]:
        """`bad` marks the mismatches among the rows, and `typed` has the user's parameters."""
        bad, found = bad.copy(), list[Diagnosis]()
        for fixes in self._candidates(bad, typed, seeds_are_proved):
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

    def _candidates(
        self, bad: Array, typed: Mapping[str, Any], seeds_are_proved: bool
    ) -> Iterator[list[Fix]]:
        """The likelier explanations come first; the whole catalogue is read only if they fail."""
        scheme = self.scheme
        yield self.eras
        seeds = ["client_seed"] if seeds_are_proved else ["client_seed", "server_seed"]
        edits = [Fix(seed, how) for seed in seeds for how in SEED_EDITS]
        edits = [fix for fix in edits if self._changes_seeds(fix, bad)]
        likely = [fix for fix in edits if fix.how in _LIKELY_EDITS]
        yield [*(_NONCE_FIXES if "nonce" in scheme.inputs else ()), *likely]
        yield [
            *(fix for fix in edits if fix not in likely),
            *([] if seeds_are_proved else [Fix("seeds", "swap")]),
            *_SCALE_FIXES,
            *filter(self._changes_scheme, _SCHEME_FIXES),
            *self._other_settings(bad, typed),
        ]
        # Another site's scheme is no explanation where this one's own bets match.
        any_site = bad.sum() >= _FEWEST_FOR_OTHER_SITES and bad.mean() > 0.5
        others = [
            Fix("scheme", name)
            for name in self.catalogue.ids()
            if name != scheme.id and (any_site or site_of(name) == scheme.site)
        ]
        if bad.sum() > 1 or bad.all():
            # Several sites share a formula, so the same game's name should be met first.
            yield sorted(
                (fix for fix in others if fix not in self.eras),
                key=lambda fix: (
                    site_of(fix.how) != scheme.site,
                    not fix.how.endswith(f"/{scheme.game}"),
                ),
            )

    def _changes_seeds(self, fix: Fix, bad: Array) -> bool:
        pairs = self.history.pairs.take(self.rows[bad]).compact().values
        seeds = {getattr(pair, fix.what) for pair in pairs[: 8 * _SAMPLE]} - {""}
        # A spreadsheet drops zeros only from what it takes for a number.
        possible = (seed for seed in seeds if seed.isdigit() or not fix.how.startswith("0"))
        return any(SEED_EDITS[fix.how][0](seed) != seed for seed in possible)

    def _other_settings(self, bad: Array, typed: Mapping[str, Any]) -> Iterator[Fix]:
        """Other values for a parameter that the rows do not state, but the user or we supplied."""
        stated = self.history.terms.take(self.rows[bad]).compact().values
        for name, parameter in self.scheme.params.items():
            own = {value for terms in stated for term, value in terms if term == name}
            if parameter.role in ("choice", "rule") and own <= {str(typed.get(name))}:
                yield from (Fix("param", f"{name}:{value}") for value in _values_of(parameter))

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
        # The bets beside a run contradict its fix, unless the run is long enough to show a change.
        fewest = _FEWEST_AT_AN_END if from_start or to_end else _FEWEST_INSIDE
        if (
            len(places) < fewest
            and not (from_start and to_end)
            and not (is_era and (from_start or to_end))
        ):
            return None
        start, end = low if from_start else int(places[0]), high if to_end else int(places[-1]) + 1
        whole = from_start and to_end
        chance = self._log_chance(fix, self.rows[places[: 4 * _SAMPLE]])
        tries = len(self.tried) * (1 if whole else int(bad.sum()))
        is_sure = chance + math.log(tries) < math.log(FALSE_FITS)
        # A game's own other era is never too unlikely, if it gives every bet of the stretch.
        if not is_sure and not (is_era and whole):
            return None
        bad[start:end] = False
        begins, ends = (
            None if from_start else int(self.rows[start]),
            None if to_end else int(self.rows[end]),
        )
        return Diagnosis(fix, is_era, self.rows[start:end], begins, ends, is_sure)

    def _log_chance(self, fix: Fix, rows: Array) -> float:
        """How likely the variant was to give just these results by luck."""
        changed, scheme = self._changed(self.history.take(rows), fix)
        batches = recompute(changed, scheme, np.arange(len(rows)))
        return sum(float(np.log(chances_of(changed, scheme, done)).sum()) for done in batches)


def _values_of(parameter: Parameter) -> Sequence[Any]:
    if parameter.enum or parameter.known:
        return parameter.enum or parameter.known
    low, high = parameter.minimum, parameter.maximum
    if (
        parameter.type != "integer"
        or low is None
        or high is None
        or high - low >= _MOST_VALUES_TRIED
    ):
        return ()
    return range(int(low), int(high) + 1)
