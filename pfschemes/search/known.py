"""Tries the schemes of the catalogue."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Any

import numpy as np

from pfschemes._util.progress import Progress
from pfschemes.errors import PfschemesError
from pfschemes.schemes.parameters import Parameter
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.spec import GRADES
from pfschemes.search.bets import Bets
from pfschemes.search.candidates import Candidate, by_settings, replay

_SAMPLE = 24
_MOST_VALUES = 64
_MOST_SETTINGS = 200
# Any scheme of the catalogue comes before any composed one, whose rarity starts near 0.
_CATALOGUE_FIRST = -100.0


def known_candidates(
    schemes: Sequence[Scheme], bets: Bets, progress: Progress
) -> tuple[list[Candidate], int]:
    """The schemes that match any of a sample of the bets, and how many settings were tried."""
    sample = bets.sample(_SAMPLE)
    stated = {name for terms in sample.history.terms.compact().values for name, _ in terms}
    tried: list[tuple[Scheme, dict[str, Any], int]] = []
    for done, scheme in enumerate(schemes):
        progress("trying the catalogue", done, len(schemes))
        if bets.inputs.issuperset(set(scheme.inputs) - scheme.defaults.keys()):
            tried += [(scheme, *result) for result in _trials(scheme, stated, sample)]
    most = max((matched for _, _, matched in tried), default=0)
    named = {pair.scheme for pair in sample.history.pairs.values}
    return [
        Candidate(scheme, _rarity(scheme, guesses, named), len(tried), guesses)
        for scheme, guesses, matched in tried
        if matched > most / 2
    ], len(tried)


def _trials(scheme: Scheme, stated: set[str], bets: Bets) -> Iterator[tuple[dict[str, Any], int]]:
    """Each guess at the missing parameters, with the number of bets that it matches."""
    missing = sorted(scheme.needed_params - stated)
    options = [_options(scheme.params[name]) for name in missing]
    single = np.isfinite(bets.numbers).mean() > 0.5
    for values in islice(product(*options), _MOST_SETTINGS):
        guesses = {name: it for name, it in zip(missing, values, strict=True) if it is not None}
        matched, is_long = 0, False
        for params, rows in by_settings(scheme, guesses, bets):
            try:
                outcomes, matches = replay(scheme, params, bets.take(rows))
            except PfschemesError:
                continue
            matched += int(matches.sum())
            is_long = outcomes.is_list and len(outcomes.value) > 1
        yield guesses, matched
        # Later settings only make a list longer.
        if single and is_long:
            return


def _options(parameter: Parameter) -> list[Any]:
    """The values to try. None stands for the one that the scheme supplies itself."""
    if parameter.from_length:
        return [None]
    values: Sequence[Any] = parameter.enum or ()
    low, high = parameter.minimum, parameter.maximum
    if parameter.type == "boolean":
        values = False, True
    elif not values and parameter.type == "integer" and low is not None and high is not None:
        values = range(int(low), int(high) + 1) if high - low <= _MOST_VALUES else ()
    others = [value for value in values if value != parameter.default]
    return others if parameter.default is None else [None, *others]


def _rarity(scheme: Scheme, guesses: dict[str, Any], named: set[str]) -> float:
    """Of equals: the scheme that the records name, then fewer guesses, then better evidence."""
    grade = list(GRADES).index(scheme.evidence)
    return _CATALOGUE_FIRST - 100 * (scheme.id in named) + len(GRADES) * len(guesses) + grade
